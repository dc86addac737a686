"""Lay out the declarations of a source file as data, so that all else treats them as schemas found in a file."""

from collections import Counter
from dataclasses import replace

from strictlab.errors import InputError
from strictlab.intake.code.declarations import SourceDeclaration
from strictlab.intake.finding.places import Found, Place
from strictlab.intake.relaxed import Parsed
from strictlab.jsondata.spans import Lines, Span
from strictlab.jsondata.values import Json


def main_ones(declarations: list[SourceDeclaration]) -> list[SourceDeclaration]:
    """Those that would be sent to a model. The others are their parts, and are checked inside them."""
    outermost = [each for each in declarations if each.is_tool or not each.is_used] or declarations
    return [each for each in outermost if not _is_a_scalar(each)] or outermost


def _is_a_scalar(declaration: SourceDeclaration) -> bool:
    schema = declaration.schema
    return isinstance(schema, dict) and schema.get("type") in ("string", "number", "integer", "boolean")


def named_apart(declarations: list[SourceDeclaration]) -> list[SourceDeclaration]:
    """A name is how a schema is picked. A tool keeps its own, since a repeat of that is a fault to report."""
    seen, renamed = Counter[str](), []
    for each in declarations:
        seen[each.name] += not each.is_tool
        is_repeat = not each.is_tool and seen[each.name] > 1
        renamed.append(replace(each, name=f"{each.name}_{seen[each.name]}") if is_repeat else each)
    return renamed


def laid_out(declarations: list[SourceDeclaration], lines: Lines, syntax: str) -> tuple[Parsed, list[Found]]:
    root = Place([_entry(each) for each in declarations])
    found, spans = [], dict[str, Span]()
    for declaration, entry in zip(declarations, root.children(), strict=True):
        place = entry.child("schema")
        spans[entry.pointer] = spans[place.pointer] = declaration.span
        spans |= {place.pointer + pointer: span for pointer, span in declaration.spans.items()}
        wrapper = entry if declaration.is_tool else None
        found.append(Found(place, place.value, declaration.name, wrapper, declaration.is_tool))
    return Parsed(root.value, syntax, lambda: spans, 0, 1, lines), found


def _entry(declaration: SourceDeclaration) -> dict[str, Json]:
    """What cannot be read stands as the schema that nothing fits."""
    schema = False if isinstance(declaration.schema, InputError) else declaration.schema
    description = declaration.description or None
    return {"name": declaration.name, "description": description, "strict": declaration.strict, "schema": schema}
