"""Read a log as outputs, vendor replies or records, and say how it was read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from io import StringIO
from itertools import chain, islice
from typing import TextIO

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake import records
from strictlab.intake.cells import read_time
from strictlab.intake.columns import Columns, aside_names, field_named, match_names, spelt
from strictlab.intake.csv_rows import Row, find_header, read_table
from strictlab.intake.events import is_event_stream
from strictlab.intake.fields import FoundField, fields_in, listed
from strictlab.intake.filling import Entry, Filler, label_of
from strictlab.intake.framing import CHUNK, Framing, all_lines, framing_of, items, outputs
from strictlab.intake.guessing import MayBeRecord, OutputForm, among_outputs, replies_if_any
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder
from strictlab.intake.records import Record
from strictlab.intake.replies import is_reply, is_stream_event, read_replies
from strictlab.intake.spanning import Items
from strictlab.jsondata.syntax import fenced, parse, parse_or
from strictlab.jsondata.values import Json, show
from strictlab.vendors.replies import Reply


class Layout(StrEnum):
    AUTO = "auto"
    OUTPUTS = "outputs"
    REPLIES = "replies"
    RECORDS = "records"
    ONE = "one"
    LINES = "lines"


@dataclass(frozen=True)
class Log:
    reading: str
    records: Iterator[Record]
    may_be_records: bool = False
    """A hint only. A model could write a record, and so name its own principal."""
    withholds_example: bool = False
    """The rules' example was asked for, but the log has facts or principals of its own."""
    sample: list[Json] = field(default_factory=list)
    """The first records, as the log has them."""
    notes: Notes = field(default_factory=Notes)

    @cached_property
    def fields(self) -> tuple[FoundField, ...]:
        return fields_in(self.sample[:100])

    @property
    def notices(self) -> list[str]:
        """What was assumed or left out. It is complete once the records have been read to the end."""
        return self.notes.sentences()


def read_log(stream: TextIO, layout: Layout, columns: Columns, form: OutputForm, by: str | None = None) -> Log:
    log = _read(stream, layout, columns, form, by)
    if by is None:
        return log
    return replace(log, records=_grouped(log.records, by, is_in_text=layout is not Layout.RECORDS))


def _grouped(found: Iterator[Record], by: str, *, is_in_text: bool) -> Iterator[Record]:
    """A reply names its model, tool and finish reason, each format in a place of its own."""
    ours = field_named(by)
    for record in found:
        if record.group is None and ours == "model":
            record.group = record.model
        elif record.group is None and isinstance(record.reply, Reply):
            record.group = {"tool": record.reply.tool, "finish_reason": record.reply.stop_reason}.get(ours or "")
        if record.group is None and is_in_text:
            record.group = label_of(Finder(record.text).get(by))
        yield record


def _read(stream: TextIO, layout: Layout, columns: Columns, form: OutputForm, by: str | None) -> Log:
    head = stream.read(CHUNK).lstrip("\ufeff")
    if not head.strip():
        raise InputError("The log is empty.", "Give one output a line, a JSON array, vendor replies or records.")
    if layout is Layout.RECORDS:
        return _as_records(head, stream, columns, by)
    values_are_arrays = "array" in form.kinds and layout is not Layout.REPLIES
    forced = {Layout.ONE: Framing.ONE, Layout.LINES: Framing.LINES}.get(layout)
    framing = forced or framing_of(head, values_are_arrays=values_are_arrays)
    if framing is Framing.ONE and "\n" not in head:
        # A first line longer than the head: see whether another follows.
        head += stream.readline(limits.OUTPUT_SIZE.maximum) + stream.read(CHUNK)
        framing = forced or framing_of(head, values_are_arrays=values_are_arrays)
    sample = [text for _, text in islice(outputs(head, StringIO(), framing), 20)]
    parsed = [value for value in (parse_or(text, None) for text in sample) if value is not None]
    is_guess = layout is Layout.AUTO
    if is_guess or layout is Layout.REPLIES:
        guess_by = form if is_guess else None
        if is_event_stream(head) or (len(parsed) > 1 and _opens_a_stream(parsed)):
            return Log("a vendor's recorded stream", _replies(iter([(1, head + stream.read())]), guess_by, by))
        if not is_guess or 2 * sum(map(is_reply, parsed)) > len(parsed):
            return Log(
                f"vendor replies, {framing}", _replies(outputs(head, stream, framing), guess_by, by), sample=parsed
            )
    texts = outputs(head, stream, framing)
    are_all_strings = len(parsed) > 1 and all(isinstance(value, str) for value in parsed)
    if "string" not in form.kinds and (framing is Framing.ARRAY or are_all_strings):
        texts = ((line, parse_or(text, text) if text.startswith('"') else text) for line, text in texts)
    reading = "one output" if framing is Framing.ONE else f"outputs, {framing}"
    if not is_guess:
        return Log(reading, (Record(line, text) for line, text in texts), sample=parsed)
    is_csv = not parsed and find_header(head.splitlines(), columns) is not None
    may_be_records = is_csv or any(_may_be_record(text, form) for text in sample)
    return Log(reading, _guessed_outputs(texts, form), may_be_records, sample=parsed)


def _opens_a_stream(values: list[Json]) -> bool:
    """A ping or a host's notice can come before the first event."""
    return any(map(is_stream_event, values[:2])) and is_reply(values)


def _may_be_record(text: str, form: OutputForm) -> bool:
    try:
        replies_if_any(text, form)
    except InputError as error:
        return isinstance(error, MayBeRecord)
    return False


def _guessed_outputs(texts: Items, form: OutputForm) -> Iterator[Record]:
    for line, text in texts:
        try:
            among_outputs(text, form)
            yield Record(line, text)
        except InputError as error:
            yield records.unreadable(Record(line, text), text, error)


def _replies(texts: Items, guess_by: OutputForm | None, by: str | None) -> Iterator[Record]:
    """`guess_by` is None when the user has said that these are replies."""
    for line, text in texts:
        record = _labelled(line, text, by)
        try:
            guessed = replies_if_any(text, guess_by) if guess_by else None
            yield from records.spread(record, guessed or read_replies(text))
        except InputError as error:
            yield records.unreadable(record, text, error)


def _labelled(line: int, text: str, by: str | None) -> Record:
    """A reply's id and time are under the same names as a record's."""
    record, data = Record(line, text), parse_or(text, None)
    if isinstance(data, dict):
        names = aside_names(tuple(data))
        record.id = label_of(data[names["id"]]) if "id" in names else None
        record.time = read_time(data[names["time"]]) if "time" in names else None
        record.group = label_of(Finder(data).get(by)) if by else None
    return record


def _as_records(head: str, stream: TextIO, columns: Columns, by: str | None) -> Log:
    if fence := fenced(head):
        # A record's output is quoted, so a fence around the whole log is the user's and not the model's.
        head = "\n" * head.count("\n", 0, fence[0]) + head[slice(*fence)]
    lines = head.lstrip().splitlines()[:20] or [""]
    header = find_header(head.splitlines(), columns)
    is_csv = not lines[0].startswith(("{", "[")) and bool(header or not any(line.startswith("{") for line in lines))
    if is_csv:
        # The rows above the header are not judged, so the user is told where it is.
        reading = f"as CSV with its header on line {header[0] + 1}" if header and header[0] else "as CSV"
        names, rows = read_table(all_lines(head, stream), columns)
        match_names(tuple(names), columns)
        entries = (_row_entry(row, names) for row in rows)
    else:
        reading = framing = framing_of(head, values_are_arrays=False)
        if framing is Framing.ONE:
            reading = framing = {"[": Framing.ARRAY, "{": Framing.SEQUENCE}.get(lines[0][0], Framing.LINES)
        entries = (_json_entry(line, text) for line, text in items(head, stream, framing))
    first, size = [], 0
    while size < CHUNK and (entry := next(entries, None)):
        first.append(entry)
        size += len(entry.text)
    sample = [entry.data for entry in first]
    for _, theirs in columns:
        if not any(Finder(data).has(spelt(theirs, list(data))) for data in sample):
            raise InputError(f"The log has no column named {show(theirs)}.", listed(fields_in(sample)))
    notes = Notes()
    filled = Filler(columns, by, notes, has_cells=is_csv).records(chain(first, entries))
    return Log(f"records, {reading}", filled, sample=sample, notes=notes)


def _json_entry(line: int, text: str) -> Entry:
    try:
        data = parse(text)
    except InputError as error:
        return Entry(line, text, {}, error)
    if not isinstance(data, dict):
        return Entry(line, text, {}, InputError("A record must be a JSON object."))
    return Entry(line, text, data)


def _row_entry(row: Row, header: list[str]) -> Entry:
    fault = row.fault
    if any(map(str.strip, row.cells[len(header) :])):
        fault = f"The row has {len(row.cells)} cells, but the header has {len(header)}."
    return Entry(row.line, row.text, dict(zip(header, row.cells, strict=False)), InputError(fault) if fault else None)
