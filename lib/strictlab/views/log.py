"""The Gates page: a log in aggregate, and the rows behind each bar."""

from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import TypeAlias

from strictlab import limits
from strictlab.gates.contract import Contract
from strictlab.intake.logs import Layout, Log
from strictlab.jsondata.values import clip, count
from strictlab.logs import export
from strictlab.logs.batch import LogOptions, Row, judge, open_log
from strictlab.logs.metrics import Summary, Tally, notices
from strictlab.logs.misreading import check_reading
from strictlab.logs.stages import OTHERS, PASSED, Bar
from strictlab.logs.trends import Trend
from strictlab.vendors.replies import Reply
from strictlab.views.better_shape import BetterShape, better_shape, may_be_misread
from strictlab.views.source import Source
from strictlab.views.walks import Walk, restored_for, walk_of

ROWS_PER_BAR = 50
MAX_KEPT_ROWS = 3_000
FAILING: Bar = ("failing", "", "")
_DUPLICATES: Bar = ("cause", "authorization", "duplicate")

Numbers: TypeAlias = "array[int]"
"""The places of rows in the log, counting from 0."""


@dataclass(frozen=True)
class LogView:
    reading: str
    may_be_records: bool
    summary: Summary
    behind: dict[Bar, Numbers]
    """All the rows behind each bar."""
    kept: dict[int, Row]
    """The first rows of each bar. The others are read again when they are asked for."""
    better_shape: BetterShape | None
    notices: list[str]
    lacks_example: bool
    """The example is off, and records fail for want of what it has."""
    short_fields: dict[str, str]
    """The fields that could name a group, each with an example."""

    def rows_behind(self, bar: Bar, shown: Sequence[str] = ()) -> Sequence[int]:
        """`shown` are the labels that have a bar of their own in that chart. The others share one."""
        kind, stage, label = bar
        if label != OTHERS or not shown:
            return self.behind.get(bar, ())
        others = [
            rows
            for (*at, own), rows in self.behind.items()
            if at == [kind, stage] and (own == OTHERS or own not in shown)
        ]
        return sorted(number for rows in others for number in rows)

    def duplicates_among(self, numbers: Sequence[int]) -> frozenset[int]:
        return frozenset(numbers).intersection(self.behind.get(_DUPLICATES, ()))


def judged_rows(contract: Contract, log: str, options: LogOptions) -> tuple[Iterator[Row], Log, Callable[[], float]]:
    data = BytesIO(log.encode(errors="replace"))
    size = len(data.getbuffer())
    limits.LOG_SIZE.enforce(size)
    stream = TextIOWrapper(data, "utf-8", newline="")
    check_reading(contract, stream, options)
    opened = open_log(contract, stream, options)
    return judge(contract, opened.records, options), opened, lambda: data.tell() / size


def log_view(source: Source, rules: str, log: str, options: LogOptions, progress: Callable[[float], None]) -> LogView:
    contract = source.whole_contract(rules)
    tally, assumed = Tally(by_tool=contract.has_several_tools, by=options.by), Counter[str]()
    behind: dict[Bar, Numbers] = defaultdict(partial(array, "I"))
    kept: dict[int, Row] = {}
    times: list[tuple[int, float, str]] = []
    rows, opened, share_done = judged_rows(contract, log, options)
    for number, row in enumerate(rows):
        bars, stage = tally.add(row), row.stage
        if stage != PASSED:
            bars = [*bars, FAILING]
        for bar in bars:
            behind[bar].append(number)
            if len(behind[bar]) <= ROWS_PER_BAR and number not in kept and len(kept) < MAX_KEPT_ROWS:
                kept[number] = _light(row)
        if row.record.time:
            times.append((number, row.record.time.timestamp(), stage))
        if tally.by_tool and row.report and row.report.tool and not _is_call(row.record.reply):
            assumed[row.report.tool] += 1
        if number % 5_000 == 4_999:
            progress(share_done())
    summary = tally.summary
    if summary.trend:
        for bar, number in _by_period(times, summary.trend):
            behind[bar].append(number)
    wanted = {f"missing_{name}" for name in contract.rules.example}
    picked = [f"{count(n, 'record')} with no tool's name went to {clip(name)}." for name, n in assumed.items()]
    short_fields = {each.path: each.example for each in opened.fields if each.is_short}
    return LogView(
        reading=f"Read as {opened.reading}: {count(summary.records, 'record')}.",
        may_be_records=opened.may_be_records,
        summary=summary,
        behind=dict(behind),
        kept=kept,
        better_shape=_better_shape(contract, list(kept.values()), options),
        notices=[*opened.notices, *notices(summary, opened.withholds_example), *picked, *_caveats(contract, summary)],
        lacks_example=not options.use_example and any(cause in wanted for _, cause, _ in summary.causes),
        short_fields=short_fields if options.layout is Layout.RECORDS else {},
    )


def _by_period(times: list[tuple[int, float, str]], trend: Trend) -> Iterator[tuple[Bar, int]]:
    starts = [period.start for period in trend.periods]
    for number, time, stage in times:
        yield ("time", stage, trend.periods[bisect(starts, time) - 1].label), number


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


def rows_at(
    source: Source, rules: str, log: str, options: LogOptions, numbers: tuple[int, ...], duplicates: frozenset[int]
) -> list[Row]:
    """Only these are judged, so which of them repeat an earlier key has to be said."""
    contract, wanted = source.whole_contract(rules), set(numbers)
    records = islice(judged_rows(contract, log, options)[1].records, max(numbers) + 1)
    chosen = (replace(record, idempotency_key=None) for number, record in enumerate(records) if number in wanted)
    rows = []
    for number, row in zip(numbers, judge(contract, chosen, options), strict=True):
        if number in duplicates and row.report and row.report.stopped_at is None:
            row = row._replace(report=contract.as_duplicate(row.report))
        rows.append(_light(row))
    return rows


def rows_view(source: Source, rows: list[Row], options: LogOptions) -> list[Walk | None]:
    """The walk of each row that could be read."""
    has_wire = options.sent_to or any(row.record.sent_to for row in rows)
    contract = source.whole_contract("") if has_wire else None
    walks: list[Walk | None] = []
    for record, report, _ in rows:
        restored = None
        if contract and report:
            restored = restored_for(contract, record.reply, report, record.sent_to or options.sent_to, options.repair)
        walks.append(walk_of(record.text, report, restored, is_in_editor=False) if report else None)
    return walks


def _light(row: Row) -> Row:
    """Without the parsed data, which the page never shows."""
    record = replace(row.record, input=None, facts=None, principal=None)
    report = replace(row.report, value=None, problems=row.report.problems[:50]) if row.report else None
    return Row(record, report, tuple(grade for grade in row.grades if not grade.is_right))


def export_view(source: Source, rules: str, log: str, options: LogOptions, kind: str) -> bytes:
    return export.FORMATS[kind](judged_rows(source.whole_contract(rules), log, options)[0])
