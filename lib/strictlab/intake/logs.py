"""Read a log as outputs, vendor replies or records, and say how it was read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple, TextIO

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake import records
from strictlab.intake.answers import Answers
from strictlab.intake.cells import read_time
from strictlab.intake.columns import ANSWERS, Columns, aside_names, field_named, plain_name
from strictlab.intake.csv_rows import find_header
from strictlab.intake.entries import check_columns, first_entries, read_entries
from strictlab.intake.events import is_event_stream
from strictlab.intake.fields import FoundField, fields_in
from strictlab.intake.filling import Filler, label_of
from strictlab.intake.framing import CHUNK, Framing, framing_of, outputs
from strictlab.intake.guessing import MayBeRecord, OutputForm, among_outputs, replies_if_any
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder
from strictlab.intake.records import NamedRow, Record, bad_byte
from strictlab.intake.replies import is_reply, is_stream_event, read_replies
from strictlab.intake.spanning import Items
from strictlab.intake.text import BAD_BYTE
from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json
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
    named_rows: Iterable[NamedRow] = ()
    """A quicker way through a log of records, for a look at its names. It uses up `records`."""

    @cached_property
    def fields(self) -> tuple[FoundField, ...]:
        return fields_in(self.sample[:100])

    @property
    def notices(self) -> list[str]:
        """What was assumed or left out. It is complete once the records have been read to the end."""
        return self.notes.sentences()


class _Source:
    """A log's stream with what was asked of it, and what its first characters show."""

    def __init__(self, stream: TextIO, layout: Layout, columns: Columns, form: OutputForm, by: str | None) -> None:
        self.stream, self.layout, self.columns, self.form, self.by = stream, layout, columns, form, by
        self.start = stream.tell()
        self.head = stream.read(CHUNK).lstrip("\ufeff")
        if not self.head.strip():
            raise InputError("The log is empty.", "Give one output a line, a JSON array, vendor replies or records.")
        self.guess_by = form if layout is Layout.AUTO else None

    @cached_property
    def framing(self) -> Framing:
        values_are_arrays = "array" in self.form.kinds and self.layout is not Layout.REPLIES
        forced = {Layout.ONE: Framing.ONE, Layout.LINES: Framing.LINES}.get(self.layout)
        framing = forced or framing_of(self.head, values_are_arrays=values_are_arrays)
        if framing is Framing.ONE and "\n" not in self.head:
            # A first line longer than the head: see whether another follows.
            self.head += self.stream.readline(limits.OUTPUT_SIZE.maximum) + self.stream.read(CHUNK)
            framing = forced or framing_of(self.head, values_are_arrays=values_are_arrays)
        return framing

    @cached_property
    def first_texts(self) -> list[str]:
        return [text for _, text in islice(self.texts(StringIO()), 20)]

    @cached_property
    def first_values(self) -> list[Json]:
        return [value for value in (parse_or(text, None) for text in self.first_texts) if value is not None]

    def texts(self, rest: TextIO) -> Items:
        framing = self.framing  # Working it out can lengthen the head.
        return outputs(self.head, rest, framing)


def read_log(stream: TextIO, layout: Layout, columns: Columns, form: OutputForm, by: str | None = None) -> Log:
    """The stream must be able to seek."""
    source = _Source(stream, layout, columns, form, by)
    reader = next(each for each in _READERS if layout in each.layouts and each.fits(source))
    log = reader.read(source)
    if layout is Layout.RECORDS and (path := _unread_finish_reason(log, dict(columns))):
        log.notes.say(f"{path} was not read, so a cut-off answer could pass. Map it with finish_reason={path}.")
    if by is not None:
        log = replace(log, records=_grouped(log.records, by, is_in_text=layout is not Layout.RECORDS))
    return log


def _unread_finish_reason(log: Log, mapped: dict[str, str]) -> str | None:
    """One that is nested, and is no part of an answer."""
    if "finish_reason" in mapped:
        return None
    answers = tuple(f"{mapped.get(name, name)}.".lower() for name in ANSWERS)
    paths = [
        each.path
        for each in fields_in(log.sample[:5])
        if plain_name(each.path).endswith(("finishreason", "stopreason"))
    ]
    unread = [path for path in paths if not path.lower().startswith(answers)]
    return unread[0] if unread and all("." in path for path in unread) else None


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


def _is_stream(source: _Source) -> bool:
    """A ping or a host's notice can come before the first event."""
    values = source.first_values
    opens_a_stream = len(values) > 1 and any(map(is_stream_event, values[:2])) and is_reply(values)
    return opens_a_stream or is_event_stream(source.head)


def _as_stream(source: _Source) -> Log:
    whole = iter([(1, source.head + source.stream.read())])
    return Log("a vendor's recorded stream", _replies(whole, source.guess_by, source.by))


def _are_replies(source: _Source) -> bool:
    return source.layout is Layout.REPLIES or 2 * sum(map(is_reply, source.first_values)) > len(source.first_values)


def _as_replies(source: _Source) -> Log:
    replies = _replies(source.texts(source.stream), source.guess_by, source.by)
    return Log(f"vendor replies, {source.framing}", replies, sample=source.first_values)


def _as_outputs(source: _Source) -> Log:
    framing, values, form = source.framing, source.first_values, source.form
    texts = source.texts(source.stream)
    are_all_strings = len(values) > 1 and all(isinstance(value, str) for value in values)
    if "string" not in form.kinds and (framing is Framing.ARRAY or are_all_strings):
        texts = ((line, parse_or(text, text) if text.startswith('"') else text) for line, text in texts)
    may_be_records = False
    if source.guess_by:
        is_csv = not values and find_header(source.head.splitlines(), source.columns) is not None
        may_be_records = is_csv or any(_may_be_record(text, form) for text in source.first_texts)
    reading = "one output" if framing is Framing.ONE else f"outputs, {framing}"
    return Log(reading, _outputs(texts, source.guess_by), may_be_records, sample=values)


def _may_be_record(text: str, form: OutputForm) -> bool:
    try:
        replies_if_any(text, form)
    except InputError as error:
        return isinstance(error, MayBeRecord)
    return False


def _outputs(texts: Items, guess_by: OutputForm | None) -> Iterator[Record]:
    for line, text in texts:
        try:
            if BAD_BYTE in text:
                raise bad_byte()
            if guess_by:
                among_outputs(text, guess_by)
            yield Record(line, text)
        except InputError as error:
            yield records.unreadable(Record(line, text), text, error)


def _replies(texts: Items, guess_by: OutputForm | None, by: str | None) -> Iterator[Record]:
    """`guess_by` is None when the user has said that these are replies."""
    for line, text in texts:
        record = _labelled(line, text, by)
        try:
            if BAD_BYTE in text:
                raise bad_byte()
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


def _as_records(source: _Source) -> Log:
    columns, notes = source.columns, Notes()
    source.stream.seek(source.start)
    check_columns(source.stream, columns)
    source.stream.seek(source.start)
    reading, entries, header = read_entries(source.stream, columns, notes)
    first = first_entries(entries)
    sample = [entry.data for entry in first]
    answers = Answers(columns, sample, source.form, notes)
    filler = Filler(columns, source.by, answers, notes, None if header is None else sample)
    entries = chain(first, entries)
    found, named_rows = filler.records(entries), filler.named_rows(entries)
    return Log(f"records, {reading}", found, sample=sample, notes=notes, named_rows=named_rows)


class _Reader(NamedTuple):
    layouts: tuple[Layout, ...]
    read: Callable[[_Source], Log]
    fits: Callable[[_Source], bool] = lambda source: True


_READERS = (
    _Reader((Layout.RECORDS,), _as_records),
    _Reader((Layout.AUTO, Layout.REPLIES), _as_stream, _is_stream),
    _Reader((Layout.AUTO, Layout.REPLIES), _as_replies, _are_replies),
    _Reader((Layout.AUTO, Layout.OUTPUTS, Layout.LINES, Layout.ONE), _as_outputs),
)
"""The first that serves the layout and fits the log reads it."""
