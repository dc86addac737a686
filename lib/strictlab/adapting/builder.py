"""Turn the graph of shapes into a graph of wires, breadth first, so that budgets go to the top levels."""

from collections import deque
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from strictlab.adapting import containers
from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.flattening import ANY_VALUE, either, merge_constants
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.literals import lower_literals
from strictlab.codec.objects import ObjectWire
from strictlab.codec.reshapes import Wrapped
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import ArrayWire, JsonText, Link, Origin, ScalarWire, Wire
from strictlab.errors import CannotAdapt
from strictlab.jsondata.values import KINDS, clip, to_json
from strictlab.schema.outlines import are_disjoint, kinds_of
from strictlab.schema.phrases import a_type
from strictlab.schema.shapes import Anything, Array, Literals, Object, Scalar, Shape, Union, Use, merge_words, reachable
from strictlab.vendors.constructs import Budget, Construct

UNROLLED_LEVELS = 3
MAX_UNROLLED_SHAPES = 400
MAX_COPIED_CHARACTERS = 60_000
"""With no references, copies of definitions may add this much, plus the schema's own size."""
SMALL_COPY = 300
MAX_INLINE_DEPTH = 13
_SCALARS = ("string", "number", "boolean", "null")


class _Place(NamedTuple):
    parent: Shape | None
    loops: int
    """How many times the path to here has gone round a recursion."""
    depth: int

    @property
    def is_root(self) -> bool:
        return self.depth == 1


class Builder:
    def __init__(self, root: Use, ledger: Ledger, source_size: int) -> None:
        self.root = root
        self.ledger = ledger
        self.memo: dict[Hashable, Wire] = {}
        self.unfilled: deque[tuple[containers.Unfilled, _Place]] = deque()
        self.room_for_copies = MAX_COPIED_CHARACTERS + source_size
        self.any_value: UnionWire | None = None
        self.order: dict[Shape, int] = {}
        self.recursive: set[Shape] = set()
        if ledger.minds(Construct.RECURSION):
            search = reachable(root.shape)
            self.order, self.recursive = search.finished, search.leading_to_a_loop()
        self.max_loops = UNROLLED_LEVELS if len(self.recursive) <= MAX_UNROLLED_SHAPES else 1

    def build(self) -> Link:
        root = self.root
        if self.ledger.tool and _takes_no_arguments(root.shape, self.ledger.target.edition):
            old = root.shape
            empty = Object(node=old.node, words=old.words, bounds=old.bounds, conditions=old.conditions)
            root = root._replace(shape=empty)
        link = self.link(_Place(None, 0, 0), root)
        if not isinstance(link.wire, ObjectWire) and self.ledger.minds(Construct.ROOT_NOT_OBJECT):
            self.ledger.reshape("", 'The root travels inside an object, under "value".', "a root like this")
            link = Link(Wrapped.around("value", link))
        while self.unfilled:
            unfilled, place = self.unfilled.popleft()
            unfilled.fill(partial(self.link, place))
        return link

    def link(self, place: _Place, use: Use) -> Link:
        shape, loops = use.shape, 0
        if shape in self.recursive or (self.recursive and shape not in self.order):
            goes_back = place.parent in self.order and self.order.get(shape, -1) >= self.order[place.parent]
            loops = min(place.loops + goes_back, self.max_loops + 1)
        key = (shape, loops)
        if key not in self.memo or not self.ledger.has_references:
            parent = shape if shape in self.order else place.parent
            if key in self.memo and not isinstance(shape, (Object, Array)) and not self._has_room_to_copy(shape):
                return Link(self._stand_in(shape), use.words)
            wire = self._lower(shape, _Place(parent, loops, place.depth + 1))
            wire.origin = wire.origin or Origin(shape.node.pointer, tuple(shape.node.written))
            wire.name = shape.name or wire.name
            wire.words = merge_words(shape.words, wire.words)
            self.memo[key] = wire
        return Link(self.memo[key], use.words)

    def _has_room_to_copy(self, shape: Shape) -> bool:
        weight = _weight(shape)
        self.room_for_copies -= weight
        return self.room_for_copies >= 0 or (weight < SMALL_COPY and not isinstance(shape, (Object, Array)))

    def _stand_in(self, shape: Shape) -> Wire:
        """For a large enum, description or union that has been written out often enough."""
        pointer, first = shape.node.pointer, f"the first {shape.name or 'such value'}"
        kinds = kinds_of(shape)
        if isinstance(shape, Scalar):
            return self._same_rules(shape.type, pointer, first)
        if isinstance(shape, Literals) and kinds == ("string",):
            return self._same_rules("string", shape.pointer, first)
        self.ledger.reshape(pointer, "Later copies travel as JSON text in a string.", "this many copies")
        return _json_text(kinds, f"a value like {first}")

    def _same_rules(self, name: str, pointer: str, first: str) -> Wire:
        wire = ScalarWire(type=name)
        self.ledger.describe(wire, pointer, f"The same rules hold as for {first}.")
        return wire

    def _lower(self, shape: Shape, place: _Place) -> Wire:
        if isinstance(shape, (Object, Array)):
            return self._container(shape, place)
        if isinstance(shape, Scalar):
            wire: Wire = ScalarWire(type=shape.type)
            self.ledger.apply_bounds(wire, shape.bounds, whole=shape.type == "integer")
        elif isinstance(shape, Literals):
            wire = either([Link(each) for each in lower_literals(shape, self.ledger)])
        elif isinstance(shape, Union):
            wire = self._union(shape, place)
        else:
            assert isinstance(shape, Anything)
            wire = self._anything(shape)
        if shape.conditions:
            self.ledger.apply_conditions(wire, shape.conditions)
        return wire

    def _union(self, shape: Union, place: _Place) -> Wire:
        options = shape.options
        typed = [use for use in options if not isinstance(use.shape, Anything) or use.shape.kinds == KINDS]
        if typed and len(typed) < len(options) and (self.ledger.keep_shape or place.is_root):
            # No caller wants a root that is "this object, or else any other JSON value".
            message = "It has no type, so it is sent as the type that its keywords imply."
            kind = ChangeKind.LOST if self.ledger.keep_shape else ChangeKind.CLOSED
            self.ledger.note(kind, shape.node.pointer, message)
            options = typed
        if len(options) == 1:
            return self._only_option(options[0], place)
        self.ledger.spend((Budget.PROPERTIES, len(options)), (Budget.TEXT, 12 * len(options)))
        wire = either([self.link(place, use) for use in options])
        if isinstance(wire, UnionWire) and self.ledger.minds(Construct.UNION_OF_CONSTANTS):
            merge_constants(wire)
        if shape.exclusive_at and are_disjoint(options):
            self.ledger.note(ChangeKind.KEPT, shape.exclusive_at, "Written as anyOf: no value fits two branches.")
        elif shape.exclusive_at:
            self.ledger.describe(wire, shape.exclusive_at, "Must fit exactly one of the alternatives.")
        return wire

    def _only_option(self, use: Use, place: _Place) -> Wire:
        """A wire of its own, since the union's words must not reach the option's other uses."""
        if use.shape in self.recursive or (use.shape, 0) in self.memo or use.shape.name:
            return UnionWire(options=[self.link(place._replace(depth=place.depth - 1), use)])
        wire = self._lower(use.shape, place)
        wire.words = merge_words(merge_words(use.words, use.shape.words), wire.words)
        return wire

    def _anything(self, shape: Anything) -> Wire:
        pointer = shape.node.pointer
        if not self.ledger.minds(Construct.MAP) and not self.ledger.minds(Construct.RECURSION):
            self.ledger.note(ChangeKind.KEPT, pointer, "Any value is written as a union of the JSON types.")
            return self._any_value(shape.kinds)
        if self.ledger.keep_shape:
            self.ledger.note(ChangeKind.LOST, pointer, "Any value is narrowed to a string, number, boolean or null.")
            return either([Link(ScalarWire(type=name)) for name in _SCALARS])
        self.ledger.reshape(pointer, "A value with no type travels as JSON text in a string.", "any value")
        return _json_text(shape.kinds, "any value" if shape.kinds == KINDS else "a value of another type")

    def _any_value(self, kinds: tuple[str, ...]) -> Wire:
        if self.any_value is None:
            self.any_value = UnionWire(name=ANY_VALUE)
            self.any_value.options = [Link(wire) for wire in self._each_kind()]
        if kinds == KINDS:
            return UnionWire(options=[Link(self.any_value)])
        return UnionWire(options=[Link(wire) for wire in self._each_kind() if wire.outlines()[0].kind in kinds])

    def _each_kind(self) -> list[Wire]:
        assert self.any_value
        return [
            *(ScalarWire(type=name) for name in _SCALARS),
            ObjectWire(others=True),
            ArrayWire(tail=Link(self.any_value)),
        ]

    def _container(self, shape: Object | Array, place: _Place) -> Wire:
        kind = "object" if isinstance(shape, Object) else "array"
        pointer, ledger = shape.node.pointer, self.ledger
        for impossible in shape.impossible:
            ledger.left_out.add(impossible)
            ledger.note(ChangeKind.LOST, impossible, "No value fits here, so it is left out. Look for a contradiction.")
        if containers.is_free_form(shape) and ledger.minds(Construct.MAP):
            ledger.reshape(pointer, "A free-form object travels as JSON text in a string.", "a free-form object")
            text = _json_text((kind,), "an object")
            ledger.apply_bounds(text, shape.bounds)
            ledger.apply_conditions(text, shape.conditions)
            return text
        if obstacle := self._obstacle(shape, place):
            if place.is_root:
                remedy = "Split the schema over several requests."
                raise CannotAdapt(f"The root alone is past {obstacle}.", remedy, pointer=pointer)
            message = f"Past {obstacle}, this travels as JSON text in a string, which only you check."
            ledger.reshape(pointer, message, f"what lies past {obstacle}")
            return _json_text((kind,), _sketch(shape))
        if isinstance(shape, Object):
            unfilled = containers.lower_object(shape, ledger, is_root=place.is_root)
        else:
            unfilled = containers.lower_array(shape, ledger)
        self.unfilled.append((unfilled, place))
        return unfilled.wire

    def _obstacle(self, shape: Object | Array, place: _Place) -> str | None:
        """What stops this container from being written out, if anything does."""
        label = self.ledger.target.label
        if place.loops > self.max_loops:
            return f"{self.max_loops} levels of recursion"
        if not self.ledger.has_references:
            if place.depth > MAX_INLINE_DEPTH:
                return f"the depth that {label} allows"
            if ((shape, 0) in self.memo or (shape, 1) in self.memo) and not self._has_room_to_copy(shape):
                return "a sensible size for copies of definitions"
        if Budget.PROPERTIES in self.ledger.left and not self.ledger.spend(*_cost_of_names(shape)):
            return f"the number and length of names that {label} allows"
        return None


def _cost_of_names(shape: Object | Array) -> list[tuple[Budget, int]]:
    """With room for the keys that a reshaping adds, and for a definition's name."""
    if isinstance(shape, Object):
        names, spare = list(shape.fields), 3 if shape.rest else 0
    else:
        names, spare = ["item_000"] * len(shape.prefix), 3 if shape.prefix else 0
    length = sum(map(len, names)) + 10 * spare + len(shape.name or "") + 8
    return [(Budget.PROPERTIES, len(names) + spare), (Budget.TEXT, length)]


def _takes_no_arguments(shape: Shape, edition: int) -> bool:
    """How people and generators write a tool with no parameters."""
    keywords = shape.node.keywords
    if edition == 1 and "properties" not in keywords:
        return False
    says_nothing = isinstance(shape, Anything) and shape.kinds == KINDS and not shape.conditions
    is_bare = containers.is_free_form(shape) and "additionalProperties" not in keywords
    return says_nothing or (is_bare and (edition == 1 or not shape.bound("minProperties")))


def _json_text(kinds: tuple[str, ...], what: str) -> JsonText:
    return JsonText(kinds=kinds, words={"description": f"JSON text of {what}."})


def _sketch(shape: Object | Array) -> str:
    if isinstance(shape, Object) and shape.fields:
        return f"an object with the keys {clip(', '.join(shape.fields), 200)}"
    return a_type("object" if isinstance(shape, Object) else "array")


def _weight(shape: Shape) -> int:
    """About how many characters a shape takes, its parts aside."""
    words = [shape.words, *(use.words for use in shape.uses())]
    own = [shape.values] if isinstance(shape, Literals) else [each.value for each in shape.bounds + shape.conditions]
    return len(to_json([words, own])) + 20 * len(words)
