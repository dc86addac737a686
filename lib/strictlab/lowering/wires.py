"""The graph of a wire schema. Each node encodes a value for the wire and restores it from there.

`encode` refuses a value that does not fit. With `strict` off it passes such parts through instead,
which is how a faulty intent reaches the simulated decoder in the right shape.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, identity, kind_of, kind_of_type, show, to_json
from strictlab.schema.nodes import Node
from strictlab.schema.outlines import Outline, listed_values, literal_outlines
from strictlab.schema.phrases import a_type
from strictlab.schema.shapes import Words, merge_words
from strictlab.schema.validation import Validator


class Misfit(Exception):
    """`path` grows from the inside out as this rises. `reason` never quotes the value."""

    def __init__(self, reason: str, *path: str | int) -> None:
        self.reason = reason
        self.path = list(path)


def inside(key: str | int, convert: Callable[..., Json], *arguments: Json) -> Json:
    try:
        return convert(*arguments)
    except Misfit as misfit:
        misfit.path.insert(0, key)
        raise


def misfit_or(value: Json, strict: bool, reason: str) -> Json:
    if strict:
        raise Misfit(reason)
    return value


@dataclass(eq=False, kw_only=True)
class Wire:
    node: Node | None = None
    name: str | None = None
    words: Words = field(default_factory=dict)
    keywords: dict[str, Json] = field(default_factory=dict)
    """The bounds that the target enforces."""
    needs_restore: bool = False
    """Whether `restore` can change a value. It is settled once the graph is whole."""

    def say(self, sentence: str) -> None:
        self.words = merge_words(self.words, {"description": sentence})

    def links(self) -> list["Link"]:
        return []

    def reshapes(self) -> bool:
        """Whether this node itself, its parts aside, changes a value when restoring."""
        return False

    def outlines(self) -> list[Outline]:
        raise NotImplementedError

    def encode(self, value: Json, strict: bool) -> Json:
        raise NotImplementedError

    def restore(self, wire: Json) -> Json:
        return wire


@dataclass(eq=False, slots=True)
class Link:
    wire: Wire
    words: Words = field(default_factory=dict)

    def restore(self, wire: Json) -> Json:
        return self.wire.restore(wire) if self.wire.needs_restore else wire


@dataclass(eq=False, kw_only=True)
class Leaf(Wire):
    type: str

    @cached_property
    def _fits(self) -> Callable[[Json], bool]:
        return Validator({"type": self.type, **self.keywords}, formats=False).is_valid

    def outlines(self) -> list[Outline]:
        return [Outline(kind_of_type(self.type))]

    def encode(self, value: Json, strict: bool) -> Json:
        if strict and not self._fits(value):
            raise Misfit(f"Expected {a_type(self.type)}{f' with {show(self.keywords)}' if self.keywords else ''}.")
        return value


def is_null(wire: Wire) -> bool:
    return isinstance(wire, Leaf) and wire.type == "null"


@dataclass(eq=False, kw_only=True)
class Choice(Wire):
    """An enum. `spellings` holds each value as it travels: itself, or an alias."""

    type: str
    values: list[Json]
    spellings: list[Json]
    as_const: bool = False

    @cached_property
    def _spelling_of(self) -> dict[Hashable, Json]:
        return dict(zip(map(identity, self.values), self.spellings, strict=True))

    @cached_property
    def _value_of(self) -> dict[Hashable, Json]:
        return dict(zip(map(identity, self.spellings), self.values, strict=True))

    def reshapes(self) -> bool:
        return self.values != self.spellings

    def outlines(self) -> list[Outline]:
        return literal_outlines(self.spellings)

    def encode(self, value: Json, strict: bool) -> Json:
        if identity(value) not in self._spelling_of:
            return misfit_or(value, strict, f"Expected one of {show(self.values)}.")
        return self._spelling_of[identity(value)] if self.needs_restore else value

    def restore(self, wire: Json) -> Json:
        if identity(wire) not in self._value_of:
            raise Misfit(f"Expected one of {show(self.spellings)}.")
        return self._value_of[identity(wire)]


@dataclass(eq=False, kw_only=True)
class JsonText(Wire):
    """A value that no schema of this target can describe, written out inside a string."""

    kinds: tuple[str, ...]

    def reshapes(self) -> bool:
        return True

    def outlines(self) -> list[Outline]:
        return [Outline("string")]

    def encode(self, value: Json, strict: bool) -> Json:
        if strict:
            self._check_kind(value)
        return to_json(value)

    def restore(self, wire: Json) -> Json:
        if not isinstance(wire, str):
            raise Misfit("Expected JSON text in a string.")
        try:
            return self._check_kind(syntax.parse(wire))
        except syntax.NotJson as error:
            raise Misfit(f"The string must hold JSON text, but at its {error.place}: {error.reason}") from None

    def _check_kind(self, value: Json) -> Json:
        if kind_of(value) not in self.kinds:
            raise Misfit(f"Expected {' or '.join(map(a_type, self.kinds))} as the JSON text.")
        return value


@dataclass(eq=False, kw_only=True)
class Items(Wire):
    prefix: list[Link] = field(default_factory=list)
    tail: Link | None = None

    def links(self) -> list[Link]:
        return [*self.prefix, self.tail] if self.tail else self.prefix

    def outlines(self) -> list[Outline]:
        return [Outline("array")]

    def encode(self, value: Json, strict: bool) -> Json:
        if kind_of(value) != "array":
            return misfit_or(value, strict, "Expected an array.")
        if strict and not self.keywords.get("minItems", 0) <= len(value) <= self.keywords.get("maxItems", len(value)):
            raise Misfit(f"Expected a length within {show(self.keywords)}.")
        links = self._link_for_each(value)
        return [inside(i, link.wire.encode, value[i], strict) if link else value[i] for i, link in enumerate(links)]

    def restore(self, wire: Json) -> Json:
        if not isinstance(wire, list):
            raise Misfit("Expected an array.")
        links = self._link_for_each(wire)
        return [inside(i, link.restore, wire[i]) if link else wire[i] for i, link in enumerate(links)]

    def _link_for_each(self, items: list[Json]) -> list[Link | None]:
        return [*self.prefix[: len(items)], *[self.tail] * (len(items) - len(self.prefix))]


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
        return (self.presence is Presence.NULL and wire is None) or (
            self.presence is Presence.EMPTY_LIST and wire == []
        )


@dataclass(eq=False, kw_only=True)
class Record(Wire):
    members: list[Member] = field(default_factory=list)
    others: Link | bool = False
    """What the target's own additionalProperties takes."""

    @cached_property
    def _by_key(self) -> dict[str, Member]:
        return {member.key: member for member in self.members}

    @cached_property
    def _names(self) -> set[str | None]:
        return {member.name for member in self.members}

    def links(self) -> list[Link]:
        found = [member.link for member in self.members]
        return [*found, self.others] if isinstance(self.others, Link) else found

    def reshapes(self) -> bool:
        return any(each.key != each.name or each.presence is Presence.NULL for each in self.members)

    def outlines(self) -> list[Outline]:
        tags = {each.key: values for each in self.members if (values := _listed_values(each.link.wire))}
        required = frozenset(member.key for member in self.members if member.is_required)
        return [Outline("object", None, required, None if self.others else frozenset(self._by_key), tags)]

    def encode(self, value: Json, strict: bool) -> Json:
        if not isinstance(value, dict):
            return misfit_or(value, strict, "Expected an object.")
        unnamed = {key: item for key, item in value.items() if key not in self._names}
        if strict and unnamed and not self.others and None not in self._names:
            raise Misfit("The wire schema has no place for this key.", next(iter(unnamed)))
        if strict and (
            missing := [m.name for m in self.members if m.presence is Presence.NEVER and m.name not in value]
        ):
            for name in filter(None, missing):
                raise Misfit(f"The key {show(name)} is missing.")
        wire: dict[str, Json] = {}
        for member in self.members:
            if member.name is None:
                wire[member.key], unnamed = member.link.wire.encode(unnamed, strict), {}
            elif member.name in value:
                if value[member.name] is not None or member.presence is not Presence.OMITTED_WHEN_NULL:
                    wire[member.key] = inside(member.name, _encode_member, member, value[member.name], strict)
            elif member.is_required and member.presence is not Presence.NEVER:
                wire[member.key] = [] if member.presence is Presence.EMPTY_LIST else None
        for key, item in unnamed.items():
            is_described = isinstance(self.others, Link)
            wire[key] = inside(key, self.links()[-1].wire.encode, item, strict) if is_described else item
        return wire

    def restore(self, wire: Json) -> Json:
        if not isinstance(wire, dict):
            raise Misfit("Expected an object.")
        value: dict[str, Json] = {}
        for key, item in wire.items():
            member = self._by_key.get(key)
            if member is None:
                restored = {key: inside(key, self.others.restore, item) if isinstance(self.others, Link) else item}
            elif member.stands_for_absence(item):
                continue
            elif member.name is None:
                restored = inside(key, member.link.restore, item)
            else:
                restored = {member.name: inside(key, member.link.restore, item)}
            if not value.keys().isdisjoint(restored):
                raise Misfit("This repeats a key of the same object.", key)
            value |= restored
        return value


def _encode_member(member: Member, value: Json, strict: bool) -> Json:
    wire = member.link.wire.encode(value, strict)
    if strict and member.presence is Presence.NULL and wire is None:
        # The null branch is there for absence. The value's own branch decides whether it may be null.
        return member.link.wire.links()[0].wire.encode(value, strict)
    return wire


def _listed_values(wire: Wire) -> frozenset[Hashable] | None:
    wires = [link.wire for link in wire.options] if isinstance(wire, Either) else [wire]
    # An aliased branch may yet be tagged, which would change what travels.
    if all(is_null(each) or (isinstance(each, Choice) and (each is wire or not each.reshapes())) for each in wires):
        return listed_values([outline for each in wires for outline in each.outlines()])
    return None


@dataclass(eq=False, kw_only=True)
class Either(Wire):
    options: list[Link] = field(default_factory=list)

    @cached_property
    def _branches(self) -> list[tuple[Link, Outline]]:
        return [(link, outline) for link in self.options for outline in link.wire.outlines()]

    def links(self) -> list[Link]:
        return self.options

    def outlines(self) -> list[Outline]:
        return [outline for link in self.options for outline in link.wire.outlines()]

    def encode(self, value: Json, strict: bool) -> Json:
        misfits: list[tuple[Misfit, Link]] = []
        for link in self.options:
            try:
                return link.wire.encode(value, True)
            except Misfit as misfit:
                misfits.append((misfit, link))
        # The branch that was meant has the value's tags, and got furthest into it.
        meant = [link for link, outline in self._branches if self._resembles(outline, value)]
        closest, link = max(misfits, key=lambda pair: (pair[1] in meant, len(pair[0].path)))
        if strict:
            raise closest
        return link.wire.encode(value, False)

    @staticmethod
    def _resembles(outline: Outline, value: Json) -> bool:
        return outline.kind == kind_of(value) and (outline.kind != "object" or outline.has_tags(value))

    def restore(self, wire: Json) -> Json:
        links = {link: None for link, outline in self._branches if outline.matches(wire)}
        # A faulty value still goes to the one branch that it resembles, so that gate 2 can name its fault.
        links = links or {link: None for link, outline in self._branches if self._resembles(outline, wire)}
        if not links:
            raise Misfit("This fits no branch of the wire schema.")
        first, *others = [link.restore(wire) for link in links]
        if any(identity(other) != identity(first) for other in others):
            raise Misfit("This fits several branches of the wire schema, which read it differently.")
        return first


def admits_null(wire: Wire) -> bool:
    return is_null(wire) or (isinstance(wire, Either) and any(admits_null(link.wire) for link in wire.options))
