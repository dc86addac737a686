"""Compile an expression's syntax tree to closures. Only the node types handled here exist in the language."""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches

from strictlab import limits
from strictlab.errors import InputError
from strictlab.gates.expressions import access, loops
from strictlab.gates.expressions.equality import equality, ordering
from strictlab.gates.expressions.functions import FUNCTIONS
from strictlab.gates.expressions.operands import truth
from strictlab.gates.expressions.own_functions import OwnFunctions, guarded
from strictlab.gates.expressions.values import CONSTANTS, INPUTS, Evaluate, Scope, Value, calculate

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
_ORDERINGS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_NAMED_ARGUMENTS = {("zip", "strict"), ("enumerate", "start"), ("int", "base")}
_INSTEAD = {
    **dict.fromkeys(["map", "filter"], "Write a loop, as in [int(c) for c in output.code]."),
    "set": "To refuse repeats, use unique(). To compare two lists in any order, use sorted().",
}
"""What to write in place of Python's functions that rules lack."""
_NO_DEFAULT = "For a list that may be empty, write it as in max(output.prices) if output.prices != [] else 0."
_OWN_FUNCTIONS = "A function of your own works only in Python, where it needs functions= in sl.Contract."


def did_you_mean(word: str, known: list[str]) -> str:
    return "".join(f"Did you mean {guess}?" for guess in get_close_matches(word, known, n=1))


def function_and_operands(call: ast.Call) -> tuple[str, list[ast.expr]]:
    """`text.lower()` is another way to write `lower(text)`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr, [call.func.value, *call.args]
    return ast.unparse(call.func), call.args


class Compiler:
    def __init__(self, source: str, functions: OwnFunctions, text_loops: Collection[int]) -> None:
        self.source = source
        self.functions = functions
        self.text_loops = text_loops
        self.paths: list[tuple[str, ...]] = []
        """Each input that is read, with the keys after it."""
        self.variables: list[str] = []

    def text_of(self, node: ast.AST) -> str:
        return ast.get_source_segment(self.source, node) or ""

    def compile(self, node: ast.expr) -> Evaluate:
        match node:
            case ast.Constant(value=float()):
                if re.search(r"[eE][-+]?[\d_]{4}", self.text_of(node)):
                    raise InputError(limits.NUMBER_SIZE.breach)
                return _constant(Decimal(self.text_of(node)))
            case ast.Constant(value=str() as text) if re.search("[\x00-\x08\ud800-\udfff]", text):
                reason = f"An escape in {self.text_of(node)} stands for a control character."
                raise InputError(reason, 'For a pattern, put r before the quote, as in r"\\bword".')
            case ast.Constant(value=str() | int() | None):
                return _constant(node.value)
            case ast.Name(id=name) if name in CONSTANTS:
                return _constant(CONSTANTS[name])
            case ast.Name() | ast.Attribute():
                return self._path(node)
            case ast.Subscript(value=holder, slice=ast.Slice() as bounds):
                return self._slice(holder, bounds)
            case ast.Subscript(value=holder, slice=key):
                return self._member(holder, self.compile(key))
            case ast.List(elts=elements) | ast.Tuple(elts=elements) | ast.Set(elts=elements):
                parts = [self.compile(element) for element in elements]
                return lambda scope: [part(scope) for part in parts]
            case ast.BinOp(op=op) if type(op) in _SIGNS:
                sign, left, right = _SIGNS[type(op)], self.compile(node.left), self.compile(node.right)
                return lambda scope: calculate(sign, left(scope), right(scope), scope)
            case ast.UnaryOp(op=ast.Not()):
                operand = self.compile(node.operand)
                return lambda scope: not truth(operand(scope))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as op):
                sign, operand = "-" if isinstance(op, ast.USub) else "+", self.compile(node.operand)
                return lambda scope: calculate(sign, 0, operand(scope), scope)
            case ast.BoolOp():
                return _boolean([self.compile(value) for value in node.values], isinstance(node.op, ast.Or))
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                test, then, otherwise = map(self.compile, (node.test, node.body, node.orelse))
                return lambda scope: then(scope) if truth(test(scope)) else otherwise(scope)
            case ast.Call():
                return self._call(node)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
        raise InputError(f"Rules do not have this syntax: {self.text_of(node)}", "See the list of operators.")

    def _path(self, node: ast.Name | ast.Attribute) -> Evaluate:
        root: ast.expr = node
        keys: list[str] = []
        while isinstance(root, ast.Attribute):
            keys.insert(0, root.attr)
            root = root.value
        if isinstance(node, ast.Attribute) and (not isinstance(root, ast.Name) or root.id in CONSTANTS):
            return self._member(node.value, _constant(node.attr))
        name = ast.unparse(root)
        if name in INPUTS:
            self.paths.append((name, *keys))
        elif name not in self.variables:
            hint = did_you_mean(name, [*INPUTS, *CONSTANTS, *self.variables])
            remedy = f"Start from {', '.join(INPUTS)}, as in output.{self.text_of(node)}, and put text in quotes."
            raise InputError(f"There is no name {name}.", hint or remedy)
        return access.path(name, keys)

    def _member(self, holder: ast.expr, key: Evaluate) -> Evaluate:
        base, label = self.compile(holder), self.text_of(holder)
        return lambda scope: access.member(base(scope), key(scope), label, scope)

    def _slice(self, holder: ast.expr, bounds: ast.Slice) -> Evaluate:
        base = self.compile(holder)
        start, stop, step = (
            self.compile(each) if each else _constant(None) for each in (bounds.lower, bounds.upper, bounds.step)
        )
        return lambda scope: access.part(base(scope), start(scope), stop(scope), step(scope), scope)

    def _comparison(self, node: ast.Compare) -> Evaluate:
        """`a < b < c` is `a < b and b < c`, with `b` worked out once."""
        left, tests = self.compile(node.left), []
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = following = self.compile(operand)
            if operand is not node.comparators[-1]:
                right, following = _kept(right, f"operand at {operand.col_offset}")
            tests.append(_test(op, left, right))
            left = following
        return tests[0] if len(tests) == 1 else _boolean(tests, decisive=False)

    def _call(self, node: ast.Call) -> Evaluate:
        name, operands = function_and_operands(node)
        function = self._function(name)
        arguments, named = [self.compile(operand) for operand in operands], self._named_arguments(name, node)
        try:
            self._check_arguments(name, arguments, named)
        except TypeError as error:
            raise InputError(f"Wrong arguments in {self.text_of(node)}: {error}.") from None
        if name == "zip" and loops.are_offsets_of_one_list(operands):
            named.setdefault("strict", _constant(False))
        return _called(_with_named(function, named) if named else function, arguments)

    def _function(self, name: str) -> Callable[..., Value]:
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        if name in self.functions:
            return guarded(name, self.functions[name])
        if name in _INSTEAD:
            raise InputError(f"There is no function {name}.", _INSTEAD[name])
        known = [*self.functions, *FUNCTIONS]
        hint = did_you_mean(name, known) or f"The functions are: {', '.join(known)}."
        raise InputError(f"There is no function {name}.", f"{_OWN_FUNCTIONS} {hint}")

    def _named_arguments(self, name: str, call: ast.Call) -> dict[str, Evaluate]:
        named = {}
        for keyword in call.keywords:
            if keyword.arg is None or keyword.arg in named or (name, keyword.arg) not in _NAMED_ARGUMENTS:
                remedy = _NO_DEFAULT if name in ("min", "max") else "Give its arguments by position."
                raise InputError(f"{name} does not take {self.text_of(keyword)}.", remedy)
            named[keyword.arg] = self.compile(keyword.value)
        return named

    def _check_arguments(self, name: str, arguments: list[Evaluate], named: dict[str, Evaluate]) -> None:
        if name in FUNCTIONS:
            inspect.signature(FUNCTIONS[name]).bind(None, *arguments, **named)
            return
        # Some functions that are written in C do not tell their signature.
        with suppress(ValueError):
            inspect.signature(self.functions[name], follow_wrapped=False).bind(*arguments)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Evaluate:
        cost, outer = sum(isinstance(each, ast.expr) for each in ast.walk(node)) // 2, len(self.variables)
        compiled = [self._loop(loop) for loop in node.generators]
        element = self.compile(node.elt)
        del self.variables[outer:]
        return loops.comprehension(compiled, element, cost)

    def _loop(self, loop: ast.comprehension) -> loops.Loop:
        names = []
        for part in loops.parts_of(loop.target):
            if not isinstance(part, ast.Name) or loop.is_async or part.id in (*INPUTS, *CONSTANTS):
                raise InputError(f"A loop needs new names, not {self.text_of(part)}.")
            names.append(part.id)
        source = self.compile(loop.iter)
        self.variables += names
        tests = [self.compile(test) for test in loop.ifs]
        return loops.Loop(loop.target, source, tests, loop.target.col_offset in self.text_loops)


def _constant(value: Value) -> Evaluate:
    return lambda scope: value


def _kept(evaluate: Evaluate, name: str) -> tuple[Evaluate, Evaluate]:
    """One function that works a value out and keeps it, and one that recalls it."""

    def keep(scope: Scope) -> Value:
        scope.names[name] = value = evaluate(scope)
        return value

    return keep, lambda scope: scope.names[name]


def _boolean(operands: list[Evaluate], decisive: bool) -> Evaluate:
    undecided = not decisive

    def evaluate(scope: Scope) -> bool:
        for operand in operands:
            value = operand(scope)
            if value is not undecided:
                return truth(value)
        return undecided

    return evaluate


def _called(function: Callable[..., Value], arguments: list[Evaluate]) -> Evaluate:
    def evaluate(scope: Scope) -> Value:
        values = [scope]
        for argument in arguments:
            values.append(argument(scope))
        return function(*values)

    return evaluate


def _with_named(function: Callable[..., Value], named: dict[str, Evaluate]) -> Callable[..., Value]:
    return lambda scope, *values: function(scope, *values, **{key: each(scope) for key, each in named.items()})


def _test(op: ast.cmpop, left: Evaluate, right: Evaluate) -> Evaluate:
    if isinstance(op, (ast.In, ast.NotIn)):
        wanted = isinstance(op, ast.In)
        return lambda scope: access.contains(left(scope), right(scope), scope) is wanted
    if type(op) in _ORDERINGS:
        return ordering(_ORDERINGS[type(op)], left, right)
    return equality(left, right, wanted=isinstance(op, (ast.Eq, ast.Is)))
