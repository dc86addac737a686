"""Paths into a record, such as choices.0.message.content.

A path goes on through JSON text in a string, and through a list of keys and values as if it were an object.
"""

from functools import lru_cache

from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json

ABSENT: Json = object()
_TYPED_SCALARS = frozenset(["stringValue", "intValue", "doubleValue", "boolValue"])


class Finder:
    """Follows paths into one record, and opens each text and list on the way only once."""

    __slots__ = ("_opened", "data")

    def __init__(self, data: Json) -> None:
        self.data = data
        self._opened: dict[int, Json] = {}

    def get(self, path: str) -> Json:
        found = self._find(self.data, path)
        return None if found is ABSENT else found

    def has(self, path: str) -> bool:
        return self._find(self.data, path) is not ABSENT

    def _find(self, value: Json, path: str) -> Json:
        if type(value) is not dict:
            if id(value) not in self._opened:
                self._opened[id(value)] = opened(value)
            value = self._opened[id(value)]
        if type(value) is dict:
            if path in value:
                return value[path]
            # A key can have dots of its own, so each dot is tried in turn.
            for key, rest in _splits(path):
                if key in value and (found := self._find(value[key], rest)) is not ABSENT:
                    return found
        elif type(value) is list:
            index, rest = _index(path)
            if index is not None and -len(value) <= index < len(value):
                return self._find(value[index], rest) if rest else value[index]
        return ABSENT


@lru_cache(maxsize=4_096)
def _splits(path: str) -> list[tuple[str, str]]:
    return [(path[:at], path[at + 1 :]) for at, sign in enumerate(path) if sign == "."]


@lru_cache(maxsize=4_096)
def _index(path: str) -> tuple[int | None, str]:
    first, _, rest = path.partition(".")
    is_number = first.removeprefix("-").isdecimal() and len(first) < 10
    return int(first) if is_number else None, rest


def prefixes(path: str) -> list[str]:
    """The paths that lead to this one, shortest first."""
    return [start for start, _ in _splits(path)]


def opened(value: Json) -> Json:
    """The object or list that a value stands for, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"{', '"[')):
        inner = parse_or(value, None)
        return value if inner is None else opened(inner)
    if isinstance(value, list) and value and _is_pair(value[0]):
        return _as_object(value)
    return value


def _is_pair(item: Json) -> bool:
    return type(item) is dict and "value" in item and type(item.get("key")) is str


def _as_object(pairs: list[Json]) -> dict[str, Json]:
    return {pair["key"]: _untyped(pair["value"]) for pair in pairs if _is_pair(pair)}


def _untyped(value: Json) -> Json:
    """Protocol buffers wrap each value in its type, as in {"stringValue": "stop"}."""
    if type(value) is not dict or len(value) != 1:
        return value
    [(kind, inner)] = value.items()
    if kind in _TYPED_SCALARS:
        return inner
    items = inner.get("values", []) if type(inner) is dict else None
    if kind == "arrayValue" and type(items) is list:
        return list(map(_untyped, items))
    if kind == "kvlistValue" and type(items) is list:
        return _as_object(items)
    return value
