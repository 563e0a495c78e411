"""A provider that keeps its own bill, to set a run's records against."""

import contextlib
import json
import threading
from collections import Counter

from agents import SHELL_FIX, shell_task
from harness import write
from providers import KEY, respond

PRICES = """as_of = 2026-12-01
source = "made up"
[models.m]
input = 0
cache_read = 0
cache_write = 0
output = 1
"""
# The model mends `easy`, and only scribbles on `hard`.
VERDICTS = {"easy": ("pass", None), "hard": ("fail", "checks")}


def two_tasks(folder, settings=""):
    for name in VERDICTS:
        write(shell_task(folder / name, settings), {"prompt.md": f"This one is {name}.\n"})
    return folder


class Biller:
    """A trial takes two calls of $1. `before_reply` gets each call's number, and may block."""

    def __init__(self, providers, before_reply=lambda _: None):
        self.calls, self.lock, self.before_reply = 0, threading.Lock(), before_reply
        self.calls_by_key = Counter()
        proctor = providers.proctor
        proctor.env["MY_KEY"] = KEY
        model = 'name = "m"\nprotocol = "messages"\nkey_env = "MY_KEY"\n'
        model += f'upstream = "{providers.raw(self.answer)}"'
        agent = f'name = "paid"\nbuiltin = "loop"\n[model]\n{model}\n'
        write(proctor.folder, {"prices.toml": PRICES, "paid.toml": agent})
        self.flags = ("-a", "paid.toml", "--prices", "prices.toml")

    def answer(self, handler, body):
        key = handler.headers["x-api-key"]
        if not key.startswith(KEY):
            return respond(handler, 401)
        with self.lock:
            self.calls_by_key[key] += 1
            number = self.calls = self.calls + 1
        self.before_reply(number)
        command = SHELL_FIX if b"This one is easy" in body else "echo >>double.sh"
        call = {"name": "shell", "input": {"command": command}}
        if b"tool_result" in body:
            call = {"name": "submit", "input": {"answer": "Done."}}
        reply = {
            "type": "message",
            "content": [{"type": "tool_use", "id": f"c{number}", **call}],
            "stop_reason": "tool_use",
            "usage": {"input_tokens": 0, "output_tokens": 1_000_000},
        }
        with contextlib.suppress(ConnectionError):
            respond(handler, 200)
            handler.wfile.write(json.dumps(reply).encode())


def calls_on_record(run):
    """What each call of a run cost, or None if it is on record with no cost."""
    lines = [
        line for log in run.glob("**/calls.jsonl") for line in log.read_text().splitlines() if line
    ]
    lines += [voucher.read_text().rstrip("\0") for voucher in run.glob("**/*.call")]
    costs = []
    for line in lines:
        try:
            call = json.loads(line)
        except ValueError:
            costs.append(None)
        else:
            costs += [] if "turned_away" in call else [call["usd"]]
    return costs


def records(run):
    return {path: path.read_bytes() for path in run.glob("trials/*/*/*/trial.json")}


def verdicts(run):
    """Of each attempt that counts, from the files alone."""
    trials = [json.loads(text) for text in records(run).values()]
    return sorted(
        (trial["task"], trial["agent"], trial["replicate"], trial["outcome"], trial["reason"])
        for trial in trials
        if trial["outcome"] != "void"
    )


def expected_verdicts(replicates):
    numbers = range(1, replicates + 1)
    return [(task, "paid", n, *verdict) for task, verdict in VERDICTS.items() for n in numbers]
