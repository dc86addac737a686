"""Lower an enum: one wire for each JSON type, with aliases for the values that the target refuses."""

from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.names import TakenNames, without_quotes
from strictlab.codec.wires import JsonText, LiteralsWire, ScalarWire, Wire
from strictlab.jsondata.values import Json, clip, kind_of, show, to_json, type_of
from strictlab.lint.rules.budgets import LARGE_ENUM, text_length
from strictlab.lint.rules.literals import literal_construct
from strictlab.schema.shapes import Constraint, Literals
from strictlab.vendors.constructs import Budget, Construct


def lower_literals(shape: Literals, ledger: Ledger) -> list[Wire]:
    groups: dict[str, list[Json]] = {}
    for value in shape.values:
        kind = kind_of(value)
        needs_alias = kind in ("object", "array") or (kind == "number" and ledger.minds(Construct.NUMBER_LITERAL))
        if needs_alias and not (ledger.keep_shape and kind == "number"):
            kind = "string"
        groups.setdefault(kind, []).append(value)
    if len(groups) > 1:
        ledger.note(ChangeKind.KEPT, shape.pointer, "The enum is split into one branch for each type.")
    return [_lower_group(kind, values, shape, ledger) for kind, values in groups.items()]


def _lower_group(kind: str, values: list[Json], shape: Literals, ledger: Ledger) -> Wire:
    if kind == "null" or (kind == "boolean" and len(values) == 2):
        return ScalarWire(type=kind)
    name = "integer" if kind == "number" and all(type_of(value) == "integer" for value in values) else kind
    refused = [value for value in values if _is_refused(value, kind, ledger)]
    if refused and all(kind_of(value) == kind for value in values) and (kind != "string" or ledger.keep_shape):
        return _described(ScalarWire(type=name), values, shape, ledger)
    spellings = _spell(values, ledger) if refused else values
    as_const = len(values) == 1 and ledger.takes("const") and shape.pointer.endswith("/const")
    length = text_length(spellings)
    is_too_long = len(values) > LARGE_ENUM and length > ledger.left.get(Budget.LARGE_ENUM_TEXT, length)
    if is_too_long or not ledger.spend((Budget.ENUM_VALUES, 0 if as_const else len(values)), (Budget.TEXT, length)):
        kinds = tuple(dict.fromkeys(map(kind_of, values)))
        if kinds == (kind,):
            return _described(ScalarWire(type=name), values, shape, ledger)
        ledger.reshape(shape.pointer, "Travels as JSON text in a string.", "an enum this large")
        return _described(JsonText(kinds=kinds), values, shape, ledger)
    if refused:
        alias = spellings[next(index for index, value in enumerate(values) if value is refused[0])]
        message = f"Values that it refuses travel under an alias, such as {show(alias)} for {show(refused[0])}."
        ledger.reshape(shape.pointer, message, "an object or array in an enum")
    wire = LiteralsWire(type=name, values=values, spellings=spellings, as_const=as_const)
    if refused:
        _explain_aliases(wire)
    return wire


def _explain_aliases(wire: LiteralsWire) -> None:
    """A number in quotes explains itself."""
    pairs = zip(wire.spellings, wire.values, strict=True)
    meanings = [
        f"{to_json(alias)} stands for {to_json(value)}."
        for alias, value in pairs
        if alias not in (value, to_json(value))
    ]
    if meanings:
        wire.say(" ".join(meanings))


def _is_refused(value: Json, kind: str, ledger: Ledger) -> bool:
    return kind_of(value) != kind or ledger.minds(literal_construct(value))


def _described(wire: Wire, values: list[Json], shape: Literals, ledger: Ledger) -> Wire:
    wire.bounds.append(Constraint("enum", values, shape.pointer))
    listed = to_json(values)[1:-1]
    ledger.describe(wire, shape.pointer, f"Must be {'one of ' if len(values) > 1 else ''}{listed}.")
    return wire


def _spell(values: list[Json], ledger: Ledger) -> list[Json]:
    names = TakenNames(value for value in values if not _is_refused(value, "string", ledger))
    spellings = []
    for value in values:
        if _is_refused(value, "string", ledger):
            text = value if isinstance(value, str) else clip(to_json(value), 200)
            value = names.claim(without_quotes(text, ledger.target.edition) or "(empty)")
        spellings.append(value)
    return spellings
