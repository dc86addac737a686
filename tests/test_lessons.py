"""An instructor's own samples, the lesson strip, and what undo and drafts keep."""

import json
from dataclasses import replace

import pytest

from strictlab import limits
from strictlab.cli import main
from strictlab.workshop import samples as registry
from strictlab.workshop.drafts import Drafts, LogStore
from strictlab.workshop.history import DEPTH, History, has_own_text
from tests.app_testing import click, opened, paste, text_of
from tests.builders import STRING, closed

REFUND = registry.samples()["refund"]
LESSON = """summary: Ours.
steps:
  - title: First *step*
    text: Look at the city.
  - title: Second
    text: Now an output.
    set: {output: '{"city": 1}'}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    sample = tmp_path / "our city"
    sample.mkdir()
    (sample / "schema.yaml").write_text(json.dumps(closed(city=STRING)))
    (sample / "lesson.yaml").write_text(LESSON)
    monkeypatch.setenv(registry.OWN_SAMPLES, str(tmp_path))
    registry.samples.cache_clear()
    yield sample
    registry.samples.cache_clear()


def test_an_instructors_sample_opens_first_and_its_lesson_stays_through_edits(folder):
    assert "OpenAI takes" in text_of(opened())
    app = opened(sample="our city", step="1")
    assert "Step 1 of 2 First *step*" in text_of(app)
    app = paste(click(app, "Next"), "output", "{}")
    assert "Step 2 of 2 Second" in text_of(app)
    assert "Step 1 of 2" in text_of(click(app, "Back"))
    assert "Step" not in text_of(click(app, "Close"))
    assert registry.short_query(registry.samples()["our city"].steps[0].workspace) == "sample=our+city&step=1"


@pytest.mark.parametrize("line", ['{"city": "Oslo"}', '{"output": "{\\"city\\": \\"Oslo\\"}"}'], ids=["bare", "record"])
def test_an_instructors_log_can_hold_bare_outputs_or_records(folder, line):
    (folder / "outputs.jsonl").write_text(f"{line}\n{line}\n")
    text = text_of(opened("gates"))
    assert "2 of 2 pass" in text
    assert "constructed" not in text


def test_an_instructors_rules_can_name_their_tools(folder):
    tools = [{"name": name, "inputSchema": closed(city=STRING)} for name in ("book", "find")]
    (folder / "schema.yaml").write_text(json.dumps(tools))
    (folder / "rules.yaml").write_text("authorization: [{code: a, tool: find, require: true}]")
    assert "tool: find" in registry.samples()["our city"].workspace.rules


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("lesson.yaml", LESSON.replace("text: Now", "txet: Now"), "lesson.yaml: At line 5, /steps/1/text"),
        ("lesson.yaml", LESSON.replace("output:", "ouptut:"), 'line 7: A workspace has no field "ouptut"'),
        ("lesson.yaml", "steps: [", "lesson.yaml: At line 1"),
        ("schema.yaml", "type: strng", "schema.yaml: At line 1, column 1, /type"),
        ("schema.json", "{}", "Both schema.json and schema.yaml"),
        ("rules.yaml", "business: [{code: a}]", "rules.yaml: At line 1"),
        ("rule.yaml", "business: []", "rule.yaml: This file would not be read. Did you mean to call it rules?"),
        ("../refund/schema.json", "{}", "ships with Strictlab"),
        ("../other/notes.txt", "", "other: This sample has no schema.json"),
    ],
)
def test_serve_names_the_fault_in_a_bad_sample(folder, name, text, words, capsys, monkeypatch):
    monkeypatch.setattr("streamlit.web.cli.main", lambda *arguments, **options: None)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    assert main(["serve", "--samples", str(folder.parent)]) == 2
    assert words in capsys.readouterr().err


def test_what_was_typed_is_never_what_makes_room():
    history = History()
    for number in range(DEPTH):
        history.remember(replace(REFUND.workspace, output=f"mine {number}"))
        for step in REFUND.steps:
            history.remember(replace(step.workspace, repair=True))
    assert [each.output for each in history.earlier if has_own_text(each)] == [f"mine {n}" for n in range(DEPTH)]


def test_a_draft_says_when_the_server_has_let_its_log_go(monkeypatch):
    store, workspace = LogStore(), replace(REFUND.workspace, outputs="{}\n" * 100_000)
    [draft] = Drafts(store).write([workspace])
    assert (len(draft) < 5_000, Drafts(store).read(draft)) == (True, (workspace, True))
    monkeypatch.setattr(limits, "KEPT_LOGS", replace(limits.KEPT_LOGS, maximum=1))
    assert Drafts(store).read(draft) == (replace(workspace, outputs=""), False)
