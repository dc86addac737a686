"""One question to a model, over as many attempts as it takes. It does all but make the calls."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from typing import Any

from strictlab import limits
from strictlab.asking.plans import Wishes, contract_of, plan_for
from strictlab.asking.records import LogLike, Recorder
from strictlab.errors import InputError
from strictlab.gates.recovery import Attempt, Recovery
from strictlab.intake.replies import read_replies
from strictlab.jsondata.values import Json, show, to_json
from strictlab.vendors import VENDORS, vendor_of
from strictlab.vendors.replies import Ending, Reply
from strictlab.vendors.requests import Options


class Conversation:
    def __init__(
        self,
        client: Any,
        schema: Any,
        *,
        model: str,
        messages: str | Sequence[Any],
        max_attempts: int,
        log: LogLike | None,
        log_also: Sequence[str] = (),
        system: Any = None,
        input: Any = None,
        facts: Any = None,
        principal: Any = None,
        repair: bool = False,
        target: str | None = None,
        api: str | None = None,
        keep_shape: bool = False,
        name: str | None = None,
        description: str | None = None,
        **options: Any,
    ) -> None:
        vendor = next((each for each in VENDORS if hasattr(client, each.sdk.sign)), None)
        if vendor is None:
            raise InputError(f"A {type(client).__name__} is not a client of openai, anthropic or google-genai.")
        if not isinstance(model, str) or not model or not isinstance(messages, str | list | tuple) or not messages:
            raise InputError("ask needs a model's name, and a prompt or a list of messages.")
        api = api or vendor.sdk.api_for(client, () if isinstance(messages, str) else messages, options)
        wishes = Wishes(target or vendor.sdk.target_for(client, model), api, keep_shape, name, description)
        self._contract = contract_of(schema)
        self._api, request, wire = plan_for(self._contract, wishes)
        if vendor_of(wire.target) is not vendor:
            raise InputError(f"The target {wire.target} is not for a client of {vendor.name}.")
        self._request = replace(request, messages=messages, model=model, system=system)
        self._options = options
        self.method = attrgetter(self._api.method)(client)
        trusted = {"input": input, "facts": facts, "principal": principal}
        self.recovery = Recovery(self._contract, max_attempts, {**trusted, "sent_to": wire, "repair": repair})
        self._recorder = None
        if log is not None:
            private = {**trusted, "messages": messages, "system": system}
            self._recorder = Recorder(log, log_also, private, {"model": model, "sent_to": wire.sent_to})
        elif log_also:
            raise InputError("log_also needs a log.")

    @contextmanager
    def attempt(self) -> Iterator[Options]:
        """Gives the arguments of the next call. An error of the SDK's passes through, with our diagnosis on it."""
        if self.recovery.attempts:
            self._request = replace(
                self._request, messages=self._request.turns + _correction(self.recovery.attempts[-1])
            )
        arguments = self._api.arguments(self._api.request(self._request), self._options)
        self._started = time.perf_counter()
        try:
            yield arguments
        except Exception as error:
            if not isinstance(error, InputError | TypeError):
                self._record([Reply(ending=Ending.ERROR)])
                self._diagnose(error)
            raise

    def hear(self, response: Any) -> None:
        replies = [self._as_meant(reply) for reply in read_replies(response)]
        self._record(replies)
        self.recovery.judge(replies, response)

    def _as_meant(self, reply: Reply) -> Reply:
        """The contract knows its tool by its own name. A call to one of the caller's other tools is no answer."""
        request = self._request
        if reply.tool is None or (request.tools and not request.must_call):
            return reply
        if reply.tool == request.must_call:
            return replace(reply, tool=self._contract.tool) if isinstance(self._contract.tool, str) else reply
        return replace(reply, ending=Ending.UNFINISHED, detail=f"The model called {show(reply.tool)}")

    def _record(self, replies: list[Reply]) -> None:
        if self._recorder:
            self._recorder.add(len(self.recovery.attempts) + 1, time.perf_counter() - self._started, replies)

    def _diagnose(self, error: Exception) -> None:
        # Imported late, since most programs never need it.
        from strictlab.explaining.diagnosing import explain

        if getattr(error, "status_code", getattr(error, "code", None)) not in (400, 422):
            return
        sent = self._api.request(replace(self._request, messages="", system=None))
        found = explain(str(error)[: limits.MESSAGE_SIZE.maximum], to_json(sent))
        if found[0].target is not None:
            vars(error)["diagnoses"] = found
            place = (
                "" if found[0].pointer is None else f" At {found[0].pointer or 'the root'} of the schema that was sent."
            )
            error.add_note(f"Strictlab: {found[0].message}{place} {found[0].fix}")


def _correction(attempt: Attempt) -> list[Json]:
    """Calls are repeated as text, which every API takes, with no need for their ids or the model's signed thoughts."""
    replies = [each for each in attempt.replies if isinstance(each, Reply)]
    if all(each.tool is None for each in replies) and isinstance(attempt.reply, Reply):
        said, feedback = attempt.reply.text, attempt.report.feedback
    else:
        said = "\n".join(f"I called {each.tool} with {each.text}" for each in replies)
        faults = [
            f"In call {number}: {each.feedback}" for number, each in enumerate(attempt.reports, 1) if each.feedback
        ]
        feedback = "\n".join([*faults, "No call was run. Make each of them again, as a tool call."])
    # A lone surrogate cannot be sent, and an empty turn is refused.
    said = said.encode(errors="replace").decode()
    return [*([{"role": "assistant", "content": said}] if said.strip() else []), {"role": "user", "content": feedback}]
