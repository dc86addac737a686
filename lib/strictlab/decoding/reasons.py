"""Say why the grammar refused a token. Only the bytes count, so this serves any model."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import jiter

from strictlab.decoding.fitting import Path, fits, shapes_at
from strictlab.decoding.scanner import Phase, Position
from strictlab.jsondata import pointers
from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json, clip, show
from strictlab.schema.navigation import fields_of
from strictlab.schema.phrases import a_type, requirement
from strictlab.schema.shapes import Array, Literals, Object, Scalar, Shape, alternatives

NARROWER = "The schema allows this, but the grammar is narrower than the schema."
_NO_RULE = "The grammar does not allow this here."
_NOTHING = object()


class RefusalCode(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    WHITESPACE = "whitespace"
    SYNTAX = "syntax"
    MISSING = "missing"
    KEYS = "keys"
    VALUE = "value"
    NARROWER = "narrower"


ABOUT_KEYS = (RefusalCode.MISSING, RefusalCode.KEYS)
ABOUT_VALUES = (RefusalCode.VALUE, RefusalCode.NARROWER)
ABOUT_CONTENT = ABOUT_KEYS + ABOUT_VALUES
"""The causes that can change what is said. The others change only how it is written."""


class Reason(NamedTuple):
    code: RefusalCode
    message: str
    place: str = ""
    """The pointer of the value, or of the object whose keys are in question."""
    keys_before: int = 0
    """How many keys that object has so far."""


class Reasons:
    def __init__(self, root: Shape) -> None:
        self.root = alternatives(root)

    def why(self, written: bytes, position: Position, refused: bytes, allows: Callable[[bytes], bool]) -> Reason:
        """`refused` starts at the first byte that cannot follow `written`, and is empty for the end token.

        `allows` says whether some other bytes could follow.
        """
        phase, path, byte = position.phase, position.path, refused[:1]
        if phase is Phase.IN_ATOM:
            is_ending = byte in b",]} \t\r\n"
            if not is_ending or not any(allows(end) for end in (b",", b"]", b"}", b"")):
                return self._about_atom(written, position, byte, is_ending)
            phase = Phase.AFTER
        if not refused:
            return Reason(RefusalCode.UNFINISHED, "The model wanted to stop, but the value is not complete.")
        if phase is Phase.AFTER and not path:
            return Reason(RefusalCode.FINISHED, "The value is complete, so only the end token can follow.")
        if phase not in (Phase.IN_STRING, Phase.IN_KEY):
            if byte.isspace():
                return Reason(RefusalCode.WHITESPACE, "This grammar allows no such whitespace here.")
            if allows(b" ") and not allows(b"  "):
                return Reason(RefusalCode.WHITESPACE, "This grammar needs a space here.")
        if fault := _syntax_fault(phase, position, byte):
            return Reason(RefusalCode.SYNTAX, fault)
        if phase in (Phase.KEY, Phase.IN_KEY) or (phase is Phase.AFTER and isinstance(path[-1], str)):
            return self._about_keys(written, position, refused)
        if phase is Phase.VALUE and byte == b"]" and written.rstrip().endswith(b","):
            return Reason(RefusalCode.SYNTAX, "An item must follow a comma.")
        if phase is Phase.AFTER or (phase is Phase.VALUE and byte == b"]"):
            path = path[:-1]
        return self._about_value(written, path)

    def _about_atom(self, written: bytes, position: Position, byte: bytes, is_ending: bool) -> Reason:
        path, value = position.path, parse_or(position.text.decode(errors="replace"), _NOTHING)
        if position.text in (b"0", b"-0") and byte.isdigit():
            return Reason(RefusalCode.VALUE, "In JSON, no digit can follow a leading zero.", pointers.join(path))
        if value is not _NOTHING and fits(value, shapes_at(self.root, _so_far(written), path)):
            if is_ending:
                message = f"{_name(path)} cannot end at {show(value)}. {NARROWER}"
                return Reason(RefusalCode.NARROWER, message, pointers.join(path))
            if byte in b"eE" and position.text[-1:].isdigit():
                return Reason(
                    RefusalCode.VALUE, f"This grammar allows no exponent in {_name(path)}.", pointers.join(path)
                )
            if byte not in b"0123456789.+-":
                return Reason(RefusalCode.SYNTAX, _what_follows_a_value(path))
        return self._about_value(written, path)

    def _about_value(self, written: bytes, path: Path) -> Reason:
        so_far = _so_far(written)
        needs = list(dict.fromkeys(map(_need, shapes_at(self.root, so_far, path))))
        # A place with no shape is inside an enum's value, or past the end of a tuple.
        if not needs and path:
            return self._about_value(written, path[:-1])
        message = clip(f"{_name(path)} must {', or '.join(needs)}.", 240)
        return Reason(RefusalCode.VALUE, message if needs else _NO_RULE, pointers.join(path))

    def _about_keys(self, written: bytes, position: Position, refused: bytes) -> Reason:
        path, so_far = position.path[:-1], _so_far(written)
        name, place = _name(path), pointers.join(path)
        try:
            present = pointers.resolve(so_far, place)
        except LookupError:
            present = {}
        shapes = [each for each in shapes_at(self.root, so_far, path) if isinstance(each, Object)]
        if not shapes:
            return self._about_value(written, path)
        is_closing = position.phase is not Phase.IN_KEY and refused.startswith(b"}")
        missing = _missing_key(shapes, present)
        if is_closing and missing:
            return Reason(RefusalCode.MISSING, f"{name} must have the key {missing}.", place, len(present))
        if is_closing and position.phase is Phase.KEY and present:
            return Reason(RefusalCode.SYNTAX, "A key must follow a comma.")
        listed = _listed_keys(shapes)
        if missing:
            message = f"{name} must have the key {missing}. It {listed}."
            return Reason(RefusalCode.MISSING, clip(message, 240), place, len(present))
        rules = [f"must {requirement(bound.keyword, bound.value)}" for each in shapes for bound in each.bounds]
        if not is_closing:
            rules.append(listed)
        message = f"{name} {' and '.join(dict.fromkeys(rules))}." if rules else _NO_RULE
        if position.phase is not Phase.IN_KEY and refused.startswith(b","):
            message = f"No key is left to follow a comma. {message}"
        return Reason(RefusalCode.KEYS, clip(message, 240), place, len(present))


def _so_far(written: bytes) -> Json:
    """The value, as far as it has been written."""
    try:
        return jiter.from_json(written, partial_mode=True, float_mode="decimal")
    except (ValueError, ArithmeticError):
        return None


def _syntax_fault(phase: Phase, position: Position, byte: bytes) -> str:
    """What is wrong with a byte that JSON itself does not allow here, if it is one."""
    path = position.path
    if phase in (Phase.IN_STRING, Phase.IN_KEY):
        if position.is_escaped and byte not in b'"\\bfnrt':
            return "This grammar has no such escape."
        return "A line break or other control character in a string must be escaped." if byte < b" " else ""
    if phase is Phase.COLON:
        return "A colon must follow a key."
    if phase is Phase.KEY and byte not in b'"}':
        return "A key must start with a double quote."
    if phase is Phase.AFTER and byte not in (b",", _closer(path)):
        return _what_follows_a_value(path)
    if phase is Phase.VALUE and path:
        is_closing_a_list = byte == b"]" == _closer(path)
        if byte not in b'{["-0123456789tfn' and not is_closing_a_list:
            return "A JSON value must come next, and none starts like this."
    return ""


def _closer(path: Path) -> bytes:
    return b"}" if isinstance(path[-1], str) else b"]"


def _what_follows_a_value(path: Path) -> str:
    return f"A comma or {_closer(path).decode()} must follow a value." if path else "Nothing can follow the value."


def _missing_key(shapes: list[Object], present: Json) -> str:
    """The first required key that each branch lacks. It is empty if some branch lacks none."""
    firsts = []
    for shape in shapes:
        lacking = [key for key, field in shape.fields.items() if field.required and key not in present]
        if not lacking:
            return ""
        firsts.append(show(lacking[0]))
    return " or ".join(dict.fromkeys(firsts))


def _listed_keys(shapes: list[Object]) -> str:
    fields = fields_of([*shapes])
    keys = ", ".join(name if field.required else f"{name} (optional)" for name, field in fields.items())
    if any(shape.is_open or shape.rest for shape in shapes):
        return f"takes these keys once, in this order, before any others: {keys}" if keys else "takes no such key"
    return f"takes only these keys, in this order: {keys}" if keys else "takes no keys"


def _name(path: Path) -> str:
    return pointers.join(path) or "The output"


def _need(shape: Shape) -> str:
    if isinstance(shape, Literals):
        values = shape.values
        return requirement("enum", values, 120) if len(values) > 1 else requirement("const", values[0], 120)
    name = shape.type if isinstance(shape, Scalar) else {Object: "object", Array: "array"}.get(type(shape))
    bounds = [requirement(bound.keyword, bound.value) for bound in shape.bounds]
    if isinstance(shape, Array) and shape.tail is None:
        bounds.append(requirement("maxItems", len(shape.prefix)))
    return " and ".join([f"be {a_type(name) if name else 'JSON'}", *dict.fromkeys(bounds)])
