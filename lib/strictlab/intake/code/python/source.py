"""The text as a syntax tree, and the way back from a node to its place in the text."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import clip

Placed: TypeAlias = ast.expr | ast.stmt | ast.keyword

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class NotYet(Exception):
    """The value is that of a class which is still being built."""


class PythonSource:
    def __init__(self, text: str) -> None:
        self.text = text
        first = int(text.startswith("\ufeff"))
        self._lines = [(match.start(), match.group()) for match in _LINE.finditer(text, first)]
        self._offsets: dict[int, list[int]] = {}
        self.tree = self._parse()
        self._quoted: set[ast.AST] = set()
        futures = [each for each in self.tree.body if isinstance(each, ast.ImportFrom) and each.module == "__future__"]
        self._postpones = any(alias.name == "annotations" for each in futures for alias in each.names)

    def is_postponed(self, node: ast.expr) -> bool:
        """Whether Python would look this name of a type up only after its class is made."""
        return self._postpones or node in self._quoted

    def _parse(self) -> ast.Module:
        lines = [line for _, line in self._lines]
        for number, line in enumerate(lines, 1):
            if match := _NOT_TEXT.search(line):
                raise InputError("Python source cannot hold this character.", line=number, column=match.start() + 1)
        first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
        # An indented snippet goes under an `if`, as taking the indent away would change its long strings.
        added = int(first.startswith((" ", "\t")))
        try:
            tree = ast.parse("if 1:\n" * added + "".join(lines))
        except SyntaxError as error:
            place = max((error.lineno or 1) - added, 1)
            reason = f"This is not valid Python: {error.msg}."
            version = f"It is read as Python {sys.version_info.major}.{sys.version_info.minor}."
            raise InputError(reason, version, line=place, column=max(error.offset or 1, 1)) from None
        except (RecursionError, MemoryError, ValueError):
            raise InputError(limits.NESTING.breach, line=1, column=1) from None
        if added:
            ast.increment_lineno(tree, -1)
            tree.body[:1] = getattr(tree.body[0], "body", [])
        return tree

    def _offset(self, line: int, byte: int) -> int:
        start, text = self._lines[line - 1]
        if text.isascii():
            return start + byte
        if line not in self._offsets:
            self._offsets[line] = [at for at, character in enumerate(text + " ") for _ in character.encode()]
        offsets = self._offsets[line]
        return start + offsets[min(byte, len(offsets) - 1)]

    def span(self, node: Placed) -> Span:
        start = self._offset(node.lineno, node.col_offset)
        return Span(start, start, self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0))

    def heading(self, node: Placed) -> Span:
        """For a class, the first line only, so that a finding about it does not underline every field."""
        span = self.span(node)
        if not isinstance(node, ast.ClassDef):
            return span
        start, line = self._lines[node.lineno - 1]
        return Span(span.key, span.start, start + len(line.rstrip()))

    def short(self, node: Placed) -> str:
        span = self.span(node)
        return clip(" ".join(self.text[span.start : min(span.end, span.start + 200)].split()), 60)

    def quote(self, node: Placed) -> str:
        return f"`{self.short(node)}`"

    def error(self, node: Placed, reason: str, remedy: str = "") -> InputError:
        column = self.span(node).start - self._lines[node.lineno - 1][0] + 1
        return InputError(reason, remedy, line=node.lineno, column=column)

    def computed(self, node: Placed) -> InputError:
        reason = f"{self.quote(node)} cannot be known without running the code."
        return self.error(node, reason, "Write its value out, or paste the exported JSON Schema.")

    def annotation(self, text: str, node: Placed) -> ast.expr:
        """A type in quotes. All of its parts take the place of the string."""
        try:
            tree = ast.parse(f"({text}\n)", mode="eval").body
        except (SyntaxError, ValueError):
            raise self.error(node, f"{self.quote(node)} is not a type.") from None
        for part in ast.walk(tree):
            self._quoted.add(ast.copy_location(part, node))
        return tree

    @contextmanager
    def blaming(self, node: Placed) -> Iterator[None]:
        """Pydantic and `typing` refuse a wrong use with errors of many kinds, and give no place."""
        try:
            yield
        except NotYet:
            raise
        except InputError as error:
            if error.line is not None:
                raise
            raise self.error(node, error.reason, error.remedy) from None
        except (RecursionError, MemoryError):
            raise self.error(node, "This is nested too deeply to read.") from None
        except Exception as error:
            cause = str(error).partition("For further information")[0]
            raise self.error(node, f"Python or Pydantic refuses this: {clip(' '.join(cause.split()), 300)}") from None


def as_call(decorator: ast.expr) -> ast.Call:
    """`@name` is read as `@name()`."""
    return decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])


def given_as(call: ast.Call, keyword: str) -> list[ast.expr]:
    """The argument of that name, as a list of one or none."""
    return [each.value for each in call.keywords if each.arg == keyword]
