"""The log's editor, and how the log is to be read."""

import streamlit as st

from strictlab.ui import editors, state, widgets
from strictlab.ui.markup import note, show
from strictlab.ui.panels import log_fields
from strictlab.ui.panels.pipeline import SHAPES

_LAYOUTS = {
    "auto": "Whatever it looks like",
    "outputs": "Outputs",
    "lines": "One output a line",
    "one": "A single output",
    "replies": "Vendors' replies",
    "records": "Records with columns",
}


def inputs() -> None:
    editors.log(height=146)
    notes = state.current().log_notes
    with st.container():
        show(note(" ".join(notes)) if notes else None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.choice("menu", "layout", "Read the log as", _LAYOUTS, width=200)
        shapes = {"same": "The same as for the output"} | SHAPES
        widgets.choice("menu", "log_sent_to", "The log's model was given", shapes, width=235)
        hint = "Lend the example's input, facts and principal to a log that has none. A log's own are never replaced."
        widgets.entry(st.toggle, "example_for_log", "Use the rules' example for the log", help=hint)
    if state.current().layout == "records":
        hint = "The menus below fill this in. A name can be a path, as in output=choices.0.message.content"
        editors.editor("columns", "Column names", height=72, hint=hint)
        log_fields.menus()
