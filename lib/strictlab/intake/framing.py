"""Cut a log into its items without holding more than one of them."""

import re
from collections.abc import Iterator
from enum import StrEnum
from io import StringIO
from itertools import chain, islice
from typing import TextIO

from strictlab import limits
from strictlab.intake.spanning import Items, joined, starts_a_wrapper
from strictlab.jsondata.syntax import value_end

CHUNK = 1 << 16
_STRUCTURE = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+(?:"|\\?\Z)|[][{},\n]')
_SPACE = re.compile(r"\s*")
_VALUE_AFTER_VALUE = re.compile(r"^\}[ \t]*\r?\n\s*^\{", re.MULTILINE)
_WHOLE_ON_A_LINE = re.compile(r'[{\[].*[^,{\[\s]\s*|"[^"]*+(?<!")(?!"\s*:).*"\s*')


class Framing(StrEnum):
    ONE = "one value"
    LINES = "one a line"
    ARRAY = "a JSON array"
    SEQUENCE = "values one after another"


def framing_of(head: str, *, values_are_arrays: bool) -> Framing:
    """How the items of a log are laid out, going by its first characters."""
    lines = [text for _, text in islice(joined(numbered_lines(head, StringIO()), brackets=False), 50)]
    if not lines:
        return Framing.ONE
    first = lines[0].strip()
    if (
        len(lines) > 1
        and value_end(first, 0) == len(first)
        and (first[0] == lines[1].strip()[0] or first[0] not in "{[")
    ):
        return Framing.LINES
    if first.startswith("[") and (len(lines) == 1 or value_end(first, 0) != len(first)):
        start = _skip_space(head, head.index("[") + 1)
        end = item_end(head, start, in_array=True)
        # An array of one is more likely a model's mistake than a log.
        has_more = head.startswith(",", _skip_space(head, end)) if end else len(head) >= CHUNK
        if has_more and not values_are_arrays:
            return Framing.ARRAY
        if end:
            return Framing.ONE
    if first == "{" and _VALUE_AFTER_VALUE.search(head):
        return Framing.SEQUENCE
    whole = sum(_WHOLE_ON_A_LINE.fullmatch(line) is not None or starts_a_wrapper(line) for line in lines)
    return Framing.LINES if whole > 1 and 2 * whole >= len(lines) and first not in "{[" else Framing.ONE


def all_lines(head: str, rest: TextIO) -> Iterator[str]:
    return chain(StringIO(head + rest.readline(), newline=""), rest)


def numbered_lines(head: str, rest: TextIO) -> Items:
    for number, line in enumerate(all_lines(head, rest), 1):
        if not line.isspace():
            yield number, line.rstrip("\r\n")


def items(head: str, rest: TextIO, framing: Framing) -> Items:
    if framing is Framing.ONE:
        # One character past the limit is enough for the refusal.
        return iter([(1, head + rest.read(limits.OUTPUT_SIZE.maximum + 1))])
    if framing is Framing.LINES:
        return numbered_lines(head, rest)
    return _values(head, rest, in_array=framing is Framing.ARRAY)


def outputs(head: str, rest: TextIO, framing: Framing) -> Items:
    """Like `items`, but an output that spans several of them stays whole."""
    found = items(head, rest, framing)
    return found if framing in (Framing.ONE, Framing.ARRAY) else joined(found, brackets=framing is Framing.LINES)


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def item_end(text: str, start: int, *, in_array: bool) -> int | None:
    """Where an item ends. A broken one ends with its brackets, or where the next line opens another."""
    # The parser's errors count lines from the top of the text, so it is given only a window.
    for window in (4_000, CHUNK):
        if (end := value_end(text[start : start + window], 0)) is not None and end < window:
            return start + end
    if not in_array and len(text) - start > CHUNK and text.find("\n", start) < 0:
        # A long line is often a whole export. Only its own end can end it, which the parser finds sooner.
        return value_end(text, start)
    depth, indent = 0, text[max(text.rfind("\n", max(start - 40, 0), start) + 1, start - 40) : start]
    opening = "\n" + (indent if indent.isspace() else "") + "{"
    for token in _STRUCTURE.finditer(text, start):
        sign = token[0]
        if sign == "\n" and (not depth or text.startswith(opening, token.start())):
            return value_end(text, start) if depth and _is_whole_later(text, start, token.start()) else token.start()
        if not depth and in_array and sign in (",", "]") and token.start() > start:
            return token.start()
        depth += (sign in ("{", "[")) - (sign in ("}", "]"))
        if depth <= 0 and sign in ("}", "]"):
            return token.end()
    return None


def _is_whole_later(text: str, start: int, line_end: int) -> bool:
    """A value printed with no indent has lines that look like new items."""
    return text[start:line_end].rstrip().endswith(("[", ",", ":")) and value_end(text, start) is not None


def _values(buffer: str, rest: TextIO, *, in_array: bool) -> Items:
    """Each value's own text, so that gate 1 sees what was written."""
    position = buffer.index("[") + 1 if in_array else 0
    line, has_ended, is_closed = 1 + buffer.count("\n", 0, position), False, not in_array
    separator = re.compile(r"[\s,]*" if in_array else r"\s*")
    while True:
        gap = separator.match(buffer, position)
        start = gap.end() if gap else position
        end = item_end(buffer, start, in_array=in_array)
        if end in (None, len(buffer)) and not has_ended and len(buffer) - start <= limits.OUTPUT_SIZE.maximum:
            more = rest.read(max(CHUNK, len(buffer) - position))
            buffer, position, has_ended = buffer[position:] + more, 0, not more
            continue
        line += buffer.count("\n", position, start)
        if start == len(buffer):
            if not is_closed:
                yield line, ""
            return
        if not is_closed and buffer[start] == "]":
            position, is_closed = start + 1, True
            continue
        position = end or len(buffer)
        yield line, buffer[start:position]
        line += buffer.count("\n", start, position)
