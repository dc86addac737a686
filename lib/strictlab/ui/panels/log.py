"""Many outputs: where they fail."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from strictlab.errors import StrictlabError
from strictlab.jsondata.values import clip, count
from strictlab.logs.metrics import figures
from strictlab.logs.misreading import Misread
from strictlab.logs.stages import STAGES
from strictlab.ui import state, widgets, workers
from strictlab.ui.markup import banner, heading, jump, note, show, tag
from strictlab.ui.panels import log_charts, log_fields
from strictlab.ui.panels.log_charts import STAGE_NAMES
from strictlab.ui.panels.log_rows import LogInputs, editable, show_rows
from strictlab.ui.panels.pipeline import offer_shape
from strictlab.views.log import LogView, log_view
from strictlab.workshop.samples import samples

_LACKS_EXAMPLE = "Some records have no facts or principal. To try them with stand-ins, turn on the rules' example."
_VALID = "Valid means through gates 1 to 3. A stop at authorization is policy at work, so it is counted apart."


def show_log(answer: DeltaGenerator) -> None:
    """The failures per layer and the figures go in `answer`, and the rest below the panes."""
    workspace = state.current()
    if not workspace.outputs.strip():
        with answer:
            hint = "Paste or upload a log of many outputs to see which layer stops the most."
            show(heading("Failures per layer"), note(hint, " ", jump("outputs", 1, "Go to the log")))
        return
    inputs = LogInputs(state.source(), workspace.rules, workspace.outputs, workspace.log_options)
    with answer:
        try:
            view = workers.run_with_progress(log_view, *inputs)
        except Misread as misread:
            log_fields.offer_reading(misread)
            return
        except StrictlabError:
            # The fault may be the field itself, so there must be a way to drop it.
            _group_menu({})
            raise
        _headline(view)
        log_charts.funnel(view.summary)
        with st.container():
            if view.may_be_records:
                log_fields.offer_records()
            offer_shape(view.better_shape, is_log=True)
        grouping = view.summary.grouping
        with st.container(horizontal=True, vertical_alignment="bottom"):
            show(heading(f"By {clip(grouping.by)}") if grouping else None)
            _group_menu(view.short_fields)
        if grouping:
            log_charts.groups(view.summary, grouping)
        _figures(view)
    if grouping:
        log_charts.rates(grouping)
    log_charts.breakdowns(view.summary)
    show_rows(view, inputs)


def _group_menu(fields: dict[str, str]) -> None:
    chosen = state.current().group_by
    labels = {"": "The model, if there are several"} | ({chosen: chosen} if chosen else {})
    labels |= {path: f"{path}, as in {clip(example, 24)}" for path, example in fields.items()}
    if len(labels) > 1:
        widgets.choice("menu", "group_by", "Compare by", labels, width=300)


def _headline(view: LogView) -> None:
    summary = view.summary
    passed = summary.stages["passed"]
    title, detail = f"{passed:,} of {summary.records:,} pass.", ""
    if passed < summary.records:
        most = max(summary.stages[stage] for stage in STAGES[:-1])
        worst, *tied = [stage for stage in STAGES[:-1] if summary.stages[stage] == most]
        title += " No one gate stands out." if tied else f" Worst layer: {STAGE_NAMES[worst]}, with {most:,}."
        stage, cause, number = summary.causes[0]
        detail = f" Top cause: {cause} ({STAGE_NAMES[stage]}), in {count(number, 'record')}."
    hint = "If you trust its source, read it as records. That is never assumed, since a record names its principal."
    show(
        heading("Failures per layer", "in the log. Grey goes on to the next gate. Click a bar to list its rows below."),
        tag("p", tag("strong", title), detail, role="status"),
        banner("info", "This may be a log of records", hint) if view.may_be_records else None,
    )


def _figures(view: LogView) -> None:
    origins = [each.origin_of_log for each in samples().values() if each.workspace.outputs == state.current().outputs]
    notices = [*view.notices, _LACKS_EXAMPLE] if view.lacks_example else view.notices
    cards = (tag("div.figure", tag("strong", text), note(label)) for label, text in figures(view.summary).items())
    show(
        note(" ".join([view.reading, *notices]), " ", jump("outputs", editable(1), "Go to the log")),
        tag("div.figures", cards),
        note(" ".join([_VALID, *origins[:1]])),
    )
