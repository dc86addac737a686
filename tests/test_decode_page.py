"""The Decode page: its columns, its marks and the way on to Gates."""

import json

import pytest
from playwright.sync_api import expect

import strictlab as sl
from strictlab.decoding.modes import DecodeMode
from strictlab.decoding.sampler import Finish, Trace
from strictlab.vendors import TARGETS
from strictlab.views.decode import Settings, Setup, decode_view, for_gates
from strictlab.views.source import Source
from tests import driving
from tests.app_testing import change, click, go, marks_of, opened, paste, text_of, workspace_of
from tests.builders import INTEGER, STRING, closed

PERSON = json.dumps(closed(age=INTEGER | {"minimum": 0}, note=STRING, optional=["note"]))


def by_vendor(intent):
    app = paste(paste(opened("decode"), "schema", PERSON), "intent", intent)
    return change(app, "segmented_control", "decode_compare", "vendors")


def test_each_vendor_has_a_column_and_the_chosen_one_is_underlined_and_checked():
    app = paste(by_vendor('{"age": -5}'), "prefix", '{"age":-')
    assert all(words in text_of(app) for words in ("OpenAI changed 1 field", '{"age":5,"note":null}', "Invalid"))
    assert len(marks_of(app, "intent")) == 1
    app = change(app, "segmented_control", "decode_column", "anthropic")
    assert all(words in text_of(app) for words in ("Anthropic kept the value", '{"age":-5}', "Valid so far"))
    assert marks_of(app, "intent") == []


def test_the_columns_follow_the_workspaces_targets():
    app = by_vendor('{"age": 5}')
    held = app.session_state["session"]
    other = next(name for name in TARGETS if name not in held.workspace.targets and TARGETS[name].vendor == "Gemini")
    held.workspace = held.workspace.with_fields({"gemini_target": other})
    labels = [each.label for each in app.run().button if each.label.startswith("Send")]
    assert labels == [f"Send to Gates: {TARGETS[name].label}" for name in ("openai", "anthropic", other)]


def test_a_vendor_that_cannot_take_the_schema_leaves_the_other_columns():
    setups = (Setup(DecodeMode.STRICT, "anthropic"), Setup(DecodeMode.PROMPT))
    view = decode_view(Source("false"), "", "1", Settings(setups, "compact", 9, 0, 0), setups[0])
    assert [(each.lane is None, bool(each.fault)) for each in view.columns] == [(True, True), (False, False)]


@pytest.mark.parametrize(
    ("intent", "underlined"),
    [
        ('Sure! 😀\n```json\n{"note": "x", "age": -5}\n```', ['"age": -5']),
        ("{'age': 5, 'note': 'x', 'extra': 1}", ["'extra': 1"]),
        ('{"note": "x"}', ["{"]),
        ("no idea", ["no idea"]),
    ],
)
def test_changed_fields_are_underlined_in_the_text_as_it_was_typed(intent, underlined):
    strict = Setup(DecodeMode.STRICT)
    view = decode_view(Source(PERSON), "", intent, Settings((strict,), "compact", 99, 0, 0), strict)
    assert [intent.splitlines()[each.line - 1][each.start : each.end] for each in view.marks] == underlined


def test_a_result_goes_to_gates_with_its_vendor_and_undo_takes_it_back():
    app = paste(by_vendor('{"age": 5}'), "output", "mine")
    sent = workspace_of(click(app, "Send to Gates: OpenAI"))
    assert (sent.output, sent.sent_to, sent.output_is) == ('{"age":5,"note":null}', "openai", "text")
    assert "Passes every gate" in text_of(go(app, "gates"))
    undone = workspace_of(click(app, "Undo"))
    assert (undone.output, undone.output_is, undone.sent_to) == ("mine", "auto", "none")


@pytest.mark.parametrize("tool", [False, "t"])
@pytest.mark.parametrize("finish", [each for each in Finish if each is not Finish.STOP])
def test_a_decode_that_did_not_finish_cannot_pass_even_if_its_text_would(finish, tool):
    trace, contract = Trace('{"age":5}', (), finish, "Why."), sl.Contract(json.loads(PERSON), tool=tool)
    output, output_is = for_gates(trace)
    [reply] = sl.read_replies(output)
    assert (output_is, contract.run(reply).stopped_at) == ("reply", "response")
    assert contract.run(reply).verdict == contract.run(trace.reply).verdict


def test_the_replay_says_when_the_example_was_used():
    app = change(opened("decode", sample="invoice"), "segmented_control", "decode_view", "replay")
    assert "example stood in for" in text_of(app)
    assert "stood in" not in text_of(paste(app, "outputs", "{}\n{}"))


def test_a_tool_can_be_picked():
    tools = [{"name": name, "inputSchema": closed({name: {"const": 1}})} for name in "ab"]
    app = paste(opened("decode"), "schema", json.dumps(tools))
    assert '{"b":1}' in text_of(change(app, "selectbox", "schema_index", 1))


def test_a_refusal_has_a_code():
    steps = sl.decode(closed(whitespace={"enum": ["a"]}), '{"whitespace": "b"}').steps
    assert [step.refusal_code for step in steps if step.refusal][:2] == ["whitespace", "value"]
    assert all(step.refusal_code is None for step in steps if not step.refusal)


def test_a_token_forced_for_one_vendor_goes_on_to_gates(tab, url):
    page = tab(f"{url}/?sample=ticket&step=1")
    driving.click_on(page.get_by_text("Compare vendors"))
    driving.wait_for_workspace(page, decode_compare="vendors", decode_column="openai")
    driving.click(page, "Force y")
    expect(page.locator(".st-key-decode_columns .code")).to_have_text(['{"answer":"yes"}', *['{"answer":"no"}'] * 2])
    expect(page.locator(".halves").first).to_be_in_viewport(ratio=1)
    driving.click(page, "Send to Gates: OpenAI")
    driving.wait_for_workspace(page, page="gates", sent_to="openai")
    driving.holds(page, "output", '{"answer":"yes"}')


def test_an_empty_text_gets_a_prompt_and_no_verdict():
    text = text_of(paste(opened("decode"), "intent", " "))
    assert ("Type what the model means to say" in text, "Strict mode replaced" in text) == (True, False)
