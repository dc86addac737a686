"""Rows of a judged log, as JSON and as CSV."""

import csv
from collections.abc import Iterable
from io import StringIO

from strictlab.gates.batch import Row
from strictlab.intake.records import Record
from strictlab.jsondata.values import Json

CSV_COLUMNS = (
    "line",
    "request_id",
    "model",
    "stage",
    "verdict",
    "code",
    "pointer",
    "message",
    "repairs",
    "output",
    "tool",
)
_REPORT_FIELDS = ("verdict", "stopped_at", "problems", "value", "repairs", "gates", "next_action", "feedback", "tool")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _request_id(record: Record) -> str | None:
    """Batch results are matched to their requests by the reply's own id."""
    return record.request_id or (None if isinstance(record.reply, str) else record.reply.id)


def as_data(row: Row) -> dict[str, Json]:
    record = row.record
    origin = {"line": record.line, "request_id": _request_id(record), "model": record.model}
    if row.report is None:
        return {**origin, "unreadable": record.fault}
    outcome = {name: getattr(row.report, name) for name in _REPORT_FIELDS}
    return {**origin, **outcome, "used_example": record.uses_example}


def as_cells(row: Row) -> tuple[Json, ...]:
    """The values of CSV_COLUMNS. Several problems share a cell."""
    record, report = row
    problems = report.problems if report else ()
    return (
        record.line,
        _request_id(record) or "",
        record.model or "",
        str(row.stage),
        str(report.verdict) if report else "",
        "; ".join([problem.code for problem in problems]) if report else "bad_line",
        "; ".join([problem.pointer for problem in problems]),
        record.fault or " | ".join([problem.message for problem in problems]),
        " ".join(report.repairs) if report else "",
        record.text,
        (report.tool or "") if report else "",
    )


def as_csv(rows: Iterable[Row]) -> str:
    """With a byte order mark, without which Excel misreads UTF-8."""
    buffer = StringIO("\ufeff")
    buffer.seek(1)
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(CSV_COLUMNS)
    writer.writerows([_as_text(cell) for cell in as_cells(row)] for row in rows)
    return buffer.getvalue()


def _as_text(cell: Json) -> Json:
    """A leading apostrophe stops a spreadsheet from reading a cell as a formula or a number."""
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.lstrip()[:1].isdigit()):
        return f"'{cell}"
    return cell
