"""The Decode page: one intent in several columns, a prefix check, and a replay of many outputs."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from io import StringIO
from itertools import islice
from typing import NamedTuple

from strictlab.decoding.grammar import Whitespace
from strictlab.decoding.intent import read_intent
from strictlab.decoding.lanes import Difference, Lane, replay, run_lane
from strictlab.decoding.modes import DecodeMode, Decoder
from strictlab.decoding.prefix import PrefixCheck, check_prefix, check_vendor_prefix
from strictlab.decoding.reasons import ABOUT_CONTENT
from strictlab.decoding.sampler import Finish, Sampling, Trace
from strictlab.decoding.vocabulary import Vocabulary, embedded
from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract
from strictlab.jsondata.spans import Span, nearest_span, spans
from strictlab.jsondata.values import Json, to_json
from strictlab.logs.batch import LogOptions, open_log
from strictlab.views.marks import MAX_MARKS, Mark, Marker
from strictlab.views.source import Source

MAX_REPLAYED = 40
MAX_STEPS_SHOWN = 1_500


class Setup(NamedTuple):
    """How one column decodes. Only strict mode has a target."""

    mode: DecodeMode
    target: str | None = None


def three_modes(target: str | None) -> tuple[Setup, ...]:
    return tuple(Setup(mode, target if mode is DecodeMode.STRICT else None) for mode in DecodeMode)


@dataclass(frozen=True)
class Settings:
    setups: tuple[Setup, ...]
    whitespace: str
    max_tokens: int
    temperature: float
    seed: int

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.max_tokens, self.temperature, self.seed)


@lru_cache(maxsize=8)
def _decoder(source: Source, setup: Setup, whitespace: str) -> Decoder:
    """Kept, since the intent changes far more often than the schema."""
    subject = source.subject()
    wire = subject.adapted(setup.target) if setup.target else None
    return Decoder(subject.document, setup.mode, wire, Whitespace(whitespace))


@dataclass(frozen=True)
class Column:
    setup: Setup
    lane: Lane | None
    """Without its steps. It is None when the schema cannot be adapted for the target, and `fault` says why."""
    tokens: int = 0
    fault: str = ""


@dataclass(frozen=True)
class DecodeView:
    columns: list[Column]
    steps: list[Json]
    """Those of the chosen column, in the form that the browser takes."""
    forced: int
    marks: list[Mark]
    """What the chosen column changed, in the intent."""
    uses_example: bool
    caveat: str


def decode_view(
    source: Source, rules: str, intent: str, settings: Settings, chosen: Setup, forced: tuple[str, ...] = ()
) -> DecodeView:
    contract = source.contract(rules)
    columns, steps, forced_count, marks = [], list[Json](), 0, list[Mark]()
    for setup in settings.setups:
        try:
            decoder = _decoder(source, setup, settings.whitespace)
        except CannotAdapt as error:
            columns.append(Column(setup, None, fault=str(error)))
            continue
        lane, taken = _run(contract, decoder, intent, settings.sampling, forced if setup == chosen else ())
        if setup == chosen:
            steps, forced_count, marks = steps_of(lane.trace, embedded()), taken, _marks(intent, lane.differences)
        columns.append(Column(setup, replace(lane, trace=replace(lane.trace, steps=())), len(lane.trace.steps)))
    return DecodeView(columns, steps, forced_count, marks, bool(contract.rules.example), contract.document.caveat)


def _run(
    contract: Contract, decoder: Decoder, intent: str, sampling: Sampling, forced: tuple[str, ...]
) -> tuple[Lane, int]:
    """The result, and how many of its tokens were forced."""
    example = contract.rules.example
    if tokens := embedded().spelt_as(forced):
        # The schema may have changed since these tokens were forced.
        with suppress(InputError):
            return run_lane(contract, decoder, intent, replace(sampling, forced=tokens), example), len(tokens)
    return run_lane(contract, decoder, intent, sampling, example), 0


def steps_of(trace: Trace, vocabulary: Vocabulary) -> list[Json]:
    spelt = vocabulary.spelling
    return [
        {
            "text": step.text,
            "bytes": spelt(step.token),
            "removed": step.removed,
            "allowed": step.allowed,
            "refusal": step.refusal,
            "telling": step.refusal_code in ABOUT_CONTENT,
            "refused": None if step.refused is None else spelt(step.refused),
            "candidates": [(c.text, c.before, c.after, c.allowed, spelt(c.token)) for c in step.candidates],
        }
        for step in trace.steps[:MAX_STEPS_SHOWN]
    ]


def _marks(intent: str, differences: tuple[Difference, ...]) -> list[Mark]:
    """A field that was invented is marked on the value that it was put into."""
    if not differences or not intent.strip():
        return []
    meant, marker = read_intent(intent), Marker(intent)
    text = intent[meant.start : meant.end]
    whole = Span(0, 0, len(text))
    found = {"": whole} if isinstance(meant.value, str) else {"": whole} | spans(text)
    marks = []
    for each in differences[:MAX_MARKS]:
        span = nearest_span(found, each.pointer)
        moved = Span(meant.start + span.key, meant.start + span.start, meant.start + span.end)
        message = f"{each.summary}: {each.got}." if each.got else f"{each.summary}."
        marks.append(marker.over(moved, "warn", f"{message} {each.cause}"))
    return marks


def for_gates(trace: Trace) -> tuple[str, str]:
    """The output, and how to read it. Only a reply can carry the news that a decode did not finish."""
    if trace.finish is Finish.STOP:
        return trace.text, "text"
    if trace.finish is not Finish.LENGTH:
        return to_json({"error": {"type": trace.finish, "message": trace.message}}, indent=2), "reply"
    choice = {"finish_reason": "length", "message": {"role": "assistant", "content": trace.text}}
    return to_json({"object": "chat.completion", "choices": [choice]}, indent=2), "reply"


def prefix_view(source: Source, target: str | None, text: str) -> PrefixCheck:
    subject = source.subject()
    if target:
        return check_vendor_prefix(subject.document, subject.adapted(target), text)
    return check_prefix(subject.document, text)


@dataclass(frozen=True)
class ReplayView:
    counts: list[Counter[str]]
    """The outcomes in each column. It is empty where the schema cannot be adapted."""
    records: int
    with_example: int


def replay_view(source: Source, rules: str, log: str, options: LogOptions, settings: Settings) -> ReplayView:
    contract = source.contract(rules)
    records = list(islice(open_log(contract, StringIO(log, newline=""), options).records, MAX_REPLAYED))
    counts = [Counter[str]() for _ in settings.setups]
    for setup, outcomes in zip(settings.setups, counts, strict=True):
        with suppress(CannotAdapt):
            outcomes.update(replay(contract, _decoder(source, setup, settings.whitespace), records, settings.sampling))
    return ReplayView(counts, len(records), sum(record.uses_example for record in records))
