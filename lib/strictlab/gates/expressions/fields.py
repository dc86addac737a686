"""Compare the fields that an expression reads with the fields that the schema has."""

import ast

from strictlab.gates.expressions.compiler import did_you_mean
from strictlab.jsondata import pointers
from strictlab.schema.navigation import fields_of, step
from strictlab.schema.shapes import Anything, Shape

Known = dict[str, list[Shape]]


def unknown_fields(tree: ast.expr, root: list[Shape]) -> list[str]:
    found: list[str] = []
    _shapes_of(tree, {"output": root}, found)
    return list(dict.fromkeys(found))


def first_output_field(tree: ast.AST) -> str:
    """The pointer of the first field of the output that an expression reads."""
    nodes = sorted((n for n in ast.walk(tree) if isinstance(n, ast.Attribute)), key=lambda n: n.col_offset)
    methods = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in nodes:
        path = ast.unparse(node).split(".")
        if id(node) not in methods and path[0] == "output" and all(map(str.isidentifier, path)):
            return pointers.join(path[1:])
    return ""


def _shapes_of(node: ast.AST, known: Known, found: list[str]) -> list[Shape]:
    """The shapes that a node can have, or none when that is not known."""
    match node:
        case ast.Name(id=name):
            return known.get(name, [])
        case ast.Attribute(value=base, attr=key) | ast.Subscript(value=base, slice=ast.Constant(value=str() as key)):
            holders = _shapes_of(base, known, found)
            members = step(holders, key)
            if holders and not members and not any(isinstance(shape, Anything) for shape in holders):
                hint = did_you_mean(key, list(fields_of(holders)))
                found.append(f"The schema has no field {ast.unparse(node)}. {hint}".strip())
            return members
        case ast.Subscript(value=base, slice=index):
            _shapes_of(index, known, found)
            holders = _shapes_of(base, known, found)
            return holders if isinstance(index, ast.Slice) else step(holders, None)
        case ast.ListComp(generators=loops, elt=element) | ast.GeneratorExp(generators=loops, elt=element):
            for loop in loops:
                known = {**known, ast.unparse(loop.target): step(_shapes_of(loop.iter, known, found), None)}
                for test in loop.ifs:
                    _shapes_of(test, known, found)
            children: list[ast.AST] = [element]
        case ast.Call(func=ast.Attribute(value=receiver), args=arguments):
            children = [receiver, *arguments]
        case _:
            children = list(ast.iter_child_nodes(node))
    for child in children:
        _shapes_of(child, known, found)
    return []
