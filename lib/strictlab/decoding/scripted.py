"""A scripted model. It wants to say one text, sees neither schema nor mask, and its probabilities are invented.

At each step it ranks *wishes*: byte strings that it would like to write next. The first is the rest of
its text, for as long as nothing has pushed it off course. The others come from lining up what has been
written with the value that it meant.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from strictlab.decoding.intent import coercions, read_intent, spell
from strictlab.decoding.scanner import Phase, Position, advance
from strictlab.decoding.vocabulary import Vocabulary
from strictlab.jsondata.values import Json, to_json

NEXT_WISH = math.log(0.01)
SHORTER_TOKEN = math.log(0.1)
BYTE_FLOOR, TOKEN_FLOOR = -150.0, -300.0
LOOKAHEAD = 24
MAX_WISHES = 24
FILLERS: tuple[Json, ...] = (None, [], "", 0, False, {})
_FILLER_BYTES = f"abc@{ascii_lowercase[3:]}{digits}.-_:/{ascii_uppercase}".encode()
_CHARACTER = re.compile(rb"\\u....|\\.|.[\x80-\xbf]*", re.DOTALL)
_NOTHING = object()


class Model(Protocol):
    def scores(self, tokens: Sequence[int]) -> NDArray[np.float64]:
        """A logit for each token of the vocabulary, given the tokens so far."""


@dataclass
class _Frame:
    """An open object or array, with the members that the model has yet to say."""

    closer: bytes
    unsaid: dict[str | int, Json] = field(default_factory=dict)
    unwanted_keys: int = 0


def _plain(key: str) -> str:
    return re.sub(r"[_\- ]", "", key).lower()


def _inside_quotes(text: str) -> bytes:
    return to_json(text)[1:-1].encode()


class ScriptedModel:
    def __init__(self, text: str, vocabulary: Vocabulary, meant: Json = _NOTHING) -> None:
        """`meant` is the value of the text, for when its numbers must keep spellings that reading would lose."""
        self.vocabulary = vocabulary
        self.script = text.encode()
        self.meant = read_intent(text).value if meant is _NOTHING else meant
        self.key_floor = BYTE_FLOOR - vocabulary.longest + np.array(vocabulary.lengths, np.float64)
        self._restart()

    def _restart(self) -> None:
        self.seen: list[int] = []
        self.on_script: int | None = 0
        self.position = Position()
        self.frames: list[_Frame] = []
        self.wanted: Json = self.meant
        self.string, self.said = b"", 0
        self.floor = np.full(len(self.vocabulary), TOKEN_FLOOR)
        for byte in range(256):
            if (token := self.vocabulary.ids.get(bytes([byte]))) is not None:
                rank = _FILLER_BYTES.find(byte) if byte in _FILLER_BYTES else 80
                is_last_resort = byte in b" \t\r\n\\" or byte > 126
                self.floor[token] = BYTE_FLOOR - rank / 100 - 30 * is_last_resort

    def scores(self, tokens: Sequence[int]) -> NDArray[np.float64]:
        if list(tokens[: len(self.seen)]) != self.seen:
            self._restart()
        for token in tokens[len(self.seen) :]:
            self._hear(token)
        best: dict[int, float] = {}
        for rank, wish in enumerate(islice(dict.fromkeys(self._wishes()), MAX_WISHES)):
            prefixes = self.vocabulary.prefixes(wish) if wish else [self.vocabulary.eos_token_id]
            for shortness, token in enumerate(prefixes):
                best.setdefault(token, rank * NEXT_WISH + (SHORTER_TOKEN - min(shortness, 8) / 4 if shortness else 0))
        # A key that the model never meant is best written in few tokens, and a filler a byte at a time.
        logits = (self.key_floor if self.position.phase is Phase.IN_KEY else self.floor).copy()
        logits[list(best)] = list(best.values())
        return logits

    def _hear(self, token: int) -> None:
        data = self.vocabulary.tokens[token]
        self.seen.append(token)
        if self.on_script is not None:
            self.on_script = self.on_script + len(data) if self.script.startswith(data, self.on_script) else None
        # A byte that has served as filler makes way for the others, so that one reaches the @ in an email.
        self.floor[token] -= 1
        for byte in data:
            before, self.position = self.position, advance(self.position, byte)
            self._follow(before, self.position, byte)

    def _follow(self, before: Position, now: Position, byte: int) -> None:
        if before.phase is Phase.IN_STRING and now.phase is Phase.IN_STRING:
            found = self.string[self.said : self.said + 3].lower().find(bytes([byte]).lower())
            self.said += found + 1
        elif len(now.path) < len(before.path):
            self.frames.pop()
        elif len(now.path) > len(before.path):
            self._open(is_object=now.phase is Phase.KEY)
        elif now.phase is Phase.COLON and before.phase is Phase.IN_KEY:
            self._take_key(str(now.path[-1]))
        elif now.phase is Phase.VALUE and now.path != before.path:
            self.wanted = self.frames[-1].unsaid.pop(now.path[-1], _NOTHING)
        elif now.phase is Phase.IN_STRING:
            texts = (each for each in self._candidates() if isinstance(each, str))
            self.string, self.said = _inside_quotes(next(texts)), 0

    def _open(self, *, is_object: bool) -> None:
        meant = next(each for each in self._candidates() if isinstance(each, dict if is_object else list))
        self.frames.append(_Frame(b"}", dict(meant)) if is_object else _Frame(b"]", dict(enumerate(meant))))
        self.wanted = _NOTHING if is_object else self.frames[-1].unsaid.pop(0, _NOTHING)

    def _take_key(self, key: str) -> None:
        frame = self.frames[-1]
        alike = (each for each in frame.unsaid if _plain(str(each)) == _plain(key))
        self.wanted = frame.unsaid.pop(key if key in frame.unsaid else next(alike, key), _NOTHING)
        frame.unwanted_keys = frame.unwanted_keys + 1 if self.wanted is _NOTHING else 0

    def _candidates(self) -> list[Json]:
        return [*([] if self.wanted is _NOTHING else coercions(self.wanted)), *FILLERS]

    def _member(self, key: str | int, value: Json) -> bytes:
        head = b'"%s":' % _inside_quotes(key) if isinstance(key, str) else b""
        return head + (to_json(value)[:2] if isinstance(value, (dict, list)) else spell(value)[:LOOKAHEAD]).encode()

    def _rest(self, open_frames: int) -> bytes:
        """What the model would write after a value, so that tokens that cross JSON structure can win."""
        rest = b""
        for frame in reversed(self.frames[:open_frames]):
            if frame.unsaid and frame.unwanted_keys < 2:
                return rest + b"," + self._member(*next(iter(frame.unsaid.items())))
            rest += frame.closer
        return rest

    def _wishes(self) -> Iterator[bytes]:
        """An empty wish is the wish to stop."""
        if self.on_script is not None:
            yield self.script[self.on_script : self.on_script + LOOKAHEAD]
        phase, depth = self.position.phase, len(self.frames)
        rest = self._rest(depth)
        closing = self.frames[-1].closer + self._rest(depth - 1) if depth else b""
        if phase is Phase.IN_STRING:
            yield from self._string_wishes(rest)
        elif phase is Phase.IN_KEY:
            yield from self._key_wishes()
        elif phase is Phase.KEY:
            frame = self.frames[-1]
            keys = [self._member(*member) for member in islice(frame.unsaid.items(), 8)]
            yield from [closing, *keys, b'"'] if frame.unwanted_keys > 1 else [*keys, closing, b'"']
        elif phase is Phase.AFTER:
            yield from (rest, closing, b",")
        else:
            if phase is Phase.VALUE and self.wanted is _NOTHING and closing.startswith(b"]"):
                yield closing
            for value in self._candidates():
                is_open = isinstance(value, (dict, list)) and value
                whole = self._member(0, value) + (b"" if is_open else rest)
                whole = b":" + whole if phase is Phase.COLON else whole
                if whole.startswith(self.position.text):
                    yield whole[len(self.position.text) :]
            yield from (rest, closing, b",")

    def _string_wishes(self, rest: bytes) -> Iterator[bytes]:
        remaining = self.string[self.said : self.said + 2 * LOOKAHEAD]
        ending = b'"' + rest
        yield from (remaining + ending, remaining.lower() + ending, remaining.upper() + ending)
        if (first := _CHARACTER.match(remaining)) and not self.position.is_escaped:
            yield remaining[first.end() :] + ending
        yield ending

    def _key_wishes(self) -> Iterator[bytes]:
        typed = self.position.text
        for key, value in self.frames[-1].unsaid.items():
            name = str(key)
            snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[ -]", "_", name).lower()
            camel = re.sub(r"_(.)", lambda match: match[1].upper(), snake)
            for variant in dict.fromkeys([name, snake, camel, name.lower()]):
                if _inside_quotes(variant).startswith(typed):
                    yield self._member(variant, value)[len(typed) + 1 :]
            if _inside_quotes(name).startswith(typed) and len(self.frames[-1].unsaid) > 50:
                break
        yield b'":'
