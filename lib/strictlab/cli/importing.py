"""`module:Class` and `path/to/file.py:Class`: the only input that is run, and only because the user named it so."""

import json
import os
import re
import sys
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.intake.code.declarations import SourceDeclaration
from strictlab.intake.code.languages import PYDANTIC
from strictlab.intake.code.placing import subjects_of
from strictlab.intake.subjects import Subject
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Lines, Span
from strictlab.jsondata.values import Json

_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_REFERENCE = re.compile(rf"(?:{_DOTTED}|.+\.py):{_DOTTED}")
_READ_AS = "an imported Python class"


class FileLine(NamedTuple):
    file: str
    line: int | None = None


class Imported(NamedTuple):
    subject: Subject
    places: dict[str, FileLine]
    """By pointer into the schema. The root always has one."""

    def place_of(self, pointer: str) -> FileLine:
        return next(self.places[each] for each in pointers.lineage(pointer) if each in self.places)


def names_a_class(argument: str) -> bool:
    return not os.path.lexists(argument) and _REFERENCE.fullmatch(argument) is not None


def imported(reference: str) -> Imported:
    module, _, name = reference.rpartition(":")
    if os.path.isfile(module) and not module.endswith(".py"):
        raise InputError(f"{module} is a file, so nothing was imported.", f"To pick a schema in it, use --name {name}.")
    answer = _exported(module, name)
    if "error" in answer:
        raise InputError(*answer["error"])
    declaration = SourceDeclaration(name.rpartition(".")[2], Span(0, 0, 0), answer["schema"])
    [subject] = subjects_of([declaration], Lines(""), _READ_AS, PYDANTIC.name)
    places = {pointer: FileLine(*place) for pointer, place in answer["places"].items()}
    return Imported(subject, places)


def _exported(module: str, name: str) -> dict[str, Json]:
    """In a process of its own, the user's code cannot print into the report, exit for us or shadow a later import."""
    # Imported late, so that the check of a file does not wait for it.
    import subprocess

    command = [sys.executable, "-P", "-m", "strictlab.cli.exporting", module, name]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    try:
        answer: dict[str, Json] = json.loads(done.stdout)
    except ValueError:
        raise InputError(f"Python stopped with status {done.returncode} while it imported {module}.") from None
    return answer
