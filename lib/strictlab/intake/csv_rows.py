"""The header and the rows of a CSV log."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from strictlab import limits
from strictlab.intake.cells import read_number
from strictlab.intake.columns import ANSWERS, Columns, plain_name
from strictlab.intake.notes import Notes
from strictlab.intake.paths import prefixes

HEADER_SEARCH = 20
_DELIMITERS = ",;\t|"
_TOTAL = re.compile(r"\s*(?:(?:grand |sub)?total[se]?|sum|summe|gesamt|average|mean|[合总總][计計])[\s:]*", re.I)


def _answer_names(columns: Columns) -> set[str]:
    names = [dict(columns).get(field, field) for field in ANSWERS]
    return {plain_name(start) for name in names for start in (*prefixes(name), name)}


def find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]] | None:
    """The index, delimiter and cells of the header row, which may follow title rows."""
    wanted = _answer_names(columns)
    for index, line in enumerate(lines[:HEADER_SEARCH]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader(line[:10_000].splitlines()[:1], delimiter=delimiter, skipinitialspace=True), [])
            if not wanted.isdisjoint(map(plain_name, cells)):
                return index, delimiter, [cell.strip() for cell in cells]
    return None


class CsvRow(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str | None = None


def _csv_rows(lines: Iterator[str], delimiter: str, line: int) -> Iterator[CsvRow]:
    """A stray quote swallows the lines after it, which are then read again as rows of their own."""
    again, taken = deque[str](), list[str]()

    def next_line() -> str | None:
        if taken and again:
            # A quote that is open here was open here last time, and would fail at the same place.
            return None
        text = again.popleft() if again else next(lines, None)
        if text:
            taken.append(text)
        return text

    while True:
        try:
            cells = next(csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(map(str.strip, cells)):
                yield CsvRow(line, "".join(taken).rstrip(), cells)
        except StopIteration:
            return
        except csv.Error as error:
            again.extend(taken[1:])
            del taken[1:]
            yield CsvRow(line, taken[0].rstrip(), [], f"This CSV row is broken: {error}.")
        line += len(taken)
        taken.clear()


def read_table(lines: Iterator[str], columns: Columns, notes: Notes) -> tuple[int, list[str], Iterator[CsvRow]]:
    """The header's line and cells, and the rows under it."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.OUTPUT_SIZE.maximum))
    top = list(islice(lines, HEADER_SEARCH))
    index, delimiter, header = find_header(top, columns) or _likely_header(top)
    rows = _csv_rows(chain(top[index + 1 :], lines), delimiter, index + 2)
    wanted = _answer_names(columns)
    answers = [place for place, name in enumerate(header) if plain_name(name) in wanted]
    return index + 1, header, _without_totals(rows, answers, notes)


def _likely_header(top: list[str]) -> tuple[int, str, list[str]]:
    """With no name to go by, it is the first row that is nearly as full as any."""
    tables = {each: [row for row in _csv_rows(iter(top), each, 0) if not row.fault] for each in _DELIMITERS}
    delimiter = max(tables, key=lambda each: sum(len(row.cells) > 1 for row in tables[each]))
    rows = tables[delimiter] or [CsvRow(0, "", [])]
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    header = next(row for row, cells in zip(rows, filled, strict=True) if 3 * cells >= 2 * max(filled))
    return header.line, delimiter, [cell.strip() for cell in header.cells]


def _without_totals(rows: Iterator[CsvRow], answers: list[int], notes: Notes) -> Iterator[CsvRow]:
    """Only the last rows can be totals, so that no record in the body of a log is dropped for its words."""
    held: list[CsvRow] = []
    for row in rows:
        if len(held) < HEADER_SEARCH and _is_total(row.cells, answers):
            held.append(row)
            continue
        yield from held
        held.clear()
        yield row
    for row in held:
        notes.say(f"Line {row.line:,} is a row of totals, so it was not judged.")


def _is_total(cells: list[str], answers: list[int]) -> bool:
    label = next(filter(str.strip, cells), "")
    if len(cells) < 2 or not _TOTAL.fullmatch(label):
        return False
    own = [cells[place] for place in answers if place < len(cells)]
    return all(cell == label or not cell.strip() or read_number(cell) is not None for cell in own)
