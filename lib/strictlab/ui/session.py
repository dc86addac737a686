"""All that the server holds for one visitor."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from strictlab.ui.markup import Tone
from strictlab.views.marks import Mark
from strictlab.views.source import Source
from strictlab.workers.model_queue import Ticket
from strictlab.workers.pool import OverLimit
from strictlab.workshop.drafts import Drafts, LogStore
from strictlab.workshop.history import History
from strictlab.workshop.samples import samples
from strictlab.workshop.workspace import Workspace

_LOGS = LogStore()


@dataclass
class Frame:
    """What one run of the script has laid out, and what it has found."""

    given: DeltaGenerator
    """Under the schema: the rest of what the visitor gives."""
    answer: DeltaGenerator
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    retries: int = 0
    """The number of Try again buttons so far."""


class Asked(NamedTuple):
    """The visitor's latest question to the real model, and the schema that it was about."""

    ticket: Ticket
    source: Source


@dataclass
class Session:
    workspace: Workspace = field(default_factory=lambda: next(iter(samples().values())).workspace)
    history: History = field(default_factory=History)
    notice: tuple[Tone, str, str] | None = None
    notice_was_shown: bool = False
    next_page: str | None = None
    offered_for: tuple[str, int] | None = None
    """The schema for which the example in the workspace was made."""
    frame: Frame = field(init=False)

    runs: int = 0
    """How many times the script has begun. A run can be cut short by the next."""
    has_met_browser: bool = False
    has_read_query: bool = False
    opened_by_query: bool = False
    drafts: Drafts = field(default_factory=lambda: Drafts(_LOGS))
    last_edit: int = 0
    """The number of the latest edit that came from the browser."""
    typed: dict[str, str] = field(default_factory=dict)
    """The texts that the editors are known to hold, which need not be sent back to them."""
    widgets: dict[str, tuple[int, Any]] = field(default_factory=dict)
    """Each widget's revision, and what it shows."""
    last_written: str = ""
    """The editor that the latest edit was in."""
    uploads: int = 0
    field_to_map: str = "id"
    """The field of a record whose column the Gates page offers to choose."""
    compares_large_schemas: bool = False
    asked: Asked | None = None
    clicked_chart: str | None = None
    chart_revisions: Counter[str] = field(default_factory=Counter)
    """Raised to mount a chart afresh, which is the only way to clear its selection."""

    job_lock: threading.Lock = field(default_factory=threading.Lock)
    job_results: OrderedDict[Hashable, object] = field(default_factory=OrderedDict)
    job_overruns: dict[Hashable, OverLimit] = field(default_factory=dict)
    """The jobs that a limit has just ended, held so that an unrelated click does not wait for them again."""

    @property
    def is_first_run(self) -> bool:
        """It stops at the answer and draws no controls. See "How a page works" in docs/architecture.md."""
        return self.runs == 1


def session() -> Session:
    """Reading it also ends a script run that a newer one has replaced."""
    if "session" not in st.session_state:
        st.session_state.session = Session()
    held: Session = st.session_state.session
    return held
