"""The commands that the README and docs/ show, and a terminal in which to type them."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from typing import NamedTuple

from harness import BUILD, FIX, ROOT, make_task, write
from providers import KEY

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
SHELL_LABELS = ("sh", "bash", "shell", "console")
PROCTOR = r"(?:\./)?proctor "
OUR_SCRIPT = (
    r"(?:\S*python3 )?((?:\./check|\.ci/run|(?:bench|packaging|scripts)/\w+|\S+/\w+\.py)(?!\S))"
)


class Shown(NamedTuple):
    place: str
    text: str
    # "block"; "span", within a sentence; or "mention", which only names a verb or its flags.
    kind: str = "block"


def commands_in_block(label, block):
    joined = re.sub(r"\\\n\s*|(?:(?<=\|)|(?<=&&))\s*\n\s*", " ", block)
    lines = [re.sub(r"^\$ |(^|\s+)#\s.*", "", line.strip()) for line in joined.splitlines()]
    if label in SHELL_LABELS:
        return [line for line in lines if line]
    return [line for line in lines if not label and re.match(PROCTOR + "[a-z]", line)]


def is_program(path, span):
    """And not just a source file's name."""
    return not (path == span and path.endswith(".py"))


def commands_in(page, verbs):
    """In order: each line of a shell block, and each span of code that calls proctor or one of
    the project's scripts."""
    text = (ROOT / page).read_text()
    for found in re.finditer(r"^ *```(\w*)\n(.*?)^ *```$|`([^`]+)`", text, re.M | re.S):
        label, block, span = found.groups()
        place = f"{page}:{text.count(chr(10), 0, found.start()) + 1}"
        if span is None:
            yield from (Shown(place, line) for line in commands_in_block(label, block))
            continue
        span = " ".join(span.replace("\\|", "|").split())
        if re.match(PROCTOR, span):
            words = span.split()[1:]
            is_mention = all(it in verbs.words or it[0] == "-" for it in words)
            yield Shown(place, span, "mention" if is_mention else "span")
        elif (script := re.match(OUR_SCRIPT, span)) and is_program(script[1], span):
            yield Shown(place, span, "span")
        elif span.split()[0] in verbs.first_words and re.search(r" \[?--?[a-z]", span):
            yield Shown(place, f"proctor {span}", "mention")


class Verbs:
    """What `proctor manual --json` says."""

    def __init__(self, commands):
        self.parameters = {tuple(it["command"].split()[1:]): it["parameters"] for it in commands}
        self.words = {word for path in self.parameters for word in path}
        self.first_words = {path[0] for path in self.parameters if path}

    def faults(self, command):
        """Of each call of proctor in it: verbs, flags and choices that there are not."""
        for call in re.findall(rf"(?:^|[ (]){PROCTOR}(.*?)(?= [|&<>]|;|$)", command):
            words = shlex.split(re.sub(r"[][]|\.\.\.", "", call))
            path = ()
            while words and (*path, words[0]) in self.parameters:
                path += (words.pop(0),)
            takes_word = any(other[:-1] == path for other in self.parameters if other)
            if takes_word and words and words[0][0].islower():
                others = words[0].split("|")
                yield from (it for it in others if (*path, it) not in self.parameters)
                continue
            known = {flag: it for it in self.parameters[path] for flag in it["flags"]}
            for word, value in zip(words, [*words[1:], ""], strict=False):
                if not re.match("--?[a-z]", word):
                    continue
                if (flag := word.split("=")[0]) not in known:
                    yield flag
                elif value[:1].islower() and (choices := known[flag]["choices"]):
                    yield from (it for it in value.split("|") if it not in choices)


UPSTREAM = "http://127.0.0.1:8080"
SCRIPT = f"""[[reply]]
tool = "shell"
input = {{ command = '''{FIX}''' }}
usage = {{ input = 100, output = 10 }}
[[reply]]
text = "Done."
usage = {{ input = 100, output = 10 }}
"""


def install_with_stand_ins(folder):
    """The real program, in which each pack is one small task and each client is the loop."""
    shutil.copy(BUILD / "proctor", write(folder, {"script.toml": SCRIPT}))
    shutil.copytree(BUILD / "libexec", folder / "libexec")
    shutil.copytree(BUILD / "share", folder / "share", ignore=shutil.ignore_patterns("packs"))
    for pack in (ROOT / "packs").iterdir():
        top = write(folder / "share/packs" / pack.name, {"pack.toml": f'name = "{pack.name}"'})
        make_task(top / "DBG-01")
    # A page's commands must never reach an engine or a cluster of the tester's own.
    for program in ("docker", "podman", "sbatch"):
        (folder / program).symlink_to(shutil.which("false"))
    loop = re.sub(r'https://[^"]*', UPSTREAM, (ROOT / "agents/loop.toml").read_text())
    for file in (folder / "share/agents").glob("*.toml"):
        file.write_text(loop.replace('name = "loop"', f'name = "{file.stem}"'))
    return folder


class Terminal(contextlib.ExitStack):
    """One shell, on a network that holds nothing but the scripted model."""

    def __init__(self, proctor, installation):
        super().__init__()
        self.proctor, self.installation, self.log = proctor, installation, proctor.folder / "log"
        variables = {f"{name}_API_KEY": KEY for name in ("ANTHROPIC", "GEMINI", "OPENAI")}
        variables |= {name: proctor.env[name] for name in ("HOME", "PROCTOR_CACHE")}
        variables |= {"PATH": f"{installation}:{proctor.env['PATH']}"}
        self.shell = subprocess.Popen(
            ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "bash", "-o", "pipefail"],
            **{"env": variables, "text": True, "start_new_session": True},
            **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE},
        )
        # Its servers outlast it.
        self.callback(os.killpg, self.shell.pid, signal.SIGKILL)
        self.enter_context(self.shell)
        self.serve(f"proctor scripted-model {installation}/script.toml --port 8080")
        self.go_to_new_folder()

    def go_to_new_folder(self):
        self.folder, self.props = write(self.proctor.fresh("desk"), {}), set()
        (self.folder / "proctor").symlink_to(self.installation / "proctor")
        self.type(f"cd '{self.folder}'")

    def type(self, command):
        print(f"{{ {command}\n}} </dev/null &>'{self.log}'; echo $?", file=self.shell.stdin)
        self.shell.stdin.flush()
        status = self.shell.stdout.readline().strip()
        assert status == "0", f"`{command}` failed:\n{self.log.read_text()}"

    def serve(self, command):
        """For a command that prints its address, and runs until it is stopped."""
        self.type(f"exec {{fd}}< <(exec {command}); grep -m1 http://127.0.0.1: <&$fd")
