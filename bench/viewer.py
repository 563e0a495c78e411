"""How soon the page is usable, for a run of 10,000 trials and for a trial with a 50 MB log.

    ./check --quick && /usr/bin/python3 bench/viewer.py [PROGRAM]

The large runs are made of copies of real trials. The browser is open already and the files are in
the page cache; the clock starts before `proctor view` does. A median over 2 s fails it.
"""

import contextlib
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build/python-peers"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))

from large_runs import large_run
from playwright.sync_api import Browser, Page

from eventful import eventful_runs
from harness import Proctor, write
from pages import Viewer, chromium

TRIALS = 10_000
LOG_BYTES = 50_000_000
REPEATS = 5
TARGET_SECONDS = 2

# Opens one form of the page, and gives its address.
Opener = Callable[[contextlib.ExitStack], str]
# Uses the page, and names each step as it ends.
Use = Callable[[Page, str], Iterator[str]]


def run_with_long_log(small: Path, folder: Path) -> Path:
    line = "A line of an agent's output, as long as such lines are, give or take a few words.\n"
    log = line * (LOG_BYTES // len(line) + 1) + "The last line.\n"
    write(shutil.copytree(small, folder), {"trials/calc/careful/1.1/agent.stdout.log": log})
    return folder


def await_text(page: Page, selector: str, text: str = "") -> None:
    """Until a frame has been drawn with it."""
    shown = "([selector, text]) => document.querySelector(selector)?.textContent.includes(text)"
    page.wait_for_function(shown, arg=[selector, text], timeout=0)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def use_large_run(page: Page, url: str) -> Iterator[str]:
    page.goto(url, wait_until="commit")
    await_text(page, "table", "agent-0")
    yield "the main table"
    page.evaluate("location.hash = '/grid'")
    await_text(page, ".tally", f"{TRIALS:,} trials")
    yield "then the grid"
    page.evaluate("document.querySelector('.mark.fail').click()")
    await_text(page, ".check")
    yield "then a trial"


def read_large_run(page: Page, url: str) -> Iterator[str]:
    page.goto(url, wait_until="commit")
    await_text(page, "[aria-label=Robustness]")
    yield "the figures over all replicates"
    await_text(page, "[aria-label=Commands]")
    yield "then those on shell commands"


def open_last_trial(page: Page, url: str) -> Iterator[str]:
    page.goto(f"{url}#/trial/task-499/agent-4/4", wait_until="commit")
    await_text(page, ".check")
    yield "a link to its last trial"


def use_long_log(page: Page, url: str) -> Iterator[str]:
    page.goto(f"{url}#/trial/calc/careful/1/logs?file=agent.stdout.log", wait_until="commit")
    await_text(page, ".logs", "The last line.")
    yield "its start and end"


def measure(browser: Browser, address: Opener, use: Use) -> dict[str, list[float]]:
    """The seconds that each step takes, at each repeat."""
    seconds: dict[str, list[float]] = {}
    for _ in range(REPEATS):
        with browser.new_page() as page, contextlib.ExitStack() as stack:
            start = time.monotonic()
            for step in use(page, address(stack)):
                seconds.setdefault(step, []).append(time.monotonic() - start)
                start = time.monotonic()
    return seconds


def served(proctor: Proctor, run: Path) -> Opener:
    return lambda stack: stack.enter_context(Viewer(proctor, run)).url


def forms_of(proctor: Proctor, run: Path) -> dict[str, Opener]:
    file = run.with_suffix(".html")
    file.write_text(proctor("report", run, "--format", "html").stdout)
    return {
        "view": served(proctor, run),
        f"a file of {file.stat().st_size / 1e6:.0f} MB": lambda _: file.as_uri(),
    }


def show(browser: Browser, case: str, forms: dict[str, Opener], use: Use) -> float:
    """Gives the slowest median."""
    medians = []
    for form, address in forms.items():
        for step, seconds in measure(browser, address, use).items():
            medians.append(statistics.median(seconds))
            spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
            print(f"{case}, {form}, {step}: {medians[-1]:.2f} s ({spread})", flush=True)
    return max(medians)


def main(folder: Path) -> bool:
    proctor = Proctor(folder, folder / "cache")
    proctor.prefix = [Path(it).resolve() for it in sys.argv[1:]] or proctor.prefix
    small, _ = eventful_runs(proctor)
    large = forms_of(proctor, large_run(small, folder / "large", TRIALS, replicates=4))
    broad = large_run(small, folder / "broad", TRIALS, replicates=1)
    long = forms_of(proctor, run_with_long_log(small, folder / "long"))
    size = statistics.mean(it.stat().st_size for it in folder.glob("large/*/*/*/*/trial.json"))
    print(f"Records average {size / 1000:.1f} kB. The load is {os.getloadavg()[0]:.1f}.")
    with chromium() as browser:
        slowest = max(
            show(browser, "10,000 trials", large, use_large_run),
            show(browser, "A 50 MB log", long, use_long_log),
        )
        print("Slower cases, which do not decide the exit status:")
        show(browser, "10,000 trials", {"view": large["view"]}, read_large_run)
        file = {form: address for form, address in large.items() if form != "view"}
        show(browser, "10,000 trials", file, open_last_trial)
        show(browser, "10,000 first trials", {"view": served(proctor, broad)}, use_large_run)
    return slowest > TARGET_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(main(Path(name)))
