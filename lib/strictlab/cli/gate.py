"""`strictlab gate`."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from tempfile import TemporaryFile
from typing import TextIO

from strictlab import limits
from strictlab.adapting.adaptation import read_sent_to
from strictlab.cli.terminal import FAILED, FINE, named, names_of, opened, say
from strictlab.cli.verdicts import print_json, print_text
from strictlab.errors import InputError
from strictlab.gates.batch import LogOptions, judge, open_log
from strictlab.gates.contract import Contract
from strictlab.gates.metrics import Summary, Tally
from strictlab.gates.report import Gate
from strictlab.gates.statistics import percent
from strictlab.gates.tool_contract import contract_for_one
from strictlab.intake.columns import column_names
from strictlab.intake.logs import Layout
from strictlab.intake.subjects import read_subjects
from strictlab.toolsets.reading import is_tool_list


def run(arguments: Namespace) -> int:
    if [arguments.schema, arguments.file, arguments.rules].count("-") > 1:
        raise InputError("Only one file can come from standard input.")
    options, contract = _options(arguments), _contract(arguments)
    if options.use_example and not contract.rules.example:
        raise InputError("--example needs a rules file that has an example section.", "Add one, or leave it out.")
    for warning in contract.warnings:
        say(f"warning: {warning}", sys.stderr)
    tally = Tally(by_tool=contract.has_several_tools, by=options.by)
    with _log_file(arguments.file, options) as file:
        log = open_log(contract, file, options)
        if log.may_be_records:
            say(
                "This may be a log of records. If it is, and you trust its source, add --as records.",
                sys.stderr,
            )
        rows = judge(contract, log.records, options)
        if arguments.json:
            print_json(log, rows, tally)
        else:
            print_text(arguments.file, log, rows, tally)
            in_use = (contract.text_contract() or contract).rules.gates
            if idle := [gate for gate in (Gate.BUSINESS, Gate.AUTHORIZATION) if gate not in in_use]:
                say(f"Not set up: {', '.join(idle)}.")
    if any(code == "no_call" for _, code, _ in tally.summary.causes):
        say("To judge outputs that are no tool calls, say which tool they are for with --name.", sys.stderr)
    return FINE if _may_ship(tally.summary, arguments.min_pass_rate) else FAILED


def _may_ship(summary: Summary, least: Fraction | None) -> bool:
    if not summary.records:
        return False
    is_enough = Fraction(summary.passed, summary.records) >= (1 if least is None else least)
    if least is not None:
        share = f"{summary.passed:,} of {summary.records:,} ({percent(summary.passed / summary.records)})"
        say(
            f"The pass rate is {share}, which {'meets' if is_enough else 'is under'} {float(100 * least):g}%.",
            sys.stderr,
        )
    return is_enough


def _options(arguments: Namespace) -> LogOptions:
    if arguments.sent_to:
        read_sent_to(arguments.sent_to)
    layout, columns = Layout(arguments.layout or Layout.AUTO), column_names("\n".join(arguments.column))
    if columns and layout is not Layout.RECORDS:
        raise InputError("--column names a column of records.", "Add --as records, or leave it out.")
    return LogOptions(layout, columns, arguments.sent_to, arguments.repair, arguments.example, arguments.by)


def _contract(arguments: Namespace) -> Contract:
    with opened(arguments.schema) as file:
        subjects = read_subjects(file.read(limits.SCHEMA_SIZE.maximum + 1), with_parts=arguments.name is not None)
        chosen = named(subjects, arguments.name)
    make: Callable[[str | None], Contract]
    if len(chosen) == 1:
        make = partial(contract_for_one, chosen[0], subjects)
    elif arguments.name is None and is_tool_list(subjects):
        make = partial(Contract, subjects)
    else:
        reason = f"{arguments.schema} holds {len(chosen)} schemas, so choose one with --name."
        raise InputError(reason, names_of(chosen))
    if arguments.rules is None:
        return make(None)
    with opened(arguments.rules) as file:
        contract = make(file.read(limits.RULES_SIZE.maximum + 1))
        if not contract.rules.gates:
            raise InputError("This file has no rules.", "Leave --rules out to run only gates 1 and 2.")
    return contract


@contextmanager
def _log_file(path: str, options: LogOptions) -> Iterator[TextIO]:
    """With the example or with groups, a log is read twice, which a pipe does not allow."""
    with opened(path) as file:
        if file.seekable() or not (options.use_example or options.by):
            yield file
            return
        with TemporaryFile("w+", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy
