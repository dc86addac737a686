"""Decode one intent under a prompt alone, JSON mode or a strict schema."""

import re
from collections.abc import Sequence
from enum import StrEnum

from strictlab import limits
from strictlab.adapting.adaptation import Adaptation, adapt
from strictlab.decoding.fitting import respelt
from strictlab.decoding.grammar import Grammar, Whitespace, grammar_for
from strictlab.decoding.guide import guide_to
from strictlab.decoding.intent import read_intent, spell
from strictlab.decoding.real import load_model
from strictlab.decoding.sampler import Sampling, Trace, sample
from strictlab.decoding.scripted import Model, ScriptedModel
from strictlab.decoding.vocabulary import embedded
from strictlab.errors import InputError
from strictlab.jsondata.values import Json, kind_of
from strictlab.schema.document import Document, SchemaLike, load
from strictlab.schema.navigation import fields_of, step
from strictlab.schema.shapes import Object, Shape, alternatives

_UNUSUAL_SPELLING = re.compile(r"\\[u/]|\d[eE][-+]?\d")


class DecodeMode(StrEnum):
    PROMPT = "prompt only"
    JSON = "JSON mode"
    STRICT = "strict"


class Decoder:
    """One schema in one mode, ready for any number of intents."""

    def __init__(
        self,
        document: Document,
        mode: DecodeMode = DecodeMode.STRICT,
        wire: Adaptation | None = None,
        whitespace: Whitespace = Whitespace.COMPACT,
    ) -> None:
        self.mode = mode
        self.wire: Adaptation | None = None
        self.grammar: Grammar | None = None
        self.root: list[Shape] = []
        if mode is DecodeMode.JSON:
            self.grammar = grammar_for(load({"type": ["object", "array"]}), Whitespace.FLEXIBLE)
        elif mode is DecodeMode.STRICT:
            self.wire = wire
            held_to = load(self.wire.schema) if self.wire else document
            self.grammar = grammar_for(held_to, whitespace)
            self.root = alternatives(self.grammar.root)

    def run(self, intent: str, sampling: Sampling, model: Model | None = None) -> Trace:
        limits.INTENT_SIZE.enforce(len(intent))
        if re.search("[\ud800-\udfff]", intent):
            raise InputError("The text holds half of a surrogate pair, which is not a character.")
        model = model or self._scripted(intent)
        return sample(model, embedded(), self.grammar, sampling)

    def _scripted(self, text: str) -> ScriptedModel:
        """A real model has the wire schema in its prompt, so it means to answer in that shape and key order."""
        if self.mode is DecodeMode.PROMPT:
            return ScriptedModel(text, embedded())
        meant, start, end, is_json = read_intent(text)
        value = _as_the_grammar_writes(self.wire.encode(meant, strict=False) if self.wire else meant, self.root)
        if spell(value) != spell(meant) or (is_json and _UNUSUAL_SPELLING.search(text, start, end)):
            text = text[:start] + spell(value) + text[end:]
        return ScriptedModel(text, embedded(), value)


def _as_the_grammar_writes(value: Json, shapes: list[Shape]) -> Json:
    """The same value, with its keys ordered and its numbers spelt as the grammar wants them."""
    if kind_of(value) == "number":
        return respelt(value, shapes)
    if isinstance(value, list):
        return [_as_the_grammar_writes(item, step(shapes, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    objects = [shape for shape in shapes if isinstance(shape, Object)]
    nearest = sorted(objects, key=lambda shape: len(value.keys() - shape.fields.keys()))[:1]
    keys = dict.fromkeys(key for key in fields_of([*nearest]) if key in value) | value
    return {key: _as_the_grammar_writes(value[key], step(shapes, key)) for key in keys}


def decode(
    schema: SchemaLike,
    intent: str,
    target: str | None = None,
    max_tokens: int = 512,
    temperature: float = 0,
    seed: int = 0,
    *,
    tool: bool = False,
    mode: DecodeMode = DecodeMode.STRICT,
    whitespace: Whitespace | None = None,
    forced: Sequence[int] = (),
    model: Model | str | None = None,
    examples: Sequence[tuple[str, str]] = (),
) -> Trace:
    """Simulate a decode. With a target this follows its documented rules; it is not that vendor's decoder.

    `model` can name a real one, on the Hugging Face hub or in a folder. `intent` is then its prompt, and
    `examples` are earlier prompts with their answers.
    """
    sampling = Sampling(max_tokens, temperature, seed, forced)
    document = load(schema)
    wire = adapt(document, target, tool) if target else None
    if not isinstance(model, str):
        if examples:
            raise InputError("Only a real model reads examples.")
        spacing = Whitespace(whitespace or Whitespace.COMPACT)
        return Decoder(document, DecodeMode(mode), wire, spacing).run(intent, sampling, model)
    # A real model that is denied its usual spaces also changes its values.
    decoder = Decoder(document, DecodeMode(mode), wire, Whitespace(whitespace or Whitespace.FLEXIBLE))
    guide = guide_to(load(decoder.wire.schema) if decoder.wire else document)
    return load_model(model).answer(intent, guide, decoder.grammar, sampling, examples)
