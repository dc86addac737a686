"""The Versions page: a comparison, with what it means for stored outputs and for the vendors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Report
from strictlab.gates.rules_file import RulesFile
from strictlab.gates.tool_contract import rules_among
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import clip
from strictlab.lint.findings import Finding
from strictlab.logs.batch import LogOptions
from strictlab.toolsets.checking import check_all
from strictlab.versions.changes import Compatibility, Places, SchemaChange
from strictlab.versions.members import Version, read_version
from strictlab.versions.pairing import Fate, FileComparison, MemberComparison, Pair, compare_files, pair_up
from strictlab.views.log import judged_rows
from strictlab.views.marks import WORST_FIRST, Mark, Marker, MarkTone
from strictlab.views.source import SchemaError, Source, blamed_on

MAX_REPLAYED = 20_000
MAX_ROWS = 200
_MAX_KEPT = 200_000

MovedRow = tuple[int, str, str, str, str]
"""The line, the old and new verdicts, the cause and the output."""


class NewSchemaError(InputError):
    """A fault in the new schema, as opposed to the old one."""


class ChangeRow(NamedTuple):
    change: SchemaChange
    tone: MarkTone
    old: Mark | None
    new: Mark | None


class MemberRow(NamedTuple):
    """A schema that is not the same in both versions. One that was added or removed is marked as a whole."""

    member: MemberComparison
    changes: list[ChangeRow]
    """The worst come first."""
    old: Mark | None = None
    new: Mark | None = None


@dataclass(frozen=True)
class VersionsView:
    result: FileComparison
    members: list[MemberRow]
    findings: list[tuple[str, str, Finding]]
    """Whether it is added or removed, the schema's name if there are several, and the finding."""
    replayed_name: str
    """The schema that the Gates page has open, and so the one that its log is judged with."""
    replayed: int
    moved: int
    moved_rows: list[MovedRow]
    replay_fault: str


def versions_view(
    source: Source, new_text: str, targets: tuple[str, ...], rules: str, log: str, options: LogOptions
) -> VersionsView:
    with blamed_on(SchemaError):
        old = _version(source.text, source.as_tool)
    with blamed_on(NewSchemaError):
        new = _version(new_text, source.as_tool)
    opened = old.members[min(source.position, len(old.members) - 1)]
    # A lone schema that is set against a list is the next version of the one that is open.
    name = opened.name if new.is_bare and len(old.members) > 1 else None
    pairs = pair_up(old, new, name)
    before = _findings([member for olds, _ in pairs for member in olds], targets, len(pairs) > 1)
    after = _findings([member for _, news in pairs for member in news], targets, len(pairs) > 1)
    findings = [("added", *each) for each in after - before] + [("removed", *each) for each in before - after]
    replayed, moved, fault = 0, list[MovedRow](), ""
    if log.strip():
        try:
            pair = next(pair for pair in pairs if opened in pair[0])
            replayed, moved = _replay(pair, rules_among(rules, [*old.members, *new.members]), log, options)
        except InputError as error:
            fault = str(error)
    result = compare_files(old, new, name)
    markers = Marker(source.text), Marker(new_text)
    # The parts that were not compared come last, and have no pair.
    compared = zip_longest(result.members, pairs, fillvalue=None)
    changed = [(member, pair) for member, pair in compared if member and member.status is not Fate.UNCHANGED]
    rows = [_member_row(member, pair or ([], []), markers) for member, pair in changed[:MAX_ROWS]]
    return VersionsView(result, rows, findings[:MAX_ROWS], opened.name, replayed, len(moved), moved[:MAX_ROWS], fault)


_recent_version = lru_cache(maxsize=3)(read_version)


def _version(text: str, as_tool: bool) -> Version:
    """A visitor edits one side at a time, so the other need not be read and checked again."""
    read = _recent_version if len(text) <= _MAX_KEPT else read_version
    return read(text, as_tool=as_tool)


def tone_of(each: SchemaChange | MemberComparison | FileComparison) -> MarkTone:
    if Compatibility.BREAKING in (each.backward, each.forward):
        return "bad"
    return "warn" if Compatibility.UNKNOWN in (each.backward, each.forward) else "info"


def _member_row(member: MemberComparison, pair: Pair, markers: tuple[Marker, Marker]) -> MemberRow:
    def marks(places: Places, tone: MarkTone, message: str) -> list[Mark | None]:
        return [
            marker.over(subjects[0].span_of(pointer), tone, message) if subjects and pointer is not None else None
            for marker, subjects, pointer in zip(markers, pair, places, strict=True)
        ]

    if member.comparison is None:
        return MemberRow(member, [], *marks(("", ""), tone_of(member), f"{member.status}: {member.reason}"))
    rows = []
    for change in sorted(member.comparison.changes, key=lambda each: WORST_FIRST.index(tone_of(each)))[:MAX_ROWS]:
        tone, message = tone_of(change), f"{change.kind}: {change.message}"
        rows.append(ChangeRow(change, tone, *marks((change.old_pointer, change.new_pointer), tone, message)))
    return MemberRow(member, rows)


def _findings(members: list[Subject], targets: Sequence[str], is_named: bool) -> Counter[tuple[str, Finding]]:
    toolset = check_all(members, targets)
    found = Counter[tuple[str, Finding]]()
    for target in targets:
        for checked in toolset.schemas:
            found.update((checked.name if is_named else "", each) for each in checked.findings.get(target, ()))
        found.update(("", each) for each in toolset.breaches(target))
    return found


def _replay(pair: Pair, rules: RulesFile, log: str, options: LogOptions) -> tuple[int, list[MovedRow]]:
    olds, news = pair
    if len(olds) != 1 or len(news) != 1:
        raise InputError(f"Each version needs exactly one schema named {olds[0].name}.")
    contracts = [Contract(member.document, rules, tool=member.tool) for member in (*olds, *news)]
    sides = [judged_rows(contract, log, options)[0] for contract in contracts]
    replayed, moved = 0, []
    for was, now in islice(zip(*sides, strict=False), MAX_REPLAYED):
        replayed += 1
        if was.report and now.report and (was.report.verdict, was.stage) != (now.report.verdict, now.stage):
            problem = (now.report.problems or was.report.problems)[0]
            cause = f"{problem.pointer}: {problem.message}" if problem.pointer else problem.message
            moved.append(
                (was.record.line, _verdict(was.report), _verdict(now.report), cause, clip(was.record.text, 200))
            )
    return replayed, moved


def _verdict(report: Report) -> str:
    return f"{report.verdict.replace('_', ' ')} at {report.stopped_at}" if report.stopped_at else "pass"
