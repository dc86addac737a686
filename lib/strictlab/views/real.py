"""A real model on the Decode page: its answers in each column, live or recorded, and what the gates make of them."""

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from strictlab import limits
from strictlab.decoding.grammar import EngineStopped, Masker, Whitespace
from strictlab.decoding.guide import guide_to
from strictlab.decoding.modes import DecodeMode, Decoder
from strictlab.decoding.real import RealModel
from strictlab.decoding.sampler import Finish, Sampling, Trace
from strictlab.decoding.vocabulary import embedded
from strictlab.gates.report import Report
from strictlab.jsondata.values import Json
from strictlab.schema.document import load
from strictlab.vendors.replies import Reply
from strictlab.views.decode import Setup, steps_of
from strictlab.views.source import Source
from strictlab.workshop.sample_files import Sample
from strictlab.workshop.workspace import Workspace


class ColumnPlan(NamedTuple):
    """One column, as the model's process takes it."""

    setup: Setup
    schema: Json
    guide: str


class RealAnswer(NamedTuple):
    setup: Setup
    text: str
    finish: str
    message: str
    steps: list[Json]
    forced: int = 0

    @property
    def reply(self) -> Reply:
        return Trace(self.text, (), Finish(self.finish), self.message).reply


class RealRun(NamedTuple):
    model: str
    prompt: str
    guide: str
    answers: list[RealAnswer]
    date: str = ""
    command: str = ""
    """A recording has these two."""


def plans_for(source: Source, setups: tuple[Setup, ...]) -> list[ColumnPlan]:
    """A worker's job, so that a schema which takes for ever meets a worker's deadline, and never the model."""
    subject, plans = source.subject(), []
    for setup in setups:
        document = load(subject.adapted(setup.target).schema) if setup.target else subject.document
        if grammar := Decoder(document, setup.mode).grammar:
            with suppress(EngineStopped):
                Masker(grammar, embedded()).mask()
        plans.append(ColumnPlan(setup, document.written(), guide_to(document)))
    return plans


def sampling_for(workspace: Workspace) -> Sampling:
    return Sampling(min(workspace.max_tokens, limits.REAL_TOKENS.maximum), workspace.temperature, workspace.seed)


def run_model(
    model: RealModel,
    plans: list[ColumnPlan],
    prompt: str,
    sampling: Sampling,
    forced: dict[Setup, Sequence[str]],
    on_token: Callable[[], None],
) -> RealRun:
    """`forced` has a column's first tokens, each as its bytes in Latin-1."""
    vocabulary, answers = model.vocabulary, []
    for setup, schema, guide in plans:
        tokens = vocabulary.spelt_as(forced.get(setup, ()))
        grammar = Decoder(load(schema), setup.mode, None, Whitespace.FLEXIBLE).grammar
        trace = model.answer(prompt, guide, grammar, replace(sampling, forced=tokens), on_token=on_token)
        answers.append(
            RealAnswer(setup, trace.text, trace.finish, trace.message, steps_of(trace, vocabulary), len(tokens))
        )
    return RealRun(model.name, prompt, plans[-1].guide, answers)


def reports_for(source: Source, rules: str, replies: tuple[tuple[str | None, Reply], ...]) -> list[Report]:
    """Each reply comes after the target whose shape it has."""
    contract, reports = source.contract(rules), []
    for target, reply in replies:
        wire = source.subject().adapted(target) if target else None
        reports.append(contract.run(reply, sent_to=wire, **contract.rules.example))
    return reports


def fingerprint(workspace: Workspace) -> str:
    """All that a recording depends on, so that none is shown for a schema or a prompt that it was not made with."""
    return f"{zlib.crc32(json.dumps([workspace.schema, workspace.prompt]).encode()):08x}"


def recorded_run(sample: Sample, workspace: Workspace) -> RealRun | None:
    """Of those for this schema and prompt, one with the same target and token limit, if there is one."""
    made = [each for each in sample.recordings.values() if each.get("for") == fingerprint(workspace)]
    settings = [workspace.decode_target, workspace.max_tokens]
    entry = max(made, key=lambda each: each["settings"] == settings, default=None)
    if entry is None:
        return None
    answers = [RealAnswer(Setup(DecodeMode(mode), target), *rest) for (mode, target), *rest in entry["answers"]]
    return RealRun(entry["model"], workspace.prompt, entry["guide"], answers, entry["date"], entry["command"])
