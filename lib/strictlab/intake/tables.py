"""Workbooks and Parquet files, written out as CSV. A nested cell becomes JSON text, which paths go through."""

import csv
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any, TextIO

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.columns import ANSWERS, plain_name
from strictlab.intake.csv_rows import HEADER_SEARCH
from strictlab.intake.text import MARK_BAD_BYTES
from strictlab.jsondata.values import clip, show, to_json

_PADDED = re.compile(r"0{2,}")
_BATCH = 500


class Table:
    """Where the rows go, and what the user asked of them."""

    def __init__(self, text: TextIO, limit: limits.Limit | None, sheet: str | None) -> None:
        self.limit, self.sheet = limit, sheet
        self._writer, self._size = csv.writer(text), 0

    def add(self, cells: Iterable[object]) -> None:
        self._size += self._writer.writerow(map(_text, cells))
        if self.limit:
            self.limit.enforce(self._size)


def _text(cell: object) -> str:
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bytes):
        return cell.decode("utf-8", MARK_BAD_BYTES)
    if isinstance(cell, float) and cell.is_integer():
        # A column of ids with a gap in it is often stored as floats.
        return str(int(cell))
    if isinstance(cell, (dict, list, bool)):
        try:
            return to_json(cell, fallback=_text)
        except (TypeError, ValueError):
            # NaN stays as it is, for gate 1 to find.
            return json.dumps(cell, default=_text)
    return str(cell)


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """These libraries raise errors of many kinds for a damaged file, and warn about styles."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"This file cannot be read as {kind}: {clip(str(error), 200)}") from None


def write_parquet(file: IO[bytes], table: Table) -> list[str]:
    from pyarrow.parquet import ParquetFile

    with _reading("Parquet"):
        source = ParquetFile(file, pre_buffer=False)
        table.add(source.schema_arrow.names)
        for batch in source.iter_batches(_BATCH, use_threads=False):
            for row in zip(*(column.to_pylist(maps_as_pydicts="strict") for column in batch.columns), strict=True):
                table.add(row)
    return ["The Parquet file was converted to CSV."]


def write_workbook(file: IO[bytes], table: Table) -> list[str]:
    from openpyxl import load_workbook

    with _reading("an xlsx workbook"):
        if table.limit:
            limits.WORKBOOK_SIZE.enforce(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        with closing(load_workbook(file, read_only=True, data_only=True)) as book:
            for each in book.worksheets:
                # Some programs state a sheet's size wrongly, and rows past it would be lost.
                each.reset_dimensions()
            sheet = _chosen(book.worksheets, table.sheet)
            for row in sheet.iter_rows():
                table.add(map(_shown, row))
            others = ", ".join(show(each.title) for each in book.worksheets if each is not sheet)
    notes = [f"The sheet {show(sheet.title)} was converted to CSV."]
    return [*notes, f"Sheets not read: {clip(others, 300)}."] if others else notes


def _chosen(sheets: list[Any], name: str | None) -> Any:
    if name is None:
        return max(sheets, key=_promise)
    for sheet in sheets:
        if sheet.title.casefold() == name.casefold():
            return sheet
    raise InputError(f"No sheet is named {show(name)}.", f"They are: {', '.join(each.title for each in sheets)}")


def _promise(sheet: Any) -> tuple[bool, bool, bool, int]:
    """Best is a visible sheet that holds JSON and names an output. Among equals, the first is taken."""
    rows = list(islice(sheet.iter_rows(values_only=True), HEADER_SEARCH))
    texts = [cell for row in rows for cell in row if isinstance(cell, str)]
    names_output = any(plain_name(text) in ANSWERS for text in texts)
    has_json = any(text.lstrip().startswith(("{", "[")) for text in texts)
    return sheet.sheet_state == "visible", has_json, names_output, 0 if names_output else len(rows)


def _shown(cell: Any) -> object:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and _PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value
