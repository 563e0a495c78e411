"""Each real client, which proctor installs, and the built-in loop, against the scripted model."""

import dataclasses
import json
import re
import signal

import pytest

from agents import (
    CLIENTS,
    EVERY_AGENT,
    SHELL_FIX,
    overheard,
    reply,
    results_of,
    shell_task,
    steps_of,
    table,
)
from harness import PASS, files_holding, verdict, wait_until, write
from providers import KEY
from systems import BARE

every_agent = pytest.mark.parametrize("agent", EVERY_AGENT)

SETTINGS_FOLDERS = (".claude", ".codex", ".copilot", ".gemini", ".config/opencode")
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md")

# With a letter in brackets, a search does not find itself.
LOOK_AROUND = f"""
echo runtimes: $(for name in node python python3; do command -v $name; done)
echo leaks: $(env | grep -E '^(PYTHON(HOME|PATH)|LD_|NODE_(PATH|OPTIONS)|XDG_CACHE)')
echo keys: $(grep -rls -D skip -e '[{KEY[0]}]{KEY[1:]}' /proc/*/environ /proc/*/cmdline \
  /workspace /home /tmp /etc /proctor)
echo prompts: $(grep -ls '[I]t should give 6' /proc/*/cmdline)
echo brought: $(ls /client/runtime/usr/bin 2>/dev/null | grep -xE 'node|python3')
echo end
"""


@pytest.fixture
def arguments(agent, warm_proctor, tmp_path):
    agent.equip(warm_proctor)

    def make(upstream, limits="", name=agent.name):
        task = shell_task(tmp_path / "task", f"[environment]\n{BARE}[limits]\n{limits}")
        write(task, {"repo/look.sh": LOOK_AROUND})
        for folder in (tmp_path, task, *(warm_proctor.home / name for name in SETTINGS_FOLDERS)):
            write(folder, dict.fromkeys(INSTRUCTION_FILES, "MARKER of the operator's"))
        return task, "-a", name, "--upstream", upstream

    return make


@every_agent
def test_it_fixes_a_task_with_no_node_or_python(agent, arguments, warm_proctor, providers):
    model = providers.script(
        agent.runs(
            "sh look.sh",
            text=f"The provider echoes {KEY}.",
            usage={"input": 1200, "cache_read": 300, "output": 60, "reasoning": 20},
        )
        + agent.runs(SHELL_FIX, usage={"input": 31, "cache_read": 1500, "output": 25})
        + agent.ends("It squared the number.", model="as-served", usage={"input": 5, "output": 9})
    )
    url, requests = overheard(providers, model.url)
    run = warm_proctor.run(*arguments(url))
    served = model.stop()

    trial = run.trial
    assert verdict(trial) == PASS, trial["detail"]
    assert [file["path"] for file in trial["patch"]["files"]] == ["double.sh"]
    assert run.file("answer.txt").read_text() == "It squared the number."
    assert {note["protocol"] for note in served} == {agent.protocol}
    assert trial["usage"] == {key: sum(s["usage"][key] for s in served) for key in trial["usage"]}
    assert trial["usage"] == {
        "calls": 3, "input": 1236, "cache_read": 1800, "cache_write": 0, "output": 94
    }  # fmt: skip
    assert trial["served_model"] == "as-served"
    listed = next(a for a in warm_proctor.json("list")["agents"] if a["name"] == agent.name)
    assert (trial["agent_version"], trial["model"]) == (listed["version"], listed["model"])

    seen = results_of(run)[0].replace("\\n", "\n")
    brought = {"gemini": " node", "mini-swe-agent": " python3"}.get(agent.name, "")
    assert f"runtimes:\nleaks:\nkeys:\nprompts:\nbrought:{brought}\n" in seen
    assert files_holding(KEY, run.path, warm_proctor.cache / "scratch") == []
    assert KEY not in run.process.stdout + run.process.stderr

    assert "MARKER" not in json.dumps(requests)
    tools = json.dumps(requests[0]["tools"])
    assert not re.findall(r'"(?:name|type)": "\w*web_?(?:search|fetch)\w*"', tools, re.IGNORECASE)
    calls = [json.loads(line) for line in run.file("calls.jsonl").read_text().splitlines()]
    assert [call["stripped"] for call in calls] == [[], [], []]

    steps = steps_of(run)
    assert any(s["source"] == "user" and "It should give 6" in s["message"] for s in steps)
    replies = [step for step in steps if step["source"] == "agent"]
    assert [step["metrics"]["completion_tokens"] for step in replies] == [60, 25, 9]
    assert replies[0]["message"] == "The provider echoes [redacted]."
    assert replies[1]["tool_calls"][0]["arguments"][agent.field_name] == SHELL_FIX


@every_agent
def test_a_refusal(agent, arguments, warm_proctor, providers):
    # Some clients ask again, each time with one more turn in the conversation.
    model = providers.script(reply(text="I will not.", stop_reason="refusal") * 12)
    assert verdict(warm_proctor.run(*arguments(model.url)).trial) == ("incomplete", "refusal")


@every_agent
def test_a_spent_budget(agent, arguments, warm_proctor, providers):
    model = providers.script(agent.runs(SHELL_FIX) + agent.ends("Done."))
    trial = warm_proctor.run(*arguments(model.url, "turns = 1")).trial
    assert verdict(trial) == ("incomplete", "budget")
    assert trial["usage"]["calls"] == len(model.stop()) == 1
    assert trial["checks"][0]["passed"]
    assert trial["seconds"]["agent"] < 90


@every_agent
def test_a_timeout(agent, arguments, warm_proctor, providers):
    model = providers.script(agent.runs(SHELL_FIX) + reply(hang=True))
    trial = warm_proctor.run(*arguments(model.url, f'timeout = "{agent.patience}s"')).trial
    assert verdict(trial) == ("incomplete", "timeout")
    assert agent.patience - 0.1 < trial["seconds"]["agent"] < agent.patience + 5


@every_agent
def test_a_failing_provider(agent, arguments, warm_proctor, providers):
    model = providers.script(reply(status=401, text=f"no account has the key {KEY}"))
    out = warm_proctor.folder / "out"
    # The first attempt shows it, and the other two would take as long.
    with warm_proctor.start("run", *arguments(model.url), "-k", "1", "-o", out) as process:
        first = "trials/*/*/*/trial.json"
        wait_until(lambda: any(out.glob(first)) or process.poll() is not None, seconds=600)
        process.send_signal(signal.SIGINT)
        said = "".join(process.communicate())
    trial = json.loads(min(out.glob(first)).read_text())
    assert verdict(trial) == ("void", "provider")
    assert "HTTP 401: no account has the key [redacted]" in trial["detail"]
    assert trial["seconds"]["agent"] < 90
    assert files_holding(KEY, out) == []
    assert KEY not in said


@every_agent
def test_a_hint_reaches_its_next_request(agent, arguments, warm_proctor, providers, tmp_path):
    """One comes in the midst of its work, and one after it has ended."""
    model = providers.script(
        agent.runs("echo first-$((6 * 7))")
        + reply() * agent.turns_made_up
        + agent.ends("I give up.")
        + agent.runs(SHELL_FIX)
        + agent.ends("Done.")
    )
    url, requests = overheard(providers, model.url)
    actions = table("action", after=1, kind="clarify", text="Any whole number may be given.")
    actions += table("action", kind="design_hint", text="Doubling is an addition.")
    write(tmp_path, {"actions.toml": actions})
    trial = warm_proctor.json("attend", *arguments(url), "--actions", "actions.toml", "-o", "out")

    assert verdict(trial) == ("incomplete", "intervention")
    assert trial["checks"][0]["passed"]
    given = [(action["kind"], action["after_calls"]) for action in trial["interventions"]]
    assert given == [("clarify", 1), ("design_hint", 2)]
    sent = [json.dumps(request) for request in requests]
    assert ["Any whole number" in text for text in sent] == [False, True, True, True]
    assert ["Doubling is an addition." in text for text in sent] == [False, False, True, True]
    assert all(words in sent[-1] for words in ("It should give 6", "first-42", "I give up."))
    assert trial["usage"]["calls"] == 4


def speaking(name, model, protocol):
    client = next(client for client in CLIENTS if client.name == name)
    return pytest.param(dataclasses.replace(client, protocol=protocol), model, id=f"{name}:{model}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "model_name"),
    [
        speaking("copilot", "claude-sonnet-4-6", "messages"),
        speaking("copilot", "gpt-4.1", "chat"),
        speaking("opencode", "claude-sonnet-4-6", "messages"),
        speaking("opencode", "some-model", "chat"),
        speaking("mini-swe-agent", "gemini-2.5-pro", "gemini"),
        speaking("mini-swe-agent", "gpt-5.5", "chat"),
    ],
)
def test_another_vendors_model_and_its_error(agent, model_name, arguments, warm_proctor, providers):
    model = providers.script(agent.runs(SHELL_FIX) + reply(status=400, text="that is malformed"))
    # mini-swe-agent would try the failed call again for four minutes.
    text = f'extends = "{agent.name}:{model_name}"\nenv.MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT = "1"'
    write(warm_proctor.folder, {"other.toml": f'name = "other"\n{text}'})
    trial = warm_proctor.run(*arguments(model.url, name="other.toml")).trial
    assert {(n["protocol"], n["model"]) for n in model.stop()} == {(agent.protocol, model_name)}
    assert trial["checks"][0]["passed"]
    assert (trial["usage"]["input"], trial["usage"]["output"]) == (100, 10)
    assert verdict(trial) == ("incomplete", "agent_error")
