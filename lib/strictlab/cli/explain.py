"""`strictlab explain`."""

import shlex
from argparse import Namespace

from strictlab import limits
from strictlab.cli.terminal import FINE, opened, say
from strictlab.errors import InputError
from strictlab.explaining.diagnosing import diagnose, explain
from strictlab.explaining.diagnosis import Diagnosis
from strictlab.explaining.remaining import refused_next
from strictlab.explaining.suspects import suspects_in
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import to_json
from strictlab.toolsets.reading import is_tool_list
from strictlab.vendors.constructs import TableRule


def run(arguments: Namespace) -> int:
    path = arguments.file
    if arguments.message == path == "-":
        raise InputError("Only one of the two files can be standard input.")
    with opened(arguments.message) as file:
        message = file.read(limits.MESSAGE_SIZE.maximum + 1)
        diagnoses = explain(message)
    others, command = [], None
    if path is not None:
        with opened(path) as file:
            text = file.read(limits.SCHEMA_SIZE.maximum + 1)
            suspects = suspects_in(text)
            diagnoses = diagnose(message, suspects)
            others = refused_next(diagnoses, suspects)
            command = _adapt_command(path, diagnoses[0], [each.subject for each in suspects])
    if arguments.json:
        print(to_json({"diagnoses": diagnoses, "refused_next": others, "adapt_command": command}))
    else:
        _print_all(path, diagnoses, others, command)
    return FINE


def _adapt_command(path: str, diagnosis: Diagnosis, subjects: list[Subject]) -> str | None:
    if diagnosis.target is None:
        return None
    is_like_an_option = path.startswith("-") and path != "-"
    words = ["strictlab", "adapt", f"./{path}" if is_like_an_option else path, "--target", diagnosis.target]
    if is_tool_list(subjects):
        # Names and shared limits are mended only in the whole set.
        return shlex.join([*words, "--api", diagnosis.api] if diagnosis.api else words)
    if diagnosis.position is not None and len(subjects) > 1:
        words.append(f"--name={subjects[diagnosis.position].name}")
    if diagnosis.as_tool:
        words.append("--tool")
    return shlex.join(words)


def _print_all(path: str | None, diagnoses: list[Diagnosis], others: list[Diagnosis], command: str | None) -> None:
    for diagnosis in diagnoses:
        _print(path, diagnosis)
    if others:
        say("")
        say("These would be refused next:")
    for diagnosis in others:
        _print(path, diagnosis)
    if command:
        is_invalid = any(each.rule == TableRule.INVALID_SCHEMA and each.line for each in diagnoses + others)
        say("")
        say("Once the schema is valid, this gives it adapted:" if is_invalid else "This gives the adapted schema:")
        say(f"    {command}")


def _print(path: str | None, diagnosis: Diagnosis) -> None:
    if diagnosis.target is None:
        say(f"{diagnosis.message} {diagnosis.fix}")
        return
    heading = [
        diagnosis.line and f"{path}:{diagnosis.line}:",
        diagnosis.vendor,
        diagnosis.tool and f"tool {diagnosis.tool}",
        diagnosis.rule and f"[{diagnosis.rule}]",
        "(root)" if diagnosis.pointer == "" else diagnosis.pointer,
    ]
    say(" ".join(part for part in heading if isinstance(part, str)))
    say(f"    {diagnosis.message}")
    say(f"    Fix: {diagnosis.fix}")
