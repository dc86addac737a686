"""The objects or rows of a log of records, under the log's own names."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from io import StringIO
from itertools import accumulate, chain, islice, starmap
from typing import NamedTuple, TextIO

from jiter import from_json

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.columns import ANSWERS, Columns, match_names, spelt
from strictlab.intake.csv_rows import HEADER_SEARCH, CsvRow, find_header, read_table
from strictlab.intake.fields import fields_in, listed
from strictlab.intake.framing import CHUNK, Framing, all_lines, framing_of, items
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder
from strictlab.intake.wrappers import Walker, first_value, lists_in
from strictlab.jsondata.syntax import NotJson, fenced, parse, parse_or
from strictlab.jsondata.values import Json, clip, show, to_json

WRAPPER_HEAD = limits.MB
_BROKEN_WRAPPER = "The JSON around the records is broken or cut off here, so the rest of it was not read."


@dataclass(slots=True)
class LogEntry:
    line: int
    text: str
    data: dict[str, Json]
    fault: InputError | None = None


class LogEntries(NamedTuple):
    reading: str
    entries: Iterator[LogEntry]
    header: list[str] | None = None
    """Only a table has one."""


def has_column(data: Json, name: str) -> bool:
    return isinstance(data, dict) and Finder(data).has(spelt(name, list(data)))


def read_entries(stream: TextIO, columns: Columns, notes: Notes) -> LogEntries:
    head = stream.read(CHUNK).lstrip("\ufeff")
    if fence := fenced(head):
        # A record's output is quoted, so a fence around the whole log is the user's and not the model's.
        head = "\n" * head.count("\n", 0, fence[0]) + head[slice(*fence)]
    path = dict(columns).get("records")
    if _is_table(head, columns):
        if path:
            raise InputError("A table has no list of records inside it.", "Leave the field records unmapped.")
        line, header, rows = read_table(all_lines(head, stream), columns, notes)
        # The rows above the header are not judged, so the user is told where it is.
        reading = f"as CSV with its header on line {line}" if line > 1 else "as CSV"
        return LogEntries(reading, (_row_entry(row, header) for row in rows), header)
    framing = framing_of(head, values_are_arrays=False)
    if framing is Framing.ONE:
        framing = {"[": Framing.ARRAY, "{": Framing.SEQUENCE}.get(head.lstrip()[:1], Framing.LINES)
    if path is None and not _has_answers(head, framing, columns):
        head += stream.read(WRAPPER_HEAD)
        path = _list_with_answers(first_value(head), columns)
    if path:
        return LogEntries(f"in the list at {clip(path)}", starmap(_entry, Walker(head, stream).items(path)))
    return LogEntries(framing, starmap(_entry, items(head, stream, framing)))


def _is_table(head: str, columns: Columns) -> bool:
    lines = head.lstrip().splitlines()[:HEADER_SEARCH] or [""]
    if lines[0].startswith(("{", "[")):
        return False
    # A line that follows an odd number of quotes is inside a cell.
    quotes_before = accumulate((line.count('"') for line in lines), initial=0)
    has_records = any(line.startswith("{") and n % 2 == 0 for line, n in zip(lines, quotes_before, strict=False))
    return not has_records or find_header(head.splitlines(), columns) is not None


def _has_answer(data: Json, columns: Columns) -> bool:
    mapped = [theirs for ours, theirs in columns if ours in ANSWERS]
    return any(has_column(data, name) for name in mapped or ANSWERS)


def _has_answers(head: str, framing: Framing, columns: Columns) -> bool:
    texts = islice(items(head, StringIO(), framing), 1_000)
    return any(_has_answer(parse_or(text, None), columns) for _, text in texts)


def _list_with_answers(wrapper: Json, columns: Columns) -> str | None:
    if any(_has_answer(each, columns) for each in (wrapper if isinstance(wrapper, list) else [wrapper])):
        return None
    lists = lists_in(wrapper).items()
    return next((path for path, found in lists if any(_has_answer(each, columns) for each in found)), None)


def _entry(line: int, text: str | None) -> LogEntry:
    if text is None:
        return LogEntry(line, "", {}, InputError(_BROKEN_WRAPPER))
    try:
        data = parse(text)
    except NotJson as error:
        data = _without_nan(text) if error.code == "nan" else None
        if data is None:
            return LogEntry(line, text, {}, error)
    if not isinstance(data, dict):
        return LogEntry(line, text, {}, InputError("A record must be a JSON object."))
    return LogEntry(line, text, data)


def _without_nan(text: str) -> Json:
    """Python writes NaN for a record's empty cell. Deeper in, it could be the model's, and stays a fault."""
    try:
        data = from_json(text.encode(), allow_inf_nan=True, catch_duplicate_keys=True)
        gaps = [name for name, value in data.items() if isinstance(value, float) and not math.isfinite(value)]
        exact = json.loads(text, parse_float=Decimal)
        return parse(to_json(exact | dict.fromkeys(gaps)))
    except (AttributeError, ArithmeticError, ValueError):
        return None


def _row_entry(row: CsvRow, header: list[str]) -> LogEntry:
    fault = row.fault
    if len(row.cells) > len(header) and any(map(str.strip, row.cells[len(header) :])):
        fault = f"The row has {len(row.cells)} cells, but the header has {len(header)}."
    return LogEntry(
        row.line, row.text, dict(zip(header, row.cells, strict=False)), InputError(fault) if fault else None
    )


def first_entries(entries: Iterator[LogEntry]) -> list[LogEntry]:
    """Enough of them to stand for a header."""
    first: list[LogEntry] = []
    size = 0
    while size < WRAPPER_HEAD and len(first) < 100 and (entry := next(entries, None)):
        first.append(entry)
        size += len(entry.text)
    return first


def check_columns(stream: TextIO, columns: Columns) -> None:
    """Reads on until it has met every mapped name, since a field such as an error can be rare."""
    _, entries, header = read_entries(stream, columns, Notes())
    first = [entry.data for entry in first_entries(entries)]
    mapped = dict(columns)
    if header is not None:
        first.append(dict.fromkeys(header))
        names = match_names(tuple(header), columns)
        if all(field not in names.read and field not in mapped for field in ANSWERS):
            remedy = "Name that column, or map your own name onto it, as in output=completion."
            raise InputError("The CSV has no header row with a column named output or response.", remedy, line=1)
    if "records" in mapped and not first:
        raise InputError(f"The log has no list of records at {show(mapped['records'])}.", "Check the path.")
    missing = [
        theirs.partition("=")[0].strip() if ours == "only" else theirs for ours, theirs in columns if ours != "records"
    ]
    for data in chain(first, (entry.data for entry in entries)):
        missing = [name for name in missing if not has_column(data, name)]
        if not missing:
            return
    if missing:
        raise InputError(f"The log has no column named {show(missing[0])}.", listed(fields_in(first)))
