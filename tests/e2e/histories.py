"""Small repositories with a past, for `mine`."""

import json
import tomllib

from harness import git, write

REPORT = "Doubling gives the square: double(3) is 9 where 6 is wanted, and so on upwards"
SQUARES = "def double(n):\n    return n * n\n"
DOUBLES = "def double(n):\n    result_so_far = sum([n, n])\n    return result_so_far\n"
# The quickest runner, for what does not depend on one.
QUICK = ("--runner", "unittest")


def unit_tests(module="calc", **bodies):
    methods = "".join(
        f"    def test_{name}(self):\n        {body}\n\n" for name, body in bodies.items()
    )
    return (
        f"import unittest\n\nfrom {module} import *\n\n\nclass Cases(unittest.TestCase):\n{methods}"
    )


TWO = {"two": "self.assertEqual(double(2), 4)"}
THREE = {"three": "self.assertEqual(double(3), 6)"}
START = {"calc.py": SQUARES, "tests/test_calc.py": unit_tests(**TWO)}
FIX = {"calc.py": DOUBLES, "tests/test_calc.py": unit_tests(**TWO, **THREE)}


class History:
    def __init__(self, folder, files=START):
        self.folder = folder
        write(folder, {})
        self.git("init")
        self.commit("Start", files)

    def git(self, *arguments):
        return git(self.folder, *arguments).decode().strip()

    def commit(self, message, files, date="2024-01-01"):
        write(self.folder, files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message, f"--date={date}T12:00:00Z")
        return self.git("rev-parse", "HEAD")

    def fix_in(self, module, message=REPORT, date="2024-01-01"):
        """Adds a module with the bug, and then mends it. Gives the second commit."""
        wrong = {f"{module}.py": f"def {module}(n):\n    return n * n\n"}
        self.commit(f"Add {module}", wrong, date)
        test = unit_tests(module, three=f"self.assertEqual({module}(3), 6)")
        right = {f"{module}.py": f"def {module}(n):\n    return n + n\n"}
        return self.commit(message, right | {f"tests/test_{module}.py": test}, date)


class Mined:
    """What one `mine` into `proctor.folder / "pack"` said."""

    def __init__(self, proctor, history, *flags, status=0):
        self.proctor, self.pack = proctor, proctor.folder / "pack"
        process = proctor("mine", history.folder, "-o", self.pack, "--json", *flags, status=status)
        self.errors = process.stderr
        self.summary = json.loads(process.stdout)
        self.tasks, self.dropped = self.summary["tasks"], self.summary["dropped"]

    @property
    def task(self):
        assert len(self.tasks) == 1, self.summary
        return self.tasks[0]

    @property
    def folder(self):
        return self.pack / self.task["id"]

    @property
    def settings(self):
        return tomllib.loads((self.folder / "task.toml").read_text())

    @property
    def prompt(self):
        return (self.folder / "prompt.md").read_text()

    @property
    def flags(self):
        return [flag["kind"] for flag in self.task["prompt"]["flags"]]

    @property
    def reasons(self):
        return {drop["commit"]: drop["reason"] for drop in self.dropped}

    @property
    def set_aside(self):
        return {test["test"]: test["why"] for test in self.task["set_aside"]}


def mine_one(proctor, start, fix, *flags, message=REPORT, status=0):
    history = History(proctor.folder / "project", start)
    history.commit(message, fix)
    return Mined(proctor, history, *flags, status=status)
