import json

import pytest

import strictlab as sl
from strictlab import limits
from strictlab.intake.schemas import read_subjects
from tests.builders import INTEGER, STRING, closed

A, B = closed(a=STRING), closed(b=INTEGER)
NO_ARGUMENTS = {"type": "object", "properties": {}}
FORMAT = {"type": "json_schema", "json_schema": {"name": "answer", "schema": A}}


def read(value):
    return sl.read_schemas(value if isinstance(value, str) else json.dumps(value))


def body(schema):
    return {"content": {"application/json": {"schema": schema, "example": {"tools": [{"name": "saw"}]}}}}


def node(name, kind, **parameters):
    return {"name": name, "type": f"n8n.{kind}", "position": [0, 0], "parameters": parameters}


def ref(pointer):
    return {"$ref": f"#{pointer}"}


FILES = {
    "openapi paths": (
        {
            "openapi": "3.0.3",
            "tags": [{"name": "x"}],
            "paths": {
                "/b": {
                    "post": {"operationId": "book", "requestBody": body(A), "responses": {"200": body(B)}},
                    "get": {"responses": {"200": body(B)}},
                }
            },
        },
        [("book_requestBody", A, False), ("book_200", B, False), ("b_get_200", B, False)],
    ),
    "swagger": (
        {
            "swagger": "2.0",
            "paths": {
                "/b": {
                    "post": {
                        "operationId": "book",
                        "parameters": [
                            {"name": "q", "in": "query", "type": "array", "items": STRING},
                            {"name": "body", "in": "body", "schema": A},
                        ],
                        "responses": {"200": {"schema": ref("/definitions/B")}},
                    }
                }
            },
            "definitions": {"B": B},
        },
        [("B", B, False), ("book_body", A, False)],
    ),
    "n8n": (
        {
            "name": "Flow",
            "nodes": [
                node("Start", "trigger"),
                node("Set", "set", assignments=[{"name": "x", "type": "string", "value": "1"}]),
                node("My Parser", "outputParser", inputSchema=json.dumps(A)),
                node("Look up", "toolCode", inputSchema=json.dumps(B)),
                node(
                    "Call",
                    "http",
                    jsonBody='={"messages": {{ $json.all }}, "response_format": ' + json.dumps(FORMAT) + "}",
                ),
            ],
        },
        [("My_Parser", A, False), ("Look_up", B, True), ("answer", A, False)],
    ),
    "promptfoo": (
        {
            "$schema": "https://example.com/config.json",
            "providers": [{"id": name, "config": {"response_format": FORMAT}} for name in "xy"],
            "tests": [{"assert": [{"type": "is-json", "value": B}, {"type": "contains", "value": "b"}]}],
        },
        [("answer", A, False), ("output", B, False)],
    ),
    "dify": (
        {
            "workflow": {
                "graph": {
                    "nodes": [
                        {
                            "type": "custom",
                            "data": {"title": "Code", "outputs": {"result": {"type": "object", "children": None}}},
                        },
                        {
                            "type": "custom",
                            "data": {"title": "Sort", "type": "llm", "structured_output": {"schema": A}},
                        },
                    ]
                }
            }
        },
        [("Sort", A, False)],
    ),
    "make": (
        {
            "flow": [
                {
                    "parameters": {},
                    "mapper": {"name": "n", "schema": json.dumps(A)},
                    "metadata": {"expect": [{"name": "list", "type": "array", "spec": []}]},
                }
            ]
        },
        [("n", A, False)],
    ),
    "postman": (
        {
            "info": {"schema": "https://example.com/collection.json"},
            "item": [
                {
                    "name": "Ask",
                    "request": {
                        "body": {"raw": json.dumps({"tools": [{"name": "t", "input_schema": A}]})},
                    },
                }
            ],
        },
        [("t", A, True)],
    ),
    "evals": ({"data_source_config": {"type": "custom", "item_schema": A}}, [("item_schema", A, False)]),
    "langsmith": (
        {"lc": 1, "type": "constructor", "kwargs": {"schema_": A | {"title": "T"}}},
        [("T", A | {"title": "T"}, False)],
    ),
    "ollama": ({"model": "m", "format": A}, [("output", A, False)]),
    "prompt file": (
        f"---\nname: Menu\noutput:\n  schema: {json.dumps(A)}\n---\nsystem:\nSay: {{{{x}}}}\n```\n",
        [("Menu", A, False)],
    ),
    "bedrock": (
        {
            "toolConfig": {
                "toolChoice": {"tool": {"name": "a"}},
                "tools": [
                    {"toolSpec": {"name": "a", "inputSchema": {"json": A}}},
                    {"toolSpec": {"name": "b", "inputSchema": {"json": json.dumps(B)}}},
                    {"toolSpec": {"name": "c"}},
                ],
            }
        },
        [("a", A, True), ("b", B, True), ("c", NO_ARGUMENTS, True)],
    ),
    "vertex": (
        {
            "request": {
                "tools": [{"function_declarations": [{"name": "a", "parameters": A, "response": B}, {"name": "b"}]}]
            }
        },
        [("a", A, True), ("b", NO_ARGUMENTS, True)],
    ),
    "langflow": (
        {"tools_metadata": {"type": "tools", "value": [{"name": "a", "description": "d", "args": {"q": STRING}}]}},
        [("a", {"type": "object", "properties": {"q": STRING}}, True)],
    ),
    "tools by name": ({"tools": {"a": {"description": "d", "inputSchema": A}}}, [("a", A, True)]),
    "a conversation": (
        {
            "messages": [
                {
                    "content": f"Follow {json.dumps(B)}.",
                    "tool_calls": [{"type": "function", "function": {"name": "a", "arguments": "{}"}}],
                }
            ],
            "tool_choice": {"type": "function", "function": {"name": "a"}},
            "tools": [{"type": "function", "function": {"name": "a", "parameters": A}}],
        },
        [("a", A, True)],
    ),
    "only a prompt": ({"prompt": f"Follow {json.dumps(B)} for {{{{x}}}}."}, [("output", B, False)]),
    "a page of results": ({"items": [{"name": "a", "inputSchema": A}]}, [("a", A, True)]),
    "a string": (json.dumps(json.dumps(A)), [("output", A, False)]),
}


@pytest.mark.parametrize("kind", FILES)
def test_schemas_are_found_wherever_a_file_holds_them(kind):
    file, expected = FILES[kind]
    found = read(file)
    assert [(each.name, each.schema, each.is_tool) for each in found] == expected
    assert all(f"{each.name} at {each.pointer}" in each.recognised for each in found if each.pointer)


@pytest.mark.parametrize(
    "data",
    [
        {"type": "invoice", "total": 3},
        {"fields": [{"name": "a", "type": "string"}, {"type": "object", "required": True}]},
        {"features": [{"type": "Feature", "properties": {"name": "x"}}]},
        {"nodes": [node("Start", "trigger", options={})]},
        {"table": {"schema": "public"}, "people": [{"name": "Ann"}]},
    ],
)
def test_data_is_not_taken_for_a_schema(data):
    with pytest.raises(sl.InputError, match=r"No JSON Schema was found in this text\."):
        read(data)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"tools": [{"type": "web_search"}, {"googleSearch": {}}, {"cachePoint": {}}]}, "2 built-in tools"),
        ({"tools": [{"name": "t", "inputSchema": A, "outputSchema": B}]}, "1 lesser schema at /tools/0/outputSchema"),
        ({"tools": [{"name": "t", "args": {"q": "str"}}]}, "not readable as JSON Schema at /tools/0"),
        ({"input": {"schema": {"title": "string"}}}, "not readable as JSON Schema at /input/schema"),
        ({"other": {"response_format": "file://f.json"}}, "not readable as JSON Schema at /other/response_format"),
        ({"code": 'f({"type": "object", "properties": fields})'}, "not readable as JSON Schema at /code"),
    ],
)
def test_what_is_left_out_is_named(more, words):
    assert words in read({"response_format": FORMAT, **more})[0].recognised


@pytest.mark.parametrize(
    ("kind", "words"),
    [("swagger", "an OpenAPI document with 2 schemas"), ("evals", "a file with 1 schema"), ("bedrock", "with 3 tools")],
)
def test_the_file_is_described(kind, words):
    assert words in read_subjects(json.dumps(FILES[kind][0]))[0].overview


def test_shorthand_alone_is_refused_with_its_place():
    with pytest.raises(sl.InputError, match="not readable as JSON Schema at /output/schema"):
        read("---\noutput:\n  schema:\n    name?: string, a name\n---\nHello")


@pytest.mark.parametrize("first", ["name: a\nparameters: {}", "type: object"])
@pytest.mark.parametrize("second", ["name: b\nparameters: {}", '{"minimum": 1}'])
def test_a_second_document_is_not_taken_for_a_prompt(first, second):
    with pytest.raises(sl.InputError, match="second YAML document"):
        read(f"---\n{first}\n---\n{second}")


def test_broken_json_text_is_a_fault_of_that_schema_alone():
    nodes = [node("Good", "parser", inputSchema=json.dumps(A)), node("Bad", "parser", inputSchema=json.dumps(A)[:-1])]
    good, bad = read_subjects(json.dumps({"nodes": nodes}))
    assert good.document.written() == A
    with pytest.raises(sl.InputError, match=r"line 1, /nodes/1/parameters/inputSchema: .* ends before"):
        _ = bad.document


def test_namesakes_are_told_apart_whatever_their_order():
    tests = [{"description": label, "assert": [{"value": schema}]} for label, schema in (("one", A), ("two", B))]
    for order in (tests, tests[::-1]):
        assert {each.name: each.schema for each in read({"tests": order})} == {"output_one": A, "output_two": B}
    assert [each.name for each in read({"all": [A, B]})] == ["output", "output_2"]


def test_a_tool_that_is_twice_in_one_list_stays_twice():
    request = {"tools": [{"name": "a", "parameters": A}] * 2}
    assert [(each.name, each.index) for each in read([request, request])] == [("a", 0), ("a", 1)]


def test_references_into_the_file_are_resolved():
    shared = {"A": closed(next=ref("/shared/more/A")), "more": {"A": INTEGER}}
    [tool] = read({"tools": [{"name": "t", "parameters": closed(x=ref("/shared/A"))}], "shared": shared})
    definitions = {"A": closed(next=ref("/$defs/A_2")), "A_2": INTEGER}
    assert tool.schema == closed(x=ref("/$defs/A")) | {"$defs": definitions}


def test_a_document_inside_a_string_is_the_root_of_its_own_references():
    api = {"openapi": "3.1.0", "components": {"schemas": {"P": closed(a=ref("/components/schemas/A")), "A": A}}}
    assert read({"action": {"spec": json.dumps(api)}})[0].schema["$defs"] == {"A": A}


def test_too_much_borrowing_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "BORROWING", limits.Limit("Borrowing", 100, "references"))
    chain = {f"c{n}": closed(a=ref(f"/components/schemas/c{(n + 1) % 20}")) for n in range(20)}
    with pytest.raises(sl.InputError, match="100 references"):
        read({"components": {"schemas": chain}})
