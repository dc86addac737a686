"""The functions that make lists to loop over. Each pays for its list before it builds it, which bounds memory."""

from strictlab.gates.expressions.access import items_of
from strictlab.gates.expressions.operands import need_object, truth
from strictlab.gates.expressions.values import MAX_STEPS, RuleError, Scope, Value, as_key, whole


def items_or_characters(scope: Scope, value: Value) -> list[Value]:
    if type(value) is not str:
        return items_of(scope, value)
    scope.spend(len(value))
    return list(value)


def _numbers_of(scope: Scope, numbers: range) -> list[int]:
    # len() overflows on a vast range, and a long number takes more memory than a short one.
    amount = len(numbers[: MAX_STEPS + 1])
    words_each = 1 + max(numbers.start.bit_length(), numbers.stop.bit_length()) // 64
    scope.spend(amount * words_each)
    return list(numbers)


def _rows(scope: Scope, columns: list[list[Value]]) -> list[list[Value]]:
    scope.spend(min(map(len, columns)) * len(columns))
    return list(map(list, zip(*columns, strict=False)))


def _items(scope: Scope, record: Value) -> Value:
    """The key and the value of each member of an object, as pairs."""
    scope.spend(3 * len(need_object(record)))
    return [[as_key(key), value] for key, value in record.items()]


def _list(scope: Scope, items: Value) -> Value:
    """The characters of text, or the items of a list."""
    return items_or_characters(scope, items)


def _reversed(scope: Scope, items: Value) -> Value:
    """The items or characters from last to first, as a list."""
    return items_or_characters(scope, items)[::-1]


def _range(scope: Scope, *bounds: Value) -> Value:
    """Whole numbers up to but without `stop`, given `stop`, or `start, stop`, or `start, stop, step`."""
    if not 1 <= len(bounds) <= 3:
        raise RuleError(f"range takes one, two or three numbers, not {len(bounds)}.")
    numbers = list(map(whole, bounds))
    if numbers[2:] == [0]:
        raise RuleError("The step of a range cannot be 0.")
    return _numbers_of(scope, range(*numbers))


def _enumerate(scope: Scope, items: Value, start: Value = 0) -> Value:
    """Pairs of a count and an item or character."""
    found, first = items_or_characters(scope, items), whole(start)
    return _rows(scope, [_numbers_of(scope, range(first, first + len(found))), found])


def _zip(scope: Scope, first: Value, second: Value, *more: Value, strict: Value = True) -> Value:
    """The items or characters at the same position, side by side. [Lengths must agree](#loops)."""
    columns = [items_or_characters(scope, each) for each in (first, second, *more)]
    lengths = [len(column) for column in columns]
    if truth(strict) and len(set(lengths)) > 1:
        raise RuleError(
            f"zip was given lengths of {' and '.join(map(str, lengths))}, so some items would go unchecked. "
            "To stop at the shortest, add strict=False."
        )
    return _rows(scope, columns)


FUNCTIONS = (_items, _list, _reversed, _range, _enumerate, _zip)
