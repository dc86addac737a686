"""From the parts of an export back to the code that gave rise to them."""

import re
from collections.abc import Iterator
from typing import Any

from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.python.scopes import Argument, FieldPlace, PythonBinding
from strictlab.intake.code.python.source import PythonSource
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span

_CONSTRAINTS = {
    "gt": ["exclusiveMinimum"],
    "ge": ["minimum"],
    "lt": ["exclusiveMaximum"],
    "le": ["maximum"],
    "multiple_of": ["multipleOf"],
    "min_length": ["minLength", "minItems", "minProperties"],
    "max_length": ["maxLength", "maxItems", "maxProperties"],
    "min_items": ["minItems"],
    "max_items": ["maxItems"],
    "pattern": ["pattern", "patternProperties"],
    "max_digits": [],
    "decimal_places": [],
}
_KEYWORDS = {**_CONSTRAINTS, "discriminator": ["discriminator", "oneOf"], "extra": ["additionalProperties"]}


class SourceSpans:
    def __init__(
        self, source: PythonSource, root: PythonBinding, parts: list[PythonBinding], schema: dict[str, Any]
    ) -> None:
        self._source = source
        self.spans: dict[str, Span] = {}
        self.hidden: list[Unchecked] = []
        """Constraints that Pydantic enforces and the export does not show."""
        self._definition(root, schema, "")
        named = {_defined_name(each): each for each in reversed(parts) if hasattr(each.value, "__name__")}
        for name, definition in schema.get("$defs", {}).items():
            # A generic has its arguments after its name, and one of two namesakes has its module before.
            words = name.removeprefix("__source____").split("_")
            names = ["_".join(words[:end]) for end in range(len(words), 0, -1)]
            binding = next((named[each] for each in names if each in named), None)
            if binding is not None and isinstance(definition, dict):
                self._definition(binding, definition, pointers.join(["$defs", name]))

    def _definition(self, binding: PythonBinding, schema: dict[str, Any], pointer: str) -> None:
        self.spans[pointer] = self._source.heading(binding.node)
        for argument in binding.arguments:
            self._mark(argument, [(pointer, schema)])
        properties = schema.get("properties", {})
        for name, place in binding.fields.items():
            key = next((each for each in _keys(binding, name, place) if each in properties), None)
            if key is not None:
                self._field(place, properties[key], pointer + pointers.join(["properties", key]))
            elif name == "root" and not properties:
                self._field(place, schema, pointer)

    def _field(self, place: FieldPlace, schema: Any, pointer: str) -> None:
        self.spans[pointer] = self._source.span(place.node)
        parts = list(_parts(schema, pointer))
        is_decimal = any(argument.name == "Decimal" for argument in place.arguments)
        for argument in place.arguments:
            is_shown = self._mark(argument, parts)
            if argument.name in _CONSTRAINTS and argument.value is not None and (is_decimal or not is_shown):
                self.hidden.append(Unchecked(self._source.short(argument.node), argument.node.lineno))

    def _mark(self, argument: Argument, parts: list[tuple[str, dict[str, Any]]]) -> bool:
        keywords = _KEYWORDS.get(argument.name, [argument.name])
        if argument.name == "json_schema_extra" and isinstance(argument.value, dict):
            keywords = [str(key) for key in argument.value]
        found = [(at, keyword, part[keyword]) for at, part in parts for keyword in keywords if keyword in part]
        # A list and its items can each have a `min_length`.
        equal = [each for each in found if each[2] == argument.value]
        for at, keyword, _ in equal or found:
            self.spans[pointers.child(at, keyword)] = self._source.span(argument.node)
        return bool(found)


def _defined_name(binding: PythonBinding) -> str:
    return re.sub(r"[^a-zA-Z0-9\-_]", "_", str(binding.value.__name__))


def _keys(binding: PythonBinding, name: str, place: FieldPlace) -> list[str]:
    """The names that a field may have in the export, the likeliest first."""
    info = getattr(binding.value, "__pydantic_fields__", {}).get(name)
    aliases = [getattr(info, "validation_alias", None)]
    aliases += [each.value for each in place.arguments if each.name in ("alias", "validation_alias")]
    choices = [choice for alias in aliases for choice in getattr(alias, "choices", [alias])]
    return [each for each in (*choices, name) if isinstance(each, str)]


def _parts(schema: Any, pointer: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(schema, list):
        for index, each in enumerate(schema):
            yield from _parts(each, pointers.child(pointer, index))
    elif isinstance(schema, dict):
        yield pointer, schema
        for key in ("anyOf", "oneOf", "allOf", "items", "prefixItems", "additionalProperties", "propertyNames"):
            yield from _parts(schema.get(key), pointers.child(pointer, key))
