"""Read a folder of samples, and name the file and the line of any fault in one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from io import StringIO
from pathlib import Path

from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.rules_file import RulesFile
from strictlab.gates.tool_contract import rules_among
from strictlab.intake.guessing import OutputForm
from strictlab.intake.logs import Layout, read_log
from strictlab.intake.relaxed import read_data
from strictlab.intake.schemas import read_subjects
from strictlab.intake.text import decode
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, plain, to_json
from strictlab.paths import APP_ROOT
from strictlab.workshop.workspace import Workspace

SHIPPED = APP_ROOT / "sample_schemas"
_FILES = {"schema": "schema", "next_schema": "schema.v2", "rules": "rules", "outputs": "outputs"}
"""Each field, and the name of its file without the ending."""
_LESSON = {
    "type": "object",
    "properties": {
        "summary": {"type": "string"},
        "opens_with": {"type": "object"},
        "steps": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {
                    "title": {"type": "string"},
                    "text": {"type": "string"},
                    "set": {"type": "object"},
                    "expect": {"type": "object"},
                },
                "required": ["title", "text"],
                "additionalProperties": False,
            },
        },
    },
    "additionalProperties": False,
}


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: str
    workspace: Workspace
    expect: dict[str, Json]
    """The result that the step promises. The tests hold the samples that ship to that."""


@dataclass(frozen=True)
class Sample:
    folder: Path
    summary: str
    workspace: Workspace
    steps: tuple[LessonStep, ...]

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def recordings(self) -> dict[str, dict[str, Json]]:
        """What scripts/record_model.py made for it."""
        path = self.folder / "recorded.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    @property
    def origin_of_log(self) -> str:
        made = self.recordings.get("log")
        if made is None:
            is_ours = self.folder.parent == SHIPPED
            return "The sample's outputs are constructed, not measured from a model." if is_ours else ""
        return (
            f"These are the answers of {made['model']}, a very small model, on {made['date']}. "
            "The prompts and the expected values were written by a model too."
        )

    @property
    def workspaces(self) -> list[Workspace]:
        return [self.workspace, *(step.workspace for step in self.steps)]


def read_samples(folder: Path, *, check: bool = False) -> dict[str, Sample]:
    """The folder holds one folder for each sample, or is itself one. `check` also reads the schemas and rules."""
    with _blamed_on(folder):
        inner = sorted(each for each in folder.iterdir() if each.is_dir() and not each.name.startswith((".", "_")))
        folders = [folder.resolve()] if _file_of(folder, "schema") else inner
        if not folders:
            raise InputError("This folder holds no sample.", "Give each sample a folder with a schema.json in it.")
    found = {each.name: _read_sample(each) for each in folders}
    if check:
        for each in folders:
            _check_names(each)
            _check_texts(found[each.name], each)
    return found


def _check_names(folder: Path) -> None:
    """A file with nearly the name of one that is missing would be left out in silence."""
    stems = {path.stem: path for path in folder.iterdir()}
    for wanted in sorted({"lesson", "rules", "outputs"} - stems.keys()):
        for stem in get_close_matches(wanted, stems, n=1, cutoff=0.8):
            raise InputError(f"{stems[stem]}: This file would not be read.", f"Did you mean to call it {wanted}?")


def _check_texts(sample: Sample, folder: Path) -> None:
    """Raises for a schema or a rules file that cannot be read. A step may set one on purpose, so steps are let be."""
    workspace = sample.workspace

    def read_rules(text: str) -> RulesFile:
        return rules_among(text, read_subjects(workspace.schema))

    for field, read in (("schema", read_subjects), ("next_schema", read_subjects), ("rules", read_rules)):
        if text := getattr(workspace, field):
            with _blamed_on(_file_of(folder, _FILES[field]) or _file_of(folder, "lesson") or folder):
                read(text)


def _read_sample(folder: Path) -> Sample:
    texts = {}
    for field, stem in _FILES.items():
        if path := _file_of(folder, stem):
            with _blamed_on(path):
                texts[field] = decode(path.read_bytes())
    if "schema" not in texts:
        raise InputError(f"{folder}: This sample has no schema.json.")
    layout = "auto" if _are_bare_outputs(texts.get("outputs", "")) else "records"
    base = Workspace(sample=folder.name, layout=layout, example_for_log=True).with_fields(texts)
    if recorded := _file_of(folder, "recorded_log"):
        # Its records have facts of their own.
        base = replace(base, outputs=decode(recorded.read_bytes()), group_by="mode", example_for_log=False)
    lesson = _file_of(folder, "lesson")
    if lesson is None:
        return Sample(folder, "", base, ())
    with _blamed_on(lesson):
        return _with_lesson(folder, base, decode(lesson.read_bytes()))


def _are_bare_outputs(log: str) -> bool:
    """Whoever serves a sample trusts it, so a log that may be records is read as records."""
    return bool(log.strip()) and not read_log(StringIO(log), Layout.AUTO, (), OutputForm()).may_be_records


def _with_lesson(folder: Path, base: Workspace, text: str) -> Sample:
    parsed = read_data(text)
    lesson = plain(parsed.value)

    def opened(workspace: Workspace, fields: dict[str, Json], pointer: str) -> Workspace:
        for name, value in fields.items():
            try:
                workspace = workspace.with_fields({name: value})
            except InputError as error:
                error.line = parsed.line_of(pointers.child(pointer, name))
                raise
        return workspace

    if problems := Contract(_LESSON).run(to_json(lesson)).problems:
        first = problems[0]
        raise InputError(first.message, pointer=first.pointer, line=parsed.line_of(first.pointer))
    base = opened(base, lesson.get("opens_with", {}), "/opens_with")
    steps = []
    for index, step in enumerate(lesson.get("steps", ())):
        workspace = opened(base, step.get("set", {}), f"/steps/{index}/set").with_fields({"step": index + 1})
        steps.append(LessonStep(step["title"], step["text"], workspace, step.get("expect", {})))
    return Sample(folder, lesson.get("summary", ""), base, tuple(steps))


def _file_of(folder: Path, stem: str) -> Path | None:
    found = [path for path in sorted(folder.glob(f"{stem}.*")) if path.stem == stem]
    if len(found) > 1:
        raise InputError(f"{folder}: Both {found[0].name} and {found[1].name} are here.", "Keep one.")
    return next(iter(found), None)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
