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
from strictlab.vendors import apis_for, vendor_of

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
    ending = _ONE_ANSWER.format(value="parsed" if source else "value")
    if wire.tool:
        schema, ending = f"sl.Contract({schema}, tool={_literal(subject.name)})", _CALLS
        options["description"] = subject.words.get("description")
    elif subject.wrapper:
        options["name"] = subject.name
    if wire.target != vendor_of(wire.target).targets[0].name:
        options["target"] = wire.target
    call = _call(wire.target, schema, options) + ending
    if source:
        imports, _, classes = source.partition("\n\n\n")
        return f"{imports}\n{_imports(wire.target)}\n\n{classes}\n\n{call}"
    return _assignment(wire.target, "schema", subject.document.written()) + call + _caveats([subject])


def program_for_tools(toolset: Toolset, first: Sequence[str]) -> str:
    _refuse_decimals(toolset.tools)
    tools = [toolset.subjects[member.position] for member in toolset.members]
    options: dict[str, Json] = {"first": list(first)}
    if len(apis_for(toolset.target)) > 1:
        options["api"] = toolset.api
    options["keep_shape"] = any(member.wire.keep_shape for member in toolset.members)
    arguments = ", ".join(["tools", _literal(toolset.target), *_keywords(options)])
    setup = _assignment(toolset.target, "tools", _as_given(tools, toolset)) + f"toolset = sl.adapt_tools({arguments})\n"
    return setup + _call(toolset.target, "toolset", {}) + _CALLS + _caveats(tools)


def _as_given(tools: list[Subject], toolset: Toolset) -> Json:
    """The user's own list, where that holds just these tools and says what is wanted of them."""
    if any(tool.as_strict and tool.flag is False for tool in tools):
        return [_entry(tool) | {"strict": True} for tool in tools]
    listings = {tool.listing for tool in tools}
    listing = listings.pop() if len(listings) == 1 and len(tools) == len(toolset.subjects) else None
    return listing.value if listing else [_entry(tool) for tool in tools]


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


def _call(target: str, schema: str, options: dict[str, Json]) -> str:
    sdk = vendor_of(target).sdk
    arguments = [schema, *_keywords({"model": sdk.models[target], "messages": "YOUR PROMPT", **options})]
    return _CALL.format(client=sdk.client, arguments="".join(f"    {each},\n" for each in arguments))


def _keywords(options: dict[str, Json]) -> list[str]:
    """An option that is empty or false is at its default, and is left out."""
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
