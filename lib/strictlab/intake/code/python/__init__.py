"""Pydantic source. Its classes are rebuilt from an allowed list of types, and Pydantic writes their schemas."""

import ast
import builtins
import json
import typing
import warnings
from collections.abc import Iterator
from typing import Any

import pydantic

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code.declarations import SourceDeclaration, in_line_order
from strictlab.intake.code.python.calls import Adapted
from strictlab.intake.code.python.classes import DATACLASSES
from strictlab.intake.code.python.places import SourceSpans
from strictlab.intake.code.python.reader import PythonReader
from strictlab.intake.code.python.scopes import FUNCTIONS, PythonBinding
from strictlab.intake.code.python.source import PythonSource, as_call, given_as
from strictlab.jsondata.values import depth_of
from strictlab.schema.classes import FiniteDefaults

_MODEL_BASES = ("pydantic.BaseModel", "pydantic.RootModel", "pydantic.GenericModel", "typing.TypedDict")
_MAKERS = ("pydantic.create_model", "pydantic.TypeAdapter", "typing.TypedDict")
_TOOL_DECORATORS = ("tool", "tool_plain", "function_tool", "beta_tool", "beta_async_tool")
_OTHER_BASES = ("builtins.", "typing.", "enum.", "abc.", "collections.")


def read(text: str) -> list[SourceDeclaration]:
    """Each model, TypedDict, dataclass and TypeAdapter, in source order."""
    # `typing` takes `Literal["a", "b"]` for `Literal["b", "a"]`, so an earlier text could set the order in this one.
    for clear in getattr(typing, "_cleanups", ()):
        clear()
    with warnings.catch_warnings(action="ignore"):
        source = PythonSource(text)
        try:
            reader = PythonReader(source)
        except RecursionError:
            raise InputError(limits.NESTING.breach, line=1, column=1) from None
        offered: dict[PythonBinding, None] = {}
        for binding in reader.names.bindings:
            if _is_offered(reader, binding, offered):
                offered[binding] = None
                reader.build(binding)
        used = _used(list(offered))
        declarations = [_declare(reader, binding, binding in used) for binding in offered]
    declarations += _function_tools(reader)
    return sorted(declarations, key=lambda each: each.span.start)


def _function_tools(reader: PythonReader) -> Iterator[SourceDeclaration]:
    """Each framework writes these differently. They are named, so that nobody takes them for checked."""
    for node in (each.node for each in reader.names.bindings):
        if isinstance(node, FUNCTIONS) and any(map(_makes_a_tool, node.decorator_list)):
            reason = f"`{node.name}` is a tool made from a function, so only its framework knows its schema."
            error = reader.source.error(
                node, reason, "Paste the tool list that it exports, or a class of its arguments."
            )
            yield SourceDeclaration(node.name, reader.source.span(node), error, is_tool=True)


def _makes_a_tool(decorator: ast.expr) -> bool:
    call = as_call(decorator)
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    return name in _TOOL_DECORATORS and not given_as(call, "args_schema")


def _is_offered(reader: PythonReader, binding: PythonBinding, offered: dict[PythonBinding, None]) -> bool:
    node, scope = binding.node, binding.scope
    if not isinstance(node, ast.ClassDef):
        value = binding.expression
        return isinstance(value, ast.Call) and reader.known_name(value.func, scope) in _MAKERS
    if any(reader.known_name(as_call(each).func, scope) in DATACLASSES for each in node.decorator_list):
        return True
    has_fields = any(isinstance(each, ast.AnnAssign) for each in node.body)
    for base in node.bases:
        head = base.value if isinstance(base, ast.Subscript) else base
        name = reader.known_name(head, scope)
        found = scope.find(head.id, head) if isinstance(head, ast.Name) else []
        if name in _MODEL_BASES or any(each in offered for each in found):
            return True
        is_builtin = isinstance(head, ast.Name) and not found and hasattr(builtins, head.id)
        is_plain = any(isinstance(each.node, ast.ClassDef) and each.node.lineno < node.lineno for each in found)
        # A base that is not known may well be a model.
        if has_fields and not (is_builtin or is_plain or name.startswith(_OTHER_BASES)):
            return True
    return False


def _used(offered: list[PythonBinding]) -> set[PythonBinding]:
    """Those that an offered one is built from. Of classes that only need each other, the last is not used."""
    used: set[PythonBinding] = set()
    for binding in reversed(offered):
        if binding not in used:
            used.update(binding.closure()[1:])
    return used


def _declare(reader: PythonReader, binding: PythonBinding, is_used: bool) -> SourceDeclaration:
    source = reader.source
    span = source.span(binding.node)
    try:
        with source.blaming(binding.node):
            if binding.error is not None:
                raise binding.error
            reader.spend(1)
            parts = binding.closure()
            schema = _export(reader, parts)
            places = SourceSpans(source, binding, parts, schema)
    except InputError as error:
        return SourceDeclaration(binding.name, span, error.with_traceback(None), is_used=is_used)
    unchecked = in_line_order([*places.hidden, *(each for part in parts for each in part.unchecked)])
    return SourceDeclaration(binding.name, span, schema, places.spans, unchecked, is_used=is_used)


def _export(reader: PythonReader, parts: list[PythonBinding]) -> dict[str, Any]:
    for part in parts:
        if part.error is not None:
            raise part.error
    reader.spend(sum(part.size for part in parts))
    value = parts[0].value
    adapter = pydantic.TypeAdapter(value.annotation if isinstance(value, Adapted) else value)
    adapter.rebuild(_types_namespace=reader.namespace)
    reader.encoders_needed.clear()
    schema = adapter.json_schema(schema_generator=FiniteDefaults)
    if reader.encoders_needed:
        reason = "A default goes through `json_encoders`, so it cannot be known without running the code."
        raise reader.source.error(reader.encoders_needed[0], reason)
    limits.NESTING.enforce(depth_of(schema))
    try:
        text = json.dumps(schema, allow_nan=False)
    except ValueError:
        raise InputError("The schema holds a number that JSON cannot, such as infinity.", "Use None.") from None
    limits.SCHEMA_SIZE.enforce(len(text))
    plain: dict[str, Any] = json.loads(text)
    return plain
