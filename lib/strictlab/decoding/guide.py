"""Tell a small model in words what a schema asks for. Given the schema itself, it tends to write that back."""

from collections.abc import Iterator

from strictlab.jsondata.values import clip, to_json
from strictlab.schema.document import Document
from strictlab.schema.phrases import a_type, requirement
from strictlab.schema.reader import read_shapes
from strictlab.schema.shapes import Array, Literals, Object, Scalar, Shape, Use, alternatives, merge_words

_MAX_DEPTH = 4
_MAX_LINES = 60


def guide_to(document: Document) -> str:
    root = document.once(read_shapes)
    lines = [f"Answer with JSON only. It is {_what(root.shape)}."]
    for line in _members(root.shape, 0):
        lines.append(clip(line, 400))
        if len(lines) > _MAX_LINES:
            break
    return "\n".join(lines)


def _members(shape: Shape, depth: int) -> Iterator[str]:
    if depth > _MAX_DEPTH:
        return
    for each in alternatives(shape):
        if isinstance(each, Object):
            for name, (use, is_required) in each.fields.items():
                yield from _member(to_json(name) if is_required else f"{to_json(name)} (optional)", use, depth)
            if each.rest:
                yield from _member("any other key" if each.fields else "each key", each.rest, depth)
        elif isinstance(each, Array):
            for use in each.uses():
                yield from _members(use.shape, depth + 1)


def _member(name: str, use: Use, depth: int) -> Iterator[str]:
    description = merge_words(use.words, use.shape.words).get("description", "")
    yield f"{'  ' * depth}- {name}: {_what(use.shape)}. {description}".rstrip()
    yield from _members(use.shape, depth + 1)


def _what(shape: Shape, *, with_items: bool = True) -> str:
    return " or ".join(dict.fromkeys(_one(each, with_items=with_items) for each in alternatives(shape)))


def _one(shape: Shape, *, with_items: bool) -> str:
    if isinstance(shape, Literals):
        return " or ".join(map(to_json, shape.values))
    if isinstance(shape, Object):
        return "an object with these keys" if shape.fields else "an object"
    if isinstance(shape, Array):
        if shape.tail and with_items:
            return f"a list, each item {_what(shape.tail.shape, with_items=False)}"
        return "a list"
    if not isinstance(shape, Scalar):
        return "any value"
    bounds = " and ".join(requirement(bound.keyword, bound.value) for bound in shape.bounds)
    return f"{a_type(shape.type)} that must {bounds}" if bounds else a_type(shape.type)
