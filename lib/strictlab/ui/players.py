"""The widgets that run in the browser, so that stepping and copying need no round trip."""

from typing import Any

import streamlit as st

from strictlab.ui.markup import assets


def mount(name: str, data: dict[str, Any], key: str | None = None, **callbacks: Any) -> None:
    css, js = assets("players.css", "colour.css"), assets("dom.js", "colour.js", f"{name}.js")
    st.components.v2.component(name, css=css, js=js)(key=key or name, data=data, **callbacks)
