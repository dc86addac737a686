"""What every vendor's reply comes down to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import groupby
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.jsondata.values import Json, to_json


class Status(StrEnum):
    OK = "ok"
    REFUSED = "refused"
    INCOMPLETE = "incomplete"
    PROVIDER_ERROR = "provider_error"


class Ending(StrEnum):
    """Why a reply ended, in terms that all vendors share."""

    FINISHED = "finished"
    REFUSAL = "refusal"
    FILTERED = "content_filter"
    TOKEN_LIMIT = "token_limit"
    UNFINISHED = "unfinished"
    BAD_OUTPUT = "bad_output"
    NO_ANSWER = "no_answer"
    OTHER_CALL = "other_call"
    ERROR = "provider_error"
    UNKNOWN = "unknown_stop_reason"


_STATUS = {
    Ending.FINISHED: Status.OK,
    Ending.REFUSAL: Status.REFUSED,
    Ending.FILTERED: Status.REFUSED,
    Ending.TOKEN_LIMIT: Status.INCOMPLETE,
    Ending.UNFINISHED: Status.INCOMPLETE,
    Ending.OTHER_CALL: Status.INCOMPLETE,
}


class Call(NamedTuple):
    name: str | None
    arguments: Json
    id: Json = None
    namespace: str | None = None

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}" if self.namespace else self.name or ""


@dataclass(frozen=True)
class Reply:
    """One answer or one tool call. `stop_reason` and `detail` are in the vendor's own words.

    Unless `ending` names a failure, the stop reason decides how the reply ended.
    """

    text: str = ""
    ending: Ending = Ending.FINISHED
    stop_reason: str | None = None
    detail: str = ""
    format: str | None = None
    """Such as "Chat Completions". Many hosts copy a format, so it does not say who sent the reply."""
    model: str | None = None
    id: str | None = None
    tool: str | None = None
    call_id: str | None = None
    """What the call's result must be sent back under. Some hosts give none."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"A reply's text must be text, not {type(self.text).__name__}.", 'Give "" for none.')
        for name in ("stop_reason", "detail", "model", "tool"):
            value = getattr(self, name)
            if value is not None and not isinstance(value, str):
                raise InputError(f"A reply's {name} must be text, not {type(value).__name__}.")
        try:
            ending = Ending(self.ending)
        except ValueError:
            raise InputError(f"A reply has no ending {self.ending!r}.", "Give it as stop_reason instead.") from None
        if ending is Ending.FINISHED and self.stop_reason is not None:
            ending = _endings_in_lower_case().get(self.stop_reason.strip().lower(), Ending.UNKNOWN)
        object.__setattr__(self, "ending", ending)

    @property
    def status(self) -> Status:
        return _STATUS.get(self.ending, Status.PROVIDER_ERROR)

    def holding(self, text: str, calls: Iterable[Call]) -> list["Reply"]:
        """One reply for each tool call. Text beside a call is commentary, not the answer."""
        called = [
            replace(self, tool=call.full_name, text=text_of(call.arguments), call_id=text_of(call.id) or None)
            for call in calls
        ]
        return called or [replace(self, text=text)]


def text_of(arguments: Json) -> str:
    """Hosts send a call's arguments as JSON text or as a value."""
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else to_json(arguments)


def final_text(pieces: Iterable[str | None]) -> str:
    """The last unbroken run of text. None marks the use of a server's tool, which earlier text only narrates."""
    runs = [list(run) for is_break, run in groupby(pieces, lambda piece: piece is None) if not is_break]
    return "".join(filter(None, runs[-1])) if runs else ""


@cache
def _endings_in_lower_case() -> dict[str, Ending]:
    # Imported late, because the vendors' tables are made of this module's types.
    from strictlab.vendors import ENDINGS

    # Our own names count too, so that a log can record any failure.
    own = {ending.value: ending for ending in Ending if ending is not Ending.FINISHED}
    return own | {reason.lower(): ending for reason, ending in ENDINGS.items() if reason}


def endings(table: Mapping[Ending, str]) -> dict[str | None, Ending]:
    """A missing stop reason means that the reply had not ended."""
    by_reason: dict[str | None, Ending] = {None: Ending.UNFINISHED}
    return by_reason | {reason: ending for ending, reasons in table.items() for reason in reasons.split()}


def failure(error: Json, known: Mapping[str | None, Ending]) -> Reply:
    """The reply for an error object, whose code can still name a block or a bad output."""
    if not isinstance(error, dict):
        return Reply(ending=Ending.ERROR, detail=str(error))
    code = next((str(error[key]) for key in ("status", "code", "type") if error.get(key)), "error")
    ending = known.get(code)
    ending = ending if ending in (Ending.FILTERED, Ending.BAD_OUTPUT) else Ending.ERROR
    return Reply(ending=ending, stop_reason=code, detail=str(error.get("message") or ""))


def listed(holder: Json, key: str) -> list[Json]:
    """SDK dumps write null where the wire leaves a list out."""
    return list(holder.get(key) or []) if holder else []
