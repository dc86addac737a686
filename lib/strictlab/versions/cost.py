"""Estimate what a proof or a validation would cost, since native code cannot be stopped once it has started.

The prover multiplies out the choices that apply to one value: twenty two-way unions make a million cases.
"""

from collections.abc import Collection, Sequence
from math import prod
from typing import NamedTuple

from strictlab import limits
from strictlab.jsondata.values import Json, members_of
from strictlab.schema.document import Document
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import DEFINITIONS, DEPENDENCIES, HOLDERS, SAME_VALUE, UNIONS
from strictlab.schema.nodes import Node

_COUNTLESS = 10**9
_FOR_ANY_MEMBER = HOLDERS - SAME_VALUE - {"properties", *DEFINITIONS}


class _Cases(NamedTuple):
    here: int = 1
    """The number of cases for the value itself."""
    inside: dict[str | None, int] = {}  # noqa: RUF012
    """The most cases for anything under each key. None stands for any key or item."""
    ways_to_fail: int = 1

    @property
    def most(self) -> int:
        return max([self.here, *self.inside.values()])


def proof_cost(document: Document) -> int:
    """The number of pairs of cases that the prover compares, over the places where choices multiply."""
    cases: dict[Node, _Cases] = {}
    costs: dict[Node, int] = {}
    # A recursive schema meets some nodes before they are finished. The first round has a figure ready for them.
    first_round = DepthFirst(document.reach.finished, Node.companions).finished
    for node in [*first_round, *document.reach.finished]:
        factors = _factors(node, cases)
        cases[node] = whole = _all_of(factors)
        is_multiplied = whole.most > max(factor.most for factor in factors)
        costs[node] = whole.most**2 if is_multiplied else 0
    return sum(costs.values()) + _most_copies(document) ** 2


def is_too_wide(nodes: Collection[Node]) -> bool:
    """The prover compares each property of an object with every other, and likewise each definition."""
    definitions = {node.ref for node in nodes if node.ref}
    return max(len(definitions), *(len(node.properties) for node in nodes)) > limits.PROOF_WIDTH.maximum


def _most_copies(document: Document) -> int:
    """To say "exactly one", the prover writes each branch of a `oneOf` twice: once to fit and once to fail."""
    return 1 << max(node.pointer.count("/oneOf/") for node in document.reach.finished)


def validation_steps(document: Document, value: Json, most: int) -> int:
    """How often a validator may apply a subschema to a part of a value. The count stops once it passes `most`.

    A recursive schema that describes one member twice doubles the work at each level of the value.
    """
    steps, pending = 0, [(document.root, value)]
    while pending and steps <= most:
        node, part = pending.pop()
        steps += 1
        pending += [(each, part) for each in node.companions()]
        if isinstance(part, dict):
            pending += [(node.properties[key], item) for key, item in part.items() if key in node.properties]
        for _, item in members_of(part):
            if isinstance(item, (dict, list)):
                pending += [(each, item) for each in node.under(_FOR_ANY_MEMBER)]
    return steps


def _factors(node: Node, known: dict[Node, _Cases]) -> list[_Cases]:
    """The parts of a schema that must all hold."""

    def cases(each: Node | None) -> _Cases:
        return known.get(each, _Cases()) if each else _Cases()

    inside: dict[str | None, int] = {name: cases(member).most for name, member in node.properties.items()}
    inside[None] = max((cases(each).most for each in node.under(_FOR_ANY_MEMBER)), default=1)
    required = node.keywords.get("required")
    checks = len(node.properties) + (len(required) if isinstance(required, list) else 0)
    factors = [_Cases(1, {key: most for key, most in inside.items() if most > 1}, max(checks, 1))]
    factors += [cases(each) for each in (node.ref, *node.many.get("allOf", ())) if each]
    factors += [_any_of([cases(each) for each in node.many[keyword]]) for keyword in UNIONS if keyword in node.many]
    if "not" in node.one:
        factors.append(_negated(cases(node.one["not"])))
    if "if" in node.one:
        test, then, otherwise = (cases(node.one.get(keyword)) for keyword in ("if", "then", "else"))
        factors.append(_any_of([_all_of([test, then]), _all_of([_negated(test), otherwise])]))
    for keyword in DEPENDENCIES:
        if isinstance(node.keywords.get(keyword), dict):
            schemas = node.named.get(keyword, {})
            factors += [_any_of([_Cases(), cases(schemas.get(name))]) for name in node.keywords[keyword]]
    return factors


def _all_of(parts: Sequence[_Cases]) -> _Cases:
    if len(parts) == 1:
        return parts[0]
    with_members = [part.inside for part in parts if part.inside]
    keys = {key for each in with_members for key in each}
    inside = {key: min(prod(each.get(key, each.get(None, 1)) for each in with_members), _COUNTLESS) for key in keys}
    here = min(prod(part.here for part in parts), _COUNTLESS)
    return _Cases(here, inside, min(sum(part.ways_to_fail for part in parts), _COUNTLESS))


def _any_of(parts: Sequence[_Cases]) -> _Cases:
    inside: dict[str | None, int] = {}
    for part in parts:
        for key, most in part.inside.items():
            inside[key] = max(inside.get(key, 1), most)
    ways_to_fail = min(prod(part.ways_to_fail for part in parts), _COUNTLESS)
    return _Cases(sum(part.here for part in parts), inside, ways_to_fail)


def _negated(cases: _Cases) -> _Cases:
    return _Cases(cases.ways_to_fail, cases.inside, cases.here)
