"""Lower objects and arrays, whose parts the builder lowers later, level by level."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from strictlab.jsondata.values import KINDS, show
from strictlab.lint.detectors import QUOTE_OR_BREAK
from strictlab.lowering.changes import ChangeKind
from strictlab.lowering.dialect import Dialect
from strictlab.lowering.literals import unique, without_quotes
from strictlab.lowering.records import Member, Presence, Record
from strictlab.lowering.reshapes import MORE_ITEMS, Entries, Positions
from strictlab.lowering.wires import Choice, Encoding, Items, Leaf, Link, Wire
from strictlab.schema.bounds import size_range
from strictlab.schema.shapes import Anything, Array, Constraint, Object, Shape, Union, Use, merge_words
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


def lower_object(shape: Object, dialect: Dialect, *, is_root: bool) -> Unfilled:
    has_maps = not dialect.minds(Construct.MAP)
    if shape.rest and not shape.fields and not has_maps:
        entries = Entries()
        return Unfilled(entries, lambda link_to: _fill_entries(entries, shape, dialect, link_to))
    record = Record()

    def fill(link_to: LinkTo) -> None:
        _fill_members(record, shape, dialect, link_to, is_root=is_root)
        conditions = shape.conditions
        if has_maps:
            _keep_other_keys(record, shape, dialect, link_to)
        elif shape.rest and dialect.keep_shape:
            dialect.note(ChangeKind.LOST, shape.rest.pointer, "Keys other than the named ones cannot be sent.")
        elif shape.rest:
            key, others = unique(OTHER_KEYS, shape.fields), Entries()
            _fill_entries(others, shape, dialect, link_to)
            record.members.append(Member(None, key, Link(others), Presence.NEVER, shape.rest.pointer))
        elif shape.is_open:
            dialect.note(ChangeKind.CLOSED, shape.node.pointer, "Keys other than the named ones cannot be sent.")
        if not record.members and dialect.minds(Construct.EMPTY_OBJECT):
            _add_placeholder(record, shape, dialect)
        dialect.apply_bounds(record, shape.bounds)
        dialect.apply_conditions(record, conditions)

    return Unfilled(record, fill)


def _fill_members(record: Record, shape: Object, dialect: Dialect, link_to: LinkTo, *, is_root: bool) -> None:
    taken = set(shape.fields)
    key_rule = dialect.target.tool_key if is_root and dialect.tool else None
    minds_quotes = dialect.minds(Construct.QUOTE_IN_KEY)
    for name, (use, required) in shape.fields.items():
        key = name
        if key_rule and not key_rule.allows(name):
            key = re.sub(r"^(?=\d|$)|[^A-Za-z0-9_]", "_", name)[:58]
        elif minds_quotes and QUOTE_OR_BREAK.search(name):
            key = without_quotes(name)
        if key != name:
            key = unique(key, taken)
            taken.add(key)
            dialect.reshape(use.pointer, f"Travels under the name {show(key)}.", f"the name {show(name)}")
        member = Member(name, key, link_to(use), Presence.NEVER if required else Presence.OMITTED, use.pointer)
        # A condition such as dependentRequired can tell absent from null, whatever the default is.
        if not required and not shape.conditions and not shape.bounds:
            member.null_means_absent = merge_words(use.words, use.shape.words).get("default", 0) is None
        record.members.append(member)


def _keep_other_keys(record: Record, shape: Object, dialect: Dialect, link_to: LinkTo) -> None:
    record.others = link_to(shape.rest) if shape.rest and not _is_any(shape.rest) else bool(shape.rest or shape.is_open)
    for bound in shape.keys.shape.bounds if shape.keys else ():
        if "/patternProperties/" in bound.pointer:
            dialect.describe(record, bound.pointer, f"Other keys must match the pattern {bound.value}.")


def _fill_entries(entries: Entries, shape: Object, dialect: Dialect, link_to: LinkTo) -> None:
    assert shape.rest
    what = f"Its other keys travel in {OTHER_KEYS}," if shape.fields else "The map travels"
    dialect.reshape(shape.node.pointer, f"{what} as a list of entries with a key and a value.", "a map")
    key = link_to(shape.keys) if shape.keys else Link(Leaf(type="string"))
    parts = {"key": key, "value": link_to(shape.rest)}
    entries.tail = Link(
        Record(members=[Member(n, n, link, Presence.NEVER, shape.rest.pointer) for n, link in parts.items()])
    )
    entries.say("Any further keys, each once." if shape.fields else "A map: list each key once.")
    if not shape.fields:
        counts = [bound._replace(keyword=_AS_ITEM_COUNT[bound.keyword]) for bound in shape.bounds]
        dialect.apply_bounds(entries, counts)
        is_kept = bool(shape.keys)
        dialect.apply_conditions(entries, [c for c in shape.conditions if c.keyword != "propertyNames" or not is_kept])


class Placeholder(Choice):
    """The one property of an object that has none, for a target that insists on one."""

    def reshapes(self) -> bool:
        return True

    def encode(self, value: object, run: Encoding) -> object:
        return Record().encode(value, run) or self.spellings[0]


def _add_placeholder(record: Record, shape: Object, dialect: Dialect) -> None:
    message = "The object has no properties, so it travels with a placeholder."
    dialect.reshape(shape.node.pointer, message, "an object with no properties")
    placeholder = Placeholder(type="string", values=[{}], spellings=["none"])
    record.members.append(Member(None, "properties", Link(placeholder), Presence.NEVER, shape.node.pointer))


def lower_array(shape: Array, dialect: Dialect) -> Unfilled:
    if shape.prefix and not dialect.takes("prefixItems") and not dialect.keep_shape:
        positions = Positions()
        return Unfilled(positions, lambda link_to: _fill_positions(positions, shape, dialect, link_to))
    items = Items()

    def fill(link_to: LinkTo) -> None:
        bounds = list(shape.bounds)
        if not shape.tail and len(shape.prefix) < size_range(shape, "Items")[1]:
            bounds = [bound for bound in bounds if bound.keyword != "maxItems"]
            bounds.append(Constraint("maxItems", len(shape.prefix), shape.node.pointer))
        if shape.prefix and dialect.takes("prefixItems"):
            items.prefix = [link_to(use) for use in shape.prefix]
            items.tail = link_to(shape.tail) if shape.tail and not _is_any(shape.tail) else None
        elif shape.prefix:
            options = [use for use in shape.uses() if use is not shape.tail or not _is_any(use)]
            items.tail = link_to(Use(Union(node=shape.node, options=options), {}, shape.node.pointer))
            dialect.note(ChangeKind.LOST, shape.node.pointer, "Each position of the tuple takes the type of any.")
        else:
            items.tail = link_to(shape.tail) if shape.tail else Link(Leaf(type="null"))
        dialect.apply_bounds(items, bounds)
        dialect.apply_conditions(items, shape.conditions)

    return Unfilled(items, fill)


def _fill_positions(record: Positions, shape: Array, dialect: Dialect, link_to: LinkTo) -> None:
    dialect.reshape(shape.node.pointer, "The tuple travels as an object with a key for each position.", "a tuple")
    length, fewest = len(shape.prefix), size_range(shape, "Items")[0]
    for index, use in enumerate(shape.prefix):
        key, presence = f"item_{index + 1}", Presence.NEVER if index < fewest else Presence.OMITTED
        record.members.append(Member(key, key, link_to(use), presence, use.pointer))
    record.say("A tuple: fill its positions in order.")
    counts = [bound for bound in shape.bounds if bound.keyword != "uniqueItems"]
    if shape.tail:
        more = Items(tail=link_to(shape.tail))
        dialect.apply_bounds(more, [each._replace(value=each.value - length) for each in counts if each.value > length])
        record.members.append(Member(MORE_ITEMS, MORE_ITEMS, Link(more), Presence.NEVER, shape.tail.pointer))
    dialect.apply_bounds(record, [bound for bound in shape.bounds if bound not in counts])
    dialect.apply_conditions(record, shape.conditions)
