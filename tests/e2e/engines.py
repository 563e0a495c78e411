"""A Podman and a Docker of the tests' own, from the packages that ./check unpacks."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, wait_until, write

PACKAGES = BUILD / "engines"
SEARCH_PATH = "/usr/sbin:/usr/bin"


def own_cgroups():
    """This process's folder in each hierarchy."""
    mounts = [line.split() for line in Path("/proc/self/mountinfo").read_text().splitlines()]
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        for fields in mounts:
            is_old = fields[-3] == "cgroup" and controllers.split(",")[0] in fields[-1].split(",")
            if is_old or (fields[-3] == "cgroup2" and not controllers):
                yield Path(fields[4]) / Path(group).relative_to(fields[3])


def remove_cgroup(folder):
    for child in folder.iterdir():
        if child.is_dir():
            remove_cgroup(child)

    def is_gone():
        # It is busy until its processes have ended.
        with contextlib.suppress(OSError):
            folder.rmdir()
        return not folder.exists()

    wait_until(is_gone)


@contextlib.contextmanager
def child_cgroups():
    """Gives the shell commands that join them."""
    with contextlib.ExitStack() as made:
        joining = ""
        for parent in own_cgroups():
            child = parent / f"engines-{os.getpid()}"
            child.mkdir()
            made.callback(remove_cgroup, child)
            for name in ("cpuset.cpus", "cpuset.mems"):
                if (child / name).exists():
                    (child / name).write_text((parent / name).read_text())
            joining += f"echo $$ >{child}/cgroup.procs\n"
        yield joining


class Engines:
    def __init__(self, state, joining, pid):
        self.state = state
        inside = f"#!/bin/sh\n{joining}exec nsenter --target {pid} --mount --cgroup --net --pid"
        # Everything in there is root's, and would be found by no ordinary user.
        self.enter = write(state, {"enter": f'{inside} --wd="$PWD" "$@"\n'}) / "enter"
        cleared = f"env -i PATH={SEARCH_PATH} HOME={state}"
        podman = "/usr/bin/podman --storage-driver vfs --runtime runc --events-backend none"
        podman += " --cgroup-manager cgroupfs"
        programs = {
            "docker": f"{self.enter} {cleared} docker --host unix://{state}/docker.sock",
            "podman": f"{self.enter} {cleared} {podman} --root {state}/podman",
            "rootless/podman": podman,
        }
        for name, command in programs.items():
            write(state / "bin", {name: f'#!/bin/sh\nexec {command} "$@"\n'})
        for program in (self.enter, *(state / "bin" / name for name in programs)):
            program.chmod(0o755)
        self.path = f"{state}/bin:{os.environ['PATH']}"

    def __call__(self, engine, *arguments, check=True):
        command = [self.state / "bin" / engine, *arguments]
        ran = subprocess.run(command, env={"PATH": self.path}, capture_output=True, text=True)
        assert ran.returncode == 0 or not check, ran.stderr
        return ran.stdout

    def containers(self, engine):
        return self(engine, "ps", "--all", "--quiet").split()


@contextlib.contextmanager
def start_engines(storage="vfs", packages=PACKAGES):
    assert os.geteuid() == 0, "the engines need root"
    assert packages.is_dir(), "./check unpacks the engines"
    namespaces = "--mount --cgroup --net --pid --fork --kill-child --mount-proc"
    script = Path(__file__).with_suffix(".sh")
    with tempfile.TemporaryDirectory() as name, child_cgroups() as joining:
        state = Path(name)
        state.chmod(0o755)
        start = f"{joining}exec unshare {namespaces} bash {script} {packages} {state} {storage}"
        start += f" 2>{state}/log"
        with subprocess.Popen(["sh", "-c", start], env={"PATH": SEARCH_PATH}) as holder:
            try:
                wait_until(lambda: (state / "docker.sock").exists() or holder.poll() is not None)
                assert holder.poll() is None, (state / "log").read_text()
                pid = Path(f"/proc/{holder.pid}/task/{holder.pid}/children").read_text().strip()
                yield Engines(state, joining, pid)
            finally:
                holder.kill()
