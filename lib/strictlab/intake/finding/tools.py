"""What makes an object a tool, and where its arguments are."""

import re
from difflib import get_close_matches
from itertools import islice

from strictlab.intake.finding import signs
from strictlab.intake.finding.places import Place
from strictlab.intake.finding.signs import TOOL_KEYS
from strictlab.jsondata.values import show

_LIST = re.compile(r"(?:tools|functions|declarations)\Z", re.IGNORECASE)
_MENTION = re.compile("tool|function", re.IGNORECASE)
_RESULT = re.compile("output|response|return|result", re.IGNORECASE)
_ENVELOPES = ("function", "toolSpec")
_WORDS = frozenset("name description type title strict annotations cache_control".split())
_METADATA = _WORDS | {"_meta", "icons", "execution", "allowed_callers", "tags"}


def is_listed(place: Place) -> bool:
    """Whether it is an item of a list that calls itself one of tools."""
    return place.index is not None and place.parent is not None and bool(_LIST.search(place.parent.key))


def entry_of(tool: Place) -> Place | None:
    """The item of a list that a tool is, or that wraps it."""
    entry = tool.parent if tool.parent and tool.key in _ENVELOPES else tool
    return None if entry.index is None else entry


def group_around(entry: Place) -> Place | None:
    """The entry of an outer list that holds this one: a namespace of OpenAI's, or Gemini's function declarations."""
    listing = entry.parent
    group = listing.parent if listing else None
    if not listing or not group or group.index is None:
        return None
    return group if group.text("type") == "namespace" or listing.key.lower().endswith("declarations") else None


def built_in_names(listing: Place) -> list[str]:
    """The names that a list's built-in tools take up."""
    entries = [each for each in listing.children() if each.text("type") != "namespace" and is_built_in(each)]
    return [each.text("name") for each in entries if each.text("name") and each.members.keys().isdisjoint(TOOL_KEYS)]


def is_declared(place: Place) -> bool:
    """Whether it stands where a tool stands, so that its arguments need not look like a schema."""
    if not place.text("name") or place.members.get("type", "function") not in ("function", "custom"):
        return False
    entry = entry_of(place)
    return not place.parent or place.key in _ENVELOPES or bool(entry and (is_listed(entry) or _is_the_file(entry)))


def arguments_among(children: list[Place], holder: Place) -> list[Place]:
    """The members that hold a tool's arguments, if the holder is a tool."""
    given = [child for child in children if child.key in TOOL_KEYS and child.value is not None]
    if not given and holder.text("name") and holder.text("description"):
        given = list(filter(lists_arguments, children))
        if given:
            return given
    if is_declared(holder):
        return given or _under_another_key(children, holder)
    if holder.in_openapi or not _may_be_a_tool(holder):
        return []
    return [child for child in given if _is_for_arguments(child)]


def lists_arguments(place: Place) -> bool:
    """Agent frameworks export a tool's properties without the object around them."""
    if place.key not in ("args", "arguments"):
        return False
    return signs.is_plainly_cut_out(place.value) and not signs.is_plainly_a_schema(place.value)


def takes_no_arguments(place: Place) -> bool:
    """Whether it is a tool with no schema, and with nothing else that could describe arguments."""
    entry = entry_of(place)
    if not entry or not is_declared(place) or place.text("type") == "custom":
        return False
    others = {key: member for key, member in place.members.items() if member is not None}
    if is_listed(entry):
        nested = [key for key, member in others.items() if isinstance(member, (dict, list))]
        return all(key in _METADATA or _RESULT.search(key) for key in nested)
    return _is_the_file(entry) and others.keys() <= _WORDS


def is_built_in(entry: Place) -> bool:
    """A vendor's own tool has a type of its own, or is one key with its settings."""
    if "type" in entry.members:
        return entry.text("type") != "function"
    return bool(entry.members) and entry.members.keys().isdisjoint(["name", *_ENVELOPES])


def _is_the_file(entry: Place) -> bool:
    """Whether its list is all that the file, or a JSON-RPC reply, holds."""
    return entry.depth <= 2 and entry.parent is not None and entry.parent.pointer in ("", "/result")


def _may_be_a_tool(holder: Place) -> bool:
    if not holder.parent or holder.text("name") or entry_of(holder):
        return True
    return any(_MENTION.search(f"{each.key} {each.text('type')}") for each in islice(holder.lineage(), 2))


def _is_for_arguments(place: Place) -> bool:
    """A workflow's step has `parameters` too, which are its settings."""
    if place.key == "parameters" and place.parent and place.parent.parent:
        return signs.is_unmistakably_a_schema(place.value) or place.members == {"type": "object"}
    if signs.could_be_a_schema(place.value):
        return True
    return place.depth == 1 and (place.value == {} or signs.is_cut_out(place.value))


def misspelling_in(arguments: Place) -> str:
    """What is wrong with the key of a tool's schema, if it is nearly one that a vendor reads."""
    if arguments.key in TOOL_KEYS or not get_close_matches(arguments.key[:40], TOOL_KEYS, cutoff=0.85):
        return ""
    return (
        f"This tool has a schema under {show(arguments.key)}, which no vendor reads. "
        "Use parameters, input_schema or inputSchema."
    )


def _under_another_key(children: list[Place], tool: Place) -> list[Place]:
    schemas = [child for child in children if signs.is_plainly_a_schema(child.value) and not _RESULT.search(child.key)]
    for child in schemas:
        if misspelling_in(child):
            return [child]
    entry = entry_of(tool)
    if not entry or not is_listed(entry):
        return []
    for child in schemas:
        if signs.announces_a_schema(child.key) or signs.is_unmistakably_a_schema(child.value):
            return [child]
    return []
