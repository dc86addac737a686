"""A schema and its rules, ready to judge outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from strictlab import limits
from strictlab.adapting.adaptation import Adaptation, adapt_by, read_sent_to
from strictlab.adapting.changes import ChangeKind
from strictlab.errors import InputError
from strictlab.gates import repair as repairs
from strictlab.gates import restoring
from strictlab.gates.expressions.own_functions import OwnFunctions
from strictlab.gates.expressions.values import Scope
from strictlab.gates.report import Action, Failure, Gate, GateStatus, Problem, Report, Verdict, feedback_for
from strictlab.gates.response_gate import judge_reply, stop
from strictlab.gates.rule_gate import RuleGate
from strictlab.gates.rules_file import Rule, RulesFile, rules_of
from strictlab.gates.schema_gate import SchemaGate
from strictlab.gates.tool_lists import holds_tools
from strictlab.jsondata import syntax
from strictlab.jsondata.spans import line_and_column
from strictlab.jsondata.values import Json, show, to_json
from strictlab.schema.document import SchemaLike, load
from strictlab.toolsets.adapting import Toolset
from strictlab.vendors import target_named
from strictlab.vendors.replies import Reply

SentTo: TypeAlias = Adaptation | Toolset | str | None

_SURELY_SMALL = limits.OUTPUT_SIZE.maximum // 4
# Python 3.11 looks up the member of an enumeration slowly.
_PASS, _PROCEED = Verdict.PASS, Action.PROCEED
_RETRIED = (Action.REGENERATE, Action.REPAIR_FIELD)


class _Fitting(NamedTuple):
    value: Json
    repairs: list[str]
    failure: Failure | None
    restored_by: Adaptation | None = None

    def distance(self) -> tuple[bool, int]:
        return self.value is None, len(self.failure.problems) if self.failure else 0


class Contract:
    def __new__(cls, schema: SchemaLike = None, *_: Any, **__: Any) -> "Contract":
        if cls is not Contract or not holds_tools(schema):
            return super().__new__(cls)
        # Imported late, since it is built from this class.
        from strictlab.gates.tool_contract import ToolListContract

        return super().__new__(ToolListContract)

    def __init__(
        self,
        schema: SchemaLike,
        rules: str | RulesFile | None = None,
        *,
        tool: str | bool | None = None,
        quote_validators: bool = False,
        functions: OwnFunctions | None = None,
    ) -> None:
        """`tool` is the name of the tool that the schema belongs to. A call to any other is rejected. True stands
        for a tool of any name. In place of the schema you can give a list of tools, and `tool` then picks one of them.

        With `quote_validators`, the messages of a class's own validators go into the feedback, whatever they quote.
        `functions` are your own, by the names under which the rules call them.
        """
        if holds_tools(schema):
            raise InputError(f"{type(self).__name__} takes one schema.", "Give a list of tools to Contract itself.")
        self.tool = tool
        self._name = tool if isinstance(tool, str) else None
        self.document = load(schema)
        self._use_rules(rules_of(rules, [self._name] if self._name else [], functions).for_tool(self._name))
        self.schema_gate = SchemaGate(self.document)
        self._class_gate = None
        if self.document.adapter:
            # Imported late, with Pydantic.
            from strictlab.gates.class_gate import ClassGate

            self._class_gate = ClassGate(self.document.adapter, self.schema_gate, quotes_validators=quote_validators)
        self._is_valid = self.document.validator.is_valid
        self._text_is_valid = self.document.validator.text_test
        made = self._class_gate or self.schema_gate
        self._rule_gates = [RuleGate(gate, listed, made.root) for gate, listed in self.rules.gates.items()]
        self._adaptations: dict[tuple[str, bool], Adaptation] = {}
        self._possible_wires: dict[tuple[str, bool], list[Adaptation]] = {}

    def _use_rules(self, rules: RulesFile) -> None:
        self.rules = rules
        self._statuses = {gate: self._statuses_when(gate) for gate in (*Gate, None)}

    @property
    def has_several_tools(self) -> bool:
        return False

    def text_contract(self) -> "Contract | None":
        """The contract of the one schema that a bare text is judged by, if there is one."""
        return self

    def contract_for(self, reply: str | Reply, sent_to: SentTo) -> "Contract | None":
        """The same for any answer."""
        return self

    @property
    def warnings(self) -> list[str]:
        """The keywords of the schema that have no effect, and the slips in the rules that the schema shows."""
        return [*self.document.warnings, *(warning for gate in self._rule_gates for warning in gate.warnings)]

    @property
    def unsent_feedback(self) -> list[Rule]:
        """The rules that have feedback, and never lead to a retry."""
        return [rule for gate in self._rule_gates for rule in gate.unsent_feedback]

    def adapted(self, target: str, tool: bool = False) -> Adaptation:
        tool = tool or bool(self.tool)
        if (target, tool) not in self._adaptations:
            table, keep_shape = read_sent_to(target)
            self._adaptations[target, tool] = adapt_by(table, self.document, tool, keep_shape)
        return self._adaptations[target, tool]

    def _wires(self, sent_to: Adaptation | Toolset | str, *, is_call: bool) -> Sequence[Adaptation]:
        if isinstance(sent_to, Adaptation):
            return [sent_to]
        if isinstance(sent_to, Toolset):
            raise InputError("sent_to is a set of tools, but this contract has one schema.", "Make it from the tools.")
        if not isinstance(sent_to, str):
            reason = f"sent_to is a target's name or what adapt gave, not {type(sent_to).__name__}."
            raise InputError(reason, "Pass the adaptation itself, and not its schema.")
        key = (sent_to, is_call or bool(self.tool))
        if key not in self._possible_wires:
            self._possible_wires[key] = restoring.possible_wires(self.document, *key)
        return self._possible_wires[key]

    def _wires_for(self, reply: str | Reply, sent_to: SentTo) -> Iterable[Adaptation | None]:
        is_call = isinstance(reply, Reply) and reply.tool is not None
        return [None] if sent_to is None else self._wires(sent_to, is_call=is_call)

    def instructions(self, sent_to: SentTo = None) -> str:
        """Format instructions for a prompt, made from the schema that the request and the gates use."""
        wire = None if sent_to is None else self._wires(sent_to, is_call=False)[-1]
        schema = wire.schema if wire else self.document.standard
        return (
            "Answer with exactly one JSON value and nothing else: no prose, code fence or comments. "
            f"It must fit this JSON Schema:\n{to_json(schema)}"
        )

    def run(
        self,
        reply: str | Reply,
        input: Json = None,
        facts: Json = None,
        principal: Json = None,
        sent_to: SentTo = None,
        repair: bool = False,
    ) -> Report:
        """A `str` is the model's own text. `sent_to` says which wire shape it has."""
        if isinstance(reply, str):
            text = reply
        elif failure := judge_reply(reply):
            return self._stopped(Gate.RESPONSE, failure, tool=self._name if reply.tool == self._name else None)
        elif isinstance(self.tool, str) and reply.tool not in (None, self.tool):
            return self._stopped(Gate.RESPONSE, wrong_tool(reply.tool, self.tool))
        else:
            text = reply.text
        repaired: Sequence[str] = ()
        try:
            if len(text) > _SURELY_SMALL and len(text.encode(errors="replace")) > limits.OUTPUT_SIZE.maximum:
                raise syntax.NotJson.at(text, 0, "too_large")
            if repair:
                text, repaired = repairs.unwrap(text)
            value = syntax.parse(text)
        except syntax.NotJson as error:
            return self._stopped(Gate.SYNTAX, _not_json(error, text), repaired)
        if sent_to is not None or not (self._text_is_valid(text) if self._text_is_valid else self._is_valid(value)):
            value, recased, failure, _ = self._fit_any(text, value, self._wires_for(reply, sent_to), repair)
            repaired = [*repaired, *recased]
            if failure:
                return self._stopped(Gate.SCHEMA, failure, repaired)
        parsed = None
        if self._class_gate:
            parsed, failure = self._class_gate.run(value)
            if failure:
                return self._stopped(Gate.SCHEMA, failure, repaired)
        if self._rule_gates:
            output = self._class_gate.as_data(parsed, value, self.rules.quoted) if self._class_gate else value
            scope = Scope({"output": output, "input": input, "facts": facts, "principal": principal})
            for gate in self._rule_gates:
                if failure := gate.run(scope):
                    return self._stopped(gate.gate, failure, repaired)
        gates = self._statuses[None].copy()
        return Report(_PASS, None, (), value, tuple(repaired), gates, _PROCEED, "", self._name, parsed)

    def restored(self, reply: str | Reply, sent_to: SentTo, repair: bool) -> restoring.Restored:
        """What `run` made of an answer that passed gate 1. A failing report does not hold it, lest it be acted on."""
        text = reply if isinstance(reply, str) else reply.text
        if repair:
            text, _ = repairs.unwrap(text)
        fitting = self._fit_any(text, syntax.parse(text), self._wires_for(reply, sent_to), repair)
        written = syntax.parse(text)
        is_lost = fitting.value is None and fitting.restored_by is None
        return restoring.Restored(written, written if is_lost else fitting.value, fitting.restored_by)

    def as_duplicate(self, report: Report) -> Report:
        """A passing report, stopped because an earlier one had the same idempotency key."""
        failure = stop("duplicate", "An earlier record with this idempotency key has already passed.")
        gates = {**report.gates, Gate.AUTHORIZATION: GateStatus.STOPPED}
        return replace(self._stopped(Gate.AUTHORIZATION, failure, report.repairs), gates=gates, tool=report.tool)

    def _fit_any(self, text: str, value: Json, wires: Iterable[Adaptation | None], repair: bool) -> _Fitting:
        """The value under the first wire shape in which it is valid, or else the nearest miss."""
        misses: list[_Fitting] = []
        for wire in wires:
            # A repair changes the value in place.
            fitting = self._fit(syntax.parse(text) if misses and repair else value, wire, repair)
            if fitting.failure is None:
                return fitting
            misses.append(fitting)
        return min(reversed(misses), key=_Fitting.distance)

    def _fit(self, value: Json, wire: Adaptation | None, repair: bool) -> _Fitting:
        if wire:
            try:
                value = wire.restore(value)
            except InputError as error:
                return _Fitting(None, [], restoring.not_restorable(error, wire))
        recased: list[str] = []
        if repair:
            value, recased = repairs.fix_enum_case(value, self.schema_gate)
        return _Fitting(value, recased, None if self._is_valid(value) else self._not_valid(value, wire), wire)

    def _not_valid(self, value: Json, wire: Adaptation | None) -> Failure:
        if wire is None:
            problems = self.schema_gate.problems(value)
        else:
            unenforced = {each.pointer for each in wire.changes if each.kind is ChangeKind.UNENFORCED}
            problems = self.schema_gate.problems(value, unenforced, target_named(wire.target).label)
        return Failure(Verdict.FIELD_ERROR, Action.REPAIR_FIELD, problems)

    def _stopped(self, gate: Gate, failure: Failure, repaired: Sequence[str] = (), tool: str | None = None) -> Report:
        """Before gate 1 an answer may not be for this contract's tool at all, so there the caller names it."""
        verdict, action, problems = failure
        feedback = feedback_for(problems) if action in _RETRIED else ""
        tool = tool if gate is Gate.RESPONSE else self._name
        return Report(
            verdict, gate, problems, None, tuple(repaired), self._statuses[gate].copy(), action, feedback, tool
        )

    def _statuses_when(self, stopped_at: Gate | None) -> dict[Gate, GateStatus]:
        statuses, status = {}, GateStatus.PASSED
        for gate in Gate:
            is_set_up = gate in self.rules.gates or gate not in (Gate.BUSINESS, Gate.AUTHORIZATION)
            statuses[gate] = status if is_set_up else GateStatus.NOT_SET_UP
            if gate is stopped_at:
                statuses[gate], status = GateStatus.STOPPED, GateStatus.NOT_REACHED
        return statuses


def wrong_tool(called: str | None, wanted: str) -> Failure:
    return stop("wrong_tool", f"This is a call to {show(called)}, not to {show(wanted)}.")


def _not_json(error: syntax.NotJson, text: str) -> Failure:
    message = error.reason
    if error.code == "prose" and (inside := syntax.embedded_value(text)):
        line, column = line_and_column(text, inside[0])
        message += (
            f" The value starts at line {line}, column {column}. Prose can change its meaning, so it is not used."
        )
    problem = Problem(error.code, "", message, "", error.reason, "", error.line, error.column)
    return Failure(
        Verdict.REJECT, Action.RAISE_TOKEN_LIMIT if error.code == "cut_off" else Action.REGENERATE, (problem,)
    )
