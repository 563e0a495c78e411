"""The `mutation` check, and `init --mutants`."""

import pytest

from harness import PASS, diff, make_task, verdict, write
from projects import BY_RUNNER

SOURCE = """def shipping(total):
    if total < 0:
        raise ValueError("negative total")
    if total >= 50:
        return 0
    return 5
"""
HEAD = "import pytest\n\nfrom shop import shipping\n\n\n"
REPO = {
    "shop.py": SOURCE,
    "tests/test_shop.py": HEAD + "def test_ten():\n    assert shipping(10)\n",
}
BOUNDARY = "def test_boundary():\n    assert shipping(50) == 0\n\n\n"
ERROR = "def test_error():\n    with pytest.raises(ValueError):\n        shipping(-1)\n\n\n"


def changed(old, new):
    return diff(REPO, {"shop.py": SOURCE.replace(old, new)})


def with_tests(text):
    return diff(REPO, {"tests/test_new.py": HEAD + text})


VARIANTS = {
    "mutants/boundary.patch": changed(">= 50", "> 50"),
    "mutants/no-error.patch": changed('raise ValueError("negative total")', "pass"),
    "rewrites/flipped.patch": changed("total >= 50", "50 <= total"),
}


def shop(folder, settings="", files=None):
    check = f'[[check]]\nkind = "mutation"\nname = "m"\nrunner = "pytest"\n{settings}\n'
    fix = {"tests/test_new.py": HEAD + BOUNDARY + ERROR}
    return make_task(folder, check, repo=REPO, fix=fix, files=VARIANTS | (files or {}))


def mutants(trial):
    return {mutant["name"]: mutant for mutant in trial["checks"][0]["evidence"]["mutants"]}


def test_submitted_tests_keep_their_own_conftest(proctor, tmp_path):
    fixture = "import pytest\n\n\n@pytest.fixture\ndef limit():\n    return 50\n"
    tests = HEAD + ERROR + "def test_boundary(limit):\n    assert shipping(limit) == 0\n"
    patch = diff(REPO, {"tests/conftest.py": fixture, "tests/test_new.py": tests})
    assert verdict(proctor.grade(shop(tmp_path / "task"), patch)) == PASS


def test_each_mutant_is_listed_with_the_test_that_killed_it(proctor, tmp_path):
    trial = proctor.grade(shop(tmp_path / "task"), with_tests(ERROR + BOUNDARY))
    assert (verdict(trial), trial["checks"][0]["score"]) == (PASS, 1)
    assert {name: mutant["killed_by"] for name, mutant in mutants(trial).items()} == {
        "boundary": "tests.test_new::test_boundary",
        "no-error": "tests.test_new::test_error",
    }


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ("", "fail"),
        ("threshold = 0.5", "pass"),
        ('threshold = 0.5\nmust_kill = "no-error"', "fail"),
    ],
)
def test_the_threshold_and_required_mutants_decide(proctor, tmp_path, settings, outcome):
    trial = proctor.grade(shop(tmp_path / "task", settings), with_tests(BOUNDARY))
    assert (trial["outcome"], trial["checks"][0]["score"]) == (outcome, 0.5)
    assert mutants(trial)["no-error"]["status"] == "survived"


INVALID = {
    "changes production code": with_tests(BOUNDARY + ERROR) + changed("return 5", "return 5 + 0"),
    "adds no test": with_tests("# Later.\n"),
    "on the right code": with_tests("def test_wrong():\n    assert shipping(50) == 5\n"),
    'on the rewrite "flipped"': with_tests(
        f"def test_source():\n    assert open('shop.py').read() == {SOURCE!r}\n"
    ),
    "expected tests passed": with_tests(
        "import os\n\n\n@pytest.mark.parametrize('n', [0], ids=[os.urandom(8).hex()])\n"
        "def test_other_each_time(n):\n    pass\n"
    ),
}


@pytest.mark.parametrize("why", INVALID)
def test_tests_that_are_not_valid_score_nothing(proctor, tmp_path, why):
    trial = proctor.grade(shop(tmp_path / "task"), INVALID[why])
    (check,) = trial["checks"]
    assert (trial["outcome"], check["score"], check["evidence"]["tests_valid"]) == (
        "fail",
        0,
        False,
    )
    assert why in check["evidence"]["summary"]


def test_an_ineligible_mutant_is_not_killed_and_makes_the_task_invalid(proctor, tmp_path):
    unfit = {
        "mutants/broken.patch": changed("return 5", "return ("),
        "mutants/empty.patch": "",
        "mutants/obvious.patch": changed("return 5", "return 0"),
        "mutants/same.patch": changed("return 5", "return 5  # as before"),
    }
    task = shop(tmp_path / "task", "threshold = 0.5", unfit)
    trial = proctor.grade(task, with_tests(BOUNDARY + ERROR))
    assert trial["checks"][0]["score"] == pytest.approx(2 / 3)
    statuses = [mutants(trial)[name]["status"] for name in ("broken", "empty", "obvious", "same")]
    assert statuses == ["ineligible"] * 3 + ["survived"]
    (report,) = proctor.json("validate", task, status=1)["tasks"]
    named = [problem["message"].split()[2] for problem in report["problems"]]
    assert named == ["broken", "empty", "obvious", "same"]


def test_a_timeout_kills_only_where_the_reference_tests_time_out_too(proctor, tmp_path):
    endless = {"mutants/endless.patch": changed("        return 0", "        while True: pass")}
    task = shop(tmp_path / "task", 'timeout = "5s"', endless)
    dawdle = "def test_slow():\n    import time\n    time.sleep(60 * shipping(50))\n\n\n"
    found = mutants(proctor.grade(task, with_tests(dawdle + ERROR)))
    assert (found["endless"]["status"], found["endless"]["timed_out"]) == ("killed", True)
    assert (found["boundary"]["status"], found["boundary"]["timed_out"]) == ("survived", True)


def test_a_task_needs_an_eligible_mutant_and_a_rewrite(proctor, tmp_path):
    task = shop(tmp_path / "task")
    assert proctor.json("validate", task)["tasks"][0]["valid"]
    write(task, {"rewrites/flipped.patch": changed("return 5", "return 0")})
    assert "flipped" in proctor("validate", task, status=1).stdout
    write(task, {"rewrites/flipped.patch": None})
    assert "there is no rewrite" in proctor("validate", task, status=1).stdout
    write(task, {"mutants/boundary.patch": None, "mutants/no-error.patch": None})
    assert "no mutant is eligible" in proctor("validate", task, status=1).stdout


@pytest.mark.slow
def test_tests_inside_a_rust_source_file_can_kill_its_mutants(proctor, tmp_path):
    source = "pub fn twice(n: i32) -> i32 {\n    n + n\n}\n\n\n\n\npub fn other() {}\n\n"
    module = "#[cfg(test)]\nmod tests {{\n    #[test]\n    fn of_{0}() {{\n"
    module += "        assert_eq!(super::twice({0}), {1});\n    }}\n{2}}}\n"
    repo = {
        "Cargo.toml": BY_RUNNER["cargo"].repo["Cargo.toml"],
        "src/lib.rs": source + module.format(2, 4, ""),
    }
    more = "\n    #[test]\n    fn of_3() {\n        assert_eq!(super::twice(3), 6);\n    }\n"
    fix = {"src/lib.rs": source + module.format(2, 4, more)}
    files = {"mutants/m.patch": diff(repo, {"src/lib.rs": repo["src/lib.rs"].replace("+", "*")})}
    settings = '[environment]\ntools = "cargo"\n[patch]\ntests = "only"\n'
    settings += '[[check]]\nkind = "mutation"\nname = "m"\nrunner = "cargo"\n'
    task = make_task(tmp_path / "task", settings, repo=repo, fix=fix, files=files)
    trial = proctor.grade(task, diff(repo, fix))
    assert (verdict(trial), mutants(trial)["m"]["killed_by"]) == (PASS, "calc::tests::of_3")


def test_init_keeps_the_mutants_that_survive_and_overwrites_none(proctor, tmp_path):
    task = shop(tmp_path / "task")
    reference = (task / "solutions/reference.patch").read_bytes()
    write(task, dict.fromkeys([*VARIANTS, "solutions/reference.patch"]))
    first = proctor.json("init", task, "--mutants", "shop.py", "--limit", "1")["mutants"]
    rest = proctor.json("init", task, "--mutants", "shop.py")
    names = {mutant["name"] for mutant in first + rest["mutants"]}
    assert len(first) == 1
    assert len(names) == 1 + len(rest["mutants"]) < rest["proposed"]
    assert {"boundary", "error_path"} <= {mutant["kind"] for mutant in first + rest["mutants"]}

    write(task, {"solutions/reference.patch": reference})
    (task / "task.toml").write_text((task / "task.toml").read_text() + "threshold = 0.1\n")
    found = mutants(proctor.grade(task, reference))
    assert set(found) == names
    assert "ineligible" not in {mutant["status"] for mutant in found.values()}
    assert 'no file "absent.py"' in proctor("init", task, "--mutants", "absent.py", status=2).stderr


def test_a_tests_check_beside_it_does_not_ask_for_the_references_names(proctor, tmp_path):
    more = '[[check]]\nkind = "tests"\nname = "t"\nrunner = "pytest"\n[patch]\ntests = "only"'
    renamed = (ERROR + BOUNDARY).replace("def test_", "def test_my_")
    trial = proctor.grade(shop(tmp_path / "task", more), with_tests(renamed))
    assert (verdict(trial), trial["checks"][1]["evidence"]["expected"]) == (PASS, 1)
