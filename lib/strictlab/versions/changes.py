"""One change between two schemas, and whom it breaks."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.shapes import Shape


class Compatibility(StrEnum):
    COMPATIBLE = "compatible"
    BREAKING = "breaking"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Grounds:
    """For `breaking`, `witness` is a value that the validators confirm one schema takes and the other refuses."""

    reason: str
    witness: Json = None


class Effect(StrEnum):
    WIDENS = "widens"
    NARROWS = "narrows"
    BOTH = "widens and narrows"
    WORDING = "wording"
    """Breaks nothing, but may change what the model writes."""


@dataclass(frozen=True)
class SchemaChange:
    """`pointer` is into the new schema, or the old one for what is gone. `path` is into a value."""

    kind: str
    effect: Effect
    pointer: str
    path: str
    message: str
    old_pointer: str | None = None
    new_pointer: str | None = None
    """Where the change is in each schema, if that schema has such a place."""
    backward: Compatibility = Compatibility.UNKNOWN
    forward: Compatibility = Compatibility.UNKNOWN
    backward_evidence: Grounds | None = None
    forward_evidence: Grounds | None = None
    """Each is None where this change is compatible."""


Places = tuple[str | None, str | None]
"""A pointer into the old schema, and one into the new."""


def change_at(places: Places, kind: str, effect: Effect, path: str, message: str) -> SchemaChange:
    old, new = places
    pointer = old if new is None else new
    answer = Compatibility.COMPATIBLE if effect is Effect.WORDING else Compatibility.UNKNOWN
    return SchemaChange(kind, effect, pointer or "", path, message, old, new, answer, answer)


class ShapePair(NamedTuple):
    """One place in a value: its shape in each schema, and the way there. A key of None is any other key."""

    old: Shape | None
    new: Shape | None
    parent: "ShapePair | None" = None
    key: str | int | None = None
    keyword: str = ""
    """The keyword that differs there, when the change is to a single one."""

    @property
    def keys(self) -> list[str | int | None]:
        keys, site = [], self
        while site.parent:
            keys.append(site.key)
            site = site.parent
        return keys[::-1]

    @property
    def path(self) -> str:
        return pointers.join(key if isinstance(key, str) else "*" for key in self.keys)
