"""The header and the rows of a CSV log."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.columns import Columns, plain_name

_HEADER_SEARCH = 20


def find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]] | None:
    """The index, delimiter and cells of the header row, which may follow title rows."""
    wanted = {plain_name(dict(columns).get(field, field)) for field in ("output", "response")}
    for index, line in enumerate(lines[:_HEADER_SEARCH]):
        for delimiter in ",;\t|":
            cells = next(csv.reader(line[:10_000].splitlines()[:1], delimiter=delimiter, skipinitialspace=True), [])
            if not wanted.isdisjoint(map(plain_name, cells)):
                return index, delimiter, [cell.strip() for cell in cells]
    return None


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str | None = None


def _csv_rows(lines: Iterator[str], delimiter: str, line: int) -> Iterator[Row]:
    """A stray quote swallows the lines after it, which are then read again as rows of their own."""
    again, taken = deque[str](), list[str]()

    def next_line() -> str | None:
        if taken and again:
            # A quote that is open here was open here last time, and would fail at the same place.
            return None
        text = again.popleft() if again else next(lines, None)
        taken.extend(filter(None, [text]))
        return text

    while True:
        try:
            cells = next(csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(map(str.strip, cells)):
                yield Row(line, "".join(taken).rstrip(), cells)
        except StopIteration:
            return
        except csv.Error as error:
            again.extend(taken[1:])
            del taken[1:]
            yield Row(line, taken[0].rstrip(), [], f"This CSV row is broken: {error}.")
        line += len(taken)
        taken.clear()


def read_table(lines: Iterator[str], columns: Columns) -> tuple[list[str], Iterator[Row]]:
    top = list(islice(lines, _HEADER_SEARCH))
    found = find_header(top, columns)
    if found is None:
        remedy = "Name that column, or map your own name onto it, as in output=completion."
        raise InputError("The CSV has no header row with a column named output or response.", remedy, line=1)
    index, delimiter, header = found
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.OUTPUT_SIZE.maximum))
    return header, _csv_rows(chain(top[index + 1 :], lines), delimiter, index + 2)
