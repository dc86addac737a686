"""Which of a log's own names stands for which field of a record, in JSON and CSV alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from strictlab.errors import InputError
from strictlab.intake.paths import prefixes
from strictlab.jsondata.values import show

TEXTS = ("sent_to", "request_id", "model", "tool", "idempotency_key")
NUMBERS = ("attempt", "latency_ms", "cost")
DATA = ("input", "facts", "principal", "expected")
ANSWERS = ("output", "response")
ASIDES = ("id", "time", "error")
"""These share a column with any other field, and no slip in their names makes a record unreadable."""
_JUDGED = (*ANSWERS, "finish_reason", *TEXTS, *NUMBERS, *DATA)
FIELDS = (*_JUDGED, *ASIDES)
SELECTORS = ("records", "only")
"""These are mapped like fields, but say where the records are and which of them count."""
_OTHER_NAMES = {
    "finish_reason": "stop_reason",
    "error": "error_message status_message exception",
    "id": "span_id run_id observation_id record_id row_id custom_id uuid trace_id",
    "time": "timestamp start_time start_time_unix_nano started_at created_at created datetime date ts @timestamp",
}
_WORD_BREAK = re.compile(r"[\s_-]+")
_BETWEEN_PAIRS = re.compile(r"\n|,(?=[^,=]*=|[\s,]*$)", re.MULTILINE)
_GUARDS = ("finish_reason", "idempotency_key")
"""Without one of these, a record can pass that should not."""

Columns = tuple[tuple[str, str], ...]
"""A record's field, and the user's own name or path for it."""


@dataclass(frozen=True)
class ColumnNames:
    read: Mapping[str, str]
    """The log's name for each field that it has."""
    unread: Mapping[str, str | None]
    """The names that nothing is read from, each with the absent field that it nearly spells, if there is one."""
    others: Mapping[str, str | None]
    """Those, and the names that are read only in part or only as a label. Any of them could hold trusted data."""
    group: str | None = None
    """The log's name for the field that it is grouped by."""

    def mention(self, field: str) -> bool:
        """Whether the log has the field, under its name, misspelt, or spread over columns such as `input.text`."""
        if field in self.read or field in self.others.values():
            return True
        return any(name.casefold().startswith((f"{field}.", f"{field}[")) for name in (*self.read, *self.others))


@lru_cache(maxsize=1_024)
def plain_name(name: str) -> str:
    """The same for finish_reason, finishReason and "Finish Reason"."""
    return _WORD_BREAK.sub("", name.casefold()) or name


def column_names(text: str) -> Columns:
    """From "output=completion, model=engine"."""
    pairs = [part.partition("=") for part in _BETWEEN_PAIRS.split(text) if part.strip()]
    columns: dict[str, str] = {}
    for ours, sign, theirs in pairs:
        field = field_named(ours) or _part_named(ours)
        if not sign or not theirs.strip():
            raise InputError(f"{show(ours.strip())} maps no column.", "Write field=column, as in output=completion.")
        if field is None:
            raise InputError(
                f"A record has no field {show(ours.strip())}.",
                f"Use one of: {', '.join(FIELDS + SELECTORS)}. For a part, write it as in expected.label.",
            )
        if any(overlap(field, other) for other in columns):
            raise InputError(f"{field} is mapped twice.", "Keep one of the two.")
        columns[field] = theirs.strip()
    return tuple(columns.items())


def overlap(one: str, other: str) -> bool:
    """Whether two of a record's fields are the same, or one is a part of the other."""
    return one == other or one in prefixes(other) or other in prefixes(one)


def _part_named(name: str) -> str | None:
    """As in facts.order.paid, for a log that has that part in a column of its own."""
    whole, *keys = name.strip().split(".")
    field = field_named(whole)
    return ".".join([field, *keys]) if field in DATA and all(keys) else None


def columns_text(columns: Columns) -> str:
    return ", ".join(f"{ours}={theirs}" for ours, theirs in columns)


def parts_among(columns: Columns) -> list[str]:
    return [ours for ours, _ in columns if "." in ours]


def spelt(name: str, names: Sequence[str]) -> str:
    """The log's own spelling of a name. A path stays as it is."""
    if name in names:
        return name
    return next((each for each in names if plain_name(each) == plain_name(name)), name)


def field_named(name: str) -> str | None:
    return next((field for field in (*FIELDS, *SELECTORS) if plain_name(field) == plain_name(name)), None)


@lru_cache(maxsize=256)
def match_names(names: tuple[str, ...], columns: Columns, by: str | None = None) -> ColumnNames:
    """Raises InputError where a guess could let a record pass."""
    mapped = dict(columns)
    read = _read_names(names, mapped, (*FIELDS, *parts_among(columns)))
    judged = {theirs for ours, theirs in read.items() if ours not in ASIDES}
    absent = {each: field for field in _JUDGED if field not in read | mapped for each in _plain_names(field)}
    others = {name: _nearly_spelt(name, absent) for name in names if name.strip() and name not in judged}
    for name, meant in others.items():
        if meant in _GUARDS:
            raise InputError(f"{show(name)} is nearly {meant}.", f"Map it with {meant}={name}, or rename it.")
    group = None if by is None else read.get(field_named(by) or "", spelt(by, names))
    only = spelt(mapped.get("only", "").partition("=")[0].strip(), names)
    used = {start for path in (*read.values(), group or "", only) for start in (*prefixes(path), path)}
    return ColumnNames(read, {name: meant for name, meant in others.items() if name not in used}, others, group)


@lru_cache(maxsize=256)
def aside_names(names: tuple[str, ...]) -> Mapping[str, str]:
    return _read_names(names, {}, ASIDES)


def _read_names(names: tuple[str, ...], mapped: Mapping[str, str], fields: Sequence[str]) -> dict[str, str]:
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(plain_name(name), []).append(name)
    taken = {plain_name(theirs) for ours, theirs in mapped.items() if ours not in (*ASIDES, *SELECTORS)}
    # With output=response.text, the log's response is only the way to the output.
    taken |= {plain_name(start) for field in ANSWERS for start in prefixes(mapped.get(field, ""))} & set(ANSWERS)
    read = {}
    for field in fields:
        if field in mapped:
            found = [name for name in names if name == mapped[field]] or spellings.get(plain_name(mapped[field]), [])
            if not found and not set(names).isdisjoint(prefixes(mapped[field])):
                found = [mapped[field]]
        else:
            own = [each for each in _plain_names(field) if each in spellings and each not in taken]
            found = spellings[own[0]] if own else []
        if len(found) > 1 and field not in ASIDES:
            raise InputError(f"Two columns are named {field}: {show(found[0])} and {show(found[1])}.", "Rename one.")
        if found:
            read[field] = found[0]
    return read


def _plain_names(field: str) -> list[str]:
    return [plain_name(name) for name in (field, *_OTHER_NAMES.get(field, "").split())]


def _nearly_spelt(name: str, fields: Mapping[str, str]) -> str | None:
    guesses = get_close_matches(plain_name(name[:50]), fields, n=1, cutoff=0.8)
    return fields[guesses[0]] if guesses else None
