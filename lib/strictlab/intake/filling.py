"""Fill records from the objects or the rows of a log."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from strictlab.adapting.adaptation import read_sent_to
from strictlab.errors import InputError
from strictlab.intake.answers import Answers
from strictlab.intake.cells import is_gap, read_number, read_time, read_typed
from strictlab.intake.columns import DATA, NUMBERS, TEXTS, Columns, match_names, parts_among, spelt
from strictlab.intake.entries import LogEntry
from strictlab.intake.fields import as_text
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder, opened, prefixes
from strictlab.intake.records import NamedRow, Record, bad_byte, unreadable
from strictlab.intake.text import BAD_BYTE
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, clip, show

_LABELS = frozenset([*TEXTS, "id"])
_DESCRIBING = frozenset([*_LABELS, *NUMBERS, "time"])
_TIME_HINT = " Write times as in 2027-01-31 14:05."


class Filler:
    def __init__(
        self, columns: Columns, by: str | None, answers: Answers, notes: Notes, cells: list[Json] | None
    ) -> None:
        """`cells` are the first rows, if the log is a table."""
        self.answers, self.notes, self.has_cells = answers, notes, cells is not None
        self._names_for = lru_cache(maxsize=256)(partial(match_names, columns=columns, by=by))
        self.only = dict(columns).get("only")
        self._parts = parts_among(columns)
        self._typed_parts = {part for part in self._parts if _is_typed(part, dict(columns)[part], cells or [], notes)}
        output = dict(columns).get("output", "")
        self._lists = [path for path in prefixes(output) if f"{output}.".startswith(f"{path}.0.")]

    def records(self, entries: Iterable[LogEntry]) -> Iterator[Record]:
        for entry in self._selected(entries):
            record = Record(entry.line, entry.text)
            try:
                yield from self._filled(record, entry)
            except InputError as error:
                yield unreadable(record, entry.text, error)

    def named_rows(self, entries: Iterable[LogEntry]) -> Iterator[NamedRow]:
        for entry in self._selected(entries):
            try:
                yield self._names_for(tuple(entry.data)), entry.data
            except InputError:
                # Its names are unclear, so it will be reported as unreadable.
                continue

    def _selected(self, entries: Iterable[LogEntry]) -> Iterable[LogEntry]:
        return filter(partial(self._is_kept, self.only), entries) if self.only else entries

    def _is_kept(self, only: str, entry: LogEntry) -> bool:
        if entry.fault or is_selected(Finder(entry.data), only):
            return True
        self.notes.tally(f"Left out by only={clip(only)}: {{}}.", entry.line)
        return False

    def _filled(self, record: Record, entry: LogEntry) -> list[Record]:
        data, finder = entry.data, Finder(entry.data)
        record.names = names = self._names_for(tuple(data))
        if names.group:
            record.group = _trimmed(finder.get(names.group))
        fields = {}
        for ours, theirs in names.read.items():
            fields[ours] = value = data[theirs] if theirs in data else finder.get(theirs)
            if ours in _DESCRIBING and value is not None:
                self._describe(record, ours, value)
        if entry.fault:
            raise entry.fault
        if BAD_BYTE in entry.text:
            raise bad_byte()
        for path in self._lists:
            if finder.has(f"{path}.1"):
                self.notes.tally(f"Only the first item of {clip(path)} was judged, in {{}} with more.", record.line)
        if self.has_cells:
            fields = {name: _cell_value(name, cell) if isinstance(cell, str) else cell for name, cell in fields.items()}
        for name in DATA:
            if name in fields:
                # What a path finds is often JSON text, since that is all that an attribute can hold.
                is_nested = names.read[name] not in data and isinstance(fields[name], str)
                setattr(record, name, opened(fields[name]) if is_nested else fields[name])
        for part in self._parts:
            if fields.get(part) is not None:
                name, *keys = part.split(".")
                value = read_typed(fields[part], fields[part]) if part in self._typed_parts else fields[part]
                setattr(record, name, _with_part(getattr(record, name), keys, value, part))
        if record.sent_to:
            record.sent_to = record.sent_to.strip().lower()
            read_sent_to(record.sent_to)
        return self.answers.records(record, fields, finder)

    def _describe(self, record: Record, name: str, value: Json) -> None:
        """A number or a time that cannot be read is left out, since no verdict rests on it."""
        if name in _LABELS:
            setattr(record, name, _trimmed(value) if self.has_cells or name == "model" else label_of(value))
            return
        read = read_time(value) if name == "time" else read_number(value)
        setattr(record, name, read)
        if read is None and label_of(value):
            hint = _TIME_HINT if name == "time" else ""
            self.notes.tally(f"The {name} of {{}} could not be read, and is left out.{hint}", record.line)


def _is_typed(part: str, column: str, rows: list[Json], notes: Notes) -> bool:
    """A column is text as a whole or not at all, so that among ids such as A-4 and 002, 10001 is text too."""
    if part.startswith("expected."):
        # Whether "17" is a number shows when it is compared with the output.
        return False
    cells = [row.get(spelt(column, list(row)), "").strip() for row in rows]
    filled = [cell for cell in cells if not is_gap(cell)]
    texts = [cell for cell in filled if read_typed(cell, None) is None]
    if 0 < len(texts) < len(filled):
        notes.say(f"The column {show(column)} is read as text, since it holds {show(texts[0])}.")
    return bool(filled) and not texts


def _with_part(whole: Json, keys: list[str], value: Json, part: str) -> Json:
    if not keys and whole is None:
        return value
    if not keys or not isinstance(whole, dict | None):
        raise InputError(f"The record has its own value for {part}.", "Leave that part unmapped.")
    members = whole or {}
    return members | {keys[0]: _with_part(members.get(keys[0]), keys[1:], value, part)}


def _trimmed(value: Json) -> str | None:
    return (value.strip() or None) if isinstance(value, str) else label_of(value)


def is_selected(finder: Finder, only: str) -> bool:
    """From "type=GENERATION", or from a name alone, which any value meets."""
    name, sign, wanted = only.partition("=")
    label = label_of(finder.get(name.strip()))
    if label is None:
        label = label_of(finder.get(spelt(name.strip(), list(finder.data))))
    return label is not None and (not sign or label.strip() == wanted.strip())


def label_of(value: Json) -> str | None:
    """An empty text names nothing."""
    text = "" if value is None else as_text(value)
    return text if text.strip() else None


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
