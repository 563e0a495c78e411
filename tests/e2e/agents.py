"""The shipped agents, and how to script a model for each."""

import contextlib
import http.client
import json
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import pytest

from harness import make_task
from providers import KEY, respond

SHELL_FIX = "sed -i 's/1 \\* /1 + /' double.sh"


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def table(name, **keys):
    return f"[[{name}]]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in keys.items())


def reply(**keys):
    return table("reply", **{"usage": {"input": 100, "output": 10}} | keys)


def shell_task(folder, settings=""):
    """A task that needs only sh."""
    check = '[[check]]\nkind = "command"\nname = "doubles"\nrun = "[ $(sh double.sh 3) = 6 ]"\n'
    repo, fix = ({"double.sh": f"echo $(($1 {sign} $1))\n"} for sign in "*+")
    return make_task(folder, settings + "\n" + check, repo=repo, fix=fix)


@dataclass
class Shipped:
    name: str
    protocol: str
    tool: str
    field_name: str = "command"
    more_input: dict = field(default_factory=dict)
    turns_made_up: int = 0  # in its model's name, when it resumes in the midst of its work
    patience: int = 5  # seconds in which it makes its first call, on a quiet machine

    def runs(self, command, **keys):
        return reply(tool=self.tool, input={self.field_name: command} | self.more_input, **keys)

    def ends(self, text, **keys):
        if self.name == "mini-swe-agent":
            return self.runs("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", text=text, **keys)
        if self.name.startswith("loop"):
            return reply(tool="submit", input={"answer": text}, **keys)
        return reply(text=text, **keys)

    def equip(self, proctor):
        proctor.env |= {f"{vendor}_API_KEY": KEY for vendor in ("ANTHROPIC", "OPENAI", "GEMINI")}
        if self.name == "mini-swe-agent":
            proctor.env["PATH"] = "/usr/bin:" + proctor.env["PATH"]


LOOP = Shipped("loop", "messages", "shell", patience=1)
CLIENTS = [
    Shipped("mini-swe-agent", "messages", "bash", patience=10),
    Shipped("claude-code", "messages", "Bash", turns_made_up=1, patience=3),
    Shipped("codex", "responses", "exec_command", "cmd", patience=2),
    Shipped("copilot", "responses", "bash", more_input={"description": "A step"}),
    Shipped("gemini", "gemini", "run_shell_command", turns_made_up=1),
    Shipped("opencode", "responses", "bash", patience=10),
]
EVERY_AGENT = [
    *(pytest.param(client, id=client.name, marks=pytest.mark.slow) for client in CLIENTS),
    pytest.param(LOOP, id="loop"),
]


def overheard(providers, url):
    """Gives an address that relays to `url`, and the list of the requests that it has passed on."""
    bodies = []

    def relay(handler, body):
        bodies.append(json.loads(body))
        with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as onward:
            onward.request("POST", handler.path, body, dict(handler.headers))
            response = onward.getresponse()
            respond(handler, response.status, response.getheader("content-type"))
            handler.wfile.write(response.read())

    return providers.raw(relay), bodies


def steps_of(run):
    return json.loads(run.file("trajectory.json").read_text())["steps"]


def results_of(run):
    observed = (step["observation"]["results"] for step in steps_of(run) if "observation" in step)
    return [result["content"] for results in observed for result in results]
