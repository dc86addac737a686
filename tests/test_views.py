import json
from dataclasses import replace

import pytest

from strictlab.logs.batch import LogOptions
from strictlab.views.decode import Settings, decode_view, prefix_view, replay_view, three_modes
from strictlab.views.gates import output_view
from strictlab.views.log import export_view, log_view
from strictlab.views.source import RulesError, Source
from strictlab.views.versions import versions_view
from tests.builders import INTEGER, STRING, closed, with_constructed_log
from tests.vendor_fixtures import chat

REFUND = with_constructed_log("refund")
SOURCE = Source(REFUND.schema)
SETTINGS = Settings(three_modes(None), "compact", 512, 0, 0)
STRICT = SETTINGS.setups[-1]


@pytest.mark.parametrize(
    ("output", "marked"),
    [
        (REFUND.output, '"amount": 120'),
        ('{"北京": 1,}', ","),
        ('{"order_id": "A-17", "action": "ask"}', "}"),
        (f"```json\n{REFUND.output}\n```", '"amount": 120'),
        (json.dumps(chat(content=REFUND.output)), '"amount": 120'),
    ],
)
def test_an_output_stops_at_a_marked_place(output, marked):
    [walk] = output_view(SOURCE, REFUND.rules, output, "auto", None, True, True).walks
    in_editor = [output.splitlines()[mark.line - 1][mark.start : mark.end] for mark in walk.output_marks.values()]
    assert in_editor + [piece for piece, is_marked in walk.pieces if is_marked] == [marked]


def test_a_fault_in_the_rules_is_told_from_one_in_the_schema():
    with pytest.raises(RulesError, match="line 1"):
        output_view(SOURCE, "oops: 1", "{}", "auto", None, False, True)


def test_a_long_log_reports_progress_and_keeps_a_bounded_number_of_rows():
    shares = []
    view = log_view(SOURCE, "", '{"amount": 1}\n' * 12_000, LogOptions(), shares.append)
    assert (view.summary.stages["schema"], len(view.kept), len(shares)) == (12_000, 50, 2)
    assert 0 < shares[0] < shares[1] <= 1
    assert len(json.loads(export_view(SOURCE, "", "{}\n" * 300, LogOptions(), "json"))) == 300


def test_forced_tokens_are_dropped_once_the_grammar_refuses_them():
    assert (
        decode_view(Source('{"enum": ["yes", "no"]}'), "", '"no"', SETTINGS, STRICT, ('"', "y"))
        .columns[-1]
        .lane.trace.text
        == '"yes"'
    )
    assert decode_view(Source('{"type": "integer"}'), "", "1", SETTINGS, STRICT, ('"', "y")).forced == 0


def test_a_replay_keeps_refusals_and_cut_offs_in_every_mode():
    prompt, _, strict = replay_view(SOURCE, REFUND.rules, REFUND.outputs, REFUND.log_options, SETTINGS).counts
    assert (strict["response"], prompt["syntax"], strict["syntax"], strict["schema"]) == (2, 3, 0, 0)


@pytest.mark.parametrize(("use_example", "passed", "moved"), [(True, 1, 1), (False, 0, 0)])
def test_the_replays_use_the_example_only_when_the_log_does(use_example, passed, moved):
    log, options = '{"order_id": "A-17", "action": "refund", "amount": 40}', LogOptions(use_example=use_example)
    replayed = replay_view(SOURCE, REFUND.rules, log, options, SETTINGS)
    assert (replayed.counts[-1]["passed"], replayed.with_example) == (passed, passed)
    view = versions_view(SOURCE, REFUND.schema.replace("500", "5"), (), REFUND.rules, log, options)
    assert [row[1] for row in view.moved_rows].count("pass") == moved


def test_versions_replays_the_log_and_compares_findings():
    new = REFUND.next_schema.replace('"maxLength": 200', '"format": "uri"')
    view = versions_view(SOURCE, new, ("openai",), REFUND.rules, REFUND.outputs, REFUND.log_options)
    assert view.moved_rows[-1][:3] == (20, "reject at business", "field error at schema")
    assert [(verb, finding.rule) for verb, _, finding in view.findings] == [("added", "unsupported-format")]


def test_versions_replays_a_tools_log_as_the_gates_page_does():
    old, new = (json.dumps({"name": "refund", "parameters": closed(n=INTEGER | {"maximum": most})}) for most in (9, 1))

    def call_to(name):
        message = {"tool_calls": [{"type": "function", "function": {"name": name, "arguments": '{"n": 5}'}}]}
        choice = {"finish_reason": "tool_calls", "message": message}
        return json.dumps({"object": "chat.completion", "choices": [choice]})

    view = versions_view(Source(old), new, (), "", f"{call_to('other')}\n{call_to('refund')}", LogOptions())
    assert [row[:3] for row in view.moved_rows] == [(2, "pass", "field error at schema")]


@pytest.mark.parametrize(
    "source",
    [
        Source(json.dumps(closed({"a b": STRING})), as_tool=True),
        Source(json.dumps([{"name": "t", "inputSchema": closed({"a b": STRING})}])),
    ],
)
def test_a_tool_stays_a_tool_on_every_page(source):
    settings = replace(SETTINGS, setups=three_modes("anthropic"))
    assert decode_view(source, "", '{"a b": "x"}', settings, STRICT).columns[-1].lane.trace.text == '{"a_b":"x"}'
    assert prefix_view(source, "anthropic", '{"a b"').status == "invalid"
    assert source.contract("").run('{"a_b": "x"}', sent_to="anthropic").value == {"a b": "x"}
