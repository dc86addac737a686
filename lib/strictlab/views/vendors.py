"""The Vendors page: the schemas of one text against several targets."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from strictlab.adapting.adaptation import Adaptation
from strictlab.adapting.changes import Change
from strictlab.errors import CannotAdapt, InputError
from strictlab.intake.subjects import Subject
from strictlab.lint.advice import advise
from strictlab.lint.budgets import Usage, usage_of
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.rules import FORMAT_NAME, TOOL_NAME
from strictlab.lint.toolsets import SharedUsage
from strictlab.toolsets.checking import Checked, check_all, line_at
from strictlab.vendors import TARGETS
from strictlab.views import objections
from strictlab.views.listing import Row, diff
from strictlab.views.marks import Mark
from strictlab.views.matrix import MatrixRow, matrix
from strictlab.views.objections import MAX_OBJECTIONS, Objection, Place, Verdict
from strictlab.views.sending import Sending, keeps_shape, sending
from strictlab.views.source import Source, example_text, labels_of

MAX_ROWS = 120
"""The most rows of one list that are sent to the browser. Counts are always whole."""
LARGE_SCHEMA = 200
"""With more subschemas than this, adapting for every vendor would slow typing, so it waits until it is asked for."""


class Options(NamedTuple):
    targets: tuple[str, ...]
    chosen: str
    """The target whose findings and result are on show."""
    keep_shape: bool = False
    view: str = "schema"
    value: str = ""
    compares_large: bool = False


class Member(NamedTuple):
    """One of several schemas."""

    label: str
    pointer: str
    line: int
    is_valid: bool
    counts: list[tuple[int, int]]
    """Errors and warnings, for each target."""


class Column(NamedTuple):
    target: str
    refusal: str
    size: int
    diff: list[Row]
    diff_length: int
    changes: tuple[Change, ...]
    change_count: int
    usages: list[Usage]


class Comparison(NamedTuple):
    size: int
    matrix: list[MatrixRow]
    constraints: int
    columns: list[Column]
    advice: list[tuple[Finding, Place]]


@dataclass(frozen=True)
class VendorsView:
    recognised: str
    verdicts: list[Verdict]
    marks: list[Mark]
    faults: list[tuple[str, Place]]
    objections: list[Objection]
    objection_count: int
    members: list[Member]
    """Empty when the text holds one schema."""
    budgets: dict[str, list[SharedUsage]]
    name: str
    is_written_as_tool: bool
    value: str
    sending: Sending
    comparison: Comparison | None
    is_comparison_put_off: bool


def vendors_view(source: Source, options: Options) -> VendorsView:
    subjects = source.subjects()
    toolset = check_all(subjects, options.targets)
    rows = list(zip(subjects, toolset.schemas, strict=True))
    subject, checked = rows[min(source.position, len(rows) - 1)]
    found = objections.objections(rows, toolset, options.chosen)
    faults = islice(objections.faults(rows), MAX_OBJECTIONS)
    if checked.fault:
        recognised, value, is_put_off = toolset.recognised, "", False
        result, comparison = (
            Sending(
                options.chosen, "It cannot be read." if subject.located.code_fault else "It is not a valid schema."
            ),
            None,
        )
    else:
        recognised = f"Read as {subject.overview}. It follows JSON Schema {subject.document.draft}."
        value = _value_text(subject, options)
        is_put_off = len(subject.document.nodes) > LARGE_SCHEMA and not options.compares_large
        result, comparison = _adapt(subject, checked, options._replace(value=value), compares=not is_put_off)
    return VendorsView(
        recognised=recognised,
        verdicts=[objections.verdict(rows, toolset, target) for target in options.targets],
        marks=objections.marks(source.text, rows, sorted(options.targets, key=lambda each: each != options.chosen)),
        faults=[(_fault_words(each, error), Place(each.name, error.line)) for each, error in faults],
        objections=found[:MAX_OBJECTIONS],
        objection_count=len(found),
        members=_members(rows, options.targets) if len(rows) > 1 else [],
        budgets=toolset.budgets,
        name=subject.name,
        is_written_as_tool=subject.named.is_tool,
        value=value,
        sending=result,
        comparison=comparison,
        is_comparison_put_off=is_put_off,
    )


def _fault_words(subject: Subject, error: InputError) -> str:
    if subject.located.code_fault:
        return f"Cannot be read. {error.reason} {error.remedy}"
    return f"Not a valid schema. {error.reason}"


def _value_text(subject: Subject, options: Options) -> str:
    if options.view != "value":
        return ""
    return options.value if options.value.strip() else example_text(subject.document)


def _members(rows: objections.Rows, targets: tuple[str, ...]) -> list[Member]:
    members = []
    for label, (subject, row) in zip(labels_of([subject for subject, _ in rows]), rows, strict=True):
        counts = [(row.count(target, Severity.ERROR), row.count(target, Severity.WARNING)) for target in targets]
        members.append(Member(label, row.pointer, line_at(subject, subject.span_of_name()), not row.fault, counts))
    return members


def _adapt(
    subject: Subject, checked: Checked, options: Options, *, compares: bool
) -> tuple[Sending, Comparison | None]:
    wires: dict[str, Adaptation] = {}
    refusals: dict[str, str] = {}
    chosen = options.chosen
    for target in options.targets if compares else [chosen]:
        try:
            wires[target] = subject.adapted(target, keep_shape=options.keep_shape)
        except CannotAdapt as error:
            refusals[target] = str(error)
    comparison = _comparison(subject, options.targets, wires, refusals) if compares else None
    if chosen in refusals:
        return Sending(chosen, refusals[chosen]), comparison
    is_name_refused = any(each.rule in (TOOL_NAME, FORMAT_NAME) for each in checked.findings[chosen])
    result = sending(subject, wires[chosen], options.view, options.value, is_name_refused=is_name_refused)
    if compares and not result.only_adds_nulls:
        result.can_keep_shape = keeps_shape(subject, chosen)
    return result, comparison


def _comparison(
    subject: Subject, targets: tuple[str, ...], wires: dict[str, Adaptation], refusals: dict[str, str]
) -> Comparison:
    document, written, columns = subject.document, subject.document.written(), []
    for target in targets:
        usages = usage_of(document, TARGETS[target])
        if target in refusals:
            columns.append(Column(target, refusals[target], 0, [], 0, (), 0, usages))
            continue
        wire = wires[target]
        lines, changes = diff(written, wire.schema), wire.changes
        columns.append(
            Column(target, "", wire.size, lines[:MAX_ROWS], len(lines), changes[:MAX_ROWS], len(changes), usages)
        )
    rows = matrix(document, [wires.get(target) for target in targets])
    advice = islice(advise(document, {TARGETS[target].vendor for target in targets}), MAX_ROWS)
    placed = [(finding, objections.place(subject, finding)) for finding in advice]
    return Comparison(len(document.text.decode()), rows[:MAX_ROWS], len(rows), columns, placed)
