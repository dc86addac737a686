"""The wire of an object, and the ways in which a member can be absent."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import Conversion, Link, LiteralsWire, Misfit, Wire, inside, is_null, misfit_or
from strictlab.jsondata.values import Json, show
from strictlab.schema.outlines import Outline, listed_values


class Presence(Enum):
    """How a member says that it is absent."""

    NEVER = auto()
    OMITTED = auto()
    NULL = auto()
    EMPTY_LIST = auto()
    SAME_AS_NULL = auto()
    """The schema says `default: null`, so null travels for both."""
    OMITTED_WHEN_NULL = auto()
    """The schema says `default: null`, so omission travels for both."""


@dataclass(eq=False, slots=True)
class Member:
    name: str | None
    """None for the member that holds an object's other keys."""
    key: str
    link: Link
    presence: Presence
    pointer: str
    null_means_absent: bool = False

    @property
    def is_required(self) -> bool:
        return self.presence not in (Presence.OMITTED, Presence.OMITTED_WHEN_NULL)

    def stands_for_absence(self, wire: Json) -> bool:
        if wire is None:
            return self.presence is Presence.NULL
        return wire == [] and self.presence is Presence.EMPTY_LIST


@dataclass(eq=False, kw_only=True)
class ObjectWire(Wire):
    members: list[Member] = field(default_factory=list)
    others: Link | bool = False
    """What the target's own additionalProperties takes."""

    @cached_property
    def _by_key(self) -> dict[str, Member]:
        return {member.key: member for member in self.members}

    @cached_property
    def _by_name(self) -> dict[str | None, Member]:
        return {member.name: member for member in self.members}

    def links(self) -> list[Link]:
        found = [member.link for member in self.members]
        return [*found, self.others] if isinstance(self.others, Link) else found

    def reshapes(self) -> bool:
        return any(each.key != each.name or each.presence is Presence.NULL for each in self.members)

    def outlines(self) -> list[Outline]:
        tags = {each.key: values for each in self.members if (values := _listed_values(each.link.wire))}
        required = frozenset(member.key for member in self.members if member.is_required)
        return [Outline("object", None, required, None if self.others else frozenset(self._by_key), tags)]

    def encode(self, value: Json, run: Conversion) -> Json:
        if not isinstance(value, dict):
            return misfit_or(value, run, "Expected an object.")
        unnamed = {key: item for key, item in value.items() if key not in self._by_name}
        if run.strict and unnamed and not self.others and None not in self._by_name:
            raise Misfit("The wire schema has no place for this key.", next(iter(unnamed)))
        wire: dict[str, Json] = {}
        for member in self.members:
            if member.name is None:
                wire[member.key], unnamed = run.encode(member.link, unnamed), {}
            elif member.name in value:
                if value[member.name] is not None or member.presence is not Presence.OMITTED_WHEN_NULL:
                    wire[member.key] = inside(member.name, _encode_member, member, value[member.name], run)
            elif member.presence is Presence.NEVER:
                if run.strict:
                    raise Misfit(f"The key {show(member.name)} is missing.")
            elif member.is_required:
                wire[member.key] = [] if member.presence is Presence.EMPTY_LIST else None
        for key, item in unnamed.items():
            wire[key] = inside(key, run.encode, self.others, item) if isinstance(self.others, Link) else item
        return wire

    def restore(self, wire: Json, run: Conversion) -> Json:
        if not isinstance(wire, dict):
            raise Misfit("Expected an object.")
        value: dict[str, Json] = {}
        others = self.others if isinstance(self.others, Link) else None
        for key, item in wire.items():
            member = self._by_key.get(key)
            if member and member.stands_for_absence(item):
                continue
            name, link = (member.name, member.link) if member else (key, others)
            restored = inside(key, link.wire.restore, item, run) if link and link.wire.needs_restore else item
            size = len(value) + (len(restored) if name is None else 1)
            if name is None:
                value |= restored
            else:
                value[name] = restored
            if len(value) < size:
                raise Misfit("This repeats a key of the same object.", key)
        return value

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        if not path:
            return path
        name, *rest = path
        if member := self._by_name.get(name):
            if member.key not in wire or member.stands_for_absence(wire[member.key]):
                return [member.key]
            return [member.key, *member.link.trace(wire[member.key], rest, run)]
        if name in wire and name not in self._by_key:
            return [name, *self.others.trace(wire[name], rest, run)] if isinstance(self.others, Link) else path
        holder = self._by_name.get(None)
        if holder and holder.key in wire and not holder.stands_for_absence(wire[holder.key]):
            return [holder.key, *holder.link.trace(wire[holder.key], path, run)]
        return path


def _encode_member(member: Member, value: Json, run: Conversion) -> Json:
    wire = run.encode(member.link, value)
    if run.strict and member.presence is Presence.NULL and wire is None:
        # The null branch is there for absence. The value's own branch decides whether it may be null.
        return run.encode(member.link.wire.links()[0], value)
    return wire


def _listed_values(wire: Wire) -> frozenset[Hashable] | None:
    wires = wire.parts() if isinstance(wire, UnionWire) else [wire]
    # An aliased branch may yet be tagged, which would change what travels.
    if all(
        is_null(each) or (isinstance(each, LiteralsWire) and (each is wire or not each.reshapes())) for each in wires
    ):
        return listed_values([outline for each in wires for outline in each.outlines()])
    return None
