"""A vendor's error on the Vendors page."""

import json

import pytest

from strictlab.views.refusals import pasted_error
from tests.app_testing import click, marks_of, opened, paste, text_of, workspace_of
from tests.builders import INTEGER, STRING, array, closed

SCHEMA = json.dumps(closed(age=INTEGER | {"minimum": 0}, tags=array(STRING) | {"maxItems": 3}), indent=2)
WORDS = "output_config.format.schema: For 'integer' type, property 'minimum' is not supported"
BODY = json.dumps({"type": "error", "error": {"type": "invalid_request_error", "message": WORDS}}, indent=2)
REPR = f"anthropic.BadRequestError: Error code: 400 - {json.loads(BODY)}"


@pytest.mark.parametrize("page", ["vendors", "gates"])
@pytest.mark.parametrize("pasted", [BODY, REPR, SCHEMA[:30] + REPR + SCHEMA[30:], f"{SCHEMA}\n{REPR}"])
def test_an_error_pasted_into_the_schema_editor_keeps_the_schema(page, pasted):
    workspace = workspace_of(paste(paste(opened(page), "schema", SCHEMA), "schema", pasted))
    assert (workspace.schema, workspace.error.strip()) == (SCHEMA, BODY if pasted == BODY else REPR)


def test_a_schema_that_quotes_an_error_is_a_schema():
    assert pasted_error(SCHEMA, json.dumps(STRING | {"description": WORDS})) is None


def test_the_line_is_marked_with_what_comes_next_and_the_adapted_schema_is_offered():
    app = paste(paste(opened(), "schema", SCHEMA), "error", REPR)
    [mark] = [each for each in marks_of(app, "schema") if each.tone == "bad"]
    assert "minimum" in SCHEMA.splitlines()[mark.line - 1]
    assert "Would be refused next: 1" in text_of(app)
    app = click(app, "Show the schema adapted for Anthropic")
    assert "Send to Anthropic" in text_of(app)
    assert "Why Anthropic" not in text_of(click(app, "Clear the error"))


@pytest.mark.parametrize("schema", [None, "", '{"type": '], ids=["a sample", "none", "unreadable"])
def test_an_error_is_explained_alone_until_there_is_a_schema_of_the_visitors(schema):
    app = opened() if schema is None else paste(opened(), "schema", schema)
    text = text_of(paste(app, "error", REPR))
    assert ("Why Anthropic refused it" in text, "Paste your schema" in text) == (True, True)


def test_other_text_gets_a_plain_answer():
    assert "no schema error" in text_of(paste(opened(), "error", "429 Too Many Requests"))


@pytest.mark.parametrize("editor", ["schema", "error"])
def test_undo_takes_back_the_error_and_leaves_the_schema(editor):
    workspace = workspace_of(click(paste(paste(opened(), "schema", SCHEMA), editor, REPR), "Undo"))
    assert (workspace.schema, workspace.error) == (SCHEMA, "")


@pytest.mark.parametrize(
    "error",
    [
        "openai.RateLimitError: Error code: 429 - {'error': {'message': 'You exceeded your current quota'}}",
        '{"type": "error", "error": {"type": "invalid_request_error", "message": "messages.1: bad"}}',
        '{"error": {"code": 503, "message": "The model is overloaded."}}',
    ],
)
def test_an_error_about_something_else_costs_no_schema_either(error):
    assert pasted_error(SCHEMA, error) == error


def test_an_error_from_another_target_says_that_the_verdicts_do_not_cover_it():
    error = "GenerateContentRequest.generation_config.response_schema.properties[tags].items: missing field."
    app = paste(paste(opened(), "schema", json.dumps(closed(tags={"type": "array"}))), "error", error)
    assert "comes from Gemini OpenAPI subset, which the verdicts below do not cover" in text_of(app)
    assert "do not cover" not in text_of(click(app, "Show the schema adapted for Gemini OpenAPI subset"))
