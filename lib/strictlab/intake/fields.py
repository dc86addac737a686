"""The fields that a log's first records have, each with an example."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from strictlab.intake.paths import opened
from strictlab.jsondata.values import Json, clip, to_json

_MAX_FIELDS = 400
_MAX_DEPTH = 12
_MAX_KEYS = 100
_MAX_ITEMS = 2
_SHORT = 80


@dataclass(frozen=True)
class FoundField:
    path: str
    example: str
    is_short: bool
    """Whether its values are numbers, booleans or short texts, and so could name a group."""


def fields_in(records: Iterable[Json]) -> tuple[FoundField, ...]:
    """In the order of the log. Past the limit, the deepest are left out."""
    examples: dict[str, Json] = {}
    long: set[str] = set()
    for record in records:
        for path, value, is_short in _walk(opened(record), "", _MAX_DEPTH):
            examples.setdefault(path, value)
            if not is_short:
                long.add(path)
    kept = set(sorted(examples, key=lambda path: path.count("."))[:_MAX_FIELDS])
    return tuple(
        FoundField(path, clip(" ".join(as_text(value)[:1_000].split()), _SHORT), path not in long)
        for path, value in examples.items()
        if path in kept
    )


def _walk(holder: Json, prefix: str, depth: int) -> Iterator[tuple[str, Json, bool]]:
    if not depth or not isinstance(holder, (dict, list)):
        return
    children = list(holder.items())[:_MAX_KEYS] if isinstance(holder, dict) else list(enumerate(holder[:_MAX_ITEMS]))
    for key, value in children:
        if value is None or value == "" or key == "":
            continue
        inner = opened(value)
        yield f"{prefix}{key}", value, not isinstance(inner, (dict, list)) and len(str(value)) <= _SHORT
        yield from _walk(inner, f"{prefix}{key}.", depth - 1)


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else to_json(value)


def listed(fields: Iterable[FoundField]) -> str:
    """A sentence for an error, with the shallowest fields first."""
    paths = sorted((each.path for each in fields), key=lambda path: path.count("."))
    return f"Its fields are: {clip(', '.join(paths), 400)}" if paths else "It has no fields."
