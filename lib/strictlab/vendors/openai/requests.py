"""OpenAI's request bodies."""

from strictlab.jsondata.values import Json
from strictlab.vendors.tables import Citation, Evidence
from strictlab.vendors.vendor import Api, Declaration, Request, ToolForm

EXAMPLE = """\
import openai
import strictlab as sl

{setup}

body = sl.request_body({arguments})
response = openai.OpenAI().responses.create(**body)
"""


def _model(target: str, usual: str = "gpt-6-sol") -> str:
    return "ft:YOUR_MODEL" if target == "openai-ft" else usual


def _responses_tool(tool: Declaration) -> dict[str, Json]:
    return {"type": "function", **_function(tool)}


def _chat_tool(tool: Declaration) -> dict[str, Json]:
    return {"type": "function", "function": _function(tool)}


def _function(tool: Declaration) -> dict[str, Json]:
    return {**tool.heading, "strict": tool.is_strict, "parameters": tool.schema}


def _format(output: Declaration) -> dict[str, Json]:
    return {**output.heading, "strict": True, "schema": output.schema}


def _responses_request(request: Request) -> dict[str, Json]:
    body: dict[str, Json] = {"model": _model(request.target), "input": request.prompt}
    if request.output:
        return body | {"text": {"format": {"type": "json_schema", **_format(request.output)}}}
    body["tools"] = list(request.tools)
    if request.must_call:
        body["tool_choice"] = {"type": "function", "name": request.must_call}
    return body | _one_call_at_a_time(request.target)


def _chat_request(request: Request) -> dict[str, Json]:
    messages = [{"role": "user", "content": request.prompt}]
    if request.output:
        response_format = {"type": "json_schema", "json_schema": _format(request.output)}
        return {"model": _model(request.target), "messages": messages, "response_format": response_format}
    # Chat refuses tools while reasoning is on, and a model that does not reason refuses reasoning_effort.
    body: dict[str, Json] = {
        "model": _model(request.target, "gpt-4.1"),
        "messages": messages,
        "tools": list(request.tools),
    }
    if request.must_call:
        body["tool_choice"] = {"type": "function", "function": {"name": request.must_call}}
    return body | _one_call_at_a_time(request.target)


def _one_call_at_a_time(target: str) -> dict[str, Json]:
    """A fine-tuned model that makes several calls in one turn is no longer strict."""
    return {"parallel_tool_calls": False} if target == "openai-ft" else {}


_TARGETS = ("openai", "openai-ft")
_FUNCTIONS = Citation("https://developers.openai.com/api/docs/guides/function-calling", "2026-11", Evidence.DOCUMENTED)
_RESPONSES_TOOLS = ToolForm(
    _responses_tool,
    lambda entry: entry.get("type") == "function" and "name" in entry,
    has_namespaces=True,
    tries_strict=_FUNCTIONS,
)
_CHAT_TOOLS = ToolForm(_chat_tool, lambda entry: "function" in entry)
APIS = (
    Api("Responses", "https://api.openai.com/v1/responses", _responses_request, _TARGETS, _RESPONSES_TOOLS),
    Api("Chat Completions", "https://api.openai.com/v1/chat/completions", _chat_request, _TARGETS, _CHAT_TOOLS),
)
