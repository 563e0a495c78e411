"""Every command in the README and docs/ is run, a page at a time in an empty folder, and must exit
with 0. Where a new one fails for want of a file, add that to PROPS."""

import re
import subprocess

import pytest

from harness import BUGGY, FIX, FIXED, ROOT, Proctor, diff, make_task, write
from histories import FIX as MINED_FIX
from histories import REPORT, History, unit_tests
from manual import (
    PAGES,
    PROCTOR,
    SCRIPT,
    UPSTREAM,
    Terminal,
    Verbs,
    commands_in,
    install_with_stand_ins,
)

# By how they start, with the reason. Their verbs and flags are checked all the same.
NOT_RUN = {
    "./check": "it runs this test",
    "packaging/build": "it compiles; test_install.py runs the rest of it",
    "sudo apt-get install": "it changes this machine; packaging/prove runs it in another",
    "sudo cmake --install": "it changes this machine; test_install.py gives it another prefix",
    "sudo packaging/prove": "it builds a whole Debian",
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
    "--plan DIGEST": "--plan $(cut -c1-64 runs/june/plan.sha256)",
    "mine REPO": "mine REPO -o PACK",
    "list PACK": "list core",
    # It needs a pinned system, and so a mirror. test_release.py runs it.
    " --with-env": "",
    # It would hide a failure.
    " || true": "",
}

RUN = "proctor run core -a claude-code -k 1 -o"
MODEL = f'[model]\nname = "claude-sonnet-4-6"\nprotocol = "messages"\nupstream = "{UPSTREAM}"\n'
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
# by a shell command, in which {} is the name, or by a function of its path.
PROPS = {
    **dict.fromkeys(["runs/NAME", "runs/a", "runs/b", "runs/june"], f"{RUN} {{}}"),
    **dict.fromkeys(["runs/before", "runs/after"], f"{RUN} {{}}"),
    **dict.fromkeys(["june", "july"], "proctor release runs/june -o {}"),
    **dict.fromkeys(["TASK", "TASKS", "tasks", "my-task"], make_task),
    "tested-task": task_to_mutate,
    "RUN": "proctor run TASK -a wrong.toml -k 1 -o RUN",
    "wrong.toml": text('name = "wrong"\ncommand = ["sed", "-i", "s/n . n/0/", "calc.py"]'),
    "agent.toml": text('name = "mine"\nextends = "claude-code"'),
    "judge.toml": text(MODEL),
    "prices.toml": text(f'as_of = 2026-12-01\nsource = "x"\n[models.claude-sonnet-4-6]\n{PRICES}'),
    "about.toml": text('headline = "Results"'),
    "actions.toml": text('[[action]]\nkind = "clarify"\ntext = "Twice."'),
    "answer.txt": text("It squared."),
    "fix.patch": text(diff({"calc.py": BUGGY}, {"calc.py": FIXED}).decode()),
    "SCRIPT": text(SCRIPT),
    "clone": fixed_clone,
    "REPO": history_in,
    "mine .": lambda path: history_in(path.parent),
    "publisher.pem": "openssl pkey -in key.pem -pubout -out {}",
    "origin/its-branch": f"(cd away/repo && {FIX} && git -c user.name=A -c user.email=a@example.com"
    " commit -am Fix && git update-ref refs/remotes/{} HEAD)",
}
OUTPUT = r"(?:-o|-out|--output|--into|--site|>) \S+"
SERVERS = ("view", "scripted-model")


def as_typed(command):
    for shown, typed in TYPED.items():
        command = command.replace(shown, typed)
    while (shorter := re.sub(r" \[[^][]*\](\.\.\.)?", "", command)) != command:
        command = shorter
    return re.sub(r"(?<=[A-Z])\.\.\.", "", command)


def type_with_props(terminal, command, made):
    inputs = f" {re.sub(OUTPUT, '', command)} "
    for name, maker in PROPS.items():
        path = terminal.folder / name
        if f" {name} " not in inputs or name in made or path.exists():
            continue
        made.add(name)
        if callable(maker):
            maker(path)
        else:
            type_with_props(terminal, maker.replace("{}", name), made)
    is_server = re.match(f"{PROCTOR}({'|'.join(SERVERS)}) ", command)
    (terminal.serve if is_server else terminal.type)(command)


@pytest.fixture(scope="module")
def verbs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    return Verbs(Proctor(folder, folder).json("manual")["commands"])


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return install_with_stand_ins(tmp_path_factory.mktemp("installation"))


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page_work(proctor, installation, verbs, page):
    shown = list(commands_in(page, verbs))
    assert [(it.place, fault) for it in shown for fault in verbs.faults(it.text)] == []
    commands = [it.text for it in shown if not it.is_mention]
    if to_run := [it for it in commands if not it.startswith(tuple(NOT_RUN))]:
        with Terminal(proctor, installation) as terminal:
            made = set()
            for command in to_run:
                type_with_props(terminal, as_typed(command), made)


def test_what_is_not_run_is_shown_and_is_sound(verbs):
    shown = [it.text for page in PAGES for it in commands_in(page, verbs)]
    assert [start for start in NOT_RUN if not any(it.startswith(start) for it in shown)] == []
    for command in (it for it in shown if it.startswith(tuple(NOT_RUN))):
        subprocess.run(["bash", "-nc", command], check=True)
        program, *words = command.removeprefix("sudo ").split()
        if "/" in program and not program.endswith("proctor"):
            script = (ROOT / program).read_text()
            assert [it for it in words if re.fullmatch("[-a-z]+", it) and it not in script] == []


def test_every_verb_is_shown(verbs):
    text = "".join((ROOT / page).read_text() for page in PAGES)
    assert verbs.first_words <= set(re.findall(r"(?:`|proctor )(?!proctor )([a-z-]+)", text))


@pytest.mark.parametrize(
    ("command", "faults"),
    [
        ("proctor run core --sandbox podman [-k N] | grep -q x", []),
        ("proctor rnu core", ["rnu"]),
        ("./proctor env prnue", ["prnue"]),
        ("true && proctor resume RUN [--sample N]", ["--sample"]),
        ("proctor report RUN... [--format md|pdf]", ["pdf"]),
    ],
)
def test_a_wrong_word_is_noticed(verbs, command, faults):
    assert list(verbs.faults(command)) == faults


def test_a_command_that_fails_is_noticed(proctor, installation):
    with Terminal(proctor, installation) as terminal:
        for command in ("proctor report absent", "proctor view absent", "false | cat"):
            with pytest.raises(AssertionError, match="failed"):
                type_with_props(terminal, command, set())
