"""Propose values that one schema may accept and the other refuse. The validators have the last word."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from strictlab.jsondata.values import Json, identity
from strictlab.schema.bounds import size_range
from strictlab.schema.examples import ONE_OF_EACH, Allowance, Maker, NoExample, as_number, number_bounds
from strictlab.schema.shapes import Anything, Array, Literals, Object, Scalar, Shape, alternatives
from strictlab.versions.changes import ShapePair

MAX_SIZE = 5_000


def candidates(site: ShapePair, allowance: Allowance, *, from_old: bool) -> Iterator[Json]:
    """Values of one schema that go to the edge of what it allows at a site, or leave the site out."""
    own, other = (site.old, site.new) if from_old else (site.new, site.old)
    for depth in (0, 2):
        with suppress(NoExample):
            if site.parent and (holder := site.parent.old if from_old else site.parent.new):
                yield _embed(site.parent, Maker(allowance).make(holder, depth), from_old, depth, allowance)
            for value in edge_values(own, other, allowance):
                yield _embed(site, value, from_old, depth, allowance)


def _embed(site: ShapePair, value: Json, from_old: bool, depth: int, allowance: Allowance) -> Json:
    maker = Maker(allowance)
    while site.parent:
        allowance.spend(1)
        holder = site.parent.old if from_old else site.parent.new
        if isinstance(holder, Object):
            value = {**maker.make(holder, depth), maker.key(holder) if site.key is None else site.key: value}
        elif isinstance(holder, Array) and isinstance(site.key, int):
            items = maker.array(holder, max(size_range(holder, "Items")[0], site.key + 1), depth)
            value = [*items[: site.key], value, *items[site.key + 1 :]]
        site = site.parent
    return value


def edge_values(own: Shape | None, other: Shape | None, allowance: Allowance) -> Iterator[Json]:
    others = alternatives(other) if other else []
    if own is None:
        yield from _of_any_type()
        return
    for shape in alternatives(own):
        if isinstance(shape, Anything):
            yield from _of_any_type()
        elif isinstance(shape, Literals):
            shared = {identity(value) for each in others if isinstance(each, Literals) for value in each.values}
            yield from [value for value in shape.values if identity(value) not in shared][:50] or shape.values[:1]
        else:
            yield Maker(allowance).make(shape)
            yield from _stretched(shape, others, allowance)


def _of_any_type() -> list[Json]:
    return [*ONE_OF_EACH.values(), 0.5, "", -(10**9), {"key": None}, [None]]


def _stretched(shape: Shape, others: list[Shape], allowance: Allowance) -> Iterator[Json]:
    if isinstance(shape, Object):
        yield from (Maker(allowance).make(shape, depth) for depth in (1, 3))
        for size in _sizes([shape, *others], "Properties"):
            filler = Maker(allowance).make(shape.rest.shape) if shape.rest else 1
            allowance.spend(size)
            keys = [Maker(allowance).key(shape, number) for number in range(size)]
            yield Maker(allowance).make(shape) | {key: allowance.pay_for(filler) for key in keys}
    elif isinstance(shape, Array):
        for size in _sizes([shape, *others], "Items"):
            yield Maker(allowance).array(shape, min(size, 500)) * (1 if size <= 500 else size // 500 + 1)
    elif isinstance(shape, Scalar) and shape.type == "string":
        maker = Maker(allowance)
        yield from (maker.text(shape, length=size) for size in _sizes([shape, *others], "Length"))
        plain = maker.text(shape)
        yield from (maker.text(shape, 1), plain[:-1] + "!", plain + " !", plain.upper())
    elif _is_a_number(shape):
        unit = number_bounds(shape).get("multipleOf", Fraction(1))
        numbers = filter(_is_a_number, (*others, shape))
        for edge in [bound for each in numbers for bound in number_bounds(each).values()] + [Fraction(0)]:
            near = edge // unit * unit
            steps = (near + unit, near - unit, edge, edge + Fraction(1, 2), edge - Fraction(1, 2))
            yield from map(as_number, (*steps, edge + Fraction(1, 10**6), edge - Fraction(1, 10**6), near + 977 * unit))
    else:
        yield Maker(allowance).make(shape, variant=1)


def _is_a_number(shape: Shape) -> bool:
    return isinstance(shape, Scalar) and shape.type in ("number", "integer")


def _sizes(shapes: list[Shape], unit: str) -> list[int]:
    edges = [edge for shape in shapes for edge in size_range(shape, unit) if edge < MAX_SIZE]
    return sorted({int(size) for edge in edges for size in (edge - 1, edge, edge + 1, edge + 2) if size >= 0})
