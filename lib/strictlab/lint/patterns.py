"""The features of a regular expression that vendors object to."""

import re
from functools import lru_cache

from strictlab.vendors.constructs import Construct

_FEATURES = {
    Construct.LOOKAROUND: re.compile(r"^(?:\\.|\[(?:\\.|[^\]\\])*+\]|(?!\(\?<?[=!]).)*+\(", re.DOTALL),
    Construct.BACKREFERENCE: re.compile(r"\\(?:[1-9]|k<)"),
    Construct.WORD_BOUNDARY: re.compile(r"\\[bB]"),
    Construct.UNICODE_CLASS: re.compile(r"\\[pP]"),
    Construct.WIDE_REPEAT: re.compile(r"(?<!\\)\{(?:\d*,)?(?!100\b)[1-9]\d\d+,?\}"),
}


@lru_cache(maxsize=512)
def features_of(pattern: str) -> tuple[Construct, ...]:
    without_literal_backslashes = pattern.replace("\\\\", "_")
    return tuple(name for name, sign in _FEATURES.items() if sign.search(without_literal_backslashes))
