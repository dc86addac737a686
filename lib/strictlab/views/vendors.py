"""The Vendors page: the schemas of one text against several targets."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from strictlab.adapting.adaptation import Adaptation
from strictlab.adapting.changes import Change
from strictlab.errors import CannotAdapt, InputError
from strictlab.intake.subjects import Subject
from strictlab.lint.advice import advise
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.rules.budgets import Usage, usage_of
from strictlab.lint.toolsets import SharedUsage
from strictlab.toolsets.adapting import adapt_tools
from strictlab.toolsets.checking import Checked, check_all, line_at, strict_needs
from strictlab.toolsets.reading import is_tool_list
from strictlab.vendors import TARGETS
from strictlab.vendors.constructs import TableRule
from strictlab.views import objections
from strictlab.views.diffs import DiffLine, diff
from strictlab.views.marks import Mark
from strictlab.views.matrix import MatrixRow, matrix
from strictlab.views.objections import MAX_OBJECTIONS, MarkedLine, Objection, TargetVerdict
from strictlab.views.sending import Sending, keeps_shape, sending, sending_set
from strictlab.views.source import Source, example_text, labels_of

MAX_ROWS = 120
"""The most rows of one list that are sent to the browser. Counts are always whole."""
LARGE_SCHEMA = 200
"""With more subschemas than this, adapting for every vendor would slow typing, so it waits until it is asked for."""


class VendorOptions(NamedTuple):
    targets: tuple[str, ...]
    chosen: str
    """The target whose findings and result are on show."""
    keep_shape: bool = False
    view: str = "schema"
    value: str = ""
    compares_large: bool = False
    first_tools: tuple[str, ...] = ()


class ListedSchema(NamedTuple):
    """One of several schemas."""

    label: str
    pointer: str
    line: int
    is_valid: bool
    mode: str
    """Whether a tool was judged as strict. Empty for any other schema."""
    counts: list[tuple[int, int]]
    """Errors and warnings, for each target."""


class TargetColumn(NamedTuple):
    target: str
    refusal: str
    size: int
    diff: list[DiffLine]
    diff_length: int
    changes: tuple[Change, ...]
    change_count: int
    usages: list[Usage]


class SideBySide(NamedTuple):
    size: int
    matrix: list[MatrixRow]
    constraints: int
    columns: list[TargetColumn]
    advice: list[tuple[Finding, MarkedLine]]


@dataclass(frozen=True)
class VendorsView:
    recognised: str
    remarks: list[str]
    verdicts: list[TargetVerdict]
    marks: list[Mark]
    faults: list[tuple[str, MarkedLine]]
    objections: list[Objection]
    objection_count: int
    members: list[ListedSchema]
    """Empty when the text holds one schema."""
    budgets: dict[str, list[SharedUsage]]
    name: str
    is_written_as_tool: bool
    value: str
    sending: Sending
    comparison: SideBySide | None
    is_comparison_put_off: bool


def vendors_view(source: Source, options: VendorOptions) -> VendorsView:
    subjects = source.subjects()
    toolset = check_all(subjects, options.targets)
    rows = list(zip(subjects, toolset.schemas, strict=True))
    subject, checked = rows[min(source.position, len(rows) - 1)]
    found = objections.objections(rows, toolset, options.chosen)
    faults = islice(objections.faults(rows), MAX_OBJECTIONS)
    recognised, is_put_off, comparison = toolset.recognised, False, None
    wires: dict[str, Adaptation | CannotAdapt] = {}
    if not checked.fault:
        recognised = f"Read as {subject.overview}. It follows JSON Schema {subject.document.draft}."
        options = options._replace(value=_value_text(subject, options))
        is_put_off = len(subject.document.nodes) > LARGE_SCHEMA and not options.compares_large
        wires = {
            target: _adapted(subject, target, options)
            for target in ([options.chosen] if is_put_off else options.targets)
        }
        comparison = None if is_put_off else _comparison(subject, wires)
    if is_tool_list(subjects):
        result = _sending_all(subjects, subject, options)
    else:
        result = _sending_one(subject, checked, wires.get(options.chosen), options, tries_keeping=not is_put_off)
    return VendorsView(
        recognised=recognised,
        remarks=[*filter(None, [strict_needs(subjects, options.targets)]), *toolset.remarks],
        verdicts=[objections.verdict(rows, toolset, target) for target in options.targets],
        marks=objections.marks(source.text, rows, sorted(options.targets, key=lambda each: each != options.chosen)),
        faults=[(_fault_words(each, error), MarkedLine(each.name, error.line)) for each, error in faults],
        objections=found[:MAX_OBJECTIONS],
        objection_count=len(found),
        members=_members(rows, options.targets) if len(rows) > 1 else [],
        budgets=toolset.budgets,
        name=subject.name,
        is_written_as_tool=subject.named.is_tool,
        value="" if checked.fault else options.value,
        sending=result,
        comparison=comparison,
        is_comparison_put_off=is_put_off,
    )


def _fault_words(subject: Subject, error: InputError) -> str:
    if subject.code_fault:
        return f"Cannot be read. {error.reason} {error.remedy}"
    return f"Not a valid schema. {error.reason}"


def _value_text(subject: Subject, options: VendorOptions) -> str:
    if options.view != "value":
        return ""
    return options.value if options.value.strip() else example_text(subject.document)


def _members(rows: objections.Rows, targets: tuple[str, ...]) -> list[ListedSchema]:
    members = []
    for label, (subject, row) in zip(labels_of([subject for subject, _ in rows]), rows, strict=True):
        counts = [(row.count(target, Severity.ERROR), row.count(target, Severity.WARNING)) for target in targets]
        mode = ("strict" if row.is_strict else "not strict") if subject.is_tool else ""
        members.append(
            ListedSchema(label, row.pointer, line_at(subject, subject.span_of_name()), not row.fault, mode, counts)
        )
    return members


def _adapted(subject: Subject, target: str, options: VendorOptions) -> Adaptation | CannotAdapt:
    try:
        return subject.adapted(target, keep_shape=options.keep_shape)
    except CannotAdapt as error:
        return error


def _sending_all(subjects: list[Subject], picked: Subject, options: VendorOptions) -> Sending:
    # A tool that was put first may since have been edited out of the text.
    names = {each.name for each in subjects if each.is_tool}
    first = [name for name in options.first_tools if name in names]
    toolset = adapt_tools(subjects, options.chosen, first=first, keep_shape=options.keep_shape)
    return sending_set(toolset, picked, options.view, options.value, first)


def _sending_one(
    subject: Subject,
    checked: Checked,
    wire: Adaptation | CannotAdapt | None,
    options: VendorOptions,
    *,
    tries_keeping: bool,
) -> Sending:
    if wire is None:
        return Sending(options.chosen, "It cannot be read." if subject.code_fault else "It is not a valid schema.")
    if isinstance(wire, CannotAdapt):
        return Sending(options.chosen, str(wire))
    is_name_refused = any(
        each.rule in (TableRule.TOOL_NAME, TableRule.FORMAT_NAME) for each in checked.findings[options.chosen]
    )
    result = sending(subject, wire, options.view, options.value, is_name_refused=is_name_refused)
    if tries_keeping and not result.only_adds_nulls:
        result.can_keep_shape = keeps_shape(subject, options.chosen)
    return result


def _comparison(subject: Subject, wires: dict[str, Adaptation | CannotAdapt]) -> SideBySide:
    document, written, columns = subject.document, subject.document.written(), []
    for target, wire in wires.items():
        usages = usage_of(document, TARGETS[target])
        if isinstance(wire, CannotAdapt):
            columns.append(TargetColumn(target, str(wire), 0, [], 0, (), 0, usages))
            continue
        lines, changes = diff(written, wire.schema), wire.changes
        columns.append(
            TargetColumn(target, "", wire.size, lines[:MAX_ROWS], len(lines), changes[:MAX_ROWS], len(changes), usages)
        )
    rows = matrix(document, [None if isinstance(wire, CannotAdapt) else wire for wire in wires.values()])
    advice = islice(advise(document, {TARGETS[target].vendor for target in wires}), MAX_ROWS)
    placed = [(finding, objections.place(subject, finding)) for finding in advice]
    return SideBySide(len(document.text.decode()), rows[:MAX_ROWS], len(rows), columns, placed)
