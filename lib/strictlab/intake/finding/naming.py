"""Name each schema after what is around it, so that the name outlasts edits elsewhere in the file."""

import re
from collections import Counter
from collections.abc import Iterable

from strictlab.intake.finding.places import Found, Place

_LABELS = ("name", "title", "label")
_ITEM_LABELS = (*_LABELS, "id", "custom_id", "key", "description", "type")
_UNTELLING = frozenset("paths components responses content parameters schema".split())
_LONGEST = 64


class UniqueNames:
    """Gives out each name once. A repeat gets a number, as in schema_2."""

    def __init__(self) -> None:
        self._uses = Counter[str]()

    def take(self, stem: str) -> str:
        name = stem
        while self._uses[name]:
            self._uses[stem] += 1
            name = f"{stem}_{self._uses[stem]}"
        self._uses[name] += 1
        return name


def name_of(found: Found) -> str:
    """For a schema that no tool, format or component names."""
    place = found.place
    if place.in_openapi:
        return _slug(_route(place)) or "output"
    if found.is_tool and found.wrapper and found.wrapper.parent and found.wrapper.parent.key == "tools":
        return found.wrapper.key or "tool"
    labels = [each.text(key) for each in list(place.lineage())[1:] for key in _LABELS]
    # A tool, and a request's format, are not named by their schema's title.
    if not found.is_tool and not place.holds_a_format:
        labels = [place.text("title"), place.text("name"), *labels]
        if place.key.lower().endswith("schema"):
            labels.append(place.key)
    return next(filter(None, (_slug([label]) for label in labels)), "tool" if found.is_tool else "output")


def tell_apart(schemas: list[Found]) -> None:
    """A tool keeps the name that it declares, since vendors call it by that and refuse two of one name."""
    renamable = [found for found in schemas if not _declares_its_name(found)]
    namesakes: dict[str, list[Found]] = {}
    for found in renamable:
        namesakes.setdefault(found.name, []).append(found)
    for name, group in namesakes.items():
        trails = [_trail(found.place) for found in group]
        shared = set(trails[0]).intersection(*trails)
        for found, trail in zip(group, trails, strict=True):
            if differences := _slug([step for step in trail if step not in shared][:3]):
                found.name = f"{name}_{differences}"
    names = UniqueNames()
    for found in renamable:
        found.name = names.take(found.name)


def _declares_its_name(found: Found) -> bool:
    return found.is_tool and found.wrapper is not None and bool(found.wrapper.text("name"))


def _route(place: Place) -> list[str]:
    """The operation's id, or else its path and method, and then which of its parts this is."""
    steps = []
    for each in place.lineage():
        if not each.in_openapi:
            break
        is_a_media_type = each.parent is not None and each.parent.key == "content"
        if not is_a_media_type:
            steps.append(each.text("operationId") or each.key or each.text("name"))
        if each.text("operationId"):
            break
    return [step for step in reversed(steps) if step not in _UNTELLING]


def _trail(place: Place) -> list[str]:
    """The way to a place, with each item of a list by what it calls itself, since its position may change."""
    steps = [each.key or next(filter(None, map(each.text, _ITEM_LABELS)), "") for each in place.lineage()]
    return steps[::-1]


def _slug(words: Iterable[str]) -> str:
    return "_".join(re.findall(r"[\w-]+", " ".join(word[: 2 * _LONGEST] for word in words)))[:_LONGEST]
