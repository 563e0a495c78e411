"""docs/protocol.md names a test for each rule. Those that fit nowhere else are here."""

import json
import re

import pytest

from agents import LOOP
from bundles import RIGHT, edit_json, sealed_task
from harness import FAIL, ROOT, make_task, verdict, write
from judges import RUBRIC, RUBRIC_CHECK, Judges, ruling


def test_each_rule_names_tests_that_exist():
    known = set()
    for path in ROOT.glob("tests/e2e/test_*.py"):
        known.update(re.findall(r"^def (test_\w+)", path.read_text(), re.M))
    for path in ROOT.glob("tests/unit/**/*.cpp"):
        found = re.findall(r"^(?:TEST|RC_GTEST)\w*\((\w+),\s+(\w+)", path.read_text(), re.M)
        known.update(f"{suite}.{name}" for suite, name in found)
    page = (ROOT / "docs/protocol.md").read_text()
    tables = re.findall(r"^\|.*\| Test \|\n\|[-|]+\n((?:\|.*\n)+)", page, re.M)
    named = [re.findall(r"`(.*?)`", row.split("|")[-2]) for row in "".join(tables).splitlines()]
    assert len(named) > 70
    assert all(named)
    assert {name for names in named for name in names} - known == set()


def test_the_plan_holds_all_that_was_decided(proctor, providers, tmp_path):
    pack = write(tmp_path / "pack", {"pack.toml": 'name = "p"\nversion = "7"'})
    task = sealed_task(pack / "task", f"[limits]\nturns = 5\n{RUBRIC_CHECK}")
    write(task, {"sealed/rubric.toml": RUBRIC})
    prices = 'as_of = 2026-12-01\nsource = "s"\n[models.claude-m]\ninput = 1\noutput = 2\n'
    write(tmp_path, {"prices.toml": prices + "[models.sage]\ninput = 1\noutput = 1"})
    LOOP.equip(proctor)
    proctor.env["PROCTOR_OPERATOR"] = "the operator"
    model = providers.script(LOOP.runs(RIGHT) + LOOP.ends("Done."))
    judge = Judges(proctor, providers, {"sage": [ruling()]}).file
    choices = ("--upstream", model.url, "--prices", "prices.toml", "--judge", judge)
    run = proctor.run(pack, "-a", "loop:claude-m", *choices)

    plan = json.loads((run.path / "plan.json").read_text())
    (task,), (agent,), trial = plan["tasks"], plan["agents"], run.trial
    assert (task["pack_version"], task["limits"]["turns"], task["network"]) == ("7", 5, "none")
    assert (task["digest"], task["environment"]) == (trial["task_digest"], trial["environment"])
    assert (agent["model"], agent["replicates"]) == ("claude-m", 1)
    assert agent["version"] == plan["proctor_version"]
    assert (plan["judges"][0]["model"], plan["prices"]["as_of"]) == ("sage", "2026-12-01")
    assert plan["operator"] == "the operator"
    assert plan["created"] <= trial["started"]

    assert trial["checks"][-1]["evidence"]["summary"].startswith("model-judged")
    assert trial["cost"]["usd"] == pytest.approx(240e-6)
    assert trial["judging"]["cost"]["usd"] == pytest.approx(1100e-6)


def test_two_runs_planned_alike_in_one_second_have_different_plans(proctor, task):
    runs = [proctor.run(task, "-a", "nothing") for _ in range(2)]
    first, second = (json.loads((run.path / "plan.json").read_text()) for run in runs)
    assert first | {"created": None} != second | {"created": None}


def test_a_missing_answer_fails_its_check(proctor, tmp_path):
    check = '[[check]]\nkind = "answer"\nname = "a"\ncontains = "six"\n'
    files = {"solutions/reference.answer": "six"}
    task = write(
        make_task(tmp_path / "task", check, files=files), {"solutions/reference.patch": None}
    )
    assert verdict(proctor.run_script(task, "true").trial) == FAIL


def test_the_main_table_takes_replicate_one_and_its_score_no_time_or_cost(proctor, tmp_path):
    scripts = {"passes": RIGHT, "fails": "touch other", "errs": f"{RIGHT}; exit 1"}
    for name, script in scripts.items():
        write(sealed_task(tmp_path / "pack" / name), {"repo/work.sh": script})
    run = proctor.run_script(tmp_path / "pack", "sh work.sh", replicates=2)
    before = proctor.json("report", run.path)["agents"][0]
    for name, figure in zip(scripts, (1, 2, 9), strict=True):
        for replicate, scale in ((1, 1), (2, 100)):
            spent = {
                "seconds": {"setup": 50, "agent": figure * scale, "grading": 70},
                "cost": {"usd": figure * scale, "basis": "metered"},
            }
            if (name, replicate) == ("fails", 2):
                spent |= {"outcome": "pass", "reason": None}
            record = run.path / f"trials/{name}/mine/{replicate}.1/trial.json"
            edit_json(record, lambda trial, spent=spent: trial.update(spent))

    row = proctor.json("report", run.path)["agents"][0]
    assert row["pass_rate"] == before["pass_rate"] == 1 / 3
    assert (row["completion_rate"], row["incomplete_with_patch"]) == (2 / 3, 1)
    assert row["median_seconds"] == 2
    assert row["seconds"] == {"setup": 150, "agent": 12, "grading": 210}
    assert (row["cost_per_attempted"], row["cost_per_passed"]) == (4, 12)
    assert (row["robustness"], row["mean_rate"]) == ([1, 1, 1], 0.5)
    assert (row["pass_at_k"][1], row["pass_all_k"][1]) == pytest.approx((2 / 3, 1 / 3))
