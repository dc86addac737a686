"""What every page has around it: navigation, samples, lessons, undo and sharing."""

import streamlit as st

from strictlab.errors import InputError
from strictlab.paths import APP_ROOT
from strictlab.ui import bridge, markup, share, state
from strictlab.workshop.samples import FIRST_SAMPLE, LessonStep, from_query, samples, step_of

PAGES = {
    "vendors": ("compare_arrows", "Will each vendor take this schema, and what will it stop enforcing?"),
    "decode": ("filter_alt", "What does constrained decoding do to what the model meant?"),
    "gates": ("fact_check", "Is this output safe to act on, and if not, which layer stopped it?"),
    "versions": ("difference", "Will this schema change break anyone?"),
}


def main() -> None:
    # A Material icon as the favicon would be fetched from another host.
    st.set_page_config(page_icon=markup.asset("icon.svg"), layout="wide")
    st.logo(markup.asset("logo.svg"), size="medium")
    pages = {
        name: st.Page(
            APP_ROOT / "pages" / f"{name}.py",
            icon=f":material/{icon}:",
            title=name.title(),
            default=name == "vendors",
        )
        for name, (icon, _) in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    name = page.title.lower()
    _open_workspace()
    if (wanted := st.session_state.pop("next_page", None)) not in (None, name):
        st.switch_page(pages[wanted])
    if state.current().page != name:
        state.update(page=name)
        if st.session_state.get("notice_was_shown"):
            state.tell("info", "")
    st.html(f"<style>{markup.asset('style.css')}</style>")
    with st.container(key="unseen"):
        bridge.mount()
    _toolbar(PAGES[name][1])
    with st.container():
        _notices()
    page.run()


def _open_workspace() -> None:
    if "workspace" not in st.session_state:
        state.swap(samples()[FIRST_SAMPLE].workspace)
    # The browser takes the query out of its address bar. Clearing it here would add a step to its history.
    name, step = st.query_params.get("sample"), st.query_params.get("step")
    if name and not st.session_state.get("has_read_query"):
        st.session_state.has_read_query = True
        try:
            state.swap(from_query(name, step), go_to_page=step is not None)
            st.session_state.opened_by_query = True
        except InputError as error:
            state.tell("bad", "This link cannot be opened", str(error))


def _toolbar(question: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.show(markup.tag("h1", question))
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            _sample_menu()
            _lessons()
            if state.history():
                st.button("Undo", icon=":material/undo:", on_click=state.undo, help="Go back to what you had before")
            share.button()


def _sample_menu() -> None:
    chosen = state.current().sample

    def load() -> None:
        state.swap(samples()[st.session_state.sample_menu].workspace)

    label = f"Sample: {chosen}" if chosen in samples() else "Load a sample"
    st.menu_button(label, list(samples()), key="sample_menu", on_click=load, icon=":material/folder_open:")


def _lessons() -> None:
    popover = st.popover("Try this", icon=":material/school:", key="lessons", on_change="rerun")
    if not popover.open:
        return
    with popover:
        current = samples().get(state.current().sample)
        for sample in [current] if current else samples().values():
            markup.show(markup.note(sample.summary))
            for number, step in enumerate(sample.steps, 1):
                key = f"step_{sample.name}_{number}"
                st.button(
                    step.title,
                    key,
                    on_click=_take_step,
                    args=[step],
                    type="tertiary",
                    icon=":material/play_arrow:",
                )


def _take_step(step: LessonStep) -> None:
    state.swap(step.workspace, go_to_page=True)
    st.session_state.lessons = False


def _notices() -> None:
    if notice := st.session_state.get("notice"):
        markup.show(markup.banner(*notice))
        st.session_state.notice_was_shown = st.session_state.get("has_met_browser", False)
    elif step := step_of(state.current()):
        markup.show(markup.banner("info", step.title, step.text))
