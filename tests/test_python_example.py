"""The Python that the Vendors page shows, run as copied through the real SDKs to a mock transport."""

import json
import sys
from types import ModuleType

import anthropic
import openai
import pytest
from google import genai

from strictlab.toolsets.naming import name_for
from strictlab.vendors import TARGETS
from strictlab.views.source import Source
from strictlab.views.vendors import VendorOptions, vendors_view
from tests.builders import INTEGER, STRING, closed
from tests.sdk_clients import client_of
from tests.vendor_fixtures import answer, calls, interaction

HOSTILE = 'a"""\'\'\'\\\n{setup} {0} \r\x00\u2028\u202e北京😀"); raise SystemExit #\nraise SystemExit\\'
SCHEMA = closed(a=INTEGER | {"maximum": 5, "description": HOSTILE}, b=STRING | {"default": None}, optional="b")


def program_for(text, target, as_tool=False, **options):
    return vendors_view(
        Source(text, as_tool=as_tool), VendorOptions((target,), target, view="python", **options)
    ).sending


@pytest.fixture
def run(monkeypatch):
    """Gives the names that the program leaves, and the body that it sent."""

    def run_program(sending, body):
        sent, module = [], ModuleType("copied")
        names = vars(module)
        monkeypatch.setitem(sys.modules, "copied", module)
        client = client_of(
            sending.target.partition("-")[0],
            body,
            sent,
            address="https://api.openai.com" if "openai" in sending.target else "http://127.0.0.1:9",
        )
        for sdk, name in ((openai, "OpenAI"), (anthropic, "Anthropic"), (genai, "Client")):
            monkeypatch.setattr(sdk, name, lambda: client)
        [file] = sending.files
        exec(compile(file.text.encode(), file.name, "exec"), names)
        return names, sent[0][1]

    return run_program


def on_the_wire(vendor, a):
    return {"a": a, "b": None} if vendor == "openai" else {"a": a}


@pytest.mark.parametrize("name", ["look_up", HOSTILE])
@pytest.mark.parametrize("target", TARGETS)
def test_a_tools_program_sends_its_name_and_description_and_judges_parallel_calls(run, target, name):
    vendor, sent_name = target.partition("-")[0], name_for(target, name)
    schema = SCHEMA | {"properties": SCHEMA["properties"] | {"b": STRING}}
    sending = program_for(json.dumps({"name": name, "description": HOSTILE, "input_schema": schema}), target)
    names, sent = run(sending, calls(vendor, sent_name, [on_the_wire(vendor, 1), on_the_wire(vendor, 9)]))
    [tool] = sent["tools"][0].get("functionDeclarations", sent["tools"])
    assert (tool["name"], tool["description"], names["schema"]) == (sent_name, HOSTILE, schema)
    assert [(each.verdict, each.value) for each in names["result"].reports] == [
        ("pass", {"a": 1}),
        ("field_error", None),
    ]
    assert sending.new_name == ("" if name == "look_up" else sent_name)


@pytest.mark.parametrize("keep_shape", [False, True])
@pytest.mark.parametrize("as_tool", [False, True])
@pytest.mark.parametrize("target", TARGETS)
def test_a_formats_program_runs_as_a_format_and_as_a_tool(run, target, as_tool, keep_shape):
    vendor = target.partition("-")[0]
    text = json.dumps({"json_schema": {"name": HOSTILE, "description": HOSTILE, "schema": SCHEMA}})
    sending, value = program_for(text, target, as_tool, keep_shape=keep_shape), {"a": 1, "b": "x"}
    body = calls(vendor, name_for(target, HOSTILE), [value]) if as_tool else answer(vendor, json.dumps(value))
    names, sent = run(sending, body)
    assert (names["schema"], [each.value for each in names["result"].reports]) == (SCHEMA, [value])
    assert ("tools" in sent, "keep_shape=True" in sending.files[0].text) == (as_tool, keep_shape)
    assert ("description is left out" in sending.files[0].caption) != as_tool


def test_a_long_number_keeps_its_digits_or_the_program_is_withheld(run):
    text = json.dumps(closed(a={"type": "number", "maximum": 7})).replace("7", "0.1234567890123456789012345")
    names, _ = run(program_for(text, "anthropic"), answer("anthropic", '{"a": 0.1234567890123456789012346}'))
    assert names["result"].reports[0].verdict == "field_error"
    withheld = program_for(text, "openai")
    assert (withheld.files, "SDK cannot write it" in withheld.fault) == ([], True)


@pytest.mark.parametrize("target", TARGETS)
def test_a_tool_lists_program_sends_the_pages_set(run, target):
    vendor = target.partition("-")[0]
    tools = [{"name": name, "description": HOSTILE, "inputSchema": closed(a=INTEGER)} for name in ("a b", "c")]
    step = {"type": "function_call", "id": "c", "name": "a_b", "arguments": {"a": 1}}
    body = interaction(step) if target == "gemini" else calls(vendor, "a_b", [{"a": 1}])
    names, _ = run(program_for(json.dumps(tools), target), body)
    [shown] = vendors_view(Source(json.dumps(tools)), VendorOptions((target,), target)).sending.files
    assert names["toolset"].tools == json.loads(shown.text)
    assert [(each.tool, each.value) for each in names["result"].reports] == [("a b", {"a": 1})]


SNIPPET = """
import my_own_project, math
LONGEST = 3
raise SystemExit("not needed")

class Unit(str, Enum):
    KG = "kg"

class Crate(BaseModel):
    '''One crate.'''
    date: date
    unit: "Unit"
    code: Annotated[str, Field(max_length=LONGEST)]
    inside: Optional["Crate"] = None

    @field_validator("code")
    @classmethod
    def in_capitals(cls, code):
        assert re.fullmatch("[A-Z]+", code) and math.pi
        return code
"""


@pytest.mark.parametrize(("code", "verdict"), [("ABC", "pass"), ("abc", "field_error")])
@pytest.mark.parametrize("wrap", ["{}", "Mine:\n```python{}```"])
def test_a_pasted_class_is_in_the_program_with_only_what_it_needs(run, code, verdict, wrap):
    value = {"date": "2027-01-04", "unit": "kg", "code": code, "inside": None}
    names, _ = run(program_for(wrap.format(SNIPPET), "openai"), answer("openai", json.dumps(value)))
    assert names["result"].report.verdict == verdict
    assert isinstance(names["result"].parsed, names["Crate"]) == (verdict == "pass")


@pytest.mark.parametrize(
    "source",
    [SNIPPET.replace("math.pi", "is_known(code)"), SNIPPET.replace("LONGEST", "client")],
    ids=["lacks", "clashes"],
)
def test_a_class_that_could_not_run_gives_way_to_its_schema(run, capsys, source):
    names, _ = run(program_for(source, "openai"), answer("openai", "{}"))
    assert ("schema" in names, "in_capitals" in capsys.readouterr().out) == (True, True)
