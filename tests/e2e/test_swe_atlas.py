"""What SWE-Atlas's tasks become. test_imported_images.py grades them."""

import tomllib

from atlas_tasks import CANARY, IMAGE, dataset, question
from harness import write


def toml(path):
    return tomllib.loads(path.read_text())


def test_each_kind_imports_with_no_image_and_no_key(proctor, tmp_path):
    account = proctor.json("import", "harbor", dataset(tmp_path / "data"), "-o", "pack")
    tasks = {task["task"]: task for task in account["tasks"]}
    pack = tmp_path / "pack"
    assert tasks["task-rf"]["counts"] == {
        "refactoring tasks": 1,
        "refactoring rubrics, headings": 2,
        "refactoring rubrics, must-have items": 1,
        "refactoring rubrics, nice-to-have items": 1,
        "refactoring rubrics, negative must-have items": 1,
        "refactoring, relevant tests": 2,
    }
    assert any("vanishes" in line for line in tasks["task-rf"]["stricter"])
    items = toml(pack / "task-rf/sealed/rubric.toml")["item"]
    assert [(i["name"], i["kind"], i["axis"], i.get("negative"), i["text"]) for i in items] == [
        ("1.1", "must-have", "code maintainability", None, "Moves the tax into a function"),
        ("1.1-2", "nice-to-have", "code maintainability", None, "Reuses net"),
        ("4.1", "must-have", "negative rubrics", True, "Changes the rate"),
    ]
    assert toml(pack / "task-qa/task.toml")["environment"]["image"] == IMAGE
    assert (pack / "task-tw/environment/Dockerfile").is_file()
    assert toml(pack / "pack.toml")["canary"] == CANARY
    for name in tasks:
        assert CANARY in (pack / name / "sealed/canary.txt").read_text()
        assert "/logs/agent" not in (pack / name / "prompt.md").read_text()


def test_a_damaged_task_is_refused_alone(proctor, tmp_path):
    question(tmp_path / "data/good")
    write(question(tmp_path / "data/bad"), {"tests/rubrics.json": '[{"id": "0f"}]'})
    bad, good = proctor.json("import", "harbor", "data", "-o", "pack")["tasks"]
    assert "rubrics.json: an entry has no title" in bad["refusal"]
    assert good["imported"]
