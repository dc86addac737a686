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
    target, source, tests, is_over_text = loops[0]
    only_name = target.id if isinstance(target, ast.Name) else None
    inner = comprehension(loops[1:], element, cost) if loops[1:] else None

    def run(scope: Scope) -> list[Value]:
        items, outer = _items(scope, source(scope), is_over_text), scope.names
        scope.spend(cost * len(items))
        results = []
        scope.names = own = outer.copy()
        try:
            for item in items:
                if only_name:
                    own[only_name] = item
                else:
                    _unpack(scope, target, item)
                if tests and not _all_hold(tests, scope):
                    continue
                if inner:
                    results += inner(scope)
                else:
                    results.append(element(scope))
        finally:
            scope.names = outer
        return results

    return run


def _all_hold(tests: list[Evaluate], scope: Scope) -> bool:
    return all(truth(test(scope)) for test in tests)


def _items(scope: Scope, value: Value, is_over_text: bool) -> list[Value]:
    if type(value) is not str:
        return items_of(scope, value)
    if not is_over_text:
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
