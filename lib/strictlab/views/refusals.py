"""A vendor's error on the Vendors page: what it means, and where in the schema's text."""

from bisect import bisect
from dataclasses import dataclass

from strictlab import limits
from strictlab.errors import InputError
from strictlab.explaining.diagnosing import diagnose
from strictlab.explaining.diagnosis import Diagnosis
from strictlab.explaining.recognising import looks_like_a_vendor_error
from strictlab.explaining.remaining import refused_next
from strictlab.explaining.suspects import suspects_in
from strictlab.views.marks import Mark, Marker

MAX_DIAGNOSES = 5
_SHORTEST_ERROR = 20


@dataclass(frozen=True)
class RefusalView:
    diagnoses: list[Diagnosis]
    diagnosis_count: int
    upcoming: list[Diagnosis]
    """The first of the faults that would be refused next."""
    upcoming_count: int
    marks: list[Mark]
    has_schema: bool
    is_written_as_tool: bool


def refusal_view(message: str, text: str) -> RefusalView:
    """A text that cannot be read is left out. The page's other job says what is wrong with it."""
    limits.MESSAGE_SIZE.enforce(len(message))
    try:
        suspects = suspects_in(text)
        diagnoses = diagnose(message, suspects)
    except InputError:
        suspects, diagnoses = [], diagnose(message, [])
    has_schema = bool(suspects)
    upcoming = refused_next(diagnoses, suspects) if has_schema else []
    marker, shown = Marker(text), diagnoses[:MAX_DIAGNOSES]
    marks = [marker.over(each.span, "bad", f"The vendor's error: {each.message}") for each in shown if each.span]
    position = diagnoses[0].position
    is_tool = position is not None and suspects[position].subject.named.is_tool
    return RefusalView(shown, len(diagnoses), upcoming[:MAX_DIAGNOSES], len(upcoming), marks, has_schema, is_tool)


def pasted_error(before: str, after: str) -> str | None:
    """What one edit put into a text, if that is a vendor's error."""
    start = _shared_length(before, after)
    end = _shared_length(before[start:][::-1], after[start:][::-1])
    piece = after[start : len(after) - end]
    if len(piece) < _SHORTEST_ERROR:
        return None
    # A whole new text can open and close as the old one did.
    whole = [after] if 2 * len(piece) > len(after) and 2 * (start + end) <= len(before) else []
    return next(filter(looks_like_a_vendor_error, [*whole, piece]), None)


def _shared_length(one: str, other: str) -> int:
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect(lengths, False, key=lambda length: one[:length] != other[:length])
