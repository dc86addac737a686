"""The one walker: a schema as a tree of nodes, told apart from property names by position."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias
from urllib.parse import quote

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.keywords import HOLD_MANY, HOLD_NAMED, HOLD_ONE, SAME_VALUE

Schema: TypeAlias = dict[str, Any] | bool
NOT_IN_A_URI = re.compile(r"""[^\x21-\x7e]|["<>\[\\\]^`{|}]|%(?![0-9a-fA-F]{2})""")
_URIS = ("$ref", "$id", "id")
_HOLDERS = HOLD_ONE | HOLD_MANY | HOLD_NAMED


class Node:
    """One subschema. `keywords` is standard JSON Schema, and `written` is what the user wrote."""

    __slots__ = ("boolean", "keywords", "many", "named", "one", "pointer", "position", "ref", "written")

    def __init__(self, schema: Schema, pointer: str, index: dict[str, "Node"], position: str = "") -> None:
        """Build the subtree, and add each of its nodes to `index`. OpenAPI spellings change in place."""
        index[pointer] = self
        self.pointer = pointer
        self.position = position
        """The keyword that holds this subschema."""
        self.boolean = schema if isinstance(schema, bool) else None
        self.keywords: dict[str, Any] = {} if isinstance(schema, bool) else schema
        self.written = _standardise(self.keywords)
        self.ref: Node | None = None
        self.one: dict[str, Node] = {}
        self.many: dict[str, list[Node]] = {}
        self.named: dict[str, dict[str, Node]] = {}
        for keyword, value in self.keywords.items():
            if keyword in _HOLDERS:
                self._adopt(keyword, value, index)

    def _adopt(self, keyword: str, value: Json, index: dict[str, "Node"]) -> None:
        at = f"{self.pointer}/{keyword}"
        if keyword in HOLD_NAMED and isinstance(value, dict):
            self.named[keyword] = {
                name: Node(member, pointers.child(at, name), index, keyword)
                for name, member in value.items()
                if isinstance(member, (dict, bool))
            }
        elif keyword in HOLD_ONE and isinstance(value, (dict, bool)):
            self.one[keyword] = Node(value, at, index, keyword)
        elif keyword in HOLD_MANY and isinstance(value, list):
            self.many[keyword] = [
                Node(member, f"{at}/{number}", index, keyword)
                for number, member in enumerate(value)
                if isinstance(member, (dict, bool))
            ]

    @property
    def properties(self) -> dict[str, "Node"]:
        return self.named.get("properties") or {}

    @property
    def types(self) -> list[str]:
        declared = self.keywords.get("type", [])
        return [declared] if isinstance(declared, str) else declared

    @property
    def literals(self) -> list[Json] | None:
        if "const" in self.keywords:
            return [self.keywords["const"]]
        return self.keywords.get("enum")

    def at(self, keyword: str) -> str:
        return pointers.child(self.pointer, keyword)

    def children(self) -> Iterator[tuple[str, "Node"]]:
        yield from self.one.items()
        for keyword, members in self.many.items():
            for member in members:
                yield keyword, member
        for keyword, by_name in self.named.items():
            for member in by_name.values():
                yield keyword, member

    def companions(self) -> list["Node"]:
        """The subschemas that look at the same value as this one."""
        found = [member for keyword, member in self.children() if keyword in SAME_VALUE]
        return [*found, self.ref] if self.ref else found


def _standardise(keywords: dict[str, Any]) -> dict[str, Any]:
    """Rewrite `nullable`, upper-case types and unescaped URIs, and return what was written."""
    declared = keywords.get("type")
    shouts = isinstance(declared, str) and declared.isupper()
    nullable = keywords.get("nullable") is True
    uris = [key for key in _URIS if isinstance(keywords.get(key), str) and NOT_IN_A_URI.search(keywords[key])]
    if not shouts and not nullable and not uris:
        return keywords
    written = dict(keywords)
    for key in uris:
        keywords[key] = NOT_IN_A_URI.sub(lambda match: quote(match[0]), keywords[key])
    if shouts:
        keywords["type"] = str(declared).lower()
    if nullable:
        _admit_null(keywords)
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
