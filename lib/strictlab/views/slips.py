"""A contract's warnings, as underlines in its schema and its rules."""

from collections.abc import Collection

from strictlab.gates.contract import Contract
from strictlab.gates.expressions.slips import find_slips
from strictlab.gates.rule_gate import NEVER_SENT
from strictlab.gates.tool_contract import ToolListContract
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import clip
from strictlab.schema.ignored import all_ignored
from strictlab.views.marks import Mark, Marker
from strictlab.views.source import Source


def slips_in(source: Source, contract: Contract, rules: str, called: Collection[str | None]) -> dict[str, list[Mark]]:
    """Of a list of tools, only these are looked at: the picked one, those that were called, and those with rules."""
    if not isinstance(contract, ToolListContract):
        return {"schema": _ignored_keywords(source, contract), "rules": _rule_slips(contract, Marker(rules))}
    named = {name for listed in contract.rules.gates.values() for rule in listed for name in rule.tools} | {*called}
    slips: dict[str, list[Mark]] = {"schema": [], "rules": []}
    marker = Marker(rules)
    for subject in contract.subjects:
        if subject is not contract.text_tool and subject.name not in named:
            continue
        own = contract.contract_of(subject)
        if isinstance(own, Contract):
            slips["schema"] += _ignored_keywords(source, own, subject)
            slips["rules"] += _rule_slips(own, marker, f", for {clip(subject.name)}")
    return slips


def _ignored_keywords(source: Source, contract: Contract, subject: Subject | None = None) -> list[Mark]:
    ignored = all_ignored(contract.document.reach.edges, contract.document.draft)
    if not ignored:
        return []
    subject, marker = subject or source.subject(), Marker(source.text)
    return [marker.over(subject.span_of(each.pointer), "warn", each.sentence) for each in ignored]


def _rule_slips(contract: Contract, marker: Marker, whose: str = "") -> list[Mark]:
    unsent = [
        marker.at(rule.line or 1, None, "warn", f"Rule {rule.code}{whose}: {NEVER_SENT}")
        for rule in contract.unsent_feedback
    ]
    return unsent + [
        marker.at(line or 1, None, "warn", f"Rule {rule.code}{whose}: {slip.words}")
        for rules in contract.rules.gates.values()
        for rule in rules
        for expression, line in zip(rule.expressions, rule.expression_lines, strict=True)
        for slip in find_slips(expression, contract.schema_gate.root)
    ]
