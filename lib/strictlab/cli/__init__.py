"""The `strictlab` command. Exit 0 is fine, 1 is a failed check, 2 is a failure to read or write, and 130 is Ctrl-C."""

import re
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from fractions import Fraction
from importlib import import_module
from typing import Any

from strictlab.cli.streams import OutputError, guarded_output, last_words
from strictlab.errors import CannotAdapt, InputError

UNWRITABLE, INTERRUPTED = 2, 130
_FILE = "a file, or - for standard input"


def main(argv: Sequence[str] | None = None) -> int:
    """The library loads only from here on, so that an early Ctrl-C is caught too."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0].startswith(("--host", "--port", "--samples", "--model")):
        words.insert(0, "serve")
    try:
        with guarded_output():
            arguments = _parser().parse_args(words)
        # The server's libraries need the real streams.
        with nullcontext() if arguments.command == "serve" else guarded_output(is_json=_prints_json(arguments)):
            return _run(arguments)
    except KeyboardInterrupt:
        last_words("Interrupted, so the output is not complete.")
        return INTERRUPTED
    except OutputError as error:
        last_words(f"The output could not be written in full: {error}.")
        return UNWRITABLE


def _prints_json(arguments: Namespace) -> bool:
    return arguments.command == "adapt" or _asks_for_json(arguments)


def _asks_for_json(arguments: Namespace) -> bool:
    return getattr(arguments, "json", False) or getattr(arguments, "format", None) == "json"


def _run(arguments: Namespace) -> int:
    from strictlab.cli.terminal import FAILED, UNREADABLE, complain

    try:
        _refuse_empty_values(arguments)
        # Each command loads only what it needs, which is most of the time that a small check takes.
        status: int = import_module(f"strictlab.cli.{arguments.command}").run(arguments)
    except (InputError, CannotAdapt) as error:
        complain(error, as_json=_asks_for_json(arguments))
        return UNREADABLE if isinstance(error, InputError) else FAILED
    return status


def _refuse_empty_values(arguments: Namespace) -> None:
    """An unset variable in a script gives an empty value, which must not count as leaving the option out."""
    for name, given in vars(arguments).items():
        values = given if isinstance(given, list) else [given]
        if any(isinstance(value, str) and not value.strip() for value in values):
            raise InputError(f'The value given for "{name}" is empty.', "If it comes from a variable, set that first.")


def _share(text: str) -> Fraction:
    """Exact, so that 19 of 20 meets 0.95."""
    number = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,12})?|\.[0-9]{1,12}) ?(%?)", text.strip())
    share = Fraction(number[1]) / (100 if number[2] else 1) if number else None
    if share is None or share > 1:
        raise ArgumentTypeError("give a rate from 0 to 1, such as 0.95, or a percentage, such as 95%")
    return share


class _StoreOnce(Action):
    """argparse keeps the last value of a repeated option, and drops the others in silence."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None) -> None:
        if getattr(namespace, self.dest) is not self.default:
            parser.error(f"{option} can be given only once")
        setattr(namespace, self.dest, values)


class _Version(Action):
    """argparse's own action needs the version beforehand, and looking it up would slow every command."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None) -> None:
        from importlib.metadata import version

        print(f"strictlab {version('strictlab')}")
        parser.exit()


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _StoreOnce)


def _parser() -> ArgumentParser:
    from strictlab.vendors import MAIN_TARGETS, TARGETS

    parser = _Parser(prog="strictlab", description="Structured LLM output: check, adapt, gate and compare.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", help="run the playground (the default)")
    serve.add_argument("--host", default="localhost")
    serve.add_argument("--port", type=int, default=8501)
    serve.add_argument("--samples", metavar="DIR", help="a folder of your own samples and lessons")
    serve.add_argument(
        "--model", metavar="NAME", help="a small real model for Decode, from the Hugging Face hub or a folder"
    )

    check = commands.add_parser("check", help="list what each vendor refuses or leaves unenforced")
    check.add_argument("file", metavar="FILE", nargs="+", help=f"{_FILE}, or module:Class to import a Pydantic model")
    check.add_argument("--target", action="append", choices=TARGETS, help=f"default: {', '.join(MAIN_TARGETS)}")
    check.add_argument("--strict", action="store_true", help="judge tools as they would be in strict mode")
    check.add_argument("--advice", action="store_true", help="also give advice on design")
    check.add_argument("--ignore", action="append", default=[], metavar="RULE", help="repeat it, or use commas")
    check.add_argument("--all", action="store_true", help="show every place and message, not one screen of them")
    check.add_argument("--format", choices=("text", "json", "github"), help="default: text")

    adapt = commands.add_parser(
        "adapt", help="print the schema or the tools to send, with the changes on standard error"
    )
    adapt.add_argument("file", help=_FILE)
    adapt.add_argument("--target", required=True, choices=TARGETS)
    adapt.add_argument("--emit", choices=("json", "typescript"), help="default: json; a module also has restore")
    adapt.add_argument("--keep-shape", action="store_true", help="reshape nothing beyond null for an absent field")
    adapt.add_argument(
        "--first", action="append", default=[], metavar="TOOL", help="make this tool strict before the others"
    )
    adapt.add_argument("--strict", action="store_true", help="also make strict the tools that say strict: false")
    adapt.add_argument("--api", help="which of the vendor's APIs a tool list is for, such as 'Chat Completions'")

    explain = commands.add_parser("explain", help="say what a vendor's error means, and where its cause is")
    explain.add_argument("message", metavar="MESSAGE_FILE", help=f"the error: {_FILE}")
    explain.add_argument("file", metavar="FILE", nargs="?", help="the schema or the tools that were sent")
    explain.add_argument("--json", action="store_true", help="machine-readable output")

    gate = commands.add_parser("gate", help="run outputs through the four gates")
    gate.add_argument("schema", help=_FILE)
    gate.add_argument("file", help=_FILE)
    gate.add_argument("--rules", metavar="FILE", help="business and authorization rules, for gates 3 and 4")
    gate.add_argument("--example", action="store_true", help="let the rules file's example stand in for trusted data")
    layouts = ("outputs", "replies", "records", "one", "lines")
    gate.add_argument("--as", dest="layout", choices=layouts, help="how to read FILE; records are never assumed")
    columns = "where the log keeps a field, as in output=answer, model=meta.engine or expected.label=Gold"
    gate.add_argument("--column", action="append", default=[], metavar="FIELD=COLUMN", help=columns)
    gate.add_argument("--encoding", help="of the log, such as cp1252 or gbk; default: detected")
    gate.add_argument("--sheet", help="which sheet of a workbook to read")
    gate.add_argument("--sent-to", metavar="TARGET", help="restore answers that were asked for in this target's shape")
    gate.add_argument("--by", metavar="FIELD", help="compare the groups of records that share a value of this field")
    gate.add_argument("--min-pass-rate", type=_share, metavar="RATE", help="exit 0 from this rate up: 0.95 or 95%%")
    gate.add_argument("--repair", action="store_true", help="make the repairs that cannot alter meaning")

    diff = commands.add_parser("diff", help="say whether a schema change breaks anyone")
    diff.add_argument("old", help=_FILE)
    diff.add_argument("new", help=_FILE)
    diff.add_argument("--require", choices=("backward", "forward"), help="default: both")

    for command in (check, adapt):
        command.add_argument("--tool", action="store_true", help="treat a bare schema as a strict tool")
    for command in (check, adapt, gate, diff):
        command.add_argument("--name", help="which schema, when a file holds several")
        command.add_argument("--json", action="store_true", help="machine-readable output")
    return parser
