"""Which of a log's own names stands for which field of a record, in JSON and CSV alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from strictlab.errors import InputError
from strictlab.jsondata.values import show

TEXTS = ("sent_to", "request_id", "model", "tool", "idempotency_key")
NUMBERS = ("attempt", "latency_ms", "cost")
DATA = ("input", "facts", "principal", "expected")
FIELDS = ("output", "response", "finish_reason", *TEXTS, *NUMBERS, *DATA)
_WORD_BREAK = re.compile(r"[\s_-]+")
_GUARDS = ("finish_reason", "idempotency_key")
"""Without one of these, a record can pass that should not."""

Columns = tuple[tuple[str, str], ...]
"""A record's field, and the user's own name for it."""


@dataclass(frozen=True)
class Names:
    read: Mapping[str, str]
    """The log's name for each field that it has."""
    unread: Mapping[str, str | None]
    """Its other names, each with the absent field that it nearly spells, if there is one."""

    def mention(self, field: str) -> bool:
        """Whether the log has the field, under its name, misspelt, or spread over columns such as `input.text`."""
        if field in self.read or field in self.unread.values():
            return True
        return any(name.casefold().startswith((f"{field}.", f"{field}[")) for name in self.unread)


def plain_name(name: str) -> str:
    """The same for finish_reason, finishReason and "Finish Reason"."""
    return _WORD_BREAK.sub("", name.casefold()) or name


def column_names(text: str) -> Columns:
    """From "output=completion, model=engine"."""
    pairs = [part.partition("=") for part in re.split(r"[,\n]", text) if part.strip()]
    by_plain_name = {plain_name(field): field for field in FIELDS}
    columns: dict[str, str] = {}
    for ours, sign, theirs in pairs:
        field = by_plain_name.get(plain_name(ours))
        if not sign or not theirs.strip():
            raise InputError(f"{show(ours.strip())} maps no column.", "Write field=column, as in output=completion.")
        if field is None:
            raise InputError(f"A record has no field {show(ours.strip())}.", f"Use one of: {', '.join(FIELDS)}.")
        if field in columns:
            raise InputError(f"{field} is mapped twice.", "Keep one of the two.")
        columns[field] = theirs.strip()
    return tuple(columns.items())


def check_present(columns: Columns, names: Sequence[str]) -> None:
    present = set(map(plain_name, names))
    for _, theirs in columns:
        if plain_name(theirs) not in present:
            raise InputError(f"The log has no column named {show(theirs)}.", "Check the spelling of the column names.")


@lru_cache(maxsize=256)
def match_names(names: tuple[str, ...], columns: Columns) -> Names:
    """Raises InputError where a guess could let a record pass."""
    mapped = dict(columns)
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(plain_name(name), []).append(name)
    taken = set(map(plain_name, mapped.values()))
    read = {}
    for field in FIELDS:
        if field in mapped:
            found = [name for name in names if name == mapped[field]] or spellings.get(plain_name(mapped[field]), [])
        else:
            own = [each for each in _plain_names(field) if each in spellings and each not in taken]
            found = spellings[own[0]] if own else []
        if len(found) > 1:
            raise InputError(f"Two columns are named {field}: {show(found[0])} and {show(found[1])}.", "Rename one.")
        if found:
            read[field] = found[0]
    absent = {each: field for field in FIELDS if field not in read | mapped for each in _plain_names(field)}
    unread = {name: _nearly_spelt(name, absent) for name in names if name.strip() and name not in read.values()}
    for name, meant in unread.items():
        if meant in _GUARDS:
            raise InputError(f"{show(name)} is nearly {meant}.", f"Map it with {meant}={name}, or rename it.")
    return Names(read, unread)


def _plain_names(field: str) -> list[str]:
    """Anthropic, and `Reply` itself, call the finish reason a stop reason."""
    return ["finishreason", "stopreason"] if field == "finish_reason" else [plain_name(field)]


def _nearly_spelt(name: str, fields: Mapping[str, str]) -> str | None:
    guesses = get_close_matches(plain_name(name[:50]), fields, n=1, cutoff=0.8)
    return fields[guesses[0]] if guesses else None
