"""`strictlab check`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from strictlab.cli import github, screen, summary
from strictlab.cli.grouping import grouped
from strictlab.cli.reviews import UNREADABLE_SCHEMA, CheckOptions, Review, review
from strictlab.cli.terminal import UNREADABLE, complain, error_as_json, say
from strictlab.errors import InputError
from strictlab.jsondata.values import Json, show, to_json
from strictlab.lint.advice import ADVICE
from strictlab.lint.rules import RULES
from strictlab.vendors import MAIN_TARGETS


def run(arguments: Namespace) -> int:
    form, options = _format(arguments), _options(arguments)
    outcomes = {path: _outcome(path, options) for path in dict.fromkeys(arguments.file)}
    reviews = [each for each in outcomes.values() if isinstance(each, Review)]
    errors = {path: each for path, each in outcomes.items() if isinstance(each, InputError)}
    if form == "github":
        for line in _for_github(reviews, errors, options.targets):
            say(line)
    else:
        for error in errors.values():
            complain(error, as_json=False)
        if form == "json":
            print(to_json(_as_json(outcomes)))
        elif reviews:
            for line in _as_text(reviews, len(errors), options.targets, in_full=arguments.all):
                say(line)
    return UNREADABLE if errors else max(each.status for each in reviews)


def _format(arguments: Namespace) -> str:
    if arguments.json and arguments.format not in (None, "json"):
        raise InputError(f"--json and --format {arguments.format} ask for different things.", "Leave one out.")
    return "json" if arguments.json else arguments.format or "text"


def _options(arguments: Namespace) -> CheckOptions:
    return CheckOptions(
        targets=list(dict.fromkeys(arguments.target or MAIN_TARGETS)),
        name=arguments.name,
        as_tool=arguments.tool,
        as_strict=arguments.strict or arguments.tool,
        advice=arguments.advice,
        ignored={_rule_named(word.strip()) for words in arguments.ignore for word in words.split(",")},
    )


def _rule_named(word: str) -> str:
    known = [*RULES, *ADVICE]
    if word in known:
        return word
    if word == UNREADABLE_SCHEMA:
        raise InputError("A schema that cannot be read cannot be ignored.", "Correct it, or pick another with --name.")
    guesses = get_close_matches(word.lower(), known, n=1, cutoff=0.4)
    remedy = f"Did you mean {guesses[0]}?" if guesses else "A check prints each rule's name in square brackets."
    raise InputError(f"There is no rule named {show(word)}.", remedy)


def _outcome(path: str, options: CheckOptions) -> Review | InputError:
    try:
        return review(path, options)
    except InputError as error:
        return error


def _as_text(reviews: Sequence[Review], unread: int, targets: Sequence[str], *, in_full: bool) -> list[str]:
    groups = grouped(entry for each in reviews for entry in each.entries)
    ending = [*summary.notes(reviews, in_full=in_full), *summary.totals(reviews, unread, targets)]
    return screen.in_full(groups, ending) if in_full else screen.one_screen(groups, ending)


def _for_github(reviews: Sequence[Review], errors: dict[str, InputError], targets: Sequence[str]) -> Iterator[str]:
    yield from (github.unreadable(path, error) for path, error in errors.items())
    yield from github.annotations(entry for each in reviews for entry in each.entries)
    yield from map(github.notice, summary.notes(reviews, in_full=True))
    yield from summary.totals(reviews, len(errors), targets)


def _as_json(outcomes: dict[str, Review | InputError]) -> Json:
    files = [
        each.as_json() if isinstance(each, Review) else {"file": path} | error_as_json(each)
        for path, each in outcomes.items()
    ]
    return files[0] if len(files) == 1 else {"files": files}
