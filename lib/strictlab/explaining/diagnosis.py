"""One reading of a vendor's error."""

from dataclasses import dataclass

from strictlab.jsondata.spans import Span
from strictlab.lint.findings import Fixable


@dataclass(frozen=True)
class Diagnosis(Fixable):
    """A part is None where it cannot be told. `pointer` leads into the schema of `tool`."""

    vendor: str | None
    tool: str | None
    pointer: str | None
    rule: str | None
    message: str
    fix: str
    target: str | None = None
    """The target that the error points to."""
    is_guess: bool = False
    is_disputed: bool = False
    """Whether our own check finds no such fault there."""
    span: Span | None = None
    line: int | None = None
    position: int | None = None
    """Which of the text's schemas it concerns, counting from 0."""
    as_tool: bool = False
    """Whether that schema was sent as a tool, even if the text does not say so."""
    api: str | None = None
    """The API that was called, where the error shows that it was not the vendor's newest."""
    pydantic: str = ""
    zod: str = ""
