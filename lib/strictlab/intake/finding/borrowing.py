"""Make a schema stand alone, by copying what it refers to in the file around it into its $defs."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.finding.naming import UniqueNames
from strictlab.intake.finding.places import Found, Place
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.schema.graphs import DepthFirst

_COMPONENT = re.compile(r"/(?:components/schemas|definitions)(/[^/]+)(.*)")


@dataclass(eq=False)
class _Definition:
    name: str
    pointer: str
    """Where it goes in a schema that borrows it."""
    place: Place
    schema: Json = None
    needs: "list[_Definition] | None" = None


class Lender:
    """Each definition is rewritten once, however many schemas borrow it."""

    def __init__(self) -> None:
        self._lent: dict[str, _Definition] = {}
        self._names = UniqueNames()
        self._work = 0

    def complete(self, found: Found) -> None:
        needs: list[_Definition] = []
        schema = self._repoint(found.schema, found.place, needs, keeps_own=True)
        if not needs or not isinstance(schema, dict):
            return
        reached = DepthFirst(needs, self._needs_of).edges
        self._work += len(reached) + sum(map(len, reached.values()))
        limits.BORROWING.enforce(self._work)
        borrowed = {each.name: each.schema for each in reached}
        own = schema.get("$defs", {})
        if not isinstance(own, dict) or not own.keys().isdisjoint(borrowed):
            reason = "These $defs clash with the components that this one uses."
            raise InputError(reason, "Rename them.", pointer=found.place.pointer)
        found.schema = {**schema, "$defs": own | borrowed}
        found.origins |= {each.pointer: each.place.pointer for each in reached}

    def _needs_of(self, definition: _Definition) -> list[_Definition]:
        if definition.needs is None:
            definition.needs = []
            place = definition.place
            definition.schema = self._repoint(place.value, place, definition.needs, keeps_own=False)
        return definition.needs

    def _repoint(self, value: Json, home: Place, needs: list[_Definition], *, keeps_own: bool) -> Json:
        if isinstance(value, list):
            return [self._repoint(item, home, needs, keeps_own=keeps_own) for item in value]
        if not isinstance(value, dict):
            return value
        copy = {key: self._repoint(item, home, needs, keeps_own=keeps_own) for key, item in value.items()}
        address = value.get("$ref")
        if not isinstance(address, str) or not address.startswith("#/"):
            return copy
        pointer = unquote(address[1:])
        if keeps_own and _descend(home, pointer):
            return copy
        target, rest = _target(home, pointer)
        if target:
            needs.append(self._definition(target))
            copy["$ref"] = "#" + quote(needs[-1].pointer + rest, safe="/$~")
        return copy

    def _definition(self, place: Place) -> _Definition:
        if place.pointer not in self._lent:
            name = self._names.take(place.key or "item")
            self._lent[place.pointer] = _Definition(name, pointers.child("/$defs", name), place)
        return self._lent[place.pointer]


def _target(home: Place, pointer: str) -> tuple[Place | None, str]:
    """What to copy, and the rest of the way inside it. A component is copied whole, under either version's path."""
    ways, rest = [pointer], ""
    if component := _COMPONENT.fullmatch(pointer):
        rest = component[2]
        ways = [pointer.removesuffix(rest), f"/components/schemas{component[1]}", f"/definitions{component[1]}"]
    # A document can sit inside another, so any place around the schema may be the root that it means.
    for way in ways:
        for root in home.lineage():
            if target := _descend(root, way):
                return target, rest
    return None, ""


def _descend(place: Place, pointer: str) -> Place | None:
    for step in pointers.split(pointer):
        if step in place.members:
            place = place.child(step)
        elif isinstance(place.value, list) and re.fullmatch("[0-9]{1,9}", step) and int(step) < len(place.value):
            place = place.child(int(step))
        else:
            return None
    return place
