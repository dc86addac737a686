"""Let the rules' example stand in for the input, facts and principal that a log does not have."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from strictlab.intake.records import NamedRow, Record
from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json

TRUSTED = ("facts", "principal")
_UNTELLING = frozenset(["  ", " id ", " name ", " type "])
"""Keys that any log has of its own, as `_words` gives them."""
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def has_trusted_data(rows: Iterable[NamedRow], example: Mapping[str, Json]) -> bool:
    """Whether any record has facts or a principal, even null, misspelt, flattened or under an unmapped name."""
    known = {_words(key) for key in (*TRUSTED, *_keys_in([example.get(name) for name in TRUSTED]))} - _UNTELLING
    is_known = lru_cache(maxsize=1_024)(lambda name: any(map(_words(name).__contains__, known)))
    seen = None
    for names, data in rows:
        if names is not seen:
            seen = names
            if any(map(names.mention, TRUSTED)) or any(map(is_known, names.others)):
                return True
        for name in names.others:
            if any(map(is_known, _keys_in(_parsed(data[name])))):
                return True
    return False


def _words(name: str) -> str:
    """Words between spaces, so that `limit` is found in `principal.limit` and `userLimit`, but not in `limited`."""
    return f" {_WORD_BREAK.sub(' ', name).casefold().strip()} "


def _parsed(value: Json) -> Json:
    return parse_or(value, None) if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def _keys_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from map(str, value)
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _keys_in(inner)


def standing_in(records: Iterable[Record], example: Mapping[str, Json]) -> Iterator[Record]:
    seen, lacking = None, list[tuple[str, Json]]()
    for record in records:
        if record.names is not seen:
            seen = record.names
            lacking = [(name, value) for name, value in example.items() if not seen.mention(name)]
        if lacking and record.fault is None:
            record.uses_example = True
            for name, value in lacking:
                setattr(record, name, value)
        yield record
