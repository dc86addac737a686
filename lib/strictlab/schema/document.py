"""Load a schema: copy it, find its draft, link its references and prove that it is valid."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import jiter
from jsonschema_rs import ReferencingError

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import depth_of, kind_of, plain
from strictlab.schema import references
from strictlab.schema.drafts import Draft, draft_of
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.ignored import Ignored, all_ignored, switched_off
from strictlab.schema.nodes import Node, Schema, nodes_of
from strictlab.schema.validation import Validator, is_a_schema, search

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_MAX_LISTED = 8
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Document:
    """A valid schema. `standard` is the text as written, with other spellings made standard."""

    text: bytes
    standard: Schema
    draft: Draft
    nodes: dict[str, Node]
    has_references: bool
    adapter: "TypeAdapter[Any] | None" = None
    """The Python type that the schema was made from, if it was."""
    decimal_texts: frozenset[str] = frozenset()
    """The pointers of the branches that are one of that type's Decimals, written as a string."""
    left_to_class: frozenset[str] = frozenset()
    """The pointers of the keywords that only hint at what that type parses. `validator` skips them."""
    unchecked: tuple[str, ...] = ()
    code: str = ""
    """The validators of the source code that it was read from, which are never run, and that code."""

    @property
    def root(self) -> Node:
        return self.nodes[""]

    @cached_property
    def validator(self) -> Validator:
        schema = _without(self.written(), self.left_to_class) if self.left_to_class else self.standard
        return Validator(schema, self.draft)

    @cached_property
    def reach(self) -> DepthFirst[Node]:
        return DepthFirst([self.root], references.successors)

    @property
    def warnings(self) -> list[str]:
        """The keywords that have no effect. A class enforces what its schema only hints at, and so has none."""
        ignored = [] if self.adapter else [each.sentence for each in all_ignored(self.reach.edges, self.draft)]
        return [*ignored, self.caveat] if self.unchecked else ignored

    @property
    def caveat(self) -> str:
        """What a pass does not vouch for."""
        listed = "; ".join(self.unchecked[:_MAX_LISTED])
        more = f"; and {len(self.unchecked) - _MAX_LISTED:,} more" if len(self.unchecked) > _MAX_LISTED else ""
        return f"Not checked here, since source is never run: {listed}{more}." if listed else ""

    @cached_property
    def _results(self) -> dict[object, Any]:
        return {}

    def once(self, work: Callable[["Document"], _Result]) -> _Result:
        """What a function makes of this document, shared by all who ask. None of them may change it."""
        if work not in self._results:
            self._results[work] = work(self)
        result: _Result = self._results[work]
        return result

    def written(self) -> Schema:
        """A fresh copy of the schema as it was given."""
        return _copy(self.text, exact=True)


SchemaLike: TypeAlias = Any
"""A JSON Schema as a dict or a boolean, whatever Pydantic's TypeAdapter takes, or a Document."""


def load(schema: SchemaLike) -> Document:
    if isinstance(schema, Document):
        return schema
    if isinstance(schema, (dict, bool)):
        return _load_json(schema)
    if kind_of(schema) != "unknown":
        remedy = "Use read_schemas to read one from text." if isinstance(schema, str) else ""
        raise InputError(f"A schema is an object, a boolean or a class, but this is of type {kind_of(schema)}.", remedy)
    # Imported late: Pydantic takes longer to load than a whole check.
    from strictlab.schema.classes import export

    adapter, exported, decimal_texts, left_to_class = export(schema)
    return replace(_load_json(exported), adapter=adapter, decimal_texts=decimal_texts, left_to_class=left_to_class)


def _without(schema: Schema, keywords: Collection[str]) -> Schema:
    nodes = nodes_of(schema)
    for holder, _, keyword in (pointer.rpartition("/") for pointer in keywords):
        if holder in nodes:
            nodes[holder].keywords.pop(keyword, None)
    return schema


def _load_json(schema: Schema) -> Document:
    """Without a `$schema`, a schema is read as the newest draft that accepts it and ignores none of it."""
    text, has_decimals = _serialise(schema)
    standard = _copy(text, exact=has_decimals)
    if text.count(b"{") + text.count(b"[") > limits.NESTING.maximum:
        limits.NESTING.enforce(depth_of(standard))
    nodes = nodes_of(standard)
    root = nodes[""]
    declared = draft_of(root.keywords.pop("$schema", None))
    if declared:
        root.keywords["$schema"] = declared.uri
    faults: list[tuple[Draft, Exception]] = []
    clash: Ignored | None = None
    drafts = [declared] if declared else list(Draft)
    for draft in drafts:
        try:
            document = Document(text, standard, draft, nodes, references.link(nodes, draft))
            _ = document.validator
            _check_what_the_draft_skips(nodes.values(), draft)
        except (ValueError, ReferencingError) as error:
            faults.append((draft, error))
            continue
        if not declared and (ignored := next(switched_off(nodes.values(), draft), None)):
            clash = clash or ignored
            continue
        if document.has_references:
            references.enforce_limits(document.reach)
        return document
    # Imported late: its metaschemas take longer to load than a whole check of a good schema.
    from strictlab.schema.faults import why_invalid

    fault = why_invalid(standard, nodes.values(), faults, clash)
    if fault.pointer:
        fault.pointer = pointers.nearest(_copy(text, exact=False), fault.pointer)
    raise fault


def made_document(schema: dict[str, Any]) -> Document:
    """A schema that Strictlab wrote, and so need not prove valid."""
    standard = plain(schema)
    nodes = nodes_of(standard)
    return Document(jiter.to_json(schema), standard, Draft.V2020, nodes, references.link(nodes, Draft.V2020))


def _check_what_the_draft_skips(nodes: Collection[Node], draft: Draft) -> None:
    """An old draft's metaschema does not look under newer keywords, but we and the vendors do."""
    skipped = [n for n in nodes if not draft.has(n.position) or (n.position == "$defs" and draft.ignores_ref_siblings)]
    for node in skipped:
        if not is_a_schema(node.keywords, draft):
            raise InputError(f"This is not valid JSON Schema ({draft}).", pointer=node.pointer)
    if skipped:
        for pattern in [pattern for node in nodes for pattern in node.patterns]:
            search(pattern, "")


def _serialise(schema: Schema) -> tuple[bytes, bool]:
    """The schema's JSON text, and whether it may hold a number that a float cannot."""
    try:
        text = jiter.to_json(schema, allow_inf_nan=False)
        limits.SCHEMA_SIZE.enforce(len(text))
        return text, jiter.from_json(text, catch_duplicate_keys=True) != schema
    except RecursionError:
        raise InputError(limits.NESTING.breach) from None
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"The schema holds something that is not JSON: {error}.") from None


def _copy(text: bytes, *, exact: bool) -> Schema:
    copy: Schema = plain(jiter.from_json(text, float_mode="decimal")) if exact else jiter.from_json(text)
    return copy
