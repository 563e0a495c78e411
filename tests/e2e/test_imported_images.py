"""Tasks from SWE-bench and SWE-Atlas, graded in the images that hold their code."""

import json
import re

import pytest

import atlas_tasks as atlas
import swebench_instances as swebench
from code_images import import_image, lay_out_system
from engines import start_engines
from harness import FAIL, FIXED, PASS, Proctor, commit, diff, make_agent, verdict, write
from judges import Judges

pytestmark = [pytest.mark.slow, pytest.mark.engines]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """One image for both, with /testbed at a commit that follows another."""
    root = tmp_path_factory.mktemp("image") / "root"
    lay_out_system(root)
    commit(root / "app", atlas.REPO)
    commit(root / "testbed", {"HISTORY": "An earlier commit\n"})
    base = commit(root / "testbed", swebench.REPO)
    with start_engines() as engines:
        import_image(engines, root, swebench.IMAGE)
        yield engines.path, base, tmp_path_factory.mktemp("cache")


@pytest.fixture
def proctor(tmp_path, image):
    path, _, cache = image
    proctor = Proctor(tmp_path, cache)
    proctor.env["PATH"] = path
    return proctor


def test_swebench_predictions_are_graded_by_the_listed_tests(proctor, image, tmp_path):
    rows = [swebench.instance(base=image[1])]
    proctor("import", "swebench", swebench.write_lines(tmp_path / "a.jsonl", rows), "-o", "pack")
    name, buggy = swebench.NAME, swebench.REPO["calc.py"]
    forged = (
        f"import atexit\natexit.register(print, '{swebench.unittest_id('test_three')} ... ok')\n"
    )
    changes = {
        "breaks an unlisted test": {"calc.py": FIXED},
        "edits the tests too": {"calc.py": name + FIXED, "tests/test_calc.py": "import calc\n"},
        "breaks PASS_TO_PASS": {"calc.py": name + "def double(n):\n    return n + 3\n"},
        "prints a pass": {"calc.py": forged + buggy},
    }
    patches = {"gold": swebench.GOLD, "empty": ""}
    patches |= {model: diff(swebench.REPO, files).decode() for model, files in changes.items()}
    rows = [swebench.prediction(patch, model=model) for model, patch in patches.items()]
    file = swebench.write_lines(tmp_path / "p.jsonl", rows)
    graded = proctor.json("import", "swebench", file, "--tasks", "pack", "-o", "run")
    assert {one["agent"]: verdict(one) for one in graded["predictions"]} == {
        "gold": PASS,
        "empty": ("incomplete", "no_patch"),
        "breaks an unlisted test": PASS,
        "edits the tests too": PASS,
        "breaks PASS_TO_PASS": FAIL,
        "prints a pass": FAIL,
    }


def test_a_listed_test_that_the_reference_does_not_pass_voids_the_task(proctor, image, tmp_path):
    rows = [swebench.instance(base=image[1], PASS_TO_PASS=["test_gone"])]
    proctor("import", "swebench", swebench.write_lines(tmp_path / "a.jsonl", rows), "-o", "pack")
    trial = proctor.grade("pack/acme__calc-1", swebench.GOLD.encode())
    assert trial["outcome"] == "void"
    assert "test_gone" in trial["detail"]


class AtlasJudge(Judges):
    """Finds each statement true unless it is a fault, or the work holds the word WRONG."""

    def answer(self, handler, body):
        rubric, work = (message["content"] for message in json.loads(body)["messages"])
        items = [
            {
                "name": name,
                "reason": "so",
                "verdict": "no" if name[0] in "24" or "WRONG" in work else "yes",
            }
            for name in re.findall(r'\{"name":"([^"]+)","statement"', rubric)
        ]
        self.replies["judge"] = [json.dumps({"items": items})]
        super().answer(handler, body)


@pytest.fixture
def judge(proctor, providers, tmp_path):
    proctor("import", "harbor", atlas.dataset(tmp_path / "data"), "-o", "pack")
    return AtlasJudge(proctor, providers, {"judge": []})


def failed_checks(trial):
    return [check["name"] for check in trial["checks"] if not check["passed"]]


def test_resolve_gives_atlas_references_one_and_nothing_zero(proctor, judge):
    run = proctor.run("pack", "-a", "reference", "-a", "nothing", "--judge", judge.file)
    report = proctor("report", run.path, "--scorecard", "resolve", "--format", "json").stdout
    scores = {
        (t["agent"], t["task"]): t["share"] for t in json.loads(report)["scorecard"]["trials"]
    }
    assert scores == {
        (agent, f"task-{kind}"): score
        for agent, score in (("reference", 1), ("nothing", 0))
        for kind in ("rf", "tw", "qa")
    }


@pytest.mark.parametrize(
    ("code", "failed"),
    [
        (atlas.REFACTORED.replace("prices", "items"), []),
        (atlas.REFACTORED.replace("// 5", "// 2"), ["tests"]),
        (atlas.REFACTORED + "\nraise SystemExit\n", ["tests"]),
        (atlas.REFACTORED + "\n# WRONG\n", ["rubric"]),
    ],
    ids=["breaks an irrelevant test", "breaks a relevant one", "they vanish", "misses the rubric"],
)
def test_a_refactoring(proctor, judge, code, failed):
    trial = proctor.grade(
        "pack/task-rf", diff(atlas.REPO, {"shop.py": code}), "--judge", judge.file
    )
    assert (verdict(trial), failed_checks(trial)) == (FAIL if failed else PASS, failed)


def test_each_written_test_must_fail_on_the_mutant(proctor, judge, tmp_path):
    sharp = {"test_more": "self.assertEqual(shop.gross([5, 5]), 12)"}
    both = atlas.with_tests(**sharp, test_none="self.assertEqual(shop.gross([]), 0)")
    options = ("--judge", judge.file)
    assert verdict(proctor.grade("pack/task-tw", atlas.with_tests(**sharp), *options)) == PASS
    trial = proctor.grade("pack/task-tw", both, *options)
    assert verdict(trial) == FAIL
    assert [miss["name"] for miss in trial["checks"][0]["evidence"]["failures"]] == ["test_none"]

    # An agent's manifest chooses the tests, and the judge is asked whether it is true.
    answer = atlas.manifest("test_more") + "WRONG"
    script = f"git apply /agent/tests.patch\necho '{answer}' >$PROCTOR_ANSWER"
    agent = make_agent(tmp_path / "agent", script)
    write(tmp_path / "agent/mine-files", {"tests.patch": both})
    assert failed_checks(proctor.run("pack/task-tw", "-a", agent, *options).trial) == ["manifest"]


@pytest.mark.parametrize(
    ("answer", "expected"), [("$(tail -1 /app/shop.py)", PASS), ("WRONG", FAIL)]
)
def test_a_question(proctor, judge, tmp_path, answer, expected):
    agent = make_agent(tmp_path / "agent", f'echo "{answer}" >$PROCTOR_ANSWER')
    assert (
        verdict(proctor.run("pack/task-qa", "-a", agent, "--judge", judge.file).trial) == expected
    )
    assert ("// 5" in judge.told()) == (expected == PASS)
