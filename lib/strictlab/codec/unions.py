"""The wire of a union."""

from dataclasses import dataclass, field
from functools import cached_property

from strictlab.codec.wires import Conversion, Link, Misfit, Wire, is_null
from strictlab.jsondata.values import Json, identity
from strictlab.schema.outlines import Outline


@dataclass(eq=False, kw_only=True)
class UnionWire(Wire):
    options: list[Link] = field(default_factory=list)

    @cached_property
    def _branches(self) -> list[tuple[Link, Outline]]:
        return [(link, outline) for link in self.options for outline in link.wire.outlines()]

    def links(self) -> list[Link]:
        return self.options

    def outlines(self) -> list[Outline]:
        return [outline for wire in self.parts() for outline in wire.outlines()]

    def encode(self, value: Json, run: Conversion) -> Json:
        misfits: list[tuple[Misfit, Link]] = []
        for link in self.options:
            try:
                return run.trial(link, value)
            except Misfit as misfit:
                misfits.append((misfit, link))
        # The branch that was meant has the value's tags, and got furthest into it.
        meant = {link for link, outline in self._branches if outline.resembles(value)}
        closest, link = max(misfits, key=lambda pair: (pair[1] in meant, len(pair[0].path)))
        if run.strict:
            raise closest
        return run.encode(link, value)

    def restore(self, wire: Json, run: Conversion) -> Json:
        return self._read(wire, run)[1]

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        return self._read(wire, run)[0].trace(wire, path, run)

    def _read(self, wire: Json, run: Conversion) -> tuple[Link, Json]:
        """The branch that a wire value belongs to, and what it stands for there."""
        links = {link: None for link, outline in self._branches if outline.matches(wire)}
        # A faulty value still goes to the one branch that it resembles, so that gate 2 can name its fault.
        links = links or {link: None for link, outline in self._branches if outline.resembles(wire)}
        if not links:
            raise Misfit("This fits no branch of the wire schema.")
        readings, misfits = [], []
        # Only keep_shape leaves branches that look alike. A reading then counts if it fits its own.
        look_alike = len(links) > 1 and any(link.wire.needs_restore for link in links)
        for link in links:
            try:
                reading = run.reading(link, wire)
                if look_alike:
                    run.trial(link, reading)
                readings.append((link, reading))
            except Misfit as misfit:
                misfits.append(misfit)
        if not readings:
            raise misfits[0]
        first, *others = readings
        if any(identity(other) != identity(first[1]) for _, other in others):
            raise Misfit("This fits several branches of the wire schema, which read it differently.")
        return first


def admits_null(wire: Wire) -> bool:
    return is_null(wire) or (isinstance(wire, UnionWire) and any(map(admits_null, wire.parts())))


def all_but_null(union: Wire) -> Wire | None:
    """The other branch, if this is a union of null and one branch that is never null."""
    if not isinstance(union, UnionWire) or len(union.options) != 2:
        return None
    others = [wire for wire in union.parts() if not is_null(wire)]
    return others[0] if len(others) == 1 and not admits_null(others[0]) else None
