"""Changes to what a schema says in words, each at the place where the words are written."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from strictlab.jsondata.values import Json, identity, show
from strictlab.schema.shapes import Shape, Union, Use, Words, merge_words
from strictlab.versions.changes import Effect, Places, SchemaChange, ShapePair, change_at


class Layer(NamedTuple):
    """One of the subschemas that lead to a shape: a reference, its definition, a branch of a union."""

    pointer: str
    words: Words
    is_definition: bool = False


def layers_of(use: Use) -> dict[Shape, list[Layer]]:
    """Each alternative, with all that is said of it on the way down."""
    shape = use.shape
    own = [Layer(use.pointer, use.words), Layer(shape.node.pointer, shape.words, shape.name is not None)]
    if not isinstance(shape, Union):
        return {shape: own}
    return {each: own + below for option in shape.options for each, below in layers_of(option).items()}


def rewordings(site: ShapePair, old: list[Layer], new: list[Layer]) -> Iterator[SchemaChange]:
    """Words that only move from one layer to another are no change."""
    before, after = (reduce(merge_words, (layer.words for layer in layers)) for layers in (old, new))
    if before == after == {}:
        return
    for keyword, message in changed_words(before, after):
        found: list[tuple[Places, str]] = [((old[0].pointer, new[0].pointer), message)]
        if [layer.is_definition for layer in old] == [layer.is_definition for layer in new]:
            found = [
                ((was.pointer, now.pointer), own_message)
                for was, now in zip(old, new, strict=True)
                for own_keyword, own_message in changed_words(was.words, now.words)
                if own_keyword == keyword
            ]
        for places, text in found:
            yield change_at(places, f"{keyword} changed", Effect.WORDING, site.path, text)


def changed_words(before: Words, after: Words) -> Iterator[tuple[str, str]]:
    """Each keyword that differs, with a message."""
    for keyword in before | after:
        if keyword not in before or keyword not in after or identity(before[keyword]) != identity(after[keyword]):
            shown = [_own_part(keyword, words, other) for words, other in ((before, after), (after, before))]
            yield keyword, f"From {shown[0]} to {shown[1]}."


def _own_part(keyword: str, words: Words, other: Words) -> str:
    return show(_unshared(words[keyword], other.get(keyword))) if keyword in words else "nothing"


def _unshared(value: Json, other: Json) -> Json:
    """An object without the members that the other has too, so that a change to a long one is not cut off."""
    if not isinstance(value, dict) or not isinstance(other, dict):
        return value
    differing = [key for key in value if key not in other or identity(value[key]) != identity(other[key])]
    return {key: _unshared(value[key], other.get(key)) for key in differing}
