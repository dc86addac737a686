"""Find the comparisons and look-ups that can never hold, each of which could switch a rule off unnoticed."""

import ast
import io
import tokenize
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from strictlab.gates.expressions import possible
from strictlab.gates.expressions.compiler import function_and_operands
from strictlab.gates.expressions.expression import Expression
from strictlab.gates.expressions.mismatches import described, guess, why_never_equal, why_never_found, why_never_in
from strictlab.gates.expressions.possible import UNKNOWN, Shapes, Written
from strictlab.gates.expressions.values import CONSTANTS
from strictlab.jsondata.values import clip
from strictlab.schema.navigation import fields_of
from strictlab.schema.shapes import Object

Known = dict[str, Shapes]
_RESULT_TYPES = {
    **dict.fromkeys(["len", "sum", "abs", "round"], "number"),
    **dict.fromkeys(["all", "any", "unique", "startswith", "endswith", "matches", "isdigit", "isalpha"], "boolean"),
    **dict.fromkeys(["int", "ord"], "integer"),
    **dict.fromkeys(["join", "replace"], "string"),
    "date": "date",
}


class Slip(NamedTuple):
    words: str
    is_certain: bool = True
    """False for a field that an open object does not name, but could have."""


def find_slips(expression: Expression, root: Shapes) -> list[Slip]:
    return held_against(expression, root)[1]


def held_against(expression: Expression, root: Shapes) -> tuple[Expression, list[Slip]]:
    """The expression for this schema, which shows the loops that can only be over text, and its slips."""
    finder = _Finder(expression.text)
    finder.shapes_of(expression.tree, {"output": root})
    slips = list(dict.fromkeys([*_missing_commas(expression.text), *finder.slips]))
    if finder.text_loops:
        expression = Expression(expression.text, expression.functions, finder.text_loops)
    return expression, slips


def _missing_commas(text: str) -> Iterator[Slip]:
    """Python's syntax takes both of these for one text, where a list was meant."""
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    for index, token in enumerate(tokens):
        if token.type != tokenize.STRING:
            continue
        following = tokens[index + 1]
        if following.type == tokenize.STRING:
            yield Slip(f"There is no comma or + between {clip(token.string)} and {clip(following.string)}.")
        elif following.string == ")" and [each.string for each in tokens[index - 2 : index]] == ["in", "("]:
            yield Slip(f"({clip(token.string)}) is text, not a list. Use square brackets.")


class _Finder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.slips: list[Slip] = []
        self.text_loops: set[int] = set()

    def text_of(self, node: ast.AST) -> str:
        return clip(ast.get_source_segment(self.source, node) or "", 120)

    def shapes_of(self, node: ast.expr, known: Known) -> Shapes:
        return self._visit(node, known) or UNKNOWN

    def _visit(self, node: ast.expr, known: Known) -> Shapes:
        match node:
            case ast.Constant(value=float()):
                return possible.constant(Decimal(ast.get_source_segment(self.source, node) or ""))
            case ast.Constant(value=value):
                return possible.constant(value)
            case ast.Name(id=name):
                return possible.constant(CONSTANTS[name]) if name in CONSTANTS else known.get(name, UNKNOWN)
            case ast.Attribute(value=base, attr=key) | ast.Subscript(base, ast.Constant(value=str() as key)):
                return self._field(node, self.shapes_of(base, known), key)
            case ast.Subscript():
                return self._subscript(node, known)
            case ast.List(elts=elements) | ast.Tuple(elts=elements) | ast.Set(elts=elements):
                return possible.row_of([self.shapes_of(each, known) for each in elements])
            case ast.ListComp(generators=loops, elt=element) | ast.GeneratorExp(generators=loops, elt=element):
                for loop in loops:
                    known = known | self._names_of(loop.target, self._turns(loop, known))
                    for test in loop.ifs:
                        self.shapes_of(test, known)
                return possible.list_of(self.shapes_of(element, known))
            case ast.IfExp():
                self.shapes_of(node.test, known)
                return possible.either(self.shapes_of(node.body, known) + self.shapes_of(node.orelse, known))
            case ast.Call():
                return self._call(node, known)
            case ast.Compare():
                self._comparison(node, known)
                return possible.of_type("boolean")
        operands = [self.shapes_of(each, known) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        match node:
            case ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return possible.of_type("boolean")
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float())):
                return possible.constant(Decimal(possible.literal_values(operands[0])[0] or 0).copy_negate())
        kinds = possible.kinds([shape for operand in operands for shape in operand]) - {"null"}
        if kinds == {"array"}:
            return possible.list_of([shape for operand in operands for shape in possible.items(operand)])
        return possible.of_type(kinds.pop()) if kinds in ({"number"}, {"string"}) else UNKNOWN

    def _turns(self, loop: ast.comprehension, known: Known) -> Shapes:
        source = self.shapes_of(loop.iter, known)
        if possible.kinds(source) - {"null"} != {"string"}:
            return possible.items(source)
        self.text_loops.add(loop.target.col_offset)
        return possible.items_or_characters(source)

    def _names_of(self, target: ast.expr, shapes: Shapes) -> Known:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return {ast.unparse(target): shapes}
        length = len(target.elts)
        columns = possible.unpacked(shapes or UNKNOWN, length)
        if columns is None:
            self._report(target, f"What the loop gives is never a list of {length}.")
        names: Known = {}
        for each, column in zip(target.elts, columns or [UNKNOWN] * length, strict=True):
            names |= self._names_of(each, column)
        return names

    def _field(self, node: ast.expr, holders: Shapes, key: str) -> Shapes:
        members = possible.members(holders, key) if possible.admits(possible.keys(holders), key) else []
        objects = [each for each in holders if "object" in possible.kinds([each])]
        is_unnamed = all(isinstance(each, Object) and not each.rest and key not in each.fields for each in objects)
        if not members or is_unnamed:
            words = f"The schema has no field {self.text_of(node)}. {guess(key, list(fields_of(holders)))}"
            self.slips.append(Slip(words.strip(), is_certain=not members))
        return members

    def _subscript(self, node: ast.Subscript, known: Known) -> Shapes:
        holders = self.shapes_of(node.value, known)
        if isinstance(node.slice, ast.Slice):
            for end in filter(None, (node.slice.lower, node.slice.upper, node.slice.step)):
                self.shapes_of(end, known)
            items = possible.items(holders)
            return possible.parts(holders) + (possible.list_of(possible.either(items)) if items else [])
        key = self.shapes_of(node.slice, known)
        if possible.kinds(holders) - {"null"} == {"object"}:
            self._report(node, why_never_equal(key, possible.keys(holders)))
        index = node.slice.value if isinstance(node.slice, ast.Constant) else None
        items = possible.column(holders, index) if isinstance(index, int) else possible.items(holders)
        return possible.members(holders) + possible.either(items) + possible.parts(holders)

    def _call(self, node: ast.Call, known: Known) -> Shapes:
        name, operands = function_and_operands(node)
        arguments = [self.shapes_of(operand, known) for operand in operands]
        for keyword in node.keywords:
            self.shapes_of(keyword.value, known)
        match name, arguments:
            case "get", [holders, key, *default]:
                self._report(node, why_never_equal(key, possible.keys(holders)))
                names = possible.literal_values(key) if all(isinstance(each, Written) for each in key) else [None]
                members = [shape for each in names for shape in possible.members(holders, each)]
                return possible.either((members or UNKNOWN) + (default[0] if default else possible.constant(None)))
            case "keys", [holders]:
                return possible.list_of(possible.keys(holders))
            case "values", [holders]:
                return possible.list_of(possible.members(holders))
            case "items", [holders]:
                return possible.list_of(possible.row_of([possible.keys(holders), possible.members(holders)]))
            case (("list" | "reversed"), [items]):
                return possible.list_of(possible.items_or_characters(items))
            case "range", _:
                return possible.list_of(possible.of_type("integer"))
            case "enumerate", [items, *_]:
                columns = [possible.of_type("integer"), possible.items_or_characters(items)]
                return possible.list_of(possible.row_of(columns))
            case "zip", _:
                return possible.list_of(possible.row_of(list(map(possible.items_or_characters, arguments))))
            case (("lower" | "upper" | "strip" | "str"), [text]):
                return possible.converted(text, name)
            case (("split" | "lines"), [text, *_]):
                return possible.list_of(possible.parts(text))
            case (("numbers" | "divmod"), _):
                return possible.list_of(possible.of_type("number"))
            case "sorted", [items]:
                return possible.list_of(possible.items(items))
            case (("min" | "max"), [items]):
                return possible.either(possible.items(items))
            case (("min" | "max"), _):
                return possible.either([shape for argument in arguments for shape in argument])
            case (("startswith" | "endswith" | "matches"), [text, part]) if _reads_data(operands[0]):
                self._report(node, why_never_found(part, text, name))
        return possible.of_type(_RESULT_TYPES[name]) if name in _RESULT_TYPES else UNKNOWN

    def _comparison(self, node: ast.Compare, known: Known) -> None:
        operands = [self.shapes_of(each, known) for each in (node.left, *node.comparators)]
        if not _reads_data(node):
            return
        for op, (left, right) in zip(node.ops, pairwise(operands), strict=True):
            if isinstance(op, (ast.In, ast.NotIn)):
                self._report(node, why_never_in(left, right))
            elif isinstance(op, (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)):
                self._report(node, why_never_equal(left, right))
            elif not possible.kinds(left) & possible.kinds(right) & {"number", "string", "date"}:
                self._report(node, f"It puts {described(left)} in order with {described(right)}.")

    def _report(self, node: ast.expr, reason: str | None) -> None:
        if reason:
            self.slips.append(Slip(f"There is a slip in {self.text_of(node)}. {reason}".strip()))


def _reads_data(node: ast.expr) -> bool:
    functions = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name) and each not in functions]
    return any(name.id not in CONSTANTS for name in names)
