"""Gates 3 and 4: run a list of rules, and fail closed."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from strictlab.gates.expressions.operands import truth
from strictlab.gates.expressions.slips import Slip, held_against
from strictlab.gates.expressions.values import MAX_STEPS, Evaluate, RuleError, Scope, Value
from strictlab.gates.report import Action, Failure, Gate, Problem, Verdict
from strictlab.gates.rules_file import OUTCOMES, Rule
from strictlab.schema.shapes import Shape

_ACTIONS = {Verdict.ESCALATE: Action.ESCALATE, Verdict.NEEDS_INFO: Action.ASK_USER}
_URGENCY = (Action.STOP, Action.FETCH_FACTS, Action.ESCALATE, Action.REGENERATE, Action.ASK_USER)
NEVER_SENT = "Its feedback is never sent, since only a business rule that rejects leads to a retry."


class Readings(NamedTuple):
    """An output in which a class has changed some text. The rules must hold for both."""

    as_made: Value
    as_sent: Value


class RuleGate:
    def __init__(self, gate: Gate, rules: list[Rule], root: list[Shape]) -> None:
        """`root` holds the shapes that the output can have."""
        self.gate = gate
        self.warnings: list[str] = []
        self.unsent_feedback: list[Rule] = []
        self._compiled: list[tuple[Rule, Evaluate | None, Evaluate]] = []
        for written in rules:
            rule, slips = _for_schema(written, root)
            place = f"Line {rule.line}, rule" if rule.line else "Rule"
            self.warnings += [f"{place} {rule.code}: {slip.words}" for slip in slips]
            if rule.feedback and self._action_for(rule) is not Action.REGENERATE:
                self.unsent_feedback.append(rule)
                self.warnings.append(f"{place} {rule.code}: {NEVER_SENT}")
            if certain := [slip.words for slip in slips if slip.is_certain]:
                self._compiled.append((rule, None, _always_failing(" ".join(certain))))
            else:
                self._compiled.append((rule, rule.when.evaluate if rule.when else None, rule.require.evaluate))
        self._needs_a_rule = gate is Gate.AUTHORIZATION
        read = {name for rule in rules for expression in rule.expressions for name, *_ in expression.paths}
        self.trusted = [name for name in ("facts", "principal") if name in read]

    def run(self, scope: Scope) -> Failure | None:
        if type(scope.names["output"]) is Readings:
            return self._run_on_both(scope.names)
        for name in self.trusted:
            if scope.names[name] is None:
                problem = Problem(f"missing_{name}", "", f"The rules read {name}, but the caller gave none.")
                return Failure(Verdict.REJECT, _action_for_missing(name), (problem,))
        failures, applied = [], False
        for rule, when, require in self._compiled:
            scope.steps = MAX_STEPS
            try:
                if when and (applies := when(scope)) is not True and (applies is False or not truth(applies)):
                    continue
                applied = True
                if (holds := require(scope)) is not True and not truth(holds):
                    failures.append(self._broken(rule, scope.names))
            except RuleError as error:
                failures.append(self._unevaluated(rule, error))
            except RecursionError:
                failures.append(self._unevaluated(rule, RuleError("The data nests too deeply.")))
        if failures:
            return reduce(_together, failures)
        if not applied and self._needs_a_rule:
            problem = Problem("no_rule_applies", "", "No authorization rule applies to this output, so none allows it.")
            return Failure(Verdict.REJECT, Action.STOP, (problem,))
        return None

    def _run_on_both(self, names: dict[str, Value]) -> Failure | None:
        failures = list(filter(None, (self.run(Scope(names | {"output": each})) for each in names["output"])))
        return min(failures, key=lambda failure: OUTCOMES.index(failure.verdict), default=None)

    def _broken(self, rule: Rule, names: dict[str, Value]) -> Failure:
        working = rule.require.working(names)
        message = f"{rule.message} Not true: {working}".lstrip()
        action = self._action_for(rule)
        expected = rule.feedback if action is Action.REGENERATE else ""
        return Failure(rule.otherwise, action, (Problem(rule.code, rule.at, message, rule.at, expected, working),))

    def _action_for(self, rule: Rule) -> Action:
        rejection = Action.REGENERATE if self.gate is Gate.BUSINESS else Action.STOP
        return _ACTIONS.get(rule.otherwise, rejection)

    def _unevaluated(self, rule: Rule, error: RuleError) -> Failure:
        message = f"The rule could not be evaluated. {error.reason}"
        problem = Problem(rule.code, rule.at, message, rule.at, is_unevaluated=True)
        return Failure(Verdict.REJECT, _action_for_missing(error.source), (problem,))


def _together(one: Failure, other: Failure) -> Failure:
    verdict = min(one.verdict, other.verdict, key=OUTCOMES.index)
    return Failure(verdict, min(one.action, other.action, key=_URGENCY.index), one.problems + other.problems)


def _for_schema(rule: Rule, root: list[Shape]) -> tuple[Rule, list[Slip]]:
    when, slips = held_against(rule.when, root) if rule.when else (None, [])
    require, more_slips = held_against(rule.require, root)
    return replace(rule, when=when, require=require), slips + more_slips


def _always_failing(reason: str) -> Evaluate:
    """A slip may be what keeps its rule from applying, so the rule fails for every output."""

    def fail(scope: Scope) -> Value:
        raise RuleError(reason)

    return fail


def _action_for_missing(source: str | None) -> Action:
    return Action.FETCH_FACTS if source == "facts" else Action.STOP
