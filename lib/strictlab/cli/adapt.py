"""`strictlab adapt`."""

import sys
from argparse import Namespace
from dataclasses import replace

from strictlab.cli.terminal import FAILED, FINE, say, subjects_in
from strictlab.errors import InputError, StrictlabError
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import clip, to_json
from strictlab.toolsets.adapting import Toolset, adapt_tools
from strictlab.toolsets.reading import is_tool_list

_RESTORE = "Answers come back in the wire shape: restore them, as gate --sent-to does."


def run(arguments: Namespace) -> int:
    subjects = subjects_in(arguments.file, arguments.name, as_tool=arguments.tool)
    if arguments.name is None and is_tool_list(subjects):
        return _adapt_set(subjects, arguments)
    if arguments.first or arguments.api or arguments.strict:
        raise InputError("--first, --api and --strict are for a list of tools.", "Leave them out.")
    results = []
    for subject in subjects:
        try:
            wire = subject.adapted(arguments.target, keep_shape=arguments.keep_shape)
        except StrictlabError as error:
            error.add_note(subject.name if len(subjects) > 1 else arguments.file)
            raise
        key, shown = ("adaptation", wire) if arguments.json else ("schema", wire.schema)
        results.append({"name": subject.name, key: shown} if len(subjects) > 1 else shown)
        if not arguments.json:
            prefix = f"{subject.name}: " if len(subjects) > 1 else ""
            for change in wire.changes:
                say(f"{prefix}{change.kind}: {change.pointer or '(root)'}: {change.message}", sys.stderr)
            if wire.needs_restore:
                say(prefix + _RESTORE, sys.stderr)
    print(to_json(results if len(subjects) > 1 else results[0], indent=2))
    return FINE


def _adapt_set(subjects: list[Subject], arguments: Namespace) -> int:
    tools = [replace(each, as_tool=False, as_strict=arguments.strict or arguments.tool) for each in subjects]
    toolset = adapt_tools(
        tools, arguments.target, first=arguments.first, api=arguments.api, keep_shape=arguments.keep_shape
    )
    print(to_json(toolset if arguments.json else toolset.tools, indent=2))
    if not arguments.json:
        _describe(toolset)
    return FAILED if toolset.left_out or toolset.refusal else FINE


def _describe(toolset: Toolset) -> None:
    """The worst comes last, where a terminal shows it."""
    places: dict[str, list[str]] = {}
    for change in toolset.changes:
        places.setdefault(f"{change.kind}: {change.message}", []).append(f"{change.tool}{change.pointer}")
    for name, reason in toolset.loose.items():
        places.setdefault(f"not strict: {reason}", []).append(name)
    for what, where in places.items():
        listed = ", ".join(filter(None, where))
        total = f" ({len(where):,})" if len(where) > 1 else ""
        say(f"{what}{total} {clip(listed, 300)}".rstrip(), sys.stderr)
    say(toolset.summary, sys.stderr)
    if toolset.needs_restore:
        say("Calls come back with other names or shapes: restore them, as gate --sent-to does.", sys.stderr)
    for name, reason in toolset.left_out.items():
        say(f"error: {name} is left out. {reason}", sys.stderr)
    if toolset.refusal:
        say(f"error: {toolset.refusal}", sys.stderr)
