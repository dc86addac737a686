"""The lines that end a check: how each file was read, and the totals."""

from collections import Counter
from collections.abc import Iterator, Sequence

from strictlab.cli.reviews import Review
from strictlab.cli.terminal import file_name
from strictlab.jsondata.values import clip, count
from strictlab.lint.findings import Severity

_SHORT_LIST = 160


def notes(reviews: Sequence[Review], *, in_full: bool) -> Iterator[str]:
    """What holds for several files is said once."""
    files: dict[str, list[str]] = {}
    for review in reviews:
        for note in _notes_on(review, in_full=in_full):
            files.setdefault(note, []).append(file_name(review.path))
    for note, names in files.items():
        yield f"{_joined(names, ', ', in_full=in_full)}: {note}" if len(reviews) > 1 else note


def _notes_on(review: Review, *, in_full: bool) -> Iterator[str]:
    yield review.result.recognised
    if review.origins:
        yield f"Found: {_joined(review.origins, '; ', in_full=in_full)}"
    if review.unchecked:
        yield f"Not checked here: {_joined(review.unchecked, '; ', in_full=in_full)}"
    yield from review.result.remarks
    if review.strict_needs:
        yield f"{review.strict_needs} Use --strict to check for that."


def _joined(items: Sequence[str], separator: str, *, in_full: bool) -> str:
    text = separator.join(items)
    return text if in_full else clip(text, _SHORT_LIST)


def totals(reviews: Sequence[Review], unread: int, targets: Sequence[str]) -> Iterator[str]:
    """These lines hold none of the user's text."""
    if reviews:
        yield from (_total(reviews, target) for target in targets)
    if unread:
        yield f"{unread:,} of {count(len(reviews) + unread, 'file')} could not be read."


def _total(reviews: Sequence[Review], target: str) -> str:
    found = Counter(each.finding.severity for review in reviews for each in review.entries if each.target == target)
    line = f"{target}: {count(found[Severity.WARNING], 'warning')}, {count(found[Severity.ERROR], 'error')}"
    rows = [row for review in reviews for row in review.result.schemas]
    if refused := sum(bool(row.count(target, Severity.ERROR)) for row in rows if len(rows) > 1):
        line += f", in {refused:,} of {len(rows):,} schemas"
    if unread := sum(bool(row.fault) for row in rows):
        line += f", {count(unread, 'schema')} not read"
    if ignored := sum(review.ignored[target] for review in reviews):
        line += f", {ignored:,} ignored"
    return line
