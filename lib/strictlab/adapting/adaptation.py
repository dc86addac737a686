"""Adapt a schema for a target."""

from contextlib import suppress
from dataclasses import InitVar, dataclass

from strictlab import limits
from strictlab.adapting.builder import Builder
from strictlab.adapting.changes import Change, ChangeKind, unmentioned_changes
from strictlab.adapting.emitter import Emitter
from strictlab.adapting.ledger import Ledger
from strictlab.adapting.loops import open_loops
from strictlab.adapting.narrowing import narrow
from strictlab.adapting.presence import settle_presence
from strictlab.adapting.tagging import tag_lookalikes
from strictlab.codec.objects import ObjectWire
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import Conversion, Link, Misfit, Wire
from strictlab.errors import CannotAdapt, InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, to_json
from strictlab.lint.checker import faults, needs_adapting
from strictlab.lint.findings import Severity, from_fact
from strictlab.schema.collector import fewer_collections
from strictlab.schema.document import Document, SchemaLike, load, made_document
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.pruning import first_impossible
from strictlab.schema.reader import read_shapes
from strictlab.typescript.modules import schema_module
from strictlab.vendors import target_named
from strictlab.vendors.constructs import Construct
from strictlab.vendors.tables import Target

_KEEP_SHAPE = "+keep-shape"
_SERIOUSNESS = {kind: rank for rank, kind in enumerate(ChangeKind)}


@dataclass(frozen=True, eq=False)
class Adaptation:
    """`schema` is what to send. `needs_restore` says whether an answer comes back in another shape."""

    schema: dict[str, Json]
    changes: tuple[Change, ...]
    target: str
    edition: int
    """Which edition of the target's table this was made by."""
    tool: bool
    keep_shape: bool
    needs_restore: bool
    codec: InitVar[Wire | None]
    only_adds_nulls: bool = True
    """Whether an answer differs from the original shape by nothing but null for an absent field."""

    def __post_init__(self, codec: Wire | None) -> None:
        self._codec: Wire | None
        object.__setattr__(self, "_codec", codec)

    @property
    def sent_to(self) -> str:
        """The full name of this wire shape, as a log record should give it."""
        return f"{self.target}@{self.edition}{_KEEP_SHAPE if self.keep_shape else ''}"

    @property
    def size(self) -> int:
        """The length of the wire schema as compact JSON, in characters."""
        return len(to_json(self.schema))

    def encode(self, value: Json, *, strict: bool = True) -> Json:
        """A value in its wire form. Without `strict`, parts that do not fit pass through as they are."""
        if self._codec is None:
            return value
        with suppress(Misfit):
            return self._codec.encode(value, Conversion(strict=True, exact=True))
        try:
            return self._codec.encode(value, Conversion(strict=strict))
        except Misfit as misfit:
            raise InputError(misfit.reason, pointer=pointers.join(misfit.path)) from None

    def trace(self, wire: Json, pointer: str) -> str:
        """From a pointer into the value that `wire` restores to, the pointer into `wire` itself."""
        if self.restoring_codec is None:
            return pointer
        return pointers.join(self.restoring_codec.trace(wire, pointers.split(pointer), Conversion(strict=True)))

    def restore(self, wire: Json) -> Json:
        """The value that a wire value stands for. It still has to pass the original schema."""
        if self.restoring_codec is None:
            return wire
        try:
            return self.restoring_codec.restore(wire, Conversion(strict=True))
        except Misfit as misfit:
            raise InputError(misfit.reason, pointer=pointers.join(misfit.path)) from None
        except RecursionError:
            raise InputError(limits.NESTING.breach) from None

    def to_typescript(self) -> str:
        """A module with no imports, which exports `schema` and `restore`."""
        return schema_module(self.sent_to, self.schema, self.restoring_codec)

    @property
    def restoring_codec(self) -> Wire | None:
        return self._codec if self.needs_restore else None


@fewer_collections()
def adapt(schema: SchemaLike, target: str, tool: bool = False, keep_shape: bool = False) -> Adaptation:
    """With `keep_shape`, nothing is reshaped beyond null for an absent field, and each loss is listed."""
    table = target_named(target)
    wire = adapt_by(table, load(schema), tool, keep_shape)
    # An earlier edition is asked for to read stored answers, and nothing is sent.
    if table is target_named(table.name):
        vouch_for(wire, table)
    return wire


def read_sent_to(name: str) -> tuple[Target, bool]:
    """From a target's name or an adaptation's `sent_to`, the table and whether the shape was kept."""
    return target_named(name.removesuffix(_KEEP_SHAPE)), name.endswith(_KEEP_SHAPE)


def adapt_by(table: Target, document: Document, tool: bool, keep_shape: bool = False) -> Adaptation:
    shape = read_shapes(document)
    narrowed = narrow(shape, document) if table.edition > 1 else []
    if not narrowed and not needs_adapting(document, table, tool) and isinstance(written := document.written(), dict):
        return Adaptation(written, (), table.name, table.edition, tool, keep_shape, False, None)
    if shape.shape.rank is None:
        remedy = "Look for bounds, types or enums that contradict each other, or a loop with no way out."
        raise CannotAdapt("No value fits this schema.", remedy, pointer=first_impossible(shape))
    ledger = Ledger(document, table, tool, keep_shape)
    root = Builder(shape, ledger, len(document.text)).build()
    graph = _finish(root, ledger)
    schema = Emitter(root, graph.edges, ledger).emit()
    changes = [*narrowed, *ledger.changes, *unmentioned_changes(document, table, ledger.mentioned, ledger.left_out)]
    if not changes:
        changes.append(Change(ChangeKind.KEPT, "", "The same schema, in the spelling that this target documents."))
    changes.sort(key=lambda change: _SERIOUSNESS[change.kind])
    settings = (table.name, table.edition, tool, keep_shape)
    return Adaptation(schema, tuple(changes), *settings, root.wire.needs_restore, root.wire, ledger.only_adds_nulls)


def vouch_for(wire: Adaptation, table: Target) -> None:
    """A table can mind something that the compiler has no way round. What it is known to refuse is never handed out."""
    if not wire.changes:
        return
    for fault in faults(made_document(wire.schema), table, wire.tool):
        finding = from_fact(*fault, table)
        if finding.severity is Severity.ERROR:
            raise CannotAdapt(f"No form was found that avoids this: {finding.message}", finding.fix)


def _finish(root: Link, ledger: Ledger) -> DepthFirst[Wire]:
    """The steps that need the whole graph: budgets, loops, which wires restore, and tags."""
    settle_presence([wire for wire in _breadth_first(root.wire) if isinstance(wire, ObjectWire)], ledger)
    if ledger.minds(Construct.REQUIRED_LOOP):
        open_loops(_breadth_first(root.wire), ledger)
    graph = DepthFirst([root.wire], Wire.parts)
    for wire in graph.leading_to(wire for wire in graph.edges if wire.reshapes()):
        wire.needs_restore = True
    for wire in graph.finished:
        if wire.needs_restore and isinstance(wire, UnionWire):
            tag_lookalikes(wire, ledger)
    return graph


def _breadth_first(root: Wire) -> list[Wire]:
    order, seen = [root], {root}
    for wire in order:
        for part in wire.parts():
            if part not in seen:
                seen.add(part)
                order.append(part)
    return order
