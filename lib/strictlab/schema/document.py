"""Load a schema: copy it, find its draft, link its references and prove that it is valid."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import jiter
from jsonschema_rs import ReferencingError

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import depth_of, kind_of, plain
from strictlab.schema import references
from strictlab.schema.drafts import Draft, draft_of
from strictlab.schema.graphs import Search
from strictlab.schema.nodes import Node, Schema
from strictlab.schema.validation import Validator


class PydanticModel(Protocol):
    def model_json_schema(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False)
class Document:
    """A valid schema. `standard` is the text as written, with OpenAPI's spellings made standard."""

    text: bytes
    standard: Schema
    draft: Draft
    nodes: dict[str, Node]
    has_references: bool
    validator: Validator

    @property
    def root(self) -> Node:
        return self.nodes[""]

    @cached_property
    def reach(self) -> Search[Node]:
        return Search([self.root], references.successors)

    def written(self) -> Schema:
        """A fresh copy of the schema as it was given."""
        return _copy(self.text, exact=True)


SchemaLike: TypeAlias = Schema | PydanticModel | Document


def load(schema: SchemaLike) -> Document:
    """Without a `$schema`, a schema is read as the newest draft that accepts it."""
    if isinstance(schema, Document):
        return schema
    text, has_decimals = _serialise(schema)
    standard = _copy(text, exact=has_decimals)
    if text.count(b"{") + text.count(b"[") > limits.NESTING.maximum:
        limits.NESTING.enforce(depth_of(standard))
    nodes: dict[str, Node] = {}
    root = Node(standard, "", nodes)
    declared = draft_of(root.keywords.get("$schema"))
    if "$schema" in root.keywords:
        root.written = dict(root.written)
        root.keywords["$schema"] = declared.uri if declared else ""
        if not declared:
            del root.keywords["$schema"]
    faults: list[tuple[Draft, Exception]] = []
    for draft in [declared] if declared else Draft:
        try:
            has_references = references.link(nodes, draft)
            validator = Validator(standard, draft)
        except (ValueError, ReferencingError) as error:
            faults.append((draft, error))
            continue
        document = Document(text, standard, draft, nodes, has_references, validator)
        if has_references:
            references.enforce_limits(document.reach)
        return document
    # Imported late: its metaschemas take longer to load than a whole check of a good schema.
    from strictlab.schema.faults import explain

    fault = explain(standard, nodes.values(), faults)
    if fault.pointer:
        fault.pointer = pointers.nearest(_copy(text, exact=False), fault.pointer)
    raise fault


def _serialise(schema: object) -> tuple[bytes, bool]:
    """The schema's JSON text, and whether it may hold a number that a float cannot."""
    if hasattr(schema, "model_json_schema"):
        schema = schema.model_json_schema()
    if not isinstance(schema, (dict, bool)):
        remedy = "Use read_schemas to read one from text." if isinstance(schema, str) else ""
        raise InputError(f"A schema is an object or a boolean, but this is of type {kind_of(schema)}.", remedy)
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
