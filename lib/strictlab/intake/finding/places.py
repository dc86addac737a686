"""A place in a file's data, and a schema that was found at one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json


@dataclass(eq=False)
class Place:
    value: Json
    parent: "Place | None" = None
    key: str = ""
    """Empty for the root and for an item of a list."""
    index: int | None = None
    depth: int = 0
    in_openapi: bool = False
    """Whether it is inside an OpenAPI document."""

    @cached_property
    def pointer(self) -> str:
        if not self.parent:
            return ""
        return pointers.child(self.parent.pointer, self.key if self.index is None else self.index)

    @property
    def members(self) -> dict[str, Json]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def is_openapi(self) -> bool:
        return "openapi" in self.members or "swagger" in self.members

    @property
    def holds_a_format(self) -> bool:
        """Whether its key is one under which a request gives the schema of its answer."""
        return self.key == "schema" or self.key.startswith("response")

    def text(self, key: str) -> str:
        """The member of that name, if it is a string."""
        member = self.members.get(key)
        return member if isinstance(member, str) else ""

    def child(self, step: str | int) -> "Place":
        key, index = ("", step) if isinstance(step, int) else (step, None)
        return Place(self.value[step], self, key, index, self.depth + 1, self.in_openapi or self.is_openapi)

    def children(self) -> list["Place"]:
        steps = range(len(self.value)) if isinstance(self.value, list) else self.members
        return [self.child(step) for step in steps]

    def lineage(self) -> Iterator["Place"]:
        """This place, then each one around it up to the root."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    def replace(self, value: Json) -> None:
        self.value = value
        if self.parent:
            self.parent.value[self.key if self.index is None else self.index] = value


@dataclass(eq=False)
class Found:
    place: Place
    schema: Json
    name: str = ""
    wrapper: Place | None = None
    """The tool or the format that gives it its name."""
    is_tool: bool = False
    entry: Place | None = None
    """A tool's entry in its list."""
    is_component: bool = False
    is_announced: bool = True
    """Whether the file says that a schema is here. Otherwise only its looks do."""
    is_minor: bool = False
    """Whether it is beside the file's point, as a tool's result or a URL's parameter is."""
    fault: str = ""
    origins: dict[str, str] = field(default_factory=dict)
    """For each part of the schema that the file holds somewhere else, its pointer there."""

    def in_file(self, pointer: str) -> str:
        for part in pointers.lineage(pointer):
            if part in self.origins:
                return self.origins[part] + pointer.removeprefix(part)
        return self.place.pointer + pointer


def properties_at(place: Place) -> Found:
    """Properties that were cut out of their object, put back into one."""
    return Found(place, {"type": "object", "properties": place.value}, origins={"/properties": place.pointer})
