"""A class statement, read into the parts that bear on its schema."""

import ast
import inspect
import itertools
from typing import TYPE_CHECKING, Any

import pydantic

from strictlab.intake.code.python import building, library, settings, values
from strictlab.intake.code.python.building import Body
from strictlab.intake.code.python.scopes import FUNCTIONS, Argument, FieldPlace, PythonScope, assigned
from strictlab.intake.code.python.source import Placed, as_call, given_as

if TYPE_CHECKING:
    from strictlab.intake.code.python.reader import PythonReader

DATACLASSES = ("dataclasses.dataclass", "pydantic.dataclasses.dataclass")
_STEPS_FOR_A_CLASS = 100
_STEPS_FOR_A_FIELD = 10
_HARMLESS = frozenset("typing.final typing.runtime_checkable enum.unique enum.verify functools.total_ordering".split())
_HOOKS = frozenset(
    "__get_pydantic_core_schema__ __get_pydantic_json_schema__ __modify_schema__ __get_validators__ model_json_schema "
    "__class_getitem__ model_parametrized_name".split()
)
_SUBCLASS_HOOKS = ("__init_subclass__", "__pydantic_init_subclass__")
_ENUM_HOOKS = ("__new__", "_generate_next_value_")
_CHECKING_METHODS = ("__init__", "__post_init__", "model_post_init", "_missing_")
_VALIDATORS = ("field_validator", "model_validator", "validator", "root_validator")
_SERIALIZERS = ("field_serializer", "model_serializer", "computed_field")


def define(reader: "PythonReader", node: ast.ClassDef, scope: PythonScope) -> Any:
    body = Body(node, node.name, [reader.type(base, scope) for base in node.bases])
    body.doc = ast.get_docstring(node, clean=False)
    for decorator in node.decorator_list:
        _add_decorator(reader, body, decorator, scope)
    inner = reader.names.bodies[node]
    for statement, following in itertools.zip_longest(node.body, node.body[1:]):
        with reader.source.blaming(statement):
            _add_statement(reader, body, statement, inner)
        if isinstance(statement, ast.AnnAssign) and (text := _text_of(following)) is not None:
            body.field_docs |= dict.fromkeys(assigned(statement), inspect.cleandoc(text))
    add_keywords(reader, body, node.keywords, scope)
    return finish(reader, body)


def finish(reader: "PythonReader", body: Body) -> Any:
    owner = reader.owner
    inherited: dict[str, FieldPlace] = {}
    for base in reversed(body.bases):
        if not library.is_type(base):
            raise TypeError("a base must be a class")
        for ancestor in reversed(getattr(getattr(base, "__origin__", base), "__mro__", ())):
            if ancestor in reader.owners:
                _check_ancestor(reader, body, ancestor)
                inherited |= reader.owners[ancestor].fields
        if base in reader.owners:
            owner.arguments[:0] = [each for each in reader.owners[base].arguments if each.name == "extra"][-1:]
    reader.spend(_STEPS_FOR_A_CLASS + _STEPS_FOR_A_FIELD * (len(inherited) + len(body.places)))
    made = building.build(body)
    owner.fields = inherited | body.places
    reader.owners[made] = owner
    return made


def _check_ancestor(reader: "PythonReader", body: Body, ancestor: type) -> None:
    binding = reader.owners[ancestor]
    members = reader.members_of(ancestor)
    reader.spend(_STEPS_FOR_A_FIELD + len(members))
    _refuse_hooks(reader, binding.node, _SUBCLASS_HOOKS)
    # A field with no default takes whatever its class inherits under that name.
    for name, place in body.places.items():
        if name in members and name not in binding.fields and name not in body.members and not name.startswith("_"):
            reason = f"`{name}` is also an attribute of `{binding.name}`, which may become its default."
            raise reader.source.error(place.node, reason, "Rename one, or give the field a default.")


def _refuse_hooks(reader: "PythonReader", node: Placed, names: Any) -> None:
    for each in getattr(node, "body", ()):
        if isinstance(each, FUNCTIONS) and each.name in names:
            reason = f"`{each.name}` can change the schema, so it cannot be known without running the code."
            raise reader.source.error(each, reason, "Paste the exported JSON Schema.")


def _text_of(node: ast.stmt | None) -> str | None:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
        return node.value.value
    return None


def add_keywords(reader: "PythonReader", body: Body, nodes: list[ast.keyword], scope: PythonScope) -> None:
    for node in nodes:
        if node.arg in ("total", "closed"):
            body.options[node.arg] = bool(values.data(reader, node.value, scope))
        elif node.arg == "extra_items":
            body.options[node.arg] = reader.type(node.value, scope)
        elif node.arg is not None and settings.is_key(node.arg):
            reader.arguments.append(Argument(node.arg, None, node))
            body.config |= settings.config(reader, settings.entry(reader, node.arg, node.value, scope), node.value)
        elif node.arg != "metaclass" or reader.known_name(node.value, scope) != "abc.ABCMeta":
            raise reader.source.computed(node)


def _add_decorator(reader: "PythonReader", body: Body, node: ast.expr, scope: PythonScope) -> None:
    call = as_call(node)
    name = reader.known_name(call.func, scope)
    if name in DATACLASSES:
        body.dataclass = name
        for each in call.keywords:
            if each.arg == "config":
                body.config |= settings.config(reader, reader.value(each.value, scope) or {}, each.value)
            elif each.arg == "kw_only":
                body.options["kw_only"] = bool(values.data(reader, each.value, scope))
    elif name == "pydantic.with_config":
        given = dict(*values.items(reader, call.args, scope)) | settings.keywords(reader, call.keywords, scope)
        body.config |= settings.config(reader, given.get("config", given), node)
    elif name in ("typing.deprecated", "warnings.deprecated"):
        body.members["__deprecated__"] = "deprecated"
    elif name not in _HARMLESS:
        raise reader.source.computed(node)


def _add_statement(reader: "PythonReader", body: Body, node: ast.stmt, scope: PythonScope) -> None:
    if isinstance(node, FUNCTIONS):
        _add_method(reader, body, node, scope)
    elif isinstance(node, ast.ClassDef):
        if node.name == "Config" and body.is_model:
            _add_config_class(reader, body, node)
        elif body.is_enum:
            raise reader.source.computed(node)
    elif isinstance(node, (ast.Assign, ast.AnnAssign)) and assigned(node):
        for name in assigned(node):
            _add_assignment(reader, body, name, node, scope)
    elif isinstance(node, ast.If) and reader.known_name(node.test, scope) == "typing.TYPE_CHECKING":
        for each in node.orelse:
            _add_statement(reader, body, each, scope)
    elif not _does_nothing(node):
        raise reader.source.computed(node)


def _does_nothing(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, (ast.Pass, ast.Import, ast.ImportFrom))


def _add_assignment(
    reader: "PythonReader", body: Body, name: str, node: ast.Assign | ast.AnnAssign, scope: PythonScope
) -> None:
    value = node.value
    if name == body.config_name and value is not None and not body.is_enum:
        body.config = settings.config(reader, reader.value(value, scope), value)
    elif name == "__doc__" and value is not None:
        body.doc = values.data(reader, value, scope)
    elif name in _HOOKS or name in ("__annotations__", "__root__", "_ignore_", "Config"):
        raise reader.source.computed(node)
    elif body.is_enum:
        if value is not None and not name.startswith("__") and not (name.startswith("_") and name.endswith("_")):
            body.members[name] = values.data(reader, value, scope)
    elif isinstance(value, ast.Call) and _is_validator(reader, value.func, scope):
        reader.note_unchecked(name, node)
    elif name.startswith("_") and name != "__pydantic_extra__" and not body.is_record:
        return
    elif isinstance(node, ast.Assign):
        _add_plain_attribute(reader, body, name, node, scope)
    elif _is_class_variable(reader, node.annotation, scope):
        body.class_variables.append(name)
    else:
        add_field(reader, body, name, node, scope, node.annotation, value)


def _add_plain_attribute(reader: "PythonReader", body: Body, name: str, node: ast.Assign, scope: PythonScope) -> None:
    """Pydantic refuses most of these. In a plain class, it may be the default of a field of a subclass."""
    if name in body.annotations:
        body.members[name] = values.data(reader, node.value, scope)
    elif body.is_model and name not in body.inherited("__class_vars__"):
        is_property = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "property"
        if not is_property and not isinstance(reader.value(node.value, scope), (type, values.PythonFunction)):
            reason = f"Pydantic refuses `{name}`, as it has no type."
            raise reader.source.error(node, reason, "Annotate it, with ClassVar if it is not a field.")


def _is_class_variable(reader: "PythonReader", node: ast.expr, scope: PythonScope) -> bool:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        node = reader.source.annotation(node.value, node)
    head = node.value if isinstance(node, ast.Subscript) else node
    return reader.known_name(head, scope) == "typing.ClassVar"


def add_field(
    reader: "PythonReader",
    body: Body,
    name: str,
    node: Placed,
    scope: PythonScope,
    annotation: ast.expr,
    default: ast.expr | None = None,
) -> None:
    if name.startswith("__") and name != "__pydantic_extra__" and not body.is_typed_dict:
        raise reader.source.error(node, f"`{name}` cannot be the name of a field.")
    place = body.places[name] = FieldPlace(node)
    with reader.gathering(place.arguments):
        body.annotations[name] = reader.annotation(annotation, scope)
        if default is not None:
            body.members[name] = values.data(reader, default, scope)


def _add_config_class(reader: "PythonReader", body: Body, node: ast.ClassDef) -> None:
    if node.bases:
        raise reader.source.computed(node.bases[0])
    scope = reader.names.bodies[node]
    for each in node.body:
        if isinstance(each, (ast.Assign, ast.AnnAssign)) and each.value is not None:
            for name in assigned(each):
                reader.arguments.append(Argument(name, None, each))
                body.config |= settings.config(reader, settings.entry(reader, name, each.value, scope), each.value)
        elif isinstance(each, FUNCTIONS):
            if settings.is_key(each.name):
                raise reader.source.computed(each)
        elif not _does_nothing(each):
            raise reader.source.computed(each)


def _is_validator(reader: "PythonReader", node: ast.expr, scope: PythonScope) -> bool:
    name = reader.known_name(node.func if isinstance(node, ast.Call) else node, scope)
    return name.removeprefix("pydantic.") in _VALIDATORS


def _sets_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "_value_" and isinstance(node.ctx, ast.Store)


def _add_method(
    reader: "PythonReader", body: Body, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: PythonScope
) -> None:
    sets_values = body.is_enum and (node.name in _ENUM_HOOKS or any(map(_sets_value, ast.walk(node))))
    if node.name in _HOOKS or sets_values:
        _refuse_hooks(reader, body.node, [node.name])
    if node.name in _CHECKING_METHODS:
        reader.note_unchecked(node.name, node)
    if node.name in body.annotations:
        raise reader.source.error(node, f"`{node.name}` is the name of both a field and a method.", "Rename one.")
    for decorator in node.decorator_list:
        call = as_call(decorator)
        name = reader.known_name(call.func, scope).removeprefix("pydantic.")
        if name in _VALIDATORS:
            reader.note_unchecked(node.name, decorator)
        if name in _SERIALIZERS:
            reader.owner.runs_code = True
        if name == "field_validator":
            body.members[f"validate {node.name}"] = _field_validator(reader, call, scope)


def _field_validator(reader: "PythonReader", node: ast.Call, scope: PythonScope) -> Any:
    """Its mode and input type can change the export."""
    modes = [values.data(reader, each, scope) for each in given_as(node, "mode")]
    mode = modes[0] if modes else "after"
    function = settings.wrapping_stand_in if mode == "wrap" else settings.stand_in
    validator: Any = pydantic.field_validator
    fields = values.items(reader, node.args, scope)
    decorate = validator(*fields, mode=mode, check_fields=False, **settings.input_type(reader, node, scope))
    return decorate(staticmethod(function))
