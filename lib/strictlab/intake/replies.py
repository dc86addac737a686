"""Read vendor replies: response bodies, error bodies, recorded streams and batch lines."""

import re
from dataclasses import replace
from io import StringIO

from strictlab.errors import InputError
from strictlab.intake.framing import Framing, items
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json
from strictlab.vendors import APIS, ENDINGS
from strictlab.vendors.replies import Ending, Reply, failure

_STREAM_START = re.compile(r"\s*(?:event|data):|\s*: ?\w*\r?\n")
_DONE = object()
_ERROR_KEYS = {"error", "type", "request_id"}
_GEMINI_BATCH_KEYS = {"key", "response", "error", "metadata"}


def read_replies(text: str) -> list[Reply]:
    """One reply for each answer or tool call. Raises InputError for anything that no vendor sends."""
    text = text.lstrip("\ufeff")
    if is_event_stream(text):
        return replies_in(_events(text), is_stream=True)
    try:
        values = [syntax.parse(text)]
    except syntax.NotJson as error:
        if error.code != "two_values":
            raise
        values = [_parse_line(item, number) for number, item in items(text, StringIO(), Framing.SEQUENCE)]
    return replies_in(values[0] if len(values) == 1 else values)


def is_event_stream(text: str) -> bool:
    return _STREAM_START.match(text) is not None


def is_stream_event(value: Json) -> bool:
    """Whether this is a piece of a reply. A whole Gemini body has the same form as its pieces."""
    if not isinstance(value, dict) or not any(api.is_event(value) for api in APIS):
        return False
    is_body = any(api.is_body(value) for api in APIS)
    return not is_body or _read(value, is_stream=False)[0].stop_reason is None


def is_reply(value: Json) -> bool:
    try:
        return bool(replies_in(value))
    except InputError:
        return False


def replies_in(value: Json, *, is_stream: bool = False) -> list[Reply]:
    try:
        if isinstance(value, list) and value and not is_stream and not is_stream_event(value[0]):
            replies = [reply for item in value for reply in _read(item, is_stream=False)]
        else:
            replies = _read(value, is_stream=is_stream or isinstance(value, list))
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"This vendor reply is missing a part, or has one of the wrong type: {error}.") from None
    if not all(isinstance(reply.text, str) and isinstance(reply.model or "", str) for reply in replies):
        raise InputError("This vendor reply holds something other than text where text belongs.")
    return replies


def _read(value: Json, *, is_stream: bool) -> list[Reply]:
    if is_stream:
        return [reply for events in _split_streams(value) for reply in _read_stream(events)]
    if isinstance(value, dict):
        for api in APIS:
            if api.is_body(value):
                return api.read_body(value)
        if isinstance(value.get("error"), dict) and "message" in value["error"] and value.keys() <= _ERROR_KEYS:
            return [failure(value["error"], ENDINGS)]
        if replies := _read_batch_line(value):
            return [replace(reply, id=value.get("custom_id", value.get("key", reply.id))) for reply in replies]
    remedy = "Give the whole response body, a recorded stream or a line of a batch result."
    raise InputError("This is not a reply from OpenAI, Anthropic or Gemini.", remedy)


def _read_batch_line(line: dict[str, Json]) -> list[Reply]:
    if "custom_id" in line and "result" in line:
        result = line["result"]
        if result["type"] == "succeeded":
            return _read(result["message"], is_stream=False)
        error = result.get("error") or {"type": result["type"]}
        return [failure(error.get("error", error), ENDINGS)]
    if "custom_id" not in line and not (line.keys() <= _GEMINI_BATCH_KEYS and len(line) > 1):
        return _read(line["response"], is_stream=False) if line.keys() == {"response"} else []
    response = line.get("response")
    if isinstance(line.get("error"), dict):
        return [failure(line["error"], ENDINGS)]
    if response and "status_code" in response and not 200 <= response["status_code"] < 300:
        error = (response.get("body") or {}).get("error") or {"code": response["status_code"]}
        return [failure(error, ENDINGS)]
    return _read(response.get("body", response), is_stream=False) if response else []


def _split_streams(events: list[Json]) -> list[list[Json]]:
    """A recording can hold several replies. Joined, a cut-off one and the next could pass for one whole."""
    streams: list[list[Json]] = [[]]
    last_with_content = None
    for event in events:
        api = None if event is _DONE else next((each for each in APIS if each.is_event(event)), None)
        if event is _DONE or (api and last_with_content and api.starts_anew(last_with_content, event)):
            streams.append([])
            last_with_content = None
        if event is not _DONE:
            streams[-1].append(event)
            last_with_content = event if api else last_with_content
    return [stream for stream in streams if stream] or [[]]


def _read_stream(events: list[Json]) -> list[Reply]:
    errors = [event.get("error") or event for event in events if event.get("error") or event.get("type") == "error"]
    for api in APIS:
        if any(map(api.is_event, events)):
            body = api.join_events([event for event in events if not event.get("error")])
            return api.read_body(body | {"error": errors[0]} if errors else body)
    if errors:
        return [failure(errors[0], ENDINGS)]
    if not events:
        return [Reply(ending=Ending.UNFINISHED)]
    raise InputError("This is not a stream from OpenAI, Anthropic or Gemini.")


def _events(text: str) -> list[Json]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    events = []
    for number, line in lines:
        field, _, data = line.strip().partition(":")
        if field == "data" and data.strip() == "[DONE]":
            events.append(_DONE)
        elif field == "data":
            try:
                events.append(_parse_line(data, number))
            except syntax.NotJson:
                # A recording can stop in the middle of its last event. The stream is then unfinished.
                if number != lines[-1][0]:
                    raise
    return events


def _parse_line(line: str, number: int) -> Json:
    try:
        return syntax.parse(line)
    except syntax.NotJson as error:
        error.line = number + (error.line or 1) - 1
        raise
