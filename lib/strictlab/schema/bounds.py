"""Combine the bounds of several schemas that all apply to one value."""

import math
from collections.abc import Sequence

from strictlab.jsondata.values import Json, exact
from strictlab.schema.keywords import BOUNDS, INCLUSIVE, LOWER_BOUNDS, UPPER_BOUNDS
from strictlab.schema.nodes import Node
from strictlab.schema.shapes import Constraint, Shape

_DRAFT_4_FLAGS = {inclusive: flag for flag, inclusive in INCLUSIVE.items()}
_SAYS_NOTHING = {"minLength": 0, "minItems": 0, "minProperties": 0, "uniqueItems": False}


def bounds_of(nodes: Sequence[Node], kind: str) -> list[Constraint]:
    """The tightest of each limit. Patterns, formats and multiples can each occur more than once."""
    found: dict[object, Constraint] = {}
    for node in nodes:
        for keyword in BOUNDS.get(kind, ()):
            if keyword not in node.keywords:
                continue
            bound = Constraint(keyword, node.keywords[keyword], f"{node.pointer}/{keyword}")
            if bound.value == _SAYS_NOTHING.get(keyword) or (kind == "number" and type(bound.value) is bool):
                continue
            if node.keywords.get(_DRAFT_4_FLAGS.get(keyword, "")) is True:
                bound = bound._replace(keyword=_DRAFT_4_FLAGS[keyword])
            is_lower, is_upper = bound.keyword in LOWER_BOUNDS, bound.keyword in UPPER_BOUNDS
            slot = bound.keyword if is_lower or is_upper else (bound.keyword, bound.value)
            held = found.get(slot)
            if not held or (is_lower and bound.value > held.value) or (is_upper and bound.value < held.value):
                found[slot] = bound
    return list(found.values())


def as_keywords(bounds: Sequence[Constraint]) -> dict[str, Json]:
    return {"allOf": [{bound.keyword: bound.value} for bound in bounds] or [{}]}


def whole_bound(bound: Constraint) -> Constraint:
    """The inclusive bound that admits the same integers."""
    match bound.keyword:
        case "exclusiveMinimum":
            return bound._replace(keyword="minimum", value=math.floor(exact(bound.value)) + 1)
        case "exclusiveMaximum":
            return bound._replace(keyword="maximum", value=math.ceil(exact(bound.value)) - 1)
    return bound


def contradict(bounds: Sequence[Constraint], *, whole: bool = False) -> bool:
    """Whether a lower bound lies above an upper one."""
    lower = [bound for bound in bounds if bound.keyword in LOWER_BOUNDS]
    upper = [bound for bound in bounds if bound.keyword in UPPER_BOUNDS]
    for low in lower:
        for high in upper:
            is_exclusive = low.keyword in INCLUSIVE or high.keyword in INCLUSIVE
            if whole and max(abs(low.value), abs(high.value)) < 1e300:
                if math.ceil(whole_bound(low).value) > math.floor(whole_bound(high).value):
                    return True
            elif low.value > high.value or (low.value == high.value and is_exclusive):
                return True
    return False


def size_range(shape: Shape, unit: str) -> tuple[int, float]:
    """`unit` is Length, Items or Properties."""
    return int(shape.bound(f"min{unit}", 0)), shape.bound(f"max{unit}", math.inf)
