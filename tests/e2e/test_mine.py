"""Which commits `mine` takes, what it says of the rest, and its other kinds of task."""

import signal

import pytest

from harness import FAIL, PASS, diff, git, verdict, wait_until, write
from histories import (
    DOUBLES,
    FIX,
    QUICK,
    REPORT,
    START,
    THREE,
    TWO,
    History,
    Mined,
    mine_one,
    unit_tests,
)


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "project")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_two_commands_turn_a_fix_into_a_benchmark_and_leave_the_repository_alone(proctor, history):
    parent = history.git("rev-parse", "HEAD")
    fix = history.commit(REPORT, FIX)
    marker = proctor.folder / "ran-on-the-host"
    history.git("config", "core.fsmonitor", f"touch {marker}")
    history.git("config", "diff.external", f"touch {marker}")
    write(history.folder, {"calc.py": "work in progress"})
    before = contents(history.folder)

    mined = Mined(proctor, history)
    assert contents(history.folder) == before
    assert not marker.exists()
    assert mined.task["failing"] == ["tests.test_calc.Cases::test_three"]
    assert mined.settings["source"]["commit"] == parent
    assert mined.settings["origin"] == {"commit": fix, "date": "2024-01-01"}
    assert "test_three" not in (mined.folder / "solutions/reference.patch").read_text()
    trials = proctor.run(mined.pack, "-a", "reference", "nothing").trials
    assert [verdict(trial) for trial in trials] == [PASS, ("incomplete", "no_patch")]
    own_tests = {"tests/test_calc.py": unit_tests(**TWO, three="self.assertTrue(double(3))")}
    assert verdict(proctor.grade(mined.folder, diff(START, own_tests))) == FAIL


def test_merges_and_squashes_are_mined_newest_first_and_each_drop_has_a_reason(proctor, history):
    history.git("checkout", "-b", "topic")
    history.commit(REPORT, {"calc.py": DOUBLES})
    history.commit("Add a test", {"tests/test_calc.py": FIX["tests/test_calc.py"]})
    history.git("checkout", "main")
    history.git("merge", "--no-ff", "topic", "-m", "Merge pull request #7 from topic")
    merge = history.git("rev-parse", "HEAD")
    squash = history.fix_in("twice", f"{REPORT} (#8)")

    def touch(message, lines):
        test = unit_tests(**TWO, **THREE, **{f"n{lines}": "self.assertEqual(double(0), 0)"})
        return history.commit(
            message, {"calc.py": DOUBLES + "x = 1\n" * lines, "tests/test_calc.py": test}
        )

    reasons = {
        touch("Tidy", 1): "passes_before",
        touch("chore: bump", 2): "other_work",
        touch("Grow", 400): "too_large",
    }
    mined = Mined(proctor, history, *QUICK)
    assert [task["commit"] for task in mined.tasks] == [squash, merge]
    assert mined.reasons == reasons
    assert (mined.pack / mined.tasks[1]["id"] / "prompt.md").read_text() == f"# {REPORT}\n"

    again = proctor("mine", history.folder, "-o", mined.pack, *QUICK)
    assert again.stderr == ""
    assert "2 tasks (2 there already) and 3 dropped" in again.stdout
    assert "remedy: raise --max-lines" in again.stdout
    assert "dropped, as the tests pass" in Mined(proctor, history, *QUICK, "--retry").errors


def test_a_merge_that_is_too_large_gives_up_its_small_fixes(proctor, history):
    history.git("checkout", "-b", "release")
    fix = history.commit(REPORT, FIX)
    history.commit("Add a table", {"table.py": "x = 1\n" * 400})
    history.git("checkout", "main")
    history.git("merge", "--no-ff", "release", "-m", "Merge the release")
    mined = Mined(proctor, history, *QUICK)
    assert (mined.task["commit"], list(mined.reasons.values())) == (fix, ["too_large"])


def test_dates_paths_and_a_limit_choose_the_commits(proctor, history):
    old, middle, new = (
        history.fix_in(name, date=f"2024-0{month}-01")
        for month, name in enumerate(["old", "middle", "new"], 2)
    )

    def chosen(*flags):
        return [task["commit"] for task in Mined(proctor, history, *QUICK, *flags).tasks]

    recent = Mined(proctor, history, *QUICK, "--cutoff", "2024-03-01")
    assert recent.settings["origin"] == {
        "commit": new,
        "date": "2024-04-01",
        "cutoff": "2024-03-01",
    }
    assert chosen("--limit", "2") == chosen("--since", "2024-03-01") == [new, middle]
    assert not list(recent.pack.glob(f"*{old[:7]}*"))
    assert chosen("--since", "2024-03-01", "--until", "2024-03-01") == [middle]
    assert chosen("--path", "mid*.py") == chosen("--commit", middle[:8]) == [middle]


def test_an_interrupted_mine_goes_on_where_it_stopped(proctor, history):
    older, newer = history.fix_in("older"), history.fix_in("newer")
    pack = proctor.folder / "pack"
    with proctor.start("mine", history.folder, "-o", pack, "-n", "1", *QUICK) as process:
        wait_until((pack / f".draft-project-{older[:7]}").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert [path.name for path in pack.glob("*project-*")] == [f"project-{newer[:7]}"]
    mined = Mined(proctor, history, *QUICK)
    assert (len(mined.tasks), mined.summary["kept"]) == (2, 1)
    assert newer[:7] not in mined.errors


def test_a_url_is_fetched_into_the_pack(proctor, history):
    history.commit(REPORT, FIX)
    (task,) = proctor.json("mine", f"file://{history.folder}", "-o", "pack", *QUICK)["tasks"]
    assert task["id"].startswith("project-")
    (proctor.folder / "pack").rename(proctor.folder / "moved")
    assert verdict(proctor.run("moved", "-a", "reference").trial) == PASS


def test_a_file_overrides_guesses_and_flags_override_the_file(proctor, history):
    needs = unit_tests(**THREE, generated="import made; self.assertEqual(made.BY, 2)")
    history.commit(REPORT, {"calc.py": DOUBLES, "tests/test_calc.py": needs})
    settings = 'runner = "unittest"\nsetup = "echo BY = $BY >made.py"\nvariables = { BY = "1" }\n'
    write(proctor.folder / "pack", {"mine.toml": settings})
    mined = Mined(proctor, history, "--variable", "BY=2")
    assert (mined.task["runner"], mined.task["passing"], mined.set_aside) == ("unittest", 2, {})


def test_a_refactoring_is_graded_by_the_structure_that_its_commit_has(proctor):
    start = FIX | {"calc.py": DOUBLES + "\n\ndef spare():\n    return 0\n"}
    moved = {
        "calc.py": "from adding import add\n\n\ndef double(n):\n    return add(n, n)\n",
        "adding.py": "def add(a, b):\n    return a + b\n",
    }
    mined = mine_one(proctor, start, moved, "--kind", "refactor", *QUICK, message="Extract the sum")
    assert mined.settings["check"][1]["assert"] == [
        {"defines": "add", "in": "adding.py", "min": 1},
        {"calls": "add", "in": "calc.py", "min": 1},
        {"defines": "spare", "in": "calc.py", "count": 0},
    ]
    assert "`calc.py` no longer defines `spare`" in mined.prompt
    for wrong in (
        {"calc.py": DOUBLES},
        moved | {"adding.py": "def add(a, b):\n    return a * b\n"},
    ):
        assert verdict(proctor.grade(mined.folder, diff(start, wrong))) == FAIL


def test_a_commit_that_changes_behaviour_is_no_refactoring(proctor):
    fix = FIX | {"calc.py": DOUBLES + "\n\ndef spare():\n    return 0\n"}
    mined = mine_one(
        proctor, START, fix, "--kind", "refactor", *QUICK, message="Simplify", status=1
    )
    assert list(mined.reasons.values()) == ["changes_behaviour"]


def test_a_test_writing_task_keeps_the_fix_and_must_catch_its_undoing(proctor):
    mined = mine_one(proctor, START, FIX, "--kind", "tests", *QUICK)
    assert mined.settings["check"][0]["must_kill"] == ["undone-fix"]
    seen = proctor.run_script(mined.folder, "cat calc.py tests/*.py").output
    assert DOUBLES in seen
    assert "test_three" not in seen
    for number, expected in ((5, PASS), (0, FAIL)):
        test = unit_tests(mine=f"self.assertEqual(double({number}), {2 * number})")
        assert (
            verdict(proctor.grade(mined.folder, diff(START, {"tests/test_mine.py": test})))
            == expected
        )


def test_a_shallow_clone_gets_its_cause_and_remedy(proctor, history):
    history.commit(REPORT, FIX)
    git(proctor.folder, "clone", "--depth=1", f"file://{history.folder}", "shallow")
    for flags in ([], ["--commit", "HEAD"]):
        assert (
            "git fetch --unshallow"
            in proctor("mine", "shallow", "-o", "pack", *flags, status=2).stderr
        )


@pytest.mark.parametrize(
    ("fix", "flags", "cause", "remedy"),
    [
        ({"calc.py": DOUBLES}, [], "no commit changes both source and tests", "--test-path"),
        ({"a.js": "f(1)", "test/a.js": "it('a', f)"}, [], "runner is unknown", "--runner"),
        (FIX, ["--setup", "echo no registry; exit 7"], "the install failed", "--setup"),
        (FIX, ["--tool", "no-such-tool"], "a tool is missing", "--tool"),
        (FIX, ["--runner", "pytets"], "pytets", "pytest"),
        (FIX, ["--commit", "nope"], "cannot find the commit", "git log"),
        (FIX, ["--since", "2024-02-30"], "is not a date", "2026-01-31"),
        (FIX, ["--report", "tap"], "there is no `run`", "--run"),
        (FIX, ["--issue", "project/calc.py"], "fits only one commit", "--commit"),
        (FIX, ["--config", "project/calc.py"], "calc.py:1: this is not TOML", "mend"),
    ],
)
def test_bad_input_gets_its_cause_and_remedy(proctor, history, fix, flags, cause, remedy):
    history.commit(REPORT, fix)
    said = proctor("mine", "project", "-o", "pack", *flags, status=2).stderr.split("proctor: ")[-1]
    assert cause in said
    assert remedy in said
    assert not list(proctor.folder.glob("pack/*project-*"))


def test_a_folder_that_is_no_repository_is_refused(proctor):
    assert "not a git repository" in proctor("mine", "home", "-o", "pack", status=2).stderr
    assert not (proctor.folder / "pack").exists()
