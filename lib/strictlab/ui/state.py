"""The visitor's workspace, with undo. Editors and widgets mirror it and write back to it."""

from dataclasses import replace
from typing import Any

from strictlab.ui import markup
from strictlab.ui.session import session
from strictlab.views.source import Source
from strictlab.workshop.history import has_own_text
from strictlab.workshop.workspace import Workspace


def current() -> Workspace:
    return session().workspace


def source() -> Source:
    return Source(current().schema, current().schema_index, current().tool, current().strict)


def update(**changes: Any) -> None:
    session().workspace = replace(current(), **changes)


def remember() -> None:
    """Call this before anything replaces a text, so that Undo can bring it back."""
    session().history.remember(current())


def swap(workspace: Workspace, *, go_to_page: bool = False) -> None:
    """Replace the whole workspace, and keep a way back to whatever the visitor had made."""
    if has_own_text(current()):
        remember()
    adopt(workspace)
    session().next_page = workspace.page if go_to_page else None
    forget_notice()


def adopt(workspace: Workspace) -> None:
    session().workspace, session().last_written = workspace, ""
    # Vendors does not make the example for a new schema, so one that was left there may still lack it.
    is_settled = workspace.sample or workspace.page != "vendors"
    session().offered_for = (workspace.schema, workspace.schema_index) if is_settled else None


def undo() -> None:
    if session().history.can_undo:
        adopt(session().history.undo(current()))
    forget_notice()


def redo() -> None:
    if session().history.undone:
        adopt(session().history.redo(current()))
    forget_notice()


def switch_output(sent_to: str) -> None:
    """Say whose shape the one output has. The log stays as it was, since one answer says nothing about it."""
    update(sent_to=sent_to, log_sent_to=current().log_options.sent_to or "none")


def go_to(page: str) -> None:
    session().next_page = page


def tell(tone: markup.Tone, title: str, detail: str = "") -> None:
    """Show a notice above the answer until the next edit or page."""
    session().notice, session().notice_was_shown = (tone, title, detail), False


def forget_notice() -> None:
    session().notice = None
