"""Find the constructs in one subschema, whichever target may mind them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from strictlab.jsondata.values import Json, identity, kind_of, kind_of_type, show, type_of
from strictlab.lint.patterns import features_of
from strictlab.schema.bounds import as_keywords, bounds_of, contradict
from strictlab.schema.keywords import CONSTRAINING, DEFINITIONS, REFERENCES, UNIONS, WORDS
from strictlab.schema.nodes import Node
from strictlab.schema.validation import Validator
from strictlab.vendors.constructs import Construct

QUOTE_OR_BREAK = re.compile(r'["\n\r]')
_TYPE_GIVERS = frozenset(["type", "enum", "const", "allOf", *UNIONS, *REFERENCES])
_NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_IN_DEFS = re.compile(r"#(/(\$defs|definitions)/[^/]+)?")


class Sighting(NamedTuple):
    construct: Construct
    pointer: str
    detail: str = ""


Sightings = Iterator[Sighting]


def in_node(node: Node) -> Sightings:
    if node.boolean is not None:
        if node.position not in ("additionalProperties", "additionalItems"):
            yield Sighting(Construct.BOOLEAN_SCHEMA, node.pointer)
        return
    written = node.written
    declared = written.get("type", ())
    types = [declared.lower()] if isinstance(declared, str) else declared
    yield from _type_faults(node, types)
    if "object" in types or (not types and "properties" in written):
        yield from _object_faults(node)
    if "array" in types and "items" not in written:
        is_tuple = "prefixItems" in written
        yield Sighting(Construct.TUPLE_WITHOUT_ITEMS if is_tuple else Construct.ARRAY_WITHOUT_ITEMS, node.pointer)
    if "enum" in written or "const" in written:
        yield from _literal_faults(node, types)
    if node.many:
        yield from _combination_faults(node)
    if "$ref" in written:
        yield from _reference_faults(node)
    yield from _bound_faults(node, types)
    if written.get("$id") != node.keywords.get("$id"):
        yield Sighting(Construct.MALFORMED_ID, node.at("$id"))
    if "$id" in written and node.pointer:
        yield Sighting(Construct.NESTED_ID, node.at("$id"))


def _type_faults(node: Node, types: list[str]) -> Sightings:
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


def _object_faults(node: Node) -> Sightings:
    written, names = node.written, node.properties
    required, others = written.get("required", []), written.get("additionalProperties", True)
    if (isinstance(others, dict) and others) or "patternProperties" in written:
        yield Sighting(Construct.MAP, node.pointer)
    elif others is not False:
        is_free_form = "properties" not in written and not node.many and not node.ref
        yield Sighting(Construct.MAP if is_free_form else Construct.OPEN_OBJECT, node.pointer)
    if not names:
        yield Sighting(Construct.EMPTY_OBJECT, node.pointer)
        if others is False and (missing := [key for key in ("properties", "required") if key not in written]):
            yield Sighting(Construct.MISSING_OBJECT_KEYWORD, node.pointer, " and ".join(missing))
    for index, name in enumerate(required):
        if name not in names:
            yield Sighting(Construct.UNDECLARED_REQUIRED, f"{node.pointer}/required/{index}", show(name))
    is_required = set(required).__contains__
    optional = [member for name, member in names.items() if not is_required(name)]
    for member in optional:
        yield Sighting(Construct.OPTIONAL_PROPERTY, member.pointer)
    if optional and any(map(is_required, list(names)[-len(optional) :])):
        yield Sighting(Construct.OPTIONAL_BEFORE_REQUIRED, optional[0].pointer)
    for name in filter(QUOTE_OR_BREAK.search, names):
        yield Sighting(Construct.QUOTE_IN_KEY, names[name].pointer)
    if "propertyOrdering" not in written and list(names) != sorted(names, key=lambda n: (not is_required(n), n)):
        yield Sighting(Construct.KEYS_REORDERED, node.at("properties"))


def literal_construct(value: Json) -> Construct | None:
    match kind_of(value):
        case "string":
            if not value:
                return Construct.EMPTY_STRING_LITERAL
            return Construct.QUOTE_IN_LITERAL if QUOTE_OR_BREAK.search(value) else None
        case "number":
            return Construct.NUMBER_LITERAL
        case "boolean" | "null":
            return Construct.BOOLEAN_OR_NULL_LITERAL
    return Construct.COMPOSITE_LITERAL


def _literal_faults(node: Node, types: list[str]) -> Sightings:
    written = node.written
    keyword = "enum" if "enum" in written else "const"
    at, values = node.at(keyword), written.get("enum", [written.get("const")])
    if not values:
        yield Sighting(Construct.EMPTY_ENUM, at)
    if not types:
        yield Sighting(Construct.UNTYPED_ENUM, at)
        if any(isinstance(value, str) and _NUMERAL.fullmatch(value) for value in values):
            yield Sighting(Construct.UNTYPED_NUMERALS, at)
    if isinstance(written.get("type"), list) and keyword == "enum":
        yield Sighting(Construct.ENUM_BESIDE_TYPE_LIST, at)
        if "null" in types and None not in values:
            yield Sighting(Construct.NULL_NOT_IN_ENUM, at)
    uses = Counter(map(identity, values))
    if len(uses) < len(values):
        repeated = next(value for value in values if uses[identity(value)] > 1)
        yield Sighting(Construct.REPEATED_ENUM_VALUE, at, show(repeated))
    if len(set(map(kind_of, values)) - {"null"}) > 1:
        yield Sighting(Construct.MIXED_ENUM, at)
    for construct in dict.fromkeys(filter(None, map(literal_construct, values))):
        yield Sighting(construct, at)
    misfits = [value for value in values if types and kind_of(value) not in types and type_of(value) not in types]
    if bounds := bounds_of([node], "string") + bounds_of([node], "number"):
        fits = Validator(as_keywords(bounds), formats=False).is_valid
        misfits += [value for value in values if not fits(value)]
    if misfits:
        yield Sighting(Construct.ENUM_BREAKS_SIBLINGS, at, show(misfits[0]))


def _bound_faults(node: Node, types: list[str]) -> Sightings:
    written = node.written
    if "pattern" in written:
        for construct in features_of(written["pattern"]):
            yield Sighting(construct, node.at("pattern"))
    if written.get("minItems", 0) > 1:
        yield Sighting(Construct.MIN_ITEMS_ABOVE_ONE, node.at("minItems"))
    for keyword in ("exclusiveMinimum", "exclusiveMaximum"):
        if isinstance(written.get(keyword), bool):
            yield Sighting(Construct.BOOLEAN_BOUND, node.at(keyword), keyword)
    if len(written) > 2:
        for name in types:
            bounds = bounds_of([node], kind_of_type(name))
            if len(bounds) > 1 and contradict(bounds, whole=name == "integer"):
                yield Sighting(Construct.UNSATISFIABLE, bounds[0].pointer)


def _combination_faults(node: Node) -> Sightings:
    written = node.written
    if "items" in node.many:
        yield Sighting(Construct.ITEMS_LIST, node.at("items"))
    if "anyOf" in written:
        at, branches = node.at("anyOf"), node.many["anyOf"]
        if constraints := [key for key in written if key in CONSTRAINING or key in ("$ref", "allOf")]:
            yield Sighting(Construct.UNION_WITH_CONSTRAINTS, at, ", ".join(constraints))
        elif words := [key for key in written if key in (*WORDS, "nullable")]:
            yield Sighting(Construct.UNION_WITH_WORDS, at, ", ".join(words))
        singles = [kind_of(each[0]) for branch in branches if (each := branch.literals) and len(each) == 1]
        if len(set(singles)) < len(singles):
            yield Sighting(Construct.UNION_OF_CONSTANTS, at)
        if _share_a_first_key([branch.ref or branch for branch in branches]):
            yield Sighting(Construct.SAME_FIRST_KEY, at)
    members = node.many.get("allOf", []) if "allOf" in written else []
    if len(members) > 1:
        for member in members:
            if not member.written.keys().isdisjoint(("$ref", "anyOf", "allOf")):
                yield Sighting(Construct.ALL_OF_NESTED, member.pointer)
    if members and _conflict([node, *(member.ref or member for member in members)]):
        yield Sighting(Construct.ALL_OF_CONFLICT, node.at("allOf"))


def _share_a_first_key(branches: list[Node]) -> bool:
    by_key: dict[str, list[Node]] = {}
    for branch in branches:
        if branch.properties:
            name, member = next(iter(branch.properties.items()))
            by_key.setdefault(name, []).append(member.ref or member)
    return any(
        len(firsts) > 1 and not (all(first.literals for first in firsts) and _are_distinct(firsts))
        for firsts in by_key.values()
    )


def _are_distinct(nodes: list[Node]) -> bool:
    values = [identity(value) for node in nodes for value in node.literals or ()]
    return len(values) == len(set(values))


def _conflict(members: list[Node]) -> bool:
    kinds = [set(map(kind_of_type, member.types)) for member in members if member.types]
    names = {name for member in members for name in member.properties}
    closed = [member for member in members if member.keywords.get("additionalProperties") is False]
    return bool(kinds and not set.intersection(*kinds)) or any(len(each.properties) < len(names) for each in closed)


def _reference_faults(node: Node) -> Sightings:
    at, address = node.at("$ref"), node.written["$ref"]
    if not address.startswith("#"):
        yield Sighting(Construct.EXTERNAL_REF, at)
    elif not _IN_DEFS.fullmatch(address):
        yield Sighting(Construct.REF_OUTSIDE_DEFS, at)
    exempt = ("$ref",) if node.pointer else ("$ref", "$schema", "$id", "title", *DEFINITIONS)
    siblings = [keyword for keyword in node.written if keyword not in exempt]
    if siblings:
        only_words = set(siblings) <= {"description", "title", "default"}
        construct = Construct.REF_WITH_DESCRIPTION if only_words else Construct.REF_WITH_SIBLINGS
        yield Sighting(construct, node.at(siblings[0]), ", ".join(siblings))
