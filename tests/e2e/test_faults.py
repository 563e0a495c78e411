"""Kills, full disks, races, failing providers and damaged records."""

import json
import os
import re
import shutil
import subprocess
import threading

import pytest

from agents import shell_task
from billing import Biller, calls_on_record, expected_verdicts, records, two_tasks, verdicts
from harness import Run, files_holding, make_agent, verdict, wait_until, write
from kills import VERBS, kill_repeatedly
from providers import KEY, respond


@pytest.fixture
def pack(tmp_path):
    return two_tasks(tmp_path / "pack")


@pytest.mark.parametrize("verb", VERBS)
def test_a_kill_at_a_random_moment_loses_nothing(tmp_path, verb):
    """./check --full makes 200."""
    kills = 1 if verb == "mine" else 2
    assert len(list(kill_repeatedly(tmp_path, verb, kills, seed=7))) == kills


def test_a_run_that_was_killed_before_its_plan_was_locked_can_be_made_again(proctor, pack):
    run = proctor.run(pack, "-a", "reference")
    # A run that has lost its plan still has work in it.
    plan = (run.path / "plan.json").rename(proctor.folder / "plan.json")
    proctor("run", pack, "-o", run.path, status=2)
    assert len(records(run.path)) == 2

    plan.rename(run.path / "plan.draft")
    for name in ("trials", "unfinished"):
        shutil.rmtree(run.path / name)
    (run.path / "lock").unlink()
    assert "never locked" in proctor("resume", run.path, status=2).stderr
    assert proctor.json("run", pack / "easy", "-o", run.path)["open_trials"] == 0
    assert [task.name for task in run.path.glob("inputs/tasks/*")] == ["easy"]


def test_a_call_that_was_under_way_at_a_kill_is_on_record(proctor, providers, pack):
    killed = threading.Event()
    provider = Biller(providers, lambda number: number == 2 and killed.wait(60))
    with proctor.start("run", pack / "easy", *provider.flags, "-k1", "-o", "out") as process:
        wait_until(lambda: provider.calls == 2)
        process.kill()
    killed.set()
    told = proctor("resume", "out", "--max-cost", "10").stderr
    assert "the cap does not count 1 earlier call of unknown cost" in told
    assert "cut short spent $1.0000, and made 1 call of unknown cost" in told


def test_two_resumes_at_once_run_each_trial_once(proctor, providers, pack):
    one_has_left = threading.Event()
    provider = Biller(providers, lambda _: one_has_left.wait(60))
    proctor("run", pack, *provider.flags, "-k2", "-o", "out", "--plan-only")
    with proctor.start("resume", "out") as first, proctor.start("resume", "out") as second:
        wait_until(lambda: first.poll() is not None or second.poll() is not None)
        one_has_left.set()
        told = first.communicate()[1] + second.communicate()[1]
    assert sorted([first.returncode, second.returncode]) == [0, 2]
    assert "another proctor is working on this run" in told
    assert verdicts(proctor.folder / "out") == expected_verdicts(2)
    assert provider.calls == 8


@pytest.mark.parametrize("rival_counts", [True, False])
def test_of_two_that_race_for_a_trial_one_counts_and_both_pay(
    proctor, providers, pack, rival_counts
):
    """As on a file system whose locks do not reach other machines."""
    overtaken, out = threading.Event(), proctor.folder / "out"
    provider = Biller(providers, lambda number: number == 2 and overtaken.wait(60))
    with proctor.start("run", pack / "easy", *provider.flags, "-k1", "-o", out) as process:
        wait_until(lambda: provider.calls == 2)
        (out / "lock").unlink()
        proctor.env["MY_KEY"] = KEY if rival_counts else "a-key-that-is-refused"
        proctor("resume", out, status=0 if rival_counts else 3)
        theirs = records(out)
        overtaken.set()
        assert process.wait() == 0
    assert verdicts(out) == expected_verdicts(1)[:1]
    assert theirs.items() <= records(out).items()
    assert len(records(out)) == len(theirs) + (0 if rival_counts else 1)
    assert sum(calls_on_record(out)) == provider.calls
    proctor("release", out, "-o", "bundle")


@pytest.mark.parametrize("fills_at", [3, 4])
def test_a_disk_that_fills_during_a_call_hides_no_spending(proctor, providers, pack, fills_at):
    def fill_the_disk(number):
        if number == fills_at:
            filler = f"/proc/{process.pid}/root{proctor.folder}/small/filler"
            subprocess.run(["dd", "if=/dev/zero", f"of={filler}"], capture_output=True)

    provider, moved = Biller(providers, fill_the_disk), proctor.folder / "moved"
    script = """mkdir small; mount -t tmpfs -o size=1m small small || exit
        "$@"; status=$?; cp -r small/run moved; exit $status"""
    unshare = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    usual, proctor.prefix = proctor.prefix, [*unshare, "sh", "-c", script, "sh", *proctor.prefix]
    with proctor.start("run", pack, *provider.flags, "-k1", "-n1", "-o", "small/run") as process:
        told = process.communicate()[1]
    assert (process.returncode, "No space left" in told) == (3, True), told
    assert verdicts(moved) == expected_verdicts(1)[:1]
    assert sum(calls_on_record(moved)) == provider.calls

    proctor.prefix = usual
    assert f"cut short spent ${provider.calls - 2}.0000" in proctor("resume", moved).stderr
    assert verdicts(moved) == expected_verdicts(1)


@pytest.mark.parametrize("stalls", [True, False], ids=["stalls", "cuts"])
def test_a_provider_that_fails_in_mid_stream_voids_the_attempt_and_is_paid(
    proctor, providers, tmp_path, stalls
):
    usage = {"input_tokens": 0, "output_tokens": 500_000}
    start = {"type": "message_start", "message": {"usage": usage}}
    over = threading.Event()
    providers.callback(over.set)

    class Failing(Biller):
        broken = 0

        def answer(self, handler, body):
            # The gateway's own test of the provider ends its first attempt.
            if self.broken and self.probed:
                return super().answer(handler, body)
            self.probed = b"Hello" in body
            if self.probed:
                return respond(handler, 503)
            self.broken += 1
            respond(handler, 200, "text/event-stream")
            handler.wfile.write(f"data: {json.dumps(start)}\n\n".encode())
            over.wait(60 if stalls else 0)

    provider = Failing(providers)
    pack = two_tasks(tmp_path / "pack", '[limits]\ntimeout = "4s"')
    run = proctor.run(pack / "easy", *provider.flags)
    attempts = [json.loads(text) for _, text in sorted(records(run.path).items())]
    assert [verdict(attempt) for attempt in attempts] == [("void", "provider"), ("pass", None)]
    (agent,) = proctor.json("report", run.path)["agents"]
    assert (agent["cost"]["usd"], agent["void_cost"]["usd"]) == (2, provider.broken / 2)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: b"",
        lambda text: bytes(len(text)),
        lambda text: b"[]",
        lambda text: None,
    ],
    ids=["cut", "empty", "zeros", "other", "gone"],
)
def test_a_damaged_record_is_named_and_never_read_as_a_result(proctor, tmp_path, damage):
    run = proctor.run(shell_task(tmp_path / "task"), "-a", "reference", replicates=2)
    file = run.file("trial.json")
    write(file.parent, {file.name: damage(file.read_bytes())})
    for command in (
        ("report", run.path),
        ("resume", run.path),
        ("compare", run.path, run.path),
        ("release", run.path, "-o", "bundle"),
        ("regrade", run.path, "-o", "regraded"),
        ("run", "task", "-a", "reference", "-k2", "--reuse", run.path),
    ):
        refused = proctor(*command, status=2)
        assert re.search(r"reference/2\.1/trial\.json.*damaged", refused.stderr), refused.stderr
        assert refused.stdout == ""

    assert "move its folder into the run's unfinished/" in refused.stderr
    file.parent.rename(run.path / "unfinished/damaged")
    assert proctor.json("resume", run.path)["agents"][0]["robustness"] == [0, 0, 1]


def test_a_damaged_amendment_is_named(proctor, tmp_path):
    run = proctor.run(shell_task(tmp_path / "task"), "-a", "reference")
    proctor("strike", run.path, "task", "--reason", "leaked")
    write(run.path, {"amendments/0001.json": '{"kind": "str'})
    assert "0001.json: this file is damaged" in proctor("report", run.path, status=2).stderr


def test_a_key_that_an_agent_prints_in_pieces_is_in_no_file(proctor, tmp_path):
    proctor.env["MY_KEY"] = KEY
    script = """printf %s "${MY_KEY:0:9}"; sleep 0.1; echo "${MY_KEY:9}"
        echo "bad key $MY_KEY" | tee /dev/stderr >"$PROCTOR_ANSWER"; exit 1"""
    agent = make_agent(tmp_path, script, 'secrets = ["MY_KEY"]')
    ran = proctor("run", shell_task(tmp_path / "task"), "-a", agent, "-k1", "-o", "out")
    run = Run(proctor, tmp_path / "out", ran)
    assert run.output.count("[redacted]") == 2
    assert KEY not in ran.stdout + ran.stderr
    assert files_holding(KEY, run.path, proctor.cache) == []


def test_slurms_flags_need_slurm(proctor, pack):
    assert "add --executor slurm" in proctor("run", pack, "--jobs", "2", status=2).stderr
    assert "one flag with its value" in proctor("run", pack, "--sbatch", "cpu", status=2).stderr
    proctor.env["PATH"] = str(proctor.home)
    error = proctor("run", pack, "--executor", "slurm", "-o", "out", status=2).stderr
    assert "sbatch is not on PATH" in error
    assert not (proctor.folder / "out").exists()
