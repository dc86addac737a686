"""Rules about recursion, which only the whole schema shows."""

from collections.abc import Container

from strictlab.lint.rules.common import Sighting, Sightings, Wording
from strictlab.schema.document import Document
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import UNIONS
from strictlab.schema.nodes import Node
from strictlab.schema.reader import read_shapes_at
from strictlab.schema.references import enforce_limits, successors
from strictlab.vendors.constructs import Construct

_UNROLL = "Unroll it to a fixed depth, or use a flat list whose items name their parent."
_ABOUT_EXITS = (Construct.ENDLESS_RECURSION, Construct.NULL_ENDS_RECURSION, Construct.REQUIRED_LOOP)

RULES: dict[str, Wording] = {
    Construct.RECURSION: Wording("recursion", _UNROLL),
    Construct.ROOT_RECURSION: Wording("a reference to the root", _UNROLL),
    Construct.ENDLESS_RECURSION: Wording("recursion with no way to end", "Make one step of the loop optional."),
    Construct.NULL_ENDS_RECURSION: Wording(
        "recursion that only null can end", "Make one step of the loop optional.", outlasts_adapt=True
    ),
    Construct.REQUIRED_LOOP: Wording(
        "a loop of required properties",
        "Make one step of the loop optional or nullable.",
        "Write `field: T | None` on one step of the loop.",
        "Add .optional() to one step of the loop.",
    ),
}


def in_loops(document: Document, minded: Container[Construct]) -> Sightings:
    if not document.has_references:
        return
    # A vendor reads every definition, whether or not anything refers to it.
    search = DepthFirst(document.nodes.values(), successors)
    closers = _closers(search)
    for node in closers:
        is_outside_defs = not node.pointer.startswith(("/$defs/", "/definitions/"))
        if node.ref is document.root and is_outside_defs and Construct.ROOT_RECURSION in minded:
            yield Sighting(Construct.ROOT_RECURSION, node.at("$ref"))
        else:
            yield Sighting(Construct.RECURSION, node.at("$ref"))
    if closers and any(each in minded for each in _ABOUT_EXITS):
        endless = _endless(document, search, closers)
        for node in endless:
            yield Sighting(Construct.ENDLESS_RECURSION, node.at("$ref"))
        required = _closers(DepthFirst(search.finished, _required)) if Construct.REQUIRED_LOOP in minded else []
        for node in required:
            if node not in endless:
                yield Sighting(Construct.REQUIRED_LOOP, node.at("$ref"))
        if not endless and not required:
            for node in _closers(DepthFirst(document.reach.finished, _unavoidable_but_for_null)):
                yield Sighting(Construct.NULL_ENDS_RECURSION, node.at("$ref"))


def _endless(document: Document, search: DepthFirst[Node], closers: list[Node]) -> list[Node]:
    """Loading has vouched only for the definitions that are used, and shapes cannot be read from a bare loop."""
    if bare_loops := _closers(DepthFirst(search.finished, Node.companions)):
        return bare_loops
    enforce_limits(search)
    return [
        node for node, use in zip(closers, read_shapes_at(document, closers), strict=True) if use.shape.rank is None
    ]


def _closers(search: DepthFirst[Node]) -> list[Node]:
    """A reference on each loop, or just below where it closes."""
    found = []
    for source, target in search.back_edges:
        below = [source if source.ref is target else target]
        for node in below:
            if node.ref:
                found.append(node)
                break
            below += search.edges[node]
    return list(dict.fromkeys(found))


def _always_there(node: Node) -> list[Node]:
    found = [node.properties[name] for name in node.keywords.get("required", ()) if name in node.properties]
    if node.keywords.get("minItems", 0) > len(node.many.get("prefixItems", ())) and "items" in node.one:
        found.append(node.one["items"])
    return [*found, *node.many.get("allOf", ()), *filter(None, [node.ref])]


def _unavoidable_but_for_null(node: Node) -> list[Node]:
    found = _always_there(node)
    for keyword in UNIONS:
        branches = [branch for branch in node.many.get(keyword, ()) if branch.types != ["null"]]
        found += branches if len(branches) == 1 else []
    return found


def _required(node: Node) -> list[Node]:
    """Every branch of a union counts, and only null is a way out."""
    branches = [branch for keyword in UNIONS for branch in node.many.get(keyword, ())]
    if any("null" in each.types for each in (node, *branches)):
        return []
    return _always_there(node) + branches
