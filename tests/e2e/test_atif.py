"""Trajectories in ATIF v2: checked, converted, and given with outside work."""

import json

from harness import BUGGY, FIXED, diff, write


def event(number, **fields):
    stamped = {"event_id": f"e{number}", "timestamp": f"2026-12-01T10:00:0{number}Z"} | fields
    return {"type": "event", "trajectory_id": "t", "event": stamped}


def command(number, line):
    return event(
        number, action={"action_id": f"c{number}", "name": "bash", "arguments": {"command": line}}
    )


RECORDS = [
    {"type": "meta", "meta": {"schema_version": "ATIF-v2.0", "document_type": "events"}},
    event(1, trajectory={"agent": {"name": "cloud"}}),
    event(2, step={"source": "user", "content": [{"text": "Mend it, naïvely."}]}),
    command(3, "cat calc.py"),
    event(4, branch={"after_event_id": "e2"}),
    command(5, "pytest"),
    event(6, action={"action_id": "c5", "output": [{"text": "1 passed"}]}),
]
EVENTS = "".join(json.dumps(it, ensure_ascii=False) + "\n" for it in RECORDS)
TORN = EVENTS + '{"type": "event", "traj'


def test_events_are_checked_and_converted(proctor, tmp_path):
    write(tmp_path, {"run.atif-e.jsonl": EVENTS, "torn.jsonl": TORN})
    verdicts = proctor.json("validate", "run.atif-e.jsonl", "torn.jsonl", status=1)["trajectories"]
    assert [it["valid"] for it in verdicts] == [True, False]
    assert verdicts[1]["problems"][0].startswith("line 8")

    said = proctor.json("import", "atif", "run.atif-e.jsonl", "-o", "out/run.atif.jsonl")
    assert said == {"file": "out/run.atif.jsonl", "notes": []}
    rows = [json.loads(it) for it in (tmp_path / said["file"]).read_text().splitlines()]
    steps = [(it["trajectory_id"], it["step"]["step_id"]) for it in rows if it["type"] == "step"]
    assert steps == [("t", 1), ("t", 2), ("t#retry-1", 2)]
    proctor("import", "atif", said["file"], "-o", "replay.json")
    proctor("validate", said["file"], "replay.json")

    (tmp_path / "é 16.jsonl").write_bytes(f"\n{EVENTS}\n".replace("\n", "\r\n").encode("utf-16"))
    proctor("import", "atif", "é 16.jsonl", "-o", "same.json")
    assert (tmp_path / "same.json").read_text() == (tmp_path / "replay.json").read_text()


def test_a_conversion_that_cannot_be_made_writes_nothing(proctor, tmp_path):
    write(tmp_path, {"run.jsonl": EVENTS, "bad.jsonl": EVENTS.replace('"user"', '"cat"')})
    proctor("import", "atif", "run.jsonl", "-o", "v1.json")
    for file, output, cause in [
        ("bad.jsonl", "new.json", "line 3: $.event.step.source must be"),
        ("run.jsonl", "run.jsonl", "exists already"),
        ("run.jsonl", "new", "which form to write"),
        ("v1.json", "new.jsonl", "this is in ATIF v1"),
    ]:
        assert cause in proctor("import", "atif", file, "-o", output, status=2).stderr
    assert not list(tmp_path.glob("new*"))
    assert (tmp_path / "run.jsonl").read_text() == EVENTS


def test_outside_work_may_bring_a_stream_that_a_crash_cut(proctor, task, tmp_path):
    write(
        tmp_path,
        {"torn.jsonl": TORN, "fix.patch": diff({"calc.py": BUGGY}, {"calc.py": FIXED}).decode()},
    )
    into = ["--into", "run", "--as", "cloud", "--trajectory", "torn.jsonl"]
    said = proctor("grade", task, "--patch", "fix.patch", *into).stderr
    assert "warning: torn.jsonl: line 8" in said
    (folder,) = tmp_path.glob("run/trials/*/cloud/1.1")
    assert (folder / "trajectory.given.jsonl").read_text() == TORN
    steps = json.loads((folder / "trajectory.json").read_text())["steps"]
    assert [it["extra"]["conversation"] for it in steps] == [1, 2, 1]
    assert steps[2]["observation"]["results"][0]["content"] == "1 passed"
    assert proctor.json("export", "harbor", "run", "-o", "job")["trajectories"] == 1
