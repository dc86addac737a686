"""What every page has around it: navigation, samples, undo, sharing, and the schema in its pane."""

from typing import NamedTuple

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Route

from strictlab import limits
from strictlab.errors import InputError
from strictlab.paths import APP_ROOT
from strictlab.ui import bridge, editors, lessons, markup, share, state
from strictlab.ui.session import Frame, session
from strictlab.workshop.samples import from_query, samples


class PageLook(NamedTuple):
    question: str
    schema_label: str
    schema_height: int


PAGES = {
    "vendors": PageLook("Will each vendor take this schema, and what will it stop enforcing?", "Schema", 464),
    "decode": PageLook("What does constrained decoding do to what the model meant?", "Schema", 280),
    "gates": PageLook("Is this output safe to act on, and if not, which layer stopped it?", "Schema", 146),
    "versions": PageLook("Will this schema change break anyone?", "Old schema", 280),
}
_SCHEMA_HINT = "Paste a JSON Schema, Zod or Pydantic source, a request, a list of tools, or a vendor's error."
_LOGO = '<div class="sl"><span class="logo">{strictlab}</span></div>'
_STYLES = ("style.css", "colour.css", "editor.css", "gates.css", "vendors.css", "versions.css", "decode.css")


def routes() -> list[Route]:
    """Streamlit serves the first page only at the root, but people type its name too."""

    def to_root(request: Request) -> RedirectResponse:
        return RedirectResponse(f"./?{request.url.query}".removesuffix("?"))

    return [Route(f"/{st.get_option('server.baseUrlPath').strip('/')}/vendors".replace("//", "/"), to_root)]


def main() -> None:
    session().runs += 1
    # A Material icon as the favicon would be fetched from another host.
    st.set_page_config(page_icon=markup.assets("icon.svg"), layout="wide")
    pages = {
        name: st.Page(APP_ROOT / "pages" / f"{name}.py", title=name.title(), default=name == "vendors")
        for name in PAGES
    }
    page = st.navigation(list(pages.values()), position="hidden")
    name = page.title.lower()
    _read_query()
    _arrive_at(name, pages)
    editors.follow_schema()
    st.html(f"<style>{markup.assets(*_STYLES)}</style>")
    with st.container(key="unseen"):
        bridge.mount()
        marks = st.container()
    _toolbar(pages, name)
    with st.container(key="lesson"):
        lessons.strip()
    session().frame = _panes(PAGES[name])
    page.run()
    with marks:
        editors.send_marks()


def _read_query() -> None:
    # The browser takes the query out of its address bar. Clearing it here would add a step to its history.
    held, name, step = session(), st.query_params.get("sample"), st.query_params.get("step")
    if name and not held.has_read_query:
        held.has_read_query = True
        try:
            state.swap(from_query(name, step), go_to_page=step is not None)
            held.opened_by_query = True
        except InputError as error:
            state.tell("bad", "This link cannot be opened", str(error))


def _arrive_at(name: str, pages: dict[str, st.Page]) -> None:
    """A link moves on to its page only once the bridge is there, which keeps that to one step of the history."""
    held = session()
    if held.next_page not in (None, name):
        if held.has_met_browser:
            st.switch_page(pages[str(held.next_page)])
        return
    held.next_page = None
    if held.workspace.page != name:
        state.update(page=name)
        if held.notice_was_shown:
            state.forget_notice()


def _toolbar(pages: dict[str, st.Page], current: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation"):
            st.html(_LOGO, width="content")
            if session().is_first_run:
                return
            for name, page in pages.items():
                with st.container(width="content", key=f"link_{name}{'_open' if name == current else ''}"):
                    st.page_link(page)
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            _sample_menu()
            lessons.button()
            _undo_and_redo()
            share.button()


def _undo_and_redo() -> None:
    history = session().history
    hint = "Go back to before the last paste, sample, link or upload"
    st.button("Undo", key="undo", icon=":material/undo:", on_click=state.undo, help=hint, disabled=not history.can_undo)
    st.button("Redo", key="redo", icon=":material/redo:", on_click=state.redo, disabled=not history.undone)


def _sample_menu() -> None:
    chosen = state.current().sample

    def load() -> None:
        state.swap(samples()[st.session_state.sample_menu].workspace)

    label = f"Sample: {markup.plain_label(chosen)}" if chosen in samples() else "Load a sample"
    st.menu_button(
        label,
        list(samples()),
        format_func=markup.plain_label,
        key="sample_menu",
        on_click=load,
        icon=":material/folder_open:",
    )


def _panes(look: PageLook) -> Frame:
    with st.container(key="panes"):
        with st.container(key="pane_schema"):
            editors.editor(
                "schema", look.schema_label, height=look.schema_height, hint=_SCHEMA_HINT, upload=limits.SCHEMA_SIZE
            )
        given, answer = st.container(key="pane_given"), st.container(key="pane_answer")
    with answer:
        notice = session().notice
        markup.show(markup.tag("h1", look.question), markup.banner(*notice) if notice else None)
        session().notice_was_shown = session().has_met_browser
    return Frame(given, answer)
