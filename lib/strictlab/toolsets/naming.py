"""A name for each tool that the vendor takes, and that no other tool has."""

from collections import Counter
from collections.abc import Sequence

from strictlab.vendors import target_named
from strictlab.vendors.tables import Target


def names_to_send(names: Sequence[str], target: Target, taken: Sequence[str]) -> list[str]:
    """A name that is fine is never given to another tool as its alias. `taken` are those of built-in tools."""
    reserved = set(filter(target.tool_name.allows, names))
    sent = dict.fromkeys(taken)
    skipped = len(sent)
    numbers = Counter[str]()
    for name in names:
        alias = name
        if name not in reserved or name in sent:
            stem = name_for(target.name, name)
            alias = stem = stem if stem.strip("_") else "tool"
            while alias in reserved or alias in sent:
                numbers[stem] += 1
                alias = _numbered(stem, numbers[stem] + 1, target)
        sent[alias] = None
    return list(sent)[skipped:]


def name_for(target: str, name: str) -> str:
    """The name with underscores where the target's rule objects, and cut to the length that it allows."""
    rule, cleaned = target_named(target).tool_name, ""
    if rule.allows(name):
        return name
    for character in name:
        spellings = [character, "_"] if cleaned else [character, f"_{character}", "_"]
        allowed = [each for each in spellings if rule.allows(cleaned + each)]
        if not allowed:
            break
        cleaned += allowed[0]
    return cleaned or "output"


def _numbered(stem: str, number: int, target: Target) -> str:
    while not target.tool_name.allows(f"{stem}_{number}"):
        stem = stem[:-1]
    return f"{stem}_{number}"
