"""What only the browser knows: what is being typed, the URL's fragment, and the drafts that survive a reload."""

from typing import Any

import streamlit as st

from strictlab.errors import InputError
from strictlab.ui import editors, markup, state
from strictlab.ui.session import session
from strictlab.workshop import links
from strictlab.workshop.history import DEPTH
from strictlab.workshop.workspace import TEXT_FIELDS

_SCRIPTS = ("dom.js", "colour.js", "editor.js", "focus.js", "bridge.js")


def mount() -> None:
    """Until the browser has said what it holds, it is sent no draft that would overwrite that."""
    held = session()
    drafts = held.drafts.write([*held.history.earlier, held.workspace]) if held.has_met_browser else None
    st.html(f"<script>{markup.assets('reveal.js')}</script>", unsafe_allow_javascript=True)
    component = st.components.v2.component("bridge", js=markup.assets(*_SCRIPTS))
    component(
        key="bridge",
        data={"drafts": drafts, "seen": held.last_edit, "is_moving": held.next_page is not None},
        on_arrived_change=_on_arrival,
        on_edited_change=lambda: _apply(st.session_state.bridge.edited),
    )


def _on_arrival() -> None:
    held, message = session(), st.session_state.bridge.arrived
    if not held.has_met_browser:
        held.has_met_browser = True
        opened = held.workspace
        _restore(message["drafts"][-DEPTH - 1 :])
        _apply(message["edits"])
        # After a reload the editors are empty, whatever was typed before it.
        held.typed.clear()
        held.last_edit = message["number"]
        if held.opened_by_query:
            state.swap(opened, go_to_page=held.next_page is not None)
    if message["link"]:
        try:
            state.swap(links.from_fragment(message["link"]), go_to_page=True)
        except InputError as error:
            state.tell("bad", "This link cannot be opened", str(error))


def _restore(drafts: list[str]) -> None:
    for number, draft in enumerate(drafts, 1):
        try:
            workspace, is_whole = session().drafts.read(draft)
        except InputError as error:
            state.tell("warn", "A draft could not be restored", str(error))
            continue
        if number < len(drafts):
            session().history.earlier.append(workspace)
            continue
        state.adopt(workspace)
        if not is_whole:
            state.tell("warn", "Upload your log again", "It was too large for this tab, and the server has let it go.")


def _apply(edits: list[dict[str, Any]]) -> None:
    """The browser sends each edit until it hears that the server has it."""
    held = session()
    for edit in edits or []:
        if edit["number"] > held.last_edit and edit["name"] in TEXT_FIELDS:
            text = str(edit["text"]).encode(errors="replace").decode()
            editors.write(edit["name"], text, replaces=bool(edit["replaces"]))
            held.typed[edit["name"]], held.last_edit = text, edit["number"]
