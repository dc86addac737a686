"""Follow an error's path through a schema, which need not be valid."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.keywords import HOLD_NAMED, UNIONS
from strictlab.vendors.messages import Nth, PropertyStep, Step

_MOST_DETOURS = 50


class Reached(NamedTuple):
    pointer: str
    is_whole: bool
    """Whether every property that the path names was found."""


def letters(keyword: str) -> str:
    """What is the same in every spelling of a keyword, such as any_of and anyOf."""
    return "".join(filter(str.isalnum, keyword)).lower()


def as_pointer(steps: Sequence[Step]) -> str | None:
    """The path as it reads with no schema at hand. One that counts properties cannot be read so."""
    words: list[str] = []
    for step in steps:
        if isinstance(step, Nth):
            return None
        if isinstance(step, PropertyStep):
            words += ["properties", step.name]
        else:
            words.append("anyOf" if step == "any_of" else step)
    return pointers.join(words)


def follow(schema: Json, steps: Sequence[Step]) -> Reached:
    """An SDK may have written out references, or added or removed a union, so the path need not fit exactly."""
    pointer, rest = "", list(steps)
    while rest:
        step = rest[0]
        if isinstance(step, PropertyStep):
            found, used = _member(schema, pointer, "properties", rest)
            found = found or _keyword(schema, pointer, step.name)
            if found is None:
                return Reached(pointer, is_whole=False)
        elif len(rest) > 1 and (step in HOLD_NAMED or step == "defs"):
            found, used = _member(schema, pointer, str(step), rest[1:])
            if found is None:
                return Reached(pointer, is_whole=False)
            used += 1
        else:
            found, used = _keyword(schema, pointer, str(step)), 1
        pointer, rest = found or pointer, rest[used:]
    return Reached(pointer, is_whole=True)


def _member(schema: Json, pointer: str, keyword: str, steps: Sequence[Step]) -> tuple[str | None, int]:
    """The named subschema that the steps start with, and how many of them that takes: a name can hold dots."""
    for place in _around(schema, pointer):
        holder = _key(schema, place, keyword)
        members = pointers.resolve(schema, holder) if holder else None
        if not holder or not isinstance(members, dict):
            continue
        if isinstance(steps[0], Nth):
            if steps[0].position < len(members):
                return pointers.child(holder, list(members)[steps[0].position]), 1
            continue
        names = {name.replace(" ", ""): name for name in members}
        words = [step.name if isinstance(step, PropertyStep) else str(step) for step in steps[:5]]
        for used in range(1, len(words) + 1):
            word = ".".join(words[:used])
            name = word if word in members else names.get(word.replace(" ", ""))
            if name is not None:
                return pointers.child(holder, name), used
    return None, 1


def _keyword(schema: Json, pointer: str, word: str) -> str | None:
    value = pointers.resolve(schema, pointer)
    if isinstance(value, list):
        is_there = word.isdecimal() and len(word) < 10 and int(word) < len(value)
        is_a_type = pointer.endswith("/type")
        return pointers.child(pointer, int(word)) if is_there and not is_a_type else None
    for place in _around(schema, pointer, into_items=False):
        found = _key(schema, place, word)
        if not found and letters(word) == "anyof":
            found = _key(schema, place, "oneOf")
        if found:
            return found
    return None


def _key(schema: Json, pointer: str, keyword: str) -> str | None:
    value = pointers.resolve(schema, pointer)
    if not isinstance(value, dict):
        return None
    return next((pointers.child(pointer, key) for key in value if letters(key) == letters(keyword)), None)


def _around(schema: Json, pointer: str, *, into_items: bool = True) -> list[str]:
    """A subschema, and then those that an SDK may have put in its place."""
    places = [pointer]
    for place in places:
        value = pointers.resolve(schema, place)
        if not isinstance(value, dict) or len(places) > _MOST_DETOURS:
            continue
        if (target := referred_to(schema, place)) is not None and target not in places:
            places.append(target)
        for keyword in (*UNIONS, "allOf"):
            if isinstance(value.get(keyword), list):
                places += [f"{place}/{keyword}/{number}" for number in range(len(value[keyword]))]
        if into_items and "items" in value:
            places.append(f"{place}/items")
    return places


def referred_to(schema: Json, pointer: str) -> str | None:
    """Where the $ref of the subschema at a pointer leads, if it has one that leads anywhere."""
    with suppress(LookupError, ValueError):
        address = pointers.resolve(schema, f"{pointer}/$ref")
        if isinstance(address, str) and (address == "#" or address.startswith("#/")):
            pointers.resolve(schema, address[1:])
            return address[1:]
    return None


def field_of(pointer: str) -> str:
    """The pointer of the innermost property or definition that holds a place."""
    steps, end, position = pointers.split(pointer), 0, 0
    while position < len(steps) - 1:
        if steps[position] in HOLD_NAMED:
            position += 1
            end = position + 1
        position += 1
    return pointers.join(steps[:end])
