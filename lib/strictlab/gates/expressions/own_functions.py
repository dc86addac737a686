"""The caller's own functions. Values cross as copies, both ways, and whatever goes wrong fails the rule."""

import inspect
import keyword
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from strictlab.errors import InputError
from strictlab.gates.expressions.functions import FUNCTIONS
from strictlab.gates.expressions.values import CONSTANTS, INPUTS, RuleError, Scope, Value, as_key
from strictlab.jsondata.values import clip

OwnFunctions: TypeAlias = Mapping[str, Callable[..., Any]]
_STEPS_OF_A_CALL = 10


def checked(functions: OwnFunctions | None) -> OwnFunctions:
    if functions is None:
        return {}
    if not isinstance(functions, Mapping):
        reason = f"functions must map names to functions, and not be a {type(functions).__name__}."
        raise InputError(reason, 'Write functions={"luhn": luhn}.')
    for name, function in functions.items():
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
            raise InputError(f"A rule cannot call a function named {clip(repr(name))}.", "Use a Python name.")
        if name in (*FUNCTIONS, *INPUTS, *CONSTANTS):
            raise InputError(f"Rules already have the name {name}.", "Give your function another name.")
        if not callable(function):
            raise InputError(f"functions[{name!r}] must be a function, not {type(function).__name__}.")
    return dict(functions)


def guarded(name: str, function: Callable[..., Any]) -> Callable[..., Value]:
    """The function in the form of a built-in one."""

    def call(scope: Scope, *arguments: Value) -> Value:
        scope.spend(_STEPS_OF_A_CALL)
        copies = [_copy(scope, argument) for argument in arguments]
        try:
            result = function(*copies)
        except Exception as error:
            raise RuleError(f"The function {name} raised {clip(repr(error), 200)}.") from None
        if inspect.iscoroutine(result):
            # Otherwise Python warns that it was never awaited.
            result.close()
        if inspect.isawaitable(result) or inspect.isasyncgen(result):
            raise RuleError(f"The function {name} is async, and rules cannot wait. Look the answer up first, as facts.")
        try:
            return _copy(scope, result)
        except RuleError as error:
            raise RuleError(f"What the function {name} gave cannot be used. {error.reason}") from None

    return call


def _copy(scope: Scope, value: object) -> Value:
    try:
        return _plain(scope, value)
    except RecursionError:
        raise RuleError("The data nests too deeply.") from None


def _plain(scope: Scope, value: object) -> Value:
    if isinstance(value, Iterator):
        raise RuleError("An iterator may never end. Use a list.")
    if type(value) is tuple:
        value = list(value)
    admitted = scope.admit(value, is_item=True)
    scope.spend(1 + (len(admitted) // 50 if type(admitted) is str else 0))
    if type(admitted) is dict:
        return {as_key(key): _plain(scope, item) for key, item in admitted.items()}
    if type(admitted) is list:
        return [_plain(scope, item) for item in admitted]
    return admitted
