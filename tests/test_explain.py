import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strictlab as sl
from strictlab import limits
from strictlab.cli import main
from strictlab.explaining.paths import field_of
from strictlab.explaining.recognising import looks_like_a_vendor_error
from strictlab.explaining.remaining import refused_next
from strictlab.explaining.suspects import suspects_in
from strictlab.lint.rules import RULES
from strictlab.vendors import TARGETS, VENDORS
from tests.builders import STRING, closed

LINES = (Path(__file__).parent / "data" / "errors.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
each_case = pytest.mark.parametrize("case", CASES, ids=range(1, len(CASES) + 1))
NO_ITEMS = "Invalid schema for function 'book': In context=('properties', 'dates'), array schema missing items."
BOOK = {"name": "book", "parameters": closed(dates={"type": "array"}, site={"type": "string", "format": "uri"})}


@each_case
def test_a_message_alone_gives_its_vendor_and_a_fix(case):
    first, *_ = sl.explain(case["message"])
    assert first.vendor.lower() == case["vendor"]
    assert first.fix
    assert looks_like_a_vendor_error(case["message"])


def assert_is_found(case, message):
    first, *_ = sl.explain(message, json.dumps(case["input"]))
    assert first.vendor.lower() == case["vendor"]
    assert case["tool"] in (None, first.tool)
    if case["pointer"] == "/properties":
        assert first.pointer.startswith("/properties")
    elif case["pointer"] is not None:
        assert field_of(first.pointer) == field_of(case["pointer"])


@each_case
def test_a_message_leads_to_its_tool_and_field(case):
    assert_is_found(case, case["message"])


@each_case
def test_a_relay_s_wrapping_changes_nothing(case):
    assert_is_found(case, repr({"error": {"raw": json.dumps({"message": case["message"]})}}))


@pytest.mark.parametrize("width", range(7, 60, 3))
def test_a_terminal_may_break_lines_anywhere(width):
    broken = "\n  ".join(NO_ITEMS[start : start + width] for start in range(0, len(NO_ITEMS), width))
    first, *_ = sl.explain(broken, json.dumps([BOOK]))
    assert (first.tool, first.pointer, first.rule) == ("book", "/properties/dates", "array-without-items")


@pytest.mark.parametrize("margin", ["// ", "# ", " * ", "> ", "\u2502 "])
def test_a_quotation_s_margin_is_no_part_of_the_message(margin):
    (only,) = sl.explain(NO_ITEMS.replace(" ", f"\n{margin}"))
    assert (only.tool, only.pointer, only.rule) == ("book", "/properties/dates", "array-without-items")


def test_the_line_and_the_span_are_in_the_text():
    text = json.dumps([{**BOOK, "name": "other"}, BOOK], indent=1)
    (only,) = sl.explain(NO_ITEMS, text)
    assert (only.position, only.span.key, only.is_guess, only.is_disputed) == (1, text.rindex('"dates":'), False, False)
    assert only.line == text.count("\n", 0, only.span.key) + 1


def test_a_fault_that_the_checker_does_not_find_is_disputed():
    (only,) = sl.explain(NO_ITEMS, json.dumps(closed(dates={"type": "array", "items": STRING})))
    assert (only.is_disputed, only.pointer, only.tool, only.as_tool) == (True, "/properties/dates", "book", True)


def test_a_tool_that_is_not_in_the_text_is_blamed_on_no_other():
    (only,) = sl.explain(NO_ITEMS, json.dumps([{**BOOK, "name": "other"}]))
    assert (only.tool, only.position, "do not include it" in only.message) == ("book", None, True)


def test_unknown_words_still_have_their_path_followed():
    message = "tools[0].function_declarations[0].parameters.properties[1].value: new words"
    (only,) = sl.explain(message, json.dumps([{"name": "book", "parameters": closed(a=STRING, b=STRING)}]))
    assert (only.vendor, only.pointer, only.rule, only.target) == ("Gemini", "/properties/b", None, "gemini-openapi")


def test_a_message_with_no_place_ranks_its_guesses():
    values = [f"v{number}" for number in range(90)]
    schema = closed(a={"type": "array", "items": STRING, "maxItems": 2}, b={"type": "string", "enum": values})
    found = sl.explain("Request contains an invalid argument.", json.dumps(schema))
    assert [each.rule for each in found] == [
        "too-many-values-in-one-enum",
        "too-many-levels",
        "too-many-array-positions",
    ]
    assert all(each.is_guess and not each.is_disputed for each in found)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hello",
        "openai.RateLimitError: Error code: 429 - You exceeded your current quota",
        "messages.65.content.1.tool_use.text: Extra inputs are not permitted",
        "Invalid JSON payload received. Unknown name \"role\" at 'contents[0].parts': Cannot find field.",
        "jsonschema.exceptions.ValidationError: 3 is not of type 'string'",
    ],
)
def test_other_text_gets_a_plain_answer(text):
    (only,) = sl.explain(text, json.dumps(BOOK))
    assert (only.rule, only.target, only.line) == (None, None, None)
    assert looks_like_a_vendor_error(text) == ("429" in text)


def test_an_invalid_schema_still_shows_what_would_be_refused_next():
    text = json.dumps(closed(a={"type": "int"}, b={"type": "integer", "minimum": 1}, c={"type": "str"}))
    found = sl.explain("Invalid schema for function 'f': 'str' is not valid under any of the given schemas.", text)
    assert [(each.rule, each.pointer) for each in found] == [("invalid-schema", "/properties/c/type")]
    assert [each.pointer for each in refused_next(found, suspects_in(text))] == ["/properties/a/type"]
    found = sl.explain("tools.0.custom.input_schema: JSON schema is invalid.", text)
    assert [each.pointer for each in refused_next(found, suspects_in(text))] == ["/properties/b/minimum"]


def test_a_budget_that_tools_share_would_be_refused_next():
    text = json.dumps(
        [{"name": f"t{number}", "strict": True, "input_schema": closed(a=STRING)} for number in range(21)]
    )
    found = sl.explain("tools.3.custom: Schema type 'oneOf' is not supported", text)
    assert [each.rule for each in refused_next(found, suspects_in(text))] == ["too-many-strict-tools"]


@pytest.mark.parametrize(
    "template",
    [
        '{"type": "object", "description": QUOTED}',
        '{"description": QUOTED, "typ',
        "{'title': QUOTED",
        '[{"name": "a", "description": QUOTED}]',
        '{"model": "m", "messages": [{"role": "user", "content": QUOTED}]}',
        "name: a\ndescription: |\n  QUOTED",
        "QUOTED\ntype: object",
        "// QUOTED\n{",
        "class A(BaseModel):\n    a: str = Field(description=QUOTED)",
        "z.string().describe(QUOTED",
        "ERROR = QUOTED",
        "raise ValueError(QUOTED)",
    ],
)
def test_what_only_quotes_an_error_is_not_one(template):
    assert not any(looks_like_a_vendor_error(template.replace("QUOTED", json.dumps(c["message"]))) for c in CASES)


@each_case
def test_a_schema_is_no_error(case):
    assert not looks_like_a_vendor_error(json.dumps(case["input"]))


def test_a_traceback_is_an_error_although_it_holds_code():
    lines = ["Traceback (most recent call last):", '  File "a.py", line 1', "    reply = ask(messages=[])", NO_ITEMS]
    assert looks_like_a_vendor_error("\n".join(lines))


def test_every_message_is_tied_to_known_rules_and_targets():
    messages = [message for vendor in VENDORS for message in vendor.phrasebook().messages]
    assert {rule for message in messages for rule in message.rules} <= {*RULES, "invalid-schema"}
    assert {message.target for message in messages} <= {*TARGETS, None}
    assert all(message.rules or message.fix for message in messages)


def test_a_check_loads_no_messages():
    code = "import sys, strictlab.cli.check; print([m for m in sys.modules if 'explaining' in m or 'messages' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("arguments", [(None,), ("a", {}), ("a" * (limits.MESSAGE_SIZE.maximum + 1),), ("a", "{")])
def test_bad_input_is_refused(arguments):
    with pytest.raises(sl.InputError):
        sl.explain(*arguments)


@given(st.sampled_from(CASES), st.sampled_from(CASES), st.integers(0, 200), st.integers(0, 200), st.text(max_size=5))
def test_spliced_messages_always_get_an_answer(one, other, end, start, noise):
    message = one["message"][:end] + noise + other["message"][start:]
    assert all(each.message and each.fix for each in sl.explain(message, json.dumps(one["input"])))


def test_the_command_gives_the_line_the_next_faults_and_a_command_that_runs(tmp_path, capsys):
    message, tools = tmp_path / "error.txt", tmp_path / "my tools.json"
    message.write_text(NO_ITEMS)
    tools.write_text(json.dumps([{"name": "other", "parameters": closed(a=STRING)}, BOOK | {"strict": True}]))
    assert main(["explain", str(message), str(tools)]) == 0
    out = capsys.readouterr().out
    assert out.startswith(f"{tools}:1: OpenAI tool book [array-without-items] /properties/dates\n")
    assert "[unsupported-format] /properties/site/format" in out.partition("refused next")[2]
    assert main(shlex.split(out.splitlines()[-1])[1:]) == 0
    assert "items" in json.loads(capsys.readouterr().out)[-1]["parameters"]["properties"]["dates"]
    assert main(["explain", str(message), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["diagnoses"][0]["tool"], result["refused_next"], result["adapt_command"]) == ("book", [], None)
    assert main(["explain", "-", "-"]) == 2


def test_each_tool_that_an_error_names_by_position_is_listed():
    line = (
        "* GenerateContentRequest.tools[0].function_declarations[{}].parameters.required[0]: property is not defined\n"
    )
    first, second = sl.explain(line.format(1) + line.format(8))
    assert ("tool 1 " in first.message, "tool 8 " in second.message) == (True, True)


@pytest.mark.parametrize(
    ("message", "schema", "words"),
    [
        (
            "output_format.schema: Invalid schema: Schema type is missing for schema: {'schema': {}, 'name': 'a'}",
            {"schema": closed(a=STRING), "name": "a"},
            "Send only what is under its schema key",
        ),
        ("tools.0.custom.input_schema: JSON schema is invalid.", closed(a={"type": "enum"}), 'values under "enum"'),
        ("tools.0.custom.input_schema: JSON schema is invalid.", None, "The usual slips"),
        ("propertyNames is not permitted", None, "a list of objects"),
    ],
)
def test_the_fix_fits_the_cause(message, schema, words):
    first, *_ = sl.explain(message, schema and json.dumps(schema))
    assert (words in first.fix, first.is_disputed) == (True, False)


def test_a_position_that_a_client_shifted_gives_way_to_the_tool_with_the_fault():
    either = {"type": "object", "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}
    tools = [{"name": "attach", "inputSchema": either}, {"name": "plain", "inputSchema": {"type": "object"}}]
    error = "tools.1.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level"
    [diagnosis] = sl.explain(error, json.dumps(tools))
    assert (diagnosis.tool, diagnosis.is_disputed) == ("attach", False)


def test_the_suggested_command_is_for_the_api_that_refused(tmp_path, capsys):
    message, tools = tmp_path / "error.txt", tmp_path / "tools.json"
    message.write_text("Invalid 'tools[0].function.name': string does not match pattern.")
    tools.write_text(json.dumps([{"name": "a.b", "inputSchema": closed(a=STRING)}]))
    main(["explain", str(message), str(tools)])
    main(shlex.split(capsys.readouterr().out.splitlines()[-1])[1:])
    assert json.loads(capsys.readouterr().out)[0]["function"]["name"] == "a_b"
