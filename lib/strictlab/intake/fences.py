"""Take the data or the code out of a Markdown text."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from strictlab.errors import InputError

# A fence inside a YAML value is always indented, so one at the margin is Markdown's.
_FENCE = re.compile(
    r"(?:\A\s*+|^)(?P<mark>`{3,}+|~{3,}+)[ \t]*+(?P<language>[\w+-]*+)(?P<info>[^\n`]*+)\n"
    r"(?P<body>.*?)(?:^ {0,3}(?P<closer>(?P=mark))|\Z)",
    re.MULTILINE | re.DOTALL,
)
_KEY = re.compile(r"""^[-*>` \t\xa0]*+["']?(?P<key>[\w$]++)["']?[ \t]*+:""", re.MULTILINE)
_BRACKETED = re.compile(r"""\{\s*+["']?[\w$]++["']?\s*+:|:[ \t]*+\[\s*+[\]{]""")
_FRONT_MATTER = re.compile(r"\ufeff*+---[ \t]*+[\r\n].*?[\r\n](?=---[ \t]*+[\r\n]\s*+\S)", re.DOTALL)
_MORE_DATA = re.compile(
    r"""\A---\s*+[\[{]\s*+(?:\{\s*+)?["']|^[ -]*+(?:type|properties|required|parameters|\w*schema):""",
    re.MULTILINE | re.IGNORECASE,
)
_PROGRAMS = frozenset("sh bash shell console powershell python py".split())


class Fenced(NamedTuple):
    text: str
    lines_before: int
    start: int


def fenced_blocks(text: str, keys: Collection[str]) -> list[Fenced]:
    """Only prose may be left outside them. `keys` are those of the data, by which a line of it is told from prose."""
    fences = list(_FENCE.finditer(text))
    if not fences:
        return []
    _check_is_closed(text, fences[-1])
    blocks, position, lines = [], 0, 0
    for fence in fences:
        _check_is_prose(text[position : fence.start("mark")], keys, lines)
        lines += text.count("\n", position, fence.start("mark"))
        _check_is_prose(fence["info"], keys, lines)
        # Beside the data there is often a command or a program that shows how to use it.
        is_usage = len(fences) > 1 and fence["language"].lower() in _PROGRAMS and not _mentions(fence["body"], keys)
        if not is_usage:
            blocks.append(Fenced(fence["body"], lines + 1, fence.start("body")))
        lines += text.count("\n", fence.start("mark"), fence.end())
        position = fence.end()
    _check_is_prose(text[position:], keys, lines)
    return blocks


def fenced_code(text: str, is_code: Callable[[str], object]) -> str:
    """The text with all but its fenced code blanked. Code that is not in fences is left as it is."""
    fences = list(_FENCE.finditer(text))
    # Code can quote Markdown in a long string.
    if not fences or is_code(text[: fences[0].start()]):
        return text
    pieces, position = [], 0
    for fence in fences:
        if is_code(fence["body"]):
            _check_is_closed(text, fence)
            pieces += [blanked(text[position : fence.start("body")]), fence["body"]]
            position = fence.end("body")
    return "".join(pieces) or text


def blanked(text: str) -> str:
    """Whitespace that keeps every later line and column where it was."""
    return re.sub(".", " ", text)


def front_matter(text: str) -> str | None:
    """The YAML that heads a prompt file. What follows it must be prose, and not a second document."""
    head = _FRONT_MATTER.match(text)
    return head[0] if head and not _MORE_DATA.search(text[head.end() :]) else None


def _check_is_closed(text: str, fence: re.Match[str]) -> None:
    if not fence["closer"]:
        line = text.count("\n", 0, fence.start("mark")) + 1
        raise InputError("This Markdown fence is never closed.", "Check that the text is whole.", line=line)


def _check_is_prose(text: str, keys: Collection[str], lines_before: int) -> None:
    signs = [*(match for match in _KEY.finditer(text) if match["key"] in keys), *_BRACKETED.finditer(text)]
    if signs:
        line = lines_before + text.count("\n", 0, min(sign.start() for sign in signs)) + 1
        reason = "This looks like data, but it is outside the Markdown fence."
        raise InputError(reason, "Move it inside, or remove it.", line=line)


def _mentions(program: str, keys: Collection[str]) -> bool:
    return any(word in keys for word in re.findall(r"""(?<![\w$])([\w$]++)["']?[ \t]*+:""", program))
