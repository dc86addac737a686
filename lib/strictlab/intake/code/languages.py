"""Tell source code from data, and hand it to the reader of its language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from strictlab import limits
from strictlab.intake.code.declarations import SourceDeclaration
from strictlab.intake.fences import fenced_code, front_matter


@dataclass(frozen=True)
class Language:
    name: str
    package: str
    sign: re.Pattern[str]

    def read(self, text: str) -> list[SourceDeclaration]:
        limits.SOURCE_SIZE.enforce(len(text))
        # Imported late, so that reading JSON does not wait for Pydantic or for a parser.
        read: Callable[[str], list[SourceDeclaration]] = import_module(f"strictlab.intake.code.{self.package}").read
        return read(code_in(text))


PYDANTIC = Language(
    "Pydantic",
    "python",
    re.compile(r"^[ \t]*+(?:>>> )?(?:class \w++(?:[(\[]|:)(?![^\n]*\{[ \t]*$)|(?:from|import) pydantic\b)", re.M),
)
_OTHER_PYTHON = re.compile(
    r"^[ \t]*+(?:(?:async )?def \w++\(|\w++(?:: [^\n=]++| )= (?:Field|create_model|TypeAdapter)\()", re.MULTILINE
)
ZOD = Language("Zod", "zod", re.compile(r"""(?<![\w.$/-])(?:z|zod)\s*+\.\s*+\w++\s*+[(.<]|\bfrom ["']zod\b"""))
_OPENS_AS_JSON = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[{\]])')
_YAML_BLOCK = re.compile(r": [|>][-+\d]*+[ \t]*+$", re.MULTILINE)
_QUOTED = re.compile(r"""\"\"\".*?\"\"\"|(?<!from )"(?:[^"\\\n]|\\.)*+"|(?<!from )'(?:[^'\\\n]|\\.)*+'""", re.DOTALL)
_ODD_SPACE_OR_STRING = re.compile(f"\xa0|`[^`]*+`|{_QUOTED.pattern}", re.DOTALL)


def surely_in(text: str) -> Language | None:
    """YAML makes some sense of almost any code, so this is asked first. Data can quote code, so it is wary."""
    if _OPENS_AS_JSON.match(text) or _YAML_BLOCK.search(text) or front_matter(text):
        return None
    return _signed(text)


def maybe_in(text: str) -> Language | None:
    """For a text that is not data."""
    return _signed(text) or (PYDANTIC if _OTHER_PYTHON.search(text) else None)


def code_in(text: str) -> str:
    """The code alone, with every part of it where it was in the text."""
    return _without_prompts(_with_plain_spaces(fenced_code(text, maybe_in)))


def _signed(text: str) -> Language | None:
    code = _QUOTED.sub('""', text).replace("\xa0", " ")
    return next((language for language in (PYDANTIC, ZOD) if language.sign.search(code)), None)


def _with_plain_spaces(text: str) -> str:
    """Code that is copied from a web page has no-break spaces. Those inside its strings are meant."""
    if "\xa0" not in text:
        return text
    return _ODD_SPACE_OR_STRING.sub(lambda match: " " if match[0] == "\xa0" else match[0], text)


def _without_prompts(text: str) -> str:
    """Of an interactive session, what was typed. It is left indented, so that positions hold."""
    if not text.lstrip().startswith(">>> "):
        return text
    lines = text.split("\n")
    return "\n".join(f"   {line[3:]}" if line.startswith((">>>", "...")) else " " * len(line) for line in lines)
