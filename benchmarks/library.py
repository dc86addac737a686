"""The Python API, beside what a user would write instead."""

import copy
import json
import re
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
from strictlab.intake.relaxed import read_data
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


class RefundWithRules(Refund):
    @pydantic.model_validator(mode="after")
    def business(self, info):
        order, policy = info.context["facts"]["order"], info.context["facts"]["policy"]
        if self.order_id != order["id"]:
            raise ValueError("wrong_order")
        if self.action == "refund" and self.amount > min(order["paid"] - order["refunded"], policy["limit"]):
            raise ValueError("amount_exceeds_remaining")
        return self

    @pydantic.model_validator(mode="after")
    def authorization(self, info):
        if self.action == "refund" and self.amount > info.context["principal"]["approval_limit"]:
            raise ValueError("over_approval_limit")
        return self


class InvoiceWithRules(Invoice):
    @pydantic.model_validator(mode="after")
    def business(self):
        if self.total != sum(item.quantity * item.unit_price for item in self.items):
            raise ValueError("total_is_not_the_sum")
        if not 0 <= (self.due - self.issued).days <= 90:
            raise ValueError("due_date_out_of_range")
        return self

    @pydantic.model_validator(mode="after")
    def authorization(self, info):
        if self.total > info.context["principal"]["payment_limit"]:
            raise ValueError("over_payment_limit")
        return self


def refund_rules(output, facts, principal):
    order = facts["order"]
    most = min(order["paid"] - order["refunded"], facts["policy"]["limit"], principal["approval_limit"])
    return output["order_id"] == order["id"] and (output["action"] != "refund" or output["amount"] <= most)


def invoice_rules(output, facts, principal):
    total = sum(item["quantity"] * item["unit_price"] for item in output["items"])
    days = (date.fromisoformat(output["due"]) - date.fromisoformat(output["issued"])).days
    return output["total"] == total and 0 <= days <= 90 and total <= principal["payment_limit"]


def gates(sample, outputs, model, model_with_rules, rules_in_python):
    schema = json.loads((inputs.SAMPLES / sample / "schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    rules = (inputs.SAMPLES / sample / "rules.yaml").read_text()
    two, four, typed = sl.Contract(schema), sl.Contract(schema, rules), sl.Contract(model, rules)
    facts, principal = four.rules.example.get("facts"), four.rules.example["principal"]

    def by_hand():
        for text in outputs:
            try:
                value = json.loads(text)
            except ValueError:
                continue
            list(validator.iter_errors(value))

    def with_pydantic(model):
        context = {"facts": facts, "principal": principal}
        for text in outputs:
            try:  # noqa: SIM105 - suppress() would add to the time
                model.model_validate_json(text, context=context)
            except pydantic.ValidationError:
                pass

    def through(contract):
        for text in outputs:
            contract.run(text, None, facts, principal)

    def with_rules_in_python():
        """The least that rules could cost, however they were interpreted."""
        for text in outputs:
            if value := two.run(text).value:
                rules_in_python(value, facts, principal)

    ours = [partial(through, two), partial(through, four), partial(through, typed), with_rules_in_python]
    rivals = [partial(with_pydantic, model), partial(with_pydantic, model_with_rules)]
    baseline, two_gates, four_gates, from_class, floor, plain, with_rules = in_turns([by_hand, *ours, *rivals])
    report(f"{sample}: gates 1 and 2, {len(outputs):,} outputs", two_gates, ("json + jsonschema", baseline))
    report(f"{sample}: gates 1 and 2", two_gates, ("a Pydantic model", plain))
    report(f"{sample}: all four gates", four_gates, ("json + jsonschema", baseline))
    report(f"{sample}: all four gates", four_gates, ("a Pydantic model with the same rules", with_rules))
    report(f"{sample}: all four gates, from the class", from_class, ("the same model", with_rules))
    report(f"{sample}: gates 1 and 2, then the rules as Python", floor, ("the same model", with_rules))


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


def scaling():
    """A schema of 700 KB beside ten of 70 KB. In step with the size is 1.0x."""

    def adapting(target):
        return lambda schema: sl.adapt(schema, target)

    def ten_times(work, schema):
        for _ in range(10):
            work(schema)

    small, large = inputs.schema_of_size(70_000), inputs.schema_of_size(700_000)
    jobs = {f"adapt for {target}": adapting(target) for target in ("openai", "anthropic", "gemini")}
    jobs["compare"] = lambda schema: sl.compare(schema, schema | {"required": schema["required"][1:]})
    for label, work in jobs.items():
        baseline, seconds = in_turns([partial(ten_times, work, small), partial(work, large)], runs=11)
        report(f"{label}, 700 KB", seconds, ("ten of 70 KB", baseline))


def relaxed_syntax():
    strict = json.dumps(inputs.schema_of_size(700_000), indent=2)
    texts = {
        "JSON with comments": strict.replace("{\n", "{ // a note\n"),
        "a JavaScript literal": re.sub(r'"(\w+)":', r"\1:", strict).replace('"', "'"),
    }
    for label, text in texts.items():
        baseline, seconds = in_turns([partial(read_data, strict), partial(read_data, text)])
        report(f"read {label}, {len(text) / 1e6:.1f} MB", seconds, ("the same as plain JSON", baseline))


if __name__ == "__main__":
    gates("refund", list(inputs.refund_outputs(100_000)), Refund, RefundWithRules, refund_rules)
    gates("invoice", list(inputs.invoice_outputs(100_000)), Invoice, InvoiceWithRules, invoice_rules)
    vendors()
    decoding()
    scaling()
    relaxed_syntax()
