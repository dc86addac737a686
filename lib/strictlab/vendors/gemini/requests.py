"""Gemini's request bodies."""

from strictlab.jsondata.values import Json
from strictlab.vendors.vendor import Api, Declaration, Request, ToolForm

_ROOT = "https://generativelanguage.googleapis.com/v1"
_MODEL = "gemini-3.8-flash"
_FIELDS = frozenset(
    "name description behavior parameters parametersJsonSchema parameters_json_schema response responseJsonSchema "
    "response_json_schema".split()
)
EXAMPLE = f"""\
from google import genai
import strictlab as sl

{{setup}}

body = sl.request_body({{arguments}}, api="generateContent")
contents = body.pop("contents")
config = body.get("generationConfig", body)
with genai.Client() as client:
    response = client.models.generate_content(model="{_MODEL}", contents=contents, config=config)
"""


def _interaction_tool(tool: Declaration) -> dict[str, Json]:
    return {"type": "function", **tool.heading, "parameters": tool.schema}


def _content_tool(tool: Declaration) -> dict[str, Json]:
    field = "parameters" if tool.target == "gemini-openapi" else "parametersJsonSchema"
    return {"name": tool.name, "description": tool.description or tool.name, field: tool.schema}


def _content_array(entries: list[dict[str, Json]]) -> list[dict[str, Json]]:
    """Built-in tools, which have no name, stand beside the functions."""
    functions = [each for each in entries if "name" in each]
    return [{"functionDeclarations": functions}, *(each for each in entries if "name" not in each)]


_INTERACTION_TOOLS = ToolForm(_interaction_tool, lambda entry: entry.get("type") == "function" and "name" in entry)
_CONTENT_TOOLS = ToolForm(
    _content_tool,
    lambda entry: "name" in entry and entry.keys() <= _FIELDS,
    _content_array,
)


def _interaction_request(request: Request) -> dict[str, Json]:
    body: dict[str, Json] = {"model": _MODEL, "input": request.prompt}
    if request.output:
        schema = request.output.schema
        return body | {"response_format": {"type": "text", "mime_type": "application/json", "schema": schema}}
    return body | {"tools": list(request.tools), "generation_config": {"tool_choice": _mode(request)}}


def _content_request(request: Request) -> dict[str, Json]:
    body: dict[str, Json] = {"contents": [{"role": "user", "parts": [{"text": request.prompt}]}]}
    if request.output:
        field = "responseSchema" if request.target == "gemini-openapi" else "responseJsonSchema"
        return body | {"generationConfig": {"responseMimeType": "application/json", field: request.output.schema}}
    settings = {"functionCallingConfig": {"mode": _mode(request).upper()}}
    return body | {"tools": list(request.tools), "toolConfig": settings}


def _mode(request: Request) -> str:
    """The default mode, auto, does not hold a call to its schema."""
    return "any" if request.must_call else "validated"


APIS = (
    Api("Interactions", f"{_ROOT}/interactions", _interaction_request, ("gemini",), _INTERACTION_TOOLS),
    Api(
        "generateContent",
        f"{_ROOT}/models/{_MODEL}:generateContent",
        _content_request,
        ("gemini", "gemini-openapi"),
        _CONTENT_TOOLS,
    ),
)
