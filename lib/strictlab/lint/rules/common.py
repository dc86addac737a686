"""What every rule is made of, and the fixes that several share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from strictlab.vendors.constructs import Construct

QUOTE_OR_BREAK = re.compile(r'["\n\r]')
AFTERWARDS = "Say it in the description, and validate the output against the original schema."
IN_A_VALIDATOR = ("Move the constraint into a @field_validator.", "Move the constraint into .refine().")
TUPLE = (
    "Use an object with a key for each position.",
    "Use a small model, not a tuple.",
    "Use z.object, not z.tuple.",
)
MAP = (
    "Use a list of objects with a key and a value.",
    "Use list[Entry], where Entry has key and value, not dict[str, T].",
    "Use z.array(z.object({ key, value })), not z.record.",
)
SPLIT_BY_TYPE = "Use anyOf, with one branch for each type."
ALIAS = "Use a plain word for it, and map it back afterwards."


class Wording(NamedTuple):
    about: str
    """What the vendor objects to. `{}` stands for the detail of one finding."""
    fix: str
    pydantic: str = ""
    zod: str = ""
    is_advice: bool = False
    outlasts_adapt: bool = False
    """True where the only cure would change the design, which is the user's to do."""


class Sighting(NamedTuple):
    construct: Construct
    pointer: str
    detail: str = ""


Sightings = Iterator[Sighting]
