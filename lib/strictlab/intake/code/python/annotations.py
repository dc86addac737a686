"""Types. Text in the place of a type is parsed here, so that `typing` and Pydantic never see it."""

import ast
import enum
import re
import typing
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pydantic
import typing_extensions

from strictlab.intake.code.python import library, values
from strictlab.intake.code.python.scopes import PythonScope

if TYPE_CHECKING:
    from strictlab.intake.code.python.reader import PythonReader

_PARTS_IN_A_COPY = 30
"""Pydantic hashes, names and rebuilds each copy many times over."""
_UNION: Any = typing.Union
_LITERAL: Any = typing_extensions.Literal
_ANNOTATED: Any = typing.Annotated
_CALLABLES = (library.NAMES["typing.Callable"], library.NAMES["collections.abc.Callable"])


def as_type(reader: "PythonReader", value: Any, node: ast.expr, scope: PythonScope) -> Any:
    with reader.source.blaming(node):
        if isinstance(value, str):
            return reader.type(reader.source.annotation(value, node), scope)
    if value is None:
        return type(None)
    if not library.is_type(value):
        raise reader.source.error(node, f"{reader.source.quote(node)} is not a type.")
    return value


def either(reader: "PythonReader", node: ast.BinOp, scope: PythonScope) -> Any:
    """`a | b | c`, read in a loop because a long union is a deep tree."""
    parts: list[ast.expr] = []
    rest: ast.expr = node
    while isinstance(rest, ast.BinOp) and isinstance(rest.op, ast.BitOr):
        parts.append(rest.right)
        rest = rest.left
    parts = [rest, *reversed(parts)]
    found = [reader.value(part, scope) for part in parts]
    if all(isinstance(each, dict) for each in found):
        return {key: value for each in found for key, value in each.items()}
    if all(isinstance(each, (re.RegexFlag, enum.Flag)) for each in found):
        flags = found[0]
        for each in found:
            flags |= each
        return flags
    return _UNION[tuple(as_type(reader, each, part, scope) for each, part in zip(found, parts, strict=True))]


def subscript(reader: "PythonReader", node: ast.Subscript, scope: PythonScope) -> Any:
    owner = reader.owner
    origin = reader.value(node.value, scope)
    if isinstance(origin, (dict, list, tuple, str, enum.EnumType)):
        container: Any = origin
        return container[reader.value(node.slice, scope)]
    origin = as_type(reader, origin, node.value, scope)
    if origin in _CALLABLES:
        return origin
    size, variables = owner.size, owner.variables
    given = reader.value(node.slice, scope)
    parts = given if isinstance(given, tuple) else (given,)
    places = _places(node.slice, len(parts))
    if origin is _LITERAL:
        return _LITERAL[tuple(_literal(reader, each, place) for each, place in zip(parts, places, strict=True))]
    if origin is _ANNOTATED:
        return _annotated(reader, as_type(reader, parts[0], places[0], scope), parts[1:], node)
    types = tuple(
        each if each is ... else as_type(reader, each, place, scope) for each, place in zip(parts, places, strict=True)
    )
    if _parses_its_keys(origin, types[0] if types else str):
        reader.note_hidden(f"the keys of {reader.source.short(node)}", node)
    _pay_for_filling(reader, origin, types, node, owner.size - size, owner.variables - variables)
    return origin[types[0] if len(types) == 1 else types]


def _parses_its_keys(origin: Any, key: Any) -> bool:
    """JSON's keys are text, and the export of a `dict[int, str]` allows any."""
    container = typing.get_origin(origin) or origin
    kind = typing.get_args(key)[0] if typing.get_origin(key) is _ANNOTATED else key
    is_text = not isinstance(kind, type) or kind in (Any, object) or issubclass(kind, (str, enum.Enum))
    return isinstance(container, type) and issubclass(container, Mapping) and not is_text


def _places(node: ast.expr, amount: int) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) and len(node.elts) == amount else [node] * amount


def _literal(reader: "PythonReader", value: Any, node: ast.expr) -> Any:
    is_nested = typing.get_origin(value) is _LITERAL or isinstance(value, typing_extensions.TypeAliasType)
    if is_nested or isinstance(value, (str, bytes, int, float, enum.Enum, type(None))):
        return value
    raise reader.source.error(node, f"{reader.source.quote(node)} cannot be a value of a Literal.")


def _annotated(reader: "PythonReader", inner: Any, notes: tuple[Any, ...], node: ast.expr) -> Any:
    """Pydantic takes no notice of plain data among the notes."""
    values.checked(reader, notes, node)
    kept = [each for each in notes if not isinstance(each, (str, int, float, list, tuple, dict, type(None)))]
    return _ANNOTATED[(inner, *kept)] if kept else inner


def _pay_for_filling(
    reader: "PythonReader", origin: Any, types: tuple[Any, ...], node: ast.Subscript, size: int, variables: int
) -> None:
    """A generic holds a copy of its arguments for each type variable in it, so a chain of them can double."""
    bindings = [reader.owners[origin]] if isinstance(origin, type) and origin in reader.owners else []
    if not bindings and isinstance(node.value, ast.Name):
        bindings = [each for each in reader.owner.uses if each.value is origin]
    if not bindings:
        return
    generic = bindings[0]
    is_wrapped = variables > sum(isinstance(each, typing.TypeVar) for each in types)
    if is_wrapped and any(each.is_recursive for each in generic.closure()):
        reason = "A recursive generic is read only when its type variables are passed on as they are."
        raise reader.source.error(node, reason)
    copies = max(generic.variables - _declared(origin), 1)
    reader.grow(generic.size + copies * size * _PARTS_IN_A_COPY)
    reader.owner.variables += (copies - 1) * variables


def _declared(origin: Any) -> int:
    if isinstance(origin, type) and issubclass(origin, pydantic.BaseModel) and typing.Generic in origin.__bases__:
        return len(origin.__pydantic_generic_metadata__["parameters"])
    return 0
