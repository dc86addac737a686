"""The Gates page and `strictlab gate`, which must read a text alike."""

import json
import subprocess
import sys

import pytest

import strictlab as sl
from strictlab.cli import main
from strictlab.logs.batch import LogOptions
from strictlab.views.gates import output_view
from strictlab.views.log import log_view
from strictlab.views.source import Source
from tests.app_testing import change, opened, paste, text_of, upload, widget
from tests.builders import INTEGER, STRING, closed, mapping
from tests.test_host_replies import HOST_ANSWERS, HOST_CALLS, HOST_FAILURES, VERTEX, converse, copy
from tests.test_replies import ANSWERS, CALLS, FAILURES
from tests.vendor_fixtures import chat, content

AMOUNT = closed(amount=INTEGER | {"maximum": 500})
OPTIONAL = {"type": "object", "properties": {"id": STRING, "model": STRING}}
SMALL = '{"amount": 1}'
BARE = {"candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": SMALL}]}}]}
REFUSAL = {"choices": [{"message": {"content": None, "refusal": "No"}, "finish_reason": "stop"}]}
RULES = "authorization: [{code: high, require: output.amount <= principal.limit}]\nexample: {principal: {limit: 5}}"
REFUND = '{"order_id": "A-17", "action": "refund", "amount": 1}'


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value)


def alone(schema, text, output_is="auto"):
    return output_view(Source(json.dumps(schema)), "", as_text(text), output_is, None, True, False)


def in_a_log(schema, text):
    view = log_view(Source(json.dumps(schema)), "", as_text(text), LogOptions(repair=True), print)
    return list(view.kept.values())


@pytest.mark.parametrize(
    ("schema", "text", "words"),
    [
        (AMOUNT, {"amount": 9999} | BARE, '"amount" could be'),
        (AMOUNT, {"other": 1} | BARE, '"other" could be'),
        (AMOUNT, {"amount": 9999} | content({"text": SMALL}), '"amount" could be'),
        (AMOUNT, {"amount": 9999} | chat(content=SMALL), '"amount" could be'),
        (AMOUNT, {"amount": 9999, "custom_id": "b", "response": {"body": chat(content=SMALL)}}, '"amount" could be'),
        (mapping(INTEGER), {"pears": "x"} | chat(content=SMALL), '"pears" could be'),
        (closed(status=INTEGER), {"status": "x"} | chat(content='{"status": 1}'), '"status" could be'),
        (OPTIONAL, {"choices": [{"text": "No"}]}, '"choices"'),
        (closed(choices=STRING), copy(content='{"choices": "a"}') | {"model": None}, '"choices" could be'),
        (closed(model=STRING, choices=STRING), copy(content='{"model": "a", "choices": "b"}'), '"model" could be'),
        (closed(output=STRING), converse({"text": '{"output": "a"}'}), '"output" could be'),
        (AMOUNT, {"amount": 9999} | converse({"text": SMALL}), '"amount" could be'),
        (AMOUNT, {"amount": 9999, "response": content({"text": SMALL})} | VERTEX, '"amount" could be'),
        (AMOUNT, {"amount": 9999, "modelInput": {}, "modelOutput": chat(content=SMALL)}, '"amount" could be'),
        (OPTIONAL, {"modelInput": {}, "modelOutput": {"generation": "No"}}, '"modelInput"'),
        (OPTIONAL, {"messageStop": {"stopReason": "max_tokens"}}, "cannot be read"),
        (OPTIONAL, f"```json\n{json.dumps(REFUSAL)}\n```", "cannot be read"),
        (OPTIONAL, {"error": "Too many requests"}, '"error"'),
        (OPTIONAL, {"model": "m", "message": {"content": "{"}, "done_reason": "length"}, '"done_reason"'),
        (OPTIONAL, {"role": "assistant", "content": "No"}, "cannot be read"),
        (OPTIONAL, {"object": "response", "output": [1]}, "cannot be read"),
        (OPTIONAL, {"Output": "No", "model": "m"}, "log record"),
    ],
)
def test_a_text_in_doubt_is_not_judged_and_the_message_says_how_to_settle_it(schema, text, words):
    with pytest.raises(sl.InputError, match=words) as caught:
        alone(schema, text)
    [row] = in_a_log(schema, text)
    assert row.record.fault == str(caught.value)
    assert "--as outputs" in row.record.fault
    assert alone(schema, text, "text").walks[0].reading == "Read as the model's own text."


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (AMOUNT, BARE),
        (AMOUNT, chat(content=SMALL) | {"provider": "a host"}),
        (closed(id=STRING, model=STRING), chat(content='{"id": "a", "model": "b"}')),
        (closed(choices={"type": "array"}, output=STRING), {"choices": [{"text": "a"}], "output": "b"}),
        (mapping(INTEGER), {"error": 3, "output": 1}),
        (OPTIONAL, {"type": "message", "steps": [], "error": None}),
        (closed(request=STRING, response=STRING, status=STRING), {"request": "a", "response": "b", "status": "c"}),
        ({"type": "array"}, []),
    ],
)
def test_what_is_plainly_a_reply_or_plainly_an_output_passes(schema, text):
    assert (alone(schema, text).passed, [row.stage for row in in_a_log(schema, text)]) == (1, ["passed"])


@pytest.mark.parametrize(
    "body",
    [
        *ANSWERS.values(),
        *CALLS.values(),
        *HOST_ANSWERS.values(),
        *(body for body, _ in HOST_CALLS.values()),
        *(body for _, body in FAILURES + HOST_FAILURES),
    ],
    ids=lambda _: "body",
)
def test_every_vendors_reply_is_told_from_the_text(body):
    schema = closed(a=INTEGER)
    assert alone(schema, body).walks == alone(schema, body, "reply").walks


@pytest.mark.parametrize("name", HOST_ANSWERS)
def test_a_log_of_a_hosts_reply_is_one_record(name):
    body = HOST_ANSWERS[name]
    texts = [body, "\n".join(map(json.dumps, body))] if isinstance(body, list) else [body]
    for text in texts:
        assert [row.stage for row in in_a_log(closed(a=INTEGER), text)] == ["passed"]


def test_a_hosts_refusal_is_not_taken_for_an_output():
    assert alone(OPTIONAL, REFUSAL).walks[0].report.verdict == "refused"


def test_a_reply_is_named_by_its_format_and_model():
    [walk] = alone(AMOUNT, chat(content=SMALL) | {"model": "mistral-small"}).walks
    assert walk.reading == "Read as a reply in the Chat Completions format, from mistral-small."


def test_a_reply_among_outputs_is_in_doubt():
    rows = in_a_log(AMOUNT, f"{SMALL}\n{SMALL}\n{json.dumps(chat(content=SMALL))}")
    assert [row.stage for row in rows] == ["passed", "passed", "unreadable"]


def test_every_call_is_judged_and_those_that_fail_come_first():
    texts = [REFUND] * 28 + ["{}"] * 2
    calls = [{"id": "c", "type": "function", "function": {"name": "f", "arguments": text}} for text in texts]
    page = text_of(paste(opened("gates"), "output", json.dumps(chat("tool_calls", tool_calls=calls))))
    assert "28 of 30 outputs in this reply pass" in page
    assert page.index("(29 of 30)") < page.index("(30 of 30)") < page.index("(1 of 30)")


def test_the_example_is_on_for_one_output_and_says_so():
    app = paste(opened("gates"), "output", REFUND)
    assert "Passes all four gates" in text_of(app)
    assert "Judged with the rules' example for facts and principal" in text_of(app)
    assert "missing_facts" in text_of(change(app, "toggle", "example_for_output", False))


@pytest.mark.parametrize("is_uploaded", [False, True])
def test_the_example_is_on_for_a_samples_log_and_off_for_the_users(is_uploaded):
    app = change(opened("gates"), "toggle", "example_for_log", True)
    assert "stood in for" in text_of(opened("gates", sample="invoice"))
    log = f"{REFUND}\n{REFUND}"
    if is_uploaded:
        upload(app, "outputs", log.encode())
    else:
        paste(app, "outputs", log)
    assert widget(app, "toggle", "example_for_log").value is False
    assert ("0 of 2 pass" in text_of(app), "turn on the rules' example" in text_of(app)) == (True, True)
    page = text_of(change(app, "toggle", "example_for_log", True))
    assert ("2 of 2 pass" in page, "stood in for 2 of 2 records" in page) == (True, True)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"schema": json.dumps(AMOUNT), "log": SMALL, "rules": RULES, "bare": RULES.splitlines()[0]}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rules", ""], "is empty"),
        (["--column", "output=text"], "--as records"),
        (["--as", "records", "--column", ""], "is empty"),
        (["--as", "records", "--column", "output=a", "--column", "Output=b"], "mapped twice"),
        (["--example"], "example section"),
        (["--example", "--rules", "bare"], "example section"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(files, capsys, options, words):
    assert main(["gate", "schema", "log", *options]) == 2
    assert words in capsys.readouterr().err


def test_the_command_says_when_it_used_the_example(files, capsys):
    command = ["gate", "schema", "log", "--rules", "rules", "--example"]
    assert main(command) == 0
    assert "The rules' example stood in for 1 of 1 record." in capsys.readouterr().out
    main([*command, "--json"])
    data = json.loads(capsys.readouterr().out)
    assert (data["summary"]["with_example"], data["results"][0]["used_example"]) == (1, True)


def test_a_piped_log_keeps_the_example_from_a_record_that_lacks_its_principal(files):
    log = json.dumps({"output": SMALL}) + "\n" + json.dumps({"output": SMALL, "principal": {"limit": 1}})
    command = [sys.executable, "-c", "from strictlab.cli import main; main()", "gate", "schema", "-", "--as", "records"]
    out = subprocess.check_output([*command, "--rules", "rules", "--example"], input=log, text=True)
    assert "-:1: reject at authorization [missing_principal]" in out
    assert ("1 of 2 records passed" in out, "example were not used" in out) == (True, True)


def test_a_slip_is_marked_on_the_line_of_its_expression():
    rules = "business:\n  - code: heavy\n    require: output.kgs <= 2\n    when: output.kgg > 0\n"
    view = output_view(Source(json.dumps(closed(kg=INTEGER))), rules, "", "auto", None, False, False)
    assert [mark.line for mark in view.slips["rules"]] == [4, 3]
