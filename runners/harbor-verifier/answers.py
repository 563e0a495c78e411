"""The rules of an `answer` check, and the comparison of JSON values."""

from __future__ import annotations

import re
from typing import Any

from reports import json_values

FENCED_BLOCK = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,})[^`\n]*\n(.*?)(?:^[ \t]*\1[`~]*[ \t\r]*$|\Z)")


def same(given: Any, wanted: Any, tolerance: float = 0) -> bool:
    if type(given) in (int, float) and type(wanted) in (int, float):
        return bool(
            wanted - tolerance <= given <= wanted + tolerance if tolerance else given == wanted
        )
    if type(given) is not type(wanted):
        return False
    if isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(
            same(given[key], value, tolerance) for key, value in wanted.items()
        )
    if isinstance(wanted, list):
        return len(given) == len(wanted) and all(
            same(given[at], value, tolerance) for at, value in enumerate(wanted)
        )
    return bool(given == wanted)


def fits(value: Any, schema: dict[str, Any]) -> bool:
    # The image has it only if some check has a schema.
    from jsonschema import Draft202012Validator

    return bool(Draft202012Validator(schema).is_valid(value))


def objection_to_json(rules: dict[str, Any], answer: str) -> str | None:
    values = list(json_values([answer]))
    if not values and not rules["alone"]:
        values = list(json_values([block for _, block in FENCED_BLOCK.findall(answer)]))
    if len(values) != 1:
        return "the answer does not hold one JSON value"
    value = values[0]
    if rules["json_schema"] is not None and not fits(value, rules["json_schema"]):
        return "the answer does not fit the schema"
    if rules["json_path"] is None:
        return None
    for step in rules["json_path"]:
        is_item = isinstance(value, list) and isinstance(step, int)
        if not (
            -len(value) <= step < len(value)
            if is_item
            else isinstance(value, dict) and step in value
        ):
            return f"the answer has nothing at {step!r}"
        value = value[step]
    holds = same(value, rules["equals"]) if rules["fits"] is None else fits(value, rules["fits"])
    return None if holds else f"the answer has {value!r} at {rules['json_path']}"


def objection_to_answer(rules: dict[str, Any], answer: str) -> str | None:
    for pattern in rules["matches"]:
        if not re.search(pattern, answer, re.ASCII):
            return f"nothing matches /{pattern}/"
    for text in rules["contains"]:
        if text not in answer:
            return f"it lacks {text!r}"
    for text in rules["lacks"]:
        if text in answer:
            return f"it has {text!r}"
    if rules["is"] not in (None, answer):
        return "it is another text"
    has_json_rule = rules["json_schema"] is not None or rules["json_path"] is not None
    return objection_to_json(rules, answer) if has_json_rule else None
