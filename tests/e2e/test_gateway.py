"""The gateway, as an agent and a provider each see it."""

import base64
import json
import threading

import pytest

from harness import COMMAND_CHECK, FIX, PASS, files_holding, make_agent, make_task, verdict
from providers import KEY, respond

PROTOCOLS = ["messages", "responses", "chat", "gemini"]
CLIENT = """import http.client, json, os, sys

PROTOCOL = os.environ.get("PROTOCOL", "messages")
PATH, HISTORY, ROLE, HEADER = {
    "messages": ("/v1/messages?beta=true", "messages", "assistant", "x-api-key"),
    "responses": ("/v1/responses", "input", "assistant", "authorization"),
    "chat": ("/v1/chat/completions", "messages", "assistant", "authorization"),
    "gemini": ("/v1beta/models/{}:generateContent", "contents", "model", "x-goog-api-key"),
}[PROTOCOL]

def call(turn=0, path=PATH, model=os.environ["PROCTOR_MODEL"], **body):
    connection = http.client.HTTPConnection(os.environ["PROCTOR_MODEL_URL"][7:])
    body[HISTORY] = [{"role": ROLE, "content": "words"}] * turn
    if PROTOCOL != "gemini":
        body["model"] = model
    elif body.pop("stream", False):
        path = path.replace(":generateContent", ":streamGenerateContent?alt=sse")
    key = "Bearer " * (HEADER == "authorization") + os.environ["PROCTOR_MODEL_KEY"]
    connection.request("POST", path.format(model), json.dumps(body), {HEADER: key, "cookie": "a"})
    return connection.getresponse()

def show(response):
    print(response.status, response.headers, response.read().decode())
"""
TWO_REPLIES = """
[[reply]]
text = "one"
usage = { input = 100, cache_write = 30, output = 7 }
[[reply]]
text = "two"
usage = { input = 5, cache_read = 130, output = 11, reasoning = 4 }
"""
START = {"type": "message_start", "message": {"usage": {"input_tokens": 9, "output_tokens": 1}}}


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


@pytest.fixture
def call(proctor, task):
    proctor.env["MY_KEY"] = KEY

    def run(code, upstream, model="", task=task, protocol="messages", **options):
        key = "" if "key_command" in model else 'key_env = "MY_KEY"'
        settings = f'[model]\nname = "m"\nprotocol = "{protocol}"\nupstream = "{upstream}"\n'
        script = f"{FIX}; PROTOCOL={protocol} python3 - <<'END'\n{CLIENT}\n{code}\nEND"
        return proctor.run_script(task, script, f"{settings}{key}\n{model}", **options)

    return run


def calls_of(run):
    return [json.loads(line) for line in run.file("calls.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_tokens_are_counted_once_in_parts_that_do_not_overlap(call, providers, protocol):
    model = providers.script(TWO_REPLIES)
    code = "for stream in True, False: show(call(0, stream=stream)); show(call(1, stream=stream))"
    run = call(code, model.url, protocol=protocol)
    assert verdict(run.trial) == PASS
    usage = {"calls": 4, "input": 210, "cache_read": 260, "cache_write": 60, "output": 36}
    if protocol == "gemini":  # It has no count of writes to the cache.
        usage |= {"input": 270, "cache_write": 0}
    assert run.trial["usage"] == usage
    assert run.trial["cost"] == {"usd": None, "basis": "unavailable"}
    assert [(line["model"], line["usd"]) for line in calls_of(run)] == [("m", None)] * 4
    assert run.output.count("text/event-stream") == 2
    assert {note["protocol"] for note in model.stop()} == {protocol}


def test_events_are_passed_on_before_the_response_ends(call, providers):
    first_seen = threading.Event()

    def answer(handler, body):
        respond(handler, 200, "text/event-stream")
        handler.wfile.write(event(START))
        if b"seen" in body:
            first_seen.set()
        elif not first_seen.wait(30):
            return
        handler.wfile.write(event({"type": "message_stop"}))

    code = "first = call(); first.readline(); call(seen=1).read(); assert b'stop' in first.read()"
    assert verdict(call(code, providers.raw(answer)).trial) == PASS


def test_interim_responses_are_passed_over(call, providers):
    def answer(handler, _):
        handler.wfile.write(b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\n\r\n")
        respond(handler, 200, "text/event-stream")
        handler.wfile.write(event(START) + event({"type": "message_stop"}))

    trial = call("assert b'message_stop' in call().read()", providers.raw(answer)).trial
    assert (verdict(trial), trial["usage"]["input"]) == (PASS, 9)


def test_only_model_calls_and_known_headers_go_upstream(call, providers):
    seen = []

    def answer(handler, _):
        seen.append((handler.path, handler.headers["x-api-key"], handler.headers["cookie"]))
        respond(handler, 200)
        handler.wfile.write(b'{"input_tokens": 5}')

    paths = [
        "/v1/files",
        "/v1/messages/../files",
        "/v1/messages/batches",
        "/v1/messages/count_tokens",
    ]
    run = call(
        f"for path in {paths}: print(call(path=path).status)", providers.raw(answer) + "/pre/"
    )
    assert run.output.split() == ["404", "404", "404", "200"]
    assert seen == [("/pre/v1/messages/count_tokens", KEY, None)]
    assert run.trial["usage"]["calls"] == 0


def test_a_key_that_the_provider_echoes_goes_no_further(call, providers, proctor):
    def answer(handler, _):
        handler.send_response(401)
        handler.send_header("request-id", KEY)
        handler.end_headers()
        for piece in ('{"error": {"message": "bad key ', KEY[:9], KEY[9:], '"}}'):
            handler.wfile.write(piece.encode())
            threading.Event().wait(0.02)

    run = call("show(call())", providers.raw(answer), status=3)
    assert verdict(run.trial) == ("void", "provider")
    assert run.trial["detail"] == "HTTP 401: bad key [redacted]"
    assert run.output.count("[redacted]") == 2
    assert KEY not in run.process.stdout + run.process.stderr
    assert files_holding(KEY, run.path, proctor.cache) == []


def test_tls_needs_a_trusted_certificate_for_that_name(call, providers):
    model = providers.script(TWO_REPLIES)
    url, certificate = providers.behind_tls(model.url)
    run = call("show(call(stream=True))", url, f'ca_file = "{certificate}"')
    assert (verdict(run.trial), run.trial["usage"]["input"]) == (PASS, 100)
    assert "not trusted" in call("call()", url, status=3).trial["detail"]

    url, certificate = providers.behind_tls(model.url, name="other.example")
    run = call("call()", url, f'ca_file = "{certificate}"', status=3)
    assert "hostname mismatch" in run.trial["detail"]
    assert len(model.stop()) == 1


def test_it_works_behind_a_companys_proxy_and_authority(call, providers, proctor):
    asked = []
    url, certificate = providers.behind_tls(providers.script(TWO_REPLIES).url, name="models.test")
    proctor.env = {
        name: value for name, value in proctor.env.items() if "proxy" not in name.lower()
    }
    proctor.env["HTTPS_PROXY"] = f"http://me:made-up-password@{providers.tunnel_to(url, asked)}"
    run = call("show(call(stream=True))", "https://models.test", f'ca_file = "{certificate}"')
    assert (verdict(run.trial), run.trial["usage"]["input"]) == (PASS, 100)
    (head,) = asked
    assert head.startswith("CONNECT models.test:443 ")
    assert base64.b64encode(b"me:made-up-password").decode() in head
    assert files_holding("made-up", run.path) == []


@pytest.mark.parametrize("status", [402, 404, 429, 529])
def test_a_failing_provider_voids_even_a_right_fix(call, providers, status):
    model = providers.script(f'[[reply]]\nstatus = {status}\ntext = "not now"')
    trial = call("call().read()", model.url, 'max_wait = "1ms"', status=3).trial
    assert (verdict(trial), trial["attempt"]) == (("void", "provider"), 3)
    assert trial["detail"] == f"HTTP {status}: not now"


def test_a_stream_that_is_cut_is_the_providers_failure(call, providers):
    def answer(handler, _):
        respond(handler, 200, "text/event-stream")
        handler.wfile.write(event(START))

    trial = call("call().read()", providers.raw(answer), status=3).trial
    assert (verdict(trial), trial["usage"]["input"]) == (("void", "provider"), 9)


def test_an_agent_cannot_void_its_own_failure(call, providers):
    model = providers.script('[[reply]]\ntext = "fine"\n[[reply]]\nstatus = 500')
    run = call("sys.exit(call(1).status == 500)", model.url)
    assert verdict(run.trial) == ("incomplete", "agent_error")
    assert run.trial["usage"]["calls"] == 0


def test_three_void_trials_in_a_row_stop_that_agent_alone(proctor, providers, task, tmp_path):
    settings = f'[model]\nname = "m"\nprotocol = "messages"\nupstream = "{providers.down()}"\n'
    down = make_agent(tmp_path, f"python3 - <<'END'\n{CLIENT}\ncall()\nEND", settings, name="down")
    run = proctor.run(task, "-a", down, "reference", "-n", "1", replicates=5, status=3)
    assert [trial["agent"] for trial in run.trials].count("down") == 3
    assert [verdict(trial) for trial in run.trials].count(PASS) == 5
    assert "down is stopped" in run.process.stderr


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_refusal_is_incomplete(call, providers, protocol):
    model = providers.script('[[reply]]\ntext = "No."\nstop_reason = "refusal"')
    trial = call("call(stream=True).read()", model.url, protocol=protocol).trial
    assert verdict(trial) == ("incomplete", "refusal")


@pytest.mark.parametrize(
    ("limit", "protocol", "status"),
    [("turns = 1", "messages", 402), ("tokens = 137", "messages", 402), ("turns = 1", "chat", 400)],
)
def test_a_spent_budget_stops_the_next_call(call, providers, tmp_path, limit, protocol, status):
    task = make_task(tmp_path / "limited", f"[limits]\n{limit}\n{COMMAND_CHECK}")
    model = providers.script(TWO_REPLIES)
    assert verdict(call("show(call(0))", model.url, task=task, protocol=protocol).trial) == PASS
    run = call("show(call(0)); show(call(1))", model.url, task=task, protocol=protocol)
    assert verdict(run.trial) == ("incomplete", "budget")
    assert f"\n{status} " in run.output
    assert [note["reply"] for note in model.stop()] == [1, 1]


def test_usage_that_the_provider_does_not_give_is_unknown(call, providers):
    def answer(handler, _):
        respond(handler, 200)
        handler.wfile.write(b'{"type": "message", "content": []}')

    trial = call("call().read()", providers.raw(answer)).trial
    assert (verdict(trial), trial["usage"]) == (PASS, None)


def recording(seen, accepts=lambda _: True):
    """A provider that keeps each request, and echoes its headers and path in the reply."""

    def answer(handler, body):
        seen.append((handler.path, handler.headers, json.loads(body)))
        respond(handler, 200 if accepts(handler.headers) else 401)
        handler.wfile.write(json.dumps({"echo": [handler.path, dict(handler.headers)]}).encode())

    return answer


def test_hosted_tools_are_stripped_and_the_log_says_so(call, providers):
    seen = []
    tools = [{"type": "web_search_20250305", "name": "web_search"}, {"name": "run"}]
    run = call(f"call(tools={tools}, mcp_servers=[1]).read()", providers.raw(recording(seen)))
    assert seen[0][2] == {"tools": [{"name": "run"}], "messages": [], "model": "m"}
    assert calls_of(run)[0]["stripped"] == ["mcp_servers", "web_search_20250305"]


@pytest.mark.parametrize("protocol", ["responses", "gemini"])
def test_only_planned_models_can_be_called(call, providers, protocol):
    model = providers.script(TWO_REPLIES)
    code = "for name in 'm', 'small', 'big': r = call(model=name); r.read(); print(r.status)"
    run = call(code, model.url, 'other_models = ["small"]', protocol=protocol)
    assert run.output.split() == ["200", "200", "400"]
    assert [note["model"] for note in model.stop()] == ["m", "small"]
    assert '"big" is not in the plan' in calls_of(run)[-1]["turned_away"]


def test_headers_and_query_carry_secrets_that_go_no_further(call, providers, proctor):
    seen = []
    proctor.env["TEAM"] = "made-up/team token"
    model = """headers = { Api-Key = "${KEY}", x-team = "t=${TEAM}", x-region = "north-west" }
query = { api-version = "2026-01-01", team = "${TEAM}" }"""
    run = call("show(call())", providers.raw(recording(seen)), model, protocol="chat")
    ((path, headers, _),) = seen
    assert path == "/v1/chat/completions?api-version=2026-01-01&team=made-up%2Fteam%20token"
    assert (headers["api-key"], headers["authorization"]) == (KEY, None)
    assert headers["x-team"] == "t=made-up/team token"
    assert (run.output.count("[redacted]"), run.output.count("north-west")) == (3, 1)
    assert files_holding("made-up", run.path) == []


def test_the_key_command_runs_again_after_a_401(call, providers, tmp_path):
    seen, key_file = [], tmp_path / "key"
    key_file.write_text("made-up-stale\n")

    def accepts(headers):
        key_file.write_text("made-up-fresh\n")
        return headers["x-api-key"] == "made-up-fresh"

    model = f'key_command = ["cat", "{key_file}"]'
    run = call("show(call()); show(call())", providers.raw(recording(seen, accepts)), model)
    assert verdict(run.trial) == PASS
    assert [headers["x-api-key"][8:] for _, headers, _ in seen] == ["stale", "fresh", "fresh"]
    assert [line["status"] for line in calls_of(run)] == [200, 200]
    assert files_holding("made-up", run.path) == []


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        ('key_command = "echo log in first >&2; exit 4"', "exited with status 4: log in first"),
        ('key_command = "echo one; echo two"', "printed more than a key"),
        ('headers = { authorization = "Bearer abc" }', "this file is copied into runs"),
        ('headers = { Host = "other" }', 'the header "Host" cannot be set'),
        ('query = { team = "${UNSET}" }', "UNSET is not set"),
    ],
)
def test_bad_credentials_stop_the_run_before_it_starts(call, providers, model, complaint):
    errors = call("", providers.down(), model, status=2).process.stderr
    assert complaint in errors
    assert "mine.toml:10:" in errors


def test_a_rate_limit_is_waited_out_unseen(call, providers):
    model = providers.script(
        '[[reply]]\ntext = "ok"\nstatus = 429\nfailures = 2\nretry_after = 0.05'
    )
    run = call("r = call(); r.read(); print(r.status)", model.url)
    assert (verdict(run.trial), run.output) == (PASS, "200\n")
    assert [(line["status"], line["attempts"]) for line in calls_of(run)] == [(200, 3)]


def test_a_key_that_gemini_refuses_with_400_is_not_the_agents_failure(call, providers):
    model = providers.script('[[reply]]\nstatus = 400\ntext = "API key not valid."')
    run = call("call().read()", model.url, protocol="gemini", status=3)
    assert verdict(run.trial) == ("void", "provider")
