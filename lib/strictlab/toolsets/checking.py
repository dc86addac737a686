"""Check several schemas at once, such as an MCP server's tools: which ones each target refuses, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from strictlab.errors import InputError
from strictlab.intake.subjects import NAME_RULES, Subject
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import count
from strictlab.lint.checker import check
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.toolsets import SharedUsage, repeated_names, shared_usage
from strictlab.schema.document import Document
from strictlab.toolsets.reading import is_partial, taken_names
from strictlab.vendors import target_named


@dataclass(frozen=True)
class Checked:
    name: str
    index: int | None
    pointer: str
    fault: str
    """Why the schema could not be read, if it could not."""
    findings: dict[str, list[Finding]]
    is_strict: bool = True

    def count(self, target: str, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings.get(target, ()))


@dataclass(frozen=True)
class SetCheck:
    recognised: str
    schemas: list[Checked]
    budgets: dict[str, list[SharedUsage]]
    remarks: list[str]

    def breaches(self, target: str) -> list[Finding]:
        """The limits that the schemas pass together."""
        return [shared.finding for shared in self.budgets.get(target, ()) if shared.finding]


def check_all(subjects: Sequence[Subject], targets: Sequence[str], *, advice: bool = False) -> SetCheck:
    repeats = {target: repeats_in(subjects, target) for target in targets}
    rows = []
    for subject in subjects:
        findings, fault = {target: repeats[target].get(subject, []) for target in targets}, ""
        try:
            findings = {target: found + subject.findings(target, advice=advice) for target, found in findings.items()}
        except InputError as error:
            fault = str(error)
        rows.append(
            Checked(subject.name, subject.named.index, subject.named.pointer, fault, findings, subject.is_strict)
        )
    budgets = {
        target: [each for request in requests_in(subjects) for each in usage_in(request, target)] for target in targets
    }
    recognised = "".join(f"Read as {subject.overview}." for subject in subjects[:1])
    return SetCheck(recognised, rows, budgets, list(_remarks(subjects)))


def _remarks(subjects: Sequence[Subject]) -> Iterator[str]:
    if any(each.flag is False and not each.named.is_tool for each in subjects):
        yield "An output format says strict: false. It is judged as strict all the same, since only that enforces it."
    if is_partial(subjects):
        yield "The list has a nextCursor, so it is only one page of the server's tools."


def strict_needs(subjects: Sequence[Subject], targets: Sequence[str]) -> str:
    """One line on what strict mode would need, for the tools that were judged without it."""
    loose = [each for each in subjects if not each.is_strict and document_of(each)]
    if not loose:
        return ""
    requests = [
        [replace(each, as_strict=True, made=document_of(each)) for each in request] for request in requests_in(subjects)
    ]
    needs = []
    for target in targets:
        table = target_named(target)
        if table.loose_constructs is not None:
            changed = sum(_is_refused_as_strict(each, target) for each in loose)
            over = [each.usage for request in requests for each in usage_in(request, target) if each.finding]
            limits = [f"{usage.used - usage.maximum:,} fewer {usage.unit}" for usage in over]
            need = [f"{changed:,} of them changed", *limits] if changed else limits
            needs.append(f"{table.label} would need {', '.join(need) or 'no change'}")
    judged = f"{count(len(loose), 'tool was', 'tools were')} judged without strict mode."
    return f"{judged} With it, {'; '.join(needs)}." if needs else judged


def _is_refused_as_strict(subject: Subject, target: str) -> bool:
    return any(each.severity is Severity.ERROR for each in check(subject.document, target, True, advice=False))


def document_of(subject: Subject) -> Document | None:
    try:
        return subject.document
    except InputError:
        return None


def usage_in(request: Sequence[Subject], target: str) -> list[SharedUsage]:
    """What the schemas of one request use of the budgets that they share."""
    tools = [each for each in request if each.named.is_tool]
    strict = [(each.name, document) for each in request if each.is_strict and (document := document_of(each))]
    return shared_usage(strict, len(tools), sum(each.is_strict for each in tools), target_named(target))


def repeats_in(subjects: Sequence[Subject], target: str) -> dict[Subject, list[Finding]]:
    """The tools that take a name which an earlier tool of their request has."""
    found = {}
    for request in requests_in(subjects):
        tools = [subject for subject in request if subject.named.is_tool]
        taken = list(dict.fromkeys(taken_names(tools)))
        for position, finding in repeated_names(taken + [each.name for each in tools], target_named(target)).items():
            found[tools[position - len(taken)]] = [finding]
    return found


def span_of(subject: Subject, finding: Finding) -> Span:
    """A name stands beside the schema, where no pointer into the schema can lead."""
    return subject.span_of_name() if finding.rule in NAME_RULES else subject.span_of(finding.pointer)


def line_at(subject: Subject, span: Span) -> int:
    return subject.parsed.lines.number_at(span.key)


def requests_in(subjects: Sequence[Subject]) -> list[list[Subject]]:
    """The tools that are sent together, each set with the output format of its request."""
    requests: dict[str, list[Subject]] = {}
    for subject in subjects:
        if subject.named.is_tool:
            requests.setdefault(subject.request, []).append(subject)
    for subject in subjects:
        around = [each for each in pointers.lineage(subject.named.pointer) if each in requests]
        if around and not subject.named.is_tool:
            requests[around[0]].append(subject)
    return [request for request in requests.values() if len(request) > 1 or taken_names(request)]
