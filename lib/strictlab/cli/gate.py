"""`strictlab gate`."""

import shlex
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from strictlab import limits
from strictlab.adapting.adaptation import read_sent_to
from strictlab.cli.importing import names_a_class
from strictlab.cli.terminal import FAILED, FINE, named, names_of, opened, opened_bytes, say
from strictlab.cli.verdicts import print_json, print_text
from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate
from strictlab.gates.tool_contract import contract_for_one
from strictlab.intake.columns import column_names
from strictlab.intake.fields import listed
from strictlab.intake.files import LogFile, log_file
from strictlab.intake.logs import Layout, Log
from strictlab.intake.schemas import read_subjects
from strictlab.intake.text import checked_encoding
from strictlab.logs.batch import LogOptions, judge, open_log
from strictlab.logs.metrics import Summary, Tally
from strictlab.logs.misreading import Misread, check_reading
from strictlab.logs.statistics import percent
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
    with _log_file(arguments) as file:
        log = _open(contract, file, options)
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
    return LogOptions(layout, columns, arguments.sent_to, arguments.repair, arguments.example, arguments.by)


def _contract(arguments: Namespace) -> Contract:
    make = _maker(arguments)
    if arguments.rules is None:
        return make(None)
    with opened(arguments.rules) as file:
        contract = make(file.read(limits.RULES_SIZE.maximum + 1))
        if not contract.rules.gates:
            raise InputError("This file has no rules.", "Leave --rules out to run only gates 1 and 2.")
    return contract


def _maker(arguments: Namespace) -> Callable[[str | None], Contract]:
    """What makes the contract, given the rules."""
    if names_a_class(arguments.schema):
        if arguments.name is not None:
            raise InputError("--name picks a schema in a file.", "Leave it out, since the class is already named.")
        # Imported late, with Pydantic.
        from strictlab.cli.exporting import class_at

        return partial(Contract, class_at(arguments.schema))
    with opened(arguments.schema) as file:
        subjects = read_subjects(file.read(limits.SCHEMA_SIZE.maximum + 1), with_parts=arguments.name is not None)
        chosen = named(subjects, arguments.name)
    if len(chosen) == 1:
        return partial(contract_for_one, chosen[0], subjects)
    if arguments.name is None and is_tool_list(subjects):
        return partial(Contract, subjects)
    raise InputError(f"{arguments.schema} holds {len(chosen)} schemas, so choose one with --name.", names_of(chosen))


@contextmanager
def _log_file(arguments: Namespace) -> Iterator[LogFile]:
    """A log is read more than once, which a pipe does not allow."""
    encoding = checked_encoding(arguments.encoding) if arguments.encoding else None
    with opened_bytes(arguments.file) as given, ExitStack() as stack:
        file: IO[bytes] = given
        if not given.seekable() or given.tell():
            file = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(given, file)
            file.seek(0)
        yield stack.enter_context(log_file(file, encoding, arguments.sheet))


def _open(contract: Contract, file: LogFile, options: LogOptions) -> Log:
    if file.is_table and options.layout is Layout.AUTO:
        options = replace(options, layout=Layout.RECORDS)
    if options.columns and options.layout is not Layout.RECORDS:
        raise InputError("--column names a column of records.", "Add --as records, or leave it out.")
    try:
        check_reading(contract, file.text, options)
        log = open_log(contract, file.text, options)
    except InputError as error:
        if isinstance(error, Misread):
            error.remedy = f"The log was probably misread. {_way_to_read(error, options)}"
        error.remedy = " ".join([*file.notes, error.remedy])
        raise
    log.notes.start_with(file.notes)
    return log


def _way_to_read(misread: Misread, options: LogOptions) -> str:
    otherwise = "If each row is an output, add --as outputs. " if options.layout is Layout.AUTO else ""
    if misread.columns is None:
        return f"{otherwise}If they are records, use --as records --column output=FIELD. {listed(misread.fields)}"
    flags = ["--as", "records"]
    for ours, theirs in misread.columns:
        flags += ["--column", f"{ours}={theirs}"]
    return f"{otherwise}If you trust the log's source, read it with: {shlex.join(flags)}"
