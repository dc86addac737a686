"""Explain a vendor's error, with or without the schema that caused it."""

from dataclasses import replace
from itertools import product

from strictlab import limits
from strictlab.errors import InputError
from strictlab.explaining import budgets, matching
from strictlab.explaining.diagnosis import Diagnosis
from strictlab.explaining.matching import Match
from strictlab.explaining.paths import as_pointer
from strictlab.explaining.reading import Complaint, complaints_in, unwrap, vendor_named_in
from strictlab.explaining.suspects import Suspect, of_finding, suspects_in
from strictlab.jsondata import pointers
from strictlab.jsondata.values import clip
from strictlab.lint.rules import RULES, fixes_for
from strictlab.lint.rules.budgets import UNITS
from strictlab.vendors import ANY_VENDOR, target_named
from strictlab.vendors.constructs import Budget, TableRule

_MOST_PLACES = 10
_UNKNOWN = "Strictlab does not know these words."
_UNKNOWN_FIX = "Simplify the part that the error names, or send the adapted schema."
_USUAL_SLIPS = (
    'Correct the schema. The usual slips are a type such as "str" or "enum", `required: true` on a property, a list as '
    "items, and null as a keyword's value."
)
_GUESS = "The error names no place, so this is a guess."
_DISPUTED = "Our check finds no such fault there. An SDK may have changed the schema, or the vendor's rule has changed."


def explain(message: str, text: str | None = None) -> list[Diagnosis]:
    """At least one diagnosis, likeliest first. `text` is whatever `read_schemas` takes, valid or not."""
    if not isinstance(message, str) or not isinstance(text, str | None):
        raise InputError("The message and the schema must be text.", "Use str(error) and json.dumps(schema).")
    limits.MESSAGE_SIZE.enforce(len(message))
    return diagnose(message, suspects_in(text) if text and text.strip() else [])


def diagnose(message: str, suspects: list[Suspect]) -> list[Diagnosis]:
    """For a caller that has more to ask of the same schemas. The message must be within its limit."""
    plain = unwrap(message)
    complaints = complaints_in(plain)
    if not complaints:
        return [_no_schema_error(plain)]
    diagnoses: dict[object, Diagnosis] = {}
    for complaint in complaints:
        found = _in_text(complaint, suspects) if suspects else _alone(complaint)
        for each in found:
            tool = (complaint.place.group, complaint.place.index) if each.position is None else each.position
            diagnoses.setdefault((tool, each.tool, each.pointer, each.rule), each)
    return list(diagnoses.values())


def _no_schema_error(plain: str) -> Diagnosis:
    vendor = vendor_named_in(plain)
    message = f"This does not look like an error from {ANY_VENDOR} about a schema."
    return Diagnosis(vendor.name if vendor else None, None, None, None, message, "If it is one, paste the whole of it.")


def _stated(complaint: Complaint, rule: str | None = None) -> Diagnosis:
    """All that the error says by itself."""
    message, place = complaint.message, complaint.place
    tool = complaint.clues.get("tool") or (place.name if place.is_tool else None)
    pointer = None if place.steps is None else as_pointer(place.steps)
    if pointer is not None and "key" in complaint.clues:
        pointer = pointers.child(f"{pointer}/properties", complaint.clues["key"])
    target = matching.targets_of(complaint)[0]
    stated = Diagnosis(
        complaint.vendor.name,
        tool,
        pointer,
        None,
        _UNKNOWN,
        _UNKNOWN_FIX,
        target,
        as_tool=bool(place.is_tool),
        api=place.api,
    )
    if message is None:
        return stated
    rule = rule or next(iter(message.rules), None)
    fix, pydantic, zod = _USUAL_SLIPS, "", ""
    if rule in RULES:
        fix, pydantic, zod = fixes_for(rule, matching.keyword_of(complaint))
    quoted = [clip(complaint.clues[name]) for name in ("keyword", "key", "value") if name in complaint.clues]
    meaning = f"{message.meaning} It names {quoted[0]}." if quoted else message.meaning
    return replace(
        stated,
        rule=str(rule) if rule else None,
        message=meaning,
        fix=message.fix or fix,
        is_guess=message.is_guess,
        pydantic=pydantic,
        zod=zod,
    )


def _alone(complaint: Complaint) -> list[Diagnosis]:
    message, place = complaint.message, complaint.place
    if message and message.is_guess:
        return [_saying(_stated(complaint, rule), _GUESS, _usual_cause(rule)) for rule in message.rules]
    stated = _stated(complaint)
    if stated.tool is None and place.index is not None:
        return [_saying(stated, f"It is in tool {place.index or place.group or 0} of the request, counting from 0.")]
    return [stated]


def _usual_cause(rule: str) -> str:
    if isinstance(rule, Budget):
        return f"One usual cause is too many {UNITS[rule]}."
    if rule == TableRule.INVALID_SCHEMA:
        return "One usual cause is a schema that is not valid."
    return f"One usual cause is {RULES[rule].about.format('(any)')}."


def _in_text(complaint: Complaint, suspects: list[Suspect]) -> list[Diagnosis]:
    place = complaint.place
    if "tool" in complaint.clues:
        place = replace(place, name=complaint.clues["tool"])
    named, possible = matching.named_by(place, suspects), matching.of_the_kind(place, suspects)
    if not named and place.name and all(each.subject.is_tool for each in suspects):
        return [_saying(each, "The tools that you gave do not include it.") for each in _alone(complaint)]
    if named and not place.name:
        named = _at_the_position(complaint, named, possible)
    candidates = named or possible
    matches = [match for each in candidates for match in matching.matches_in(complaint, each)]
    matches.sort(key=lambda match: matching.rank(complaint, match))
    likeliest = [each for each in matches if each.clues_met == matches[0].clues_met][:_MOST_PLACES]
    found = [_of_match(complaint, each) for each in likeliest]
    if complaint.message and complaint.message.is_guess:
        rules = {each.rule for each in found}
        found += [each for each in _of_budgets(complaint, candidates) if each.rule not in rules]
    return found or _of_budgets(complaint, candidates) or _unconfirmed(complaint, candidates)


def _at_the_position(complaint: Complaint, named: list[Suspect], possible: list[Suspect]) -> list[Suspect]:
    """A client can put tools of its own before the user's, so a position may name the wrong one."""
    for fits, suspects in product((_has_the_fault, _holds_the_path), (named, possible)):
        if meant := [each for each in suspects if fits(complaint, each)]:
            return meant
    return named


def _has_the_fault(complaint: Complaint, suspect: Suspect) -> bool:
    is_sure = complaint.message is not None and not complaint.message.is_guess
    return is_sure and any(matching.matches_in(complaint, suspect))


def _holds_the_path(complaint: Complaint, suspect: Suspect) -> bool:
    reached = matching.reach(complaint, suspect)
    return reached is None or reached.is_whole


def _of_match(complaint: Complaint, match: Match) -> Diagnosis:
    stated = _stated(complaint, match.finding.rule)
    found = of_finding(replace(stated, target=match.target), match.finding)
    is_guess = stated.is_guess or complaint.message is None
    words = [stated.message]
    if stated.is_guess:
        words.append(_GUESS)
    if match.finding.rule == TableRule.INVALID_SCHEMA and not is_guess:
        words = [match.finding.claim]
    elif is_guess or match.finding.rule in tuple(Budget):
        words.append(match.finding.claim)
    fix = (complaint.message and complaint.message.fix) or found.fix
    return match.suspect.located(replace(found, message=" ".join(words), fix=fix, is_guess=is_guess))


def _of_budgets(complaint: Complaint, suspects: list[Suspect]) -> list[Diagnosis]:
    message = complaint.message
    rules = [rule for rule in message.rules if isinstance(rule, Budget)] if message else []
    diagnoses = []
    for spending in budgets.ranked(rules, suspects, target_named(matching.targets_of(complaint)[0])):
        stated = _stated(complaint, spending.budget)
        if stated.is_guess:
            diagnosis = _saying(stated, _GUESS, spending.sentence)
        elif spending.is_over:
            diagnosis = _saying(stated, spending.sentence)
        else:
            diagnosis = replace(_saying(stated, spending.sentence, _DISPUTED), is_disputed=True)
        diagnoses.append(spending.spender.located(diagnosis) if spending.spender else diagnosis)
    return diagnoses


def _unconfirmed(complaint: Complaint, suspects: list[Suspect]) -> list[Diagnosis]:
    """No finding fits the error, so follow its path or its keyword as far as they lead."""
    message, stated = complaint.message, _stated(complaint)
    if stated.is_guess:
        return _alone(complaint)
    if message and message.rules:
        stated = replace(_saying(stated, _DISPUTED), is_disputed=True)
    for suspect in suspects:
        reached = matching.reach(complaint, suspect)
        pointer = reached.pointer if reached and reached.is_whole else None
        if reached is None:
            pointer = matching.first_use(complaint, suspect)
        if pointer is not None:
            return [suspect.located(replace(stated, pointer=pointer))]
        if reached is None and (seen := matching.first_sighting(complaint, suspect)):
            cause = f"The likely cause is {RULES[seen.construct].about.format(seen.detail)}."
            found = replace(_stated(complaint, seen.construct), pointer=seen.pointer, is_guess=True)
            return [suspect.located(_saying(found, cause))]
    if len(suspects) > 1:
        return [stated]
    reached = matching.reach(complaint, suspects[0])
    if reached:
        stated = replace(_saying(stated, "Its path leads no further in this schema."), pointer=reached.pointer)
    return [suspects[0].located(stated)]


def _saying(diagnosis: Diagnosis, *sentences: str) -> Diagnosis:
    return replace(diagnosis, message=" ".join([diagnosis.message, *sentences]))
