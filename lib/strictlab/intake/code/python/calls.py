"""Calls. Only those on the allowed list are made, and functions of the source are never among them."""

import ast
import enum
import re
import typing
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

import pydantic
import typing_extensions

from strictlab.intake.code.python import annotations, classes, library, settings, values
from strictlab.intake.code.python.building import Body
from strictlab.intake.code.python.scopes import Argument, PythonScope
from strictlab.intake.code.python.source import given_as

if TYPE_CHECKING:
    from strictlab.intake.code.python.reader import PythonReader

_BOUNDS = {
    "Gt": ["gt"],
    "Ge": ["ge"],
    "Lt": ["lt"],
    "Le": ["le"],
    "MultipleOf": ["multiple_of"],
    "MinLen": ["min_length"],
    "MaxLen": ["max_length"],
    "Len": ["min_length", "max_length"],
    "Field": ["default"],
}
_TAKE_A_TYPE = (pydantic.conlist, pydantic.conset, pydantic.confrozenset)
_VALIDATORS = ("AfterValidator", "BeforeValidator", "PlainValidator", "WrapValidator", "Predicate")


class Adapted(NamedTuple):
    """What `TypeAdapter(...)` was given."""

    annotation: Any


def call(reader: "PythonReader", node: ast.Call, scope: PythonScope) -> Any:
    if isinstance(node.func, ast.Attribute):
        holder = reader.value(node.func.value, scope)
        if isinstance(holder, str) and node.func.attr == "format":
            return values.formatted_text(reader, holder, node, scope)
        if values.has_method(holder, node.func.attr) and not node.keywords:
            return values.method(reader, holder, node.func.attr, values.items(reader, node.args, scope), node)
        function = values.attribute(reader, holder, node.func, scope)
    else:
        function = reader.value(node.func, scope)
    for name, special in _SPECIAL.items():
        if function is library.NAMES[name]:
            return special(reader, node, scope, function)
    if isinstance(function, enum.EnumType):
        return _enum(reader, node, scope, function)
    if isinstance(function, type) and function in reader.owners and issubclass(function, pydantic.BaseModel):
        return _instance(reader, node, scope, function)
    if not library.is_callable(function):
        raise reader.source.computed(node)
    return _plain_call(reader, node, scope, function)


def _plain_call(reader: "PythonReader", node: ast.Call, scope: PythonScope, function: Any) -> Any:
    given = [values.checked(reader, each, node) for each in values.items(reader, node.args, scope)]
    named = settings.keywords(reader, node.keywords, scope)
    for name, value, place in zip(_BOUNDS.get(function.__name__, ()), given, node.args, strict=False):
        reader.arguments.append(Argument(name, value, place))
    if function in _TAKE_A_TYPE:
        item = given.pop(0) if given else named.pop("item_type")
        given.insert(0, annotations.as_type(reader, item, node, scope))
    elif function in (list, tuple, dict) and given:
        values.sequence(reader, given[0], node)
    elif function in (str, int):
        values.printable(reader, given, node)
    if "key" in named and function in (sorted, min, max):
        raise reader.source.computed(node)
    if function is re.compile:
        reader.owner.runs_code = True
    result = function(*given, **named)
    if isinstance(result, Decimal) and abs(result.adjusted()) > 1000:
        raise reader.source.error(node, "This number is too large to work out.")
    return values.measured(reader, result)


def _given(node: ast.Call, position: int, name: str) -> ast.expr:
    found = [*node.args[position : position + 1], *given_as(node, name)]
    if not found:
        raise TypeError(f"the argument `{name}` is missing")
    return found[0]


def _validator(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    reader.note_unchecked(reader.source.short(node), node)
    given = [reader.type(each, scope) for each in node.args[1:]]
    function = settings.wrapping_stand_in if kind is pydantic.WrapValidator else settings.stand_in
    return kind(function, *given, **settings.input_type(reader, node, scope))


def _serializer(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    """It has no part in the schema of what a model takes."""
    reader.owner.runs_code = True
    return None


def _discriminator(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    chooser = _given(node, 0, "discriminator")
    value = reader.value(chooser, scope)
    if isinstance(value, str):
        return kind(value)
    reader.note_unchecked(reader.source.short(node), node)
    return kind(settings.stand_in)


def _type_variable(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    bounds = [reader.annotation(each, scope) for each in node.args[1:]]
    typed = [each for each in node.keywords if each.arg in ("bound", "default") and not _is_unbound(each)]
    named = {str(each.arg): reader.annotation(each.value, scope) for each in typed}
    return kind(_name(reader, node, scope), *bounds, **named)


def _is_unbound(node: ast.keyword) -> bool:
    return node.arg == "bound" and settings.is_none(node.value)


def _name(reader: "PythonReader", node: ast.Call, scope: PythonScope) -> str:
    name = reader.value(_given(node, 0, "name"), scope)
    if not isinstance(name, str):
        raise TypeError("the first argument must be a name")
    return name


def _new_type(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    return kind(_name(reader, node, scope), reader.type(_given(node, 1, "tp"), scope))


def named_alias(reader: "PythonReader", name: str, node: ast.expr, scope: PythonScope, variables: Any = ()) -> Any:
    make: Any = typing_extensions.TypeAliasType
    return make(name, reader.annotation(node, scope), type_params=variables)


def _alias(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    found = [reader.value(each, scope) for each in given_as(node, "type_params")]
    return named_alias(reader, _name(reader, node, scope), _given(node, 1, "value"), scope, *found)


def _config(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    found = dict(*values.items(reader, node.args, scope))
    for each in node.keywords:
        if each.arg is None:
            found |= reader.value(each.value, scope)
        else:
            found |= settings.entry(reader, each.arg, each.value, scope)
            reader.arguments.append(Argument(each.arg, None, each))
    return found


def _adapter(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    if given_as(node, "config"):
        raise reader.source.error(node, "The config of a TypeAdapter is not read.", "Put it on the class.")
    return Adapted(reader.type(_given(node, 0, "type"), scope))


def _range(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    numbers = range(*values.items(reader, node.args, scope))
    reader.grow(len(numbers))
    return list(numbers)


def _enum(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    given = values.checked(reader, values.items(reader, node.args, scope), node)
    if len(given) == 1:
        return kind(given[0])
    name, members = given
    if isinstance(members, str):
        members = members.replace(",", " ").split()
    pairs = members.items() if isinstance(members, dict) else values.sequence(reader, members, node)
    mixins = [reader.type(each, scope) for each in given_as(node, "type")]
    body = Body(node, name, [*mixins, kind])
    if given_as(node, "start"):
        raise reader.source.computed(node)
    body.members = dict((each, enum.auto()) if isinstance(each, str) else each for each in pairs)
    return classes.finish(reader, body)


def _instance(reader: "PythonReader", node: ast.Call, scope: PythonScope, model: Any) -> Any:
    """A model as a default."""
    parts = reader.owners[model].closure()
    is_unpacked = any(each.arg is None for each in node.keywords)
    if is_unpacked or any(each.runs_code or each.is_recursive for each in parts):
        raise reader.source.computed(node)
    reader.grow(sum(each.size for each in parts))
    given = values.checked(reader, values.items(reader, node.args, scope), node)
    return model(*given, **{str(each.arg): values.data(reader, each.value, scope) for each in node.keywords})


def _created_model(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    body = Body(node, _name(reader, node, scope), [pydantic.BaseModel])
    for each in node.keywords:
        if each.arg == "__base__":
            bases = reader.value(each.value, scope) or pydantic.BaseModel
            body.bases = list(bases) if isinstance(bases, tuple) else [bases]
        elif each.arg == "__doc__":
            body.doc = values.data(reader, each.value, scope)
        elif each.arg == "__config__":
            body.config = settings.config(reader, reader.value(each.value, scope) or {}, each.value)
        elif each.arg is None or (each.arg.startswith("__") and each.arg != "__module__"):
            raise reader.source.computed(each)
        elif each.arg != "__module__":
            parts = each.value.elts if isinstance(each.value, ast.Tuple) else [each.value]
            classes.add_field(reader, body, each.arg, each, scope, *parts)
    return classes.finish(reader, body)


def _typed_dict(reader: "PythonReader", node: ast.Call, scope: PythonScope, kind: Any) -> Any:
    body = Body(node, _name(reader, node, scope), [kind])
    fields = _given(node, 1, "fields")
    if not isinstance(fields, ast.Dict):
        raise reader.source.computed(fields)
    for key, annotation in zip(fields.keys, fields.values, strict=True):
        if key is None:
            raise reader.source.computed(annotation)
        classes.add_field(reader, body, reader.value(key, scope), key, scope, annotation)
    classes.add_keywords(reader, body, node.keywords, scope)
    return classes.finish(reader, body)


_SPECIAL: dict[str, Callable[["PythonReader", ast.Call, PythonScope, Any], Any]] = {
    **{library.usual_home(name): _validator for name in _VALIDATORS},
    "pydantic.PlainSerializer": _serializer,
    "pydantic.WrapSerializer": _serializer,
    "pydantic.Discriminator": _discriminator,
    "pydantic.ConfigDict": _config,
    "pydantic.TypeAdapter": _adapter,
    "pydantic.create_model": _created_model,
    "typing.TypedDict": _typed_dict,
    "typing.TypeVar": _type_variable,
    "typing.NewType": _new_type,
    "typing.TypeAliasType": _alias,
    "typing.get_args": lambda reader, node, scope, _: typing.get_args(reader.type(_given(node, 0, "tp"), scope)),
    "typing.cast": lambda reader, node, scope, _: reader.value(_given(node, 1, "val"), scope),
    "builtins.range": _range,
}
