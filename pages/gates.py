"""Is this output safe to act on, and if not, which layer stopped it?"""

from contextlib import suppress

import streamlit as st

from strictlab.errors import CannotAdapt
from strictlab.ui import editors, panes
from strictlab.ui.panels import log, log_input, pipeline, toolset
from strictlab.views.source import RulesError, SchemaError

with panes.given():
    toolset.picker(hint="A bare output is judged by this one. Among tools, each call in a reply is judged by its own.")
    pipeline.output_editor()
    editors.rules(height=165)
with panes.answer():
    pipeline.options()
    one, many = st.container(key="one_output"), st.container(key="many_outputs")
with panes.faults_shown_in(one), one:
    pipeline.show_output()

if not panes.is_first_run():
    with panes.given():
        log_input.inputs()
    # A fault in the schema or the rules has just been shown.
    with panes.faults_shown_in(many), suppress(SchemaError, RulesError, CannotAdapt):
        log.show_log(many)
