"""Rewrite the spellings of OpenAPI and of older drafts as standard JSON Schema, in place."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import plain
from strictlab.schema.keywords import INCLUSIVE

_NOT_IN_A_URI = re.compile(r"""[^\x21-\x7e]|["<>\[\\\]^`{|}]|%(?![0-9a-fA-F]{2})""")
_URIS = ("$ref", "$id", "id")
_ANNOTATION_TYPES = {
    "examples": list,
    "$comment": str,
    "contentEncoding": str,
    "contentMediaType": str,
    "contentSchema": dict,
    "deprecated": bool,
    "readOnly": bool,
    "writeOnly": bool,
}
_ANCHOR = re.compile(r"[A-Za-z_][-\w.]*", re.ASCII)
_RESPELT = (
    "anyOf propertyOrdering additionalProperties minItems maxItems minLength maxLength minProperties maxProperties"
).split()
_MAY_CHANGE = frozenset([*_URIS, *_ANNOTATION_TYPES, *INCLUSIVE, "nullable", "$schema", "format"])


@lru_cache(maxsize=256)
def snake_case(camel_case: str) -> str:
    return re.sub("[A-Z]", r"_\g<0>", camel_case).lower()


def to_camel_case(keywords: dict[str, Any]) -> dict[str, str]:
    """Google's SDKs write keywords in snake case, beside upper-case types. Returns each one's old spelling."""
    if "any_of" not in keywords and not str(keywords.get("type")).isupper():
        return {}
    respelt = {}
    for camel in _RESPELT:
        if snake_case(camel) in keywords and camel not in keywords:
            respelt[camel] = snake_case(camel)
            keywords[camel] = keywords.pop(respelt[camel])
    return respelt


def standardise(keywords: dict[str, Any], *, is_root: bool, has_draft: bool) -> dict[str, Any]:
    """Returns what was written, which is `keywords` itself when nothing changes."""
    declared = keywords.get("type")
    shouts = isinstance(declared, str) and declared.isupper()
    if not shouts and _MAY_CHANGE.isdisjoint(keywords):
        return keywords
    written = dict(keywords)
    if shouts:
        keywords["type"] = str(declared).lower()
    if keywords.get("type") in ("integer", "number") and (shouts or keywords.get("format") == "enum"):
        _unquote_numbers(keywords)
    for key in _URIS:
        if isinstance(keywords.get(key), str):
            keywords[key] = _NOT_IN_A_URI.sub(lambda match: quote(match[0]), keywords[key])
    if keywords.get("nullable") is True:
        _admit_null(keywords)
    _settle_annotations(keywords)
    if not is_root:
        # The validator would switch to that draft here, and so ignore the newer keywords below.
        keywords.pop("$schema", None)
    if not has_draft:
        _modernise(keywords)
    return written


def _admit_null(keywords: dict[str, Any]) -> None:
    null = {"type": "null"}
    del keywords["nullable"]
    if "const" in keywords:
        keywords["enum"] = [keywords.pop("const")]
    for keyword, extra in (("type", "null"), ("enum", None), ("anyOf", null), ("oneOf", dict(null))):
        value = keywords.get(keyword)
        value = [value] if keyword == "type" and isinstance(value, str) else value
        if isinstance(value, list) and extra not in value:
            keywords[keyword] = [*value, extra]
    if "anyOf" not in keywords and (referred := [key for key in ("$ref", "allOf") if key in keywords]):
        keywords["anyOf"] = [{key: keywords.pop(key) for key in referred}, null]


def _unquote_numbers(keywords: dict[str, Any]) -> None:
    """Gemini's Schema type lists the numbers of an enum as strings."""
    if isinstance(keywords.get("enum"), list):
        keywords["enum"] = [plain(parse_or(each, each)) if isinstance(each, str) else each for each in keywords["enum"]]


def _settle_annotations(keywords: dict[str, Any]) -> None:
    """A note of the wrong type constrains nothing, so it must not decide which drafts take the schema."""
    for keyword, kind in _ANNOTATION_TYPES.items():
        if keyword in keywords and not isinstance(keywords[keyword], kind):
            value = keywords.pop(keyword)
            if keyword == "examples" and value is not None:
                keywords[keyword] = [value]


def _modernise(keywords: dict[str, Any]) -> None:
    """An old spelling in one place must not make an old draft of the whole schema."""
    for flag, bound in INCLUSIVE.items():
        if keywords.get(flag) is False:
            del keywords[flag]
        elif keywords.get(flag) is True and bound in keywords:
            keywords[flag] = keywords.pop(bound)
    if isinstance(keywords.get("$id"), str) and keywords["$id"].startswith("#"):
        name = keywords.pop("$id")[1:]
        if _ANCHOR.fullmatch(name):
            keywords["$anchor"] = name
