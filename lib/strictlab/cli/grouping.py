"""Findings by rule, with each thing said once and the vendors that agree in one sentence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from strictlab.cli.importing import FileLine
from strictlab.cli.reviews import UNREADABLE_SCHEMA, PlacedFinding
from strictlab.lint.findings import Severity
from strictlab.vendors import TARGETS

# A full stop inside a quoted name or value does not end the sentence.
_FIRST_SENTENCE = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^.]|\.(?! ))*+\.?')
_PLURALS = {"refuses": "refuse", "accepts": "accept", "does": "do"}
_NOT_ENFORCED = (" but does not enforce it.", " but do not enforce it.")


class Claim(NamedTuple):
    """The first sentence of a message, around the vendor's name. One that names no vendor is all `before`."""

    before: str
    after: str = ""

    def made_by(self, labels: Sequence[str]) -> str:
        if not self.after:
            return self.before
        after = self.after
        if len(labels) > 1 and not self.before:
            verb, _, rest = after.partition(" ")
            after = f"{_PLURALS.get(verb, verb)} {rest.replace(*_NOT_ENFORCED)}"
        return f"{self.before}{listed(labels)} {after}"


class Wording(NamedTuple):
    text: str
    fix: str


@dataclass
class RuleGroup:
    severity: Severity
    rule: str
    places: dict[tuple[FileLine, str], list[str]] = field(default_factory=dict)
    """For each place and its label, the vendors that object there."""
    _claims: dict[tuple[Claim, str], dict[str, str]] = field(default_factory=dict)
    """For each claim and its fix, what each vendor adds to it."""

    def add(self, entry: PlacedFinding) -> None:
        vendor = TARGETS[entry.target].label if entry.target else ""
        claim, note = _split(entry.finding.claim, vendor)
        self._claims.setdefault((claim, entry.finding.fix), {}).setdefault(vendor, note)
        vendors = self.places.setdefault((entry.place, entry.label), [])
        if claim.after and vendor not in vendors:
            vendors.append(vendor)

    @property
    def vendors(self) -> set[str]:
        return {vendor for vendors in self.places.values() for vendor in vendors}

    def messages(self) -> list[Wording]:
        """Those that have the same fix are side by side. A note that was already made is left out."""
        said, by_fix = {""}, dict[str, list[Wording]]()
        for (claim, fix), notes in self._claims.items():
            sentences = [claim.made_by(list(notes))]
            for note in dict.fromkeys(notes.values()):
                vendors = [vendor for vendor in notes if notes[vendor] == note]
                if note not in said:
                    sentences.append(note if len(vendors) == len(notes) else f"{listed(vendors)}: {note}")
                said.add(note)
            by_fix.setdefault(fix, []).append(Wording(" ".join(sentences), fix))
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


def _split(message: str, vendor: str) -> tuple[Claim, str]:
    """The claim, and the note that follows it."""
    for before in ("", "The SDK for "):
        opening = f"{before}{vendor} "
        if vendor and message.startswith(opening) and (sentence := _FIRST_SENTENCE.match(message, len(opening))):
            return Claim(before, sentence[0]), message[sentence.end() :].strip()
    return Claim(message), ""


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
