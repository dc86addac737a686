"""Rows of a judged log, as JSON, as CSV and as a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from io import BytesIO, StringIO

from strictlab.intake.records import Record
from strictlab.jsondata.values import Json, clip, to_json
from strictlab.logs.batch import Row

COLUMNS = tuple(
    "line request_id model stage verdict code pointer message repairs output tool id group wrong_fields".split()
)
_KEYS = ("request_id", "model", "id", "group")
"""The columns that are joined with the log, and so must stay as they are."""
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_WHOLE_NUMBER = re.compile("[-+][0-9]+")
_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_575


def request_id_of(record: Record) -> str | None:
    """Batch results are matched to their requests by the reply's own id."""
    return record.request_id or (None if isinstance(record.reply, str) else record.reply.id)


def wrong_fields(row: Row) -> list[str]:
    return list(dict.fromkeys(grade.field for grade in row.grades if not grade.is_right))


def as_data(row: Row) -> dict[str, Json]:
    """A row that passed has its value, and any other its text."""
    record, report = row.record, row.report
    data: dict[str, Json] = {
        "line": record.line,
        "id": record.id,
        "request_id": request_id_of(record),
        "model": record.model,
        "group": record.group,
    }
    if report is None:
        data["unreadable"] = record.fault
    else:
        # The member of an enumeration takes ten times as long to write as its text.
        data |= {
            "verdict": str(report.verdict),
            "stopped_at": report.stopped_at,
            "problems": report.problems,
            "value": report.value,
            "repairs": report.repairs,
            "gates": report.gates,
            "next_action": str(report.next_action),
            "feedback": report.feedback,
            "tool": report.tool,
            "used_example": record.uses_example,
            "wrong_fields": wrong_fields(row) if row.grades else [],
        }
    if report is None or report.stopped_at:
        data["output"] = _writable(record.text)
    return data


def as_json(rows: Iterable[Row]) -> bytes:
    return ("[\n" + ",\n".join(to_json(as_data(row)) for row in rows) + "\n]\n").encode()


def _cells(row: Row) -> tuple[str, ...]:
    """The values of COLUMNS after the line. Several problems share a cell."""
    record, report = row.record, row.report
    problems = report.problems if report else ()
    return (
        request_id_of(record) or "",
        record.model or "",
        str(row.stage),
        str(report.verdict) if report else "",
        "; ".join([problem.code for problem in problems]) if report else "bad_line",
        "; ".join([problem.pointer for problem in problems]),
        record.fault or " | ".join([problem.message for problem in problems]),
        " ".join(report.repairs) if report else "",
        _writable(record.text),
        (report.tool or "") if report else "",
        record.id or "",
        record.group or "",
        "; ".join(wrong_fields(row)),
    )


def _writable(text: str) -> str:
    """A model can write half a character, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def as_csv(rows: Iterable[Row]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    buffer = StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    writer.writerows([row.record.line, *map(_guarded, COLUMNS[1:], _cells(row))] for row in rows)
    return buffer.getvalue().encode("utf-8-sig")


def _guarded(column: str, cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading a cell as a formula or a number."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS)
    if column in _KEYS:
        return f"'{cell}" if is_formula and not _WHOLE_NUMBER.fullmatch(cell) else cell
    return f"'{cell}" if is_formula or cell.lstrip()[:1].isdigit() else cell


def as_xlsx(rows: Iterable[Row]) -> bytes:
    """Its cells are typed as text, so none needs a guard, and an id such as 007 stays what it is."""
    import xlsxwriter

    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as book:
        for number, row in enumerate(rows):
            if number % _MOST_ROWS == 0:
                sheet = book.add_worksheet()
                sheet.write_row(0, 0, COLUMNS)
                sheet.freeze_panes(1, 0)
            at = number % _MOST_ROWS + 1
            sheet.write_number(at, 0, row.record.line)
            for column, cell in enumerate(_cells(row), 1):
                if cell:
                    sheet.write_string(at, column, clip(cell, _LONGEST_CELL))
    return buffer.getvalue()


FORMATS = {"xlsx": as_xlsx, "csv": as_csv, "json": as_json}
