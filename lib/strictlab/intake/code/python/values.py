"""Constants, and the little arithmetic and text work that people do on them."""

import ast
import datetime
import enum
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from strictlab import limits
from strictlab.intake.code.python import library
from strictlab.intake.code.python.scopes import PythonScope

if TYPE_CHECKING:
    from strictlab.intake.code.python.reader import PythonReader

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}
_SIGNS: dict[type, Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_}
_TEXT_METHODS = frozenset(
    "strip lstrip rstrip lower upper title capitalize split splitlines replace join removeprefix removesuffix".split()
)
_PRINTABLE = (str, int, float, Decimal, enum.Enum, datetime.date, type(None))
_PRINTING_METHODS = frozenset(["__str__", "__repr__", "__format__", "__int__"])
_CHARACTERS_IN_A_PART = 100
_BITS = 1024


class PythonFunction:
    """A function of the source. One that only returns an expression of its argument can name aliases and titles."""

    def __init__(
        self, reader: "PythonReader", node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef, scope: PythonScope
    ):
        self.reader, self.node, self.scope, self.owner = reader, node, scope, reader.owner

    def result(self) -> ast.expr:
        node = self.node
        if isinstance(node, ast.Lambda):
            return node.body
        body = node.body[1:] if ast.get_docstring(node) else node.body
        if node.decorator_list or len(body) != 1 or not isinstance(body[0], ast.Return) or body[0].value is None:
            raise self.reader.source.computed(node)
        return body[0].value

    def as_callable(self) -> Callable[..., Any]:
        result = self.result()

        def call(*given: Any) -> Any:
            scope = self.scope
            for parameter, value in zip(self.node.args.args, given, strict=True):
                scope = scope.given(parameter.arg, value, self.node)
            with self.reader.working_on(self.owner):
                return self.reader.value(result, scope)

        return call


def evaluate(reader: "PythonReader", node: ast.expr, scope: PythonScope) -> Any:
    match node:
        case ast.Constant(value=value):
            return measured(reader, value)
        case ast.List():
            return items(reader, node.elts, scope)
        case ast.Tuple():
            return tuple(items(reader, node.elts, scope))
        case ast.Set():
            return set(items(reader, node.elts, scope))
        case ast.Dict():
            return _mapping(reader, node, scope)
        case ast.Attribute():
            return attribute(reader, reader.value(node.value, scope), node, scope)
        case ast.UnaryOp() if type(node.op) in _SIGNS:
            return _SIGNS[type(node.op)](data(reader, node.operand, scope))
        case ast.BinOp() if type(node.op) in _ARITHMETIC:
            return _arithmetic(reader, node, scope)
        case ast.JoinedStr():
            return measured(reader, "".join(reader.value(part, scope) for part in node.values))
        case ast.FormattedValue():
            return _formatted(reader, node, scope)
        case ast.Slice():
            return slice(*(part and reader.value(part, scope) for part in (node.lower, node.upper, node.step)))
        case ast.Lambda():
            return PythonFunction(reader, node, scope)
        case ast.ListComp() | ast.GeneratorExp():
            return _comprehension(reader, node, scope)
    raise reader.source.computed(node)


def measured(reader: "PythonReader", value: Any) -> Any:
    if isinstance(value, (str, bytes)):
        reader.grow(len(value) // _CHARACTERS_IN_A_PART)
    elif isinstance(value, (list, tuple, set, frozenset, dict)):
        reader.grow(len(value))
    return value


def data(reader: "PythonReader", node: ast.expr, scope: PythonScope) -> Any:
    return checked(reader, reader.value(node, scope), node)


def checked(reader: "PythonReader", value: Any, node: ast.expr) -> Any:
    """Refuses the stand-ins for functions and modules, which Pydantic would write out or leave out in silence."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, (PythonFunction, library.Module)):
            raise reader.source.computed(node)
        if isinstance(each, dict):
            waiting.extend(each.values())
        if isinstance(each, (list, tuple, set, frozenset, dict)):
            waiting.extend(each)
    return value


def sequence(reader: "PythonReader", value: Any, node: ast.expr) -> list[Any]:
    """A set is refused: its order changes from run to run."""
    if not isinstance(value, (list, tuple, dict, str, enum.EnumType)):
        raise reader.source.computed(node)
    found: list[Any] = measured(reader, list(value))
    return found


def items(reader: "PythonReader", nodes: list[ast.expr], scope: PythonScope) -> list[Any]:
    found = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            found += sequence(reader, reader.value(node.value, scope), node)
        else:
            found.append(reader.value(node, scope))
    return found


def _mapping(reader: "PythonReader", node: ast.Dict, scope: PythonScope) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            found |= reader.value(value, scope)
        else:
            found[reader.value(key, scope)] = reader.value(value, scope)
    return found


def attribute(reader: "PythonReader", holder: Any, node: ast.Attribute, scope: PythonScope) -> Any:
    name = node.attr
    if isinstance(holder, library.Module):
        return reader.imported(f"{holder.name}.{name}", node)
    if holder is datetime.datetime and name in ("datetime", "date", "time", "timedelta", "timezone", "UTC"):
        return reader.imported(f"datetime.{name}", node)
    if holder is str and name in ("lower", "upper", "title", "capitalize"):
        return getattr(str, name)
    if isinstance(holder, enum.Enum) and name in ("name", "value"):
        return measured(reader, getattr(holder, name))
    if isinstance(holder, enum.EnumType) and name in holder.__members__:
        member: enum.Enum = holder[name]
        reader.grow(len(str(member.value)) // _CHARACTERS_IN_A_PART)
        return member
    if isinstance(holder, type) and holder in reader.owners:
        bindings = reader.members_of(holder).get(name, [])
        is_field = issubclass(holder, BaseModel) and name in holder.model_fields
        if len(bindings) == 1 and not is_field:
            return reader.use(bindings[0], node)
    raise reader.source.computed(node)


def _arithmetic(reader: "PythonReader", node: ast.BinOp, scope: PythonScope) -> Any:
    left, right = data(reader, node.left, scope), data(reader, node.right, scope)
    if isinstance(node.op, ast.Add) and isinstance(left, (str, list, tuple)):
        return left + right
    if isinstance(node.op, ast.Mult) and isinstance(left, str) and isinstance(right, int):
        reader.grow(len(left) * max(right, 0) // _CHARACTERS_IN_A_PART)
        return left * right
    if isinstance(node.op, ast.Mod) and isinstance(left, str):
        _check_template(reader, left, "%", r"%(%|[sdrf]|\.\df)", right, node)
        return measured(reader, left % right)
    if not all(isinstance(each, (int, float)) for each in (left, right)):
        raise reader.source.computed(node)
    is_huge = any(isinstance(each, int) and each.bit_length() > _BITS for each in (left, right))
    if is_huge or (isinstance(node.op, (ast.Pow, ast.LShift)) and abs(right) > _BITS):
        raise reader.source.error(node, "This number is too large to work out.")
    return _ARITHMETIC[type(node.op)](left, right)


def _check_template(reader: "PythonReader", template: str, mark: str, plain: str, given: Any, node: ast.expr) -> None:
    """Any other placeholder could ask for a huge width, or reach into the attributes of a value."""
    if mark in re.sub(plain, "", template):
        raise reader.source.computed(node)
    limits.SOURCE_SIZE.enforce(template.count(mark) * len(str(printable(reader, given, node))))


def formatted_text(reader: "PythonReader", template: str, node: ast.Call, scope: PythonScope) -> Any:
    given = items(reader, node.args, scope)
    named = {each.arg or "": reader.value(each.value, scope) for each in node.keywords}
    _check_template(reader, template, "{", r"\{\{|\{\w*\}", [given, named], node)
    return measured(reader, template.format(*given, **named))


def printable(reader: "PythonReader", value: Any, node: ast.expr) -> Any:
    """A value whose text is the same in every run."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, (list, tuple, dict)):
            waiting.extend(each.items() if isinstance(each, dict) else each)
        elif not isinstance(each, _PRINTABLE) or _prints_itself(reader, type(each)):
            raise reader.source.computed(node)
    return value


def _prints_itself(reader: "PythonReader", kind: type) -> bool:
    return kind in reader.owners and not _PRINTING_METHODS.isdisjoint(reader.members_of(kind))


def _formatted(reader: "PythonReader", node: ast.FormattedValue, scope: PythonScope) -> str:
    value = printable(reader, reader.value(node.value, scope), node)
    layout = reader.value(node.format_spec, scope) if node.format_spec else ""
    if re.search(r"\d{3}", layout) or (layout and isinstance(value, Decimal)):
        raise reader.source.computed(node)
    conversions: dict[int, Callable[[Any], str]] = {ord("r"): repr, ord("s"): str, ord("a"): ascii}
    if node.conversion in conversions:
        value = conversions[node.conversion](value)
    return format(value, layout)


def _comprehension(reader: "PythonReader", node: ast.ListComp | ast.GeneratorExp, scope: PythonScope) -> list[Any]:
    loop = node.generators[0]
    if len(node.generators) > 1 or loop.ifs or not isinstance(loop.target, ast.Name):
        raise reader.source.computed(node)
    before = reader.owner.size
    given = sequence(reader, reader.value(loop.iter, scope), node)
    # Any one item may be as large as the whole list.
    size = reader.owner.size - before
    return [reader.value(node.elt, scope.given(loop.target.id, each, node, size)) for each in given]


def has_method(holder: Any, name: str) -> bool:
    if isinstance(holder, dict):
        return name in ("keys", "values", "items")
    return isinstance(holder, str) and name in _TEXT_METHODS


def method(reader: "PythonReader", holder: Any, name: str, given: list[Any], node: ast.expr) -> Any:
    if isinstance(holder, dict):
        return list(getattr(holder, name)(*given))
    if name == "join":
        limits.SOURCE_SIZE.enforce(len(holder) * len(sequence(reader, given[0], node)))
    if name == "replace":
        limits.SOURCE_SIZE.enforce(holder.count(given[0]) * len(given[1]))
    return measured(reader, getattr(str, name)(holder, *given))
