"""Make up values that fit a shape. Conditions such as `not` are out of sight here, so validate them."""

import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import count

from strictlab.jsondata.values import Json, exact, identity, plain, to_json
from strictlab.schema.bounds import size_range
from strictlab.schema.document import Document
from strictlab.schema.example_text import example_text, walk_pattern
from strictlab.schema.reader import read_shapes
from strictlab.schema.shapes import Anything, Array, Field, Literals, Object, Scalar, Shape, Union

MAX_PARTS = 2_000
MAX_STEPS = 50_000
CHARACTERS_PER_STEP = 20
STEPS_PER_WALK = 100
STEPS_PER_WALKED_BYTE = 10
ONE_OF_EACH: dict[str, Json] = {
    "string": "text",
    "number": 1,
    "boolean": True,
    "null": None,
    "object": {},
    "array": [],
}


class NoExample(Exception):
    """The smallest value that fits is too large to be worth making."""


class Allowance:
    """The work that is left for making values. A step is about what one part costs."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.steps = steps
        self.walks: set[tuple[str, int]] = set()
        self.usable_fields: dict[Object, dict[str, Field]] = {}

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise NoExample

    def pay_for(self, value: Json) -> Json:
        self.spend(len(to_json(value)) // CHARACTERS_PER_STEP)
        return value


def example_for(document: Document) -> Json:
    """A value that shows the optional fields too, unless only a smaller one is valid."""
    shape = read_shapes(document).shape
    if shape.rank is None:
        raise NoExample
    candidates = []
    for depth in (4, 1, 0):
        with suppress(NoExample):
            candidates.append(Maker().make(shape, depth))
    if not candidates:
        raise NoExample
    return next(filter(document.validator.is_valid, candidates), candidates[0])


class Maker:
    def __init__(self, allowance: Allowance | None = None) -> None:
        self.parts = 0
        self.allowance = allowance or Allowance()

    def make(self, shape: Shape, depth: int = 0, variant: int = 0) -> Json:
        """Optional parts are filled in for `depth` levels. Variants differ where the shape lets them."""
        self.parts += 1
        self.allowance.spend(1)
        if self.parts > MAX_PARTS or depth < -80:
            raise NoExample
        depth = min(depth, 0) if self.parts > 80 else depth
        match shape:
            case Union():
                # The option with the lowest rank is sure to end.
                options = [use.shape for use in shape.options]
                filled = [each for each in options if not (isinstance(each, Scalar) and each.type == "null")]
                chosen = filled[0] if depth > 0 and filled else min(options, key=lambda each: each.rank or 0)
                return self.make(chosen, depth, variant)
            case Literals():
                return self.allowance.pay_for(shape.values[variant % len(shape.values)])
            case Anything():
                return f"text {variant}" if variant and "string" in shape.kinds else ONE_OF_EACH[shape.kinds[0]]
            case Object():
                return self._object(shape, depth, variant)
            case Array():
                shown = max(len(shape.prefix), 1) if depth > 0 else 0
                return self.array(shape, max(size_range(shape, "Items")[0], shown), depth)
        assert isinstance(shape, Scalar)
        if shape.type == "string":
            return self.text(shape, variant)
        if shape.type in ("number", "integer"):
            return _example_number(shape, variant)
        return None if shape.type == "null" else variant % 2 == 0

    def text(self, shape: Shape, variant: int = 0, length: int | None = None) -> str:
        return str(self.allowance.pay_for(example_text(shape, variant, length, self._walk)))

    def _walk(self, pattern: str, shortest: int) -> str | None:
        """A walk is remembered, so each one is paid for once."""
        text, length = walk_pattern(pattern, shortest)
        if (pattern, shortest) not in self.allowance.walks:
            self.allowance.walks.add((pattern, shortest))
            self.allowance.spend(STEPS_PER_WALK + length * STEPS_PER_WALKED_BYTE)
        return text

    def _object(self, shape: Object, depth: int, variant: int) -> Json:
        fewest, most = size_range(shape, "Properties")
        fields = self._usable_fields(shape, fewest)
        names = [name for name, field in fields.items() if field.required]
        spare = [name for name, field in fields.items() if not field.required]
        size = int(min(most, len(shape.fields))) if depth > 0 else fewest
        wanted = set(names + spare[: max(size - len(names), 0)])
        value = {name: self.make(f.use.shape, depth - 1, variant) for name, f in fields.items() if name in wanted}
        if shape.rest:
            shown = 1 if depth > 0 and not shape.fields else 0
            for index in range(max(fewest - len(value), shown)):
                value[self.key(shape, index)] = self.make(shape.rest.shape, depth - 1)
        return value

    def _usable_fields(self, shape: Object, fewest: int) -> dict[str, Field]:
        """The required fields and the first few others. They are remembered, since an object can have thousands."""
        known = self.allowance.usable_fields
        if shape not in known:
            spare = set([name for name, field in shape.fields.items() if not field.required][: max(fewest, 12)])
            known[shape] = {name: field for name, field in shape.fields.items() if field.required or name in spare}
        return known[shape]

    def key(self, shape: Object, variant: int = 0) -> str:
        """A key that the object does not name."""
        if shape.keys:
            return str(self.make(shape.keys.shape, 0, variant))
        return next(name for number in count(variant + 1) if (name := f"key{number}") not in shape.fields)

    def array(self, shape: Array, length: int, depth: int = 0) -> list[Json]:
        uses = shape.uses()
        length = int(min(length, size_range(shape, "Items")[1], length if shape.tail else len(uses)))
        is_unique = shape.bound("uniqueItems", False)
        items = [self.make(uses[min(i, len(uses) - 1)].shape, depth - 1, i if is_unique else 0) for i in range(length)]
        return list({identity(item): item for item in items}.values()) if is_unique else items


def number_bounds(shape: Shape) -> dict[str, Fraction]:
    usable = [bound for bound in shape.bounds if abs(Decimal(bound.value).adjusted()) < 300]
    return {bound.keyword: Fraction(exact(bound.value)) for bound in usable}


def as_number(number: Fraction) -> Json:
    return int(number) if number.denominator == 1 else plain(Decimal(number.numerator) / number.denominator)


def _multiples_at(bounds: dict[str, Fraction], unit: Fraction) -> tuple[list[int], list[int]]:
    """The fewest units that each lower bound allows, and the most that each upper one does."""
    lows, highs = [], []
    for keyword, bound in bounds.items():
        match keyword:
            case "minimum":
                lows.append(math.ceil(bound / unit))
            case "exclusiveMinimum":
                lows.append(math.floor(bound / unit) + 1)
            case "maximum":
                highs.append(math.floor(bound / unit))
            case "exclusiveMaximum":
                highs.append(math.ceil(bound / unit) - 1)
    return lows, highs


def _example_number(shape: Scalar, variant: int = 0) -> Json:
    """The allowed multiple that is nearest to 1."""
    bounds = number_bounds(shape)
    unit = bounds.get("multipleOf", Fraction(1))
    unit = Fraction(unit.numerator) if shape.type == "integer" else unit
    for _ in range(1 if shape.type == "integer" or "multipleOf" in bounds else 20):
        lows, highs = _multiples_at(bounds, unit)
        steps = min([max([math.ceil(1 / unit), *lows]) + variant, *highs])
        number = steps * unit
        if all(steps >= low for low in lows):
            break
        unit /= 10
    return as_number(number)
