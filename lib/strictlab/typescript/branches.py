"""How the branches of a union are told apart."""

from collections.abc import Hashable, Iterable

from strictlab.codec.objects import ObjectWire, Presence
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import Wire
from strictlab.jsondata.values import Json, to_json
from strictlab.schema.outlines import Outline


def rivals(union: UnionWire) -> list[Wire]:
    """The branches that one value could resemble together, where it matters which of them reads it."""
    by_kind: dict[str, list[Wire]] = {}
    for wire in union.parts():
        for kind in {outline.kind for outline in wire.outlines()}:
            by_kind.setdefault(kind, []).append(wire)
    groups = [group for group in by_kind.values() if len(group) > 1 and any(each.needs_restore for each in group)]
    return [wire for group in groups for wire in group]


def discriminator(wires: list[Wire]) -> str | None:
    """The key that comes first in each of these objects, if it is required and its value tells them apart."""
    keys, values = set[str](), list[Hashable]()
    for wire in wires:
        if type(wire) is not ObjectWire or not wire.members:
            return None
        first, tags = wire.members[0], wire.outlines()[0].tags
        if first.presence is not Presence.NEVER or first.key != first.name or first.key not in tags:
            return None
        keys.add(first.key)
        values += tags[first.key]
    return keys.pop() if len(keys) == 1 and len(values) == len(set(values)) else None


def tags_of(outline: Outline) -> dict[str, list[Json]]:
    return {key: _values(identities) for key, identities in outline.tags.items()}


def written_outlines(wire: Wire, *, in_full: bool = False) -> list[dict[str, Json]]:
    """A kind and tags are enough to say what a value resembles. To say what it matches takes the full outline."""
    written = []
    for outline in wire.outlines():
        fields: dict[str, Json] = {"kind": outline.kind}
        if outline.tags:
            fields["tags"] = tags_of(outline)
        if in_full and outline.values is not None:
            fields["values"] = _values(outline.values)
        if in_full and outline.required:
            fields["required"] = sorted(outline.required)
        if in_full and outline.allowed is not None:
            fields["allowed"] = sorted(outline.allowed)
        written.append(fields)
    return written


def _values(identities: Iterable[Hashable]) -> list[Json]:
    """Only scalars travel in an enum, and of those only a boolean differs from its identity."""
    return sorted((each[1] if isinstance(each, tuple) else each for each in identities), key=to_json)
