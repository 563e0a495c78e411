"""The agent's files, which each command gets afresh, with tests put back and hidden ones added."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent
ROOT = Path("/workspace")
BUILD = Path("/tmp/build")
NOT_THE_AGENTS = {".git", "node_modules", "__pycache__", "CMakeFiles"}
MARKS_OF_OUTPUT = {"CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg"}
# Files that a patch of tests may change, to have them built or described.
BESIDE_TESTS = ["**/CMakeLists.txt", "**/Makefile", "**/package.json", "**/*.toml", "**/*.md"]


def parts_match(pattern: list[str], path: list[str]) -> bool:
    if pattern[:1] == ["**"]:
        return any(parts_match(pattern[1:], path[start:]) for start in range(len(path) + 1))
    if not pattern or not path:
        return pattern == path
    return fnmatchcase(path[0], pattern[0]) and parts_match(pattern[1:], path[1:])


def matches(globs: Iterable[str], path: str) -> bool:
    return any(parts_match(glob.split("/"), path.split("/")) for glob in globs)


def files_in(root: Path) -> list[str]:
    found = []
    for folder, folders, files in os.walk(root):
        if root == ROOT and folder != str(root) and MARKS_OF_OUTPUT.intersection(files):
            folders.clear()
            continue
        links = [name for name in folders if Path(folder, name).is_symlink()]
        found += [str(Path(folder, name).relative_to(root)) for name in files + links]
        folders[:] = [name for name in folders if root != ROOT or name not in NOT_THE_AGENTS]
    return sorted(found)


def blob_id(path: Path) -> str | None:
    """As git names it."""
    if not path.is_symlink() and not path.is_file():
        return None
    data = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def lay(source: Path, path: str) -> None:
    """Replaces whatever is in the way, and follows no link of the agent's."""
    for parent in reversed(Path(path).parents[:-1]):
        if (ROOT / parent).is_symlink() or not (ROOT / parent).is_dir():
            remove(ROOT / parent)
            (ROOT / parent).mkdir()
    remove(ROOT / path)
    shutil.copy(source / path, ROOT / path, follow_symlinks=False)


class Workspace:
    def __init__(self, grading: dict[str, Any], scratch: Path) -> None:
        self.grading, self.scratch = grading, scratch
        self.submitted = scratch / "submitted"
        self.report = scratch / "report"
        ROOT.mkdir(exist_ok=True)
        subprocess.run(["cp", "-a", f"{ROOT}/.", self.submitted], check=True)
        source = grading["source"]
        self.edited = [path for path, blob in source.items() if blob_id(ROOT / path) != blob]
        known = {*source, *grading["made_by_setup"]}
        self.added = [path for path in files_in(ROOT) if path not in known]

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def is_test(self, path: str) -> bool:
        return matches(self.grading["test_paths"], path)

    def broken_rule(self) -> str | None:
        policy = self.grading["patch"]
        for path in self.edited + self.added:
            if matches(policy["forbid"], path) or (policy["frozen"] and self.is_test(path)):
                return f"{path} may not be touched"
        for path in self.edited:
            is_for_tests = self.is_test(path) or matches(BESIDE_TESTS, path)
            if policy["only_tests"] and not is_for_tests and path not in self.grading["solved"]:
                return f"{path} is no test"
            if policy["allow"] and not matches(policy["allow"], path):
                return f"{path} is outside the files that may be changed"
        return None

    def reset(self) -> None:
        for path in (*ROOT.iterdir(), BUILD, self.report):
            remove(path)
        subprocess.run(["cp", "-a", f"{self.submitted}/.", ROOT], check=True)

    def production_text(self) -> str:
        paths = [self.submitted / it for it in self.edited + self.added if not self.is_test(it)]
        return "".join(path.read_text(errors="replace") for path in paths if path.is_file())

    def put_back(self, tests_too: bool) -> None:
        """The runner's files as the source has them, and the tests as the reference has them."""
        solved = self.grading["solved"]
        production = self.production_text()
        for path in sorted({*self.edited, *self.added, *solved}):
            is_hook = matches(self.grading["runner_files"], path)
            if not (tests_too and self.is_test(path)) and (not is_hook or path in solved):
                continue
            kept = TESTS / ("reference" if path in solved else "source")
            if os.path.lexists(kept / path):
                lay(kept, path)
            elif is_hook or path in solved or Path(path).stem not in production:
                remove(ROOT / path)

    def lay_hidden(self, only: list[str] | None = None) -> None:
        for path in files_in(TESTS / "hidden"):
            if only is None or any(Path(path).is_relative_to(part) for part in only):
                lay(TESTS / "hidden", path)

    def apply(self, patch: Path) -> bool:
        # With no repository in sight, the agent's settings for git have no say.
        variables = {"PATH": os.environ["PATH"], "GIT_DIR": str(self.scratch / "none")}
        command = ["git", "apply", "--whitespace=nowarn", str(patch)]
        return subprocess.run(command, cwd=ROOT, env=variables, check=False).returncode == 0

    def run(self, check: dict[str, Any], given: str | None = None) -> tuple[int | None, str]:
        """The status, or None if it ran out of time; and its stdout, if it was given an input."""
        variables = {
            "PROCTOR_REPORT": str(self.report),
            "PROCTOR_RUNNER": str(TESTS / "runners" / check.get("runner", "")),
            "PROCTOR_BUILD": str(BUILD),
        }
        question, answer = self.scratch / "stdin", self.scratch / "stdout"
        question.write_text(given or "", encoding="utf-8")
        print(f"== {check['name']}", flush=True)
        with question.open("rb") as stdin, answer.open("wb") as stdout:
            process = subprocess.Popen(
                ["/bin/sh", "-c", check["run"], "sh", *check.get("args", [])],
                cwd=ROOT,
                env={**os.environ, **variables},
                stdin=stdin,
                stdout=None if given is None else stdout,
                start_new_session=True,
            )
        status = None
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = process.wait(check["timeout"])
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return status, answer.read_text(encoding="utf-8", errors="replace")
