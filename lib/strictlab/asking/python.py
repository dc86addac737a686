"""A Python program that asks a vendor for what a schema describes. The user's text enters it only as literals."""

from collections.abc import Sequence
from decimal import Decimal

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.intake.code.languages import PYDANTIC, code_in
from strictlab.intake.subjects import Subject
from strictlab.jsondata.layout import pretty
from strictlab.jsondata.values import Json, to_json
from strictlab.toolsets.adapting import Toolset
from strictlab.vendors import apis_for, target_named, vendor_of

_OWN_NAMES = {"sl", "openai", "anthropic", "genai", "client", "result", "report", "contract"}
_CALL = """
client = {client}
result = sl.ask(
    client,
{arguments})
"""
_ONE_ANSWER = """if result.report.verdict == "pass":
    print(result.{value})
else:
    print(result.report.verdict, result.report.problems)
"""
_CALLS = """for report in result.reports:  # One for each tool call, under your own name and in your own shape.
    print(report.tool, report.verdict, report.value, report.problems)
"""


def program_for(subject: Subject, wire: Adaptation) -> str:
    """With Pydantic source, it holds the class and what that needs, so that its validators run."""
    _refuse_decimals(wire.schema)
    source = _class_source(subject)
    schema = subject.name if source else "schema"
    options: dict[str, Json] = {"keep_shape": wire.keep_shape}
    if wire.tool:
        schema = f"sl.Contract({schema}, tool={_literal(subject.name)})"
    elif subject.wrapper:
        options["name"] = subject.name
    description = subject.words.get("description")
    options |= {"description": wire.tool and description}
    ending = _CALLS if wire.tool else _ONE_ANSWER.format(value="parsed" if source else "value")
    if source:
        imports, _, classes = source.partition("\n\n\n")
        return f"{imports}\n{_imports(wire.target)}\n\n{classes}\n\n{_call(wire.target, schema, options)}{ending}"
    setup = _assignment(wire.target, "schema", subject.document.written())
    return setup + _call(wire.target, schema, options) + ending + _caveats([subject])


def program_for_tools(toolset: Toolset, first: Sequence[str]) -> str:
    _refuse_decimals(toolset.tools)
    tools = [toolset.subjects[member.position] for member in toolset.members]
    listings = {tool.listing for tool in tools}
    listing = listings.pop() if len(listings) == 1 and len(tools) == len(toolset.subjects) else None
    given = listing.value if listing else [_entry(tool) for tool in tools]
    keeps_shape = any(member.wire.keep_shape for member in toolset.members)
    if any(tool.as_strict and tool.flag is False for tool in tools):
        given = [_entry(tool) | {"strict": True} for tool in tools]
    options = {
        "first": list(first),
        "api": len(apis_for(toolset.target)) > 1 and toolset.api,
        "keep_shape": keeps_shape,
    }
    arguments = ", ".join(["tools", _literal(toolset.target), *_keywords(options)])
    setup = _assignment(toolset.target, "tools", given) + f"toolset = sl.adapt_tools({arguments})\n"
    return setup + _call(toolset.target, "toolset", {}, names_target=False) + _CALLS + _caveats(tools)


def _entry(tool: Subject) -> dict[str, Json]:
    words = {key: value for key, value in tool.words.items() if key in ("description", "strict")}
    return {"name": tool.name, **words, "inputSchema": tool.document.written()}


def _class_source(subject: Subject) -> str | None:
    if subject.language != PYDANTIC.name:
        return None
    # Imported late, with Pydantic.
    from strictlab.intake.code.python.excerpt import excerpt

    return excerpt(code_in(subject.parsed.lines.tidy), subject.name, _OWN_NAMES)


def _imports(target: str) -> str:
    return f"{vendor_of(target).sdk.imports}\nimport strictlab as sl\n"


def _assignment(target: str, name: str, value: Json) -> str:
    decimal = "from decimal import Decimal\n\n" if _has_decimal(value) else ""
    return f"{decimal}{_imports(target)}\n{name} = {pretty(value, _literal)}\n"


def _call(target: str, schema: str, options: dict[str, Json], *, names_target: bool = True) -> str:
    sdk = vendor_of(target).sdk
    is_implied = vendor_of(target).targets[0] is target_named(target) or not names_target
    options = {"model": sdk.models[target], "messages": "YOUR PROMPT", **options}
    arguments = [schema, *_keywords(options | {"target": not is_implied and target})]
    return _CALL.format(client=sdk.client, arguments="".join(f"    {each},\n" for each in arguments))


def _keywords(options: dict[str, Json]) -> list[str]:
    return [f"{name}={pretty(value, _literal)}" for name, value in options.items() if value]


def _caveats(subjects: Sequence[Subject]) -> str:
    caveats = dict.fromkeys(filter(None, (each.document.caveat for each in subjects)))
    return "".join(f"print({_literal(caveat)})\n" for caveat in caveats)


def _literal(value: Json) -> str:
    """Printable text is written alike in JSON and in Python, and JSON has the usual double quotes."""
    return to_json(value) if isinstance(value, str) and value.isprintable() else repr(value)


def _refuse_decimals(sent: Json) -> None:
    if _has_decimal(sent):
        reason = "The schema holds a number that a float cannot, and the vendor's SDK cannot write it."
        raise InputError(reason, "Shorten the number, or send the request yourself.")


def _has_decimal(value: Json) -> bool:
    if isinstance(value, dict):
        return any(map(_has_decimal, value.values()))
    return any(map(_has_decimal, value)) if isinstance(value, list) else isinstance(value, Decimal)
