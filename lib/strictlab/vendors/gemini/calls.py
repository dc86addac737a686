"""The calls in a generateContent reply. Vertex can stream one in parts, of which only the first has a name."""

import re
from itertools import pairwise

from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, show
from strictlab.vendors.gemini.fields import field
from strictlab.vendors.replies import Call

_STEP = re.compile(r"""\.([^.\[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\]""")


def calls_in(parts: list[dict[str, Json]]) -> tuple[list[Call], bool]:
    """The calls, and whether all of them were sent to their end."""
    calls: list[Call] = []
    is_open, was_cut = False, False
    for part in parts:
        piece = field(part, "functionCall")
        if piece is None:
            continue
        name = piece.get("name") or ""
        if is_open and name not in ("", calls[-1].name):
            is_open, was_cut = False, True
        more = field(piece, "partialArgs") or []
        if is_open:
            calls[-1].arguments.update(piece.get("args") or {})
        elif name or more or piece.get("args"):
            calls.append(Call(name, dict(piece.get("args") or {}), piece.get("id")))
        for argument in more:
            _add(calls[-1].arguments, argument)
        is_open = bool(calls and field(piece, "willContinue"))
    return calls, not (is_open or was_cut)


def _add(arguments: dict[str, Json], argument: dict[str, Json]) -> None:
    path = _steps(field(argument, "jsonPath"))
    holder: Json = arguments
    for step, following in pairwise(path):
        holder = _place(holder, step, [] if isinstance(following, int) else {})
    values = [field(argument, kind) for kind in ("stringValue", "numberValue", "boolValue")]
    value = next((each for each in values if each is not None), None)
    # A piece with no value is a null, unless it only closes a string that came before.
    earlier = _place(holder, path[-1], None)
    if value is not None:
        holder[path[-1]] = earlier + value if isinstance(earlier, str) else value


def _place(holder: Json, step: str | int, empty: Json) -> Json:
    """What is at this step, which is `empty` if nothing was there yet."""
    if isinstance(step, str):
        return holder.setdefault(step, empty)
    if step == len(holder):
        holder.append(empty)
    return holder[step]


def _steps(path: str) -> list[str | int]:
    """From a JSON Path such as $.stops[0]['zip code']."""
    matches = list(_STEP.finditer(path))
    if "$" + "".join(match[0] for match in matches) != path:
        raise ValueError(f"{show(path)} is not a path to one argument")
    steps: list[str | int] = []
    for name, index, in_single_quotes, in_double_quotes in (match.groups() for match in matches):
        if index is not None:
            steps.append(int(index))
        elif in_single_quotes is not None:
            requoted = in_single_quotes.replace("\\'", "'").replace('"', '\\"')
            steps.append(syntax.parse(f'"{requoted}"'))
        else:
            steps.append(name or syntax.parse(in_double_quotes))
    return steps
