"""A diff between two JSON values, line by line."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence

from strictlab.jsondata.layout import lines_of
from strictlab.jsondata.values import Json

CONTEXT = 2
GAP = "…"
DiffLine = tuple[str, str]
"""A line, after its sign: "+", "-", " " or GAP."""


def diff(before: Json, after: Json) -> list[DiffLine]:
    """Every change, with a little around it. Matching lines by their pointers keeps it quick and aligned."""
    old, new = list(lines_of(before)), list(lines_of(after))
    rows: list[DiffLine] = []
    old_next = new_next = 0
    for old_at, new_at in [*_matches(_keys(old), _keys(new)), (len(old), len(new))]:
        rows += [("-", line) for _, line in old[old_next:old_at]]
        rows += [("+", line) for _, line in new[new_next:new_at]]
        rows += [(" ", line) for _, line in new[new_at : new_at + 1]]
        old_next, new_next = old_at + 1, new_at + 1
    return _near_changes(rows)


def _keys(lines: Sequence[tuple[str, str]]) -> list[object]:
    """No two are equal: a line that comes again is told apart by its count."""
    keys: list[object] = []
    times = Counter[tuple[str, str]]()
    for pointer, line in lines:
        key = (pointer.replace("/definitions/", "/$defs/").replace("/oneOf/", "/anyOf/"), line.rstrip(","))
        times[key] += 1
        keys.append((key, times[key]))
    return keys


def _matches(old: list[object], new: list[object]) -> list[tuple[int, int]]:
    """The longest run of equal keys in the same order. difflib takes quadratic time when changes are many."""
    place_in_old = {key: at for at, key in enumerate(old)}
    ends: list[tuple[int, int]] = []
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for new_at, key in enumerate(new):
        if key in place_in_old:
            pair = (place_in_old[key], new_at)
            length = bisect(ends, pair)
            previous[pair] = ends[length - 1] if length else None
            ends[length : length + 1] = [pair]
    run, last = [], ends[-1] if ends else None
    while last:
        run.append(last)
        last = previous[last]
    return run[::-1]


def _near_changes(rows: list[DiffLine]) -> list[DiffLine]:
    near = {at + step for at, (sign, _) in enumerate(rows) if sign != " " for step in range(-CONTEXT, CONTEXT + 1)}
    shown: list[DiffLine] = []
    for at, row in enumerate(rows):
        if at in near:
            if at and at - 1 not in near:
                shown.append((GAP, ""))
            shown.append(row)
    return shown
