"""Gemini's request bodies, and its SDK."""

from strictlab.errors import InputError
from strictlab.jsondata.values import Json
from strictlab.schema.spellings import snake_case
from strictlab.vendors.requests import Api, Declaration, Options, Request, Sdk, ToolForm, with_options

_ROOT = "https://generativelanguage.googleapis.com/v1"
_MODEL = "gemini-3.8-flash"
_FIELDS = frozenset(
    "name description behavior parameters parametersJsonSchema parameters_json_schema response responseJsonSchema "
    "response_json_schema".split()
)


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
    prompts, turns = request.apart()
    given = request.messages if isinstance(request.messages, str) else list(map(_step, turns))
    body: dict[str, Json] = {"model": request.model or _MODEL, "input": given}
    if prompts:
        body["system_instruction"] = "\n\n".join(text for each in prompts for text in _texts(each))
    if request.output:
        schema = request.output.schema
        return body | {"response_format": {"type": "text", "mime_type": "application/json", "schema": schema}}
    return body | {"tools": list(request.tools), "generation_config": {"tool_choice": _mode(request)}}


def _content_request(request: Request) -> dict[str, Json]:
    prompts, turns = request.apart()
    body: dict[str, Json] = {"contents": list(map(_content, turns))}
    if request.model:
        body["model"] = request.model
    if prompts:
        body["systemInstruction"] = {"parts": [{"text": text} for each in prompts for text in _texts(each)]}
    if request.output:
        field = "responseSchema" if request.target == "gemini-openapi" else "responseJsonSchema"
        return body | {"generationConfig": {"responseMimeType": "application/json", field: request.output.schema}}
    settings = {"functionCallingConfig": {"mode": _mode(request).upper()}}
    return body | {"tools": list(request.tools), "toolConfig": settings}


def _is_common(turn: Json) -> bool:
    """Whether a message is in the form that the other vendors take. Gemini's own are sent as they are."""
    if not isinstance(turn, dict) or "role" not in turn or "parts" in turn:
        return False
    if turn["role"] not in ("user", "assistant", "model") or turn.get("tool_calls"):
        raise InputError("A tool's call or result must be written in Gemini's own form.")
    return True


def _texts(content: Json) -> list[str]:
    if isinstance(content, str):
        return [content]
    if not isinstance(content, list) or not all(isinstance(each, dict) and "text" in each for each in content):
        raise InputError("A message with more than text in it must be written in Gemini's own form.")
    return [each["text"] for each in content]


def _content(turn: Json) -> Json:
    if not _is_common(turn):
        return turn
    parts = [{"text": text} for text in _texts(turn.get("content"))]
    return {"role": "user" if turn["role"] == "user" else "model", "parts": parts}


def _step(turn: Json) -> Json:
    if not _is_common(turn):
        return turn
    content = [{"type": "text", "text": text} for text in _texts(turn.get("content"))]
    return {"type": "user_input" if turn["role"] == "user" else "model_output", "content": content}


def _content_arguments(body: Options, options: Options) -> Options:
    """The SDK takes all but the model and the contents as one config, which the caller may have made already."""
    ours, theirs = dict(body), dict(options)
    arguments = {name: ours.pop(name) for name in ("model", "contents")}
    ours |= ours.pop("generationConfig", {})
    config = {name: value for name, value in dict(theirs.pop("config", None) or {}).items() if value is not None}
    settings = _in_snake_case(config | theirs)
    if not settings.keys().isdisjoint(["response_schema", "response_json_schema"]):
        raise InputError("The config holds a schema of its own.", "Give the schema to ask alone.")
    return arguments | {"config": with_options(_in_snake_case(ours), settings)}


def _in_snake_case(settings: Options) -> Options:
    return {snake_case(name): value for name, value in settings.items()}


def _mode(request: Request) -> str:
    """The default mode, auto, does not hold a call to its schema."""
    return "any" if request.must_call else "validated"


APIS = (
    Api(
        "Interactions",
        f"{_ROOT}/interactions",
        _interaction_request,
        ("gemini",),
        _INTERACTION_TOOLS,
        "interactions.create",
    ),
    Api(
        "generateContent",
        f"{_ROOT}/models/{_MODEL}:generateContent",
        _content_request,
        ("gemini", "gemini-openapi"),
        _CONTENT_TOOLS,
        "models.generate_content",
        _content_arguments,
    ),
)
SDK = Sdk(
    sign="chats",
    imports="from google import genai",
    client="genai.Client()",
    models=dict.fromkeys(["gemini", "gemini-openapi"], _MODEL),
    target_for=lambda client, model: "gemini",
    # Vertex AI and the Developer API both have it.
    api_for=lambda client, messages, options: "generateContent",
)
