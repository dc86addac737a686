"""Reach into data. A dot is only ever a look-up in an object, and what is missing is an error."""

from collections.abc import Callable, Sequence

from strictlab.gates.expressions.functions import items_of
from strictlab.gates.expressions.values import (
    RuleError,
    Scope,
    Value,
    admit,
    admit_item,
    describe,
    equal,
    whole,
    written,
)

_NEEDS_NO_CHECK = frozenset([int, str, bool, list, dict])


def path(name: str, keys: Sequence[str], *, is_input: bool) -> Callable[[Scope], Value]:
    def evaluate(scope: Scope) -> Value:
        value = scope.names[name]
        for key in keys:
            if type(value) is not dict or key not in value:
                break
            value = value[key]
        else:
            if type(value) in _NEEDS_NO_CHECK:
                return value
        start = scope.names[name]
        if start is None and is_input and name != "output":
            raise RuleError(f"No {name} was given.", name)
        return follow(admit(start) if is_input else start, keys, name)

    return evaluate


def follow(value: Value, keys: Sequence[str], label: str) -> Value:
    for key in keys:
        value, label = member(value, key, label), f"{label}.{key}"
    return value


def member(holder: Value, key: Value, label: str) -> Value:
    source = label.partition(".")[0].partition("[")[0]
    if type(holder) is dict and type(key) is str:
        if key not in holder:
            raise RuleError(f"{label} has no field {written(key)}.", source)
        return admit(holder[key])
    if type(holder) not in (list, str) or type(key) is str:
        raise RuleError(f"{label} is {describe(holder)}, so it has no member {written(key)}.", source)
    if not -len(holder) <= whole(key) < len(holder):
        raise RuleError(f"{label} has no item {written(key)}.", source)
    return admit_item(holder[whole(key)])


def part(holder: Value, start: Value, stop: Value, scope: Scope) -> Value:
    if type(holder) not in (list, str):
        raise RuleError(f"Cannot slice {describe(holder)}.")
    result = holder[None if start is None else whole(start) : None if stop is None else whole(stop)]
    scope.spend(len(result) // 10)
    return result


def contains(item: Value, holder: Value, scope: Scope) -> bool:
    if type(holder) is list:
        return any(equal(item, each, scope) for each in items_of(scope, holder))
    if type(holder) not in (str, dict) or type(item) is not str:
        raise RuleError(f"Cannot look for {describe(item)} in {describe(holder)}.")
    scope.spend(len(holder) // 50 if type(holder) is str else 0)
    return item in holder
