"""The functions that a rule may call. The first line of each docstring is its entry in the docs."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from strictlab import limits
from strictlab.gates.expressions import digits, sequences
from strictlab.gates.expressions.access import ABSENT, items_of, look_up
from strictlab.gates.expressions.equality import all_differ, check_all_ordered
from strictlab.gates.expressions.numerals import numbers_in
from strictlab.gates.expressions.operands import need_number, need_object, need_text, truth
from strictlab.gates.expressions.values import (
    RuleError,
    Scope,
    Value,
    as_fraction,
    as_key,
    as_text,
    calculate,
    describe,
    from_fraction,
    whole,
    written,
)
from strictlab.jsondata.values import iso_moment
from strictlab.schema.validation import search

FUNCTIONS: dict[str, Callable[..., Value]] = {}
_F = TypeVar("_F", bound=Callable[..., Value])


def _function(function: _F) -> _F:
    FUNCTIONS[function.__name__.strip("_")] = function
    return function


def _candidates(scope: Scope, values: tuple[Value, ...]) -> Sequence[Value]:
    found = items_of(scope, values[0]) if len(values) == 1 else values
    if not found:
        raise RuleError("An empty list has no smallest or largest item.")
    check_all_ordered(found)
    return found


@_function
def _len(scope: Scope, value: Value) -> int:
    """The number of characters, items or keys."""
    if type(value) not in (str, list, dict):
        raise RuleError(f"{describe(value).capitalize()} has no length.")
    return len(value)


@_function
def _sum(scope: Scope, numbers: Value) -> Value:
    """The exact sum of a list."""
    total = 0
    for number in items_of(scope, numbers):
        total = calculate("+", total, need_number(number), scope)
    return total


@_function
def _min(scope: Scope, *values: Value) -> Value:
    """The smallest of several values, or of one list."""
    return min(_candidates(scope, values))


@_function
def _max(scope: Scope, *values: Value) -> Value:
    """The largest of several values, or of one list."""
    return max(_candidates(scope, values))


@_function
def _abs(scope: Scope, number: Value) -> Value:
    """The number without its sign."""
    return calculate("-", 0, number, scope) if need_number(number) < 0 else number


@_function
def _round(scope: Scope, number: Value, places: Value = 0) -> Value:
    """Round, with halves going away from zero, as in billing."""
    if abs(whole(places)) > limits.NUMBER_SIZE.maximum:
        raise RuleError(limits.NUMBER_SIZE.breach)
    scope.spend(10)
    scale = Fraction(10) ** whole(places)
    rounded = math.floor(abs(as_fraction(need_number(number))) * scale + Fraction(1, 2)) / scale
    return from_fraction(rounded if number >= 0 else -rounded)


@_function
def _all(scope: Scope, conditions: Value) -> bool:
    """Whether every item is true."""
    return False not in map(truth, items_of(scope, conditions))


@_function
def _any(scope: Scope, conditions: Value) -> bool:
    """Whether some item is true."""
    return True in map(truth, items_of(scope, conditions))


@_function
def _unique(scope: Scope, items: Value) -> bool:
    """Whether no item of a list is repeated."""
    return all_differ(items_of(scope, items), scope)


@_function
def _sorted(scope: Scope, items: Value) -> Value:
    """A list in rising order."""
    return sorted(_candidates(scope, (items,))) if items != [] else []


@_function
def _keys(scope: Scope, record: Value) -> Value:
    """The keys of an object."""
    scope.spend(len(need_object(record)))
    return list(map(as_key, record))


@_function
def _values(scope: Scope, record: Value) -> Value:
    """The values of an object."""
    scope.spend(len(need_object(record)))
    return list(record.values())


@_function
def _get(scope: Scope, record: Value, key: Value, default: Value = None) -> Value:
    """A member that may be absent."""
    found = look_up(need_object(record), need_text(scope, key), scope)
    return default if found is ABSENT else scope.admit(found, is_item=True)


@_function
def _lower(scope: Scope, text: Value) -> str:
    """Text in lower case."""
    return need_text(scope, text).lower()


@_function
def _upper(scope: Scope, text: Value) -> str:
    """Text in upper case."""
    return need_text(scope, text).upper()


@_function
def _strip(scope: Scope, text: Value) -> str:
    """Text without the whitespace around it."""
    return need_text(scope, text).strip()


@_function
def _replace(scope: Scope, text: Value, old: Value, new: Value) -> str:
    """Text with `new` in place of every `old`."""
    places = need_text(scope, text).count(need_text(scope, old))
    scope.spend(places * len(need_text(scope, new)) // 10)
    return str(text).replace(old, new)


@_function
def _startswith(scope: Scope, text: Value, start: Value) -> bool:
    """Whether text starts with other text."""
    return need_text(scope, text).startswith(need_text(scope, start))


@_function
def _endswith(scope: Scope, text: Value, end: Value) -> bool:
    """Whether text ends with other text."""
    return need_text(scope, text).endswith(need_text(scope, end))


@_function
def _matches(scope: Scope, text: Value, pattern: Value) -> bool:
    """Whether an ECMA-262 regular expression is found in text."""
    scope.spend(500)
    try:
        found = search(need_text(scope, pattern), need_text(scope, text))
    except ValueError:
        raise RuleError(f"{written(pattern)} is not a valid regular expression.") from None
    if found is None:
        raise RuleError(f"The search for {written(pattern)} took too many steps.")
    return found


@_function
def _split(scope: Scope, text: Value, separator: Value = None) -> Value:
    """The parts of text, between separators or between whitespace."""
    if separator == "":
        raise RuleError("The separator is empty.")
    return need_text(scope, text).split(None if separator is None else need_text(scope, separator))


@_function
def _join(scope: Scope, texts: Value, separator: Value = "") -> str:
    """A list of texts as one."""
    if type(texts) is str:
        texts, separator = separator, texts
    parts = [need_text(scope, item) for item in items_of(scope, texts)]
    scope.spend(len(parts) * len(need_text(scope, separator)) // 10)
    return str(separator).join(parts)


@_function
def _lines(scope: Scope, text: Value) -> Value:
    """The lines of text. The first has index 0."""
    return re.split(r"\r?\n", need_text(scope, text).removesuffix("\n").removesuffix("\r")) if text != "" else []


@_function
def _numbers(scope: Scope, text: Value) -> Value:
    """The numbers written in text, each read whole, so that 1,750 does not count as 750."""
    found = []
    for number in numbers_in(need_text(scope, text)):
        scope.spend(5)
        found.append(number)
    return found


@_function
def _str(scope: Scope, value: Value) -> str:
    """Text, a number or a boolean as text. Equal numbers give equal text, so 750.0 gives `"750"`."""
    if type(value) not in (str, bool, int, Decimal):
        raise RuleError(f"Cannot write {describe(value)} as text.")
    return as_text(value)


@_function
def _date(scope: Scope, text: Value) -> datetime:
    """An ISO 8601 date or time, in UTC unless it has an offset. Subtract dates to get days, or add days to one."""
    if type(text) is datetime:
        return text
    moment = iso_moment(need_text(scope, text))
    if moment is None:
        raise RuleError(f"{written(text)} is not an ISO 8601 date.")
    return moment


for _each in (*sequences.FUNCTIONS, *digits.FUNCTIONS):
    _function(_each)
