"""Read a schema into shapes.

Each position is a set of schemas that all apply. References and `allOf` add to the set, unions are
distributed over it, and the result is split by type. Shapes are memoised on the set, which ties the
knot of a recursive schema. Beside the set travel the schemas that only *may* apply, such as `then`:
they constrain nothing, but the keys that they name must not be closed out.
"""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import prod
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import KINDS, Json, identity, kind_of, kind_of_type, to_json, type_of
from strictlab.schema import members
from strictlab.schema.bounds import as_keywords, bounds_of
from strictlab.schema.document import Document
from strictlab.schema.keywords import APPLIES_TO, CONDITIONS, CONSTRAINING, DEFINITIONS, LOGIC, UNIONS
from strictlab.schema.nodes import Node
from strictlab.schema.pruning import prune
from strictlab.schema.shapes import (
    Anything,
    Array,
    Constraint,
    Literals,
    Object,
    Scalar,
    Shape,
    Union,
    Use,
    Words,
    merge_words,
    words_of,
)
from strictlab.schema.validation import KNOWN_FORMATS, Validator

MAX_COMBINATIONS = 64
MAX_COPIED_FIELDS = 2_000
_STRUCTURAL = CONSTRAINING | set(UNIONS)
_PRESENCE_ONLY = {"type", "required", "not", "dependencies", "dependentRequired", "minProperties", "maxProperties"}

Nodes = tuple[Node, ...]
WordsOf = Callable[[list[Node]], Words]


class _Trunk(NamedTuple):
    """What a branch inherits: schemas that apply, and unions still to be distributed."""

    nodes: Nodes = ()
    unions: tuple[tuple[Node, str], ...] = ()


_NO_TRUNK = _Trunk()


def read_shapes(document: Document, words: WordsOf = words_of) -> Use:
    """The root's shape. Its rank is None when no value fits the schema."""
    return read_shapes_at(document, [document.root], words)[0]


def read_shapes_at(document: Document, nodes: Sequence[Node], words: WordsOf = words_of) -> list[Use]:
    reader = Reader(document, words)
    uses = [reader.use([node]) for node in nodes]
    while reader.unfilled:
        reader.unfilled.popleft()()
    prune(reader.created)
    return uses


class Reader:
    def __init__(self, document: Document, words: WordsOf) -> None:
        self.document = document
        self.words_of = words
        self.draft = document.draft
        self.memo: dict[Hashable, Shape] = {}
        self.created: list[Shape] = []
        self.unfilled: deque[Callable[[], None]] = deque()
        # Intersections of recursive schemas can have exponentially many shapes.
        self.capacity = 5_000 + 20 * len(document.nodes)

    def use(self, must: Sequence[Node], maybe: Nodes = (), trunk: _Trunk = _NO_TRUNK) -> Use:
        pointer, wrappers = must[0].pointer, []
        if len(must) == 1:
            node = must[0]
            while inner := self._wrapped_by(node):
                wrappers.append(node)
                node = inner
            must = [node]
            maybe += tuple(wrapper for wrapper in wrappers if wrapper.properties)
        key = (*must, maybe, trunk)
        if key not in self.memo:
            self.memo[key] = self._shape(must, maybe, trunk)
        return Use(self.memo[key], self.words_of(wrappers), pointer)

    def add(self, shape: Shape) -> Use:
        self.created.append(shape)
        return Use(shape, {}, shape.node.pointer)

    def anything(self, node: Node) -> Use:
        return self.add(Anything(node=node))

    def either(self, options: list[Use]) -> Use:
        if len(options) == 1:
            return options[0]
        return self.add(Union(node=options[0].shape.node, options=options))._replace(pointer=options[0].pointer)

    def test_of(self, node: Node) -> Callable[[Json], bool]:
        return self.document.validator.part(node.pointer)

    def says_something(self, node: Node) -> bool:
        return any(not _STRUCTURAL.isdisjoint(each.keywords) or each.boolean is False for each in self._all([node]))

    def _wrapped_by(self, node: Node) -> Node | None:
        """The one schema that this node stands for, when it adds nothing but words."""
        if node.ref and self.draft.mutes(node.keywords):
            return node.ref
        inner = node.many.get("allOf", [])
        if len(inner) + bool(node.ref) == 1 and _STRUCTURAL.isdisjoint(node.keywords):
            return node.ref or inner[0]
        return None

    def _all(self, must: Sequence[Node]) -> list[Node]:
        """These schemas and all that they bring along, in the order in which their properties are written."""
        found: dict[Node, None] = {}

        def visit(node: Node) -> None:
            if node in found:
                return
            found[node] = None
            if node.ref:
                visit(node.ref)
            if not self.draft.mutes(node.keywords):
                for member in node.many.get("allOf", ()):
                    visit(member)
            written = [key for key in node.keywords if key in ("properties", "allOf", "$ref")]
            if len(written) > 1 and written[-1] == "properties":
                found[node] = found.pop(node)

        for node in must:
            visit(node)
        return list(found)

    def _shape(self, must: Sequence[Node], maybe: Nodes, trunk: _Trunk) -> Shape:
        first = must[0]
        if len(self.created) > self.capacity:
            return self.anything(first).shape
        nodes = list(must) if len(must) == 1 and not first.ref and not first.many else self._all(must)
        own, unions = list(trunk.nodes), list(trunk.unions)
        for node in nodes:
            if self.draft.mutes(node.keywords):
                if node.properties:
                    maybe += (node,)
            elif node not in trunk.nodes:
                if node.boolean is False or not CONSTRAINING.isdisjoint(node.keywords):
                    own.append(node)
                unions += [(node, keyword) for keyword in UNIONS if keyword in node.many]
        unread: list[Constraint] = []
        for node, keyword in self._not_worth_distributing(own, unions):
            unions.remove((node, keyword))
            unread.append(Constraint(keyword, node.keywords[keyword], node.at(keyword)))
            maybe += tuple(node.many[keyword])
        if unions:
            shape = self._distribute(first, unions[0], maybe, _Trunk(tuple(own), tuple(unions[1:])))
        else:
            shape = self._split_by_type(first, own, maybe)
        shape.conditions += unread + _conditions(own[len(trunk.nodes) :], LOGIC)
        shape.words = merge_words(self.words_of(nodes), shape.words)
        if len(must) == 1 and trunk == _NO_TRUNK and first.position in DEFINITIONS:
            shape.name = pointers.split(first.pointer)[-1]
        self.created.append(shape)
        return shape

    def _not_worth_distributing(self, own: list[Node], unions: list[tuple[Node, str]]) -> list[tuple[Node, str]]:
        """Unions that would only copy an object many times over stay conditions."""
        if not unions:
            return []
        fields = sum(len(node.properties) for node in own)
        kept, skipped = list[int](), []
        for node, keyword in unions:
            branches = node.many[keyword]
            combinations = prod(kept) * len(branches)
            if (
                (kept and combinations > MAX_COMBINATIONS)
                or combinations * fields > MAX_COPIED_FIELDS
                or (fields and all(map(_only_about_presence, branches)))
            ):
                skipped.append((node, keyword))
            else:
                kept.append(len(branches))
        return skipped

    def _distribute(self, first: Node, union: tuple[Node, str], maybe: Nodes, trunk: _Trunk) -> Shape:
        node, keyword = union
        options = [self.use([branch], maybe, trunk) for branch in node.many[keyword]]
        exclusive_at = node.at(keyword) if keyword == "oneOf" else None
        shape = Union(node=first, options=options, exclusive_at=exclusive_at, tag=node.discriminator)
        self._merge_single_literals(shape, node.at(keyword))
        return shape

    def _merge_single_literals(self, union: Union, pointer: str) -> None:
        """A union of constants is an enum, which is smaller and which Gemini holds to better."""
        singles = {
            index: (option, option.shape.values[0])
            for index, option in enumerate(union.options)
            if isinstance(option.shape, Literals) and len(option.shape.values) == 1 and not option.shape.conditions
        }
        values = {identity(value): value for _, value in singles.values()}
        if len(singles) < 2 or (union.exclusive_at and len(values) < len(singles)):
            return
        meanings = []
        for option, value in singles.values():
            words = merge_words(option.words, option.shape.words)
            if meaning := words.get("description", words.get("title")):
                meanings.append(f"{to_json(value)}: {meaning}")
        words = {"description": "\n".join(meanings)} if meanings else {}
        merged = Literals(node=union.node, values=list(values.values()), words=words, pointer=pointer)
        union.options = [option for index, option in enumerate(union.options) if index not in singles]
        union.options.insert(min(singles), self.add(merged))

    def _split_by_type(self, first: Node, own: list[Node], maybe: Nodes) -> Shape:
        if any(node.boolean is False for node in own):
            return Union(node=first)
        types = _common_types(own)
        for node in own:
            if node.literals is not None:
                pointer = node.at("const" if "const" in node.keywords else "enum")
                return Literals(node=first, values=_common_literals(own, types), pointer=pointer)
        maybe = members.conditional_schemas(own, maybe)
        others: tuple[str, ...] = ()
        if types is None:
            types = _implied_types([*own, *maybe])
            others = tuple(kind for kind in KINDS if kind not in types)
        shapes = [self._typed(first, name, own, maybe) for name in types]
        if others:
            shapes.append(Anything(node=first, kinds=others))
        if len(shapes) == 1:
            return shapes[0]
        return Union(node=first, options=[self.add(shape) for shape in shapes])

    def _typed(self, first: Node, name: str, own: list[Node], maybe: Nodes) -> Shape:
        bounds = bounds_of(own, kind_of_type(name))
        if name == "object":
            shape = Object(node=first, bounds=bounds, conditions=_conditions(own, CONDITIONS[name]))
            self.unfilled.append(partial(members.fill_object, self, shape, own, maybe))
            return shape
        if name == "array":
            array = Array(node=first, bounds=bounds, conditions=_conditions(own, CONDITIONS[name]))
            self.unfilled.append(partial(members.fill_array, self, array, own, maybe))
            return array
        return Scalar(node=first, type=name, bounds=bounds)


def _only_about_presence(branch: Node) -> bool:
    return not branch.ref and not branch.many and _STRUCTURAL & branch.keywords.keys() <= _PRESENCE_ONLY


def _conditions(nodes: list[Node], keywords: Sequence[str]) -> list[Constraint]:
    return [
        Constraint(keyword, node.keywords[keyword], node.at(keyword))
        for node in nodes
        for keyword in keywords
        if keyword in node.keywords and not (keyword.startswith("unevaluated") and node.keywords[keyword] is False)
    ]


def _common_types(nodes: list[Node]) -> list[str] | None:
    """None when no schema declares a type."""
    common: list[str] | None = None
    for node in nodes:
        if "type" not in node.keywords:
            continue
        declared = node.types
        if common is None:
            common = declared
        else:
            narrowed = ["integer" if name == "number" and name not in declared else name for name in common]
            common = [name for name in narrowed if name in declared or kind_of_type(name) in declared]
    if common and len(common) > 1:
        return [name for name in dict.fromkeys(common) if name != "integer" or "number" not in common]
    return common


def _implied_types(nodes: list[Node]) -> list[str]:
    implied = [
        APPLIES_TO[keyword]
        for node in nodes
        for keyword, value in node.keywords.items()
        if keyword in APPLIES_TO and (keyword != "format" or value in KNOWN_FORMATS)
    ]
    return list(dict.fromkeys(implied))


def _common_literals(nodes: list[Node], types: list[str] | None) -> list[Json]:
    lists = [node.literals for node in nodes if node.literals is not None]
    lists += [node.keywords["enum"] for node in nodes if {"enum", "const"} <= node.keywords.keys()]
    values = {identity(value): value for value in lists[0]}
    for other in lists[1:]:
        allowed = set(map(identity, other))
        values = {key: value for key, value in values.items() if key in allowed}
    fitting = [v for v in values.values() if types is None or kind_of(v) in types or type_of(v) in types]
    if bounds := bounds_of(nodes, "string") + bounds_of(nodes, "number"):
        return list(filter(Validator(as_keywords(bounds), formats=False).is_valid, fitting))
    return fitting
