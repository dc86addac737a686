"""Figures for a log. Authorization is counted apart: a stop there is policy at work, not a bad output."""

import math
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from strictlab.gates.batch import UNREADABLE, Row
from strictlab.gates.report import Gate, Problem, Report
from strictlab.jsondata.values import clip, count, show

STAGES = (UNREADABLE, *map(str, Gate), "passed")
MAX_LABELS = 1_000
"""Past this many distinct fields or models, the rest are counted as one."""
_SOUND = (Gate.AUTHORIZATION, "passed")


@dataclass(frozen=True)
class Summary:
    """A request is the records that share a request_id. It is sound once one of them clears gates 1 to 3."""

    records: int
    stages: dict[str, int]
    causes: list[tuple[str, str, int]]
    fields: list[tuple[str, str, int]]
    models: list[tuple[str, str, int]]
    tools: list[tuple[str, str, int]]
    """Each of these four lists holds a stage, a label and a number of records."""
    requests: int
    first_pass_rate: float | None
    final_rate: float | None
    dead_ends: int
    mean_attempts: float | None
    p95_added_latency_ms: Decimal | None
    cost: Decimal | None
    stopped_at_authorization: int
    duplicates: int
    repaired: int
    with_expected: int
    agreement: float | None
    with_example: int
    """How many records were judged with a part of the rules' example."""
    unread_fields: dict[str, str | None]
    """The log's names that are no field of a record, each with the field that it nearly spells."""


@dataclass(slots=True)
class _Request:
    first_attempt: Decimal | float
    first_latency: Decimal
    is_sound_at_first: bool
    is_sound: bool
    added_latency: Decimal = Decimal(0)


class Tally:
    """Its memory grows only with the number of request ids."""

    def __init__(self, *, by_tool: bool = False) -> None:
        self.by_tool = by_tool
        self.stages = Counter[str]()
        self.causes = Counter[tuple[str, str]]()
        self.fields = Counter[tuple[str, str]]()
        self.models = Counter[tuple[str, str]]()
        self.tools = Counter[tuple[str, str]]()
        self.requests: dict[str, _Request] = {}
        self.lone = Counter[tuple[bool, bool]]()
        self.agreed = Counter[bool]()
        self.repaired = 0
        self.with_example = 0
        self.unread_fields: dict[str, str | None] = {}
        self.cost: Decimal | None = None
        self.has_latency = False

    def add(self, row: Row) -> None:
        record, report, stage = row.record, row.report, row.stage
        self.stages[stage] += 1
        self.with_example += record.uses_example
        for name, meant in record.names.unread.items():
            if meant or len(self.unread_fields) < MAX_LABELS:
                self.unread_fields[name] = meant or self.unread_fields.get(name)
        if report is None:
            self.causes[stage, "bad_line"] += 1
            self.lone[False, False] += 1
            return
        if report.problems:
            self.causes.update({(stage, problem.code) for problem in report.problems})
            for field in {self.field_label(report, problem) for problem in report.problems if problem.path}:
                _count(self.fields, stage, field)
        if self.by_tool and report.tool:
            _count(self.tools, stage, report.tool)
        if record.model:
            _count(self.models, stage, record.model)
        if record.cost is not None:
            self.cost = (self.cost or 0) + record.cost
        if record.expected is not None:
            self.agreed[bool(row.agrees)] += 1
        self.repaired += bool(report.repairs)
        is_sound = stage in _SOUND
        if record.request_id is None:
            self.lone[is_sound and not report.repairs, is_sound] += 1
        else:
            self._add_attempt(record.request_id, row, is_sound and not report.repairs, is_sound)

    def field_label(self, report: Report, problem: Problem) -> str:
        return f"{report.tool} {problem.field}" if self.by_tool and report.tool else problem.field

    def _add_attempt(self, request_id: str, row: Row, is_clean: bool, is_sound: bool) -> None:
        number = math.inf if row.record.attempt is None else row.record.attempt
        latency = row.record.latency_ms or Decimal(0)
        self.has_latency |= row.record.latency_ms is not None
        request = self.requests.get(request_id)
        if request is None:
            self.requests[request_id] = _Request(number, latency, is_clean, is_sound)
            return
        request.is_sound |= is_sound
        if number < request.first_attempt:
            request.first_attempt, request.is_sound_at_first = number, is_clean
            request.first_latency, latency = latency, request.first_latency
        request.added_latency += latency

    def summary(self) -> Summary:
        outcomes = self.lone + Counter((each.is_sound_at_first, each.is_sound) for each in self.requests.values())
        requests, records = outcomes.total(), self.stages.total()
        added = sorted(each.added_latency for each in self.requests.values())
        position = math.ceil(0.95 * requests) - 1 - self.lone.total()
        return Summary(
            records=records,
            stages={stage: self.stages[stage] for stage in STAGES},
            causes=_listed(self.causes),
            fields=_listed(self.fields),
            models=_listed(self.models),
            tools=_listed(self.tools),
            requests=requests,
            first_pass_rate=_share(outcomes[True, True], requests),
            final_rate=_share(requests - outcomes[False, False], requests),
            dead_ends=outcomes[False, False],
            mean_attempts=_share(records, requests),
            p95_added_latency_ms=(added[position] if position >= 0 else Decimal(0)) if self.has_latency else None,
            cost=self.cost,
            stopped_at_authorization=self.stages[Gate.AUTHORIZATION],
            duplicates=self.causes[Gate.AUTHORIZATION, "duplicate"],
            repaired=self.repaired,
            with_expected=self.agreed.total(),
            agreement=_share(self.agreed[True], self.agreed.total()),
            with_example=self.with_example,
            unread_fields=self.unread_fields,
        )


def _count(counter: Counter[tuple[str, str]], stage: str, label: str) -> None:
    counter[stage, label if len(counter) < MAX_LABELS or (stage, label) in counter else "(others)"] += 1


def _listed(counter: Counter[tuple[str, str]]) -> list[tuple[str, str, int]]:
    ranked = sorted(counter.items(), key=lambda item: (-item[1], STAGES.index(item[0][0]), item[0][1]))
    return [(str(stage), label, number) for (stage, label), number in ranked]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def notices(summary: Summary, withholds_example: bool) -> list[str]:
    """What was assumed, and what was left unread, on the way to these figures."""
    found = []
    if summary.with_example:
        found.append(f"The rules' example stood in for {summary.with_example:,} of {count(summary.records, 'record')}.")
    if withholds_example:
        found.append("The log has facts or principals of its own, so those of the rules' example were not used.")
    slips = [(name, meant) for name, meant in summary.unread_fields.items() if meant]
    found += [f"{show(name)} was not read. If it is {meant}, map it with {meant}={name}." for name, meant in slips[:20]]
    if others := [show(name) for name, meant in summary.unread_fields.items() if not meant]:
        found.append(f"Not read: {clip(', '.join(others), 300)}.")
    return found


def figures(summary: Summary) -> dict[str, str]:
    """The figures that this log has the columns for, as text by label."""

    def percent(share: float | None) -> str | None:
        if share is None:
            return None
        # Rounding must not turn a log with failures into 100%.
        return f"{math.floor(1000 * share + 1e-9) / 10:g}%"

    latency, cost, attempts = summary.p95_added_latency_ms, summary.cost, summary.mean_attempts
    texts = {
        "Valid at first try": percent(summary.first_pass_rate),
        "Valid after repair or retry": percent(summary.final_rate),
        "Never valid": f"{summary.dead_ends:,}",
        "Attempts per request": f"{attempts:.2f}" if attempts and attempts > 1 else None,
        "Retry delay, 95th percentile": None if latency is None else f"{latency:,.0f} ms",
        "Cost": None if cost is None else f"{cost.normalize():,f}",
        "Agrees with expected": percent(summary.agreement),
        "Stopped at authorization": f"{summary.stopped_at_authorization:,}",
        "Duplicates": f"{summary.duplicates:,}" if summary.duplicates else None,
    }
    return {label: text for label, text in texts.items() if text is not None}
