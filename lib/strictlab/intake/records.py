"""Log records (format 1): an output with its context, from JSON or from CSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple

from strictlab import limits
from strictlab.adapting.adaptation import read_sent_to
from strictlab.errors import InputError
from strictlab.intake.columns import DATA, NUMBERS, TEXTS, Columns, Names, check_present, match_names, plain_name
from strictlab.intake.replies import read_replies, replies_in
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, identity, show, to_json
from strictlab.vendors.replies import Reply, Status

_NUMBER = re.compile(r"\s*(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?\s*", re.ASCII)
_NO_NAMES = Names({}, {})
_HEADER_SEARCH = 20


@dataclass(slots=True)
class Record:
    """With `fault` set, the line could not be read, and `reply` is its raw text."""

    line: int
    reply: str | Reply
    fault: str | None = None
    sent_to: str | None = None
    request_id: str | None = None
    model: str | None = None
    tool: str | None = None
    idempotency_key: str | None = None
    attempt: Decimal | None = None
    latency_ms: Decimal | None = None
    cost: Decimal | None = None
    input: Json = None
    facts: Json = None
    principal: Json = None
    expected: Json = None
    names: Names = _NO_NAMES
    unread: tuple[Json, ...] = ()
    """The values under `names.unread`."""
    uses_example: bool = False
    id: str | None = None
    time: datetime | None = None
    group: str | None = None
    """Its value in the field that the log is grouped by."""
    continues: bool = False
    """Whether it is a further tool call of the response that the record before it came from."""

    @property
    def text(self) -> str:
        return self.reply if isinstance(self.reply, str) else self.reply.text


def from_json(line: int, text: str, columns: Columns) -> list[Record]:
    record = Record(line, text)
    try:
        data = syntax.parse(text)
        if not isinstance(data, dict):
            raise InputError("A record must be a JSON object.")
        return _filled(record, _fields_in(data, match_names(tuple(data), columns), record))
    except InputError as error:
        return [unreadable(record, text, error)]


def unreadable(record: Record, text: str, error: InputError) -> Record:
    fault = f"{error.reason} {error.remedy}".strip()
    return Record(record.line, text, fault, names=record.names, unread=record.unread)


def _fields_in(data: Mapping[str, Json], names: Names, record: Record) -> dict[str, Json]:
    """The fields under our names. The record keeps what is left over, so that it can be reported."""
    record.names = names
    if names.unread:
        record.unread = tuple(map(data.get, names.unread))
    return {ours: data.get(theirs) for ours, theirs in names.read.items()}


def _filled(record: Record, fields: dict[str, Json]) -> list[Record]:
    output, response, reason = fields.get("output"), fields.get("response"), fields.get("finish_reason")
    if output is None and response is None and reason is None:
        raise InputError("The record has neither an output nor a response.")
    record.reply = text = output if isinstance(output, str) else "" if output is None else to_json(output)
    for name, value in fields.items():
        if value is None:
            continue
        if name in DATA:
            setattr(record, name, value)
        elif name in TEXTS:
            setattr(record, name, value if isinstance(value, str) else to_json(value))
        elif name in NUMBERS:
            if not _NUMBER.fullmatch(str(value)):
                raise InputError(f"{name} is {show(value)}, not a plain number such as 1234.5.")
            setattr(record, name, Decimal(str(value)))
    if record.sent_to:
        record.sent_to = record.sent_to.strip().lower()
        read_sent_to(record.sent_to)
    if response is not None:
        return spread(record, _replies(response, text, reason))
    if reason is not None:
        record.reply = Reply(text, stop_reason=str(reason))
    return [record]


def _replies(response: Json, output: str, reason: Json) -> list[Reply]:
    """An output or a finish reason beside a response must not be overruled by it."""
    replies = read_replies(response) if isinstance(response, str) else replies_in(response)
    if reason is not None:
        replies = [replace(each, stop_reason=str(reason)) if each.status is Status.OK else each for each in replies]
    if output.strip() and all(reply.status is Status.OK for reply in replies):
        answers = {identity(syntax.parse_or(reply.text, reply.text)) for reply in replies}
        if identity(syntax.parse_or(output, output)) not in answers:
            raise InputError("The record's output differs from the one in its response.", "Keep one of the two.")
    return replies


def spread(record: Record, replies: list[Reply]) -> list[Record]:
    """One record for each tool call. The request was paid for once, so only the first has its cost."""
    records = [replace(record, reply=reply, model=record.model or reply.model) for reply in replies]
    for later in records[1:]:
        later.cost, later.latency_ms, later.continues = None, None, True
    return records


def find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]] | None:
    """The index, delimiter and cells of the header row, which may follow title rows."""
    wanted = {plain_name(dict(columns).get(field, field)) for field in ("output", "response")}
    for index, line in enumerate(lines[:_HEADER_SEARCH]):
        for delimiter in ",;\t|":
            cells = next(csv.reader(line[:10_000].splitlines()[:1], delimiter=delimiter, skipinitialspace=True), [])
            if not wanted.isdisjoint(map(plain_name, cells)):
                return index, delimiter, [cell.strip() for cell in cells]
    return None


def from_csv(lines: Iterator[str], columns: Columns) -> Iterator[Record]:
    top = list(islice(lines, _HEADER_SEARCH))
    found = find_header(top, columns)
    if found is None:
        remedy = "Name that column, or map your own name onto it, as in output=completion."
        raise InputError("The CSV has no header row with a column named output or response.", remedy, line=1)
    index, delimiter, header = found
    check_present(columns, header)
    names = match_names(tuple(header), columns)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.OUTPUT_SIZE.maximum))
    rows = _csv_rows(chain(top[index + 1 :], lines), delimiter, index + 2)
    return (record for row in rows for record in _from_row(row, header, names))


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str | None = None


def _csv_rows(lines: Iterator[str], delimiter: str, line: int) -> Iterator[_Row]:
    """A stray quote swallows the lines after it, which are then read again as rows of their own."""
    again, taken = deque[str](), list[str]()

    def next_line() -> str | None:
        if taken and again:
            # A quote that is open here was open here last time, and would fail at the same place.
            return None
        text = again.popleft() if again else next(lines, None)
        taken.extend(filter(None, [text]))
        return text

    while True:
        try:
            cells = next(csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(map(str.strip, cells)):
                yield _Row(line, "".join(taken).rstrip(), cells)
        except StopIteration:
            return
        except csv.Error as error:
            again.extend(taken[1:])
            del taken[1:]
            yield _Row(line, taken[0].rstrip(), [], f"This CSV row is broken: {error}.")
        line += len(taken)
        taken.clear()


def _from_row(row: _Row, header: list[str], names: Names) -> list[Record]:
    record = Record(row.line, row.text)
    try:
        cells = _fields_in(dict(zip(header, row.cells, strict=False)), names, record)
        if row.fault:
            raise InputError(row.fault)
        if any(map(str.strip, row.cells[len(header) :])):
            raise InputError(f"The row has {len(row.cells)} cells, but the header has {len(header)}.")
        return _filled(record, {name: _cell_value(name, cell) for name, cell in cells.items() if cell is not None})
    except InputError as error:
        return [unreadable(record, row.text, error)]


def _cell_value(name: str, cell: str) -> Json:
    if name == "output":
        return cell
    if name == "input":
        return syntax.parse_or(cell, cell) if cell.startswith(("{", "[")) else cell or None
    if not cell.strip():
        return None
    if name in ("facts", "principal"):
        try:
            return syntax.parse(cell)
        except syntax.NotJson as error:
            raise InputError(f"The {name} cell is not JSON. {error.reason}") from None
    return syntax.parse_or(cell, cell.strip()) if name == "expected" else cell.strip()
