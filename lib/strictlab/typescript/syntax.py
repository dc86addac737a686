"""Write TypeScript expressions. The user's text enters only through `literal` and `record`."""

import json
import re
from collections.abc import Iterable, Mapping

from strictlab.jsondata.values import Json, to_json

_WIDTH = 72
_PLAIN_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")


def literal(value: Json) -> str:
    if isinstance(value, dict):
        return record({key: literal(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return listing(map(literal, value))
    if isinstance(value, str) and not value.isprintable():
        # A line separator or a direction mark would mislead whoever reviews the code.
        return json.dumps(value)
    return to_json(value)


def record(members: Mapping[str, str]) -> str:
    return _group("{", [f"{_key(key)}: {code}" for key, code in members.items()], "}", padding=" ")


def listing(items: Iterable[str]) -> str:
    return _group("[", list(items), "]")


def call(function: str, *arguments: str) -> str:
    if any("\n" in each for each in arguments[:-1]):
        return _group(f"{function}(", list(arguments), ")")
    return f"{function}({', '.join(arguments)})"


def access(code: str, key: str | int) -> str:
    return f"{code}.{key}" if isinstance(key, str) and _PLAIN_KEY.fullmatch(key) else f"{code}[{literal(key)}]"


def _key(key: str) -> str:
    if key == "__proto__":
        # Written in any other way, it would set the object's prototype.
        return '["__proto__"]'
    return key if _PLAIN_KEY.fullmatch(key) else literal(key)


def _group(opening: str, items: list[str], closing: str, padding: str = "") -> str:
    if not items:
        return opening + closing
    line = ", ".join(items)
    if len(line) <= _WIDTH and "\n" not in line:
        return f"{opening}{padding}{line}{padding}{closing}"
    lines = "".join(f"\n{item}," for item in items).replace("\n", "\n  ")
    return f"{opening}{lines}\n{closing}"
