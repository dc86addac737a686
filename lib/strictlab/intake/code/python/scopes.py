"""Which statement gives each name its value."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from strictlab.errors import InputError
from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.python import library
from strictlab.intake.code.python.source import Placed

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BRANCHING = (ast.If, ast.Try, ast.TryStar, ast.For, ast.AsyncFor, ast.While, ast.Match)
_CHANGING = frozenset(
    "add append clear discard extend insert pop popitem remove reverse setdefault sort update".split()
)
_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp)
UNSET: Any = object()


class Argument(NamedTuple):
    """A keyword such as `ge=1`, wherever it was written."""

    name: str
    value: Any
    node: Placed


@dataclass
class FieldPlace:
    node: Placed
    arguments: list[Argument] = field(default_factory=list)


@dataclass(eq=False)
class PythonBinding:
    """A name's value, and what was learnt while working it out."""

    name: str
    node: Placed
    scope: "PythonScope"
    expression: ast.expr | None = None
    imported: str = ""
    branch: tuple[int, ...] = ()
    """The blocks of `if`, `try` and loops that it stands in."""
    changed_at: Placed | None = None
    value: Any = UNSET
    error: InputError | None = None
    uses: dict["PythonBinding", None] = field(default_factory=dict)
    unchecked: list[Unchecked] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    fields: dict[str, FieldPlace] = field(default_factory=dict)
    size: int = 0
    """Its parts, with aliases written out."""
    variables: int = 0
    """How many of those are type variables."""
    is_recursive: bool = False
    runs_code: bool = False
    """Whether making an instance would need more than Pydantic's own checks."""

    def closure(self) -> list["PythonBinding"]:
        found, seen = [self], {self}
        for binding in found:
            fresh = [each for each in binding.uses if each not in seen]
            seen.update(fresh)
            found.extend(fresh)
        return found


@dataclass(eq=False)
class PythonScope:
    parent: "PythonScope | None" = None
    node: ast.AST | None = None
    names: dict[str, list[PythonBinding]] = field(default_factory=dict)

    def given(self, name: str, value: Any, node: Placed, size: int = 1) -> "PythonScope":
        inner = PythonScope(self)
        inner.names[name] = [PythonBinding(name, node, inner, value=value, size=size)]
        return inner

    def find(self, name: str, use: Placed) -> list[PythonBinding]:
        """The bindings that the name may have at this place. More than one means that only a run can tell."""
        scope: PythonScope | None = self
        sees_class, runs_later = True, False
        outer_classes: list[PythonBinding] = []
        while scope is not None:
            bindings = scope.names.get(name, [])
            if isinstance(scope.node, ast.ClassDef) and not sees_class:
                # Only a type in quotes can name a class beside its own, and only as the last resort.
                outer_classes += bindings[:1] if _is_class(bindings) else []
            elif found := scope._own(bindings, use, runs_later):
                return found
            sees_class = sees_class and scope.node is None
            runs_later = runs_later or isinstance(scope.node, FUNCTIONS)
            scope = scope.parent
        return outer_classes[:1]

    def _own(self, bindings: list[PythonBinding], use: Placed, runs_later: bool) -> list[PythonBinding]:
        before = bisect_right(bindings, (use.lineno, use.col_offset), key=_in_force_from)
        # A function may be called before or after the name is given another value.
        if runs_later and max(before, 1) < len(bindings) and not bindings[-1].imported:
            return [bindings[max(before - 1, 0)], bindings[-1]]
        if before:
            return _possible(bindings, before - 1, use)
        if isinstance(self.node, ast.ClassDef) and not _is_class(bindings):
            return []
        return bindings[:1]


def _is_class(bindings: list[PythonBinding]) -> bool:
    return bool(bindings) and isinstance(bindings[0].node, ast.ClassDef)


def _end(node: Placed) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _in_force_from(binding: PythonBinding) -> tuple[int, int]:
    node = binding.node
    if isinstance(node, ast.ClassDef):
        return node.body[0].lineno, node.body[0].col_offset
    return _end(node)


def _possible(bindings: list[PythonBinding], last: int, use: Placed) -> list[PythonBinding]:
    latest = bindings[last]
    if last == 0 or not latest.branch or latest.branch[0] <= use.lineno <= latest.branch[1]:
        return [latest]
    # A fallback for an older Python stands for the name that it imports.
    pair = bindings[last - 1 : last + 1]
    known = [each for each in pair if each.branch and library.canonical(each.imported) in library.NAMES]
    return known[:1] or pair


class Names:
    """Every binding in a module, in source order."""

    def __init__(self, tree: ast.Module) -> None:
        self.bindings: list[PythonBinding] = []
        self.bodies: dict[ast.AST, PythonScope] = {}
        self._changes: list[tuple[str, str, Placed, PythonScope]] = []
        self._block(tree.body, PythonScope(node=tree), ())
        for change in self._changes:
            self._apply_change(*change)

    def _bind(self, name: str, node: Placed, scope: PythonScope, branch: tuple[int, ...], **known: Any) -> None:
        binding = PythonBinding(name, node, scope, branch=branch, **known)
        scope.names.setdefault(name, []).append(binding)
        self.bindings.append(binding)

    def _block(self, body: list[ast.stmt], scope: PythonScope, branch: tuple[int, ...]) -> None:
        for node in body:
            if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
                self._definition(node, scope, branch)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for name, imported in _imports(node):
                    self._bind(name, node, scope, branch, imported=imported)
            elif isinstance(node, (ast.Global, ast.Nonlocal)):
                self._changes += [(name, "", node, scope.parent or scope) for name in node.names]
            elif not isinstance(node, ast.AnnAssign) or node.value is not None:
                self._statement(node, scope, branch)

    def _definition(
        self, node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, scope: PythonScope, branch: tuple[int, ...]
    ) -> None:
        self._bind(node.name, node, scope, branch)
        inner = self.bodies[node] = PythonScope(scope, node)
        if not isinstance(node, ast.ClassDef):
            for each in ast.walk(node.args):
                if isinstance(each, ast.arg):
                    self._bind(each.arg, ast.copy_location(ast.Name(each.arg), each), inner, ())
        self._block(node.body, inner, ())

    def _statement(self, node: ast.stmt, scope: PythonScope, branch: tuple[int, ...]) -> None:
        targets = assigned(node)
        for target in targets:
            self._bind(target, node, scope, branch, expression=getattr(node, "value", None))
        for part in _own_parts(node):
            is_written = isinstance(getattr(part, "ctx", None), (ast.Store, ast.Del))
            if isinstance(part, ast.Name) and is_written and part.id not in targets:
                self._bind(part.id, part, scope, branch)
            elif is_written or (isinstance(part, ast.Attribute) and part.attr in _CHANGING):
                self._note_change(part, scope)
        for argument in _handed_over(node):
            if any(isinstance(each.expression, _CONTAINERS) for each in scope.find(argument.id, argument)):
                self._changes.append((argument.id, "", argument, scope))
        for block in _blocks(node):
            lines = (block[0].lineno, block[-1].end_lineno or 0)
            self._block(block, scope, lines if isinstance(node, _BRANCHING) else branch)

    def _note_change(self, part: ast.expr, scope: PythonScope) -> None:
        root, member = part, ""
        while isinstance(root, (ast.Attribute, ast.Subscript)):
            root, member = root.value, getattr(root, "attr", "")
        if root is not part and isinstance(root, ast.Name):
            self._changes.append((root.id, member, part, scope))

    def _apply_change(self, name: str, member: str, node: Placed, scope: PythonScope) -> None:
        for binding in scope.find(name, node):
            changed = [binding]
            # Any other attribute of a class has no part in its own schema.
            if isinstance(binding.node, ast.ClassDef) and member and not member.startswith(("model_", "__", "Config")):
                changed = self.bodies[binding.node].names.get(member, [])
            for each in changed:
                if each.changed_at is None and isinstance(each.expression, ast.Name):
                    # It is another name for the same value. The loop over the changes goes on to this one.
                    self._changes.append((each.expression.id, member, each.expression, each.scope))
                each.changed_at = each.changed_at or node


def assigned(node: ast.stmt) -> list[str]:
    """The plain names that a statement gives its value to."""
    targets: list[ast.expr] = []
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, ast.AnnAssign):
        targets = [node.target]
    elif is_type_statement(node):
        targets = [vars(node)["name"]]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def is_type_statement(node: ast.AST) -> bool:
    """`type X = ...`, which the `ast` of Python 3.11 has no class for."""
    return type(node).__name__ == "TypeAlias"


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{'.' * node.level}{node.module or ''}.{alias.name}"
        else:
            package = alias.name.partition(".")[0]
            yield alias.asname or package, alias.name if alias.asname else package


def _handed_over(node: ast.stmt) -> list[ast.Name]:
    """A function whose result is thrown away is called for its effect, which may be on its arguments."""
    match node:
        case ast.Expr(ast.Call(ast.Name(function), arguments, keywords)) if function not in ("print", "pprint"):
            return [each for each in (*arguments, *(each.value for each in keywords)) if isinstance(each, ast.Name)]
    return []


def _own_parts(node: ast.stmt) -> Iterator[ast.expr]:
    waiting = list(ast.iter_child_nodes(node))
    for part in waiting:
        if isinstance(part, ast.expr):
            yield part
        if not isinstance(part, (ast.stmt, ast.comprehension, ast.Lambda)):
            waiting.extend(ast.iter_child_nodes(part))


def _blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(clause, "body", []) for clause in clauses]
    return [block for block in (*blocks, getattr(node, "orelse", []), getattr(node, "finalbody", [])) if block]
