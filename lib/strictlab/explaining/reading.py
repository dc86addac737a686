"""Find what a vendor said, inside whatever an SDK, a relay or a terminal put around it."""

import html
import re
from dataclasses import dataclass
from functools import cache
from itertools import islice

from strictlab.vendors import VENDORS
from strictlab.vendors.messages import Clue, Message, Phrasebook
from strictlab.vendors.vendor import Vendor

MOST_COMPLAINTS = 20
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_ESCAPE = re.compile(r"\\++(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|([nrt])|([\"'`/]))?")
_ENTITY = re.compile(r"&(?:quot|apos|amp|lt|gt|#\d{1,3}|#x[0-9a-fA-F]{2});")
_PLAIN = str.maketrans({"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2502": " ", "\u2503": " "})
# A quotation's margin, or the seam in a string that Python or Node printed in pieces.
_AT_A_BREAK = re.compile(r"""(?:(?<=[ \n])['"]|['"] \+)\n['"]|\n(?:[*>#]|//+) """)
_QUOTED = re.compile(r"""['"`]([\w$.-]{1,80}+)['"`](?!:)""")
_ABOUT_A_SCHEMA = re.compile(
    r"(?:invalid|unsupported)[ _](?:json[ _])?schema|schemas? (?:is|are) (?:invalid|not)", re.IGNORECASE
)


@dataclass(frozen=True)
class Complaint:
    """One fault that an error reports."""

    vendor: Vendor
    message: Message | None
    """None for words that we do not know."""
    clues: dict[str, str]
    place: Clue
    start: int = 0
    """Where the vendor's own words start in the unwrapped text."""
    quoted: frozenset[str] = frozenset()
    """The words in quotes, which are the only clues in a message that we do not know."""


def unwrap(text: str) -> str:
    """The text without escapes, however many layers of them there are, and with single spaces and line breaks."""
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), _COLOUR.sub("", text))
    text = _ESCAPE.sub(_unescaped, text).translate(_PLAIN)
    text = re.sub(r"\s+", lambda match: "\n" if "\n" in match[0] else " ", text)
    return _AT_A_BREAK.sub("\n", text)


def _unescaped(match: re.Match[str]) -> str:
    if match[1]:
        return chr(int(match[1], 16))
    if match[2]:
        return "\n"
    return match[3] or "\\"


def complaints_in(text: str) -> list[Complaint]:
    """What the likeliest vendor says in an unwrapped text. Its words count for more than its paths or its name."""
    offsets = [offset for offset, character in enumerate(text) if character not in " \n"]
    squeezed = text.replace(" ", "").replace("\n", "")
    best: list[Complaint] = []
    best_score = (False, False, False, False)
    for vendor, book in _books():
        matches = _matches(book, squeezed)
        place = _place(book, text)
        has_own_words = any(not message.is_common for message, _ in matches)
        has_place = place != Clue()
        is_named = re.search(book.names, text, re.IGNORECASE) is not None
        if has_own_words or has_place or (is_named and (matches or _ABOUT_A_SCHEMA.search(text))):
            score = (has_own_words, has_place, bool(matches), is_named)
            if score > best_score:
                best = _with_places(vendor, book, matches, text, offsets) or [_unknown(vendor, place, text)]
                best_score = score
    return best


def _unknown(vendor: Vendor, place: Clue, text: str) -> Complaint:
    return Complaint(vendor, None, {}, place, quoted=frozenset(_QUOTED.findall(text)))


def vendor_named_in(text: str) -> Vendor | None:
    named = [vendor for vendor, book in _books() if re.search(book.names, text, re.IGNORECASE)]
    return named[0] if len(named) == 1 else None


def _books() -> list[tuple[Vendor, Phrasebook]]:
    return [(vendor, vendor.phrasebook()) for vendor in VENDORS if vendor.phrasebook]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", ""), re.IGNORECASE)


def _matches(book: Phrasebook, squeezed: str) -> list[tuple[Message, re.Match[str]]]:
    found: list[tuple[Message, re.Match[str]]] = []
    for message in book.messages:
        for match in islice(_compiled(message.pattern).finditer(squeezed), MOST_COMPLAINTS):
            if all(match.end() <= other.start() or other.end() <= match.start() for _, other in found):
                found.append((message, match))
    return sorted(found, key=lambda pair: pair[1].start())[:MOST_COMPLAINTS]


def _with_places(
    vendor: Vendor, book: Phrasebook, matches: list[tuple[Message, re.Match[str]]], text: str, offsets: list[int]
) -> list[Complaint]:
    """A path comes before the words that it belongs to. What is missing there may follow them."""
    starts = [offsets[match.start()] for _, match in matches] + [len(text)]
    ends = [0] + [offsets[match.end() - 1] + 1 for _, match in matches]
    complaints = []
    for number, (message, match) in enumerate(matches):
        before = _place(book, text[ends[number] : ends[number + 1]])
        place = before.completed_by(_place(book, text[ends[number] : starts[number + 1]]))
        clues = {
            name: text[offsets[match.start(name)] : offsets[match.end(name) - 1] + 1]
            for name, caught in match.groupdict().items()
            if caught
        }
        is_led_by_value = "value" in clues and match.start("value") == match.start()
        start = offsets[match.end("value")] if is_led_by_value else starts[number]
        complaints.append(Complaint(vendor, message, _trimmed(clues), place, start))
    # A relay's vague summary often comes with the vendor's own words.
    exact = [each for each in complaints if each.message and not each.message.is_guess]
    return exact or complaints


def _trimmed(clues: dict[str, str]) -> dict[str, str]:
    """Spaces did not count in the match, so a bare word can have run on into the next ones."""
    return {
        name: clue.replace("\n", " ") if name in ("value", "key") else clue.split(" ")[0].replace("\n", "")
        for name, clue in clues.items()
    }


def _place(book: Phrasebook, text: str) -> Clue:
    """A terminal breaks a line either at a space or in the middle of a word."""
    spaced, joined = book.place_in(text.replace("\n", " ")), book.place_in(text.replace("\n", ""))
    if len(joined.steps or ()) > len(spaced.steps or ()):
        return joined.completed_by(spaced)
    return spaced.completed_by(joined)
