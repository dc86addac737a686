"""JSON values with exact numbers, where `true` is not 1 and `750.0` is an integer."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, TypeAlias

import jiter

Json: TypeAlias = Any

_KINDS: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    Decimal: "number",
    str: "string",
    list: "array",
    tuple: "array",
    dict: "object",
}
KINDS = ("string", "number", "boolean", "null", "object", "array")


def kind_of(value: Json) -> str:
    """The JSON type of a value, with integers counted as numbers."""
    return _KINDS.get(type(value), "unknown")


def kind_of_type(name: str) -> str:
    return "number" if name == "integer" else name


def type_of(value: Json) -> str:
    kind = kind_of(value)
    return "integer" if kind == "number" and is_whole(value) else kind


def exact(number: int | float | Decimal) -> int | Decimal:
    """A float enters through its text, so that 0.1 is one tenth."""
    return Decimal(repr(number)) if isinstance(number, float) else number


def is_whole(number: int | float | Decimal) -> bool:
    if isinstance(number, Decimal):
        return number == number.to_integral_value()
    return isinstance(number, int) or number.is_integer()


def iso_moment(text: str) -> datetime | None:
    """The time that ISO 8601 text names, in UTC, which is also assumed where it has no offset."""
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
    except (ValueError, OverflowError):
        return None


def plain(value: Json) -> Json:
    """A copy that `json.dumps` takes: decimals become floats wherever that loses nothing."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, Decimal) and exact(float(value)) == value:
        return float(value)
    return value


def identity(value: Json) -> Hashable:
    """A key that is equal for two values exactly when JSON Schema calls them equal."""
    match value:
        case str() | None:
            return value
        case bool():
            return ("boolean", value)
        case list() | tuple():
            return ("array", *map(identity, value))
        case dict():
            return frozenset((key, identity(item)) for key, item in value.items())
    return exact(value) if isinstance(value, float) else (value if isinstance(value, Hashable) else id(value))


def members_of(value: Json) -> Iterable[tuple[str | int, Json]]:
    """An object's keys or an array's positions, each with its value. Any other value has none."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, (list, tuple)) else ()


def depth_of(value: Json) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, (dict, list))]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def to_json(value: object, indent: int | None = None, *, fallback: Callable[[object], Json] | None = None) -> str:
    """Write a value, or any Strictlab result, as JSON with every digit kept."""
    return jiter.to_json(value, indent=indent, allow_inf_nan=False, fallback=fallback or _as_json).decode()


def _as_json(value: object) -> Json:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} is not a JSON value")


def clip(text: str, width: int = 80) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def show(value: Json, width: int = 80) -> str:
    """A value as short JSON text, for a message."""
    return clip(to_json(value), width)


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"
