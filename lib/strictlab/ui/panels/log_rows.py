"""The rows behind a bar, each of which opens in the pipeline, and the exports."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from strictlab.jsondata.values import clip, to_json
from strictlab.logs.batch import LogOptions, Row
from strictlab.logs.export import request_id_of, wrong_fields
from strictlab.ui import editors, state, workers
from strictlab.ui.markup import banner, code_block, details, heading, jump, note, show, tag
from strictlab.ui.panels.log_charts import STAGE_NAMES, chosen_bar, labels_in
from strictlab.ui.panels.walks import walk_markup
from strictlab.views.log import FAILING, LogView, export_view, rows_at, rows_view
from strictlab.views.source import Source
from strictlab.views.walks import Walk

ROWS_PER_PAGE = 10
_ROWS_PER_READING = 200
_EXPORTS = {"xlsx": "Excel", "csv": "CSV", "json": "JSON"}


class LogInputs(NamedTuple):
    """The first arguments of every job on a log."""

    source: Source
    rules: str
    log: str
    options: LogOptions


def editable(line: int) -> int | None:
    """A long log has no editor to go to."""
    return line if len(state.current().outputs) <= editors.MAX_EDITABLE_LOG else None


def show_rows(view: LogView, inputs: LogInputs) -> None:
    """Not a Streamlit table, whose own CSV export would hand a model's text to a spreadsheet as a formula."""
    bar = chosen_bar()
    numbers = view.rows_behind(bar, labels_in(view.summary, bar[0])) if bar else ()
    if bar and numbers:
        title = f"Rows: {' · '.join(filter(None, [clip(bar[2]), STAGE_NAMES[bar[1]]]))}"
    else:
        bar, title, numbers = FAILING, "Rows that fail", view.rows_behind(FAILING)
    with st.container(horizontal=True, vertical_alignment="center"):
        show(heading(title, f"{len(numbers):,} in all. Open one to see it in the pipeline."))
        for kind, name in _EXPORTS.items():
            data = partial(workers.execute, export_view, *inputs, kind)
            st.download_button(
                f"All as {name}", data, f"verdicts.{kind}", on_click="ignore", icon=":material/download:"
            )
    listing, page = st.container(), 1
    if len(numbers) > ROWS_PER_PAGE:
        page = st.pagination(math.ceil(len(numbers) / ROWS_PER_PAGE), key=f"rows_{hash((inputs, bar))}")
    start = (page - 1) * ROWS_PER_PAGE
    shown = _rows(view, inputs, numbers, start)
    # Rows cannot be hashed, so the result is remembered by what chose them.
    find_walks = partial(workers.execute, rows_view, inputs.source, shown, inputs.options)
    walks = workers.remembered((rows_view, inputs, bar, page), find_walks)
    with listing:
        show(tag("div.rows", map(_row_markup, shown, walks, numbers[start:])) if shown else None)


def _rows(view: LogView, inputs: LogInputs, numbers: Sequence[int], start: int) -> list[Row]:
    wanted = numbers[start : start + ROWS_PER_PAGE]
    if all(number in view.kept for number in wanted):
        return [view.kept[number] for number in wanted]
    first = start - start % _ROWS_PER_READING
    block = tuple(numbers[first : first + _ROWS_PER_READING])
    return workers.run(rows_at, *inputs, block, view.duplicates_among(block))[start - first :][:ROWS_PER_PAGE]


def _row_markup(row: Row, walk: Walk | None, number: int) -> Markup:
    record = row.record
    if walk is None:
        causes = ["cannot be read"]
        inside = [banner("bad", "This line cannot be read", record.fault), code_block(clip(record.text, 2_000))]
    else:
        causes = [*dict.fromkeys(problem.code for problem in walk.report.problems)]
        inside = [walk_markup(walk)]
    if wrong := wrong_fields(row):
        causes.append(f"not as expected: {' '.join(wrong)}")
        inside.append(note("Expected: ", tag("code", clip(to_json(record.expected), 600))))
    cause = ": ".join(filter(None, [row.report.tool if row.report else None, ", ".join(causes)]))
    names = dict.fromkeys(filter(None, [record.id or request_id_of(record), record.group, record.model]))
    # A log on one line has many records there.
    place = f"Line {record.line:,}" if record.line > 1 or not number else f"Record {number + 1:,}"
    cells = [tag("span", place), tag("span", STAGE_NAMES[row.stage]), tag("code", clip(cause, 100))]
    if names:
        cells.append(tag("span", " · ".join(clip(name, 64) for name in names)))
    cells.append(tag("code.note", clip(record.text, 200)))
    return details(cells, inside, jump("outputs", editable(record.line), f"Go to line {record.line:,} of the log"))
