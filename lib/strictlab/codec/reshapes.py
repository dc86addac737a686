"""Wires that carry a value in another container: maps as lists, tuples as objects, boxes and tags."""

from dataclasses import dataclass
from functools import cached_property

from strictlab.codec.objects import Member, ObjectWire, Presence
from strictlab.codec.wires import ArrayWire, Conversion, Link, LiteralsWire, Misfit, inside, misfit_or
from strictlab.jsondata.values import Json, kind_of

MORE_ITEMS = "more_items"


@dataclass(eq=False, kw_only=True)
class Entries(ArrayWire):
    """A map, as a list of records that each have a key and a value."""

    def reshapes(self) -> bool:
        return True

    def encode(self, value: Json, run: Conversion) -> Json:
        if not isinstance(value, dict):
            return misfit_or(value, run, "Expected an object.")
        try:
            return super().encode([{"key": key, "value": item} for key, item in value.items()], run)
        except Misfit as misfit:
            misfit.path[:2] = [list(value)[int(index)] for index in misfit.path[:1]]
            raise

    def restore(self, wire: Json, run: Conversion) -> Json:
        value: dict[str, Json] = {}
        for index, entry in enumerate(super().restore(wire, run)):
            if not isinstance(entry, dict) or entry.keys() != {"key", "value"} or kind_of(entry["key"]) != "string":
                raise Misfit("Expected an entry with exactly a string key and a value.", index)
            if entry["key"] in value:
                raise Misfit("This repeats a key of the same map.", index, "key")
            value[entry["key"]] = entry["value"]
        return value

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        if not path:
            return path
        keys = [entry["key"] for entry in super().restore(wire, run)]
        index = keys.index(path[0]) if path[0] in keys else len(keys)
        return super().trace(wire, [str(index), "value", *path[1:]], run)


@dataclass(eq=False, kw_only=True)
class Positions(ObjectWire):
    """A tuple, as an object with a key for each position and one for the items after them."""

    def reshapes(self) -> bool:
        return True

    @cached_property
    def positions(self) -> list[str]:
        return [member.key for member in self.members if member.key != MORE_ITEMS]

    def encode(self, value: Json, run: Conversion) -> Json:
        if kind_of(value) != "array":
            return misfit_or(value, run, "Expected an array.")
        keys = self.positions
        record = dict(zip(keys, value, strict=False))
        if len(value) > len(keys) or len(self.members) > len(keys):
            record[MORE_ITEMS] = value[len(keys) :]
        try:
            return super().encode(record, run)
        except Misfit as misfit:
            misfit.path = [keys.index(str(key)) for key in misfit.path[:1] if key in keys]
            raise

    def restore(self, wire: Json, run: Conversion) -> Json:
        record, keys = super().restore(wire, run), self.positions
        more = record.pop(MORE_ITEMS, [])
        if record.keys() - keys or not isinstance(more, list):
            raise Misfit("Expected only the positions of the tuple.")
        filled = keys if more else keys[: len(record)]
        for key in filled:
            if key not in record:
                raise Misfit("This position is empty, but a later one is not.", key)
        return [*(record[key] for key in filled), *more]

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        if not path or not path[0].isdecimal():
            return path
        index, keys = int(path[0]), self.positions
        place = [keys[index]] if index < len(keys) else [MORE_ITEMS, str(index - len(keys))]
        return super().trace(wire, [*place, *path[1:]], run)


@dataclass(eq=False, kw_only=True)
class Boxed(ArrayWire):
    """One value in a list, which spends none of a target's optional or union budget."""

    def reshapes(self) -> bool:
        return True

    def encode(self, value: Json, run: Conversion) -> Json:
        return [run.encode(self.links()[0], value)]

    def restore(self, wire: Json, run: Conversion) -> Json:
        if not isinstance(wire, list) or len(wire) != 1:
            raise Misfit("Expected a list that holds one value.")
        return inside(0, self.links()[0].restore, wire[0], run)

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        return ["0", *self.links()[0].trace(wire[0], path, run)]


@dataclass(eq=False, kw_only=True)
class Wrapped(ObjectWire):
    """One value under one key: a root that must be an object, or a branch that needs a tag."""

    @classmethod
    def around(cls, key: str, link: Link) -> "Wrapped":
        return cls(members=[Member(key, key, link, Presence.NEVER, "")], needs_restore=True)

    def reshapes(self) -> bool:
        return True

    def encode(self, value: Json, run: Conversion) -> Json:
        return {self.members[0].key: run.encode(self.members[0].link, value)}

    def restore(self, wire: Json, run: Conversion) -> Json:
        key = self.members[0].key
        if not isinstance(wire, dict) or wire.keys() != {key}:
            raise Misfit(f'Expected an object whose only key is "{key}".')
        return super().restore(wire, run)[key]

    def trace(self, wire: Json, path: list[str], run: Conversion) -> list[str]:
        return super().trace(wire, [self.members[0].key, *path], run)


class Placeholder(LiteralsWire):
    """The one property of an object that has none, for a target that insists on one."""

    def reshapes(self) -> bool:
        return True

    def encode(self, value: Json, run: Conversion) -> Json:
        return ObjectWire().encode(value, run) or self.spellings[0]
