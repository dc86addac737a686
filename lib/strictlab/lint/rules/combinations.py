"""Rules about the keywords that hold a list of schemas."""

from strictlab.jsondata.values import identity, kind_of, kind_of_type
from strictlab.lint.rules.common import TUPLE, Sighting, Sightings, Wording
from strictlab.schema.keywords import CONSTRAINING, WORDS
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

RULES: dict[str, Wording] = {
    Construct.ITEMS_LIST: Wording("items as a list", *TUPLE),
    Construct.UNION_WITH_CONSTRAINTS: Wording("{} beside anyOf", "Move it into each branch."),
    Construct.UNION_WITH_WORDS: Wording(
        "{} beside anyOf",
        "Leave anyOf with no keyword beside it: move any title, description or default into one of its branches.",
    ),
    Construct.UNION_OF_CONSTANTS: Wording("a union of single values", "Merge them into one enum."),
    Construct.SAME_FIRST_KEY: Wording(
        "branches that start with the same key",
        "Start each branch with its own constant.",
        outlasts_adapt=True,
    ),
    Construct.ALL_OF_NESTED: Wording("an allOf member that holds $ref, anyOf or allOf", "Merge the members."),
    Construct.ALL_OF_CONFLICT: Wording("allOf members that conflict", "Merge the members into one schema."),
}


def in_combinations(node: Node) -> Sightings:
    written = node.written
    if "items" in node.many:
        yield Sighting(Construct.ITEMS_LIST, node.at("items"))
    if "anyOf" in written:
        at, branches = node.at("anyOf"), node.many["anyOf"]
        if constraints := [key for key in written if key in CONSTRAINING or key in ("$ref", "allOf")]:
            yield Sighting(Construct.UNION_WITH_CONSTRAINTS, at, ", ".join(constraints))
        elif words := [key for key in written if key in (*WORDS, "nullable")]:
            yield Sighting(Construct.UNION_WITH_WORDS, at, ", ".join(words))
        singles = [kind_of(each[0]) for branch in branches if (each := branch.literals) and len(each) == 1]
        if len(set(singles)) < len(singles):
            yield Sighting(Construct.UNION_OF_CONSTANTS, at)
        if _share_a_first_key([branch.ref or branch for branch in branches]):
            yield Sighting(Construct.SAME_FIRST_KEY, at)
    members = node.many.get("allOf", []) if "allOf" in written else []
    if len(members) > 1:
        for member in members:
            if not member.written.keys().isdisjoint(("$ref", "anyOf", "allOf")):
                yield Sighting(Construct.ALL_OF_NESTED, member.pointer)
    if members and _conflict([node, *(member.ref or member for member in members)]):
        yield Sighting(Construct.ALL_OF_CONFLICT, node.at("allOf"))


def _share_a_first_key(branches: list[Node]) -> bool:
    by_key: dict[str, list[Node]] = {}
    for branch in branches:
        if branch.properties:
            name, member = next(iter(branch.properties.items()))
            by_key.setdefault(name, []).append(member.ref or member)
    return any(
        len(firsts) > 1 and not (all(first.literals for first in firsts) and _are_distinct(firsts))
        for firsts in by_key.values()
    )


def _are_distinct(nodes: list[Node]) -> bool:
    values = [identity(value) for node in nodes for value in node.literals or ()]
    return len(values) == len(set(values))


def _conflict(members: list[Node]) -> bool:
    kinds = [set(map(kind_of_type, member.types)) for member in members if member.types]
    names = {name for member in members for name in member.properties}
    closed = [member for member in members if member.keywords.get("additionalProperties") is False]
    return bool(kinds and not set.intersection(*kinds)) or any(len(each.properties) < len(names) for each in closed)
