"""Each rule's words and detector, by topic. Which targets mind it, and on whose word, is in the vendors' tables."""

from strictlab.lint.rules import (
    bounds,
    budgets,
    combinations,
    kinds,
    listed,
    literals,
    loops,
    objects,
    references,
    roots,
)
from strictlab.lint.rules.common import Sightings, Wording
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import TableRule

_TOPICS = (listed, roots, objects, kinds, literals, bounds, combinations, references, loops, budgets)
RULES: dict[str, Wording] = {name: words for topic in _TOPICS for name, words in topic.RULES.items()}


def fixes_for(rule: str, detail: str) -> tuple[str, str, str]:
    """The fix in a schema, in Pydantic and in Zod. Some unsupported keywords have their own."""
    if rule == TableRule.UNSUPPORTED_KEYWORD and detail in listed.FIXES_BY_KEYWORD:
        return listed.FIXES_BY_KEYWORD[detail]
    wording = RULES[rule]
    return wording.fix, wording.pydantic, wording.zod


def in_node(node: Node) -> Sightings:
    """The constructs in one subschema, whichever target may mind them."""
    if node.boolean is not None:
        yield from kinds.in_boolean(node)
        return
    written = node.written
    declared = written.get("type", ())
    types = [declared.lower()] if isinstance(declared, str) else declared
    yield from kinds.in_type(node, types)
    if "object" in types or (not types and "properties" in written):
        yield from objects.in_object(node)
    if "array" in types:
        yield from kinds.in_array(node)
    if "enum" in written or "const" in written:
        yield from literals.in_literals(node, types)
    if node.many:
        yield from combinations.in_combinations(node)
    if "$ref" in written:
        yield from references.in_reference(node)
    yield from bounds.in_bounds(node, types)
    if "$id" in written:
        yield from references.in_id(node)
