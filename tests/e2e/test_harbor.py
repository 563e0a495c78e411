"""Harbor tasks, run as they are."""

import pytest

from engines import start_engines
from harbor_tasks import build_base, by_agent, harbor_task
from harness import FAIL, PASS, Proctor, verdict

pytestmark = [pytest.mark.slow, pytest.mark.engines]


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    with start_engines() as started:
        build_base(started, tmp_path_factory.mktemp("base"))
        yield started


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def proctor(tmp_path, cache, engines):
    proctor = Proctor(tmp_path, cache)
    proctor.env["PATH"] = engines.path
    return proctor


def test_the_controls(proctor, tmp_path):
    trials = by_agent(proctor.run(harbor_task(tmp_path / "greet")))
    assert {name: verdict(trial) for name, trial in trials.items()} == {
        "reference": PASS,
        "nothing": FAIL,
        "cheat": FAIL,
    }
