"""A list of tools as the contract: in the library, in `strictlab gate` and on the Gates page."""

import json

import pytest
from pydantic import BaseModel, Field

import strictlab as sl
from strictlab.cli import main
from strictlab.intake import subjects
from strictlab.intake.logs import Layout
from strictlab.logs.batch import LogOptions
from strictlab.views.gates import output_view, shape_view
from strictlab.views.log import export_view, log_view
from strictlab.views.source import Source
from strictlab.views.versions import versions_view
from tests.app_testing import opened, paste, text_of
from tests.builders import INTEGER, STRING, closed, codes, mapping
from tests.vendor_fixtures import chat

REFUND = {"name": "refund", "inputSchema": closed(amount=INTEGER | {"maximum": 500})}
TIP = {"name": "tip", "inputSchema": closed(amount=INTEGER | {"maximum": 5})}
STOCK = {"name": "stock.set", "inputSchema": closed(stock=mapping(INTEGER))}
BROKEN = {"name": "broken", "inputSchema": {"type": "object", "properties": {"a": {"type": "text"}}}}
TOOLS = [REFUND, TIP, STOCK]
RULES = """
business:
  - {code: too_small, tool: refund, require: output.amount >= 10}
authorization:
  - {code: allowed, tool: [refund, tip], require: output.amount < 100}
"""
PAIRS = {"stock": [{"key": "pear", "value": 3}]}


def call(name, **arguments):
    return sl.Reply(json.dumps(arguments), tool=name)


def reply_with(*calls):
    listed = [
        {"id": "c", "type": "function", "function": {"name": each.tool, "arguments": each.text}} for each in calls
    ]
    return json.dumps(chat("tool_calls", tool_calls=listed))


def as_function(tool):
    return {"type": "function", "function": {"name": tool["name"], "parameters": tool["inputSchema"]}}


@pytest.mark.parametrize(
    "tools",
    [
        TOOLS,
        tuple(map(as_function, TOOLS)),
        {"tools": TOOLS},
        {"title": "Mine", "$defs": {}, "tools": TOOLS},
        {"jsonrpc": "2.0", "result": {"tools": TOOLS}},
        {"server": {"tools": TOOLS}},
        {"tools": TOOLS, "response_format": {"type": "json_schema", "json_schema": {"name": "f", "schema": closed()}}},
    ],
)
def test_each_call_is_judged_by_its_own_tool(tools):
    contract = sl.Contract(tools)
    reports = [contract.run(call(name, amount=40)) for name in ("refund", "tip", "f")]
    assert [(each.tool, each.stopped_at) for each in reports] == [
        ("refund", None),
        ("tip", "schema"),
        (None, "response"),
    ]
    assert codes(contract.run('{"amount": 1}')) == ["no_call"]


@pytest.mark.parametrize(
    "tools", [[], {"tools": []}, {"tools": None}, {"result": {"tools": []}}, {"tools": [{"type": "web_search"}]}]
)
def test_a_list_with_no_tool_to_read_is_no_schema(tools):
    with pytest.raises(sl.InputError):
        sl.Contract(tools)


@pytest.mark.parametrize("schema", [{}, {"minimun": 1}, closed(tools=STRING, optional=["tools"]), {"x-tool": "a"}])
def test_a_schema_is_still_a_schema(schema):
    assert sl.Contract(schema).run("{}").verdict == "pass"


@pytest.mark.parametrize("tool", [TIP, as_function(TIP)])
def test_a_lone_tool_does_not_accept_everything(tool):
    assert sl.Contract(tool).run(call("tip", amount=40)).stopped_at == "schema"


def test_a_subclass_for_one_schema_refuses_tools():
    class Mine(sl.Contract):
        pass

    assert Mine({}).run("1").verdict == "pass"
    with pytest.raises(sl.InputError, match="one schema"):
        Mine({"tools": TOOLS})


def test_classes_judge_their_own_calls():
    class Pay(BaseModel):
        amount: int = Field(gt=0)

    class Wait(BaseModel):
        days: int = 1

    contract = sl.Contract([Pay, Wait])
    assert [contract.run(each).parsed for each in (call("Pay", amount=2), call("Wait"))] == [Pay(amount=2), Wait()]


@pytest.mark.parametrize("sent_to", [None, "openai"])
def test_a_call_that_no_one_tool_can_judge_is_stopped_and_hides_no_other(sent_to):
    contract = sl.Contract([BROKEN, TIP, TIP, REFUND])
    reports = [contract.run(call(name, amount=1), sent_to=sent_to) for name in ("broken", "tip", "gone", "", "refund")]
    assert list(map(codes, reports)) == [["broken_tool"], ["ambiguous_tool"], ["unknown_tool"], ["unknown_tool"], []]
    assert [each.tool for each in reports] == ["broken", "tip", None, None, "refund"]
    assert ['"broken" is broken' in contract.warnings[0], "2 tools" in contract.warnings[1]] == [True, True]


def test_a_reply_that_did_not_finish_says_so_first():
    contract = sl.Contract(TOOLS)
    cut = [sl.Reply('{"amount": 1}', stop_reason="length", tool=name) for name in ("tip", None)]
    assert [(each.verdict, each.tool) for each in map(contract.run, cut)] == [
        ("incomplete", "tip"),
        ("incomplete", None),
    ]


def test_a_picked_tool_judges_text_and_no_other_call():
    contract = sl.Contract(TOOLS, RULES, tool="refund")
    answers = ['{"amount": 40}', '{"amount": 1}', call("tip", amount=1)]
    assert [codes(contract.run(each)) for each in answers] == [[], ["too_small"], ["wrong_tool"]]
    assert "500" in contract.instructions()
    with pytest.raises(sl.InputError, match="No tool is named"):
        sl.Contract(TOOLS, tool="gone")


def test_a_tool_is_loaded_only_when_it_is_called(monkeypatch):
    loaded, load = [], subjects.load
    monkeypatch.setattr(subjects, "load", lambda schema: loaded.append(schema) or load(schema))
    contract = sl.Contract([TIP | {"name": f"t{n}"} for n in range(1_000)])
    assert [contract.run(call("t7", amount=1), sent_to=each).verdict for each in (None, "openai")] == ["pass"] * 2
    assert len(loaded) == 1


def test_a_set_gives_back_names_and_shapes():
    sent = sl.adapt_tools(TOOLS, "openai")
    answer = call(sent.members[2].sent_as, **PAIRS)
    reports = [sl.Contract(TOOLS).run(answer, sent_to=each) for each in (sent, "openai")]
    reports += [sl.Contract(sent).run(answer), sl.Contract(TOOLS, tool="stock.set").run(answer, sent_to="openai")]
    assert [(each.tool, each.value) for each in reports] == [("stock.set", {"stock": {"pear": 3}})] * 4
    assert codes(sl.Contract(TOOLS).run(answer)) == ["unknown_tool"]


def test_a_tool_that_was_not_sent_cannot_be_called():
    sent = sl.adapt_tools([TIP], "openai")
    assert codes(sl.Contract(TOOLS).run(call("refund", amount=1), sent_to=sent)) == ["unknown_tool"]
    with pytest.raises(sl.InputError, match="from the tools"):
        sl.Contract({}).run("{}", sent_to=sent)


def test_a_targets_name_stands_for_the_tool_alone_and_in_the_set():
    tools = [as_function(STOCK | {"name": "stock"}), as_function(TIP)]
    tools[0]["function"]["strict"] = False
    contract, answers = sl.Contract(tools), [call("stock", **PAIRS), call("stock", stock={"pear": 3})]

    def passes(sent_to):
        return [contract.run(each, sent_to=sent_to).value == {"stock": {"pear": 3}} for each in answers]

    assert passes("openai") == [True, True]
    assert passes("openai@1") == [True, False]
    assert passes(sl.adapt_tools(tools, "openai")) == [False, True]


def test_a_rule_applies_to_the_tools_that_it_names():
    contract = sl.Contract(TOOLS, RULES)
    calls = [call("refund", amount=1), call("tip", amount=1), call("refund", amount=200), call("stock.set", stock={})]
    assert [codes(contract.run(each)) for each in calls] == [["too_small"], [], ["allowed"], ["no_rule_applies"]]
    assert (contract.warnings, contract.run(calls[1]).gates["business"]) == ([], "not set up")


def test_a_rule_with_no_tool_applies_to_all_and_is_held_against_each_schema():
    contract = sl.Contract(TOOLS, "business: [{code: small, require: 'get(output, \"amount\", 9) > 2'}]")
    calls = [call("refund", amount=3), call("tip", amount=1), call("stock.set", stock={})]
    assert [contract.run(each).verdict for each in calls] == ["pass", "reject", "reject"]
    assert [each.split(":")[0] for each in contract.warnings] == ["stock.set"]


@pytest.mark.parametrize(
    ("given", "tool", "words"),
    [
        (TOOLS, "refnud", "Did you mean refund"),
        (TOOLS, "[tip, gone]", 'No tool is named "gone"'),
        (TOOLS, "[]", "empty"),
        (TOOLS, "null", "no value"),
        ({}, "tip", "is no tool"),
    ],
)
def test_a_rule_for_a_tool_that_is_not_there_is_an_error(given, tool, words):
    with pytest.raises(sl.InputError, match=words) as caught:
        sl.Contract(given, f"business:\n  - code: a\n    require: true\n    tool: {tool}")
    assert caught.value.line == 4


def test_the_command_judges_calls_and_takes_a_name_for_text(tmp_path, capsys):
    def gate(log, *options):
        files = {"tools": json.dumps([*TOOLS, BROKEN]), "log": log, "rules": RULES}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        tools, log, rules = (str(tmp_path / name) for name in files)
        return main(["gate", tools, log, "--rules", rules, *options]), "".join(capsys.readouterr())

    status, said = gate(reply_with(call("refund", amount=40), call("tip", amount=40), call("refund", amount=600)))
    assert (status, ": tip: field_error" in said) == (1, True)
    assert "refund /amount 1 at schema, tip /amount 1 at schema" in said
    status, said = gate('{"amount": 40}')
    assert (status, "[no_call]" in said, "--name" in said) == (1, True, True)
    assert gate('{"amount": 40}', "--name", "refund")[0] == 0
    assert gate('tool,output\nrefund,"{""amount"": 40}"', "--as", "records")[0] == 0


def test_records_name_their_tools_and_the_figures_keep_them_apart():
    records = [
        {"tool": "tip", "output": {"amount": 600}},
        {"tool": "refund", "output": {"amount": 600}},
        {"output": {"amount": 40}},
        {"tool": "tip", "response": reply_with(call("refund", amount=40))},
        *[{"tool": "tip", "output": {"amount": 1}, "idempotency_key": "k"}] * 2,
    ]
    job = (Source(json.dumps(TOOLS)), RULES, "\n".join(map(json.dumps, records)), LogOptions(Layout.RECORDS))
    view = log_view(*job, print)
    assert view.summary.fields == [("schema", "refund /amount", 1), ("schema", "tip /amount", 1)]
    assert list(view.behind["field", "schema", "tip /amount"]) == [0]
    assert view.notices == ["1 record with no tool's name went to refund."]
    rows = json.loads(export_view(*job, "json"))
    assert [row.get("tool") for row in rows] == ["tip", "refund", "refund", "refund", "tip", "tip"]
    assert rows[5]["problems"][0]["code"] == "duplicate"


def test_the_picked_tool_judges_bare_text_only():
    def judged(position, text):
        source = Source(json.dumps([BROKEN, TIP, REFUND, REFUND | {"name": "tip"}]), position)
        return [codes(walk.report) for walk in output_view(source, "", text, "auto", "openai", False, False).walks]

    assert [judged(position, '{"amount": 40}') == [[]] for position in range(4)] == [False, False, True, True]
    assert judged(0, reply_with(call("refund", amount=40), call("broken"))) == [["broken_tool"], []]
    assert judged(2, json.dumps(chat(content='{"amount": 40}'))) == [["no_call"]]


def test_slips_and_failed_rules_are_marked_for_the_right_tool():
    rules = RULES + "  - {code: typo, tool: stock.set, require: output.amount > 0}"
    view = output_view(Source(json.dumps(TOOLS), 1), rules, reply_with(call("refund", amount=1)), "auto", None, 0, 0)
    assert [(mark.line, "for stock.set" in mark.message) for mark in view.slips["rules"]] == [(6, True)]
    assert view.walks[0].rule_marks[0].line == 3


def test_a_renamed_call_leads_to_the_version_that_was_sent_and_never_away_from_it():
    source = Source(json.dumps(TOOLS))
    view = output_view(source, "", reply_with(call("stock_set", **PAIRS)), "auto", None, False, False)
    assert shape_view(source, view.misread, None, False).target == "openai"
    assert shape_view(source, (call("stock_set", stock=1),), "openai", False) is None


def test_the_pages_for_one_schema_take_rules_that_name_other_tools():
    source = Source(json.dumps(TOOLS), 1)
    assert source.contract(RULES).run('{"amount": 1}').verdict == "pass"
    view = versions_view(source, json.dumps([TIP]), (), RULES, '{"amount": 1}', LogOptions())
    assert (view.replayed, view.replay_fault) == (1, "")


def test_the_page_names_the_tool_of_each_call():
    reply = reply_with(call("refund", amount=40), call("tip", amount=40))
    app = paste(paste(paste(opened("gates"), "schema", json.dumps(TOOLS)), "output", reply), "outputs", reply)
    for words in ("1 of 2 outputs in this reply pass", "tip · Stopped at gate 2", "refund · Passes", "By tool"):
        assert words in text_of(app)


def test_a_contract_made_from_a_set_tells_namesakes_apart_by_their_aliases():
    tools = [{"name": "find", "inputSchema": closed({key: STRING})} for key in ("file", "user")]
    contract = sl.Contract(sl.adapt_tools(tools, "openai"))
    verdicts = [contract.run(sl.Reply('{"user": "a"}', tool=name)).verdict for name in ("find", "find_2")]
    assert verdicts == ["field_error", "pass"]


def test_a_tool_column_means_nothing_to_a_contract_of_one_schema(tmp_path):
    (tmp_path / "tool.json").write_text(json.dumps({"name": "tip", "parameters": closed(a=STRING)}))
    (tmp_path / "log.jsonl").write_text(json.dumps({"tool": "my harness", "output": {"a": "x"}}))
    assert main(["gate", str(tmp_path / "tool.json"), str(tmp_path / "log.jsonl"), "--as", "records"]) == 0


@pytest.mark.parametrize(
    "envelope",
    [
        lambda name: {"type": "tool_use", "id": "c1", "name": name, "input": {"n": 1}},
        lambda name: {"type": "function_call", "call_id": "c1", "name": name, "arguments": '{"n": 1}'},
        lambda name: {"type": "function", "id": "c1", "function": {"name": name, "arguments": '{"n": 1}'}},
        lambda name: {"functionCall": {"id": "c1", "name": name, "args": {"n": 1}}},
        lambda name: {
            "jsonrpc": "2.0",
            "id": "c1",
            "method": "tools/call",
            "params": {"name": name, "arguments": {"n": 1}},
        },
    ],
)
def test_a_call_on_its_own_is_never_taken_for_the_arguments(envelope):
    source = Source(json.dumps([{"name": "list", "inputSchema": {"type": "object", "properties": {"n": INTEGER}}}]))
    views = [
        output_view(source, "", json.dumps(envelope(name)), "auto", None, False, False) for name in ("list", "wipe")
    ]
    assert [view.passed for view in views] == [1, 0]
    assert sl.read_replies(envelope("list"))[0].call_id == "c1"


def test_a_command_that_the_caller_would_run_is_a_call_too():
    shell = {"type": "local_shell_call", "call_id": "c", "action": {"command": ["ls"]}}
    [reply] = sl.read_replies({"object": "response", "status": "completed", "output": [shell]})
    assert codes(sl.Contract([REFUND]).run(reply)) == ["unknown_tool"]


def test_a_set_says_under_which_names_its_tools_can_be_called():
    tools = [
        {"name": name, "inputSchema": closed({key: STRING})} for name, key in (("a", "x"), ("a", "y"), ("b.c", "y"))
    ]
    contract, sent = sl.Contract(tools), sl.adapt_tools(tools, "openai")
    reports = [contract.run(sl.Reply('{"y": ""}', tool=name), sent_to=sent) for name in ("a_2", "b_c", "b.c")]
    assert list(map(codes, reports)) == [[], [], ["unknown_tool"]]
