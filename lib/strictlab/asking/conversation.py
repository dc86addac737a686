"""One question to a model, over as many attempts as it takes. It does all but make the calls."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from typing import Any

from strictlab import limits
from strictlab.adapting.adaptation import Adaptation
from strictlab.asking.plans import Wishes, contract_of, plan_for
from strictlab.asking.records import LogLike, Recorder
from strictlab.errors import InputError
from strictlab.gates.recovery import Attempt, Recovery
from strictlab.intake.replies import read_replies
from strictlab.jsondata.values import Json, to_json
from strictlab.toolsets.adapting import Toolset
from strictlab.vendors import VENDORS, vendor_of
from strictlab.vendors.replies import Ending, Reply, Status
from strictlab.vendors.requests import Options


class Conversation:
    def __init__(
        self,
        client: Any,
        schema: Any,
        *,
        model: str,
        messages: str | Sequence[Any],
        max_attempts: int = 3,
        log: LogLike | None = None,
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
        self._offers_a_choice = bool(request.tools) and not request.must_call
        self._options = _checked(options, self._aliases(wire))
        self.method = attrgetter(self._api.method)(client)
        trusted = {"input": input, "facts": facts, "principal": principal}
        self.recovery = Recovery(self._contract, max_attempts, {**trusted, "sent_to": wire, "repair": repair})
        self._started = 0.0
        self._recorder = None
        if log is not None:
            private = {**trusted, "messages": messages, "system": system}
            self._recorder = Recorder(log, log_also, private, {"model": model, "sent_to": wire.sent_to})
        elif log_also:
            raise InputError("log_also needs a log.")

    def _aliases(self, wire: Adaptation | Toolset) -> dict[str, str]:
        if isinstance(wire, Toolset):
            return {each.name: each.sent_as for each in reversed(wire.members)}
        own_name, sent_as = self._contract.tool, self._request.must_call
        return {own_name: sent_as} if isinstance(own_name, str) and sent_as else {}

    @contextmanager
    def attempt(self) -> Iterator[Options]:
        """Gives the arguments of the next call. An error of the SDK's passes through, with our diagnosis on it."""
        if self.recovery.attempts:
            correction = _correction(self.recovery.attempts[-1])
            # The vendor keeps a conversation's turns itself.
            turns = correction[-1:] if self._options.get("conversation") else self._request.turns + correction
            self._request = replace(self._request, messages=turns)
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
        try:
            replies = [self._as_meant(reply) for reply in read_replies(response)]
        except InputError as error:
            replies = [Reply(ending=Ending.ERROR, detail=f"Its response cannot be read. {error.reason}")]
        self._record(replies)
        self.recovery.judge(replies, response)

    def _as_meant(self, reply: Reply) -> Reply:
        """The contract knows its tool by its own name. A call to one of the caller's other tools is no answer."""
        if reply.tool is None or self._offers_a_choice:
            return reply
        if reply.tool == self._request.must_call:
            return replace(reply, tool=self._contract.tool) if isinstance(self._contract.tool, str) else reply
        return replace(reply, ending=Ending.OTHER_CALL, detail=reply.tool)

    def _record(self, replies: list[Reply]) -> None:
        if self._recorder is None:
            return
        if self._offers_a_choice:
            # In a record, nothing else would show that a finished text was no call.
            replies = [
                each if each.tool or each.status != Status.OK else replace(each, ending=Ending.NO_ANSWER)
                for each in replies
            ]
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
            pointer = found[0].pointer
            place = "" if pointer is None else f" At {pointer or 'the root'} of the schema that was sent."
            error.add_note(f"Strictlab: {found[0].message}{place} {found[0].fix}")


def _checked(options: Options, aliases: dict[str, str]) -> Options:
    for name in ("n", "candidate_count"):
        if options.get(name) not in (None, 1):
            raise InputError(f"ask judges one answer at a time, so {name} must be 1.", "Use max_attempts.")
    choices = {name: _renamed(options[name], aliases) for name in ("tool_choice", "tool_config") if name in options}
    return options | choices


def _renamed(choice: Json, aliases: dict[str, str], *, is_name: bool = False) -> Json:
    """A choice of tools, with each under the name that it is sent as."""
    if isinstance(choice, dict):
        return {key: _renamed(item, aliases, is_name="name" in key.lower()) for key, item in choice.items()}
    if isinstance(choice, list):
        return [_renamed(item, aliases, is_name=is_name) for item in choice]
    return aliases.get(choice, choice) if is_name and isinstance(choice, str) else choice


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
    answer = {"role": "user", "content": feedback}
    return [{"role": "assistant", "content": said}, answer] if said.strip() else [answer]
