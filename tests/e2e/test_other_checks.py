"""The `structure` and `answer` checks, and a command's bounds."""

import pytest

from harness import BUGGY, COMMAND_CHECK, FAIL, FIX, FIXED, PASS, diff, make_task, verdict, write

STRUCTURE = """
[[check]]
kind = "structure"
name = "shape"
assert = [{ calls = "add", in = "*.py" }, { calls = "eval", in = "**", count = 0 }]
"""
ADDING = "from operator import add\n\n\ndef double(n):\n    return add(n, n)\n"


def calc(source):
    return diff({"calc.py": BUGGY}, {"calc.py": source})


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (ADDING + "# Never call eval(text).\n", None),
        (FIXED + "# add(n, n)\nNOTE = 'add(n, n)'\n", "calls add"),
        (ADDING + "\n\neval('1')\n", "calc.py:8"),
        (ADDING + "def (\n", "does not parse"),
    ],
)
def test_structure_is_read_from_code_alone(proctor, tmp_path, source, said):
    task = make_task(tmp_path / "task", STRUCTURE, fix={"calc.py": ADDING})
    trial = proctor.grade(task, calc(source))
    assert verdict(trial) == (FAIL if said else PASS)
    assert (said or "[]") in str(trial["checks"][0]["evidence"]["failures"])
    # With no cases, nothing says that the code works.
    assert (trial["checks"][0]["strength"], trial["strength"]) == ("sealed", "guarded")


def question(folder, rules, answer):
    task = make_task(folder, f'[[check]]\nkind = "answer"\nname = "facts"\n{rules}')
    return write(task, {"solutions/reference.patch": None, "solutions/reference.answer": answer})


@pytest.mark.parametrize(
    ("rules", "right", "wrong"),
    [
        ("matches = '(?i)\\bnine\\b'", "It gives Nine.", "ninety"),
        ('contains = ["9", "squares"]', "It squares: 9", "9"),
        ('json_schema = { type = "object", required = ["value"] }', '{"value": 9}', "{}"),
        ('json_path = "$.of[0]"\nequals = 9', 'So:\n```json\n{"of": [9]}\n```', '{"of": ["9"]}'),
    ],
)
def test_a_question_needs_no_patch(proctor, tmp_path, rules, right, wrong):
    task = question(tmp_path / "task", rules, right)
    write(tmp_path, {"right": right, "wrong": wrong})
    trial = proctor.json("grade", task, "--answer", "right")
    assert (verdict(trial), trial["strength"]) == (PASS, "sealed")
    assert verdict(proctor.json("grade", task, "--answer", "wrong", status=1)) == FAIL
    assert [verdict(trial) for trial in proctor.run(task).trials] == [PASS, FAIL, FAIL]


def test_an_agent_is_told_where_to_answer_and_a_schema_file_travels(proctor, tmp_path):
    task = question(tmp_path / "task", 'json_schema = "shape.json"', "9")
    write(task, {"shape.json": '{"const": 9}', "wrong/six.answer": "6"})
    script = "grep -q PROCTOR_ANSWER $PROCTOR_PROMPT && echo 9 >$PROCTOR_ANSWER"
    assert verdict(proctor.run_script(task, script).trial) == PASS
    assert "1 wrong one" in proctor("validate", task).stdout


def test_an_answer_may_be_a_file_but_never_a_link(proctor, tmp_path):
    check = '[[check]]\nkind = "answer"\nname = "a"\nfile = "NOTES"\ncontains = "root"\n'
    task = make_task(tmp_path / "task", check, fix={"NOTES": "root cause\n"})
    assert verdict(proctor.run_script(task, "echo the root >NOTES").trial) == PASS
    assert verdict(proctor.run_script(task, "ln -s /etc/passwd NOTES").trial) == FAIL


@pytest.mark.parametrize(
    ("bound", "waste", "said"),
    [
        ('max_memory = "60MiB"', "big = bytearray(100_000_000)", "may use 60"),
        ("max_time_ratio = 3", "import time; time.sleep(3)", "may take 3"),
    ],
)
def test_a_command_must_stay_within_its_bounds(proctor, tmp_path, bound, waste, said):
    task = make_task(tmp_path / "task", COMMAND_CHECK + bound)
    assert verdict(proctor.run_script(task, FIX).trial) == PASS
    trial = proctor.grade(task, calc(f"{waste}\n{FIXED}"))
    assert verdict(trial) == FAIL
    assert said in trial["detail"]


def test_a_reference_that_fails_sets_no_time_to_beat(proctor, tmp_path):
    kit = tmp_path / "kit"
    write(kit, {"bin/wanted": f"#!/bin/sh\ncat {kit}/lib/word\n", "lib/word": "return"})
    (kit / "bin/wanted").chmod(0o755)
    proctor.env["PATH"] += f":{kit}/bin"
    settings = '[environment]\ntools = ["wanted"]\n[[check]]\nkind = "command"\nname = "c"\n'
    settings += "run = 'grep -q + calc.py && grep -q $(wanted) calc.py'\nmax_time_ratio = 50\n"
    task = make_task(tmp_path / "task", settings)
    assert verdict(proctor.grade(task, calc(ADDING + "# +\n"))) == PASS
    write(kit, {"lib/word": "operator"})
    trial = proctor.grade(task, calc(ADDING + "# +\n"))
    assert verdict(trial) == ("void", "infrastructure")
    assert "cannot time the reference solution" in trial["detail"]


@pytest.mark.parametrize(
    ("check", "said"),
    [
        ('kind = "structure"\nassert = [{ query = "(nonsense", in = "*.py" }]', "query"),
        ('kind = "structure"\nassert = [{ define = "f", in = "**" }]', 'did you mean "defines"?'),
        ('kind = "answer"\nmatches = "("', "task.toml:5: "),
        ('kind = "answer"\ncontains = "x"', "the reference answer is missing"),
        ('kind = "mutation"\nrunner = "go"\nmust_kill = ["x"]', 'no mutant "x"'),
        ('kind = "mutation"\nrunner = "go"\nthreshold = 80', "write 80% as 0.8"),
        ('kind = "command"\nrun = "x"\nmax_memory = 200', "with its unit"),
    ],
)
def test_a_malformed_check_is_bad_input(proctor, tmp_path, check, said):
    files = {"solutions/reference.answer": "x"} if "matches" in check else {}
    task = make_task(tmp_path / "task", f'[[check]]\nname = "c"\n{check}', files=files)
    assert said in proctor("run", task, status=2).stderr
