"""What `strictlab gate` prints."""

import sys
from collections.abc import Iterator

from strictlab.cli.terminal import say
from strictlab.gates import export
from strictlab.gates.batch import Row
from strictlab.gates.metrics import Summary, Tally, figures, notices
from strictlab.intake.logs import Log
from strictlab.jsondata.values import clip, count, to_json


def print_json(log: Log, rows: Iterator[Row], tally: Tally) -> None:
    """One document, written a row at a time."""
    write, separator = sys.stdout.write, "\n"
    write(f'{{"reading":{to_json(log.reading)},"results":[')
    for row in rows:
        tally.add(row)
        write(separator + to_json(export.as_data(row)))
        separator = ",\n"
    summary = tally.summary()
    write(f'\n],"summary":{to_json(summary)},"notices":{to_json(notices(summary, log.withholds_example))}}}\n')


def print_text(path: str, log: Log, rows: Iterator[Row], tally: Tally) -> None:
    say(f"Read as {log.reading}.")
    for row in rows:
        tally.add(row)
        record, report = row
        if report is None:
            say(f"{path}:{record.line}: unreadable: {record.fault}")
            continue
        where = f"{path}:{record.line}"
        if tally.by_tool and report.tool:
            where += f": {clip(report.tool)}"
        for repair in report.repairs:
            say(f"{where}: repaired: {repair}")
        for problem in report.problems:
            place = problem.pointer or (f"line {problem.line}, column {problem.column}" if problem.line else "")
            what = f"{place}: {problem.message}" if place else problem.message
            say(f"{where}: {report.verdict} at {row.stage} [{problem.code}] {what}")
    summary = tally.summary()
    _print_summary(summary)
    for notice in notices(summary, log.withholds_example):
        say(notice)


def _print_summary(summary: Summary) -> None:
    stops = ", ".join(f"{stage} {number:,}" for stage, number in summary.stages.items() if number and stage != "passed")
    passed = f"{summary.stages['passed']:,} of {count(summary.records, 'record')} passed."
    say(f"{passed} Stopped at: {stops}." if stops else passed)
    if summary.records > 1:
        for title, counts in (("causes", summary.causes), ("fields", summary.fields)):
            if counts:
                say(f"Top {title}: {', '.join(f'{label} {number:,}' for _, label, number in counts[:5])}.")
        say("; ".join(f"{label}: {value}" for label, value in figures(summary).items()) + ".")
