"""Which of a text's schemas an error is about, and which of its faults."""

import re
from contextlib import suppress
from typing import NamedTuple

from strictlab.explaining.paths import Reached, field_of, follow, letters, referred_to
from strictlab.explaining.reading import Complaint
from strictlab.explaining.suspects import Suspect
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, to_json
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.rules import in_node
from strictlab.lint.rules.common import Sighting
from strictlab.vendors.constructs import Construct, TableRule
from strictlab.vendors.messages import Clue

_GROUPED = re.compile(r"/(\d+)/function_?declarations/(\d+)", re.IGNORECASE)
_OF_A_KEY = frozenset([Construct.OPTIONAL_PROPERTY, Construct.MAP])
_OF_MEMBERS = frozenset([Construct.OPTIONAL_PROPERTY, Construct.QUOTE_IN_KEY, TableRule.TOOL_KEY])


class Match(NamedTuple):
    suspect: Suspect
    finding: Finding
    target: str
    clues_met: int


def named_by(place: Clue, suspects: list[Suspect]) -> list[Suspect]:
    """The schemas that a place singles out, by name or else by position."""
    if place.name:
        exact = [each for each in suspects if each.subject.name.replace(" ", "") == place.name]
        # An MCP client puts its server's name before each tool's.
        prefixed = [each for each in suspects if _is_prefixed(place.name, each.subject.name)]
        named = exact or sorted(prefixed, key=lambda each: -len(each.subject.name))[:1]
        if named:
            return [each for each in named if _is_at(each, place)] or named
    return [each for each in suspects if _is_at(each, place)]


def _is_prefixed(sent: str, name: str) -> bool:
    return sent.endswith(tuple(separator + name for separator in "_.:-"))


def _is_at(suspect: Suspect, place: Clue) -> bool:
    named = suspect.subject.named
    if place.index is None or not named.is_tool:
        return False
    if place.group is not None and (grouped := _GROUPED.search(named.pointer)):
        return (int(grouped[1]), int(grouped[2])) == (place.group, place.index)
    # A client either gives each tool a list of its own, or puts them all in one.
    return named.index == (place.index or place.group or 0)


def of_the_kind(place: Clue, suspects: list[Suspect]) -> list[Suspect]:
    """The tools or the output formats, whichever the place is in. A bare schema can be either."""
    fitting = [each for each in suspects if place.is_tool in (None, each.subject.is_tool)]
    return fitting or suspects


def reach(complaint: Complaint, suspect: Suspect) -> Reached | None:
    steps = complaint.place.steps
    return None if steps is None else follow(suspect.schema, steps)


def targets_of(complaint: Complaint) -> list[str]:
    """The target that the error points to, or else all of the vendor's."""
    target = complaint.place.target or (complaint.message and complaint.message.target)
    return [target] if target else [each.name for each in complaint.vendor.targets]


def matches_in(complaint: Complaint, suspect: Suspect) -> list[Match]:
    """The findings that the error could be reporting."""
    reached = reach(complaint, suspect)
    if reached and not reached.is_whole:
        return []
    as_tool = suspect.subject.is_tool or bool(complaint.place.is_tool)
    for target in targets_of(complaint):
        findings = [each for each in suspect.possible_findings(target, as_tool=as_tool) if _could_be(complaint, each)]
        if reached:
            findings = _at(complaint, suspect, reached.pointer, findings)
        matches = [Match(suspect, each, target, _clues_met(complaint, suspect, each)) for each in findings]
        if matches := [each for each in matches if each.clues_met >= 0]:
            return matches
        if complaint.message is None:
            break
    return []


def rank(complaint: Complaint, match: Match) -> tuple[int, int]:
    rules = complaint.message.rules if complaint.message else ()
    return -match.clues_met, rules.index(match.finding.rule) if rules else 0


def _could_be(complaint: Complaint, finding: Finding) -> bool:
    if complaint.message is None:
        return finding.severity is Severity.ERROR
    return finding.rule in complaint.message.rules


def _at(complaint: Complaint, suspect: Suspect, pointer: str, findings: list[Finding]) -> list[Finding]:
    """The findings in the field that a path leads to. Some rules are found on a member of the object it names."""
    places = [pointer]
    if (definition := referred_to(suspect.schema, pointer)) is not None:
        places.append(definition)
    fields = {field_of(place) for place in places}
    of_members = _OF_A_KEY if "key" in complaint.clues else _OF_MEMBERS
    near = []
    for finding in findings:
        field = field_of(finding.pointer)
        if complaint.message and finding.rule in of_members:
            field = field_of(field.rpartition("/")[0])
        if field in fields:
            near.append(finding)
    prefixes = tuple(f"{place}/" for place in places)
    return [each for each in near if f"{each.pointer}/".startswith(prefixes)] or near


def _clues_met(complaint: Complaint, suspect: Suspect, finding: Finding) -> int:
    """How well a finding fits what the error quotes. Below zero, it is about something else."""
    clues, steps = complaint.clues, pointers.split(finding.pointer)
    holder = _value_at(suspect.schema, finding.pointer.rpartition("/")[0])
    value = _value_at(suspect.schema, finding.pointer)
    names = set(pointers.split(field_of(finding.pointer))[-1:])
    if isinstance(value, str):
        names.add(value)
    met = len(complaint.quoted & {*names, *steps[-1:]})
    if "key" in clues:
        is_that_key = _bare(clues["key"]) in map(_bare, names)
        if not is_that_key and finding.rule in _OF_A_KEY:
            return -1
        met += is_that_key
    if "definition" in clues:
        met += clues["definition"] in steps
    if keyword := keyword_of(complaint):
        is_on_it = bool(steps) and letters(steps[-1]) == letters(keyword)
        if not is_on_it and finding.rule == TableRule.UNSUPPORTED_KEYWORD:
            return -1
        met += is_on_it
    if "type" in clues and isinstance(holder, dict):
        met += clues["type"] in str(holder.get("type"))
    if "value" in clues:
        met += _likeness(clues["value"], value)
    return met


def keyword_of(complaint: Complaint) -> str:
    return complaint.clues.get("keyword") or (complaint.message.keyword if complaint.message else "")


def _likeness(quoted: str, value: Json) -> int:
    wanted = _bare(quoted)
    written = _bare(to_json(value))
    if written in (wanted, wanted.replace("none", "null")):
        return 3
    if isinstance(value, list) and wanted in [_bare(to_json(each)) for each in value]:
        return 2
    return int(bool(written) and (wanted in written or wanted.startswith(written)))


def _bare(text: str) -> str:
    """What is left of a value after any quoting, as JSON or as Python."""
    return re.sub(r"[\s\\'\"]", "", text).lower()


def _value_at(schema: Json, pointer: str) -> Json:
    with suppress(LookupError):
        return pointers.resolve(schema, pointer)
    return None


def first_sighting(complaint: Complaint, suspect: Suspect) -> Sighting | None:
    """Where a schema has what the error reports, although our table does not mind it."""
    if complaint.message is None or suspect.document is None:
        return None
    seen = (each for node in suspect.document.nodes.values() for each in in_node(node))
    return next((each for each in seen if each.construct in complaint.message.rules), None)


def first_use(complaint: Complaint, suspect: Suspect) -> str | None:
    """Where a schema has the keyword that the error names, although our table does not mind it."""
    keyword = letters(keyword_of(complaint))
    if not keyword or suspect.document is None:
        return None
    uses = [
        (node.at(key), value)
        for node in suspect.document.nodes.values()
        for key, value in node.written.items()
        if letters(key) == keyword
    ]
    quoted = complaint.clues.get("value")
    return next((pointer for pointer, value in uses if not quoted or _likeness(quoted, value)), None)
