"""`view`'s API, the single file, the site and its feed, with no browser."""

import json
import shutil
import subprocess

import feedparser
import pytest

from bundles import HIDDEN, PRIVATE, RIGHT, small_run
from harness import FIXTURES, Proctor, files_holding, make_agent, write
from pages import Viewer

OUTSIDE = "outside-marker-93b"


@pytest.fixture(scope="module")
def shared_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    return small_run(Proctor(folder, folder / "cache")).path


@pytest.fixture
def run(shared_run, tmp_path):
    return shutil.copytree(shared_run, tmp_path / "june")


def everything_served(viewer):
    """All that the page could ask for."""
    base = viewer.first_run
    paths = ["/", "/runs", f"{base}/ranking", f"{base}/trials", f"{base}/page/board"]
    for cell in viewer.json(f"{base}/page/board")["cells"]:
        trial = f"{base}/page/trials/{cell['id']}"
        paths += [trial, f"{trial}/replay", *(f"{trial}/{position}" for position in range(12))]
    return b"".join(viewer.ask(path)[2] for path in paths).decode()


def test_the_api_gives_the_reports_figures(proctor, run):
    report = proctor.json("report", run)
    lines = proctor("report", run, "--format", "jsonl").stdout.splitlines()
    with Viewer(proctor, run) as viewer:
        (listed,) = viewer.json("/runs")["runs"]
        ranking = viewer.json(f"/runs/{listed['id']}/ranking")
        trials = viewer.json(f"/runs/{listed['id']}/trials")
    assert (listed["id"], listed["name"]) == (report["plan_digest"][:12], "june")
    assert listed["plans"][0]["agents"] == ["good", "bad", "reference"]
    assert ranking == {key: value for key, value in report.items() if key not in ("run", "trials")}
    assert ranking["leader"] == "good"
    assert trials == {"trials": [json.loads(line) for line in lines], "damaged": []}


def test_several_runs_are_served_merged_and_apart(proctor, run):
    older = next(FIXTURES.glob("runs/*/plan.json")).parent
    with Viewer(proctor, run, older) as viewer:
        merged, *apart = (
            viewer.json(f"/runs/{it['id']}/ranking") for it in viewer.json("/runs")["runs"]
        )
    assert merged["agents"] == proctor.json("report", run, older)["agents"]
    assert [it["agents"] for it in apart] == [
        proctor.json("report", it)["agents"] for it in (run, older)
    ]

    with Viewer(proctor, run, shutil.copytree(run, run.with_name("copy"))) as viewer:
        status, _, body = viewer.ask("/runs/all/ranking")
        assert (status, "the same run" in json.loads(body)["error"]) == (409, True)
        assert viewer.ask(f"/runs/{viewer.json('/runs')['runs'][2]['id']}/ranking")[0] == 200


def test_it_answers_only_to_loopbacks_names_and_only_reads(proctor, run):
    with Viewer(proctor, run) as viewer:
        for host in ("localhost:9", "LOCALHOST", "127.0.0.1:8000", "[::1]:80"):
            assert viewer.ask("/runs", host=host)[0] == 200
        for host in (
            "",
            "example.com",
            "localhost.example.com",
            "127.0.0.1.example.com",
            "a@localhost",
        ):
            assert [viewer.ask(path, host=host)[0] for path in ("/", "/runs")] == [403, 403]
        for method in ("POST", "PUT", "DELETE"):
            assert viewer.ask("/runs", method)[0] == 405
        assert "access-control-allow-origin" not in viewer.ask("/runs")[1]
        port = viewer.url.rsplit(":", 1)[1]
        assert "--port" in proctor("view", run, "--port", port, status=2).stderr


def test_nothing_is_shown_from_outside_the_run(proctor, run, tmp_path):
    secret = write(tmp_path, {"secret": OUTSIDE}) / "secret"
    moved = shutil.move(run / "trials/private/good/1.1", tmp_path / "moved")
    (run / "trials/private/good/1.1").symlink_to(write(moved, {"prompt.md": OUTSIDE}))
    for name in ("trials/open/bad/1.1/prompt.md", "trials/private/bad/1.1/trial.json"):
        (run / name).unlink()
        (run / name).symlink_to(secret)
    shutil.rmtree(run / "inputs/tasks/open/solutions")
    (run / "inputs/tasks/open/solutions").symlink_to(
        write(tmp_path / "s", {"reference.patch": OUTSIDE})
    )
    with Viewer(proctor, run) as viewer:
        served = everything_served(viewer)
        trial = f"{viewer.first_run}/page/trials/1-1-1-1"
        for path in (
            "/../secret",
            f"{trial}/../../secret",
            f"{trial}/%2e%2e",
            f"{trial}/-1",
            "/runs//x",
        ):
            assert viewer.ask(path)[0] == 404
        assert len(viewer.json(f"{viewer.first_run}/trials")["damaged"]) == 2
    assert "double.sh" in served
    assert OUTSIDE not in served
    assert OUTSIDE not in proctor("report", run, "--format", "html").stdout
    proctor("report", run, "--site", "site")
    assert files_holding(OUTSIDE, tmp_path / "site") == []


def test_it_follows_trials_and_strikes(proctor, run, tmp_path):
    shutil.move(run / "trials/open/good", tmp_path / "later")
    with Viewer(proctor, run) as viewer:

        def standing():
            ranking = viewer.json(f"{viewer.first_run}/ranking")
            return ranking["open_trials"], ranking["leader"]

        assert standing() == (1, None)
        proctor("resume", run)
        assert standing() == (0, "good")
        proctor("strike", run, "open", "-a", "good", "--reason", "It leaked")
        assert standing() == (1, None)


def test_a_site_keeps_what_a_release_withholds(proctor, run, tmp_path):
    proctor("release", run, "-o", "release", "--withhold", "private", "--withhold", "hidden:open")
    write(tmp_path / "release", {".git/history": PRIVATE, "notes.txt": PRIVATE})
    proctor("report", "release", "--site", "site")
    archive = tmp_path / "site/results/release/downloads/release.tar.zst"
    unpacked = write(tmp_path / "unpacked", {})
    subprocess.run(["cmake", "-E", "tar", "xf", archive], cwd=unpacked, check=True)
    write(unpacked.parent, {"file.html": proctor("report", "release", "--format", "html").stdout})
    places = (tmp_path / "site", unpacked, tmp_path / "file.html")
    assert all(files_holding("Double the number", place) for place in places)
    assert files_holding(PRIVATE, *places) + files_holding(HIDDEN, *places) == []
    assert proctor.json("verify", unpacked / "release")["verified"]

    for form in (["--site", "site"], ["--format", "html"]):
        refusal = proctor("report", "release", run, *form, status=2).stderr
        assert "which the release release withholds" in refusal


def test_a_site_is_written_anew_and_spares_other_files(proctor, run, tmp_path):
    site = write(tmp_path / "site", {"CNAME": "example.com"})
    assert "is not a release" in proctor("report", run, "--site", site).stderr
    assert files_holding(PRIVATE, site)
    csv = proctor("report", run, "--format", "csv").stdout
    assert (site / "results/june/downloads/trials.csv").read_text() == csv

    proctor("release", run, "-o", "release", "--withhold", "private")
    assert proctor.json("report", "release", "--site", site)["pages"] == [
        "results/release/index.html"
    ]
    assert files_holding(PRIVATE, site) == []
    assert sorted(it.name for it in site.iterdir()) == [
        "CNAME",
        "feed.xml",
        "index.html",
        "results",
    ]

    theirs = write(tmp_path / "theirs", {"index.html": "Ours"})
    assert "proctor did not write it" in proctor("report", run, "--site", theirs, status=2).stderr
    assert (theirs / "index.html").read_text() == "Ours"
    assert "overlap" in proctor("report", run, "--site", run / "site", status=2).stderr


def test_a_site_does_not_publish_a_key(proctor, run, tmp_path):
    proctor.env["TEAM_TOKEN"] = "made-up-token-81f0c2"
    write(run, {"trials/open/bad/1.1/agent.stdout.log": proctor.env["TEAM_TOKEN"]})
    assert "would hold a secret" in proctor("report", run, "--site", "site", status=2).stderr
    assert files_holding(proctor.env["TEAM_TOKEN"], tmp_path / "site") == []


def test_a_feed_reader_accepts_the_feed(proctor, run, tmp_path):
    odd = make_agent(tmp_path, RIGHT)
    odd.write_text(odd.read_text().replace('"mine"', '"<b>R&D</b> ]]> é"', 1))
    other = proctor.run(tmp_path / "june/inputs/tasks/open", "-a", odd).path
    about = """headline = "Results & <more>"
url = "https://example.com/bench"
[[page]]
of = "june"
headline = "June"
text = "The first <round>. \\uFFFF"
"""
    write(tmp_path, {"about.toml": about})

    def read_feed():
        proctor("report", run, other, "--site", "site", "--about", "about.toml")
        return feedparser.parse((tmp_path / "site/feed.xml").read_bytes())

    feed = read_feed()
    assert (feed.bozo, feed.version) == (False, "rss20")
    assert feed.feed.title.startswith("Results & ")
    newer, june = feed.entries
    assert (june.title, june.link) == ("June", "https://example.com/bench/results/june/index.html")
    assert "The first &lt;round&gt;." in june.summary
    assert "good leads on small 1, by 2 tasks." in june.summary
    assert "&lt;b&gt;R&amp;D&lt;/b&gt; ]]&gt; é passed 1 of 1" in newer.summary
    created = json.loads((run / "plan.json").read_text())["created"]
    assert "{}-{:02}-{:02}T{:02}:{:02}:{:02}Z".format(*june.published_parsed) == created
    assert [entry.id for entry in read_feed().entries] == [newer.id, june.id] != [june.id] * 2


@pytest.mark.parametrize(
    ("about", "complaint"),
    [
        ('headlin = "x"', 'did you mean "headline"'),
        ('url = "example.com"', "about.toml:1: this is not the address of a site"),
        ('[[page]]\nof = "absent"', "about.toml:2: there is no such folder"),
    ],
)
def test_mistakes_in_the_operators_text(proctor, shared_run, tmp_path, about, complaint):
    write(tmp_path, {"about.toml": about})
    refusal = proctor("report", shared_run, "--site", "site", "--about", "about.toml", status=2)
    assert complaint in refusal.stderr
    assert not (tmp_path / "site").exists()
