"""Outlines: the little that it takes to tell the branches of a union apart."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from strictlab.jsondata.values import Json, identity, kind_of, kind_of_type
from strictlab.schema.shapes import Anything, Literals, Object, Scalar, Shape, Use, alternatives

MAX_COMPARED = 300


class Outline(NamedTuple):
    kind: str
    values: frozenset[Hashable] | None = None
    required: frozenset[str] = frozenset()
    allowed: frozenset[str] | None = None
    tags: Mapping[str, frozenset[Hashable]] = {}
    """The keys that can hold only listed values."""

    def resembles(self, value: Json) -> bool:
        """Whether the value has this kind and these tags."""
        if kind_of(value) != self.kind:
            return False
        return all(identity(value[key]) in values for key, values in self.tags.items() if key in value)

    def matches(self, value: Json) -> bool:
        if not self.resembles(value):
            return False
        if self.kind != "object":
            return self.values is None or identity(value) in self.values
        return self.required <= value.keys() and (self.allowed is None or value.keys() <= self.allowed)

    def overlaps(self, other: "Outline") -> bool:
        if self.kind != other.kind:
            return False
        if self.values is not None and other.values is not None:
            return not self.values.isdisjoint(other.values)
        for one, another in ((self, other), (other, self)):
            if another.allowed is not None and not one.required <= another.allowed:
                return False
        shared = (self.required | other.required) & self.tags.keys() & other.tags.keys()
        return not any(self.tags[key].isdisjoint(other.tags[key]) for key in shared)


def literal_outlines(values: Sequence[Json]) -> list[Outline]:
    kinds = dict.fromkeys(map(kind_of, values))
    return [Outline(kind, frozenset(identity(v) for v in values if kind_of(v) == kind)) for kind in kinds]


def listed_values(outlines: Sequence[Outline]) -> frozenset[Hashable] | None:
    """Every value that fits, when they can all be listed."""
    lists = [frozenset([None]) if outline.kind == "null" else outline.values for outline in outlines]
    return None if None in lists else frozenset().union(*filter(None, lists))


def outlines_of(shape: Shape, *, with_tags: bool = True) -> list[Outline]:
    found: list[Outline] = []
    for each in alternatives(shape):
        if isinstance(each, Literals):
            found += literal_outlines(each.values)
        elif isinstance(each, Anything):
            found += map(Outline, each.kinds)
        elif isinstance(each, Object) and with_tags:
            found.append(_object_outline(each))
        elif isinstance(each, Scalar):
            found.append(Outline(kind_of_type(each.type)))
        else:
            found.append(Outline("object" if isinstance(each, Object) else "array"))
    return found


def kinds_of(shape: Shape) -> tuple[str, ...]:
    return tuple(dict.fromkeys(outline.kind for outline in outlines_of(shape, with_tags=False)))


def _object_outline(shape: Object) -> Outline:
    tags = {
        name: values
        for name, field in shape.fields.items()
        if (values := listed_values(outlines_of(field.use.shape, with_tags=False)))
    }
    required = frozenset(name for name, field in shape.fields.items() if field.required)
    allowed = None if shape.is_open or shape.rest else frozenset(shape.fields)
    return Outline("object", None, required, allowed, tags)


def overlapping_pairs(branches: Sequence[Sequence[Outline]]) -> list[tuple[int, int]] | None:
    """The pairs of branches that one value might both fit. None when there are too many to compare."""
    if _has_discriminator(branches):
        return []
    if len(branches) > MAX_COMPARED:
        return None
    return [
        (first, second)
        for first, second in combinations(range(len(branches)), 2)
        if any(one.overlaps(another) for one in branches[first] for another in branches[second])
    ]


def are_disjoint(options: Sequence[Use]) -> bool:
    """Whether it is certain that no value fits two branches of a union."""
    return overlapping_pairs([outlines_of(use.shape) for use in options]) == []


def _has_discriminator(branches: Sequence[Sequence[Outline]]) -> bool:
    objects = [outline for branch in branches for outline in branch if outline.kind != "null"]
    nulls = sum(map(len, branches)) - len(objects)
    if nulls > 1 or len(objects) < 2:
        return False
    for key in objects[0].tags:
        if all(key in outline.tags and key in outline.required for outline in objects):
            values = [value for outline in objects for value in outline.tags[key]]
            if len(values) == len(set(values)):
                return True
    return False
