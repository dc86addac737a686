"""Will a schema change break anyone?"""

from dataclasses import dataclass, replace
from typing import Literal

from strictlab.schema.collector import fewer_collections
from strictlab.schema.document import Document, SchemaLike, load
from strictlab.schema.examples import MAX_STEPS, Allowance
from strictlab.schema.reader import read_shapes
from strictlab.versions.blame import Blame, can_backfire
from strictlab.versions.changes import Compatibility, Effect, Grounds, SchemaChange, ShapePair, change_at
from strictlab.versions.differences import Differ
from strictlab.versions.direction import Answer, Direction, Side
from strictlab.versions.meaning import Alterations
from strictlab.versions.notes import Annotations, changes_beyond_shapes

STEPS_PER_SUBSCHEMA = 20
_MOST_PATHS = 6
_HARM = {"backward": Effect.NARROWS, "forward": Effect.WIDENS}
Way = Literal["backward", "forward"]
Listed = list[tuple[SchemaChange, list[ShapePair]]]
"""Each change, with the places in a value that it bears on. A shared definition has several."""


@dataclass(frozen=True)
class Comparison:
    changes: tuple[SchemaChange, ...]
    backward: Compatibility
    """Whether the new schema accepts all that the old one did."""
    forward: Compatibility
    """Whether the old schema accepts all that the new one does."""
    backward_evidence: Grounds
    forward_evidence: Grounds
    plan: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    """The keywords of the new schema that have no effect."""


@fewer_collections()
def compare(old: SchemaLike, new: SchemaLike) -> Comparison:
    before, after = load(old), load(new)
    alterations = Alterations(before, after)
    steps = MAX_STEPS + STEPS_PER_SUBSCHEMA * (len(before.nodes) + len(after.nodes))
    listed, root = _differences(before, after, alterations, steps)
    sites = [site for change, own in listed if change.effect is not Effect.WORDING for site in own]
    was, now = Side("old", before), Side("new", after)
    directions = Direction(was, now, alterations, Allowance(steps)), Direction(now, was, alterations, Allowance(steps))
    is_reworded = before.draft is after.draft and not alterations.altered
    backward, forward = (each.given_a_proof() if is_reworded else each.answer([*sites, root]) for each in directions)
    listed = _judged(listed, "backward", directions[0], backward, root)
    listed = _judged(listed, "forward", directions[1], forward, root)
    changes = [change for change, _ in listed]
    changes += _unlisted(changes, "backward", backward) + _unlisted(changes, "forward", forward)
    at_each_use = [replace(change, path=site.path) for change, own in listed for site in own[1:]]
    plan = _plan(changes + at_each_use, backward.verdict, forward.verdict)
    verdicts, evidence = (backward.verdict, forward.verdict), (backward.grounds, forward.grounds)
    return Comparison(tuple(changes), *verdicts, *evidence, plan, tuple(after.warnings))


def _differences(before: Document, after: Document, alterations: Alterations, steps: int) -> tuple[Listed, ShapePair]:
    """The changes, and the site of the whole value."""
    if before.text == after.text and before.draft is after.draft:
        return [], ShapePair(None, None)
    old_notes, new_notes = Annotations(before), Annotations(after)
    uses = read_shapes(before, old_notes.words_of), read_shapes(after, new_notes.words_of)
    old_shape, new_shape = (use.shape if use.shape.rank is not None else None for use in uses)
    differ = Differ(*uses, steps, alterations.redirected_keywords())
    found = list(differ.changes()) if old_shape and new_shape else []
    once: dict[tuple[str, ...], tuple[SchemaChange, list[ShapePair]]] = {}
    for change, site in found:
        once.setdefault((change.kind, change.effect, change.pointer, change.message), (change, []))[1].append(site)
    beyond = changes_beyond_shapes(old_notes, new_notes, [change for change, _ in found])
    return [*once.values(), *((change, []) for change in beyond)], ShapePair(old_shape, new_shape)


def _judged(listed: Listed, way: Way, direction: Direction, answer: Answer, root: ShapePair) -> Listed:
    """The changes, each with its own answer in one direction. The search spends what the direction has left."""
    verdict, grounds = answer
    harmful = {_HARM[way], Effect.BOTH}
    if verdict is Compatibility.COMPATIBLE:
        harmful = set()
    elif can_backfire(root, direction.documents):
        harmful = {Effect.NARROWS, Effect.WIDENS, Effect.BOTH}
    suspects = [site for change, sites in listed if change.effect in harmful for site in sites]
    blame = Blame(suspects, direction.allowance)
    judged: Listed = []
    for change, sites in listed:
        own: tuple[Compatibility, Grounds | None] = (Compatibility.COMPATIBLE, None)
        if change.effect in harmful:
            own = direction.proof_for(sites, blame, grounds.witness) if verdict is Compatibility.BREAKING else answer
        judged.append((_answered(change, way, *own), sites))
    return judged


def _answered(change: SchemaChange, way: Way, verdict: Compatibility, grounds: Grounds | None) -> SchemaChange:
    if way == "backward":
        return replace(change, backward=verdict, backward_evidence=grounds)
    return replace(change, forward=verdict, forward_evidence=grounds)


def _unlisted(changes: list[SchemaChange], way: Way, answer: Answer) -> list[SchemaChange]:
    """A change that stands for what the shapes do not show, when nothing in the list accounts for an answer."""
    verdict, effect = answer.verdict, _HARM[way]
    if verdict is Compatibility.COMPATIBLE or any(getattr(change, way) is verdict for change in changes):
        return []
    message = f"It may be that something beyond the analysis {effect}."
    if verdict is Compatibility.BREAKING:
        message = f"Something {effect} that could not be traced to one change."
    change = change_at((None, None), "other", effect, "", message)
    change = replace(change, backward=Compatibility.COMPATIBLE, forward=Compatibility.COMPATIBLE)
    return [_answered(change, way, *answer)]


def _plan(changes: list[SchemaChange], backward: Compatibility, forward: Compatibility) -> tuple[str, ...]:
    def places(*effects: Effect) -> str:
        paths = list(dict.fromkeys(change.path or "the root" for change in changes if change.effect in effects))
        if len(paths) > _MOST_PATHS:
            paths[_MOST_PATHS:] = ["…"]
        return f" ({', '.join(paths)})" if paths else ""

    is_backward, is_forward = backward is Compatibility.COMPATIBLE, forward is Compatibility.COMPATIBLE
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
