"""One output's walk through the gates, as markup."""

from markupsafe import Markup

from strictlab.gates.report import Action, Gate, GateStatus, Problem, Report, Verdict
from strictlab.jsondata.values import clip
from strictlab.ui.markup import (
    Content,
    Tone,
    banner,
    code_block,
    details,
    jump,
    more,
    note,
    pointer,
    symbol,
    tag,
    toned,
)
from strictlab.views.walks import MAX_PROBLEMS, Walk, tone_of_stop

GATE_NAMES = {gate: f"{number} {gate.capitalize()}" if number else "Response" for number, gate in enumerate(Gate)}
_STATUS_TONES: dict[GateStatus, Tone] = {GateStatus.PASSED: "good", GateStatus.STOPPED: "bad"}
_VERDICTS = {
    Verdict.FIELD_ERROR: "A field is wrong",
    Verdict.NEEDS_INFO: "More information is needed",
    Verdict.REJECT: "Rejected",
    Verdict.ESCALATE: "Escalated",
    Verdict.REFUSED: "Refused",
    Verdict.INCOMPLETE: "Incomplete",
    Verdict.PROVIDER_ERROR: "Provider error",
}
_ACTIONS = {
    Action.PROCEED: "act on the value",
    Action.REGENERATE: "generate again, with the feedback",
    Action.REPAIR_FIELD: "have the model repair the field, with the feedback",
    Action.ASK_USER: "ask the user",
    Action.RAISE_TOKEN_LIMIT: "raise the token limit",
    Action.FETCH_FACTS: "fetch the facts again",
    Action.STOP: "stop; another attempt will not help",
    Action.ESCALATE: "hand it to a person who may decide",
}


def tone_of(report: Report) -> Tone:
    return "good" if report.verdict is Verdict.PASS else tone_of_stop(report)


def title_of(report: Report) -> str:
    if report.stopped_at is None:
        is_whole = GateStatus.NOT_SET_UP not in report.gates.values()
        return "Passes all four gates" if is_whole else "Passes every gate that is set up"
    number = list(Gate).index(report.stopped_at)
    place = f"at gate {number}, {report.stopped_at}" if number else "before gate 1"
    return f"Stopped {place}: {_VERDICTS[report.verdict].lower()}"


def outcome_markup(report: Report, *detail: Content) -> Markup:
    """In brief, for a column on the Decode page."""
    first = [
        tag("div.problem", f"{each.pointer}: " if each.pointer else None, each.message, title=each.message)
        for each in report.problems[:1]
    ]
    title = tag("div", symbol(tone_of(report)), tag("strong", title_of(report)))
    return tag("div.outcome", title, detail, first, tabindex="0")


def _problem(problem: Problem, *links: Content) -> Markup:
    place = f"line {problem.line}, column {problem.column}" if problem.line else problem.pointer
    at = [" at ", pointer(place)] if place else None
    message = problem.message.removesuffix(problem.working)
    return tag("div", tag("code", problem.code), at, ". ", message, tag("code", problem.working), links)


def _banner(walk: Walk) -> Markup:
    report = walk.report
    title = f"{clip(report.tool)} · {title_of(report)}" if report.tool else title_of(report)
    detail: list[Content] = []
    action = _ACTIONS[report.next_action]
    if report.problems:
        shown = [_problem(each, _links(walk, index)) for index, each in enumerate(report.problems[:MAX_PROBLEMS])]
        detail.append(tag("div.problems", shown, more(len(report.problems), MAX_PROBLEMS)))
    if walk.caveat and report.stopped_at is None:
        detail.append(tag("p", symbol("warn"), walk.caveat))
        action = "run those checks yourself"
    return banner(tone_of(report), title, detail, tag("p", tag("strong", "Next: "), f"{action}."))


def walk_markup(walk: Walk, notice: str = "") -> Markup:
    report = walk.report
    text = [tag("mark", piece) if is_marked else piece for piece, is_marked in walk.pieces]
    return tag(
        "div.stack.walk",
        _banner(walk),
        tag("ol.pipeline", (_gate_markup(report, gate) for gate in report.gates), aria_label="The gates"),
        _listing("The model's text", text) if any(piece for piece, _ in walk.pieces) else None,
        _listing("Restored to your schema's shape", walk.restored) if walk.restored else None,
        [note(f"Repaired: {repair}") for repair in report.repairs[:MAX_PROBLEMS]],
        note(f"{walk.reading} {notice}".strip()) if walk.reading else None,
        details("Feedback for the model", tag("pre.code", report.feedback)) if report.feedback else None,
    )


def _links(walk: Walk, index: int) -> list[Content]:
    links: list[Content] = []
    for name, marks in (("output", walk.output_marks), ("rules", walk.rule_marks)):
        if mark := marks.get(index):
            links += [" ", jump(name, mark.line, f"{name} line {mark.line:,}")]
    return links


def _gate_markup(report: Report, gate: Gate) -> Markup:
    status = report.gates[gate]
    tone = tone_of(report) if status is GateStatus.STOPPED else _STATUS_TONES.get(status, "plain")
    return tag(f"li.gate.{tone}", tag("strong", GATE_NAMES[gate]), toned(tone, status))


def _listing(title: str, text: Content) -> Markup:
    return tag("div", note(title), code_block(text, role="group", aria_label=title))
