"""Read a rules file (format 1)."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from strictlab import limits
from strictlab.errors import InputError
from strictlab.gates.expressions.compiler import did_you_mean
from strictlab.gates.expressions.expression import Expression, first_output_field
from strictlab.gates.expressions.own_functions import OwnFunctions, checked
from strictlab.gates.expressions.values import GIVEN
from strictlab.gates.report import Gate, Verdict
from strictlab.intake.relaxed import Parsed, read_blocks
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, clip, show, to_json

OUTCOMES = (Verdict.REJECT, Verdict.ESCALATE, Verdict.NEEDS_INFO)
"""From the one that outranks all to the one that outranks none."""
_SECTIONS = ("example", Gate.BUSINESS, Gate.AUTHORIZATION)
_RULE_KEYS = ("code", "require", "when", "at", "message", "feedback", "otherwise", "tool")


@dataclass(frozen=True)
class Rule:
    code: str
    require: Expression
    when: Expression | None
    at: str
    message: str
    otherwise: Verdict
    line: int | None
    expression_lines: tuple[int | None, ...]
    """In the order of `expressions`."""
    tools: tuple[str, ...] = ()
    """The tools that it is for. With none, it is for every output."""
    feedback: str = ""
    """Words for the model. Nothing is filled in, so they tell only what their author wrote."""

    def is_for(self, tool: str | None) -> bool:
        return not self.tools or tool in self.tools

    @property
    def expressions(self) -> list[Expression]:
        return [self.when, self.require] if self.when else [self.require]


@dataclass(frozen=True)
class RulesFile:
    gates: dict[Gate, list[Rule]] = field(default_factory=dict)
    """Only the gates that are set up."""
    example: dict[str, Json] = field(default_factory=dict)

    @cached_property
    def quoted(self) -> frozenset[str]:
        """The texts that the rules spell out."""
        rules = [rule for listed in self.gates.values() for rule in listed]
        return frozenset(text for rule in rules for each in rule.expressions for text in each.quoted)

    def for_tool(self, tool: str | None) -> "RulesFile":
        """Authorization stays set up for a tool that has no rule there, and so allows none of its calls."""
        gates = {gate: [rule for rule in rules if rule.is_for(tool)] for gate, rules in self.gates.items()}
        kept = {gate: rules for gate, rules in gates.items() if rules or gate is Gate.AUTHORIZATION}
        return RulesFile(kept, self.example)


def rules_of(rules: str | RulesFile | None, tools: Collection[str], functions: OwnFunctions | None) -> RulesFile:
    functions = checked(functions)
    if not isinstance(rules, RulesFile):
        return RulesFile() if rules is None else read_rules(rules, tools, functions)
    if functions:
        raise InputError("These rules have been read already, so they take no functions.", "Give their text.")
    return rules


def read_rules(text: str, tools: Collection[str] = (), functions: OwnFunctions | None = None) -> RulesFile:
    """`tools` are the names that a rule may give as its tool, and `functions` are the caller's own."""
    if not isinstance(text, str):
        raise InputError(f"rules must be the text of a rules file, not {type(text).__name__}.")
    limits.RULES_SIZE.enforce(len(text))
    whole = RulesFile()
    for parsed in read_blocks(text, (*_SECTIONS, *_RULE_KEYS)):
        part = _read_part(parsed, tools, functions or {})
        for gate, rules in part.gates.items():
            whole.gates.setdefault(gate, []).extend(rules)
        if repeated := sorted(whole.example.keys() & part.example.keys()):
            raise InputError(f"The example has {repeated[0]} twice.", "Keep one.", line=parsed.line_of("/example"))
        whole.example.update(part.example)
    return RulesFile({gate: whole.gates[gate] for gate in Gate if gate in whole.gates}, whole.example)


def _read_part(parsed: Parsed, tools: Collection[str], functions: OwnFunctions) -> RulesFile:
    """The whole file, or what one Markdown fence of it holds."""
    data = {} if parsed.value is None else parsed.value
    try:
        _check_keys(data, "", _SECTIONS, "A rules file")
        example = data.get("example") or {}
        _check_keys(example, "/example", GIVEN, "example")
        gates = {}
        for gate in (Gate.BUSINESS, Gate.AUTHORIZATION):
            entries = [] if data.get(gate) is None else data[gate]
            if not isinstance(entries, list):
                raise InputError(f"{gate} must be a list of rules.", "Start each rule with a dash.", pointer=f"/{gate}")
            places = [f"/{gate}/{index}" for index in range(len(entries))]
            rules = [_rule(entry, at, parsed, tools, functions) for entry, at in zip(entries, places, strict=True)]
            # An empty authorization section is not the same as none: it allows nothing.
            if rules or (gate is Gate.AUTHORIZATION and gate in data):
                gates[gate] = rules
    except InputError as error:
        error.line = parsed.line_of(error.pointer or "")
        raise
    return RulesFile(gates, example)


def _check_keys(data: Json, pointer: str, known: Sequence[str], subject: str) -> None:
    if not isinstance(data, dict):
        raise InputError(f"{subject} must be a mapping with keys from: {', '.join(known)}.", pointer=pointer)
    for key in data:
        if key not in known:
            remedy = did_you_mean(key, list(known)) or f"The keys are: {', '.join(known)}."
            raise InputError(f"{subject} has no key {show(key)}.", remedy, pointer=pointers.child(pointer, key))


@contextmanager
def _at(pointer: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.pointer = pointer
        raise


def _rule(entry: Json, pointer: str, parsed: Parsed, tools: Collection[str], functions: OwnFunctions) -> Rule:
    _check_keys(entry, pointer, _RULE_KEYS, "A rule")
    texts: dict[str, str] = {}
    for key in ("code", "require", *entry):
        if key != "tool":
            with _at(f"{pointer}/{key}"):
                texts[key] = _text(key, entry.get(key))
    with _at(f"{pointer}/tool"):
        named = _tools(entry["tool"], tools) if "tool" in entry else ()
    expressions: dict[str, Expression] = {}
    for key in sorted(texts.keys() & {"when", "require"}):
        with _at(f"{pointer}/{key}"):
            expressions[key] = Expression(texts[key], functions)
    require = expressions["require"]
    at = texts.get("at", first_output_field(require.tree))
    otherwise = Verdict(texts.get("otherwise", Verdict.REJECT))
    when, message = expressions.get("when"), texts.get("message", "")
    lines = tuple(parsed.line_of(f"{pointer}/{key}") for key in ("when", "require") if key in expressions)
    # The feedback has one line for each problem.
    feedback = " ".join(texts.get("feedback", "").split())
    return Rule(texts["code"], require, when, at, message, otherwise, parsed.line_of(pointer), lines, named, feedback)


def _tools(given: Json, known: Collection[str]) -> tuple[str, ...]:
    """A rule for a tool that is not there would never apply."""
    names = tuple(_text("tool", each) for each in (given if isinstance(given, list) else [given]))
    if not names:
        raise InputError("This rule's list of tools is empty.", "Name a tool, or leave the key out.")
    for name in names:
        if not known:
            raise InputError(f"This rule is for the tool {show(name)}, but the schema is no tool.", "Give your tools.")
        if name not in known:
            remedy = did_you_mean(name, list(known)) or f"The tools are: {clip(', '.join(known), 300)}"
            raise InputError(f"No tool is named {show(name)}.", remedy)
    return names


def _text(key: str, value: Json) -> str:
    if value is None or (value == "" and key != "at"):
        raise InputError(f"This rule has no value for {key}.")
    if isinstance(value, (dict, list)):
        raise InputError(f"{key} must be text.", "Put the whole value in single quotes.")
    text = value if isinstance(value, str) else to_json(value)
    text = text.lower() if key == "otherwise" else text
    if key == "otherwise" and text not in OUTCOMES:
        raise InputError(f"otherwise cannot be {show(text)}.", f"Use one of: {', '.join(OUTCOMES)}.")
    if key == "at" and text and not text.startswith("/"):
        raise InputError("at must be a JSON Pointer.", f"Did you mean /{text}?")
    return text
