"""Find one's way in the core schema by which Pydantic validates a type."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from strictlab.jsondata.values import members_of
from strictlab.schema.graphs import DepthFirst

Part: TypeAlias = Mapping[str, Any]
"""One schema or field in a core schema."""

_NO_SCHEMA_INSIDE = frozenset(["default", "expected", "members", "metadata", "serialization", "function", "config"])
_ABOUT_THE_SAME_VALUE = ("schema", "json_schema", "lax_schema", "steps", "choices")


class Core:
    def __init__(self, root: Part) -> None:
        self.root = root
        self.parts = list(_all_parts(root))
        self._by_id = {id(part): part for part in self.parts}
        self._by_ref = {part["ref"]: part for part in self.parts if "ref" in part}

    def unwrapped(self, parts: Iterable[Part]) -> list[Part]:
        """These parts and all that may handle the same value: what they wrap, refer to or choose between."""
        return [self._by_id[each] for each in DepthFirst(map(id, parts), self._wrapped_by).edges]

    def _wrapped_by(self, part_id: int) -> list[int]:
        part = self._by_id[part_id]
        if part.get("schema_ref") in self._by_ref:
            return [id(self._by_ref[part["schema_ref"]])]
        return list(map(id, parts_in([part.get(key) for key in _ABOUT_THE_SAME_VALUE])))


def parts_in(holder: object) -> Iterator[Part]:
    """The part that this is, or the outermost parts in a list or a table."""
    if isinstance(holder, dict) and isinstance(holder.get("type"), str):
        yield holder
    else:
        for _, inner in members_of(holder):
            yield from parts_in(inner)


def _all_parts(holder: object) -> Iterator[Part]:
    for part in parts_in(holder):
        yield part
        yield from _all_parts([inner for key, inner in part.items() if key not in _NO_SCHEMA_INSIDE])


def fields_of(part: Part) -> dict[str, Part]:
    """The fields of a model, a dataclass or a TypedDict, by their Python names."""
    if part["type"] == "dataclass-args":
        return {field["name"]: field for field in part["fields"]}
    return part["fields"] if part["type"] in ("model-fields", "typed-dict") else {}


def shown_name(name: str, field: Part) -> str:
    """The key that the JSON Schema has for a field: its first alias that is a single key."""
    alias = field.get("validation_alias", name)
    if isinstance(alias, str):
        return alias
    return next((path[0] for path in alias if isinstance(path, list) and len(path) == 1), name)
