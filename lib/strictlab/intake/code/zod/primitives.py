"""JavaScript's rules for strings, numbers, booleans and null, which are held as Python's own."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeVar

T = TypeVar("T")
UNDEFINED = object()
SAFE_INTEGER = 2**53 - 1
CONSTANTS = {
    "Infinity": math.inf,
    "Number.POSITIVE_INFINITY": math.inf,
    "Number.NEGATIVE_INFINITY": -math.inf,
    "Number.MAX_SAFE_INTEGER": SAFE_INTEGER,
    "Number.MIN_SAFE_INTEGER": -SAFE_INTEGER,
    "Math.PI": math.pi,
}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
}


class Unknown(Exception):
    """A value of a kind that cannot be used here. Whoever knows the place makes it an InputError."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_primitive(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def is_truthy(value: Any) -> bool:
    if is_primitive(value):
        return bool(value)
    return value is not UNDEFINED


def number(value: float) -> float:
    """JavaScript has one kind of number, and writes the whole ones without a point."""
    if math.isnan(value):
        raise Unknown
    if abs(value) < 1e21 and value == int(value):
        return int(value)
    return value


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "null"
    if is_number(value) and (value == 0 or 1e-6 <= abs(value) < 1e21):
        return format(Decimal(str(value)), "f")
    raise Unknown


def is_index(key: str) -> bool:
    return re.fullmatch("0|[1-9][0-9]{0,8}", key) is not None


def in_order(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """JavaScript puts the keys that are whole numbers first."""
    members = dict(pairs)
    numbers = sorted(filter(is_index, members), key=int)
    return {key: members[key] for key in numbers} | members


def operate(sign: str, left: Any, right: Callable[[], Any]) -> Any:
    if sign == "??":
        return right() if left is None or left is UNDEFINED else left
    if sign == "||":
        return left if is_truthy(left) else right()
    if sign == "&&":
        return right() if is_truthy(left) else left
    other = right()
    if sign in ("===", "!=="):
        return _is_same(left, other) == (sign == "===")
    if sign == "+" and (isinstance(left, str) or isinstance(other, str)):
        return as_text(left) + as_text(other)
    if sign not in _ARITHMETIC or not is_number(left) or not is_number(other):
        raise Unknown
    try:
        return number(_ARITHMETIC[sign](float(left), float(other)))
    except (ArithmeticError, ValueError):
        raise Unknown from None


def _is_same(left: Any, right: Any) -> bool:
    if is_primitive(left):
        return type(left) is type(right) and left == right
    return left is right
