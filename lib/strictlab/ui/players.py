"""The two widgets that run in the browser, so that stepping needs no round trip."""

from typing import Any

import streamlit as st

from strictlab.ui.markup import asset


def mount(name: str, data: dict[str, Any], key: str | None = None, **callbacks: Any) -> None:
    component = st.components.v2.component(name, css=asset("players.css"), js=asset("dom.js") + asset(f"{name}.js"))
    component(key=key or name, data=data, **callbacks)
