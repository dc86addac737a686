"""Which wire shapes an answer may have, and what to say when it has none of them."""

from contextlib import suppress
from typing import NamedTuple

from strictlab.adapting.adaptation import Adaptation, adapt_by, read_sent_to
from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.report import Action, Failure, Problem, Verdict
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, to_json
from strictlab.schema.document import Document
from strictlab.vendors.editions import editions_of


class Restored(NamedTuple):
    """An answer as the model wrote it, and the value that gate 2 took it for."""

    written: Json
    value: Json
    wire: Adaptation | None
    """The adaptation that led from one to the other, if any did."""

    def written_at(self, pointer: str) -> str:
        """From a pointer into the value, the pointer into the answer as it was written."""
        return self.wire.trace(self.written, pointer) if self.wire else pointer


def possible_wires(document: Document, sent_to: str, tool: bool) -> list[Adaptation]:
    """A bare name does not say which edition of the table was used, so it stands for them all, oldest first.

    The first under which an answer is valid counts. Editions are only ever added, so none can change that verdict.
    """
    target, keep_shape = read_sent_to(sent_to)
    if "@" in sent_to:
        return [adapt_by(target, document, tool, keep_shape)]
    wires: list[Adaptation] = []
    for edition in editions_of(target):
        with suppress(CannotAdapt):
            wire = adapt_by(edition, document, tool, keep_shape)
            if wires and _are_alike(wires[-1], wire):
                wires.pop()
            wires.append(wire)
    return wires or [adapt_by(target, document, tool, keep_shape)]


def _are_alike(one: Adaptation, other: Adaptation) -> bool:
    return one.schema == other.schema or not (one.needs_restore or other.needs_restore)


def not_restorable(error: InputError, wire: Adaptation) -> Failure:
    pointer, wire_text = error.pointer or "", to_json(wire.schema)
    path = pointers.join(
        key if f"{to_json(key)}:" in wire_text or (key.isdecimal() and len(key) < 4) else "*"
        for key in pointers.split(pointer)
    )
    message = f"This does not have the shape that the vendor was asked for. {error.reason}"
    problem = Problem("wire_shape", pointer, message, path, error.reason)
    return Failure(Verdict.FIELD_ERROR, Action.REPAIR_FIELD, (problem,))
