"""Fill records from the objects or the rows of a log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from strictlab.adapting.adaptation import read_sent_to
from strictlab.errors import InputError
from strictlab.intake.cells import read_number, read_time
from strictlab.intake.columns import DATA, NUMBERS, TEXTS, Columns, match_names
from strictlab.intake.fields import as_text
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder
from strictlab.intake.records import Record, spread, unreadable
from strictlab.intake.replies import read_replies, replies_in
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, identity
from strictlab.vendors.replies import Reply, Status

_LABELS = frozenset([*TEXTS, "id"])


class Entry(NamedTuple):
    """One object or row of a log, under the log's own names."""

    line: int
    text: str
    data: dict[str, Json]
    fault: InputError | None = None


class Filler:
    def __init__(self, columns: Columns, by: str | None, notes: Notes, *, has_cells: bool) -> None:
        self.columns, self.by, self.notes, self.has_cells = columns, by, notes, has_cells

    def records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        for entry in entries:
            record = Record(entry.line, entry.text)
            try:
                yield from self._filled(record, entry)
            except InputError as error:
                yield unreadable(record, entry.text, error)

    def _filled(self, record: Record, entry: Entry) -> list[Record]:
        data, finder = entry.data, Finder(entry.data)
        record.names = names = match_names(tuple(data), self.columns, self.by)
        record.unread = tuple(map(data.get, names.others))
        if names.group:
            record.group = self._label(finder.get(names.group))
        fields = {ours: data[theirs] if theirs in data else finder.get(theirs) for ours, theirs in names.read.items()}
        self._describe(record, fields)
        if entry.fault:
            raise entry.fault
        if self.has_cells:
            fields = {name: _cell_value(name, cell) if isinstance(cell, str) else cell for name, cell in fields.items()}
        for name in DATA:
            if name in fields:
                setattr(record, name, fields[name])
        if record.sent_to:
            record.sent_to = record.sent_to.strip().lower()
            read_sent_to(record.sent_to)
        return _answered(record, fields)

    def _describe(self, record: Record, fields: dict[str, Json]) -> None:
        """A number or a time that cannot be read is left out, since no verdict rests on it."""
        for name, value in fields.items():
            if value is None:
                continue
            if name in _LABELS:
                setattr(record, name, self._label(value))
            elif name == "time" or name in NUMBERS:
                read = read_time(value) if name == "time" else read_number(value)
                setattr(record, name, read)
                if read is None and label_of(value):
                    self.notes.tally(f"The {name} of {{}} could not be read, and is left out.", record.line)

    def _label(self, value: Json) -> str | None:
        return label_of(value.strip() if self.has_cells and isinstance(value, str) else value)


def label_of(value: Json) -> str | None:
    """An empty text names nothing."""
    text = "" if value is None else as_text(value)
    return text if text.strip() else None


def _answered(record: Record, fields: dict[str, Json]) -> list[Record]:
    output, response, reason = fields.get("output"), fields.get("response"), fields.get("finish_reason")
    if output is None and response is None and reason is None:
        raise InputError("The record has neither an output nor a response.")
    record.reply = text = "" if output is None else as_text(output)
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
