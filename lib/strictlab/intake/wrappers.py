"""Find the schemas inside a request body, a list of tools or an OpenAPI document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.graphs import Search

_TOOL_KEYS = ("inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema", "parameters")
_FORMAT_KEYS = ("schema", "responseJsonSchema", "response_json_schema", "responseSchema", "response_schema")
_TOOL_LISTS = ("tools", "functions", "functionDeclarations", "function_declarations")
_HOLDERS = {
    *_TOOL_LISTS,
    *"result function response_format responseFormat json_schema text format output_config output_format "
    "generationConfig generation_config config body params request requests".split(),
}
_BARE_TOOL_KEYS = ("name", "description", "type", "title", "strict", "annotations", "cache_control")
_COMPONENT = re.compile(r"#/(?:components/schemas|definitions)/([^/]+)(.*)")


class Found(NamedTuple):
    name: str
    schema: Json
    pointer: str
    is_tool: bool = False
    position: int | None = None


def unwrap(value: Json, pointer: str = "", position: int | None = None) -> Iterator[Found]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from unwrap(item, f"{pointer}/{index}", index)
    if not isinstance(value, dict) or not value.keys().isdisjoint(["properties", "$ref", "$defs"]):
        return
    name = value["name"] if isinstance(value.get("name"), str) else None
    for key, member in value.items():
        at = pointers.child(pointer, key)
        if key in _TOOL_KEYS and member is not None and (name or isinstance(member, dict)):
            yield Found(name or "tool", member, at, True, position)
        elif key in _FORMAT_KEYS and isinstance(member, dict):
            yield Found(name or "output", member, at)
        elif key in _HOLDERS:
            yield from unwrap(member, at, position)
    is_function = value.get("type", "function") == "function" and position is not None
    if name and is_function and all(key in _BARE_TOOL_KEYS or member is None for key, member in value.items()):
        yield Found(name, {"type": "object", "properties": {}}, pointer, True, position)


def openapi_components(document: Json) -> list[Found]:
    """Each component as a schema of its own, with the components that it needs under $defs."""
    if not isinstance(document, dict) or not document.keys().isdisjoint(["properties", "$ref", "type"]):
        return []
    pointer = "/definitions" if "swagger" in document else "/components/schemas"
    try:
        components = pointers.resolve(document, pointer)
    except LookupError:
        return []
    if not isinstance(components, dict):
        return []
    needs: dict[str, list[str]] = {name: [] for name in components}
    moved = {name: _repoint(schema, needs[name]) for name, schema in components.items()}
    found = []
    for name, schema in moved.items():
        reached = Search(needs[name], lambda each: needs.get(each, ())).edges
        definitions = {each: moved[each] for each in reached if each in moved}
        whole = {**schema, "$defs": definitions} if definitions and isinstance(schema, dict) else schema
        found.append(Found(name, whole, pointers.child(pointer, name)))
    return found


def _repoint(value: Json, needs: list[str]) -> Json:
    if isinstance(value, list):
        return [_repoint(item, needs) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {key: _repoint(item, needs) for key, item in value.items()}
    if isinstance(value.get("$ref"), str) and (match := _COMPONENT.fullmatch(value["$ref"])):
        needs += pointers.split("/" + match[1])
        copy["$ref"] = f"#/$defs/{match[1]}{match[2]}"
    return copy


def from_gemini_spelling(schema: Json) -> Json:
    """Gemini's own Schema type has upper-case types, counts in strings and, in Python, snake_case keys."""
    if not isinstance(schema, dict):
        return schema
    result = {}
    for written, value in schema.items():
        key = re.sub(r"_([a-z])", lambda match: match[1].upper(), written)
        if key == "type" and isinstance(value, str):
            value = value.lower()
        elif key.startswith(("min", "max")) and isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}", value):
            value = int(value)
        elif key == "properties" and isinstance(value, dict):
            value = {name: from_gemini_spelling(member) for name, member in value.items()}
        elif key == "anyOf" and isinstance(value, list):
            value = [from_gemini_spelling(member) for member in value]
        elif key == "items":
            value = from_gemini_spelling(value)
        if value is not None or key == "default":
            result[key] = value
    return result
