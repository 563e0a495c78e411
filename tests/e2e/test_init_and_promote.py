"""Tasks from a template, and from a failed trial."""

import shutil
import tomllib

import pytest

from harness import BUGGY, FAIL, FIX, diff, make_agent, verdict, write

WRONG = "sed -i 's/n \\* n/n + 1/' calc.py"


def test_init_writes_a_task_of_each_kind_that_validates(proctor):
    proctor("init", "start")
    tasks = proctor.json("validate", "start", "--repeat", "1")["tasks"]
    assert [task["task"] for task in tasks] == ["feature", "fix", "question", "refactor", "tests"]
    assert all(task["valid"] and not task["warnings"] for task in tasks)


def test_init_writes_one_kind_and_overwrites_nothing(proctor):
    assert proctor.json("init", "mine", "--kind", "question") == {"tasks": ["mine"]}
    assert (proctor.folder / "mine/task.toml").is_file()
    assert "there is something here" in proctor("init", "mine", status=2).stderr
    assert "refactor" in proctor("init", "other", "--kind", "refactr", status=2).stderr


def test_promote_makes_a_task_that_must_pass_and_outlives_its_run(proctor, task):
    run = proctor.run(task, "-a", "reference", make_agent(proctor.folder, WRONG))
    promoted = proctor.json("promote", run.path, "-o", "regressions")
    assert (promoted["valid"], promoted["new"]) == (True, True)
    assert (proctor.folder / promoted["wrong"]).read_text().endswith("+    return n + 1\n")
    other = proctor.run_script(task, WRONG.replace("+ 1", "+ 2"))
    assert not proctor.json("promote", other.path, "task", "-o", "regressions")["new"]

    for folder in (task, run.path, other.path):
        shutil.rmtree(folder)
    folder = proctor.folder / "regressions/task"
    assert tomllib.loads((folder / "task.toml").read_text())["must_pass"]
    (validation,) = proctor.json("validate", "regressions", "--repeat", "1")["tasks"]
    assert sum(proof["name"].startswith("wrong/mine-") for proof in validation["proofs"]) == 2
    assert verdict(proctor.grade(folder, diff({"calc.py": BUGGY}, {"calc.py": ""}))) == FAIL


def test_promote_marks_a_task_in_its_own_pack_and_keeps_its_comments(proctor, task):
    pack = proctor.folder / "pack"
    folder = shutil.copytree(task, pack / "deep/task")
    text = "# Ours.\n" + (folder / "task.toml").read_text()
    write(folder, {"task.toml": text})
    run = proctor.run(pack, "-a", "nothing")
    assert proctor.json("promote", run.path, "-o", pack)["wrong"] is None
    assert (folder / "task.toml").read_text() == "must_pass = true\n" + text


@pytest.mark.parametrize(
    ("scripts", "said"),
    [([FIX], "no such trial failed"), ([WRONG, "true"], "several trials failed")],
)
def test_promote_needs_one_failed_trial(proctor, task, scripts, said):
    agents = [make_agent(proctor.folder, script, name=f"a{i}") for i, script in enumerate(scripts)]
    run = proctor.run(task, "-a", *agents)
    assert said in proctor("promote", run.path, "-o", "pack", status=2).stderr
    assert not (proctor.folder / "pack").exists()
