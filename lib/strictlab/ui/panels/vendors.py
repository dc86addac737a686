"""The top of the Vendors page: the verdicts, one vendor's findings, and what to send to it."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from strictlab.adapting.changes import ChangeKind
from strictlab.explaining.diagnosis import Diagnosis
from strictlab.jsondata.values import clip, count
from strictlab.lint.findings import Finding
from strictlab.ui import editors, players, state, widgets
from strictlab.ui.markup import Content, Tone, banner, caveat, heading, jump, more, note, show, symbol, tag
from strictlab.ui.panels import toolset
from strictlab.vendors import MAIN_TARGETS, TARGETS
from strictlab.vendors.tables import Evidence
from strictlab.views.objections import TONES, MarkedLine, Objection, TargetVerdict
from strictlab.views.sending import Sending
from strictlab.views.vendors import VendorsView
from strictlab.workshop.workspace import TARGET_FIELDS

_VIEWS = {
    "schema": "Schema",
    "diff": "Diff",
    "request": "Request",
    "python": "Python",
    "typescript": "TypeScript",
    "value": "One value",
}
_OF_ALL_TOOLS = ("schema", "request", "python", "typescript")
_SHORTFALLS = {
    ChangeKind.LOST: ("part is lost", "parts are lost"),
    ChangeKind.AT_RISK: ("object may still be refused", "objects may still be refused"),
    ChangeKind.UNENFORCED: ("constraint is left for you to check", "constraints are left for you to check"),
}


def options(*, is_written_as_tool: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_written_as_tool:
            hint = "Otherwise each tool's own strict flag decides, and a tool with none is checked without strict mode."
            widgets.entry(st.toggle, "strict", "In strict mode", help=hint)
        else:
            widgets.entry(st.toggle, "tool", "As a strict tool", help="Otherwise it is checked as an output format.")
        hint = "Answers keep your shape, apart from null for an absent field. What that loses is listed."
        widgets.entry(st.toggle, "keep_shape", "Keep the shape", help=hint)
        menu = st.popover("Models and APIs", type="tertiary", key="targets", on_change="rerun")
    if menu.open:
        with menu:
            for field, names in TARGET_FIELDS.items():
                captions = [TARGETS[name].covers for name in names]
                widgets.choice("radio", field, TARGETS[names[0]].vendor, {n: n for n in names}, captions=captions)


def verdicts(view: VendorsView) -> None:
    """Each button covers its whole card."""
    with st.container(key="verdicts"):
        for vendor, verdict in zip(MAIN_TARGETS, view.verdicts, strict=True):
            with st.container(key=f"verdict_{vendor}"):
                is_chosen = verdict.target == view.sending.target
                show(_card(verdict, is_chosen=is_chosen))
                what = "Tools" if view.sending.of_set else "Schema"
                label = f"{'Fix' if verdict.errors else what} for {TARGETS[vendor].vendor}"
                icon = ":material/arrow_downward:" if is_chosen else ":material/arrow_forward:"
                st.button(
                    label,
                    f"show_{vendor}",
                    on_click=state.update,
                    kwargs={"vendor": vendor},
                    type="tertiary",
                    icon=icon,
                    icon_position="right",
                )


def _card(verdict: TargetVerdict, *, is_chosen: bool) -> Markup:
    tone: Tone = "good"
    if verdict.errors or verdict.warnings or verdict.unread:
        tone = "bad" if verdict.errors else "warn"
    content = [tag("strong", symbol(tone), verdict.headline), " ", note(verdict.tally)]
    return tag("div.verdict", content, role="status", aria_current="true" if is_chosen else "")


def findings(view: VendorsView) -> None:
    label = TARGETS[view.sending.target].label
    items = [tag("li", symbol("bad"), tag("div", f"{reason} ", place(at))) for reason, at in view.faults]
    items += map(_objection, view.objections)
    if rest := more(view.objection_count, len(view.objections), "The command strictlab check lists them all."):
        items.append(tag("li", rest))
    listing = tag("ul.findings", items, tabindex="0", aria_label=f"Findings for {label}")
    show(listing if items else None, map(note, view.remarks))


def _objection(objection: Objection) -> Markup:
    finding, hidden = objection.finding, objection.total - len(objection.places)
    places = [[" ", place(each)] for each in objection.places]
    claim = tag("div", finding.claim, places, tag("span.note", f" and {hidden:,} more") if hidden else None)
    return tag("li", symbol(TONES[finding.severity]), tag("div", claim, _fix(finding)))


def _fix(finding: Finding) -> Markup:
    fix = [tag("b", "Fix: "), finding.fix, " ", _evidence(finding)]
    return tag("div.fix.note", fix, " ", in_your_code(finding))


def in_your_code(fault: Finding | Diagnosis) -> Markup | None:
    hints = (("Pydantic", fault.pydantic), ("Zod", fault.zod))
    notes = [note(tag("b", f"{name}: "), text) for name, text in hints if text]
    return tag("details", tag("summary", "In your code"), notes) if notes else None


def _evidence(finding: Finding) -> Markup | None:
    if finding.evidence is None:
        return None
    link = {"href": finding.source, "title": f"{finding.rule}, {finding.date}", "target": "_blank", "rel": "noreferrer"}
    if finding.evidence is Evidence.RECORDED:
        return tag("a.evidence.recorded", "✓ Confirmed by a recorded call", **link)
    return tag("a.evidence", f"Evidence: {finding.evidence}", **link)


def place(at: MarkedLine) -> Content:
    return jump("schema", at.line, tag("code", at.label), f", line {at.line or 0:,}") or tag("code", at.label)


def what_to_send(view: VendorsView) -> None:
    result = view.sending
    with st.container(horizontal=True, vertical_alignment="center", key="send_bar"):
        is_of_all = result.of_set and state.current().vendors_view in _OF_ALL_TOOLS
        which = clip(view.name, 30) if view.members and not is_of_all else None
        show(heading(f"Send to {TARGETS[result.target].label}", which))
        views = _VIEWS | {"schema": "Tools"} if result.of_set else _VIEWS
        widgets.choice("tabs", "vendors_view", "What to show", views)
    if result.of_set:
        show(toolset.outcome(result, result.of_set))
    elif result.refusal:
        show(banner("bad", "This schema cannot be adapted", result.refusal))
    else:
        show(tag("p.outcome", " ".join(_outcome(result))), caveat(result.caveat))
    if state.current().vendors_view == "value":
        editors.editor("value", "A value in your own shape", shown=view.value, height=90)
        editors.mark("value", result.value_marks)
    if result.fault:
        show(banner("warn", result.fault))
    places = st.tabs([file.title for file in result.files]) if len(result.files) > 1 else [st.container()]
    for number, file in enumerate(result.files):
        with places[number]:
            players.mount("listing", {"name": file.name, "text": file.text}, key=f"listing_{number}")
            if file.caption:
                show(note(file.caption))


def _outcome(result: Sending) -> Iterator[str]:
    if result.new_name:
        yield f"Its name is refused, so the request calls it {result.new_name}."
    if not result.per_kind:
        yield "The schema needs no change."
        return
    shortfalls = [count(result.per_kind[kind], *words) for kind, words in _SHORTFALLS.items() if result.per_kind[kind]]
    if shortfalls:
        yield f"Adapted for you: {', '.join(shortfalls)}."
    elif result.caveat:
        yield "Adapted for you: all but the checks in your code is enforced."
    else:
        yield "Adapted for you: every constraint in the schema is enforced."
    if not result.needs_restore:
        yield "Answers come back in your own shape."
    elif result.only_adds_nulls:
        yield "An absent field comes back as null."
    else:
        yield "Answers come back in another shape, which the Python or TypeScript restores."
    if result.can_keep_shape:
        yield "In another language? Try Keep the shape."
