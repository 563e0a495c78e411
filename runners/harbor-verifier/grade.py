"""The verifier of a task that `proctor export harbor` wrote. The reward is 1 if all checks pass."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

from checks import objection_to
from workspace import TESTS, Workspace

LOGS = Path("/logs/verifier")


def main() -> None:
    grading = json.loads((TESTS / "grading.json").read_text(encoding="utf-8"))
    LOGS.mkdir(parents=True, exist_ok=True)
    for name in ("reward.json", "reward.txt"):
        (LOGS / name).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch, Workspace(grading, Path(scratch)) as workspace:
        objections = [("the patch's rules", workspace.broken_rule())]
        objections += [(it["name"], objection_to(workspace, it)) for it in grading["checks"]]
    for name, objection in objections:
        print(f"{name}: {objection or 'passed'}")
    results = [{"name": name, "passed": not why, "why": why} for name, why in objections]
    (LOGS / "checks.json").write_text(json.dumps(results, indent=2) + "\n")
    (LOGS / "reward.txt").write_text("0\n" if any(why for _, why in objections) else "1\n")


if __name__ == "__main__":
    main()
