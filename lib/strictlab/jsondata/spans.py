"""Where each value sits in a JSON text."""

import json
import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from strictlab.jsondata import pointers

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = re.compile(rf'{STRING}|[][{{}},]|[^][{{}},:"\s]++|"', re.DOTALL)


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets in characters. `key` is where an object member begins, or else equal to `start`."""

    key: int
    start: int
    end: int


@dataclass(slots=True)
class _Container:
    pointer: str
    key_offset: int
    start: int
    is_object: bool
    size: int = 0
    key: tuple[str, int] | None = None


def spans(text: str) -> dict[str, Span]:
    """The span of each finished value, by pointer, in JSON that is valid as far as it goes."""
    found: dict[str, Span] = {}
    stack: list[_Container] = []
    for match in _TOKEN.finditer(text):
        token, start = match.group(), match.start()
        if token == '"':
            break
        if token == ",":
            continue
        if token in "]}":
            closed = stack.pop()
            found[closed.pointer] = Span(closed.key_offset, closed.start, match.end())
            continue
        pointer, key_offset = "", start
        if stack:
            parent = stack[-1]
            if parent.is_object and parent.key is None:
                parent.key = (json.loads(token), start)
                continue
            name, key_offset = parent.key or (parent.size, start)
            pointer = pointers.child(parent.pointer, name)
            parent.size, parent.key = parent.size + 1, None
        if token in "[{":
            stack.append(_Container(pointer, key_offset, start, token == "{"))
        else:
            found[pointer] = Span(key_offset, start, match.end())
    return found


def nearest_span(found: dict[str, Span], pointer: str) -> Span:
    return next((found[each] for each in pointers.lineage(pointer) if each in found), Span(0, 0, 0))


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def line_finder(text: str) -> Callable[[str], int]:
    """From a pointer to its line. The text is scanned once, when the first pointer is asked for."""

    @cache
    def scanned() -> tuple[dict[str, Span], list[int]]:
        return spans(text), [match.start() for match in re.finditer("\n", text)]

    return lambda pointer: bisect(scanned()[1], nearest_span(scanned()[0], pointer).key) + 1


def offset_of(text: str, line: int, column: int) -> int:
    return sum(len(earlier) + 1 for earlier in text.split("\n", line - 1)[: line - 1]) + column - 1
