"""What a tool's schema alone does not show: the budgets that tools share, names that clash and a missing flag."""

from collections.abc import Sequence
from dataclasses import dataclass

from strictlab.jsondata.values import show
from strictlab.lint.checker import faults
from strictlab.lint.findings import Finding, from_fact
from strictlab.lint.rules import RULES
from strictlab.lint.rules.budgets import REQUEST_WIDE, UNITS, Usage, usage_of
from strictlab.schema.document import Document
from strictlab.vendors.constructs import Budget, Construct, TableRule
from strictlab.vendors.requests import ToolForm
from strictlab.vendors.tables import Fact, Support, Target

_MENDED_BY_THE_API = (Construct.OPEN_OBJECT, Construct.OPTIONAL_PROPERTY, Construct.MISSING_OBJECT_KEYWORD)


@dataclass(frozen=True)
class SharedUsage:
    usage: Usage
    spenders: tuple[tuple[str, int], ...]
    """The schemas that spend most, by name."""
    finding: Finding | None


def shared_usage(
    schemas: Sequence[tuple[str, Document]], tools: int, strict_tools: int, target: Target
) -> list[SharedUsage]:
    """`schemas` are the strict ones, since the others spend nothing."""
    spendable = REQUEST_WIDE if schemas else (Budget.TOOLS,)
    budgets = [budget for budget in spendable if budget in target.budgets]
    usages = [(name, usage) for name, document in schemas for usage in usage_of(document, target)]
    counts = {Budget.TOOLS: tools, Budget.STRICT_TOOLS: strict_tools}
    shared = []
    for budget in budgets:
        spent = sorted(((name, each.used) for name, each in usages if each.budget is budget), key=lambda p: -p[1])
        used = counts.get(budget, sum(amount for _, amount in spent))
        ceiling = target.budgets[budget]
        usage = Usage(budget, UNITS[budget], used, ceiling.maximum)
        finding = from_fact(budget, "", f"{usage.breach} for one request", ceiling.fact, target)
        spenders = tuple(pair for pair in spent[:5] if pair[1])
        shared.append(SharedUsage(usage, spenders, finding if usage.is_over else None))
    return shared


def repeated_names(names: Sequence[str], target: Target) -> dict[int, Finding]:
    """A finding for each position whose name an earlier one has."""
    fact = target.constructs.get(Construct.REPEATED_TOOL_NAME)
    earlier, found = set(), {}
    for position, name in enumerate(names):
        if fact and name in earlier:
            found[position] = from_fact(Construct.REPEATED_TOOL_NAME, "", show(name), fact, target)
        earlier.add(name)
    return found


def without_a_flag(document: Document, target: Target, form: ToolForm) -> list[Finding]:
    """What comes of a tool with no strict flag, in an API that then closes its objects and requires its properties."""
    if form.tries_strict is None:
        return []
    fact = Fact(Support.RISKY, form.tries_strict)
    refused = [each for each in faults(document, target, True) if each.fact.support is Support.REFUSED]
    for fault in refused:
        if fault.rule not in _MENDED_BY_THE_API:
            cause = RULES[fault.rule].about.format(fault.detail)
            return [from_fact(TableRule.STRICT_FALLS_BACK, fault.pointer, cause, fact, target)]
    for fault in refused:
        if fault.rule == Construct.OPTIONAL_PROPERTY:
            return [from_fact(TableRule.STRICT_BY_DEFAULT, fault.pointer, "its optional properties", fact, target)]
    return []
