"""How much of each vendor limit a schema uses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from strictlab.jsondata.values import Json, to_json
from strictlab.lint.rules.common import Wording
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
    Budget.OBJECT_OPTIONAL: "optional properties in one object",
    Budget.OBJECT_UNIONS: "union or nullable properties in one object",
    Budget.OBJECT_CHOICES: "optional, union or nullable properties in one object",
    Budget.ONE_ENUM: "values in one enum",
    Budget.TOOLS: "tools",
    Budget.MAX_ITEMS: "array positions (the sum of maxItems)",
    Budget.STRICT_TOOLS: "strict tools",
}
_PER_SUBSCHEMA = (Budget.OBJECT_OPTIONAL, Budget.OBJECT_UNIONS, Budget.OBJECT_CHOICES, Budget.ONE_ENUM)
TOOL_COUNTS = (Budget.TOOLS, Budget.STRICT_TOOLS)
REQUEST_WIDE = (*TOOL_COUNTS, Budget.OPTIONAL, Budget.UNIONS)

_SHRINK = "Split the schema over several requests."
_FEWER_CHOICES = Wording(
    "{}",
    "Make some required and not nullable, or group them into smaller objects.",
    "Remove defaults and `| None` from fields, or move some into a nested model.",
    "Remove .optional() and .nullable() from fields, or move some into a nested z.object.",
)
RULES: dict[str, Wording] = {
    Budget.OBJECT_OPTIONAL: _FEWER_CHOICES,
    Budget.OBJECT_UNIONS: _FEWER_CHOICES,
    Budget.OBJECT_CHOICES: _FEWER_CHOICES,
    Budget.ONE_ENUM: Wording("{}", "Use a plain string, and check it afterwards.", outlasts_adapt=True),
    Budget.TOOLS: Wording("{}", "Send only the tools that this request needs."),
    Budget.OBJECT_DEPTH: Wording("{}", "Flatten it, or move deep objects into $defs."),
    Budget.DEPTH: Wording("{}", "Flatten it.", outlasts_adapt=True),
    Budget.PROPERTIES: Wording("{}", _SHRINK),
    Budget.ENUM_VALUES: Wording("{}", "List the largest enum in its description instead."),
    Budget.TEXT: Wording("{}", _SHRINK),
    Budget.LARGE_ENUM_TEXT: Wording("{}", "List the values in the description instead."),
    Budget.OPTIONAL: Wording(
        "{}",
        "Make some required. Each one made nullable spends a union instead.",
        "Remove defaults from fields.",
        "Remove .optional() from fields.",
    ),
    Budget.UNIONS: Wording("{}", "Make some nullable properties plain, or optional."),
    Budget.MAX_ITEMS: Wording("{}", "Move the largest maxItems into the description."),
    Budget.STRICT_TOOLS: Wording("{}", "Mark fewer tools as strict; the others are free."),
}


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
    return [
        Usage(budget, UNITS[budget], _used(document, budget), ceiling.maximum)
        for budget, ceiling in target.budgets.items()
        if budget not in TOOL_COUNTS
    ]


def _used(document: Document, budget: Budget) -> int:
    if budget in (Budget.OBJECT_DEPTH, Budget.DEPTH):
        return document.once(_depths)[budget]
    return document.once(_totals)[budget]


def _totals(document: Document) -> Counter[Budget]:
    used = Counter[Budget]()
    for node in document.nodes.values():
        keywords, names = node.written, node.properties
        own = _own_usage(node)
        for budget, amount in own.items():
            used[budget] = max(used[budget], amount)
        if names:
            used[Budget.PROPERTIES] += len(names)
            used[Budget.OPTIONAL] += own[Budget.OBJECT_OPTIONAL]
            used[Budget.UNIONS] += own[Budget.OBJECT_UNIONS]
        if node.named:
            for keyword in ("properties", *DEFINITIONS):
                used[Budget.TEXT] += sum(map(len, node.named.get(keyword, ())))
        if values := node.literals:
            length = text_length(values)
            used[Budget.TEXT] += length
            used[Budget.ENUM_VALUES] += len(keywords.get("enum", ()))
            if len(values) > LARGE_ENUM:
                used[Budget.LARGE_ENUM_TEXT] = max(used[Budget.LARGE_ENUM_TEXT], length)
        if "maxItems" in keywords:
            used[Budget.MAX_ITEMS] += int(min(keywords["maxItems"], 10**12))
    return used


def _own_usage(node: Node) -> dict[Budget, int]:
    """What one subschema uses of the budgets that each subschema has to itself."""
    own = {Budget.ONE_ENUM: len(node.written["enum"])} if "enum" in node.written else {}
    if node.properties:
        optional = node.properties.keys() - node.written.get("required", ())
        unions = {name for name, member in node.properties.items() if _is_union(member)}
        own[Budget.OBJECT_OPTIONAL], own[Budget.OBJECT_UNIONS] = len(optional), len(unions)
        own[Budget.OBJECT_CHOICES] = len(optional | unions)
    return own


def breaches(document: Document, target: Target) -> Iterator[tuple[str, Usage]]:
    """Each budget that is passed, with the pointer of the part that passes it."""
    over = [usage for usage in usage_of(document, target) if usage.is_over]
    yield from (("", usage) for usage in over if usage.budget not in _PER_SUBSCHEMA)
    local = [usage for usage in over if usage.budget in _PER_SUBSCHEMA]
    if not local:
        return
    for node in document.nodes.values():
        own = _own_usage(node)
        for usage in local:
            if own.get(usage.budget, 0) > usage.maximum:
                # A table lists its hard limits first, and one finding is enough for one place.
                yield node.pointer, replace(usage, used=own[usage.budget])
                break


def text_length(values: Iterable[Json]) -> int:
    return sum(len(value if isinstance(value, str) else to_json(value)) for value in values)


def _is_union(node: Node) -> bool:
    return "anyOf" in node.written or isinstance(node.written.get("type"), list)


def _depths(document: Document) -> dict[Budget, int]:
    """The most levels of objects, and of objects and arrays together. Each definition starts afresh."""
    most_objects = most_levels = 0
    pending = [(document.root, 0, 0)]
    while pending:
        node, objects, levels = pending.pop()
        if node.properties:
            objects += 1
        if node.properties or "items" in node.keywords:
            levels += 1
        most_objects, most_levels = max(most_objects, objects), max(most_levels, levels)
        for keyword, child in node.children():
            pending.append((child, 0, 0) if keyword in DEFINITIONS else (child, objects, levels))
    return {Budget.OBJECT_DEPTH: most_objects, Budget.DEPTH: most_levels}
