"""Tag the branches of a union that look alike on the wire but restore differently."""

import re

from strictlab.adapting.changes import ChangeKind
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.names import TakenNames
from strictlab.codec.reshapes import Entries, Positions, Wrapped
from strictlab.codec.unions import UnionWire, all_but_null
from strictlab.codec.wires import JsonText, Link, Wire
from strictlab.schema.outlines import overlapping_pairs

_FORMS = {JsonText: "json", Entries: "map", Positions: "tuple"}


def tag_lookalikes(union: UnionWire, ledger: Ledger) -> None:
    if all_but_null(union):
        return
    options = union.options
    outlines = [link.wire.outlines() for link in options]
    pairs = overlapping_pairs(outlines)
    tagged: set[int] = set()
    if pairs is None:
        tagged = {index for index, each in enumerate(outlines) if each[0].kind != "null"}
    for first, second in pairs or ():
        if first not in tagged and (options[first].wire.needs_restore or options[second].wire.needs_restore):
            tagged.add(second)
    if not tagged:
        return
    pointer = union.origin.pointer if union.origin else ""
    if ledger.keep_shape:
        ledger.note(ChangeKind.LOST, pointer, "Branches look alike, so a null may not show whether it means absent.")
        return
    objects = [(index, outline) for index, each in enumerate(outlines) for outline in each if outline.kind == "object"]
    # An open object would also take any tag.
    tagged |= {index for index, outline in objects if outline.allowed is None}
    keys = TakenNames(key for _, outline in objects for key in outline.allowed or ())
    for index in sorted(tagged):
        tag = keys.claim(f"as_{_form(options[index].wire)}")
        options[index] = Link(Wrapped.around(tag, options[index]))
    ledger.note(ChangeKind.RESHAPED, pointer, "Branches that look alike on the wire travel under a tag.")


def _form(wire: Wire) -> str:
    return re.sub(r"\W", "_", wire.name or "")[:24] or _FORMS.get(type(wire)) or wire.outlines()[0].kind
