"""Rules about a schema's type, and about an array's items."""

from strictlab.lint.rules.common import SPLIT_BY_TYPE, TUPLE, Sighting, Sightings, Wording
from strictlab.schema.keywords import REFERENCES, UNIONS
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

_ANY_ITEMS = ("Write list[T], not list or list[Any].", "Give z.array a type other than z.any().")
_TYPE_GIVERS = frozenset(["type", "enum", "const", "allOf", *UNIONS, *REFERENCES])

RULES: dict[str, Wording] = {
    Construct.ARRAY_WITHOUT_ITEMS: Wording(
        "an array that does not describe its items", "Add items, with a type.", *_ANY_ITEMS
    ),
    Construct.TUPLE_WITHOUT_ITEMS: Wording("a tuple without items", *TUPLE),
    Construct.EMPTY_ITEMS: Wording("an empty schema as items", "Give the items a type.", *_ANY_ITEMS),
    Construct.UNTYPED: Wording(
        "a schema with no type",
        "Give it a type, or carry the value as JSON text in a string.",
        "Replace Any with a real type.",
        "Replace z.any() or z.unknown() with a real type.",
    ),
    Construct.BOOLEAN_SCHEMA: Wording("true or false as a schema", "Write a schema with a type, or remove it."),
    Construct.NULLABLE_TYPE_LIST: Wording("a list of types", "Use one type, with nullable: true for null."),
    Construct.MIXED_TYPE_LIST: Wording("a list of several types besides null", SPLIT_BY_TYPE),
    Construct.UPPER_CASE_TYPE: Wording("a type in upper case", "Write it in lower case."),
    Construct.MISPLACED_KEYWORD: Wording("{} on a value of another type", "Remove it, or correct the type."),
}


def in_boolean(node: Node) -> Sightings:
    if node.position not in ("additionalProperties", "additionalItems"):
        yield Sighting(Construct.BOOLEAN_SCHEMA, node.pointer)


def in_type(node: Node, types: list[str]) -> Sightings:
    declared = node.written.get("type")
    if isinstance(declared, list):
        is_mixed = len(set(declared) - {"null"}) > 1
        yield Sighting(Construct.MIXED_TYPE_LIST if is_mixed else Construct.NULLABLE_TYPE_LIST, node.at("type"))
    elif isinstance(declared, str) and declared.isupper():
        yield Sighting(Construct.UPPER_CASE_TYPE, node.at("type"))
    if _TYPE_GIVERS.isdisjoint(node.written):
        is_empty_items = node.position == "items" and not node.written
        yield Sighting(Construct.EMPTY_ITEMS if is_empty_items else Construct.UNTYPED, node.pointer)
    for keyword, needs in (("properties", "object"), ("required", "object"), ("items", "array")):
        if keyword in node.written and types and needs not in types:
            yield Sighting(Construct.MISPLACED_KEYWORD, node.at(keyword), keyword)


def in_array(node: Node) -> Sightings:
    if "items" not in node.written:
        is_tuple = "prefixItems" in node.written
        yield Sighting(Construct.TUPLE_WITHOUT_ITEMS if is_tuple else Construct.ARRAY_WITHOUT_ITEMS, node.pointer)
