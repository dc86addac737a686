"""Files in, and text out."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO, StringIO
from typing import BinaryIO, TextIO

from strictlab import limits
from strictlab.errors import InputError, StrictlabError
from strictlab.intake.schemas import read_subjects
from strictlab.intake.subjects import Subject
from strictlab.intake.text import assumption, decode, encoding_of
from strictlab.jsondata.values import Json, clip, to_json

FINE, FAILED, UNREADABLE = 0, 1, 2
_MOST_BYTES = 4 * limits.SCHEMA_SIZE.maximum
"""A character can take four bytes."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class AlreadyPrinted(InputError):
    """An error that the JSON document holds, so that no second document follows it."""


def say(line: str, stream: TextIO | None = None) -> None:
    """One line, in which a user's text cannot move the cursor or start another line."""
    print(printable(line), file=stream)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def complain(error: StrictlabError, *, as_json: bool) -> None:
    files = "".join(f"{note}: " for note in getattr(error, "__notes__", [])[:1])
    say(f"strictlab: {files}{error}", sys.stderr)
    if as_json and not isinstance(error, AlreadyPrinted):
        print(to_json(error_as_json(error)))


def error_as_json(error: StrictlabError) -> dict[str, Json]:
    return {"error": {name: value for name, value in vars(error).items() if name != "__notes__"}}


@contextmanager
def blamed_on(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.add_note(file_name(path))
        raise


def file_name(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def opened_bytes(path: str) -> Iterator[BinaryIO]:
    """Any fault found while the file is open is blamed on it. A failure to write is an OutputError, and passes by."""
    with blamed_on(path):
        if path == "-" and sys.stdin is None:
            raise InputError("It is closed.")
        try:
            with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
                yield file
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None


@contextmanager
def opened(path: str) -> Iterator[TextIO]:
    """A schema, a rules file or a message, in whatever encoding it was saved."""
    with opened_bytes(path) as file:
        data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise InputError(replace(limits.SCHEMA_SIZE, subject="The file").breach)
        encoding = encoding_of(BytesIO(data))
        text = decode(data, encoding)
        for sentence in assumption(encoding):
            say(f"{file_name(path)}: {sentence}", sys.stderr)
        yield StringIO(text, newline="")


def subjects_in(path: str, name: str | None, *, as_tool: bool = False, as_strict: bool = False) -> list[Subject]:
    """All of a file's schemas, or those of one name."""
    with opened(path) as file:
        text = file.read(limits.SCHEMA_SIZE.maximum + 1)
        return named(read_subjects(text, as_tool=as_tool, as_strict=as_strict, with_parts=name is not None), name)


def named(subjects: list[Subject], name: str | None) -> list[Subject]:
    """Those of one name, or all of them. If that leaves only one, it must be valid."""
    chosen = [each for each in subjects if name in (None, each.name)]
    if not chosen:
        raise InputError(f"No schema here is named {name}.", names_of(subjects))
    if len(chosen) == 1:
        _ = chosen[0].document
    return chosen


def names_of(subjects: list[Subject]) -> str:
    return f"The names are: {clip(', '.join(each.name for each in subjects), 300)}"
