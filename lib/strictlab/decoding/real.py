"""A real causal model, through transformers. Only the `model` extra installs what this needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strictlab import limits
from strictlab.decoding.grammar import Grammar
from strictlab.decoding.sampler import Sampling, Trace, sample
from strictlab.decoding.vocabulary import END_TEXT, Vocabulary
from strictlab.errors import InputError
from strictlab.jsondata.values import clip

_REMEMBERED_STEPS = 400


class ModelVocabulary(Vocabulary):
    """A model's own tokens, under its own ids."""

    def __init__(self, tokenizer: Any, eos_token_id: int) -> None:
        from llguidance.hf import from_tokenizer

        self.engine = from_tokenizer(tokenizer, eos_token=eos_token_id)
        self.eos_token_id = eos_token_id
        self.tokens = [self.engine.decode_bytes([token]) for token in range(self.engine.vocab_size)]
        self.tokens[eos_token_id] = END_TEXT.encode()
        self.special_token_ids = [token for token in range(len(self.tokens)) if self.engine.is_special_token(token)]
        special = set(self.special_token_ids)
        self.ids = {data: token for token, data in enumerate(self.tokens) if token not in special}


class RealModel:
    """One loaded model. It answers one prompt at a time."""

    def __init__(self, name: str) -> None:
        """`name` is a model on the Hugging Face hub, or a folder. Code that comes with a model is never run."""
        try:
            from transformers import AutoModelForCausalLM, AutoTokenizer, logging
        except ImportError:
            raise InputError("A real model needs torch and transformers.", "Run: pip install '.[model]'") from None
        logging.disable_progress_bar()
        self.name = name
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._network: Any = AutoModelForCausalLM.from_pretrained(name, dtype="float32", trust_remote_code=False)
            ends = self._network.generation_config.eos_token_id
            self._ends = [self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
            self._ends = [token for token in dict.fromkeys(self._ends) if token is not None]
            self.vocabulary = ModelVocabulary(self._tokenizer, self._ends[0])
        except (OSError, ValueError, IndexError) as error:
            raise InputError(f"The model {name} cannot be loaded. {clip(' '.join(str(error).split()), 300)}") from None
        self._room: int = getattr(self._network.config, "max_position_embeddings", 2_048)
        self._cache: Any = None
        self._cached: list[int] = []
        # The three modes agree for as long as no mask bites, and a forced token keeps all that came before it.
        self.logits = lru_cache(_REMEMBERED_STEPS)(self._forward)

    def answer(
        self,
        prompt: str,
        guide: str,
        grammar: Grammar | None,
        sampling: Sampling,
        examples: Sequence[tuple[str, str]] = (),
        on_token: Callable[[], None] = lambda: None,
    ) -> Trace:
        """`guide` is what the model is told of the schema, and `examples` are earlier prompts with their answers."""
        limits.PROMPT_SIZE.enforce(len(prompt))
        first, *others = [*chain.from_iterable(examples), prompt]
        # A tokenizer refuses half of a surrogate pair.
        turns = [text.encode(errors="replace").decode() for text in (f"{guide}\n\n{first}", *others)]
        prompted = _Prompted(self.logits, self._tokens_of(turns, sampling.max_tokens), on_token)
        return sample(prompted, self.vocabulary, grammar, sampling)

    def _tokens_of(self, turns: Sequence[str], max_tokens: int) -> tuple[int, ...]:
        """The turns are the user's and the model's, one after the other. Not every template has a system role."""
        if self._tokenizer.chat_template:
            chat = [{"role": role, "content": text} for role, text in zip(cycle(["user", "assistant"]), turns)]
            text = self._tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        else:
            text = "".join(turn + gap for turn, gap in zip(turns, cycle(["\nJSON:\n", "\n\n"])))
        start = self._tokenizer(text, add_special_tokens=not self._tokenizer.chat_template)["input_ids"]
        if len(start) + max_tokens > self._room:
            reason = f"The prompt has {len(start):,} tokens, and {self.name} takes {self._room:,} with its answer."
            raise InputError(reason, "Shorten the prompt or the schema, or lower the token limit.")
        return tuple(start)

    def _forward(self, tokens: tuple[int, ...]) -> NDArray[np.float32]:
        import torch

        shared = self._keep_what_is_shared(tokens)
        # Until the step has ended, the cache cannot be trusted.
        self._cached = []
        with torch.inference_mode():
            result = self._network(torch.tensor([tokens[shared:]]), cache=self._cache, use_cache=True)
        self._cache, self._cached = result.cache, list(tokens)
        # A network can have spare outputs that are no tokens, and several tokens that end a turn.
        logits = np.full(len(self.vocabulary), -np.inf, np.float32)
        given = result.logits[0, -1, : len(logits)].numpy()
        logits[: len(given)] = given
        ending = np.logaddexp.reduce(logits[self._ends])
        logits[self._ends], logits[self._ends[0]] = -np.inf, ending
        return logits

    def _keep_what_is_shared(self, tokens: tuple[int, ...]) -> int:
        """Cuts the attention cache back to the tokens that these start with, and gives their number."""
        pairs = enumerate(zip(self._cached, tokens[:-1], strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(self._cached), len(tokens) - 1))
        if shared < len(self._cached):
            # A sliding window has let its oldest tokens go, so it cannot be wound back.
            if shared and not any(self._cache.is_sliding) and self._cache.is_croppable:
                self._cache.crop(shared - len(self._cached))
            else:
                shared = 0
        if not shared:
            self._cache = None
        return shared


@dataclass(frozen=True)
class _Prompted:
    """A model with its prompt, as the sampler takes it."""

    logits: Callable[[tuple[int, ...]], NDArray[np.float32]]
    start: tuple[int, ...]
    on_token: Callable[[], None]

    def scores(self, tokens: Sequence[int]) -> NDArray[np.float64]:
        self.on_token()
        return self.logits((*self.start, *tokens)).astype(np.float64)


@lru_cache(maxsize=1)
def load_model(name: str) -> RealModel:
    return RealModel(name)
