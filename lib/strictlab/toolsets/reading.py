"""Read a set of tools from text, from data or from Python types."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from strictlab.errors import InputError
from strictlab.intake.finding.tools import built_in_names
from strictlab.intake.schemas import parse_schemas
from strictlab.intake.subjects import NamedSchema, Subject
from strictlab.jsondata.values import Json, kind_of, to_json
from strictlab.schema.document import Document, load

ToolsLike = Any
"""Text, a request or a list. The items of a list are tools as dicts or as an SDK's objects, or Python types."""


def tools_of(source: ToolsLike) -> list[Subject]:
    """Where nothing calls itself a tool, as with classes in source code, every schema is taken for one."""
    if isinstance(source, list | tuple):
        subjects = list(source) if source and isinstance(source[0], Subject) else _listed(source)
    else:
        text = source if isinstance(source, str) else _as_text(_dumped(source))
        subjects = parse_schemas(text)
    if any(each.named.is_tool for each in subjects):
        return subjects
    return [replace(each, as_tool=True) for each in subjects]


def is_tool_list(subjects: Sequence[Subject]) -> bool:
    """A list with one tool in it counts, so that a result keeps its form as the list grows."""
    tools = [each for each in subjects if each.named.is_tool]
    return len(tools) > 1 or any(each.named.index is not None for each in tools)


def taken_names(subjects: Sequence[Subject]) -> list[str]:
    """The names of the built-in tools that are listed beside these."""
    listings = dict.fromkeys(filter(None, (each.listing for each in subjects)))
    return [name for listing in listings for name in built_in_names(listing)]


def is_partial(subjects: Sequence[Subject]) -> bool:
    """Whether an MCP server has said that it has more tools."""
    listing = subjects[0].listing if subjects else None
    return bool(listing and listing.parent and listing.parent.members.get("nextCursor"))


def _listed(items: Sequence[Any]) -> list[Subject]:
    if not items:
        raise InputError("There are no tools in this list.")
    entries, documents = [], dict[int | None, Document]()
    for index, item in enumerate(items):
        if isinstance(item, type):
            documents[index] = load(item)
            entries.append(_entry(item.__name__, documents[index].written()))
        elif isinstance(item, NamedSchema):
            entries.append(_entry(item.name, item.schema))
        else:
            entries.append(_dumped(item))
    found = parse_schemas(_as_text({"tools": entries}))
    return [replace(each, made=documents.get(each.named.index)) for each in found]


def _entry(name: str, schema: Json) -> dict[str, Json]:
    description = schema.get("description") if isinstance(schema, dict) else None
    return {"name": name, "description": description, "inputSchema": schema}


def _dumped(item: Any) -> dict[str, Json]:
    if hasattr(item, "model_dump") and not isinstance(item, type):
        item = item.model_dump(mode="json", by_alias=True, exclude_none=True)
    if not isinstance(item, dict):
        kind = type(item).__name__ if kind_of(item) == "unknown" else kind_of(item)
        raise InputError(f"A {kind} is not a tool.", "Give a list of dicts, of an SDK's tools or of Pydantic classes.")
    return item


def _as_text(data: dict[str, Json]) -> str:
    try:
        return to_json(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"The tools hold something that is not JSON: {error}.") from None
