"""Every command in the README and docs/ is run, and must exit with 0. A page's blocks share an
empty folder, and each command in a sentence has its own. If a new one fails for want of an input,
or cannot be run, say so in manual_stand_ins.py."""

import re
import subprocess
from fnmatch import fnmatchcase

import pytest

from harness import ROOT, Proctor
from manual import (
    OUR_SCRIPT,
    PAGES,
    PROCTOR,
    Terminal,
    Verbs,
    commands_in,
    install_with_stand_ins,
)
from manual_stand_ins import NOT_RUN, PROPS, TYPED

OUTPUT = r"(?:-o|-out|--output|--into|--site|>) \S+"
SERVERS = ("view", "scripted-model")


def as_typed(command):
    for shown, typed in TYPED.items():
        command = command.replace(shown, typed)
    while (shorter := re.sub(r" \[[^][]*\](\.\.\.)?", "", command)) != command:
        command = shorter
    # One replicate shows as much as three.
    if " -k " not in command:
        command = command.replace("proctor run ", "proctor run -k 1 ")
    return re.sub(r"(?<=\w)\.\.\.", "", command)


def cannot_run(command):
    return any(words in command for words in NOT_RUN)


def type_with_props(terminal, command):
    for word in re.sub(OUTPUT, "", command).split():
        maker = next((it for name, it in PROPS.items() if fnmatchcase(word, name)), None)
        path = terminal.folder / word
        if maker is None or word in terminal.props or (path.exists() and word != "."):
            continue
        terminal.props.add(word)
        if callable(maker):
            maker(path)
        else:
            type_with_props(terminal, maker.replace("{}", word))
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
    to_run = [it for it in shown if it.kind != "mention" and not cannot_run(it.text)]
    if not to_run:
        return
    with Terminal(proctor, installation) as terminal:
        for command in sorted(to_run, key=lambda it: it.kind == "span"):
            if command.kind == "span":
                terminal.go_to_new_folder()
            type_with_props(terminal, as_typed(command.text))


def test_what_is_not_run_is_shown_and_is_sound(verbs):
    shown = [it.text for page in PAGES for it in commands_in(page, verbs)]
    assert [words for words in NOT_RUN if not any(words in it for it in shown)] == []
    for command in filter(cannot_run, shown):
        subprocess.run(["bash", "-nc", command], check=True)
        if found := re.match(OUR_SCRIPT + r"(.*)", command.removeprefix("sudo ")):
            script = (ROOT / found[1]).read_text()
            words = re.findall(r"(?<=[ \[|])(?:--[-a-z]+|[a-z]+(?= |$))", found[2])
            assert [it for it in words if it not in script] == [], command


def test_every_verb_is_shown(verbs):
    text = "".join((ROOT / page).read_text() for page in PAGES)
    assert verbs.first_words <= set(re.findall(r"(?:`|proctor )(?!proctor )([a-z-]+)", text))


def prose_of(file):
    return re.sub(r"```.*?```", "", file.read_text(), flags=re.DOTALL)


def anchors_in(file):
    headings = re.findall(r"^#+ (.*)", prose_of(file), flags=re.MULTILINE)
    return {re.sub(r"[^-\w ]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    file = ROOT / page
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(file)):
        target = file.parent / path if path else file
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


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
                type_with_props(terminal, command)
