"""Writes a Zod schema as the SDKs send it: Zod 4's export of the input side, with plain objects closed."""

import math
from typing import Any

from strictlab import limits
from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.zod import parts
from strictlab.intake.code.zod.builders import NOT_JSON
from strictlab.intake.code.zod.parts import Part
from strictlab.intake.code.zod.primitives import UNDEFINED, as_text, is_primitive
from strictlab.intake.code.zod.syntax import ZodSource
from strictlab.intake.code.zod.values import Lazy, Type, schema_in
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span

_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_OPTIONAL = {"optional", "default", "prefault"}
_SEE_THROUGH = {"nullable", "readonly", "catch", "lazy", "pipe", "transform"}
_WRAPPERS = _OPTIONAL | {"nonoptional"} | (_SEE_THROUGH - {"nullable"})


class ZodExport:
    def __init__(self, root: Type, source: ZodSource) -> None:
        self.spans: dict[str, Span] = {}
        self.unchecked: set[Unchecked] = set()
        self._root = root
        self._source = source
        self._written: dict[Type, Part | None] = {}
        self._names: dict[Type, str] = {}
        self._definitions = Part(root.span)
        self._sizes: dict[int, tuple[Any, int]] = {}
        whole = self._write(root).clone()
        if self._definitions:
            whole["$defs"] = self._definitions
        self._enforce_size(whole, root.span)
        self.schema: dict[str, Any] = {"$schema": _DRAFT} | self._flatten(whole, "", root.span, 0)

    def _inner(self, schema: Type, index: int = 0) -> Type:
        return schema_in(schema.inner[index], self._source)

    def _child(self, lazy: Lazy) -> Part:
        return self._write(schema_in(lazy, self._source))

    def _write(self, schema: Type) -> Part:
        self._source.spend(1, schema.span)
        if schema in self._written:
            written = self._written[schema]
            return self._reference(schema) if written is None else written
        self._written[schema] = None
        self.unchecked.update(schema.unchecked)
        part = self._body(schema)
        self._annotate(part, schema)
        base = self._defined_base(schema)
        if base is not None:
            part = self._beside_base(part, base)
        self._enforce_size(part, schema.span)
        if schema.name or schema in self._names:
            reference = self._reference(schema)
            self._definitions.put(self._names[schema], part, schema.span)
            part = reference
        self._written[schema] = part
        return part

    def _reference(self, schema: Type) -> Part:
        if schema is self._root and not schema.name:
            return Part.of(schema.span, {"$ref": "#"})
        if schema not in self._names:
            name = schema.name or f"__schema{sum(not each.name for each in self._names)}"
            if name in self._names.values():
                raise self._source.error(schema.span, f"Two schemas have the id `{name}`.", "Give each its own.")
            self._source.spend(len(self._names) // 20, schema.span)
            self._names[schema] = name
        part = Part(schema.span)
        part["$ref"] = "#" + pointers.join(["$defs", self._names[schema]])
        return part

    def _defined_base(self, schema: Type) -> Type | None:
        """The nearest schema that this one adds checks to and that has a place in `$defs`."""
        base = schema.base
        while base is not None and not base.name and self._names.get(base) not in self._definitions:
            self._source.spend(1, schema.span)
            base = base.base
        return base

    def _beside_base(self, part: Part, base: Type) -> Part:
        reference = self._write(base).clone()
        defined = self._definitions.get(self._names[base], {})
        for name, value in part.items():
            if name != "$ref" and (name not in defined or defined[name] != value):
                reference.put(name, value, part.origins.get(name, part.span))
        return reference

    def _body(self, schema: Type) -> Part:
        kind, span = schema.kind, schema.span
        if kind in NOT_JSON:
            reason = f"JSON has no {kind} values, so Zod cannot write this as JSON Schema."
            raise self._source.error(span, reason, "Use a type that JSON has, such as `z.iso.datetime()` for a date.")
        if kind in _WRAPPERS:
            return self._child(schema.inner[0]).clone()
        if kind == "nullable":
            return parts.union("anyOf", [self._child(schema.inner[0]), Part.of(span, {"type": "null"})], span)
        if kind in ("anyOf", "oneOf"):
            return parts.union(kind, [self._child(each) for each in schema.inner], span)
        if kind == "allOf":
            sides = [self._child(each) for each in schema.inner]
            self._source.spend(self._size(sides) // 50, span)
            return parts.intersection(sides, span)
        part = Part(span, schema.keywords)
        parts.drop_weaker_bounds(part)
        if len(schema.patterns) == 1:
            part.put("pattern", *schema.patterns[0])
        elif schema.patterns:
            part["allOf"] = [Part(each.span, {"pattern": each}) for each in schema.patterns]
        if kind == "never":
            part["not"] = {}
        elif kind == "array":
            part.update(type="array", items=self._child(schema.inner[0]))
        elif kind == "object":
            self._object(schema, part)
        elif kind == "tuple":
            self._tuple(schema, part)
        elif kind in ("record", "partialRecord", "looseRecord"):
            self._record(schema, part)
        return part

    def _object(self, schema: Type, part: Part) -> None:
        properties = Part(schema.span)
        required = []
        for key, member in schema.shape.items():
            child = schema_in(member, self._source)
            properties.put(key, self._write(child), member.span)
            if not self._is_optional(child):
                required.append(key)
        part.update(type="object", properties=properties)
        if required:
            part["required"] = required
        if schema.rest is None:
            part["additionalProperties"] = False
        else:
            is_closed = schema_in(schema.rest, self._source).kind == "never"
            part.put("additionalProperties", False if is_closed else self._child(schema.rest), schema.rest.span)

    def _tuple(self, schema: Type, part: Part) -> None:
        part["type"] = "array"
        least = len(schema.inner)
        if schema.inner:
            part["prefixItems"] = [self._child(each) for each in schema.inner]
        part["items"] = False if schema.rest is None else self._child(schema.rest)
        while least and self._is_optional(self._inner(schema, least - 1)):
            least -= 1
        if least:
            part.setdefault("minItems", least)
        if schema.rest is None:
            part.setdefault("maxItems", len(schema.inner))

    def _record(self, schema: Type, part: Part) -> None:
        key, value = self._inner(schema), self._inner(schema, 1)
        part["type"] = "object"
        if schema.kind == "looseRecord" and key.patterns:
            part["patternProperties"] = {each.value: self._write(value) for each in key.patterns}
        else:
            part.update(propertyNames=parts.as_key(self._write(key)), additionalProperties=self._write(value))
        names = self._values(key)
        if names and schema.kind != "partialRecord" and not self._is_optional(value):
            part["required"] = list(dict.fromkeys(map(as_text, names)))

    def _values(self, schema: Type) -> list[Any]:
        """All the values of a schema that lists them, or else none."""
        self._source.spend(1 + len(schema.entries), schema.span)
        if schema.kind == "anyOf":
            options = [self._values(schema_in(each, self._source)) for each in schema.inner]
            return [value for option in options for value in option] if all(options) else []
        if schema.kind in (_WRAPPERS | {"nullable"}) - {"lazy"}:
            return self._values(self._inner(schema))
        return list(schema.entries.values())

    def _is_optional(self, schema: Type) -> bool:
        self._source.spend(1, schema.span)
        if schema.kind in _SEE_THROUGH:
            return self._is_optional(self._inner(schema))
        if schema.kind in ("anyOf", "oneOf"):
            return any(self._is_optional(schema_in(each, self._source)) for each in schema.inner)
        return schema.kind in _OPTIONAL

    def _annotate(self, part: Part, schema: Type) -> None:
        if schema.kind == "readonly":
            part.put("readOnly", True, schema.span)
        given = dict(schema.meta)
        if schema.fallback is not None:
            given = {"default": schema.fallback} | given
        # A default or an example is of the output side, which a transform makes unlike the input.
        if {"default", "examples"} & given.keys() and self._transforms(schema):
            given.pop("examples", None)
            if schema.kind != "prefault":
                given.pop("default", None)
        for name, lazy in given.items():
            if lazy.get() is not UNDEFINED:
                part.put(name, self._data(lazy.get(), lazy.span), lazy.span)

    def _transforms(self, schema: Type) -> bool:
        seen, pending = {schema}, [schema]
        while pending:
            current = pending.pop()
            if current.kind in ("transform", "function"):
                return True
            inside = {schema_in(each, self._source) for each in (*current.inner, *current.shape.values())}
            self._source.spend(1 + len(inside), schema.span)
            pending.extend(inside - seen)
            seen |= inside
        return False

    def _data(self, value: Any, span: Span) -> Any:
        self._source.spend(1, span)
        if isinstance(value, list):
            return [self._data(each, span) for each in value]
        if isinstance(value, dict):
            return {key: self._data(each.get(), span) for key, each in value.items() if each.get() is not UNDEFINED}
        if not is_primitive(value):
            raise self._source.error(span, "This value cannot be written as JSON.")
        return value

    def _enforce_size(self, part: Part, span: Span) -> None:
        if self._size(part) > limits.SCHEMA_SIZE.maximum:
            raise self._source.error(span, limits.SCHEMA_SIZE.breach)

    def _size(self, value: Any) -> int:
        """About its length as JSON. Shared parts are measured once, so a schema that doubles is refused quickly."""
        if not isinstance(value, dict | list):
            return len(str(value)) + 3
        if id(value) not in self._sizes:
            self._source.spend(len(value) // 4, self._root.span)
            inside = [*value, *value.values()] if isinstance(value, dict) else value
            self._sizes[id(value)] = value, 2 + sum(map(self._size, inside))
        return self._sizes[id(value)][1]

    def _flatten(self, value: Any, pointer: str, span: Span, depth: int) -> Any:
        """Plain JSON, with the place of each part noted."""
        self._source.spend(1 + len(pointer) // 500, span)
        if depth > limits.NESTING.maximum:
            raise self._source.error(span, limits.NESTING.breach)
        if isinstance(value, float) and math.isinf(value):
            raise self._source.error(span, "JSON has no infinite numbers.")
        if isinstance(value, Part):
            span = self.spans.setdefault(pointer, value.span)
            self.spans |= {pointers.child(pointer, key): value.origins[key] for key in value if key in value.origins}
        if isinstance(value, dict):
            return {key: self._flatten(value[key], pointers.child(pointer, key), span, depth + 1) for key in value}
        if isinstance(value, list):
            return [self._flatten(each, f"{pointer}/{at}", span, depth + 1) for at, each in enumerate(value)]
        return value
