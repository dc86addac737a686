"""Choose how each optional or union member travels, within the target's two budgets.

Optional properties and unions have separate budgets, and the usual cure for one (make it required
and nullable) spends the other. So the schema's own unions are served first, each later member takes
the cheapest form that is left, and a list of zero or one items, which costs nothing, is the last resort.
"""

from strictlab.lowering.changes import ChangeKind
from strictlab.lowering.dialect import Dialect
from strictlab.lowering.records import Member, Presence
from strictlab.lowering.reshapes import Boxed
from strictlab.lowering.unions import Either, admits_null
from strictlab.lowering.wires import Leaf, Link, is_null
from strictlab.schema.shapes import merge_words
from strictlab.vendors.constructs import Budget, Construct

NULL_FOR_ABSENT = "Optional becomes required and nullable; null restores to absent."
_OPTIONAL = (Budget.OPTIONAL, 1)
_UNION = (Budget.UNIONS, 1)


def settle_presence(members: list[Member], dialect: Dialect) -> None:
    unions = [member for member in members if _is_union(member.link)]
    optional = [member for member in members if member.presence is Presence.OMITTED]
    can_omit = not dialect.minds(Construct.OPTIONAL_PROPERTY)
    if can_omit and dialect.spend((Budget.OPTIONAL, len(optional)), (Budget.UNIONS, len(unions))):
        return
    for member in unions:
        if member.presence is Presence.NEVER and not dialect.spend(_UNION):
            _box(member, dialect)
    for member in sorted(optional, key=lambda member: not _is_union(member.link)):
        _settle_optional(member, dialect, can_omit)


def _is_union(link: Link) -> bool:
    return isinstance(link.wire, Either) and (len(link.wire.options) > 1 or _is_union(link.wire.options[0]))


def _settle_optional(member: Member, dialect: Dialect, can_omit: bool) -> None:
    link, pointer = member.link, member.pointer
    nullable = admits_null(link.wire)
    if can_omit and not _is_union(link) and dialect.spend(_OPTIONAL):
        return
    if not nullable and dialect.spend(_UNION):
        member.presence = Presence.NULL
        member.link = Link(Either(options=[Link(link.wire), Link(Leaf(type="null"))]), link.words)
        dialect.note(ChangeKind.RESHAPED, pointer, NULL_FOR_ABSENT)
    elif nullable and member.null_means_absent and dialect.spend(_UNION):
        member.presence = Presence.SAME_AS_NULL
        dialect.note(ChangeKind.KEPT, pointer, "Required on the wire: its default is null, so null stands for absent.")
    elif can_omit and member.null_means_absent and (plain := _without_null(link)) and dialect.spend(_OPTIONAL):
        member.presence, member.link = Presence.OMITTED_WHEN_NULL, plain
        dialect.note(
            ChangeKind.KEPT,
            pointer,
            "Not nullable on the wire: its default is null, so absent stands for null.",
        )
    elif can_omit and dialect.spend(_OPTIONAL, _UNION):
        return
    elif dialect.keep_shape and nullable and dialect.spend(_UNION):
        member.presence = Presence.SAME_AS_NULL
        dialect.note(ChangeKind.LOST, pointer, "Absent and null can no longer be told apart: both arrive as null.")
    else:
        _box(member, dialect)


def _without_null(link: Link) -> Link | None:
    others = [option for option in link.wire.links() if not is_null(option.wire)]
    if not isinstance(link.wire, Either) or len(others) != 1 or _is_union(others[0]):
        return None
    words = merge_words(merge_words(link.words, link.wire.words), others[0].words)
    return Link(others[0].wire, {key: value for key, value in words.items() if key != "default"})


def _box(member: Member, dialect: Dialect) -> None:
    is_optional = member.presence is Presence.OMITTED
    box = Boxed(tail=Link(member.link.wire))
    if is_optional:
        member.presence = Presence.EMPTY_LIST
        box.say("One item, or none if absent.")
    else:
        box.say("Exactly one item.")
        box.keywords["minItems"] = 1
    if dialect.takes("maxItems"):
        box.keywords["maxItems"] = 1
    member.link = Link(box, member.link.words)
    why = "so that absent and null stay distinct"
    if Budget.UNIONS in dialect.left:
        why = "since the budgets for optional and union properties are spent"
    message = f"Travels in a list of {'zero or one items' if is_optional else 'one item'}, {why}."
    dialect.reshape(member.pointer, message, "this many optional and union properties")
