"""Importing challenge packs, and writing a ranking."""

import json
import tomllib

import pytest

from harness import FAIL, PASS, Proctor, make_agent, verdict, write
from judges import Judges

PACK = """
pack: {slug: slugs, name: Slugs, family: coding}
version:
  number: 2
  sandbox: {network_access: false, env_vars: {DEPTH: 3}}
  evaluation_spec:
    post_execution_checks: [{key: code, type: file_capture, path: /workspace/slug.py}]
    validators:
      - {key: defines, type: file_content_match, target: "file:code", expected_from: "literal:def"}
      - key: tests
        type: code_execution
        target: file:code
        config:
          test_command: |
            python3 -c "
            from slug import slug
            right = [slug('a') == 'a', slug('{{ title }}') == '{{wanted.text}}']
            print(sum(right), 'passed,', 2 - sum(right), 'failed')"
      - key: reports
        type: json_path_match
        target: final_output
        expected_from: case.expectations.report
    llm_judges:
      - key: style
        mode: reference
        model: some-model
        samples: 1
        reference_from: case.expectations.solution
        score_scale: {min: 0, max: 10}
        rubric: Score it from 0 to 10.
    runtime_limits: {max_duration_ms: 90000, max_total_tokens: 5000, max_iterations: 4}
    scorecard:
      strategy: hybrid
      pass_threshold: 0.5
      dimensions:
        - {key: correctness, source: validators, validators: [defines, tests], weight: 2,
           gate: true, pass_threshold: 0.8}
        - {key: contract, source: validators, validators: [reports]}
        - {key: style, source: llm_judge, judge_key: style}
        - reliability
challenges:
  - {key: slug, title: Slugs, category: coding, instructions: "Make a slug of {{title}}."}
input_sets:
  - key: default
    cases:
      - challenge_key: slug
        case_key: spaces
        payload:
          title: A b
          wanted: {text: a-b}
          workspace_files: [{path: /workspace/notes/read.me, content: hello}]
        expectations:
          - {key: report, value: {path: $.lines, comparator: less_than, value: 3}}
          - {key: solution, value: lower and replace}
"""
RIGHT = "echo \"def slug(t): return t.lower().replace(' ', '-')\" >slug.py\n"
WRONG = "echo 'def slug(t): return t.lower()' >slug.py\n"
REPORT = "echo '{\"lines\": 1}' >$PROCTOR_ANSWER\n"


def imported(proctor, text, status=0):
    folder = write(proctor.fresh("import"), {"pack.yaml": text})
    account = proctor.json(
        "import", "agentclash", folder / "pack.yaml", "-o", folder / "out", status=status
    )
    return folder / "out", account


def run_of(proctor, pack, scripts, *arguments):
    agents = [make_agent(proctor.fresh("agent"), text, name=name) for name, text in scripts.items()]
    return proctor.run(pack, *(word for it in agents for word in ("-a", it)), *arguments)


def items_of(proctor, run, *arguments):
    ranking = json.loads(proctor("export", "agentclash", run.path, *arguments).stdout)["ranking"]
    return ranking, {item["label"]: item for item in ranking["items"]}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agentclash")
    proctor = Proctor(folder, folder / "cache")
    pack, _ = imported(proctor, PACK)
    scripts = {"wrong": WRONG + REPORT, "silent": RIGHT, "right": RIGHT + REPORT}
    return run_of(proctor, pack, scripts, "-a", "nothing")


def test_a_case_becomes_a_task_that_keeps_its_expectations_from_the_agent(proctor):
    pack, account = imported(proctor, PACK)
    task = pack / "slug.spaces"
    settings = tomllib.loads((task / "task.toml").read_text())
    assert settings["limits"] == {"timeout": "90s", "tokens": 5000, "turns": 4}
    assert settings["environment"] == {"network": "none", "variables": {"DEPTH": "3"}}
    assert (task / "repo/notes/read.me").read_text() == "hello"
    seen = (task / "prompt.md").read_text() + (task / "repo/agentclash/case.json").read_text()
    assert "Make a slug of A b." in seen
    assert "lower and replace" not in seen
    (said,) = account["tasks"]
    assert said["counts"] == {"validators": 3, "judges": 1}
    assert any("every scored validator" in it for it in said["stricter"])
    assert any("some-model" in it for it in said["notes"])


def test_right_and_wrong_work_are_graded_as_such(played):
    trials = {trial["agent"]: trial for trial in played.trials}
    assert [verdict(trials[name]) for name in ("right", "wrong", "silent")] == [PASS, FAIL, FAIL]
    # It exits with 0, and says that one of two tests failed.
    (tests,) = (it for it in trials["wrong"]["checks"] if it["name"] == "tests")
    assert (tests["passed"], tests["score"], tests["evidence"]["exit_status"]) == (False, 0.5, 0)


def test_the_ranking_has_the_packs_own_scores(proctor, played):
    ranking, items = items_of(proctor, played)
    assert {name: (it.get("rank"), it["passed"]) for name, it in items.items()} == {
        "silent": (1, False),
        "right": (1, True),
        "wrong": (2, False),
        "nothing": (None, False),
    }
    assert [items[name]["overall_score"] for name in ("right", "wrong")] == [1, 0]
    assert items["wrong"]["delta_from_top"] == 0.25
    assert items["wrong"]["composite_score"] == 0.875
    assert items["right"]["dimensions"]["style"]["state"] == "unavailable"
    assert ranking["winner"]["run_agent_id"] == items["right"]["run_agent_id"]
    assert ranking["winner"]["reason_code"] == "best_overall_score"
    assert ranking["evidence_quality"]["warnings"] == ["nothing is not ranked: control"]
    assert list(items_of(proctor, played, "--sort-by", "contract")[1])[:3] == [
        "wrong",
        "right",
        "silent",
    ]
    assert (
        "contract"
        in proctor("export", "agentclash", played.path, "--sort-by", "contrat", status=2).stderr
    )


def test_a_ranking_overwrites_nothing_and_waits_for_the_run(proctor, task, played):
    proctor("export", "agentclash", played.path, "-o", "ranking.json")
    written = (proctor.folder / "ranking.json").read_text()
    assert json.loads(written)["state"] == "ready"
    proctor("run", task, "--plan-only", "-o", "planned")
    proctor("export", "agentclash", "planned", "-o", "ranking.json", status=2)
    assert (proctor.folder / "ranking.json").read_text() == written
    assert proctor.json("export", "agentclash", "planned", status=3)["state"] == "pending"


@pytest.mark.parametrize(
    ("strategy", "scores"),
    # Correctness is 1 and 0.75, with a weight of 2. The contract and reliability are 1.
    [("weighted", [1, 0.875]), ("binary", [1, 0])],
)
def test_the_other_strategies(proctor, played, strategy, scores):
    pack, _ = imported(proctor, PACK.replace("hybrid", strategy))
    text = (pack / "pack.toml").read_text().partition("[scorecard.agentclash]")[2]
    write(proctor.folder, {"card.toml": text.replace("scorecard.agentclash.", "")})
    _, items = items_of(proctor, played, "--scorecard", "card.toml")
    assert [items[name]["overall_score"] for name in ("right", "wrong")] == scores
    assert [items[name]["passed"] for name in ("right", "wrong")] == [True, False]


def test_a_judge_gets_the_reference_and_latency_is_scored(proctor, providers):
    slow = "- {key: latency, source: latency, normalization: {target: 0, max: 1000000}}"
    pack, _ = imported(proctor, PACK.replace("- reliability", slow))
    work = write(proctor.fresh("work"), {"slug.py": "def slug(t): pass\n"})
    write(proctor.folder, {"answer": '{"lines": 1}'})
    ruling = json.dumps({"items": [{"name": "style", "reason": "fine", "score": 9}]})
    judges = Judges(proctor, providers, {"judge": [ruling]})
    given = ["--dir", work, "--answer", "answer", "--judge", judges.file, "--time", "80s"]
    proctor("grade", pack, *given, "--into", "run", "--as", "me", status=1)
    assert "The reference solution:\nlower and replace" in judges.told()
    (item,) = proctor.json("export", "agentclash", "run")["ranking"]["items"]
    assert (item["dimensions"]["style"]["score"], item["latency_score"]) == (0.8, 0.92)


# A validator's type, what it expects, its config; a file that passes, and one that fails.
VALIDATORS = [
    ("exact_match", "a", {}, "a", "a\n"),
    ("contains", "b", {}, "abc", "aBc"),
    ("regex_match", "(?i)^b+$", {}, "Bb", "ab"),
    ("boolean_assert", "true", {}, " Yes\n", "no"),
    ("json_schema", '{"enum": [null]}', {}, "null", "```\nnull\n```"),
    ("file_json_schema", "", {"schema": {"type": "array"}}, "[]", "{}"),
    ("json_path_match", "$.a[1]", {}, '{"a": [1, null]}', '{"a": [1]}'),
    ("json_path_match", '{"path": "$.a", "value": 1}', {}, '{"a": 1.0}', '{"a": "1"}'),
    (
        "json_path_match",
        '{"path": "$", "comparator": "contains", "value": "."}',
        {},
        '["."]',
        '"a"',
    ),
    ("numeric_match", "100", {"extract_number": True, "tolerance": 0.1}, "$109", "111"),
    ("fuzzy_match", "Kitten", {"case_insensitive": True, "threshold": 0.9}, "kittens", "mittens"),
    ("normalized_match", "A b", {}, " a\n B ", "ab"),
    ("token_f1", "the red fox", {"remove_articles": True, "threshold": 1}, "a fox red", "red"),
    (
        "file_content_match",
        "x y",
        {"match_mode": "not_contains", "ignore_whitespace": True},
        "xy",
        "x\ny",
    ),
    ("file_content_match", "[1]", {"match_mode": "json_equal"}, "[ 1 ]", "[1, 1]"),
    ("postcondition", "", {"condition": "equals", "value": "done"}, "done", "not done"),
    ("postcondition", "", {"condition": "not_exists"}, None, ""),
    ("file_exists", "", {}, "", None),
]


def test_each_kind_of_validator_tells_right_from_wrong(proctor):
    layout = {"required_files": ["0"], "forbidden_files": [str(len(VALIDATORS) - 2)]}
    validators = [
        {"key": "all", "type": "directory_structure", "target": "file:all", "config": layout}
    ]
    captures = [{"key": "all", "type": "directory_listing", "path": "/workspace/out"}]
    for at, (kind, expected, config, _, _) in enumerate(VALIDATORS):
        captures.append({"key": f"f{at}", "type": "file_capture", "path": f"/workspace/out/{at}"})
        about = {"target": f"file:f{at}", "expected_from": f"literal:{expected}", "config": config}
        validators.append({"key": f"{kind}-{at}", "type": kind} | about)
    spec = {"post_execution_checks": captures, "validators": validators}
    spec["scorecard"] = {"dimensions": ["correctness"]}
    text = {
        "pack": {"slug": "kinds"},
        "version": {"evaluation_spec": spec},
        "challenges": [{"key": "c", "instructions": "Write files."}],
        "input_sets": [{"key": "s", "items": [{"challenge_key": "c", "item_key": 1}]}],
    }
    pack, _ = imported(proctor, json.dumps(text))
    for column, passes in ((3, True), (4, False)):
        files = {
            f"out/{at}": it[column] for at, it in enumerate(VALIDATORS) if it[column] is not None
        }
        trial = proctor.json(
            "grade", pack, "--dir", write(proctor.fresh("work"), files), status=None
        )
        assert {it["name"]: it["passed"] for it in trial["checks"]} == {
            it["key"]: passes for it in validators
        }


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("  number: 2", "  execution_mode: multi_turn", "a simulated user"),
        ("challenges:", "security: {default_severity: high}\nchallenges:", "a security policy"),
        ("challenges:", "tools: {custom: [{name: fetch}]}\nchallenges:", "custom tools"),
        ("type: file_content_match", "type: rouge_score", "rouge_score"),
        ("mode: reference", "mode: n_wise", "n_wise"),
        ("- reliability", "- behavioral", "behavioral"),
        ("DEPTH: 3", 'KEY: "${secrets.KEY}"', "a secret"),
        ("/workspace/slug.py", "/etc/passwd", "outside /workspace"),
        ("/workspace/notes/read.me", "../../read.me", "outside /workspace"),
        ("runtime_limits", "runtime_limit", '"runtime_limits"'),
        ("[defines, tests]", "[defines, test]", '"tests"'),
        ("{path: $.lines,", "{path: $..lines,", "no wildcards"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(proctor, old, new, words):
    pack, account = imported(proctor, PACK.replace(old, new), status=2)
    assert words in account["tasks"][0]["refusal"]
    assert "pack.yaml:" in account["tasks"][0]["refusal"]
    assert not pack.exists()


def test_one_bad_case_refuses_no_other(proctor):
    bad = "      - {challenge_key: slug, case_key: bad, inputs: 7}\n"
    pack, account = imported(proctor, PACK.replace("    cases:\n", "    cases:\n" + bad))
    assert [it["imported"] for it in account["tasks"]] == [False, True]
    assert [it.name for it in pack.iterdir() if it.is_dir()] == ["slug.spaces"]
    assert "scorecard.agentclash" in (pack / "pack.toml").read_text()


def test_a_file_that_is_no_pack_is_bad_input(proctor):
    write(proctor.folder, {"twice.yaml": PACK + "pack: {}\n", "other.yaml": "a: 1\n"})
    for name, words in (
        ("twice.yaml", "given twice"),
        ("other.yaml", "not a challenge pack"),
        (".", "folder"),
    ):
        assert words in proctor("import", "agentclash", name, "-o", "out", status=2).stderr
    assert not (proctor.folder / "out").exists()
