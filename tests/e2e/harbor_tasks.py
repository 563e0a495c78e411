"""Small Harbor tasks, on a base image that the tests build."""

from engines import PACKAGES
from harness import write

BASE = "localhost/harbor-base"
BASE_DOCKERFILE = """FROM scratch
COPY busybox /bin/
RUN ["/bin/busybox", "--install", "-s", "/bin"]
RUN printf '#!/bin/sh\\nexec sh "$@"' >/bin/bash && chmod +x /bin/bash && mkdir -p /etc /app \\
 && echo dev:x:1500:1600::/home/dev:/bin/sh >/etc/passwd && echo root:x:0:0::/root: >>/etc/passwd
ENV FROM_IMAGE=yes
WORKDIR /app
"""
ON_BASE = f'[environment]\ndocker_image = "{BASE}"\n'
SOLVE = "echo hello >greeting"
GREETED = '[ "$(cat /app/greeting)" = hello ]'


def write_base(folder):
    (busybox,) = PACKAGES.glob("usr/bin/busybox")
    write(folder, {"Dockerfile": BASE_DOCKERFILE, "busybox": busybox.read_bytes()})
    (folder / "busybox").chmod(0o755)


def build_base(engines, folder, engine="podman"):
    write_base(folder)
    limits = ["--ulimit=nofile=1024:1024", "--ulimit=nproc=4096:4096"] * (engine == "podman")
    engines(engine, "build", "--network=host", *limits, "--tag", BASE, folder)


def write_failing_engines(folder):
    for name in ("podman", "docker"):
        (write(folder, {name: "#!/bin/sh\nexit 1\n"}) / name).chmod(0o755)
    return folder


def rewarding(condition):
    return f"#!/bin/sh\n! {{ {condition}; }}\necho $? >/logs/verifier/reward.txt\n"


def harbor_task(folder, settings=ON_BASE, *, test=GREETED, solve=SOLVE, files=None):
    usual = {
        "task.toml": settings,
        "instruction.md": "Write hello in /app/greeting.\n",
        "tests/test.sh": rewarding(test),
        "solution/solve.sh": f"#!/bin/sh\n{solve}\n",
    }
    return write(folder, usual | (files or {}))


def by_agent(run):
    return {trial["agent"]: trial for trial in run.trials}


def verifier(trial):
    return trial["checks"][-1]["evidence"]["verifier"]
