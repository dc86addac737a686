"""Lower objects and arrays, whose parts the builder lowers later, level by level."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.names import TakenNames, without_quotes
from strictlab.codec.objects import Member, ObjectWire, Presence
from strictlab.codec.reshapes import MORE_ITEMS, Entries, Placeholder, Positions
from strictlab.codec.wires import ArrayWire, Link, ScalarWire, Wire
from strictlab.jsondata.values import KINDS, show, to_json
from strictlab.lint.rules.common import QUOTE_OR_BREAK
from strictlab.schema.bounds import size_range
from strictlab.schema.shapes import Anything, Array, Constraint, Literals, Object, Shape, Union, Use, merge_words
from strictlab.vendors.constructs import Construct

OTHER_KEYS = "other_keys"
_AS_ITEM_COUNT = {"minProperties": "minItems", "maxProperties": "maxItems"}

LinkTo = Callable[[Use], Link]


@dataclass
class Unfilled:
    """A wire that exists, so that a loop can point at it, and the step that gives it its parts."""

    wire: Wire
    fill: Callable[[LinkTo], None]


def is_free_form(shape: Shape) -> bool:
    return isinstance(shape, Object) and not shape.fields and not shape.keys and _is_any(shape.rest)


def _is_any(use: Use | None) -> bool:
    return use is not None and isinstance(use.shape, Anything) and use.shape.kinds == KINDS


def lower_object(shape: Object, ledger: Ledger, *, is_root: bool) -> Unfilled:
    has_maps = not ledger.minds(Construct.MAP)
    if shape.rest and not shape.fields and not has_maps:
        entries = Entries()
        return Unfilled(entries, lambda link_to: _fill_entries(entries, shape, ledger, link_to))
    wire = ObjectWire()

    def fill(link_to: LinkTo) -> None:
        _fill_members(wire, shape, ledger, link_to, is_root=is_root)
        conditions = shape.conditions
        if has_maps:
            _keep_other_keys(wire, shape, ledger, link_to)
        elif ledger.target.edition > 1 and _names_every_key(shape):
            conditions = _conditions_beyond_keys(shape)
        elif shape.rest and ledger.keep_shape:
            ledger.note(ChangeKind.LOST, shape.rest.pointer, "Keys other than the named ones cannot be sent.")
        elif shape.rest:
            key, others = TakenNames(shape.fields).claim(OTHER_KEYS), Entries()
            _fill_entries(others, shape, ledger, link_to)
            wire.members.append(Member(None, key, Link(others), Presence.NEVER, shape.rest.pointer))
        elif shape.is_open:
            ledger.note(ChangeKind.CLOSED, shape.node.pointer, "Keys other than the named ones cannot be sent.")
        empty = Construct.NO_PARAMETERS if is_root and ledger.tool else Construct.EMPTY_OBJECT
        if not wire.members and ledger.minds(empty):
            _add_placeholder(wire, shape, ledger)
        ledger.apply_bounds(wire, shape.bounds)
        ledger.apply_conditions(wire, conditions)

    return Unfilled(wire, fill)


def _conditions_beyond_keys(shape: Object) -> list[Constraint]:
    return [each for each in shape.conditions if each.keyword != "propertyNames"]


def _names_every_key(shape: Object) -> bool:
    """As in a record whose keys are an enum, and all required."""
    keys = shape.keys.shape if shape.keys else None
    return isinstance(keys, Literals) and set(keys.values) == shape.fields.keys()


def _fill_members(wire: ObjectWire, shape: Object, ledger: Ledger, link_to: LinkTo, *, is_root: bool) -> None:
    keys = TakenNames(shape.fields)
    key_rule = ledger.target.tool_key if is_root and ledger.tool else None
    minds_quotes = ledger.minds(Construct.QUOTE_IN_KEY)
    for name, (use, required) in shape.fields.items():
        key = name
        if key_rule and not key_rule.allows(name):
            key = re.sub(r"^(?=\d|$)|[^A-Za-z0-9_]", "_", name)[:58]
        elif minds_quotes and QUOTE_OR_BREAK.search(name):
            key = without_quotes(name, ledger.target.edition)
        if key != name:
            key = keys.claim(key)
            ledger.reshape(use.pointer, f"Travels under the name {show(key)}.", f"the name {show(name)}")
        link = link_to(use)
        if key != name:
            link.words = merge_words(link.words, {"description": f"This key stands for {to_json(name)}."})
        member = Member(name, key, link, Presence.NEVER if required else Presence.OMITTED, use.pointer)
        # A condition such as dependentRequired can tell absent from null, whatever the default is.
        if not required and not shape.conditions and not shape.bounds:
            member.null_means_absent = merge_words(use.words, use.shape.words).get("default", 0) is None
        wire.members.append(member)


def _keep_other_keys(wire: ObjectWire, shape: Object, ledger: Ledger, link_to: LinkTo) -> None:
    wire.others = link_to(shape.rest) if shape.rest and not _is_any(shape.rest) else bool(shape.rest or shape.is_open)
    if not shape.keys:
        return
    for bound in shape.keys.shape.bounds:
        if "/patternProperties/" in bound.pointer:
            ledger.describe(wire, bound.pointer, f"Other keys must match the pattern {bound.value}.")


def _fill_entries(entries: Entries, shape: Object, ledger: Ledger, link_to: LinkTo) -> None:
    assert shape.rest
    what = f"Its other keys travel in {OTHER_KEYS}," if shape.fields else "The map travels"
    ledger.reshape(shape.node.pointer, f"{what} as a list of entries with a key and a value.", "a map")
    key = link_to(shape.keys) if shape.keys else Link(ScalarWire(type="string"))
    parts = {"key": key, "value": link_to(shape.rest)}
    entries.tail = Link(
        ObjectWire(members=[Member(n, n, link, Presence.NEVER, shape.rest.pointer) for n, link in parts.items()])
    )
    entries.say("Any further keys, each once." if shape.fields else "A map: list each key once.")
    if not shape.fields:
        counts = [bound._replace(keyword=_AS_ITEM_COUNT[bound.keyword]) for bound in shape.bounds]
        ledger.apply_bounds(entries, counts)
        ledger.apply_conditions(entries, _conditions_beyond_keys(shape) if shape.keys else shape.conditions)


def _add_placeholder(wire: ObjectWire, shape: Object, ledger: Ledger) -> None:
    message = "The object has no properties, so it travels with a placeholder."
    ledger.reshape(shape.node.pointer, message, "an object with no properties")
    placeholder = Placeholder(type="string", values=[{}], spellings=["none"])
    wire.members.append(Member(None, "properties", Link(placeholder), Presence.NEVER, shape.node.pointer))


def lower_array(shape: Array, ledger: Ledger) -> Unfilled:
    if shape.prefix and not ledger.takes("prefixItems") and not ledger.keep_shape:
        positions = Positions()
        return Unfilled(positions, lambda link_to: _fill_positions(positions, shape, ledger, link_to))
    items = ArrayWire()

    def fill(link_to: LinkTo) -> None:
        bounds = list(shape.bounds)
        if not shape.tail and len(shape.prefix) < size_range(shape, "Items")[1]:
            bounds = [bound for bound in bounds if bound.keyword != "maxItems"]
            bounds.append(Constraint("maxItems", len(shape.prefix), shape.node.pointer))
        if shape.prefix and ledger.takes("prefixItems"):
            items.prefix = [link_to(use) for use in shape.prefix]
            items.tail = link_to(shape.tail) if shape.tail and not _is_any(shape.tail) else None
        elif shape.prefix:
            options = [use for use in shape.uses() if use is not shape.tail or not _is_any(use)]
            items.tail = link_to(Use(Union(node=shape.node, options=options), {}, shape.node.pointer))
            ledger.note(ChangeKind.LOST, shape.node.pointer, "Each position of the tuple takes the type of any.")
        else:
            items.tail = link_to(shape.tail) if shape.tail else Link(ScalarWire(type="null"))
        ledger.apply_bounds(items, bounds)
        ledger.apply_conditions(items, shape.conditions)

    return Unfilled(items, fill)


def _fill_positions(wire: Positions, shape: Array, ledger: Ledger, link_to: LinkTo) -> None:
    ledger.reshape(shape.node.pointer, "The tuple travels as an object with a key for each position.", "a tuple")
    length, fewest = len(shape.prefix), size_range(shape, "Items")[0]
    for index, use in enumerate(shape.prefix):
        key, presence = f"item_{index + 1}", Presence.NEVER if index < fewest else Presence.OMITTED
        wire.members.append(Member(key, key, link_to(use), presence, use.pointer))
    wire.say("A tuple: fill its positions in order.")
    counts = [bound for bound in shape.bounds if bound.keyword != "uniqueItems"]
    if shape.tail:
        more = ArrayWire(tail=link_to(shape.tail))
        ledger.apply_bounds(more, [each._replace(value=each.value - length) for each in counts if each.value > length])
        wire.members.append(Member(MORE_ITEMS, MORE_ITEMS, Link(more), Presence.NEVER, shape.tail.pointer))
    ledger.apply_bounds(wire, [bound for bound in shape.bounds if bound not in counts])
    ledger.apply_conditions(wire, shape.conditions)
