"""The one walker: a schema as a tree of nodes, told apart from property names by position."""

from collections.abc import Container, Iterator
from typing import Any, TypeAlias

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.drafts import draft_of
from strictlab.schema.keywords import HOLD_MANY, HOLD_NAMED, HOLD_ONE, HOLDERS, SAME_VALUE
from strictlab.schema.spellings import standardise, to_camel_case

Schema: TypeAlias = dict[str, Any] | bool


class Node:
    """One subschema. `keywords` is standard JSON Schema, and `written` is what the user wrote."""

    __slots__ = ("boolean", "keywords", "many", "named", "one", "pointer", "position", "ref", "respelt", "written")

    def __init__(self, schema: Schema, pointer: str, index: dict[str, "Node"], position: str = "") -> None:
        """Build the subtree, and add each of its nodes to `index`. Other spellings change in place."""
        index[pointer] = self
        self.pointer = pointer
        self.position = position
        """The keyword that holds this subschema."""
        self.boolean = schema if isinstance(schema, bool) else None
        self.keywords: dict[str, Any] = {} if isinstance(schema, bool) else schema
        self.respelt = to_camel_case(self.keywords)
        has_draft = draft_of(index.get("", self).keywords.get("$schema")) is not None
        self.written = standardise(self.keywords, is_root=not pointer, has_draft=has_draft)
        self.ref: Node | None = None
        self.one: dict[str, Node] = {}
        self.many: dict[str, list[Node]] = {}
        self.named: dict[str, dict[str, Node]] = {}
        for keyword, value in self.keywords.items():
            if keyword in HOLDERS:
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

    @property
    def patterns(self) -> dict[str, str]:
        """Each regular expression here, with its pointer."""
        found = {pattern: each.pointer for pattern, each in self.named.get("patternProperties", {}).items()}
        return found | {self.keywords["pattern"]: self.at("pattern")} if "pattern" in self.keywords else found

    @property
    def discriminator(self) -> str | None:
        """The key that OpenAPI's `discriminator` names."""
        hint = self.keywords.get("discriminator")
        name = hint.get("propertyName") if isinstance(hint, dict) else hint
        return name if isinstance(name, str) else None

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

    def under(self, keywords: Container[str]) -> list["Node"]:
        """The children that these keywords hold. Thousands of properties beside them cost nothing."""
        found = [member for keyword, member in self.one.items() if keyword in keywords]
        for keyword, members in self.many.items():
            if keyword in keywords:
                found += members
        for keyword, by_name in self.named.items():
            if keyword in keywords:
                found += by_name.values()
        return found

    def companions(self) -> list["Node"]:
        """The subschemas that look at the same value as this one."""
        found = self.under(SAME_VALUE)
        return [*found, self.ref] if self.ref else found


def nodes_of(schema: Schema) -> dict[str, Node]:
    """Every subschema by its pointer, parents first."""
    nodes: dict[str, Node] = {}
    Node(schema, "", nodes)
    return nodes
