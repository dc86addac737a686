"""A real model's traces for each sample and lesson step that has a prompt, in each of the three modes."""

import json

from scripts.recording.common import Recorder
from strictlab.decoding.real import load_model
from strictlab.jsondata.values import Json
from strictlab.views.decode import three_modes
from strictlab.views.real import fingerprint, plans_for, run_model, sampling_for
from strictlab.views.source import Source
from strictlab.workshop.samples import samples
from strictlab.workshop.workspace import target_or_none


def record_lessons(recorder: Recorder) -> None:
    for sample in samples().values():
        path = sample.folder / "recorded.json"
        steps = {step.title: step.workspace for step in sample.steps if step.workspace.page == "decode"}
        for title, workspace in ({"opening": sample.workspace} | steps).items():
            made_for = {"for": fingerprint(workspace), "settings": [workspace.decode_target, workspace.max_tokens]}
            done = json.loads(path.read_bytes()).values() if path.exists() else ()
            if not workspace.prompt or any(made_for.items() <= each.items() for each in done):
                continue
            plans = plans_for(Source(workspace.schema), three_modes(target_or_none(workspace.decode_target)))
            run = run_model(
                load_model(recorder.model), plans, workspace.prompt, sampling_for(workspace), {}, lambda: None
            )
            recorder.label(path, title, made_for | {"guide": run.guide, "answers": _rounded(run.answers)})
            print(f"{sample.name}, {title}: {[each.text for each in run.answers]}", flush=True)


def _rounded(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return float(f"{value:.4g}") if isinstance(value, float) else value
