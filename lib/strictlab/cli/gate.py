"""`strictlab gate`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from strictlab import limits
from strictlab.cli.terminal import FAILED, FINE, one_schema, opened, say
from strictlab.errors import InputError
from strictlab.gates import export
from strictlab.gates.batch import LogOptions, Row, judge, open_log
from strictlab.gates.contract import Contract
from strictlab.gates.metrics import Summary, Tally, figures
from strictlab.gates.report import Gate
from strictlab.intake.logs import Layout
from strictlab.intake.records import column_names
from strictlab.jsondata.values import count, to_json


def run(arguments: Namespace) -> int:
    if [arguments.schema, arguments.file, arguments.rules].count("-") > 1:
        raise InputError("Only one file can come from standard input.")
    document, named = one_schema(arguments.schema, arguments.name)
    if arguments.rules:
        with opened(arguments.rules) as file:
            contract = Contract(document, file.read(limits.RULES_SIZE.maximum + 1), tool=named.tool_name)
            if not contract.rules.gates:
                raise InputError("This file has no rules.", "Leave --rules out to run only gates 1 and 2.")
    else:
        contract = Contract(document, tool=named.tool_name)
    for warning in contract.warnings:
        say(f"{arguments.rules}: {warning}", sys.stderr)
    layout, columns = Layout(arguments.layout or Layout.AUTO), column_names("\n".join(arguments.column))
    options = LogOptions(layout, columns, arguments.sent_to, arguments.repair, arguments.example)
    tally = Tally()
    with opened(arguments.file) as file:
        log = open_log(contract, file, options)
        if log.may_be_records:
            say(
                "This may be a log of records. If it is, and you trust its source, add --as records.",
                sys.stderr,
            )
        rows = judge(contract, log.records, options)
        if arguments.json:
            _print_json(log.reading, rows, tally)
        else:
            _print_text(arguments.file, log.reading, rows, tally)
            if idle := [gate for gate in (Gate.BUSINESS, Gate.AUTHORIZATION) if gate not in contract.rules.gates]:
                say(f"Not set up: {', '.join(idle)}.")
    return FINE if 0 < tally.stages["passed"] == tally.stages.total() else FAILED


def _print_json(reading: str, rows: Iterator[Row], tally: Tally) -> None:
    """One document, written a row at a time."""
    write, separator = sys.stdout.write, "\n"
    write(f'{{"reading":{to_json(reading)},"results":[')
    for row in rows:
        tally.add(row)
        write(separator + to_json(export.as_data(row)))
        separator = ",\n"
    write(f'\n],"summary":{to_json(tally.summary())}}}\n')


def _print_text(path: str, reading: str, rows: Iterator[Row], tally: Tally) -> None:
    say(f"Read as {reading}.")
    for row in rows:
        tally.add(row)
        record, report = row
        if report is None:
            say(f"{path}:{record.line}: unreadable: {record.fault}")
            continue
        for repair in report.repairs:
            say(f"{path}:{record.line}: repaired: {repair}")
        for problem in report.problems:
            place = problem.pointer or (f"line {problem.line}, column {problem.column}" if problem.line else "")
            what = f"{place}: {problem.message}" if place else problem.message
            say(f"{path}:{record.line}: {report.verdict} at {row.stage} [{problem.code}] {what}")
    _print_summary(tally.summary())


def _print_summary(summary: Summary) -> None:
    stops = ", ".join(f"{stage} {number:,}" for stage, number in summary.stages.items() if number and stage != "passed")
    passed = f"{summary.stages['passed']:,} of {count(summary.records, 'record')} passed."
    say(f"{passed} Stopped at: {stops}." if stops else passed)
    if summary.records > 1:
        for title, counts in (("causes", summary.causes), ("fields", summary.fields)):
            if counts:
                say(f"Top {title}: {', '.join(f'{label} {number:,}' for _, label, number in counts[:5])}.")
        say("; ".join(f"{label}: {value}" for label, value in figures(summary).items()) + ".")
