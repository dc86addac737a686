"""Log records (format 1): an output with its context, from JSON or from CSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.replies import read_replies, replies_in
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, show, to_json
from strictlab.vendors import ENDINGS, target_named
from strictlab.vendors.replies import Ending, Reply

_TEXTS = ("sent_to", "request_id", "model", "idempotency_key")
_NUMBERS = ("attempt", "latency_ms", "cost")
_DATA = ("input", "facts", "principal", "expected")
COLUMNS = ("output", "response", "finish_reason", *_TEXTS, *_NUMBERS, *_DATA)
_NUMBER = re.compile(r"\s*(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?\s*", re.ASCII)
_ENDINGS = {str(reason).lower(): ending for reason, ending in ENDINGS.items() if reason}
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
    idempotency_key: str | None = None
    attempt: Decimal | None = None
    latency_ms: Decimal | None = None
    cost: Decimal | None = None
    input: Json = None
    facts: Json = None
    principal: Json = None
    expected: Json = None

    @property
    def text(self) -> str:
        return self.reply if isinstance(self.reply, str) else self.reply.text


def column_names(text: str) -> tuple[tuple[str, str], ...]:
    """From "output=completion, model=engine"."""
    pairs = [part.partition("=") for part in re.split(r"[,\n]", text) if part.strip()]
    for ours, sign, theirs in pairs:
        if not sign or not theirs.strip():
            raise InputError(f"{show(ours.strip())} maps no column.", "Write field=column, as in output=completion.")
    return tuple((ours.strip(), theirs.strip()) for ours, _, theirs in pairs)


def check_columns(columns: Mapping[str, str]) -> None:
    for name in columns.keys() - COLUMNS:
        raise InputError(f"A record has no field {show(name)}.", f"Use one of: {', '.join(COLUMNS)}.")


def no_such_column(name: str) -> InputError:
    return InputError(f"The log has no column named {show(name)}.", "Check the spelling of the column names.")


def from_json(line: int, text: str, columns: Mapping[str, str]) -> list[Record]:
    try:
        fields = syntax.parse(text)
        if not isinstance(fields, dict):
            raise InputError("A record must be a JSON object.")
        for ours, theirs in columns.items():
            fields[ours] = fields.get(theirs)
        return _records(line, fields)
    except InputError as error:
        return [Record(line, text, error.reason)]


def _records(line: int, fields: dict[str, Json]) -> list[Record]:
    output, response = fields.get("output"), fields.get("response")
    if output is None and response is None and fields.get("finish_reason") is None:
        raise InputError("The record has neither an output nor a response.")
    record = Record(line, output if isinstance(output, str) else "" if output is None else to_json(output))
    for name, value in fields.items():
        if value is None:
            continue
        if name in _DATA:
            setattr(record, name, value)
        elif name in _TEXTS:
            setattr(record, name, value if isinstance(value, str) else to_json(value))
        elif name in _NUMBERS:
            if not _NUMBER.fullmatch(str(value)):
                raise InputError(f"{name} is {show(value)}, not a plain number such as 1234.5.")
            setattr(record, name, Decimal(str(value)))
    if record.sent_to:
        record.sent_to = target_named(record.sent_to.strip().lower()).name
    if response is not None:
        replies = read_replies(response) if isinstance(response, str) else replies_in(response)
        return spread(record, replies)
    if (reason := fields.get("finish_reason")) is not None:
        record.reply = Reply(record.text, _ENDINGS.get(str(reason).strip().lower(), Ending.UNKNOWN), str(reason))
    return [record]


def spread(record: Record, replies: list[Reply]) -> list[Record]:
    """One record for each tool call. The request was paid for once, so only the first has its cost."""
    records = [replace(record, reply=reply, model=record.model or reply.model) for reply in replies]
    for later in records[1:]:
        later.cost = later.latency_ms = later.request_id = None
    return records


def _plain_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def find_header(lines: list[str], columns: Mapping[str, str]) -> tuple[int, str, list[str]] | None:
    """The index, delimiter and field names of the header row, which may follow title rows."""
    renames = {_plain_name(theirs): ours for ours, theirs in columns.items()}
    for index, line in enumerate(lines[:_HEADER_SEARCH]):
        for delimiter in ",;\t|":
            cells = next(csv.reader(line[:10_000].splitlines()[:1], delimiter=delimiter, skipinitialspace=True), [])
            names = [renames.get(name, "" if name in columns else name) for name in map(_plain_name, cells)]
            if "output" in names or "response" in names:
                return index, delimiter, names
    return None


def from_csv(lines: Iterator[str], columns: Mapping[str, str]) -> Iterator[Record]:
    top = list(islice(lines, _HEADER_SEARCH))
    header = find_header(top, columns)
    if header is None:
        remedy = "Name that column, or map your own name onto it, as in output=completion."
        raise InputError("The CSV has no header row with a column named output or response.", remedy, line=1)
    index, delimiter, names = header
    for ours in columns.keys() - names:
        raise no_such_column(columns[ours])
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(f"Two columns are named {name}.", "Rename one.", line=index + 1)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.OUTPUT_SIZE.maximum))
    return _csv_rows(chain(top[index + 1 :], lines), delimiter, names, index + 2)


def _csv_rows(lines: Iterator[str], delimiter: str, names: list[str], line: int) -> Iterator[Record]:
    again, taken = deque[str](), list[str]()

    def next_line() -> str | None:
        text = again.popleft() if again else next(lines, None)
        taken.extend(filter(None, [text]))
        return text

    while True:
        try:
            cells = next(csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(map(str.strip, cells)):
                yield from _records(line, _csv_fields(names, cells))
        except StopIteration:
            return
        except csv.Error as error:
            # A stray quote swallows the lines after it, and they are rows of their own.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            yield Record(line, taken[0].rstrip(), f"This CSV row is broken: {error}.")
        except InputError as error:
            yield Record(line, "".join(taken).rstrip(), error.reason)
        line += len(taken)
        taken.clear()


def _csv_fields(names: list[str], cells: list[str]) -> dict[str, Json]:
    if any(map(str.strip, cells[len(names) :])):
        raise InputError(f"The row has {len(cells)} cells, but the header has {len(names)}.")
    fields: dict[str, Json] = {}
    for name, cell in zip(names, cells, strict=False):
        if name == "output":
            fields[name] = cell
        elif name == "input":
            fields[name] = syntax.parse_or(cell, cell) if cell.startswith(("{", "[")) else cell or None
        elif name in ("facts", "principal") and cell.strip():
            try:
                fields[name] = syntax.parse(cell)
            except syntax.NotJson as error:
                raise InputError(f"The {name} cell is not JSON. {error.reason}") from None
        elif cell.strip():
            fields[name] = syntax.parse_or(cell, cell.strip()) if name == "expected" else cell.strip()
    return fields
