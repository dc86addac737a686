"""The Versions page's panels."""

from markupsafe import Markup

from strictlab.jsondata.values import clip, count, to_json
from strictlab.ui.markup import SYMBOLS, Content, Tone, banner, heading, note, pointer, show, symbol, table, tag
from strictlab.versions.comparison import Comparison, Compatibility, Evidence
from strictlab.versions.differences import Effect
from strictlab.views.versions import MAX_ROWS, VersionsView

_TONES: dict[Compatibility, Tone] = {
    Compatibility.COMPATIBLE: "good",
    Compatibility.BREAKING: "bad",
    Compatibility.UNKNOWN: "warn",
}


def answer(comparison: Comparison) -> None:
    victims = {"stored outputs and old producers": comparison.backward, "old consumers": comparison.forward}
    verbs = {Compatibility.BREAKING: "breaks", Compatibility.UNKNOWN: "may break"}
    harms = [f"{verbs[result]} {who}" for who, result in victims.items() if result in verbs]
    tone: Tone = "bad" if Compatibility.BREAKING in victims.values() else "warn" if harms else "good"
    title = (
        f"This change {', and '.join(harms) or 'breaks nobody'}"
        if comparison.changes or harms
        else "Nothing has changed"
    )
    same = tag("div.same", tag("span.toned.good", "✓ the same schema"))
    cells = [
        [tag("strong.side", title) for title in ("", "Old consumer", "New consumer")],
        tag("strong.side", "Old producer, or stored output"),
        same,
        _cell("backward", comparison.backward, comparison.backward_evidence),
        tag("strong.side", "New producer"),
        _cell("forward", comparison.forward, comparison.forward_evidence),
        same,
    ]
    hint = None if comparison.changes or harms else "Edit the new schema below, or paste the next version over it."
    show(banner(tone, title, hint), tag("div.quadrants", cells))


def _cell(direction: str, result: Compatibility, evidence: Evidence) -> Markup:
    tone = _TONES[result]
    witness = (
        tag("div", tag("code", clip(to_json(evidence.witness), 1_000))) if result is Compatibility.BREAKING else None
    )
    return tag(
        "div",
        tag(f"strong.toned.{tone}", f"{SYMBOLS[tone]} {direction}: {result}"),
        witness,
        note(evidence.reason),
    )


def details(view: VersionsView) -> None:
    comparison = view.comparison
    if not comparison.changes:
        return
    changes: list[list[Content]] = [
        [
            [tag("strong", each.kind), tag("div", pointer(each.pointer))],
            [
                each.message,
                note("It breaks nothing, but may change what the model writes.")
                if each.effect is Effect.WORDING
                else None,
            ],
        ]
        for each in comparison.changes[:MAX_ROWS]
    ]
    findings = [
        tag(
            "p",
            symbol("warn" if verb == "added" else "good"),
            f"{verb.capitalize()}: {finding.message} ",
            pointer(finding.pointer),
        )
        for verb, _, finding in view.findings
    ]
    moved = [[f"{line:,}", was, now, cause, tag("code", text)] for line, was, now, cause, text in view.moved_rows]
    show(
        tag(
            "div.across",
            tag(
                "div.stack",
                heading(count(len(comparison.changes), "change")),
                table(["What", "How"], changes),
            ),
            tag(
                "div.stack",
                heading("The order in which to ship"),
                tag("ol", (tag("li", step) for step in comparison.plan)),
                heading("Vendor findings"),
                tag("div.stack.tall", findings) if findings else note("None is added or removed."),
            ),
        ),
        heading("The Gates page's log, under both", f"{view.moved:,} of {count(view.replayed, 'verdict')} change."),
        banner("warn", "The log could not be replayed", view.replay_fault) if view.replay_fault else None,
        table(["Line", "Old schema", "New schema", "Cause", "Output"], moved) if moved else None,
    )
