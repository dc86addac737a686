"""The editors. What is typed in them comes back through the bridge."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BytesIO
from typing import Any, Literal

import streamlit as st

from strictlab import limits
from strictlab.errors import StrictlabError
from strictlab.intake.files import read_upload
from strictlab.intake.text import assumption, decode, encoding_of
from strictlab.ui import markup, state, workers
from strictlab.ui.session import session
from strictlab.views.marks import MAX_MARKS, WORST_FIRST, Mark
from strictlab.views.refusals import pasted_error
from strictlab.views.source import starter
from strictlab.workshop.samples import for_new_log, for_new_schema, samples

MAX_EDITABLE_LOG = 200_000
_LABEL_AND_STATUS = 69
_RULES_PLACEHOLDER = """business:
  - code: amount_too_high
    require: output.amount <= 100"""


def editor(
    name: str,
    label: str,
    *,
    height: int,
    hint: str = "",
    placeholder: str = "",
    shown: str = "",
    upload: limits.Limit | None = None,
) -> None:
    """Shows the workspace's text of this name, or `shown` until the visitor has typed there."""
    held, text = session(), state.current().stored()[name]
    if held.typed.get(name) != text:
        held.typed.pop(name, None)
    data = {"name": name, "label": label, "height": height, "hint": hint, "placeholder": placeholder}
    data["stamp"] = _stamp(name)
    # Until the bridge has drawn the editor, its room is kept for it.
    room: int | Literal["content"] = height + _LABEL_AND_STATUS if held.is_first_run else "content"
    with st.container(key=f"editor_{name}", height=room, border=False):
        _slot(f"text_{name}", data | {"text": None if name in held.typed else text or shown})
        if upload is limits.LOG_SIZE:
            _uploader(name, f"Upload: {label}", upload, _load_log)
        elif upload:
            file_input(name, f"Upload: {label}", upload, lambda loaded: write(name, loaded, replaces=True))


def _stamp(name: str) -> str:
    """Marks and texts reach the browser apart, and in either order. This says which belong together."""
    return str(hash(state.current().stored()[name]))


def _slot(key: str, data: dict[str, Any]) -> None:
    component = st.components.v2.component("slot", js=markup.assets("slot.js"), isolate_styles=False)
    component(key=key, data=data | {"seen": session().last_edit})


def mark(name: str, marks: Iterable[Mark]) -> None:
    session().frame.marks.setdefault(name, []).extend(marks)


def send_marks() -> None:
    """Once the page has found them all."""
    marks = {name: _for_browser(found) for name, found in session().frame.marks.items()}
    is_settled = session().has_met_browser and session().next_page is None
    _slot("marks", {"marks": marks, "stamps": {name: _stamp(name) for name in marks}, "is_settled": is_settled})


def _for_browser(marks: list[Mark]) -> list[dict[str, object]]:
    worst = sorted(marks, key=lambda each: WORST_FIRST.index(each.tone))[:MAX_MARKS]
    return [
        {"line": line - 1, "from": start, "to": end, "tone": tone, "message": message}
        for line, start, end, tone, message in worst
    ]


def rules(*, height: int) -> None:
    hint = "YAML or JSON. An example section can stand in for your own facts and user."
    editor("rules", "Rules", height=height, hint=hint, placeholder=_RULES_PLACEHOLDER, upload=limits.SCHEMA_SIZE)


def log(*, height: int) -> None:
    text = state.current().outputs
    if len(text) <= MAX_EDITABLE_LOG:
        hint = "Outputs, vendors' replies or any export: JSON, CSV, xlsx, Parquet or gzip."
        editor("outputs", "Log", height=height, hint=hint, upload=limits.LOG_SIZE)
        return
    markup.show(markup.note(f"A log of {len(text) / limits.MB:.1f} MB is loaded, which is too long to edit here."))
    with st.container(horizontal=True):
        st.button("Clear the log", on_click=write, args=["outputs", ""], kwargs={"replaces": True})
        _uploader("outputs", "Upload: Log", limits.LOG_SIZE, _load_log)


def write(name: str, text: str, *, replaces: bool) -> None:
    """Every change to a text comes through here. `replaces` says that Undo should be able to take it back."""
    before = state.current()
    if before.stored()[name] == text:
        return
    if name == "schema" and (message := pasted_error(before.schema, text)):
        write("error", message, replaces=True)
        state.go_to("vendors")
        return
    # Work in another editor is a step of its own, or else one Undo would take back both.
    is_new_step = name != session().last_written and session().history.can_undo
    if is_new_step or (replaces and before.stored()[name].strip()):
        state.remember()
    session().last_written = name
    state.update(**{name: text})
    state.forget_notice()
    if name == "outputs":
        session().workspace = for_new_log(state.current(), before.outputs)
    elif name == "intent":
        state.update(forced=())
    elif name == "schema" and replaces:
        state.update(schema_index=0)


def follow_schema() -> None:
    """Give a new schema an example in place of whatever was the sample's, or was offered for the last schema."""
    now = state.current()
    sample, schema = samples().get(now.sample), (now.schema, now.schema_index)
    shipped = list(dict.fromkeys(each.schema for each in sample.workspaces)) if sample else []
    # Vendors shows no example, so there it is made only to set a sample aside.
    if schema == session().offered_for or now.schema in shipped or (now.page == "vendors" and not sample):
        return
    # A schema that cannot be read yet sets nothing aside. The page says what is wrong with it.
    with suppress(StrictlabError):
        example = workers.run(starter, state.source(), *shipped)
        session().offered_for = schema
        if example is None:
            return
        session().workspace = for_new_schema(now, example)
        if sample:
            detail = "Decode and Gates now start from an example of your schema."
            state.tell("info", "The sample's rules and outputs are set aside", detail)


def file_input(name: str, label: str, limit: limits.Limit, load: Callable[[str], None]) -> None:
    def load_text(data: bytes) -> None:
        encoding = encoding_of(BytesIO(data))
        load(decode(data, encoding))
        for sentence in assumption(encoding):
            state.tell("info", sentence)

    _uploader(name, label, limit, load_text)


def _load_log(data: bytes) -> None:
    """The workspace holds text, so a compressed file or a table is converted once, here."""
    text, notes, is_table = workers.execute(read_upload, data)
    write("outputs", text, replaces=True)
    state.update(log_notes=notes, layout="records" if is_table else state.current().layout)


def _uploader(name: str, label: str, limit: limits.Limit, load: Callable[[bytes], None]) -> None:
    """A new key after each file empties the widget, so that the server drops its copy."""
    if session().is_first_run:
        return
    key = f"file_{name}_{session().uploads}"

    def read() -> None:
        if (file := st.session_state[key]) is not None:
            session().uploads += 1
            try:
                limit.enforce(file.size)
                load(file.getvalue())
            except StrictlabError as error:
                state.tell("bad", "This file cannot be opened", str(error))

    size = math.ceil(limit.maximum / limits.MB)
    st.file_uploader(label, key=key, on_change=read, max_upload_size=size, label_visibility="collapsed", width=230)
