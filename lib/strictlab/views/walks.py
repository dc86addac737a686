"""One output's way through the gates, with the place of each problem in the output and in the rules."""

from dataclasses import dataclass, field

from strictlab.gates import repair
from strictlab.gates.contract import Contract
from strictlab.gates.expressions.values import Scope
from strictlab.gates.report import Gate, Problem, Report, Verdict
from strictlab.gates.restoring import Restored
from strictlab.gates.rule_gate import RuleGate
from strictlab.jsondata.spans import Span, nearest_span, offset_of, spans
from strictlab.jsondata.values import Json, clip, identity, to_json
from strictlab.vendors.replies import Reply
from strictlab.views.marks import Mark, Marker, MarkTone

MAX_PROBLEMS = 50
_AROUND = 600
_LONGEST_RESTORED = 20_000
_ABOUT_A_KEY = ("bad_key", "unknown_field", "misspelt_key")

Extent = tuple[int, int]
"""The offsets at which a piece of a text starts and ends."""


@dataclass(frozen=True)
class Walk:
    report: Report
    pieces: list[tuple[str, bool]]
    """The text in pieces, each marked or not. There are none for a text that the editor shows as it is."""
    restored: str
    """The value that was judged, if it is not the one that was written."""
    output_marks: dict[int, Mark]
    rule_marks: dict[int, Mark] = field(default_factory=dict)
    """Both are by the index of the problem."""
    reading: str = ""
    caveat: str = ""


def text_of(reply: str | Reply) -> str:
    return reply if isinstance(reply, str) else reply.text


def restored_for(
    contract: Contract, reply: str | Reply, report: Report, sent_to: str | None, repairs: bool
) -> Restored | None:
    return None if report.stopped_at in (Gate.RESPONSE, Gate.SYNTAX) else contract.restored(reply, sent_to, repairs)


def walk_of(text: str, report: Report, restored: Restored | None, *, is_in_editor: bool) -> Walk:
    places, value = _places(text, report, restored), ""
    if restored and restored.wire and identity(restored.value) != identity(restored.written):
        value = clip(to_json(restored.value), _LONGEST_RESTORED)
    if not is_in_editor:
        return Walk(report, _pieces(text, sorted(set(places.values()))), value, {})
    marker, tone = Marker(text), tone_of_stop(report)
    marks = {index: marker.between(*place, tone, report.problems[index].message) for index, place in places.items()}
    return Walk(report, [], value, marks)


def rule_marks(
    contract: Contract, rules: str, report: Report, restored: Restored | None, example: dict[str, Json]
) -> dict[int, Mark]:
    """Rules may share a code, so the one behind a problem is the one that gives that problem when run alone."""
    gate = report.stopped_at
    if restored is None or gate is None or gate not in contract.rules.gates:
        return {}
    names = {"input": None, "facts": None, "principal": None, **example, "output": restored.value}
    problems = dict(enumerate(report.problems[:MAX_PROBLEMS]))
    codes, marker, marks = {problem.code for problem in problems.values()}, Marker(rules), {}
    for rule in contract.rules.gates[gate]:
        if rule.code not in codes or rule.line is None:
            continue
        failure = RuleGate(gate, [rule], contract.schema_gate.root).run(Scope(names))
        index = next((index for index, problem in problems.items() if failure and problem in failure.problems), None)
        if index is not None:
            marks[index] = marker.at(rule.line, None, tone_of_stop(report), problems.pop(index).message)
    return marks


def tone_of_stop(report: Report) -> MarkTone:
    return "warn" if report.verdict in (Verdict.ESCALATE, Verdict.NEEDS_INFO) else "bad"


def _places(text: str, report: Report, restored: Restored | None) -> dict[int, Extent]:
    if report.stopped_at in (None, Gate.RESPONSE):
        return {}
    if report.stopped_at is Gate.SYNTAX:
        problem = report.problems[0]
        start = offset_of(text, problem.line or 1, problem.column or 1)
        return {0: (start, start + 1)}
    found, places = spans(repair.unwrap(text)[0] if report.repairs else text), {}
    for index, problem in enumerate(report.problems[:MAX_PROBLEMS]):
        pointer = _written_at(problem, restored, found)
        span = nearest_span(found, pointer)
        if pointer and pointer in found:
            places[index] = (span.key, min(span.end, span.key + _AROUND))
        elif report.stopped_at is Gate.SCHEMA:
            # What is missing belongs before the closing bracket.
            places[index] = (span.end - 1, span.end) if pointer else (span.start, span.start + 1)
    return places


def _written_at(problem: Problem, restored: Restored | None, found: dict[str, Span]) -> str:
    pointer = restored.written_at(problem.pointer) if restored else problem.pointer
    # In a map that travels as a list, a key is written beside its value.
    key = f"{pointer.removesuffix('/value')}/key"
    is_entry = pointer != problem.pointer and pointer.endswith("/value") and key in found
    return key if is_entry and problem.code in _ABOUT_A_KEY else pointer


def _pieces(text: str, places: list[Extent]) -> list[tuple[str, bool]]:
    pieces, position = [], 0
    for start, end in places:
        if start >= position:
            pieces += [(text[position:start], False), (text[start:end] or " ", True)]
            position = end
    pieces.append((text[position:], False))
    return [
        (piece if len(piece) <= 3 * _AROUND else f"{piece[:_AROUND]} … {piece[-_AROUND:]}", is_marked)
        for piece, is_marked in pieces
    ]
