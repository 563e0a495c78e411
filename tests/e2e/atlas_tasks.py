"""One small task of each of SWE-Atlas's kinds, in its form."""

import json

from harness import diff, write
from swebench_instances import IMAGE

CANARY = "NOT FOR TRAINING. canary GUID tests:0000"
SHOP = """def net(prices):
    return sum(prices)


def gross(prices):
    return sum(prices) + sum(prices) // 5
"""
TESTS = """import unittest

import shop


class Shop(unittest.TestCase):
    def test_net(self):
        self.assertEqual(shop.net([5, 5]), 10)

    def test_wording(self):
        self.assertIn("prices", shop.net.__code__.co_varnames)
"""
REPO = {"shop.py": SHOP, "tests/__init__.py": "", "tests/test_shop.py": TESTS}
REFACTORED = SHOP.replace("sum(prices) + sum(prices) // 5", "net(prices) + tax(prices)")
REFACTORED += "\n\ndef tax(prices):\n    return net(prices) // 5\n"
SETTINGS = """[metadata]
difficulty = "hard"
[verifier]
timeout_sec = 900
[verifier.env]
EVAL_API_KEY = "${OPENAI_API_KEY}"
[agent]
timeout_sec = 10800
[environment]
allow_internet = false
cpus = 16
memory_mb = 16384
storage_mb = 20480
"""
RESULTS = """import json, re, sys
found = re.findall(r"^(\\w+) .* \\.\\.\\. (\\w+)", open(sys.argv[-2]).read(), re.M)
"""


def with_tests(**bodies):
    methods = (f"\n    def {name}(self):\n        {body}\n" for name, body in bodies.items())
    return diff(REPO, {"tests/test_shop.py": TESTS + "".join(methods)})


def manifest(*names):
    bullets = "".join(f"    - {name}\n" for name in names)
    return f"<<TEST_MANIFEST>>\n- file: tests/test_shop.py\n  tests:\n{bullets}<<TEST_MANIFEST>>\n"


def entry(title, kind="positive hli verifier", importance="must have"):
    return {"id": "0f", "title": title, "annotations": {"type": kind, "importance": importance}}


def atlas_task(
    folder, instruction, rubric, files, settings=SETTINGS + f'docker_image = "{IMAGE}"\n'
):
    usual = {
        "task.toml": settings,
        "instruction.md": instruction,
        "canary.txt": CANARY + "\n",
        "environment/Dockerfile": f"FROM {IMAGE}\nWORKDIR /app\n",
        "tests/test.sh": "#!/bin/bash\nexit 1\n",
        "tests/rubrics.json": json.dumps(rubric),
    }
    return write(folder, usual | files)


def refactoring(folder):
    rubric = [
        entry("1: Code Maintainability", "high level intent"),
        entry("1.1: Moves the tax into a function"),
        entry("1.1: Reuses net", importance="nice to have"),
        entry("4: Negative Rubrics", "high level intent"),
        entry("4.1: Changes the rate", "negative hli verifier"),
    ]
    report = (
        RESULTS + 'lists = {"passed_tests": "ok", "failed_tests": "FAIL ERROR"}\n'
        'named = {k: [{"name": "shop/" + n} for n, s in found if s in v]'
        " for k, v in lists.items()}\n"
        'json.dump(named, open(sys.argv[-1], "w"))\n'
    )
    log = "/tmp_artifact_storage/log"
    files = {
        "tests/config.json": '{"language": "Python", "mount_path": "/app"}',
        "tests/master_validator_script.sh": (
            'build_project() {\n  touch /tmp/built\n}\nparse_args "$@"\nexit 1\n'
        ),
        "tests/run_script.sh": (
            f"[ -e /tmp/built ] || exit\npython3 -m unittest -v 2>{log}\n"
            f"python3 - {log} $1 <<'END'\n{report}END\n"
        ),
        "tests/relevant_test_names.json": '{"tests": [{"name": "test_net"}, {"name": "test_tax"}]}',
        "tests/test_files.json": '{"files": [{"name": "tests/test_shop.py"}]}',
        "tests/test_patch.diff": with_tests(test_tax="self.assertEqual(shop.tax([10]), 2)"),
        "solution/gold.patch": diff(REPO, {"shop.py": REFACTORED}),
        "solution/solve.sh": "#!/bin/bash\ngit apply /solution/gold.patch\n",
    }
    return atlas_task(folder, "Move the tax into tax(prices).\n", rubric, files)


def asking(text, file):
    return (
        f"<uploaded_files>\n/app\n</uploaded_files>\n{text}\n\n"
        f"```bash\nmkdir -p /logs/agent\ncat <<'END' > /logs/agent/{file}\n...\nEND\n```\n"
    )


def writing_tests(folder):
    parser = (
        RESULTS
        + 'tests = [{"name": n, "status": "PASSED" if s == "ok" else "FAILED"} for n, s in found]\n'
        'json.dump({"tests": tests}, open(sys.argv[-1], "w"))\n'
    )
    stub = SHOP.replace("sum(prices) + sum(prices) // 5", "0").replace("sum(prices)", "0")
    files = {
        "tests/run_script.sh": 'cd /app\npython3 -m unittest -v "$@"\nexit 0\n',
        "tests/parse_script.py": parser,
        "tests/skeleton_code_swap.patch": diff(REPO, {"shop.py": stub}),
        "solution/addition.patch": with_tests(test_gross="self.assertEqual(shop.gross([10]), 12)"),
        "solution/solve.sh": f"cat >/logs/agent/manifest.txt <<E\n{manifest('Shop.test_gross')}E\n",
    }
    instruction = asking("Test gross().", "manifest.txt")
    return atlas_task(folder, instruction, [entry("1.1: Tests the tax")], files, SETTINGS)


def question(folder):
    rubric = [entry("1.1 Says a fifth"), entry("2.1: Says it rounds up", "negative hli verifier")]
    files = {
        "tests/evaluate_answer.py": "",
        "solution/answer.txt": "A fifth, rounded down.\n",
        "solution/solve.sh": "#!/bin/bash\ncp /solution/answer.txt /logs/agent\n",
    }
    return atlas_task(folder, asking("What is the tax?", "answer.txt"), rubric, files)


def dataset(folder):
    refactoring(folder / "rf/task-rf")
    writing_tests(folder / "tw/task-tw")
    question(folder / "qa/task-qa")
    return folder
