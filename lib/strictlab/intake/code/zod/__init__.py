"""Reads Zod source without running it."""

from strictlab.intake.code.declarations import SourceDeclaration
from strictlab.intake.code.zod.reader import ZodReader


def read(text: str) -> list[SourceDeclaration]:
    """The schemas and tools in a snippet or a file, in source order."""
    return ZodReader(text).declarations()
