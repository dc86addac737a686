"""The token vocabulary. scripts/build_vocabulary.py makes the embedded one."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from llguidance import LLTokenizer, TokenizerWrapper

VOCABULARY_FILE = Path(__file__).with_name("vocabulary.json")
END_TEXT = "<end>"


class Vocabulary:
    """The attributes and the call are the ones that llguidance's TokenizerWrapper asks for."""

    bos_token_id = None

    def __init__(self, tokens: Sequence[bytes]) -> None:
        self.ids = {token: index for index, token in enumerate(tokens)}
        self.eos_token_id = len(tokens)
        self.special_token_ids = [self.eos_token_id]
        self.tokens = [*tokens, END_TEXT.encode()]
        self.engine = LLTokenizer(TokenizerWrapper(self))

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def lengths(self) -> list[int]:
        return [len(token) for token in self.tokens]

    @cached_property
    def longest(self) -> int:
        return max(map(len, self.ids))

    @cached_property
    def texts(self) -> list[str]:
        return [token.decode(errors="backslashreplace") for token in self.tokens]

    def spelling(self, token: int) -> str:
        """Its bytes in Latin-1, which is how a browser and a link hold a token."""
        return self.tokens[token].decode("latin-1")

    def spelt_as(self, spellings: Sequence[str]) -> list[int]:
        """The tokens, up to the first spelling that is none."""
        if not spellings:
            return []
        ids = {self.spelling(token): token for token in range(len(self))}
        return [ids[each] for each in takewhile(ids.__contains__, spellings)]

    def prefixes(self, data: bytes) -> Iterator[int]:
        """The tokens that `data` starts with, longest first."""
        for length in range(min(len(data), self.longest), 0, -1):
            if (token := self.ids.get(data[:length])) is not None:
                yield token

    def __call__(self, data: bytes) -> list[int]:
        found, position = [], 0
        while (token := next(self.prefixes(data[position : position + self.longest]), None)) is not None:
            found.append(token)
            position += len(self.tokens[token])
        return found


@cache
def embedded() -> Vocabulary:
    """A token's id is its byte for the first 256. The file holds the longer ones, a character a byte."""
    merged = json.loads(VOCABULARY_FILE.read_bytes())
    return Vocabulary([bytes([byte]) for byte in range(256)] + [token.encode("latin-1") for token in merged])
