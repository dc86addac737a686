"""A Python type as a schema: whatever Pydantic's TypeAdapter takes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, clip, members_of, to_json
from strictlab.schema.core import Part
from strictlab.schema.nodes import nodes_of

_DECIMAL_MARK = "x-strictlab-decimal"
_PARSED_MARK = "x-strictlab-parsed"
_PARSED_TYPES = frozenset(["date", "time", "datetime", "timedelta", "uuid", "url", "multi-host-url"])
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?"
_WITHOUT_AN_OFFSET = {"time": f"^{_CLOCK}$", "datetime": f"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}T{_CLOCK}$"}


class Export(NamedTuple):
    adapter: TypeAdapter[Any]
    schema: dict[str, Any]
    decimal_texts: frozenset[str]
    left_to_class: frozenset[str]


class FiniteDefaults(GenerateJsonSchema):
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """JSON has no infinity, which is a common default for a limit."""
        exported = super().default_schema(schema)
        try:
            to_json(exported.get("default"))
        except ValueError:
            del exported["default"]
        return exported


class _Marking(FiniteDefaults):
    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        """Pydantic writes a Decimal as a number or a string, and only the number gets the bounds."""
        exported = super().decimal_schema(schema)
        for branch in exported.get("anyOf", ()):
            if branch.get("type") == "string":
                branch[_DECIMAL_MARK] = True
        return exported

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        """A format is only the nearest name for what a type parses: `time` needs an offset, and the type does not."""
        exported = super().generate_inner(schema)
        if "format" not in exported or not _parses_text(schema):
            return exported
        if schema.get("tz_constraint") == "naive":
            del exported["format"]
            return exported | {"pattern": _WITHOUT_AN_OFFSET[schema["type"]], _PARSED_MARK: "pattern"}
        return exported | {_PARSED_MARK: "format"}


def _parses_text(part: Part) -> bool:
    """Whether this is one of Pydantic's own types. A format that the user wrote on a `str` has no other judge."""
    writers = part.get("metadata", {}).get("pydantic_js_functions", ())
    modules = {getattr(writer, "__module__", "") for writer in writers} - {"pydantic.main"}
    return part["type"] in _PARSED_TYPES or any(module.startswith("pydantic.") for module in modules)


def export(annotation: Any) -> Export:
    """Pydantic's own schema, corrected where no value of the type could fit it."""
    # The caller's own hooks run in here, and can raise anything.
    try:
        adapter = annotation if isinstance(annotation, TypeAdapter) else TypeAdapter(annotation)
        is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
        write = annotation.model_json_schema if is_model else adapter.json_schema
        schema = write(schema_generator=_Marking)
        _write_keys_as_text(schema)
    except Exception as error:
        cause = clip(str(error).partition("\n")[0], 200)
        raise InputError(f"Pydantic cannot make a schema of {clip(repr(annotation))}: {cause}") from error
    decimal_texts = frozenset(at for at, _ in _take_marks(schema, "", _DECIMAL_MARK))
    left_to_class = frozenset(pointers.child(at, keyword) for at, keyword in _take_marks(schema, "", _PARSED_MARK))
    return Export(adapter, schema, decimal_texts, left_to_class)


def _write_keys_as_text(schema: dict[str, Any]) -> None:
    """A key is always text, but Pydantic describes that of a `dict[IntEnum, int]` as a number."""
    nodes = nodes_of(schema)
    for node in nodes.values():
        keys = nodes.get(node.keywords.get("propertyNames", {}).get("$ref", "#-")[1:])
        if keys is None or keys.types == ["string"]:
            continue
        del node.keywords["propertyNames"]
        if keys.literals:
            texts = [each if isinstance(each, str) else to_json(each) for each in keys.literals]
            node.keywords["propertyNames"] = {"enum": texts}


def _take_marks(value: Json, pointer: str, mark: str) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict) and mark in value:
        yield pointer, value.pop(mark)
    for key, inner in members_of(value):
        yield from _take_marks(inner, pointers.child(pointer, key), mark)
