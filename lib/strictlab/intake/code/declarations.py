"""What a reader of source code finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.jsondata.spans import Span
from strictlab.schema.nodes import Schema


class Unchecked(NamedTuple):
    """A validator or a refinement, which only running the code would apply."""

    label: str
    line: int


def in_line_order(found: Iterable[Unchecked]) -> tuple[Unchecked, ...]:
    return tuple(sorted(set(found), key=lambda each: (each.line, each.label)))


class ZodConstant(NamedTuple):
    """The name by which other code can refer to a schema. One that is written where it is used has none."""

    name: str
    is_shape: bool
    """Whether it is an object of schemas, without `z.object` around it."""


@dataclass(frozen=True)
class SourceDeclaration:
    """One class, constant or tool. Offsets count characters in the text as it was given."""

    name: str
    span: Span
    schema: Schema | InputError
    """The error, with its line, for one that cannot be known without running the code."""
    spans: Mapping[str, Span] = field(default_factory=dict)
    """By pointer into the schema, the code that gave rise to that part. Others go by the nearest part around them."""
    unchecked: tuple[Unchecked, ...] = ()
    """Those of the declarations that it uses are included."""
    is_tool: bool = False
    description: str = ""
    """A tool's own."""
    strict: bool | None = None
    """A tool's flag, as it is written or as its SDK sets it."""
    is_used: bool = False
    """Whether another declaration in the text is built from this one."""
    constant: ZodConstant | None = None
