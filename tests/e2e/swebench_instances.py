"""A small SWE-bench instance, in the form of version 5."""

import json

from harness import BUGGY, FIXED, diff, write

IMAGE = "localhost/code:1"
TESTS = """import unittest

import calc


class Calc(unittest.TestCase):
    def test_two(self):
        self.assertEqual(calc.double(2), 4)

    def test_unlisted(self):
        self.assertEqual(calc.NAME, "calc")
"""
NEW_TEST = """
    def test_three(self):
        self.assertEqual(calc.double(3), 6)
"""
NAME = 'NAME = "calc"\n'
REPO = {"calc.py": NAME + BUGGY, "tests/__init__.py": "", "tests/test_calc.py": TESTS}
GOLD = diff(REPO, {"calc.py": NAME + FIXED}).decode()
TEST_PATCH = diff(REPO, {"tests/test_calc.py": TESTS + NEW_TEST}).decode()
EVAL_SCRIPT = """#!/bin/bash
set -uxo pipefail
cd /testbed
git status
git show
git -c core.fileMode=false diff {base}
git checkout {base} tests/test_calc.py
git apply -v - <<'EOF_1'
{test_patch}
EOF_1
: '>>>>> Start Test Output'
python3 -m unittest -v tests.test_calc
: '>>>>> End Test Output'
git checkout {base} tests/test_calc.py
"""


def unittest_id(name):
    return f"{name} (tests.test_calc.Calc.{name})"


def instance(name="acme__calc-1", base="0123456789" * 4, **fields):
    return {
        "instance_id": name,
        "repo": "acme/calc",
        "base_commit": base,
        "version": "1.0",
        "problem_statement": "double(3) gives 9. It should give 6.",
        "hints_text": "",
        "patch": GOLD,
        "test_patch": TEST_PATCH,
        "FAIL_TO_PASS": json.dumps([unittest_id("test_three")]),
        "PASS_TO_PASS": [unittest_id("test_two")],
        "image": IMAGE,
        "eval_script": EVAL_SCRIPT.format(base=base, test_patch=TEST_PATCH),
        "log_parser": "parse_log_django",
        "eval_type": "pass_and_fail",
    } | fields


def prediction(patch, name="acme__calc-1", model="org/model"):
    return {"instance_id": name, "model_name_or_path": model, "model_patch": patch}


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_task(repository, row, files=None):
    """As a task repository holds it."""
    row = dict(row)
    texts = {
        "gold.patch": row.pop("patch"),
        "test.patch": row.pop("test_patch"),
        "eval.sh": row.pop("eval_script"),
        "problem_statement.md": row.pop("problem_statement"),
        "tests.json": json.dumps({key: row.pop(key) for key in ("FAIL_TO_PASS", "PASS_TO_PASS")}),
        "task.yaml": "".join(f"{key}: {json.dumps(value)}\n" for key, value in row.items()),
    }
    return write(repository / "tasks" / row["instance_id"], texts | (files or {}))
