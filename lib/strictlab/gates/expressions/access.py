"""Reach into data. A dot is only ever a look-up in an object, and what is missing is an error."""

import re
from collections.abc import Callable, Sequence

from strictlab.gates.expressions.equality import is_among
from strictlab.gates.expressions.values import PLAIN, RuleError, Scope, Value, as_key, describe, whole, written

ABSENT = object()
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,199}")


def path(name: str, keys: Sequence[str], *, is_input: bool) -> Callable[[Scope], Value]:
    """Rules spend most of their time here, so plain data takes a short cut and all else goes the careful way."""

    def careful(scope: Scope) -> Value:
        start = scope.names[name]
        if start is None and is_input and name != "output":
            raise RuleError(f"No {name} was given.", name)
        return follow(scope.admit(start) if is_input else start, keys, name, scope)

    def output_field(scope: Scope) -> Value:
        try:
            return scope.names["output"][first]
        except (KeyError, TypeError):
            return careful(scope)

    def one_key(scope: Scope) -> Value:
        holder = scope.names[name]
        if type(holder) is dict and (value := holder.get(first)) is not None:
            return value if type(value) in PLAIN else scope.admit(value)
        return careful(scope)

    def two_keys(scope: Scope) -> Value:
        outer = scope.names[name]
        if type(outer) is dict and type(inner := outer.get(first)) is dict and (value := inner.get(last)) is not None:
            return value if type(value) in PLAIN else scope.admit(value)
        return careful(scope)

    if not 0 < len(keys) <= 2:
        return careful
    first, last = keys[0], keys[-1]
    return two_keys if len(keys) == 2 else output_field if name == "output" else one_key


def follow(value: Value, keys: Sequence[str], label: str, scope: Scope) -> Value:
    for key in keys:
        is_there = type(value) is dict and key in value
        value = scope.admit(value[key]) if is_there else member(value, key, label, scope)
        label = f"{label}.{key}"
    return value


def look_up(record: dict[Value, Value], key: str, scope: Scope) -> Value:
    """The member, or ABSENT. A caller's key need not be text: 17 is found as "17"."""
    if key in record:
        return record[key]
    if _WHOLE_NUMBER.fullmatch(key) and int(key) in record:
        return record[int(key)]
    return scope.once(_under_other_keys, record).get(key, ABSENT)


def _under_other_keys(record: dict[Value, Value]) -> dict[str, Value]:
    if {str, int}.issuperset(map(type, record)):
        return {}
    return {as_key(key): item for key, item in record.items()}


def member(holder: Value, key: Value, label: str, scope: Scope) -> Value:
    source = label.partition(".")[0].partition("[")[0]
    if type(holder) is dict and type(key) is str:
        found = look_up(holder, key, scope)
        if found is ABSENT:
            raise RuleError(f"{label} has no field {written(key)}.", source)
        return scope.admit(found)
    if type(holder) not in (list, str) or type(key) is str:
        raise RuleError(f"{label} is {describe(holder)}, so it has no member {written(key)}.", source)
    if not -len(holder) <= whole(key) < len(holder):
        raise RuleError(f"{label} has no item {written(key)}.", source)
    return scope.admit(holder[whole(key)], is_item=True)


def items_of(scope: Scope, value: Value) -> list[Value]:
    if type(value) is not list:
        raise RuleError(f"Expected a list, not {describe(value)}.")
    scope.spend(len(value))
    return [item if type(item) in PLAIN else scope.admit(item, is_item=True) for item in value]


def part(holder: Value, start: Value, stop: Value, step: Value, scope: Scope) -> Value:
    if type(holder) not in (list, str):
        raise RuleError(f"Cannot slice {describe(holder)}.")
    start, stop, step = (None if each is None else whole(each) for each in (start, stop, step))
    if step == 0:
        raise RuleError("The step of a slice cannot be 0.")
    result = holder[start:stop:step]
    scope.spend(len(result) // 10)
    return result


def contains(item: Value, holder: Value, scope: Scope) -> bool:
    if type(holder) is list:
        return is_among(item, items_of(scope, holder), scope)
    if type(holder) not in (str, dict) or type(item) is not str:
        raise RuleError(f"Cannot look for {describe(item)} in {describe(holder)}.")
    if type(holder) is dict:
        return look_up(holder, item, scope) is not ABSENT
    scope.spend(len(holder) // 50)
    return item in holder
