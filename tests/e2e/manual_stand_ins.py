"""What test_docs.py needs to know to run the commands of the docs."""

from atlas_tasks import dataset, refactoring
from harness import BUGGY, FIX, FIXED, diff, make_task, write
from histories import FIX as MINED_FIX
from histories import REPORT, History, unit_tests
from manual import SCRIPT, UPSTREAM
from swebench_instances import instance, prediction, write_lines, write_task
from test_atif import EVENTS

# Commands that hold these words, with the reason. Their verbs and flags are checked all the same.
NOT_RUN = {
    "./check": "it runs this test",
    ".ci/run": "it runs this test",
    "scripts/lint": ".ci/run runs it",
    "scripts/sanitize": ".ci/run runs it",
    "scripts/fuzz": "it compiles, and fuzzes for minutes",
    "scripts/showcase.py": "it runs five agents on whole packs",
    "bench/": "it measures for minutes",
    "tests/e2e/kills.py": "it kills 200 runs; test_faults.py does a few",
    "packaging/build": "it compiles; test_install.py runs the rest of it",
    "--executor slurm": "it needs a cluster; test_slurm.py starts one",
    **dict.fromkeys(
        ["DATASET", "harbor PATH", "run verified", "run atlas", "run rf"],
        "it needs an image, and so an engine; test_harbor.py and test_imported_images.py start one",
    ),
    "sudo apt-get install": "it changes this machine; packaging/prove runs it in another",
    "sudo cmake --install": "it changes this machine; test_install.py gives it another prefix",
    "packaging/prove": "it builds a whole Debian",
    "tar xf build/packages/": "it needs packaging/build; test_install.py unpacks the tarball",
}

# What a reader would type in a placeholder's place. Optional [parts] are left out after this.
TYPED = {
    "=...": "=made-up-key",
    "attend TASK": "attend TASK --actions actions.toml",
    "TASK --mutants": "tested-task --mutants",
    "-a AGENT": "-a claude-code",
    "--patch FILE": "--patch fix.patch",
    "--answer FILE": "--answer answer.txt --patch fix.patch",
    "--dir DIR": "--dir clone",
    "--repo DIR": "--repo clone",
    "report DIR": "report RUN",
    "--plan DIGEST": "--plan $(cut -c1-64 <runs/june/plan.sha256)",
    "mine REPO": "mine REPO -o PACK",
    "loop:MODEL": "loop:claude-sonnet-4-6",
    "-m MODEL": "-m claude-sonnet-4-6",
    "--into RUN --as NAME": "--into new-run --as someone",
    "export agentclash RUN": "export agentclash RUN --scorecard resolve",
    "core -a claude-code --shard": "four-tasks -a claude-code -k 1 --shard",
    "compare baseline shards": "compare shards-baseline shards",
    "proctor report shards": "for i in 1 3 4; do proctor run four-tasks -a claude-code -k 1"
    " --shard $i/4 -o shards/$i; done; proctor report shards",
    "export harbor RUN": "export harbor RUN -o job",
    "init DIR": "init new-folder",
    "swebench FILE": "swebench theirs.jsonl",
    "--tasks verified": "--tasks core",
    "list PACK": "list core",
    # It needs a pinned system, and so a mirror. test_release.py runs it.
    " --with-env": "",
    # Harbor's own program, which is not installed here.
    " && harbor view jobs": "",
    " && harbor run -p dataset -a oracle": "",
    # It would hide a failure.
    " || true": "",
}

MODEL = f'[model]\nname = "claude-sonnet-4-6"\nprotocol = "messages"\nupstream = "{UPSTREAM}"\n'
CHALLENGE = """pack: {slug: sums, name: Sums}
version:
  evaluation_spec:
    validators: [{key: ends, type: contains, target: final_output, expected_from: "literal:Done"}]
    scorecard: {dimensions: [{key: correctness, source: validators}]}
challenges: [{key: sum, title: Sums, instructions: "Add, and say when you are done."}]
input_sets: [{key: default, cases: [{challenge_key: sum, case_key: one}]}]
"""
PATCH = diff({"calc.py": BUGGY}, {"calc.py": FIXED}).decode()
PRICES = "input = 3\noutput = 15\ncache_read = 1\ncache_write = 4\n"


def text(contents):
    return lambda path: path.write_bytes(contents.encode())


def history_in(folder):
    History(folder).commit(REPORT, MINED_FIX)
    # The quickest runner.
    for pack in (folder / "pack", folder.parent / "PACK"):
        write(pack, {"mine.toml": 'runner = "unittest"'})


def fixed_clone(folder):
    History(folder, {"calc.py": FIXED})


def task_to_mutate(folder):
    check = '[[check]]\nkind = "tests"\nname = "tests"\nrunner = "unittest"\n'
    repo = {"calc.py": BUGGY, "src/cart.py": "def total(a, b):\n    return a + b if a > 0 else b\n"}
    tests = unit_tests("src.cart", total="self.assertEqual(total(1, 2), 3)")
    make_task(folder, check, repo=repo | {"test_cart.py": tests})


# What commands take for granted. Each is made when a command first names it, unless as its output:
# by a shell command, in which {} is the word that matched, or by a function of its path.
PROPS = {
    "runs/*": "proctor run core -a claude-code -k 1 -o {}",
    **dict.fromkeys(["june", "july"], "proctor release runs/june -o {}"),
    **dict.fromkeys(["DIR", "TASK", "TASKS", "tasks", "my-task"], make_task),
    "tested-task": task_to_mutate,
    "RUN": "proctor run TASK -a wrong.toml -k 1 -o RUN",
    "wrong.toml": text('name = "wrong"\ncommand = ["sed", "-i", "s/n . n/0/", "calc.py"]'),
    "agent.toml": text('name = "mine"\nextends = "claude-code"'),
    "judge.toml": text(MODEL),
    "prices.toml": text(f'as_of = 2026-12-01\nsource = "x"\n[models.claude-sonnet-4-6]\n{PRICES}'),
    "about.toml": text('headline = "Results"'),
    "actions.toml": text('[[action]]\nkind = "clarify"\ntext = "Twice."'),
    "answer.txt": text("It squared."),
    "fix.patch": text(PATCH),
    "trajectory.json": "cp $(find runs/traced -name trajectory.json) {}",
    "run.atif-e.jsonl": text(EVENTS),
    "expr-eval-arena.yaml": text(CHALLENGE),
    "four-tasks": lambda path: [make_task(path / name) for name in "abcd"],
    "shards-baseline": "proctor run four-tasks -a claude-code -k 1 -o {}",
    "PACK": lambda path: make_task(path / "DBG-01"),
    "SWE-Atlas/data": dataset,
    "data/rf": refactoring,
    "verified.jsonl": lambda path: write_lines(path, [instance()]),
    "theirs.jsonl": lambda path: write_lines(path, [prediction(PATCH, "DBG-01")]),
    "REPOSITORY": lambda path: write_task(path, instance(), {"Dockerfile": "FROM scratch"}),
    "SCRIPT": text(SCRIPT),
    "clone": fixed_clone,
    "REPO": history_in,
    ".": history_in,
    "publisher.pem": "openssl pkey -in key.pem -pubout -out {}",
    "origin/its-branch": f"(cd away/repo && {FIX} && git -c user.name=A -c user.email=a@example.com"
    " commit -am Fix && git update-ref refs/remotes/{} HEAD)",
}
