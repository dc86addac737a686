"""Faults as underlines in the text of an editor."""

import re
from bisect import bisect
from typing import Literal, NamedTuple, get_args

from strictlab.errors import StrictlabError
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import clip

MAX_MARKS = 300
MarkTone = Literal["bad", "warn", "info"]
WORST_FIRST = get_args(MarkTone)
_LINE_BREAK = re.compile(r"\r\n?|\n")
_TOKEN = re.compile(r'"[^"]*"(?:: *"[^"]*")?|\w+')
_LONGEST_VALUE = 120


class Mark(NamedTuple):
    """`line` counts from 1. `start` and `end` are within it, in the UTF-16 units that a browser counts."""

    line: int
    start: int
    end: int
    tone: MarkTone
    message: str


class Marker:
    def __init__(self, text: str) -> None:
        self.text = text
        breaks = list(_LINE_BREAK.finditer(text))
        self.starts = [0, *(each.end() for each in breaks)]
        self.ends = [*(each.start() for each in breaks), len(text)]
        self._is_ascii = text.isascii()

    def between(self, start: int, end: int, tone: MarkTone, message: str) -> Mark:
        """From offsets in the text. A mark ends with its line, and is at least one character wide."""
        index = bisect(self.starts, start) - 1
        line_start, line_end = self.starts[index], self.ends[index]
        start = max(line_start, min(start, line_end - 1))
        first, last = (self._units(line_start, offset) for offset in (start, min(max(end, start + 1), line_end)))
        return Mark(index + 1, first, max(last, first + 1), tone, clip(message, 400))

    def over(self, span: Span, tone: MarkTone, message: str) -> Mark:
        """A short value with its key, or else only what opens it, so that the marks inside it stay apart."""
        is_whole = self.text[span.start : span.start + 1] != "{" and span.end - span.start <= _LONGEST_VALUE
        return self.between(span.key, span.end if is_whole else span.start + 1, tone, message)

    def at(self, line: int, column: int | None, tone: MarkTone, message: str) -> Mark:
        """The token there, or without a column all that the line holds."""
        index = min(line, len(self.starts)) - 1
        start, end = self.starts[index], self.ends[index]
        if column is None:
            return self.between(end - len(self.text[start:end].lstrip()), end, tone, message)
        start = min(start + column - 1, end)
        token = _TOKEN.match(self.text, start, end)
        return self.between(start, token.end() if token else start + 1, tone, message)

    def _units(self, start: int, end: int) -> int:
        return end - start if self._is_ascii else len(self.text[start:end].encode("utf-16-le", "surrogatepass")) // 2


def marks_for(error: StrictlabError, text: str) -> list[Mark]:
    if error.line is None:
        return []
    return [Marker(text).at(error.line, error.column, "bad", f"{error.reason} {error.remedy}".strip())]
