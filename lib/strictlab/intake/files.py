"""A log's file as text, whether it is compressed, a table, or text in any encoding."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO, TextIOWrapper
from tempfile import TemporaryFile
from typing import IO, NamedTuple, TextIO, cast

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake import tables
from strictlab.intake.text import MARK_BAD_BYTES, assumption, encoding_of

_GZIP = b"\x1f\x8b"
_TABLES = {b"PK\x03\x04": tables.write_workbook, b"PAR1": tables.write_parquet}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": ("This is an old or password-protected Excel file.", "Save it as xlsx or CSV."),
    b"\x28\xb5\x2f\xfd": ("This file is compressed with Zstandard.", "Unpack it first."),
    b"\xfd7zX": ("This file is compressed with xz.", "Unpack it first."),
    b"%PDF": ("This is a PDF.", "Export the log as JSON, CSV, xlsx or Parquet."),
}


class LogFile(NamedTuple):
    text: TextIO
    notes: tuple[str, ...]
    """What was assumed on the way to the text."""
    is_table: bool
    """No model writes a workbook or a Parquet file, so its rows can be taken for records."""


class Upload(NamedTuple):
    text: str
    notes: tuple[str, ...]
    is_table: bool


@contextmanager
def log_file(
    file: IO[bytes], encoding: str | None = None, sheet: str | None = None, limit: limits.Limit | None = None
) -> Iterator[LogFile]:
    """The file must be able to seek. `limit` is on its size once it is unpacked."""
    with ExitStack() as stack:
        if _starts(file).startswith(_GZIP):
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file, mode="rb")))
            _check_unpacked(file, limit)
        start = _starts(file)
        if start in _REFUSED:
            raise InputError(*_REFUSED[start])
        if sheet and _TABLES.get(start) is not tables.write_workbook:
            raise InputError("Only a workbook has sheets.", "Leave --sheet out.")
        if start in _TABLES:
            if encoding:
                raise InputError("A workbook or a Parquet file has no encoding to choose.", "Leave --encoding out.")
            text = stack.enter_context(TemporaryFile("w+", encoding="utf-8", errors="replace", newline=""))
            notes = _TABLES[start](file, tables.Table(text, limit, sheet))
            text.seek(0)
            yield LogFile(text, tuple(notes), True)
            return
        chosen = encoding or encoding_of(file, is_log=True)
        decoded = stack.enter_context(TextIOWrapper(file, chosen, MARK_BAD_BYTES, newline=""))
        try:
            yield LogFile(decoded, () if encoding else tuple(assumption(chosen)), False)
        except UnicodeError as error:
            raise InputError(f"The file is not {chosen} text: {error}.") from None


def _starts(file: IO[bytes]) -> bytes:
    start = file.read(4)
    file.seek(0)
    return start


def _check_unpacked(file: IO[bytes], limit: limits.Limit | None) -> None:
    """The checksum is at the end, and no record may pass before it is known to be right."""
    try:
        while file.read(1 << 16):
            if limit:
                limit.enforce(file.tell())
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"This gzip file is cut off or damaged: {error}.") from None
    file.seek(0)


def read_upload(data: bytes) -> Upload:
    with log_file(BytesIO(data), limit=limits.LOG_SIZE) as (stream, notes, is_table):
        text = stream.read().removeprefix("\ufeff")
    limits.LOG_SIZE.enforce(len(text.encode(errors="replace")))
    return Upload(text, notes, is_table)
