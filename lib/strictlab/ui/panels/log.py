"""Many outputs: where they fail, and the rows behind each bar."""

import math
from functools import partial

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from strictlab.gates.batch import UNREADABLE, Row
from strictlab.gates.metrics import STAGES, Summary, figures
from strictlab.gates.report import Gate
from strictlab.jsondata.values import clip, count
from strictlab.ui import charts, editors, state, workers
from strictlab.ui.markup import banner, details, heading, jump, note, show, tag
from strictlab.ui.panels.pipeline import offer_shape
from strictlab.ui.panels.walks import GATE_NAMES, walk_markup
from strictlab.ui.session import session
from strictlab.views.gates import Group, LogView, export_view, log_view, rows_view
from strictlab.views.walks import Walk
from strictlab.workshop.samples import samples

ROWS_PER_PAGE = 10
_STAGE_NAMES = {stage: stage.capitalize() for stage in STAGES} | {str(gate): name for gate, name in GATE_NAMES.items()}
_LACKS_EXAMPLE = "Some records have no facts or principal. To try them with stand-ins, turn on the rules' example."
_VALID = "Valid means through gates 1 to 3. A stop at authorization is policy at work, so it is counted apart."
_CONSTRUCTED = "The sample's outputs are constructed, not measured from a model."


def show_log(answer: DeltaGenerator) -> None:
    """The failures per layer and the figures go in `answer`, and the rest below the panes."""
    workspace = state.current()
    if not workspace.outputs.strip():
        with answer:
            hint = "Paste or upload a log of many outputs to see which layer stops the most."
            show(heading("Failures per layer"), note(hint, " ", jump("outputs", 1, "Go to the log")))
        return
    job = (state.source(), workspace.rules, workspace.outputs, workspace.log_options)
    with answer:
        view = workers.run_with_progress(log_view, *job)
        _headline(view)
        _funnel(view.summary)
        with st.container():
            offer_shape(view.better_shape, is_log=True)
        _figures(view)
    _breakdowns(view.summary)
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = _chosen_rows(view)
        for kind, mime in (("csv", "text/csv"), ("json", "application/json")):
            data = partial(workers.execute, export_view, *job, kind == "csv")
            label = f"All as {kind.upper()}"
            st.download_button(label, data, f"verdicts.{kind}", mime, on_click="ignore", icon=":material/download:")
    _list(rows, job)


def _headline(view: LogView) -> None:
    summary = view.summary
    passed = summary.stages["passed"]
    title, detail = f"{passed:,} of {summary.records:,} pass.", ""
    if passed < summary.records:
        most = max(summary.stages[stage] for stage in STAGES[:-1])
        worst, *tied = [stage for stage in STAGES[:-1] if summary.stages[stage] == most]
        title += " No one gate stands out." if tied else f" Worst layer: {worst}, with {most:,}."
        stage, cause, number = summary.causes[0]
        detail = f" Top cause: {cause} ({stage}), in {count(number, 'record')}."
    hint = "If you trust its source, read it as records. That is never assumed, since a record names its principal."
    show(
        heading("Failures per layer", "in the log. Grey goes on to the next gate. Click a bar to list its rows below."),
        tag("p", tag("strong", title), detail, role="status"),
        banner("info", "This may be a log of records", hint) if view.may_be_records else None,
    )


def _figures(view: LogView) -> None:
    is_sample = any(each.workspace.outputs == state.current().outputs for each in samples().values())
    notices = [*view.notices, _LACKS_EXAMPLE] if view.lacks_example else view.notices
    cards = (tag("div.figure", tag("strong", text), note(label)) for label, text in figures(view.summary).items())
    show(
        note(" ".join([view.reading, *notices]), " ", jump("outputs", _editable(1), "Go to the log")),
        tag("div.figures", cards),
        note(f"{_VALID} {_CONSTRUCTED}" if is_sample else _VALID),
    )


def _editable(line: int) -> int | None:
    """A long log has no editor to go to."""
    return line if len(state.current().outputs) <= editors.MAX_EDITABLE_LOG else None


def _choose(kind: str) -> None:
    session().clicked_chart = kind


def _chosen_bar() -> Group | None:
    kind = session().clicked_chart
    bar = charts.selected(f"by_{kind}")
    return (kind, *bar) if kind and bar else None


def _funnel(summary: Summary) -> None:
    stages = [stage for stage in STAGES if summary.stages[stage] or stage not in (UNREADABLE, Gate.RESPONSE)]
    onward = [sum(summary.stages[later] for later in stages[index + 1 :]) for index in range(len(stages))]
    bars = [(stage, "", _STAGE_NAMES[stage], summary.stages[stage]) for stage in stages]
    alt_text = "How many records stop at each gate"
    charts.bars(bars, "by_stage", alt_text, onward=onward, on_click=partial(_choose, "stage"))


def _counts_by_kind(summary: Summary) -> dict[str, list[tuple[str, str, int]]]:
    models = sorted(summary.models, key=lambda each: (each[1], STAGES.index(each[0])))
    return {"cause": summary.causes, "field": summary.fields, "tool": summary.tools, "model": models}


def _breakdowns(summary: Summary) -> None:
    with st.container(key="breakdowns"):
        for kind, counts in _counts_by_kind(summary).items():
            if not counts:
                continue
            aside = f"the top {charts.MAX_BARS} of {len(counts):,}" if len(counts) > charts.MAX_BARS else None
            bars = [(stage, key, f"{key} · {stage}", number) for stage, key, number in counts[: charts.MAX_BARS]]
            with st.container(gap="xsmall"):
                show(heading(f"By {kind}", aside))
                charts.bars(bars, f"by_{kind}", f"Records by {kind}", on_click=partial(_choose, kind))


def _chosen_rows(view: LogView) -> list[Row]:
    chosen = _chosen_bar()
    if rows := [row for row, groups in view.rows if chosen in groups]:
        assert chosen
        totals = _counts_by_kind(view.summary)
        total = next(
            (n for *bar, n in totals.get(chosen[0], []) if bar == [*chosen[1:]]),
            view.summary.stages[chosen[1]],
        )
        title = f"Rows: {' · '.join(filter(None, reversed(chosen[1:])))}"
    else:
        rows = [row for row, _ in view.rows if row.stage != "passed"][:1_000]
        title, total = "Rows that fail", view.summary.records - view.summary.stages["passed"]
    show(heading(title, f"{len(rows):,} of {total:,}. Open one to see it in the pipeline."))
    return rows


def _list(rows: list[Row], job: tuple[object, ...]) -> None:
    """Not a Streamlit table, whose own CSV export would hand a model's text to a spreadsheet as a formula."""
    listing, page = st.container(), 1
    if len(rows) > ROWS_PER_PAGE:
        page = st.pagination(math.ceil(len(rows) / ROWS_PER_PAGE), key=f"rows_{hash((job, _chosen_bar()))}")
    shown = rows[(page - 1) * ROWS_PER_PAGE : page * ROWS_PER_PAGE]
    compute = partial(workers.execute, rows_view, state.source(), shown, state.current().log_options)
    walks = workers.remembered((rows_view, job, _chosen_bar(), page), compute)
    with listing:
        show(tag("div.rows", map(_row_markup, shown, walks)) if shown else None)


def _row_markup(row: Row, walk: Walk | None) -> Markup:
    record = row.record
    if walk is None:
        cause = "cannot be read"
        inside = [banner("bad", "This line cannot be read", record.fault), tag("div.code", clip(record.text, 2_000))]
    else:
        cause = ", ".join(dict.fromkeys(problem.code for problem in walk.report.problems))
        inside = [walk_markup(walk)]
    if row.report and row.report.tool:
        cause = f"{row.report.tool}: {cause}".removesuffix(": ")
    cells = [tag("span", f"Line {record.line:,}"), tag("span", _STAGE_NAMES[row.stage])]
    cells += [tag("code", clip(cause, 100)), tag("code.note", clip(record.text, 200))]
    return details(cells, inside, jump("outputs", _editable(record.line), f"Go to line {record.line:,} of the log"))
