"""Keep an output that spans lines in one piece, so that no line of it is judged as an output of its own."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from strictlab import limits
from strictlab.jsondata.syntax import THINK_NAMES

Items = Iterator[tuple[int, str]]
"""Each item's line number and text."""


class _Wrapper(NamedTuple):
    """Patterns for the start of a line."""

    opens: re.Pattern[str]
    closes: re.Pattern[str]
    interrupts: re.Pattern[str]
    """A line that shows that the wrapper was never closed."""


_THINK = f"(?:{THINK_NAMES})>"
_THINK_OPENING = re.compile(rf"\s*<{_THINK}", re.IGNORECASE)
_THINK_END = re.compile(rf"</{_THINK}\s*\Z", re.IGNORECASE)
_THOUGHT = _Wrapper(
    re.compile(rf"\s*<{_THINK}(?!.*</{_THINK})", re.IGNORECASE | re.DOTALL),
    re.compile(rf".*</{_THINK}", re.IGNORECASE | re.DOTALL),
    _THINK_OPENING,
)
_FENCE = _Wrapper(
    re.compile(r"\s*(?:`{3,}+|~{3,}+)[ \t]*+[\w+-]*+\s*\Z"),
    re.compile(r"\s*(?:`{3,}+|~{3,}+)\s*\Z"),
    re.compile(r"\s*(?:```|~~~)"),
)
_BRACKETS = _Wrapper(re.compile(r"[{\[]\s*\Z"), re.compile(r"[}\]]"), re.compile(r"\S"))


def starts_a_wrapper(text: str) -> bool:
    return bool(_FENCE.interrupts.match(text) or _THINK_OPENING.match(text))


def joined(items: Items, *, brackets: bool) -> Items:
    """Join the lines of each code fence and think block, and with `brackets` those of each indented value."""
    if brackets:
        items = _grouped(items, _BRACKETS)
    return _with_answers(_grouped(_grouped(items, _FENCE), _THOUGHT))


def _grouped(items: Items, wrapper: _Wrapper) -> Items:
    again = deque[tuple[int, str]]()
    while item := (again.popleft() if again else next(items, None)):
        if not wrapper.opens.match(item[1]):
            yield item
            continue
        group, size, is_closed = [item], 0, False
        while size <= limits.OUTPUT_SIZE.maximum and not is_closed and (later := next(items, None)):
            is_closed = wrapper.closes.match(later[1]) is not None
            if not is_closed and wrapper.interrupts.match(later[1]):
                again.append(later)
                break
            group.append(later)
            size += len(later[1])
        # One that is never closed keeps its first line and the indented ones. The others are outputs of their own.
        end = len(group) if is_closed else 2
        while end < len(group) and group[end][1].startswith((" ", "\t")):
            end += 1
        yield _as_one(group[:end])
        yield from group[end:]


def _with_answers(items: Items) -> Items:
    """What follows a think block is its answer."""
    for item in items:
        if _THINK_OPENING.match(item[1]) and _THINK_END.search(item[1]) and (answer := next(items, None)):
            yield _as_one([item, answer])
        else:
            yield item


def _as_one(group: list[tuple[int, str]]) -> tuple[int, str]:
    return group[0][0], "\n".join(text for _, text in group)
