"""Rules about bounds and patterns."""

import re
from functools import lru_cache

from strictlab.jsondata.values import kind_of_type
from strictlab.lint.rules.common import (
    AFTERWARDS,
    IN_A_VALIDATOR,
    Sighting,
    Sightings,
    Wording,
)
from strictlab.schema.bounds import bounds_of, contradict
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

_REGEX = f"Simplify the pattern. Or drop it: {AFTERWARDS.lower()}"
_FEATURES = {
    Construct.LOOKAROUND: re.compile(r"^(?:\\.|\[(?:\\.|[^\]\\])*+\]|(?!\(\?<?[=!]).)*+\(", re.DOTALL),
    Construct.BACKREFERENCE: re.compile(r"\\(?:[1-9]|k<)"),
    Construct.WORD_BOUNDARY: re.compile(r"\\[bB]"),
    Construct.UNICODE_CLASS: re.compile(r"\\[pP]"),
    Construct.WIDE_REPEAT: re.compile(r"(?<!\\)\{(?:\d*,)?(?!100\b)[1-9]\d\d+,?\}"),
}

RULES: dict[str, Wording] = {
    Construct.MIN_ITEMS_ABOVE_ONE: Wording("minItems above 1", AFTERWARDS, *IN_A_VALIDATOR),
    Construct.BOOLEAN_BOUND: Wording("{} as true or false", "Give the bound itself as its value."),
    Construct.UNSATISFIABLE: Wording("bounds that no value can meet", "Put the lower bound below the upper one."),
    Construct.LOOKAROUND: Wording("lookaround in a pattern", _REGEX, *IN_A_VALIDATOR),
    Construct.BACKREFERENCE: Wording("a backreference in a pattern", _REGEX, *IN_A_VALIDATOR),
    Construct.WORD_BOUNDARY: Wording("a word boundary in a pattern", _REGEX, *IN_A_VALIDATOR),
    Construct.UNICODE_CLASS: Wording("a Unicode class in a pattern", _REGEX, *IN_A_VALIDATOR),
    Construct.WIDE_REPEAT: Wording("a repeat count above 100 in a pattern", _REGEX, *IN_A_VALIDATOR),
}


@lru_cache(maxsize=512)
def features_of(pattern: str) -> tuple[Construct, ...]:
    without_literal_backslashes = pattern.replace("\\\\", "_")
    return tuple(name for name, sign in _FEATURES.items() if sign.search(without_literal_backslashes))


def in_bounds(node: Node, types: list[str]) -> Sightings:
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
