"""Where a record can end up, and counters that stay small whatever a log holds."""

from collections import Counter, defaultdict
from typing import TypeAlias

from strictlab.gates.report import Gate

UNREADABLE, PASSED = "unreadable", "passed"
STAGES = (UNREADABLE, *map(str, Gate), PASSED)
EXPECTED = "expected"
"""Stands beside the stages, for a field that differs from its expected value."""
MAX_LABELS = 1_000
OTHERS = "(others)"

Counts: TypeAlias = list[tuple[str, str, int]]
"""A stage, a label and a number of records, largest first."""
Bar: TypeAlias = tuple[str, str, str]
"""A bar of a chart: the kind of chart, the stage and the label."""


class Bars:
    """Records by bar. Past MAX_LABELS labels in one chart, the rest are counted as one."""

    def __init__(self) -> None:
        self._counts: dict[Bar, int] = {}
        self._labels = defaultdict[str, set[str]](set)

    def add(self, bars: list[Bar]) -> None:
        """A bar that is counted among the others is replaced by theirs in the list."""
        for bar in bars:
            if bar not in self._counts:
                place, bar = bars.index(bar), self._admitted(bar)
                bars[place] = bar
            self._counts[bar] += 1

    def _admitted(self, bar: Bar) -> Bar:
        kind, stage, label = bar
        labels = self._labels[kind]
        if label not in labels and len(labels) >= MAX_LABELS:
            label = OTHERS
        labels.add(label)
        self._counts.setdefault((kind, stage, label), 0)
        return kind, stage, label

    def listed(self, kind: str) -> Counts:
        order = (*STAGES, EXPECTED)
        found = [(str(stage), label, n) for (own, stage, label), n in self._counts.items() if own == kind]
        return sorted(found, key=lambda each: (-each[2], order.index(each[0]), each[1]))

    def by_label(self, kind: str) -> dict[str, Counter[str]]:
        """The stages of each label, in the order of the log."""
        found = defaultdict[str, Counter[str]](Counter)
        for (own, stage, label), number in self._counts.items():
            if own == kind:
                found[label][stage] = number
        return dict(found)
