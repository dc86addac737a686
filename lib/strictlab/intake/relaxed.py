"""Data as people write it: JSON, JSON with comments, a JavaScript or Python literal, or YAML."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake import javascript
from strictlab.intake.fences import blanked, fenced_blocks
from strictlab.jsondata import syntax
from strictlab.jsondata.spans import Lines, Span, nearest_span, spans
from strictlab.jsondata.values import Json, show, to_json
from strictlab.schema.keywords import STANDARD

_LEAD_IN = re.compile(
    r"(?:\s|//[^\n]*+|#[^\n]*+|/\*.*?\*/)*+"
    r"(?:export\s+default\s+|(?:export\s+)?(?:(?:const|let|var)\s+)?[\w.$]++\s*(?::[^=\n{]*+)?=\s*)?(?=[{\[])",
    re.DOTALL,
)
_LEAD_OUT = re.compile(r"(?:as const)?[;,]?\Z")
_MEMBERS = re.compile(r'\s*"[^"\n]*"\s*:\s*(?:[{\[]|[^\n]*,[ \t]*$)', re.MULTILINE)
_RELAXABLE = {
    "trailing_comma",
    "comment",
    "single_quotes",
    "unquoted_key",
    "invisible_character",
    "python_literal",
    "bad_escape",
    "unexpected_character",
}


@dataclass(frozen=True)
class Parsed:
    value: Json
    syntax: str
    lines: Lines
    scan: Callable[[], dict[str, Span]]
    """Finds the span of each value, which most callers never need."""
    shift: int = 0
    """What to add to a scanned offset to get one in the whole, tidy text."""
    first_line: int = 1

    @cached_property
    def _spans(self) -> dict[str, Span]:
        return self.scan()

    def span_of(self, pointer: str) -> Span:
        """Where a value, or else the nearest one around it, is in the text as it was given."""
        span = nearest_span(self._spans, pointer)
        return Span(*(self.lines.as_given(offset + self.shift) for offset in (span.key, span.start, span.end)))

    def line_of(self, pointer: str) -> int:
        return self.lines.number_at(self.span_of(pointer).key)


def read_data(text: str) -> Parsed:
    """The one value that a text holds."""
    blocks = read_blocks(text, STANDARD)
    first = next(blocks, None) or Parsed(None, "YAML", Lines(text), dict)
    if second := next(blocks, None):
        raise InputError("A second Markdown fence holds data too.", "Keep one.", line=second.first_line)
    return first


def read_json_lines(text: str) -> Parsed | None:
    """The list of a text's objects, if it has one on each of several lines."""
    lines = Lines(text)
    rows = [row for row in lines.tidy.split("\n") if row.strip()]
    if len(rows) < 2 or not all(row.startswith("{") for row in rows):
        return None
    values = [syntax.parse_or(row, None) for row in rows]
    return Parsed(values, "JSON Lines", lines, lambda: spans(f"[{lines.tidy}]"), -1) if all(values) else None


def read_blocks(text: str, keys: Collection[str]) -> Iterator[Parsed]:
    """The value of a text, or of each Markdown fence in it. `keys` tell the data from the prose around it."""
    lines = Lines(text)
    return _blocks_in(lines.tidy, lines, keys, 0)


def _blocks_in(text: str, lines: Lines, keys: Collection[str], depth: int) -> Iterator[Parsed]:
    limits.NESTING.enforce(depth)
    blocks = [] if _LEAD_IN.match(text) else fenced_blocks(text, keys)
    if not blocks:
        yield _read_bare(text, lines)
    for block in blocks:
        body = block.text.lstrip("\ufeff")
        start = block.start + len(block.text) - len(body)
        try:
            for inner in _blocks_in(body, lines, keys, depth + 1):
                if inner.value is not None:
                    yield replace(
                        inner,
                        syntax=f"{inner.syntax} in a Markdown fence",
                        shift=inner.shift + start,
                        first_line=inner.first_line + block.lines_before,
                    )
        except InputError as error:
            error.line = error.line and error.line + block.lines_before
            raise


def _read_bare(text: str, lines: Lines) -> Parsed:
    """Text that opens with a bracket is never read as YAML, which would make sense of broken JSON."""
    if lead_in := _LEAD_IN.match(text):
        body = text[lead_in.end() :].rstrip()
        ending = _LEAD_OUT.search(body, max(len(body) - 10, 0))
        literal = blanked(text[: lead_in.end()]) + body[: ending.start() if ending else None]
        return Parsed(*_bracketed(literal), lines, lambda: spans(literal))
    if _MEMBERS.match(text):
        members = text.rstrip().removesuffix(",")
        literal = "{" + members + "\n}"
        return Parsed(*_bracketed(literal), lines, lambda: spans(literal) | {"": Span(1, 1, len(members) + 1)}, -1)
    # Imported late, so that reading JSON does not wait for it.
    from strictlab.intake.yaml import read_yaml

    value, found = read_yaml(text)
    return Parsed(value, "YAML", lines, lambda: found)


def _bracketed(text: str) -> tuple[Json, str]:
    """The value, and the name of its syntax."""
    try:
        value = syntax.parse(text)
    except syntax.NotJson as error:
        strict_error = error
    else:
        return value, "JSON"
    if strict_error.code not in _RELAXABLE:
        raise _broken(strict_error)
    try:
        value = javascript.parse(text)
    except syntax.NotJson as error:
        if strict_error.code != "bad_escape" and (literal := _python_literal(text)):
            return literal
        raise _broken(error) from None
    # JavaScript reads "\d" as "d", which would silently change a pattern.
    if unknown := javascript.unknown_escape(text):
        raise _broken(syntax.NotJson.at(text, unknown, "bad_escape"))
    return value, "JSON with comments or JavaScript syntax"


def _broken(error: syntax.NotJson) -> InputError:
    return InputError(f"This is broken JSON. {error.reason}", line=error.line, column=error.column)


def _python_literal(text: str) -> tuple[Json, str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"({text}\n)", mode="eval")
        value = ast.literal_eval(tree)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Set):
            return None
        if not isinstance(node, ast.Dict):
            continue
        seen = set()
        for key in filter(None, node.keys):
            if (name := ast.literal_eval(key)) in seen:
                raise InputError(f"The key {show(str(name))} appears twice.", "Keep one.", line=key.lineno)
            seen.add(name)
    return _as_data(value), "a Python literal"


def _as_data(value: object) -> Json:
    try:
        return syntax.parse(to_json(value))
    except syntax.NotJson as error:
        raise InputError(error.reason) from None
    except RecursionError:
        raise InputError(limits.NESTING.breach) from None
    except (TypeError, ValueError) as error:
        raise InputError(f"This holds something that is not JSON: {error}.") from None
