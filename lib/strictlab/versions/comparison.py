"""Will a schema change break anyone?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from jsonschema_rs.canonical import CanonicalizationError, Containment

from strictlab import limits
from strictlab.gates.schema_gate import SchemaGate
from strictlab.jsondata.values import Json, depth_of, identity, plain
from strictlab.schema.document import Document, SchemaLike, load
from strictlab.schema.examples import NoExample
from strictlab.schema.keywords import CONDITIONS, LOGIC
from strictlab.schema.reader import read_shapes
from strictlab.schema.validation import canonical_form
from strictlab.versions.differences import Differ, Effect, SchemaChange, Site
from strictlab.versions.witnesses import candidates, edge_values

MAX_CANDIDATES = 3_000
_HARD_KEYWORDS = frozenset([*LOGIC, *CONDITIONS["array"], *CONDITIONS["object"], "oneOf", "pattern", "format"]) | {
    "patternProperties",
    "propertyNames",
    "multipleOf",
    "$ref",
}


class Compatibility(StrEnum):
    COMPATIBLE = "compatible"
    BREAKING = "breaking"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Evidence:
    """For `breaking`, `witness` is a value that the validators confirm one schema takes and the other refuses."""

    reason: str
    witness: Json = None


@dataclass(frozen=True)
class Comparison:
    changes: tuple[SchemaChange, ...]
    backward: Compatibility
    """Whether the new schema accepts all that the old one did."""
    forward: Compatibility
    """Whether the old schema accepts all that the new one does."""
    backward_evidence: Evidence
    forward_evidence: Evidence
    plan: tuple[str, ...]


def compare(old: SchemaLike, new: SchemaLike) -> Comparison:
    before, after = load(old), load(new)
    uses = read_shapes(before), read_shapes(after)
    old_shape, new_shape = (use.shape if use.shape.rank is not None else None for use in uses)
    found = list(Differ(*uses).changes()) if old_shape and new_shape else []
    sites = [site for change, site in found if change.effect is not Effect.WORDING] + [Site(old_shape, new_shape)]
    changes = list(dict.fromkeys(change for change, _ in found))
    backward, backward_evidence = _answer(before, after, sites, from_old=True)
    forward, forward_evidence = _answer(after, before, sites, from_old=False)
    for answer, effect in ((backward, Effect.NARROWS), (forward, Effect.WIDENS)):
        is_explained = any(change.effect in (effect, Effect.BOTH) for change in changes)
        if not is_explained and (
            answer is Compatibility.BREAKING or (answer is Compatibility.UNKNOWN and len(sites) == 1)
        ):
            changes.append(SchemaChange("other", effect, "", "", f"Something inside a condition or a union {effect}."))
    plan = _plan(changes, backward is Compatibility.COMPATIBLE, forward is Compatibility.COMPATIBLE)
    return Comparison(tuple(changes), backward, forward, backward_evidence, forward_evidence, plan)


def _answer(source: Document, judge: Document, sites: list[Site], *, from_old: bool) -> tuple[Compatibility, Evidence]:
    """Whether `judge` accepts all that `source` does."""
    names = ("old", "new") if from_old else ("new", "old")
    proven = (
        Compatibility.COMPATIBLE,
        Evidence(f"The {names[1]} schema accepts every value that the {names[0]} one does."),
    )
    if source.draft is judge.draft and identity(source.standard) == identity(judge.standard):
        return proven

    def refuted_by(values: Iterator[Json]) -> tuple[Compatibility, Evidence] | None:
        for value in islice(values, MAX_CANDIDATES):
            if (
                depth_of(value) <= limits.NESTING.maximum
                and source.validator.is_valid(value)
                and not judge.validator.is_valid(value)
            ):
                problem = SchemaGate(judge).problems(value)[0]
                reason = f"The {names[1]} schema refuses this at {problem.pointer or 'the root'}: {problem.message}"
                return Compatibility.BREAKING, Evidence(reason, plain(value))
        return None

    if refuted := refuted_by(value for site in sites for value in candidates(site, from_old=from_old)):
        return refuted
    with suppress(CanonicalizationError, NoExample, ValueError):
        own, other = (canonical_form(each.standard, each.draft) for each in (source, judge))
        if other.covers(own) == Containment.YES:
            return proven
        remainder: Json = own.subtract(other).to_json_schema()
        shape = read_shapes(load(remainder)).shape
        if shape.rank is not None and (refuted := refuted_by(edge_values(shape, None))):
            return refuted
    used = {keyword for each in (source, judge) for node in each.nodes.values() for keyword in node.keywords}
    beyond = ", ".join(sorted(used & _HARD_KEYWORDS)) or "the bounds involved"
    return Compatibility.UNKNOWN, Evidence(f"No proof and no counterexample was found. Beyond the analysis: {beyond}.")


def _plan(changes: list[SchemaChange], is_backward: bool, is_forward: bool) -> tuple[str, ...]:
    def places(*effects: Effect) -> str:
        paths = list(dict.fromkeys(change.path or "the root" for change in changes if change.effect in effects))
        return f" ({', '.join(paths[:6])}{', …' * (len(paths) > 6)})" if paths else ""

    if is_backward and is_forward:
        return ("Ship producers and consumers in any order.",)
    steps = []
    if not is_forward:
        accepted = "the new schema" if is_backward else "both schemas"
        steps.append(f"Expand: make every consumer accept {accepted}{places(Effect.WIDENS, Effect.BOTH)}.")
    steps.append("Switch: move the producers, and their prompts, to the new schema.")
    if not is_backward:
        steps.append(
            f"Contract: migrate or retire stored outputs{places(Effect.NARROWS, Effect.BOTH)}, "
            "and then make the consumers accept only the new schema."
        )
    return tuple(steps)
