"""Several schemas at once: a table of tools by vendor, and the budgets that they share."""

from collections.abc import Iterator, Sequence

import streamlit as st
from markupsafe import Markup

from strictlab.errors import StrictlabError
from strictlab.jsondata.values import clip, count
from strictlab.ui import state, widgets, workers
from strictlab.ui.markup import SYMBOLS, Content, heading, jump, meter, note, pointer, show, table, tag
from strictlab.vendors import TARGETS
from strictlab.views.source import labels_in
from strictlab.views.vendors import Member, VendorsView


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


def overview(view: VendorsView) -> None:
    if not view.members:
        return
    headers = ["Schema", *(TARGETS[verdict.target].label for verdict in view.verdicts), "Found at"]
    aside = "A tool's number is the one that a vendor's error names."
    show(heading("Each schema, by vendor", aside), table(headers, map(_row, view.members)), _budgets(view))


def _row(member: Member) -> list[Content]:
    cells = [_cell(*counts) if member.is_valid else tag("span.toned.bad", "✕ not read") for counts in member.counts]
    return [member.label, *cells, [jump("schema", member.line), " ", pointer(clip(member.pointer))]]


def _cell(errors: int, warnings: int) -> Markup:
    if errors:
        return tag("span.toned.bad", f"{SYMBOLS['bad']} {count(errors, 'error')}")
    if warnings:
        return tag("span.toned.warn", f"{SYMBOLS['warn']} {count(warnings, 'warning')}")
    return tag("span.toned.good", f"{SYMBOLS['good']} fine")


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
        yield heading("Limits for the whole request", "if every tool is strict")
        yield tag("div.across", bars)
