"""Grading, beside the task's own test commands.

An agent applies the reference solution, lays the hidden files over it, and times each check's
command. So both sides have the same system, limits and cold caches, and the bare side pays for no
sandbox, patch, inspection or report.
"""

import json
import shlex
import shutil
import statistics
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import Figure, expect_passes

from harness import ROOT, Proctor, make_agent, write

# One in each language. Their checks are all commands, so they have a bare form.
TASKS = [f"DBG-0{number}" for number in range(1, 7)]
REPEATS = 5

PROLOGUE = """set -e
export PROCTOR_REPORT=/tmp/report PROCTOR_BUILD=/tmp/build PROCTOR_RUNNER=/agent/runner
cp -a . /var/tmp/untouched
cached() { [ ! -d /deps ] || find /deps -type f | sort; }
cached >/var/tmp/cached
restore() {
  find /workspace /tmp ~ -mindepth 1 -delete
  cached | comm -13 /var/tmp/cached - | xargs -r -d '\\n' rm -f
  cp -a /var/tmp/untouched/. .
  git apply /agent/reference.patch
}
timed() {
  restore
  cp -r /agent/hidden/. .
  start=$EPOCHREALTIME
  sh -c "$@" </agent/inputs >/var/tmp/log 2>&1
  echo "$start $EPOCHREALTIME"
}
"""


def command_of(check: dict[str, Any], files: Path) -> list[str]:
    if check["kind"] == "cases":
        return [check["run"]]
    runner = tomllib.loads((ROOT / f"runners/{check['runner']}.toml").read_text()) | check
    if "files" in runner:
        shutil.copytree(ROOT / "runners" / runner["files"], files / "runner")
    return [
        f"({runner.get('build', ':')}\n) && {{ {runner['run']}\n}}",
        "sh",
        *runner.get("args", []),
    ]


def timing_agent(task: Path, folder: Path) -> Path:
    files = write(folder / "mine-files", {})
    shutil.copytree(task / "hidden", files / "hidden")
    shutil.copy(task / "solutions/reference.patch", files)
    cases = [line for file in task.glob("sealed/*.jsonl") for line in file.read_text().splitlines()]
    write(files, {"inputs": "".join(json.dumps(json.loads(it)["input"]) + "\n" for it in cases)})
    checks = tomllib.loads((task / "task.toml").read_text())["check"]
    lines = [f"timed {shlex.join(command_of(check, files))}\n" for check in checks]
    agent: Path = make_agent(folder, PROLOGUE + "".join(lines) + "restore\n")
    return agent


def shipped_tasks(proctor: Proctor) -> Iterator[Figure]:
    ratios, details = [], []
    for name in TASKS:
        agent = timing_agent(ROOT / "packs/core" / name, proctor.fresh("agent"))
        graded, bare = [], []
        # Each is a run of its own, since later replicates would take a task's variants.
        for _ in range(REPEATS):
            run = proctor.run(f"core/{name}", "-a", agent)
            expect_passes(run.trials, 1)
            graded.append(run.trial["seconds"]["grading"])
            spans = [line.split() for line in run.output.splitlines()]
            bare.append(sum(float(end) - float(start) for start, end in spans))
        ratios.append(statistics.median(a / b for a, b in zip(graded, bare, strict=True)))
        details.append(f"{name} {ratios[-1]:.2f} of {statistics.median(bare):.2f} s")
    yield Figure(
        "grading, at worst", max(ratios), "times the bare commands", 1.15, ", ".join(details)
    )
