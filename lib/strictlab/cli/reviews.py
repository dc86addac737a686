"""What `check` found in one file or class, with a place for each finding. Each output format is written from this."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from strictlab.cli.importing import FileLine, Imported, imported, names_a_class
from strictlab.cli.terminal import FAILED, FINE, UNREADABLE, blamed_on, named, subjects_in
from strictlab.errors import InputError
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import Json, clip
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.toolsets import SharedUsage
from strictlab.toolsets.checking import Checked, SetCheck, check_all, line_at, span_of, strict_needs

UNREADABLE_SCHEMA = "unreadable-schema"


class CheckOptions(NamedTuple):
    targets: Sequence[str]
    name: str | None
    as_tool: bool
    as_strict: bool
    advice: bool
    ignored: Collection[str]


class PlacedFinding(NamedTuple):
    """One target's finding at one place."""

    finding: Finding
    target: str
    """Empty for a schema that cannot be read."""
    place: FileLine
    label: str
    """The schema, if the file has several, and the pointer. It is empty for a finding about the whole set."""


@dataclass(frozen=True)
class Review:
    path: str
    result: SetCheck
    """Without the ignored findings."""
    entries: list[PlacedFinding]
    ignored: Counter[str]
    """By target."""
    strict_needs: str
    unchecked: tuple[str, ...]
    origins: tuple[str, ...]
    """Where each schema was found, in data that holds several which are not tools."""
    places: dict[tuple[int, Finding], FileLine]
    """By the schema's position and the finding."""

    @property
    def status(self) -> int:
        if any(row.fault for row in self.result.schemas):
            return UNREADABLE
        return FAILED if any(each.finding.severity is Severity.ERROR for each in self.entries) else FINE

    def as_json(self) -> dict[str, Json]:
        rows = [self._row_as_json(position, row) for position, row in enumerate(self.result.schemas)]
        more = {"schemas": rows, "strict_needs": self.strict_needs, "ignored": self.ignored.total()}
        return {"file": self.path} | vars(self.result) | more

    def _row_as_json(self, position: int, row: Checked) -> dict[str, Json]:
        findings = {
            target: [vars(each) | self.places[position, each]._asdict() for each in found]
            for target, found in row.findings.items()
        }
        return vars(row) | {"findings": findings}


def review(path: str, options: CheckOptions) -> Review:
    """Raises InputError if nothing in the file can be read."""
    subjects, source = _read(path, options)
    whole = check_all(subjects, options.targets, advice=options.advice)
    # Some advice comes from the vendors' tables, and is given whether it is asked for or not.
    whole = _keeping(whole, lambda finding: options.advice or finding.severity is not Severity.ADVICE)
    result = _keeping(whole, lambda finding: finding.rule not in options.ignored)
    is_several = len(subjects) > 1
    entries, places = list(_of_the_set(result, FileLine(path))), {}
    for position, (subject, row) in enumerate(zip(subjects, result.schemas, strict=True)):
        which = _which(row) if is_several else ""
        if row.fault:
            entries.append(_unreadable(path, subject, row))
        for target, findings in row.findings.items():
            for finding in findings:
                places[position, finding] = place = _place_of(finding, subject, path, source)
                entries.append(PlacedFinding(finding, target, place, f"{which} {finding.pointer or '(root)'}".lstrip()))
    in_data = [each for each in subjects if is_several and not each.named.is_tool and not each.language]
    return Review(
        path,
        result,
        entries,
        ignored=_tally(whole) - _tally(result),
        strict_needs=strict_needs(subjects, options.targets),
        unchecked=tuple(dict.fromkeys(label for each in subjects for label in each.named.unchecked)),
        origins=tuple(f"{each.name} at {each.named.pointer}" for each in in_data),
        places=places,
    )


def _read(path: str, options: CheckOptions) -> tuple[list[Subject], Imported | None]:
    if not names_a_class(path):
        return subjects_in(path, options.name, as_tool=options.as_tool, as_strict=options.as_strict), None
    with blamed_on(path):
        source = imported(path)
        subject = replace(source.subject, as_tool=options.as_tool, as_strict=options.as_strict)
        return named([subject], options.name), source


def _place_of(finding: Finding, subject: Subject, path: str, source: Imported | None) -> FileLine:
    if source is None:
        return FileLine(path, line_at(subject, span_of(subject, finding)))
    file, line = source.place_of(finding.pointer)
    return FileLine(from_here(file), line)


def from_here(file: str) -> str:
    """A path from the current folder, if the file is under it."""
    path = Path(file).absolute()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else file


def _which(row: Checked) -> str:
    return clip(row.name) if row.index is None else f"#{row.index} {clip(row.name)}"


def _unreadable(path: str, subject: Subject, row: Checked) -> PlacedFinding:
    error = InputError(row.fault)
    try:
        _ = subject.document
    except InputError as fault:
        error = fault
    finding = Finding(UNREADABLE_SCHEMA, Severity.ERROR, error.pointer or "", error.reason, fix=error.remedy)
    return PlacedFinding(finding, "", FileLine(path, error.line), f"{_which(row)} {finding.pointer}".rstrip())


def _of_the_set(result: SetCheck, place: FileLine) -> Iterator[PlacedFinding]:
    for target, usages in result.budgets.items():
        for shared in usages:
            if shared.finding:
                most = ", ".join(f"{name} {amount}" for name, amount in shared.spenders)
                note = f"{shared.finding.note} Most of it: {most}.".lstrip() if most else shared.finding.note
                yield PlacedFinding(replace(shared.finding, note=note), target, place, "")


def _keeping(result: SetCheck, is_kept: Callable[[Finding], bool]) -> SetCheck:
    def kept(findings: dict[str, list[Finding]]) -> dict[str, list[Finding]]:
        return {target: list(filter(is_kept, found)) for target, found in findings.items()}

    def usage(shared: SharedUsage) -> SharedUsage:
        return shared if shared.finding and is_kept(shared.finding) else replace(shared, finding=None)

    return replace(
        result,
        schemas=[replace(row, findings=kept(row.findings)) for row in result.schemas],
        budgets={target: list(map(usage, usages)) for target, usages in result.budgets.items()},
    )


def _tally(result: SetCheck) -> Counter[str]:
    totals = Counter(target for target, usages in result.budgets.items() for shared in usages if shared.finding)
    for row in result.schemas:
        totals.update({target: len(found) for target, found in row.findings.items()})
    return totals
