"""Reports in each format, strikes, and comparing runs."""

import io
import json
import shutil
from xml.etree import ElementTree

import pandas
import pytest
from markdown_it import MarkdownIt

from agents import LOOP, SHELL_FIX, shell_task
from eventful import eventful_runs
from harness import Proctor, make_agent, write
from providers import KEY

FORMATS = ("table", "md", "json", "jsonl", "csv", "junit")
FORMULA = '=HYPERLINK("http://example.com/x", "a;b")'
MARKUP = "<img src=x> | *a* _b_ [c](d) `e` ~~f~~ &amp; \\ www.example.com"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Two runs of six tasks. In `old`, strong passes all and weak one; in `new`, strong one."""
    folder = tmp_path_factory.mktemp("reports")
    proctor = Proctor(folder, folder / "cache")
    write(folder / "pack", {"pack.toml": 'name = "six"\nversion = "2"\n'})
    for n in range(1, 7):
        labels = f"category = {json.dumps(FORMULA if n <= 2 else MARKUP)}\n"
        labels += {1: 'tags = ["a", "b"]', 2: 'tags = ["b"]\nmust_pass = true'}.get(n, "")
        write(shell_task(folder / f"pack/t{n}", labels) / "repo", {f"task{n}": ""})
    first_only = f"test -f task1 && {SHELL_FIX} || seq 3 >>notes"
    agents = (
        make_agent(folder, SHELL_FIX, name="strong"),
        make_agent(folder, first_only, name="weak"),
    )
    proctor("run", "pack", "-a", *agents, "-k", "1", "-o", "old")
    make_agent(folder, first_only, name="strong")
    proctor("run", "pack", "-a", agents[0], "-k", "1", "-o", "new")
    return folder


@pytest.fixture
def runs(proctor, shared):
    for name in ("old", "new"):
        shutil.copytree(shared / name, proctor.folder / name)
    return proctor


def text(proctor, format_, *arguments):
    return proctor("report", *(arguments or ["old"]), "--format", format_).stdout


def disclosed(report):
    return {item["kind"]: item["text"] for item in report["disclosures"]}


def test_the_leader_statement_names_the_pack_and_says_what_could_be_chance(runs):
    report = runs.json("report", "old")
    assert report["lead"]["statement"] == (
        "strong leads on six 2, by 5 tasks. The lead may be chance (p = 0.062). "
        "The smallest difference that 6 tasks could show is 100 points."
    )
    assert report["lead"]["statement"] in text(runs, "table")
    assert report["by"]["category"][MARKUP]["lead"]["margin"] == 4
    tags = report["by"]["tag"]
    assert (tags["a"]["lead"]["why_none"], tags["b"]["leader"]) == ("tie", "strong")
    assert set(disclosed(report)) == {"unpinned"}


def test_failures_and_scope_are_set_against_the_reference(runs):
    report = runs.json("report", "old")
    weak = report["agents"][1]
    assert weak["failures"]["causes"] == {"tests": 5}
    assert (weak["failures"]["recall_when_passed"], weak["failures"]["recall_when_not"]) == (1, 0)
    assert (weak["scope"]["file_precision"], weak["scope"]["median_lines_outside"]) == (1 / 6, 3)
    assert (report["all_pass"], report["none_pass"]) == (["t1"], [])
    assert "Cause: tests" in runs("report", "old", "--full").stdout


def test_pandas_reads_the_csv_and_the_jsonl_as_they_are(runs):
    sheet = pandas.read_csv(io.StringIO(text(runs, "csv")))
    lines = pandas.read_json(io.StringIO(text(runs, "jsonl")), lines=True)
    for frame in (sheet, lines):
        rates = (frame.outcome == "pass").groupby(frame.agent).mean()
        assert rates.to_dict() == {"strong": 1, "weak": 1 / 6}
        assert frame.replicate.dtype == "int64"
    assert list(sheet.agent_seconds) == pytest.approx(
        [seconds["agent"] for seconds in lines.seconds]
    )
    assert sheet.cost_usd.isna().all()
    assert sheet.read_commands.isna().all()
    assert set(lines.category) == {FORMULA, MARKUP}
    assert set(sheet.category) == {"'" + FORMULA, MARKUP}
    by_tag = pandas.read_csv(io.StringIO(text(runs, "csv", "old", "--by", "tag")))
    weak = by_tag[by_tag.agent == "weak"]
    assert dict(zip(weak.tag, weak.pass_rate, strict=True)) == {"a": 1, "b": 0.5, "unspecified": 0}


def test_text_stays_text_in_markdown_in_xml_and_on_a_terminal(runs):
    reason = "\x1b[2J\r\n# not a heading \uffff ]]> " + MARKUP
    runs("strike", "old", "t1", "-a", "weak", "--reason", reason)
    assert not {"\x1b", "\r"} & set(runs("report", "old", "--full").stdout)
    assert "\n# not" not in text(runs, "table")

    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text(runs, "md"))
    pieces = [piece for token in tokens for piece in token.children or []]
    assert {piece.type for piece in pieces} == {"text"}
    assert {FORMULA, MARKUP} <= {piece.content for piece in pieces}
    assert [token.type for token in tokens if token.tag == "h1"] == [
        "heading_open",
        "heading_close",
    ]
    assert "http://" not in text(runs, "md")

    suites = ElementTree.fromstring(text(runs, "junit"))
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["12", "5", "1"]
    assert suites.find("*[@name='weak']/*[@name='t1']/error").get("message").endswith(MARKUP)


def test_a_report_does_not_depend_on_where_its_run_is(runs):
    before = [text(runs, format_) for format_ in FORMATS]
    (runs.folder / "old").rename(runs.folder / "moved")
    after = [text(runs, format_, "moved") for format_ in FORMATS]
    assert [one.replace('"run": "moved"', '"run": "old"') for one in after] == before


def test_a_strike_voids_a_trial_alters_no_record_and_stays_disclosed(runs):
    stored = {path: path.read_bytes() for path in runs.folder.glob("old/trials/*/*/*/*")}
    runs.env["PROCTOR_OPERATOR"] = "the operator"
    strike = ("strike", "old", "t2", "-a", "strong", "--reason", "the fix had leaked")
    assert runs.json(*strike)["reason"] == "invalid"
    assert "void already" in runs(*strike, status=2).stderr
    report = runs.json("report", "old")
    strong = report["agents"][0]
    assert (strong["void"], strong["status"], report["leader"]) == (1, "partial", None)
    assert report["strikes"][0]["was"]["outcome"] == "pass"
    assert "by the operator" in disclosed(report)["struck"]

    report = runs.json("resume", "old")
    assert report["leader"] == "strong"
    assert disclosed(report)["struck"].endswith("and tried again: the fix had leaked")
    assert "1 struck attempt" in runs("compare", "new", "old").stdout
    assert all(path.read_bytes() == contents for path, contents in stored.items())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("strike old t7 -a weak --reason x", 'no task "t7"'),
        ("strike old t1 --reason x", "-a: strong, weak"),
        ("strike old t1 -a weak -r 2 --reason x", "no replicate 2"),
        ("strike new t1 --reason \t", "needs a reason"),
        ("report old ./old", "name each run once"),
        ("report old --format jsonl --by tag", "--format csv"),
        ("compare old new --before stong", '"strong"'),
        ("compare old new --before weak --after weak", 'no agent "weak"'),
        ("compare old new --must-pass x*", "matches no task"),
        ("compare old new --alpha 5", "such as 0.05"),
    ],
)
def test_bad_input_is_named(runs, arguments, said):
    assert said in runs(*arguments.split(" "), status=2).stderr
    assert not list(runs.folder.glob("*/amendments"))


def test_merged_runs_keep_two_definitions_apart_and_show_the_trend(runs):
    report = runs.json("report", "old", "new")
    assert [agent["passed"] for agent in report["agents"]] == [6, 1, 1]
    assert len({agent["agent"] for agent in report["agents"]}) == 3
    assert [point["mean_rate"] for point in report["trends"]["strong"]] == [1, 1 / 6]
    assert "Trend" in text(runs, "table", "old", "new")


def objections(proctor, *arguments):
    done = proctor("compare", *arguments, "--gate", "--json", status=None)
    kinds = [item["kind"] for item in json.loads(done.stdout)["gate"]["objections"]]
    assert done.returncode == (1 if kinds else 0)
    return kinds


def test_the_gate(runs):
    (strong,) = runs.json("compare", "old", "new")["agents"]
    assert (strong["worse"], strong["regression_p"]) == (["t2", "t3", "t4", "t5", "t6"], 1 / 32)
    assert strong["categories"][FORMULA]["difference"] == -0.5
    assert objections(runs, "old", "new") == ["regression", "must_pass", "missing"]
    assert objections(runs, "old", "new", "--after", "strong", "--alpha", "0.01") == ["must_pass"]
    assert objections(runs, "new", "old") == []
    assert (
        "strong lost t2, which must pass"
        in runs("compare", "old", "new", "--gate", status=1).stdout
    )
    shutil.rmtree(runs.folder / "old/trials/t3/strong")
    assert objections(runs, "new", "old") == ["missing"]


def test_a_changed_task_is_disclosed_and_fails_the_gate_unless_allowed(proctor, tmp_path):
    for name, timeout in (("a", "1m"), ("b", "2m")):
        task = shell_task(tmp_path / "task", f'[limits]\ntimeout = "{timeout}"')
        proctor("run", task, "-a", "reference", "-o", name)
    assert "digest and limits" in disclosed(proctor.json("report", "a", "b"))["mismatch"]
    assert objections(proctor, "a", "b") == ["changed_tasks"]
    assert objections(proctor, "a", "b", "--allow-changed-tasks") == []


def test_work_done_elsewhere_has_a_lower_bound_and_a_vendors_stands_apart(proctor, shared):
    for task, more in (
        ("t1", ["--as", "cloud", "--cost", "0.5", "--cost-basis", "reported", "--time", "90s"]),
        ("t2", ["--as", "cloud"]),
        ("t1", ["--as", "theirs", "--provenance", "vendor-submitted"]),
    ):
        folder = shared / "pack" / task
        proctor(
            "grade", folder, "--patch", folder / "solutions/reference.patch", "--into", "out", *more
        )
    report = proctor.json("report", "out")
    (cloud,), (theirs,) = report["agents"], report["vendor_submitted"]
    assert (cloud["median_seconds"], cloud["cost_per_passed"], theirs["passed"]) == (90, 0.25, 1)
    assert "done elsewhere" in disclosed(report)["not_preregistered"]
    main, vendors = proctor("report", "out").stdout.split("Vendor-submitted results")
    assert "at least $0.50 (reported)" in main
    assert "theirs  1 of 1" in vendors


def test_a_metered_agents_commands_and_cost_are_reported(proctor, providers, tmp_path):
    script = (
        LOOP.runs("ls && grep -n 1 double.sh | head") + LOOP.runs(SHELL_FIX) + LOOP.ends("Done")
    )
    model = providers.script(script)
    prices = 'as_of = 2026-12-01\nsource = "made up"\n[models.m]\ninput = 1000.0\noutput = 0.0\n'
    write(tmp_path, {"prices.toml": prices})
    proctor.env["MY_KEY"] = KEY
    settings = f'name = "m"\nprotocol = "messages"\nupstream = "{model.url}"\nkey_env = "MY_KEY"'
    write(tmp_path, {"a.toml": f'name = "a"\nbuiltin = "loop"\n[model]\n{settings}'})
    task = shell_task(tmp_path / "task")
    run = proctor.run(task, "-a", "a.toml", "--prices", "prices.toml")
    assert "$0.30 (metered)" in run.process.stdout
    assert "at prices of 2026-12-01" in run.process.stdout
    commands = proctor.json("report", run.path)["agents"][0]["failures"]["commands"]
    ran = {name: use["commands"] for name, use in commands.items() if use["with"]["passed"]}
    assert ran == {"navigate": 1, "search": 1, "read": 1, "write": 1}

    run.file("trajectory.json").write_text("[" * 100_000)
    assert proctor.json("report", run.path)["agents"][0]["failures"]["trajectories"] == 0


def test_a_report_that_drops_evidence_to_save_memory_is_the_same(proctor):
    """A release's tables are made from whole records."""
    run, _ = eventful_runs(proctor)
    proctor("strike", run, "calc", "-a", "careful", "--reason", "It saw the answer")
    proctor("release", run, "-o", "bundle", "--scorecard", "composite")
    tables = proctor.folder / "bundle/tables"
    for name in ("report.md", "trials.csv", "trials.jsonl"):
        text = proctor("report", run, "--format", name.split(".")[1]).stdout
        assert text == (tables / name).read_text(), name
    text = proctor("report", run, "--format", "json").stdout
    whole = (tables / "report.json").read_text()
    assert text.replace(f'  "run": "{run}",\n', "") == whole
    assert json.dumps(json.loads(whole), indent=2, ensure_ascii=False) + "\n" == whole
    scored = proctor("report", run, "--format", "md", "--scorecard", "composite").stdout
    assert scored.endswith((tables / "scorecard-composite.md").read_text())
