"""Check a schema against a target's table."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import show
from strictlab.lint.advice import advise
from strictlab.lint.findings import Finding, Severity, from_fact, severity_of
from strictlab.lint.rules import RULES, in_node, loops, roots
from strictlab.lint.rules.budgets import breaches
from strictlab.lint.rules.common import Sighting, Sightings
from strictlab.schema.collector import fewer_collections
from strictlab.schema.document import Document, SchemaLike, load
from strictlab.schema.keywords import DEFINITIONS, UNIONS
from strictlab.schema.nodes import Node
from strictlab.vendors import target_named
from strictlab.vendors.constructs import TableRule
from strictlab.vendors.tables import Fact, Support, Target

_ORDER = {severity: rank for rank, severity in enumerate(Severity)}
_UNENFORCED = (Support.IGNORED, Support.UNKNOWN)
_ONLY_IN_STRICT_MODE = (TableRule.UNSUPPORTED_KEYWORD, TableRule.UNSUPPORTED_FORMAT)
_HOLD_VALUES = frozenset([*DEFINITIONS, "oneOf", "prefixItems", "patternProperties", "additionalProperties"])


class Fault(NamedTuple):
    rule: str
    pointer: str
    detail: str
    fact: Fact


@fewer_collections()
def check(
    schema: SchemaLike, target: str, tool: bool = False, strict: bool = True, *, advice: bool = True
) -> list[Finding]:
    """Everything that the target refuses or leaves unenforced, errors first, and then advice on design.

    `strict=False` stands for a tool that is sent without strict mode.
    """
    document, table = load(schema), target_named(target)
    found = faults(document, table, tool) if strict else loose_faults(document, table)
    findings = [from_fact(*fault, table) for fault in found]
    if advice:
        findings += advise(document, [table.vendor])
    return sorted(findings, key=lambda finding: _ORDER[finding.severity])


def check_name(name: str, target: Target, *, is_tool: bool) -> list[Finding]:
    naming = target.tool_name if is_tool else target.format_name
    if naming is None or naming.allows(name):
        return []
    rule = TableRule.TOOL_NAME if is_tool else TableRule.FORMAT_NAME
    return [from_fact(rule, "", show(name), Fact(Support.REFUSED, naming.source), target)]


def needs_adapting(document: Document, target: Target, tool: bool) -> bool:
    return any(
        not RULES[fault.rule].outlasts_adapt or severity_of(fault.fact) is Severity.ERROR
        for fault in faults(document, target, tool)
    )


def loose_faults(document: Document, target: Target) -> Iterator[Fault]:
    """Without strict mode nothing is enforced, so only what puts the request at risk is a fault."""
    if target.loose_constructs is None:
        return (each for each in faults(document, target, True) if each.fact.support not in _UNENFORCED)
    table = replace(target, constructs=target.loose_constructs, tool_constructs={}, budgets={})
    return (each for each in faults(document, table, True) if each.rule not in _ONLY_IN_STRICT_MODE)


def faults(document: Document, target: Target, tool: bool) -> Iterator[Fault]:
    minded = target.faults(tool)

    def judge(sightings: Sightings) -> Iterator[Fault]:
        return (Fault(*seen, minded[seen.construct]) for seen in sightings if seen.construct in minded)

    yield from judge(roots.at_root(document.root, minded))
    if tool and target.tool_key:
        refusal = Fact(Support.REFUSED, target.tool_key.source)
        for name, member in document.root.properties.items():
            if not target.tool_key.allows(name):
                yield Fault(TableRule.TOOL_KEY, member.pointer, show(name), refusal)
    unread: set[Node] = set()
    sightings_in = document.once(_shared_sightings)
    for node in document.nodes.values():
        if node not in unread:
            sightings = iter(sightings_in(node))
            if tool and node is document.root:
                sightings = roots.as_parameters(node, sightings)
            yield from _keyword_faults(node, target)
            yield from judge(sightings)
        # What an unsupported condition holds is never read as a schema, so its faults would be noise.
        for keyword, child in node.children():
            if node in unread or _hides(keyword, node, child, target):
                unread.add(child)
    yield from judge(loops.in_loops(document, minded))
    for pointer, usage in breaches(document, target):
        yield Fault(usage.budget, pointer, usage.breach, target.budgets[usage.budget].fact)


def _shared_sightings(document: Document) -> Callable[[Node], tuple[Sighting, ...]]:
    """What a subschema holds is the same for every target. A caller may stop at the first fault, so none is eager."""
    return cache(lambda node: tuple(in_node(node)))


def _hides(keyword: str, node: Node, child: Node, target: Target) -> bool:
    if node.written is not node.keywords and keyword in UNIONS:
        # Standardising `nullable` adds branches that the user never wrote.
        return int(pointers.split(child.pointer)[-1]) >= len(node.written.get(keyword, ()))
    holds_a_value = keyword in _HOLD_VALUES or (keyword == "allOf" and child.types)
    return keyword not in target.safe_keywords and not holds_a_value


def _keyword_faults(node: Node, target: Target) -> Iterator[Fault]:
    for keyword, value in node.written.items():
        if keyword not in target.safe_keywords:
            yield Fault(TableRule.UNSUPPORTED_KEYWORD, node.at(keyword), keyword, target.keyword_fact(keyword))
        elif keyword == "format" and value not in target.formats:
            is_numeric = bool(node.types) and set(node.types) <= {"integer", "number", "null"}
            fact = target.number_formats if is_numeric and target.number_formats else target.other_formats
            if not fact.is_safe:
                yield Fault(TableRule.UNSUPPORTED_FORMAT, node.at(keyword), show(value), fact)
    if not target.is_openapi:
        for keyword, spelling in node.respelt.items():
            yield Fault(TableRule.UNSUPPORTED_KEYWORD, node.at(keyword), spelling, target.other_keywords)
