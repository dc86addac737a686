"""One output: its editor, how it is read, and what the gates say of it."""

import streamlit as st
from markupsafe import Markup

from strictlab.jsondata.values import count
from strictlab.ui import editors, panes, players, state, widgets, workers
from strictlab.ui.markup import Tone, banner, jump, more, note, show, tag
from strictlab.ui.panels.walks import walk_markup
from strictlab.vendors import TARGETS
from strictlab.views.better_shape import BetterShape
from strictlab.views.gates import OutputView, output_view, shape_view
from strictlab.views.marks import Mark
from strictlab.workshop.workspace import target_or_none

MAX_SLIPS = 20
_READINGS = {"auto": "Whatever it looks like", "text": "The model's text", "reply": "A vendor's reply"}
SHAPES = {"none": "Your own schema"} | {name: f"The {each.label} version" for name, each in TARGETS.items()}


def output_editor() -> None:
    editors.editor("output", "Output", height=89, hint="The model's text, or a vendor's whole reply or stream.")


def options() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="gate_options"):
        if panes.is_first_run():
            st.empty()
            return
        hint = "Vendors adapts your schema for each vendor. Answers to that version are restored, then judged by yours."
        widgets.choice("menu", "sent_to", "The model was given", SHAPES, help=hint, width=235)
        widgets.choice("menu", "output_is", "Read the output as", _READINGS, width=190)
        with st.container(gap=None, width="content"):
            hint = "Remove a fence or a think block, and fix enum case. Nothing is completed, coerced or clamped."
            widgets.entry(st.toggle, "repair", "Safe repairs", help=hint)
            hint = "Judge the output with the input, facts and principal in the example section of the rules."
            widgets.entry(st.toggle, "example_for_output", "Use the rules' example", help=hint)


def show_output() -> None:
    now, source = state.current(), state.source()
    sent_to = target_or_none(now.sent_to)
    job = (source, now.rules, now.output, now.output_is, sent_to, now.repair, now.example_for_output)
    view = workers.run(output_view, *job)
    _underline(view)
    show(_walks(view))
    with st.container():
        if view.misread:
            offer_shape(workers.run(shape_view, source, view.misread, sent_to, now.repair), is_log=False)
        if any(view.slips.values()):
            show(_slips(view.slips))
    if panes.is_first_run():
        return
    with st.container(horizontal=True, gap="medium", key="output_extras"):
        _instructions(view)
        if view.walks:
            _replay(view)


def offer_shape(better: BetterShape | None, *, is_log: bool) -> None:
    if better is None:
        return
    label = TARGETS[better.target].label if better.target else None
    shape = f"the {label} version of your schema" if label else "your own schema"
    if is_log:
        detail = f"It helps {better.fitting:,} of {count(better.misfits, 'record')} tried from those that do not fit."
        finding, key, switch = banner("info", f"The log fits {shape} better", detail), "switch_log", _switch_log
    else:
        finding, key, switch = banner("info", f"This answer fits {shape} better"), "switch_output", state.switch_output
    with st.container(horizontal=True, vertical_alignment="center"):
        show(finding)
        st.button(f"Switch to {label or 'your own'}", key, on_click=switch, args=[better.target or "none"])


def _switch_log(sent_to: str) -> None:
    state.update(log_sent_to=sent_to)


def _underline(view: OutputView) -> None:
    for name, marks in view.slips.items():
        editors.mark(name, marks)
    for walk in view.walks:
        editors.mark("output", walk.output_marks.values())
        editors.mark("rules", walk.rule_marks.values())


def _walks(view: OutputView) -> list[Markup]:
    if not view.walks:
        return [banner("info", "Paste an output to judge it", jump("output", 1, "Go to the output"))]
    example = f"Judged with the rules' example for {' and '.join(view.example_used)}." if view.example_used else ""
    if view.total == 1:
        return [walk_markup(view.walks[0], example)]
    title = f"{view.passed:,} of {count(view.total, 'output')} in this reply pass"
    details = [example]
    if view.passed < view.total:
        details.append("Those that fail come first.")
    if len(view.walks) < view.total:
        details.append(f"{len(view.walks)} are shown. To see them all, paste the reply as a log.")
    tone: Tone = "good" if view.passed == view.total else "bad"
    walks = tag("div.stack.walks", map(walk_markup, view.walks), tabindex="0")
    return [banner(tone, title, " ".join(details).strip()), walks]


def _slips(slips: dict[str, list[Mark]]) -> Markup:
    lines = [
        tag("div", mark.message, " ", jump(name, mark.line, f"{name} line {mark.line:,}"))
        for name, marks in slips.items()
        for mark in marks[:MAX_SLIPS]
    ]
    total = sum(map(len, slips.values()))
    places = " and ".join(f"the {name}" for name, marks in slips.items() if marks)
    return banner(
        "warn", f"{count(total, 'likely mistake')} in {places}", tag("div.problems", lines, more(total, len(lines)))
    )


def _instructions(view: OutputView) -> None:
    popover = st.popover("Format instructions for the prompt", type="tertiary", key="instructions", on_change="rerun")
    if popover.open:
        popover.code(view.instructions, language=None, wrap_lines=True, height=300)


def _replay(view: OutputView) -> None:
    popover = st.popover("Replay it as a stream", type="tertiary", key="replay_stream", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=560):
        if view.stream:
            players.mount("scrubber", {"text": view.stream[0], "fields": view.stream[1]})
        else:
            show(note("This output is too long to replay."))
