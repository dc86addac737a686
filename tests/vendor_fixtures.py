"""Replies, each passed through its vendor's SDK type so that it has the real shape."""

import json

import anthropic.types
import openai.types.chat
import openai.types.responses
from google.genai import interactions, types
from pydantic import TypeAdapter


def typed(kind, data):
    adapter = TypeAdapter(kind)
    return adapter.dump_python(adapter.validate_python(data), mode="json", by_alias=True, exclude_unset=True)


def output_message(*parts, **more):
    return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": list(parts), **more}


def output_text(text):
    return {"type": "output_text", "text": text, "annotations": []}


def response(*output, status="completed", **more):
    fixed = {"id": "r", "object": "response", "created_at": 0, "model": "m", "parallel_tool_calls": True}
    body = fixed | {"tool_choice": "auto", "tools": [], "status": status, "output": list(output), **more}
    return typed(openai.types.responses.Response, body)


def chat(finish_reason="stop", **message):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
    return typed(openai.types.chat.ChatCompletion, body)


def chunk(finish_reason=None, **delta):
    choice = {"index": 0, "finish_reason": finish_reason, "delta": delta}
    body = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}
    return typed(openai.types.chat.ChatCompletionChunk, body)


def message(*content, stop_reason="end_turn", **more):
    body = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": list(content)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return typed(anthropic.types.Message, body | {"stop_reason": stop_reason, "usage": usage, **more})


def text_block(text):
    return {"type": "text", "text": text}


def interaction(*steps, status="completed", **more):
    return typed(interactions.Interaction, {"id": "i", "model": "m", "status": status, "steps": list(steps), **more})


def model_output(text):
    return {"type": "model_output", "content": [text_block(text)]}


def content(*parts, finish_reason="STOP"):
    candidate = {"content": {"role": "model", "parts": list(parts)}} | (
        {"finishReason": finish_reason} if finish_reason else {}
    )
    return typed(types.GenerateContentResponse, {"candidates": [candidate], "modelVersion": "m"})


def answer(target, text):
    return {
        "openai": response(output_message(output_text(text))),
        "chat": chat(content=text),
        "anthropic": message(text_block(text)),
        "gemini": content({"text": text}),
    }[target]


def stream(*events):
    return "".join(
        f"event: {_kind(each)}\ndata: {each if isinstance(each, str) else json.dumps(each)}\n\n" for each in events
    )


def _kind(event):
    return event.get("type", "e") if isinstance(event, dict) else "e"


def calls(form, name, values):
    """A body with one call for each value. `form` is a vendor, or "chat"."""
    if form == "openai":
        call = {"type": "function_call", "call_id": "c1", "name": name}
        return response(*(call | {"arguments": json.dumps(each)} for each in values))
    if form == "chat":
        functions = ({"name": name, "arguments": json.dumps(each)} for each in values)
        return chat("tool_calls", tool_calls=[{"id": "c1", "type": "function", "function": each} for each in functions])
    if form == "anthropic":
        blocks = ({"type": "tool_use", "id": "c1", "name": name, "input": each} for each in values)
        return message(*blocks, stop_reason="tool_use")
    return content(*({"functionCall": {"id": "c1", "name": name, "args": each}} for each in values))
