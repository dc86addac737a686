"""The TypeScript view: a module, and beside it a program that uses it."""

from collections.abc import Sequence

from strictlab.adapting.adaptation import Adaptation
from strictlab.asking.requests import request_body
from strictlab.intake.subjects import Subject
from strictlab.toolsets.adapting import Toolset, description_of
from strictlab.toolsets.naming import name_for
from strictlab.typescript import usage
from strictlab.typescript.syntax import access
from strictlab.typescript.usage import PROVIDERS, ExampleCall, Own, Tool
from strictlab.views.files import File


def for_schema(subject: Subject, wire: Adaptation, caption: str) -> list[File]:
    module = f"{wire.target}-schema"
    if wire.target not in PROVIDERS:
        return _module_alone(module, wire)
    to, name, own = _call(wire, module), name_for(wire.target, subject.name), _own(subject)
    notes = [caption, *_notes([subject], [own])]
    if wire.tool:
        program = usage.tool_program(to, Tool(name, description_of(subject, name), True, "schema", own))
    else:
        program = usage.output_program(to, name, own)
        notes.append(to.provider.caveat)
    return _both(module, wire, program, notes)


def for_tools(toolset: Toolset) -> list[File]:
    module = f"{toolset.target}-tools"
    if toolset.target not in PROVIDERS:
        return _module_alone(module, toolset)
    subjects = [toolset.subjects[each.position] for each in toolset.members]
    owns = [_own(each) for each in subjects]
    tools = []
    for member, subject, own in zip(toolset.members, subjects, owns, strict=True):
        description = description_of(subject, member.sent_as)
        tools.append(Tool(member.sent_as, description, member.is_strict, access("schemas", member.sent_as), own))
    program = usage.tools_program(_call(toolset.members[0].wire, module), tools)
    notes = [*_notes(subjects, owns), "Add any built-in tools and cache settings in the AI SDK's own way."]
    return _both(module, toolset, program, notes)


def _module_alone(module: str, adapted: Adaptation | Toolset) -> list[File]:
    caption = f"The AI SDK has no provider that sends for {adapted.target}."
    return [File(f"{module}.ts", adapted.to_typescript(), "", caption)]


def _both(module: str, adapted: Adaptation | Toolset, program: str, notes: list[str]) -> list[File]:
    return [
        File(f"{module}.ts", adapted.to_typescript(), "Module", f"Save it as {module}.ts."),
        File("ask.ts", program, "With Zod and the AI SDK", " ".join(filter(None, notes))),
    ]


def _call(wire: Adaptation, module: str) -> ExampleCall:
    return ExampleCall(PROVIDERS[wire.target], request_body(wire, "YOUR PROMPT")["model"], module)


def _own(subject: Subject) -> Own:
    schema = subject.document.written()
    if subject.constant:
        return Own(schema, subject.constant.name, subject.constant.is_shape)
    return Own(schema, lacks_checks=bool(subject.named.unchecked))


def _notes(subjects: Sequence[Subject], owns: Sequence[Own]) -> list[str]:
    converted = [subject for subject, own in zip(subjects, owns, strict=True) if not own.constant]
    notes = ["Zod cannot read every JSON Schema, so use your own Zod type if you have one."] if converted else []
    if any(each.named.unchecked for each in converted):
        notes.append("The validators and refinements in your source are not in this program.")
    return notes
