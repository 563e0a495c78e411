"""Podman and Docker: as sandboxes, and as sources of environments."""

import os
import shutil
import signal
import subprocess
import uuid

import pytest

from bundles import RIGHT, digests, sealed_task
from engines import PACKAGES, start_engines
from harness import (
    BUILD,
    FIX,
    PASS,
    Proctor,
    files_holding,
    make_agent,
    make_task,
    processes_with,
    verdict,
    wait_until,
    write,
)
from hogs import CHECK, run_hogs
from hosts import serve
from systems import QUICK_SHARE
from users import AS_USER, results

pytestmark = [pytest.mark.slow, pytest.mark.engines]
each_engine = pytest.mark.parametrize("engine", ["podman", "docker"])

DOCKERFILE = """FROM scratch
COPY busybox /bin/
RUN ["/bin/busybox", "--install", "-s", "/bin"]
RUN printf '#!/bin/sh\\nexec sh "$@"' >/bin/bash && chmod +x /bin/bash && echo built >/note
ENV GREETING=hello
"""


@pytest.fixture(scope="module")
def engines():
    with start_engines() as started:
        yield started


@pytest.fixture
def proctor(proctor, engines):
    proctor.env["PATH"] = engines.path
    return proctor


@pytest.fixture
def image_folder(tmp_path):
    (busybox,) = PACKAGES.glob("usr/bin/busybox")
    folder = write(tmp_path / "image", {"Dockerfile": DOCKERFILE, "busybox": busybox.read_bytes()})
    (folder / "busybox").chmod(0o755)
    return folder


@each_engine
def test_the_conformance_suite_passes(engines, engine):
    variables = {"PATH": engines.path, "SANDBOX": engine}
    command = [BUILD / "sandbox_tests", "--gtest_filter=EverySandbox.*"]
    ran = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "[       OK ] EverySandbox" in ran.stdout
    assert engines.containers(engine) == []


def test_the_shipped_tasks_give_the_same_verdicts_in_all_three(warm_proctor, engines):
    warm_proctor.env["PATH"] = engines.path
    names = ("bubblewrap", "podman", "docker")
    runs = [
        warm_proctor.run(*QUICK_SHARE, "-a", "reference", "nothing", "--sandbox", name)
        for name in names
    ]
    assert results(runs[0]) == results(runs[1]) == results(runs[2])
    for name, run in zip(names, runs, strict=True):
        for trial in run.trials:
            assert trial["sandbox"] == name
            assert (verdict(trial) == PASS) == (trial["agent"] == "reference")


@each_engine
def test_hogs_are_held(proctor, tmp_path, engine):
    assert run_hogs(proctor, tmp_path, "--sandbox", engine)["memory"].startswith("cgroup v")
    assert not (proctor.folder / "oom").exists()


def test_an_ordinary_user_can_use_podman(pair, engines):
    top, _, user = pair
    user.prefix = [engines.enter, *AS_USER, top / "proctor"]
    user.env["PATH"] = f"{engines.state}/bin/rootless:/usr/bin:/usr/sbin"
    assert run_hogs(user, top / "hogs", "--sandbox", "podman")["memory"] == "watched"


@each_engine
def test_no_container_outlives_a_killed_run(proctor, engines, tmp_path, engine):
    marker = uuid.uuid4().hex
    with serve({}) as host:
        address = f"127.0.0.1:{host.server_port}"
        task = make_task(tmp_path / "task", f'[environment]\nnetwork = ["{address}"]\n{CHECK}')
        asks = f"python3 -c 'import urllib.request as web; web.urlopen(\"http://{address}/go\")'"
        agent = make_agent(tmp_path, f"{asks} || (exec -a {marker} sleep 100); {FIX}")
        arguments = ("run", task, "-a", agent, "-k", "1", "-o", "out", "--sandbox", engine)
        with proctor.start(*arguments) as process:
            wait_until(lambda: processes_with(marker))
            assert len(engines.containers(engine)) == 1
            os.kill(process.pid, signal.SIGKILL)
        wait_until(lambda: not processes_with(marker))
        host.pages["/go"] = ""
        proctor("resume", "out")
    (totals,) = proctor.json("report", "out")["agents"]
    assert totals["passed"] == 1
    assert engines.containers(engine) == []
    assert (
        f'"sandbox": "{engine}"' in next(tmp_path.glob("out/trials/*/*/*/trial.json")).read_text()
    )


@each_engine
def test_a_dockerfile_is_built_once_and_then_needs_no_engine(proctor, image_folder, engine):
    settings = f'[environment]\ndockerfile = "{image_folder}/Dockerfile"\n{CHECK}'
    task = make_task(proctor.fresh("task"), settings)
    builds = [proctor.start("env", "build", task, "--sandbox", engine) for _ in range(2)]
    logs = [build.communicate()[1] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], logs
    assert "".join(logs).count("building the environment") == 1

    proctor.env["PATH"] = os.environ["PATH"]
    run = proctor.run_script(task, f"cat /note; echo $GREETING; {FIX}")
    assert (verdict(run.trial), run.output) == (PASS, "built\nhello\n")
    assert (run.trial["sandbox"], run.trial["environment"]["kind"]) == ("bubblewrap", "dockerfile")


@each_engine
def test_an_image_is_used_and_a_failing_build_shows_its_log(proctor, engines, image_folder, engine):
    limits = ["--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024"]
    engines(engine, "build", "--network=none", *limits, "--tag=localhost/tiny", image_folder)
    write(image_folder, {"Dockerfile": DOCKERFILE + "RUN echo no such $GREETING; false\n"})
    environments = {
        "broken": f'dockerfile = "{image_folder}/Dockerfile"',
        "tiny": 'image = "localhost/tiny"',
    }
    for name, environment in environments.items():
        make_task(proctor.folder / "pack" / name, f"[environment]\n{environment}\n{CHECK}")
    agent = make_agent(proctor.folder, f"test -f /note && {FIX}")
    broken, tiny = proctor.run("pack", "-a", agent, "--sandbox", engine, status=3).trials
    assert (verdict(broken), verdict(tiny)) == (("void", "infrastructure"), PASS)
    assert "no such hello" in broken["detail"]
    assert engines.containers(engine) == []


def test_an_export_lets_a_user_with_no_network_repeat_a_run(proctor, image_folder, pair):
    top, _, user = pair
    write(proctor.home, {".npmrc": "//localhost/:_authToken=MARKER-token\n"})
    shutil.copytree(image_folder, top / "image")
    settings = """[environment]
dockerfile = "../image/Dockerfile"
setup = "grep -q MARKER ~/.npmrc && head -c 16 /dev/urandom | base64 >/deps/unique"
"""
    task = make_task(top / "task", settings + CHECK)
    install = 'install.run = "cat /proc/sys/kernel/random/uuid >unique"'
    agents = ("-a", make_agent(top, f"cat /deps/unique /client/unique; {FIX}", install), "nothing")
    here = proctor.run(task, *agents)
    proctor("env", "export", here.path, "-o", top / "whole")

    user.prefix = ["unshare", "--net", *user.prefix]
    write(top, {"cut": (top / "whole").read_bytes()[:-2000]})
    assert "copy it again" in user("env", "import", top / "cut", status=2).stderr
    assert user.json("env", "list")["entries"] == []
    user("env", "import", top / "whole")
    there = user.run(task, *agents)
    assert results(here) == results(there)
    assert (verdict(there.trials[0]), there.output) == (PASS, here.output)
    assert files_holding("MARKER-token", user.cache) == []


def test_a_bundle_with_its_environments_needs_no_network(proctor, image_folder, tmp_path):
    write(image_folder, {"Dockerfile": DOCKERFILE + "RUN head -c 8 /dev/urandom >/unique\n"})
    plain = '[environment]\ndockerfile = "../image/Dockerfile"\n'
    needs_it = '[[check]]\nkind = "command"\nname = "made"\nrun = "cat /deps/made"\n'
    set_up = sealed_task(tmp_path / "set-up", f'{plain}setup = "echo 1 >/deps/made"\n{needs_it}')
    agents = ("-a", make_agent(tmp_path, RIGHT), "nothing")
    run = proctor.run(set_up, sealed_task(tmp_path / "plain", plain), *agents)
    for name, *flags in [("bare",), ("whole", "--with-env"), ("again", "--with-env")]:
        proctor("release", run.path, "-o", name, *flags)
    assert digests(tmp_path / "whole") == digests(tmp_path / "again")

    stranger = Proctor(tmp_path, tmp_path / "empty-cache")
    stranger.prefix = ["unshare", "--net", *stranger.prefix]
    assert stranger.json("verify", "bare", status=2)["needs_network"] == ["build Dockerfile"]
    audit = stranger.json("verify", "whole")
    assert (audit["regraded"], audit["differences"], audit["needs_network"]) == (4, [], [])
    assert "what the set-up of set-up left" in " ".join(audit["not_checked"])
    assert stranger.json("env", "list")["entries"] == []

    # A workspace that needs no set-up is made anew, so a forged one proves nothing.
    for script in proctor.cache.glob("workspaces/*/tree/double.sh"):
        if (script.parents[1] / "description").read_text() == "plain":
            script.write_text("echo forged")
    proctor("release", run.path, "-o", "forged", "--with-env")
    assert digests(tmp_path / "whole") != digests(tmp_path / "forged")
    assert stranger.json("verify", "forged")["regraded"] == 4

    proctor.env["PROCTOR_CACHE"] = str(tmp_path / "third-cache")
    (difference,) = proctor.json("verify", "whole", "--rebuild")["differences"]
    assert f"the plan names {run.trials[0]['environment']['digest']}, and here" in difference
