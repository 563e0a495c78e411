"""A small run with something for each part of the page, and markup wherever it can be put."""

import json

from agents import LOOP, reply
from harness import BUGGY, FIX, diff, make_agent, make_task, write
from judges import RUBRIC, RUBRIC_CHECK, Judges, ruling
from providers import Providers

MARKUP = "</script><!--<img src=x onerror=ran=1><script>ran=1</script>"
SLOPPY = "sloppy <img src=x onerror=ran=1>"
ODD_FILE = "é <img src=x onerror=ran=1>.txt"

SEEN_TESTS = (
    "from calc import double\n\n\ndef test_two():\n    assert double(2) == 4\n\n\n"
    "def test_zero():\n    assert double(0) == 0\n"
)
HIDDEN_TEST = f"""import pytest

from calc import double


@pytest.mark.parametrize("name", [{MARKUP!r}])
def test_three(name):
    assert double(3) == 6, "three doubled is not six " + name
"""
TESTS_CHECK = '[[check]]\nkind = "tests"\nname = "hidden"\nrunner = "pytest"\n'
MUTATION_CHECK = """
[patch]
tests = "only"
test_paths = ["test.sh"]
[[check]]
kind = "mutation"
name = "mutants"
run = "sh test.sh >$PROCTOR_REPORT"
report = "tap"
"""
ONE_TEST = "echo 1..1; echo ok 1 - runs\n"


def shell_tests(number):
    second = f"[ $(sh double.sh {number}) = {2 * number} ] || printf 'not '; echo ok 2 - doubles"
    return f"echo 1..2; echo ok 1 - runs; {second}\n"


def write_pack(folder):
    write(folder, {"pack.toml": 'name = "eventful"\nversion = "1"\n'})
    make_task(
        folder / "calc",
        f"category = {json.dumps('fix ' + MARKUP)}\n{TESTS_CHECK}{RUBRIC_CHECK}required = false\n",
        repo={"calc.py": BUGGY, "tests/test_calc.py": SEEN_TESTS},
        files={
            "prompt.md": f"Mend double(). {MARKUP}\n",
            "hidden/tests/test_hidden.py": HIDDEN_TEST,
            "sealed/rubric.toml": RUBRIC,
        },
    )
    repo = {"double.sh": "echo $(($1 + $1))\n", "test.sh": ONE_TEST}
    squares = diff(repo, {"double.sh": "echo $(($1 * $1))\n"})
    make_task(
        folder / "cover",
        f'category = "testing"\n{MUTATION_CHECK}',
        repo=repo,
        fix={"test.sh": shell_tests(3)},
        files={"mutants/squares.patch": squares},
    )
    return folder


def eventful_runs(proctor):
    """Gives a run in which `careful` passes both tasks and SLOPPY neither, and an attended one."""
    pack = write_pack(proctor.folder / "pack")
    either = "if [ -f calc.py ]; then {}; else cat >test.sh <<'END'\n{}END\nfi"
    careful = make_agent(proctor.folder, either.format(FIX, shell_tests(3)), name="careful")
    spoils = f"sed -i '/test_zero/,$d' tests/test_calc.py; echo '{MARKUP}' >'{ODD_FILE}'"
    script = (
        LOOP.runs(f"ls; echo '{MARKUP}'", text=f"A look first. {MARKUP}", reasoning=f"Hm. {MARKUP}")
        + LOOP.runs(either.format(spoils, shell_tests(2)))
        + reply(text=f"Done. {MARKUP}")
    )
    sloppy = f'name = "{SLOPPY}"\nextends = "loop:claude-m"'
    actions = f'[[action]]\nkind = "design_hint"\ntext = "Add it. {MARKUP}"\n'
    prices = 'as_of = 2026-01-01\nsource = "made up"\n[models.claude-m]\ninput = 3\noutput = 15\n'
    write(proctor.folder, {"sloppy.toml": sloppy, "actions.toml": actions, "prices.toml": prices})
    LOOP.equip(proctor)
    with Providers(proctor) as providers:
        verdicts = ruling().replace("about adds", f"It does add. {MARKUP}")
        judge = Judges(proctor, providers, {"judge": [verdicts]})
        model = ["--upstream", providers.script(script).url, "--prices", "prices.toml"]
        agents = ["-a", careful, "-a", "sloppy.toml"]
        run = proctor.run(pack, *agents, *model, "--judge", judge.file, replicates=2)
    proctor("attend", pack / "cover", "-a", careful, "--actions", "actions.toml", "-o", "attended")
    return run.path, proctor.folder / "attended"


# The fields whose values proctor chooses, or by which it knows a record.
OUR_OWN = {"outcome", "reason", "strength", "task", "task_digest", "agent", "started", "log"}


def with_markup(value, ours=OUR_OWN):
    """The same JSON, with markup added to every other text."""
    if isinstance(value, dict):
        return {key: it if key in ours else with_markup(it, ours) for key, it in value.items()}
    if isinstance(value, list):
        return [with_markup(it, ours) for it in value]
    return value + MARKUP if isinstance(value, str) else value
