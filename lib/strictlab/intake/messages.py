"""An assistant's message, as tracing tools store it: its text or its tool calls, without the reply around it."""

from contextlib import suppress
from dataclasses import replace

from strictlab.errors import InputError
from strictlab.intake.paths import Finder, opened
from strictlab.intake.replies import replies_in
from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Call, Ending, Reply, Status, text_of

REASON_PATHS = (
    *("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "incomplete_details.reason"),
    *("response_metadata.finish_reason", "response_metadata.stop_reason", "generation_info.finish_reason"),
    *("finish_reasons.0", "gen_ai.response.finish_reasons.0"),
)
"""Where a finish reason can be, from the object that holds an answer."""
_REASON_KEYS = [(path.partition(".")[0], path) for path in REASON_PATHS]
_SPEAKERS = ("assistant", "model", "ai")
_CALLS = ("tool_calls", "invalid_tool_calls")
_CALL_TYPES = ("tool_call", "tool_use", "function_call", "function")
_CALL_HOLDERS = ("function", "function_call", "functionCall", "toolUse")
_ARGUMENTS = ("arguments", "args", "input")
_MESSAGE_KEYS = frozenset(["content", "parts", "tool_calls", "function_call", "refusal"])


def stop_reason(reason: Json) -> str:
    """OpenTelemetry writes tool_call where the vendors write tool_calls."""
    return "tool_calls" if reason == "tool_call" else str(reason)


def stopped_by(reply: Reply, reason: Json) -> Reply:
    if reason is None or reason == reply.stop_reason or reply.status is not Status.OK:
        return reply
    return replace(reply, stop_reason=stop_reason(reason))


def replies_at(value: Json) -> list[Reply] | None:
    """The replies in a vendor's whole reply or in an assistant's message, or None if the value is neither."""
    value = opened(value)
    if not isinstance(value, (dict, list)) or not value:
        return None
    items = value if isinstance(value, list) else [value]
    # A body names its model. It is read by its vendor's rules, under which it must also say why it ended.
    if _is_message(items[-1]) and "model" not in items[-1]:
        return _in_messages(items)
    with suppress(InputError):
        return replies_in(value)
    return _in_messages(items) if _is_message(items[-1]) else None


def _is_message(item: Json) -> bool:
    if not isinstance(item, dict):
        return False
    return item.get("role", item.get("type")) in _SPEAKERS and not _MESSAGE_KEYS.isdisjoint(item)


def _in_messages(items: list[Json]) -> list[Reply]:
    """A list of only the assistant's messages holds its choices. In a conversation, the last is the answer."""
    answers = items if all(map(_is_message, items)) else items[-1:]
    return [reply for message in answers for reply in _in_message(message)]


def _in_message(message: dict[str, Json]) -> list[Reply]:
    extra = message.get("additional_kwargs")
    if isinstance(extra, dict):
        message = extra | {key: value for key, value in message.items() if value}
    content: Json = message.get("parts") or message.get("content")
    parts: list[Json] = content if _are_parts(content) else []
    text = "".join(map(_text_in, parts)) if parts else text_of(content)
    listed = [call for key in _CALLS if isinstance(message.get(key), list) for call in message[key]]
    if message.get("function_call"):
        listed.append(message["function_call"])
    # Some tools keep each call both in the list and among the parts.
    calls = [_call(each) for each in listed or filter(_is_call, parts)]
    refusal = next(filter(None, (each.get("refusal") for each in (message, *parts) if isinstance(each, dict))), None)
    if refusal:
        return [Reply(text, Ending.REFUSAL, detail=text_of(refusal))]
    finder = Finder(message)
    reason = next(filter(None, (finder.get(path) for key, path in _REASON_KEYS if key in message)), None)
    reply = Reply(text, stop_reason=stop_reason(reason) if reason else None)
    if reply.status is Status.OK and not calls and not text.strip():
        reply = replace(reply, ending=Ending.NO_ANSWER)
    return reply.holding(text, calls) if calls else [reply]


def _are_parts(content: Json) -> bool:
    """Otherwise a list is the answer itself, already parsed."""
    return isinstance(content, list) and any(_text_in(part) or _is_call(part) or _is_aside(part) for part in content)


def _is_aside(part: Json) -> bool:
    return isinstance(part, dict) and part.get("type") in ("refusal", "reasoning", "thinking")


def _text_in(part: Json) -> str:
    if not isinstance(part, dict) or part.get("thought"):
        return ""
    if part.get("type") in ("text", "output_text") or part.keys() <= {"text", "thoughtSignature"}:
        return text_of(part.get("text", part.get("content")))
    return ""


def _is_call(part: Json) -> bool:
    return isinstance(part, dict) and (part.get("type") in _CALL_TYPES or any(map(part.get, _CALL_HOLDERS)))


def _call(item: Json) -> Call:
    if not isinstance(item, dict):
        raise InputError("A tool call in this message is not an object.")
    inner = next((item[key] for key in _CALL_HOLDERS if isinstance(item.get(key), dict)), item)
    arguments = next((inner[key] for key in _ARGUMENTS if key in inner), None)
    return Call(text_of(inner.get("name")), {} if arguments == "" else arguments, item.get("id"))
