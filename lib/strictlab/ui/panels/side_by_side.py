"""The foot of the Vendors page: what each vendor enforces, and the results side by side."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from strictlab.adapting.changes import ChangeKind
from strictlab.jsondata.values import count
from strictlab.ui.markup import SYMBOLS, Tone, banner, details, heading, meter, more, note, pointer, show, table, tag
from strictlab.ui.panels.vendors import place
from strictlab.ui.session import session
from strictlab.vendors import TARGETS
from strictlab.views.matrix import ENFORCED, NOT_ADAPTED
from strictlab.views.vendors import SideBySide, TargetColumn, VendorsView

_FATES: dict[str, tuple[Tone, str]] = {
    ENFORCED: ("good", "enforced"),
    NOT_ADAPTED: ("bad", "cannot be adapted"),
    ChangeKind.LOST: ("bad", "lost"),
    ChangeKind.AT_RISK: ("warn", "may be refused"),
    ChangeKind.UNENFORCED: ("warn", "not enforced: check it yourself"),
    ChangeKind.RESHAPED: ("info", "sent in another shape"),
    ChangeKind.CLOSED: ("plain", "no other keys allowed"),
}
_DIFF_TONES = {"+": ".marked.good", "-": ".marked.bad"}


def comparison(view: VendorsView) -> None:
    if view.is_comparison_put_off:
        hint = "This schema is large, so results will follow your typing a little later."
        st.button("Compare the vendors side by side", on_click=_compare, help=hint, icon=":material/view_column:")
    elif view.comparison:
        name = view.name if view.members else ""
        show(_matrix(view.comparison, name), _columns(view.comparison), _advice(view.comparison))


def _compare() -> None:
    session().compares_large_schemas = True


def _matrix(compared: SideBySide, name: str) -> Iterator[Markup]:
    rows = [
        [[tag("code", row.place), " ", tag("span.note", row.constraint)], *(_fate(*cell) for cell in row.cells)]
        for row in compared.matrix
    ]
    yield heading("What each vendor enforces, once adapted", name)
    if rows:
        yield table(["Constraint", *(TARGETS[column.target].label for column in compared.columns)], rows)
    else:
        yield note("This schema has no constraints beyond its types.")
    if len(rows) < compared.constraints:
        yield note(f"The first {len(rows)} of {compared.constraints:,}.")


def _fate(fate: str, message: str = "") -> Markup:
    tone, words = _FATES.get(fate, ("plain", fate))
    return tag(f"span.toned.{tone}", f"{'⇄' if tone == 'info' else SYMBOLS[tone]} {words}", title=message)


def _columns(compared: SideBySide) -> Markup:
    return tag("div.across.results", (tag("div.stack", _column(each, compared.size)) for each in compared.columns))


def _column(column: TargetColumn, size: int) -> Iterator[Markup]:
    target = TARGETS[column.target]
    if column.refusal:
        yield heading(f"Changes for {target.label}")
        yield banner("bad", "Not adapted", column.refusal)
    else:
        yield heading(f"Changes for {target.label}", f"{column.size:,} characters, from {size:,}")
        yield from _changes(column)
    meters = [meter(usage.unit.capitalize(), usage.used, usage.maximum) for usage in column.usages]
    is_tight = any(2 * usage.used > usage.maximum for usage in column.usages)
    budgets = meters or note("Only the number of strict tools is limited.")
    yield details("Size limits, for the schema as you wrote it", budgets, is_open=is_tight)
    yield details("First use and caching", tag("p", target.caching))


def _changes(column: TargetColumn) -> Iterator[Markup]:
    lines = [
        tag(f"div.line{_DIFF_TONES.get(sign, '')}", tag("span.gutter", sign), tag("span", text))
        for sign, text in column.diff
    ]
    yield tag("div.code.lines", lines, tabindex="0") if lines else note("None.")
    if len(lines) < column.diff_length:
        yield note(f"The first {len(lines)} of {column.diff_length:,} lines. Choose this vendor and Diff for them all.")
    if column.changes:
        reasons = [
            tag("div", _fate(each.kind), " ", pointer(each.pointer), tag("p", each.message)) for each in column.changes
        ]
        rest = more(column.change_count, len(reasons), "The command strictlab adapt lists them all.")
        yield details(f"Why: {count(column.change_count, 'change')}", reasons, rest)


def _advice(compared: SideBySide) -> Markup | None:
    if not compared.advice:
        return None
    pieces = (tag("p", each.message, " ", place(at), " ", tag("span.note", each.fix)) for each, at in compared.advice)
    return details(f"{count(len(compared.advice), 'piece')} of design advice", pieces)
