"""The keywords of a schema that no validator will act on."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from strictlab.jsondata.values import Json, kind_of, kind_of_type, show
from strictlab.schema.drafts import Draft
from strictlab.schema.keywords import APPLIES_TO, CONSTRAINING, SAME_VALUE, STANDARD, TYPES, UNIONS
from strictlab.schema.nodes import Node
from strictlab.schema.phrases import a_type
from strictlab.schema.validation import KNOWN_FORMATS

# The constraints of Ajv's plug-ins, draft-03, Pydantic and form libraries.
_FOREIGN = frozenset(
    "formatMinimum formatMaximum formatExclusiveMinimum formatExclusiveMaximum range exclusiveRange regexp "
    "uniqueItemProperties allRequired anyRequired oneRequired patternRequired prohibited deepProperties deepRequired "
    "divisibleBy disallow extends requires maxDecimal ge gt le lt max_digits decimal_places "
    "min max minValue maxValue length regex unique choices allowedValues".split()
)
_PARTNERS = {
    "then": ("if",),
    "else": ("if",),
    "if": ("then", "else"),
    "minContains": ("contains",),
    "maxContains": ("contains",),
}
_CLOSING = ("additionalProperties", "unevaluatedProperties")
_SIZED_INTEGER = re.compile(r"(u?)int(8|16|32|64)")


class Ignored(NamedTuple):
    pointer: str
    reason: str

    @property
    def sentence(self) -> str:
        return f"The schema's {self.pointer} is not enforced: {self.reason}."


def all_ignored(nodes: Collection[Node], draft: Draft) -> list[Ignored]:
    return [*without_effect(nodes, draft), *(each for node in nodes for each in misspelt(node))]


def without_effect(nodes: Collection[Node], draft: Draft) -> list[Ignored]:
    """All but the misspellings, with one reason for each keyword."""
    found = {each.pointer: each for each in switched_off(nodes, draft)}
    schemas = {node.pointer for node in nodes}
    for node in nodes:
        for keyword, value in node.keywords.items():
            if keyword in STANDARD:
                reason = _why_idle(node, keyword, value)
            else:
                reason = None if node.at(keyword) in schemas else _why_unknown(node, keyword, value)
            if reason:
                found.setdefault(node.at(keyword), Ignored(node.at(keyword), reason))
        for each in _taken_for_properties(node):
            found.setdefault(each.pointer, each)
    return list(found.values())


def switched_off(nodes: Iterable[Node], draft: Draft) -> Iterator[Ignored]:
    """The constraints that another draft would apply and this one does not."""
    for node in nodes:
        is_muted = draft.mutes(node.keywords)
        for keyword in node.keywords:
            if not draft.has(keyword):
                yield Ignored(node.at(keyword), f"{draft} has no keyword {keyword}")
            elif is_muted and (keyword in CONSTRAINING or keyword in SAME_VALUE):
                yield Ignored(node.at(keyword), f"{draft} ignores {keyword} beside $ref")


def misspelt(node: Node) -> Iterator[Ignored]:
    for keyword in node.written:
        if keyword not in STANDARD and (guess := _meant_keyword(keyword)):
            yield Ignored(node.at(keyword), f"{show(keyword)} is no keyword, but {show(guess)} is")


@lru_cache(maxsize=1_024)
def _meant_keyword(keyword: str) -> str | None:
    if keyword.startswith("x-") or keyword == "example" or keyword in _FOREIGN:
        return None
    return next(iter(get_close_matches(keyword, STANDARD, n=1, cutoff=0.8)), None)


def _why_idle(node: Node, keyword: str, value: Json) -> str | None:
    """Why a standard keyword can refuse nothing here."""
    if keyword == "format" and value not in KNOWN_FORMATS:
        return _why_no_format(node, value)
    if keyword in APPLIES_TO and (kinds := _kinds(node)) and APPLIES_TO[keyword] not in kinds:
        is_for, is_here = a_type(APPLIES_TO[keyword]), " or ".join(map(a_type, sorted(kinds)))
        return None if _asks_nothing(keyword, value, kinds) else f"{keyword} is for {is_for}, but this is {is_here}"
    if keyword in _PARTNERS and node.keywords.keys().isdisjoint(_PARTNERS[keyword]):
        return f"{keyword} does nothing without {' or '.join(_PARTNERS[keyword])} beside it"
    if keyword == "additionalItems" and isinstance(value, dict) and value and "items" not in node.many:
        return "additionalItems does nothing unless items is a list"
    return None


def _kinds(node: Node) -> set[str]:
    """The types that a value here can have. Empty when neither the node nor what it points to says."""
    if own := _declared_kinds(node):
        return own
    for keyword in UNIONS:
        branches = [_declared_kinds(branch) for branch in node.many.get(keyword, ())]
        if branches and all(branches):
            return set().union(*branches)
    return next(filter(None, map(_declared_kinds, node.many.get("allOf", ()))), set())


def _declared_kinds(node: Node) -> set[str]:
    for each in filter(None, (node, node.ref)):
        if kinds := set(map(kind_of_type, each.types)) or set(map(kind_of, each.literals or ())):
            return kinds
    return set()


def _asks_nothing(keyword: str, value: Json, kinds: set[str]) -> bool:
    """Generators write these on every schema, whatever its type."""
    if keyword in (*_CLOSING, "additionalItems") and isinstance(value, bool):
        return value or "array" not in kinds
    return value is False or value in ([], {}) or (keyword.startswith("min") and value == 0 and keyword != "minimum")


def _why_no_format(node: Node, name: str) -> str | None:
    if size := _SIZED_INTEGER.fullmatch(name):
        return _why_unsized(node, name, is_signed=not size[1], bits=int(size[2]))
    kinds = _kinds(node)
    if not name or (kinds and "string" not in kinds):
        return None
    return f"{show(name)} is no standard format{_meant_format(name)}"


@lru_cache(maxsize=256)
def _meant_format(name: str) -> str:
    guesses = get_close_matches(name, KNOWN_FORMATS, n=1, cutoff=0.8)
    return f", but {show(guesses[0])} is" if guesses else ""


def _why_unsized(node: Node, name: str, *, is_signed: bool, bits: int) -> str | None:
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if is_signed else (0, 2**bits - 1)
    if "string" in node.types:
        return f"{show(name)} is no standard format"
    # Generators call any integer int64, so its 19 digits are no limit that someone chose.
    is_any_size = bits == 64
    has_floor = (is_any_size and is_signed) or _bound(node, "minimum", "exclusiveMinimum", low - 1) >= low
    has_ceiling = is_any_size or _bound(node, "maximum", "exclusiveMaximum", high + 1) <= high
    if node.literals or (has_floor and has_ceiling):
        return None
    return f"{show(name)} is no standard format, so it takes a minimum of {low} and a maximum of {high} to hold to it"


def _bound(node: Node, inclusive: str, exclusive: str, default: int) -> Json:
    return node.keywords.get(inclusive, node.keywords.get(exclusive, default))


def _why_unknown(node: Node, keyword: str, value: Json) -> str | None:
    if keyword in _FOREIGN and value is not False and value is not None:
        return f"{keyword} is no keyword of standard JSON Schema"
    is_an_object = "object" in node.types or "properties" in node.keywords
    is_a_note = keyword.startswith(("x-", "_", "$", "@")) or keyword == "example"
    if is_an_object and not is_a_note and _looks_like_a_schema(value) and not _meant_keyword(keyword):
        return f"{show(keyword)} looks like a property, but is outside properties"
    return None


def _looks_like_a_schema(value: Json) -> bool:
    if not isinstance(value, dict):
        return False
    declared = value.get("type")
    names = declared if isinstance(declared, list) else [declared]
    return any(name in TYPES for name in names) or not value.keys().isdisjoint(["$ref", "enum", "const", *UNIONS])


def _taken_for_properties(node: Node) -> Iterator[Ignored]:
    for keyword in (*_CLOSING, "required"):
        member = node.properties.get(keyword)
        if member and (member.boolean is False or (member.boolean and keyword == "required")):
            yield Ignored(member.pointer, f"{keyword} is inside properties, where it is only the name of a property")
