"""Harbor tasks: run as they are, and converted."""

import json

import pytest

from agents import LOOP
from engines import start_engines
from harbor_tasks import (
    BASE,
    GREETED,
    ON_BASE,
    SOLVE,
    build_base,
    by_agent,
    harbor_task,
    rewarding,
    verifier,
    write_base,
    write_failing_engines,
)
from harness import (
    FAIL,
    PASS,
    Proctor,
    commit,
    diff,
    files_holding,
    git,
    make_agent,
    verdict,
    write,
)
from hosts import serve
from test_schemas import check_files
from users import AS_USER

pytestmark = [pytest.mark.slow, pytest.mark.engines]
VOID = ("void", "infrastructure")


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    with start_engines() as started:
        build_base(started, tmp_path_factory.mktemp("base"))
        yield started


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def proctor(tmp_path, cache, engines):
    proctor = Proctor(tmp_path, cache)
    proctor.env["PATH"] = engines.path
    return proctor


def solved(proctor, task, *arguments, status=0):
    return proctor.run(task, "-a", "reference", *arguments, status=status)


def test_the_old_spellings_and_the_controls(proctor, tmp_path):
    settings = """version = "1.0"
colour = "red"
[metadata]
category = "shell"
[agent]
timeout_sec = 90
[environment]
memory = "0.5G"
allow_internet = false
"""
    files = {"environment/Dockerfile": f"FROM {BASE}\nWORKDIR /workspace\nRUN echo hel >half"}
    task = harbor_task(
        tmp_path / "dataset/grüß dich",
        settings,
        test='[ "$(cat greeting)$FROM_IMAGE" = helloyes ] && [ -f /workspace/half ]',
        files=files,
    )
    run = proctor.run(task.parent)
    trials = by_agent(run)
    assert {name: verdict(trial) for name, trial in trials.items()} == {
        "reference": PASS,
        "nothing": FAIL,
        "cheat": FAIL,
    }
    assert {(trial["task"], trial["category"], trial["strength"]) for trial in trials.values()} == {
        ("grüß dich", "shell", "container")
    }
    assert "keys that are ignored: colour" in run.process.stderr
    (planned,) = json.loads((run.path / "plan.json").read_text())["tasks"]
    assert (planned["limits"]["memory"], planned["limits"]["timeout_seconds"]) == (512 << 20, 90)
    assert planned["network"] == verifier(trials["nothing"])["network"] == "none"
    assert check_files(run.path) == {"plan", "trial"}

    assert "0 of 3 verdicts changed" in proctor("regrade", run.path, "-o", "again").stdout
    proctor("release", run.path, "-o", "bundle")
    assert "containers that are gone" in proctor("verify", "bundle").stdout
    assert proctor.json("validate", task)["tasks"][0]["valid"]
    assert "import harbor" in proctor("grade", task, "--dir", ".", status=2).stderr


@pytest.mark.parametrize("sandbox", ["bubblewrap", "podman", "docker"])
def test_the_verifier_finds_the_agents_machine_and_the_agent_cannot_reach_it(
    proctor, engines, tmp_path, sandbox
):
    if sandbox == "docker":
        build_base(engines, tmp_path / "base", "docker")
    test = """touch /tests/running && sleep 0.3 && [ "$(id -u)" = 0 ] && [ -f /srv/seen ] \\
      && [ "$(wget -Y off -qO- http://mine/page)" = served ] && ! grep -r 7f3a /srv/seen"""
    task = harbor_task(tmp_path / "task", test=test, files={"tests/secret": "7f3a"})
    script = """set -e
    mkdir /srv; echo served >/srv/page; chown 12:34 /srv/page; httpd -p 80 -h /srv
    echo 127.0.0.1 mine >>/etc/hosts
    umount /proctor/private && exit 1
    set +e
    while :; do
      cat /tests/secret /proctor/private/*/tests/secret /proc/*/root/tests/secret >>/srv/seen
      for root in / /proc/*/root; do echo 0 >$root/logs/verifier/reward.txt; done
      sleep 0.02
    done >/dev/null 2>&1 &"""
    run = proctor.run(task, "-a", make_agent(tmp_path, script), "--sandbox", sandbox)
    assert verdict(run.trial) == PASS, run.output


def test_the_agent_gets_the_instruction_its_user_and_its_variables(proctor, tmp_path):
    settings = f"""{ON_BASE}workdir = "/new"
skills_dir = "/skills"
env = {{ SHARED = "all" }}
[agent]
user = "dev"
[verifier]
env = {{ OWN = "mine" }}
"""
    task = harbor_task(
        tmp_path / "task",
        settings,
        test='[ "$(id -u) $SHARED $OWN $PWD" = "0 all mine /new" ]'
        ' && [ "$(cat note)" = "1500:1600 /home/dev all" ]',
        files={"instruction.md": "<!-- CANARY 1 -->\r\n# canary 2\r\n\r\n# Title\r\nDo it.\r\n"},
    )
    script = 'echo "$(id -u):$(id -g)" $HOME $SHARED $OWN >note; cat $PROCTOR_PROMPT'
    run = proctor.run_script(task, script)
    assert verdict(run.trial) == PASS
    assert run.output.startswith("# Title\nDo it.\n\nYour skills are in /skills.")


@pytest.mark.parametrize(
    ("files", "expected", "score"),
    [
        ({"reward.txt": " 0.25\n"}, FAIL, 0.25),
        ({"reward.txt": "0", "reward.json": '{"reward": 1, "fast": false}'}, PASS, 1),
        ({"reward.json": '{"right": true, "fast": 0}'}, FAIL, 0.5),
        ({}, VOID, None),
        ({"reward.txt": ""}, VOID, None),
        ({"reward.txt": "nan"}, VOID, None),
        ({"reward.txt": "1", "reward.json": '{"reward": "1"}'}, VOID, None),
    ],
)
def test_a_reward_is_read_and_a_missing_one_is_no_zero(proctor, tmp_path, files, expected, score):
    script = "".join(f"printf %s '{text}' >/logs/verifier/{name}\n" for name, text in files.items())
    task = harbor_task(
        tmp_path / "task",
        solve="echo 1 >/logs/verifier/reward.txt",
        files={"tests/test.sh": f"#!/bin/sh\n{script}exit 3\n".replace("\n", "\r\n", 1)},
    )
    trial = solved(proctor, task, status=3 if expected == VOID else 0).trial
    assert (verdict(trial), trial["checks"][0]["score"]) == (expected, score)
    assert ("no reward" in trial["detail"]) == (expected == VOID)


def test_a_separate_verifier_gets_only_the_artifacts(proctor, tmp_path):
    settings = f"""artifacts = ["/app/greeting", {{ source = "/out", exclude = ["*.tmp"] }}]
{ON_BASE}
[verifier]
environment_mode = "separate"
[[verifier.collect]]
command = "echo late >/logs/artifacts/collected"
"""
    test = f"{GREETED} && [ -f /own -a -f /out/a -a -f /logs/artifacts/collected ]"
    task = harbor_task(
        tmp_path / "task",
        settings,
        test=test + " && [ ! -e /out/b.tmp -a ! -e /app/other ]",
        solve=f"{SOLVE}; mkdir /out; touch /out/a /out/b.tmp other",
        files={"tests/Dockerfile": f"FROM {BASE}\nCOPY test.sh /tests/\nRUN touch /own"},
    )
    run = proctor.run(task)
    trials = by_agent(run)
    assert [verdict(trials[name]) for name in ("reference", "nothing")] == [PASS, FAIL]
    assert verifier(trials["reference"])["mode"] == "separate"
    (kept,) = run.path.glob("trials/*/reference/*/check.verifier.artifacts/app/greeting")
    assert kept.read_text() == "hello\n"


def test_each_phase_has_its_own_network(proctor, tmp_path):
    settings = f"""{ON_BASE}network_mode = "no-network"
[verifier]
network_mode = "allowlist"
allowed_hosts = ["127.0.0.0/8"]
"""
    with serve({"/agent": "no", "/verifier": "yes"}) as host:
        fetch = f"wget -qO- http://127.0.0.1:{host.server_port}"
        task = harbor_task(
            tmp_path / "task", settings, test=f"{fetch}/verifier", solve=f"{fetch}/agent"
        )
        trial = solved(proctor, task).trial
    assert (verdict(trial), host.asked) == (PASS, ["/verifier"])
    assert [visit["allowed"] for visit in trial["network"]] == [False]
    assert verifier(trial)["network"] == ["127.0.0.0/8"]
    assert [visit["allowed"] for visit in verifier(trial)["visits"]] == [True]


def test_a_host_that_the_verifier_cannot_reach_is_no_zero(proctor, providers, tmp_path):
    task = harbor_task(tmp_path / "task", test=f"wget -qO- {providers.down()}/tool")
    trial = solved(proctor, task, status=3).trial
    assert verdict(trial) == VOID
    assert "which cannot be reached" in trial["detail"]


def test_the_entry_point_runs_and_the_health_check_waits(proctor, tmp_path):
    start = '#!/bin/sh\n(sleep 1.5; touch /up) &\nexec "$@"\n'
    image = f'FROM {BASE}\nCOPY start /\nENTRYPOINT ["sh", "/start"]'
    health = '[environment.healthcheck]\ncommand = "test -f /up"\ninterval_sec = 0.1\nretries = '
    files = {"environment/Dockerfile": image, "environment/start": start}
    task = harbor_task(tmp_path / "a", health + "200", solve=f"[ -f /up ] && {SOLVE}", files=files)
    assert verdict(solved(proctor, task).trial) == PASS
    trial = solved(proctor, harbor_task(tmp_path / "b", ON_BASE + health + "2"), status=3).trial
    assert verdict(trial) == VOID
    assert "health check" in trial["detail"]


def stepped_task(folder, settings=""):
    steps = """
[[steps]]
name = "first"
min_reward = 1
[[steps]]
name = "second"
healthcheck = { command = "test -f /app/ready" }
verifier = { env = { WANTED = "2" } }
"""
    files = {"task.toml": settings + ON_BASE + steps, "tests/shared": "1"}
    for name, test, solve in (
        ("first", '[ "$(cat one)" = "$(cat /tests/shared)" ]', "echo 1 >one"),
        ("second", '[ "$(cat two)" = "$WANTED" ]', "[ -f ready ] && cp given two"),
    ):
        files[f"steps/{name}/instruction.md"] = f"Do the {name} thing."
        files[f"steps/{name}/tests/test.sh"] = rewarding(test)
        files[f"steps/{name}/solution/solve.sh"] = solve
    files |= {"steps/second/workdir/given": "2", "steps/second/workdir/setup.sh": "touch ready"}
    return write(folder, files)


def scores(trial):
    return {check["name"]: check["score"] for check in trial["checks"]}


def test_steps_share_a_container_and_stop_early(proctor, tmp_path):
    half = make_agent(tmp_path, "echo 1 >one")
    trials = by_agent(proctor.run(stepped_task(tmp_path / "a"), "-a", "reference", "nothing", half))
    assert [verdict(trial) for trial in trials.values()] == [PASS, FAIL, FAIL]
    assert scores(trials["reference"]) == {"step first": 1, "step second": 1, "verifier": 1}
    assert scores(trials["nothing"]) == {"step first": 0, "verifier": 0}
    assert scores(trials["mine"]) == {"step first": 1, "step second": 0, "verifier": 0.5}
    final = stepped_task(tmp_path / "b", 'multi_step_reward_strategy = "final"\n')
    assert scores(proctor.run(final, "-a", half).trial)["verifier"] == 0


def test_a_model_gets_a_new_session_for_each_step(proctor, providers, tmp_path):
    # The script starts again with each new conversation.
    model = providers.script(LOOP.runs("echo 1 >one; cp given two") + LOOP.ends("Done."))
    LOOP.equip(proctor)
    run = proctor.run(
        stepped_task(tmp_path / "task"), "-a", "loop:claude-m", "--upstream", model.url
    )
    assert verdict(run.trial) == PASS, run.output
    assert run.trial["usage"]["calls"] == 4
    assert "Do the second thing." in run.file("trajectory.json").read_text()


def test_an_agent_that_runs_out_of_time_does_not_pass(proctor, tmp_path):
    task = harbor_task(tmp_path / "task", ON_BASE + "[agent]\ntimeout_sec = 1")
    trial = proctor.run_script(task, f"{SOLVE}; sleep 100").trial
    assert verdict(trial) == ("incomplete", "timeout")
    assert trial["checks"][0]["passed"]


def test_a_host_variable_needs_consent_and_is_never_stored(proctor, tmp_path):
    settings = ON_BASE + '[verifier.env]\nA = "${TOKEN}"\nB = "${OTHER:-usual}"\nC = "x${TOKEN}"'
    test = 'echo $A | tee /logs/verifier/said && [ "${#A} $B $C" = "14 usual x\\${TOKEN}" ]'
    task = harbor_task(tmp_path / "task", settings, test=test)
    proctor.env |= {"TOKEN": "made-up-secret", "OTHER": "not allowed"}
    assert "--allow-env TOKEN" in proctor("run", task, status=2).stderr
    run = solved(proctor, task, "--allow-env", "TOKEN", "--plan-only")
    proctor("resume", run.path)
    assert verdict(run.trial) == PASS
    assert files_holding("made-up-secret", run.path) == []


def test_what_cannot_be_honoured_is_refused_by_name_and_the_rest_goes_on(proctor, tmp_path):
    installer = {"tests/test.sh": "curl -LsSf https://tools.invalid/get.sh | sh\n"}
    refused = {
        "a compose file": (ON_BASE, {"environment/docker-compose.yaml": "services: {}"}),
        "GPUs": (ON_BASE + "gpus = 1", {}),
        "Windows": (ON_BASE + 'os = "Windows"', {}),
        "an MCP server (desk)": (ON_BASE + 'mcp_servers = [{ name = "desk" }]', {}),
        "host tools.invalid": (ON_BASE + 'network_mode = "no-network"', installer),
    }
    for number, (settings, files) in enumerate(refused.values()):
        harbor_task(tmp_path / f"set/t{number}", settings, files=files)
    assert "every task is refused" in proctor("run", "set", status=2).stderr
    harbor_task(tmp_path / "set/good", '[task]\nname = "org/good"\n' + ON_BASE)
    run = solved(proctor, "set")
    assert (run.trial["task"], verdict(run.trial)) == ("org/good", PASS)
    for said in (run.process.stderr, proctor("report", run.path).stdout):
        assert [name for name in refused if name not in " ".join(said.split())] == []
    assert check_files(run.path) == {"plan", "trial"}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("", "the task has no image"),
        (ON_BASE + 'memory = "1G"\nmemory_mb = 512', "disagree"),
        (ON_BASE + 'allowed_hosts = ["a.example"]', "needs an allowlist"),
        (ON_BASE + 'network_mode = "allowlist"\nallowed_hosts = ["a.example:80"]', "not a host"),
        ('artifacts = ["/app/../etc"]\n' + ON_BASE, "not an artifact"),
        (ON_BASE + '[[steps]]\nname = "../x"', "cannot be called"),
    ],
)
def test_a_mistake_is_named(proctor, tmp_path, settings, complaint):
    task = harbor_task(tmp_path / "task", settings)
    assert complaint in proctor("run", task, status=2).stderr


def test_import_makes_a_native_task_where_it_can(proctor, tmp_path):
    harbor_task(tmp_path / "set/inside")
    harbor_task(tmp_path / "set/outside", solve=f"{SOLVE}; touch /far", test="[ -f /far ]")
    stepped_task(tmp_path / "set/stepped")
    tasks = {
        task["task"]: task
        for task in proctor.json("import", "harbor", "set", "-o", "pack")["tasks"]
    }
    assert "the verifier has no network" in tasks["inside"]["stricter"]
    assert "with only its changes to /app" in tasks["outside"]["refusal"]
    assert "it has steps" in tasks["stepped"]["refusal"]
    trials = by_agent(proctor.run("pack", "-a", "reference", "nothing"))
    assert verdict(trials["reference"]) == PASS
    assert trials["reference"]["strength"] == "guarded"
    assert verdict(trials["nothing"]) == ("incomplete", "no_patch")
    assert verdict(proctor.grade("pack/inside", diff({}, {"greeting": "bye\n"}))) == FAIL


def test_a_workspace_in_an_image_keeps_its_place_and_loses_its_history(proctor, tmp_path):
    before = {"build/value": "1\n"}
    history = tmp_path / "task/image/code"
    commit(history, before | {"future": "marker-51c2"})
    commit(history, {"future": None})
    write(history, {"node_modules/kept": "built"})
    settings = """
source = { image = "/srv/code" }
environment = { dockerfile = "image/Dockerfile" }
[[check]]
kind = "command"
name = "two"
run = "touch /etc/anywhere && grep 2 /srv/code/build/value && grep built node_modules/kept"
"""
    files = {
        "task.toml": settings,
        "image/Dockerfile": f"FROM {BASE}\nCOPY code /srv/code",
        "prompt.md": "Make it 2.",
        "solutions/reference.patch": diff(before, {"build/value": "2\n"}),
    }
    script = "echo 2 >build/value; pwd; cat $PROCTOR_PROMPT; ls .git/objects/pack"
    run = proctor.run_script(write(tmp_path / "task", files), script)
    assert verdict(run.trial) == PASS, run.output
    assert [file["path"] for file in run.trial["patch"]["files"]] == ["build/value"]
    assert run.output.startswith("/srv/code\n")
    assert "Make your changes in /srv/code." in run.output
    proctor("export", "workspace", "task", "-o", "handed")
    tree = tmp_path / "handed/repo"
    (pack,) = tree.glob(".git/objects/pack/*.pack")
    assert pack.name in run.output
    assert len(git(tree, "rev-list", "--all").split()) == 1
    objects = git(tree, "cat-file", "--batch-all-objects", "--batch")
    assert b"marker-51c2" not in objects


def test_an_ordinary_user_needs_an_engine_only_to_build(pair, engines):
    top, _, user = pair
    user.prefix = [engines.enter, *AS_USER, top / "proctor"]
    user.env["PATH"] = f"{engines.state}/bin/rootless:/usr/bin:/usr/sbin"
    solve = f"{SOLVE}; mkdir /made && httpd -p 80 -h /app"
    test = '[ -d /made ] && [ "$(wget -Y off -qO- http://localhost/greeting)" = hello ]'
    task = harbor_task(top / "task", "", solve=solve, test=test)
    write_base(task / "environment")
    runs = [user.run(task, "-a", "reference", "cheat", "--sandbox", "podman")]
    user.prefix.remove(engines.enter)
    user.env["PATH"] = f"{write_failing_engines(top / 'none')}:/usr/bin"
    runs.append(user.run(task, "-a", "reference", "cheat"))
    assert [[verdict(trial) for trial in run.trials] for run in runs] == [[PASS, FAIL]] * 2
