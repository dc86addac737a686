"""Choose how each optional or union member travels, within the target's two budgets.

Optional properties and unions have separate budgets, and the usual cure for one (make it required
and nullable) spends the other. So the schema's own unions are served first, each later member takes
the cheapest form that is left, and a list of zero or one items, which costs nothing, is the last resort.
"""

import math
from collections.abc import Collection

from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.ledger import Ledger
from strictlab.codec.objects import Member, ObjectWire, Presence
from strictlab.codec.reshapes import Boxed
from strictlab.codec.unions import UnionWire, admits_null
from strictlab.codec.wires import ArrayWire, Link, ScalarWire, Wire, is_null
from strictlab.schema.shapes import merge_words
from strictlab.vendors.constructs import Budget, Construct

_IN_ONE_OBJECT = {Budget.OPTIONAL: Budget.OBJECT_OPTIONAL, Budget.UNIONS: Budget.OBJECT_UNIONS}
_OPTIONAL = (Budget.OPTIONAL, 1)
_UNION = (Budget.UNIONS, 1)

Cost = tuple[Budget, int]


class _Purse:
    """One object's share: it spends from the whole schema's budgets and from its own."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.left = {budget: ledger.left.get(own, math.inf) for budget, own in _IN_ONE_OBJECT.items()}

    def covers(self, *costs: Cost) -> bool:
        return all(cost <= self.left[budget] for budget, cost in costs)

    def spend(self, *costs: Cost) -> bool:
        if not self.covers(*costs) or not self.ledger.spend(*costs):
            return False
        for budget, cost in costs:
            self.left[budget] -= cost
        return True


def settle_presence(objects: list[ObjectWire], ledger: Ledger) -> None:
    for wire in objects:
        _limit_choices(wire, ledger)
    can_omit = not ledger.minds(Construct.OPTIONAL_PROPERTY)
    purses = {wire: _Purse(ledger) for wire in objects}
    members = {member: purses[wire] for wire in objects for member in wire.members}
    each_fits = all(purse.covers(*_costs(wire.members)) for wire, purse in purses.items())
    if can_omit and each_fits and ledger.spend(*_costs(members)):
        return
    optional = [member for member in members if member.presence is Presence.OMITTED]
    for member, purse in members.items():
        if member.presence is Presence.NEVER and _is_union(member.link) and not purse.spend(_UNION):
            _box(member, ledger)
    for member in sorted(optional, key=lambda member: not _is_union(member.link)):
        _settle_optional(member, members[member], can_omit)


def _costs(members: Collection[Member]) -> tuple[Cost, Cost]:
    optional = sum(member.presence is Presence.OMITTED for member in members)
    return (Budget.OPTIONAL, optional), (Budget.UNIONS, sum(_is_union(member.link) for member in members))


def _limit_choices(wire: ObjectWire, ledger: Ledger) -> None:
    """Where one object may have only so many optional and union members, the rest travel in lists."""
    most = ledger.left.get(Budget.OBJECT_CHOICES, len(wire.members))
    choices = [member for member in wire.members if member.presence is Presence.OMITTED or _is_union(member.link)]
    if len(choices) <= most:
        return
    if ledger.keep_shape:
        message = f"{len(choices)} optional or union properties stay in this object, and only {most} are safe."
        ledger.note(ChangeKind.AT_RISK, wire.origin.pointer if wire.origin else "", message)
        return
    # A list inside a list is the easiest to get wrong, so the members that can be lists keep their shape.
    # Of the others the first ones go, since a model can skip an optional member that comes before a required one.
    choices.sort(key=lambda member: _can_be_a_list(member.link.wire))
    for member in choices[: len(choices) - most]:
        _box(member, ledger)


def _can_be_a_list(wire: Wire) -> bool:
    if isinstance(wire, UnionWire):
        return any(map(_can_be_a_list, wire.parts()))
    return isinstance(wire, ArrayWire)


def _is_union(link: Link) -> bool:
    return isinstance(link.wire, UnionWire) and (len(link.wire.options) > 1 or _is_union(link.wire.options[0]))


def _settle_optional(member: Member, purse: _Purse, can_omit: bool) -> None:
    ledger, link, pointer = purse.ledger, member.link, member.pointer
    nullable = admits_null(link.wire)
    if can_omit and not _is_union(link) and purse.spend(_OPTIONAL):
        return
    if not nullable and purse.spend(_UNION):
        member.presence = Presence.NULL
        member.link = Link(UnionWire(options=[Link(link.wire), Link(ScalarWire(type="null"))]), link.words)
        ledger.note_null_for_absent(pointer)
    elif nullable and member.null_means_absent and purse.spend(_UNION):
        member.presence = Presence.SAME_AS_NULL
        ledger.note(ChangeKind.KEPT, pointer, "Required on the wire: its default is null, so null stands for absent.")
    elif can_omit and member.null_means_absent and (plain := _without_null(link)) and purse.spend(_OPTIONAL):
        member.presence, member.link = Presence.OMITTED_WHEN_NULL, plain
        message = "Not nullable on the wire: its default is null, so absent stands for null."
        ledger.note(ChangeKind.KEPT, pointer, message)
    elif can_omit and purse.spend(_OPTIONAL, _UNION):
        return
    elif ledger.keep_shape and nullable and purse.spend(_UNION):
        member.presence = Presence.SAME_AS_NULL
        ledger.note(ChangeKind.LOST, pointer, "Absent and null can no longer be told apart: both arrive as null.")
    else:
        _box(member, ledger)


def _without_null(link: Link) -> Link | None:
    others = [option for option in link.wire.links() if not is_null(option.wire)]
    if not isinstance(link.wire, UnionWire) or len(others) != 1 or _is_union(others[0]):
        return None
    words = merge_words(merge_words(link.words, link.wire.words), others[0].words)
    return Link(others[0].wire, {key: value for key, value in words.items() if key != "default"})


def _box(member: Member, ledger: Ledger) -> None:
    is_optional = member.presence is Presence.OMITTED
    box = Boxed(tail=Link(member.link.wire))
    if is_optional:
        member.presence = Presence.EMPTY_LIST
        box.say("One item, or none if absent.")
    else:
        box.say("Exactly one item.")
        if ledger.takes("minItems"):
            box.keywords["minItems"] = 1
    if ledger.takes("maxItems"):
        box.keywords["maxItems"] = 1
    member.link = Link(box, member.link.words)
    why = "so that absent and null stay distinct"
    if Budget.UNIONS in ledger.left:
        why = "since the budgets for optional and union properties are spent"
    message = f"Travels in a list of {'zero or one items' if is_optional else 'one item'}, {why}."
    ledger.reshape(member.pointer, message, "this many optional and union properties")
