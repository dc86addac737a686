"""A name for each tool that the vendor takes, and that no other tool has."""

from collections import Counter
from collections.abc import Sequence

from strictlab.adapting.requests import name_for
from strictlab.vendors.tables import Target


def names_to_send(names: Sequence[str], target: Target) -> list[str]:
    """A name that is fine is never given to another tool as its alias."""
    reserved = set(filter(target.tool_name.allows, names))
    sent: dict[str, None] = {}
    numbers = Counter[str]()
    for name in names:
        alias = name
        if name not in reserved or name in sent:
            alias = stem = name_for(target.name, name)
            while alias in reserved or alias in sent:
                numbers[stem] += 1
                alias = _numbered(stem, numbers[stem] + 1, target)
        sent[alias] = None
    return list(sent)


def _numbered(stem: str, number: int, target: Target) -> str:
    while not target.tool_name.allows(f"{stem}_{number}"):
        stem = stem[:-1]
    return f"{stem}_{number}"
