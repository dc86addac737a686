"""Lessons: a menu of the samples' steps, and the strip that guides a visitor through one."""

import streamlit as st

from strictlab.ui import state
from strictlab.ui.markup import note, plain_label, show, tag
from strictlab.workshop.sample_files import LessonStep
from strictlab.workshop.samples import samples, step_of


def button() -> None:
    popover = st.popover("Lessons", icon=":material/school:", key="lessons", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=380, gap="xsmall"):
        # The open sample's lesson comes first.
        for sample in sorted(samples().values(), key=lambda each: each.name != state.current().sample):
            if sample.steps:
                show(tag("div", tag("strong", sample.name), note(sample.summary)))
            for number, step in enumerate(sample.steps, 1):
                label = f"{number}\\. {plain_label(step.title)}"
                st.button(label, f"step_{sample.name}_{number}", on_click=_start, args=[step], type="tertiary")


def _start(step: LessonStep) -> None:
    _take(step)
    st.session_state.lessons = False


def _take(step: LessonStep) -> None:
    state.swap(step.workspace, go_to_page=True)


def strip() -> None:
    """It stays while the visitor edits, until they close it or open something else."""
    now, step = state.current(), step_of(state.current())
    if step is None:
        return
    steps = samples()[now.sample].steps
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson_strip"):
        title = tag("strong", tag("span.note", f"Step {now.step} of {len(steps)}"), " ", step.title)
        show(tag("div", title, tag("div.lesson-text", step.text.strip()), role="status"))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if now.page != step.workspace.page:
                label = f"This step is on {step.workspace.page.title()}"
                st.button(label, "lesson_page", on_click=state.go_to, args=[step.workspace.page], type="tertiary")
            is_first, is_last = now.step == 1, now.step == len(steps)
            st.button("Back", "lesson_back", on_click=_take, args=[steps[now.step - 2]], disabled=is_first)
            following = steps[now.step % len(steps)]
            st.button("Next", "lesson_next", on_click=_take, args=[following], disabled=is_last)
            st.button("Close", "lesson_close", on_click=state.update, kwargs={"step": 0}, type="tertiary")
