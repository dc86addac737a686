"""The Gates page: one output in the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from strictlab.gates.contract import Contract
from strictlab.gates.report import Report
from strictlab.gates.streaming import final_at
from strictlab.intake.guessing import replies_if_any
from strictlab.intake.replies import read_replies
from strictlab.jsondata.values import clip
from strictlab.logs.batch import output_form
from strictlab.vendors.replies import Reply
from strictlab.views.better_shape import BetterShape, better_shape, may_be_misread
from strictlab.views.marks import Mark
from strictlab.views.slips import slips_in
from strictlab.views.source import Source
from strictlab.views.walks import Walk, restored_for, rule_marks, text_of, walk_of

MAX_WALKS = 20
MAX_STREAMED = 20_000


@dataclass(frozen=True)
class OutputView:
    walks: list[Walk]
    """One, or one for each of a reply's first tool calls, or none for an empty text. Those that fail come first."""
    passed: int
    total: int
    example_used: tuple[str, ...]
    slips: dict[str, list[Mark]]
    """What is amiss in the schema and in the rules, whatever the output is."""
    misread: tuple[str | Reply, ...]
    """The answers, if any of them may have failed only because it has another shape."""
    stream: tuple[str, list[tuple[str, int, int]]] | None
    instructions: str


def output_view(
    source: Source, rules: str, text: str, output_is: str, sent_to: str | None, repairs: bool, use_example: bool
) -> OutputView:
    contract = source.whole_contract(rules)
    instructions = contract.instructions(sent_to)
    if not text.strip():
        return OutputView([], 0, 0, (), slips_in(source, contract, rules, ()), (), None, instructions)
    replies = _replies(contract, text, output_is, sent_to)
    example = contract.rules.example if use_example else {}
    reports = [contract.run(reply, sent_to=sent_to, repair=repairs, **example) for reply in replies]
    shown = sorted(range(len(replies)), key=lambda index: reports[index].stopped_at is None)[:MAX_WALKS]
    walks = []
    for index in shown:
        reply, report = replies[index], reports[index]
        restored = restored_for(contract, reply, report, sent_to, repairs)
        walk = walk_of(text_of(reply), report, restored, is_in_editor=isinstance(reply, str))
        if own := contract.contract_for(reply, sent_to):
            marks = rule_marks(own, rules, report, restored, example)
            walk = replace(walk, rule_marks=marks, caveat=own.document.caveat)
        walks.append(replace(walk, reading=_reading(reply, report, index + 1, len(replies))))
    first = text_of(replies[shown[0]])
    return OutputView(
        walks=walks,
        passed=sum(report.stopped_at is None for report in reports),
        total=len(reports),
        example_used=tuple(example),
        slips=slips_in(source, contract, rules, {report.tool for report in reports}),
        misread=tuple(replies[index] for index in shown) if any(map(may_be_misread, reports)) else (),
        stream=(first, final_at(first)) if len(first) <= MAX_STREAMED else None,
        instructions=instructions,
    )


def shape_view(
    source: Source, replies: tuple[str | Reply, ...], sent_to: str | None, repairs: bool
) -> BetterShape | None:
    """A job of its own, since the verdict need not wait for the schema to be adapted for each vendor."""
    return better_shape(source.whole_contract(""), replies, sent_to, repairs)


def _replies(contract: Contract, text: str, output_is: str, sent_to: str | None) -> Sequence[str | Reply]:
    if output_is == "reply":
        return read_replies(text)
    guessed = replies_if_any(text, output_form(contract, sent_to)) if output_is == "auto" else None
    return guessed or [text]


def _reading(reply: str | Reply, report: Report, number: int, total: int) -> str:
    if isinstance(reply, str):
        whose = f", for {clip(report.tool)}" if report.tool else ""
        return f"Read as the model's own text{whose}."
    reading = f"Read as a reply in the {reply.format} format" if reply.format else "Read as a vendor's reply"
    if reply.model:
        reading += f", from {clip(reply.model)}"
    if reply.tool:
        reading += f", a call to {clip(reply.tool)}"
        if report.tool not in (None, reply.tool):
            reading += f", which stands for {clip(str(report.tool))}"
    if total > 1:
        reading += f" ({number:,} of {total:,})"
    return f"{reading}."
