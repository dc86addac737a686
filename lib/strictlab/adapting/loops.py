"""Give each loop a way out, for a target that takes only an optional, nullable or empty step as one."""

from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.ledger import Ledger
from strictlab.codec.objects import ObjectWire, Presence
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import ArrayWire, Link, Wire, is_null
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.shapes import merge_words


def open_loops(wires: list[Wire], ledger: Ledger) -> None:
    """The step that closes a loop stops being required on the wire. Its shape stays, and gate 2 still requires it."""
    search = DepthFirst(wires, lambda wire: [each for link in _required_links(wire) for each in _containers(link)])
    for source, target in search.back_edges:
        if isinstance(source, ObjectWire):
            for member in source.members:
                if member.is_required and target in _containers(member.link):
                    member.presence = Presence.OMITTED
                    member.link.words = merge_words(member.link.words, {"description": "Must be present."})
                    ledger.note(
                        ChangeKind.UNENFORCED, member.pointer, "Optional on the wire, so that the loop can end."
                    )
        elif source.keywords.pop("minItems", None):
            for bound in source.bounds:
                if bound.keyword == "minItems":
                    ledger.describe_bound(source, bound)


def _required_links(wire: Wire) -> list[Link]:
    if isinstance(wire, ObjectWire):
        return [member.link for member in wire.members if member.is_required]
    return wire.links() if isinstance(wire, ArrayWire) and wire.keywords.get("minItems") else []


def _containers(link: Link) -> list[Wire]:
    """What a link can lead to, through any unions that do not offer null."""
    if not isinstance(link.wire, UnionWire):
        return [link.wire]
    if any(map(is_null, link.wire.parts())):
        return []
    return [wire for option in link.wire.options for wire in _containers(option)]
