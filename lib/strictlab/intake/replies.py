"""Read vendor replies: response bodies, error bodies, streams and batch lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from io import StringIO
from itertools import pairwise

from strictlab.errors import InputError
from strictlab.intake.columns import plain_name
from strictlab.intake.events import (
    DONE,
    Recording,
    aws_events,
    decoded,
    has_aws_frames,
    is_event_stream,
    parse_at,
    server_sent_events,
)
from strictlab.intake.framing import Framing, items
from strictlab.intake.sdk_objects import as_plain
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, show
from strictlab.vendors import ANY_VENDOR, ENDINGS, ENVELOPES, FORMATS, STREAMS, VENDORS
from strictlab.vendors.replies import Ending, Reply, Status, failure
from strictlab.vendors.vendor import Envelope, Events, Format, Stream

_ERROR_KEYS = "error type request_id user_id object message param code"
_EVENT_KEYS = (
    "type event_type event_id request_id sequence_number index output_index content_index item_id delta message "
    "content_block item part step interaction name arguments text refusal code param logprobs"
)


def read_replies(source: object) -> list[Reply]:
    """One reply for each answer or tool call. Raises InputError for anything that no vendor sends.

    The source is an SDK's response or stream, a dict, a list or iterator of events, bytes or text.
    """
    contents = as_plain(source)
    if isinstance(contents, bytes):
        if has_aws_frames(contents):
            return _read_recording(aws_events(contents))
        contents = decoded(contents)
    if not isinstance(contents, str):
        return replies_in(contents)
    text = contents.lstrip("\ufeff")
    if is_event_stream(text):
        return _read_recording(server_sent_events(text))
    return replies_in(_value_of(text))


def replies_in(value: Json) -> list[Reply]:
    """The replies in a body or a batch line, or in a list of them or of events."""
    with _expecting_a_reply():
        if not isinstance(value, list) or not value:
            return _read(value)
        if any(map(is_stream_event, value)):
            return _read_recording(Recording(value))
        return [reply for item in value for reply in _read(item)]


def _value_of(text: str) -> Json:
    """Values one after another are read as a list."""
    try:
        return syntax.parse(text)
    except syntax.NotJson as error:
        if error.code != "two_values":
            raise
        return [parse_at(item, number) for number, item in items(text, StringIO(), Framing.SEQUENCE)]


def parts_of(text: str) -> list[dict[str, Json]]:
    """The objects that would be bodies, batch lines or events if the text were a reply in JSON."""
    try:
        value = _value_of(text.lstrip("\ufeff"))
    except syntax.NotJson:
        return []
    return [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, dict)]


def keys_sent_in(part: dict[str, Json]) -> frozenset[str]:
    """The plain names of the keys that a vendor puts in a part of this kind."""
    if known := _format_of_body(part) or _envelope_of(part):
        return _plain_names(known.keys)
    bodies, streams = (each.keys for each in FORMATS), (each.other_keys for each in STREAMS)
    return _plain_names(_EVENT_KEYS, _ERROR_KEYS, *bodies, *streams)


@cache
def _plain_names(*lists: str) -> frozenset[str]:
    return frozenset(map(plain_name, " ".join(lists).split()))


def is_stream_event(value: Json) -> bool:
    """Whether this is a piece of a reply. A whole Gemini body has the same form as its pieces."""
    if not isinstance(value, dict):
        return False
    try:
        with _expecting_a_reply():
            event = _unwrapped(value)
            if _format_of_event(event) is None:
                return False
            return _format_of_body(event) is None or event is not value or _read(event)[0].stop_reason is None
    except InputError:
        return False


def is_reply(value: Json) -> bool:
    try:
        return bool(replies_in(value))
    except InputError:
        return False


@contextmanager
def _expecting_a_reply() -> Iterator[None]:
    """The readers take a reply's shape on trust."""
    try:
        yield
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"This vendor reply is missing a part, or has one of the wrong type: {error}.") from None


def _format_of_body(body: dict[str, Json]) -> Format | None:
    return next((each for each in FORMATS if each.is_body(body)), None)


def _format_of_event(event: dict[str, Json]) -> Format | None:
    return next((each for each in FORMATS if each.is_event(event)), None)


def _envelope_of(line: dict[str, Json]) -> Envelope | None:
    return next((each for each in ENVELOPES if each.is_line(line)), None)


def _read(value: Json) -> list[Reply]:
    if isinstance(value, dict):
        if form := _format_of_body(value):
            return _read_body(form, value, _failure_in(value))
        if envelope := _envelope_of(value):
            inside = envelope.open(value)
            replies = [inside] if isinstance(inside, Reply) else _read(inside)
            ids = [value[key] for key in envelope.id_keys if key in value]
            return [replace(reply, id=ids[0] if ids else reply.id) for reply in replies]
        if failed := _hosts_failure_in(value):
            return [failed]
        if _is_error_body(value):
            return [failure(value["error"], ENDINGS)]
    remedy = "Give the whole response body, a recorded stream or a line of a batch result."
    raise InputError(f"This is not a reply in a format of {ANY_VENDOR}.", remedy)


def _is_error_body(body: dict[str, Json]) -> bool:
    error = body.get("error")
    if not body.keys() <= set(_ERROR_KEYS.split()):
        return False
    # A model could well write a bare error text. xAI gives one with a code.
    return "message" in error if isinstance(error, dict) else bool(error and "code" in body)


def _hosts_failure_in(part: dict[str, Json]) -> Reply | None:
    return next(filter(None, (vendor.failure_in(part) for vendor in VENDORS)), None)


def _failure_in(part: dict[str, Json]) -> Reply | None:
    if part.get("error") or part.get("type") == "error":
        return failure(part.get("error") or part, ENDINGS)
    return _hosts_failure_in(part)


def _read_body(form: Format, body: dict[str, Json], failed: Reply | None) -> list[Reply]:
    replies = []
    for reply in form.read(body):
        if failed:
            reply = replace(reply, ending=failed.ending, stop_reason=failed.stop_reason, detail=failed.detail)
        elif reply.status is Status.OK and not reply.text.strip():
            reply = replace(reply, ending=Ending.NO_ANSWER)
        replies.append(replace(reply, format=form.label))
    return replies


def _read_recording(recording: Recording) -> list[Reply]:
    """A recording can hold several replies. Joined, a cut-off one and the next could pass for one whole."""
    with _expecting_a_reply():
        replies = [reply for form, events in _runs(recording.events) for reply in _read_run(form, events)]
    if not replies or (recording.is_cut and replies[-1].status is Status.OK):
        # The event that was cut could have been an error, or the start of another reply.
        replies.append(Reply(ending=Ending.UNFINISHED))
    return replies


def _unwrapped(event: dict[str, Json]) -> dict[str, Json]:
    for stream in STREAMS:
        event = stream.unwrap(event)
    return event


def _runs(events: list[Json]) -> Iterator[tuple[Format | None, Events]]:
    """The events up to each [DONE] or change of format."""
    form, run = None, Events()
    for event in events:
        if event is DONE:
            yield form, run
            form, run = None, []
            continue
        event = _unwrapped(event)
        its_form = _format_of_event(event)
        if form and its_form and its_form is not form:
            yield form, run
            run = []
        form = its_form or form
        run.append(event)
    yield form, run


def _read_run(form: Format | None, events: Events) -> Iterator[Reply]:
    if form is None or form.stream is None:
        if failed := _first_failure(events):
            yield failed
        elif events:
            raise InputError(f"This is not a stream in a format of {ANY_VENDOR}.")
        return
    _check_pieces(form, form.stream, events)
    # What comes before the first event of the format, such as a ping, is not a reply of its own.
    first = next(position for position, event in enumerate(events) if form.is_event(event))
    starts = [position for position in form.stream.starts(events) if position > first]
    for start, end in pairwise([0, *starts, len(events)]):
        yield from _read_body(form, form.stream.join(events[start:end]), _first_failure(events[start:end]))


def _first_failure(events: Events) -> Reply | None:
    return next(filter(None, map(_failure_in, events)), None)


def _check_pieces(form: Format, stream: Stream, events: Events) -> None:
    """Joining skips what it does not know, which must not be an output or another reply."""
    known = _plain_names(form.keys, stream.other_keys)
    for event in events:
        if stream.is_event(event) or _failure_in(event):
            continue
        if _format_of_body(event) or known.isdisjoint(map(plain_name, event)):
            raise InputError(f"This stream holds something that is not one of its events: {show(event)}.")
