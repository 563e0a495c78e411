"""The trivial trial, as Inspect runs it: one command for the agent, and one for the check."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import sandbox


@solver
def shell_agent(script: str) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await sandbox().exec(["sh", "-c", script])
        return state

    return solve


@scorer(metrics=[accuracy()])
def shell_check(script: str) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        result = await sandbox().exec(["sh", "-c", script])
        return Score(value=CORRECT if result.success else INCORRECT)

    return score


@task
def trivial(work: str, check: str, compose: str) -> Task:
    return Task(
        dataset=[Sample(input="Make the value 2.")],
        solver=shell_agent(work),
        scorer=shell_check(check),
        sandbox=("docker", compose),
    )
