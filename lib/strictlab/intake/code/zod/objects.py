"""The calls that make one object schema from another. Each leaves the old one's metadata behind, as Zod does."""

from dataclasses import replace
from typing import Any

from strictlab.intake.code.zod.primitives import Unknown, in_order, is_truthy
from strictlab.intake.code.zod.values import Lazy, Type, ZodCall, known


def remake(schema: Type, **changes: Any) -> Type:
    return replace(schema, meta={}, name="", base=None, **changes)


def extend(schema: Type, call: ZodCall) -> Type:
    return remake(schema, shape=in_order((schema.shape | call.get(dict)).items()))


def merge(schema: Type, call: ZodCall) -> Type:
    other = call.get(Type)
    if other.kind != "object":
        raise Unknown
    shape = in_order((schema.shape | other.shape).items())
    return remake(schema, shape=shape, rest=other.rest, unchecked=schema.unchecked + other.unchecked)


def _masked(schema: Type, call: ZodCall) -> dict[str, Lazy]:
    if not call.arguments:
        return schema.shape
    mask = call.get(dict)
    for key in mask:
        if key not in schema.shape:
            raise call.source.error(mask[key].span, f"The object has no property `{key}`.")
    return {key: schema.shape[key] for key in mask if is_truthy(mask[key].get())}


def pick(schema: Type, call: ZodCall) -> Type:
    return remake(schema, shape=_masked(schema, call))


def omit(schema: Type, call: ZodCall) -> Type:
    dropped = _masked(schema, call)
    return remake(schema, shape={key: value for key, value in schema.shape.items() if key not in dropped})


def wrap_properties(kind: str, schema: Type, call: ZodCall) -> Type:
    chosen = _masked(schema, call)
    wrapped = {key: known(value.span, Type(kind, call.span, inner=(value,))) for key, value in chosen.items()}
    return remake(schema, shape=schema.shape | wrapped)


def allow_others(kind: str | None, schema: Type, call: ZodCall) -> Type:
    return remake(schema, rest=None if kind is None else known(call.span, Type(kind, call.span)))


def catchall(schema: Type, call: ZodCall) -> Type:
    return remake(schema, rest=call.lazy())
