"""OpenAI's request bodies, and its SDK."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from strictlab.jsondata.values import Json
from strictlab.vendors.requests import Api, Declaration, Options, Request, Sdk, ToolForm
from strictlab.vendors.tables import Citation, Evidence

_MODELS = {"openai": "gpt-6-sol", "openai-ft": "ft:YOUR_MODEL"}
_ONLY_IN_CHAT = frozenset(
    "max_tokens max_completion_tokens n seed stop logprobs logit_bias frequency_penalty presence_penalty "
    "reasoning_effort verbosity prediction modalities audio web_search_options".split()
)


def _responses_tool(tool: Declaration) -> dict[str, Json]:
    return {"type": "function", **_function(tool)}


def _chat_tool(tool: Declaration) -> dict[str, Json]:
    return {"type": "function", "function": _function(tool)}


def _function(tool: Declaration) -> dict[str, Json]:
    return {**tool.heading, "strict": tool.is_strict, "parameters": tool.schema}


def _format(output: Declaration) -> dict[str, Json]:
    return {**output.heading, "strict": True, "schema": output.schema}


def _responses_request(request: Request) -> dict[str, Json]:
    given = request.messages if isinstance(request.messages, str) else request.turns
    body: dict[str, Json] = {"model": request.model or _MODELS[request.target], "input": given}
    if request.system:
        body["instructions"] = request.system
    if request.output:
        return body | {"text": {"format": {"type": "json_schema", **_format(request.output)}}}
    body["tools"] = list(request.tools)
    if request.must_call:
        body["tool_choice"] = {"type": "function", "name": request.must_call}
    return body | _one_call_at_a_time(request.target)


def _chat_request(request: Request) -> dict[str, Json]:
    # Chat refuses tools while reasoning is on, and a model that does not reason refuses reasoning_effort.
    example = "gpt-4.1" if request.tools and request.target == "openai" else _MODELS[request.target]
    system = [{"role": "system", "content": request.system}] if request.system else []
    body: dict[str, Json] = {"model": request.model or example, "messages": system + request.turns}
    if request.output:
        return body | {"response_format": {"type": "json_schema", "json_schema": _format(request.output)}}
    body["tools"] = list(request.tools)
    if request.must_call:
        body["tool_choice"] = {"type": "function", "function": {"name": request.must_call}}
    return body | _one_call_at_a_time(request.target)


def _one_call_at_a_time(target: str) -> dict[str, Json]:
    """A fine-tuned model that makes several calls in one turn is no longer strict."""
    return {"parallel_tool_calls": False} if target == "openai-ft" else {}


_ROOT = "https://api.openai.com/v1"
_TARGETS = tuple(_MODELS)
_FUNCTIONS = Citation("https://developers.openai.com/api/docs/guides/function-calling", "2026-11", Evidence.DOCUMENTED)
_RESPONSES_TOOLS = ToolForm(
    _responses_tool,
    lambda entry: entry.get("type") == "function" and "name" in entry,
    has_namespaces=True,
    tries_strict=_FUNCTIONS,
)
_CHAT_TOOLS = ToolForm(_chat_tool, lambda entry: "function" in entry)
APIS = (
    Api("Responses", f"{_ROOT}/responses", _responses_request, _TARGETS, _RESPONSES_TOOLS, "responses.create"),
    Api(
        "Chat Completions", f"{_ROOT}/chat/completions", _chat_request, _TARGETS, _CHAT_TOOLS, "chat.completions.create"
    ),
)


def _api_for(client: Any, messages: Sequence[Json], options: Options) -> str:
    """Other servers copy only Chat Completions, and a caller may have written for it."""
    is_openai = urlsplit(str(getattr(client, "base_url", ""))).hostname == urlsplit(_ROOT).hostname
    is_for_chat = not _ONLY_IN_CHAT.isdisjoint(options) or any(map(_is_only_for_chat, messages))
    return "Responses" if is_openai and not is_for_chat else "Chat Completions"


def _is_only_for_chat(message: Json) -> bool:
    if not isinstance(message, dict):
        return hasattr(message, "tool_calls")
    parts = message.get("content") if isinstance(message.get("content"), list) else ()
    kinds = {part.get("type") for part in parts or () if isinstance(part, dict)}
    has_chat_keys = "role" in message and not message.keys().isdisjoint(["tool_calls", "tool_call_id", "name"])
    return has_chat_keys or not kinds.isdisjoint(["text", "image_url", "file"])


SDK = Sdk(
    sign="chat",
    imports="import openai",
    client="openai.OpenAI()",
    models=_MODELS,
    target_for=lambda client, model: "openai-ft" if model.startswith("ft:") else "openai",
    api_for=_api_for,
)
