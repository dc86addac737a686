"""What does a grammar guarantee, and what does it do to what the model meant?"""

import streamlit as st

from strictlab.ui import editors, state, workers
from strictlab.ui.panels import decode
from strictlab.views.decode import decode_view

workspace = state.current()
headline = st.container()
decode.controls()

with state.faults_shown_in(headline):
    view = workers.run(
        decode_view, state.source(), workspace.rules, workspace.intent, decode.settings(), workspace.forced
    )
    with headline:
        decode.headline(view)
    decode.lanes(view)
    decode.token_strip(view)
    decode.experiments()

editors.schema_and_rules()
