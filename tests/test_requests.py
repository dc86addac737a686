"""Request bodies and Python examples, through the vendors' own SDKs to a mock transport."""

import json
from urllib.parse import urlsplit

import pytest
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.genai import interactions
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter
from pydantic.alias_generators import to_camel

import strictlab as sl
from strictlab.vendors import TARGETS, apis_for
from tests.builders import INTEGER, closed, sample_schema
from tests.sdk_clients import client_of
from tests.vendor_fixtures import answer

EVERY_API = [(target, api) for target in TARGETS for api in apis_for(target)]
TYPED_DICTS = {
    "Responses": ResponseCreateParamsNonStreaming,
    "Chat Completions": CompletionCreateParamsNonStreaming,
    "Messages": MessageCreateParamsNonStreaming,
}
SCHEMA_KEYS = set("schema parameters input_schema responseSchema responseJsonSchema parameters_json_schema".split())


def check_types(api, body):
    """Of the SDKs' calls, only generate_content checks what it is given."""
    if api in TYPED_DICTS:
        adapter = TypeAdapter(TYPED_DICTS[api])
        parsed = adapter.validate_python(body, extra="forbid")
        for lazy in ("messages", "tools"):
            list(parsed.get(lazy, ()))
    elif api == "Interactions":
        for tool in body.get("tools", ()):
            interactions.Function.model_validate(tool, extra="forbid")
        if "response_format" in body:
            interactions.TextResponseFormat.model_validate(body["response_format"], extra="forbid")


def send(target, api, body):
    """The path and the body that leave the SDK."""
    vendor, sent = target.partition("-")[0], []
    client = client_of(vendor, {"id": "i", "status": "completed"} | answer(vendor, "{}"), sent)
    match api:
        case "Responses":
            client.responses.create(**body)
        case "Chat Completions":
            client.chat.completions.create(**body)
        case "Messages":
            client.messages.create(**body)
        case "Interactions":
            client.interactions.create(**body)
        case "generateContent":
            model = apis_for(target)[api].url.rpartition("/")[2].partition(":")[0]
            contents = body.pop("contents")
            client.models.generate_content(model=model, contents=contents, config=body.get("generationConfig", body))
    return sent[0]


def schemas_in(value):
    if isinstance(value, list):
        return [schema for item in value for schema in schemas_in(item)]
    if not isinstance(value, dict):
        return []
    return [value[key] for key in value.keys() & SCHEMA_KEYS] or schemas_in(list(value.values()))


def as_the_server_reads(schema):
    """For the OpenAPI form the SDK writes keywords in snake case, and spells out the order of the properties."""
    schema = {to_camel(key): value for key, value in schema.items()}
    if "properties" in schema:
        schema["properties"] = {name: as_the_server_reads(each) for name, each in schema["properties"].items()}
        schema.setdefault("propertyOrdering", list(schema["properties"]))
    if "items" in schema:
        schema["items"] = as_the_server_reads(schema["items"])
    if "anyOf" in schema:
        schema["anyOf"] = [as_the_server_reads(each) for each in schema["anyOf"]]
    return schema


@pytest.mark.parametrize("tool", [False, True])
@pytest.mark.parametrize(("target", "api"), EVERY_API)
def test_the_schema_arrives_intact_through_the_sdk(target, api, tool):
    wire = sl.adapt(sample_schema("org-chart"), target, tool=tool)
    text = json.dumps(sl.request_body(wire, "hi", api=api, description="Draw a chart." if tool else None))
    check_types(api, json.loads(text))
    path, arrived = send(target, api, json.loads(text))
    [schema] = schemas_in(arrived)
    if target == "gemini-openapi":
        assert as_the_server_reads(schema) == as_the_server_reads(wire.schema)
    else:
        assert json.dumps(schema) == json.dumps(wire.schema)
    assert path == urlsplit(apis_for(target)[api].url).path
    assert ('"description": "Draw a chart."' in json.dumps(arrived.get("tools"))) == tool


@pytest.mark.parametrize(
    ("target", "tool", "name", "cleaned"),
    [
        ("openai", False, "my-app.Order[v2]", "my-app_Order_v2_"),
        ("openai", False, "a" * 70, "a" * 64),
        ("openai", False, "", "output"),
        ("openai", True, "9 lives", "9_lives"),
        ("anthropic", True, "é" + "a" * 130, "_" + "a" * 127),
        ("gemini", True, "9 shop.order", "_9_shop.order"),
    ],
)
def test_a_name_is_cleaned_by_the_targets_rule(target, tool, name, cleaned):
    body = sl.request_body(sl.adapt(closed(a=INTEGER), target, tool=tool), "hi", name=name)
    assert (body["tools"][0] if tool else body["text"]["format"])["name"] == cleaned


@pytest.mark.parametrize("target", ["openai", "openai-ft"])
def test_a_chat_tool_body_suits_a_model_that_does_not_reason(target):
    body = sl.request_body(sl.adapt(closed(a=INTEGER), target, tool=True), "hi", api="Chat Completions")
    assert "reasoning_effort" not in body
    assert body["model"].startswith(("gpt-4", "ft:"))


def test_each_claude_target_asks_a_model_that_it_covers():
    wires = [sl.adapt(closed(a=INTEGER), target) for target in ("anthropic", "anthropic-5.6")]
    assert [sl.request_body(wire, "hi")["model"] for wire in wires] == ["claude-sonnet-5-5", "claude-sonnet-5-6"]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"api": "chat"}, "Chat Completions"), ({"description": "Count."}, "tool=True"), ({"name": None}, "text")],
)
def test_an_option_that_cannot_be_sent_is_refused(options, words):
    with pytest.raises(sl.InputError, match=words):
        sl.request_body(sl.adapt(closed(), "openai"), "hi", **options)


@pytest.mark.parametrize(("target", "api"), EVERY_API)
def test_a_body_takes_a_model_a_system_prompt_and_a_history(target, api):
    history = [{"role": "user", "content": "first"}, {"role": "assistant", "content": "second"}]
    body = sl.request_body(
        sl.adapt(closed(a=INTEGER), target), "third", api=api, model="mine", system="exact", history=history
    )
    check_types(api, body)
    if api == "Interactions":
        interactions.CreateModelInteraction.model_validate(body, extra="forbid")
    text = json.dumps(body)
    assert (body["model"], text.count("exact"), len(history)) == ("mine", 1, 2)
    assert text.index("first") < text.index("second") < text.index("third")
