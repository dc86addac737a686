import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strictlab as sl
from strictlab.vendors import apis_for
from tests.builders import STRING, closed

SCHEMA = {
    "type": "object",
    "properties": {"a": {"enum": ["yes", "no", None], "maximum": 0.1}},
    "additionalProperties": False,
}
TEXT = json.dumps(SCHEMA, indent=2)
YAML = "type: object\nproperties:\n  a:\n    enum: [yes, no, null]\n    maximum: 0.1\nadditionalProperties: false\n"
JAVASCRIPT = (
    "{type: 'object', /* one */ properties: {a: {enum: ['yes', 'no', null,], maximum: .1}}, "
    "additionalProperties: false}"
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TEXT, "written as JSON"),
        ("\ufeff" + TEXT.replace("\n", "\r\n"), "written as JSON"),
        (TEXT.replace("  ", "\u00a0"), "JavaScript"),
        (TEXT[1:-1], "written as JSON"),
        ("// my schema\n" + TEXT, "JSON"),
        (JAVASCRIPT, "JavaScript"),
        (f"export const schema = {JAVASCRIPT} as const;", "JavaScript"),
        (f"schema = {SCHEMA!r}", "Python"),
        (YAML, "YAML"),
        (f"Here it is:\n```json\n{TEXT}\n```\nThanks", "fence"),
        (f"Note: a schema.\n```json\n{TEXT}\n```\n- `type`: its type\n```sh\nstrictlab check\n```", "fence"),
        (f"````markdown\n```json\n{TEXT}\n```\n````", "fence"),
        (f"```yaml\n{YAML}```", "YAML in a Markdown fence"),
        (json.dumps({"name": "n", "strict": True, "schema": SCHEMA}), "output format"),
        ((json.dumps({"custom_id": "1", "body": {"text": {"format": {"schema": SCHEMA}}}}) + "\n") * 3, "JSON Lines"),
    ],
)
def test_a_schema_reads_the_same_however_it_is_written(text, words):
    [named] = sl.read_schemas(text)
    assert json.dumps(named.schema) == json.dumps(SCHEMA)
    assert words in named.recognised


@pytest.mark.parametrize("tool", [False, True])
@pytest.mark.parametrize(
    ("target", "api"), [(t, api) for t in ("openai", "anthropic", "gemini") for api in apis_for(t)]
)
def test_every_request_body_gives_its_schema_back(target, api, tool):
    body = sl.request_body(sl.adapt(closed(a=STRING), target, tool), "hi", api=api)
    assert [(each.schema, each.is_tool) for each in sl.read_schemas(json.dumps(body))] == [(closed(a=STRING), tool)]


def test_tools_keep_their_index_and_a_faulty_one_does_not_hide_the_rest():
    tools = [{"type": "web_search", "name": "web"}, {"name": "a", "inputSchema": {"type": "x"}}, {"name": "b"}]
    found = sl.read_schemas(json.dumps({"jsonrpc": "2.0", "result": {"tools": tools}}))
    assert [(each.index, each.name, each.is_tool) for each in found] == [(1, "a", True), (2, "b", True)]
    assert "MCP" in found[0].recognised


def test_openapi_components_bring_what_they_refer_to():
    components = {"Pet": closed(tag={"$ref": "#/components/schemas/Tag"}), "Tag": STRING, "Other": STRING}
    pet, *others = sl.read_schemas(json.dumps({"openapi": "3.1.0", "components": {"schemas": components}}))
    assert pet.schema == closed(tag={"$ref": "#/$defs/Tag"}) | {"$defs": {"Tag": STRING}}
    assert [each.name for each in others] == ["Tag", "Other"]


def test_geminis_own_spelling_is_read():
    record = {"type": "OBJECT", "properties": {"a_b": {"type": "STRING"}}}
    text = json.dumps({"type": "ARRAY", "min_items": "1", "items": {"any_of": [record]}})
    expected = {"type": "array", "minItems": 1, "items": {"anyOf": [{"type": "object", "properties": {"a_b": STRING}}]}}
    assert sl.read_schemas(text)[0].schema == expected


def test_a_property_cut_out_of_its_parent_is_read():
    assert sl.read_schemas('"age": {"type": "integer"},')[0].schema["properties"] == {"age": {"type": "integer"}}


def test_cut_out_properties_may_be_named_like_keywords():
    assert list(
        sl.read_schemas('{"items": {"type": "array"}, "total": {"type": "number"}}')[0].schema["properties"]
    ) == ["items", "total"]


def test_cut_out_properties_may_be_named_like_a_wrappers_keys():
    properties = {"schema": STRING, "table": STRING}
    assert [each.schema["properties"] for each in sl.read_schemas(json.dumps(properties))] == [properties]


@pytest.mark.parametrize("extra", [{"schema": {}}, {"parameters": {}}, {"components": {"schemas": {"A": {}}}}])
@pytest.mark.parametrize("schema", [{"type": "string"}, {"anyOf": [STRING]}])
def test_a_schema_is_not_taken_for_a_wrapper_of_what_it_holds(schema, extra):
    assert [each.schema for each in sl.read_schemas(json.dumps(schema | extra))] == [schema | extra]


def test_a_component_keeps_its_own_definitions():
    pet = closed(tag={"$ref": "#/components/schemas/Tag"}) | {"$defs": {"Own": STRING}}
    text = json.dumps({"components": {"schemas": {"Pet": pet, "Tag": STRING}}})
    assert sl.read_schemas(text)[0].schema["$defs"] == {"Own": STRING, "Tag": STRING}
    with pytest.raises(sl.InputError, match="clash"):
        sl.read_schemas(text.replace("Own", "Tag"))


def test_geminis_spelling_loses_no_constraint():
    properties = {"a": {"ref": "#/defs/A"}, "b": {"const": None}}
    text = json.dumps({"type": "OBJECT", "properties": properties, "defs": {"A": {"type": "STRING"}}})
    contract = sl.Contract(sl.read_schemas(text)[0].schema)
    verdicts = [contract.run(each).verdict for each in ('{"a": "x", "b": null}', '{"a": 1}', '{"b": 1}')]
    assert verdicts == ["pass", "field_error", "field_error"]


def test_yaml_merges_and_keeps_dates_as_text():
    text = "$defs:\n  d: &d {type: string, const: 2027-01-02}\nitems:\n  <<: *d\n  maxLength: 0x10"
    assert sl.read_schemas(text)[0].schema["items"] == {"type": "string", "const": "2027-01-02", "maxLength": 16}


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", None, "no schema yet"),
        ('{\n"type": "object"\n"title": "x"}', 3, "broken JSON"),
        ('{"type": "object",\n"properties": {', 2, "ends before"),
        ("{type: 'object',\ntitle 'x'}", 2, "broken JSON"),
        ('{"type": "string",\n"type": "integer"}', 2, "twice"),
        ("{'type': 'string', 'x': True,\n'type': 'integer'}", 2, "twice"),
        ("{type: 'string', type: 'integer'}", 1, "twice"),
        ('{"pattern": "^\\d+$"}', 1, "backslash"),
        ('{pattern: "^\\d+$"}', 1, "backslash"),
        ("{“type”: “string”}", 1, "curly"),
        ('{"properties": {\n"a": {\n"type": "strng"}}}', 3, "not a JSON Schema type"),
        ("type: object\nproperties:\n  a:\n    type: strng", 4, "not a JSON Schema type"),
        ("type: object\n\tproperties: {}", 2, "not valid YAML"),
        ("type: !!python/name:os.system ''", 1, "JSON does not have"),
        ("maximum: .inf", 1, "JSON does not have"),
        ('```\n{"type": "object"}\n```\n```\n{"type": "string"}\n```', 5, "second Markdown fence"),
        ("```\ntype: object\n```\nrequired: [a]", 4, "outside the Markdown fence"),
        ('Use\n```\n{"type": "object"}\n```\nwith {"required": ["a"]}', 5, "outside the Markdown fence"),
        ("Use\n```\ntype: object", 2, "never closed"),
        ("Use\n```\ntitle: a\ntype: strng\n```", 4, "not a JSON Schema type"),
        ('[{"name": "b", "input_shema": {"type": "object"}}]', 1, 'under "input_shema"'),
        ('[{"name": "a"}, {"type": "object"}]', None, "bare schema"),
        ('{"type": "ARRAY", "max_items": 1, "maxItems": 9}', None, "twice"),
        (ALIAS_BOMB, None, "200,000 values"),
        ("items: &a [*a]", None, "100 levels"),
        ("{a:" * 5_000, 1, "100 levels"),
        (" " * 2_000_001, None, "2 MB"),
        ('{"id": 1, "name": "Ann"}', None, "No JSON Schema"),
        ('{"order": "A", "format": "pdf"}', None, "No JSON Schema"),
        ('[{"name": "Bob", "age": 3}]', None, "No JSON Schema"),
        ('[{"name": "tool", "inputSchema": "{}"}]', None, "of type string"),
        ('{"type": "error", "error": {"message": "tools.7.input_schema: bad"}}', None, "error reply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_gets_its_line_and_cause(text, line, words):
    with pytest.raises(sl.InputError, match=words) as caught:
        sl.read_schemas(text)
    assert caught.value.line == line


PIECES = [
    *"{}[],:'\"\n #-&*!|?%",
    "type",
    "tools",
    "name",
    "schema",
    "properties",
    "$ref",
    "True",
    "1e999",
    "<<",
    "```",
    "  ",
    ": ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_text_gives_schemas_or_an_input_error(pieces):
    with contextlib.suppress(sl.InputError):
        assert sl.read_schemas("".join(pieces))
