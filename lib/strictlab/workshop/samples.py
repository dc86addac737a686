"""The samples under sample_schemas/, each with its lesson."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from strictlab.errors import InputError
from strictlab.jsondata.values import Json, show
from strictlab.workshop.sample_files import SHIPPED, LessonStep, Sample, read_samples
from strictlab.workshop.workspace import Workspace

FIRST_SAMPLE = "refund"
OWN_SAMPLES = "STRICTLAB_SAMPLES"
"""The environment variable that names an instructor's folder of samples."""


@cache
def samples() -> dict[str, Sample]:
    """An instructor's come first, and the first of all is the one that a new visitor sees."""
    shipped = read_samples(SHIPPED)
    own = read_own_samples(Path(os.environ[OWN_SAMPLES])) if os.environ.get(OWN_SAMPLES) else {}
    return own | {FIRST_SAMPLE: shipped[FIRST_SAMPLE]} | shipped


def read_own_samples(folder: Path) -> dict[str, Sample]:
    own = read_samples(folder, check=True)
    if taken := own.keys() & read_samples(SHIPPED).keys():
        raise InputError(f"{folder / min(taken)}: A sample of this name ships with Strictlab.", "Rename the folder.")
    return own


def short_query(workspace: Workspace) -> str | None:
    """The query that opens this workspace, if it is a sample or a lesson step as shipped."""
    sample = samples().get(workspace.sample)
    if sample is None:
        return None
    for number, step in enumerate(sample.steps, 1):
        if workspace == step.workspace:
            return urlencode({"sample": sample.name, "step": number})
    if replace(workspace, page=sample.workspace.page) == sample.workspace:
        return urlencode({"sample": sample.name})
    return None


def for_new_schema(workspace: Workspace, example: str) -> Workspace:
    """Set aside whatever is still the sample's or was offered for the last schema, and keep what the user typed."""
    sample = samples().get(workspace.sample)
    shipped = sample.workspaces if sample else []
    offers = dict.fromkeys(["rules", "next_schema", "prefix", "prompt", "error"], "")
    offers |= dict.fromkeys(["output", "outputs", "intent"], example)
    changes: dict[str, Json] = {
        name: offer
        for name, offer in offers.items()
        if getattr(workspace, name) in ("", workspace.offered, *(getattr(each, name) for each in shipped))
    }
    if "outputs" in changes:
        changes |= {"layout": "auto", "example_for_log": False, "group_by": ""}
    return replace(workspace, sample="", step=0, offered=example, forced=(), **changes)


def schema_for_error(workspace: Workspace) -> str:
    """A visitor's own error is not about the sample that happens to be open."""
    sample = samples().get(workspace.sample)
    errors = [each.error for each in sample.workspaces if each.schema == workspace.schema] if sample else []
    return "" if errors and workspace.error not in errors else workspace.schema


def for_new_log(workspace: Workspace, old_log: str) -> Workspace:
    """The trust that was put in one log, by a sample or by the user, does not pass to the log that replaces it."""
    if _is_edit(workspace.outputs, old_log):
        return workspace
    layout = "auto" if is_sample_log(old_log) else workspace.layout
    return replace(workspace, example_for_log=False, group_by="", layout=layout, log_notes=())


def recorded_logs() -> dict[str, str]:
    return {name: sample.workspace.outputs for name, sample in samples().items() if "log" in sample.recordings}


def is_sample_log(log: str) -> bool:
    return any(_is_edit(log, sample.workspace.outputs) for sample in samples().values())


def _is_edit(log: str, original: str) -> bool:
    """Whether most of a log's lines are the original's."""
    if len(log) > 2 * len(original):
        return False
    lines, known = log.splitlines(), set(original.splitlines())
    return 2 * sum(line in known for line in lines) > len(lines)


def step_of(workspace: Workspace) -> LessonStep | None:
    """The lesson step that is open, whatever has been edited since."""
    steps = samples()[workspace.sample].steps if workspace.sample in samples() else ()
    return steps[workspace.step - 1] if 0 < workspace.step <= len(steps) else None


def from_query(name: str, step: str | None) -> Workspace:
    if name not in samples():
        raise InputError(f"There is no sample named {show(name)}.", f"The samples are: {', '.join(samples())}.")
    steps = {str(number): each.workspace for number, each in enumerate(samples()[name].steps, 1)}
    if step is not None and step not in steps:
        raise InputError(f"The sample {name} has no step {show(step)}.")
    return samples()[name].workspace if step is None else steps[step]
