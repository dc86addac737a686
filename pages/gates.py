"""Is this output safe to act on, and if not, which layer stopped it?"""

import streamlit as st

from strictlab.ui import editors, state
from strictlab.ui.panels import log, pipeline

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    pipeline.options()

with st.container():
    if state.current().gates_view == "one":
        pipeline.one_output()
    else:
        log.show_log()

editors.schema_and_rules()
