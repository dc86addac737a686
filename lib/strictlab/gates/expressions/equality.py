"""Equality and order. Where the answer hangs only on how a value was typed, as with "17" and 17, there is none."""

import re
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from strictlab.gates.expressions.chronology import check_order_in_time
from strictlab.gates.expressions.values import (
    NUMBERS,
    Evaluate,
    RuleError,
    Scope,
    Value,
    as_key,
    describe,
    written,
)
from strictlab.jsondata.values import identity, iso_moment

_NUMERAL = re.compile(r"\s*+[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,4})?\s*+")
_BOOLEANS = {"true": 1, "false": 0}
_CONTAINERS = (list, dict)
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_SHORTER_THAN_A_TIME = 15
_FREE_TEXT = 1_000
"""Comparing texts up to this length costs no steps."""


def equality(left: Evaluate, right: Evaluate, *, wanted: bool) -> Evaluate:
    """`==`, or with `wanted` false `!=`."""

    def evaluate(scope: Scope) -> bool:
        first, second = left(scope), right(scope)
        if type(first) is str and type(second) is str:
            if len(first) > _SHORTER_THAN_A_TIME and len(second) > _SHORTER_THAN_A_TIME:
                return _equal_texts(first, second, scope) is wanted
        elif type(first) not in NUMBERS or type(second) not in NUMBERS:
            return _equal(first, second, scope) is wanted
        return (first == second) is wanted

    return evaluate


def ordering(compare: Callable[[Value, Value], bool], left: Evaluate, right: Evaluate) -> Evaluate:
    def evaluate(scope: Scope) -> bool:
        first, second = left(scope), right(scope)
        if type(first) not in NUMBERS or type(second) not in NUMBERS:
            _check_ordered(first, second)
            scope.spend(len(first) // 50 if type(first) is str else 0)
        return compare(first, second)

    return evaluate


def check_all_ordered(values: Sequence[Value]) -> None:
    """Raises RuleError unless the values, of which there must be one, have one clear order."""
    first = values[0]
    for value in values:
        if type(first) not in NUMBERS or type(value) not in NUMBERS:
            _check_ordered(first, value)
    if type(first) is str:
        for lower, higher in pairwise(sorted(values)):
            _check_ordered(lower, higher)


def _equal_texts(left: str, right: str, scope: Scope) -> bool:
    if len(left) == len(right) > _FREE_TEXT:
        scope.spend(len(left) // 25)
    if left != right and _TIME.match(left):
        _check_types(left, right)
    return left == right


def _equal(left: Value, right: Value, scope: Scope) -> bool:
    if left is None or right is None:
        return left is right
    if _key(left, identity, scope) == _key(right, identity, scope):
        return True
    _check_types(left, right)
    return False


def is_among(item: Value, items: list[Value], scope: Scope) -> bool:
    kinds = {type(item), *map(type, items)}
    if kinds <= NUMBERS or (kinds == {str} and len(item) <= _FREE_TEXT and not _TIME.match(item)):
        return item in items
    wanted = _key(item, identity, scope)
    if any(_key(each, identity, scope) == wanted for each in items):
        return True
    paid = Scope({})
    untyped = _key(item, _untyped, paid)
    for each in items:
        if {type(item), type(each)} == {str, datetime} or _key(each, _untyped, paid) == untyped:
            _check_types(item, each)
    return False


def all_differ(items: list[Value], scope: Scope) -> bool:
    if len({_key(item, identity, scope) for item in items}) < len(items):
        return False
    kinds = set(map(type, items))
    has_times = kinds == {str} and any(map(_TIME.match, items))
    if has_times or len(kinds) > 1 or not kinds.isdisjoint(_CONTAINERS):
        first_alike: dict[Hashable, Value] = {}
        paid = Scope({})
        for item in items:
            earlier = first_alike.setdefault(_key(item, _untyped, paid), item)
            if earlier is not item:
                _check_types(earlier, item)
    return True


def _check_ordered(left: Value, right: Value) -> None:
    """For two values that are not both numbers."""
    if type(left) is not type(right) or type(left) not in (str, datetime):
        raise RuleError(f"Cannot compare {describe(left)} with {describe(right)}.")
    if type(left) is str and _NUMERAL.fullmatch(left) and _NUMERAL.fullmatch(right):
        first, second = Decimal(left), Decimal(right)
        if (left < right, left == right) != (first < second, first == second):
            raise RuleError(f"{written(left)} and {written(right)} are text, and have another order as numbers.")
    elif type(left) is str:
        check_order_in_time(left, right)


def _check_types(left: Value, right: Value) -> None:
    """For two values that are not equal. The steps were paid when that was found."""
    if {type(left), type(right)} == {str, datetime}:
        raise RuleError("A date never equals text. Wrap the text in date().")
    types_differ = _key(left, describe, Scope({})) != _key(right, describe, Scope({}))
    if types_differ and _key(left, _untyped, Scope({})) == _key(right, _untyped, Scope({})):
        raise RuleError(f"{written(left)} and {written(right)} differ only by type. Give both the same type.")
    if _key(left, _in_time, Scope({})) == _key(right, _in_time, Scope({})):
        raise RuleError(f"{written(left)} and {written(right)} spell the same time in two ways. Wrap each in date().")


def _key(value: Value, of_scalar: Callable[[Value], Hashable], scope: Scope) -> Hashable:
    """A value as a key, with the caller's data admitted all the way down."""
    value = scope.admit(value, is_item=True)
    scope.spend(1 + (len(value) // 50 if type(value) is str else 0))
    if type(value) is dict:
        return frozenset([(as_key(key), _key(item, of_scalar, scope)) for key, item in value.items()])
    if type(value) is list:
        return ("array", *[_key(item, of_scalar, scope) for item in value])
    return of_scalar(value)


def _in_time(scalar: Value) -> Hashable:
    """A text with a date and a time stands for its moment."""
    is_time = type(scalar) is str and _TIME.match(scalar)
    return (is_time and iso_moment(scalar)) or identity(scalar)


def _untyped(scalar: Value) -> Hashable:
    """What a scalar stands for, whatever its type. Python already takes true for 1."""
    if type(scalar) is not str:
        return scalar  # type: ignore[no-any-return]
    if _NUMERAL.fullmatch(scalar):
        return Decimal(scalar)
    return iso_moment(scalar) or _BOOLEANS.get(scalar.lower(), scalar)
