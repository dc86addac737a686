"""Anthropic's request bodies, and its SDK."""

import re
from typing import Any

from strictlab.jsondata.values import Json
from strictlab.vendors.requests import Api, Declaration, Options, Request, Sdk, ToolForm, with_options

# Opus 5.6 refuses organisations that do not keep their data for 30 days.
_MODELS = {"anthropic": "claude-sonnet-5-5", "anthropic-5.6": "claude-sonnet-5-6"}
_VERSION = re.compile(r"claude-[a-z]+-(\d+)(?:-(\d{1,2}))?(?!\d)")


def _tool(tool: Declaration) -> dict[str, Json]:
    return {**tool.heading, "strict": tool.is_strict, "input_schema": tool.schema}


def _request(request: Request) -> dict[str, Json]:
    prompts, messages = request.apart()
    body: dict[str, Json] = {
        "model": request.model or _MODELS[request.target],
        "max_tokens": 4096,
        "messages": messages,
    }
    if prompts:
        body["system"] = prompts[0] if len(prompts) == 1 else [block for each in prompts for block in _blocks(each)]
    if request.output:
        return body | {"output_config": {"format": {"type": "json_schema", "schema": request.output.schema}}}
    # Current models refuse a forced tool_choice.
    return body | {"tools": list(request.tools)}


def _blocks(content: Json) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _arguments(body: Options, options: Options) -> Options:
    """Thinking counts towards max_tokens, so its budget comes on top of the answer's."""
    budget = (options.get("thinking") or {}).get("budget_tokens", 0)
    return with_options(body | {"max_tokens": body["max_tokens"] + budget}, options)


def _target_for(client: Any, model: str) -> str:
    """The looser limits of Claude 5.6 are known only for Anthropic's own API."""
    version = _VERSION.match(model)
    is_new = version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 6)
    return "anthropic-5.6" if is_new and type(client).__name__ in ("Anthropic", "AsyncAnthropic") else "anthropic"


_TOOLS = ToolForm(_tool, lambda entry: "input_schema" in entry)
APIS = (
    Api(
        "Messages",
        "https://api.anthropic.com/v1/messages",
        _request,
        tuple(_MODELS),
        _TOOLS,
        "messages.create",
        _arguments,
    ),
)
SDK = Sdk("messages", "import anthropic", "anthropic.Anthropic()", _MODELS, _target_for)
