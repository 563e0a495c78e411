"""SWE-bench's instances in, and its predictions out. Nothing here needs an image."""

import json
import tomllib

import pytest

from harness import FIX, make_agent, write
from swebench_instances import GOLD, instance, prediction, write_lines, write_task


def imported(proctor, *arguments, status=0):
    pack = proctor.fresh("pack")
    account = proctor.json("import", "swebench", *arguments, "-o", pack, status=status)
    return pack, {task["task"]: task for task in account["tasks"]}


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_every_container_gives_the_same_task(proctor, tmp_path):
    row = instance()
    write_task(tmp_path / "repository", row)
    texts = {
        "list.json": json.dumps([row], indent=1),
        "table.json": json.dumps({row["instance_id"]: row}),
        "one.json": json.dumps(row),
        "lines.jsonl": "\ufeff" + json.dumps(row) + "\r\n\r\n",
        "lines.json": json.dumps(row) + "\n" + json.dumps(instance("other")),
    }
    write(tmp_path, texts)
    tasks = [
        files_of(imported(proctor, name)[0] / "acme__calc-1") for name in (*texts, "repository")
    ]
    assert all(task == tasks[0] for task in tasks)
    assert {str(path): text.decode() for path, text in tasks[0].items()}[
        "solutions/reference.patch"
    ] == GOLD


def test_the_script_is_adapted_but_not_the_tests_within_it(proctor, tmp_path):
    base = "abcdef1234" * 4
    script = (
        f"git show\ngit diff {base}\ngit checkout {base} t.py\n"
        f"git apply - <<'END'\ngit show\n+{base}\nEND\n"
        ": '>>>>> Start Test Output'\nrun\n: '>>>>> End Test Output'\n"
    )
    rows = write_lines(tmp_path / "a.jsonl", [instance(base=base, eval_script=script)])
    pack, _ = imported(proctor, rows)
    assert (pack / "acme__calc-1/hidden/.swebench/eval.sh").read_text() == (
        "#!/bin/bash\nset -uxo pipefail\ngit checkout HEAD t.py\n"
        f"git apply - <<'END'\ngit show\n+{base}\nEND\n"
        ": '>>>>> Start Test Output'\nrun\ntests_status=$?\n: '>>>>> End Test Output'\n"
        'echo ">>>>> Test Exit Code: $tests_status"\n'
    )


def test_what_cannot_be_graded_is_refused_by_name_and_the_rest_go_on(proctor, tmp_path):
    picture = {"test_patch": [{"path": "expected.png", "url": "https://example.com/a.png"}]}
    refused = {
        "no image, no eval_script": {"image": None, "eval_script": None},
        "parse_log_quarto_cli": {"log_parser": "parse_log_quarto_cli"},
        "parse_log_eslint, sees only failures": {"log_parser": "parse_log_eslint"},
        "FAIL_TO_PASS is not a list": {"FAIL_TO_PASS": "test_three"},
        "both empty": {"FAIL_TO_PASS": [], "PASS_TO_PASS": "[]"},
        "Start Test Output": {"eval_script": "pytest"},
        "expected.png": {"image_assets": json.dumps(picture)},
        "eval_type": {"eval_type": "lenient"},
        "patch is missing": {"patch": ""},
    }
    rows = [instance(f"bad-{n}", **fields) for n, fields in enumerate(refused.values())]
    rows.append(instance(eval_type="fail_only", hints_text="Use a plus.", problem_statement="a\0"))
    pack, tasks = imported(proctor, write_lines(tmp_path / "a.jsonl", rows))
    for n, words in enumerate(refused):
        assert words in tasks[f"bad-{n}"]["refusal"]
    good = tasks["acme__calc-1"]
    assert [path.name for path in pack.iterdir() if path.is_dir()] == ["acme__calc-1"]
    assert any("fail_only" in line for line in good["stricter"])
    assert any("hints_text" in line for line in good["notes"])
    assert (pack / "acme__calc-1/prompt.md").read_text() == "Resolve this issue.\n\na\\x00"


def test_a_task_repository_has_splits_dockerfiles_and_assets(proctor, tmp_path):
    repository = write(tmp_path / "repository", {"sweb.yaml": "splits:\n- test\n"})
    assets = {"test_patch": [{"path": "tests/a.png"}]}
    files = {"Dockerfile": "FROM base\n", "extra.txt": "", "test_assets/tests/a.png": b"\x89PNG"}
    write_task(repository, instance("kept", split="test", image_assets=assets), files)
    write_task(repository, instance("old", split="deprecated"))
    (write_task(repository, instance("broken")) / "eval.sh").unlink()

    pack, tasks = imported(proctor, repository, "--build")
    assert "--split deprecated" in tasks["old"]["refusal"]
    assert "eval.sh" in tasks["broken"]["refusal"]
    assert (pack / "kept/hidden/.swebench/assets/tests/a.png").read_bytes() == b"\x89PNG"
    context = {path.name for path in (pack / "kept/environment").iterdir()}
    assert context == {"Dockerfile", "extra.txt", "problem_statement.md"}
    assert imported(proctor, repository, "--split", "deprecated")[1]["old"]["imported"]
    assert list(imported(proctor, repository, "-t", "k*")[1]) == ["kept"]


def test_a_file_that_the_solution_changes_is_no_test(proctor, tmp_path):
    row = instance()
    row["test_patch"] += GOLD
    pack, _ = imported(proctor, write_lines(tmp_path / "a.jsonl", [row]))
    settings = tomllib.loads((pack / "acme__calc-1/task.toml").read_text())
    assert settings["patch"]["test_paths"] == ["tests/test_calc.py"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("test.parquet", "PAR1", "from_parquet"),
        ("renamed.json", "PAR1\0\0", "does not read Parquet"),
        ("a.jsonl", json.dumps(instance()) + "\n{oops\n", "a.jsonl:2"),
        ("a.json", '[{"repo": "x"}]', 'entry 1 has no "instance_id"'),
        ("a.json", "[]", "no instance"),
        ("a.json", json.dumps([prediction("")]), "--tasks"),
    ],
)
def test_a_bad_file_is_explained_and_nothing_is_written(proctor, tmp_path, name, text, words):
    write(tmp_path, {name: text})
    assert words in proctor("import", "swebench", name, "-o", "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_predictions_go_out_by_replicate_and_come_back(proctor, task, tmp_path):
    agent = make_agent(tmp_path / "agent", FIX)
    run = proctor.run(task, "-a", agent, "-a", "nothing", replicates=2)
    account = proctor.json("export", "swebench", run.path, "-a", "mine", "-o", "out")
    files = [file["path"] for file in account["files"]]
    assert files == ["out/mine.1.jsonl", "out/mine.2.jsonl"]
    patch = next(run.path.glob("trials/task/mine/*/patch.diff")).read_text()
    assert (tmp_path / files[0]).read_text().count("\n") == 1
    assert json.loads((tmp_path / files[0]).read_text()) == prediction(patch, "task", "mine")
    assert (
        "no agent" in proctor("export", "swebench", run.path, "-a", "x", "-o", "x", status=2).stderr
    )

    back = ("import", "swebench", "--tasks", task, "-o", "back")
    proctor(*back, files[0])
    for _ in range(2):
        totals = proctor.json(*back, *files)["totals"]
        assert [(row["replicate"], row["resolved"]) for row in totals] == [(1, 1), (2, 1)]
    assert len(list(tmp_path.glob("back/trials/*/*/*/trial.json"))) == 2
    other = write_lines(tmp_path / "other.jsonl", [prediction("", "task", "mine")])
    assert "another patch as replicate 1" in proctor(*back, other, status=2).stdout


def test_one_bad_prediction_does_not_stop_the_others(proctor, task, tmp_path):
    right = (task / "solutions/reference.patch").read_text()
    patches = {"right": right.rstrip("\n"), "null": None, "prose": "I could not fix it."}
    rows = [prediction(patch, "task", model) for model, patch in patches.items()]
    file = write_lines(tmp_path / "p.jsonl", [prediction(right, "unknown"), *rows])
    account = proctor.json("import", "swebench", file, "--tasks", task, "-o", "run", status=2)
    assert [(p["outcome"], p["reason"], p["not_graded"]) for p in account["predictions"]] == [
        (None, None, "there is no task with this id"),
        ("pass", None, None),
        ("incomplete", "no_patch", None),
        ("fail", "bad_patch", None),
    ]
