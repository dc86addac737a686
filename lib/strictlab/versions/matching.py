"""Work out which branch of an old union became which branch of a new one."""

from collections.abc import Callable, Hashable

from strictlab.jsondata.values import Json, identity, show
from strictlab.schema.outlines import kinds_of, outlines_of
from strictlab.schema.phrases import a_type, listed
from strictlab.schema.shapes import Anything, Array, Literals, Object, Scalar, Shape

MAX_SCORED_PAIRS = 10_000


def match(olds: list[Shape], news: list[Shape], signature: Callable[[Shape], Hashable]) -> list[tuple[Shape, Shape]]:
    """Branches with the same tags and keys pair off at once. The rest go by likeness."""
    waiting: dict[Hashable, list[Shape]] = {}
    for shape in reversed(news):
        waiting.setdefault(signature(shape), []).append(shape)
    pairs = {old: alike.pop() for old in olds if (alike := waiting.get(signature(old)))}
    olds, news = [old for old in olds if old not in pairs], [new for alike in waiting.values() for new in alike]
    scored = [(old, new) for old in olds for new in news] if len(olds) * len(news) <= MAX_SCORED_PAIRS else []
    taken = set()
    for old, new in sorted(scored, key=lambda pair: -_likeness(*pair)):
        if old not in pairs and new not in taken and not set(kinds_of(old)).isdisjoint(kinds_of(new)):
            pairs[old] = new
            taken.add(new)
    return list(pairs.items())


def signature_of(shape: Shape) -> Hashable:
    if isinstance(shape, Object):
        return frozenset(outlines_of(shape)[0].tags.items()), frozenset(shape.fields)
    if isinstance(shape, Literals):
        return frozenset(map(identity, shape.values))
    return sort_of(shape)


def sort_of(shape: Shape) -> str:
    return shape.type if isinstance(shape, Scalar) else type(shape).__name__


def _likeness(old: Shape, new: Shape) -> float:
    if not isinstance(old, Object) or not isinstance(new, Object):
        return type(old) is type(new)
    tags = [outlines_of(shape)[0].tags for shape in (old, new)]
    same_tags = sum(values == tags[1].get(key) for key, values in tags[0].items())
    return 1 + same_tags + len(old.fields.keys() & new.fields.keys()) / (len(old.fields | new.fields) or 1)


def breadth(shape: Shape) -> int:
    """A higher number for a shape that tends to take more values."""
    if isinstance(shape, Literals):
        return 0
    if isinstance(shape, Anything):
        return len(shape.kinds) + 2
    return 1 if sort_of(shape) == "integer" else 2


def name_of(shape: Shape) -> str:
    if isinstance(shape, Literals):
        return f"one of {listed(shape.values)}"
    if isinstance(shape, Object) and (tags := outlines_of(shape)[0].tags):
        key, values = next(iter(tags.items()))
        tag: Json = min(values, key=str)
        return f"an object whose {key} is {show(tag)}" if len(values) == 1 and isinstance(tag, str) else "an object"
    if isinstance(shape, Scalar):
        return a_type(shape.type)
    return {Anything: "any value", Object: "an object", Array: "an array"}.get(type(shape), "a union")
