"""The two panes of every page: on the left what the visitor gave, and on the right the answer."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from strictlab.errors import CannotAdapt, StrictlabError
from strictlab.ui import editors, markup, state
from strictlab.ui.session import session
from strictlab.views.marks import marks_for
from strictlab.views.source import RulesError, SchemaError
from strictlab.views.versions import NewSchemaError
from strictlab.workers.pool import Unfinished

_EDITORS: dict[type, tuple[str, str]] = {
    SchemaError: ("schema", "The schema cannot be read"),
    RulesError: ("rules", "The rules cannot be read"),
    NewSchemaError: ("next_schema", "The new schema cannot be read"),
}


def given() -> DeltaGenerator:
    """The place under the schema's editor."""
    return session().frame.given


def answer() -> DeltaGenerator:
    return session().frame.answer


def is_first_run() -> bool:
    return session().is_first_run


@contextmanager
def faults_shown_in(container: DeltaGenerator) -> Iterator[None]:
    """A fault in an editor's text is underlined there too."""
    try:
        yield
    except StrictlabError as error:
        with container:
            _show_fault(error)


def _show_fault(error: StrictlabError) -> None:
    if type(error) in _EDITORS:
        name, title = _EDITORS[type(error)]
        text = state.current().stored()[name]
        if not text.strip():
            markup.show(markup.banner("info", "Paste a schema to begin", "Or load a sample from the bar above."))
            return
        editors.mark(name, marks_for(error, text))
        place = markup.jump(name, error.line, f"At {error.place}")
        words = [place, f": {error.reason} {error.remedy}"] if place else str(error)
        markup.show(markup.banner("bad", title, words))
        return
    title = "This schema cannot be adapted" if isinstance(error, CannotAdapt) else "This cannot be run"
    markup.show(markup.banner("bad", title, str(error)))
    if isinstance(error, Unfinished):
        session().frame.retries += 1
        st.button(
            "Try again",
            f"try_again_{session().frame.retries}",
            on_click=session().job_overruns.clear,
            icon=":material/refresh:",
        )
