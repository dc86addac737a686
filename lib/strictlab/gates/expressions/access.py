"""Reach into data. A dot is only ever a look-up in an object, and what is missing is an error."""

import re
from collections.abc import Sequence

from strictlab.gates.expressions.equality import is_among
from strictlab.gates.expressions.values import (
    GIVEN,
    PLAIN,
    Evaluate,
    RuleError,
    Scope,
    Value,
    as_key,
    describe,
    whole,
    written,
)

ABSENT = object()
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,199}")


def path(name: str, keys: Sequence[str]) -> Evaluate:
    """A name and the keys after it."""
    steps = tuple((key, ".".join([name, *keys[:index]])) for index, key in enumerate(keys))
    # The output came through gate 1, and a loop's item through `items_of`. All else can be any Python value.
    is_admitted = name == "output" or (name not in GIVEN and not keys)

    def read(scope: Scope) -> Value:
        value = scope.names[name]
        if value is None and name in GIVEN:
            raise RuleError(f"No {name} was given.", name)
        for key, label in steps:
            if type(value) is dict and key in value:
                value = value[key]
            else:
                value = member(scope.admit(value), key, label, scope)
        return value if is_admitted or type(value) in PLAIN else scope.admit(value)

    return read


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
