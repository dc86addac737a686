"""What decoding did to an intent: its gate verdict, and how its value differs from what was meant."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from strictlab.adapting.adaptation import Adaptation
from strictlab.decoding.causes import Causes
from strictlab.decoding.intent import read_intent, why_unclear
from strictlab.decoding.modes import DecodeMode, Decoder
from strictlab.decoding.sampler import Finish, Sampling, Trace
from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate, Report
from strictlab.intake.records import Record
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, identity, show
from strictlab.logs.stages import UNREADABLE

CHANGED = "passed, but its value was changed"


@dataclass(frozen=True)
class Difference:
    kind: str
    """changed, dropped or invented."""
    pointer: str
    wanted: str
    got: str
    cause: str = ""
    step: int | None = None
    """The index of the step at which it happened."""

    @property
    def summary(self) -> str:
        return f"{self.pointer or 'The value'} was {self.kind}"


@dataclass(frozen=True)
class Lane:
    trace: Trace
    report: Report
    differences: tuple[Difference, ...]

    @property
    def outcome(self) -> str:
        return self.report.stopped_at or (CHANGED if self.differences else "passed")


def run_lane(
    contract: Contract, decoder: Decoder, intent: str, sampling: Sampling, context: Mapping[str, Json]
) -> Lane:
    trace = decoder.run(intent, sampling)
    report = contract.run(trace.reply, sent_to=decoder.wire, **context)
    found: tuple[Difference, ...] = ()
    if trace.finish is Finish.STOP and decoder.mode is not DecodeMode.PROMPT:
        found = _explained_differences(contract, decoder, intent, trace)
    return Lane(trace, report, found)


def _explained_differences(contract: Contract, decoder: Decoder, intent: str, trace: Trace) -> tuple[Difference, ...]:
    meant = read_intent(intent).value
    unclear = why_unclear(intent, meant)
    got = written = read_intent(trace.text).value
    try:
        if decoder.wire:
            got, meant = decoder.wire.restore(written), _after_a_round_trip(decoder.wire, meant)
        found = list(differences(meant, got))
    except InputError:
        found = [Difference("changed", "", show(meant), show(got))]
    if not found:
        return ()
    if unclear:
        first_refusal = next((index for index, step in enumerate(trace.steps) if step.refusal), None)
        return tuple(replace(each, cause=unclear, step=first_refusal) for each in found)
    is_valid = decoder.mode is DecodeMode.STRICT and contract.document.validator.is_valid(meant)
    causes, explained = Causes(decoder, trace.steps, meant, written, is_valid), []
    for each in found:
        step, cause = causes.of(each.kind, each.pointer)
        explained.append(replace(each, cause=cause, step=step))
    return tuple(explained)


def _after_a_round_trip(wire: Adaptation, value: Json) -> Json:
    """Where the schema says `default: null`, a null for an absent field is no invention."""
    try:
        return wire.restore(wire.encode(value))
    except InputError:
        return value


def differences(wanted: Json, got: Json, pointer: str = "") -> Iterator[Difference]:
    if isinstance(wanted, list) and isinstance(got, list):
        wanted, got = dict(enumerate(wanted)), dict(enumerate(got))
    elif not isinstance(wanted, dict) or not isinstance(got, dict):
        if identity(wanted) != identity(got):
            yield Difference("changed", pointer, show(wanted), show(got))
        return
    for key in wanted | got:
        at = pointers.child(pointer, key)
        if key not in got:
            yield Difference("dropped", at, show(wanted[key]), "")
        elif key not in wanted:
            yield Difference("invented", at, "", show(got[key]))
        else:
            yield from differences(wanted[key], got[key], at)


def replay(contract: Contract, decoder: Decoder, records: Iterable[Record], sampling: Sampling) -> Counter[str]:
    """Count the outcomes, with each record's output as an intent. No grammar undoes a refusal."""
    counts = Counter[str]()
    for record in records:
        if record.fault is not None:
            counts[UNREADABLE] += 1
        elif contract.run(record.reply).stopped_at is Gate.RESPONSE:
            counts[Gate.RESPONSE] += 1
        else:
            context = {"input": record.input, "facts": record.facts, "principal": record.principal}
            counts[run_lane(contract, decoder, record.text, sampling, context).outcome] += 1
    return counts
