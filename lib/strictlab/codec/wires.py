"""The graph of a wire schema. Each node encodes a value for the wire and restores it from there."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, identity, kind_of, kind_of_type, show, to_json
from strictlab.schema.bounds import as_keywords
from strictlab.schema.outlines import Outline, literal_outlines
from strictlab.schema.phrases import a_type
from strictlab.schema.shapes import Constraint, Words, merge_words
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


def misfit_or(value: Json, run: "Conversion", reason: str) -> Json:
    if run.strict:
        raise Misfit(reason)
    return value


class Origin(NamedTuple):
    """The subschema that a wire was made from."""

    pointer: str
    keywords: tuple[str, ...]


@dataclass(eq=False, kw_only=True)
class Wire:
    origin: Origin | None = None
    name: str | None = None
    words: Words = field(default_factory=dict)
    keywords: dict[str, Json] = field(default_factory=dict)
    """The bounds that the target enforces."""
    bounds: list[Constraint] = field(default_factory=list)
    """The original's bounds, enforced or not."""
    needs_restore: bool = False
    """Whether `restore` can change a value. It is settled once the graph is whole."""

    @cached_property
    def meets_bounds(self) -> Callable[[Json], bool]:
        return Validator(as_keywords(self.bounds)).is_valid

    def say(self, sentence: str) -> None:
        self.words = merge_words(self.words, {"description": sentence})

    def links(self) -> list["Link"]:
        return []

    def parts(self) -> list["Wire"]:
        return [link.wire for link in self.links()]

    def reshapes(self) -> bool:
        """Whether this node itself, its parts aside, changes a value when restoring."""
        return False

    def outlines(self) -> list[Outline]:
        raise NotImplementedError

    def encode(self, value: Json, run: "Conversion") -> Json:
        raise NotImplementedError

    def restore(self, wire: Json, run: "Conversion") -> Json:
        return wire

    def trace(self, wire: Json, path: list[str], run: "Conversion") -> list[str]:
        """From a path in what `wire` restores to, the path in `wire`. What is missing is traced to where it belongs.

        A node with no parts of its own is itself the place of all that it restores to.
        """
        return []


@dataclass(eq=False, slots=True)
class Link:
    wire: Wire
    words: Words = field(default_factory=dict)

    def restore(self, wire: Json, run: "Conversion") -> Json:
        return self.wire.restore(wire, run) if self.wire.needs_restore else wire

    def trace(self, wire: Json, path: list[str], run: "Conversion") -> list[str]:
        return self.wire.trace(wire, path, run) if self.wire.needs_restore else path


class Conversion:
    """One pass over a value.

    A strict pass refuses what does not fit the wire schema, and an exact one also what breaks a bound that
    the wire leaves out, so that a union takes the right branch. Any other pass lets misfits through, which
    is how a faulty intent reaches the simulated decoder in the right shape.
    """

    def __init__(self, *, strict: bool, exact: bool = False) -> None:
        self.strict = strict
        self.exact = exact
        self._trials = self if strict else Conversion(strict=True)
        self._outcomes: dict[Hashable, tuple[Json, Json]] = {}

    def encode(self, link: Link, value: Json) -> Json:
        if self.exact and link.wire.bounds and not link.wire.meets_bounds(value):
            raise Misfit("This breaks a bound.")
        return link.wire.encode(value, self)

    def trial(self, link: Link, value: Json) -> Json:
        """Try to encode for one branch, strictly."""
        return self._once(("encode", link, id(value)), value, lambda: self._trials.encode(link, value))

    def reading(self, link: Link, wire: Json) -> Json:
        """Try to restore by one branch."""
        return self._once(("restore", link.wire, id(wire)), wire, lambda: link.restore(wire, self))

    def _once(self, key: Hashable, value: Json, convert: Callable[[], Json]) -> Json:
        """Outcomes are kept, or nested unions would take exponential time."""
        if key not in self._outcomes:
            try:
                outcome = convert()
            except Misfit as misfit:
                outcome = misfit
            # Holding the value keeps its id from being used again.
            self._outcomes[key] = (value, outcome)
        outcome = self._outcomes[key][1]
        if isinstance(outcome, Misfit):
            raise Misfit(outcome.reason, *outcome.path)
        return outcome


@dataclass(eq=False, kw_only=True)
class ScalarWire(Wire):
    type: str

    @cached_property
    def _fits(self) -> Callable[[Json], bool]:
        return Validator({"type": self.type, **self.keywords}, formats=False).is_valid

    def outlines(self) -> list[Outline]:
        return [Outline(kind_of_type(self.type))]

    def encode(self, value: Json, run: "Conversion") -> Json:
        if run.strict and not self._fits(value):
            bounds = f" with {show(self.keywords)}" if self.keywords else ""
            raise Misfit(f"Expected {a_type(self.type)}{bounds}.")
        return value


def is_null(wire: Wire) -> bool:
    return isinstance(wire, ScalarWire) and wire.type == "null"


@dataclass(eq=False, kw_only=True)
class LiteralsWire(Wire):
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

    def encode(self, value: Json, run: "Conversion") -> Json:
        if identity(value) not in self._spelling_of:
            return misfit_or(value, run, f"Expected one of {show(self.values)}.")
        return self._spelling_of[identity(value)] if self.needs_restore else value

    def restore(self, wire: Json, run: "Conversion") -> Json:
        if identity(wire) not in self._value_of:
            raise Misfit(f"Expected one of {show(self.spellings)}.")
        return deepcopy(self._value_of[identity(wire)])


@dataclass(eq=False, kw_only=True)
class JsonText(Wire):
    """A value that no schema of this target can describe, written out inside a string."""

    kinds: tuple[str, ...]

    def reshapes(self) -> bool:
        return True

    def outlines(self) -> list[Outline]:
        return [Outline("string")]

    def encode(self, value: Json, run: "Conversion") -> Json:
        if run.strict:
            self._check_kind(value)
        return to_json(value)

    def restore(self, wire: Json, run: "Conversion") -> Json:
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
class ArrayWire(Wire):
    prefix: list[Link] = field(default_factory=list)
    tail: Link | None = None

    def links(self) -> list[Link]:
        return [*self.prefix, self.tail] if self.tail else self.prefix

    def outlines(self) -> list[Outline]:
        return [Outline("array")]

    def encode(self, value: Json, run: "Conversion") -> Json:
        if kind_of(value) != "array":
            return misfit_or(value, run, "Expected an array.")
        fewest, most = self.keywords.get("minItems", 0), self.keywords.get("maxItems", len(value))
        if run.strict and not fewest <= len(value) <= most:
            raise Misfit(f"Expected a length within {show(self.keywords)}.")
        links = self._link_for_each(value)
        return [inside(i, run.encode, link, value[i]) if link else value[i] for i, link in enumerate(links)]

    def restore(self, wire: Json, run: "Conversion") -> Json:
        if not isinstance(wire, list):
            raise Misfit("Expected an array.")
        links = self._link_for_each(wire)
        return [inside(i, link.restore, wire[i], run) if link else wire[i] for i, link in enumerate(links)]

    def trace(self, wire: Json, path: list[str], run: "Conversion") -> list[str]:
        if not path or not path[0].isdecimal() or int(path[0]) >= len(wire):
            return path
        index = int(path[0])
        link = self.prefix[index] if index < len(self.prefix) else self.tail
        return [path[0], *link.trace(wire[index], path[1:], run)] if link else path

    def _link_for_each(self, items: list[Json]) -> list[Link | None]:
        return [*self.prefix[: len(items)], *[self.tail] * (len(items) - len(self.prefix))]
