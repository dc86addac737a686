"""Is this text a dead end, a live prefix, or a complete value?"""

import json
import re
from dataclasses import dataclass, replace
from enum import StrEnum

import jiter

from strictlab import limits
from strictlab.adapting.adaptation import Adaptation
from strictlab.decoding.grammar import EngineStopped, Masker, Whitespace, grammar_for
from strictlab.decoding.reasons import Reasons, RefusalCode
from strictlab.decoding.scanner import Phase, Position
from strictlab.decoding.vocabulary import embedded
from strictlab.errors import InputError
from strictlab.gates.schema_gate import SchemaGate
from strictlab.jsondata import pointers, syntax
from strictlab.jsondata.spans import line_and_column
from strictlab.jsondata.values import Json, to_json
from strictlab.schema.document import Document, SchemaLike, load

_HEX = "[0-9a-fA-F]"
_HIGH = rf"\\u[dD][89abAB]{_HEX}{{2}}"
_UNIT = re.compile(rf"{_HIGH}\\u[dD][c-fC-F]{_HEX}{{2}}|\\u(?![dD][89a-fA-F]){_HEX}{{4}}|\\.|.", re.DOTALL)
_OPEN_ESCAPE = re.compile(rf"(?<!\\)(?:\\\\)*((?:{_HIGH})?(?:\\(?:u{_HEX}{{0,3}})?)?)\Z")
_NOTHING = object()


class PrefixStatus(StrEnum):
    INVALID = "invalid"
    PREFIX = "prefix"
    COMPLETE = "complete"


@dataclass(frozen=True)
class PrefixCheck:
    status: PrefixStatus
    message: str
    offset: int | None = None
    """The first character that the grammar refuses."""
    schema_allows: bool | None = None
    """The schema's own view, where it can be told. A grammar is both narrower and wider than its schema."""


def prefix_status(schema: SchemaLike, text: str) -> PrefixStatus:
    return check_prefix(schema, text).status


def check_prefix(schema: SchemaLike, text: str) -> PrefixCheck:
    limits.INTENT_SIZE.enforce(len(text))
    document = load(schema)
    grammar = grammar_for(document, Whitespace.FLEXIBLE)
    open_escape = _OPEN_ESCAPE.search(text, max(len(text) - 40, 0))
    end = open_escape.start(1) if open_escape else len(text)
    data, offsets = _canonical(text[:end])
    try:
        masker = Masker(grammar, embedded())
        accepted = masker.consume_bytes(data)
        is_whole = masker.is_complete and not data[accepted:].strip(syntax.WHITESPACE.encode())
        is_alive = accepted == len(data) and (end == len(text) or _can_escape(masker, data, text[end:]))
    except EngineStopped as stop:
        if stop.is_dead_end:
            return PrefixCheck(PrefixStatus.INVALID, "No value fits this schema.", 0, False)
        raise InputError(f"The grammar engine cannot run this schema: {stop.message}") from None
    if is_whole and end == len(text):
        allows = document.validator.is_valid(syntax.parse_or(text, None))
        but = "" if allows else " The schema still refuses it, for a rule that this grammar cannot express."
        return PrefixCheck(PrefixStatus.COMPLETE, f"This is a complete value.{but}", None, allows)
    if is_alive:
        return PrefixCheck(PrefixStatus.PREFIX, "This is not complete, but the grammar can still finish it.")
    if masker.is_complete:
        accepted = len(data) - len(data[accepted:].lstrip(syntax.WHITESPACE.encode()))
    offset = offsets[accepted] if accepted < len(data) else end
    line, column = line_and_column(text, offset)
    written = data[:accepted]

    def can_follow(more: bytes) -> bool:
        return masker.allows(more) if more else masker.is_complete

    reason = Reasons(grammar.root).why(written, Position().after(written), data[accepted:] or b"\\", can_follow)
    message, schema_allows = f"Line {line}, column {column}: {reason.message}", _schema_allows(document, text, offset)
    if schema_allows and reason.code is not RefusalCode.NARROWER:
        message += " The schema allows this text, but the grammar is narrower."
    return PrefixCheck(PrefixStatus.INVALID, message, offset, schema_allows)


def check_vendor_prefix(document: Document, wire: Adaptation, text: str) -> PrefixCheck:
    """The status is that of the vendor's grammar, which may let through what the original schema refuses."""
    check = check_prefix(wire.schema, text)
    is_complete = check.status is PrefixStatus.COMPLETE
    # A number at the end may yet grow.
    value = syntax.parse_or(text, _NOTHING) if is_complete else _finished_part(text.rstrip("0123456789.eE+-"))
    if value is _NOTHING or check.status is PrefixStatus.INVALID:
        return check
    try:
        value = wire.restore(value)
    except InputError as error:
        fault = str(error) if is_complete else ""
    else:
        fault = _first_fault(document, value, is_complete)
    if not fault:
        return check
    return replace(check, message=f"This grammar allows it, but the schema refuses it. {fault}", schema_allows=False)


def _first_fault(document: Document, value: Json, is_complete: bool) -> str:
    """In an unfinished value only the scalars are judged, since an object or array may yet get what it lacks."""
    if document.validator.is_valid(value):
        return ""
    for problem in SchemaGate(document).problems(value):
        nearest = pointers.resolve(value, pointers.nearest(value, problem.pointer))
        if is_complete or not isinstance(nearest, (dict, list)):
            return f"{problem.pointer}: {problem.message}" if problem.pointer else problem.message
    return ""


def _canonical(text: str) -> tuple[bytes, list[int]]:
    """The text with each escape in a string as the character that it stands for, and each byte's offset."""
    data, offsets, in_string = bytearray(), list[int](), False
    for unit in _UNIT.finditer(text, len(text) - len(text.lstrip(syntax.WHITESPACE))):
        spelling = unit[0]
        in_string ^= spelling == '"'
        if in_string and (len(spelling) > 2 or spelling == "\\/"):
            spelling = to_json(json.loads(f'"{spelling}"'))[1:-1]
        encoded = spelling.encode(errors="surrogatepass")
        data += encoded
        offsets += [unit.start()] * len(encoded)
    return bytes(data), offsets


def _can_escape(masker: Masker, data: bytes, escape: str) -> bool:
    """Whether an unfinished escape can still become a character that the grammar allows."""
    if Position().after(data).phase not in (Phase.IN_STRING, Phase.IN_KEY):
        return False
    digits = escape[2:6]
    if len(escape) >= 6 or digits[:2].lower() in ("d8", "d9", "da", "db"):
        return any(masker.accepted_bytes(bytes([lead])) for lead in range(0xF0, 0xF5))
    span = 16 ** (4 - len(digits))
    codes = range(int(digits or "0", 16) * span, (int(digits or "0", 16) + 1) * span)
    spellings = (to_json(chr(code))[1:-1].encode() for code in codes if not 0xD800 <= code < 0xE000)
    return any(map(masker.allows, spellings))


def _schema_allows(document: Document, text: str, offset: int) -> bool | None:
    if (value := syntax.parse_or(text, _NOTHING)) is not _NOTHING:
        return document.validator.is_valid(value)
    value = _finished_part(text)
    if value is _NOTHING or value == _finished_part(text[:offset]):
        return None
    faults = SchemaGate(document).violations(value)
    return all(fault.keyword in ("required", "minItems", "minProperties") for fault in faults)


def _finished_part(text: str) -> Json:
    try:
        syntax.parse(text)
    except syntax.NotJson as error:
        if error.code == "cut_off":
            try:
                return jiter.from_json(text.encode(), partial_mode=True, float_mode="decimal")
            except ValueError:
                pass
    return _NOTHING
