"""Reads test runners' reports, and gives each test the id that proctor gives it."""

from __future__ import annotations

import contextlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# How often each test "passed", "failed" or was "skipped".
Tallies = dict[str, Counter[str]]
Results = Iterator[tuple[str, str]]


def qualified(*names: str) -> str:
    return "::".join(name for name in names if name)


def json_values(lines: list[str]) -> Iterator[Any]:
    for line in lines:
        with contextlib.suppress(ValueError, RecursionError):
            yield json.loads(line)


def junit_cases(parent: ElementTree.Element, suites: list[str]) -> Results:
    for node in parent:
        name, group = node.get("name", ""), node.get("classname", "")
        if node.tag != "testcase":
            yield from junit_cases(node, [*suites, name] if node.tag == "testsuite" else [])
            continue
        marks = {child.tag for child in node} | {node.get("status", ""), node.get("result", "")}
        status = "skipped" if marks & {"skipped", "notrun", "disabled"} else "passed"
        if any(mark.startswith(("fail", "error")) for mark in marks):
            status = "failed"
        outer = suites if group in ("", "test") else [group]
        if name:
            yield (name if group == name else qualified(*outer, name)), status


def read_junit(text: str) -> Results:
    top = ElementTree.Element("report")
    top.append(ElementTree.fromstring(text))
    return junit_cases(top, [])


def read_tap(text: str) -> Results:
    """Subtests are indented, and come before their parent."""
    points: list[tuple[int, str, str]] = []
    for line in re.sub(r"(?ms)^( +)---$.*?^\1\.\.\.$", "", text).split("\n"):
        found = re.fullmatch(r"( *)(not )?ok(?: +(\d+))?(?: +-)?( .*)?", line.rstrip())
        if not found:
            continue
        title, *directive = re.split(r"(?i) #\s*(skip|todo|time=)", found[4] or "")
        name = re.sub(r"\\([#\\])", r"\1", title).strip() or f"test {found[3] or ''}".strip()
        is_skipped = bool(directive) and directive[0] != "time="
        indent, at = len(found[1]), len(points)
        while at > 0 and points[at - 1][0] > indent:
            at -= 1
        points[at:] = [(deeper, qualified(name, own), how) for deeper, own, how in points[at:]]
        points.append(
            (indent, name, "skipped" if is_skipped else "failed" if found[2] else "passed")
        )
    return ((name, status) for _, name, status in points)


def read_go(text: str) -> Results:
    endings = {"pass": "passed", "fail": "failed", "skip": "skipped"}
    for event in json_values([line for line in text.split("\n") if line.startswith("{")]):
        if event.get("Action") in endings and (event.get("Test") or event["Action"] == "fail"):
            yield qualified(event.get("Package"), event.get("Test")), endings[event["Action"]]


def read_cargo(text: str) -> Results:
    endings = {"ok": "passed", "failed": "failed", "ignored": "skipped"}
    program = ""
    for line in text.split("\n"):
        start = line.rfind('{ "type": "test"')
        if start < 0 and (
            named := re.search(r"   Doc-tests (.*)|     Running .*/(.*)-\w+\)$", line)
        ):
            program = (named[1] or named[2]).strip()
        for event in json_values([line[start:]] if start >= 0 else []):
            if event.get("event") in endings:
                name = re.sub(r" \(line \d+\)", "", event["name"])
                yield qualified(program, name), endings[event["event"]]


def read_jest(text: str) -> Results:
    for file in json.loads(text)["testResults"]:
        for test in file["assertionResults"]:
            status = test["status"] if test["status"] in ("passed", "failed") else "skipped"
            yield qualified(file["name"], *test["ancestorTitles"], test["title"]), status


READERS = {
    "junit": read_junit,
    "tap": read_tap,
    "go": read_go,
    "cargo": read_cargo,
    "jest": read_jest,
}


def read_report(form: str, path: Path) -> Tallies:
    """A report that is missing or unreadable has no test that passed."""
    tallies: Tallies = defaultdict(Counter)
    by_ending = {".xml": "junit", ".tap": "tap"}
    try:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            text = file.read_text(encoding="utf-8", errors="backslashreplace")
            for name, status in READERS[by_ending.get(file.suffix, form)](text):
                tallies[name][status] += 1
    except (OSError, ValueError, KeyError, TypeError, RecursionError, SyntaxError) as error:
        print(f"the report cannot be read: {error}")
        tallies.clear()
    return tallies
