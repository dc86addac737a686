"""Read the schemas out of whatever was pasted."""

from dataclasses import dataclass, replace

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code import languages
from strictlab.intake.code.placing import laid_out, main_ones, named_apart
from strictlab.intake.fences import front_matter
from strictlab.intake.finding.contents import EXAMPLE, Contents, contents_of
from strictlab.intake.finding.places import Found, Place
from strictlab.intake.relaxed import Parsed, read_data, read_json_lines
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Lines, Span
from strictlab.jsondata.values import Json, clip, plain
from strictlab.schema.document import Document, load
from strictlab.schema.nodes import Schema
from strictlab.vendors import VENDORS


@dataclass(frozen=True)
class NamedSchema:
    name: str
    schema: Schema
    is_tool: bool
    recognised: str = ""
    """What the text was taken for, and where in it this schema was found."""
    pointer: str = ""
    """Where the schema sits in the text's data. It goes on through a string that holds JSON text."""
    index: int | None = None
    """A tool's place in its list, which is often all that a vendor's error names."""
    unchecked: tuple[str, ...] = ()
    """The validators and refinements in its source code, which Strictlab does not run."""


@dataclass(frozen=True)
class Located:
    """A schema, and the way back from each part of it to the text."""

    named: NamedSchema
    parsed: Parsed
    overview: str
    _found: Found
    language: str = ""
    """Pydantic or Zod, for source code."""
    code_fault: InputError | None = None

    @property
    def wrapper(self) -> dict[str, Json]:
        """The tool or the format that gives the schema its name."""
        return self._found.wrapper.value if self._found.wrapper else {}

    @property
    def entry(self) -> Place | None:
        """A tool's entry in its list."""
        return self._found.entry

    def load(self) -> Document:
        """Load the schema, and give any fault its line in the text."""
        if self.code_fault:
            raise self.code_fault
        if self._found.fault:
            raise InputError(self._found.fault, pointer=self.named.pointer, line=self.line_of(""))
        try:
            document = load(self.named.schema)
        except InputError as error:
            if error.pointer is not None:
                error.line = self.line_of(error.pointer)
                error.column = self.parsed.lines.column_at(self.span_of(error.pointer).key)
            raise
        if self.named.unchecked:
            return replace(document, unchecked=self.named.unchecked, code=self.parsed.lines.tidy)
        return document

    def span_of(self, pointer: str) -> Span:
        if self.named.schema is not self._found.schema:
            pointer = _as_spelt(self._found.schema, pointer)
        return self.parsed.span_of(self._found.in_file(pointer))

    def line_of(self, pointer: str) -> int:
        return self.parsed.lines.number_at(self.span_of(pointer).key)


def read_schemas(text: str) -> list[NamedSchema]:
    """A lone schema must be valid. Among several, a faulty one raises only when it is used.

    A class or a constant that cannot be known without running its code is left out, and `recognised` says so.
    """
    schemas = parse_schemas(text, with_parts=True)
    known = [each for each in schemas if each.code_fault is None]
    if len(schemas) == 1 or not known:
        schemas[0].load()
    left_out = "".join(f". {each.named.name} is left out. {each.code_fault}" for each in schemas if each.code_fault)
    return [replace(each.named, recognised=each.named.recognised + clip(left_out, 1_000)) for each in known]


def parse_schemas(text: str, *, with_parts: bool = False) -> list[Located]:
    """`with_parts` also gives the classes and constants that the others in a source file are built from."""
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


def _in_code(lines: Lines, language: languages.Language, *, with_parts: bool) -> list[Located]:
    syntax = f"{language.name} source"
    declarations = named_apart(language.read(lines.tidy))
    if not declarations:
        raise InputError(f"This looks like {syntax}, but no schema was found in it.", "Paste its whole definition.")
    chosen = declarations if with_parts else main_ones(declarations)
    parsed, all_found = laid_out(chosen, lines, syntax)
    schemas = []
    for declaration, found in zip(chosen, all_found, strict=True):
        unchecked = tuple(f"{label}, at line {line}" for label, line in declaration.unchecked)
        named = NamedSchema(found.name, found.schema, found.is_tool, syntax, found.place.pointer, None, unchecked)
        fault = declaration.schema if isinstance(declaration.schema, InputError) else None
        schemas.append(Located(named, parsed, syntax, found, language.name, fault))
    return schemas


def _in_data(text: str) -> list[Located]:
    head = front_matter(text)
    parsed = read_json_lines(text) or read_data(head or text)
    contents = contents_of(plain(parsed.value))
    if head and not contents.schemas[0].place.parent:
        # A bare schema heads no prompt, so what follows it is a second document.
        parsed, head = read_data(text), None
    syntax = f"{parsed.syntax} front matter, with the text below it left unread" if head else parsed.syntax
    parsed = replace(parsed, value=contents.data, syntax=syntax)
    return [_locate(found, contents, parsed) for found in contents.schemas]


def _locate(found: Found, contents: Contents, parsed: Parsed) -> Located:
    schema, pointer = found.schema, found.place.pointer
    overview = f"{contents.form}, written as {parsed.syntax}"
    for spelling in filter(None, (vendor.spelling for vendor in VENDORS)):
        if spelling.is_used_by(schema):
            schema, overview = spelling.standardise(schema), f"{overview}, with {spelling.label}"
    place = f", with {clip(found.name)} at {clip(pointer, 200)}" if pointer else ""
    recognised = overview + place + contents.left_out
    named = NamedSchema(found.name, schema, found.is_tool, recognised, pointer, found.index)
    return Located(named, parsed, recognised if len(contents.schemas) == 1 else overview + contents.left_out, found)


def _as_spelt(value: Json, pointer: str) -> str:
    """The pointer with each keyword as it was written: any_of for anyOf, and defs for $defs."""
    steps = []
    for step in pointers.split(pointer):
        if isinstance(value, dict) and step not in value:
            step = next((key for key in value if _letters(key) == _letters(step)), step)
        steps.append(step)
        try:
            value = pointers.resolve(value, pointers.child("", step))
        except LookupError:
            break
    return pointers.join(steps)


def _letters(keyword: str) -> str:
    return keyword.replace("_", "").lstrip("$").lower()
