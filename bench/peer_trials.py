"""The trivial trial in Harbor, in Inspect and by hand, on a Docker engine of our own."""

import functools
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import (
    CHECK,
    WORK,
    Figure,
    one_more,
    quietly,
    seconds_of,
    side_by_side,
    system_root,
    trials_in_turn,
    trivial_task,
)

from engines import Engines, start_engines
from harness import BUILD, Proctor, write

PEERS = (BUILD / "bench-peers").resolve()
IMAGE = "localhost/trivial"
# Without `init`, a stop waits ten seconds for a process that ignores its signal.
SERVICE = {"image": IMAGE, "init": True, "network_mode": "none"}


class Peers:
    """Each runs in the engine's namespaces, where there is no network."""

    def __init__(self, engines: Engines, folder: Path) -> None:
        self.folder = folder
        home = write(folder / "peers-home", {})
        self.enter = [
            *(engines.enter, "env", "-i", f"HOME={home}", "HARBOR_TELEMETRY=0"),
            "PATH=/usr/bin",
            f"DOCKER_HOST=unix://{engines.state}/docker.sock",
        ]
        self.count = 0

    def fresh(self) -> Path:
        self.count += 1
        return self.folder / f"peer-{self.count}"

    def load_image(self, root: Path) -> None:
        tar = self.fresh()
        workspace = write(self.fresh(), {"workspace/value": "1\n"})
        empty = [write(workspace / name, {}).name for name in ("tmp", "proc", "dev", "sys")]
        quietly("tar", "-cf", tar, "-C", root, ".", "-C", workspace, "workspace", *empty)
        quietly(*self.enter, "docker", "import", "--change=WORKDIR /workspace", tar, IMAGE)

    def docker(self, trials: int) -> float:
        # No work crosses from the first container to the second.
        run = f"docker run --rm --network none {IMAGE} sh -c"
        script = f"for i in $(seq {trials}); do {run} '{WORK}' && {run} '! {CHECK}' || exit; done"
        return seconds_of(lambda: quietly(*self.enter, "sh", "-c", script))

    def harbor(self, trials: int) -> float:
        jobs, task = self.fresh(), self.fresh()
        files = {
            "task.toml": f'[environment]\ndocker_image = "{IMAGE}"\n',
            "instruction.md": "Make the value 2.\n",
            "environment/docker-compose.yaml": json.dumps({"services": {"main": SERVICE}}),
            "solution/solve.sh": f"#!/bin/sh\n{WORK}\n",
            "tests/test.sh": f"#!/bin/sh\n{CHECK} && echo 1 >/logs/verifier/reward.txt\n",
        }
        command = [PEERS / "harbor/bin/harbor", "run", "-p", write(task, files), "-o", jobs]
        flags = ["-a", "oracle", "-k", str(trials), "-n", "1", "--no-delete", "-y", "-q"]
        seconds = seconds_of(lambda: quietly(*self.enter, *command, *flags))
        rewards = [file.read_text() for file in jobs.glob("*/*/verifier/reward.txt")]
        assert rewards == ["1\n"] * trials, [
            it.read_text() for it in jobs.glob("*/*/exception.txt")
        ]
        return seconds

    def inspect(self, trials: int) -> float:
        logs = self.fresh()
        service = SERVICE | {"command": "tail -f /dev/null", "x-local": True}
        task = write(
            self.fresh(),
            {
                "compose.yaml": json.dumps({"services": {"default": service}}),
                "task.py": (Path(__file__).parent / "peers/inspect_task.py").read_text(),
            },
        )
        command = ["env", "-C", task, PEERS / "inspect-ai/bin/inspect", "eval", "task.py"]
        given = ["-T", f"work={WORK}", "-T", f"check={CHECK}", "-T", "compose=compose.yaml"]
        flags = ["--model=none", f"--epochs={trials}", "--max-samples=1", "--display=none"]
        command += [*given, *flags, "--log-format=json", "--log-dir", logs]
        seconds = seconds_of(lambda: quietly(*self.enter, *command))
        log = json.loads(next(logs.glob("*.json")).read_text())
        scores = [sample["scores"]["shell_check"]["value"] for sample in log.get("samples", [])]
        assert scores == ["C"] * trials, log.get("error")
        return seconds


def against_peers(proctor: Proctor) -> Iterator[Figure]:
    task = trivial_task(proctor.folder / "task")
    runs = trials_in_turn(proctor, task)
    with start_engines("overlay2", PEERS / "engines") as engines:
        peers = Peers(engines, proctor.folder)
        peers.load_image(system_root(proctor, task))
        others: dict[str, tuple[Callable[[int], float], int]] = {
            "Harbor": (peers.harbor, 30),
            "Inspect": (peers.inspect, 30),
            "two docker runs": (peers.docker, 15),
        }
        for seconds_for, _ in others.values():
            seconds_for(1)
        ours, *theirs = side_by_side(
            3,
            lambda: one_more(runs, 100),
            *(functools.partial(one_more, seconds_for, 6) for seconds_for, _ in others.values()),
        )
    for (name, (_, target)), seconds in zip(others.items(), theirs, strict=True):
        detail = f"{seconds:.2f} s against {ours * 1000:.1f} ms"
        yield Figure(f"the trial in {name}", seconds / ours, "times ours", target, detail, True)
