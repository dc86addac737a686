"""The decoding loop: score, mask, renormalise, pick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from strictlab import limits
from strictlab.decoding.grammar import EngineStopped, Grammar, Masker
from strictlab.decoding.reasons import RefusalCode
from strictlab.decoding.refusals import Refusals
from strictlab.decoding.scripted import Model
from strictlab.decoding.vocabulary import Vocabulary
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.vendors.replies import Ending, Reply

TOP = 5
MAX_EXPLAINED = 16
Vector = NDArray[np.float64]


class Finish(StrEnum):
    STOP = "stop"
    LENGTH = "length"
    DEAD_END = "dead_end"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Candidate:
    token: int
    text: str
    before: float
    after: float
    allowed: bool


@dataclass(frozen=True, slots=True)
class Step:
    """`before` and `after` are the chosen token's probability on either side of the mask, at temperature 1."""

    token: int
    text: str
    before: float
    after: float
    removed: float
    """The probability that the mask took away."""
    allowed: int
    candidates: tuple[Candidate, ...]
    refusal: str
    """Why the model could not have its way, if its favourite token was refused."""
    refusal_code: RefusalCode | None = None
    refused: int | None = None
    """The token that `refusal` is about: the favourite, or a later choice that was refused for more than its layout."""
    place: str = ""
    """Where the output left the model's favourite, as a pointer. For a refusal about keys, it is the object's."""
    keys_before: int = 0
    """For a refusal about keys, how many the object had by then."""


@dataclass(frozen=True)
class Trace:
    """With a target, `text` is in that target's wire shape."""

    text: str
    steps: tuple[Step, ...]
    finish: Finish
    message: str = ""
    unenforced: tuple[str, ...] = ()

    @property
    def reply(self) -> Reply:
        """The trace as a vendor would return it, for the gates."""
        endings = {Finish.STOP: Ending.FINISHED, Finish.LENGTH: Ending.TOKEN_LIMIT}
        return Reply(self.text, endings.get(self.finish, Ending.ERROR), self.finish.value, self.message)


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 512
    temperature: float = 0
    seed: int = 0
    forced: Sequence[int] = ()
    """The first tokens, when they are not the model's to choose."""

    def __post_init__(self) -> None:
        limits.DECODE_TOKENS.enforce(self.max_tokens)
        if self.max_tokens < 1 or self.seed < 0 or not 0 <= self.temperature <= 100:
            raise InputError("max_tokens must be at least 1, seed at least 0, and temperature from 0 to 100.")


def softmax(logits: Vector) -> Vector:
    weights: Vector = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def apply_mask(logits: Vector, allowed: NDArray[np.bool_]) -> Vector:
    """A masked token gets exactly 0, and the others are renormalised."""
    probabilities = np.zeros(len(logits))
    probabilities[allowed] = softmax(logits[allowed])
    return probabilities


def sample(model: Model, vocabulary: Vocabulary, grammar: Grammar | None, sampling: Sampling) -> Trace:
    run = _Run(model, vocabulary, sampling)
    finish, message, unenforced = Finish.LENGTH, "", grammar.unenforced if grammar else ()
    try:
        if grammar:
            run.masker = Masker(grammar, vocabulary)
            run.refusals = Refusals(grammar, run.masker)
            unenforced += tuple(run.masker.warnings)
        for _ in range(sampling.max_tokens):
            if run.step() == vocabulary.eos_token_id:
                finish = Finish.STOP
                break
    except EngineStopped as stop:
        finish, message = Finish.DEAD_END if stop.is_dead_end else Finish.ERROR, stop.message
    text = b"".join(vocabulary.tokens[token] for token in run.tokens).decode(errors="ignore")
    return Trace(text, tuple(run.steps), finish, message, unenforced)


class _Run:
    def __init__(self, model: Model, vocabulary: Vocabulary, sampling: Sampling) -> None:
        self.model = model
        self.vocabulary = vocabulary
        self.sampling = sampling
        self.random = np.random.default_rng(sampling.seed)
        self.masker: Masker | None = None
        self.refusals: Refusals | None = None
        self.tokens: list[int] = []
        self.steps: list[Step] = []

    def step(self) -> int:
        logits = self.model.scores(self.tokens)
        allowed = self.masker.mask() if self.masker else np.ones(len(logits), np.bool_)
        ids = np.flatnonzero(allowed)
        if not len(ids):
            raise EngineStopped("No token can continue this text.", is_dead_end=True)
        before, after = softmax(logits), apply_mask(logits, allowed)
        token = self._pick(logits, ids)
        favourites, best_allowed = _top(logits), ids[_top(logits[ids])].tolist()
        texts, removed = self.vocabulary.texts, float(before[~allowed].sum())
        step = Step(token, texts[token], before.item(token), after.item(token), removed, len(ids), (), "")
        if self.refusals and not allowed[favourites[0]]:
            preferred = _preferred(logits, favourites[0], best_allowed[0])
            refused, (code, why, place, keys) = self.refusals.explain(preferred)
            step = replace(step, refusal=why, refusal_code=code, refused=refused, place=place, keys_before=keys)
            favourites.append(refused)
        elif self.refusals and token != favourites[0]:
            step = replace(step, place=pointers.join(self.refusals.position.path))
        shown = dict.fromkeys([*favourites, *best_allowed, token])
        candidates = [Candidate(i, texts[i], before.item(i), after.item(i), allowed.item(i)) for i in shown]
        self.steps.append(replace(step, candidates=tuple(candidates)))
        if token != self.vocabulary.eos_token_id:
            self.tokens.append(token)
            if self.masker and self.refusals:
                self.masker.consume(token)
                self.refusals.follow(self.vocabulary.tokens[token])
        return token

    def _pick(self, logits: Vector, ids: NDArray[np.intp]) -> int:
        temperature, forced, index = self.sampling.temperature, self.sampling.forced, len(self.steps)
        if temperature > 1e-6:
            token = int(self.random.choice(ids, p=softmax(logits[ids] / temperature)))
        else:
            token = int(ids[logits[ids].argmax()])
        if index >= len(forced):
            return token
        if forced[index] not in ids:
            raise InputError(f"The grammar does not allow token {forced[index]} at step {index + 1}.")
        return forced[index]


def _preferred(logits: Vector, favourite: int, taken: int) -> Iterator[int]:
    """The favourite, then the other tokens that the model liked better than the best one allowed."""
    yield favourite
    better = np.flatnonzero(logits > logits[taken])
    if len(better):
        yield from better[_top(logits[better], MAX_EXPLAINED)[1:]].tolist()


def _top(scores: Vector, most: int = TOP) -> list[int]:
    """Repeated argmax is quicker than a partition when most scores tie."""
    scores, found = scores.copy(), []
    for _ in range(min(most, len(scores))):
        found.append(int(scores.argmax()))
        scores[found[-1]] = -np.inf
    return found
