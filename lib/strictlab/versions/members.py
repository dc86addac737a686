"""One version of a file: the named schemas in it, and the parts that are no schema of ours."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from strictlab.intake.relaxed import Parsed
from strictlab.intake.schemas import read_subjects
from strictlab.intake.subjects import Subject
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, identity, members_of

_SIGNS_OF_A_SCHEMA = ("schema", "properties", "$ref")
_PROSE = ("description", "summary")


@dataclass(frozen=True)
class Version:
    parsed: Parsed
    members: tuple[Subject, ...]

    @property
    def is_bare(self) -> bool:
        """Whether the whole file is one schema."""
        return self.members[0].named.pointer == ""

    def leftovers(self) -> set[tuple[str, Hashable]]:
        """The place and content of each part that may describe values but was not read, such as OpenAPI's paths."""
        read = {member.named.pointer for member in self.members}
        steps = [pointers.split(pointer) for pointer in read]
        on_the_way = {pointers.join(each[:length]) for each in steps for length in range(len(each))}

        def search(value: Json, pointer: str, place: str) -> Iterator[tuple[str, Hashable]]:
            is_list = isinstance(value, list)
            for key, part in members_of(value):
                at = pointers.child(pointer, key)
                label = pointers.child(place, _label(part) if is_list else key)
                if at in on_the_way:
                    yield from search(part, at, label)
                elif at not in read and (is_list or _may_hold_a_schema({key: part})):
                    yield label, identity(_without_prose(part))

        return set() if self.is_bare else set(search(self.parsed.value, "", ""))


def read_version(text: str, *, as_tool: bool = False) -> Version:
    members = read_subjects(text, as_tool=as_tool)
    return Version(members[0].parsed, tuple(members))


def _label(item: Json) -> str:
    """An item of a list goes by its name, since its position does not matter."""
    wrapper = item.get("function", item) if isinstance(item, dict) else None
    return str(wrapper.get("name", "*")) if isinstance(wrapper, dict) else "*"


def _may_hold_a_schema(value: Json) -> bool:
    if isinstance(value, dict):
        return any(key.lower().endswith(_SIGNS_OF_A_SCHEMA) or _may_hold_a_schema(part) for key, part in value.items())
    return isinstance(value, list) and any(map(_may_hold_a_schema, value))


def _without_prose(value: Json) -> Json:
    if isinstance(value, dict):
        kept = {key: part for key, part in value.items() if key not in _PROSE or not isinstance(part, str)}
        return {key: _without_prose(part) for key, part in kept.items()}
    return list(map(_without_prose, value)) if isinstance(value, list) else value
