"""Find the records inside a wrapper, such as results.results or resourceSpans.*.scopeSpans.*.spans."""

import re
from collections.abc import Iterator
from typing import TextIO

from jiter import from_json

from strictlab import limits
from strictlab.intake.framing import CHUNK, item_end
from strictlab.intake.paths import opened
from strictlab.jsondata.spans import STRING
from strictlab.jsondata.syntax import parse_or, value_end
from strictlab.jsondata.values import Json

_SPACE = re.compile(r"\s*")
_SCALAR = re.compile(rf"{STRING}|[\w.+-]+")
_MAX_DEPTH = 6
_MAX_LISTS = 20
_ITEMS_TRIED = 20


def first_value(head: str) -> Json:
    """As much of it as the head holds."""
    text = head.lstrip()
    try:
        return from_json(text[: value_end(text, 0)].encode(errors="replace"), partial_mode=True)
    except ValueError:
        return None


def lists_in(wrapper: Json) -> dict[str, list[Json]]:
    """The lists of objects inside it, by path, outermost first."""
    found: dict[str, list[Json]] = {}
    level = [("", wrapper)]
    for _ in range(_MAX_DEPTH):
        below = []
        for path, value in level:
            if isinstance(value, dict):
                below += [(f"{path}.{key}" if path else key, inner) for key, inner in value.items()]
            elif isinstance(value, list) and opened(value) is value:
                objects = [item for item in value[:_ITEMS_TRIED] if isinstance(item, dict)]
                below += [(f"{path}.*" if path else "*", item) for item in objects]
                if path and objects and (path in found or len(found) < _MAX_LISTS):
                    found.setdefault(path, []).extend(objects)
        level = below
    return found


class _Broken(Exception):
    pass


class Walker:
    """Goes through JSON text of any length, and holds no more than one record of it."""

    def __init__(self, head: str, rest: TextIO) -> None:
        self._buffer, self._rest, self._at, self._line = head, rest, 0, 1

    def items(self, path: str) -> Iterator[tuple[int, str | None]]:
        """Each record's line and text, or None where the wrapper is broken. Wrappers can follow one another."""
        while self._peek():
            start = self._line
            try:
                yield from self._walk(path, 0)
            except _Broken:
                yield self._line, None
                self._skip_to_next_wrapper(start)

    def _walk(self, path: str | None, depth: int) -> Iterator[tuple[int, str | None]]:
        """`path` is what is left of it, or None where the records cannot be."""
        sign = self._peek()
        if depth > limits.NESTING.maximum:
            raise _Broken
        if path == "" and sign == "[":
            for _ in self._members("]"):
                yield self._line, self._record()
        elif path == "" and sign == "{":
            yield self._line, self._record()
        elif sign == "[":
            for index in self._members("]"):
                yield from self._walk(_after(path, str(index)), depth + 1)
        elif sign == "{":
            for _ in self._members("}"):
                key = parse_or(self._scalar(), None)
                if not isinstance(key, str) or self._peek() != ":":
                    raise _Broken
                self._at += 1
                yield from self._walk(_after(path, key), depth + 1)
        else:
            self._scalar()

    def _members(self, closing: str) -> Iterator[int]:
        self._at += 1
        index = 0
        while (sign := self._peek()) != closing:
            if index and sign == ",":
                self._at += 1
                self._peek()
            elif index or not sign:
                raise _Broken
            yield index
            index += 1
        self._at += 1

    def _record(self) -> str:
        end = item_end(self._buffer, self._at, in_array=True)
        while end in (None, len(self._buffer)) and self._read_more():
            end = item_end(self._buffer, self._at, in_array=True)
        if end is None:
            raise _Broken
        return self._take(end)

    def _scalar(self) -> str:
        match = _SCALAR.match(self._buffer, self._at)
        while (match is None or match.end() == len(self._buffer)) and self._read_more():
            match = _SCALAR.match(self._buffer, self._at)
        if match is None:
            raise _Broken
        return self._take(match.end())

    def _peek(self) -> str:
        """The next sign after any space, or nothing at the end of the log."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            if space and space.end() > self._at:
                self._take(space.end())
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _take(self, end: int) -> str:
        text, self._at = self._buffer[self._at : end], end
        self._line += text.count("\n")
        return text

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        more = self._rest.read(max(CHUNK, held)) if held <= limits.OUTPUT_SIZE.maximum else ""
        if more:
            # One sign is kept, which tells whether a line starts here.
            kept = min(self._at, 1)
            self._buffer, self._at = self._buffer[self._at - kept :] + more, kept
        return bool(more)

    def _skip_to_next_wrapper(self, broken_line: int) -> None:
        if self._line > broken_line and self._buffer.startswith("\n{", self._at - 1):
            return
        while (found := self._buffer.find("\n{", self._at)) < 0:
            self._take(max(len(self._buffer) - 1, self._at))
            if not self._read_more():
                self._take(len(self._buffer))
                return
        self._take(found + 1)


def _after(path: str | None, key: str) -> str | None:
    for step in (key, "*"):
        if path and (path == step or path.startswith(f"{step}.")):
            return path[len(step) + 1 :]
    return None
