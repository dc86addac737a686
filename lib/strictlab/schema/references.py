"""Link each reference to its node, and refuse references that loop or multiply."""

from collections import Counter
from collections.abc import Container, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, show
from strictlab.schema.drafts import Draft, draft_of
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import DEFINITIONS, REFERENCES, SAME_VALUE, UNIONS
from strictlab.schema.nodes import Node

_ANCHORS = ("$anchor", "$dynamicAnchor")
_LOOKUP_ERRORS = (Unresolvable, AttributeError, LookupError, TypeError, ValueError)
_NAMED_OR_SAME = SAME_VALUE | {"properties", *DEFINITIONS}


def link(index: dict[str, Node], draft: Draft) -> bool:
    """Set `ref` on each node that has one, and say whether any does."""
    pending = _referring(index.values())
    if not pending:
        return False
    linker = _Linker(index, draft)
    for node, keyword in pending:
        known = len(index)
        node.ref = linker.target(node, keyword)
        if len(index) > known:
            adopted = list(islice(reversed(index.values()), len(index) - known))
            pending += _referring(reversed(adopted))
    return True


def _referring(nodes: Iterable[Node]) -> list[tuple[Node, str]]:
    return [(node, key) for node in nodes for key in REFERENCES if isinstance(node.keywords.get(key), str)]


class _Linker:
    def __init__(self, index: dict[str, Node], draft: Draft) -> None:
        self.index = index
        self.root = index[""].keywords
        resource = specification_with(draft.uri).create_resource(self.root)
        id_keyword = "id" if draft is Draft.V4 else "$id"
        base = self.root.get(id_keyword)
        base = base.partition("#")[0] if isinstance(base, str) else ""
        self.has_inner_ids = any(id_keyword in node.keywords for node in index.values() if node.pointer)
        registry = Registry[Any]().with_resource(base, resource)
        if self.has_inner_ids or any(not node.keywords.keys().isdisjoint(_ANCHORS) for node in index.values()):
            # Otherwise each look-up searches the whole schema again. The root must win over an inner copy of its id.
            with suppress(*_LOOKUP_ERRORS):
                registry = registry.crawl().with_resource(base, resource)
        self.resolver = registry.resolver(base)
        self.by_identity = {id(node.keywords): node for node in index.values()}
        self.by_address: dict[str, Node | None] = {}
        self.dynamic_anchors = Counter(
            str(node.keywords[keyword])
            for node in index.values()
            for keyword in ("$dynamicAnchor", "$recursiveAnchor")
            if keyword in node.keywords
        )

    def target(self, node: Node, keyword: str) -> Node | None:
        """None where only the validator can follow: a metaschema, or an anchor bound at run time."""
        address: str = node.keywords[keyword]
        anchor = "True" if keyword == "$recursiveRef" else address.partition("#")[2]
        if keyword != "$ref" and self.dynamic_anchors[anchor] > 1:
            return None
        if self.has_inner_ids or address not in self.by_address:
            self.by_address[address] = self._look_up(node, keyword, address)
        return self.by_address[address]

    def _look_up(self, node: Node, keyword: str, address: str) -> Node | None:
        try:
            resolver = self.resolver
            if self.has_inner_ids:
                resolver = resolver.lookup("#" + quote(node.pointer)).resolver
            contents = resolver.lookup(address).contents
        except _LOOKUP_ERRORS:
            if draft_of(address):
                return None
            raise _unresolved(address, node.at(keyword)) from None
        if isinstance(contents, bool):
            return Node(contents, unquote(address.partition("#")[2]), {})
        if not isinstance(contents, dict):
            reason = f"The reference {show(address)} points at something that is not a schema."
            raise InputError(reason, pointer=node.at(keyword))
        return self.by_identity.get(id(contents)) or self._adopt(contents, address)

    def _adopt(self, contents: dict[str, Any], address: str) -> Node:
        """A schema kept under a key that is no keyword, such as OpenAPI's `components`."""
        subtree = {"": self.index[""]}
        node = Node(contents, self._pointer_to(contents, unquote(address.partition("#")[2])), subtree)
        self.index.update(subtree)
        self.by_identity.update((id(each.keywords), each) for each in subtree.values())
        return node

    def _pointer_to(self, contents: Json, fragment: str) -> str:
        for base in self.index:
            try:
                if pointers.resolve(self.root, base + fragment) is contents:
                    return base + fragment
            except LookupError:
                continue
        return fragment


def _unresolved(address: str, pointer: str) -> InputError:
    if address.startswith("#"):
        reason = f"The reference {show(address)} points at nothing in this schema."
        return InputError(reason, "Add the definition, or correct the path.", pointer=pointer)
    reason = f"The reference {show(address)} points outside this schema, and Strictlab fetches nothing."
    return InputError(reason, "Copy that schema into $defs and refer to it there.", pointer=pointer)


def successors(node: Node) -> list[Node]:
    """The subschemas that validation can go on to. A definition counts only once it is referred to."""
    found = [member for keyword, member in node.children() if keyword not in DEFINITIONS]
    return [*found, node.ref] if node.ref else found


def applied(root: Node, skipped: Container[str]) -> list[Node]:
    """The subschemas that can be reached without going under any of these keywords."""

    def below(node: Node) -> list[Node]:
        found = [child for key, child in node.children() if key not in skipped and key not in DEFINITIONS]
        return [node.ref, *found] if node.ref else found

    return list(DepthFirst([root], below).edges)


def enforce_limits(reach: DepthFirst[Node]) -> None:
    """Refuse references that would make a validator loop, or do exponential work on one value."""
    in_place = DepthFirst(reach.finished, Node.companions)
    for source, _ in in_place.back_edges:
        reason = "References here form a loop that never steps into a property or an item."
        raise InputError(reason, "Remove the reference that closes the loop.", pointer=source.pointer)
    depth: dict[Node, int] = {}
    here: dict[Node, int] = {}
    for node in in_place.finished:
        companions = in_place.edges[node]
        depth[node] = 1 + max([depth[each] for each in companions], default=0)
        here[node] = 1 + sum([here[each] for each in companions])
        limits.NESTING.enforce(depth[node], node.pointer)
        limits.FAN_OUT.enforce(here[node], node.pointer)
    _limit_repeats(reach, in_place, here)


def _limit_repeats(reach: DepthFirst[Node], in_place: DepthFirst[Node], here: dict[Node, int]) -> None:
    """Two subschemas that describe the same member multiply the work on it.

    The validator remembers its answers where a loop closes, so the way back round a loop counts as one.
    """
    recursive = reach.leading_to_a_loop()
    by_member: dict[Node, Counter[str | None]] = {}
    most: dict[Node, int] = {}
    for node in reach.finished:
        own = Counter[str | None]({name: most.get(member, 1) for name, member in node.properties.items()})
        unnamed = [most.get(each, 1) for key, each in node.children() if key not in _NAMED_OR_SAME]
        if unnamed:
            own[None] = max(unnamed)
        parts = [each for each in in_place.edges[node] if by_member.get(each)]
        if len(parts) == 1 and not own:
            by_member[node] = by_member[parts[0]]
        else:
            branches = Counter[str | None]()
            for part in parts:
                # It also remembers them for the branches of a recursive union.
                if node in recursive and part.position in UNIONS:
                    branches |= by_member[part]
                else:
                    own.update(by_member[part])
            own.update(branches)
            by_member[node] = own
        inner = [most.get(each, 1) for each in in_place.edges[node]]
        most[node] = max([here[node], *own.values(), *inner])
        limits.FAN_OUT.enforce(most[node], node.pointer)
