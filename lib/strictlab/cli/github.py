"""A check as GitHub workflow commands, which become annotations on the lines of a pull request."""

from collections.abc import Iterable, Iterator

from strictlab.cli.grouping import grouped
from strictlab.cli.importing import FileLine, names_a_class
from strictlab.cli.reviews import PlacedFinding, from_here
from strictlab.cli.terminal import file_name
from strictlab.errors import InputError
from strictlab.lint.findings import Severity

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.ADVICE: "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(entries: Iterable[PlacedFinding]) -> Iterator[str]:
    """One for each rule at each place. The worst come first, since GitHub shows only the first few."""
    at: dict[tuple[FileLine, str, Severity, str], list[PlacedFinding]] = {}
    for entry in entries:
        at.setdefault((entry.place, entry.label, entry.finding.severity, entry.finding.rule), []).append(entry)
    for rule in grouped(entry for alike in at.values() for entry in alike):
        for place, label in rule.places:
            [here] = grouped(at[place, label, rule.severity, rule.rule])
            messages = here.messages()
            fixes = dict.fromkeys(f"Fix: {each.fix}" for each in messages if each.fix)
            text = " ".join([*(each.text for each in messages), *fixes])
            yield _command(_LEVELS[rule.severity], f"{label}: {text}" if label else text, place, rule.rule)


def unreadable(path: str, error: InputError) -> str:
    place = None if names_a_class(path) else FileLine(path, error.line)
    return _command("error", f"{file_name(path)}: {error}", place, "unreadable-file")


def notice(text: str) -> str:
    """The runner looks for commands in any plain line, so a user's text is only ever printed inside one."""
    return _command("notice", text)


def _command(level: str, message: str, place: FileLine | None = None, rule: str = "") -> str:
    properties = {"title": f"strictlab ({rule})" if rule else "strictlab"}
    if place and place.file != "-":
        properties["file"] = from_here(place.file)
        if place.line is not None:
            properties["line"] = str(place.line)
    written = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    return f"::{level} {written}::{message.translate(_MESSAGE_ESCAPES)}"
