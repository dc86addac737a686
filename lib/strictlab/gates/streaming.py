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
        is_wrapped = error.code in ("prose", "not_json", "think_block", "too_deep")
        text = (
            ""
            if is_wrapped and not text.lstrip().startswith(("{", "["))
            else text[: error.offset + (error.code == "cut_off")]
        )
    found = [
        (pointer, span.start, span.end + (text[span.end - 1] not in '"]}')) for pointer, span in spans(text).items()
    ]
    return [each for each in found if each[2] <= len(text)]
