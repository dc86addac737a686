"""Turn what an SDK returns into text, bytes or plain data, without importing any SDK."""

from collections.abc import Iterable, Mapping
from enum import Enum

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata.values import Json

_WHAT_TO_GIVE = (
    "Give an SDK's response, its stream or a list of its events, or the whole body as text, bytes or a dict. "
    "Await an asynchronous call, and collect its events in a list."
)


def as_plain(source: object) -> str | bytes | dict[str, Json] | list[Json]:
    """A stream is read to its end, and whatever it raises on the way is the caller's to handle."""
    if isinstance(source, Mapping) and "ResponseMetadata" in source:
        # boto3 leaves a stream, or the body from InvokeModel, unread inside its response.
        source = source.get("stream", source.get("body", source))
    if callable(read := getattr(source, "read", None)):
        source = read()
    if isinstance(source, str):
        return source
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if isinstance(source, Iterable) and not _is_object(source):
        return [_object(item) for item in source]
    return _object(source)


def _is_object(value: object) -> bool:
    return isinstance(value, Mapping) or _is_model(value)


def _is_model(value: object) -> bool:
    return hasattr(value, "model_dump") and not isinstance(value, type)


def _object(value: object) -> dict[str, Json]:
    if not _is_object(value):
        raise InputError(f"A {type(value).__name__} is not a reply, or an event of one.", _WHAT_TO_GIVE)
    return dict(_data(value, 0))


def _data(value: Json, depth: int) -> Json:
    if value is None or type(value) in (str, int, float, bool):
        return value
    limits.NESTING.enforce(depth)
    if _is_model(value):
        # An SDK keeps what a host sent even where its own types disagree, which is no cause for a warning.
        value = value.model_dump(by_alias=True, warnings=False)
    if isinstance(value, Mapping):
        return {key: _data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_data(item, depth + 1) for item in value]
    return value.value if isinstance(value, Enum) else value
