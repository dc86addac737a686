"""Choose which tools are strict, and share the request's budgets among them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from strictlab.adapting.adaptation import Adaptation, adapt_by, vouch_for
from strictlab.adapting.changes import Change, ChangeKind
from strictlab.errors import CannotAdapt
from strictlab.intake.subjects import Subject
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, count
from strictlab.lint.checker import Fault, loose_faults
from strictlab.lint.findings import Severity, severity_of
from strictlab.lint.rules.budgets import usage_of
from strictlab.schema.document import Document, load, made_document
from strictlab.vendors.constructs import Budget, Construct
from strictlab.vendors.tables import Target

_SHARED = (Budget.OPTIONAL, Budget.UNIONS)
_ONLY_FOR_STRICT_MODE = (Construct.OPTIONAL_PROPERTY, Construct.OPEN_OBJECT)
_IMPLIED: dict[str, str] = {
    Construct.ARRAY_WITHOUT_ITEMS: "items",
    Construct.TUPLE_WITHOUT_ITEMS: "items",
    Construct.ROOT_WITHOUT_PROPERTIES: "properties",
}


class RequestBudget:
    """What is left of one request's budgets."""

    def __init__(self, target: Target, *, keep_shape: bool) -> None:
        self._target = target
        self._keep_shape = keep_shape
        self._left = {budget: target.budgets[budget].maximum for budget in _SHARED if budget in target.budgets}
        self._strict_tools = 0

    def in_order(self, tools: Sequence[Subject], first: Sequence[str]) -> list[Subject]:
        """The caller's choice, then those that ask for strict mode, then the cheapest, which reshapes the least.

        A tool that takes no arguments gains nothing from strict mode, and so comes last.
        """
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(first))}

        def rank(tool: Subject) -> tuple[int, bool, bool, int]:
            cost = sum(self._cost(tool.document).values())
            return ranks.get(tool.name, len(ranks)), tool.flag is not True, len(tool.document.nodes) == 1, cost

        return sorted(tools, key=rank)

    def strict(self, subject: Subject) -> Adaptation:
        """Raises CannotAdapt for a schema that cannot be strict within what is left."""
        ceiling = self._target.budgets.get(Budget.STRICT_TOOLS)
        if subject.is_tool and ceiling and self._strict_tools == ceiling.maximum:
            raise CannotAdapt(f"{self._target.label} takes {count(ceiling.maximum, 'strict tool')} in one request.")
        left = {budget: replace(self._target.budgets[budget], maximum=most) for budget, most in self._left.items()}
        table = replace(self._target, budgets={**self._target.budgets, **left}) if left else self._target
        wire = adapt_by(table, subject.document, subject.is_tool, self._keep_shape)
        vouch_for(wire, table)
        if left:
            for budget, used in self._cost(made_document(wire.schema)).items():
                self._left[budget] -= used
        if subject.is_tool:
            self._strict_tools += 1
        return wire

    def loose(self, tool: Subject) -> Adaptation:
        """The schema as it is, unless the vendor refuses that even without strict mode."""
        target, written = self._target, tool.document.written()
        if isinstance(written, dict):
            changes = _spell_out(written, loose_faults(tool.document, target))
            if not _is_refused(load(written) if changes else tool.document, target):
                return Adaptation(written, changes, target.name, target.edition, True, self._keep_shape, False, None)
        kept = {name: fact for name, fact in target.constructs.items() if name not in _ONLY_FOR_STRICT_MODE}
        kept |= target.loose_constructs or {}
        wire = adapt_by(replace(target, constructs=kept, budgets={}), tool.document, True, self._keep_shape)
        if _is_refused(made_document(wire.schema), target):
            raise CannotAdapt(f"No form was found that {target.label} takes.", "Run check to see what it refuses.")
        return wire

    def _cost(self, document: Document) -> dict[Budget, int]:
        usages = usage_of(document, self._target) if self._left else []
        return {usage.budget: usage.used for usage in usages if usage.budget in self._left}


def _spell_out(schema: dict[str, Json], faults: Iterable[Fault]) -> tuple[Change, ...]:
    """Adds what a vendor wants written although it goes without saying."""
    changes = []
    for fault in faults:
        if fault.rule in _IMPLIED:
            keyword, holder = _IMPLIED[fault.rule], pointers.resolve(schema, pointers.nearest(schema, fault.pointer))
            if isinstance(holder, dict) and keyword not in holder:
                holder[keyword] = {}
                changes.append(
                    Change(ChangeKind.KEPT, fault.pointer, f"An empty {keyword} is added, to the same effect.")
                )
    return tuple(changes)


def _is_refused(document: Document, target: Target) -> bool:
    return any(severity_of(fault.fact) is Severity.ERROR for fault in loose_faults(document, target))
