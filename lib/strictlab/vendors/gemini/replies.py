"""Gemini's response bodies and batch lines, and Vertex's."""

from dataclasses import replace
from functools import partial

from strictlab.jsondata.values import Json
from strictlab.vendors.gemini import streams
from strictlab.vendors.gemini.calls import calls_in
from strictlab.vendors.gemini.fields import field, is_content
from strictlab.vendors.replies import Call, Ending, Reply, endings, failure, listed
from strictlab.vendors.vendor import Envelope, Format

_BLOCKS = (
    "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR ESCALATION PUP_LIMITED_DISABLED "
    "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION"
)
_BAD_OUTPUTS = (
    "MALFORMED_FUNCTION_CALL MALFORMED_TOOL_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS "
    "MISSING_THOUGHT_SIGNATURE NO_IMAGE"
)
# Interactions spells in lower case what generateContent spells in upper case.
ENDINGS = endings(
    {
        Ending.FINISHED: "STOP completed requires_action",
        Ending.FILTERED: f"{_BLOCKS} {_BLOCKS.lower()} content_blocked image_other",
        Ending.TOKEN_LIMIT: "MAX_TOKENS budget_exceeded",
        Ending.UNFINISHED: "CONTINUATION incomplete requires_continuation in_progress queued idle",
        Ending.BAD_OUTPUT: f"{_BAD_OUTPUTS} {_BAD_OUTPUTS.lower()}",
        Ending.ERROR: "failed cancelled OTHER",
    }
)
_BATCH_KEYS = "key response error metadata"


def _has_interaction_steps(body: dict[str, Json]) -> bool:
    """A model's own output can have a status and steps too."""
    steps, kinds = body.get("steps"), ("model_output", "function_call", "thought", "user_input")
    if "status" not in body or not isinstance(steps, list):
        return False
    if not steps:
        return "id" in body and not body.keys().isdisjoint(["model", "errors", "created"])
    return any(isinstance(step, dict) and step.get("type") in kinds for step in steps)


def _read_interaction(body: dict[str, Json]) -> list[Reply]:
    text, calls, errors = "", list[Call](), listed(body, "errors")
    is_running = False
    for step in listed(body, "steps"):
        if step["type"] == "model_output":
            pieces = [part["text"] for part in listed(step, "content") if part["type"] == "text"]
            text = (text if is_running else "") + "".join(pieces)
            errors += filter(None, [step.get("error")])
        elif step["type"] == "user_input":
            text, calls = "", []
        elif step["type"] == "function_call":
            calls.append(Call(step["name"], step.get("arguments") or {}, step.get("id")))
        elif step["type"] == "function_result":
            calls = []
        is_running = step["type"] == "model_output" or (is_running and step["type"] == "thought")
    status = body.get("status")
    reply = failure(errors[0], ENDINGS) if errors else Reply("", ENDINGS.get(status, Ending.UNKNOWN), status)
    return replace(reply, model=body.get("model"), id=body.get("id")).holding(text, calls)


def _read_content(body: dict[str, Json]) -> list[Reply]:
    origin = partial(replace, model=field(body, "modelVersion"), id=field(body, "responseId"))
    if blocked := field(field(body, "promptFeedback"), "blockReason"):
        return [origin(Reply("", Ending.FILTERED, blocked, "The prompt was blocked."))]
    replies = []
    for candidate in listed(body, "candidates") or [{}]:
        parts = [part for part in listed(candidate.get("content"), "parts") if not part.get("thought")]
        reason = field(candidate, "finishReason")
        reply = Reply("", ENDINGS.get(reason, Ending.UNKNOWN), reason, field(candidate, "finishMessage") or "")
        calls, are_whole = calls_in(parts)
        if not are_whole and reply.ending is Ending.FINISHED:
            reply = replace(reply, ending=Ending.UNFINISHED, detail="A call's arguments were not sent to their end.")
        replies += origin(reply).holding("".join(part.get("text") or "" for part in parts), calls)
    return replies


def _is_batch_line(line: dict[str, Json]) -> bool:
    return line.keys() <= set(_BATCH_KEYS.split()) and (len(line) > 1 or "response" in line)


def _is_vertex_line(line: dict[str, Json]) -> bool:
    """Vertex repeats the request, whichever vendor's model it was for."""
    request = line.get("request")
    return "status" in line and isinstance(request, dict) and ("contents" in request or "messages" in request)


FORMATS = (
    Format(
        label="Interactions",
        is_body=lambda body: body.get("object") == "interaction" or _has_interaction_steps(body),
        keys="id object model agent status steps created updated usage error errors input tools output_text",
        read=_read_interaction,
        stream=streams.INTERACTIONS,
    ),
    Format(
        label="generateContent",
        is_body=is_content,
        keys=(
            "candidates promptFeedback usageMetadata modelVersion modelStatus responseId createTime error "
            "sdkHttpResponse automaticFunctionCallingHistory parsed"
        ),
        read=_read_content,
        stream=streams.CONTENT,
    ),
)
BATCH_LINE = Envelope(
    is_line=_is_batch_line,
    keys=_BATCH_KEYS,
    id_keys=("key",),
    open=lambda line: failure(line["error"], ENDINGS) if line.get("error") else line.get("response"),
)
VERTEX_BATCH_LINE = Envelope(
    is_line=_is_vertex_line,
    keys="key custom_id request response status processed_time",
    id_keys=("key", "custom_id"),
    # The status is empty unless the request failed.
    open=lambda line: failure(line["status"], ENDINGS) if line["status"] else line["response"],
)
