"""What the schema shows about the values inside an expression, as lists of shapes.

Every answer errs towards "possible", since a slip stops all outputs.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from strictlab.gates.expressions.functions import FUNCTIONS
from strictlab.gates.expressions.values import Scope
from strictlab.jsondata.values import KINDS, Json, identity, is_whole, kind_of, kind_of_type
from strictlab.schema.bounds import as_keywords
from strictlab.schema.nodes import Node
from strictlab.schema.shapes import Anything, Array, Literals, Object, Scalar, Shape, Use, alternatives
from strictlab.schema.validation import Validator

Shapes = list[Shape]
_NOWHERE = Node({}, "", {})
_UNDER_A_CONDITION = re.compile(r"(?<!/properties)/(?:then|else|dependencies|dependentSchemas)/")
_CONDITIONS = ("if", "anyOf", "oneOf", "dependencies", "dependentSchemas")


@dataclass(eq=False, kw_only=True, slots=True)
class Written(Literals):
    """A constant that the rule's author typed, and so may have mistyped."""


@dataclass(eq=False, kw_only=True, slots=True)
class Cased(Scalar):
    """Text that has been through lower or upper."""

    case: str


@dataclass(eq=False, kw_only=True, slots=True)
class Built(Anything):
    """A list that a rule makes."""

    items: Shapes


@dataclass(eq=False, kw_only=True, slots=True)
class FixedList(Built):
    """A list whose length is known, and what is at each position."""

    columns: list[Shapes]


@dataclass(eq=False, kw_only=True, slots=True)
class Character(Scalar):
    """What a loop over text gives."""


UNKNOWN: Shapes = [Anything(node=_NOWHERE, kinds=(*KINDS, "date"))]


def of_type(name: str) -> Shapes:
    return [Scalar(node=_NOWHERE, type=name)]


def constant(value: Json) -> Shapes:
    return [Written(node=_NOWHERE, values=[value], pointer="")]


def list_of(items: Shapes) -> Shapes:
    return [Built(node=_NOWHERE, kinds=("array",), items=_distinct(items))]


def row_of(columns: list[Shapes]) -> Shapes:
    every = _distinct([shape for column in columns for shape in column])
    return [FixedList(node=_NOWHERE, kinds=("array",), items=every, columns=columns)]


def either(shapes: Shapes) -> Shapes:
    """A constant that is only one outcome, such as a default, may differ from all else on purpose."""
    return _distinct([_literals(each.values) if isinstance(each, Written) else each for each in shapes])


def kinds(shapes: Shapes) -> set[str]:
    found: set[str] = set()
    for shape in shapes:
        if isinstance(shape, Literals):
            found.update(map(kind_of, shape.values))
        elif isinstance(shape, Anything):
            found.update(shape.kinds)
        elif isinstance(shape, Scalar):
            found.add(kind_of_type(shape.type))
        else:
            found.add("object" if isinstance(shape, Object) else "array")
    return found


def literal_values(shapes: Shapes) -> list[Json]:
    return [value for shape in shapes if isinstance(shape, Literals) for value in shape.values]


def keys(holders: Shapes) -> Shapes:
    found: Shapes = []
    for holder in _of_kind(holders, "object"):
        if not isinstance(holder, Object):
            return of_type("string")
        if holder.fields:
            found.append(_field_names(holder))
        if holder.is_open or holder.rest:
            found += alternatives(holder.keys.shape) if holder.keys else of_type("string")
    return found


def members(holders: Shapes, key: str | None = None) -> Shapes:
    """What objects can hold under a key, or under any key."""
    found: Shapes = []
    for holder in _of_kind(holders, "object"):
        if not isinstance(holder, Object):
            return UNKNOWN
        for name in holder.fields if key is None else holder.fields.keys() & {key}:
            found += _inside(holder, holder.fields[name].use)
        if key not in holder.fields:
            if holder.is_open:
                return UNKNOWN
            found += _inside(holder, holder.rest) if holder.rest else []
    return _distinct(found)


def items(holders: Shapes, index: int | None = None) -> Shapes:
    found: Shapes = []
    for holder in _of_kind(holders, "array"):
        if isinstance(holder, Built):
            found += holder.items if index is None else either(holder.items)
        elif isinstance(holder, Array):
            uses = [holder.prefix[index]] if index is not None and index < len(holder.prefix) else holder.uses()
            found += [shape for use in uses for shape in _inside(holder, use)]
        else:
            return UNKNOWN
    return _distinct(found)


def items_or_characters(holders: Shapes) -> Shapes:
    if "string" not in kinds(holders):
        return items(holders)
    return [*items(holders), Character(node=_NOWHERE, type="string")]


def unpacked(holders: Shapes, length: int) -> list[Shapes] | None:
    """What each name of a loop such as `for a, b in` can be, or None if no holder is a list of that length."""
    lists = [
        each for each in _of_kind(holders, "array") if not isinstance(each, FixedList) or len(each.columns) == length
    ]
    if not lists:
        return None
    return [column(lists, index) for index in range(length)]


def column(holders: Shapes, index: int) -> Shapes:
    found: Shapes = []
    for holder in holders:
        if isinstance(holder, FixedList) and index < len(holder.columns):
            found += holder.columns[index]
        else:
            found += items([holder], index)
    return _distinct(found)


def parts(holders: Shapes) -> Shapes:
    """What a piece of these texts can be."""
    return _distinct(
        [each if isinstance(each, Cased) else of_type("string")[0] for each in _of_kind(holders, "string")]
    )


def converted(shapes: Shapes, function: str) -> Shapes:
    """The shapes after lower, upper, strip or str."""
    found: Shapes = []
    for shape in shapes if function == "str" else _of_kind(shapes, "string"):
        if isinstance(shape, Literals) and (function != "str" or kinds([shape]) == {"string"}):
            found.append(_converted_literals(shape, function))
        elif function in ("lower", "upper"):
            found.append(Cased(node=_NOWHERE, type="string", case=function))
        else:
            found += parts([shape]) or of_type("string")
    return found


def admits(shapes: Shapes, value: Json) -> bool:
    return any(_admits(shape, value) for shape in shapes)


def overlap(left: Shapes, right: Shapes) -> bool:
    """Whether a value of the left can equal one of the right."""
    unlisted = [[shape for shape in side if not isinstance(shape, Literals)] for side in (left, right)]
    return (
        bool(kinds(unlisted[0]) & kinds(unlisted[1]))
        or any(admits(right, value) for value in literal_values(left))
        or any(admits(left, value) for value in literal_values(right))
    )


def fits_case(shape: Shape, text: str) -> bool:
    return not isinstance(shape, Cased) or text == (text.lower() if shape.case == "lower" else text.upper())


def _admits(shape: Shape, value: Json) -> bool:
    if isinstance(shape, Literals):
        return identity(value) in _identities(shape)
    if kind_of(value) not in kinds([shape]):
        return False
    if isinstance(shape, Character):
        return len(value) == 1
    if isinstance(value, str):
        return fits_case(shape, value) and (not shape.bounds or _validator(shape).is_valid(value))
    return not (isinstance(shape, Scalar) and shape.type == "integer") or is_whole(value)


def _inside(holder: Shape, use: Use) -> Shapes:
    """A member that only `then` or the like describes can be anything when that does not apply."""
    has_conditions = any(each.keyword in _CONDITIONS for each in holder.conditions)
    own = tuple(f"{holder.node.pointer}/{keyword}" for keyword in ("properties", "items", "prefixItems"))
    if _UNDER_A_CONDITION.search(use.pointer) or (has_conditions and not use.pointer.startswith(own)):
        return UNKNOWN
    return alternatives(use.shape)


def _of_kind(shapes: Shapes, kind: str) -> Shapes:
    return [shape for shape in shapes if kind in kinds([shape])]


def _literals(values: list[Json]) -> Literals:
    return Literals(node=_NOWHERE, values=values, pointer="")


def _distinct(shapes: Shapes) -> Shapes:
    return list(dict.fromkeys(shapes))


@lru_cache(maxsize=64)
def _converted_literals(shape: Literals, function: str) -> Literals:
    texts = [FUNCTIONS[function](Scope({}), value) for value in shape.values if isinstance(value, str)]
    return type(shape)(node=_NOWHERE, values=texts, pointer="")


@lru_cache(maxsize=64)
def _field_names(shape: Object) -> Literals:
    return _literals(list(shape.fields))


@lru_cache(maxsize=64)
def _identities(shape: Literals) -> frozenset[Hashable]:
    return frozenset(map(identity, shape.values))


@lru_cache(maxsize=64)
def _validator(shape: Shape) -> Validator:
    return Validator(as_keywords(shape.bounds))
