"""A log's charts: failures per layer, by group, over time, by cause and by field."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from strictlab.gates.report import Gate
from strictlab.jsondata.values import clip
from strictlab.logs.accuracy import FieldAccuracy
from strictlab.logs.groups import Group, Grouping, largest
from strictlab.logs.metrics import Summary
from strictlab.logs.stages import EXPECTED, PASSED, STAGES, UNREADABLE, Bar, Counts
from strictlab.logs.statistics import percent
from strictlab.logs.trends import Trend
from strictlab.ui import charts
from strictlab.ui.markup import Content, heading, more, note, show, table, tag
from strictlab.ui.panels.walks import GATE_NAMES
from strictlab.ui.session import session

STAGE_NAMES = {stage: stage.capitalize() for stage in STAGES} | {str(gate): name for gate, name in GATE_NAMES.items()}
STAGE_NAMES[EXPECTED] = "Not as expected"
_FIELDS_SHOWN = 100


def _key(kind: str) -> str:
    revision = session().chart_revisions[kind]
    return f"by_{kind}-{revision}" if revision else f"by_{kind}"


def _choose(kind: str) -> None:
    """The chart that was clicked before would keep its bar, and a second click on that would change nothing."""
    held = session()
    if held.clicked_chart and held.clicked_chart != kind:
        held.chart_revisions[held.clicked_chart] += 1
    held.clicked_chart = kind


def _wiring(kind: str) -> dict[str, Any]:
    return {"key": _key(kind), "on_click": partial(_choose, kind)}


def chosen_bar() -> Bar | None:
    kind = session().clicked_chart
    bar = charts.selected(_key(kind)) if kind else None
    return (kind, *bar) if kind and bar else None


def labels_in(summary: Summary, kind: str) -> list[str]:
    """Those that have a bar of their own, in a chart where the rest share one."""
    if kind == "tool":
        return list(_by_label(summary.tools))
    return [each.label for each in summary.grouping.groups] if summary.grouping and kind == "group" else []


def funnel(summary: Summary) -> None:
    stages = [stage for stage in STAGES if summary.stages[stage] or stage not in (UNREADABLE, Gate.RESPONSE)]
    onward = [sum(summary.stages[later] for later in stages[index + 1 :]) for index in range(len(stages))]
    bars = [(stage, "", STAGE_NAMES[stage], summary.stages[stage]) for stage in stages]
    charts.bars(bars, alt_text="How many records stop at each gate", onward=onward, **_wiring("stage"))


def _names_in(summary: Summary) -> dict[str, str]:
    return {stage: STAGE_NAMES[stage] for stage in STAGES if summary.stages[stage]}


def _legend(names: dict[str, str]) -> Markup:
    keys = (tag("span", tag("i", style=f"background:{charts.COLOURS[stage]}"), name) for stage, name in names.items())
    return tag("p.note.legend", keys)


def groups(summary: Summary, grouping: Grouping) -> None:
    counts = {each.label: {stage: rate.count for stage, rate in each.rates.items()} for each in grouping.groups}
    show(tag("div", [tag("p", each) for each in grouping.findings], role="status"), _legend(_names_in(summary)))
    charts.shares(counts, _names_in(summary), alt_text="Where each group's records stop", **_wiring("group"))


def rates(grouping: Grouping) -> None:
    headers = [clip(grouping.by, 40), "Records", *(STAGE_NAMES[stage] for stage in grouping.groups[0].rates)]
    aside = "Under each rate is the range that the true rate lies in, with 95% confidence."
    show(heading("Where each group stops", aside), table(headers, map(_group_row, grouping.groups)))


def _group_row(group: Group) -> list[Content]:
    cells = ([tag("b", percent(rate.share)), note(rate.interval)] for rate in group.rates.values())
    return [clip(group.label, 120), f"{group.records:,}", *cells]


def breakdowns(summary: Summary) -> None:
    with st.container(key="breakdowns"):
        if summary.trend:
            _over_time(summary, summary.trend)
        if summary.tools:
            with st.container(gap="xsmall"):
                show(heading("By tool"), _legend(_names_in(summary)))
                by_tool = _by_label(summary.tools)
                charts.shares(by_tool, _names_in(summary), alt_text="Where each tool's calls stop", **_wiring("tool"))
        for kind, counts in (("cause", summary.causes), ("field", summary.fields)):
            if counts:
                _top(kind, counts)
        if summary.accuracy:
            _accuracy(summary.accuracy)


def _by_label(counts: Counts) -> dict[str, Counter[str]]:
    by_label: dict[str, Counter[str]] = {}
    for stage, label, number in counts:
        by_label.setdefault(label, Counter())[stage] = number
    return largest(by_label)


def _over_time(summary: Summary, trend: Trend) -> None:
    failures = {stage: name for stage, name in _names_in(summary).items() if stage != PASSED}
    with st.container(gap="xsmall"):
        show(heading("Failures over time", f"by {trend.unit}, in UTC"), tag("p", trend.finding), _legend(failures))
        if failures:
            counts = {period.label: period.stages for period in trend.periods}
            charts.shares(counts, failures, alt_text="Failure rates over time", over_time=True, **_wiring("time"))


def _top(kind: str, counts: Counts) -> None:
    aside = f"the top {charts.MAX_BARS} of {len(counts):,}" if len(counts) > charts.MAX_BARS else None
    bars = [(stage, key, f"{key} · {STAGE_NAMES[stage]}", n) for stage, key, n in counts[: charts.MAX_BARS]]
    with st.container(gap="xsmall"):
        show(heading(f"By {kind}", aside))
        charts.bars(bars, alt_text=f"Records by {kind}", **_wiring(kind))


def _accuracy(accuracy: list[FieldAccuracy]) -> None:
    listing = table(["Field", "Right", "Commonest mistakes"], map(_accuracy_row, accuracy[:_FIELDS_SHOWN]))
    show(heading("Fields against their expected values", "worst first"), listing, more(len(accuracy), _FIELDS_SHOWN))


def _accuracy_row(each: FieldAccuracy) -> list[Content]:
    right = [tag("b", percent(each.right / each.total)), note(f"{each.right:,} of {each.total:,}")]
    mistakes = [
        tag("div", tag("code", wanted), " came as ", tag("code", given), f" {n:,}×")
        for wanted, given, n in each.confusions[:3]
    ]
    return [tag("code", clip(each.field)), right, mistakes]
