"""Where a mined task's prompt comes from, and what it may not say."""

import json

import pytest

from harness import write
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
from judges import Judges

ISSUE = "# Wrong totals\n\nI called double(5) for an invoice and got 25. I expected to get 10."
LEAKY = f"{ISSUE} Write result_so_far = sum([n, n]) there."


@pytest.fixture
def history(tmp_path):
    made = History(tmp_path / "project")
    made.commit("Fix double\n\nCloses #12", FIX)
    return made


def test_a_commit_message_loses_its_hints_at_the_fix(proctor):
    message = """fix: stop double from squaring by summing a list (#12)

Calling double(3) gives 9, where 6 is wanted. The bug is in calc.py. It multiplies there.
Use a sum instead. It is kept in result_so_far.

    result_so_far = sum([n, n])

* Add a test for it

Fixes #11
Signed-off-by: Tester <tester@example.com>
"""
    mined = mine_one(proctor, START, FIX, *QUICK, message=message)
    assert (
        mined.prompt
        == "# stop double from squaring\n\nCalling double(3) gives 9, where 6 is wanted.\n"
    )
    assert (mined.task["prompt"]["origin"], mined.flags) == ("message", [])


def test_what_the_tests_need_and_the_workspace_lacks_is_stated(proctor):
    code = START["calc.py"] + (
        "\n\ndef halve(n, *, round_up=False):\n    if n < 0:\n"
        '        raise ValueError(f"cannot halve the negative {n}")\n'
        "    return _halve_quickly(n + round_up)\n\n\n"
        'def _halve_quickly(n):\n    assert n >= 0, "only the code says this"\n    return n >> 1\n'
    )
    tests = unit_tests(
        **TWO,
        up="self.assertEqual(halve(3, round_up=True), 2)",
        negative='self.assertRaisesRegex(ValueError, "halve the negative", halve, -1)',
    )
    mined = mine_one(proctor, START, {"calc.py": code, "tests/test_calc.py": tests}, *QUICK)
    assert mined.prompt.split("\n- ")[1:] == [
        "`def halve(n, *, round_up=False)` in `calc.py`",
        "An error of the type `ValueError`",
        "The text `cannot halve the negative {n}`\n",
    ]


def test_a_thin_message_is_flagged_until_an_issue_or_an_edit_replaces_it(proctor, history):
    thin = Mined(proctor, history, *QUICK)
    assert (thin.task["prompt"]["origin"], thin.flags) == ("message+failures", ["thin"])
    assert "double(3)" in thin.prompt
    assert "9 != 6" in thin.prompt

    issues = write(proctor.folder / "issues", {"12.md": ISSUE, "13.md": "Another"})
    told = Mined(proctor, history, "--issues", issues)
    assert (told.prompt, told.task["prompt"]["origin"], told.flags) == (ISSUE + "\n", "issue", [])
    assert Mined(proctor, history).prompt == ISSUE + "\n"

    listed = [{"number": 12, "title": "Totals", "body": LEAKY}]
    write(proctor.folder, {"issues.json": json.dumps(listed)})
    assert Mined(proctor, history, "--issues", "issues.json").flags == ["leak"]

    write(told.folder, {"prompt.md": f"{REPORT}.\r\n"})
    edited = Mined(proctor, history, "--issues", issues)
    assert (edited.prompt, edited.task["prompt"]["origin"], edited.flags) == (
        f"{REPORT}.\n",
        "edited",
        [],
    )


def test_an_issue_that_holds_the_whole_fix_costs_no_task_but_does_not_validate(proctor, history):
    write(proctor.folder, {"issue.md": f"{ISSUE}\n\n{DOUBLES}"})
    mined = Mined(proctor, history, *QUICK, "--commit", "HEAD", "--issue", "issue.md")
    assert set(mined.flags) == {"leak"}
    assert "in the prompt" in proctor("validate", mined.pack, "--repeat", "1", status=1).stdout


def test_a_model_writes_the_prompt_and_is_sent_back_when_it_leaks(proctor, providers, history):
    model = Judges(proctor, providers, {"writer": [LEAKY, ISSUE]})
    mined = Mined(proctor, history, *QUICK, "--model", model.file)
    assert (mined.prompt, mined.flags) == (ISSUE + "\n", [])
    assert (mined.task["prompt"]["origin"], mined.task["prompt"]["source"]) == ("model", "writer")
    assert "+    return result_so_far" in model.told(0)
    assert "gives the fix away" in model.told(1)
    Mined(proctor, history, *QUICK, "--model", model.file)
    assert (
        len(model.requests) == len((mined.pack / ".mine/calls.jsonl").read_text().splitlines()) == 2
    )


def test_hidden_tests_that_the_parent_holds_are_a_warning_in_validate_too(proctor):
    commented = unit_tests(**TWO) + f"    # {THREE['three']}\n"
    start = START | {"tests/test_calc.py": commented, "notes.txt": FIX["tests/test_calc.py"]}
    mined = mine_one(proctor, start, FIX, *QUICK)
    (validation,) = proctor.json("validate", mined.pack, "--repeat", "1")["tasks"]
    assert validation["valid"]
    assert (
        validation["warnings"]
        == mined.task["warnings"]
        == [
            "the agent can read hidden/tests/test_calc.py in /workspace/notes.txt",
            "the source's tests/test_calc.py already holds 1 line of hidden/tests/test_calc.py, "
            "as comments",
        ]
    )
