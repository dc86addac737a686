"""Which of a grammar's shapes apply at a place in a value, and how a number that fits them must be spelt."""

from decimal import Decimal
from functools import lru_cache

from strictlab.decoding.grammar import EngineStopped, Grammar, Masker, Whitespace, grammar_for
from strictlab.decoding.intent import spell
from strictlab.decoding.vocabulary import embedded
from strictlab.jsondata.syntax import parse
from strictlab.jsondata.values import Json, identity, kind_of, to_json
from strictlab.schema.document import load
from strictlab.schema.navigation import step
from strictlab.schema.shapes import Anything, Literals, Object, Scalar, Shape, alternatives
from strictlab.schema.validation import Validator

Path = tuple[str | int, ...]
MAX_ZEROS = 20


def shapes_at(root: list[Shape], value: Json, path: Path) -> list[Shape]:
    """The shapes at a path, less the branches that the keys and tags before it have ruled out."""
    shapes = root
    for key in path:
        shapes = step(_branches_left(shapes, value, key), key)
        if isinstance(value, list) and isinstance(key, int):
            value = value[key] if key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return _branches_left(shapes, value, None)


def _branches_left(shapes: list[Shape], value: Json, current: str | int | None) -> list[Shape]:
    if len(shapes) < 2 or not isinstance(value, dict):
        return shapes
    left = shapes
    for key, item in value.items():
        if key == current:
            break
        left = [shape for shape in left if _can_hold(shape, key, item)] or left
    return left


def _can_hold(shape: Shape, key: str, item: Json) -> bool:
    if not isinstance(shape, Object):
        return False
    if key not in shape.fields:
        return shape.is_open or shape.rest is not None
    return isinstance(item, (dict, list)) or fits(item, alternatives(shape.fields[key].use.shape))


def fits(scalar: Json, shapes: list[Shape]) -> bool:
    return any(_fits(scalar, shape) for shape in shapes)


def _fits(scalar: Json, shape: Shape) -> bool:
    if isinstance(shape, Literals):
        return identity(scalar) in map(identity, shape.values)
    if isinstance(shape, Anything):
        return kind_of(scalar) in shape.kinds
    if not isinstance(shape, Scalar):
        return False
    rules = [{"type": shape.type}, *({bound.keyword: bound.value} for bound in shape.bounds)]
    return all(Validator(rule).is_valid(scalar) for rule in rules)


def respelt(number: Json, shapes: list[Shape]) -> Json:
    """The same number, in a spelling that the engine takes: under a maximum of 0.99 it refuses 0.9, but not 0.90."""
    for shape in shapes:
        if isinstance(shape, Scalar) and shape.type == "number" and shape.bounds:
            spelling = _spelling(shape, spell(number))
            if spelling:
                return number if spelling == spell(number) else Decimal(spelling)
    return number


@lru_cache(maxsize=1_024)
def _spelling(shape: Scalar, text: str) -> str:
    """It is empty if the engine takes no spelling of this number."""
    whole, _, fraction = text.lower().partition(".")
    if "e" in whole + fraction:
        return ""
    whole = "0" if Decimal(text) == 0 else whole
    padded = [f"{whole}.{fraction.rstrip('0')}{'0' * zeros}".rstrip(".") for zeros in range(MAX_ZEROS)]
    try:
        masker = Masker(_number_grammar(to_json({bound.keyword: bound.value for bound in shape.bounds})), embedded())
        return next((each for each in [text, *padded] if masker.can_end_after(each.encode())), "")
    except EngineStopped:
        return ""


@lru_cache(maxsize=256)
def _number_grammar(bounds: str) -> Grammar:
    return grammar_for(load({"type": "number", **parse(bounds)}), Whitespace.COMPACT)
