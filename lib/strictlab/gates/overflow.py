"""Find a finite number that a type turned into an infinity, as `float` does with 1e400."""

import re
from decimal import Decimal

from strictlab.gates.violations import Path
from strictlab.jsondata.values import Json, to_json

# One set of first characters lets the search skip the rest of the text quickly.
HUGE_NUMBER = re.compile(r"[eE0-9](?:(?<=[0-9.][eE])\+?[0-9_]{3,}(?![\w-])|[0-9]{199})")
"""Found in the JSON text of every number that is too large for a float."""
_OUTLINE = bytes.maketrans(b"123456789.E", b"0000000000e")


def may_be_beyond_a_float(text: str) -> bool:
    """Whether JSON text has an exponent or sixteen digits in a row. A regular expression takes 20 times as long."""
    outline = text.encode().translate(_OUTLINE)
    return b"0e" in outline or b"0" * 16 in outline


def overflow_in(sent: Json, made: Json) -> Path | None:
    """`made` is the instance as data. An infinity that is a default was not sent, and is left alone."""
    if not _has_infinity(made) or not HUGE_NUMBER.search(to_json(sent)):
        return None
    if isinstance(sent, dict) and isinstance(made, dict):
        for key, item in sent.items():
            if key in made and (path := overflow_in(item, made[key])) is not None:
                return key, *path
        # A key can be a float too, and a field can be sent under a second name.
        lost = {key: item for key, item in sent.items() if key not in made}
        new = [[key, item] for key, item in made.items() if key not in sent]
        return overflow_in(lost, new)
    if isinstance(sent, list) and isinstance(made, list) and len(sent) == len(made):
        paths = ((index, overflow_in(*pair)) for index, pair in enumerate(zip(sent, made, strict=True)))
        # The items may have come in another order.
        return next(((index, *path) for index, path in paths if path is not None), ())
    return ()


def _has_infinity(data: Json) -> bool:
    if isinstance(data, dict):
        return _has_infinity([*data, *data.values()])
    if isinstance(data, list):
        return any(map(_has_infinity, data))
    return data.is_infinite() if isinstance(data, Decimal) else data in ("Infinity", "-Infinity")
