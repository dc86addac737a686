"""What to send to one vendor: the adapted schema, a request, a program, a diff or one value."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from strictlab.adapting.adaptation import Adaptation
from strictlab.adapting.changes import ChangeKind
from strictlab.asking.python import program_for, program_for_tools
from strictlab.asking.requests import request_body
from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract
from strictlab.intake.relaxed import read_data
from strictlab.intake.subjects import Subject
from strictlab.jsondata.layout import pretty
from strictlab.jsondata.values import clip, plain, to_json
from strictlab.toolsets.adapting import ToolChange, Toolset
from strictlab.toolsets.naming import name_for
from strictlab.vendors import api_for, apis_for
from strictlab.views import typescript
from strictlab.views.diffs import diff
from strictlab.views.files import File
from strictlab.views.marks import Mark, Marker, marks_for

MAX_CHANGES = 120


class SetOutcome(NamedTuple):
    """What became of a list of tools."""

    summary: str
    names: list[str]
    loose: dict[str, str]
    left_out: dict[str, str]
    refusal: str
    changes: list[ToolChange]
    change_count: int


@dataclass
class Sending:
    target: str
    refusal: str = ""
    """Why there is no adapted schema, if there is none."""
    per_kind: Counter[ChangeKind] = field(default_factory=Counter)
    needs_restore: bool = False
    only_adds_nulls: bool = False
    can_keep_shape: bool = False
    """True only once keeping the shape has been tried, and has worked."""
    caveat: str = ""
    new_name: str = ""
    """What the request calls a schema whose own name the vendor refuses."""
    files: list[File] = field(default_factory=list)
    fault: str = ""
    """Why there are no files, although the schema was adapted."""
    value_marks: list[Mark] = field(default_factory=list)
    of_set: SetOutcome | None = None


def sending(subject: Subject, wire: Adaptation, view: str, value: str, *, is_name_refused: bool) -> Sending:
    per_kind = Counter(change.kind for change in wire.changes)
    result = Sending(wire.target, "", per_kind, wire.needs_restore, wire.only_adds_nulls)
    result.caveat = subject.document.caveat
    if is_name_refused:
        result.new_name = name_for(wire.target, subject.name)
    try:
        if view == "value":
            result.files = _value(subject, wire, value, result.value_marks)
        else:
            result.files = _files(subject, wire, view)
    except InputError as error:
        result.fault = str(error)
    return result


def sending_set(toolset: Toolset, picked: Subject, view: str, value: str, first: list[str]) -> Sending:
    """The diff and the value show the tool that is picked, as the set sends it. The other views hold every tool."""
    member = next((each for each in toolset.members if toolset.subjects[each.position] is picked), None)
    result = Sending(toolset.target)
    if view == "schema":
        result.files = [File(f"{toolset.target}-tools.json", pretty(toolset.tools))]
    elif view == "request":
        api, body = api_for(toolset.target, toolset.api), request_body(toolset, "YOUR PROMPT")
        result.files = [File(f"{toolset.target}-request.json", pretty(body), api.label, f"POST {api.url}")]
    elif view in ("python", "typescript") and toolset.members:
        try:
            result.files = _code_for_set(toolset, view, first)
        except InputError as error:
            result.fault = str(error)
    elif member:
        result = sending(picked, member.wire, view, value, is_name_refused=False)
    else:
        result.fault = f"{picked.name} is not among the tools to send."
    result.needs_restore = toolset.needs_restore
    unchecked = [each.name for each in toolset.members if toolset.subjects[each.position].named.unchecked]
    if unchecked:
        result.caveat = f"The validators and refinements of {clip(', '.join(unchecked), 120)} are not checked here."
    names = list(dict.fromkeys(each.name for each in toolset.members))
    changes = list(toolset.changes[:MAX_CHANGES])
    reasons = (toolset.loose, toolset.left_out, toolset.refusal)
    result.of_set = SetOutcome(toolset.summary, names, *reasons, changes, len(toolset.changes))
    return result


def keeps_shape(subject: Subject, target: str) -> bool:
    try:
        return subject.adapted(target, keep_shape=True).only_adds_nulls
    except CannotAdapt:
        return False


def _files(subject: Subject, wire: Adaptation, view: str) -> list[File]:
    if view == "schema":
        return [File(f"{wire.target}-schema.json", pretty(wire.schema))]
    if view == "diff":
        rows = diff(subject.document.written(), wire.schema)
        text = "\n".join(f"{sign} {line}".rstrip() for sign, line in rows)
        return [File(f"{wire.target}-schema.diff", text)] if rows else []
    description, caption = subject.words.get("description"), ""
    if description and not wire.tool:
        description, caption = None, "The format's own description is left out. To send it, put it in the schema."
    if view == "typescript":
        return typescript.for_schema(subject, wire, caption)
    if view == "python":
        return [_program(wire.target, program_for(subject, wire), caption)]
    files = []
    for api in apis_for(wire.target).values():
        body = request_body(wire, "YOUR PROMPT", name=subject.name, description=description, api=api.label)
        files.append(File(f"{wire.target}-request.json", pretty(body), api.label, f"POST {api.url} {caption}".strip()))
    return files


def _code_for_set(toolset: Toolset, view: str, first: list[str]) -> list[File]:
    if view == "typescript":
        return typescript.for_tools(toolset)
    return [_program(toolset.target, program_for_tools(toolset, first))]


def _program(target: str, text: str, caption: str = "") -> File:
    # A file named after the SDK would be imported in its place.
    return File(f"ask_{target}.py", text, "", caption)


def _value(subject: Subject, wire: Adaptation, text: str, marks: list[Mark]) -> list[File]:
    """A value must fit the original schema, whether or not the vendor's shape differs."""
    if not text.strip():
        raise InputError("Type a value that fits your schema.")
    try:
        parsed = read_data(text)
    except InputError as error:
        marks += marks_for(error, text)
        raise
    problems, marker = Contract(subject.document).run(to_json(parsed.value)).problems, Marker(text)
    marks += [marker.over(parsed.span_of(each.pointer), "bad", each.message) for each in problems]
    if problems:
        raise InputError(f"This value does not fit your schema. {problems[0].message}", pointer=problems[0].pointer)
    caption = "The same value, as the model would write it."
    return [File(f"{wire.target}-value.json", pretty(wire.encode(plain(parsed.value))), "", caption)]
