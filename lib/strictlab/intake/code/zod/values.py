"""What an expression can stand for. Strings, numbers, booleans, null and arrays are Python's own."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from strictlab.errors import InputError
from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.zod.syntax import ZodSource
from strictlab.jsondata.spans import Span

T = TypeVar("T")
UNDEFINED = object()


class Unknown(Exception):
    """A value of a kind that cannot be used here. Whoever knows the place makes it an InputError."""


class Lazy:
    """A value that is worked out once, and only if a schema needs it."""

    def __init__(self, span: Span, compute: Callable[[], Any]) -> None:
        self.span = span
        self._compute = compute
        self._results: list[Any] = []

    def get(self) -> Any:
        if not self._results:
            try:
                self._results.append(self._compute())
            except InputError as error:
                self._results.append(error)
        if isinstance(self._results[0], InputError):
            raise self._results[0].with_traceback(None)
        return self._results[0]


def known(span: Span, value: Any) -> Lazy:
    return Lazy(span, lambda: value)


Members = dict[str, Lazy]
"""An object."""


@dataclass(frozen=True)
class Regex:
    source: str
    flags: str = ""


@dataclass(frozen=True)
class Library:
    """Zod itself, or a dotted name within it."""

    path: str = ""

    def member(self, name: str) -> "Library":
        if not self.path and name in ("z", "default"):
            return self
        return Library(f"{self.path}.{name}".lstrip("."))


@dataclass(frozen=True)
class ZodFunction:
    apply: Callable[[list[Lazy]], Any]


class Keyword(NamedTuple):
    value: Any
    span: Span


@dataclass(frozen=True, eq=False)
class Type:
    """A Zod schema."""

    kind: str
    span: Span
    keywords: Mapping[str, Keyword] = field(default_factory=dict)
    patterns: tuple[Keyword, ...] = ()
    inner: tuple[Lazy, ...] = ()
    """What a wrapper wraps, or the options, items, sides, or key and value."""
    shape: Members = field(default_factory=dict)
    rest: Lazy | None = None
    """The schema for further properties or items."""
    fallback: Lazy | None = None
    entries: Mapping[str, Any] = field(default_factory=dict)
    """An enum's values, by name."""
    meta: Members = field(default_factory=dict)
    base: "Type | None" = None
    """The schema that this one adds checks to."""
    unchecked: tuple[Unchecked, ...] = ()
    name: str = ""
    """The id from its metadata."""


@dataclass(frozen=True)
class ZodCall:
    """One call, whose arguments are read on demand: an error message may be any code at all."""

    source: ZodSource
    name: str
    span: Span
    arguments: list[Lazy]

    def error(self, reason: str, remedy: str = "") -> InputError:
        return self.source.error(self.span, reason, remedy)

    def lazy(self, index: int = 0) -> Lazy:
        if index >= len(self.arguments):
            raise self.error(f"`{self.name}` needs another argument.")
        return self.arguments[index]

    def get(self, kind: type[T], index: int = 0) -> T:
        return expect(self.lazy(index).get(), kind)

    def number(self) -> float:
        value = self.lazy().get()
        if not is_number(value):
            raise Unknown
        return float(value) if isinstance(value, float) else value

    def option(self, name: str, index: int = 0) -> Any:
        if index >= len(self.arguments):
            return None
        options = self.arguments[index].get()
        if not isinstance(options, dict) or name not in options:
            return None
        value = options[name].get()
        return None if value is UNDEFINED else value

    def keywords(self, **values: Any) -> dict[str, Keyword]:
        return {name: Keyword(value, self.span) for name, value in values.items()}

    def unchecked(self) -> tuple[Unchecked, ...]:
        return (Unchecked(f".{self.name}()", self.source.line(self.span)),)


def expect(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Unknown
    return value


def schema_in(lazy: Lazy, source: ZodSource) -> Type:
    value = lazy.get()
    if not isinstance(value, Type):
        raise source.error(lazy.span, "This is not a Zod schema.", "Write a call such as `z.string()`.")
    return value


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_primitive(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def is_truthy(value: Any) -> bool:
    if is_primitive(value):
        return bool(value)
    return value is not UNDEFINED


def number(value: float) -> float:
    """JavaScript has one kind of number, and writes the whole ones without a point."""
    if math.isnan(value):
        raise Unknown
    if abs(value) < 1e21 and value == int(value):
        return int(value)
    return value


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "null"
    if is_number(value) and (value == 0 or 1e-6 <= abs(value) < 1e21):
        return format(Decimal(str(value)), "f")
    raise Unknown


def in_order(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """JavaScript puts the keys that are whole numbers first."""
    members = dict(pairs)
    numbers = sorted((key for key in members if re.fullmatch("0|[1-9][0-9]{0,8}", key)), key=int)
    return {key: members[key] for key in numbers} | members
