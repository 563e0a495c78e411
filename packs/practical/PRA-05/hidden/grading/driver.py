"""Runs the command line once for each line of stdin, and answers on descriptor 3.

An input has `args` and may have `files`. The journal is the file `books`, or else the example.
"""

import io
import json
import os
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

WORKSPACE = Path.cwd()


def run(args, files=None):
    from ledger.cli import main

    example = (WORKSPACE / "examples/household.journal").read_text(encoding="utf-8")
    out, err = io.StringIO(), io.StringIO()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in ({"books": example} | (files or {})).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        with redirect_stdout(out), redirect_stderr(err):
            try:
                status = main(["-f", "books", *args])
            except SystemExit as stop:
                status = stop.code
    if status:
        message = err.getvalue().rstrip().rpartition("\n")[2]
        return {"status": status, "stdout": out.getvalue(), "error": message}
    if "json" in args or "export" in args:
        return {"status": 0, "json": json.loads(out.getvalue())}
    return {"status": 0, "stdout": out.getvalue()}


def serve():
    sys.path.insert(0, os.getcwd())
    with open(3, "w", encoding="utf-8") as answers:
        for line in sys.stdin:
            try:
                answer = json.dumps(run(**json.loads(line)))
            except Exception as error:
                answer = json.dumps({"exception": f"{type(error).__name__}: {error}"})
            print(answer, file=answers, flush=True)


if __name__ == "__main__":
    serve()
