"""The formats and patterns that Zod gives to strings."""

import json
import re
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from strictlab.intake.code.zod.javascript import regex
from strictlab.intake.code.zod.primitives import Unknown, as_text
from strictlab.intake.code.zod.syntax import ZodSource
from strictlab.intake.code.zod.values import Regex, Type, ZodCall, expect, schema_in

# What Zod 4.7 (MIT licence) exports for each format without options. A test compares each with Zod's own.
_PLAIN: dict[str, dict[str, str]] = json.loads(files(__package__).joinpath("formats.json").read_text("utf-8"))
_HOURS_AND_MINUTES = r"(?:[01]\d|2[0-3]):[0-5]\d"
_HASH_BYTES = {"md5": 16, "sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64}
_CANNOT_FOLD = re.compile(r"\\[1-9ckpux]|\(\?<?[\w-]|[^ -~]")
_ODD_RANGE = re.compile(r"[^a-z]-[a-z]|[^a-zA-Z]-[A-Z]|[a-z]-[{-~]")
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\\\]])*+\]?|[a-zA-Z]")


def pattern_of(expression: Regex) -> str:
    """JSON Schema has no flags, so Zod writes both cases out where it can do so exactly."""
    source, flags = expression.source, expression.flags
    if "i" not in flags or "u" in flags or "v" in flags or _CANNOT_FOLD.search(source):
        return source
    classes = [token for token in _TOKEN.findall(source) if token[0] == "["]
    if any(_ODD_RANGE.search(each, 1) for each in classes):
        return source
    return _TOKEN.sub(_fold, source)


def loses_a_flag(expression: Regex) -> bool:
    is_unfolded = "i" in expression.flags and pattern_of(expression) == expression.source
    return is_unfolded or "m" in expression.flags or "s" in expression.flags


def _fold(token: re.Match[str]) -> str:
    if token[0][0] == "[":
        return re.sub(r"\\.|[a-zA-Z](-[a-zA-Z])?", _both_cases, token[0])
    return token[0] if token[0][0] == "\\" else f"[{_both_cases(token)}]"


def _both_cases(token: re.Match[str]) -> str:
    return token[0] if token[0][0] == "\\" else token[0].lower() + token[0].upper()


def _escape(text: str) -> str:
    return regex(re.sub(r"[.*+?^${}()|[\]\\]", r"\\\g<0>", text)).source if text else ""


def _plain(call: ZodCall) -> dict[str, Any]:
    name = call.name.removeprefix("iso.")
    if name == "uuid" and call.option("version"):
        version = expect(call.option("version"), str).removeprefix("v")
        return {"format": "uuid", "pattern": _PLAIN["uuidv4"]["pattern"].replace("-4[", f"-{version}[")}
    if call.option("pattern"):
        return _PLAIN[name] | {"pattern": pattern_of(expect(call.option("pattern"), Regex))}
    if call.option("delimiter") or call.option("length"):
        raise Unknown
    return _PLAIN[name]


def _clock(precision: Any, needs_seconds: bool = False) -> str:
    if precision is None:
        seconds = r":[0-5]\d(?:\.\d+)?"
        return _HOURS_AND_MINUTES + (seconds if needs_seconds else f"(?:{seconds})?")
    endings = {-1: "", 0: r":[0-5]\d"}
    return _HOURS_AND_MINUTES + endings.get(expect(precision, int), rf":[0-5]\d\.\d{{{precision}}}")


def _datetime(call: ZodCall) -> dict[str, Any]:
    precision = call.option("precision")
    zone = f"Z|([+-]{_HOURS_AND_MINUTES})" if call.option("offset") else "Z"
    time = f"{_clock(precision, needs_seconds=True)}(?:{zone})"
    if call.option("local"):
        time += f"|{_clock(precision)}"
    pattern = {"pattern": f"{_PLAIN['date']['pattern'][:-1]}T(?:{time})$"}
    if call.option("local") or precision == -1:
        return pattern
    return {"format": "date-time"} | pattern


def _includes(call: ZodCall) -> dict[str, Any]:
    position = call.option("position", 1)
    start = "" if position is None else rf"^[\s\S]{{{as_text(position)},}}"
    return {"pattern": start + _escape(call.get(str))}


def _hash(call: ZodCall) -> dict[str, Any]:
    algorithm, encoding = call.get(str), expect(call.option("enc", 1) or "hex", str)
    if algorithm not in _HASH_BYTES:
        raise Unknown
    size = _HASH_BYTES[algorithm]
    length = (size * 4 + 2) // 3
    patterns = {
        "hex": f"^[0-9a-fA-F]{{{size * 2}}}$",
        "base64": f"^[A-Za-z0-9+/]{{{length}}}{'=' * (-length % 4)}$",
        "base64url": f"^[A-Za-z0-9_-]{{{length}}}$",
    }
    return {"format": f"{algorithm}_{encoding}", "pattern": expect(patterns.get(encoding), str)}


FORMATS: dict[str, Callable[[ZodCall], dict[str, Any]]] = {
    **dict.fromkeys(_PLAIN, _plain),
    "datetime": _datetime,
    "time": lambda call: {"pattern": f"^{_clock(call.option('precision'))}$"},
    "hash": _hash,
    "stringFormat": lambda call: {"format": call.get(str), "pattern": pattern_of(call.get(Regex, 1))},
}
PATTERNS: dict[str, Callable[[ZodCall], dict[str, Any]]] = {
    "regex": lambda call: {"pattern": pattern_of(call.get(Regex))},
    "includes": _includes,
    "startsWith": lambda call: {"pattern": f"^{_escape(call.get(str))}.*"},
    "endsWith": lambda call: {"pattern": f".*{_escape(call.get(str))}$"},
    "lowercase": lambda _: {"format": "lowercase", "pattern": "^[^A-Z]*$"},
    "uppercase": lambda _: {"format": "uppercase", "pattern": "^[^a-z]*$"},
}


def template_part(piece: Any, source: ZodSource) -> str:
    """The pattern for one part of `z.templateLiteral`."""
    if not isinstance(piece, Type):
        return _escape(as_text(piece))
    given = {name: keyword.value for name, keyword in piece.keywords.items()}
    if piece.kind in ("enum", "literal"):
        pattern = f"({'|'.join(_escape(as_text(each)) for each in piece.entries.values())})"
    elif piece.kind in ("optional", "nullable", "anyOf"):
        inner = "|".join(template_part(schema_in(each, source), source) for each in piece.inner)
        pattern = {"optional": f"({inner})?", "nullable": f"({inner}|null)", "anyOf": f"({inner})"}[piece.kind]
    elif piece.kind == "number":
        pattern = r"-?\d+" if given["type"] == "integer" else r"-?\d+(?:\.\d+)?"
    elif piece.kind == "boolean":
        pattern = "(?:true|false)"
    elif piece.kind == "string" and piece.patterns:
        pattern = piece.patterns[-1].value.removeprefix("^").removesuffix("$")
    elif piece.kind == "string":
        pattern = rf"[\s\S]{{{given.get('minLength', 0)},{given.get('maxLength', '')}}}"
    else:
        raise Unknown
    source.spend(1 + len(pattern) // 50, piece.span)
    return pattern
