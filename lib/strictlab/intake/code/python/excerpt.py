"""The part of a source file that one class needs, as code that stands alone. It is rearranged, and never run."""

import ast
import builtins
import symtable
import sys
from collections.abc import Iterator
from contextlib import suppress

from strictlab.intake.code.python import library
from strictlab.intake.code.python.scopes import FUNCTIONS
from strictlab.intake.code.python.source import PythonSource

_DEFINITIONS = (ast.ClassDef, *FUNCTIONS)


def excerpt(text: str, name: str, reserved: set[str]) -> str | None:
    """Its imports come first, with those that a snippet leaves out.

    None if it needs what the text lacks, or defines a reserved name."""
    statements = [each for statement in PythonSource(text).tree.body for each in _one_name_each(statement)]
    binders: dict[str, list[ast.stmt]] = {}
    for statement in statements:
        for bound in _bound_by(statement):
            binders.setdefault(bound, []).append(statement)
    if name not in binders:
        return None
    needed, wanted, seen = set(binders.get("annotations", ())), [name], {name}
    for each in wanted:
        for statement in binders.get(each, ()):
            needed.add(statement)
            mentioned = sorted(set(_mentioned_in(statement)) - seen)
            seen.update(mentioned)
            wanted += mentioned
    kept = [each for each in statements if each in needed]
    if not reserved.isdisjoint(seen & binders.keys()) or any(getattr(each, "level", 0) for each in kept):
        return None
    imports = {each: line for each in sorted(seen - binders.keys()) if (line := _usual_import(each))}
    heads = [each for each in kept if isinstance(each, ast.Import | ast.ImportFrom)]
    head = "\n".join([*map(ast.unparse, heads), *imports.values()])
    code = "\n\n\n".join([head, *(ast.unparse(each) for each in kept if each not in heads)])
    try:
        table = symtable.symtable(code, "excerpt", "exec")
    except SyntaxError:
        return None
    known = {*binders, *imports, *dir(builtins)}
    return code if known.issuperset(_globals_in(table)) else None


def _one_name_each(statement: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(statement, ast.Import):
        yield from (ast.Import([alias]) for alias in statement.names)
    else:
        yield statement


def _bound_by(statement: ast.AST) -> Iterator[str]:
    if isinstance(statement, _DEFINITIONS):
        yield statement.name
    elif isinstance(statement, ast.alias):
        yield statement.asname or statement.name.partition(".")[0]
    elif isinstance(statement, ast.Name) and isinstance(statement.ctx, ast.Store):
        yield statement.id
    elif not isinstance(statement, ast.For | ast.While | ast.With | ast.Expr | ast.comprehension):
        for child in ast.iter_child_nodes(statement):
            yield from _bound_by(child)


def _mentioned_in(statement: ast.AST) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.AnnAssign):
            yield from _in_quotes(node.annotation)


def _in_quotes(annotation: ast.AST) -> Iterator[str]:
    """The names in a type's forward references. The text of a Literal or of a call's arguments is none."""
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        with suppress(SyntaxError, ValueError):
            yield from _mentioned_in(ast.parse(annotation.value, mode="eval"))
    elif isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value).endswith("Literal"):
        return
    elif not isinstance(annotation, ast.Call):
        for child in ast.iter_child_nodes(annotation):
            yield from _in_quotes(child)


def _usual_import(name: str) -> str:
    module = library.usual_home(name).rpartition(".")[0]
    if hasattr(builtins, name):
        return ""
    if not module:
        return f"import {name}" if name in library.MODULES or name in sys.stdlib_module_names else ""
    homes = [each for each in library.spellings_of(module) if hasattr(sys.modules.get(each), name)]
    # Pydantic takes typing's own TypedDict only from Python 3.12 on.
    return f"from {'typing_extensions' if name == 'TypedDict' else homes[0]} import {name}" if homes else ""


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced())
    for child in table.get_children():
        yield from _globals_in(child)
