"""Takes the measures that are named, or all. Fails if a target is missed."""

import os
import sys
import tempfile
from pathlib import Path

import grading
import peer_trials
import reporting
import streams
import trials

from harness import BUILD, Proctor

MEASURES = {
    "trial": trials.trivial_trial,
    "peers": peer_trials.against_peers,
    "grading": grading.shipped_tasks,
    "workspace": trials.large_workspace,
    "streams": streams.many_streams,
    "report": reporting.large_reports,
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(MEASURES):
        print(f"There is no measure {min(unknown)}. Choose from: {', '.join(MEASURES)}")
        return 2
    print(f"{os.cpu_count()} processors, at a load of {os.getloadavg()[0]:.1f}", flush=True)
    missed = 0
    for name in names or MEASURES:
        # On the cache's own file system, as a user's runs would be.
        with tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD) as folder:
            for figure in MEASURES[name](Proctor(Path(folder), BUILD / "test-cache")):
                print(figure, flush=True)
                missed += not figure.holds
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
