"""The syntax tree of a text, with places counted in characters."""

import re
from bisect import bisect_left
from time import thread_time

import tree_sitter_typescript as grammars
from tree_sitter import Language, Node, Parser

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata.spans import Lines, Span
from strictlab.jsondata.values import clip

FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}
NAMES = {"identifier", "shorthand_property_identifier"}
TRANSPARENT = {
    "parenthesized_expression",
    "type_assertion",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
}
_TYPESCRIPT = Language(grammars.language_typescript())
_TSX = Language(grammars.language_tsx())
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


class ZodSource:
    """A parsed text, and the count of the work done on it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = Lines(text)
        self._steps = 0
        data = text.encode(errors="replace")
        self._continuations = [found.start() for found in re.finditer(rb"[\x80-\xbf]", data)]
        self._shift, self.root = _parse(data)

    def offset(self, byte: int) -> int:
        byte = max(byte - self._shift, 0)
        return min(byte - bisect_left(self._continuations, byte), len(self.text))

    def span(self, node: Node, last: Node | None = None) -> Span:
        start = self.offset(node.start_byte)
        return Span(start, start, self.offset((last or node).end_byte))

    def quote(self, node: Node) -> str:
        return f"`{clip(' '.join(word(node)[:200].split()), 50)}`"

    def line(self, span: Span) -> int:
        return self._lines.number_at(span.start)

    def error(self, span: Span, reason: str, remedy: str = "") -> InputError:
        return InputError(reason, remedy, line=self.line(span), column=self._lines.column_at(span.start))

    def unknown(self, node: Node) -> InputError:
        reason = f"{self.quote(node)} cannot be known without running the code."
        return self.error(self.span(node), reason, "Write its value out.")

    def broken(self, node: Node) -> InputError:
        """The first fault of syntax in a node."""
        while faulty := [child for child in node.children if child.has_error]:
            node = faulty[0]
        return self.error(self.span(node), "This is not valid TypeScript.", "Check the brackets, commas and quotes.")

    def spend(self, steps: int, span: Span) -> None:
        self._steps += steps
        if self._steps > limits.ZOD_WORK.maximum:
            raise self.error(span, limits.ZOD_WORK.breach)


def _parse(data: bytes) -> tuple[int, Node]:
    """The tree, and the bytes put before the text. People also paste JSX, and members cut out of an object."""
    deadline = thread_time() + limits.ZOD_PARSE_TIME.maximum
    root = _parse_before(deadline, _TYPESCRIPT, data)
    if not root.has_error:
        return 0, root
    attempts = [(_TYPESCRIPT, b"({", data + b"\n})"), (_TSX, b"", data.rstrip().removesuffix(b","))]
    for language, opening, rest in attempts:
        other = _parse_before(deadline, language, opening + rest)
        if not other.has_error:
            return len(opening), other
    return 0, root


def _parse_before(deadline: float, language: Language, data: bytes) -> Node:
    """Recovery from many syntax errors takes quadratic time, and only an end of input stops it."""

    def chunk(start: int, _: object) -> bytes:
        return data[start : start + 256] if thread_time() < deadline else b""

    parser = Parser(language)
    tree = parser.parse(chunk)
    if thread_time() >= deadline:
        raise InputError(limits.ZOD_PARSE_TIME.breach, "Check that this is TypeScript, or paste only the schemas.")
    # A tree reads its nodes' text from its input, which must not be the function above.
    return parser.parse(data, tree).root_node


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def part(node: Node, name: str) -> Node:
    """A part that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found is not None
    return found


def word(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def unquoted(node: Node | None) -> str:
    return word(node).strip("\"'")


def bare(node: Node) -> Node:
    """The expression without its brackets and type assertions."""
    while node.type in TRANSPARENT and parts(node):
        node = parts(node)[-1 if node.type == "type_assertion" else 0]
    return node


def unescape(raw: str) -> str:
    """The text that the inside of a string or template stands for."""
    text = _ESCAPE.sub(_character, raw.replace("\r\n", "\n"))
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _character(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    if digits:
        return chr(int(digits, 16))
    return _ESCAPED.get(escape[4], escape[4])
