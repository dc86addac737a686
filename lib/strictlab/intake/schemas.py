"""Read the schemas out of whatever was pasted."""

from dataclasses import replace

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code import languages
from strictlab.intake.code.placing import main_ones, named_apart, subjects_of
from strictlab.intake.fences import front_matter
from strictlab.intake.finding.contents import EXAMPLE, Contents, contents_of
from strictlab.intake.finding.places import Found
from strictlab.intake.relaxed import Parsed, read_data, read_json_lines
from strictlab.intake.subjects import NamedSchema, Subject
from strictlab.jsondata.spans import Lines
from strictlab.jsondata.values import clip, plain
from strictlab.schema.collector import fewer_collections
from strictlab.vendors import VENDORS


def read_schemas(text: str) -> list[NamedSchema]:
    """A lone schema must be valid. Among several, a faulty one raises only when it is used.

    A class or a constant that cannot be known without running its code is left out, and `recognised` says so.
    """
    subjects = parse_schemas(text, with_parts=True)
    known = [each.named for each in subjects if each.code_fault is None]
    if len(subjects) == 1 or not known:
        subjects[0].load()
    left_out = "".join(f". {each.name} is left out. {each.code_fault}" for each in subjects if each.code_fault)
    return [replace(named, recognised=named.recognised + clip(left_out, 1_000)) for named in known]


def read_subjects(
    text: str, *, as_tool: bool = False, as_strict: bool = False, with_parts: bool = False
) -> list[Subject]:
    """A lone schema must be valid. Among several, a faulty one raises only when it is used."""
    found = parse_schemas(text, with_parts=with_parts)
    subjects = [replace(each, as_tool=as_tool, as_strict=as_strict) for each in found]
    if len(subjects) == 1:
        _ = subjects[0].document
    return subjects


@fewer_collections()
def parse_schemas(text: str, *, with_parts: bool = False) -> list[Subject]:
    """Loads none of them. `with_parts` adds the classes and constants that others in a source file are built from."""
    limits.SCHEMA_SIZE.enforce(len(text.encode(errors="replace")))
    if not text.lstrip("\ufeff").strip():
        raise InputError("There is no schema yet.", f"Paste one, such as {EXAMPLE}")
    lines = Lines(text)
    language = languages.surely_in(lines.tidy)
    if language is None:
        try:
            return _in_data(text)
        except InputError:
            language = languages.maybe_in(lines.tidy)
            if language is None:
                raise
    return _in_code(lines, language, with_parts=with_parts)


def _in_code(lines: Lines, language: languages.Language, *, with_parts: bool) -> list[Subject]:
    syntax = f"{language.name} source"
    declarations = named_apart(language.read(lines.tidy))
    if not declarations:
        raise InputError(f"This looks like {syntax}, but no schema was found in it.", "Paste its whole definition.")
    chosen = declarations if with_parts else main_ones(declarations)
    return subjects_of(chosen, lines, syntax, language.name)


def _in_data(text: str) -> list[Subject]:
    head = front_matter(text)
    parsed = read_json_lines(text) or read_data(head or text)
    contents = contents_of(plain(parsed.value))
    if head and not contents.schemas[0].place.parent:
        # A bare schema heads no prompt, so what follows it is a second document.
        parsed, head = read_data(text), None
    syntax = f"{parsed.syntax} front matter, with the text below it left unread" if head else parsed.syntax
    parsed = replace(parsed, value=contents.data, syntax=syntax)
    return [_subject(found, contents, parsed) for found in contents.schemas]


def _subject(found: Found, contents: Contents, parsed: Parsed) -> Subject:
    schema, pointer = found.schema, found.place.pointer
    overview = f"{contents.form}, written as {parsed.syntax}"
    for spelling in filter(None, (vendor.spelling for vendor in VENDORS)):
        if spelling.is_used_by(schema):
            schema, overview = spelling.standardise(schema), f"{overview}, with {spelling.label}"
    place = f", with {clip(found.name)} at {clip(pointer, 200)}" if pointer else ""
    recognised = overview + place + contents.left_out
    index = found.entry.index if found.entry else None
    named = NamedSchema(found.name, schema, found.is_tool, recognised, pointer, index)
    return Subject(named, found, parsed, recognised if len(contents.schemas) == 1 else overview + contents.left_out)
