"""From the parts of an imported class's schema to the files and lines that define them."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.schema.classes import Export
from strictlab.schema.core import Core, Part, fields_of, shown_name

Places = dict[str, tuple[str, int | None]]


class _Definition(NamedTuple):
    file: str
    line: int
    fields: dict[str, int]


def places_in(exported: Export) -> Places:
    """By pointer. A class that has no source, as from create_model, is left out."""
    core = Core(exported.adapter.core_schema)
    places: Places = {}
    for part in core.parts:
        for name in _defined_names(part):
            if name in exported.schema.get("$defs", {}):
                places |= _places_of(part, core, pointers.join(["$defs", name]))
    outermost = next((part for part in core.unwrapped([core.root]) if "cls" in part), None)
    return places | _places_of(outermost, core, "") if outermost else places


def _defined_names(part: Part) -> list[str]:
    """What Pydantic may call a class in $defs. Each of two namesakes has its module before its name."""
    if "cls" not in part:
        return []
    names = [part["cls"].__name__, f"{part['cls'].__module__}.{part['cls'].__qualname__}"]
    return [re.sub(r"[^a-zA-Z0-9.\-_]", "_", name).replace(".", "__") for name in names]


def _places_of(part: Part, core: Core, pointer: str) -> Places:
    generic = getattr(part["cls"], "__pydantic_generic_metadata__", {})
    cls = generic.get("origin") or part["cls"]
    places: Places = {}
    if own := _definition(cls):
        places[pointer] = (own.file, own.line)
    fields = next(filter(None, map(fields_of, core.unwrapped([part]))), {})
    for name, field in fields.items():
        owner = next((each for each in _lineage(cls) if name in each.fields), None)
        if owner:
            places[pointer + pointers.join(["properties", shown_name(name, field)])] = (owner.file, owner.fields[name])
    return places


def _lineage(cls: type) -> Iterator[_Definition]:
    return filter(None, map(_definition, cls.__mro__))


@cache
def _definition(cls: type) -> _Definition | None:
    try:
        file, (lines, index) = inspect.getfile(cls), inspect.findsource(cls)
    except (OSError, TypeError):
        return None
    node = _classes_by_first_line("".join(lines)).get(index + 1)
    if node is None:
        return None
    fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
    return _Definition(file, node.lineno, {ast.unparse(each.target): each.lineno for each in fields})


@cache
def _classes_by_first_line(source: str) -> dict[int, ast.ClassDef]:
    """A class begins at its first decorator."""
    classes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ClassDef)]
    return {min((each.lineno for each in node.decorator_list), default=node.lineno): node for node in classes}
