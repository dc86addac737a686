"""Run a whole log through the gates, one record at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from strictlab.errors import CannotAdapt
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate, Report, Verdict
from strictlab.intake.logs import Layout, Log, read_log
from strictlab.intake.records import Record
from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json, identity
from strictlab.schema.document import load
from strictlab.schema.outlines import kinds_of
from strictlab.schema.reader import read_shapes

UNREADABLE = "unreadable"
_OUTCOME_NAMES = frozenset([*Verdict, *Gate])


@dataclass(frozen=True)
class LogOptions:
    layout: Layout = Layout.AUTO
    columns: tuple[tuple[str, str], ...] = ()
    """A record's field, and the user's own name for it."""
    sent_to: str | None = None
    repair: bool = False
    use_example: bool = False
    """Whether the rules file's example stands in where a record has no input, facts or principal."""


class Row(NamedTuple):
    """`report` is None for a line that could not be read."""

    record: Record
    report: Report | None

    @property
    def stage(self) -> str:
        return UNREADABLE if self.report is None else self.report.stopped_at or "passed"

    @property
    def agrees(self) -> bool | None:
        """`expected` is a verdict, the gate to stop at, or the value or some of its fields."""
        expected, report = self.record.expected, self.report
        if expected is None or report is None:
            return None
        if isinstance(expected, str):
            if (outcome := expected.strip().lower()) in _OUTCOME_NAMES:
                return outcome in (report.verdict, report.stopped_at)
            expected = expected if isinstance(report.value, str) else parse_or(expected, expected)
        return report.verdict is Verdict.PASS and _holds(report.value, expected)


def _holds(value: Json, expected: Json) -> bool:
    if isinstance(value, dict) and isinstance(expected, dict):
        return all(key in value and identity(value[key]) == identity(item) for key, item in expected.items())
    return identity(value) == identity(expected)


def open_log(contract: Contract, stream: TextIO, options: LogOptions) -> Log:
    document = load(contract.adapted(options.sent_to).schema) if options.sent_to else contract.document
    kinds = frozenset(kinds_of(read_shapes(document).shape))
    # A root that takes objects is expected to give objects, whatever else it would take.
    return read_log(stream, options.layout, dict(options.columns), frozenset(["object"]) & kinds or kinds)


def judge(contract: Contract, records: Iterator[Record], options: LogOptions) -> Iterator[Row]:
    example = contract.rules.example if options.use_example else {}
    input_, facts, principal = map(example.get, ("input", "facts", "principal"))
    used_keys: set[str] = set()
    for record in records:
        if record.fault is not None:
            yield Row(record, None)
            continue
        try:
            report = contract.run(
                record.reply,
                input_ if record.input is None else record.input,
                facts if record.facts is None else record.facts,
                principal if record.principal is None else record.principal,
                record.sent_to or options.sent_to,
                options.repair,
            )
        except CannotAdapt as error:
            record.fault = str(error)
            yield Row(record, None)
            continue
        if record.idempotency_key and report.stopped_at is None:
            if record.idempotency_key in used_keys:
                report = contract.as_duplicate(report)
            used_keys.add(record.idempotency_key)
        yield Row(record, report)
