"""Where a record can end up, and counters that stay small whatever a log holds."""

from collections import Counter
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


class Labelled:
    """Records by label and stage. Past MAX_LABELS labels, the rest are counted as one."""

    def __init__(self) -> None:
        self.by_label: dict[str, Counter[str]] = {}

    def add(self, stage: str, label: str) -> str:
        """Gives the label that it was counted under."""
        if label not in self.by_label:
            label = label if len(self.by_label) < MAX_LABELS else OTHERS
            self.by_label.setdefault(label, Counter())
        self.by_label[label][stage] += 1
        return label

    def listed(self) -> Counts:
        order = (*STAGES, EXPECTED)
        found = [(str(stage), label, n) for label, stages in self.by_label.items() for stage, n in stages.items()]
        return sorted(found, key=lambda each: (-each[2], order.index(each[0]), each[1]))
