"""Where in a JSON value a stream of bytes has got to. It never fails: stray bytes are skipped."""

from enum import Enum, auto
from typing import NamedTuple

from strictlab.jsondata.syntax import parse_or


class Mode(Enum):
    VALUE = auto()
    KEY = auto()
    IN_KEY = auto()
    COLON = auto()
    IN_STRING = auto()
    IN_ATOM = auto()
    """Inside a number, true, false or null."""
    AFTER = auto()


class Position(NamedTuple):
    mode: Mode = Mode.VALUE
    path: tuple[str | int, ...] = ()
    text: bytes = b""
    """The key or atom so far."""
    is_escaped: bool = False

    def after(self, data: bytes) -> "Position":
        position = self
        for byte in data:
            position = advance(position, byte)
        return position


def advance(position: Position, byte: int) -> Position:
    mode, path, text, is_escaped = position
    char = chr(byte)
    if mode is Mode.IN_STRING or mode is Mode.IN_KEY:
        if char != '"' or is_escaped:
            text = text + bytes([byte]) if mode is Mode.IN_KEY else text
            return Position(mode, path, text, char == "\\" and not is_escaped)
        if mode is Mode.IN_STRING:
            return Position(Mode.AFTER, path)
        return Position(Mode.COLON, (*path[:-1], parse_or(f'"{text.decode(errors="replace")}"', "")))
    if char in " \t\r\n":
        return Position(Mode.AFTER, path) if mode is Mode.IN_ATOM else position
    if char in "]}":
        return Position(Mode.AFTER, path[:-1])
    if char == "," and path:
        last = path[-1]
        return Position(Mode.VALUE, (*path[:-1], last + 1)) if isinstance(last, int) else Position(Mode.KEY, path)
    if mode is Mode.VALUE and char in '{["':
        if char == '"':
            return Position(Mode.IN_STRING, path)
        return Position(Mode.KEY, (*path, "")) if char == "{" else Position(Mode.VALUE, (*path, 0))
    if mode is Mode.VALUE or mode is Mode.IN_ATOM:
        return Position(Mode.IN_ATOM, path, (text + bytes([byte]))[:400])
    if mode is Mode.KEY and char == '"':
        return Position(Mode.IN_KEY, path)
    return Position(Mode.VALUE, path) if mode is Mode.COLON and char == ":" else position
