"""A schema as an llguidance grammar, and the token masks that it gives."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

import numpy as np
from llguidance import LLMatcher, LLParserLimits
from numpy.typing import NDArray

from strictlab.decoding.vocabulary import Vocabulary
from strictlab.jsondata.values import Json, clip, to_json
from strictlab.lint.rules.bounds import features_of
from strictlab.schema.document import Document, load
from strictlab.schema.drafts import Draft
from strictlab.schema.keywords import CONSTRAINING, SAME_VALUE
from strictlab.schema.nodes import Node
from strictlab.schema.reader import read_shapes
from strictlab.schema.references import applied
from strictlab.schema.shapes import Shape
from strictlab.vendors.constructs import Construct


class Whitespace(StrEnum):
    COMPACT = "compact"
    SPACED = "spaced"
    FLEXIBLE = "flexible"


_OPTIONS: dict[Whitespace, dict[str, bool | str]] = {
    Whitespace.COMPACT: {"whitespace_flexible": False},
    Whitespace.SPACED: {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
    Whitespace.FLEXIBLE: {"whitespace_flexible": True},
}
_BEYOND_THE_ENGINE = frozenset(
    "uniqueItems contains minContains maxContains not if then else propertyNames dependencies "
    "dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties $dynamicRef $recursiveRef".split()
)
_FORMATS = frozenset("date-time date time duration email hostname ipv4 ipv6 uuid uri".split())
_REGEX_FEATURES = {Construct.LOOKAROUND, Construct.BACKREFERENCE, Construct.WORD_BOUNDARY}
_LIMITS = LLParserLimits(verbose_errors=False)


@dataclass(frozen=True)
class Grammar:
    root: Shape
    """The shape of the schema, less what the engine cannot enforce."""
    text: str
    unenforced: tuple[str, ...]


def grammar_for(document: Document, whitespace: Whitespace) -> Grammar:
    copy = load(document.standard)
    unenforced = [pointer for node in applied(copy.root, _BEYOND_THE_ENGINE) for pointer in _strip(node, copy.draft)]
    options = {**_OPTIONS[whitespace], "lenient": True}
    # Without no_forcing, a mask shrinks to one token wherever the next bytes are fixed.
    text = '%llguidance {"no_forcing": true}\nstart: %json ' + to_json({**copy.root.keywords, "x-guidance": options})
    enforced = load(copy.standard) if unenforced else copy
    return Grammar(read_shapes(enforced).shape, text, tuple(unenforced))


def _strip(node: Node, draft: Draft) -> list[str]:
    keywords = node.keywords
    if draft.mutes(keywords):
        for keyword in keywords.keys() & (CONSTRAINING | SAME_VALUE):
            del keywords[keyword]
    dropped = [key for key in keywords if key in _BEYOND_THE_ENGINE]
    if "format" in keywords and keywords["format"] not in _FORMATS:
        dropped.append("format")
    if _REGEX_FEATURES.intersection(features_of(keywords.get("pattern", ""))):
        dropped.append("pattern")
    # The engine holds numbers as floats.
    dropped += [key for key in ("const", "enum") if key in keywords and any(map(_is_inexact, node.literals or ()))]
    if "$ref" in keywords and node.ref is None:
        dropped.append("$ref")
    for keyword in dropped:
        del keywords[keyword]
    return [node.at(keyword) for keyword in dropped]


def _is_inexact(value: Json) -> bool:
    return isinstance(value, Decimal) or (type(value) is int and abs(value) > 2**53)


class EngineStopped(Exception):
    def __init__(self, message: str, *, is_dead_end: bool = False) -> None:
        self.is_dead_end = is_dead_end or "NoExtension" in message
        # The engine puts a position before its message, and the grammar or its own state after it.
        self.message = clip(message.partition("\n")[0].removeprefix("at 2(8): "), 300)


class Masker:
    """Raises EngineStopped. An errored matcher would otherwise allow the end token, which looks like success."""

    def __init__(self, grammar: Grammar, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        if grammar.root.rank is None:
            raise EngineStopped("No value fits this schema.", is_dead_end=True)
        try:
            self.matcher = LLMatcher(vocabulary.engine, grammar.text, log_level=0, limits=_LIMITS)
        except ValueError as error:
            raise EngineStopped(str(error)) from None
        self._check()
        self.warnings = self.matcher.get_grammar_warnings()

    def _check(self) -> None:
        if self.matcher.is_error():
            raise EngineStopped(self.matcher.get_error())

    def mask(self) -> NDArray[np.bool_]:
        bits = np.frombuffer(self.matcher.compute_bitmask(), np.uint8)
        self._check()
        return np.unpackbits(bits, count=len(self.vocabulary), bitorder="little").view(np.bool_)

    def consume(self, token: int) -> None:
        self.matcher.consume_token(token)
        self._check()

    def accepted_bytes(self, data: bytes) -> int:
        """How many of these bytes could come next. Nothing is consumed."""
        return self.matcher.validate_tokens(self._byte_tokens(data))

    def allows(self, data: bytes) -> bool:
        return self.accepted_bytes(data) == len(data)

    def can_end_after(self, data: bytes) -> bool:
        """Whether these bytes would complete the value. Nothing is consumed."""
        ahead = self.matcher.deep_copy()
        return ahead.try_consume_tokens(self._byte_tokens(data)) == len(data) and ahead.is_accepting()

    def consume_bytes(self, data: bytes) -> int:
        consumed = self.matcher.try_consume_tokens(self._byte_tokens(data))
        self._check()
        return consumed

    def _byte_tokens(self, data: bytes) -> list[int]:
        ids = self.vocabulary.ids
        return [ids[data[i : i + 1]] for i in range(len(data)) if data[i : i + 1] in ids]

    @property
    def is_complete(self) -> bool:
        return self.matcher.is_accepting()
