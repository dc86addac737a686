"""The Versions page's panels."""

import streamlit as st
from markupsafe import Markup

from strictlab.jsondata.values import count, to_json
from strictlab.ui import editors, markup
from strictlab.ui.markup import Content, Tone, banner, heading, jump, more, note, pointer, show, symbol, table, tag
from strictlab.versions.changes import Compatibility, Effect, Grounds
from strictlab.versions.pairing import FileComparison
from strictlab.views.versions import MAX_ROWS, ChangeRow, MemberRow, VersionsView, tone_of

MAX_WARNINGS = 10
LONG_WITNESS = 240
_BACKWARD, _FORWARD = "stored outputs and old producers", "old consumers"
_VERBS = {Compatibility.BREAKING: "breaks", Compatibility.UNKNOWN: "may break"}
_REST = "The download has them all."
_ROLES = "A producer writes outputs, as the model does. A consumer reads them, as your code does."


def answer(view: VersionsView) -> None:
    result = view.result
    for member in view.members:
        rows: list[MemberRow | ChangeRow] = [member, *member.changes]
        editors.mark("schema", [row.old for row in rows if row.old])
        editors.mark("next_schema", [row.new for row in rows if row.new])
    if not view.members:
        show(_verdict(result), _ignored(result))
        return
    entries = _changes(view.members[0]) if result.lone else [_member(each) for each in view.members]
    listing = tag(
        "div.changes",
        entries,
        more(len(result.changed), MAX_ROWS, _REST),
        tabindex="0",
        role="group",
        aria_label="Changes",
    )
    show(_verdict(result), _ignored(result), listing)
    st.download_button(
        "Download the changes and their examples",
        lambda: to_json(result.lone or result, indent=2),
        "changes.json",
        "application/json",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
    )


def _ignored(result: FileComparison) -> Markup | None:
    compared = [(member.name, member.comparison) for member in result.members if member.comparison]
    lines = [each if result.lone else f"{name}: {each}" for name, found in compared for each in found.warnings]
    if not lines:
        return None
    title = "Not all of the new version is compared"
    return banner("warn", title, "\n".join(lines[:MAX_WARNINGS]), more(len(lines), MAX_WARNINGS))


def _harms(backward: Compatibility, forward: Compatibility) -> str:
    victims = {_BACKWARD: backward, _FORWARD: forward}
    return ", and ".join(f"{_VERBS[each]} {who}" for who, each in victims.items() if each in _VERBS) or "breaks nobody"


def _verdict(result: FileComparison) -> Markup:
    total = len(result.members)
    if not result.changed:
        title = "Nothing has changed" if result.lone else f"None of the {total:,} schemas has changed"
        return banner("good", title, "Edit the new schema, or paste the next version over it.")
    tone: Tone = "good" if tone_of(result) == "info" else tone_of(result)
    paired = None if result.lone else f"Paired by name: {total - len(result.changed):,} of {total:,} unchanged. "
    title = f"This change {_harms(result.backward, result.forward)}"
    return banner(tone, title, paired, None if tone == "good" else _ROLES)


def _member(row: MemberRow) -> Content:
    member = row.member
    if member.comparison:
        return [tag("h3", tag("code", member.name)), _changes(row)]
    harm = tag("strong.toned", _harms(member.backward, member.forward).capitalize())
    title = _title(row, tone_of(member), tag("code", member.name), " ", tag("strong", member.status))
    return tag(f"div.change.{tone_of(member)}", title, tag("p", harm, ". ", member.reason))


def _changes(row: MemberRow) -> Content:
    if not row.member.comparison or not row.changes:
        return tag("div.change", "No change of meaning. The schema is only written differently.")
    return [*map(_change, row.changes), more(len(row.member.comparison.changes), MAX_ROWS, _REST)]


def _title(row: MemberRow | ChangeRow, tone: Tone, *words: Content) -> Markup:
    sides = (("schema", "old", row.old), ("next_schema", "new", row.new))
    lines = [jump(editor, mark.line, f"{side} line {mark.line:,}") for editor, side, mark in sides if mark]
    return tag("div.title", symbol(tone), tag("span.what", *words), tag("span.lines", lines))


def _change(row: ChangeRow) -> Markup:
    change = row.change
    harms = [
        _harm(who, answer, evidence)
        for who, answer, evidence in (
            (_BACKWARD, change.backward, change.backward_evidence),
            (_FORWARD, change.forward, change.forward_evidence),
        )
        if evidence
    ]
    aside = ", but may change what the model writes" if change.effect is Effect.WORDING else ""
    kind = tag("strong", change.kind)
    title = _title(row, row.tone, pointer(change.path or change.pointer), " ", kind, ". ", change.message)
    return tag(f"div.change.{row.tone}", title, harms or tag("p", tag("strong.toned", "Breaks nobody"), aside, "."))


def _harm(who: str, answer: Compatibility, evidence: Grounds) -> Content:
    tone = "bad" if answer is Compatibility.BREAKING else "warn"
    claim = tag("p", tag(f"strong.toned.{tone}", f"{_VERBS[answer].capitalize()} {who}"), ". ", evidence.reason)
    if answer is not Compatibility.BREAKING:
        return claim
    text = to_json(evidence.witness)
    if len(text) > LONG_WITNESS:
        text = to_json(evidence.witness, indent=2)
    return [claim, tag("pre.code.witness", text, tabindex="0", title="One click selects it all")]


def details(view: VersionsView) -> None:
    if view.members:
        show(tag("div.across", tag("div.stack", _plans(view)), tag("div.stack", _findings(view))), _replay(view))


def _plans(view: VersionsView) -> Content:
    plans = {
        row.member.name: tag("ol", (tag("li", step) for step in row.member.comparison.plan))
        for row in view.members
        if row.member.comparison
    }
    if not plans:
        return None
    folded = [markup.details(tag("code", name), plan) for name, plan in plans.items()]
    return [heading("The order in which to ship"), plans.values() if view.result.lone else folded]


def _findings(view: VersionsView) -> Content:
    findings = [
        tag(
            "p",
            symbol("warn" if verb == "added" else "good"),
            f"{verb.capitalize()}{f' in {name}' if name else ''}: {finding.message} ",
            pointer(finding.pointer),
        )
        for verb, name, finding in view.findings
    ]
    body = tag("div.stack.tall", findings) if findings else note("None is added or removed.")
    return [heading("Vendor findings"), body]


def _replay(view: VersionsView) -> Content:
    title = "The Gates page's log, under both versions"
    if not view.result.lone:
        title += f" of {view.replayed_name}"
    if view.replay_fault:
        return [heading(title), banner("warn", "The log could not be replayed", view.replay_fault)]
    moved = [
        [f"Line {line:,}", f"{was} → {now}", cause, tag("code", text)]
        for line, was, now, cause, text in view.moved_rows
    ]
    return [
        heading(title, f"{view.moved:,} of {count(view.replayed, 'verdict')} change."),
        tag("div.moved", table(["Where", "Old → new verdict", "Cause", "Output"], moved)) if moved else None,
    ]
