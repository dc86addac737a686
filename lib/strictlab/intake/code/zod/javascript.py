"""The built-in functions of JavaScript that schemas are commonly written with."""

import re
from collections.abc import Callable
from typing import Any

from strictlab.intake.code.zod.primitives import Unknown, as_text, in_order, is_truthy
from strictlab.intake.code.zod.values import Regex, ZodCall, ZodFunction, expect, known


def regex(source: str, flags: str = "") -> Regex:
    """As `new RegExp` makes it, with slashes outside classes and line breaks escaped."""
    source = re.sub(r"\\.|\[(?:\\.|[^\\\]])*+\]?|/", lambda found: r"\/" if found[0] == "/" else found[0], source)
    return Regex(source.replace("\n", r"\n").replace("\r", r"\r") or "(?:)", flags)


def _new_regex(call: ZodCall) -> Regex:
    return regex(call.get(str), call.get(str, 1) if len(call.arguments) > 1 else "")


def _join(items: list[Any], call: ZodCall) -> str:
    separator = call.get(str) if call.arguments else ","
    texts = ["" if each is None else as_text(each) for each in items]
    call.source.spend(sum(len(each) + len(separator) for each in texts) // 50, call.span)
    return separator.join(texts)


def _map(items: list[Any], call: ZodCall) -> list[Any]:
    function = call.get(ZodFunction)
    return [function.apply([known(call.span, each) for each in (item, at, items)]) for at, item in enumerate(items)]


def _filter(items: list[Any], call: ZodCall) -> list[Any]:
    return [item for item, verdict in zip(items, _map(items, call), strict=True) if is_truthy(verdict)]


def _concat(items: list[Any], call: ZodCall) -> list[Any]:
    joined = list(items)
    for value in (each.get() for each in call.arguments):
        added = value if isinstance(value, list) else [value]
        call.source.spend(len(added), call.span)
        joined.extend(added)
    return joined


def _from_entries(call: ZodCall) -> Any:
    pairs = [expect(each, list) for each in call.get(list)]
    if any(len(pair) != 2 for pair in pairs):
        raise Unknown
    return in_order((as_text(key), known(call.span, value)) for key, value in pairs)


FUNCTIONS: dict[str, Callable[[ZodCall], Any]] = {
    "Object.keys": lambda call: list(call.get(dict)),
    "Object.values": lambda call: [each.get() for each in call.get(dict).values()],
    "Object.entries": lambda call: [[key, each.get()] for key, each in call.get(dict).items()],
    "Object.fromEntries": _from_entries,
    "Object.freeze": lambda call: call.value(),
    "String": lambda call: as_text(call.value()),
    "RegExp": _new_regex,
}
METHODS: dict[tuple[type, str], Callable[[Any, ZodCall], Any]] = {
    (list, "join"): _join,
    (list, "map"): _map,
    (list, "filter"): _filter,
    (list, "concat"): _concat,
    (str, "trim"): lambda text, _: text.strip(),
    (str, "toLowerCase"): lambda text, _: text.lower(),
    (str, "toUpperCase"): lambda text, _: text.upper(),
}
