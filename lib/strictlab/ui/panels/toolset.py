"""Several schemas at once: a table of tools by vendor, and the budgets that they share."""

from collections.abc import Iterator, Sequence
from itertools import islice

import streamlit as st
from markupsafe import Markup

from strictlab.errors import StrictlabError
from strictlab.jsondata.values import clip, count
from strictlab.ui import state, widgets, workers
from strictlab.ui.markup import (
    Content,
    banner,
    caveat,
    details,
    heading,
    jump,
    meter,
    more,
    note,
    pointer,
    show,
    table,
    tag,
    toned,
)
from strictlab.vendors import TARGETS
from strictlab.views.sending import Sending, SetOutcome
from strictlab.views.source import labels_in
from strictlab.views.vendors import ListedSchema, VendorsView

MAX_NAMED = 3


def picker(labels: Sequence[str] | None = None, hint: str | None = None) -> None:
    """A menu of the schemas in the editor, if it holds several. It takes one place on the page either way."""
    place = st.empty()
    if labels is None:
        try:
            labels = workers.run(labels_in, state.current().schema)
        except StrictlabError:
            # The page's own job reads the same text, and says what is wrong.
            return
    if len(labels) > 1:
        with place:
            label = f"Which of the {len(labels):,} schemas"
            widgets.choice("menu", "schema_index", label, dict(enumerate(labels)), help=hint)


def outcome(result: Sending, of_set: SetOutcome) -> Iterator[Content]:
    restoring = " Calls come back with other names or shapes, which the Python or TypeScript restores."
    yield tag("p.outcome", of_set.summary, restoring if result.needs_restore else None)
    yield caveat(result.caveat)
    if of_set.refusal:
        yield banner("bad", "The request would still be refused", of_set.refusal)
    if of_set.left_out:
        reasons = (note(tag("code", clip(name)), f" {why}") for name, why in islice(of_set.left_out.items(), MAX_NAMED))
        yield banner("bad", f"{count(len(of_set.left_out), 'tool is', 'tools are')} left out", list(reasons))


def overview(view: VendorsView) -> None:
    if not view.members:
        return
    if view.sending.of_set:
        _what_changed(view.sending.of_set, TARGETS[view.sending.target].label)
    has_modes = any(member.mode for member in view.members)
    headers = ["Schema", *(TARGETS[verdict.target].label for verdict in view.verdicts), "Found at"]
    rows = [_row(member) for member in view.members]
    if has_modes:
        headers.append("Checked as")
        rows = [[*row, member.mode] for row, member in zip(rows, view.members, strict=True)]
    aside = "A tool's number is the one that a vendor's error names."
    show(heading("Each schema, by vendor", aside), table(headers, rows), _budgets(view))


def _what_changed(of_set: SetOutcome, vendor: str) -> None:
    by_reason: dict[str, list[str]] = {}
    for name, reason in of_set.loose.items():
        by_reason.setdefault(reason, []).append(name)
    loose = [tag("p", f"Not strict: {why} ", tag("span.note", ", ".join(names))) for why, names in by_reason.items()]
    rows = [[each.tool, pointer(clip(each.pointer)), each.message] for each in of_set.changes]
    rest = more(of_set.change_count, len(rows), "The command strictlab adapt --json lists them all.")
    changes = details(count(of_set.change_count, "change"), table(["Tool", "Where", "What"], rows), rest)
    show(heading(f"The tools for {vendor}"), loose, changes if rows else note("No tool needs a change."))
    if of_set.loose or state.current().first_tools:
        widgets.several("first_tools", "Make these strict first", of_set.names, placeholder="Choose tools")


def _row(member: ListedSchema) -> list[Content]:
    cells = [_cell(*counts) if member.is_valid else toned("bad", "not read") for counts in member.counts]
    return [member.label, *cells, [jump("schema", member.line), " ", pointer(clip(member.pointer))]]


def _cell(errors: int, warnings: int) -> Markup:
    if errors:
        return toned("bad", count(errors, "error"))
    return toned("warn", count(warnings, "warning")) if warnings else toned("good", "fine")


def _budgets(view: VendorsView) -> Iterator[Markup]:
    bars = [
        tag(
            "div",
            meter(f"{TARGETS[target].label}: {each.usage.unit}", each.usage.used, each.usage.maximum),
            note(", ".join(f"{clip(name, 40)} {amount}" for name, amount in each.spenders)),
        )
        for target, shared in view.budgets.items()
        for each in shared
    ]
    if bars:
        yield heading("Limits for the whole request")
        yield tag("div.across", bars)
