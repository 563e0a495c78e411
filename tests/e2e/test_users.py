"""Root and an ordinary user get the same verdicts."""

import os
import subprocess

import pytest

from harness import COMMAND_CHECK, FAIL, FIX, PASS, make_agent, make_task
from projects import BY_RUNNER
from systems import QUICK_SHARE
from users import results

AGENTS = {
    "right": FIX,
    "wrong": "echo >>calc.py",
    "unreadable": f"{FIX}; mkdir d; touch d/f $PROCTOR_ANSWER; chmod 0 d/f d calc.py /proctor/out",
    "read-only": "chmod a-w calc.py; echo >>calc.py",
    "chown": f"{FIX}; chown 0 calc.py",
}


def test_the_same_run_gives_the_same_verdicts(pair):
    top, root, user = pair
    make_task(top / "pack/setup", '[environment]\nsetup = "touch made"\n' + COMMAND_CHECK)
    BY_RUNNER["pytest"].task(top / "pack/tests")
    agents = [make_agent(top, script, name=name) for name, script in AGENTS.items()]
    as_root, as_user = (results(who.run(top / "pack", "-a", *agents)) for who in (root, user))
    assert as_root == as_user
    error = ("incomplete", "agent_error")
    assert [result[2:4] for result in as_root] == [PASS, FAIL, PASS, error, error] * 2


@pytest.mark.slow
def test_shipped_tasks_give_the_same_verdicts(pair, warm_proctor):
    _, _, user = pair
    arguments = (*QUICK_SHARE, "-a", "reference", "nothing")
    here = warm_proctor.run(*arguments)
    assert "since it was validated" not in here.process.stderr
    # Links save building the system again, where the two folders share a disk.
    systems = [warm_proctor.cache / kind for kind in ("systems", "recipes")]
    user.cache.mkdir()
    if subprocess.run(["cp", "-al", *systems, user.cache], capture_output=True).returncode != 0:
        subprocess.run(["cp", "-a", *systems, user.cache], check=True)
    owner = user.folder.stat().st_uid
    for path in (user.cache, *user.cache.glob("*"), *user.cache.glob("*/*")):
        os.chown(path, owner, -1)
    there = user.run(*arguments)
    assert results(here) == results(there)
    for trial in there.trials:
        assert (trial["strength"], trial["environment"]["pinned"]) == ("sealed", True)
        assert (trial["outcome"] == "pass") == (trial["agent"] == "reference")
        assert all(check["passed"] == (trial["agent"] == "reference") for check in trial["checks"])
