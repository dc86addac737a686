"""Make up a string that fits a pattern, a format and a length."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TYPE_CHECKING

from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import to_json
from strictlab.schema.bounds import size_range
from strictlab.schema.shapes import Shape

if TYPE_CHECKING:
    from llguidance import LLTokenizer

MAX_LENGTH = 100_000
MAX_PATTERN_LENGTH = 2_000
_FORMATS = {
    "date-time": "2027-01-02T09:30:00Z",
    "date": "2027-01-02",
    "time": "09:30:00Z",
    "duration": "P1D",
    "email": "name@example.com",
    "idn-email": "name@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/",
    "iri": "https://example.com/",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
    "json-pointer": "/a",
    "relative-json-pointer": "0",
}
_QUOTE, _BACKSLASH = b'"\\'
_PREFERRED = list(dict.fromkeys([*(ascii_lowercase + digits + ascii_uppercase).encode(), *range(0x20, 0xF5)]))


def example_text(shape: Shape, variant: int, length: int | None, matching: Callable[[str, int], str | None]) -> str:
    """`matching` finds a text for a pattern and a least length. That is costly, so the caller pays for it."""
    shortest, longest = size_range(shape, "Length")
    if length is None and (known := _FORMATS.get(shape.bound("format"))):
        return known
    if pattern := shape.bound("pattern"):
        text = matching(pattern, length or shortest)
        if text is not None and variant:
            return matching(pattern, len(text) + variant) or text
        if text is not None:
            return text
    if length is None:
        length = int(min(max(shortest, 4), longest))
    word = f"{variant}text" if variant else "text"
    return (word * (min(length, MAX_LENGTH) // 4 + 1))[:length]


@cache
def _byte_tokenizer() -> "LLTokenizer":
    from llguidance import LLTokenizer

    return LLTokenizer("byte")


@lru_cache(maxsize=256)
def walk_pattern(pattern: str, shortest: int) -> tuple[str | None, int]:
    """A matching text if one is found, and the number of bytes that were tried.

    The walk stops when the pattern's grammar lets it, and else prefers a byte that has only just become possible.
    """
    from llguidance import LLMatcher

    if shortest > MAX_PATTERN_LENGTH:
        return None, 0
    schema = {
        "type": "string",
        "pattern": f"^(?:{pattern.removeprefix('^').removesuffix('$')})$",
        "minLength": shortest,
    }
    grammars = [to_json(schema), to_json(schema | {"pattern": pattern})]
    matchers = (
        LLMatcher(_byte_tokenizer(), LLMatcher.grammar_from_json_schema(each), log_level=0) for each in grammars
    )
    walked = 0
    for matcher in matchers:
        text, used, before = bytearray(), Counter[int](), set[int]()
        while not matcher.is_error() and len(text) < MAX_PATTERN_LENGTH and not matcher.is_accepting():
            bias = matcher.compute_logit_bias()
            allowed = [byte for byte in _PREFERRED if bias[byte]]
            byte = min(allowed, key=lambda b: (b != _QUOTE, b == _BACKSLASH, b in before, used[b] // 3), default=0)
            matcher.consume_token(byte)
            text.append(byte)
            used[byte] += 1
            before = set(allowed)
        walked += len(text)
        if isinstance(value := parse_or(text.decode(errors="replace"), None), str):
            return value, walked
    return None, walked
