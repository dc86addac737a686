"""The values of the rule language, and exact arithmetic on them."""

import math
import operator
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import datetime, timedelta
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation, Overflow, Underflow
from fractions import Fraction
from typing import Any, TypeAlias, cast

from strictlab import limits
from strictlab.jsondata import syntax
from strictlab.jsondata.values import clip, exact, kind_of, to_json
from strictlab.schema.phrases import a_type

Value: TypeAlias = Any
"""JSON data with exact numbers, a date, or a fraction that no decimal can hold."""

GIVEN = ("input", "facts", "principal")
"""What the caller gives beside the output."""
INPUTS = ("output", *GIVEN)
CONSTANTS = {"null": None, "true": True, "false": False}
NUMBERS = frozenset([int, Decimal, Fraction])
PLAIN = frozenset([int, Fraction, str, bool, list, dict, type(None)])
"""The types whose every value is a value of the language."""
_DECIMALS = frozenset([int, Decimal])
MAX_STEPS = limits.EXPRESSION_STEPS.maximum
_DIGITS = limits.NUMBER_SIZE.maximum
_SMALLEST, _LARGEST = -(10**_DIGITS), 10**_DIGITS
_EXACT = Context(prec=_DIGITS, Emax=_DIGITS, Emin=-_DIGITS, traps=[Inexact, InvalidOperation, Overflow, Underflow])


class RuleError(Exception):
    """A rule that cannot be evaluated. `source` names the input that lacked something, if one did."""

    def __init__(self, reason: str, source: str | None = None) -> None:
        self.reason = reason
        self.source = source


class Scope:
    """The names of one run of the rules, and what is left of a rule's steps."""

    __slots__ = ("_worked_out", "names", "steps")

    def __init__(self, names: dict[str, Value]) -> None:
        self.names = names
        self.steps = MAX_STEPS
        self._worked_out: dict[tuple[object, int], tuple[object, Value]] = {}

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise RuleError(limits.EXPRESSION_STEPS.breach)

    def once(self, work: Callable[[Value], Value], data: object) -> Value:
        """Go through a caller's data once, however often a loop reads it."""
        key = (work, id(data))
        if key not in self._worked_out:
            # Holding the data keeps its id from being used again.
            self._worked_out[key] = (data, work(data))
        return self._worked_out[key][1]

    def admit(self, value: Value, is_item: bool = False) -> Value:
        """A caller's value as the rules see it: through its JSON text, so that no Python object gets in."""
        kind = type(value)
        if (kind is Decimal and value.is_finite()) or kind in PLAIN:
            return value
        if kind is float and math.isfinite(value):
            return exact(value)
        # The items of a list that a rule built can be dates too.
        if is_item and kind is datetime and value.tzinfo:
            return value
        return self.once(_as_data, value)


Evaluate = Callable[[Scope], Value]


def _as_data(value: object) -> Value:
    """The fields of a dataclass or a Pydantic model are left for the rules that read them."""
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if hasattr(type(value), "model_fields"):
        return dict(cast(Any, value))
    try:
        return syntax.parse(to_json(value))
    except (TypeError, ValueError, RecursionError):
        raise RuleError(f"A value of type {type(value).__name__} here is not JSON data.") from None


def describe(value: Value) -> str:
    if isinstance(value, datetime):
        return "a date"
    return a_type("number" if type(value) is Fraction else kind_of(value))


def written(value: Value, width: int = 60) -> str:
    if type(value) is list:
        shown = [written(item, width) for item in value[:8]]
        if len(value) > 8:
            shown.append("…")
        return clip(f"[{', '.join(shown)}]", 2 * width)
    if type(value) is Fraction:
        return clip(f"({value})", width)
    try:
        return clip(to_json(value[: width + 1] if type(value) is str else value), width)
    except (TypeError, ValueError, RecursionError):
        return "…"


def as_text(value: str | bool | int | Decimal) -> str:
    """Equal numbers have one spelling, with no exponent and no zeros at the end of a fraction."""
    if isinstance(value, (str, bool)):
        return value if isinstance(value, str) else to_json(value)
    try:
        return f"{_EXACT.normalize(_EXACT.plus(value)):f}"
    except DecimalException:
        raise RuleError(limits.NUMBER_SIZE.breach) from None


def as_key(key: object) -> str:
    """A caller's key as it would be in JSON, where 17 is "17"."""
    if type(key) is str:
        return key
    admitted = _as_data(key)
    return as_text(admitted) if isinstance(admitted, (str, int, Decimal)) else to_json(admitted)


def whole(value: Value) -> int:
    if type(value) not in NUMBERS or not _SMALLEST < value < _LARGEST or value != int(value):
        raise RuleError(f"Expected a whole number, not {written(value)}.")
    return int(value)


def as_fraction(number: Value) -> Fraction:
    try:
        return Fraction(_EXACT.plus(number) if type(number) is Decimal else number)
    except (DecimalException, OverflowError):
        raise RuleError(limits.NUMBER_SIZE.breach) from None


def from_fraction(number: Fraction) -> Value:
    if max(abs(number.numerator), number.denominator) >= _LARGEST:
        raise RuleError(limits.NUMBER_SIZE.breach)
    try:
        return number.numerator if number.denominator == 1 else _EXACT.divide(number.numerator, number.denominator)
    except DecimalException:
        return number


_Operation = Callable[[Value, Value], Value]
_OPERATIONS: dict[str, tuple[_Operation, _Operation | None]] = {
    "+": (operator.add, _EXACT.add),
    "-": (operator.sub, _EXACT.subtract),
    "*": (operator.mul, _EXACT.multiply),
    "/": (operator.truediv, None),
    "//": (operator.floordiv, None),
    "%": (operator.mod, None),
}


def calculate(sign: str, left: Value, right: Value, scope: Scope) -> Value:
    """Exact, or an error: nothing is ever rounded."""
    general, decimal = _OPERATIONS[sign]
    first, second = type(left), type(right)
    try:
        if decimal and first in _DECIMALS and second in _DECIMALS:
            if first is int is second and _SMALLEST < (result := general(left, right)) < _LARGEST:
                return result
            return decimal(left, right)
        if first in NUMBERS and second in NUMBERS:
            scope.spend(10)
            return from_fraction(Fraction(general(as_fraction(left), as_fraction(right))))
    except ZeroDivisionError:
        raise RuleError("Division by zero.") from None
    except DecimalException:
        raise RuleError(limits.NUMBER_SIZE.breach) from None
    return _calculate_with_others(sign, left, right, scope)


def _calculate_with_others(sign: str, left: Value, right: Value, scope: Scope) -> Value:
    if sign == "+" and type(left) is type(right) and type(left) in (str, list):
        scope.spend((len(left) + len(right)) // (5 if type(left) is str else 1))
        return left + right
    if type(left) is datetime and type(right) is datetime and sign == "-":
        gap = left - right
        microseconds = gap.seconds * 10**6 + gap.microseconds
        return from_fraction(gap.days + Fraction(microseconds, 86_400 * 10**6)) if microseconds else gap.days
    if type(left) is datetime and type(right) in NUMBERS and sign in ("+", "-"):
        try:
            return _OPERATIONS[sign][0](left, timedelta(days=whole(right)))
        except OverflowError:
            raise RuleError("The date is out of range.") from None
    raise RuleError(f"Cannot work out {describe(left)} {sign} {describe(right)}.")
