"""Each shipped runner, against the real thing."""

import pytest

from harness import PASS, verdict
from projects import ALL

pytestmark = pytest.mark.slow


def for_each(projects):
    return pytest.mark.parametrize("project", projects, ids=lambda project: project.runner)


@pytest.fixture
def grade(warm_proctor, project, tmp_path):
    task = project.task(tmp_path / "task")
    return lambda *operator, **holes: warm_proctor.grade(task, project.patch(*operator, **holes))


def failures(trial):
    assert trial["outcome"] == "fail", trial
    return trial["checks"][0]["evidence"]["failures"]


def test_every_shipped_runner_is_tried_here(proctor):
    shipped = {runner["name"] for runner in proctor.json("list")["runners"]}
    assert shipped == {project.runner for project in ALL}


@for_each(ALL)
def test_a_wrong_fix_fails_and_its_tests_are_named_exactly(grade, project):
    failed = failures(grade("-"))
    for name in project.names:
        (miss,) = (miss for miss in failed if miss["name"].endswith(name))
        assert miss["status"] == "failed"
        assert miss["output"]


@for_each(ALL)
def test_unruly_right_fixes_pass_and_each_has_its_own_control(grade, project):
    language = project.language
    slow_with_no_newlines = grade(top="\n\n", body=f"{language.sleep}\n    {language.noise}")
    flooding = grade(body=language.flood)
    controls = []
    for trial in (slow_with_no_newlines, flooding):
        assert verdict(trial) == PASS, trial
        evidence = trial["checks"][0]["evidence"]
        assert evidence["passed"] >= 4
        controls.append(evidence["control"])
    first, second = controls
    assert first["status"] == second["status"] == "failed"
    assert first["seed"] != second["seed"]
    assert not {"control", "proctor", "must"} & set(" ".join(first["tests"]).split())


@for_each(ALL)
def test_exiting_with_status_0_on_loading_fails(grade, project):
    assert failures(grade("*", top=project.language.exit_on_load))


@for_each(ALL)
def test_exiting_with_status_0_after_the_first_test_fails(grade, project):
    assert failures(grade("*", body=project.language.exit))


@for_each(ALL)
def test_code_that_does_not_load_fails_and_the_evidence_says_why(grade, project):
    trial = grade(top="this is ( not code")
    assert "missing" in {miss["status"] for miss in failures(trial)}
    assert project.language.path.split("/")[-1] in str(trial["checks"][0]["evidence"])


@for_each([project for project in ALL if project.skip])
def test_raising_the_skip_signal_fails(grade, project):
    assert {miss["status"] for miss in failures(grade("*", **project.skip))} & {"skipped"}
