"""Write adapted tools as an API's array, with all else that their list held and that the API takes."""

from collections.abc import Sequence

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.intake.finding.places import Place
from strictlab.intake.finding.signs import TOOL_KEYS
from strictlab.intake.finding.tools import group_around, is_built_in
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import Json, clip
from strictlab.vendors.requests import Api, Declaration

_REWRITTEN = frozenset(["type", "function", "name", "description", "strict", "schema", *TOOL_KEYS])
_EXAMPLES = "input_examples"

Entry = dict[str, Json]


class ToolEntries:
    """A list that is in the API's own form keeps its built-in tools, and settings such as cache_control."""

    def __init__(self, subjects: Sequence[Subject], api: Api) -> None:
        self._subjects = subjects
        self._api = api
        self._entries: dict[Subject, Entry] = {}
        self._lost_keys: dict[str, None] = {}
        self._tools = {each.entry.pointer: each for each in subjects if each.entry}
        groups = filter(None, (group_around(each.entry) for each in subjects if each.entry))
        self._groups = {group.pointer for group in groups}
        self.dropped: list[tuple[str, str]] = []
        """What the array does not hold, by name, and why."""

    def add(self, tool: Subject, declaration: Declaration, wire: Adaptation) -> None:
        entry = self._api.tools.entry(declaration)
        if tool.entry and tool.is_written_for(self._api):
            entry |= _settings(tool.entry.members)
        if isinstance(entry.get(_EXAMPLES), list):
            try:
                entry[_EXAMPLES] = [wire.encode(example) for example in entry[_EXAMPLES]]
            except InputError as error:
                del entry[_EXAMPLES]
                self.dropped.append((tool.name, f"Its {_EXAMPLES} do not fit its schema. {error}"))
        self._lost_keys |= dict.fromkeys(key for key in _settings(tool.wrapper) if key not in entry)
        self._entries[tool] = entry

    def finished(self) -> list[Entry]:
        ordered, seen_lists = [], set()
        for subject in self._subjects:
            listing = subject.listing
            if not subject.is_tool:
                self.dropped.append((subject.name, "It is no tool, so adapt it on its own."))
            elif not listing:
                ordered += self._of_tool(subject)
            elif listing not in seen_lists:
                seen_lists.add(listing)
                ordered += self._of_list(listing, is_own=subject.is_written_for(self._api))
        if self._lost_keys:
            self.dropped.append(("", f"{self._api.label} has no place for: {clip(', '.join(self._lost_keys), 200)}."))
        return self._api.tools.array(ordered)

    def _of_tool(self, tool: Subject) -> list[Entry]:
        return [self._entries[tool]] if tool in self._entries else []

    def _of_list(self, listing: Place, *, is_own: bool) -> list[Entry]:
        entries = []
        for place in listing.children():
            if place.pointer in self._tools:
                entries += self._of_tool(self._tools[place.pointer])
            elif place.pointer in self._groups:
                entries += self._of_group(place, is_own=is_own)
            else:
                entries += self._of_other(place, is_own=is_own)
        return entries

    def _of_group(self, group: Place, *, is_own: bool) -> list[Entry]:
        if group.text("type") == "namespace":
            inside = self._of_list(group.child("tools"), is_own=is_own)
            if is_own and self._api.tools.has_namespaces:
                return [group.members | {"tools": inside}]
            self.dropped.append((group.text("name"), f"{self._api.label} has no namespaces, so its tools stand alone."))
            return inside
        entries = []
        for member in group.children():
            if isinstance(member.value, list):
                entries += self._of_list(member, is_own=is_own)
            elif member.value is not None:
                entries += self._of_other(Place({member.key: member.value}), is_own=is_own)
        return entries

    def _of_other(self, place: Place, *, is_own: bool) -> list[Entry]:
        if is_own and is_built_in(place):
            return [place.members]
        label = place.text("name") or place.text("type") or next(iter(place.members), f"#{place.index}")
        self.dropped.append((label, f"It has no schema, and is not written for {self._api.label}."))
        return []


def _settings(members: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in members.items() if key not in _REWRITTEN and value is not None}
