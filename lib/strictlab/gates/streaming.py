"""Replay an output as a stream."""

from strictlab.jsondata import syntax
from strictlab.jsondata.spans import spans


def final_at(text: str) -> list[tuple[str, int, int]]:
    """Each value's pointer, its start, and how many characters must arrive before it can no longer change.

    A number is final only once something follows it: `12` may yet become `120`.
    """
    try:
        syntax.parse(text)
    except syntax.NotJson as error:
        text = text[: error.offset] if text.lstrip().startswith(("{", "[")) else ""
    found = [
        (pointer, span.start, span.end + (text[span.end - 1] not in '"]}')) for pointer, span in spans(text).items()
    ]
    return [each for each in found if each[2] <= len(text)]
