"""A Slurm of the tests' own with two nodes, from the packages that ./check unpacks."""

import contextlib
import ctypes
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, wait_until

PACKAGES = BUILD / "slurm"
NODES = ("n1", "n2")
DIES_WITH_US = ["setpriv", "--pdeathsig", "KILL"]


def only_child(pid):
    (child,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[:1]
    return int(child)


def join_network(namespace):
    assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0


class Cluster(contextlib.ExitStack):
    def __init__(self, state):
        super().__init__()
        self.state, self.nodes = state, {}
        self.env = {"PATH": "/usr/sbin:/usr/bin", "SLURM_CONF": str(state / "slurm.conf")}

    def launch(self, *command):
        log = self.enter_context((self.state / "output").open("a"))
        process = self.enter_context(
            subprocess.Popen([*DIES_WITH_US, *command], env=self.env, stdout=log, stderr=log)
        )
        self.callback(process.kill)
        return process

    def start(self):
        script = Path(__file__).with_suffix(".sh")
        namespaces = ("--mount", "--net", "--uts")
        self.controller = self.launch("unshare", *namespaces, "bash", script, PACKAGES, self.state)
        wait_until(lambda: (self.state / "ready").exists() or self.controller.poll() is not None)
        assert self.controller.poll() is None, (self.state / "output").read_text()
        self.enter = ["nsenter", f"--target={self.controller.pid}", *namespaces]
        self.restore()

    def __call__(self, *command):
        ran = subprocess.run([*self.enter, *command], env=self.env, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def admit(self, proctor):
        """Puts it on the login node."""
        proctor.prefix = [*self.enter, f"--wdns={proctor.folder}", *proctor.prefix]
        proctor.env["SLURM_CONF"] = self.env["SLURM_CONF"]

    @contextlib.contextmanager
    def network(self):
        """Sockets that this thread makes meanwhile are on the cluster's loopback."""
        with (
            open("/proc/thread-self/ns/net") as own,
            open(f"/proc/{self.controller.pid}/ns/net") as inside,
        ):
            join_network(inside)
            try:
                yield
            finally:
                join_network(own)

    def jobs(self):
        """The state and the node of each that has not ended, by its index in its array."""
        lines = self("squeue", "--noheader", "--array", "--format=%K %T %N").splitlines()
        return {int(index): tuple(rest) for index, *rest in map(str.split, lines)}

    def restore(self):
        """Empties the queue, and starts each node that is down."""
        for name in NODES:
            if name not in self.nodes:
                own_processes = ("unshare", "--pid", "--fork", "--kill-child", "--mount-proc")
                # The shell is the node's init, and stays when slurmd is gone.
                init = ("bash", "-c", f"slurmd -D -c -N {name} & wait; sleep infinity & wait")
                self.nodes[name] = self.launch(*self.enter, *own_processes, *init)
        self("scancel", "--me")
        idle = ("sinfo", "--noheader", "--Node", "--format=%T")
        wait_until(lambda: self(*idle).split() == ["idle"] * len(NODES))

    def kill(self, name):
        """As a power cut would."""
        self.nodes.pop(name).kill()
        self.give_up_on(name)

    def cut_off(self, name):
        """Slurm loses touch with the node, whose jobs go on. Gives what ends those."""
        node = self.nodes.pop(name)
        os.kill(only_child(only_child(node.pid)), signal.SIGKILL)
        self.give_up_on(name)
        return node.kill

    def give_up_on(self, name):
        # The controller would by itself, after SlurmdTimeout.
        self("scontrol", "update", f"NodeName={name}", "State=DOWN", "Reason=Not responding")


@contextlib.contextmanager
def start_cluster():
    assert os.geteuid() == 0, "Slurm needs root"
    assert PACKAGES.is_dir(), "./check unpacks Slurm"
    with tempfile.TemporaryDirectory() as name, Cluster(Path(name)) as cluster:
        cluster.state.chmod(0o755)
        cluster.start()
        yield cluster
