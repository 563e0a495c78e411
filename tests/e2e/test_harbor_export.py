"""Runs and tasks, written for Harbor; and ATIF trajectories."""

import json
import shutil
import subprocess
import tomllib

import pytest

from agents import LOOP
from harness import (
    BUGGY,
    COMMAND_CHECK,
    FIX,
    FIXED,
    Proctor,
    diff,
    files_holding,
    make_agent,
    make_task,
    write,
)

HIDDEN = "from calc import double\n\n\ndef test_three():\n    assert double(3) == 6, 'unseen'\n"
TESTS_CHECK = '[[check]]\nkind = "tests"\nname = "hidden"\nrunner = "pytest"\n'
TRAJECTORY = {
    "schema_version": "ATIF-v1.7",
    "agent": {"name": "cloud", "version": "1"},
    "steps": [{"step_id": 1, "source": "agent", "message": "Done."}],
}


def read(path):
    return json.loads(path.read_text())


def reward_for(proctor, task, script):
    """Does what the Dockerfile and Harbor do, with this machine's programs for the image's."""
    root = write(proctor.fresh("container"), {"logs/agent/empty": "", "tmp/empty": ""})
    shutil.copytree(task / "environment/proctor/workspace", root / "workspace", symlinks=True)
    sandbox = ["bwrap", "--unshare-all", "--bind", root, "/", "--dev", "/dev", "--proc", "/proc"]
    for folder in ("/usr", "/bin", "/lib", "/lib64", "/etc"):
        sandbox += ["--ro-bind-try", folder, folder]
    sandbox += ["--ro-bind", task / "environment/proctor", "/context", "--chdir", "/workspace"]
    for name in ("tests", "solution"):
        sandbox += ["--ro-bind", task / name, f"/{name}"]
    variables = {"PATH": "/usr/bin:/bin", "GIT_CONFIG_SYSTEM": "/tmp/git", "HOME": "/tmp"}
    steps = f"set -e; sh /context/setup.sh; ({script}\n); /tests/test.sh"
    ran = subprocess.run(
        [*sandbox, "sh", "-c", steps], env=variables, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return int((root / "logs/verifier/reward.txt").read_text())


def handing_in(file):
    command = "git apply" if file.suffix == ".patch" else "cat >/logs/agent/answer.txt"
    return f"{command} <<'END_OF_WORK'\n{file.read_text()}END_OF_WORK"


@pytest.fixture(scope="module")
def starters(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starters")
    proctor = Proctor(folder, folder / "cache")
    proctor("init", "pack")
    structure = tomllib.loads((folder / "pack/refactor/task.toml").read_text())["check"][1]["name"]
    proctor("export", "harbor", "pack", "-o", "out", "--leave-out", structure)
    return folder


@pytest.mark.parametrize("kind", ["fix", "feature", "refactor", "tests", "question"])
def test_an_exported_task_passes_its_oracle_and_fails_wrong_work(proctor, starters, kind):
    task = starters / "out" / kind
    assert reward_for(proctor, task, "/solution/solve.sh") == 1
    (wrong,) = (starters / "pack" / kind / "wrong").iterdir()
    assert reward_for(proctor, task, handing_in(wrong)) == 0
    if kind != "refactor":
        assert reward_for(proctor, task, "true") == 0


def test_hidden_files_stay_under_tests_and_the_runners_files_are_put_back(proctor, tmp_path):
    settings = """
    [environment]
    setup = "echo 6 >made"
    network = ["example.com:443"]
    variables = { GREETING = 'say "$HOME"' }
    [limits]
    timeout = "2m"
    turns = 5
    [patch]
    forbid = ["notes.txt"]
    [[check]]
    kind = "answer"
    name = "made"
    file = "made"
    matches = '^6\\n$'
    json_schema = { type = "integer" }
    """
    task = make_task(
        tmp_path / "task", settings + TESTS_CHECK, files={"hidden/test_calc.py": HIDDEN}
    )
    (said,) = proctor.json("export", "harbor", task, "-o", "out")["tasks"]
    out = tmp_path / "out"
    assert "nothing enforces the limits on turns" in said["laxer"]
    assert "the agent may reach any port of example.com" in said["laxer"]
    assert files_holding("unseen", out) == [str(out / "tests/hidden/test_calc.py")]
    assert files_holding("n + n", out) == [str(out / "solution/reference.patch")]
    assert not (out / "environment/proctor/workspace/made").exists()
    assert r'ENV GREETING="say \"\$HOME\""' in (out / "environment/Dockerfile").read_text()
    config = tomllib.loads((out / "task.toml").read_text())
    assert config["agent"] == {
        "timeout_sec": 120,
        "network_mode": "allowlist",
        "allowed_hosts": ["example.com"],
    }
    assert config["verifier"]["network_mode"] == "no-network"
    said = proctor("export", "harbor", task, "-o", "open", "--open-network", "--image", "own:1")
    assert "can reach the whole network" in said.stdout
    assert "network" not in (tmp_path / "open/task.toml").read_text()
    assert (tmp_path / "open/environment/Dockerfile").read_text().startswith("FROM own:1\n")

    assert reward_for(proctor, out, f"{FIX}; echo 'def test_mine(): 1 / 0' >test_mine.py") == 1
    hook = "import calc; calc.double = lambda n: 6"
    for script in (f"echo '{hook}' >conftest.py", f"{FIX}; touch notes.txt", f"{FIX}; echo >>made"):
        assert reward_for(proctor, out, script) == 0


def test_the_verifier_gives_tests_the_ids_that_proctor_does(proctor, tmp_path):
    reports = {
        "tap": "ok 1 - a \\# b\n  ---\n  ok 9 - said\n  ...\n"
        "    ok 1 - inner\nok 2 - outer\nok 3 # SKIP\n",
        "junit": '<testsuite name="s"><testcase classname="test" name="a"/><testcase classname="c"'
        ' name="b"><failure/></testcase><testcase name="d" status="notrun"/></testsuite>',
        "go": '{"Action":"pass","Package":"p","Test":"TestA/x"}\n{"Action":"fail","Package":"p"}\n',
        "cargo": "     Running unittests src/lib.rs (target/debug/deps/cart-01ab)\n"
        '{ "type": "test", "name": "a (line 7)", "event": "ok" }\n',
        "jest": '{"testResults": [{"name": "/workspace/a.js", "assertionResults":'
        ' [{"ancestorTitles": ["s"], "title": "t", "status": "passed"}]}]}',
    }
    check = (
        '[[check]]\nkind = "tests"\nname = "{0}"\nreport = "{0}"\nrun = "cp {0} $PROCTOR_REPORT"\n'
    )
    hidden = {f"hidden/{form}": text for form, text in reports.items()}
    task = make_task(tmp_path / "task", "".join(map(check.format, reports)), files=hidden)
    proctor("export", "harbor", task, "-o", "out")
    assert reward_for(proctor, tmp_path / "out", "true") == 1
    for form in reports:
        write(tmp_path / "out/tests/hidden", reports | {form: "[]"})
        assert reward_for(proctor, tmp_path / "out", "true") == 0


def test_what_harbor_cannot_express_is_refused_by_name_and_the_rest_goes_on(proctor, tmp_path):
    refused = {
        "services": '[[environment.services]]\nstart = "sleep 9"\nready = "true"\n' + COMMAND_CHECK,
        "max_memory": COMMAND_CHECK + 'max_memory = "1GiB"\n',
        "Python": COMMAND_CHECK
        + "[[check]]\nkind = 'answer'\nname = 'a'\nfile = 'calc.py'\nmatches = '\\pL'\n",
    }
    for name, settings in (refused | {"plain": COMMAND_CHECK}).items():
        make_task(tmp_path / "pack" / name, settings)
    account = proctor.json("export", "harbor", "pack", "-o", "out")
    assert {it["task"] for it in account["tasks"] if it["task"] in (it["refusal"] or "")} == set(
        refused
    )
    assert [it.name for it in (tmp_path / "out").iterdir()] == ["plain"]
    assert "services" in proctor("export", "harbor", "pack/services", "-o", "none", status=2).stdout
    assert not (tmp_path / "none").exists()
    proctor("export", "harbor", "pack", "-o", "out", status=2)


def test_a_run_becomes_a_job(proctor, providers, task, tmp_path):
    model = providers.script(LOOP.runs(FIX) + LOOP.ends("Mended."))
    LOOP.equip(proctor)
    crashing = make_agent(tmp_path / "agent", "exit 7", name="crashing")
    run = proctor.run(
        task, "-a", "loop", "--upstream", model.url, "-a", crashing, "-a", "reference"
    )
    proctor("strike", run.path, "task", "-a", "reference", "--reason", "It leaked")
    said = proctor.json("export", "harbor", run.path, "-o", "jobs/one")
    assert (said["trials"], said["trajectories"], len(said["notes"])) == (3, 3, 1)

    job = tmp_path / "jobs/one"
    trials = {read(it)["agent_info"]["name"]: it.parent for it in job.glob("*/result.json")}
    results = {name: read(folder / "result.json") for name, folder in trials.items()}
    assert results["loop"]["verifier_result"] == {"rewards": {"reward": 1}}
    assert results["loop"]["agent_result"]["n_input_tokens"] == 200
    assert "n + n" in (trials["loop"] / "artifacts/patch.diff").read_text()
    proctor("validate", trials["loop"] / "agent/trajectory.json")
    assert results["crashing"]["exception_info"]["exception_type"] == "NonZeroAgentExitCodeError"
    assert (trials["crashing"] / "verifier/reward.txt").read_text() == "0\n"
    # A void trial is no zero.
    assert "verifier_result" not in results["reference"]
    assert not (trials["reference"] / "verifier/reward.txt").exists()
    stats = read(job / "result.json")["stats"]
    assert (stats["n_completed_trials"], stats["n_errored_trials"], stats["n_output_tokens"]) == (
        3,
        2,
        20,
    )
    assert stats["evals"]["reference__adhoc"]["metrics"] == []
    proctor("export", "harbor", run.path, "-o", job, status=2)


def test_a_harbor_tasks_own_rewards_are_kept(proctor, task, tmp_path):
    run = proctor.run(task, "-a", "reference", "-a", "nothing")
    for file in run.path.glob("trials/*/*/*/trial.json"):
        trial = read(file)
        record = {"rewards": {"speed": 0.5, "style": 1}, "mode": "shared", "network": "none"}
        trial["checks"][0]["evidence"]["verifier"] = record | {"visits": []}
        file.write_text(json.dumps(trial))
    proctor("export", "harbor", run.path, "-o", "job")
    evals = read(tmp_path / "job/result.json")["stats"]["evals"]
    assert evals["reference__adhoc"]["metrics"] == [{"speed": 0.5, "style": 1}]
    # It is incomplete.
    assert evals["nothing__adhoc"]["metrics"] == [{"speed": 0, "style": 0}]
    assert len(list(tmp_path.glob("job/*/verifier/reward.json"))) == 2


def test_outside_work_brings_its_trajectory(proctor, task, tmp_path):
    broken = TRAJECTORY | {"steps": [TRAJECTORY["steps"][0] | {"step_id": 2}]}
    files = {"good.json": json.dumps(TRAJECTORY), "broken.json": json.dumps(broken)}
    write(tmp_path, files)
    verdicts = proctor.json("validate", "good.json", "broken.json", status=1)["trajectories"]
    assert [it["problems"] for it in verdicts] == [[], ["$.steps[0].step_id must be 1"]]

    into = ["--into", "run", "--as", "cloud", "--trajectory"]
    assert (
        "step_id"
        in proctor("grade", task, "--dir", task / "repo", *into, "broken.json", status=2).stderr
    )
    assert not (tmp_path / "run").exists()
    for code in (FIXED, BUGGY + "# no\n", BUGGY + "# nor\n"):
        proctor.grade(task, diff({"calc.py": BUGGY}, {"calc.py": code}), *into, "good.json")
    next(tmp_path.glob("run/trials/*/*/3.1/trajectory.json")).write_text(files["broken.json"])
    said = proctor.json("export", "harbor", "run", "-o", "job")
    assert "not valid ATIF" in said["notes"][0]
    assert [read(it) for it in tmp_path.glob("job/*/agent/trajectory.json")] == [TRAJECTORY] * 2
    (stats,) = read(tmp_path / "job/result.json")["stats"]["evals"].values()
    assert stats["metrics"] == [{"mean": pytest.approx(1 / 3)}]
    assert stats["pass_at_k"] == {"2": pytest.approx(2 / 3)}
