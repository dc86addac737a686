"""Shapes: what the values of a schema look like, with references and `allOf` already applied.

A shape accepts every value that its schema does, apart from keys that the schema never names on an
object that lists its properties. Shapes form a graph, which has loops where the schema is recursive.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from strictlab.jsondata.values import KINDS, Json
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import WORDS
from strictlab.schema.nodes import Node

Words: TypeAlias = dict[str, Any]
"""Title, description, default and examples."""


class Constraint(NamedTuple):
    keyword: str
    value: Json
    pointer: str


@dataclass(eq=False, kw_only=True, slots=True)
class Shape:
    node: Node
    name: str | None = None
    words: Words = field(default_factory=dict)
    bounds: list[Constraint] = field(default_factory=list)
    conditions: list[Constraint] = field(default_factory=list)
    """Constraints that no shape can express, such as `not` and `if`."""
    impossible: tuple[str, ...] = ()
    """The pointers of the parts that were taken out because their keywords contradict each other."""
    rank: int | None = None
    """None when no value fits. Otherwise some value fits whose parts all have lower ranks."""

    def uses(self) -> list["Use"]:
        return []

    def bound(self, keyword: str, default: Json = None) -> Json:
        return next((bound.value for bound in self.bounds if bound.keyword == keyword), default)


class Use(NamedTuple):
    """A shape at one place, with the words that the schema has for it there."""

    shape: Shape
    words: Words
    pointer: str


class Field(NamedTuple):
    use: Use
    required: bool


@dataclass(eq=False, kw_only=True, slots=True)
class Scalar(Shape):
    type: str


@dataclass(eq=False, kw_only=True, slots=True)
class Literals(Shape):
    values: list[Json]
    pointer: str


@dataclass(eq=False, kw_only=True, slots=True)
class Anything(Shape):
    kinds: tuple[str, ...] = KINDS


@dataclass(eq=False, kw_only=True, slots=True)
class Object(Shape):
    fields: dict[str, Field] = field(default_factory=dict)
    rest: Use | None = None
    """The values under keys that have no name. A map has this and no fields."""
    keys: Use | None = None
    """What those keys look like, when the schema says."""
    is_open: bool = True
    """Whether the schema accepts keys that it does not describe."""

    def uses(self) -> list[Use]:
        return [each.use for each in self.fields.values()] + [use for use in (self.rest, self.keys) if use]


@dataclass(eq=False, kw_only=True, slots=True)
class Array(Shape):
    prefix: list[Use] = field(default_factory=list)
    tail: Use | None = None

    def uses(self) -> list[Use]:
        return [*self.prefix, self.tail] if self.tail else self.prefix


@dataclass(eq=False, kw_only=True, slots=True)
class Union(Shape):
    options: list[Use] = field(default_factory=list)
    exclusive_at: str | None = None
    """The pointer of the `oneOf` that this comes from."""
    tag: str | None = None
    """The key that a `discriminator` says tells the options apart."""

    def uses(self) -> list[Use]:
        return self.options


def alternatives(shape: Shape) -> list[Shape]:
    """The shapes that are not unions, one of which a value must fit."""
    if not isinstance(shape, Union):
        return [shape]
    return list(dict.fromkeys(each for option in shape.options for each in alternatives(option.shape)))


def reachable(root: Shape) -> DepthFirst[Shape]:
    return DepthFirst([root], lambda shape: [use.shape for use in shape.uses()])


def words_of(nodes: list[Node]) -> Words:
    words: Words = {}
    for node in nodes:
        own = {keyword: node.keywords[keyword] for keyword in WORDS if keyword in node.keywords}
        words = merge_words(words, own)
    return words


def merge_words(outer: Words, inner: Words) -> Words:
    """Descriptions add up. For the rest, the outer word wins."""
    if not outer or not inner:
        return outer or inner
    merged = {**inner, **outer}
    first, second = str(outer.get("description", "")), str(inner.get("description", ""))
    if second not in first:
        merged["description"] = second if first in second else f"{first}\n{second}"
    return merged
