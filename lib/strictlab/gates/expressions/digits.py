"""The functions that a checksum needs, to get from characters to numbers."""

import math
import string

from strictlab import limits
from strictlab.gates.expressions.operands import need_number, need_text
from strictlab.gates.expressions.values import RuleError, Scope, Value, as_fraction, calculate, whole, written

_DIGITS = string.digits + string.ascii_lowercase


def _int(scope: Scope, value: Value, base: Value = 10) -> int:
    """The whole number that text spells in plain digits, or a number without its fraction. In base 36, A is 10."""
    if type(value) is str:
        return _spelt(need_text(scope, value), whole(base))
    if whole(base) != 10:
        raise RuleError("int takes a base only with text.")
    scope.spend(10)
    return math.trunc(as_fraction(need_number(value)))


def _spelt(text: str, base: int) -> int:
    """Python's own int would also let spaces, underscores, 0x and the digits of other scripts through."""
    if not 2 <= base <= len(_DIGITS):
        raise RuleError(f"A base is from 2 to {len(_DIGITS)}, not {written(base)}.")
    digits = text[1:] if text.startswith(("+", "-")) else text
    if len(digits) > limits.NUMBER_SIZE.maximum:
        raise RuleError(limits.NUMBER_SIZE.breach)
    if not digits or not digits.isascii() or not set(digits.lower()) <= set(_DIGITS[:base]):
        raise RuleError(f"{written(text)} is not a whole number in base {base}.")
    return int(text, base)


def _divmod(scope: Scope, number: Value, divisor: Value) -> Value:
    """The pair of `number // divisor` and `number % divisor`."""
    return [calculate("//", number, divisor, scope), calculate("%", number, divisor, scope)]


def _ord(scope: Scope, character: Value) -> int:
    """The Unicode number of one character."""
    if len(need_text(scope, character)) != 1:
        raise RuleError(f"Expected one character, not {written(character)}.")
    return ord(character)


def _isdigit(scope: Scope, text: Value) -> bool:
    """Whether text is one or more digits, of any script."""
    return need_text(scope, text).isdigit()


def _isalpha(scope: Scope, text: Value) -> bool:
    """Whether text is one or more letters, of any script."""
    return need_text(scope, text).isalpha()


FUNCTIONS = (_int, _divmod, _ord, _isdigit, _isalpha)
