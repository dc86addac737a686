"""Say why two sides of a comparison can never match, or give None when they can."""

from strictlab.gates.expressions import possible
from strictlab.gates.expressions.compiler import did_you_mean
from strictlab.gates.expressions.functions import FUNCTIONS
from strictlab.gates.expressions.possible import Cased, Character, Shapes, Written
from strictlab.gates.expressions.values import RuleError, Scope
from strictlab.jsondata.values import Json, show
from strictlab.schema.phrases import a_type, listed, requirement
from strictlab.schema.shapes import Literals, Scalar, Shape


def why_never_equal(left: Shapes, right: Shapes) -> str | None:
    for side, other in ((left, right), (right, left)):
        if _constants(other):
            continue
        for value in _constants(side):
            if not possible.admits(other, value) and not _is_emptiness_check(value, other):
                return f"{show(value)} is not {described(other)}. {guess(value, possible.literal_values(other))}"
        if all(isinstance(shape, Written) for shape in side):
            return None
    if not possible.overlap(left, right):
        return f"What is {described(left)} is never {described(right)}."
    if possible.kinds(left) == possible.kinds(right) == {"array"}:
        return _why_never_equal_lists(left, right)
    return None


def _why_never_equal_lists(left: Shapes, right: Shapes) -> str | None:
    """Any two lists can both be empty, so only the constants in them count."""
    first, second = possible.items(left), possible.items(right)
    if not first or not second or bool(_constants(first)) == bool(_constants(second)):
        return None
    return why_never_equal(first, second)


def why_never_in(item: Shapes, holders: Shapes) -> str | None:
    candidates = possible.keys(holders) + possible.items(holders)
    if "string" not in possible.kinds(holders):
        # An empty list is on purpose: it is a block list with nothing on it yet.
        is_empty_list = not candidates and "array" in possible.kinds(holders)
        return None if is_empty_list else why_never_equal(item, candidates)
    if candidates and not why_never_equal(item, candidates):
        return None
    if "string" not in possible.kinds(item):
        return f"Text holds only text, and never {described(item)}."
    return why_never_found(item, holders, "in")


def why_never_found(part: Shapes, texts: Shapes, test: str) -> str | None:
    for value in _constants(part):
        if isinstance(value, str) and not any(_can_hold(shape, value, test) for shape in texts):
            return f"{show(value)} is never found in what is {described(texts)}."
    return None


def _can_hold(shape: Shape, part: str, test: str) -> bool:
    if not isinstance(shape, Literals):
        return "string" in possible.kinds([shape]) and (test == "matches" or possible.fits_case(shape, part))
    texts = [value for value in shape.values if isinstance(value, str)]
    try:
        return any(part in text if test == "in" else FUNCTIONS[test](Scope({}), text, part) for text in texts)
    except RuleError:
        # A broken pattern is reported when the rule runs.
        return True


def _is_emptiness_check(value: Json, shapes: Shapes) -> bool:
    """A rule may well make sure of what the schema already rules out."""
    return value is None or (value == "" and "string" in possible.kinds(shapes))


def _constants(shapes: Shapes) -> list[Json]:
    return possible.literal_values([shape for shape in shapes if isinstance(shape, Written)])


def described(shapes: Shapes) -> str:
    values = possible.literal_values(shapes)
    phrases = [f"one of {listed(values)}"] if values else []
    for shape in shapes:
        if isinstance(shape, Cased):
            phrases.append(f"text in {shape.case} case")
        elif isinstance(shape, Character):
            phrases.append("one character")
        elif isinstance(shape, Scalar) and shape.type == "string" and shape.bounds:
            needs = [requirement(bound.keyword, bound.value) for bound in shape.bounds]
            phrases.append(f"a string that must {' and '.join(needs)}")
        elif isinstance(shape, Scalar):
            phrases.append(a_type(shape.type))
        elif not isinstance(shape, Literals):
            phrases += map(a_type, sorted(possible.kinds([shape])))
    return " or ".join(dict.fromkeys(phrases)) or "anything that can be there"


def guess(value: Json, known: list[Json]) -> str:
    texts = [each for each in known[:1_000] if isinstance(each, str)]
    if not isinstance(value, str):
        return ""
    in_another_case = [text for text in texts if text.casefold() == value.casefold()]
    return did_you_mean(in_another_case[0] if in_another_case else value, texts)
