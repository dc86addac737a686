"""Where in a JSON value a stream of bytes has got to. It never fails: stray bytes are skipped."""

from enum import Enum, auto
from typing import NamedTuple

from strictlab.jsondata.syntax import parse_or


class Phase(Enum):
    VALUE = auto()
    KEY = auto()
    IN_KEY = auto()
    COLON = auto()
    IN_STRING = auto()
    IN_ATOM = auto()
    """Inside a number, true, false or null."""
    AFTER = auto()


class Position(NamedTuple):
    phase: Phase = Phase.VALUE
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
    phase, path, text, is_escaped = position
    char = chr(byte)
    if phase is Phase.IN_STRING or phase is Phase.IN_KEY:
        if char != '"' or is_escaped:
            text = text + bytes([byte]) if phase is Phase.IN_KEY else text
            return Position(phase, path, text, char == "\\" and not is_escaped)
        if phase is Phase.IN_STRING:
            return Position(Phase.AFTER, path)
        return Position(Phase.COLON, (*path[:-1], parse_or(f'"{text.decode(errors="replace")}"', "")))
    if char in " \t\r\n":
        return Position(Phase.AFTER, path) if phase is Phase.IN_ATOM else position
    if char in "]}":
        return Position(Phase.AFTER, path[:-1])
    if char == "," and path:
        last = path[-1]
        return Position(Phase.VALUE, (*path[:-1], last + 1)) if isinstance(last, int) else Position(Phase.KEY, path)
    if phase is Phase.VALUE and char in '{["':
        if char == '"':
            return Position(Phase.IN_STRING, path)
        return Position(Phase.KEY, (*path, "")) if char == "{" else Position(Phase.VALUE, (*path, 0))
    if phase is Phase.VALUE or phase is Phase.IN_ATOM:
        return Position(Phase.IN_ATOM, path, (text + bytes([byte]))[:400])
    if phase is Phase.KEY and char == '"':
        return Position(Phase.IN_KEY, path)
    return Position(Phase.VALUE, path) if phase is Phase.COLON and char == ":" else position
