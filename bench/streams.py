"""200 trials at once, each waiting for its model and then reading a stream from it."""

import contextlib
import json
import os
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import WORK, Figure, expect_passes, quietly, trivial_task

from harness import Proctor, Run, make_agent, write

STREAMS, EVENTS, EVENTS_A_SECOND = 200, 200, 20
HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n"
MODEL = '[model]\nname = "m"\nprotocol = "chat"\nupstream = "http://127.0.0.1:{}"\nkey_env = "KEY"'


def event(delta: dict[str, str], finish: str | None = None, **more: object) -> bytes:
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    return f"data: {json.dumps({'id': 'c', 'model': 'm', 'choices': choices} | more)}\n\n".encode()


def gather(listener: socket.socket, stack: contextlib.ExitStack) -> list[socket.socket]:
    """Until every reader has asked."""
    readers = []
    for _ in range(STREAMS):
        reader = stack.enter_context(listener.accept()[0])
        reader.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request = b""
        while not request.endswith(b"}"):
            piece = reader.recv(65536)
            assert piece, "a request was cut short"
            request += piece
        readers.append(reader)
    return readers


def stream_to(readers: list[socket.socket]) -> None:
    before, after = event({"content": "word @@"}).split(b"@@")
    for reader in readers:
        reader.sendall(HEAD)
    start = time.monotonic() + 0.5
    for number in range(STREAMS * EVENTS):
        time.sleep(max(0, start + number / (STREAMS * EVENTS_A_SECOND) - time.monotonic()))
        readers[number % STREAMS].sendall(b"%s@%d@%s" % (before, time.monotonic_ns(), after))
    # The end of a trial is heavy work, and would delay the last events of the others.
    time.sleep(0.5)
    usage = {"prompt_tokens": 10, "completion_tokens": EVENTS}
    for reader in readers:
        reader.sendall(event({}, "stop", usage=usage) + b"data: [DONE]\n\n")
        reader.close()


def kibibytes(pid: int, file: str, field: str) -> int:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))


def descendants(pid: int) -> Iterator[int]:
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, children.read_text().split()):
            yield child
            yield from descendants(child)


def own_megabytes(pid: int) -> tuple[float, float]:
    """proctor's peak so far, and the share of its pid 1 in all the sandboxes."""
    inits = [it for it in descendants(pid) if Path(f"/proc/{it}/comm").read_text() == "init\n"]
    assert len(inits) == STREAMS, f"{len(inits)} sandboxes are open"
    helpers = sum(kibibytes(it, "smaps_rollup", "Pss") for it in inits)
    return kibibytes(pid, "status", "VmHWM") * 1024 / 1e6, helpers * 1024 / 1e6


def milliseconds(outputs: list[str]) -> tuple[float, float]:
    """The median and the 99th percentile."""
    delays = [int(line) / 1000 for output in outputs for line in output.split()]
    assert len(delays) > 0.99 * STREAMS * EVENTS, f"only {len(delays)} events came"
    return statistics.median(delays), statistics.quantiles(delays, n=100)[98]


def directly(listener: socket.socket, program: Path) -> list[str]:
    command = [str(program), str(listener.getsockname()[1]), "key"]
    with contextlib.ExitStack() as stack:
        readers = [
            stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            for _ in range(STREAMS)
        ]
        stream_to(gather(listener, stack))
        return [reader.communicate()[0] for reader in readers]


def many_streams(proctor: Proctor) -> Iterator[Figure]:
    program = write(proctor.folder / "mine-files", {}) / "reader"
    quietly("cc", "-O2", "-static", "-o", program, Path(__file__).with_name("stream_reader.c"))
    script = f'/agent/reader "${{PROCTOR_MODEL_URL##*:}}" "$PROCTOR_MODEL_KEY" && {WORK}'
    proctor.env["KEY"] = "made-up-key"
    path = proctor.fresh("run")
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=STREAMS))
        listener.settimeout(300)
        bare, bare_tail = milliseconds(directly(listener, program))
        agent = make_agent(proctor.folder, script, MODEL.format(listener.getsockname()[1]))
        many = ["-k", str(STREAMS), "-n", str(STREAMS), "-o", path]
        task = trivial_task(proctor.folder / "task")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = stack.enter_context(proctor.start("run", task, "-a", agent, *many, **quiet))
        stack.callback(process.terminate)
        readers = gather(listener, stack)
        own, helpers = own_megabytes(process.pid)
        os.sync()
        stream_to(readers)
        process.wait()
    expect_passes(Run(proctor, path, None).trials, STREAMS)
    ours, tail = milliseconds(
        [log.read_text() for log in path.glob("trials/*/*/*/agent.stdout.log")]
    )
    detail = (
        f"{ours:.3f} ms against {bare:.3f} ms direct; "
        f"at the 99th percentile, {tail:.2f} against {bare_tail:.2f}"
    )
    yield Figure(f"the gateway's delay with {STREAMS} streams", ours - bare, "ms", 1, detail)
    detail = f"{own:.0f} MB in proctor, and {helpers:.0f} MB in its pid 1 of all the sandboxes"
    yield Figure(f"memory with {STREAMS} waiting trials", own + helpers, "MB", 150, detail)
