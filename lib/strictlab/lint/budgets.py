"""How much of each vendor limit a schema uses."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from strictlab.jsondata.values import Json, to_json
from strictlab.schema.document import Document
from strictlab.schema.keywords import DEFINITIONS
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Budget
from strictlab.vendors.tables import Target

LARGE_ENUM = 250
UNITS = {
    Budget.OBJECT_DEPTH: "levels of objects",
    Budget.DEPTH: "levels of nesting",
    Budget.PROPERTIES: "properties",
    Budget.ENUM_VALUES: "enum values",
    Budget.TEXT: "characters in names and enum values",
    Budget.LARGE_ENUM_TEXT: f"characters in one enum of over {LARGE_ENUM} values",
    Budget.OPTIONAL: "optional properties",
    Budget.UNIONS: "union or nullable properties",
    Budget.MAX_ITEMS: "array positions (the sum of maxItems)",
    Budget.STRICT_TOOLS: "strict tools",
}
REQUEST_WIDE = (Budget.STRICT_TOOLS, Budget.OPTIONAL, Budget.UNIONS)


@dataclass(frozen=True)
class Usage:
    budget: Budget
    unit: str
    used: int
    maximum: int

    @property
    def is_over(self) -> bool:
        return self.used > self.maximum

    @property
    def breach(self) -> str:
        return f"{self.used:,} {self.unit}, over the limit of {self.maximum:,}"


def usage_of(document: Document, target: Target) -> list[Usage]:
    """References are not followed, and each definition counts once."""
    used = Counter[Budget]()
    for node in document.nodes.values():
        keywords, names = node.written, node.properties
        if names:
            used[Budget.PROPERTIES] += len(names)
            used[Budget.OPTIONAL] += len(names.keys() - keywords.get("required", ()))
            used[Budget.UNIONS] += sum(map(_is_union, names.values()))
        for keyword in ("properties", *DEFINITIONS) if node.named else ():
            used[Budget.TEXT] += sum(map(len, node.named.get(keyword, ())))
        if values := node.literals:
            length = text_length(values)
            used[Budget.TEXT] += length
            used[Budget.ENUM_VALUES] += len(keywords.get("enum", ()))
            if len(values) > LARGE_ENUM:
                used[Budget.LARGE_ENUM_TEXT] = max(used[Budget.LARGE_ENUM_TEXT], length)
        if "maxItems" in keywords:
            used[Budget.MAX_ITEMS] += int(min(keywords["maxItems"], 10**12))
    for budget in target.budgets.keys() & {Budget.DEPTH, Budget.OBJECT_DEPTH}:
        used[budget] = max(_depths(document.root, only_objects=budget is Budget.OBJECT_DEPTH))
    return [
        Usage(budget, UNITS[budget], used[budget], ceiling.maximum)
        for budget, ceiling in target.budgets.items()
        if budget is not Budget.STRICT_TOOLS
    ]


def text_length(values: Iterable[Json]) -> int:
    return sum(len(value if isinstance(value, str) else to_json(value)) for value in values)


def _is_union(node: Node) -> bool:
    return "anyOf" in node.written or isinstance(node.written.get("type"), list)


def _depths(node: Node, *, only_objects: bool) -> tuple[int, int]:
    """This node's depth, and that of the deepest definition below it, since each starts afresh."""
    own = defined = 0
    for keyword, child in node.children():
        depth, deepest_definition = _depths(child, only_objects=only_objects)
        if keyword in DEFINITIONS:
            defined = max(defined, depth, deepest_definition)
        else:
            own, defined = max(own, depth), max(defined, deepest_definition)
    return own + bool(node.properties or (not only_objects and "items" in node.keywords)), defined
