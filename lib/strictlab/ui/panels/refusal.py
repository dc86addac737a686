"""A vendor's error, explained at the top of the Vendors page."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from strictlab.explaining.diagnosis import Diagnosis
from strictlab.jsondata.values import clip
from strictlab.ui import editors, state, workers
from strictlab.ui.markup import Content, Tone, banner, details, jump, more, note, pointer, show, tag
from strictlab.ui.panels.vendors import in_your_code
from strictlab.vendors import TARGETS
from strictlab.views.marks import Mark
from strictlab.views.refusals import RefusalView, refusal_view
from strictlab.workshop.samples import schema_for_error


def message_editor() -> None:
    hint = "As the SDK or the terminal printed it. It can also be pasted over the schema, which stays."
    editors.editor("error", "The vendor's error, if you have one", height=58, hint=hint)


def explanation() -> list[Mark]:
    """Returns the places in the schema that the error is about."""
    now = state.current()
    if not now.error.strip():
        return []
    view = workers.run(refusal_view, now.error, schema_for_error(now))
    first = view.diagnoses[0]
    tone: Tone = "warn" if first.is_guess or first.is_disputed else "bad"
    show(banner(tone if first.target else "info", _title(first), _body(view, now.targets)))
    with st.container(horizontal=True, gap="small", key="refusal_actions"):
        if view.has_schema and first.target:
            as_tool = now.tool if view.is_written_as_tool else first.as_tool
            aimed = now.aimed_at(first.target, first.position, as_tool=as_tool)
            if aimed != now:
                label = f"Show the schema adapted for {TARGETS[first.target].label}"
                st.button(label, "aim", on_click=state.adopt, args=[aimed], type="primary")
        st.button("Clear the error", on_click=editors.write, args=["error", ""], kwargs={"replaces": True})
    return view.marks


def _title(first: Diagnosis) -> str:
    if first.target is None:
        return "This is no schema error that Strictlab knows"
    vendor = TARGETS[first.target].vendor
    if first.is_disputed:
        return f"{vendor} refused something that Strictlab's check does not"
    return f"{vendor} refused a schema. This is a guess at why" if first.is_guess else f"Why {vendor} refused it"


def _body(view: RefusalView, targets: Sequence[str]) -> list[Content]:
    first, *others = view.diagnoses
    body: list[Content] = [_diagnosis(first)]
    if others:
        kind = "Less likely" if first.is_guess else "Other places that the error names or fits"
        body.append(_folded(f"{kind}: {view.diagnosis_count - 1:,} more", others, view.diagnosis_count - 1))
    if view.upcoming:
        body.append(_folded(f"Would be refused next: {view.upcoming_count:,}", view.upcoming, view.upcoming_count))
    if first.target and view.has_schema and first.target not in targets:
        body.append(note(f"The error comes from {TARGETS[first.target].label}, which the verdicts below do not cover."))
    if first.target and not view.has_schema:
        body.append(note("Paste your schema, source or tools to see the line. ", jump("schema", 1, "Go to the editor")))
    return body


def _folded(summary: str, shown: list[Diagnosis], total: int) -> Markup:
    rest = more(total, len(shown), "The command strictlab explain lists them all.")
    return details(summary, tag("div.stack", map(_diagnosis, shown), rest))


def _diagnosis(diagnosis: Diagnosis) -> Markup:
    place: list[Content] = []
    if diagnosis.tool:
        place += [" In ", tag("code", clip(diagnosis.tool)), "."]
    if diagnosis.pointer is not None:
        place += [" At ", pointer(clip(diagnosis.pointer, 160)), ". ", jump("schema", diagnosis.line)]
    fix = tag("div.fix", tag("b", "Fix: "), diagnosis.fix, " ", in_your_code(diagnosis))
    return tag("div", tag("div", diagnosis.message, place), fix)
