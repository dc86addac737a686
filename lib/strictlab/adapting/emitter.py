"""Write a graph of wires out as a schema in the target's own spelling."""

import re
from collections import Counter
from collections.abc import Mapping

from strictlab.adapting.changes import short_examples
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.names import TakenNames
from strictlab.codec.objects import ObjectWire
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import ArrayWire, Link, LiteralsWire, ScalarWire, Wire, is_null
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, to_json
from strictlab.schema.keywords import UNIONS
from strictlab.schema.shapes import Words, merge_words
from strictlab.vendors.constructs import Budget, Construct

MAX_INLINE_LEVELS = 24
SMALL_ENOUGH_TO_COPY = 80

Emitted = dict[str, Json]


class Emitter:
    def __init__(self, root: Link, edges: Mapping[Wire, list[Wire]], ledger: Ledger) -> None:
        self.root = root
        self.ledger = ledger
        self.is_openapi = ledger.target.is_openapi
        self.max_objects = ledger.left.get(Budget.OBJECT_DEPTH, MAX_INLINE_LEVELS)
        self.uses = Counter(target for targets in edges.values() for target in targets)
        self.addresses: dict[Wire, str] = {root.wire: "#"}
        self.names = TakenNames()
        self.defined: list[tuple[str, Wire]] = []

    def emit(self) -> Emitted:
        schema = self._inline(self.root.wire, self.root.words, 0, 0)
        # Writing one definition can add more to the list.
        definitions = {name: self._inline(wire, {}, 0, 0) for name, wire in self.defined}
        if definitions:
            schema["$defs"] = definitions
        return _in_source_order(schema, self.root.wire)

    def _link(self, link: Link, objects: int, levels: int) -> Emitted:
        if not self._is_defined(link, objects, levels):
            return self._inline(link.wire, link.words, objects, levels + 1)
        reference = {"$ref": self._address(link.wire)}
        words = self._written(link.words, keeps_default=False)
        if "description" not in words:
            return reference
        if self.ledger.minds(Construct.REF_WITH_DESCRIPTION):
            return {**words, "anyOf": [reference]}
        return {**reference, "description": words["description"]}

    def _is_defined(self, link: Link, objects: int, levels: int) -> bool:
        wire = link.wire
        if not self.ledger.has_references:
            return False
        if wire in self.addresses:
            return True
        if isinstance(wire, ScalarWire) or (isinstance(wire, LiteralsWire) and wire.as_const):
            if not wire.name and self.uses[wire] > 1:
                values = wire.values if isinstance(wire, LiteralsWire) else 0
                return len(to_json([wire.words, wire.keywords, values])) > SMALL_ENOUGH_TO_COPY
        elif levels >= MAX_INLINE_LEVELS or (objects >= self.max_objects and isinstance(wire, ObjectWire)):
            return True
        return self.uses[wire] > 1 or (wire.name is not None and not link.words)

    def _address(self, wire: Wire) -> str:
        if wire not in self.addresses:
            name = self.names.claim(_name_for(wire))
            self.defined.append((name, wire))
            self.addresses[wire] = f"#/$defs/{name}"
        return self.addresses[wire]

    def _inline(self, wire: Wire, outer: Words, objects: int, levels: int) -> Emitted:
        words = merge_words(outer, wire.words)
        if isinstance(wire, UnionWire):
            return _in_source_order(self._union(wire, words, objects, levels), wire)
        if isinstance(wire, ObjectWire):
            name, body = "object", self._object(wire, objects + 1, levels)
        elif isinstance(wire, ArrayWire):
            name, body = "array", self._array(wire, objects, levels)
        elif isinstance(wire, LiteralsWire):
            name = wire.type
            body = {"const": wire.spellings[0]} if wire.as_const else {"enum": list(wire.spellings)}
        elif isinstance(wire, ScalarWire):
            name, body = wire.type, {}
        else:
            name, body = "string", {}
        written = self._written(words, keeps_default=not wire.needs_restore) if words else words
        schema = {"type": name.upper() if self.is_openapi else name, **written, **body, **wire.keywords}
        return _in_source_order(schema, wire)

    def _object(self, wire: ObjectWire, objects: int, levels: int) -> Emitted:
        members = wire.members
        body: Emitted = {}
        if members or not wire.others:
            body["properties"] = {member.key: self._link(member.link, objects, levels) for member in members}
        required = [member.key for member in members if member.is_required]
        if required or self.ledger.minds(Construct.MISSING_OBJECT_KEYWORD):
            body["required"] = required
        if isinstance(wire.others, Link):
            body["additionalProperties"] = self._link(wire.others, objects, levels)
        elif self.ledger.takes("additionalProperties") and not (wire.others and members):
            body["additionalProperties"] = wire.others
        if self.ledger.minds(Construct.KEYS_REORDERED):
            keys = [member.key for member in members]
            if keys != sorted(required) + sorted(set(keys) - set(required)):
                body["propertyOrdering"] = keys
        return body

    def _array(self, wire: ArrayWire, objects: int, levels: int) -> Emitted:
        body: Emitted = {}
        if wire.prefix:
            body["prefixItems"] = [self._link(link, objects, levels) for link in wire.prefix]
        if wire.tail:
            body["items"] = self._link(wire.tail, objects, levels)
        return body

    def _union(self, union: UnionWire, words: Words, objects: int, levels: int) -> Emitted:
        options, words = self._flat_options(union, words, objects, levels)
        others = [link for link in options if not is_null(link.wire)] or options[:1]
        is_nullable = len(others) < len(options)
        was_union = union.origin is not None and not set(union.origin.keywords).isdisjoint(UNIONS)
        if self.is_openapi:
            # Nothing may stand beside anyOf here, so the first branch carries the words and the null.
            first, *rest = others
            head = self._link(Link(first.wire, merge_words(words, first.words)), objects, levels)
            if is_nullable:
                head["nullable"] = True
            return {"anyOf": [head, *(self._link(link, objects, levels) for link in rest)]} if rest else head
        if len(options) == 1:
            return self._link(Link(options[0].wire, merge_words(words, options[0].words)), objects, levels)
        keeps_default = not union.needs_restore
        if len(others) > 1 or self._is_defined(others[0], objects, levels):
            branches = [self._link(link, objects, levels) for link in options]
            return {**self._written(words, keeps_default=keeps_default), "anyOf": branches}
        branch = self._link(Link(others[0].wire, merge_words(words, others[0].words)), objects, levels)
        takes_type_lists = not self.ledger.minds(Construct.NULLABLE_TYPE_LIST)
        if takes_type_lists and not was_union and "type" in branch and branch.keys().isdisjoint(["enum", "const"]):
            return branch | {"type": [branch["type"], "null"]}
        hoisted: Emitted = {key: branch.pop(key) for key in ("title", "description", "default") if key in branch}
        return {**hoisted, "anyOf": [branch, {"type": "null"}]}

    def _flat_options(self, union: UnionWire, words: Words, objects: int, levels: int) -> tuple[list[Link], Words]:
        options = []
        for link in union.options:
            if isinstance(link.wire, UnionWire) and not self._is_defined(link, objects, levels):
                own = merge_words(words, merge_words(link.words, link.wire.words))
                inner, words = self._flat_options(link.wire, own, objects, levels)
                options += inner
            else:
                options.append(link)
        return options, words

    def _written(self, words: Words, *, keeps_default: bool) -> Emitted:
        """Examples, and a default that would be in the wrong shape, are told in the description."""
        written = dict(words)
        sentences = []
        if not (keeps_default and self.ledger.takes("default")):
            default = written.pop("default", None)
            if default is not None:
                sentences.append(f"Default: {to_json(default)}.")
        if not self.ledger.takes("examples") and (examples := short_examples(written.pop("examples", []))):
            sentences.append(f"Examples: {to_json(examples)}.")
        if sentences:
            written = merge_words(written, {"description": " ".join(sentences)})
        return {keyword: value for keyword, value in written.items() if self.ledger.takes(keyword)}


def _name_for(wire: Wire) -> str:
    name = wire.name
    if not name and wire.origin:
        steps = pointers.split(wire.origin.pointer)
        name = steps[-1][:8] if steps else "root"
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name or "value")


def _in_source_order(schema: Emitted, wire: Wire) -> Emitted:
    """So that a diff against the original shows only what changed."""
    if wire.origin is None:
        return schema
    return {key: schema[key] for key in wire.origin.keywords if key in schema} | schema
