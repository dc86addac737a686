"""Rank the budgets that an error may be about, by how much of each a request uses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from strictlab.explaining.suspects import Suspect
from strictlab.lint.rules.budgets import REQUEST_WIDE, TOOL_COUNTS, UNITS, usage_of
from strictlab.vendors import TARGETS
from strictlab.vendors.constructs import Budget
from strictlab.vendors.tables import Ceiling, Target


class Spending(NamedTuple):
    budget: Budget
    used: int
    maximum: int
    is_stated: bool
    """Whether the maximum is this target's own. Another's still gives a scale to rank by."""
    spender: Suspect | None
    """The schema that uses most of it."""

    @property
    def is_over(self) -> bool:
        return self.is_stated and self.used > self.maximum

    @property
    def sentence(self) -> str:
        limit = f", and our check allows {self.maximum:,}" if self.is_stated else ""
        return f"Yours has {self.used:,} {UNITS[self.budget]}{limit}."


def ranked(budgets: list[Budget], suspects: list[Suspect], target: Target) -> list[Spending]:
    spendings = [each for each in _spendings(budgets, suspects, target) if each.used]
    return sorted(spendings, key=lambda each: -each.used / each.maximum)


def _spendings(budgets: list[Budget], suspects: list[Suspect], target: Target) -> Iterator[Spending]:
    ceilings = {budget: _ceiling(budget, target) for budget in budgets}
    measured = replace(target, budgets=ceilings)
    usages = [(each, usage) for each in suspects if each.document for usage in usage_of(each.document, measured)]
    for budget, ceiling in ceilings.items():
        amounts = [(usage.used, suspect) for suspect, usage in usages if usage.budget is budget]
        used, spender = max(amounts, key=lambda pair: pair[0], default=(0, None))
        if budget in TOOL_COUNTS:
            used = sum(each.subject.is_tool for each in suspects)
        elif budget in REQUEST_WIDE:
            used = sum(amount for amount, _ in amounts)
        yield Spending(budget, used, ceiling.maximum, budget in target.budgets, spender)


def _ceiling(budget: Budget, target: Target) -> Ceiling:
    return next(each.budgets[budget] for each in (target, *TARGETS.values()) if budget in each.budgets)
