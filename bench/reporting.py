"""`report` on large runs, which are made of copies of real trials."""

import functools
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from large_runs import large_run
from measuring import Figure, side_by_side

from eventful import eventful_runs
from harness import Proctor

FEW, MANY = 10_000, 100_000
FORMS = {"report": [], **{f"report as {it}": ["--format", it] for it in ("json", "jsonl", "junit")}}


def large_reports(proctor: Proctor) -> Iterator[Figure]:
    small, _ = eventful_runs(proctor)
    few, many = (large_run(small, proctor.fresh("large"), count, 4) for count in (FEW, MANY))
    for name, flags in FORMS.items():
        peaks: list[float] = []

        def seconds_for(run: Path, flags: list[str] = flags, peaks: list[float] = peaks) -> float:
            start = time.perf_counter()
            with proctor.start("report", run, *flags, stdout=subprocess.DEVNULL) as process:
                _, status, used = os.wait4(process.pid, 0)
                assert status == 0, process.stderr.read()
            peaks.append(used.ru_maxrss * 1024 / 1e6)
            return time.perf_counter() - start

        short, long = side_by_side(
            1 if flags else 3,
            functools.partial(seconds_for, few),
            functools.partial(seconds_for, many),
        )
        yield Figure(f"{name} on {MANY:,} trials", max(peaks), "MB", 500, "at its peak")
        detail = f"{long:.1f} s against {short:.2f} s"
        yield Figure(f"{name} on {MANY:,} trials", long / short, f"times {FEW:,}", 12, detail)
