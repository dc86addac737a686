"""The value of each name, worked out once and only when it is needed."""

import ast
import decimal
import enum
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ForwardRef, NamedTuple, TypeVar

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.python import annotations, calls, classes, library, values
from strictlab.intake.code.python.scopes import (
    FUNCTIONS,
    UNSET,
    Argument,
    Names,
    PythonBinding,
    PythonScope,
    is_type_statement,
)
from strictlab.intake.code.python.source import NotYet, Placed, PythonSource

# `typing` keeps what a forward reference stood for, so no name is given out twice.
_NUMBERS = itertools.count()


class _Waiting(NamedTuple):
    key: str
    node: ast.expr
    scope: PythonScope
    owner: PythonBinding
    arguments: list[Argument]


class PythonReader:
    def __init__(self, source: PythonSource) -> None:
        self.source = source
        self.names = Names(source.tree)
        self.namespace: dict[str, Any] = {}
        """The types of the annotations that had to wait, under names of our own."""
        self.owners: dict[type, PythonBinding] = {}
        self.arguments: list[Argument] = []
        """Where the keywords of the field or alias in hand are gathered."""
        self.encoders_needed: list[ast.expr] = []
        self._open: list[PythonBinding] = []
        self._waiting: list[_Waiting] = []
        self._work = 0
        self._depth = 0

    @property
    def owner(self) -> PythonBinding:
        return self._open[-1]

    def members_of(self, made: type) -> dict[str, list[PythonBinding]]:
        """The names in the body of one of the source's classes."""
        return self.names.bodies.get(self.owners[made].node, PythonScope()).names

    def spend(self, steps: int) -> None:
        self._work += steps
        limits.PYDANTIC_WORK.enforce(self._work)

    def grow(self, parts: int) -> None:
        self.owner.size += parts
        limits.PYDANTIC_PART.enforce(self.owner.size)
        self.spend(parts)

    def note_unchecked(self, label: str, node: Placed) -> None:
        self.note_hidden(label, node)
        self.owner.runs_code = True

    def note_hidden(self, label: str, node: Placed) -> None:
        """A check of Pydantic's own that the export does not show."""
        self.owner.unchecked.append(Unchecked(label, node.lineno))

    @contextmanager
    def gathering(self, arguments: list[Argument]) -> Iterator[None]:
        outer, self.arguments = self.arguments, arguments
        try:
            yield
        finally:
            self.arguments = outer

    @contextmanager
    def working_on(self, binding: PythonBinding) -> Iterator[None]:
        self._open.append(binding)
        try:
            yield
        finally:
            self._open.pop()

    def value(self, node: ast.expr, scope: PythonScope) -> Any:
        self._depth += 1
        try:
            with self.source.blaming(node):
                limits.NESTING.enforce(self._depth)
                self.grow(1)
                return self._evaluate(node, scope)
        finally:
            self._depth -= 1

    def _evaluate(self, node: ast.expr, scope: PythonScope) -> Any:
        if isinstance(node, ast.Name):
            return self._named(node, scope)
        if isinstance(node, ast.Call):
            return calls.call(self, node, scope)
        if isinstance(node, ast.Subscript):
            return annotations.subscript(self, node, scope)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return annotations.either(self, node, scope)
        return values.evaluate(self, node, scope)

    def type(self, node: ast.expr, scope: PythonScope) -> Any:
        return annotations.as_type(self, self.value(node, scope), node, scope)

    def annotation(self, node: ast.expr, scope: PythonScope) -> Any:
        """A type, or for one that leads back to a class in hand, a reference that `settle` fills in."""
        try:
            return self.type(node, scope)
        except NotYet:
            key = f"_later_{next(_NUMBERS)}"
            self._waiting.append(_Waiting(key, node, scope, self.owner, self.arguments))
            self.owner.is_recursive = True
            return ForwardRef(key)

    def settle(self) -> None:
        while self._waiting:
            key, node, scope, owner, arguments = self._waiting.pop()
            try:
                with self.working_on(owner), self.gathering(arguments), self.source.blaming(node):
                    self.namespace[key] = self.type(node, scope)
            except InputError as error:
                owner.error = owner.error or error
            except NotYet:
                owner.error = owner.error or self._endless(owner)

    def known_name(self, node: ast.expr, scope: PythonScope) -> str:
        """The full name of something imported, such as a decorator, without working anything out."""
        path: list[str] = []
        while isinstance(node, ast.Attribute):
            path.insert(0, node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            return ""
        found = scope.find(node.id, node)
        root = found[0].imported if found else library.usual_home(node.id)
        return library.canonical(".".join([root, *path])) if root else ""

    def imported(self, dotted: str, node: Placed) -> Any:
        name = library.canonical(dotted)
        if name not in library.NAMES:
            if dotted in library.MODULES:
                return library.Module(dotted)
            reason = f"`{dotted}` is imported, so it cannot be known without running the code."
            raise self.source.error(node, reason, "Paste its definition in place of the import.")
        value, short = library.NAMES[name], name.rpartition(".")[2]
        if short in library.HIDDEN_CHECKS:
            self.note_unchecked(short, node)
        if short in library.QUIET_CHECKS:
            self.note_hidden(short, node)
        if short in library.NEVER_VALIDATED:
            self.owner.runs_code = True
        if value is decimal.Decimal or short == "condecimal":
            self.arguments.append(Argument("Decimal", None, node))
        return value

    def _named(self, node: ast.Name, scope: PythonScope) -> Any:
        found = scope.find(node.id, node)
        # Until a class is made, its name still means what it did before.
        if found and found[0].node is scope.node and not self.source.is_postponed(node):
            found = found[0].scope.find(node.id, found[0].node)
        if len(found) > 1:
            raise self.source.error(node, f"Which `{node.id}` is meant depends on how the code runs.", "Keep only one.")
        if found:
            return self.use(found[0], node)
        if home := library.usual_home(node.id):
            return self.imported(home, node)
        raise self.source.error(node, f"`{node.id}` is not defined here.", "Paste its definition too.")

    def use(self, binding: PythonBinding, node: Placed) -> Any:
        if binding.imported:
            return self.imported(binding.imported, node)
        if isinstance(binding.node, FUNCTIONS) and binding.value is UNSET:
            return values.PythonFunction(self, binding.node, binding.scope)
        if binding.value is UNSET and binding.expression is None and not isinstance(binding.node, ast.ClassDef):
            raise self.source.computed(node)
        if binding in self._open and binding.value is UNSET:
            raise NotYet
        self._work_out(binding)
        self.owner.uses[binding] = None
        if binding.error is not None:
            raise binding.error.with_traceback(None)
        if isinstance(binding.value, TypeVar):
            self.owner.variables += 1
        elif self._is_written_out(binding):
            self.grow(binding.size)
            self.owner.variables += binding.variables
            self.arguments += binding.arguments
        return binding.value

    def _is_written_out(self, binding: PythonBinding) -> bool:
        """A class is only referred to, but the values of an enum can be copied out of it."""
        value = binding.value
        if isinstance(value, enum.EnumType):
            members: list[enum.Enum] = list(value.__members__.values())
            return not all(isinstance(each.value, (str, int, float, type(None))) for each in members)
        return not (isinstance(value, type) and self.owners.get(value) is binding)

    def build(self, binding: PythonBinding) -> None:
        """Leaves the binding with its value or its error."""
        try:
            self._work_out(binding)
        except NotYet:
            binding.error = self._endless(binding)
        self.settle()

    def _endless(self, binding: PythonBinding) -> InputError:
        remedy = "Make it a class, or use TypeAliasType for a recursive alias."
        return self.source.error(binding.node, f"`{binding.name}` is defined by itself.", remedy)

    def _work_out(self, binding: PythonBinding) -> None:
        if binding.value is not UNSET or binding.error is not None:
            return
        depth, self._depth = self._depth, 0
        try:
            with self.working_on(binding), self.gathering(binding.arguments), self.source.blaming(binding.node):
                binding.value = self._define(binding)
        except InputError as error:
            binding.error = error
        finally:
            self._depth = depth

    def _define(self, binding: PythonBinding) -> Any:
        if binding.changed_at is not None:
            reason = f"`{binding.name}` can change here, so it cannot be known without running the code."
            raise self.source.error(binding.changed_at, reason, "Write it out whole where it is defined.")
        if getattr(binding.node, "type_params", None):
            reason = "Type parameters in square brackets are not read."
            raise self.source.error(binding.node, reason, "Use TypeVar and Generic.")
        if isinstance(binding.node, ast.ClassDef):
            return classes.define(self, binding.node, binding.scope)
        assert binding.expression is not None
        if is_type_statement(binding.node):
            return calls.named_alias(self, binding.name, binding.expression, binding.scope)
        return self.value(binding.expression, binding.scope)
