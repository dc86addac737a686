"""Findings by rule, with each thing said once and the vendors that agree in one sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from strictlab.cli.importing import FileLine
from strictlab.cli.reviews import UNREADABLE_SCHEMA, PlacedFinding
from strictlab.lint.findings import Severity, verdict
from strictlab.vendors import TARGETS
from strictlab.vendors.tables import Support


class _Claim(NamedTuple):
    """What vendors can have in common. One with no `support` is no vendor's, and `about` is all of it."""

    support: Support | None
    about: str
    fix: str

    def made_by(self, vendors: Sequence[str]) -> str:
        if self.support is None:
            return self.about
        return verdict(listed(vendors), self.support, self.about, are_several=len(vendors) > 1)


class Statement(NamedTuple):
    text: str
    fix: str


@dataclass
class RuleGroup:
    severity: Severity
    rule: str
    places: dict[tuple[FileLine, str], list[str]] = field(default_factory=dict)
    """For each place and its label, the vendors that object there."""
    _claims: dict[_Claim, dict[str, str]] = field(default_factory=dict)
    """For each claim, what each vendor adds to it."""

    def add(self, entry: PlacedFinding) -> None:
        vendor = TARGETS[entry.target].label if entry.target else ""
        finding = entry.finding
        claim = _Claim(finding.support, finding.about or finding.message, finding.fix)
        self._claims.setdefault(claim, {}).setdefault(vendor, finding.note)
        vendors = self.places.setdefault((entry.place, entry.label), [])
        if claim.support and vendor not in vendors:
            vendors.append(vendor)

    @property
    def vendors(self) -> set[str]:
        return {vendor for vendors in self.places.values() for vendor in vendors}

    def messages(self) -> list[Statement]:
        """Those that have the same fix are side by side. A note that was already made is left out."""
        said, by_fix = {""}, dict[str, list[Statement]]()
        for claim, notes in self._claims.items():
            sentences = [claim.made_by(list(notes))]
            for note in dict.fromkeys(notes.values()):
                vendors = [vendor for vendor in notes if notes[vendor] == note]
                if note not in said:
                    sentences.append(note if len(vendors) == len(notes) else f"{listed(vendors)}: {note}")
                said.add(note)
            by_fix.setdefault(claim.fix, []).append(Statement(" ".join(sentences), claim.fix))
        return [message for messages in by_fix.values() for message in messages]


def grouped(entries: Iterable[PlacedFinding]) -> list[RuleGroup]:
    """The worst first: what was not checked, then by severity, with limits on the whole set and then by count."""
    groups: dict[tuple[Severity, str], RuleGroup] = {}
    for entry in entries:
        key = (entry.finding.severity, entry.finding.rule)
        if key not in groups:
            groups[key] = RuleGroup(*key)
        groups[key].add(entry)
    return sorted(groups.values(), key=_rank)


def _rank(group: RuleGroup) -> tuple[bool, int, bool, int]:
    is_about_parts = all(label for _, label in group.places)
    return group.rule != UNREADABLE_SCHEMA, list(Severity).index(group.severity), is_about_parts, -len(group.places)


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
