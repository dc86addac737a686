"""Lower an enum: one wire for each JSON type, with aliases for the values that the target refuses."""

import re
from collections.abc import Container

from strictlab.jsondata.values import Json, clip, kind_of, show, to_json, type_of
from strictlab.lint.budgets import LARGE_ENUM, text_length
from strictlab.lint.detectors import literal_constructs
from strictlab.lowering.changes import ChangeKind
from strictlab.lowering.dialect import Dialect
from strictlab.lowering.wires import Choice, JsonText, Leaf, Wire
from strictlab.schema.shapes import Constraint, Literals
from strictlab.vendors.constructs import Budget, Construct


def lower_literals(shape: Literals, dialect: Dialect) -> list[Wire]:
    groups: dict[str, list[Json]] = {}
    for value in shape.values:
        kind = kind_of(value)
        needs_alias = kind in ("object", "array") or (kind == "number" and dialect.minds(Construct.NUMBER_LITERAL))
        if needs_alias and not (dialect.keep_shape and kind == "number"):
            kind = "string"
        groups.setdefault(kind, []).append(value)
    if len(groups) > 1:
        dialect.note(ChangeKind.KEPT, shape.pointer, "The enum is split into one branch for each type.")
    return [_lower_group(kind, values, shape, dialect) for kind, values in groups.items()]


def _lower_group(kind: str, values: list[Json], shape: Literals, dialect: Dialect) -> Wire:
    if kind == "null" or (kind == "boolean" and len(values) == 2):
        return Leaf(type=kind)
    name = "integer" if kind == "number" and all(type_of(value) == "integer" for value in values) else kind
    refused = [value for value in values if _is_refused(value, kind, dialect)]
    if refused and all(kind_of(value) == kind for value in values) and (kind != "string" or dialect.keep_shape):
        return _described(Leaf(type=name), values, shape, dialect)
    spellings = _spell(values, dialect) if refused else values
    as_const = len(values) == 1 and dialect.takes("const") and shape.pointer.endswith("/const")
    length = text_length(spellings)
    is_too_long = len(values) > LARGE_ENUM and length > dialect.left.get(Budget.LARGE_ENUM_TEXT, length)
    if is_too_long or not dialect.spend((Budget.ENUM_VALUES, 0 if as_const else len(values)), (Budget.TEXT, length)):
        kinds = tuple(dict.fromkeys(map(kind_of, values)))
        if kinds == (kind,):
            return _described(Leaf(type=name), values, shape, dialect)
        dialect.reshape(shape.pointer, "Travels as JSON text in a string.", "an enum this large")
        return _described(JsonText(kinds=kinds), values, shape, dialect)
    if refused:
        alias = spellings[next(index for index, value in enumerate(values) if value is refused[0])]
        message = f"Values that it refuses travel under an alias, such as {show(alias)} for {show(refused[0])}."
        dialect.reshape(shape.pointer, message, "an object or array in an enum")
    return Choice(type=name, values=values, spellings=spellings, as_const=as_const)


def _is_refused(value: Json, kind: str, dialect: Dialect) -> bool:
    return kind_of(value) != kind or dialect.minds(literal_constructs(value))


def _described(wire: Wire, values: list[Json], shape: Literals, dialect: Dialect) -> Wire:
    wire.bounds.append(Constraint("enum", values, shape.pointer))
    listed = to_json(values)[1:-1]
    dialect.describe(wire, shape.pointer, f"Must be {'one of ' if len(values) > 1 else ''}{listed}.")
    return wire


def _spell(values: list[Json], dialect: Dialect) -> list[Json]:
    taken = {value for value in values if not _is_refused(value, "string", dialect)}
    spellings = []
    for value in values:
        if _is_refused(value, "string", dialect):
            text = value if isinstance(value, str) else clip(to_json(value), 200)
            value = unique(without_quotes(text) or "(empty)", taken)
            taken.add(value)
        spellings.append(value)
    return spellings


def without_quotes(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text.replace('"', "'"))


def unique(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
