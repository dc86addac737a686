"""Reach into data. A dot is only ever a look-up in an object, and what is missing is an error."""

from collections.abc import Callable, Sequence

from strictlab.gates.expressions.functions import items_of
from strictlab.gates.expressions.values import (
    RuleError,
    Scope,
    Value,
    admit,
    admit_item,
    as_key,
    describe,
    equal,
    whole,
    with_text_keys,
    written,
)

_NEEDS_NO_CHECK = frozenset([int, str, bool, list, dict])


def path(name: str, keys: Sequence[str], *, is_input: bool) -> Callable[[Scope], Value]:
    """Rules spend most of their time here, so plain data takes a short cut and all else goes the careful way."""

    def careful(scope: Scope) -> Value:
        start = scope.names[name]
        if start is None and is_input and name != "output":
            raise RuleError(f"No {name} was given.", name)
        return follow(admit(start) if is_input else start, keys, name)

    def output_field(scope: Scope) -> Value:
        try:
            return scope.names["output"][first]
        except (KeyError, TypeError):
            return careful(scope)

    def one_key(scope: Scope) -> Value:
        holder = scope.names[name]
        if type(holder) is dict and (value := holder.get(first)) is not None:
            return value if type(value) in _NEEDS_NO_CHECK else admit(value)
        return careful(scope)

    def two_keys(scope: Scope) -> Value:
        outer = scope.names[name]
        if type(outer) is dict and type(inner := outer.get(first)) is dict and (value := inner.get(last)) is not None:
            return value if type(value) in _NEEDS_NO_CHECK else admit(value)
        return careful(scope)

    if not 0 < len(keys) <= 2:
        return careful
    first, last = keys[0], keys[-1]
    return two_keys if len(keys) == 2 else output_field if name == "output" else one_key


def follow(value: Value, keys: Sequence[str], label: str) -> Value:
    for key in keys:
        value = admit(value[key]) if type(value) is dict and key in value else member(value, key, label)
        label = f"{label}.{key}"
    return value


def member(holder: Value, key: Value, label: str) -> Value:
    source = label.partition(".")[0].partition("[")[0]
    if type(holder) is dict and type(key) is str:
        if key not in holder:
            holder = with_text_keys(holder)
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
    scope.spend(len(holder) // 50)
    if item in holder:
        return True
    return type(holder) is dict and not {str}.issuperset(map(type, holder)) and item in map(as_key, holder)
