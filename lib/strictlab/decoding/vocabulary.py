"""The token vocabulary. scripts/build_vocabulary.py makes the embedded one."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from llguidance import LLTokenizer, TokenizerWrapper

VOCABULARY_FILE = Path(__file__).with_name("vocabulary.json")
END_TEXT = "<end>"


class Vocabulary:
    """The attributes and the call are the ones that llguidance's TokenizerWrapper asks for."""

    bos_token_id = None

    def __init__(self, tokens: Sequence[bytes]) -> None:
        self.ids = {token: index for index, token in enumerate(tokens)}
        self.longest = max(map(len, tokens))
        self.eos_token_id = len(tokens)
        self.special_token_ids = [self.eos_token_id]
        self.tokens = [*tokens, END_TEXT.encode()]
        self.lengths = [len(token) for token in self.tokens]
        self.texts = [token.decode(errors="backslashreplace") for token in self.tokens]
        self.engine = LLTokenizer(TokenizerWrapper(self))

    def __len__(self) -> int:
        return len(self.tokens)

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
