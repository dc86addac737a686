"""What of a config or a call's keywords may reach Pydantic, and what stands in for the source's functions."""

import ast
import contextlib
from typing import TYPE_CHECKING, Any

import pydantic

from strictlab.errors import InputError
from strictlab.intake.code.python import library, values
from strictlab.intake.code.python.scopes import Argument, PythonScope
from strictlab.intake.code.python.source import given_as

if TYPE_CHECKING:
    from strictlab.intake.code.python.reader import PythonReader

_SHAPING = frozenset(
    "title model_title_generator field_title_generator str_to_lower str_to_upper str_strip_whitespace str_min_length "
    "str_max_length extra populate_by_name use_enum_values arbitrary_types_allowed alias_generator allow_inf_nan "
    "json_schema_extra strict ser_json_timedelta ser_json_temporal val_temporal_unit ser_json_bytes val_json_bytes "
    "ser_json_inf_nan validate_default json_schema_mode_override coerce_numbers_to_str regex_engine "
    "use_attribute_docstrings validate_by_alias validate_by_name serialize_by_alias url_preserve_empty_path "
    "schema_generator".split()
)
"""The other keys, and those that Pydantic does not know, have no part in the export."""
_NAMING = frozenset(
    "alias_generator model_title_generator field_title_generator alias validation_alias serialization_alias".split()
)
_EMPTY = {"builtins.list": list, "builtins.dict": dict, "builtins.set": set, "builtins.tuple": tuple}
_REWRITES = ("strip_whitespace", "to_lower", "to_upper")
_STOCK = (*library.GENERATORS.values(), str.lower, str.upper, str.title, str.capitalize)


def keywords(reader: "PythonReader", nodes: list[ast.keyword], scope: PythonScope) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for node in nodes:
        if node.arg in ("default_factory", "exclude_if") and not is_none(node.value):
            found = {node.arg: _EMPTY.get(reader.known_name(node.value, scope), never_run)}
        elif node.arg is None:
            found = {**reader.value(node.value, scope)}
        else:
            found = {node.arg: reader.value(node.value, scope)}
        for name, value in found.items():
            named[name] = argument(reader, name, value, node.value)
            reader.arguments.append(Argument(name, value, node))
    return named


def is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def entry(reader: "PythonReader", name: str, node: ast.expr, scope: PythonScope) -> dict[str, Any]:
    if name == "json_encoders" and isinstance(node, ast.Dict) and all(node.keys):
        # A type that is imported cannot be that of a default which was read.
        kinds = []
        for key in filter(None, node.keys):
            with contextlib.suppress(InputError):
                kinds.append(reader.type(key, scope))
        return {name: dict.fromkeys(kinds)}
    return {name: reader.value(node, scope)} if name in _SHAPING or name == "json_encoders" else {}


def argument(reader: "PythonReader", name: str, value: Any, node: ast.expr) -> Any:
    """Pydantic calls some of what it is given."""
    if name.removeprefix("str_") in _REWRITES and value is True:
        reader.note_hidden(name, node)
    if name in _NAMING and isinstance(value, values.PythonFunction):
        return value.as_callable()
    if name == "default_factory" and value not in (None, list, dict, set, tuple):
        return never_run
    is_called = name in _NAMING or name == "json_schema_extra"
    if is_called and callable(value) and value not in _STOCK:
        raise reader.source.computed(node)
    return values.checked(reader, value, node)


def config(reader: "PythonReader", given: Any, node: ast.expr) -> dict[str, Any]:
    found = {name: argument(reader, name, value, node) for name, value in given.items() if name in _SHAPING}
    if found.get("json_schema_mode_override") == "serialization" or found.get("schema_generator"):
        raise reader.source.computed(node)
    if found.get("regex_engine") == "python-re" or given.get("json_encoders"):
        reader.owner.runs_code = True
    if given.get("json_encoders"):
        # Pydantic passes over an encoder that fails, so the refusal is kept for afterwards.
        found["json_encoders"] = dict.fromkeys(given["json_encoders"], lambda _: reader.encoders_needed.append(node))
    return found


def stand_in(value: Any) -> Any:
    """For a validator, whose presence can change the export."""
    return value


def wrapping_stand_in(value: Any, handler: Any) -> Any:
    return handler(value)


def input_type(reader: "PythonReader", node: ast.Call, scope: PythonScope) -> dict[str, Any]:
    given = given_as(node, "json_schema_input_type")
    return {"json_schema_input_type": reader.type(given[0], scope)} if given else {}


def never_run(*_: Any) -> Any:
    raise InputError("A default of this model comes from a function, so it cannot be known without running the code.")


def is_key(name: str) -> bool:
    return name in pydantic.ConfigDict.__annotations__
