"""The pages under AppTest, with the real worker pool."""

import json
import os

import pytest

from strictlab.ui import workers
from strictlab.ui.panels import pipeline
from strictlab.workshop.samples import samples
from strictlab.workshop.workspace import CHOICES
from tests import endless
from tests.app_testing import change, click, go, listed, opened, paste, text_of, upload, workspace_of
from tests.builders import STRING, closed
from tests.driving import PATIENCE

PAGES = CHOICES["page"]
CITY = json.dumps(closed(city=STRING))


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    endless.limit_time(PATIENCE, monkeypatch.setattr)


@pytest.mark.parametrize("name", samples())
def test_every_page_opens_on_every_sample_with_its_result(name):
    app = opened(sample=name)
    verdict = "This change breaks" if workspace_of(app).next_schema else "Nothing has changed"
    for page, words in zip(PAGES, ["Gemini takes", "Strict mode", "Stopped at", verdict], strict=True):
        assert words in text_of(go(app, page))


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    ("text", "words"),
    [("", "Paste a schema to begin"), ('{"type": ', "line 1, column 9"), ('{"$ref": "#/x"}', "/$ref")],
)
def test_bad_input_gets_a_message_and_stays_in_the_editor(page, text, words):
    app = paste(opened(page), "schema", text)
    assert words in text_of(app)
    assert workspace_of(app).schema == text


def test_a_new_schema_follows_the_user_and_undo_brings_the_sample_back():
    app = paste(opened(), "schema", CITY)
    assert "set aside" in text_of(app)
    assert "Passes every gate that is set up" in text_of(go(app, "gates"))
    assert "kept the value" in text_of(go(app, "decode"))
    assert "amount_exceeds_remaining" in text_of(go(click(app, "Undo"), "gates"))
    assert workspace_of(click(app, "Redo")).schema == CITY


def test_rules_are_editable_and_their_faults_are_shown():
    app = opened("gates")
    assert "Did you mean amount?" in text_of(paste(app, "rules", "business: [{code: a, require: output.amuont > 1}]"))
    assert "The rules cannot be read" in text_of(paste(app, "rules", "business: [{code: a}]"))


@pytest.mark.parametrize(
    ("view", "words"),
    [("schema", '"Refund"'), ("request", "json_schema"), ("python", "sl.ask"), ("value", '"order_id"')],
)
def test_each_view_of_the_wire_schema_has_code_to_copy(view, words):
    assert words in listed(change(opened(), "segmented_control", "vendors_view", view))


def test_many_tools_give_a_table_with_their_indices():
    tools = [
        {"name": f"t{n}", "strict": True, "inputSchema": closed(a=STRING, optional="a" * (n == 2))} for n in range(3)
    ]
    app = paste(opened(), "schema", json.dumps({"tools": tools}))
    assert "OpenAI refuses 1 of 3" in text_of(app)
    assert "#2 t2✕ 1 error✓ fine✓ fine" in text_of(app)
    assert "Strict mode is on for 3 of them" in text_of(app)


def test_a_log_gives_charts_and_a_pasted_one_is_not_trusted_as_records():
    app = opened("gates")
    assert ("75 of 156 pass" in text_of(app), len(app.get("vega_lite_chart"))) == (True, 4)
    assert "may be a log of records" in text_of(paste(app, "outputs", '{"output": "{}"}\n' * 2))
    assert "cut off or damaged" in text_of(upload(app, "outputs", b"\x1f\x8b"))
    uploaded = upload(app, "outputs", b"{}\n" * 70_000)
    assert "0 of 70,000 pass. Worst layer: 2 Schema, with 70,000" in text_of(uploaded)
    assert "Paste or upload a log" in text_of(click(app, "Clear the log"))


def test_decode_says_when_a_choice_was_forced_and_replays_the_log():
    assert "forced to pick" in text_of(opened("decode", sample="ticket", step="1"))
    assert len(change(opened("decode"), "segmented_control", "decode_view", "replay").get("vega_lite_chart")) == 3


def test_an_edit_to_a_lessons_schema_keeps_the_lesson():
    app = opened("decode", sample="ticket", step="1")
    edited = workspace_of(app).schema.replace('"no"', '"no", "unknown"')
    assert '"unsure" → "unknown"' in text_of(paste(app, "schema", edited))


def test_the_prefix_box_follows_the_chosen_grammar():
    app = paste(opened("decode"), "prefix", '{"order_id":"A-1","action":"ask","amount":-5}')
    assert "Invalid" in text_of(app)
    assert "Complete, but not valid" in text_of(change(app, "selectbox", "decode_target", "anthropic"))


def test_an_unknown_sample_leaves_a_working_page():
    text = text_of(opened(sample="nope"))
    assert ("no sample named" in text, "OpenAI refuses" in text) == (True, True)


def test_share_uses_the_public_url(monkeypatch):
    monkeypatch.setenv("STRICTLAB_PUBLIC_URL", "https://lab.example")
    app = paste(opened(), "schema", CITY)
    app.session_state["share"] = True
    assert app.run().code[0].value.startswith("https://lab.example/#w=")
    assert "your own computer" not in text_of(app)


@pytest.fixture
def jobs(monkeypatch):
    """The jobs on the one output that were started, of which those on an ENDLESS output have no time at all."""
    started, execute = [], workers.execute

    def counted(job, *arguments, **options):
        if job is endless.output_view:
            started.append(arguments)
        endless.limit_time(0 if endless.ENDLESS in arguments else PATIENCE, monkeypatch.setattr)
        return execute(job, *arguments, **options)

    monkeypatch.setattr(pipeline, "output_view", endless.output_view)
    monkeypatch.setattr(workers, "execute", counted)
    return started


def test_a_job_past_its_limit_runs_again_on_request_but_not_at_an_unrelated_click(jobs):
    app = paste(opened("gates"), "output", endless.ENDLESS)
    jobs.clear()
    assert ("The job was ended" in text_of(app.run()), len(jobs)) == (True, 0)
    assert ("The job was ended" in text_of(click(app, "Try again")), len(jobs)) == (True, 1)
    assert "Stopped at" in text_of(paste(app, "output", "{}"))
    assert "Try again" not in [each.label for each in app.button]
    assert ("The job was ended" in text_of(paste(app, "output", endless.ENDLESS)), len(jobs)) == (True, 3)


@pytest.mark.parametrize(("name", "text"), [("output", "{}"), ("schema", CITY)])
def test_the_death_of_a_worker_is_not_remembered(monkeypatch, name, text):
    app, execute = opened("gates"), workers.execute
    with monkeypatch.context() as patch:
        patch.setattr(workers, "execute", lambda *job, **_: execute(os._exit, 1))
        assert "stopped before it had an answer" in text_of(paste(app, name, text))
    assert "Next: " in text_of(app.run())


def test_a_list_that_is_cut_short_says_how_much_is_left_out():
    misspelt = closed({f"field{number}": {"type": "integer", "maximun": 1} for number in range(23)})
    assert "And 3 more." in text_of(paste(opened("gates"), "schema", json.dumps(misspelt)))
    assert "And 13 more." in text_of(paste(opened("versions"), "next_schema", json.dumps(misspelt)))
