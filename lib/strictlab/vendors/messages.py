"""What the vendors' error messages are described with. It loads only when a message is explained."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import NamedTuple

from strictlab.vendors.constructs import Construct, TableRule


@dataclass(frozen=True)
class Message:
    """One thing that a vendor says."""

    pattern: str
    """Case and spaces do not count, since terminals break lines anywhere. The groups `keyword`, `key`, `value`,
    `type`, `definition` and `tool` catch what it names. Every repeat needs a bound, to keep the search linear."""
    rules: tuple[str, ...]
    """The rules that it can report, likeliest first."""
    meaning: str
    fix: str = ""
    """For a message whose rule has no fix of its own, or too general a one."""
    keyword: str = ""
    """The keyword that it is about, where its words do not spell that out."""
    target: str | None = None
    is_guess: bool = False
    """Whether it names no cause, so that `rules` are only the usual ones."""
    is_common: bool = False
    """Whether other programs use the same words, so that they alone do not tell the vendor."""


# What several vendors say, each in its own words.
missing_definition = partial(
    Message,
    rules=(TableRule.INVALID_SCHEMA, Construct.REF_OUTSIDE_DEFS, Construct.EXTERNAL_REF),
    meaning="A $ref points to a definition that is not there.",
    fix="Add the definition to the $defs of the root, or write it out in place.",
    keyword="$ref",
)
root_not_an_object = partial(
    Message,
    rules=(Construct.ROOT_NOT_OBJECT, Construct.ROOT_UNION),
    meaning='The root of a tool\'s schema must have "type": "object".',
    fix='Give the root "type": "object". If it is not an object, wrap it in one with a single property.',
)
repeated_name = partial(Message, rules=(Construct.REPEATED_TOOL_NAME,), meaning="Two tools have the same name.")


class Nth(NamedTuple):
    """A step to the property at this position."""

    position: int


class PropertyStep(NamedTuple):
    """A step to the property of this name, in a path that leaves out the keywords between properties."""

    name: str


Step = str | Nth | PropertyStep


@dataclass(frozen=True)
class Clue:
    """What a message says of where the fault is. Each part is None where it does not say."""

    name: str | None = None
    """The name of the tool or the output format."""
    is_tool: bool | None = None
    index: int | None = None
    group: int | None = None
    """Which list of tools `index` counts in, where a request has several."""
    steps: tuple[Step, ...] | None = None
    target: str | None = None
    api: str | None = None

    def completed_by(self, other: "Clue") -> "Clue":
        missing = [each.name for each in fields(self) if getattr(self, each.name) is None]
        return replace(self, **{name: getattr(other, name) for name in missing})


@dataclass(frozen=True)
class Phrasebook:
    messages: tuple[Message, ...]
    """Where two match the same words, the earlier one counts."""
    place_in: Callable[[str], Clue]
    names: str
    """A pattern for the names of the vendor, its hosts and its error codes."""


def last(pattern: str, text: str) -> re.Match[str] | None:
    """The match nearest to the end, which is where the message itself is."""
    matches = list(re.finditer(pattern, text))
    return matches[-1] if matches else None


DOTTED = r"(?:\.[\w$@-]{1,200}+|\[[^\]]{1,200}+\]){0,200}+"
"""A path such as .properties["a"].anyOf[0]"""


def dotted_steps(path: str) -> tuple[str, ...]:
    return tuple(word or inside.strip("\"' ") for word, inside in re.findall(r"([\w$@-]+)|\[([^\]]*+)\]", path))
