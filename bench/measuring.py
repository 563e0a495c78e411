"""What every measure uses."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Proctor, make_task, write

# A Debian with nothing added, which is also the peers' image.
SYSTEM = '[environment]\ndebian = { suite = "bookworm" }\n'
WORK = "echo 2 >value"
CHECK = "grep -qx 2 value"


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    target: float
    detail: str
    is_floor: bool = False

    @property
    def holds(self) -> bool:
        return self.value >= self.target if self.is_floor else self.value <= self.target

    def __str__(self) -> str:
        bound = f"at {'least' if self.is_floor else 'most'} {self.target:g}"
        verdict = "holds " if self.holds else "MISSES"
        return f"{verdict} {self.name}: {self.value:.3g} {self.unit} ({bound}); {self.detail}"


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def quietly(*command: str | Path) -> None:
    ran = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ran.returncode == 0, f"{command[0]} failed:\n{ran.stdout[-3000:]}\n{ran.stderr[-3000:]}"


def side_by_side(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Takes each in turn, so that a busy spell falls on all alike. Gives their medians."""
    taken: list[list[float]] = [[] for _ in measures]
    for _ in range(rounds):
        for measure, values in zip(measures, taken, strict=True):
            os.sync()
            values.append(measure())
    return [statistics.median(values) for values in taken]


def one_more(seconds_for: Callable[[int], float], more: int) -> float:
    """The time of one more trial, which leaves out the start-up."""
    return (seconds_for(1 + more) - seconds_for(1)) / more


def trivial_task(folder: Path, settings: str = "") -> Path:
    check = f'[[check]]\nkind = "command"\nname = "value"\nrun = "{CHECK}"\n'
    made: Path = make_task(
        folder, SYSTEM + settings + check, repo={"value": "1\n"}, fix={"value": "2\n"}
    )
    return made


def shell_agent(proctor: Proctor, script: str = WORK) -> Path:
    text = f'name = "shell"\ncommand = ["sh", "-c", "{script}"]\n'
    folder: Path = write(proctor.fresh("agent"), {"agent.toml": text})
    return folder / "agent.toml"


def expect_passes(trials: Sequence[dict[str, object]], count: int) -> None:
    failed = [trial["detail"] for trial in trials if trial["outcome"] != "pass"]
    assert (len(trials), failed[:1]) == (count, []), f"{len(trials)} trials ended: {failed[:1]}"


def trials_in_turn(proctor: Proctor, task: Path) -> Callable[[int], float]:
    """Gives the time of a run with so many trials, one at a time."""
    agent = shell_agent(proctor)

    def seconds_for(count: int) -> float:
        start = time.perf_counter()
        run = proctor.run(task, "-a", agent, "-n", "1", replicates=count)
        seconds = time.perf_counter() - start
        expect_passes(run.trials, count)
        return seconds

    seconds_for(1)
    return seconds_for


def system_root(proctor: Proctor, task: Path) -> Path:
    (built,) = proctor.json("env", "build", task)["tasks"]
    root: Path = next(proctor.cache.glob(f"systems/{built['environment']['digest'][:16]}*/root"))
    return root
