"""A log for a sample: each of its prompts, answered in each of the three modes.

The prompts and their expected values, in the files beside this one, were written and labelled by a language model.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from scripts.recording.common import SAMPLES, Recorder, resumed
from strictlab.decoding.modes import DecodeMode
from strictlab.jsondata.values import Json

_REFUND = (
    'Read the customer\'s message. If it names or implies a sum to pay back, the action is "refund" and the amount is '
    'that sum. Otherwise the action is "ask" and the amount is 0.\n\nMessage: '
)
_TICKET = (
    'Label the support ticket. "billing" is about payments, prices and invoices. "technical" is about the product not '
    'working. "other" is anything else. The evidence is a few words copied exactly from the ticket.\n\nTicket: '
)
# Without an example of each label, a small model calls every ticket billing.
_TICKET_EXAMPLES = [
    (_TICKET + "My last payment was taken a week early.", ("It is about a payment.", "billing", "payment was taken")),
    ("Ticket: Do you sell T-shirts with your logo?", ("It asks about T-shirts.", "other", None)),
    ("Ticket: The map freezes when I zoom in.", ("The map does not work.", "technical", "map freezes")),
]
ASKING: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "refund": (_REFUND, []),
    "ticket": (
        "Ticket: ",
        [
            (text, json.dumps(dict(zip(["reason", "label", "evidence"], values, strict=True))))
            for text, values in _TICKET_EXAMPLES
        ],
    ),
}
"""For each sample, what comes before an input, and the examples. Both were settled on other inputs than the log's."""


def record_log(recorder: Recorder, name: str) -> None:
    resumed(SAMPLES / name / "recorded_log.jsonl", _jobs(name), lambda job: _record(recorder, name, job))
    recorder.label(
        SAMPLES / name / "recorded.json", "log", dict(zip(["prompt", "examples"], ASKING[name], strict=True))
    )


def _jobs(name: str) -> Iterator[dict[str, Json]]:
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        for letter, mode in zip("pjs", DecodeMode, strict=True):
            yield {"id": f"{number}{letter}", "mode": mode.value, **json.loads(line)}


def _record(recorder: Recorder, name: str, job: dict[str, Json]) -> dict[str, Json]:
    schema = json.loads((SAMPLES / name / "schema.json").read_bytes())
    opening, examples = ASKING[name]
    trace = recorder.decode(schema, opening + job["input"], mode=DecodeMode(job["mode"]), examples=examples)
    first = {"id": job["id"], "mode": job["mode"], "output": trace.text, "finish_reason": trace.finish}
    return first | job | {"model": recorder.short_name}
