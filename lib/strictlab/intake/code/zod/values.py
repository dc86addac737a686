"""What an expression can stand for, besides primitives and arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from strictlab.errors import InputError
from strictlab.intake.code.declarations import Unchecked
from strictlab.intake.code.zod.primitives import UNDEFINED, Unknown, is_number
from strictlab.intake.code.zod.syntax import ZodSource
from strictlab.jsondata.spans import Span

T = TypeVar("T")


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

    def value(self, index: int = 0) -> Any:
        return self.lazy(index).get()

    def get(self, kind: type[T], index: int = 0) -> T:
        return expect(self.value(index), kind)

    def number(self) -> float:
        value: float = self.value()
        if not is_number(value):
            raise Unknown
        return value

    def option(self, name: str, index: int = 0) -> Any:
        if index >= len(self.arguments):
            return None
        options = self.arguments[index].get()
        if not isinstance(options, dict) or name not in options:
            return None
        value = options[name].get()
        return None if value is UNDEFINED else value

    def without_first(self) -> "ZodCall":
        return replace(self, arguments=self.arguments[1:])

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
