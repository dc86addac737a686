"""One typed call, through each vendor's real SDK to a mock transport."""

import asyncio
import io
import json
from datetime import date
from operator import attrgetter

import anthropic
import openai
import pytest
from google.genai import errors, types
from pydantic import BaseModel, Field

import strictlab as sl
from strictlab.intake.logs import Layout
from strictlab.logs.batch import LogOptions
from strictlab.vendors import api_for
from strictlab.views.log import log_view
from strictlab.views.source import Source
from tests.builders import INTEGER, closed
from tests.sdk_clients import client_of
from tests.vendor_fixtures import (
    answer,
    calls,
    chat,
    chunk,
    content,
    message,
    output_message,
    output_text,
    response,
    stream,
    text_block,
)

FORMS = ("openai", "chat", "anthropic", "gemini")
TARGETS = {"chat": "openai"}
REFUSALS = {
    "openai": response(output_message({"type": "refusal", "refusal": "No."})),
    "chat": chat(refusal="No."),
    "anthropic": message(text_block("No."), stop_reason="refusal"),
    "gemini": content({"text": ""}, finish_reason="SAFETY"),
}
CUT_OFF = {
    "openai": response(
        output_message(output_text("{")), status="incomplete", incomplete_details={"reason": "max_output_tokens"}
    ),
    "chat": chat("length", content="{"),
    "anthropic": message(text_block("{"), stop_reason="max_tokens"),
    "gemini": content({"text": "{"}, finish_reason="MAX_TOKENS"),
}
_OPENAI_REFUSAL = (
    "Invalid schema for response_format 'Harvest': In context=('properties', 'day'), 'format' is not permitted.",
    openai.BadRequestError,
)
SCHEMA_ERRORS = {
    "openai": _OPENAI_REFUSAL,
    "chat": _OPENAI_REFUSAL,
    "anthropic": (
        "The compiled grammar is too large, which would cause performance issues.",
        anthropic.BadRequestError,
    ),
    "gemini": ("The specified schema produces a constraint that has too many states for serving.", errors.ClientError),
}


class Harvest(BaseModel):
    day: date
    crates: dict[str, int]
    pickers: int = Field(ge=1)
    note: str | None = None


HARVEST = Harvest(day=date(2027, 1, 4), crates={"pear": 3}, pickers=2)


def said(form, pickers=2):
    value = {"day": "2027-01-04", "crates": {"pear": 3}, "pickers": pickers, "note": None}
    return sl.to_json(sl.adapt(Harvest, TARGETS.get(form, form)).encode(value, strict=False))


def client_for(form, answers, sent=None, **options):
    address = {"address": "https://api.openai.com"} if form == "openai" else {}
    return client_of(TARGETS.get(form, form), answers, sent, **address, **options)


def asked(form, answers, schema=Harvest, *, is_async=False, **options):
    """The result, and the bodies that were sent."""
    sent, options = [], {"model": "m", "messages": [{"role": "user", "content": "Count."}]} | options
    client = client_for(form, answers, sent, is_async=is_async)
    result = asyncio.run(sl.ask_async(client, schema, **options)) if is_async else sl.ask(client, schema, **options)
    return result, [body for _, body in sent]


def turns_of(body):
    turns = body.get("input") or body.get("messages") or body["contents"]
    return [(each["role"], each.get("content") or each["parts"][0]["text"]) for each in turns]


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("form", FORMS)
class TestEachClient:
    def test_a_pass_is_restored_and_typed(self, form, is_async):
        result, [sent] = asked(form, answer(form, said(form)), is_async=is_async)
        assert (result.parsed, result.attempts[0].response is not None) == (HARVEST, True)
        assert json.dumps(sl.adapt(Harvest, TARGETS.get(form, form)).schema) in json.dumps(sent)
        assert json.loads(sl.to_json(result))["attempts"][0]["report"]["verdict"] == "pass"

    def test_a_retry_shows_the_model_its_answer_and_the_feedback(self, form, is_async):
        messages = [{"role": "user", "content": "Count."}]
        answers = [answer(form, said(form, 0)), answer(form, said(form))]
        result, sent = asked(form, answers, is_async=is_async, messages=messages)
        assert (result.parsed, len(messages)) == (HARVEST, 1)
        assert [text for _, text in turns_of(sent[1])] == ["Count.", said(form, 0), result.attempts[1].feedback]
        assert "/pickers" in result.attempts[1].feedback

    @pytest.mark.parametrize(("bodies", "verdict"), [(REFUSALS, "refused"), (CUT_OFF, "incomplete")])
    def test_a_refusal_or_a_cut_off_is_not_retried(self, form, is_async, bodies, verdict):
        result, sent = asked(form, bodies[form], is_async=is_async)
        assert (result.report.verdict, result.parsed, len(sent)) == (verdict, None, 1)

    def test_an_error_stays_the_sdks_own_and_a_schema_refusal_is_explained(self, form, is_async):
        words, kind = SCHEMA_ERRORS[form]
        for text, is_explained in ((words, True), ("Your credit balance is too low.", False)):
            with pytest.raises(kind) as caught:
                asked(form, (400, {"error": {"message": text, "code": 400}}), is_async=is_async)
            assert hasattr(caught.value, "diagnoses") == hasattr(caught.value, "__notes__") == is_explained

    def test_a_stream_of_the_callers_own_is_judged(self, form, is_async):
        text, wire = said(form), sl.adapt(Harvest, TARGETS.get(form, form))
        client = client_for(form, events_of(form, text), is_async=is_async)
        if form == "gemini":
            started = (client.aio if is_async else client).models.generate_content_stream(model="m", contents="hi")
        else:
            api = api_for(wire.target, "Chat Completions" if form == "chat" else None)
            started = attrgetter(api.method)(client)(**sl.request_body(wire, "hi", api=api.label), stream=True)

        async def collected():
            return [event async for event in await started]

        [reply] = sl.read_replies(asyncio.run(collected()) if is_async else started)
        assert sl.Contract(Harvest).run(reply, sent_to=wire).parsed == HARVEST

    def test_every_call_of_a_tool_list_is_judged_and_retried_together(self, form, is_async):
        tools = [{"name": "a b", "inputSchema": closed(n=INTEGER | {"maximum": 5})}]
        answers = [calls(form, "a_b", [{"n": 1}, {"n": n}]) for n in (9, 2)]
        result, sent = asked(form, answers, tools, is_async=is_async)
        assert [(each.tool, each.value) for each in result.reports] == [("a b", {"n": 1}), ("a b", {"n": 2})]
        assert (result.attempts[0].report.verdict, result.attempts[0].reply.call_id) == ("field_error", "c1")
        assert turns_of(sent[1])[-1][1].startswith("In call 2:")


def events_of(form, text):
    if form == "chat":
        return stream(chunk(content=text[:5]), chunk("stop", content=text[5:]), "[DONE]")
    if form == "gemini":
        pieces = content({"text": text[:5]}, finish_reason=None), content({"text": text[5:]})
        return "".join(f"data: {json.dumps(each)}\n\n" for each in pieces)
    if form == "openai":
        return stream({"type": "response.completed", "response": answer(form, text)})
    return stream(
        {"type": "message_start", "message": message(stop_reason=None)},
        {"type": "content_block_start", "index": 0, "content_block": text_block("")},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}},
    )


@pytest.mark.parametrize("is_async", [False, True])
def test_a_streamed_call_is_read_to_its_end(is_async):
    result, _ = asked("chat", events_of("chat", said("chat")), is_async=is_async, stream=True)
    assert result.parsed == HARVEST


@pytest.mark.parametrize(
    ("form", "options", "path", "value"),
    [
        ("openai", {"text": {"verbosity": "low"}}, ["text", "verbosity"], "low"),
        ("chat", {"temperature": 0}, ["temperature"], 0),
        ("anthropic", {"max_tokens": 9}, ["max_tokens"], 9),
        ("anthropic", {"output_config": {"effort": "low"}}, ["output_config", "effort"], "low"),
        ("anthropic", {"thinking": {"type": "enabled", "budget_tokens": 8_000}}, ["max_tokens"], 12_096),
        ("gemini", {"max_output_tokens": 9}, ["generationConfig", "maxOutputTokens"], 9),
        ("gemini", {"config": types.GenerateContentConfig(seed=3)}, ["generationConfig", "seed"], 3),
        ("gemini", {"config": {"topK": 3}}, ["generationConfig", "topK"], 3),
    ],
)
def test_the_callers_options_join_the_schema(form, options, path, value):
    _, [sent] = asked(form, answer(form, said(form)), **options)
    assert "pickers" in json.dumps(sent)
    for step in path:
        sent = sent[step]
    assert sent == value


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "options",
    [
        {"system": "Be exact."},
        {"messages": [{"role": "system", "content": "Be exact."}, {"role": "user", "content": "Count."}]},
    ],
)
def test_a_system_prompt_goes_where_the_api_has_it(form, options):
    _, [sent] = asked(form, answer(form, said(form)), **options)
    assert json.dumps(sent).count("Be exact.") == 1
    assert form in ("openai", "chat") or turns_of(sent) == [("user", "Count.")]


@pytest.mark.parametrize(
    "options", [{"max_tokens": 9}, {"messages": [{"role": "user", "content": [{"type": "text", "text": "Count."}]}]}]
)
def test_what_is_written_for_chat_completions_goes_there(options):
    _, [sent] = asked("openai", answer("chat", said("chat")), **options)
    assert "response_format" in sent


@pytest.mark.parametrize(
    ("form", "model", "target"),
    [
        ("openai", "ft:gpt-4.1:acme", "openai-ft"),
        ("anthropic", "claude-sonnet-5-6", "anthropic-5.6"),
        ("anthropic", "claude-opus-6-20270101", "anthropic-5.6"),
        ("anthropic", "claude-sonnet-5-20260101", "anthropic"),
    ],
)
def test_the_model_chooses_the_target(form, model, target):
    log = io.StringIO()
    asked(form, answer(form, said(form)), model=model, log=log)
    assert json.loads(log.getvalue())["sent_to"] == sl.adapt(Harvest, target).sent_to


@pytest.mark.parametrize("form", FORMS)
def test_the_log_is_charted_as_the_attempts_went(form, tmp_path):
    path = tmp_path / "log.jsonl"
    bad, good = answer(form, said(form, 0)), answer(form, said(form))
    half_a_character = json.loads(json.dumps(answer(form, "HALF")).replace("HALF", "\\ud800"))
    runs = [[answer(form, ""), bad, good], REFUSALS[form], CUT_OFF[form], [half_a_character, good]]
    results = [asked(form, each, log=path, facts={"secret": 1})[0] for each in runs]
    with pytest.raises(Exception, match="down"):
        asked(form, (500, {"error": {"message": "down"}}), log=path)
    view = log_view(
        Source(json.dumps(Harvest.model_json_schema())), "", path.read_text(), LogOptions(Layout.RECORDS), print
    )
    codes = [each.report.problems[0].code for result in results for each in result.attempts if each.report.problems]
    assert sorted(code for _, code, _ in view.summary.causes) == sorted([*codes[:-1], "bad_line", "provider_error"])
    assert (view.summary.requests, view.summary.stages["passed"]) == (6, 2)
    assert "secret" not in path.read_text()
    assert "Count." not in path.read_text()


def test_trusted_data_reaches_the_rules_and_the_log_only_on_request():
    rules = "business:\n  - code: enough\n    require: output.pickers <= facts.crew\n"
    log, contract = io.StringIO(), sl.Contract(Harvest, rules)
    facts = {"crew": 1, "since": date(2027, 1, 1)}
    result, sent = asked(
        "chat",
        answer("chat", said("chat")),
        contract,
        facts=facts,
        log=log,
        log_also=["facts", "messages"],
        max_attempts=1,
    )
    record = json.loads(log.getvalue())
    assert (result.report.stopped_at, record["facts"]["since"], record["messages"][0]["content"]) == (
        "business",
        "2027-01-01",
        "Count.",
    )
    assert "crew" not in json.dumps(sent)


@pytest.mark.parametrize("form", FORMS)
def test_one_tool_is_called_by_an_allowed_name_and_any_other_call_is_no_answer(form):
    contract = sl.Contract(closed(n=INTEGER), tool="a b")
    assert asked(form, calls(form, "a_b", [{"n": 1}]), contract)[0].value == {"n": 1}
    for given in (contract, closed(n=INTEGER)):
        assert asked(form, calls(form, "search", [{"n": 1}]), given)[0].report.problems[0].code == "other_call"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"response_format": {"type": "text"}}, "response_format is set already"),
        ({"target": "anthropic", "api": "Messages"}, "not for a client of OpenAI"),
        ({"messages": []}, "a prompt"),
        ({"n": 2}, "n must be 1"),
        ({"max_attempts": 0}, "at least 1"),
        ({"log_also": ["facts"]}, "needs a log"),
        ({"log": io.StringIO(), "log_also": ["key"]}, "cannot hold"),
        ({"log": io.StringIO(), "log_also": ["facts"], "facts": object()}, "cannot hold the facts"),
        ({"schema": [{"name": "a", "inputSchema": {"type": 1}}]}, "tool a cannot be sent"),
        ({"schema": sl.adapt(Harvest, "openai")}, "original schema"),
    ],
)
def test_a_mistake_is_refused_before_any_call(options, words):
    sent, options = [], {"schema": Harvest, "model": "m", "messages": "hi"} | options
    with pytest.raises((sl.InputError, sl.CannotAdapt), match=words):
        sl.ask(client_for("chat", {}, sent), **options)
    assert sent == []


def test_a_client_of_the_other_kind_is_named_or_put_in_a_thread():
    good = answer("chat", said("chat"))
    with pytest.raises(sl.InputError, match="ask_async"):
        sl.ask(client_for("chat", good, is_async=True), Harvest, model="m", messages="hi")
    assert asyncio.run(sl.ask_async(client_for("chat", good), Harvest, model="m", messages="hi")).parsed == HARVEST
    with pytest.raises(sl.InputError, match="not a client"):
        sl.ask(object(), Harvest, model="m", messages="hi")


def test_a_tool_choice_follows_its_tools_alias():
    tools, choice = [{"name": "a.b", "inputSchema": closed()}], {"type": "tool", "name": "a.b"}
    _, [sent] = asked("anthropic", calls("anthropic", "a_b", [{}]), tools, tool_choice=choice)
    assert (sent["tool_choice"]["name"], choice["name"]) == ("a_b", "a.b")


def test_a_conversation_that_the_vendor_keeps_gets_only_the_feedback():
    result, sent = asked("openai", [answer("openai", said("openai", n)) for n in (0, 2)], conversation="c")
    assert turns_of(sent[1]) == [("user", result.attempts[1].feedback)]


def test_a_second_schema_in_geminis_config_is_refused():
    with pytest.raises(sl.InputError, match="schema of its own"):
        asked("gemini", {}, config={"response_schema": Harvest})


def test_a_response_that_is_no_reply_is_the_providers_error():
    assert asked("chat", "<html>Sign in</html>")[0].report.verdict == "provider_error"
