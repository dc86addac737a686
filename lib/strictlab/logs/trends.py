"""A log's rates over time, in UTC."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from strictlab.logs.stages import PASSED
from strictlab.logs.statistics import LEVEL, p_text, p_value, percent, rate

_MOST_PERIODS = 40
_MOST_KEPT = 5_000


class Unit(NamedTuple):
    name: str
    seconds: int
    start_of: Callable[[datetime], datetime]
    written: str


def _day(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0, second=0, microsecond=0)


def _week(time: datetime) -> datetime:
    return _day(time) - timedelta(days=time.weekday())


UNITS = (
    Unit("second", 1, lambda time: time.replace(microsecond=0), "%Y-%m-%d %H:%M:%S"),
    Unit("minute", 60, lambda time: time.replace(second=0, microsecond=0), "%Y-%m-%d %H:%M"),
    Unit("hour", 3_600, lambda time: time.replace(minute=0, second=0, microsecond=0), "%Y-%m-%d %H:00"),
    Unit("day", 86_400, _day, "%Y-%m-%d"),
    Unit("week", 7 * 86_400, _week, "%Y-%m-%d"),
    Unit("month", 30 * 86_400, lambda time: _day(time).replace(day=1), "%Y-%m"),
    Unit("year", 365 * 86_400, lambda time: _day(time).replace(month=1, day=1), "%Y"),
)
_DAY = 3


@dataclass(frozen=True)
class Period:
    label: str
    start: int
    """In seconds since 1970."""
    stages: dict[str, int]


@dataclass(frozen=True)
class Trend:
    unit: str
    periods: list[Period]
    """Those that have records."""
    finding: str


class Timeline:
    """Counts by ever longer periods, so that its memory does not grow with the log."""

    def __init__(self) -> None:
        self._step = 0
        self._counts = Counter[tuple[int, str]]()

    def add(self, time: datetime, stage: str) -> None:
        seconds, length = time.timestamp(), UNITS[self._step].seconds
        self._counts[int(seconds // length) * length, stage] += 1
        # Weeks do not nest in months, so a day is the longest period that is kept.
        if len(self._counts) > _MOST_KEPT and self._step < _DAY:
            self._step += 1
            self._counts = self._merged(UNITS[self._step])

    def _merged(self, unit: Unit) -> Counter[tuple[int, str]]:
        merged = Counter[tuple[int, str]]()
        for (start, stage), number in self._counts.items():
            merged[int(unit.start_of(datetime.fromtimestamp(start, UTC)).timestamp()), stage] += number
        return merged

    def trend(self) -> Trend | None:
        starts = {start for start, _ in self._counts}
        if len(starts) < 2:
            return None
        span = max(starts) - min(starts)
        unit = next((each for each in UNITS[self._step :] if span / each.seconds <= _MOST_PERIODS), UNITS[-1])
        if span / unit.seconds < 3 and UNITS.index(unit) > self._step:
            # Many thin bars say more than two or three thick ones.
            unit = UNITS[UNITS.index(unit) - 1]
        by_start: dict[int, dict[str, int]] = {}
        for (start, stage), number in sorted(self._merged(unit).items()):
            by_start.setdefault(start, {})[str(stage)] = number
        periods = [Period(f"{datetime.fromtimestamp(at, UTC):{unit.written}}", at, own) for at, own in by_start.items()]
        return Trend(unit.name, periods, _finding(periods)) if len(periods) > 1 else None


def _finding(periods: list[Period]) -> str:
    """The log is cut in the middle, and not where the gap is widest, which chance alone would often make look real."""
    totals = list(accumulate(sum(each.stages.values()) for each in periods))
    cut = min(range(1, len(periods)), key=lambda at: abs(2 * totals[at - 1] - totals[-1]))
    before = rate(sum(each.stages.get(PASSED, 0) for each in periods[:cut]), totals[cut - 1])
    after = rate(sum(each.stages.get(PASSED, 0) for each in periods[cut:]), totals[-1] - totals[cut - 1])
    shares = f"{percent(before.share)} passed before {periods[cut].label}, and {percent(after.share)} from then on"
    if (p := p_value(before, after)) >= LEVEL:
        return f"No clear change: {shares}." + ("" if p == 1 else f" That could be chance ({p_text(p)}).")
    direction = "better" if after.share > before.share else "worse"
    return f"It is getting {direction}: {shares}. That is unlikely to be chance ({p_text(p)})."
