"""The real model's recordings that ship with the samples."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from scripts.recording import logs, shapes
from scripts.recording.common import ROOT, resumed
from strictlab.errors import InputError
from strictlab.ui.share import MAX_QR_CHARACTERS
from strictlab.views.decode import three_modes
from strictlab.views.log import log_view
from strictlab.views.real import recorded_run
from strictlab.views.source import Source
from strictlab.workshop import links
from strictlab.workshop.samples import samples
from strictlab.workshop.workspace import target_or_none
from tests.app_testing import opened, paste, text_of

LESSONS = [(sample, step) for sample in samples().values() for step in sample.steps if step.workspace.page == "decode"]


@pytest.mark.parametrize(("sample", "step"), LESSONS, ids=[step.title for _, step in LESSONS])
def test_each_decode_lesson_has_a_recording_in_its_three_modes(sample, step):
    run = recorded_run(sample, step.workspace)
    assert tuple(each.setup for each in run.answers) == three_modes(target_or_none(step.workspace.decode_target))
    assert all([run.model, run.date, run.command, *(each.steps for each in run.answers)])
    assert recorded_run(sample, replace(step.workspace, schema="{}")) is None


@pytest.mark.parametrize("name", ["refund", "ticket"])
def test_gates_opens_on_the_recorded_log_by_mode_and_strict_mode_empties_two_layers(name):
    workspace = samples()[name].workspace
    records = [json.loads(line) for line in workspace.outputs.splitlines()]
    assert [each["id"] for each in records] == [each["id"] for each in logs._jobs(name)]
    grouping = log_view(
        Source(workspace.schema), workspace.rules, workspace.outputs, workspace.log_options, print
    ).summary.grouping
    assert {each.label: each.records for each in grouping.groups} == dict.fromkeys(
        ["prompt only", "JSON mode", "strict"], 52
    )
    stops = Counter({stage: rate.count for stage, rate in grouping.groups[-1].rates.items()})
    assert (stops["syntax"], stops["schema"], stops["business"] > 0) == (0, 0, True)


def test_the_pages_say_what_was_recorded_and_drop_it_for_another_schema():
    assert "SmolLM2-360M-Instruct" in text_of(opened("gates"))
    app = opened("decode")
    assert "SmolLM2-360M-Instruct, recorded on" in text_of(app)
    assert "recorded on" not in text_of(paste(app, "schema", '{"type": "string"}'))


def test_a_recording_goes_on_where_it_stopped(tmp_path):
    path, ran = tmp_path / "log.jsonl", []
    for size in (2, 3):
        resumed(path, [{"id": n} for n in range(size)], lambda job: ran.append(job["id"]) or job)
    assert (ran, path.read_text().count("\n")) == ([0, 1, 2], 3)


def test_the_published_scores_are_those_of_the_recorded_answers():
    scores, published = shapes.scores(), (ROOT / "docs/real-model.md").read_text(encoding="utf-8").lower()
    for form in shapes.FORMS:
        assert f"| {form} | {scores[form, 'plain']} | {scores[form, 'reshaped']} |".lower() in published


def test_a_link_names_a_recorded_log_and_a_file_holds_it():
    workspace = replace(samples()["refund"].workspace, output="{}")
    token = links.to_token(workspace)
    assert (len(token) < MAX_QR_CHARACTERS, links.from_token(token)) == (True, workspace)
    assert json.loads(links.to_file(workspace))["workspace"]["outputs"] == workspace.outputs
    with pytest.raises(InputError, match="no recorded log"):
        links.from_file('{"strictlab": 1, "workspace": {}, "log_of": "other"}')
