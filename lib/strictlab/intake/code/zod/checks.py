"""The calls that narrow or describe a schema and leave its kind as it is."""

import math
from dataclasses import replace
from typing import Any

from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.zod import strings
from strictlab.intake.code.zod.primitives import SAFE_INTEGER, Unknown
from strictlab.intake.code.zod.values import Keyword, Members, Regex, Type, ZodCall, expect, known

NUMBER_FORMATS = {
    "int": ("integer", -SAFE_INTEGER, SAFE_INTEGER),
    "safe": ("integer", -SAFE_INTEGER, SAFE_INTEGER),
    "int32": ("integer", -(2**31), 2**31 - 1),
    "uint32": ("integer", 0, 2**32 - 1),
    "float32": ("number", -3.4028234663852886e38, 3.4028234663852886e38),
    "float64": ("number", -1.7976931348623157e308, 1.7976931348623157e308),
}
_SIZES = {"string": "Length", "file": "Length", "array": "Items", "tuple": "Items"}
_URL_OPTIONS = ("protocol", "hostname")


def derive(schema: Type, **changes: Any) -> Type:
    """A check keeps the metadata of the schema that it is added to, apart from the id."""
    return replace(schema, name="", base=schema, **changes)


def _narrow(schema: Type, call: ZodCall, **limits: float) -> Type:
    keywords = dict(schema.keywords)
    for name, limit in limits.items():
        is_lower = "min" in name.lower()
        current = keywords[name].value if name in keywords else (-math.inf if is_lower else math.inf)
        if (is_lower and limit > current) or (not is_lower and limit < current):
            keywords[name] = Keyword(limit, call.span)
    return derive(schema, keywords=keywords)


def bound(keyword: str, fixed: int | None, schema: Type, call: ZodCall) -> Type:
    return _narrow(schema, call, **{keyword: call.number() if fixed is None else fixed})


def size(ends: tuple[str, ...], fixed: int | None, schema: Type, call: ZodCall) -> Type:
    limit = call.number() if fixed is None else fixed
    return _narrow(schema, call, **{end + _SIZES[schema.kind]: limit for end in ends})


def number_format(schema: Type, call: ZodCall) -> Type:
    kind, least, most = NUMBER_FORMATS[call.name]
    typed = replace(schema, keywords={**schema.keywords, **call.keywords(type=kind)})
    return _narrow(typed, call, minimum=least, maximum=most)


def multiple_of(schema: Type, call: ZodCall) -> Type:
    step = abs(call.number())
    if not 0 < step < math.inf:
        raise Unknown
    if "multipleOf" not in schema.keywords:
        return derive(schema, keywords={**schema.keywords, **call.keywords(multipleOf=step)})
    others = schema.keywords["allOf"].value if "allOf" in schema.keywords else []
    return derive(schema, keywords={**schema.keywords, **call.keywords(allOf=[*others, {"multipleOf": step}])})


def string_format(schema: Type, call: ZodCall) -> Type:
    name = call.name.removeprefix("iso.")
    given = dict((strings.FORMATS | strings.PATTERNS)[name](call))
    pattern, patterns = given.pop("pattern", None), schema.patterns
    if pattern is not None and all(each.value != pattern for each in patterns):
        patterns += (Keyword(pattern, call.span),)
    if name in strings.PATTERNS and "format" in schema.keywords:
        given = {}
    if name == "httpUrl" or (name == "url" and any(call.option(each) for each in _URL_OPTIONS)):
        schema = replace(schema, unchecked=schema.unchecked + call.unchecked())
    if name == "regex" and strings.loses_a_flag(call.get(Regex)):
        flags = Unchecked("the flags of .regex()", call.source.line(call.span))
        schema = replace(schema, unchecked=(*schema.unchecked, flags))
    return derive(schema, keywords={**schema.keywords, **call.keywords(**given)}, patterns=patterns)


def mime(schema: Type, call: ZodCall) -> Type:
    given = call.value()
    options = [{"contentMediaType": expect(each, str)} for each in (given if isinstance(given, list) else [given])]
    added = call.keywords(**options[0]) if len(options) == 1 else call.keywords(anyOf=options)
    return derive(schema, keywords={**schema.keywords, **added})


def refine(schema: Type, call: ZodCall) -> Type:
    return derive(schema, unchecked=schema.unchecked + call.unchecked())


def describe(schema: Type, call: ZodCall) -> Type:
    return derive(schema, meta=schema.meta | {"description": known(call.span, call.value())})


def meta(schema: Type, call: ZodCall) -> Type:
    given: Members = dict(call.get(dict))
    name = expect(given.pop("id").get(), str) if "id" in given else ""
    return replace(derive(schema, meta=schema.meta | given), name=name)
