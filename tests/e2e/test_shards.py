"""A plan that is split for a CI matrix, and put together again."""

import json
import shutil

import pytest

from agents import SHELL_FIX, shell_task
from harness import Proctor, make_agent, write
from test_schemas import check_files, complaints

TASKS = [f"t{n}" for n in range(1, 6)]
# All else in a report depends on when and how fast each trial ran.
FIGURES = ("planned", "attempted", "passed", "status", "interval", "robustness", "mean_interval")


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    """Gives a proctor whose folder has the run `whole`, and its three parts in `shards`."""
    folder = tmp_path_factory.mktemp("split")
    proctor = Proctor(folder, folder / "cache")
    for name in TASKS:
        write(shell_task(folder / "pack" / name), {f"repo/{name}": ""})
    make_agent(folder, SHELL_FIX, name="strong")
    make_agent(folder, f"test ! -f t2 || {SHELL_FIX}", name="weak")
    proctor.plan = ("run", "pack", "-a", "strong.toml", "weak.toml", "-k2")
    proctor(*proctor.plan, "-o", "whole")
    for index in (3, 1, 2):
        proctor(*proctor.plan, "--shard", f"{index}/3", "-o", f"shards/{index}")
    return proctor


def missing(report):
    return [one["text"] for one in report["disclosures"] if one["kind"] == "missing_shards"]


def test_the_shards_together_give_the_report_of_the_whole(split):
    parts = [split.json("report", f"shards/{index}") for index in (1, 2, 3)]
    assert [[task["id"] for task in part["tasks"]] for part in parts] == [
        ["t1", "t4"],
        ["t2", "t5"],
        ["t3"],
    ]
    whole, merged = split.json("report", "whole"), split.json("report", "shards")
    assert merged == split.json("report", "shards/3", "shards/1", "shards/2")
    for key in ("leader", "lead", "pairs", "tasks", "trends", "open_trials", "disclosures"):
        assert merged[key] == whole[key]
    assert merged["leader"] == "strong"
    for one, other in zip(merged["agents"], whole["agents"], strict=True):
        assert [one[key] for key in FIGURES] == [other[key] for key in FIGURES]
    assert sorted(run["shard"]["index"] for run in merged["runs"]) == [1, 2, 3]
    assert complaints("report", merged) == []
    assert check_files(split.folder / "shards") == {"plan", "trial"}


def test_a_missing_shard_is_named_and_nobody_leads(split):
    report = split.json("report", "shards/1", "shards/3")
    assert missing(report) == ["This is only part of a plan: shard 2 of 3 is missing."]
    assert (report["leader"], report["lead"]["why_none"]) == (None, "missing_shards")
    assert "shards 1 and 3 of 3 are missing" in split("report", "shards/2").stdout


def test_a_shard_of_another_plan_fills_no_gap(split):
    split("run", "pack", "-a", "strong.toml", "--shard", "2/3", "-o", "other", "--plan-only")
    first, second = sorted(missing(split.json("report", "shards/1", "shards/3", "other")))
    assert "shard 2 of 3 is missing from the split plan" in first
    assert "shards 1 and 3 of 3 are missing from the split plan" in second


def test_the_gate_and_a_release_want_every_shard(split):
    split("compare", "whole", "shards", "--gate")
    shutil.copytree(split.folder / "shards", split.folder / "some", ignore=lambda *_: ["2"])
    gate = split("compare", "some", "some", "--gate", status=1)
    assert "shard 2 of 3 is missing" in gate.stdout

    some = ("release", "shards/1", "shards/3")
    assert "shard 2 of 3 is missing" in split(*some, "-o", "bundle", status=2).stderr
    split(*some, "-o", "partial", "--partial")
    assert "shard 2 of 3 is missing" in split("verify", "partial", status=1).stdout
    split(*some, "shards/2", "-o", "bundle")
    split("verify", "bundle")


def test_a_shard_resumes_and_is_regraded_as_itself(split):
    planned = split.json(*split.plan, "--shard", "3/3", "-o", "later", "--plan-only")
    assert planned["trials"] == 4
    assert split.json("resume", "later")["open_trials"] == 0
    split("regrade", "later", "-o", "again")
    plan = json.loads((split.folder / "again/plan.json").read_text())
    assert plan["shard"] == planned["plan"]["shard"]
    assert missing(split.json("report", "shards/1", "shards/2", "again")) == []


def test_each_shard_has_its_own_cap_and_says_so(split):
    dry = split(*split.plan, "--shard", "1/3", "--max-cost", "5", "--dry-run")
    assert "all 3 may spend $15.00" in dry.stderr
    assert "8 trials would run, in shard 1 of 3" in dry.stdout


@pytest.mark.parametrize("text", ["0/3", "4/3", "2", "a/b", "1/2/3", "", "1/0", "1/1001", "1/6"])
def test_a_shard_that_cannot_be(split, text):
    error = split(*split.plan, "--shard", text, "-o", "none", status=2).stderr
    assert "--shard" in error
    assert not (split.folder / "none").exists()
