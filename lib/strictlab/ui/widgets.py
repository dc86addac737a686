"""Widgets that show a field of the workspace and write back to it."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

import streamlit as st

from strictlab.ui import state
from strictlab.ui.session import session
from strictlab.workshop.workspace import Workspace

Then = Callable[[Workspace], None] | None
"""Runs after a change, with the workspace as it was before."""
_T = TypeVar("_T")


def _bound(name: str, value: Any, then: Then, options: object = None) -> dict[str, Any]:
    """A new key whenever the value or the options change behind the widget's back, which mounts it afresh.

    Writing to the session state would do that too, but is lost if the run is interrupted.
    """
    revision, shown = session().widgets.get(name, (0, (value, options)))
    revision += shown != (value, options)
    session().widgets[name] = (revision, (value, options))
    key = f"{name}-{revision}"

    def write_back() -> None:
        before, chosen = state.current(), st.session_state[key]
        session().widgets[name] = (session().widgets[name][0], (chosen, options))
        session().workspace = before.with_fields({name: chosen})
        state.forget_notice()
        if then:
            then(before)

    return {"key": key, "on_change": write_back}


def entry(widget: Callable[..., Any], name: str, label: str, then: Then = None, **options: Any) -> None:
    """For widgets that take a `value`."""
    value = state.current().stored()[name]
    widget(label, value=value, **_bound(name, value, then), **options)


def several(name: str, label: str, values: list[str], **options: Any) -> None:
    chosen = [each for each in state.current().stored()[name] if each in values]
    st.multiselect(label, values, chosen, **_bound(name, chosen, None, values), **options)


def choice(
    kind: Literal["menu", "radio", "tabs"],
    name: str,
    label: str,
    labels: Mapping[_T, str],
    then: Then = None,
    **options: Any,
) -> None:
    values = list(labels)
    value = state.current().stored()[name]
    value = value if value in labels else values[-1]
    options |= {"format_func": labels.__getitem__, **_bound(name, value, then, dict(labels))}
    if kind == "tabs":
        st.segmented_control(label, values, default=value, required=True, label_visibility="collapsed", **options)
    else:
        widget: Any = st.selectbox if kind == "menu" else st.radio
        widget(label, values, index=values.index(value), **options)
