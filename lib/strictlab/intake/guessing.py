"""Tell a model's own output from a vendor's reply, when the user has not said which a text is.

A model can write anything, so a text counts as a reply only if nothing in it could be meant for the schema.
What is neither plainly a reply nor plainly an output is not judged at all.
"""

from dataclasses import dataclass
from functools import lru_cache

from strictlab.errors import InputError
from strictlab.intake.columns import plain_name
from strictlab.intake.events import is_event_stream
from strictlab.intake.replies import is_stream_event, keys_sent_in, parts_of, read_replies
from strictlab.jsondata.syntax import THINK_BLOCK, fenced
from strictlab.jsondata.values import Json, show
from strictlab.vendors import FORMATS
from strictlab.vendors.replies import Reply, Status

_REPLY_SIGNS = frozenset(
    "choices candidates promptfeedback stopreason finishreason donereason refusal toolcalls functioncall "
    "error customid modelinput modeloutput messagestart contentblockstart contentblockdelta messagestop".split()
)
_RECORD_SIGNS = frozenset(["output", "response", "completion", "principal"])
_TAGS = frozenset(["object", "type", "eventtype", "steps", "role", "chunk", "request", "jsonrpc"])
"""Ordinary words, which show a reply only by their values."""
_UNREADABLE_REPLY = "This looks like a vendor's reply that cannot be read"
_SAY_WHICH = "Say which it is, in the menu under it or with --as outputs or --as replies."
_SAY_IF_RECORDS = "Say which it is, in the menu under a log or with --as outputs or --as records."


@dataclass(frozen=True)
class OutputForm:
    """What the schema expects of one output."""

    kinds: frozenset[str] = frozenset(["object"])
    fields: frozenset[str] = frozenset()
    """The keys that it names, at its root or in the items of a root array."""
    is_map: bool = False
    """Whether it also describes the keys that it does not name."""


class MayBeRecord(InputError):
    """A model could write a record, and so name its own principal."""


def replies_if_any(text: str, form: OutputForm) -> list[Reply] | None:
    """The replies in a whole vendor reply, or None for a model's own text. Raises InputError when in doubt."""
    if is_event_stream(text):
        return _read(text)
    parts = parts_of(text)
    if not parts:
        # Safe repairs would take a wrapper off, and judge what is inside as the model's.
        _refuse_lookalikes(parts_of(_unwrapped(text)), form)
    if not any(_has_leads(tuple(part)) for part in parts):
        return None
    try:
        replies = read_replies(text)
    except InputError:
        _refuse_lookalikes(parts, form)
        return None
    is_signed = all(reply.model or (reply.stop_reason and reply.status is not Status.OK) for reply in replies)
    for part in parts:
        if keys := _doubtful_keys(part, form, is_signed):
            reason = f"This has the form of a vendor's reply, but its key {show(keys[0])} could be the model's own."
            raise InputError(reason, _SAY_WHICH)
    return replies


def among_outputs(text: str, form: OutputForm) -> None:
    """Raises InputError unless an item in a log of outputs is plainly one."""
    if replies_if_any(text, form):
        raise InputError("This has the form of a vendor's reply, but the log's other items do not.", _SAY_WHICH)


def _unwrapped(text: str) -> str:
    if thought := THINK_BLOCK.match(text):
        text = text[thought.end() :]
    fence = fenced(text)
    return text[slice(*fence)] if fence else text


def _read(stream: str) -> list[Reply]:
    try:
        return read_replies(stream)
    except InputError as error:
        reason = f"This looks like a vendor's recorded stream that cannot be read. {error.reason}"
        raise InputError(reason, _SAY_WHICH, line=error.line) from None


@lru_cache(maxsize=64)
def _has_leads(keys: tuple[str, ...]) -> bool:
    """Most outputs have none, and so cost no more than this."""
    return not (_REPLY_SIGNS | _RECORD_SIGNS | _TAGS).isdisjoint(map(plain_name, keys))


def _doubtful_keys(part: dict[str, Json], form: OutputForm, is_signed: bool) -> list[str]:
    """Hosts add keys of their own to a reply, but they also sign it: it names its model, or says why it failed."""
    sent = keys_sent_in(part)
    # A signature proves nothing if the schema asks for every key of it.
    if is_signed and not part.keys() <= form.fields:
        return [key for key in part if plain_name(key) not in sent and (key in form.fields or form.is_map)]
    return [key for key in part if plain_name(key) not in sent or key in form.fields]


def _has_a_replys_form(part: dict[str, Json]) -> bool:
    return is_stream_event(part) or any(each.is_body(part) for each in FORMATS)


def _refuse_lookalikes(parts: list[dict[str, Json]], form: OutputForm) -> None:
    for part in parts:
        unnamed = {key: value for key, value in part.items() if key not in form.fields}
        signs = {plain_name(key): key for key, value in unnamed.items() if isinstance(value, (str, list, dict))}
        if unnamed.get("role") == "assistant" or _has_a_replys_form(unnamed):
            raise InputError(f"{_UNREADABLE_REPLY}.", _SAY_WHICH)
        if found := signs.keys() & _RECORD_SIGNS:
            reason = f"This looks like a log record: it has {show(signs[min(found)])}, and the schema does not."
            raise MayBeRecord(reason, _SAY_IF_RECORDS)
        if found := signs.keys() & _REPLY_SIGNS:
            reason = f"{_UNREADABLE_REPLY}: it has {show(signs[min(found)])}, and the schema does not."
            raise InputError(reason, _SAY_WHICH)
