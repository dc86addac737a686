"""Response bodies and batch lines from OpenAI, and from the hosts that copy its formats."""

from dataclasses import replace

from strictlab.jsondata.values import Json
from strictlab.vendors.openai import chunks, streams
from strictlab.vendors.replies import Call, Ending, Reply, endings, failure, listed
from strictlab.vendors.vendor import Envelope, Format

ENDINGS = endings(
    {
        Ending.FINISHED: "completed stop tool_calls function_call eos eos_token",
        Ending.FILTERED: "content_filter sensitive",
        Ending.TOKEN_LIMIT: "length max_output_tokens model_length",
        Ending.UNFINISHED: "incomplete in_progress queued max_messages steered reasoning_deadline_exceeded abort",
        Ending.BAD_OUTPUT: "json_validate_failed tool_use_failed",
        Ending.ERROR: "failed cancelled error network_error insufficient_system_resource",
    }
)
_CUT_OR_BLOCKED = (Ending.TOKEN_LIMIT, Ending.FILTERED, Ending.REFUSAL)
_RUN_BY_THE_CALLER = ("local_shell_call", "shell_call", "computer_call", "apply_patch_call")
_ITEM_TYPES = ("message", "function_call", "custom_tool_call", "reasoning")


def _reply(body: dict[str, Json], reason: str | None, refusals: list[str], error: Json = None) -> Reply:
    if error:
        reply = failure(error, ENDINGS)
    elif refusals:
        reply = Reply("", Ending.REFUSAL, reason, "".join(refusals))
    elif reason:
        # A host can pass on another vendor's stop reason, and Reply knows them all.
        reply = Reply(stop_reason=reason)
    else:
        reply = Reply(ending=Ending.UNFINISHED)
    return replace(reply, model=body.get("model") or None, id=body.get("id") or None)


def _function_call(function: dict[str, Json], call_id: Json) -> Call:
    """Hosts write an empty string for a call that takes no arguments."""
    arguments = function.get("arguments")
    is_empty = arguments == "" and function.get("status") != "incomplete"
    return Call(function.get("name"), {} if is_empty else arguments, call_id, function.get("namespace"))


def _is_response(body: dict[str, Json]) -> bool:
    if body.get("object"):
        return bool(body["object"] == "response")
    items = body.get("output")
    if not isinstance(items, list) or "status" not in body or "model" not in body:
        return False
    return any(isinstance(item, dict) and item.get("type") in _ITEM_TYPES for item in items)


def _read_response(body: dict[str, Json]) -> list[Reply]:
    texts, refusals, calls = [], [], []
    # The vendor can also run such a tool itself, and then sends its output too.
    answered = {item.get("call_id") for item in listed(body, "output") if item["type"].endswith("_call_output")}
    for item in listed(body, "output"):
        if item["type"] == "message":
            parts = listed(item, "content")
            refusals += [part["refusal"] for part in parts if part["type"] == "refusal"]
            if item.get("phase") in (None, "final_answer"):
                texts += [part["text"] for part in parts if part["type"] == "output_text"]
        elif item["type"] == "function_call":
            calls.append(_function_call(item, item.get("call_id")))
        elif item["type"] == "custom_tool_call":
            calls.append(Call(item["name"], item["input"], item.get("call_id"), item.get("namespace")))
        elif item["type"] in _RUN_BY_THE_CALLER and item.get("call_id") not in answered:
            action = item.get("action") or item.get("actions") or item.get("operation")
            calls.append(Call(item["type"].removesuffix("_call"), action, item.get("call_id")))
    reason = body.get("status")
    if reason == "incomplete":
        detail = (body.get("incomplete_details") or {}).get("reason")
        reason = detail if ENDINGS.get(detail) in _CUT_OR_BLOCKED else reason
    return _reply(body, reason, refusals).holding("".join(texts), calls)


def _is_chat(body: dict[str, Json]) -> bool:
    choices = body.get("choices")
    if not isinstance(choices, list) or not choices or not isinstance(choices[0], dict):
        return body.get("object") == "chat.completion"
    if body.get("object") in ("chat.completion.chunk", "chat.completion.done"):
        return False
    if isinstance(choices[0].get("message"), dict):
        return "finish_reason" in choices[0] or "role" in choices[0]["message"]
    return body.get("object") == "chat.completion" and "delta" not in choices[0]


def _read_chat(body: dict[str, Json]) -> list[Reply]:
    replies = []
    for choice in listed(body, "choices") or [{}]:
        message = choice.get("message") or {}
        parts = chunks.content_parts(message)
        text = "".join(part["text"] for part in parts if part["type"] in ("text", "output_text"))
        refusals = [each["refusal"] for each in (message, *parts) if each.get("refusal")]
        reply = _reply(body, _finish_reason(choice), refusals, choice.get("error"))
        replies += reply.holding(text, _chat_calls(message))
    return replies


def _finish_reason(choice: dict[str, Json]) -> str | None:
    """OpenRouter says "tool_calls" of a call that was cut off, and keeps the model's own reason beside it."""
    native = choice.get("native_finish_reason")
    if native and Reply(stop_reason=native).ending in _CUT_OR_BLOCKED:
        return str(native)
    return choice.get("finish_reason") or None


def _chat_calls(message: dict[str, Json]) -> list[Call]:
    """Some hosts fill every field of a message, with empty text where it has nothing to say."""
    calls = []
    for call in listed(message, "tool_calls") or [{"function": message.get("function_call")}]:
        function, custom = call.get("function") or {}, call.get("custom") or {}
        if function.get("name") or function.get("arguments"):
            calls.append(_function_call(function, call.get("id")))
        elif custom.get("name") or custom.get("input"):
            calls.append(Call(custom["name"], custom["input"], call.get("id")))
        elif call.get("id"):
            calls.append(Call("", None, call["id"]))
    return calls


def failure_in(part: dict[str, Json]) -> Reply | None:
    """Mistral and vLLM send an error without its wrapper, and Groq puts one in a chunk's own field."""
    if part.get("object") == "error":
        return failure(part, ENDINGS)
    groq = part.get("x_groq")
    return failure(groq["error"], ENDINGS) if isinstance(groq, dict) and groq.get("error") else None


def _is_batch_line(line: dict[str, Json]) -> bool:
    """Anthropic's and Vertex's lines have a custom_id too."""
    if "custom_id" not in line or "result" in line or "status" in line:
        return False
    return "response" in line or "error" in line


def _open_batch_line(line: dict[str, Json]) -> Json | Reply:
    response = line.get("response") or {}
    if line.get("error"):
        return failure(line["error"], ENDINGS)
    if not 200 <= response.get("status_code", 200) < 300:
        return failure((response.get("body") or {}).get("error") or {"code": response["status_code"]}, ENDINGS)
    return response.get("body", response)


FORMATS = (
    Format(
        label="Responses",
        is_body=_is_response,
        keys=(
            "id object created_at completed_at status error incomplete_details instructions model output output_text "
            "usage user metadata text reasoning tools tool_choice parallel_tool_calls temperature top_p top_logprobs "
            "max_output_tokens max_tool_calls previous_response_id conversation prompt background store truncation "
            "service_tier billing prompt_cache_key prompt_cache_retention safety_identifier"
        ),
        read=_read_response,
        stream=streams.RESPONSES,
    ),
    Format(
        label="Chat Completions",
        is_body=_is_chat,
        keys="id object created model choices usage error service_tier system_fingerprint",
        read=_read_chat,
        stream=chunks.CHAT,
    ),
)
BATCH_LINE = Envelope(
    is_line=_is_batch_line,
    keys="id custom_id response error metadata",
    id_keys=("custom_id",),
    open=_open_batch_line,
)
