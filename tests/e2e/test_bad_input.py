"""Bad input: status 2, with the file, the line, the cause and the remedy, and nothing written."""

import pytest

from harness import COMMAND_CHECK, FIX, PASS, commit, diff, make_agent, make_task, verdict, write

CHECK = '[[check]]\nname = "c"\n'
CASES = CHECK + 'kind = "cases"\nrun = "x"\ncases = "c.jsonl"'
MODEL = '[model]\nname = "m"\nprotocol = "messages"\nupstream = "http://127.0.0.1:1"\n'


def refusal(proctor, *arguments):
    done = proctor(*arguments, status=2)
    assert done.stdout == ""
    assert "\n  remedy: " in done.stderr
    assert not (proctor.folder / "runs").exists()
    return done.stderr


@pytest.mark.parametrize(
    ("settings", "line", "said"),
    [
        ('catgory = "x"', 2, 'did you mean "category"?'),
        ("id = 'unclosed", 2, "not TOML"),
        ("[“limits”]", 2, "not TOML"),
        ("[", 2, "not TOML"),
        ("tags = [}", 2, "not TOML"),
        ("\n\ntags = 7", 4, "must be a list of texts"),
        ('[limits]\ntimeout = "10"', 3, "a time with its unit"),
        ('[limits]\ntimout = "10m"', 3, 'did you mean "timeout"?'),
        ('[source]\npath = "absent"', 3, "no workspace folder"),
        ('[source]\npath = ".."', 3, "would see its checks"),
        ('[source]\npatch = "absent.patch"', 3, "there is no file"),
        ('[source]\ngit = "../origin"\ncommit = "nope"', 4, 'cannot find the commit "nope"'),
        ('[source]\ngit = "file:///absent"\ncommit = "main"', 4, "all 40 digits"),
        ('[environment]\ntools = ["absent-tool"]', 3, "not on PATH"),
        ('[environment]\nlockfile = "absent.lock"', 3, "no lockfile"),
        (CHECK + 'kind = "test"', 4, 'did you mean "tests"?'),
        (CHECK + 'kind = "tests"\nrunner = "pytset"', 5, 'did you mean "pytest"?'),
        (CHECK + 'kind = "tests"\nrun = "x"\nreport = "xml"', 6, "junit"),
        (CHECK + 'kind = "tests"\nrun = "x"', 4, "does not say how to run"),
        (CHECK + 'kind = "command"', 2, '"run" is missing'),
        (CASES, 6, 'no "c.jsonl"'),
        (CASES + '\ndriver = ["../prompt.md"]', 7, 'no "../prompt.md"'),
        (COMMAND_CHECK, 11, "two checks are called"),
    ],
)
def test_a_malformed_task(proctor, tmp_path, settings, line, said):
    commit(tmp_path / "origin", {"a": ""})
    task = make_task(tmp_path / "task", settings + "\n" + COMMAND_CHECK)
    error = refusal(proctor, "run", task)
    assert f"{task}/task.toml:{line}: " in error
    assert said in error


OTHER_PATCH = diff({"calc.py": "other\n"}, {"calc.py": "text\n"})


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"task.toml": "format = 2\nnovelty = 1"},
            "task.toml:1: this proctor reads formats up to 1",
        ),
        ({"task.toml": "format = 1"}, "task.toml: the task has no required check"),
        ({"task.toml": b'\nid = "caf\xe9"'}, "task.toml:2: this line is not UTF-8"),
        ({"prompt.md": None}, "prompt.md: the task's prompt is missing"),
        ({"solutions/reference.patch": None}, "reference.patch: the reference solution is missing"),
        ({"solutions/reference.patch": "Fix it."}, "reference.patch:1: this is not a patch"),
        (
            {"solutions/reference.patch": OTHER_PATCH},
            "reference.patch: the reference solution does",
        ),
        ({"solutions/reference.patch": diff({}, {"dist/a": "x"})}, "`include`"),
        (
            {"task.toml": '[source]\npatch = "p"' + COMMAND_CHECK, "p": OTHER_PATCH},
            "task/p: this patch does not apply",
        ),
        ({"task.toml": CASES, "sealed/c.jsonl": "\n{oops}"}, "c.jsonl:2: this is not JSON"),
        ({"task.toml": CASES, "sealed/c.jsonl": '{"expected": 1}'}, 'did you mean "expect"?'),
        ({"../pack.toml": "\n[defaults.limits]\ntimeout = 5"}, "pack.toml:3: "),
        ({"../pack.toml": 'nmae = "x"'}, 'pack.toml:1: unknown key "nmae"'),
    ],
)
def test_a_malformed_file_of_a_task(proctor, task, files, said):
    assert said in refusal(proctor, "run", write(task, files))


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('comand = ["x"]', 2, 'did you mean "command"?'),
        ('command = ["x"]\n[limits]\ntimeout = "9h"', 3, 'unknown key "limits"'),
        ('command = "python3 solve.py"', 2, "must list the program and its arguments"),
        ('command = ["x"]\nfiles = "absent"', 3, "there is no folder"),
        ('command = ["x"]\n' + MODEL.replace("http://", ""), 6, "must start with http"),
        ('command = ["x"]\n' + MODEL + 'key_env = "MY_KEY"', 7, "MY_KEY is not set"),
        ('command = ["x"]\n' + MODEL + 'key_env = "sk-secret"', 7, "never the key itself"),
    ],
)
def test_a_malformed_agent(proctor, task, tmp_path, text, line, said):
    write(tmp_path, {"a.toml": f'name = "a"\n{text}'})
    error = refusal(proctor, "run", task, "-a", "a.toml")
    assert f"{tmp_path}/a.toml:{line}: " in error
    assert said in error
    assert "sk-secret" not in error


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "no verb"),
        ("rnu task", 'did you mean "run"?'),
        ("run", "see `proctor run --help`"),
        ("env build", "see `proctor env build --help`"),
        ("run task --frobnicate", "--frobnicate"),
        ("run task -k 0", "--replicates"),
        ("run absent", 'no task folder or shipped pack called "absent"'),
        ("run home", "no task.toml"),
        ("run task -t other*", "no task's id matches"),
        ("run task -a claude-cod", 'did you mean "claude-code"?'),
        ("run task -a absent.toml", "absent.toml"),
        ("run task -a nothing -a nothing", "two agents"),
        ("run task -m some-model", "need an agent that has a model"),
        ("run task -a claude-code --upstream http://127.0.0.1:1", "ANTHROPIC_API_KEY is not set"),
        ("run task -o task/task.toml", "not a folder"),
        ("run task -o task/repo", "not empty"),
        ("resume task", "not a run"),
        ("report task --format pdf", "--format"),
        ("grade task", "no work to grade"),
        ("grade task --patch absent.patch", "absent.patch"),
        ("grade task --patch task/prompt.md", "prompt.md:1: this is not a patch"),
        ("grade task --dir absent", "no such folder"),
        ("grade core --dir task", "give one task's folder"),
    ],
)
def test_bad_usage(proctor, task, arguments, said):
    assert said in refusal(proctor, *arguments.split())
    assert not (proctor.cache / "clients").exists()


def test_a_corrupt_patch_is_named_by_its_line(proctor, task, tmp_path):
    patch = "--- a/calc.py\n+++ b/calc.py\n@@ -1,2 +1,2 @@\n def double(n):\ngarbage\n"
    write(tmp_path, {"bad.patch": patch})
    assert "bad.patch:5: " in refusal(proctor, "grade", task, "--patch", "bad.patch")


def test_two_tasks_of_one_id(proctor, tmp_path):
    tasks = [make_task(tmp_path / folder / "same") for folder in "ab"]
    assert 'the id "same" is also that of' in refusal(proctor, "run", *tasks)


def test_an_agent_whose_files_hold_the_task(proctor, task, tmp_path):
    write(tmp_path, {"a.toml": 'name = "a"\ncommand = ["true"]\nfiles = "."'})
    assert "would show the agent the task" in refusal(proctor, "run", task, "-a", "a.toml")


def test_another_run_is_never_overwritten(proctor, task):
    run = proctor.run(task)
    before = {path: path.read_bytes() for path in run.path.rglob("*") if path.is_file()}
    assert "holds another run" in refusal(proctor, "run", task, "-o", run.path)
    assert before == {path: path.read_bytes() for path in run.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_mean_the_same(proctor, tmp_path, encoding):
    task = make_task(tmp_path / "my tâsk")
    agent = make_agent(tmp_path, FIX)
    digest = proctor.run(task, "-a", agent).trial["task_digest"]
    for path in (task / "task.toml", task / "prompt.md", agent):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    trial = proctor.run(task, "-a", agent).trial
    assert (verdict(trial), trial["task_digest"]) == (PASS, digest)
