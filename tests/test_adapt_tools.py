"""One adapted set of tools."""

import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import strictlab as sl
from benchmarks.second_checker import violations
from strictlab.cli import main
from strictlab.toolsets import sharing
from strictlab.toolsets.checking import check_all
from strictlab.toolsets.reading import tools_of
from strictlab.vendors import TARGETS, apis_for
from strictlab.views.source import Source
from strictlab.views.vendors import VendorOptions, vendors_view
from tests.builders import INTEGER, NULL, STRING, closed, mapping, refused_by

ROUTES = [(target, api) for target in TARGETS for api in apis_for(target)]


def tool(name, schema=None, **more):
    return {"name": name, "description": f"Does {name}.", "inputSchema": schema or closed(a=STRING), **more}


def with_choices(optional, nullable=0):
    members = {f"o{n}": INTEGER for n in range(optional)} | {
        f"n{n}": {"anyOf": [STRING, NULL]} for n in range(nullable)
    }
    return closed(members, optional=[f"o{n}" for n in range(optional)]) | {"additionalProperties": True}


def server(size=30):
    return [tool(f"files/t{n}", with_choices(n % 7, n % 3)) for n in range(size)]


@pytest.mark.parametrize(("target", "api"), ROUTES)
def test_the_set_is_read_back_as_tools_in_order_and_passes_both_checkers(target, api):
    given = server()
    before = deepcopy(given)
    toolset = sl.adapt_tools(given, target, api=api)
    again = tools_of(json.dumps(toolset.tools))
    result = check_all(again, [target])
    assert (refused_by(result, target), result.breaches(target), given) == (0, [], before)
    assert [each.words["description"] for each in again] == [each["description"] for each in given]
    assert [each.name for each in again] == [each.sent_as for each in toolset.members]
    assert not any(violations(each.wire.schema, target) for each in toolset.members if each.is_strict)


@pytest.mark.parametrize("target", TARGETS)
def test_restore_gives_back_the_name_and_the_shape(target):
    toolset = sl.adapt_tools(server(), target)
    for number, member in enumerate(toolset.members):
        value = {f"o{n}": n for n in range(0, number % 7, 2)} | {f"n{n}": None for n in range(number % 3)}
        sent = member.wire.encode(value)
        for arguments in (sent, json.dumps(sent)):
            assert toolset.restore(member.sent_as, arguments) == (f"files/t{number}", value)
    with pytest.raises(sl.InputError, match="No tool was sent as"):
        toolset.restore("files/t0", {})
    with pytest.raises(sl.InputError, match="not JSON"):
        toolset.restore("files_t0", "{")


def test_as_many_are_strict_as_fit_with_the_callers_choice_first():
    toolset = sl.adapt_tools(server(), "anthropic")
    assert sum(each["strict"] for each in toolset.tools) == 20
    assert set(toolset.loose.values()) == {"Anthropic takes 20 strict tools in one request."}
    wanted = list(toolset.loose)[:3]
    assert sl.adapt_tools(server(), "anthropic", first=wanted).loose.keys().isdisjoint(wanted)
    with pytest.raises(sl.InputError, match='No tool is named "nope"'):
        sl.adapt_tools(server(), "anthropic", first=["nope"])


def test_a_loose_tool_is_sent_as_it_was_written():
    schema = {"type": "object", "properties": {"n": INTEGER | {"minimum": 1}, "m": mapping(STRING)}}
    toolset = sl.adapt_tools([tool("a", schema, strict=False)], "openai")
    assert (toolset.tools[0]["parameters"], toolset.loose) == (schema, {"a": "It says strict: false."})


def test_keeping_the_shape_leaves_loose_what_would_need_another():
    toolset = sl.adapt_tools([tool("a", closed(m=mapping(STRING))), tool("b")], "openai", keep_shape=True)
    assert [each["strict"] for each in toolset.tools] == [False, True]


def test_the_requests_output_format_spends_the_same_budgets():
    output = {"format": {"type": "json_schema", "schema": with_choices(10) | {"additionalProperties": False}}}
    request = {"output_config": output, "tools": server()}
    toolset = sl.adapt_tools(request, "anthropic")
    assert check_all(tools_of(request | {"tools": toolset.tools}), ["anthropic"]).breaches("anthropic") == []
    assert any(each.tool == "output" and "no tool" in each.message for each in toolset.changes)


@given(
    st.lists(st.sampled_from(["a.b", "a_b", "a b", "a_b_2", "1", "查", "x" * 64, "x" * 200]), min_size=1, max_size=9)
)
@pytest.mark.parametrize("target", ["openai", "gemini-openapi"])
def test_every_tool_gets_its_own_allowed_name_and_a_good_name_is_kept(target, names):
    toolset, rule = sl.adapt_tools([tool(name) for name in names], target), TARGETS[target].tool_name
    sent = [each.sent_as for each in toolset.members]
    assert len(set(filter(rule.allows, sent))) == len(names)
    assert all(sent[names.index(name)] == name for name in filter(rule.allows, names))
    assert [toolset.restore(alias, {"a": "x"})[0] for alias in sent] == names


@pytest.mark.parametrize(
    "broken",
    [tool("bad", {"type": "objet"}), tool("bad", strict="yes"), {"name": "bad", "input_shema": closed(a=STRING)}],
)
def test_one_broken_tool_is_named_and_hides_no_other(broken):
    toolset = sl.adapt_tools([tool("a"), broken, tool("c")], "openai")
    assert ([each["name"] for each in toolset.tools], list(toolset.left_out)) == (["a", "c"], ["bad"])


def test_a_list_in_the_apis_own_form_keeps_its_settings_and_built_in_tools():
    search, cache = {"type": "web_search_20250305", "name": "web_search"}, {"type": "ephemeral"}
    tools = [search, {"name": "a", "input_schema": closed(), "cache_control": cache}]
    kept = sl.adapt_tools(tools, "anthropic").tools
    assert (kept[0], kept[1]["cache_control"]) == (search, cache)
    elsewhere = sl.adapt_tools(tools, "openai")
    assert [each["name"] for each in elsewhere.tools] == ["a"]
    assert [each.tool for each in elsewhere.changes] == ["web_search", ""]
    assert "cache_control" in elsewhere.changes[1].message


def test_a_chat_list_stays_a_chat_list():
    tools = [{"type": "function", "function": {"name": "a", "parameters": closed()}}]
    assert sl.adapt_tools(tools, "openai").tools[0]["function"]["strict"] is True


def test_classes_are_tools_with_their_docstrings():
    class Weigh(BaseModel):
        """Weighs crates."""

        crates: dict[str, int]

    toolset = sl.adapt_tools([Weigh], "anthropic")
    assert (toolset.tools[0]["name"], toolset.tools[0]["description"]) == ("Weigh", "Weighs crates.")
    assert toolset.restore("Weigh", {"crates": [{"key": "a", "value": 1}]}) == ("Weigh", {"crates": {"a": 1}})


@pytest.mark.parametrize("tools", [[], [3], [len], None, [tool("a", {"const": {1, object()}})]], ids=repr)
def test_what_is_no_tool_list_is_refused(tools):
    with pytest.raises(sl.InputError):
        sl.adapt_tools(tools, "openai")


def test_each_tool_is_compiled_once_and_too_many_are_kept_but_flagged(monkeypatch):
    calls, real = [], sharing.vouch_for
    monkeypatch.setattr(sharing, "vouch_for", lambda *arguments: calls.append(1) or real(*arguments))
    toolset = sl.adapt_tools(server(200), "openai")
    assert (len(calls), len(toolset.tools), "over the limit of 128" in toolset.refusal) == (200, 200, True)


@pytest.mark.parametrize("target", TARGETS)
def test_the_command_and_the_page_give_the_librarys_set(target, tmp_path, capsys):
    text = json.dumps({"tools": server()})
    (tmp_path / "tools.json").write_text(text)
    assert main(["adapt", str(tmp_path / "tools.json"), "--target", target]) == 0
    [shown] = vendors_view(Source(text), VendorOptions((target,), target)).sending.files
    assert json.loads(capsys.readouterr().out) == json.loads(shown.text) == sl.adapt_tools(text, target).tools


@pytest.mark.parametrize(("tools", "words"), [([tool("a"), tool("bad", {"type": 1})], "bad"), (server(129), "128")])
def test_the_command_fails_when_the_set_is_not_whole_or_would_be_refused(tools, words, tmp_path, capsys):
    (tmp_path / "tools.json").write_text(json.dumps(tools))
    assert main(["adapt", str(tmp_path / "tools.json"), "--target", "openai"]) == 1
    printed = capsys.readouterr()
    assert (words in printed.err, bool(json.loads(printed.out))) == (True, True)


@pytest.mark.parametrize("wrap", [list, lambda tools: {"tools": tools}])
def test_geminis_built_in_tools_stay_beside_its_functions(wrap):
    tools = [{"googleSearch": {}}, {"functionDeclarations": [{"name": "a", "description": "A."}], "urlContext": {}}]
    functions, *others = sl.adapt_tools(wrap(tools), "gemini").tools
    assert (functions["functionDeclarations"][0]["name"], others) == ("a", [{"googleSearch": {}}, {"urlContext": {}}])
    assert {"googleSearch", "urlContext"} <= {each.tool for each in sl.adapt_tools(wrap(tools), "openai").changes}


def test_a_namespace_is_adapted_in_place_and_its_calls_are_judged():
    inner = {"type": "function", "name": "get", "parameters": closed(a=STRING, optional="a")}
    tools = [{"type": "namespace", "name": "crm", "description": "Customers.", "tools": [inner]}]
    toolset = sl.adapt_tools(tools, "openai")
    [space] = toolset.tools
    assert (space["description"], space["tools"][0]["parameters"]["required"]) == ("Customers.", ["a"])
    assert [each["name"] for each in sl.adapt_tools(tools, "anthropic").tools] == ["get"]
    call = {"type": "function_call", "name": "get", "arguments": '{"a": null}'}
    replies = [sl.read_replies(call | {"namespace": name})[0] for name in ("crm", "admin")]
    assert [sl.Contract(toolset).run(reply).verdict for reply in replies] == ["pass", "reject"]
    assert toolset.restore(replies[0].tool, replies[0].text) == ("get", {})


def test_a_built_in_tool_keeps_its_name_to_itself():
    tools = [{"type": "bash_20250124", "name": "bash"}, {"name": "bash", "input_schema": closed()}]
    assert check_all(tools_of(tools), ["anthropic"]).schemas[0].findings["anthropic"][0].rule == "repeated-tool-name"
    assert [each["name"] for each in sl.adapt_tools(tools, "anthropic").tools] == ["bash", "bash_2"]


def test_examples_follow_their_schema_into_its_new_shape():
    given = {"name": "a", "input_schema": closed(m=mapping(STRING)), "input_examples": [{"m": {"k": "v"}}]}
    assert sl.adapt_tools([given], "anthropic").tools[0]["input_examples"] == [{"m": [{"key": "k", "value": "v"}]}]
    unfit = sl.adapt_tools([given | {"input_examples": [{"m": 3}]}], "anthropic")
    assert ("input_examples" in unfit.tools[0], "do not fit" in unfit.changes[1].message) == (False, True)


def test_a_loose_tool_gains_only_what_goes_without_saying():
    schema = {"type": "object", "properties": {"a": {"type": "array"}}}
    toolset = sl.adapt_tools([tool("a", schema, strict=False)], "openai")
    assert toolset.tools[0]["parameters"] == {"type": "object", "properties": {"a": {"type": "array", "items": {}}}}
    assert toolset.restore("a", "") == ("a", {})


def test_a_name_that_is_lost_in_its_alias_becomes_the_description():
    [sent] = sl.adapt_tools([{"name": "検索", "inputSchema": closed()}], "openai").tools
    assert (sent["name"], sent["description"]) == ("tool", "検索")


def test_one_page_of_a_servers_tools_is_called_that():
    page = {"result": {"tools": [tool("a")], "nextCursor": "2"}}
    assert "nextCursor" in sl.adapt_tools(page, "gemini").changes[-1].message
    assert "nextCursor" in check_all(tools_of(page), ["gemini"]).remarks[0]


def test_tools_in_source_that_take_no_arguments_are_in_the_set():
    source = """import { z } from "zod";
    server.tool("find", {q: z.string()}, run);
    server.tool("ping", "Ping it", run);
    server.tool("reset", run);
    server.registerTool("status", {description: "Say how it is"}, run);"""
    tools = sl.adapt_tools(source, "openai").tools
    assert [(each["name"], list(each["parameters"]["properties"])) for each in tools] == [
        ("find", ["q"]),
        ("ping", []),
        ("reset", []),
        ("status", []),
    ]
