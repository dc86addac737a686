"""One expression of a rule: parse it, evaluate it, and show its working."""

import ast
import keyword
import re
import warnings
from collections.abc import Collection, Iterator

from strictlab import limits
from strictlab.errors import InputError
from strictlab.gates.expressions.compiler import Compiler
from strictlab.gates.expressions.own_functions import OwnFunctions
from strictlab.gates.expressions.values import Scope, Value
from strictlab.gates.expressions.working import compile_working
from strictlab.jsondata import pointers

_STRINGS = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*+\1""")
_HINTS = {
    r"&&|\|\||!(?!=)": "Write and, or and not.",
    r"===|!==|(?<![=!<>])=(?!=)": "Compare with == and !=.",
    r"[“”‘’]": "Use straight quotes.",
    rf"\.(?:{'|'.join(keyword.kwlist)})\b": 'Write a field with a reserved name as output["from"].',
}


class Expression:
    def __init__(self, text: str, functions: OwnFunctions, text_loops: Collection[int] = ()) -> None:
        """`text_loops` are the loops that go through characters, each by the offset of its names."""
        limits.EXPRESSION_SIZE.enforce(len(text))
        if "#" in _STRINGS.sub("", text):
            # YAML can fold lines, and a comment would then swallow the rest of the rule.
            raise InputError("An expression cannot hold a comment.", "Put the comment above the rule.")
        self.text = re.sub(rf"{_STRINGS.pattern}|\s+", lambda match: match[0] if match[1] else " ", text.strip())
        self.tree = _parse(self.text)
        self.functions = functions
        compiler = Compiler(self.text, functions, text_loops)
        self.evaluate = compiler.compile(self.tree)
        self.paths = tuple(compiler.paths)
        constants = [node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant)]
        self.quoted = frozenset(each for each in constants if isinstance(each, str))
        self._working = compile_working(self.tree, compiler)

    def working(self, names: dict[str, Value]) -> str:
        """The expression with each field and each comprehension replaced by its value."""
        return self._working(Scope(names))


def first_output_field(tree: ast.AST) -> str:
    """The pointer of the first field of the output that an expression reads."""
    nodes = sorted((n for n in ast.walk(tree) if isinstance(n, ast.Attribute)), key=lambda n: n.col_offset)
    methods = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in nodes:
        path = ast.unparse(node).split(".")
        if id(node) not in methods and path[0] == "output" and all(map(str.isidentifier, path)):
            return pointers.join(path[1:])
    return ""


def _parse(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, text)), "")
        place = f" at character {error.offset}" if isinstance(error, SyntaxError) and error.offset else ""
        raise InputError(f"This expression is broken{place}: {getattr(error, 'msg', error)}.", hint) from None
    level, depth = [tree], 0
    while level := [child for node in level for child in _inner_expressions(node)]:
        depth += 1
        limits.NESTING.enforce(depth)
    return tree


def _inner_expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Loops and named arguments hold expressions without being one."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
        else:
            yield from _inner_expressions(child)
