"""What does a grammar guarantee, and what does it do to what the model meant?"""

import streamlit as st

from strictlab.ui import editors, panes
from strictlab.ui.panels import decode, real, toolset

with panes.given():
    toolset.picker()
    hint = "Any text: valid JSON, broken JSON or prose. What decoding changes is underlined."
    editors.editor("intent", "What the model means to say", height=160, hint=hint)
    with st.container():
        real.prompt_box()
with panes.answer():
    decode.controls()
    with panes.faults_shown_in(panes.answer()):
        decode.results()

if not panes.is_first_run():
    with panes.answer(), st.container(key="real"), panes.faults_shown_in(panes.answer()):
        real.results()
    decode.experiments()
    editors.rules(height=160)
