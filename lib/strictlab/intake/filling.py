"""Fill records from the objects or the rows of a log."""

from collections.abc import Iterable, Iterator

from strictlab.adapting.adaptation import read_sent_to
from strictlab.errors import InputError
from strictlab.intake.answers import Answers
from strictlab.intake.cells import read_number, read_time
from strictlab.intake.columns import DATA, NUMBERS, TEXTS, Columns, match_names, spelt
from strictlab.intake.entries import Entry
from strictlab.intake.fields import as_text
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder, opened, prefixes
from strictlab.intake.records import Record, bad_byte, unreadable
from strictlab.intake.text import BAD_BYTE
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, clip

_LABELS = frozenset([*TEXTS, "id"])
_TIME_HINT = " Write times as in 2027-01-31 14:05."


class Filler:
    def __init__(self, columns: Columns, by: str | None, answers: Answers, notes: Notes, *, has_cells: bool) -> None:
        self.columns, self.by, self.answers, self.notes, self.has_cells = columns, by, answers, notes, has_cells
        self.only = dict(columns).get("only")
        output = dict(columns).get("output", "")
        self._lists = [path for path in prefixes(output) if f"{output}.".startswith(f"{path}.0.")]

    def records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        for entry in entries:
            record, finder = Record(entry.line, entry.text), Finder(entry.data)
            if self.only and not entry.fault and not is_selected(finder, self.only):
                self.notes.tally(f"Left out by only={clip(self.only)}: {{}}.", entry.line)
                continue
            try:
                yield from self._filled(record, entry, finder)
            except InputError as error:
                yield unreadable(record, entry.text, error)

    def _filled(self, record: Record, entry: Entry, finder: Finder) -> list[Record]:
        data = entry.data
        record.names = names = match_names(tuple(data), self.columns, self.by)
        record.unread = tuple(map(data.get, names.others))
        if names.group:
            record.group = _trimmed(finder.get(names.group))
        fields = {ours: data[theirs] if theirs in data else finder.get(theirs) for ours, theirs in names.read.items()}
        self._describe(record, fields)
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
        if record.sent_to:
            record.sent_to = record.sent_to.strip().lower()
            read_sent_to(record.sent_to)
        return self.answers.records(record, fields, finder)

    def _describe(self, record: Record, fields: dict[str, Json]) -> None:
        """A number or a time that cannot be read is left out, since no verdict rests on it."""
        for name, value in fields.items():
            if value is None:
                continue
            if name in _LABELS:
                setattr(record, name, _trimmed(value) if self.has_cells or name == "model" else label_of(value))
            elif name == "time" or name in NUMBERS:
                read = read_time(value) if name == "time" else read_number(value)
                setattr(record, name, read)
                if read is None and label_of(value):
                    self.notes.tally(
                        f"The {name} of {{}} could not be read, and is left out.{_TIME_HINT if name == 'time' else ''}",
                        record.line,
                    )


def _trimmed(value: Json) -> str | None:
    return label_of(value.strip() if isinstance(value, str) else value)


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
