"""What the vendors object to in a text: a verdict for each, one vendor's findings, and the underlines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.intake.subjects import NAME_RULES, Subject
from strictlab.jsondata.values import clip, count
from strictlab.lint.findings import Finding, Severity
from strictlab.toolsets.checking import Checked, SetCheck, line_at, span_of
from strictlab.vendors import TARGETS
from strictlab.views.marks import MAX_MARKS, Mark, Marker, MarkTone, marks_for
from strictlab.views.matrix import place_of

MAX_OBJECTIONS = 40
MAX_PLACES = 8
TONES: dict[Severity, MarkTone] = {Severity.ERROR: "bad", Severity.WARNING: "warn", Severity.ADVICE: "info"}
Rows = Sequence[tuple[Subject, Checked]]


class TargetVerdict(NamedTuple):
    target: str
    errors: int
    warnings: int
    headline: str
    unread: int = 0
    """The schemas in source code that only running it would give."""

    @property
    def tally(self) -> str:
        amounts = {"error": self.errors, "warning": self.warnings}
        parts = [count(amount, noun) for noun, amount in amounts.items() if amount]
        if self.unread:
            parts.append(f"{self.unread:,} not read")
        return ", ".join(parts) or "Nothing to fix"


class MarkedLine(NamedTuple):
    label: str
    line: int | None


@dataclass
class Objection:
    """One finding, with the places that it holds for."""

    finding: Finding
    places: list[MarkedLine] = field(default_factory=list)
    """The first few."""
    total: int = 0


def verdict(rows: Rows, toolset: SetCheck, target: str) -> TargetVerdict:
    total, rows = len(rows), [(subject, row) for subject, row in rows if not subject.code_fault]
    totals = Counter(each.severity for _, row in rows for each in row.findings.get(target, ()))
    errors = totals[Severity.ERROR] + len(toolset.breaches(target)) + sum(bool(row.fault) for _, row in rows)
    refused = sum(bool(row.fault or row.count(target, Severity.ERROR)) for _, row in rows)
    if not rows:
        words = "was not checked"
    elif total == 1:
        words = "refuses this" if errors else "takes this"
    elif refused:
        words = f"refuses {refused:,} of {total:,}"
    elif errors:
        words = "refuses them together"
    else:
        words = f"takes all {total:,}" if len(rows) == total else f"takes {len(rows):,} of {total:,}"
    return TargetVerdict(
        target, errors, totals[Severity.WARNING], f"{TARGETS[target].label} {words}", total - len(rows)
    )


def objections(rows: Rows, toolset: SetCheck, target: str) -> list[Objection]:
    """Errors first. Findings that say the same thing in several places are one."""
    found = [Objection(finding) for finding in toolset.breaches(target)]
    alike: dict[tuple[str, str], Objection] = {}
    for subject, finding in _findings(rows, target):
        key = (finding.rule, finding.message)
        if key not in alike:
            alike[key] = Objection(finding)
        objection = alike[key]
        objection.total += 1
        if objection.total <= MAX_PLACES:
            objection.places.append(place(subject, finding, is_named=len(rows) > 1))
    return [*found, *alike.values()]


def place(subject: Subject, finding: Finding, *, is_named: bool = False) -> MarkedLine:
    label = "name" if finding.rule in NAME_RULES else place_of(subject.document, finding.pointer)
    if is_named:
        label = f"{clip(subject.name, 40)}: {label}"
    return MarkedLine(clip(label), line_at(subject, span_of(subject, finding)))


def faults(rows: Rows) -> Iterator[tuple[Subject, InputError]]:
    """The schemas that are not valid, which no vendor was asked about."""
    for subject, row in rows:
        if row.fault:
            try:
                _ = subject.document
            except InputError as error:
                yield subject, error


def marks(text: str, rows: Rows, targets: Sequence[str]) -> list[Mark]:
    """When there are too many, those of the first target are kept."""
    marker = Marker(text)
    found = [mark for _, error in islice(faults(rows), MAX_OBJECTIONS) for mark in marks_for(error, text)]
    findings = (each for target in targets for each in _findings(rows, target))
    for subject, finding in islice(findings, MAX_MARKS - len(found)):
        found.append(marker.over(span_of(subject, finding), TONES[finding.severity], finding.claim))
    return found


def _findings(rows: Rows, target: str) -> Iterator[tuple[Subject, Finding]]:
    for severity in Severity:
        for subject, row in rows:
            yield from ((subject, each) for each in row.findings.get(target, ()) if each.severity is severity)
