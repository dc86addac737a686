"""What a text means to say, and the other ways in which a model could say it."""

import re
from decimal import Decimal
from typing import NamedTuple

import jiter

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.relaxed import read_data
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, depth_of, exact, kind_of, to_json

_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_NOTHING = object()


class Intent(NamedTuple):
    value: Json
    start: int
    end: int
    is_json: bool
    """Whether the text from start to end is strict JSON."""


def read_intent(text: str) -> Intent:
    """The first JSON value, even a broken or unfinished one. Failing that, the text as a string."""
    if (value := syntax.parse_or(text, _NOTHING)) is not _NOTHING:
        return Intent(value, 0, len(text), True)
    thought = syntax.THINK_BLOCK.match(text)
    opening = re.compile(r"[{\[]").search(text, thought.end() if thought else 0)
    if opening is None:
        return Intent(text.strip(), 0, len(text), False)
    start = opening.start()
    end = syntax.value_end(text, start) or max(text.rfind("}"), text.rfind("]"), start) + 1
    if (value := syntax.parse_or(text[start:end], _NOTHING)) is not _NOTHING:
        return Intent(value, start, end, True)
    try:
        return Intent(read_data(text[start:end]).value, start, end, False)
    except InputError:
        pass
    try:
        data = text[start:].encode()
        value = jiter.from_json(data, allow_inf_nan=False, partial_mode="trailing-strings", float_mode="decimal")
        if value and depth_of(value) <= limits.NESTING.maximum:
            return Intent(value, start, len(text), False)
    except (ValueError, ArithmeticError):
        pass
    if inside := syntax.embedded_value(text):
        return Intent(syntax.parse_or(text[slice(*inside)], text), *inside, False)
    return Intent(text.strip(), 0, len(text), False)


def why_unclear(text: str, meant: Json) -> str:
    """What is wrong with a text that looks like JSON, but has two values or none."""
    try:
        syntax.parse(text)
    except syntax.NotJson as error:
        is_unread = isinstance(meant, str) and meant.startswith(("{", "["))
        if is_unread or error.code == "duplicate_key":
            return f"What the model means to say is not JSON. {error}"
    return ""


def spell(value: Json) -> str:
    """Compact JSON with no exponents, which a grammar for a bounded number does not allow."""
    if isinstance(value, dict):
        return "{" + ",".join([f"{to_json(key)}:{spell(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(spell, value)) + "]"
    if isinstance(value, (Decimal, float)) and abs((number := Decimal(exact(value))).adjusted()) < 40:
        return format(number, "f")
    return to_json(value)


def coercions(value: Json) -> list[Json]:
    """The value, then its nearest equivalents of other types."""
    match kind_of(value):
        case "string":
            number = re.search(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", value)
            others = [syntax.parse_or(value, value), _TRUTHS.get(value.lower(), value)]
            others += [Decimal(number[0])] if number else []
        case "number":
            others = [value.copy_abs() if isinstance(value, Decimal) else abs(value), spell(value)]
        case "boolean":
            others = ["yes" if value else "no", int(value)]
        case "array":
            return [value, *value[:1]]
        case _:
            return [value]
    return [value, *others, [value]]
