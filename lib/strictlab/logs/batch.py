"""Run a whole log through the gates, one record at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TextIO

from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate, Report, Verdict
from strictlab.intake.columns import Columns
from strictlab.intake.fields import listed
from strictlab.intake.guessing import OutputForm
from strictlab.intake.logs import Layout, Log, read_log
from strictlab.intake.records import Record
from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json, show
from strictlab.logs.accuracy import MISSING, Grade, grades
from strictlab.logs.attempts import UsedKeys
from strictlab.logs.example import TRUSTED, has_trusted_data, standing_in
from strictlab.logs.stages import PASSED, UNREADABLE
from strictlab.schema.document import load
from strictlab.schema.navigation import fields_of, step
from strictlab.schema.outlines import kinds_of
from strictlab.schema.reader import read_shapes
from strictlab.schema.shapes import Object, alternatives
from strictlab.vendors.replies import Reply

_OUTCOME_NAMES = frozenset([*Verdict, *Gate])


@dataclass(frozen=True)
class LogOptions:
    layout: Layout = Layout.AUTO
    columns: Columns = ()
    sent_to: str | None = None
    repair: bool = False
    use_example: bool = False
    """Whether the rules file's example stands in for the input, facts and principal that the log does not have."""
    by: str | None = None
    """The field to compare groups by."""


class Row(NamedTuple):
    """`report` is None for a line that could not be read."""

    record: Record
    report: Report | None
    grades: tuple[Grade, ...] = ()
    """How each field of the record's expected value came out."""

    @property
    def stage(self) -> str:
        return UNREADABLE if self.report is None else self.report.stopped_at or PASSED

    @property
    def is_as_expected(self) -> bool:
        """`expected` is a verdict, the gate to stop at, or the value or some of its fields."""
        if self.report and (outcome := _outcome_in(self.record.expected)):
            return outcome in (self.report.verdict, self.report.stopped_at)
        return bool(self.grades) and all(grade.is_right for grade in self.grades)

    @property
    def agrees(self) -> bool | None:
        """As expected, and where a value is expected, also passed."""
        if self.record.expected is None or self.report is None:
            return None
        return self.is_as_expected and (not self.grades or self.report.verdict is Verdict.PASS)


def _outcome_in(expected: Json) -> str | None:
    outcome = expected.strip().lower() if isinstance(expected, str) else None
    return outcome if outcome in _OUTCOME_NAMES else None


def output_form(contract: Contract, sent_to: str | None) -> OutputForm:
    of_text = contract.text_contract()
    if of_text is None:
        return OutputForm()
    # One tool that cannot be adapted must not hide the calls to the others.
    try:
        document = load(of_text.adapted(sent_to).schema) if sent_to else of_text.document
    except CannotAdapt:
        if not contract.has_several_tools:
            raise
        document = of_text.document
    shape = document.once(read_shapes).shape
    kinds, roots = frozenset(kinds_of(shape)), alternatives(shape)
    tops = roots + step(roots, None)
    is_map = any(isinstance(each, Object) and each.rest is not None for each in tops)
    # A root that takes objects is expected to give objects, whatever else it would take.
    return OutputForm(frozenset(["object"]) & kinds or kinds, frozenset(fields_of(tops)), is_map)


def open_log(contract: Contract, stream: TextIO, options: LogOptions) -> Log:
    """A log can be read more than once, so its stream must be able to seek."""
    form = output_form(contract, options.sent_to)
    read = partial(read_log, stream, options.layout, options.columns, form, options.by)
    if options.by is not None:
        with _rewound(stream):
            _check_groups(read(), options.by)
    if not options.use_example:
        return read()
    example, withholds = contract.rules.example, False
    if options.layout is Layout.RECORDS and not example.keys().isdisjoint(TRUSTED):
        with _rewound(stream):
            withholds = has_trusted_data(read().named_rows, example)
    if withholds:
        example = {name: value for name, value in example.items() if name not in TRUSTED}
    log = read()
    return replace(log, records=standing_in(log.records, example), withholds_example=withholds)


@contextmanager
def _rewound(stream: TextIO) -> Iterator[None]:
    start = stream.tell()
    yield
    stream.seek(start)


def _check_groups(log: Log, by: str) -> None:
    if all(record.group is None for record in log.records):
        short = [each for each in log.fields if each.is_short]
        raise InputError(f"No record has a field {show(by)} to compare by.", listed(short))


def _as_call(reply: str | Reply, tool: str) -> Reply:
    """A vendor's reply says for itself which tool was called, if any was."""
    if isinstance(reply, str):
        return Reply(reply, tool=tool)
    return reply if reply.format else replace(reply, tool=tool)


def judge(contract: Contract, records: Iterator[Record], options: LogOptions) -> Iterator[Row]:
    has_several_tools = contract.has_several_tools
    with closing(UsedKeys()) as used_keys:
        for record in records:
            if has_several_tools and record.tool:
                record.reply = _as_call(record.reply, record.tool)
            sent_to = record.sent_to or options.sent_to
            try:
                report = None
                if record.fault is None:
                    report = contract.run(
                        record.reply, record.input, record.facts, record.principal, sent_to, options.repair
                    )
            except CannotAdapt as error:
                record.fault = str(error)
            if report is None:
                yield Row(record, None)
                continue
            found = () if record.expected is None else _graded(contract, record, report, sent_to, options.repair)
            if record.idempotency_key and report.stopped_at is None and not used_keys.is_new(record.idempotency_key):
                report = contract.as_duplicate(report)
            yield Row(record, report, found)


def _graded(contract: Contract, record: Record, report: Report, sent_to: str | None, repair: bool) -> tuple[Grade, ...]:
    """An output that fails for one field may well have the others right."""
    if _outcome_in(record.expected):
        return ()
    value = report.value
    if report.stopped_at in (Gate.RESPONSE, Gate.SYNTAX):
        value = MISSING
    elif report.stopped_at:
        is_as_written = sent_to is None and not repair
        value = (
            parse_or(record.text, MISSING) if is_as_written else contract.restored(record.reply, sent_to, repair).value
        )
    own = contract.contract_for(record.reply, sent_to)
    return tuple(grades(value, record.expected, own.schema_gate.root if own else []))
