"""The Python API, beside what a user would write instead."""

import copy
import json
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Literal

import anthropic
import jsonschema
import pydantic

import strictlab as sl
from benchmarks import inputs
from benchmarks.timing import in_turns, median_seconds, report
from strictlab.decoding.grammar import Masker, Whitespace, grammar_for
from strictlab.decoding.vocabulary import embedded
from strictlab.schema.document import load


class Refund(pydantic.BaseModel, extra="forbid"):
    order_id: str = pydantic.Field(pattern="^[A-Z]-[0-9]+$")
    action: Literal["refund", "ask"]
    amount: Decimal = pydantic.Field(ge=0, le=500)
    note: str = pydantic.Field("", max_length=200)


class Item(pydantic.BaseModel, extra="forbid"):
    name: str
    quantity: int = pydantic.Field(ge=1)
    unit_price: Decimal = pydantic.Field(ge=0, decimal_places=2)


class Invoice(pydantic.BaseModel, extra="forbid"):
    number: str
    issued: date
    due: date
    items: list[Item] = pydantic.Field(min_length=1)
    total: Decimal = pydantic.Field(ge=0, decimal_places=2)


def gates(sample, outputs, model):
    schema = json.loads((inputs.SAMPLES / sample / "schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    two, four = sl.Contract(schema), sl.Contract(schema, (inputs.SAMPLES / sample / "rules.yaml").read_text())
    facts, principal = four.rules.example.get("facts"), four.rules.example["principal"]

    def by_hand():
        for text in outputs:
            try:
                value = json.loads(text)
            except ValueError:
                continue
            list(validator.iter_errors(value))

    def with_pydantic():
        for text in outputs:
            try:  # noqa: SIM105 - suppress() would add to the time
                model.model_validate_json(text)
            except pydantic.ValidationError:
                pass

    def through(contract):
        for text in outputs:
            contract.run(text, None, facts, principal)

    labels = f"gates 1 and 2, {len(outputs):,} outputs", "all four gates", "a Pydantic model (the ceiling)"
    baseline, *times = in_turns([by_hand, partial(through, two), partial(through, four), with_pydantic])
    for label, seconds in zip(labels, times, strict=True):
        report(f"{sample}: {label}", seconds, ("json + jsonschema", baseline))


def vendors():
    for size in (1_000, 70_000, 700_000):
        schema = inputs.schema_of_size(size)
        peer = "the Anthropic SDK's lossy transform", median_seconds(partial(anthropic.transform_schema, schema))
        for target in ("openai", "anthropic", "gemini"):
            seconds = median_seconds(partial(sl.adapt, schema, target))
            report(f"adapt for {target}, {size // 1000} KB", seconds, peer if target == "anthropic" else None)
        meta = median_seconds(partial(jsonschema.Draft202012Validator.check_schema, schema), 3)
        report(f"check, {size // 1000} KB", median_seconds(partial(sl.check, schema, "openai")), ("check_schema", meta))
        changed = copy.deepcopy(schema)
        changed["required"] = changed["required"][1:]
        report(f"compare, {size // 1000} KB", median_seconds(partial(sl.compare, schema, changed), 3))


def decoding():
    item = {"type": "object", "properties": {"name": {"type": "string"}, "count": {"type": "integer"}}}
    schema = {"type": "array", "items": item}
    intent = json.dumps([{"name": f"{word} {word}", "count": n} for n, word in enumerate(inputs.WORDS * 40)])
    for tokens in (200, 2_000):
        run = partial(sl.decode, schema, intent, max_tokens=tokens)
        steps = run().steps

        def bare(steps=steps):
            masker = Masker(grammar_for(load(schema), Whitespace.COMPACT), embedded())
            for step in steps:
                masker.matcher.compute_bitmask()
                masker.matcher.consume_token(step.token)

        report(f"decode, {len(steps):,} tokens", median_seconds(run), ("llguidance's bare loop", median_seconds(bare)))


if __name__ == "__main__":
    gates("refund", list(inputs.refund_outputs(100_000)), Refund)
    gates("invoice", list(inputs.invoice_outputs(100_000)), Invoice)
    vendors()
    decoding()
