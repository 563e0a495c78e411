"""Kills proctor at seeded random moments, and checks that it loses nothing.

Usage: /usr/bin/python3 tests/e2e/kills.py [--kills 200] [--seed 1] [VERB...]
"""

import argparse
import contextlib
import json
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from agents import SHELL_FIX, shell_task
from billing import Biller, calls_on_record, expected_verdicts, records, two_tasks, verdicts
from bundles import digests, small_run
from harness import PASS, Proctor, make_agent, processes_with, verdict, wait_until
from histories import FIX, QUICK, REPORT, History
from providers import KEY, Providers


def remove(folder):
    if folder.exists():
        shutil.rmtree(folder)


class Running:
    """No finished trial is lost, run again or counted twice, and every call is on record."""

    def __init__(self, proctor, providers):
        self.proctor, self.out = proctor, proctor.folder / "out"
        self.provider = Biller(providers)
        plan = (two_tasks(proctor.folder / "pack"), *self.provider.flags, "--max-cost", "50")
        self.command = ("run", *plan, "-k2", "-n2", "-o", self.out)
        self.rounds = 0

    def use_new_key(self):
        """So that a call which the provider reads late is not put down to the next process."""
        self.rounds += 1
        self.proctor.env["MY_KEY"] = f"{KEY}-{self.rounds}"
        return self.proctor.env["MY_KEY"]

    def reset(self):
        remove(self.out)
        self.killed_key = self.use_new_key()

    def check(self):
        finished, key = records(self.out), self.use_new_key()
        if (self.out / "plan.json").exists():
            assert self.proctor.json("report", self.out)["open_trials"] == 4 - len(finished)
            ended = self.proctor("resume", self.out, "--json")
        else:
            ended = self.proctor(*self.command, "--json")
        assert verdicts(self.out) == expected_verdicts(2)
        assert len(records(self.out)) == 4
        assert finished.items() <= records(self.out).items()
        bill = self.provider.calls_by_key
        assert bill[key] == 2 * (4 - len(finished))

        # A call is on record before it is made, and each of two trials may have had one under way.
        billed, costs = bill[key] + bill[self.killed_key], calls_on_record(self.out)
        known = sum(cost or 0 for cost in costs)
        assert billed - 2 <= known <= billed <= len(costs)
        cut_short = re.search(r"cut short spent \$(\d+\.\d+)", ended.stderr)
        (agent,) = json.loads(ended.stdout)["agents"]
        in_tables = agent["all_replicates"]["cost"]["usd"]
        assert in_tables + float(cut_short[1] if cut_short else 0) == known
        assert (None in costs) == ("of unknown cost. No table" in ended.stderr)


class Resuming(Running):
    def __init__(self, proctor, providers):
        super().__init__(proctor, providers)
        proctor(*self.command, "--plan-only")
        self.planned = self.out.rename(proctor.folder / "planned")
        self.command = ("resume", self.out, "-n2", "--max-cost", "60")

    def reset(self):
        super().reset()
        shutil.copytree(self.planned, self.out)


class Mining:
    """A task is whole or absent, is not made twice, and is what it would have been."""

    def __init__(self, proctor, _):
        self.proctor, self.pack = proctor, proctor.folder / "pack"
        history = History(proctor.folder / "project")
        history.commit(REPORT, FIX)
        history.fix_in("twice")
        self.command = ("mine", history.folder, "-o", self.pack, "-n1", *QUICK)
        self.expected = None

    def tasks(self):
        return {
            folder.name: digests(folder)
            for folder in self.pack.glob("project-*")
            if folder.is_dir()
        }

    def reset(self):
        remove(self.pack)

    def check(self):
        made = self.tasks()
        if made:
            assert len(self.proctor.json("list", self.pack)["tasks"]) == len(made)
        assert self.proctor.json(*self.command)["kept"] == len(made)
        assert made.items() <= self.tasks().items()
        assert list(self.pack.glob(".draft-*")) == []
        listed = self.proctor.json("run", self.pack, "-a", "reference")
        outcome = [(task["id"], task["digest"]) for task in listed["tasks"]]
        self.expected = self.expected or outcome
        assert outcome == self.expected
        assert listed["agents"][0]["passed"] == 2


class Building:
    """The cache never has half a workspace, or half a client."""

    def __init__(self, proctor, _):
        self.proctor = proctor
        many = "for n in 1 2 3 4; do sleep 0.01; echo $n >>made; done"
        self.task = shell_task(proctor.folder / "task", f'[environment]\nsetup = "{many}"')
        work = f'[ "$(cat made /client/made | wc -l)" = 8 ] && {SHELL_FIX}'
        self.agent = make_agent(proctor.folder, work, f'[install]\nrun = "cd /client; {many}"')
        self.command = ("env", "build", self.task, "-a", self.agent)

    def reset(self):
        remove(self.proctor.cache)

    def check(self):
        run = self.proctor.run(self.task, "-a", self.agent)
        assert verdict(run.trial) == PASS, run.output
        remove(run.path)


class Releasing:
    """A bundle is whole or absent, and no draft of it stays."""

    def __init__(self, proctor, _):
        self.proctor, self.place = proctor, proctor.folder / "published"
        self.run, self.bundle = small_run(proctor).path, self.place / "bundle"
        self.command = ("release", self.run, "--withhold", "private", "-o", self.bundle)
        proctor(*self.command)
        proctor("verify", self.bundle)
        self.expected = digests(self.run), digests(self.bundle)

    def reset(self):
        remove(self.place)

    def check(self):
        if not self.bundle.exists():
            self.proctor(*self.command)
        assert (digests(self.run), digests(self.bundle)) == self.expected
        assert {path for path in digests(self.place) if not path.startswith("bundle/")} <= {
            ".bundle.draft/lock"
        }


VERBS = {"run": Running, "resume": Resuming, "mine": Mining, "env": Building, "release": Releasing}


class Killer:
    def __init__(self, proctor, scene):
        self.proctor, self.scene = proctor, scene
        self.tripwire = proctor.folder / "tripwire.so"
        source = Path(__file__).with_name("tripwire.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.tripwire, source], check=True)
        scene.reset()
        started = time.monotonic()
        status, errors = self.attempt()
        assert status == 0, errors
        self.seconds = time.monotonic() - started
        self.steps = int(errors.split("steps: ")[1])
        scene.check()

    def attempt(self, step=0, seconds=900):
        usual = self.proctor.env
        self.proctor.env = usual | {"LD_PRELOAD": str(self.tripwire), "TRIPWIRE": str(step)}
        with self.proctor.start(*self.scene.command) as process:
            self.proctor.env = usual
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
            process.kill()
            errors = process.communicate()[1]
        return process.returncode, errors

    def kill_once(self, chance):
        """Gives the moment. Two in three are at a step, since steps take little of the time."""
        while True:
            moment = {"step": chance.randint(1, self.steps)}
            if chance.random() < 1 / 3:
                moment = {"seconds": round(chance.uniform(0, self.seconds), 3)}
            self.scene.reset()
            status, errors = self.attempt(**moment)
            assert status in (0, -signal.SIGKILL), errors
            if status != 0:
                break
        try:
            wait_until(lambda: not processes_with(str(self.proctor.cache)))
            self.scene.check()
            # Whichever proctor next opens the cache clears away the dead one's scratch space.
            self.proctor("env", "list")
            assert [path.name for path in self.proctor.cache.glob("scratch/*")] == ["claiming"]
        except AssertionError as error:
            error.add_note(f"after killing `{self.scene.command[0]}` at {moment}")
            raise
        return moment


def kill_repeatedly(folder, verb, kills, seed):
    """Yields the moment of each kill that has passed its checks."""
    proctor = Proctor(folder, folder / "cache")
    with Providers(proctor) as providers:
        killer, chance = Killer(proctor, VERBS[verb](proctor, providers)), random.Random(seed)
        for _ in range(kills):
            yield killer.kill_once(chance)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("verbs", nargs="*", metavar="VERB", help=f"of {', '.join(VERBS)}")
    parser.add_argument("--kills", type=int, default=200, help="shared among the verbs")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    verbs = options.verbs or list(VERBS)
    for place, verb in enumerate(verbs):
        share = len(range(place, options.kills, len(verbs)))
        folder = Path(tempfile.mkdtemp(prefix=f"kills-{verb}-"))
        print(f"{verb}, in {folder}, which is kept if a check fails", flush=True)
        for moment in kill_repeatedly(folder, verb, share, options.seed):
            print(f"  killed at {moment}", flush=True)
        shutil.rmtree(folder)
    print(f"{options.kills} kills lost nothing")


if __name__ == "__main__":
    main()
