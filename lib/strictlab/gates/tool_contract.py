"""A list of tools and their rules, ready to judge each call by its own tool."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from strictlab.adapting.adaptation import Adaptation, read_sent_to
from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract, SentTo, wrong_tool
from strictlab.gates.expressions.own_functions import OwnFunctions
from strictlab.gates.report import Failure, Gate, Report
from strictlab.gates.response_gate import judge_reply, stop
from strictlab.gates.restoring import Restored
from strictlab.gates.rules_file import RulesFile, rules_of
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import Json, clip, show
from strictlab.toolsets.adapting import Toolset, adapt_tools
from strictlab.toolsets.reading import ToolsLike, tools_of
from strictlab.vendors.replies import Reply


class _Route(NamedTuple):
    """Which tool an answer is for, and what judges it or why nothing can."""

    tool: str | None
    contract: Contract | Failure
    sent_to: SentTo


class ToolListContract(Contract):
    """What `Contract` gives for tools. It holds one for each, made on first use. Its own schema takes nothing."""

    def __init__(
        self,
        schema: ToolsLike,
        rules: str | None = None,
        *,
        tool: str | bool | None = None,
        quote_validators: bool = False,
        functions: OwnFunctions | None = None,
    ) -> None:
        super().__init__(False, tool=tool)
        self.own_set = schema if isinstance(schema, Toolset) else None
        self.subjects = list(schema.subjects) if isinstance(schema, Toolset) else tools_of(schema)
        self._named: dict[str, list[Subject]] = {}
        for subject in self.subjects:
            # A request's output format is no tool, but it does share their limits.
            if subject.is_tool:
                self._named.setdefault(subject.name, []).append(subject)
        self._use_rules(rules_of(rules, self._named, functions))
        self._quote_validators = quote_validators
        self._contracts: dict[Subject, Contract | Failure] = {}
        self._sets: dict[str, Toolset | None] = {}
        self.text_tool: Subject | None = None
        """The tool that the user says a text is for, when the text does not say so itself."""
        if isinstance(tool, str):
            _or_raise(self._contract_named(tool))
            self.text_tool = self._named[tool][0]

    @property
    def has_several_tools(self) -> bool:
        return not isinstance(self.tool, str) and sum(map(len, self._named.values())) > 1

    @property
    def warnings(self) -> list[str]:
        """Unlike `run`, this loads every tool."""
        if isinstance(self.tool, str):
            return _or_raise(self._contract_named(self.tool)).warnings
        found = []
        for name in self._named:
            contract = self._contract_named(name)
            if isinstance(contract, Failure):
                found.append(contract.problems[0].message)
            else:
                found += [f"{clip(name)}: {warning}" for warning in contract.warnings]
        return found

    def contract_of(self, subject: Subject) -> Contract | Failure:
        if subject not in self._contracts:
            try:
                self._contracts[subject] = _Tool(self, subject, self._quote_validators)
            except InputError as error:
                self._contracts[subject] = stop("broken_tool", f"The tool {show(subject.name)} is broken. {error}")
        return self._contracts[subject]

    def text_contract(self) -> Contract | None:
        contract = self.contract_of(self.text_tool) if self.text_tool else None
        return contract if isinstance(contract, Contract) else None

    def contract_for(self, reply: str | Reply, sent_to: SentTo) -> Contract | None:
        route = self._route(reply, sent_to)
        return route.contract if isinstance(route.contract, Contract) else None

    def instructions(self, sent_to: SentTo = None) -> str:
        if isinstance(self.tool, str) and (contract := self.text_contract()):
            return contract.instructions(self.own_set if sent_to is None else sent_to)
        return "Answer only by calling a tool, with arguments that fit its schema."

    def run(
        self,
        reply: str | Reply,
        input: Json = None,
        facts: Json = None,
        principal: Json = None,
        sent_to: SentTo = None,
        repair: bool = False,
    ) -> Report:
        failure = None if isinstance(reply, str) else judge_reply(reply)
        name, contract, sent_to = self._route(reply, sent_to)
        if failure:
            return self._stopped(Gate.RESPONSE, failure, tool=name)
        if isinstance(contract, Failure):
            return self._stopped(Gate.RESPONSE, contract, tool=name)
        return contract.run(reply if isinstance(reply, str) else reply.text, input, facts, principal, sent_to, repair)

    def restored(self, reply: str | Reply, sent_to: SentTo, repair: bool) -> Restored:
        _, contract, sent_to = self._route(reply, sent_to)
        return _or_raise(contract).restored(reply, sent_to, repair)

    def set_for(self, sent_to: str) -> Toolset | None:
        """What `adapt_tools` gives by default. The first edition of the tables had no sets."""
        if sent_to not in self._sets:
            table, keep_shape = read_sent_to(sent_to)
            target, has_sets = f"{table.name}@{table.edition}", table.edition > 1
            self._sets[sent_to] = adapt_tools(self.subjects, target, keep_shape=keep_shape) if has_sets else None
        return self._sets[sent_to]

    def _route(self, reply: str | Reply, sent_to: SentTo) -> _Route:
        sent_to = self.own_set if sent_to is None else sent_to
        name = None if isinstance(reply, str) else reply.tool
        if name is None:
            return self._route_text(reply, sent_to)
        space, _, bare = name.partition(".")
        if any(each.namespace == space for each in self._named.get(bare, ())):
            name = bare
        if isinstance(sent_to, str) and name not in self._named:
            # Only a set renames a tool.
            sent_to = self.set_for(sent_to)
        contract = None
        if isinstance(sent_to, Toolset):
            name, contract = self._sent_as(name, sent_to)
        if isinstance(self.tool, str) and name != self.tool:
            return self._route_to(name, wrong_tool(name, self.tool), sent_to)
        return self._route_to(name, contract or self._contract_named(name), sent_to)

    def _sent_as(self, alias: str, sent: Toolset) -> tuple[str, Contract | Failure | None]:
        """The original name, and the contract if the name alone would not lead to it."""
        try:
            meant = sent.subjects[sent.member(alias).position]
        except InputError as error:
            is_renamed = any(each.name == alias for each in sent.members)
            return alias, stop("unknown_tool", error.reason) if is_renamed else None
        namesakes = self._named.get(meant.name, [])
        alike = [each for each in namesakes if len(namesakes) > 1 and _is_same_tool(each, meant)]
        return meant.name, self.contract_of(alike[0]) if alike else None

    def _route_text(self, reply: str | Reply, sent_to: SentTo) -> _Route:
        # A vendor's reply would have named the tool, had the model called one.
        if isinstance(reply, Reply) and reply.format and not isinstance(self.tool, str):
            return _Route(None, stop("no_call", "The model answered in text, and called no tool."), sent_to)
        if self.text_tool is None:
            return _Route(
                None, stop("no_call", "This is no tool call, and nothing says which tool it is for."), sent_to
            )
        return self._route_to(self.text_tool.name, self.contract_of(self.text_tool), sent_to)

    def _route_to(self, name: str, contract: Contract | Failure, sent_to: SentTo) -> _Route:
        if isinstance(contract, _Tool) and isinstance(sent_to, Toolset) and contract.wire_in(sent_to) is None:
            contract = stop("unknown_tool", f"The tool {show(name)} is not in the set that was sent.")
        return _Route(name if name in self._named else None, contract, sent_to)

    def _contract_named(self, name: str) -> Contract | Failure:
        found = self._named.get(name, [])
        if not found:
            names = clip(", ".join(list(self._named)[:50]), 200)
            return stop("unknown_tool", f"No tool is named {show(name)}. The tools are: {names}")
        if len(found) > 1:
            return stop("ambiguous_tool", f"{len(found):,} tools are named {show(name)}, so a call could mean either.")
        return self.contract_of(found[0])


def _is_same_tool(one: Subject, other: Subject) -> bool:
    return (one.name, one.named.index, one.named.schema) == (other.name, other.named.index, other.named.schema)


def _or_raise(contract: Contract | Failure) -> Contract:
    if isinstance(contract, Failure):
        raise InputError(contract.problems[0].message)
    return contract


class _Tool(Contract):
    """One tool of a list. Its wire shape can depend on the others, since they share a request's limits."""

    def __init__(self, tools: ToolListContract, subject: Subject, quote_validators: bool) -> None:
        super().__init__(subject.document, tools.rules, tool=subject.name, quote_validators=quote_validators)
        self._tools = tools
        self._subject = subject
        self._wires_in_sets = WeakKeyDictionary[Toolset, Adaptation | None]()

    def wire_in(self, sent: Toolset) -> Adaptation | None:
        if sent not in self._wires_in_sets:
            namesakes = [each for each in sent.members if each.name == self.tool]
            own = [each for each in namesakes if _is_same_tool(sent.subjects[each.position], self._subject)]
            self._wires_in_sets[sent] = next((each.wire for each in own or namesakes), None)
        return self._wires_in_sets[sent]

    def _wires(self, sent_to: Adaptation | Toolset | str, *, is_call: bool) -> Sequence[Adaptation]:
        if not isinstance(sent_to, Toolset):
            return super()._wires(sent_to, is_call=is_call)
        if wire := self.wire_in(sent_to):
            return [wire]
        raise InputError(f"The tool {show(self.tool)} is not in the set that was sent.")

    def _wires_for(self, reply: str | Reply, sent_to: SentTo) -> Iterable[Adaptation | None]:
        return self._alone_then_in_set(sent_to) if isinstance(sent_to, str) else super()._wires_for(reply, sent_to)

    def _alone_then_in_set(self, target: str) -> Iterator[Adaptation]:
        """In this order a stored answer keeps its verdict and its value, and most calls never need the whole set."""
        fault = None
        try:
            yield from self._wires(target, is_call=True)
        except CannotAdapt as error:
            fault = error
        sent = self._tools.set_for(target)
        if sent and (wire := self.wire_in(sent)):
            yield wire
        elif fault:
            raise fault


def rules_among(text: str | None, subjects: Sequence[Subject]) -> RulesFile:
    """Rules that may name any tool among these."""
    names = dict.fromkeys(each.name for each in subjects if each.named.is_tool)
    return rules_of(text, names, None)


def contract_for_one(chosen: Subject, subjects: Sequence[Subject], rules: str | None) -> Contract:
    """The contract for one of a text's schemas. The rules may name the text's other tools."""
    if not chosen.named.is_tool:
        return Contract(chosen.document, rules_among(rules, subjects), tool=chosen.tool)
    without_namesakes = [each for each in subjects if each is chosen or each.name != chosen.name]
    return ToolListContract(without_namesakes, rules, tool=chosen.name)
