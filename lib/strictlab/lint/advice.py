"""Advice on schema design. Each piece is given once, at its first place, so that people read it."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from strictlab.jsondata.values import count, show
from strictlab.lint.findings import Finding, Severity
from strictlab.schema.document import Document
from strictlab.schema.ignored import misspelt, without_effect
from strictlab.schema.nodes import Node
from strictlab.vendors.anthropic.targets import EARLIER_MODELS, TROUBLESHOOTING
from strictlab.vendors.tables import Citation

COMFORTABLE_DEPTH = 5
_REASONING = re.compile(r"(reason|reasoning|rationale|explanation|analysis|justification|thoughts?|thinking)")
_ANSWER = re.compile(r"(final_)?(answer|label|verdict|decision|category|classification|sentiment|score|result)")
_JUDGEMENT = re.compile(r"(\w+_)?(answer|label|verdict|decision|category|classification|sentiment|intent)")
_WAY_OUT = re.compile(r"unknown|other|none|unsure|unclear|uncertain|abstain|n/?a|not_\w+|\w*_other")
_THINKING = re.compile(r"step.by.step|chain.of.thought|scratchpad|inner.monologue|^thinking$|your (thinking|thought)")
_IDENTITY = re.compile(r"(user|tenant|account|org|organization|session)_id|is_admin|approved_by|created_by|api_key")
_FREE_TEXT = re.compile(r"(\w+_)?(reason|reasoning|summary|explanation|notes?|comments?|analysis|rationale)")

Places = Iterable[tuple[str, str]]
"""Each with its pointer, and the detail for its message."""


class Advice(NamedTuple):
    find: Callable[[Document], Places]
    message: str
    fix: str
    source: Citation | None = None
    vendor: str | None = None
    is_repeated: bool = False
    """Whether it is given at every place, as it is for what changes how a value is validated."""


def _anywhere(find: Callable[[Node], Places]) -> Callable[[Document], Places]:
    return lambda document: (place for node in document.nodes.values() for place in find(node))


def _without_effect(document: Document) -> Places:
    # A class enforces what its schema only hints at.
    return [] if document.adapter else without_effect(document.nodes.values(), document.draft)


@lru_cache(maxsize=4_096)
def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _named(node: Node, pattern: re.Pattern[str]) -> list[tuple[str, Node]]:
    return [(name, member) for name, member in node.properties.items() if pattern.fullmatch(_snake(name))]


def _answer_before_reasoning(node: Node) -> Places:
    order = list(node.properties)
    for (answer, member), (reasoning, _) in zip(_named(node, _ANSWER), _named(node, _REASONING), strict=False):
        if order.index(answer) < order.index(reasoning):
            yield member.pointer, f"{show(answer)} comes before {show(reasoning)}"


def _forced_choice(node: Node) -> Places:
    for name, member in _named(node, _JUDGEMENT):
        values = (member.ref or member).literals or []
        has_way_out = any(value is None or _WAY_OUT.fullmatch(_snake(str(value))) for value in values)
        if len(values) > 1 and name in node.keywords.get("required", ()) and not has_way_out:
            yield member.pointer, show(name)


def _case_twins(node: Node) -> Places:
    seen: dict[str, str] = {}
    for value in node.keywords.get("enum", ()):
        if isinstance(value, str) and seen.setdefault(value.casefold(), value) != value:
            yield node.at("enum"), f"{show(seen[value.casefold()])} and {show(value)}"


def _undescribed(node: Node) -> Places:
    members = node.properties.values()
    described = (each for member in members for each in (member, member.ref) if each and "description" in each.keywords)
    if len(members) > 1 and not any(described):
        yield node.pointer, count(len(members), "property", "properties")


def _deep_nesting(node: Node) -> Places:
    if node.properties and node.pointer.count("/properties/") == COMFORTABLE_DEPTH:
        yield node.pointer, str(COMFORTABLE_DEPTH)


def _unbounded_text(node: Node) -> Places:
    for name, member in _named(node, _FREE_TEXT):
        if "string" in member.types and member.keywords.keys().isdisjoint(["maxLength", "enum", "pattern"]):
            yield member.pointer, show(name)


def _asks_for_thinking(node: Node) -> Places:
    for name, member in node.properties.items():
        if _THINKING.search(_snake(name)) or _THINKING.search(member.keywords.get("description", "").lower()):
            yield member.pointer, show(name)


def _identity_field(node: Node) -> Places:
    return ((member.pointer, show(name)) for name, member in _named(node, _IDENTITY))


ADVICE = {
    "misspelt-keyword": Advice(
        _anywhere(misspelt), "{}. Validators skip it in silence.", "Correct the spelling.", is_repeated=True
    ),
    "ignored-keyword": Advice(
        _without_effect, "No validator acts on this: {}.", "Correct it, move it or take it out.", is_repeated=True
    ),
    "answer-before-reasoning": Advice(
        _anywhere(_answer_before_reasoning),
        "{}, so the model commits first and explains afterwards.",
        "Put the reasoning first.",
    ),
    "forced-choice": Advice(
        _anywhere(_forced_choice),
        "{} has no way out, so a model that does not know must still pick.",
        "Add a value such as unknown, or allow null.",
    ),
    "enum-case-twins": Advice(
        _anywhere(_case_twins),
        "{} differ only in case, which models mix up.",
        "Make the values differ in their letters.",
        EARLIER_MODELS,
    ),
    "asks-for-thinking": Advice(
        _anywhere(_asks_for_thinking),
        "{} asks for step-by-step thinking, which Claude may refuse.",
        "Ask for a short explanation instead.",
        TROUBLESHOOTING,
        "Anthropic",
    ),
    "identity-field": Advice(
        _anywhere(_identity_field),
        "{} looks like an identity, which a model can be talked into changing.",
        "If it names the caller, fill it in on the server.",
    ),
    "missing-descriptions": Advice(
        _anywhere(_undescribed),
        "None of these {} has a description, so the model has only their names to go on.",
        "Describe what each one means, with its unit.",
    ),
    "deep-nesting": Advice(
        _anywhere(_deep_nesting), "Objects nest more than {} levels deep here.", "Flatten the schema."
    ),
    "unbounded-text": Advice(
        _anywhere(_unbounded_text),
        "{} is free text of any length, which can run to the token limit.",
        "Add maxLength, and say in the description how long it should be.",
    ),
}


def advise(document: Document, vendors: Container[str]) -> Iterator[Finding]:
    for rule, advice in ADVICE.items():
        if advice.vendor and advice.vendor not in vendors:
            continue
        places = list(advice.find(document))
        shown = places if advice.is_repeated else places[:1]
        more = f" The same holds in {count(len(places) - 1, 'more place')}." if len(places) > len(shown) else ""
        for pointer, detail in shown:
            finding = Finding(rule, Severity.ADVICE, pointer, advice.message.format(detail) + more, fix=advice.fix)
            cited = advice.source
            yield replace(finding, source=cited.url, date=cited.date, evidence=cited.evidence) if cited else finding
