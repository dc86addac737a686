"""The Gates page: one output in the pipeline, and a log in aggregate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO, TextIOWrapper

from strictlab import limits
from strictlab.gates import export
from strictlab.gates.batch import LogOptions, Row, judge, open_log, output_form
from strictlab.gates.contract import Contract
from strictlab.gates.metrics import Summary, Tally, notices
from strictlab.gates.report import Report
from strictlab.gates.streaming import final_at
from strictlab.intake.guessing import replies_if_any
from strictlab.intake.logs import Log
from strictlab.intake.replies import read_replies
from strictlab.jsondata.values import clip, count, to_json
from strictlab.vendors.replies import Reply
from strictlab.views.better_shape import BetterShape, better_shape, may_be_misread
from strictlab.views.marks import Mark
from strictlab.views.slips import slips_in
from strictlab.views.source import Source
from strictlab.views.walks import Walk, restored_for, rule_marks, text_of, walk_of

MAX_WALKS = 20
ROWS_PER_BAR = 100
MAX_KEPT_ROWS = 5_000
MAX_STREAMED = 20_000

Group = tuple[str, str, str]
"""A bar of a chart: what it is grouped by, its stage and its label."""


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
        walks,
        sum(report.stopped_at is None for report in reports),
        len(reports),
        tuple(example),
        slips_in(source, contract, rules, {report.tool for report in reports}),
        tuple(replies[index] for index in shown) if any(map(may_be_misread, reports)) else (),
        (first, final_at(first)) if len(first) <= MAX_STREAMED else None,
        instructions,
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


@dataclass(frozen=True)
class LogView:
    reading: str
    may_be_records: bool
    summary: Summary
    rows: list[tuple[Row, frozenset[Group]]]
    """The first rows behind each bar. The exports hold them all."""
    better_shape: BetterShape | None
    notices: list[str]
    lacks_example: bool
    """The example is off, and records fail for want of what it has."""


def judged_rows(contract: Contract, log: str, options: LogOptions) -> tuple[Iterator[Row], Log, Callable[[], float]]:
    data = BytesIO(log.encode(errors="replace"))
    size = len(data.getbuffer())
    limits.LOG_SIZE.enforce(size)
    opened = open_log(contract, TextIOWrapper(data, "utf-8", newline=""), options)
    return judge(contract, opened.records, options), opened, lambda: data.tell() / size


def log_view(source: Source, rules: str, log: str, options: LogOptions, progress: Callable[[float], None]) -> LogView:
    contract, seen = source.whole_contract(rules), Counter[Group]()
    tally, assumed = Tally(by_tool=contract.has_several_tools), Counter[str]()
    kept: list[tuple[Row, frozenset[Group]]] = []
    rows, opened, share_done = judged_rows(contract, log, options)
    for number, row in enumerate(rows, 1):
        tally.add(row)
        if tally.by_tool and row.report and row.report.tool and not _is_call(row.record.reply):
            assumed[row.report.tool] += 1
        if len(kept) < MAX_KEPT_ROWS:
            groups = [group for group in _groups(row, tally) if seen[group] < ROWS_PER_BAR]
            if groups:
                seen.update(groups)
                kept.append((_light(row), frozenset(groups)))
        if number % 5_000 == 0:
            progress(share_done())
    summary = tally.summary()
    wanted = {f"missing_{name}" for name in contract.rules.example}
    picked = [f"{count(n, 'record')} with no tool's name went to {clip(name)}." for name, n in assumed.items()]
    return LogView(
        f"Read as {opened.reading}: {count(summary.records, 'record')}.",
        opened.may_be_records,
        summary,
        kept,
        _better_shape(contract, [row for row, _ in kept], options),
        [*notices(summary, opened.withholds_example), *picked, *_caveats(contract, summary)],
        not options.use_example and any(cause in wanted for _, cause, _ in summary.causes),
    )


def _is_call(reply: str | Reply) -> bool:
    return isinstance(reply, Reply) and reply.tool is not None


def _caveats(contract: Contract, summary: Summary) -> list[str]:
    """Those of the schemas that the log was judged by."""
    calls = [Reply(tool=name) for name in dict.fromkeys(name for _, name, _ in summary.tools)]
    used = [contract.contract_for(reply, None) for reply in calls or [Reply()]]
    return [each.document.caveat for each in used if each and each.document.caveat]


def _better_shape(contract: Contract, rows: list[Row], options: LogOptions) -> BetterShape | None:
    """Going by the first rows of each stage. A record that says where it was sent needs no guess."""
    sample: list[str | Reply] = []
    seen, has_misread = Counter[str](), False
    for row in rows:
        seen[row.stage] += 1
        if row.report and not row.record.sent_to and seen[row.stage] <= ROWS_PER_BAR:
            sample.append(row.record.reply)
            has_misread |= may_be_misread(row.report)
    return better_shape(contract, sample, options.sent_to, options.repair) if has_misread else None


def rows_view(source: Source, rows: list[Row], options: LogOptions) -> list[Walk | None]:
    """The walk of each row that could be read."""
    has_wire = options.sent_to or any(row.record.sent_to for row in rows)
    contract = source.whole_contract("") if has_wire else None
    walks: list[Walk | None] = []
    for record, report in rows:
        restored = None
        if contract and report:
            restored = restored_for(contract, record.reply, report, record.sent_to or options.sent_to, options.repair)
        walks.append(walk_of(record.text, report, restored, is_in_editor=False) if report else None)
    return walks


def _groups(row: Row, tally: Tally) -> set[Group]:
    stage = row.stage
    groups = {("stage", stage, "")}
    if row.record.model:
        groups.add(("model", stage, row.record.model))
    if row.report is None:
        return groups | {("cause", stage, "bad_line")}
    if tally.by_tool and row.report.tool:
        groups.add(("tool", stage, row.report.tool))
    for problem in row.report.problems:
        groups |= {("cause", stage, problem.code), ("field", stage, tally.field_label(row.report, problem))}
    return groups


def _light(row: Row) -> Row:
    """Without the parsed data, which the page never shows."""
    record = replace(row.record, input=None, facts=None, principal=None, unread=())
    return Row(record, replace(row.report, value=None, problems=row.report.problems[:50]) if row.report else None)


def export_view(source: Source, rules: str, log: str, options: LogOptions, as_csv: bool) -> str:
    rows = judged_rows(source.whole_contract(rules), log, options)[0]
    if as_csv:
        return export.as_csv(rows)
    return "[\n" + ",\n".join(to_json(export.as_data(row)) for row in rows) + "\n]\n"
