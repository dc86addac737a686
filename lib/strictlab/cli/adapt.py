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


def run(arguments: Namespace) -> int:
    as_module = arguments.emit == "typescript"
    if as_module and arguments.json:
        raise InputError("--json and --emit typescript ask for different outputs.", "Leave one of them out.")
    subjects = subjects_in(arguments.file, arguments.name, as_tool=arguments.tool)
    if arguments.name is None and is_tool_list(subjects):
        return _adapt_set(subjects, arguments)
    if arguments.first or arguments.api or arguments.strict:
        raise InputError("--first, --api and --strict are for a list of tools.", "Leave them out.")
    if as_module and len(subjects) > 1:
        names = clip(", ".join(each.name for each in subjects), 300)
        raise InputError("A module holds one schema, and this file has several.", f"Pick one with --name: {names}")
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
                say(f"{prefix}Answers come back in the wire shape: {_how_to_restore(arguments)}", sys.stderr)
    if as_module:
        print(wire.to_typescript(), end="")
    else:
        print(to_json(results if len(subjects) > 1 else results[0], indent=2))
    return FINE


def _adapt_set(subjects: list[Subject], arguments: Namespace) -> int:
    tools = [replace(each, as_tool=False, as_strict=arguments.strict or arguments.tool) for each in subjects]
    toolset = adapt_tools(
        tools, arguments.target, first=arguments.first, api=arguments.api, keep_shape=arguments.keep_shape
    )
    if arguments.emit == "typescript":
        print(toolset.to_typescript(), end="")
    else:
        print(to_json(toolset if arguments.json else toolset.tools, indent=2))
    if not arguments.json:
        _describe(toolset, _how_to_restore(arguments))
    return FAILED if toolset.left_out or toolset.refusal else FINE


def _how_to_restore(arguments: Namespace) -> str:
    if arguments.emit == "typescript":
        return "pass them to the module's restore."
    return "restore them, as gate --sent-to does."


def _describe(toolset: Toolset, how_to_restore: str) -> None:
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
        say(f"Calls come back with other names or shapes: {how_to_restore}", sys.stderr)
    for name, reason in toolset.left_out.items():
        say(f"error: {name} is left out. {reason}", sys.stderr)
    if toolset.refusal:
        say(f"error: {toolset.refusal}", sys.stderr)
