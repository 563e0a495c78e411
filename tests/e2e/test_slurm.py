"""`--executor slurm`, on a real cluster of two nodes."""

import contextlib
import signal
import threading

import pytest

from billing import Biller, calls_on_record, expected_verdicts, records, two_tasks, verdicts
from cluster import start_cluster
from harness import files_holding, wait_until, write
from providers import KEY

pytestmark = [pytest.mark.slow, pytest.mark.slurm]
SLURM = ("--executor", "slurm")


@pytest.fixture(scope="module")
def whole_cluster():
    with start_cluster() as started:
        yield started


@pytest.fixture
def cluster(whole_cluster, proctor):
    whole_cluster.restore()
    whole_cluster.admit(proctor)
    two_tasks(proctor.folder / "pack")
    return whole_cluster


class Gate:
    """Holds back each call whose number is in `held`, until it is opened."""

    def __init__(self, held):
        self.held, self.opened = held, threading.Event()
        self.open = self.opened.set

    def __call__(self, number):
        assert number not in self.held or self.opened.wait(120)


@pytest.fixture
def biller(cluster, providers):
    def make(held=()):
        gate = Gate(held)
        providers.callback(gate.open)
        with cluster.network():
            return Biller(providers, gate), gate

    return make


@contextlib.contextmanager
def under_way(proctor, *arguments):
    with proctor.start(*arguments, *SLURM) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process, status=0):
    progress = process.communicate(timeout=180)[1]
    assert process.returncode == status, progress
    return progress


def test_a_node_dies_and_the_verdicts_are_those_of_a_local_run(proctor, cluster, biller):
    # Two trials end, and then each node has two under way.
    provider, gate = biller()
    out = proctor.folder / "100% é out"
    proctor.env["https_proxy"] = f"http://me:{KEY}@proxy.invalid"
    plan = ("run", "pack", *provider.flags, "-k3")
    local = proctor(*plan, "-o", "local")
    provider.calls, gate.held = 0, range(5, 100)

    with under_way(proctor, *plan, "-o", out) as process:
        wait_until(lambda: provider.calls >= 8 and len(cluster.jobs()) <= 6 - len(records(out)))
        finished = records(out)
        doomed = [job for job, where in cluster.jobs().items() if where == ("RUNNING", "n1")]
        assert doomed
        # Slurm keeps a job's script and environment only while the job lasts.
        assert files_holding("SLURM_CONF", cluster.state / "saved")
        assert files_holding(KEY, cluster.state, out, proctor.cache) == []
        cluster.kill("n1")
        gate.open()
        progress = ending(process)

    assert verdicts(out) == verdicts(proctor.folder / "local") == expected_verdicts(3)
    assert finished.items() <= records(out).items()
    assert len(records(out)) == 6
    assert len(calls_on_record(out)) == provider.calls > 12
    assert files_holding(KEY, cluster.state, out, proctor.cache) == []
    for words in (f"started job {doomed[0]} again", "working on n1", "working on n2", "cut short"):
        assert words in progress
    ended = [line for line in progress.splitlines() if line.startswith("[")]
    assert [line[:5] for line in ended] == [f"[{n}/6]" for n in range(1, 7)]
    assert {line[5:] for line in ended} == {
        line[5:] for line in local.stderr.splitlines() if line.startswith("[")
    }


def test_a_job_that_runs_twice_counts_once_and_pays_for_both(proctor, cluster, biller):
    provider, gate = biller(held=range(2, 5, 2))
    out = proctor.folder / "out"
    with under_way(proctor, "run", "pack/easy", *provider.flags, "-k1", "-o", out) as process:
        wait_until(lambda: provider.calls == 2)
        with contextlib.ExitStack() as leftovers:
            leftovers.callback(cluster.cut_off(cluster.jobs()[0][1]))
            wait_until(lambda: provider.calls == 4)
            # The first learns of the second, though no signal can reach it.
            (first,) = out.glob("slurm/*/starts/0.1/journal.jsonl")
            wait_until(lambda: '"ended"' in first.read_text().split("working")[1])
            gate.open()
            ending(process)
    assert verdicts(out) == expected_verdicts(1)[:1]
    assert len(records(out)) == 1
    assert len(calls_on_record(out)) == provider.calls == 4


def test_cancelling_empties_the_queue_and_resume_goes_on(proctor, cluster, biller):
    provider, gate = biller(held=[4])
    out = proctor.folder / "out"
    flags = ("-k2", "-n1", "--jobs", "3", "--sbatch=--time=5")
    with under_way(proctor, "run", "pack", *provider.flags, *flags, "-o", out) as process:
        wait_until(lambda: provider.calls == 4)
        assert "PENDING" in str(cluster.jobs())
        process.send_signal(signal.SIGINT)
        progress = ending(process, 130)
    assert cluster.jobs() == {}
    assert "Slurm gives a job 5m 00s" in progress
    assert f"proctor resume {out} --executor slurm -n 1 --jobs 3 '--sbatch=--time=5'" in progress
    finished = records(out)
    assert len(finished) == 1

    gate.open()
    assert proctor.json("resume", out, *SLURM)["open_trials"] == 0
    assert verdicts(out) == expected_verdicts(2)
    assert finished.items() <= records(out).items()
    assert len(calls_on_record(out)) == provider.calls == 10


def test_jobs_outlive_a_killed_proctor_and_the_next_follows_them(proctor, cluster, biller):
    provider, gate = biller(held=[2])
    out = proctor.folder / "out"
    with under_way(proctor, "run", "pack", *provider.flags, "-k1", "-n1", "-o", out):
        wait_until(lambda: provider.calls == 2)
    assert "Slurm still has jobs" in proctor("resume", out, status=2).stderr
    gate.open()
    wait_until(lambda: list(out.glob("slurm/*/starts/1.1/public-key")))
    assert len(records(out)) == 1

    assert "Following the jobs" in proctor("resume", out, *SLURM).stderr
    assert verdicts(out) == expected_verdicts(1)
    assert (provider.calls, len(list(out.glob("slurm/*")))) == (4, 1)


def test_one_cap_holds_over_both_nodes_and_over_resumes(proctor, cluster, biller):
    provider, gate = biller(held=range(1, 5))
    out = proctor.folder / "out"
    flags = (*provider.flags, "-a", "reference", "-k4", "--max-cost", "1", "-o", out)
    with under_way(proctor, "run", "pack/easy", *flags) as process:
        wait_until(lambda: provider.calls == 4)
        gate.open()
        progress = ending(process, 3)
    # Those four were under way when the first of them reached the cap.
    assert provider.calls == 4
    assert "Stopped at $4.0000, as the run's cap of $1 is spent" in progress
    assert [agent for _, agent, *_ in verdicts(out)] == ["reference"] * 4

    # Each job spends $2, so only what the others spent can stop the second.
    progress = proctor("resume", out, *SLURM, "-n1", "--max-cost", "7", status=3).stderr
    assert "Stopped at $7.0000" in progress
    assert sum(calls_on_record(out)) == provider.calls == 7
    assert cluster.jobs() == {} or "PENDING" not in str(cluster.jobs())


def test_a_failing_provider_stops_its_agent_in_every_job(proctor, cluster, biller):
    provider, _ = biller()
    proctor.env["MY_KEY"] = "a-key-that-is-refused"
    run = proctor.run("pack", *provider.flags, *SLURM, "-n3", replicates=50, status=3)
    assert "paid is stopped, as its provider failed 3 trials in a row" in run.process.stderr
    assert 3 <= len(run.trials) < 20


def test_jobs_that_fail_or_are_cancelled_are_named(proctor, cluster):
    proctor("run", "pack", "-a", "reference", "-k20", "-o", "out", "--plan-only")
    refused = proctor("resume", "out", *SLURM, "--sbatch=--partition=absent", status=3)
    assert "invalid partition" in refused.stderr.lower()

    with under_way(proctor, "resume", "out", "--sbatch=--hold") as process:
        wait_until(cluster.jobs)
        cluster("scancel", "--me")
        assert "40 jobs left Slurm's queue with work undone" in ending(process, 3)

    with under_way(proctor, "resume", "out", "-n2", "--sbatch=--begin=now+1hour") as process:
        wait_until(cluster.jobs)
        for prompt in proctor.folder.glob("out/inputs/tasks/*/prompt.md"):
            write(prompt.parent, {"prompt.md": "Changed."})
        (array,) = set(cluster("squeue", "--noheader", "--format=%F").split())
        cluster("scontrol", "update", f"JobId={array}", "StartTime=now")
        progress = ending(process, 3)
    assert "ended as FAILED on n" in progress
    assert "no longer what the plan was locked with" in progress
    assert "no more jobs will start" in progress
    assert len(list(proctor.folder.glob("out/slurm/*/logs/*"))) < 40
