"""JSON as lines to read: a compact layout, and a diff between two values."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, to_json

CONTEXT = 2
_INLINE_WIDTH = 60


def lines_of(
    value: Json, pointer: str = "", head: str = "", depth: int = 0, tail: str = ""
) -> Iterator[tuple[str, str]]:
    """Each line with the pointer of its value. A short list of scalars stays on one line."""
    indent = "  " * depth
    if isinstance(value, list) and not any(isinstance(item, (dict, list)) for item in value):
        inline = f"[{', '.join(map(to_json, value))}]"
        if len(inline) <= _INLINE_WIDTH:
            yield pointer, f"{indent}{head}{inline}{tail}"
            return
    if not isinstance(value, (dict, list)) or not value:
        yield pointer, f"{indent}{head}{to_json(value)}{tail}"
        return
    is_object = isinstance(value, dict)
    yield pointer, f"{indent}{head}{'{' if is_object else '['}"
    for number, (key, item) in enumerate(value.items() if isinstance(value, dict) else enumerate(value), 1):
        comma = "," if number < len(value) else ""
        # Scalars in a list share its pointer, so that adding one does not change all that follow.
        at = pointers.child(pointer, key) if is_object or isinstance(item, (dict, list)) else pointer
        yield from lines_of(item, at, f"{to_json(key)}: " if is_object else "", depth + 1, comma)
    yield pointer, f"{indent}{'}' if is_object else ']'}{tail}"


def pretty(value: Json) -> str:
    return "\n".join(line for _, line in lines_of(value))


def diff(before: Json, after: Json, most: int) -> list[tuple[str, str]]:
    """Lines marked "+", "-" or " ", and "…" for a gap. Matching by pointer keeps it quick and aligned."""
    old, new = list(lines_of(before)), list(lines_of(after))
    is_cut = max(len(old), len(new)) > 3 * most
    old, new = old[: 3 * most], new[: 3 * most]
    old_keys, new_keys = (
        [
            (pointer.replace("/definitions/", "/$defs/").replace("/oneOf/", "/anyOf/"), line.rstrip(","))
            for pointer, line in side
        ]
        for side in (old, new)
    )
    rows: list[tuple[str, str]] = []
    for group in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_grouped_opcodes(CONTEXT):
        rows += [("…", "")] * bool(group[0][1] or group[0][3])
        for action, old_start, old_end, new_start, new_end in group:
            if action != "equal":
                rows += [("-", line) for _, line in old[old_start:old_end]]
            rows += [(" " if action == "equal" else "+", line) for _, line in new[new_start:new_end]]
    if is_cut or len(rows) > most:
        return [*rows[:most], ("…", "The diff goes on. The Schema view has the whole wire schema.")]
    return rows
