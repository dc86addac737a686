"""Which fields differ from a record's expected value, and which values of an enum are taken for which."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import chain, repeat
from typing import NamedTuple

from strictlab.intake.cells import read_typed
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, identity, show
from strictlab.logs.stages import MAX_LABELS, OTHERS
from strictlab.schema.navigation import step
from strictlab.schema.shapes import Literals, Scalar, Shape

MISSING = object()
"""Stands for a field that the output lacks, or for all of an output that could not be parsed."""
_CONFUSIONS_SHOWN = 5
WHOLE = "(root)"


class Grade(NamedTuple):
    field: str
    is_right: bool
    confusion: tuple[str, str] | None = None
    """For an enum: what was expected, and what came."""


@dataclass(frozen=True)
class FieldAccuracy:
    field: str
    right: int
    total: int
    """The records that expect a value here."""
    confusions: list[tuple[str, str, int]]
    """What was expected, what came and how often, commonest first."""


Path = tuple[str | None, ...]
"""None stands for any item of a list."""


def grades(value: Json, expected: Json, root: list[Shape], path: Path = ()) -> list[Grade]:
    """A list of objects is graded item by item, and any other list as a whole."""
    if isinstance(expected, str) and not isinstance(value, str):
        expected = read_typed(expected, expected)
    if isinstance(expected, dict) and expected:
        own = value if isinstance(value, dict) else {}
        return [
            each for key, item in expected.items() for each in grades(own.get(key, MISSING), item, root, (*path, key))
        ]
    if isinstance(expected, list) and expected and all(isinstance(item, dict) for item in expected):
        items = value if isinstance(value, list) else []
        pairs = zip(chain(items, repeat(MISSING)), expected, strict=False)
        length = Grade(f"{_field(path)} (length)".lstrip(), len(items) == len(expected))
        return [length, *(each for given, item in pairs for each in grades(given, item, root, (*path, None)))]
    if value is not MISSING and identity(value) == identity(expected):
        return [Grade(_field(path), True)]
    is_choice = value is not MISSING and any(map(_is_choice, reduce(step, path, root)))
    return [Grade(_field(path), False, (show(expected, 40), show(value, 40)) if is_choice else None)]


@lru_cache(MAX_LABELS)
def _field(path: Path) -> str:
    return pointers.join("*" if key is None else key for key in path)


def _is_choice(shape: Shape) -> bool:
    return isinstance(shape, Literals) or (isinstance(shape, Scalar) and shape.type == "boolean")


class Scores:
    def __init__(self) -> None:
        self._totals = Counter[str]()
        self._wrong = Counter[str]()
        self._confusions = Counter[tuple[str, str, str]]()

    def add(self, found: tuple[Grade, ...], prefix: str) -> list[str]:
        """Gives the fields that are wrong. In a list, one wrong item makes the record's field wrong."""
        are_right: dict[str, bool] = {}
        for grade in found:
            field = prefix + (grade.field or WHOLE)
            field = field if field in self._totals or len(self._totals) < MAX_LABELS else OTHERS
            are_right[field] = grade.is_right and are_right.get(field, True)
            if grade.confusion:
                key = (field, *grade.confusion)
                if key in self._confusions or len(self._confusions) < 10 * MAX_LABELS:
                    self._confusions[key] += 1
        wrong = [field for field, is_right in are_right.items() if not is_right]
        for field, is_right in are_right.items():
            self._totals[field] += 1
            self._wrong[field] += not is_right
        return wrong

    def listed(self) -> list[FieldAccuracy]:
        """The worst first."""
        confusions: dict[str, list[tuple[str, str, int]]] = {}
        for (field, expected, given), number in self._confusions.most_common():
            confusions.setdefault(field, []).append((expected, given, number))
        found = [
            FieldAccuracy(field, total - self._wrong[field], total, confusions.get(field, [])[:_CONFUSIONS_SHOWN])
            for field, total in self._totals.items()
        ]
        return sorted(found, key=lambda each: (each.right / each.total, -each.total))
