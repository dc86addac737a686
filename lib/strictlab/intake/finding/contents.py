"""What a file holds: one schema, or the schemas that a search finds in it, and what was left out."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.intake.finding import signs
from strictlab.intake.finding.borrowing import Lender
from strictlab.intake.finding.naming import name_of, tell_apart
from strictlab.intake.finding.places import Found, Place, properties_at
from strictlab.intake.finding.search import Search
from strictlab.jsondata.values import Json, clip, count, plain, to_json
from strictlab.schema.keywords import DEFINITIONS

EXAMPLE = '{"type": "object", "properties": {"name": {"type": "string"}}}'
_PLACES_SHOWN = 3


class Contents(NamedTuple):
    data: Json
    """The file's data, with the JSON text in its strings read."""
    form: str
    schemas: list[Found]
    left_out: str = ""
    """A remark in brackets, to follow what is said of the file."""


def contents_of(value: Json) -> Contents:
    if signs.is_plainly_cut_out(value):
        return _cut_out(value)
    if isinstance(value, bool) or value == {} or (signs.is_plainly_a_schema(value) and signs.could_be_a_schema(value)):
        return _bare(value)
    # The search writes to its data, and this may yet turn out to be one schema.
    root = Place(plain(value))
    search = Search(root)
    if isinstance(value, str) and signs.is_plainly_a_schema(root.value) and not search.unread:
        return _bare(root.value)._replace(form="a JSON Schema in a string")
    if not any(found.is_announced and not _is_a_definition(found) for found in search.found):
        if signs.is_cut_out(value):
            return _cut_out(value)
        if signs.could_be_a_schema(value) and not root.is_openapi:
            return _bare(value)
    if not search.found:
        raise _nothing_in(root, search)
    _refuse_bare_schemas(root, search.found)
    schemas = _finished([found for found in search.found if not found.is_minor] or search.found)
    minor = [] if schemas[0].is_minor else [found.place for found in search.found if found.is_minor]
    remarks = "; ".join(_remarks(search, minor))
    return Contents(root.value, _describe(root, schemas), schemas, f" (left out: {remarks})" if remarks else "")


def _bare(value: Json) -> Contents:
    root = Place(value)
    return Contents(value, "a JSON Schema", [Found(root, value, root.text("title") or "output")])


def _cut_out(value: Json) -> Contents:
    found = properties_at(Place(value))
    found.name = "output"
    return Contents(value, "properties cut out of their object", [found])


def _is_a_definition(found: Found) -> bool:
    return not found.place.in_openapi and any(
        each.depth == 1 and each.key in DEFINITIONS for each in found.place.lineage()
    )


def _refuse_bare_schemas(root: Place, schemas: list[Found]) -> None:
    if not isinstance(root.value, list) or not any(found.is_announced for found in schemas):
        return
    for item in root.children():
        if signs.is_plainly_a_schema(item.value):
            reason = "This entry is a bare schema, while others in its list are tools or requests."
            raise InputError(reason, "Give it a name, and put the schema under parameters.", pointer=item.pointer)


def _finished(schemas: list[Found]) -> list[Found]:
    """Each schema once, whole and named. Components come first, since they are what an API is about."""
    schemas = sorted(schemas, key=lambda found: not found.is_component)
    components = {found.place.pointer for found in schemas if found.is_component}
    schemas = [found for found in schemas if found.name or _sole_reference(found) not in components]
    for found in schemas:
        found.name = found.name or name_of(found)
    schemas = _without_repeats(schemas)
    lender = Lender()
    for found in schemas:
        lender.complete(found)
    borrowed = {pointer for found in schemas if found.is_announced for pointer in found.origins.values()}
    schemas = [found for found in schemas if found.is_announced or found.place.pointer not in borrowed]
    tell_apart(schemas)
    return schemas


def _sole_reference(found: Found) -> str | None:
    is_sole = list(found.place.members) == ["$ref"] and not found.is_tool
    return found.place.text("$ref").removeprefix("#") if is_sole else None


def _without_repeats(schemas: list[Found]) -> list[Found]:
    """A batch has the same schemas in each request. A tool that is twice in one list is a fault, and stays."""
    distinct: dict[Hashable, Found] = {}
    in_list = Counter[Hashable]()
    for found in schemas:
        flag = found.wrapper.members.get("strict") if found.wrapper else None
        same = (found.name, found.is_tool, to_json([flag, found.schema]))
        tool_list = found.entry.parent if found.entry else found.place
        in_list[same, tool_list] += 1
        distinct.setdefault((same, in_list[same, tool_list]), found)
    return list(distinct.values())


def _describe(root: Place, schemas: list[Found]) -> str:
    if root.is_openapi or all(found.is_component for found in schemas):
        return f"an OpenAPI document with {count(len(schemas), 'schema')}"
    nouns = Counter(map(_noun, schemas))
    parts = " and ".join(count(nouns[noun], noun) for noun in ("tool", "output format", "schema") if nouns[noun])
    if any(found.is_tool and found.place.key == "inputSchema" and found.entry for found in schemas):
        return f"an MCP tool list with {parts}"
    return f"{'a file' if nouns['schema'] else 'a request or wrapper'} with {parts}"


def _noun(found: Found) -> str:
    if found.is_tool:
        return "tool"
    return "output format" if found.place.holds_a_format else "schema"


def _remarks(search: Search, minor: list[Place]) -> list[str]:
    remarks = []
    if search.built_in:
        remarks.append(f"{count(len(search.built_in), 'built-in tool')} with no schema")
    if minor:
        remarks.append(f"{count(len(minor), 'lesser schema')} {_where(minor)}")
    if search.unread:
        remarks.append(f"{count(len(search.unread), 'part')} not readable as JSON Schema {_where(search.unread)}")
    return remarks


def _where(places: list[Place]) -> str:
    shown = ", ".join(clip(place.pointer, 120) or "the root" for place in places[:_PLACES_SHOWN])
    more = len(places) - _PLACES_SHOWN
    return f"at {shown} and {more:,} more" if more > 0 else f"at {shown}"


def _nothing_in(root: Place, search: Search) -> InputError:
    if "error" in root.members:
        reason = "This is a vendor's error reply, not a schema."
        return InputError(reason, "Paste the request or the tools instead: each tool is listed with its index.")
    remarks = " and ".join(_remarks(search, []))
    only = f", only {remarks}" if remarks else ""
    return InputError(f"No JSON Schema was found in this text{only}.", f"A schema looks like {EXAMPLE}")
