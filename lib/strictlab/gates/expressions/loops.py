"""Run a comprehension: go through each of its loops, and give the loop's names their values."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from strictlab.gates.expressions.access import items_of
from strictlab.gates.expressions.operands import truth
from strictlab.gates.expressions.sequences import items_or_characters
from strictlab.gates.expressions.values import Evaluate, RuleError, Scope, Value, written


class Loop(NamedTuple):
    target: ast.expr
    names: list[str]
    source: Evaluate
    tests: list[Evaluate]
    is_over_text: bool


def parts_of(target: ast.expr) -> list[ast.expr]:
    """`i, (a, b)` has the parts `i`, `a` and `b`."""
    if isinstance(target, (ast.Tuple, ast.List)) and target.elts:
        return [part for each in target.elts for part in parts_of(each)]
    return [target]


def comprehension(loops: Sequence[Loop], element: Evaluate, cost: int) -> Evaluate:
    """`cost` is the steps for one turn of a loop."""

    def run(scope: Scope, depth: int, results: list[Value]) -> list[Value]:
        target, names, source, tests, is_over_text = loops[depth]
        items, shadowed = _items(scope, source(scope), is_over_text), scope.names.copy()
        scope.spend(cost * len(items))
        is_one_name, is_innermost = isinstance(target, ast.Name), depth + 1 == len(loops)
        for item in items:
            if is_one_name:
                scope.names[names[0]] = item
            else:
                _unpack(scope, target, item)
            if tests and not all(truth(test(scope)) for test in tests):
                continue
            if is_innermost:
                results.append(element(scope))
            else:
                run(scope, depth + 1, results)
        for name in names:
            scope.names[name] = shadowed.get(name)
        return results

    return lambda scope: run(scope, 0, [])


def _items(scope: Scope, value: Value, is_over_text: bool) -> list[Value]:
    if type(value) is str and not is_over_text:
        # A rule that checks each role would pass "admin", if that came in place of ["admin"].
        raise RuleError("Expected a list, not a string. To go through its characters, wrap it in list().")
    return items_or_characters(scope, value)


def _unpack(scope: Scope, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(id=name):
            scope.names[name] = value
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            if type(value) is not list or len(value) != len(targets):
                raise RuleError(f"{ast.unparse(target)} needs a list of {len(targets)}, not {written(value)}.")
            for each, item in zip(targets, items_of(scope, value), strict=True):
                _unpack(scope, each, item)


def are_offsets_of_one_list(operands: Sequence[ast.expr]) -> bool:
    """As in `zip(legs, legs[1:])`, where the lengths differ on purpose."""
    return len({ast.dump(_without_offset(each)) for each in operands}) == 1


def _without_offset(node: ast.expr) -> ast.expr:
    match node:
        case ast.Subscript(slice=ast.Slice(lower=ast.Constant(), upper=None, step=None)):
            return node.value
    return node
