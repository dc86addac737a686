"""Build a union of wires in its simplest form."""

from collections.abc import Hashable
from itertools import chain

from strictlab.adapting.names import TakenNames
from strictlab.codec.unions import UnionWire, admits_null
from strictlab.codec.wires import JsonText, Link, LiteralsWire, ScalarWire, Wire, is_null
from strictlab.jsondata.values import KINDS, identity
from strictlab.schema.shapes import merge_words

ANY_VALUE = "JsonValue"
"""The name of the union of all JSON types, which stays whole so that it is defined once."""


def either(links: list[Link]) -> Wire:
    """A flat union, except that a nullable union stays nested so that it can be shared."""
    if len(links) == 1:
        return links[0].wire
    others = [link for link in links if not is_null(link.wire)]
    if len(others) == 1 and not admits_null(others[0].wire):
        return UnionWire(options=links if len(links) == 2 else [others[0], Link(ScalarWire(type="null"))])
    options: dict[Hashable, Link] = {}
    texts: list[JsonText] = []
    for link in chain.from_iterable(map(_flatten, links)):
        if isinstance(link.wire, JsonText):
            texts.append(link.wire)
        else:
            options.setdefault("null" if is_null(link.wire) else link.wire, link)
    if texts:
        # One text branch serves for all, and goes last so that a value takes a typed branch if it can.
        merged = JsonText(kinds=tuple(kind for kind in KINDS if any(kind in text.kinds for text in texts)))
        for text in texts:
            merged.words = merge_words(merged.words, text.words)
        options[merged] = Link(merged)
    return UnionWire(options=list(options.values()))


def _flatten(link: Link) -> list[Link]:
    if not isinstance(link.wire, UnionWire) or link.wire.name == ANY_VALUE:
        return [link]
    first, *rest = [each for option in link.wire.options for each in _flatten(option)]
    return [Link(first.wire, merge_words(merge_words(link.words, link.wire.words), first.words)), *rest]


def merge_constants(union: UnionWire) -> None:
    """Flattening can bring single values of one type together, which then make one enum."""
    merged: dict[str, LiteralsWire] = {}
    seen: set[Hashable] = set()
    names = TakenNames()
    options = []
    for link in union.options:
        wire = link.wire
        if not isinstance(wire, LiteralsWire) or len(wire.values) > 1:
            options.append(link)
            continue
        if wire.type not in merged:
            merged[wire.type] = LiteralsWire(type=wire.type, values=[], spellings=[])
            options.append(Link(merged[wire.type]))
        enum = merged[wire.type]
        enum.words = merge_words(enum.words, merge_words(link.words, wire.words))
        [value], [spelling] = wire.values, wire.spellings
        if identity(value) not in seen:
            seen.add(identity(value))
            enum.values.append(value)
            enum.spellings.append(names.claim(spelling) if isinstance(spelling, str) else spelling)
    union.options = options
