"""A tool is judged as it will be sent."""

import json

import pytest

import strictlab as sl
from strictlab.explaining.remaining import refused_next
from strictlab.explaining.suspects import suspects_in
from strictlab.intake.schemas import read_subjects
from strictlab.toolsets.checking import check_all, strict_needs
from strictlab.vendors import MAIN_TARGETS, TARGETS
from tests.builders import INTEGER, STRING, closed, mapping, refused_by

EVERYDAY = {
    "type": "object",
    "properties": {"url": STRING | {"format": "uri"}, "depth": INTEGER | {"minimum": 1}, "headers": mapping(STRING)},
    "required": ["url"],
}
OPTIONAL = {"type": "object", "properties": {"a": STRING, "b": STRING}}
EITHER = [{"required": ["a"]}, {"required": ["b"]}]
CASES = [
    ("root-not-object", "openai anthropic", {"type": "array", "items": STRING}),
    ("root-union", "openai anthropic", OPTIONAL | {"oneOf": EITHER}),
    ("root-all-of", "openai anthropic", OPTIONAL | {"allOf": EITHER}),
    ("root-enum-or-not", "openai", OPTIONAL | {"not": {"required": ["a", "b"]}}),
    ("root-without-properties", "openai", {"type": "object"}),
    ("array-without-items", "openai", closed(a={"type": "array"})),
    ("tuple-without-items", "openai", closed(a={"type": "array", "prefixItems": [STRING]})),
    ("items-as-list", "openai anthropic", closed(a={"type": "array", "items": [STRING]})),
    ("boolean-exclusive-bound", "openai anthropic", closed(a=INTEGER | {"minimum": 0, "exclusiveMinimum": True})),
    ("regex-lookaround", "openai", closed(a=STRING | {"pattern": "^(?!x)"})),
    ("regex-unicode-class", "openai", closed(a=STRING | {"pattern": r"^\p{L}$"})),
    ("bad-tool-parameter-name", "anthropic", closed({"$top": INTEGER})),
]


def errors(findings):
    return [each.rule for each in findings if each.severity == "error"]


def checked(tools, target, **options):
    return check_all(read_subjects(json.dumps(tools), **options), [target])


@pytest.mark.parametrize(("rule", "refusers", "schema"), CASES, ids=[case[0] for case in CASES])
@pytest.mark.parametrize("target", ["openai", "anthropic"])
def test_what_is_refused_without_strict_mode_is_found_and_then_adapted_away(rule, refusers, schema, target):
    assert errors(sl.check(schema, target, strict=False)) == ([rule] if target in refusers.split() else [])
    [sent] = sl.adapt_tools([{"name": "t", "strict": False, "inputSchema": schema}], target).members
    assert (sent.is_strict, errors(sl.check(sent.wire.schema, target, strict=False))) == (False, [])


@pytest.mark.parametrize("target", [name for name in TARGETS if name != "gemini-openapi"])
def test_an_everyday_tool_has_no_finding_without_strict_mode(target):
    assert sl.check(EVERYDAY, target, tool=True, strict=False, advice=False) == []
    assert sl.check(EVERYDAY, target, tool=True, advice=False)


def test_gemini_has_no_flag_and_so_refuses_the_same_either_way():
    loose, strict = (errors(sl.check(EVERYDAY, "gemini-openapi", True, flag)) for flag in (False, True))
    assert loose == strict != []


@pytest.mark.parametrize(("flag", "is_refused"), [({}, False), ({"strict": False}, False), ({"strict": True}, True)])
@pytest.mark.parametrize("wrap", [dict, lambda tool: {"type": "function", "function": tool}])
def test_a_tools_own_flag_decides_unless_strict_mode_is_asked_for(flag, is_refused, wrap):
    tools = [wrap({"name": "get", "parameters": EVERYDAY, **flag})]
    assert refused_by(checked(tools, "openai"), "openai") == is_refused
    assert refused_by(checked(tools, "openai", as_strict=True), "openai") == 1


def test_a_flag_that_is_not_true_or_false_is_that_tools_fault():
    tools = [{"name": name, "strict": flag, "parameters": closed()} for name, flag in (("a", "false"), ("b", None))]
    assert [bool(each.fault) for each in checked(tools, "openai").schemas] == [True, False]


@pytest.mark.parametrize(
    ("call", "is_strict"),
    [
        ("server.registerTool('t', {inputSchema: S}, run)", False),
        ("tool({description: 'd', inputSchema: S})", False),
        ("tool({description: 'd', inputSchema: S, strict: true})", True),
        ("zodFunction({name: 't', parameters: S})", True),
        ("tool({name: 't', parameters: S})", True),
        ("tool({name: 't', parameters: S, strict: false})", False),
    ],
)
def test_a_tool_in_source_has_the_flag_that_its_sdk_gives_it(call, is_strict):
    [tool] = read_subjects(f"import {{ z }} from 'zod';\nconst t = {call.replace(' S', ' z.object({a: z.string()})')};")
    assert (tool.is_tool, tool.is_strict) == (True, is_strict)


@pytest.mark.parametrize(
    ("schema", "rules"), [(EVERYDAY, ["strict-falls-back"]), (OPTIONAL, ["strict-by-default"]), (closed(a=STRING), [])]
)
def test_only_a_responses_tool_with_no_flag_is_warned_of_what_that_api_does(schema, rules):
    def found(tool, target="openai"):
        return [(each.rule, each.severity) for each in checked([tool], target).schemas[0].findings[target]]

    tool = {"name": "get", "parameters": schema}
    assert found({"type": "function", **tool}) == [(rule, "warning") for rule in rules]
    assert found({"type": "function", **tool}, "anthropic") == []
    assert found({"type": "function", "strict": False, **tool}) == []
    assert found({"type": "function", "function": tool}) == []


def test_only_strict_tools_spend_the_budgets_but_all_are_counted():
    def over(target, total, strict):
        tools = [{"name": f"t{n}", "strict": n < strict, "parameters": OPTIONAL} for n in range(total)]
        return [each.rule for each in checked(tools, target).breaches(target)]

    assert over("anthropic", 200, 12) == []
    assert over("anthropic", 200, 13) == ["too-many-optional-properties"]
    assert (over("openai", 128, 0), over("openai", 129, 0)) == ([], ["too-many-tools"])


def test_one_line_says_what_strict_mode_would_need():
    tools = [{"name": f"t{n}", "inputSchema": closed(a=STRING, b=STRING, optional="ab")} for n in range(22)]
    assert strict_needs(read_subjects(json.dumps(tools)), MAIN_TARGETS) == (
        "22 tools were judged without strict mode. With it, OpenAI would need 22 of them changed; Anthropic would need "
        "2 fewer strict tools, 20 fewer optional properties."
    )
    assert strict_needs(read_subjects(json.dumps(tools), as_strict=True), MAIN_TARGETS) == ""


def test_what_is_refused_next_follows_the_mode_that_the_error_shows():
    listing = OPTIONAL | {"properties": {"a": {"type": "array"}}}
    text = json.dumps([{"name": "list", "inputSchema": listing}, {"name": "get", "inputSchema": EVERYDAY}])

    def upcoming(words):
        found = sl.explain(f"Invalid schema for function 'list': In context={words}", text)
        return {each.tool for each in refused_next(found, suspects_in(text))}

    assert upcoming("('properties', 'a'), array schema missing items.") == set()
    assert upcoming("(), 'additionalProperties' is required to be supplied and to be false.") == {"list", "get"}
