"""Each kind of check gives why the work fails it, or None if it passes."""

from __future__ import annotations

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from answers import objection_to_answer, same
from reports import Tallies, json_values, read_report
from workspace import ROOT, TESTS, Workspace, remove

Check = dict[str, Any]
ANSWER = Path("/logs/agent/answer.txt")
RUNS_FOR_VALIDITY = 3


def tallies_from(stored: dict[str, dict[str, int]]) -> Tallies:
    return defaultdict(Counter, {name: Counter(counts) for name, counts in stored.items()})


def lost_passes(seen: Tallies, expected: Tallies) -> list[str]:
    def misses(counts: Counter[str]) -> int:
        return counts["failed"] + counts["skipped"]

    return [
        name
        for name, then in expected.items()
        if then["passed"]
        and (seen[name]["passed"] < then["passed"] or misses(seen[name]) > misses(then))
    ]


def run_tests(workspace: Workspace, check: Check) -> Tallies | None:
    """None if they ran out of time."""
    status, _ = workspace.run(check)
    seen = read_report(check["report"], workspace.report)
    for name in check["set_aside"]:
        seen.pop(name, None)
    return None if status is None else seen


def objection_to_run(seen: Tallies | None, expected: Tallies) -> str | None:
    if seen is None:
        return "the tests ran out of time"
    lost = lost_passes(seen, expected)
    return f"{len(lost)} did not pass, such as {lost[0]}" if lost else None


def check_tests(workspace: Workspace, check: Check) -> str | None:
    workspace.reset()
    workspace.put_back(tests_too=not workspace.grading["patch"]["only_tests"])
    workspace.lay_hidden()
    for path in check["remove"]:
        remove(ROOT / path)
    return objection_to_run(run_tests(workspace, check), tallies_from(check["expected"]))


def check_cases(workspace: Workspace, check: Check) -> str | None:
    workspace.reset()
    workspace.put_back(tests_too=False)
    workspace.lay_hidden(check["driver"])
    status, output = workspace.run(check, "".join(case["input"] + "\n" for case in check["cases"]))
    answers = list(json_values(output.split("\n")))
    for at, case in enumerate(check["cases"]):
        if at >= len(answers) or not same(answers[at], case["expect"], check["tolerance"]):
            return f"the case {case['name']} has no right answer"
    return "it ran out of time" if status is None else None


def check_command(workspace: Workspace, check: Check) -> str | None:
    workspace.reset()
    workspace.put_back(tests_too=False)
    workspace.lay_hidden()
    status, _ = workspace.run(check)
    if status is None:
        return "it ran out of time"
    return f"it exited with status {status}" if status else None


def check_answer(workspace: Workspace, check: Check) -> str | None:
    file = workspace.submitted / check["file"] if check["file"] else ANSWER
    if not file.is_file() or file.is_symlink():
        return f"there is no {check['file'] or 'answer'}"
    return objection_to_answer(check, file.read_bytes().decode(errors="replace"))


def kills(seen: Tallies | None, passing: Tallies, mutant: dict[str, Any]) -> bool:
    """A test that is skipped has noticed nothing. One that vanishes was cut short by a crash."""
    if seen is None:
        return bool(mutant["hangs_reference"])
    return any(
        seen[name]["failed"] > passing[name]["failed"]
        or seen[name]["skipped"] <= passing[name]["skipped"]
        for name in lost_passes(seen, passing)
    )


def check_mutation(workspace: Workspace, check: Check) -> str | None:
    def lay_out(patch: str | None) -> bool:
        workspace.reset()
        return patch is None or workspace.apply(TESTS / patch)

    lay_out(None)
    passing, existing = run_tests(workspace, check), tallies_from(check["existing"])
    if passing is None or any(
        it["failed"] > existing[name]["failed"] for name, it in passing.items()
    ):
        return "the tests do not pass on the right code"
    if all(it["passed"] <= existing[name]["passed"] for name, it in passing.items()):
        return "the patch adds no test"
    for patch in [None] * (RUNS_FOR_VALIDITY - 1) + check["rewrites"]:
        if not lay_out(patch) or objection_to_run(run_tests(workspace, check), passing):
            return f"the tests do not pass on {patch or 'another run'}"
    alive = [
        mutant
        for mutant in check["mutants"]
        if not (lay_out(mutant["patch"]) and kills(run_tests(workspace, check), passing, mutant))
    ]
    killed = (len(check["mutants"]) - len(alive)) / len(check["mutants"])
    if killed >= check["threshold"] and not any(mutant["must_kill"] for mutant in alive):
        return None
    return "these survived: " + ", ".join(mutant["patch"] for mutant in alive)


KINDS = {
    "tests": check_tests,
    "cases": check_cases,
    "command": check_command,
    "answer": check_answer,
    "mutation": check_mutation,
}


def objection_to(workspace: Workspace, check: Check) -> str | None:
    for _ in range(check["repeat"]):
        if objection := KINDS[check["kind"]](workspace, check):
            return objection
    return None
