"""A check as text, with as much detail as fits on one screen."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from strictlab.cli.grouping import RuleGroup, listed
from strictlab.cli.importing import FileLine
from strictlab.cli.terminal import file_name, printable
from strictlab.jsondata.values import count

# Not the terminal's own size, so that the same check prints the same text everywhere.
ROWS, COLUMNS = 40, 120
_SEE_ALL = "Use --all to see every place and message."


class _Detail(NamedTuple):
    """The most that is shown under each rule. None is no limit."""

    places: int | None
    messages: int | None
    is_dense: bool = False
    """With no blank lines, and each fix after its message."""


_FULL = _Detail(None, None)
_LEVELS = (_Detail(5, 8), _Detail(3, 5), *(_Detail(places, places + 1, is_dense=True) for places in (3, 2, 1)))


def in_full(groups: Sequence[RuleGroup], ending: Sequence[str]) -> list[str]:
    return [*_body(groups, _FULL), *ending]


def one_screen(groups: Sequence[RuleGroup], ending: Sequence[str]) -> list[str]:
    """Each rule loses some detail first. After that the mildest rules are only counted, but never the worst."""
    lines: list[str] = []
    for shown, detail in _layouts(len(groups)):
        lines = _body(groups[:shown], detail)
        if shown < len(groups):
            lines.append(_only_counted(groups[shown:]))
        if detail.is_dense:
            lines.append("")
        if shown < len(groups) or any(_is_cut(group, detail) for group in groups):
            lines.append(_SEE_ALL)
        lines += ending
        if _height(lines) <= ROWS:
            break
    return lines


def _layouts(rules: int) -> Iterator[tuple[int, _Detail]]:
    yield from ((rules, detail) for detail in _LEVELS)
    yield from ((shown, _LEVELS[-1]) for shown in range(rules - 1, 0, -1))


def _height(lines: Sequence[str]) -> int:
    return sum(ceil(len(printable(line)) / COLUMNS) or 1 for line in lines)


def _is_cut(group: RuleGroup, detail: _Detail) -> bool:
    places, messages = list(group.places), group.messages()
    return places[: detail.places] != places or messages[: detail.messages] != messages


def _only_counted(groups: Sequence[RuleGroup]) -> str:
    return f"Also: {', '.join(f'{each.severity} [{each.rule}] {len(each.places):,}' for each in groups)}"


def _body(groups: Sequence[RuleGroup], detail: _Detail) -> list[str]:
    lines, fixes_given = [], set[tuple[str, str]]()
    for group in groups:
        lines.append(_heading(group, detail))
        for fix, alike in groupby(group.messages()[: detail.messages], key=lambda message: message.fix):
            lines += [f"  {message.text}" for message in alike]
            # A rule can be one vendor's error and another's warning.
            if fix and (group.rule, fix) not in fixes_given:
                lines.append(f"{lines.pop()} Fix: {fix}" if detail.is_dense else f"  Fix: {fix}")
            fixes_given.add((group.rule, fix))
        lines += _places(group, detail)
        if not detail.is_dense:
            lines.append("")
    return lines


def _heading(group: RuleGroup, detail: _Detail) -> str:
    whole = _whole_file(group)
    where = f"{whole} as a whole" if whole else count(len(group.places), "place")
    hidden = len(group.messages()[detail.messages :]) if detail.messages else 0
    more = f", with {count(hidden, 'more message')}" if hidden else ""
    return f"{group.severity} [{group.rule}] in {where}{more}"


def _whole_file(group: RuleGroup) -> str:
    """The file's name, if the only place is its whole set of tools."""
    (place, label), *others = group.places
    return "" if label or others else file_name(place.file)


def _places(group: RuleGroup, detail: _Detail) -> Iterator[str]:
    if _whole_file(group):
        return
    everyone = group.vendors
    for (place, label), vendors in list(group.places.items())[: detail.places]:
        scope = f" ({listed(vendors)})" if 0 < len(vendors) < len(everyone) else ""
        yield f"    {_where(place)}: {label or 'the whole set'}{scope}"


def _where(place: FileLine) -> str:
    return file_name(place.file) if place.line is None else f"{file_name(place.file)}:{place.line}"
