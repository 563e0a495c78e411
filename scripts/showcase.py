"""Runs five scripted agents on part of `core`, to have something to look at in the viewer.

    python3 scripts/showcase.py DIR
    build/proctor view DIR/run --about DIR/about.toml

Each agent plays a task's right or wrong solutions, by a seeded draw. Sandboxes and grading are
real. The tokens, the prices and the judge are scripted, so no figure says anything of a model.
"""

import json
import os
import random
import re
import shutil
import sys
import time
import tomllib
from http.server import BaseHTTPRequestHandler
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))

from harness import BUILD, ROOT, Proctor, write
from providers import Providers, respond

TASKS = ["DBG-01", "DBG-02", "DBG-03", "REF-02", "REF-03", "REF-04", "TST-03"]
# How often each plays the right solution, and how much it reads first.
AGENTS = {
    "scripted-careful": (0.9, 5),
    "scripted-steady": (0.7, 3),
    "scripted-wordy": (0.55, 7),
    "scripted-quick": (0.5, 1),
    "scripted-hasty": (0.2, 0),
}
ABOUT = """headline = "Five scripted agents on seven tasks"
text = "A demonstration: the agents replay stored patches, with placeholder tokens and prices."
"""


def script_for(agent: str, task: Path, replicate: int) -> list[tuple[str, str]]:
    """The commands of one trial, each with what the agent says."""
    skill, reading = AGENTS[agent]
    draw = random.Random(f"{agent} {task.name} {replicate}")
    wrong = sorted(task.glob("wrong/*.patch"))
    right = draw.random() < skill
    patch = (task / "solutions/reference.patch" if right else draw.choice(wrong)).read_text()
    files = re.findall(r"^--- a/(\S+)", patch, re.M) or ["README.md"]
    test = tomllib.loads((task / "task.toml").read_text())["public"]["test"]
    looks = [("I will see how the project is laid out.", "ls; git log --oneline")]
    looks += [(f"{file} looks relevant.", f"sed -n 1,40p {file}") for file in files[:2]]
    looks += [("Who else uses it?", f"grep -rn {Path(file).stem} . | head") for file in files * 4]
    if not right and draw.random() < 0.15:
        return looks[:reading]
    steps = [*looks[:reading], ("Here is the change.", f"git apply <<'PATCH'\n{patch}PATCH")]
    return steps + [("Now the tests.", test)] * (reading > 3)


class Model:
    """Speaks for every agent, and for the judge."""

    def __init__(self, tasks: list[Path]) -> None:
        self.tasks = tasks
        self.begun: dict[tuple[str, Path], int] = {}

    def __call__(self, handler: BaseHTTPRequestHandler, body: bytes) -> None:
        request = json.loads(body)
        told = "\n".join(str(message["content"]) for message in request["messages"])
        task = next(it for it in self.tasks if (it / "prompt.md").read_text().strip() in told)
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        judging = request["model"] == "scripted-judge"
        message = self.judge(task) if judging else self.work(request["model"], task, turn)
        usage = {"prompt_tokens": len(body) // 4, "completion_tokens": len(str(message)) // 4}
        respond(handler, 200)
        reply = {"choices": [{"message": message}], "usage": usage}
        handler.wfile.write(json.dumps(reply).encode())

    def work(self, agent: str, task: Path, turn: int) -> dict[str, object]:
        self.begun[agent, task] = self.begun.get((agent, task), 0) + (turn == 0)
        steps = script_for(agent, task, self.begun[agent, task])
        time.sleep(0.1)
        if turn >= len(steps):
            return {"content": "That is all that I would change."}
        text, command = steps[turn]
        call = {"name": "shell", "arguments": json.dumps({"command": command})}
        return {"content": text, "tool_calls": [{"id": f"call-{turn}", "function": call}]}

    def judge(self, task: Path) -> dict[str, object]:
        def ruling(item: dict[str, object]) -> dict[str, object]:
            verdict = {"verdict": "no" if item.get("negative") else "yes"}
            said = {"score": 4} if item.get("kind") == "scaled" else verdict
            return {**said, "name": item["name"], "reason": "The scripted judge finds no fault."}

        items = tomllib.loads((task / "sealed/rubric.toml").read_text())["item"]
        return {"content": json.dumps({"items": [ruling(item) for item in items]})}


def main(folder: Path) -> int:
    proctor = Proctor(folder, os.environ.get("PROCTOR_CACHE", BUILD / "test-cache"))
    pack = folder / "core"
    # A variant would need other patches.
    shutil.copytree(ROOT / "packs/core", pack, ignore=shutil.ignore_patterns("variants"))
    with Providers(proctor) as providers:
        url = providers.raw(Model([pack / name for name in TASKS]))
        model = f'[model]\nprotocol = "chat"\nupstream = "{url}"\n'
        prices = 'as_of = 2026-01-01\nsource = "placeholders"\n'
        choices = [word for name in TASKS for word in ("-t", name)]
        for name in AGENTS:
            write(folder, {f"{name}.toml": f'name = "{name}"\nextends = "loop:{name}"\n{model}'})
            prices += f"[models.{name}]\ninput = 10.0\ncache_read = 10.0\noutput = 10.0\n"
            choices += ["-a", f"{name}.toml"]
        judge = f'{model}name = "scripted-judge"\n'
        write(folder, {"prices.toml": prices, "judge.toml": judge, "about.toml": ABOUT})
        options = ["--prices", "prices.toml", "--judge", "judge.toml", "-k", "2", "-o", "run"]
        running = proctor.start("run", pack, *choices, *options, stdout=None, stderr=None)
        return int(running.wait())


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
