"""Anthropic's request bodies."""

from strictlab.jsondata.values import Json
from strictlab.vendors.vendor import Api, Declaration, Request, ToolForm

# Opus 5.6 refuses organisations that do not keep their data for 30 days.
_MODELS = {"anthropic": "claude-sonnet-5-5", "anthropic-5.6": "claude-sonnet-5-6"}
EXAMPLE = """\
import anthropic
import strictlab as sl

{setup}

body = sl.request_body({arguments})
response = anthropic.Anthropic().messages.create(**body)
"""


def _tool(tool: Declaration) -> dict[str, Json]:
    return {**tool.heading, "strict": tool.is_strict, "input_schema": tool.schema}


def _request(request: Request) -> dict[str, Json]:
    messages = [{"role": "user", "content": request.prompt}]
    body: dict[str, Json] = {"model": _MODELS[request.target], "max_tokens": 4096, "messages": messages}
    if request.output:
        return body | {"output_config": {"format": {"type": "json_schema", "schema": request.output.schema}}}
    # Current models refuse a forced tool_choice.
    return body | {"tools": list(request.tools)}


_TOOLS = ToolForm(_tool, lambda entry: "input_schema" in entry)
APIS = (Api("Messages", "https://api.anthropic.com/v1/messages", _request, tuple(_MODELS), _TOOLS),)
