"""What one typed call adds to the SDK's own time, beside Instructor. Every call goes to the same mock transport."""

import json
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any, Literal

import instructor
from pydantic import BaseModel, Field

import strictlab as sl
from benchmarks.timing import in_turns
from tests.sdk_clients import client_of
from tests.vendor_fixtures import answer

CALLS = 400
PROMPT = "Read this invoice."


class Line(BaseModel):
    item: str
    quantity: int = Field(ge=1)
    price: float


class Invoice(BaseModel):
    number: str
    issued: date
    currency: Literal["EUR", "USD"]
    lines: list[Line]
    note: str | None = None


def invoice(lines: int) -> str:
    line = {"item": "pears", "quantity": 3, "price": 1.5}
    return json.dumps(
        {"number": "A-1", "issued": "2027-01-04", "currency": "EUR", "lines": [line] * lines, "note": None}
    )


def bare_call(vendor: str, client: Any) -> Callable[[], object]:
    """The SDK alone, sending a schema and parsing no answer."""
    wire = sl.adapt(Invoice, vendor)
    if vendor == "openai":
        return partial(client.chat.completions.create, **sl.request_body(wire, PROMPT, api="Chat Completions"))
    if vendor == "anthropic":
        return partial(client.messages.create, **sl.request_body(wire, PROMPT, model="m"))
    config = {"response_mime_type": "application/json", "response_json_schema": wire.schema}
    return partial(client.models.generate_content, model="m", contents=PROMPT, config=config)


def instructors_call(vendor: str, client: Any) -> Callable[[], Any]:
    wrap, mode, options = {
        "openai": (instructor.from_openai, instructor.Mode.JSON_SCHEMA, {}),
        "anthropic": (instructor.from_anthropic, instructor.Mode.JSON_SCHEMA, {"max_tokens": 4096}),
        "gemini": (instructor.from_genai, instructor.Mode.JSON, {}),
    }[vendor]
    create = wrap(client, mode=mode).create
    return lambda: create(model="m", response_model=Invoice, messages=[{"role": "user", "content": PROMPT}], **options)


def main() -> None:
    print(f"{'':24}{'the SDK':>10}{'ask adds':>10}{'Instructor adds':>17}{'ratio':>7}")
    for lines in (3, 300):
        for vendor in ("openai", "anthropic", "gemini"):
            client = client_of(vendor, answer("chat" if vendor == "openai" else vendor, invoice(lines)))
            ours = partial(sl.ask, client, Invoice, model="m", messages=PROMPT)
            theirs = instructors_call(vendor, client)
            assert ours().parsed.model_dump() == theirs().model_dump()
            bare, own, other = (1000 * each for each in in_turns([bare_call(vendor, client), ours, theirs], CALLS))
            figures = (
                f"{bare:>7.2f} ms{own - bare:>7.2f} ms{other - bare:>14.2f} ms{(own - bare) / (other - bare):>7.2f}"
            )
            print(f"{f'{vendor}, {lines} lines':24}{figures}", flush=True)


if __name__ == "__main__":
    main()
