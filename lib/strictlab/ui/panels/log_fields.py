"""Choose where a log keeps its outputs and its other fields."""

from collections.abc import Iterable

import streamlit as st

from strictlab.errors import StrictlabError
from strictlab.intake.columns import FIELDS, Columns, columns_text, overlap
from strictlab.intake.entries import WRAPPER_HEAD
from strictlab.intake.fields import FoundField
from strictlab.jsondata.values import clip
from strictlab.logs.misreading import Misread
from strictlab.ui import state, workers
from strictlab.ui.markup import banner, heading, note, pointer, show, table
from strictlab.ui.session import session
from strictlab.views.log_fields import fields_view

_OTHER_FIELDS = [*(field for field in FIELDS if field != "output"), "only"]
_MEANINGS = {"records": "The list of records", "only": "Only records that have"}
_TRUST = "Read a log as records only if you trust its source, since a record can name its own principal."


def menus() -> None:
    """A fault in the schema or in the column names is shown with the results."""
    workspace = state.current()
    if not workspace.outputs.strip():
        return
    try:
        options = workspace.log_options
        view = workers.run(fields_view, state.source(), workspace.rules, workspace.outputs[:WRAPPER_HEAD], options)
    except StrictlabError:
        return
    columns, labels = options.columns, _labels(view.fields)
    _menu("Output field", "output", _labels(view.fields, view.output), columns)
    with st.container(horizontal=True):
        others = [*_OTHER_FIELDS, *view.parts]
        if view.lists or "records" in dict(columns):
            others.append("records")
        field = session().field_to_map if session().field_to_map in others else others[0]
        st.selectbox("Another field", others, others.index(field), key="field_to_map", on_change=_turn_to, width=170)
        _menu("Read it from", field, {path: path for path in view.lists} if field == "records" else labels, columns)


def _turn_to() -> None:
    session().field_to_map = st.session_state.field_to_map


def _labels(fields: Iterable[FoundField], suggested: str | None = None) -> dict[str, str]:
    labels = {each.path: f"{each.path}, as in {clip(each.example, 50)}" for each in fields}
    if suggested is None or suggested not in labels:
        return labels
    return {suggested: f"Suggested: {labels.pop(suggested)}"} | labels


def _menu(label: str, field: str, labels: dict[str, str], columns: Columns, unmapped: str = "Its usual name") -> None:
    """The key follows the mapping, so that the menu also follows what is typed."""
    chosen = dict(columns).get(field, "")
    labels = {"": unmapped} | labels | ({chosen: chosen} if chosen and chosen not in labels else {})
    key = f"map_{label}_{field}-{hash((chosen, *labels.values()))}"

    def choose() -> None:
        # A part takes the place of its whole, and a whole that of its parts.
        mapping = {ours: theirs for ours, theirs in columns if ours == field or not overlap(ours, field)}
        mapping[field] = st.session_state[key]
        _read_with(tuple((ours, theirs) for ours, theirs in mapping.items() if theirs))

    paths = list(labels)
    st.selectbox(label, paths, paths.index(chosen), labels.__getitem__, key=key, on_change=choose)


def _read_with(columns: Columns) -> None:
    state.update(layout="records", columns=columns_text(columns))
    state.forget_notice()


def offer_records() -> None:
    st.button("Read it as records", on_click=state.update, kwargs={"layout": "records"})


def offer_reading(misread: Misread) -> None:
    """In place of the rates."""
    columns, is_guess = misread.columns, state.current().layout == "auto"
    show(heading("Failures per layer"), banner("warn", "The log was probably misread", misread.reason))
    if columns is not None:
        rows = [(_MEANINGS.get(ours, f"The {ours}"), pointer(theirs)) for ours, theirs in columns]
        show(
            note("Read as records, it has outputs that fit your schema, such as ", pointer(clip(misread.example, 120))),
            table(["Field", "Found at"], rows) if rows else None,
        )
    with st.container(horizontal=True):
        if columns is not None:
            st.button("Use this reading", type="primary", on_click=_read_with, args=[columns])
        if is_guess:
            st.button("Judge each row as an output", on_click=state.update, kwargs={"layout": "outputs"})
    kept = state.current().log_options.columns if columns is None else columns
    others = tuple(pair for pair in kept if pair[0] != "output")
    labels = _labels(misread.fields, dict(columns or ()).get("output"))
    _menu("Or choose the output field", "output", labels, others, unmapped="Choose a field")
    show(note(_TRUST) if is_guess else None)
