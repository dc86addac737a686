"""One output's walk through the gates, as markup."""

from markupsafe import Markup

from strictlab.gates.report import Action, Gate, GateStatus, Problem, Report, Verdict
from strictlab.jsondata.values import clip
from strictlab.ui.markup import SYMBOLS, Content, Tone, banner, details, jump, note, pointer, symbol, tag
from strictlab.views.walks import MAX_PROBLEMS, Walk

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
    if report.verdict is Verdict.PASS:
        return "good"
    return "warn" if report.verdict in (Verdict.ESCALATE, Verdict.NEEDS_INFO) else "bad"


def title_of(report: Report) -> str:
    if report.stopped_at is None:
        is_whole = GateStatus.NOT_SET_UP not in report.gates.values()
        return "Passes all four gates" if is_whole else "Passes every gate that is set up"
    place = (
        "before gate 1"
        if report.stopped_at is Gate.RESPONSE
        else f"at gate {GATE_NAMES[report.stopped_at].replace(' ', ', ').lower()}"
    )
    return f"Stopped {place}: {_VERDICTS[report.verdict].lower()}"


def problem_markup(problem: Problem, *links: Content) -> Markup:
    place = f"line {problem.line}, column {problem.column}" if problem.line else problem.pointer
    message = problem.message.removesuffix(problem.working)
    return tag(
        "div",
        tag("code", problem.code),
        [" at ", pointer(place)] if place else None,
        ". ",
        message,
        tag("code", problem.working),
        links,
    )


def walk_markup(walk: Walk, notice: str = "") -> Markup:
    report = walk.report
    caveat = walk.caveat if report.stopped_at is None else ""
    problems = [problem_markup(each, _links(walk, index)) for index, each in enumerate(report.problems[:MAX_PROBLEMS])]
    if len(report.problems) > MAX_PROBLEMS:
        problems.append(tag("div", f"and {len(report.problems) - MAX_PROBLEMS:,} more"))
    text = [tag("mark", piece) if is_marked else piece for piece, is_marked in walk.pieces]
    return tag(
        "div.stack.walk",
        banner(
            tone_of(report),
            f"{clip(report.tool)} · {title_of(report)}" if report.tool else title_of(report),
            tag("div.problems", problems) if problems else None,
            tag("p", symbol("warn"), caveat) if caveat else None,
            tag(
                "p",
                tag("strong", "Next: "),
                "run those checks yourself." if caveat else f"{_ACTIONS[report.next_action]}.",
            ),
        ),
        tag("ol.pipeline", (_gate_markup(report, gate) for gate in report.gates), **{"aria-label": "The gates"}),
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
    return tag(f"li.gate.{tone}", tag("strong", GATE_NAMES[gate]), tag("span.toned", f"{SYMBOLS[tone]} {status}"))


def _listing(title: str, text: Content) -> Markup:
    return tag("div", note(title), tag("div.code", text, tabindex="0", role="group", **{"aria-label": title}))
