"""Figures for a log. Authorization is counted apart: a stop there is policy at work, not a bad output."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from strictlab.gates.report import Gate
from strictlab.jsondata.values import clip, count, show
from strictlab.logs.accuracy import WHOLE, FieldAccuracy, Scores
from strictlab.logs.attempts import Requests
from strictlab.logs.batch import Row
from strictlab.logs.groups import NO_VALUE, Grouping, grouping_of
from strictlab.logs.stages import EXPECTED, MAX_LABELS, PASSED, STAGES, Bar, Bars, Counts
from strictlab.logs.statistics import percent
from strictlab.logs.trends import Timeline, Trend

_VALID = (Gate.AUTHORIZATION, PASSED)


@dataclass(frozen=True)
class Summary:
    """A request is the records that share a request_id. It is valid once an attempt clears gates 1 to 3."""

    records: int
    stages: dict[str, int]
    causes: Counts
    fields: Counts
    models: Counts
    tools: Counts
    requests: int
    first_pass_rate: float | None
    final_rate: float | None
    dead_ends: int
    mean_attempts: float | None
    p95_added_latency_ms: int | None
    cost: Decimal | None
    stopped_at_authorization: int
    duplicates: int
    repaired: int
    with_expected: int
    agreement: float | None
    with_example: int
    """How many records were judged with a part of the rules' example."""
    unevaluated: dict[str, int]
    """By a rule's code, the records for which it could not be worked out."""
    unread_fields: dict[str, str | None]
    """The log's names that are no field of a record, each with the field that it nearly spells."""
    grouping: Grouping | None
    accuracy: list[FieldAccuracy]
    trend: Trend | None

    @property
    def passed(self) -> int:
        return self.stages[PASSED]


class Tally:
    """Its memory does not grow with the log. With no field to group by, several models are compared."""

    def __init__(self, *, by_tool: bool = False, by: str | None = None) -> None:
        self.by_tool = by_tool
        self._by = by
        self._bars = Bars()
        self._requests = Requests()
        self._scores = Scores()
        self._timeline = Timeline()
        self._agreed = Counter[bool]()
        self._as_expected = defaultdict[str, Counter[bool]](Counter)
        self._repaired = 0
        self._with_example = 0
        self._unevaluated = Counter[str]()
        self._unread_fields: dict[str, str | None] = {}
        self._names: object = None
        self._cost: Decimal | None = None

    def add(self, row: Row) -> list[Bar]:
        """Gives the bars that the row is counted in."""
        record, report, stage = row.record, row.report, row.stage
        self._with_example += record.uses_example
        if record.names is not self._names:
            self._names = record.names
            self._note_unread(row)
        if record.time:
            self._timeline.add(record.time, stage)
        if record.cost is not None:
            self._cost = (self._cost or 0) + record.cost
        is_valid, is_repaired = stage in _VALID, report is not None and bool(report.repairs)
        self._repaired += is_repaired
        self._requests.add(record, is_valid, is_valid and not is_repaired)
        bars = self._bars_of(row, stage)
        self._bars.add(bars)
        if report and record.expected is not None:
            _, _, group = bars[0]
            self._agreed[bool(row.agrees)] += 1
            self._as_expected[group][row.is_as_expected] += 1
        return bars

    def _bars_of(self, row: Row, stage: str) -> list[Bar]:
        """The group's is the first."""
        record, report, _ = row
        bars = [("group", stage, (record.group if self._by else record.model) or NO_VALUE), ("stage", stage, "")]
        if record.model:
            bars.append(("model", stage, record.model))
        if report is None:
            return [*bars, ("cause", stage, "bad_line")]
        prefix = ""
        if self.by_tool and report.tool:
            prefix = f"{report.tool} "
            bars.append(("tool", stage, report.tool))
        if report.problems:
            self._unevaluated.update({problem.code for problem in report.problems if problem.is_unevaluated})
            bars += {("cause", stage, problem.code) for problem in report.problems}
            bars += {("field", stage, prefix + problem.field) for problem in report.problems if problem.path}
        if record.expected is not None:
            bars += [("field", EXPECTED, field) for field in self._scores.add(row.grades, prefix)]
        return bars

    def _note_unread(self, row: Row) -> None:
        for name, meant in row.record.names.unread.items():
            if meant or len(self._unread_fields) < MAX_LABELS:
                self._unread_fields[name] = meant or self._unread_fields.get(name)

    def _grouping(self) -> Grouping | None:
        groups = self._bars.by_label("group")
        is_wanted = bool(groups) if self._by else len(self._bars.by_label("model")) > 1
        return grouping_of(self._by or "model", groups, self._as_expected) if is_wanted else None

    @cached_property
    def summary(self) -> Summary:
        """Ends the counting."""
        outcomes, bars, agreed = self._requests.outcomes(), self._bars, self._agreed
        stages = dict.fromkeys(STAGES, 0) | {stage: number for stage, _, number in bars.listed("stage")}
        return Summary(
            records=sum(stages.values()),
            stages=stages,
            causes=bars.listed("cause"),
            fields=bars.listed("field"),
            models=bars.listed("model"),
            tools=bars.listed("tool"),
            requests=outcomes.requests,
            first_pass_rate=_share(outcomes.valid_at_first, outcomes.requests),
            final_rate=_share(outcomes.valid, outcomes.requests),
            dead_ends=outcomes.requests - outcomes.valid,
            mean_attempts=_share(outcomes.attempts, outcomes.requests),
            p95_added_latency_ms=outcomes.delay_at(0.95) if self._requests.has_latency else None,
            cost=self._cost,
            stopped_at_authorization=stages[Gate.AUTHORIZATION],
            duplicates=bars.by_label("cause").get("duplicate", Counter())[Gate.AUTHORIZATION],
            repaired=self._repaired,
            with_expected=agreed.total(),
            agreement=_share(agreed[True], agreed.total()),
            with_example=self._with_example,
            unevaluated=dict(self._unevaluated.most_common()),
            unread_fields=self._unread_fields,
            grouping=self._grouping(),
            accuracy=self._scores.listed(),
            trend=self._timeline.trend(),
        )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def notices(summary: Summary, withholds_example: bool) -> list[str]:
    """What was assumed, and what was left unread, on the way to these figures."""
    found = [
        f"The rule {clip(code)} could not be evaluated for {count(number, 'record')}. Those count as stopped, "
        "but the fault may lie in the rule or its facts."
        for code, number in list(summary.unevaluated.items())[:5]
    ]
    if summary.with_example:
        found.append(f"The rules' example stood in for {summary.with_example:,} of {count(summary.records, 'record')}.")
    if withholds_example:
        found.append("The log has facts or principals of its own, so those of the rules' example were not used.")
    if any(each.field == WHOLE and not each.right for each in summary.accuracy):
        found.append(
            "An expected value stands for the whole output. For one field, map it as in expected.label=COLUMN."
        )
    slips = [(name, meant) for name, meant in summary.unread_fields.items() if meant]
    found += [f"{show(name)} was not read. If it is {meant}, map it with {meant}={name}." for name, meant in slips[:20]]
    if others := [show(name) for name, meant in summary.unread_fields.items() if not meant]:
        found.append(f"Not read: {clip(', '.join(others), 300)}.")
    return found


def figures(summary: Summary) -> dict[str, str]:
    """The figures that this log has the columns for, as text by label."""
    latency, cost, attempts = summary.p95_added_latency_ms, summary.cost, summary.mean_attempts
    texts = {
        "Valid at first try": _percent(summary.first_pass_rate),
        "Valid after repair or retry": _percent(summary.final_rate),
        "Never valid": f"{summary.dead_ends:,}",
        "Attempts per request": f"{attempts:.2f}" if attempts and attempts > 1 else None,
        "Retry delay, 95th percentile": None if latency is None else f"{latency:,} ms",
        "Cost": None if cost is None else f"{cost.normalize():,f}",
        "Passed, and as expected" if summary.accuracy else "Agrees with expected": _percent(summary.agreement),
        "Stopped at authorization": f"{summary.stopped_at_authorization:,}",
        "Duplicates": f"{summary.duplicates:,}" if summary.duplicates else None,
    }
    return {label: text for label, text in texts.items() if text is not None}


def _percent(share: float | None) -> str | None:
    return None if share is None else percent(share)
