"""Write adapted tools as an API's array, with all else that their list held and that the API takes."""

from collections.abc import Sequence

from strictlab.intake.finding.places import Place
from strictlab.intake.finding.signs import TOOL_KEYS
from strictlab.intake.finding.tools import is_built_in
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import Json, clip
from strictlab.vendors.vendor import Api, Declaration

_REWRITTEN = frozenset(["type", "function", "name", "description", "strict", "schema", *TOOL_KEYS])


class Entries:
    """A list that is in the API's own form keeps its built-in tools, and settings such as cache_control."""

    def __init__(self, subjects: Sequence[Subject], api: Api) -> None:
        self._subjects = subjects
        self._api = api
        self._entries: dict[Subject, dict[str, Json]] = {}
        self._lost_keys: dict[str, None] = {}
        self.dropped: list[tuple[str, str]] = []
        """What the array does not hold, by name, and why."""

    def add(self, tool: Subject, declaration: Declaration) -> None:
        entry = self._api.tools.entry(declaration)
        place = tool.located.entry
        others = _settings(tool.located.wrapper)
        if place and tool.is_written_for(self._api):
            entry |= _settings(place.members)
            others = {key: value for key, value in others.items() if key not in entry}
        self._lost_keys |= dict.fromkeys(others)
        self._entries[tool] = entry

    def finished(self) -> list[dict[str, Json]]:
        tools = {each.located.entry.pointer: each for each in self._subjects if each.located.entry}
        ordered, seen_lists = [], set()
        for subject in self._subjects:
            listing = subject.located.entry and subject.located.entry.parent
            if not subject.is_tool:
                self.dropped.append((subject.name, "It is no tool, so adapt it on its own."))
            elif not listing:
                ordered += [self._entries[subject]] if subject in self._entries else []
            elif listing not in seen_lists:
                seen_lists.add(listing)
                ordered += self._of_list(listing, tools, is_own=subject.is_written_for(self._api))
        if self._lost_keys:
            self.dropped.append(("", f"{self._api.label} has no place for: {clip(', '.join(self._lost_keys), 200)}."))
        return self._api.tools.array(ordered)

    def _of_list(self, listing: Place, tools: dict[str, Subject], *, is_own: bool) -> list[dict[str, Json]]:
        entries = []
        for place in listing.children():
            tool = tools.get(place.pointer)
            if tool:
                entries += [self._entries[tool]] if tool in self._entries else []
            elif is_own and is_built_in(place):
                entries.append(place.members)
            else:
                label = place.text("name") or place.text("type") or f"#{place.index}"
                self.dropped.append((label, f"It has no schema, and is not written for {self._api.label}."))
        return entries


def _settings(members: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in members.items() if key not in _REWRITTEN and value is not None}
