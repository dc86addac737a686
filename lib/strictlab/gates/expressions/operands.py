"""What a function needs its arguments to be. Nothing is ever converted to fit."""

from strictlab.gates.expressions.values import NUMBERS, RuleError, Scope, Value, describe


def need_text(scope: Scope, value: Value) -> str:
    if type(value) is not str:
        raise RuleError(f"Expected text, not {describe(value)}.")
    scope.spend(len(value) // 10)
    return value


def need_number(value: Value) -> Value:
    if type(value) not in NUMBERS:
        raise RuleError(f"Expected a number, not {describe(value)}.")
    return value


def need_object(value: Value) -> dict[str, Value]:
    if type(value) is not dict:
        raise RuleError(f"Expected an object, not {describe(value)}.")
    return value


def truth(value: Value) -> bool:
    if type(value) is not bool:
        raise RuleError(f"Expected true or false, not {describe(value)}.")
    return value
