"""A program that sends a module's schema or tools with the Vercel AI SDK, and checks what comes back with Zod."""

from collections.abc import Sequence
from typing import NamedTuple

from strictlab.jsondata.values import Json
from strictlab.typescript.syntax import call, literal, record


class Provider(NamedTuple):
    name: str
    """Of its package under @ai-sdk, and of what that exports."""
    for_output: Json = None
    for_tools: Json = None
    """The options that it needs."""
    caveat: str = ""
    """How it rewrites an output's schema, if that loses anything."""


# Left to itself, the provider sends a schema with many optional properties as a tool that is not strict.
_ANTHROPIC = Provider(
    "anthropic",
    for_output={"structuredOutputMode": "outputFormat"},
    caveat="The provider moves pattern and minItems into descriptions, so only Zod enforces them.",
)
# No provider writes the responseSchema that gemini-openapi is for.
PROVIDERS = {
    "openai": Provider("openai"),
    "openai-ft": Provider("openai", for_tools={"parallelToolCalls": False}),
    "anthropic": _ANTHROPIC,
    "anthropic-5.6": _ANTHROPIC,
    "gemini": Provider("google"),
}
_PROGRAMS_NAMES = frozenset(
    "generateText jsonSchema Output tool restore schema schemas output type types toolCalls z".split()
) | {each.name for each in PROVIDERS.values()}
_LACKS_CHECKS = "/* Put your own type here: this copy lacks its refinements and transforms. */ "


class Own(NamedTuple):
    """The schema that judges: a constant in the user's Zod source, or else the original JSON Schema."""

    schema: Json
    constant: str = ""
    is_shape: bool = False
    lacks_checks: bool = False
    """Whether the source has refinements or transforms, which the JSON Schema has not."""

    @property
    def local_name(self) -> str:
        return f"own_{self.constant}" if self.constant in _PROGRAMS_NAMES else self.constant

    @property
    def code(self) -> str:
        if not self.constant:
            copy = call("z.fromJSONSchema", f"{literal(self.schema)} as Record<string, unknown>")
            return _LACKS_CHECKS + copy if self.lacks_checks else copy
        return call("z.object", self.local_name) if self.is_shape else self.local_name


class Tool(NamedTuple):
    sent_as: str
    description: str | None
    is_strict: bool
    schema: str
    """The code for its adapted schema."""
    own: Own


class ExampleCall(NamedTuple):
    provider: Provider
    model: str
    module: str
    """The name of the module's file, with no ending."""


def output_program(to: ExampleCall, name: str, own: Own) -> str:
    output = call("Output.object", record({"name": literal(name), "schema": "jsonSchema(schema)"}))
    return _program(
        _imports(to, "Output", "schema", [own]),
        f"const {{ output }} = await {_generate(to, {'output': output}, to.provider.for_output)};",
        f"const type = {own.code};\nconsole.log(type.parse(restore(output)));",
    )


def tool_program(to: ExampleCall, tool: Tool) -> str:
    handling = "console.log(call.toolName, types[call.toolName].parse(restore(call.input)));"
    return _calling(to, "schema", [tool], handling)


def tools_program(to: ExampleCall, tools: Sequence[Tool]) -> str:
    handling = (
        "const [name, input] = restore(call.toolName, call.input);\n"
        "  console.log(name, types[call.toolName].parse(input));"
    )
    return _calling(to, "schemas", tools, handling)


def _calling(to: ExampleCall, exported: str, tools: Sequence[Tool], handling: str) -> str:
    declared = record({each.sent_as: _declared(each) for each in tools})
    return _program(
        _imports(to, "tool", exported, [each.own for each in tools]),
        f"const {{ toolCalls }} = await {_generate(to, {'tools': declared}, to.provider.for_tools)};",
        f"const types = {record({each.sent_as: each.own.code for each in tools})};",
        "for (const call of toolCalls) {\n"
        "  if (call.dynamic) throw call.error; // An unknown tool, or arguments that are not JSON.\n"
        f"  {handling}\n}}",
    )


def _declared(tool: Tool) -> str:
    fields = {"description": literal(tool.description)} if tool.description else {}
    fields |= {"strict": literal(tool.is_strict), "inputSchema": call("jsonSchema", tool.schema)}
    return call("tool", record(fields))


def _imports(to: ExampleCall, from_sdk: str, from_module: str, owns: Sequence[Own]) -> str:
    lines = [
        f"// npm install ai@7 @ai-sdk/{to.provider.name}@4 zod. Older versions send other requests.",
        f'import {{ {to.provider.name} }} from "@ai-sdk/{to.provider.name}";',
        f'import {{ generateText, jsonSchema, {from_sdk} }} from "ai";',
    ]
    if any(each.is_shape or not each.constant for each in owns):
        lines.append('import { z } from "zod";')
    lines.append(f'import {{ restore, {from_module} }} from "./{to.module}.js";')
    constants = {each.constant: each.local_name for each in owns if each.constant}
    if names := [name if name == local else f"{name} as {local}" for name, local in constants.items()]:
        lines.append(f'import {{ {", ".join(names)} }} from "./own.js"; // Your Zod source. It must export these.')
    return "\n".join(lines)


def _generate(to: ExampleCall, asking: dict[str, str], options: Json) -> str:
    settings = {"model": call(to.provider.name, literal(to.model)), "prompt": '"YOUR PROMPT"', **asking}
    if options:
        settings["providerOptions"] = literal({to.provider.name: options})
    return call("generateText", record(settings))


def _program(*paragraphs: str) -> str:
    return "\n\n".join(paragraphs) + "\n"
