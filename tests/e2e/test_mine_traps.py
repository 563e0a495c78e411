"""What real histories hold that would make a task wrong, in each language that `mine` knows."""

import json
import os

import pytest

from harness import FAIL, PASS, diff, verdict, write
from histories import (
    DOUBLES,
    FIX,
    QUICK,
    REPORT,
    SQUARES,
    START,
    THREE,
    TWO,
    History,
    Mined,
    mine_one,
    unit_tests,
)

slow = pytest.mark.slow


def test_deleted_and_renamed_tests_go_and_data_files_come(proctor):
    reads = (
        "for path in __import__('glob').glob('tests/data/*'): "
        "n, want = map(int, open(path).read().split()); self.assertEqual(double(n), want)"
    )
    start = START | {
        "tests/test_square.py": unit_tests(square="self.assertEqual(double(3), 9)"),
        "tests/test_data.py": unit_tests(data=reads),
        "tests/data/old": "4 16",
    }
    fix = {
        "calc.py": DOUBLES,
        "tests/test_square.py": None,
        "tests/test_calc.py": None,
        "tests/test_renamed.py": START["tests/test_calc.py"],
        "tests/data/old": None,
        "tests/data/new": "4 8",
    }
    # Only the whole suite reads the data.
    mined = mine_one(proctor, start, fix, *QUICK)
    assert mined.task["failing"] == ["test_data.Cases.test_data"]
    assert (mined.task["passing"], mined.set_aside) == (2, {})
    assert verdict(proctor.grade(mined.folder, diff(start, {"calc.py": DOUBLES}))) == PASS


def test_flaky_tests_and_those_that_fail_with_the_fix_are_set_aside(proctor):
    # No sandbox keeps any state, so the luck of each run comes down a pipe, mounted with a tool.
    tool = write(proctor.folder / "dice", {"bin/dice": "", "lib/empty": ""})
    (tool / "bin/dice").chmod(0o755)
    pipe = tool / "lib/throws"
    os.mkfifo(pipe)
    proctor.env["PATH"] += f":{tool}/bin"
    tests = unit_tests(
        **TWO,
        **THREE,
        lucky=f"self.assertEqual(open('{pipe}', 'rb', 0).read(1), b'y')",
        broken="self.fail('needs another toolchain')",
    )
    with pipe.open("r+b", buffering=0) as throws:
        # It fails only in the third run with the fix.
        throws.write(b"yyyyn" + b"y" * 100)
        mined = mine_one(
            proctor, START, FIX | {"tests/test_calc.py": tests}, *QUICK, "--tool", "dice"
        )
    assert mined.set_aside == {
        "tests.test_calc.Cases.test_broken": "fails_with_fix",
        "tests.test_calc.Cases.test_lucky": "flaky",
    }
    assert mined.settings["check"][0]["set_aside"] == list(mined.set_aside)


def test_tests_that_vanish_when_their_file_does_not_load_have_failed(proctor):
    tests = "from calc import halve\n" + unit_tests(**TWO, half="self.assertEqual(halve(4), 2)")
    fix = {
        "calc.py": SQUARES + "\n\ndef halve(n):\n    return n // 2\n",
        "tests/test_calc.py": tests,
    }
    assert len(mine_one(proctor, START, fix, *QUICK).task["failing"]) == 2


@slow
def test_a_hang_counts_as_a_failure_under_a_limit_that_the_user_gave(proctor):
    start = START | {
        "calc.py": "import time\ndouble = lambda n: time.sleep(600 * (n == 3)) or 2 * n\n"
    }
    mined = mine_one(proctor, start, FIX, *QUICK, "--timeout", "3s")
    assert "tests.test_calc.Cases.test_three" in mined.task["failing"]


def test_tests_in_an_unusual_place_take_an_override(proctor):
    start = {"calc.py": SQUARES, "verify/sums.py": unit_tests(**TWO)}
    history = History(proctor.folder / "project", start)
    history.commit(REPORT, {"calc.py": DOUBLES, "verify/sums.py": unit_tests(**TWO, **THREE)})
    assert "--test-path" in Mined(proctor, history, status=2).errors
    mined = Mined(proctor, history, "--test-path", "verify", *QUICK)
    assert mined.task["failing"] == ["verify.sums.Cases.test_three"]


def test_the_workspace_wins_over_an_installed_copy_in_a_monorepo(proctor):
    def inside(files):
        return {
            f"libs/calc/{'src/' * (path == 'calc.py')}{path}": text for path, text in files.items()
        }

    project = '[project]\nname = "calc"\ndependencies = ["Other==1"]\n'
    start = inside(START | {"pyproject.toml": project}) | {
        "libs/other/pyproject.toml": '[project]\nname = "other"\n',
        "libs/other/other.py": "",
        "libs/other/tests/test_other.py": "1 / 0",
    }
    fix = inside(FIX | {"calc.py": "import other\n" + DOUBLES})
    site = "$(python3 -m site --user-site)"
    fixed_copy = f'mkdir -p {site} && echo "double = lambda n: 2 * n" >{site}/calc.py'
    mined = mine_one(proctor, start, fix, *QUICK, "--setup", fixed_copy)
    assert (mined.task["folder"], len(mined.task["failing"])) == ("libs/calc", 1)


@slow
def test_a_file_that_the_install_generates_is_made(proctor):
    backend = """import pathlib, zipfile
def build_editable(folder, *_, **__):
    pathlib.Path("version.py").write_text("VERSION = 1")
    with zipfile.ZipFile(f"{folder}/calc-1-py3-none-any.whl", "w") as wheel:
        about = "Metadata-Version: 2.1\\nName: calc\\nVersion: 1"
        wheel.writestr("calc-1.dist-info/METADATA", about)
        wheel.writestr("calc-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("calc-1.dist-info/RECORD", "")
    return "calc-1-py3-none-any.whl"
"""
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    start = START | {
        "backend.py": backend,
        "pyproject.toml": project,
        "calc.py": "import version\n" + SQUARES,
    }
    mined = mine_one(proctor, start, FIX | {"calc.py": "import version\n" + DOUBLES}, *QUICK)
    assert "--editable" in mined.settings["environment"]["setup"]


def node_tests(*numbers):
    head = 'const test = require("node:test");\nconst assert = require("assert");\n'
    head += 'const double = require(".");\n'
    return head + "".join(
        f'test("doubles", () => assert.equal(double({n}), {2 * n}));\n' for n in numbers
    )


@slow
def test_a_script_that_lints_first_is_passed_over_and_repeated_ids_are_counted(proctor):
    package = {"scripts": {"test": "xo && node --test"}, "devDependencies": {"xo": "0.0.0-absent"}}
    start = {
        "package.json": json.dumps(package),
        "index.js": "module.exports = (n) => n * n;\n",
        "test.js": node_tests(0, 2),
    }
    mined = mine_one(
        proctor,
        start,
        {"index.js": "module.exports = (n) => n + n;\n", "test.js": node_tests(0, 2, 3)},
    )
    assert (mined.task["runner"], mined.task["passing"], len(mined.task["failing"])) == (
        "node",
        3,
        1,
    )
    assert "install" not in mined.settings["environment"]


@slow
def test_candidates_share_one_install_and_a_slow_test_is_no_failure(warm_proctor):
    def spec(*numbers):
        cases = "".join(
            f'it("doubles {n}", () => assert.equal(double({n}), {2 * n}));\n' for n in numbers
        )
        head = 'const assert = require("assert");\nconst double = require("..");\n'
        return f'{head}it("waits", (done) => setTimeout(done, 30));\n{cases}'

    package = {
        "scripts": {"test": "mocha --reporter spec test"},
        "devDependencies": {"mocha": "10.2.0"},
        "mocha": {"timeout": 5},
    }
    start = {
        "package.json": json.dumps(package),
        "index.js": "module.exports = (n) => n * n;\n",
        "test/a.js": spec(2),
    }
    history = History(warm_proctor.folder / "project", start)
    history.commit(
        REPORT, {"index.js": "module.exports = (n) => Math.abs(n + n);\n", "test/a.js": spec(2, 3)}
    )
    history.commit(
        REPORT, {"index.js": "module.exports = (n) => n + n;\n", "test/a.js": spec(2, 3, -1)}
    )
    mined = Mined(warm_proctor, history)
    assert [(task["failing"], task["set_aside"]) for task in mined.tasks] == [
        ([f"Mocha Tests::doubles {n}"], []) for n in (-1, 3)
    ]
    copies = [
        (path.parent / "tree/node_modules/mocha/package.json").stat().st_ino
        for path in warm_proctor.cache.glob("workspaces/*/description")
        if path.read_text() in {task["id"] for task in mined.tasks}
    ]
    assert len(copies) == 2
    assert copies[0] == copies[1]


@slow
def test_go_with_no_module_and_only_new_data_runs_whole_tests(warm_proctor):
    tests = """package calc_test

import (
\t"os"
\t"strconv"
\t"testing"

\t. "example.com/shop/go-calc"
)

func TestData(t *testing.T) {
\tfiles, _ := os.ReadDir("testdata")
\tran := 0
\tfor _, file := range files {
\t\tt.Run(file.Name(), func(t *testing.T) {
\t\t\tran++
\t\t\tif n, _ := strconv.Atoi(file.Name()); Double(n) != 2*n {
\t\t\t\tt.Errorf("Double(%d) = %d", n, Double(n))
\t\t\t}
\t\t})
\t}
\tif ran != len(files) {
\t\tt.Error("some did not run")
\t}
}
"""
    code = "package calc\n\nfunc Double(n int) int { return n %s n }\n"
    start = {"calc.go": code % "*", "calc_test.go": tests, "testdata/2": ""}
    mined = mine_one(
        warm_proctor, start, {"calc.go": code % "+", "testdata/3": ""}, message="Fix it"
    )
    assert [test.split("::")[1] for test in mined.task["failing"]] == ["TestData", "TestData/3"]
    assert "Double(3) = 9" in mined.prompt


@slow
def test_inline_rust_tests_replace_the_agents_and_keep_its_code(proctor):
    def library(body, *numbers, last=""):
        tests = "".join(
            f"#[test]\nfn of_{n}() {{\n    assert_eq!(super::double({n}), {2 * n});\n}}\n"
            for n in numbers
        )
        code = f"pub fn double(n: i32) -> i32 {{\n    {body}\n}}\n"
        return f"{code}\n#[cfg(test)]\nmod tests {{\n{tests}}}\n{last}"

    after = "\npub fn after_the_tests() {}\n"
    start = {
        "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\n',
        "src/lib.rs": library("n * n", 2, last=after),
    }
    mined = mine_one(proctor, start, {"src/lib.rs": library("n + n", 2, 3, last=after)})
    assert mined.task["failing"] == ["calc::tests::of_3"]
    assert "of_3" not in (mined.folder / "solutions/reference.patch").read_text()
    assert "pub fn" not in (mined.folder / "hidden/src/lib.rs").read_text()
    for body, expected in (("2 * n", PASS), ("n + 2", FAIL)):
        own = library(body, 2, 3, last=after).replace("double(3), 6", "double(2), 4")
        patch = diff(start, {"src/lib.rs": own})
        assert verdict(proctor.grade(mined.folder, patch)) == expected


C_CODE = "int twice(int n) { return n %s n; }\n"


@slow
def test_a_warm_cmake_build_is_not_trusted_and_a_new_test_is_registered(proctor):
    def lists(*names):
        head = "cmake_minimum_required(VERSION 3.10)\nproject(calc C)\nenable_testing()\n"
        return head + "".join(
            f"add_executable({name} tests/{name}.c calc.c)\nadd_test({name} {name})\n"
            for name in names
        )

    # It reports as Unity does.
    program = """#include <stdio.h>
#define CHECK(it) (printf("%%s:%%d:case:%%s\\n", __FILE__, __LINE__, it ? "PASS" : "FAIL"), !(it))
int twice(int);
int main(void) {
  int failed = CHECK(twice(0) == 0);
  return failed + CHECK(twice(%d) == %d);
}
"""
    start = {
        "CMakeLists.txt": lists("two"),
        "calc.c": C_CODE % "*",
        "tests/two.c": program % (2, 4),
    }
    fix = {
        "CMakeLists.txt": lists("two", "three"),
        "calc.c": C_CODE % "+",
        "tests/three.c": program % (3, 6),
    }
    mined = mine_one(proctor, start, fix, message="Fix it")
    assert (mined.task["runner"], mined.task["failing"][0]) == ("ctest", "three")
    assert "CHECK(twice(3) == 6)" in mined.prompt
    assert verdict(proctor.grade(mined.folder, diff(start, {"calc.c": C_CODE % "+"}))) == PASS


def test_a_script_that_rewrites_its_golden_file_and_exits_with_0_still_fails(proctor):
    program = '#include <stdio.h>\nint twice(int);\nint main(void) { printf("%d\\n", twice(3)); }\n'
    start = {
        "calc.c": C_CODE % "*",
        "tests/show.c": program,
        "tests/golden.txt": "9\n",
        "tests/unittest.sh": "cc ../calc.c show.c -o show\n./show >golden.txt\nrm show\n",
    }
    mined = mine_one(proctor, start, {"calc.c": C_CODE % "+", "tests/golden.txt": "6\n"})
    assert mined.task["failing"] == ["the output is as expected"]
    cheat = {"calc.c": C_CODE % "-", "tests/golden.txt": "0\n"}
    assert proctor.grade(mined.folder, diff(start, cheat))["outcome"] == "fail"
