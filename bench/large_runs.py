"""Large runs, made of copies of a small one's trials."""

import hashlib
import itertools
import json
import os
import random
import shutil
from pathlib import Path

from harness import write

AGENTS = 5


def link_or_copy(file: Path, copy: Path) -> None:
    try:
        os.link(file, copy)
    except OSError:
        # A file can have only so many links.
        shutil.copy(file, copy)


def large_run(small: Path, folder: Path, trials: int, replicates: int) -> Path:
    tasks = trials // AGENTS // replicates
    plan = json.loads((small / "plan.json").read_text())
    samples = {
        task["id"]: [
            (json.loads(record.read_text()), [it for it in record.parent.iterdir() if it != record])
            for record in sorted(small.glob(f"trials/{task['id']}/*/*/trial.json"))
        ]
        for task in plan["tasks"]
    }
    originals = list(itertools.islice(itertools.cycle(plan["tasks"]), tasks))
    agent = plan["agents"][0] | {"replicates": replicates}
    plan["tasks"] = [task | {"id": f"task-{i}"} for i, task in enumerate(originals)]
    plan["agents"] = [agent | {"name": f"agent-{i}"} for i in range(AGENTS)]
    text = json.dumps(plan, indent=2)
    digest = hashlib.sha256(text.encode()).hexdigest()
    write(folder, {"plan.json": text, "plan.sha256": f"{digest}  plan.json\n"})
    draw = random.Random(0)
    for task, agent, replicate in itertools.product(*map(range, (tasks, AGENTS, replicates))):
        record, files = draw.choice(samples[originals[task]["id"]])
        names = {"task": f"task-{task}", "agent": f"agent-{agent}", "replicate": replicate + 1}
        trial = folder / "trials/{task}/{agent}/{replicate}.1".format(**names)
        write(trial, {"trial.json": json.dumps(record | names, indent=2)})
        for file in files:
            link_or_copy(file, trial / file.name)
    return folder
