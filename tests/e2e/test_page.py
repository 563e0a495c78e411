"""The page, in a real browser: served, as one file, and as a site."""

import contextlib
import json
import re
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from bundles import edit_json, sha256
from eventful import MARKUP, ODD_FILE, SLOPPY, eventful_runs, with_markup
from harness import FIXTURES, Proctor, write
from pages import Viewer, chromium, visit

pytestmark = pytest.mark.slow

FORMS = ["served", "file", "site"]
TABS = ["verdict", "prompt", "replay?steps=all", "diff", "logs"]
FAILED = f"calc/{quote(SLOPPY, safe='')}/1"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def shared_runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    return eventful_runs(Proctor(folder, folder / "cache"))


@pytest.fixture
def run(shared_runs, tmp_path):
    return shutil.copytree(shared_runs[0], tmp_path / "run")


@pytest.fixture
def show(proctor, browser, tmp_path):
    """Opens runs in one of the three forms."""
    with contextlib.ExitStack() as stack:

        def opened(form, *runs, at="", **options):
            within = None
            if form == "served":
                url = stack.enter_context(Viewer(proctor, *runs)).url + "/"
            elif form == "file":
                html = proctor("report", *runs, "--format", "html").stdout
                url = (write(tmp_path, {"page.html": html}) / "page.html").as_uri()
            else:
                first, *_ = proctor.json("report", *runs, "--site", "site")["pages"]
                url, within = (tmp_path / "site" / first).as_uri(), (tmp_path / "site").as_uri()
            return stack.enter_context(visit(browser, f"{url}#/{at}", within, **options))

        yield opened


def go(page, place):
    """Returns once the view is drawn, with all that it loads."""
    page.evaluate(
        "place => new Promise(done => { location.hash = '/' + place; setTimeout(done, 50) })", place
    )
    expect(page.locator(".pending")).to_have_count(0)
    return page.get_by_role("main")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def folder_of(run, task, agent):
    return next(run.glob(f"trials/{task}/{agent}*/1.1"))


@pytest.mark.parametrize("form", FORMS)
def test_from_the_overview_to_a_failing_tests_output(show, run, form):
    page = show(form, run)
    expect(page.get_by_text("careful leads on eventful 1, by 2 tasks.")).to_be_visible()
    page.get_by_role("link", name=f"{SLOPPY}, tests: 2 trials").click()
    expect(page.get_by_role("status")).to_contain_text("2 of 8 trials")
    page.get_by_role("link", name=f"calc, {SLOPPY}, replicate 1: Fail").click()
    check = region(page, "Check hidden")
    expect(check.locator("summary").first).to_contain_text("test_three")
    expect(check.locator("pre").first).to_be_visible()
    expect(check.locator("pre").first).to_contain_text("AssertionError: three doubled is not six")

    check.get_by_role("link", name="Log").click()
    page.reload()
    expect(region(page, "check.hidden.log")).to_contain_text("three doubled is not six")


def test_the_figures_are_the_reports(proctor, show, run):
    markdown = proctor("report", run, "--format", "md", "--scorecard", "points").stdout
    rows = [[it.strip() for it in line.split("|")[1:-1]] for line in markdown.splitlines()]
    page = show("file", run)
    for name in ("careful", "sloppy"):
        _, passed, interval, *others, cost, _ = next(it for it in rows if it and name in it[0])
        shown = page.get_by_role("table", name="Main table").get_by_role("row", name=name)
        cells = [
            it.replace(",", "").replace("\u2013", "-")
            for it in shown.locator("td").all_inner_texts()
        ]
        assert cells[0].endswith(passed)
        assert cells[2:-2] == [interval, *others]
        assert cells[-2].split()[0] == cost.split()[0].replace("\\", "")

        _, _, _, total, *terms = next(it for it in rows if len(it) > 9 and name in it[1])
        shown = region(page, "Scorecard: points").get_by_role("row", name=name).locator("td")
        expect(shown).to_contain_text([total, *terms])
    expect(region(page, "Cost and time").locator("circle")).to_have_count(3)
    expect(region(page, "Cost and time")).to_contain_text("The cost is unknown for careful.")
    for title in ("By category", "Robustness", "Is a difference real?", "Shell commands"):
        expect(region(page, title)).to_contain_text(SLOPPY)
    for disclosure in proctor.json("report", run)["disclosures"]:
        expect(region(page, "Caveats")).to_contain_text(disclosure["text"])


def test_each_part_of_a_trial(show, shared_runs):
    page = show("served", *shared_runs, at=f"trial/{FAILED}")
    expect(region(page, "Check quality")).to_contain_text(f"It does add. {MARKUP}")
    region(page, "Integrity findings").get_by_role("link", name="tests/test_calc.py").click()
    finding = region(page, "tests/test_calc.py").locator(".line:has(+ .pinned)")
    expect(finding).to_contain_text("def test_zero():")
    expect(region(page, "The agent's patch").get_by_role("region", name=ODD_FILE)).to_contain_text(
        MARKUP
    )
    expect(region(page, "The reference solution")).to_contain_text("return n + n")

    expect(go(page, f"trial/{FAILED}/prompt")).to_contain_text(f"Mend double(). {MARKUP}")
    go(page, f"trial/{FAILED}/replay").get_by_role("button", name="Next").click()
    for text in (f"Hm. {MARKUP}", f"ls; echo '{MARKUP}'", "calc.py", "100 tokens in · 10 out"):
        expect(region(page, "Step 2")).to_contain_text(text)
    assert page.url.endswith("/replay?step=2")

    go(page, "trial/" + FAILED.replace("calc", "cover"))
    expect(page.get_by_role("list", name="Mutants")).to_contain_text("Survivedsquares")
    go(page, f"trial/cover/{quote('careful (attended)')}/1")
    expect(region(page, "Interventions")).to_contain_text(f"Add it. {MARKUP}")

    go(page, f"trial/{FAILED}/diff").get_by_role("link", name="Side by side").click()
    expect(region(page, "Left side")).to_contain_text("test_zero")
    expect(
        region(page, "Right side").get_by_role("region", name="The agent's patch")
    ).to_contain_text("n + n")
    page.get_by_label("Right task").select_option("cover")
    expect(region(page, "Right side")).to_contain_text("test.sh")


@pytest.mark.parametrize("form", FORMS)
def test_markup_in_any_field_is_shown_as_text(proctor, show, run, form):
    proctor("review", run, "calc", "-a", SLOPPY, "--defect", MARKUP, "--reviewer", MARKUP)
    for file in run.glob("trials/*/sloppy*/1.1/*"):
        if file.suffix == ".json":
            file.write_text(json.dumps(with_markup(json.loads(file.read_text()))))
        else:
            file.write_text(file.read_text() + MARKUP)
    # The page's policy would hide a slip.
    page = show(form, run, bypass_csp=True)
    expect(page.get_by_role("table", name="Main table")).to_contain_text(SLOPPY)
    trials = [FAILED, FAILED.replace("calc", "cover")]
    places = ["grid", "", "method", f"compare/{'/'.join(trials)}"]
    for place in places + [f"trial/{trial}/{tab}" for trial in trials for tab in TABS]:
        main = go(page, place)
        expect(main).to_contain_text(MARKUP)
        assert page.get_by_role("alert").count() == 0, place
        assert page.locator("img, main script").count() == 0, place
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_or_missing_trial_is_shown_as_such(show, run, form):
    write(folder_of(run, "calc", "careful"), {"trial.json": '{"format": 1, "outc'})
    shutil.rmtree(folder_of(run, "cover", "careful"))
    write(folder_of(run, "calc", "sloppy"), {"trajectory.json": "{", "patch.diff": None})
    page = show(form, run)
    expect(page.get_by_role("alert")).to_contain_text("trials/calc/careful/1.1/trial.json")
    expect(page.get_by_role("main")).to_contain_text("No leader on eventful 1")
    go(page, "grid").get_by_role("link", name="calc, careful, replicate 1: Damaged").click()
    expect(page.get_by_role("alert")).to_contain_text("This trial is damaged")
    go(page, "grid").get_by_role("link", name="cover, careful, replicate 1: Missing").click()
    expect(page.get_by_role("main")).to_contain_text("This trial has no record")
    expect(go(page, f"trial/{FAILED}/replay")).to_contain_text("The trajectory is damaged")
    expect(go(page, f"trial/{FAILED}/diff")).to_contain_text("The patch is missing")
    expect(go(page, "trial/calc/nobody/1")).to_contain_text("no such trial")
    expect(go(page, "trial/calc/careful/2")).to_contain_text("Passed")


def test_the_page_follows_a_run(show, run, proctor):
    shutil.rmtree(folder_of(run, "cover", "careful"))
    page = show("served", run, at="trial/cover/careful/1")
    expect(page.get_by_role("main")).to_contain_text("This trial has no record")
    proctor.env |= dict.fromkeys(("ANTHROPIC_API_KEY", "JUDGE_KEY"), "made-up-and-unused")
    proctor("resume", run)
    expect(page.get_by_role("list", name="Mutants")).to_contain_text("Killed")


def test_a_long_log_is_cut_and_says_so(proctor, show, run):
    lines = "".join(f"línea {number:06}\n" for number in range(30_000))
    write(folder_of(run, "calc", "careful"), {"agent.stdout.log": lines})
    place = "trial/calc/careful/1/logs?file=agent.stdout.log"
    assert "leaves out parts of 1 long file" in proctor("report", run, "--format", "html").stderr
    page = show("file", run)
    expect(page.get_by_role("main")).to_contain_text("leaves out parts of 1 long file")
    expect(go(page, place)).to_contain_text(
        re.compile("línea 000000.*kB left out here.*línea 029999", re.S)
    )

    log = region(show("served", run, at=place), "agent.stdout.log")
    for button, left in (("start", "157.9 kB"), ("end", "26.8 kB")):
        log.get_by_role("button", name=f"More of the {button}").click()
        expect(log).to_contain_text(f"{left} more")
    log.get_by_role("button", name="More of the end").click()
    expect(log.locator("pre")).to_have_count(1)
    assert log.locator("pre").text_content() == lines


def test_the_grid_by_keyboard_alone(show, run):
    page = show("file", run, at="grid")
    expect(page.get_by_role("status")).to_contain_text("8 trials")
    shapes = {page.locator(f".mark.{it} path").first.get_attribute("d") for it in ("pass", "fail")}
    assert len(shapes) == 2
    page.keyboard.press("/")
    page.keyboard.type("testing SLOPPY")
    expect(page.get_by_role("status")).to_contain_text("2 of 8 trials")
    for _ in range(12):
        if page.locator(".mark:focus").count() == 0:
            page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_contain_text(f"{SLOPPY} replicate 2")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("testing SLOPPY")


def test_it_fits_a_phone_and_prints_light(show, run):
    page = show("file", run, viewport={"width": 360, "height": 700}, color_scheme="dark")
    trial = [f"trial/{FAILED}/{tab}" for tab in (*TABS, "replay")]
    for place in ("grid", "", "method", f"compare/{FAILED}/calc/careful/1", *trial):
        go(page, place)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, place
    ink = "parseInt(getComputedStyle(document.body).color.slice(4))"
    assert page.evaluate(ink) > 200
    page.emulate_media(media="print")
    assert page.evaluate(ink) < 50


def test_a_site_leads_from_its_hub_to_each_release(proctor, browser, run, tmp_path):
    older = next(FIXTURES.glob("runs/*/plan.json")).parent
    proctor("release", run, "-o", "june", "--withhold", "cover")
    about = f"""headline = "Our results {MARKUP}"
text = "See [the rules](https://example.com/rules), and [not this](javascript:ran=1)."
[[page]]
of = "june"
headline = "June's round"
text = "Our own words."
"""
    write(tmp_path, {"about.toml": about})
    proctor("report", older, "june", "--site", "site", "--about", "about.toml")
    site = (tmp_path / "site").as_uri()
    with visit(browser, f"{site}/index.html", site) as page:
        expect(page).to_have_title(f"Our results {MARKUP}")
        expect(page.locator(".prose a")).to_have_text(["the rules"])
        expect(page.get_by_role("article")).to_have_count(2)
        page.get_by_role("link", name="June's round").click()
        expect(page.get_by_role("main")).to_contain_text("Our own words.")
        page.get_by_role("link", name="Method", exact=True).click()
        links = region(page, "Downloads").get_by_role("link")
        expect(links).to_have_count(5)
        for link in links.all():
            assert (tmp_path / "site/results/june" / link.get_attribute("href")).stat().st_size > 0
        for tab in ("prompt", "replay", "diff"):
            expect(go(page, f"trial/cover/careful/1/{tab}")).to_contain_text(
                "The release withholds this."
            )
        page.get_by_role("link", name="All results").click()
        expect(page.get_by_role("article")).to_have_count(2)


def test_a_trend_has_a_point_for_each_run(proctor, show, run, shared_runs):
    folder = shared_runs[0].parent
    later = proctor.run(folder / "pack/cover", "-a", folder / "careful.toml").path
    page = show("served", run, later)
    expect(region(page, "Trends").locator("circle")).to_have_count(2)
    page.get_by_label("Run", exact=True).select_option(label=later.name)
    expect(page.get_by_role("main")).to_contain_text("careful passed 1 of 1 task")
    expect(region(page, "Trends")).to_have_count(0)


def test_a_large_run_shows_its_first_trials_before_the_rest(proctor, browser, run):
    edit_json(run / "plan.json", lambda plan: plan["agents"][0].update(replicates=1100))
    write(run, {"plan.sha256": sha256((run / "plan.json").read_bytes())})
    with Viewer(proctor, run) as viewer:
        first = viewer.json(f"{viewer.first_run}/page/board")
        assert {it["outcome"] for it in first["cells"] if it["replicate"] > 1} == {"unread"}
        report = proctor.json("report", run)
        assert (first["report"]["lead"], first["report"]["leader"]) == (report["lead"], "careful")
        with visit(browser, viewer.url) as page:
            expect(region(page, "Why trials fail")).to_contain_text("4 of 4")
            expect(page.get_by_role("main")).to_contain_text("2,196 of 2,204 planned trials")
