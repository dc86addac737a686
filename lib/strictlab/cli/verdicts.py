"""What `strictlab gate` prints."""

import sys
from collections.abc import Iterator

from strictlab.cli.terminal import AlreadyPrinted, say
from strictlab.errors import InputError
from strictlab.intake.logs import Log
from strictlab.jsondata.values import clip, count, to_json
from strictlab.logs import export
from strictlab.logs.accuracy import FieldAccuracy
from strictlab.logs.batch import Row
from strictlab.logs.groups import Grouping
from strictlab.logs.metrics import Summary, Tally, figures, notices
from strictlab.logs.stages import EXPECTED, PASSED
from strictlab.logs.statistics import percent

_FIELDS_SHOWN = 10


def print_json(log: Log, rows: Iterator[Row], tally: Tally) -> None:
    """One document, written a row at a time."""
    write, separator = sys.stdout.write, "\n"
    write(f'{{"reading":{to_json(log.reading)},"results":[')
    try:
        for row in rows:
            tally.add(row)
            write(separator + to_json(export.as_data(row)))
            separator = ",\n"
    except InputError as error:
        write(f'\n],"error":{to_json(vars(error))}}}\n')
        raise AlreadyPrinted(error.reason, error.remedy, line=error.line) from None
    summary = tally.summary
    remarks = [*log.notices, *notices(summary, log.withholds_example)]
    write(f'\n],"summary":{to_json(summary)},"notices":{to_json(remarks)}}}\n')


def print_text(path: str, log: Log, rows: Iterator[Row], tally: Tally) -> None:
    say(f"Read as {log.reading}.")
    for row in rows:
        tally.add(row)
        if row.report is None or row.report.problems or row.report.repairs:
            _print_row(path, row, names_tool=tally.by_tool)
    summary = tally.summary
    _print_summary(summary)
    if summary.accuracy:
        _print_accuracy(summary.accuracy)
    if summary.grouping:
        _print_groups(summary.grouping)
    if summary.trend:
        say(summary.trend.finding)
    for notice in [*log.notices, *notices(summary, log.withholds_example)]:
        say(notice)


def _print_row(path: str, row: Row, *, names_tool: bool) -> None:
    record, report = row.record, row.report
    where = f"{path}:{record.line}"
    if record.id:
        where += f": {clip(record.id)}"
    if report is None:
        say(f"{where}: unreadable: {record.fault}")
        return
    if names_tool and report.tool:
        where += f": {clip(report.tool)}"
    lines = [f"{where}: repaired: {repair}" for repair in report.repairs]
    for problem in report.problems:
        place = problem.pointer or (f"line {problem.line}, column {problem.column}" if problem.line else "")
        what = f"{place}: {problem.message}" if place else problem.message
        lines.append(f"{where}: {report.verdict} at {row.stage} [{problem.code}] {what}")
    for line in lines:
        say(line)


def _print_summary(summary: Summary) -> None:
    stops = ", ".join(f"{stage} {number:,}" for stage, number in summary.stages.items() if number and stage != PASSED)
    passed = f"{summary.passed:,} of {count(summary.records, 'record')} passed."
    say(f"{passed} Stopped at: {stops}." if stops else passed)
    if summary.records > 1:
        for title, counts in (("causes", summary.causes), ("fields", summary.fields)):
            tops = [f"{label} {n:,}{_whose(stage, title)}" for stage, label, n in counts[:5]]
            if tops:
                say(f"Top {title}: {', '.join(tops)}.")
        say("; ".join(f"{label}: {value}" for label, value in figures(summary).items()) + ".")


def _whose(stage: str, title: str) -> str:
    """A cause belongs to one stage, but a field can fail at several."""
    if title == "causes":
        return ""
    return " not as expected" if stage == EXPECTED else f" at {stage}"


def _print_accuracy(accuracy: list[FieldAccuracy]) -> None:
    say("As expected, worst first:")
    for each in accuracy[:_FIELDS_SHOWN]:
        confusions = ", ".join(f"{wanted} came as {given} {n:,}x" for wanted, given, n in each.confusions[:3])
        share = f"{percent(each.right / each.total)} ({each.right:,} of {each.total:,})"
        say(f"  {clip(each.field)}: {share}. {confusions}".rstrip())
    if len(accuracy) > _FIELDS_SHOWN:
        say(f"  And {count(len(accuracy) - _FIELDS_SHOWN, 'more field')}, which --json lists.")


def _print_groups(grouping: Grouping) -> None:
    say(f"By {clip(grouping.by)}, with 95% intervals:")
    for group in grouping.groups:
        stops = ", ".join(f"{stage} {rate}" for stage, rate in group.rates.items() if stage != PASSED)
        say(f"  {clip(group.label)}: {count(group.records, 'record')}, passed {group.rates[PASSED]}")
        if stops:
            say(f"    {stops}")
    for finding in grouping.findings:
        say(finding)
