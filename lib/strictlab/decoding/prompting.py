"""Decode a real model's answer to a prompt, under the same masks as the scripted model's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strictlab import limits
from strictlab.decoding.grammar import Grammar
from strictlab.decoding.real import Answering, RealModel
from strictlab.decoding.sampler import Sampling, Trace, sample


@dataclass(frozen=True)
class Question:
    prompt: str
    guide: str
    """What the model is told of the schema. It is the same in every mode, so that only the mask differs."""
    examples: Sequence[tuple[str, str]] = ()
    """Earlier prompts, each with its answer."""

    @property
    def turns(self) -> list[str]:
        first, *others = [*(text for example in self.examples for text in example), self.prompt]
        # A tokenizer refuses half of a surrogate pair.
        return [text.encode(errors="replace").decode() for text in (f"{self.guide}\n\n{first}", *others)]


@dataclass
class _Watched:
    model: Answering
    on_token: Callable[[], None]

    def scores(self, tokens: Sequence[int]) -> NDArray[np.float64]:
        self.on_token()
        return self.model.scores(tokens)


def answer(
    model: RealModel,
    question: Question,
    grammar: Grammar | None,
    sampling: Sampling,
    on_token: Callable[[], None] = lambda: None,
) -> Trace:
    limits.PROMPT_SIZE.enforce(len(question.prompt))
    answering = model.answering(question.turns, sampling.max_tokens)
    return sample(_Watched(answering, on_token), model.vocabulary, grammar, sampling)
