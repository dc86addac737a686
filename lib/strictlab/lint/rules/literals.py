"""Rules about enum and const."""

import re
from collections import Counter

from strictlab.jsondata.values import Json, identity, kind_of, show, type_of
from strictlab.lint.rules.common import (
    ALIAS,
    QUOTE_OR_BREAK,
    SPLIT_BY_TYPE,
    Sighting,
    Sightings,
    Wording,
)
from strictlab.schema.bounds import as_keywords, bounds_of
from strictlab.schema.nodes import Node
from strictlab.schema.validation import Validator
from strictlab.vendors.constructs import Construct

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")

RULES: dict[str, Wording] = {
    Construct.UNTYPED_ENUM: Wording("an enum or const with no type", "Add the type."),
    Construct.UNTYPED_NUMERALS: Wording("an enum with no type whose strings look like numbers", "Add the type."),
    Construct.ENUM_BESIDE_TYPE_LIST: Wording("an enum beside a list of types", SPLIT_BY_TYPE),
    Construct.ENUM_BREAKS_SIBLINGS: Wording(
        "the enum value {}, which the keywords beside it rule out", "Remove the value or the keyword."
    ),
    Construct.NULL_NOT_IN_ENUM: Wording(
        "a nullable enum that does not list null, so that null then fails validation", SPLIT_BY_TYPE
    ),
    Construct.EMPTY_ENUM: Wording("an empty enum", "List a value, or remove the property."),
    Construct.REPEATED_ENUM_VALUE: Wording("an enum that lists {} twice", "List each value once."),
    Construct.MIXED_ENUM: Wording("an enum of mixed types", SPLIT_BY_TYPE),
    Construct.NUMBER_LITERAL: Wording("numbers in an enum", "Write them as strings, and convert them afterwards."),
    Construct.BOOLEAN_OR_NULL_LITERAL: Wording("a boolean or null in an enum", "Use the type boolean or null."),
    Construct.COMPOSITE_LITERAL: Wording("an object or array as an enum or const value", ALIAS),
    Construct.EMPTY_STRING_LITERAL: Wording("an empty string in an enum", ALIAS),
    Construct.QUOTE_IN_LITERAL: Wording("a double quote or line break in an enum or const value", ALIAS),
}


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


def in_literals(node: Node, types: list[str]) -> Sightings:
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
