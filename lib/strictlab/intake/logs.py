"""Read a log as outputs, vendor replies or records, and say how it was read."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from io import StringIO
from itertools import islice
from typing import TextIO

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake import records
from strictlab.intake.framing import CHUNK, Framing, Items, all_lines, framing_of, items
from strictlab.intake.records import Record
from strictlab.intake.replies import is_event_stream, is_reply, is_stream_event, read_replies
from strictlab.jsondata.syntax import fenced, parse_or
from strictlab.jsondata.values import to_json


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


def read_log(
    stream: TextIO,
    layout: Layout = Layout.AUTO,
    columns: Mapping[str, str] | None = None,
    root_kinds: frozenset[str] = frozenset(["object"]),
) -> Log:
    """`root_kinds` are the JSON types of one output, which tell a list of outputs from a list as output."""
    head, columns = stream.read(CHUNK).lstrip("\ufeff"), columns or {}
    records.check_columns(columns)
    if not head.strip():
        raise InputError("The log is empty.", "Give one output a line, a JSON array, vendor replies or records.")
    if layout is Layout.RECORDS:
        return _as_records(head, stream, columns)
    values_are_arrays = "array" in root_kinds and layout is not Layout.REPLIES
    forced = {Layout.ONE: Framing.ONE, Layout.LINES: Framing.LINES}.get(layout)
    framing = forced or framing_of(head, values_are_arrays=values_are_arrays)
    if framing is Framing.ONE and "\n" not in head:
        # A first line longer than the head: see whether another follows.
        head += stream.readline(limits.OUTPUT_SIZE.maximum) + stream.read(CHUNK)
        framing = forced or framing_of(head, values_are_arrays=values_are_arrays)
    sample = [parse_or(text, None) for _, text in islice(items(head, StringIO(), framing), 20)]
    parsed = [value for value in sample if value is not None]
    if layout in (Layout.AUTO, Layout.REPLIES):
        if is_event_stream(head) or (len(parsed) > 1 and is_stream_event(parsed[0]) and is_reply(parsed)):
            return Log("a vendor's recorded stream", _replies(iter([(1, head + stream.read())])))
        if layout is Layout.REPLIES or 2 * sum(map(is_reply, parsed)) > len(parsed):
            return Log(f"vendor replies, {framing}", _replies(items(head, stream, framing)))
    are_quoted = "string" not in root_kinds and (
        framing is Framing.ARRAY or (len(parsed) > 1 and all(isinstance(value, str) for value in parsed))
    )
    outputs = (
        Record(line, parse_or(text, text) if are_quoted and text.startswith('"') else text)
        for line, text in items(head, stream, framing)
    )
    looks_like_records = any(isinstance(each, dict) and each.keys() & {"output", "response"} for each in parsed)
    is_csv = not parsed and records.find_header(head.splitlines(), columns) is not None
    reading = "one output" if framing is Framing.ONE else f"outputs, {framing}"
    return Log(reading, outputs, looks_like_records or is_csv)


def _replies(texts: Items) -> Iterator[Record]:
    for line, text in texts:
        try:
            yield from records.spread(Record(line, text), read_replies(text))
        except InputError as error:
            yield Record(line, text, error.reason)


def _as_records(head: str, stream: TextIO, columns: Mapping[str, str]) -> Log:
    if fence := fenced(head):
        # A record's output is quoted, so a fence around the whole log is the user's and not the model's.
        head = "\n" * head.count("\n", 0, fence[0]) + head[slice(*fence)]
    lines = head.lstrip().splitlines()[:20]
    is_json = lines[0].startswith(("{", "[")) or (
        any(line.startswith("{") for line in lines) and not records.find_header(lines, columns)
    )
    if not is_json:
        return Log("records, as CSV", records.from_csv(all_lines(head, stream), columns))
    for name in columns.values():
        if to_json(name) not in head and json.dumps(name) not in head:
            raise records.no_such_column(name)
    framing = framing_of(head, values_are_arrays=False)
    if framing is Framing.ONE:
        framing = Framing.ARRAY if lines[0][0] == "[" else Framing.SEQUENCE if lines[0][0] == "{" else Framing.LINES
    found = (each for line, text in items(head, stream, framing) for each in records.from_json(line, text, columns))
    return Log(f"records, {framing}", found)
