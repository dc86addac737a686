"""Show an expression with its values filled in, as in `120 <= min(100 - 20, 200)`."""

import ast
from collections.abc import Callable, Iterator

from strictlab.gates.expressions.compiler import Compiler, function_and_operands
from strictlab.gates.expressions.loops import parts_of
from strictlab.gates.expressions.values import CONSTANTS, RuleError, Scope, written

Show = Callable[[Scope], str]
_Comprehension = ast.ListComp | ast.GeneratorExp


def compile_working(tree: ast.expr, compiler: Compiler) -> Show:
    # The tree counts its offsets in bytes.
    source, position = compiler.source.encode(), tree.col_offset
    pieces: list[tuple[str, str, Show]] = []
    for node in sorted(_data_nodes(tree), key=lambda each: each.col_offset):
        pieces.append((source[position : node.col_offset].decode(), compiler.text_of(node), _shower(node, compiler)))
        position = node.end_col_offset or position
    ending = source[position : tree.end_col_offset].decode()

    def show(scope: Scope) -> str:
        parts: list[str] = []
        for before, text, show_value in pieces:
            try:
                parts += before, show_value(scope)
            except RuleError:
                parts += before, text
        return "".join(parts) + ending

    return show


def _shower(node: ast.expr, compiler: Compiler) -> Show:
    if isinstance(node, ast.Call) and isinstance(node.args[0], _Comprehension):
        return _first_failure(node.args[0], compiler)
    evaluate = compiler.compile(node)
    # A generator's span includes the parentheses of its call.
    template = "({})" if isinstance(node, ast.GeneratorExp) else "{}"
    return lambda scope: template.format(written(evaluate(scope)))


def _first_failure(node: _Comprehension, compiler: Compiler) -> Show:
    """For `all(...)`, the working of the first item that is false says more than a list of booleans."""
    targets = [part for loop in node.generators for part in parts_of(loop.target)]
    names = [compiler.text_of(target) for target in targets]
    with_variables = compiler.compile(ast.ListComp(ast.List([node.elt, *targets], ast.Load()), node.generators))
    compiler.variables += names
    show_item = compile_working(node.elt, compiler)
    del compiler.variables[-len(names) :]

    def show(scope: Scope) -> str:
        for number, (holds, *values) in enumerate(with_variables(scope), 1):
            if holds is not True:
                return f"all(item {number}: {show_item(Scope(scope.names | dict(zip(names, values, strict=True))))})"
        return "true"

    return show


def _data_nodes(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Name(id=name) if name in CONSTANTS:
            return
        case ast.Name() | ast.Attribute() | ast.Subscript() | ast.ListComp() | ast.GeneratorExp():
            yield node
        case ast.Call(func=ast.Name(id="all"), args=[ast.ListComp() | ast.GeneratorExp()]):
            yield node
        case ast.Call(keywords=keywords):
            _, operands = function_and_operands(node)
            for each in [*operands, *(keyword.value for keyword in keywords)]:
                yield from _data_nodes(each)
        case _:
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr):
                    yield from _data_nodes(child)
