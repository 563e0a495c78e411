"""Files as people really save them, and files past the limits of docs/files.md."""

import json
import subprocess

import pytest

from atlas_tasks import dataset
from harness import (
    BUGGY,
    COMMAND_CHECK,
    FIX,
    FIXED,
    PASS,
    Proctor,
    diff,
    make_agent,
    make_task,
    verdict,
    write,
)
from histories import FIX as MINED_FIX
from histories import History
from judges import RUBRIC, RUBRIC_CHECK, Judges, ruling
from providers import KEY, Providers
from swebench_instances import instance, write_lines, write_task
from test_agentclash import PACK as CHALLENGES


def with_crlf(text):
    return text.replace("\n", "\r\n")


SAVED = {
    "a mark, CRLF, blank lines": lambda text: with_crlf(f"\n\n{text}\n\n").encode("utf-8-sig"),
    "UTF-16, CRLF, no final newline": lambda text: with_crlf(text.rstrip("\n")).encode("utf-16"),
}

CHECKS = """
[source]
patch = "plant.patch"

[[check]]
kind = "cases"
name = "doubles"
run = "python3 driver.py"
driver = ["driver.py"]
cases = "cases.jsonl"

[[check]]
kind = "answer"
name = "explains"
json_schema = "schema.json"
matches = '''
\\{
  "cause": "carré"
\\}'''
"""
DRIVER = """import calc, json, sys
for line in sys.stdin:
    print(calc.double(json.loads(line)))
"""
ANSWER = '{\n  "cause": "carré"\n}\n'
PLANTED = BUGGY + "# planted, é\n"
MENDED = FIXED + "# planted, é\n"
PATCH = diff({"calc.py": PLANTED}, {"calc.py": MENDED}).decode()
CASES = [{"name": f"nº {n}", "input": n, "expect": 2 * n} for n in (3, 4)]
FILES = {
    "pack/pack.toml": 'format = 1\nname = "été"\n[defaults.limits]\ntimeout = "7m"\n',
    "pack/task/task.toml": f"format = 1\n{CHECKS}\n{RUBRIC_CHECK}",
    "pack/task/prompt.md": "double(3) gives 9.\n\nIt should give 6, naïvely. 🙂\n",
    "pack/task/plant.patch": diff({"calc.py": BUGGY}, {"calc.py": PLANTED}).decode(),
    "pack/task/solutions/reference.patch": PATCH,
    "pack/task/solutions/reference.answer": ANSWER,
    "pack/task/sealed/cases.jsonl": "".join(json.dumps(case) + "\n" for case in CASES),
    "pack/task/sealed/schema.json": '{\n  "required": ["cause"]\n}\n',
    "pack/task/sealed/rubric.toml": RUBRIC,
    "work.patch": PATCH,
    "answer.txt": ANSWER,
    "prices.toml": 'as_of = 2026-12-01\nsource = "é"\n[models.m]\ninput = 3\noutput = 15\n',
    "prices.json": '{\n"m": {"input_cost_per_token": 2e-6, "output_cost_per_token": 1e-5}\n}\n',
    "card.toml": 'extends = "resolve"\ndescription = "Résolu"\n',
    "about.toml": 'headline = "Résultats"\ntext = """One.\n\nTwo."""\n',
    "actions.toml": '[[action]]\nkind = "edit"\npath = "calc.py"\nminutes = 1\n'
    + f'contents = """\n{MENDED}"""\n',
    "script.toml": f"key = \"{KEY}\"\n[[reply]]\ntext = '''\n{ANSWER}'''\n"
    + "usage = { input = 1000, output = 100 }\n",
    "mine.toml": 'runner = "unittest"\nvariables = { NOTE = "é" }\n',
    "issue.md": "Doubling is wrong, à mon avis.\n\ndouble(3) is 9, and I expect 6.\n",
}


def use_every_kind_of_file(folder, save, history):
    """Gives all that proctor makes of them."""
    proctor = Proctor(folder, folder / "cache")
    proctor.env["MY_KEY"] = KEY

    def put(files):
        write(folder, {name: save(text) for name, text in files.items()})

    def openssl(*arguments, **options):
        return subprocess.check_output(["openssl", *arguments], text=True, **options)

    write(folder / "pack/task", {"repo/calc.py": BUGGY, "hidden/driver.py": DRIVER})
    key = openssl("genpkey", "-algorithm", "ed25519")
    put(FILES | {"key.pem": key, "public.pem": openssl("pkey", "-pubout", input=key)})
    with Providers(proctor) as providers:
        judges = Judges(proctor, providers, {"judge": [ruling()]})
        model = providers.enter_context(proctor.start("scripted-model", "script.toml"))
        providers.callback(model.kill)
        address, certificate = providers.behind_tls(model.stdout.readline().strip())
        agent = 'name = "a"\nextends = "loop:m"\ninstructions = """\nBe brief.\nBe kind."""\n'
        agent += f'[model]\nupstream = "{address}"\nca_file = "ca.pem"\nkey_env = "MY_KEY"\n'
        put({"a.toml": agent, "ca.pem": certificate.read_text(), "j.toml": judges.file.read_text()})

        common = ("pack/task", "--judge", "j.toml")
        run = proctor.run(*common, "-a", "a.toml", "-a", "reference", "--prices", "prices.toml")
        helping = ("--actions", "actions.toml", "--prices", "prices.json", "-o", "attended")
        proctor("attend", *common, "-a", "a.toml", *helping)
        graded = proctor.json("grade", *common, "--patch", "work.patch", "--answer", "answer.txt")
    attended = json.loads(proctor("report", "attended", "--format", "jsonl").stdout)
    proctor("release", run.path, "-o", "bundle", "--sign", "key.pem")
    proctor("report", run.path, "--site", "site", "--about", "about.toml")
    mining = ("--commit", "HEAD", "--config", "mine.toml", "--issue", "issue.md")
    proctor("mine", history.folder, "-o", "mined", *mining)
    return {
        "trials": [
            (verdict(it), it["patch"]["files"], it["cost"], [c["score"] for c in it["checks"]])
            for it in (*run.trials, attended, graded)
        ],
        "prompts": [path.read_bytes() for path in sorted(run.path.glob("trials/*/*/*/prompt.md"))],
        "verified": proctor.json("verify", "bundle", "--key", "public.pem")["verified"],
        "card": "Résolu" in proctor("report", run.path, "--scorecard", "card.toml").stdout,
        "about": "Résultats" in (folder / "site/index.html").read_text(),
        "mined": [path.read_bytes() for path in folder.glob("mined/*/prompt.md")],
    }


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("mon dépôt"))
    history.commit("Fix doubling", MINED_FIX)
    return history


@pytest.fixture(scope="module")
def plainly(tmp_path_factory, history):
    result = use_every_kind_of_file(tmp_path_factory.mktemp("plain"), str.encode, history)
    _, reference, attended, graded = result["trials"]
    assert reference[0] == graded[0] == PASS
    assert attended[1] == reference[1]
    assert attended[2]["usd"] > 0
    assert all(result.values())
    return result


@pytest.mark.parametrize("way", SAVED)
def test_every_kind_of_file_means_the_same_however_it_is_saved(tmp_path, history, plainly, way):
    folder = tmp_path / "Zoë's files, 1:2 (日本)"
    assert use_every_kind_of_file(folder, SAVED[way], history) == plainly


def files_to_import(folder):
    """Gives the words that import each."""
    write(folder, {"pack.yaml": CHALLENGES})
    write(folder, {"list.json": json.dumps([instance()], indent=1) + "\n"})
    write_lines(folder / "lines.jsonl", [instance(), instance("acme__calc-2")])
    write_task(folder / "repository", instance())
    dataset(folder / "atlas")
    swebench = [("swebench", name) for name in ("list.json", "lines.jsonl", "repository")]
    return [("agentclash", "pack.yaml"), ("harbor", "atlas"), *swebench]


def import_everything(folder, save):
    """Gives the lines of each file that is made, but for blank ones."""
    proctor = Proctor(folder, folder / "cache")
    imports = files_to_import(folder / "given")
    for path in (folder / "given").rglob("*.*"):
        if path.suffix not in (".py", ".sh") or path.name == "eval.sh":
            path.write_bytes(save(path.read_text()))
    for kind, name in imports:
        proctor("import", kind, f"given/{name}", "-o", f"made/{name}")
    files = (path for path in (folder / "made").rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): [line for line in path.read_bytes().split(b"\n") if line]
        for path in files
    }


@pytest.mark.parametrize("way", SAVED)
def test_imports_are_the_same_however_their_files_are_saved(tmp_path, way):
    plain = import_everything(tmp_path / "plain", str.encode)
    saved = import_everything(tmp_path / "Zoë's files", SAVED[way])
    assert saved.keys() == plain.keys()
    assert [name for name in plain if saved[name] != plain[name]] == []


def refusal(proctor, *arguments):
    done = proctor(*arguments, status=2)
    assert "\n  remedy: " in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("One.\nCafé.\n".encode("cp1252"), "prompt.md:2: this line is not UTF-8"),
        ("One.\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("One.\n".encode("utf-16") + b"Two\n\n", "prompt.md:2: this line is not UTF-8"),
    ],
)
def test_text_is_never_guessed_at(proctor, task, saved, said):
    assert said in refusal(proctor, "list", write(task, {"prompt.md": saved}))


@pytest.mark.parametrize(("space", "said"), [("\t", "not tabs"), ("\xa0", "no-break spaces")])
def test_an_unseen_fault_in_yaml_is_named(proctor, space, said):
    text = CHALLENGES.replace("\n  ", f"\n{space}").replace("version:", f"version:{space}")
    write(proctor.folder, {"pack.yaml": text})
    assert said in refusal(proctor, "import", "agentclash", "pack.yaml", "-o", "out")


def test_utf16_may_have_its_high_byte_first(proctor, task):
    write(task, {"task.toml": f'\ufeffid = "renamed"\n{COMMAND_CHECK}'.encode("utf-16-be")})
    assert "renamed" in proctor("list", task).stdout


def test_a_patch_to_files_with_crlf(proctor, tmp_path):
    buggy, fixed = ({"calc.py": text.replace("\n", "\r\n")} for text in (BUGGY, FIXED))
    task = make_task(tmp_path / "task", repo=buggy, fix=fixed)
    patch = diff(buggy, fixed)
    assert verdict(proctor.grade(task, patch)) == PASS
    assert verdict(proctor.grade(task, patch.replace(b"\n", b"\r\n") + b"\n")) == PASS
    # An editor that makes all line ends alike leaves no sign of what they were.
    alike = patch.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    assert "only in line ends" in proctor.grade(task, alike)["detail"]
    other = diff({"calc.py": "other\n"}, fixed)
    assert "line ends" not in proctor.grade(task, other)["detail"]


def test_a_patch_that_lost_its_last_blank_lines(proctor, task):
    binary = diff({"calc.py": BUGGY}, {"calc.py": FIXED, "icon": b"\0"})
    assert verdict(proctor.grade(task, binary.rstrip())) == PASS
    write(proctor.folder, {"p": diff({"notes": "a\nb\n\n"}, {"notes": "c\nb\n\n"}).rstrip()})
    assert "trimmed its last blank lines" in refusal(proctor, "grade", task, "--patch", "p")


def cap_memory(proctor, mebibytes):
    proctor.prefix = ["prlimit", f"--data={mebibytes << 20}", *proctor.prefix]


@pytest.mark.parametrize(
    ("name", "arguments", "limit"),
    [
        ("task/task.toml", "list task", 16),
        ("task/prompt.md", "list task", 256),
        ("a.toml", "run task -a a.toml", 16),
        ("prices.json", "run task --prices prices.json", 256),
        ("answer", "grade task --answer answer", 256),
        ("a.yaml", "import agentclash a.yaml -o out", 16),
        ("a.jsonl", "import swebench a.jsonl -o out", 512),
        ("patch", "grade task --patch patch", 512),
    ],
)
def test_a_file_that_is_too_large_is_refused_unread(proctor, task, name, arguments, limit):
    with (proctor.folder / name).open("wb") as sparse:
        sparse.truncate((limit << 20) + 1)
    cap_memory(proctor, 100)
    said = refusal(proctor, *arguments.split())
    assert f"{name}: this file is over the limit of {limit} MiB" in said


def test_an_endless_file_is_refused(proctor, task):
    cap_memory(proctor, 100)
    assert "over the limit of 16 MiB" in refusal(proctor, "run", task, "--prices", "/dev/zero")


MANY = 1_000_000


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("p.toml", "\n" + "a." * MANY + "a = 1", "p.toml:2: the TOML is nested more than 100"),
        ("p.toml", "[" + "'a'." * MANY + "a]", "nested more than 100"),
        ("p.toml", "a = " + "[" * MANY, "nested more than 100"),
        ("p.toml", "a = " + ("{" + "a." * 60 + "a = ") * 200, "nested more than 100"),
        ("p.json", "[" * MANY + "]" * MANY, "p.json: the JSON is nested more than 500"),
    ],
    ids=["keys", "headers", "arrays", "tables", "JSON"],
)
def test_nesting_that_is_too_deep_is_refused(proctor, task, name, text, said):
    write(proctor.folder, {name: text})
    cap_memory(proctor, 100)
    assert said in refusal(proctor, "run", task, "--prices", name)


def test_what_only_looks_deep_is_read(proctor, task, tmp_path):
    marks = "[{." * 200
    texts = [f'"\\"{marks}"', f"'{marks}\\'", f'"""\n"{marks}""""', f"'''{marks}''\n{marks}'''"]
    settings = f"# it's {marks}\nargs = [{', '.join(texts)}]\n"
    assert verdict(proctor.run(task, "-a", make_agent(tmp_path, FIX, settings)).trial) == PASS


def test_running_out_of_memory_is_said(proctor, task):
    write(proctor.folder, {"p.json": "[" + "{}," * 3 * MANY + "0]"})
    cap_memory(proctor, 60)
    assert "out of memory" in proctor("run", task, "--prices", "p.json", status=3).stderr
