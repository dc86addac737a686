"""The table of Zod's functions and methods. A call that is not in it is an error."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from strictlab.intake.code.zod import checks, objects, strings
from strictlab.intake.code.zod.primitives import Unknown, as_text, in_order, is_number, is_primitive
from strictlab.intake.code.zod.values import Keyword, Lazy, Library, Type, ZodCall, ZodFunction, expect, known
from strictlab.jsondata.values import clip

Method = Callable[[Type, ZodCall], Any]
NOT_JSON = "bigint int64 uint64 symbol undefined void date nan map set custom instanceof function".split()
_REMEDY = "Write this part with Zod's own calls, or paste the JSON Schema that your code exports."
_JSON_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}


def build(call: ZodCall) -> Any:
    """The result of `z.name(...)`."""
    if call.name in _FUNCTIONS:
        return _FUNCTIONS[call.name](call)
    if call.name in _TAKE_A_SCHEMA:
        return call_method(call.get(Type), call.without_first())
    if call.name in _CHECKS:
        return call
    raise call.error(f"`z.{clip(call.name, 50)}` is not a Zod function that can be read here.", _REMEDY)


def call_method(schema: Type, call: ZodCall) -> Any:
    method = _METHODS.get(schema.kind, {}).get(call.name) or _METHODS["any"].get(call.name)
    if method is not None:
        return method(schema, call)
    if schema.kind in NOT_JSON:
        return schema
    raise call.error(f"`.{clip(call.name, 50)}()` is not a method that can be read on this Zod schema.", _REMEDY)


def attribute(schema: Type, name: str) -> Any:
    match schema.kind, name:
        case "object", "shape":
            return schema.shape
        case "enum", "enum" | "Enum" | "Values":
            return {key: known(schema.span, value) for key, value in schema.entries.items()}
        case "enum", "options":
            return list(schema.entries.values())
        case "literal", "value" if len(schema.entries) == 1:
            return schema.entries["0"]
        case "anyOf" | "oneOf", "options":
            return [each.get() for each in schema.inner]
        case ("array", "element") | ("pipe" | "transform", "in"):
            return schema.inner[0].get()
        case _, "description" if name in schema.meta:
            return schema.meta[name].get()
    raise Unknown


def _plain(kind: str, call: ZodCall) -> Type:
    return Type(kind, call.span, call.keywords(type=kind) if kind in _JSON_TYPES.values() else {})


def _checked(kind: str, check: Method, call: ZodCall) -> Any:
    return check(_plain(kind, call), call)


def _listed(call: ZodCall, index: int = 0) -> tuple[Lazy, ...]:
    return tuple(known(each.span, each) for each in (expect(item, Type) for item in call.get(list, index)))


def _object(others: str | None, call: ZodCall) -> Type:
    shape = call.get(dict) if call.arguments else {}
    return objects.allow_others(others, Type("object", call.span, shape=shape), call)


def _choice(kind: str, entries: Mapping[str, Any], call: ZodCall) -> Type:
    values = list(entries.values())
    if not all(map(is_primitive, values)):
        raise Unknown
    if not values:
        return Type("never", call.span)
    types = {_JSON_TYPES[type(each)] for each in values}
    keywords = {"type": Keyword(types.pop(), call.span)} if len(types) == 1 else {}
    if kind == "literal" and len(values) == 1:
        return Type(kind, call.span, keywords | call.keywords(const=values[0]), entries=entries)
    return Type(kind, call.span, keywords | call.keywords(enum=values), entries=entries)


def _enum(call: ZodCall) -> Type:
    given = call.value()
    if isinstance(given, list):
        return _choice("enum", in_order((as_text(each), each) for each in given), call)
    entries = {key: each.get() for key, each in expect(given, dict).items()}
    numbers = {as_text(each) for each in entries.values() if is_number(each)}
    return _choice("enum", {key: value for key, value in entries.items() if key not in numbers}, call)


def _literal(call: ZodCall) -> Type:
    given = call.value()
    values = given if isinstance(given, list) else [given]
    return _choice("literal", {str(at): each for at, each in enumerate(values)}, call)


def _extract(schema: Type, call: ZodCall) -> Type:
    keys = dict.fromkeys(map(as_text, call.get(list)))
    if not keys.keys() <= schema.entries.keys():
        raise call.error("The enum does not have all of these values.")
    kept = keys if call.name == "extract" else [key for key in schema.entries if key not in keys]
    return _choice("enum", {key: schema.entries[key] for key in kept}, call)


def _tuple(call: ZodCall) -> Type:
    has_rest = len(call.arguments) > 1 and isinstance(call.value(1), Type)
    return Type("tuple", call.span, inner=_listed(call), rest=call.lazy(1) if has_rest else None)


def _record(call: ZodCall) -> Type:
    if len(call.arguments) > 1 and isinstance(call.value(1), Type):
        return Type(call.name, call.span, inner=(call.lazy(), call.lazy(1)))
    return Type(call.name, call.span, inner=(known(call.span, _plain("string", call)), call.lazy()))


def _lazy(call: ZodCall) -> Type:
    return Type("lazy", call.span, inner=(Lazy(call.span, partial(call.get(ZodFunction).apply, [])),))


def _json(call: ZodCall) -> Type:
    whole = Lazy(call.span, lambda: schema)
    plain = [_plain(kind, call) for kind in ("string", "number", "boolean", "null")]
    array = Type("array", call.span, inner=(whole,))
    record = Type("record", call.span, inner=(known(call.span, plain[0]), whole))
    schema: Type = Type("anyOf", call.span, inner=tuple(known(call.span, each) for each in (*plain, array, record)))
    return schema


def _template(call: ZodCall) -> Type:
    pattern = "".join(strings.template_part(each, call.source) for each in call.get(list))
    return replace(_plain("string", call), patterns=(Keyword(f"^{pattern}$", call.span),))


def _wrap(kind: str, schema: Type, call: ZodCall) -> Type:
    return Type(kind, call.span, inner=(known(schema.span, schema),))


def _join(kind: str, schema: Type, call: ZodCall) -> Type:
    return Type(kind, call.span, inner=(known(schema.span, schema), call.lazy()))


def _fall_back(schema: Type, call: ZodCall) -> Type:
    def value() -> Any:
        given = call.value()
        return given.apply([]) if isinstance(given, ZodFunction) else given

    return replace(_wrap(call.name.lstrip("_"), schema, call), fallback=Lazy(call.span, value))


def _transform(schema: Type, call: ZodCall) -> Type:
    return replace(_wrap("transform", schema, call), unchecked=call.unchecked())


def _pipe(schema: Type, call: ZodCall) -> Type:
    return replace(_join("pipe", schema, call), unchecked=call.unchecked())


def _check(schema: Type, call: ZodCall) -> Type:
    for check in (each.get() for each in call.arguments):
        if isinstance(check, ZodFunction):
            schema = checks.refine(schema, call)
        elif isinstance(check, Type) and check.kind == "string":
            schema = checks.derive(
                schema, keywords={**schema.keywords, **check.keywords}, patterns=schema.patterns + check.patterns
            )
        else:
            schema = call_method(schema, expect(check, ZodCall))
    return schema


def _register(schema: Type, call: ZodCall) -> Type:
    if call.value() != Library("globalRegistry"):
        raise Unknown
    return checks.meta(schema, call.without_first())


def _unwrap(schema: Type, call: ZodCall) -> Any:
    return schema.inner[0].get()


_SIZE: dict[str, Method] = {
    **dict.fromkeys(["min", "minLength", "minSize"], partial(checks.size, ("min",), None)),
    **dict.fromkeys(["max", "maxLength", "maxSize"], partial(checks.size, ("max",), None)),
    "length": partial(checks.size, ("min", "max"), None),
    "nonempty": partial(checks.size, ("min",), 1),
}
_REWRITES = ["trim", "toLowerCase", "toUpperCase", "normalize", "slugify"]
_METHODS: dict[str, dict[str, Method]] = {
    "any": {
        **{kind: partial(_wrap, kind) for kind in ("optional", "nullable", "nonoptional", "readonly", "array")},
        **dict.fromkeys(["default", "_default", "prefault", "catch"], _fall_back),
        **dict.fromkeys(["refine", "superRefine", "overwrite"], checks.refine),
        **dict.fromkeys(["check", "with"], _check),
        "exactOptional": partial(_wrap, "optional"),
        "nullish": lambda schema, call: _wrap("optional", _wrap("nullable", schema, call), call),
        "or": partial(_join, "anyOf"),
        "and": partial(_join, "allOf"),
        "transform": _transform,
        "pipe": _pipe,
        "describe": checks.describe,
        "meta": checks.meta,
        "register": _register,
        "brand": lambda schema, _: schema,
        "apply": lambda schema, call: call.get(ZodFunction).apply([known(schema.span, schema), *call.arguments[1:]]),
    },
    "string": {
        **_SIZE,
        **dict.fromkeys([*strings.FORMATS, *strings.PATTERNS], checks.string_format),
        **dict.fromkeys(_REWRITES, checks.refine),
    },
    "number": {
        **dict.fromkeys(["min", "gte"], partial(checks.bound, "minimum", None)),
        **dict.fromkeys(["max", "lte"], partial(checks.bound, "maximum", None)),
        **dict.fromkeys(["int", "safe"], checks.number_format),
        **dict.fromkeys(["multipleOf", "step"], checks.multiple_of),
        "gt": partial(checks.bound, "exclusiveMinimum", None),
        "lt": partial(checks.bound, "exclusiveMaximum", None),
        "positive": partial(checks.bound, "exclusiveMinimum", 0),
        "negative": partial(checks.bound, "exclusiveMaximum", 0),
        "nonnegative": partial(checks.bound, "minimum", 0),
        "nonpositive": partial(checks.bound, "maximum", 0),
        "finite": lambda schema, _: schema,
    },
    "object": {
        **dict.fromkeys(["extend", "safeExtend"], objects.extend),
        **dict.fromkeys(["passthrough", "loose"], partial(objects.allow_others, "unknown")),
        **dict.fromkeys(["partial", "exactPartial"], partial(objects.wrap_properties, "optional")),
        "required": partial(objects.wrap_properties, "nonoptional"),
        "strict": partial(objects.allow_others, "never"),
        "strip": partial(objects.allow_others, None),
        "catchall": objects.catchall,
        "merge": objects.merge,
        "pick": objects.pick,
        "omit": objects.omit,
        "keyof": lambda schema, call: _choice("enum", {key: key for key in schema.shape}, call),
    },
    "array": {**_SIZE, "unwrap": _unwrap},
    "tuple": {**_SIZE, "rest": objects.catchall},
    "file": {**_SIZE, "mime": checks.mime},
    "enum": {"extract": _extract, "exclude": _extract},
    "default": {"unwrap": _unwrap, "removeDefault": _unwrap},
    "catch": {"unwrap": _unwrap, "removeCatch": _unwrap},
    **{kind: {"unwrap": _unwrap} for kind in ("optional", "nullable", "nonoptional", "readonly", "prefault", "lazy")},
}
_FUNCTIONS: dict[str, Callable[[ZodCall], Any]] = {
    **{name: partial(_checked, "string", checks.string_format) for name in strings.FORMATS},
    **{
        f"iso.{name}": partial(_checked, "string", checks.string_format)
        for name in ("date", "time", "datetime", "duration")
    },
    **dict.fromkeys(checks.NUMBER_FORMATS, partial(_checked, "number", checks.number_format)),
    **{kind: partial(_plain, kind) for kind in [*_JSON_TYPES.values(), "any", "unknown", "never", *NOT_JSON]},
    **{f"coerce.{kind}": partial(_plain, kind) for kind in ("string", "number", "boolean", "bigint", "date")},
    **dict.fromkeys(["record", "partialRecord", "looseRecord"], _record),
    **dict.fromkeys(["enum", "nativeEnum"], _enum),
    "object": partial(_object, None),
    "strictObject": partial(_object, "never"),
    "looseObject": partial(_object, "unknown"),
    "array": lambda call: Type("array", call.span, inner=(call.lazy(),)),
    "literal": _literal,
    "tuple": _tuple,
    "union": lambda call: Type("anyOf", call.span, inner=_listed(call)),
    "xor": lambda call: Type("oneOf", call.span, inner=_listed(call)),
    "discriminatedUnion": lambda call: Type("oneOf", call.span, inner=_listed(call, 1)),
    "intersection": lambda call: Type("allOf", call.span, inner=(call.lazy(), call.lazy(1))),
    "preprocess": lambda call: Type("transform", call.span, inner=(call.lazy(1),), unchecked=call.unchecked()),
    "codec": lambda call: _transform(call.get(Type), call),
    "stringbool": lambda call: _transform(_plain("string", call), call),
    "transform": lambda call: Type("function", call.span),
    "file": lambda call: Type(
        "file", call.span, call.keywords(type="string", format="binary", contentEncoding="binary")
    ),
    "lazy": _lazy,
    "json": _json,
    "templateLiteral": _template,
}
# Zod Mini writes methods as functions, and passes checks to `.check()`.
_TAKE_A_SCHEMA = {
    *"optional exactOptional nullable nullish nonoptional readonly _default prefault catch pipe".split(),
    *"extend safeExtend merge pick omit partial required catchall keyof".split(),
}
_CHECKS = {*_SIZE, *strings.PATTERNS, *_REWRITES, *_METHODS["number"]}
_CHECKS |= {"refine", "superRefine", "overwrite", "describe", "meta", "mime"}
NAMES = {name for methods in _METHODS.values() for name in methods} | _FUNCTIONS.keys()
