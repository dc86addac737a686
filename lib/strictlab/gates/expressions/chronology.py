"""Dates and times that are written as text may be ordered as text only where that gives their order in time."""

import re
from datetime import datetime

from strictlab.gates.expressions.values import RuleError, written
from strictlab.jsondata.values import iso_moment

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_PLAIN = re.compile(r"\d{4}(?:-\d\d){0,2}", re.ASCII)
_CLOCK = re.compile(r"\d\d:")
_ABOUT_TIME = re.compile(
    rf"""\s*+(?:
        \d{{4}}[-/年]\d\d?(?!\d) | \d{{4}}\.\d\d?\.\d | \d{{8}}T\d
        | \d\d?[-/.]\d\d?[-/.]\d{{4}} | \d\d?/\d\d?/\d\d | \d\d?/\d{{4}}
        | (?:[a-z]{{3,9}},?\ )?(?:\d\d?[-\ ]{_MONTH}[-,\ ]+\d\d | {_MONTH}\ \d\d?(?:st|nd|rd|th)?,?\ \d{{4}})
        | \d\d?:\d\d
        | (?-i:-?P(?:T?[\d.]++[YMWDHS])++$)
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def check_order_in_time(left: str, right: str) -> None:
    if not _ABOUT_TIME.match(left) and not _ABOUT_TIME.match(right):
        return
    if left == right or "" in (left, right) or (_PLAIN.fullmatch(left) and _PLAIN.fullmatch(right)):
        return
    first, second = _moment(left), _moment(right)
    if (
        first
        and second
        and first != second
        and (first < second) == (left < right)
        and _is_clock(left) == _is_clock(right)
    ):
        return
    if left.lstrip("-").startswith("P"):
        raise RuleError(
            f"{written(left)} is a duration as text, which has no order. Ask for a number of days or hours."
        )
    raise RuleError(
        f"{written(left)} and {written(right)} are text, and may have another order in time. "
        "Write both as ISO 8601 dates, and wrap each in date()."
    )


def _is_clock(text: str) -> bool:
    return bool(_CLOCK.match(text))


def _moment(text: str) -> datetime | None:
    """A year or a month stands for its first day, and all times of day are on one day."""
    if _PLAIN.fullmatch(text):
        return iso_moment(f"{text}-01-01"[:10])
    return iso_moment(f"2000-01-02T{text}" if _is_clock(text) else text)
