"""Import a user's class. Run as a process, it answers in JSON, with the schema and its places or with an error."""

import json
import os
import sys
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from strictlab.cli.class_places import places_in
from strictlab.errors import InputError
from strictlab.jsondata.values import Json, clip, kind_of
from strictlab.schema.classes import export

_WHERE_TO_RUN = "Run strictlab from your project's folder, and in its environment."


def answer_for(where: str, name: str) -> dict[str, Json]:
    try:
        module = _module(where)
        exported = export(_member(module, where, name))
    except InputError as error:
        return {"error": [error.reason, error.remedy]}
    file = getattr(module, "__file__", None) or where
    return {"schema": exported.schema, "places": {"": (file, None)} | places_in(exported)}


def class_at(reference: str) -> object:
    """The class itself, in this process, so that its validators can run."""
    where, _, name = reference.rpartition(":")
    with redirect_stdout(sys.stderr):
        return _member(_module(where), where, name)


def _module(where: str) -> ModuleType:
    sys.path.insert(0, os.getcwd())
    # The user's code can raise anything, and a script may call sys.exit.
    try:
        return _from_file(Path(where).absolute()) if where.endswith(".py") else import_module(where)
    except BaseException as error:
        cause = clip(f"{type(error).__name__}: {error}", 300)
        remedy = _WHERE_TO_RUN if isinstance(error, ImportError) else ""
        raise InputError(f"Importing {where} failed with {cause.rstrip('.')}.", remedy) from None


def _from_file(path: Path) -> ModuleType:
    """A file in a package is imported as part of it, so that its relative imports work."""
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    sys.path.insert(0, str(root))
    if root != path.parent:
        return import_module(".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
    # A file such as types.py must not take the place of the module that is already loaded.
    name = f"_{path.stem}_" if path.stem in sys.modules else path.stem
    loader = SourceFileLoader(name, str(path))
    sys.modules[name] = module = module_from_spec(cast(Any, spec_from_file_location(name, path, loader=loader)))
    loader.exec_module(module)
    return module


def _member(module: ModuleType, where: str, name: str) -> object:
    try:
        member: object = reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [key for key, each in vars(module).items() if _is_a_class_of(module, each)]
        raise InputError(f"{where} has no {name}.", f"Its classes are: {clip(', '.join(own) or 'none', 300)}") from None
    if kind_of(member) != "unknown":
        raise InputError(f"{name} is a value, not a class.", "Name a Pydantic model, or save the schema in a file.")
    return member


def _is_a_class_of(module: ModuleType, value: object) -> bool:
    return isinstance(value, type) and value.__module__ == module.__name__


def main() -> None:
    where, name = sys.argv[1:]
    del sys.argv[1:]
    with open(os.dup(1), "w", encoding="ascii") as answers:
        # Whatever the user's code prints, even from C or a child process, goes to standard error.
        os.dup2(2, 1)
        json.dump(answer_for(where, name), answers)
    sys.stdout.flush()
    # A thread that the import started must not keep the check waiting.
    os._exit(0)


if __name__ == "__main__":
    main()
