"""Lay out the declarations of a source file as data, so that all else treats them as schemas found in a file."""

from dataclasses import replace

from strictlab.errors import InputError
from strictlab.intake.code.declarations import SourceDeclaration
from strictlab.intake.finding.naming import UniqueNames
from strictlab.intake.finding.places import Found, Place
from strictlab.intake.relaxed import Parsed
from strictlab.intake.subjects import NamedSchema, Subject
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
    names = UniqueNames()
    return [each if each.is_tool else replace(each, name=names.take(each.name)) for each in declarations]


def subjects_of(declarations: list[SourceDeclaration], lines: Lines, syntax: str, language: str) -> list[Subject]:
    root = Place([_entry(each) for each in declarations])
    spans: dict[str, Span] = {}
    parsed = Parsed(root.value, syntax, lines, lambda: spans)
    subjects = []
    for declaration, entry in zip(declarations, root.children(), strict=True):
        name, is_tool, place = declaration.name, declaration.is_tool, entry.child("schema")
        spans[entry.pointer] = spans[place.pointer] = declaration.span
        spans |= {place.pointer + pointer: span for pointer, span in declaration.spans.items()}
        unchecked = tuple(f"{each.label}, at line {each.line}" for each in declaration.unchecked)
        named = NamedSchema(name, place.value, is_tool, syntax, place.pointer, unchecked=unchecked)
        found = Found(place, place.value, name, entry if is_tool else None, is_tool)
        fault = declaration.schema if isinstance(declaration.schema, InputError) else None
        subjects.append(Subject(named, found, parsed, syntax, language, fault, declaration.constant))
    return subjects


def _entry(declaration: SourceDeclaration) -> dict[str, Json]:
    """What cannot be read stands as the schema that nothing fits."""
    schema = False if isinstance(declaration.schema, InputError) else declaration.schema
    description = declaration.description or None
    return {"name": declaration.name, "description": description, "strict": declaration.strict, "schema": schema}
