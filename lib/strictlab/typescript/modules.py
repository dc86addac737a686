"""The module for one schema, and the one for a set of tools."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal

from strictlab.codec.wires import Wire
from strictlab.errors import InputError
from strictlab.jsondata.values import Json, clip, exact, kind_of, members_of, show, to_json
from strictlab.typescript.helpers import helpers_for
from strictlab.typescript.parts import Parts
from strictlab.typescript.steps import SAME, root_step
from strictlab.typescript.syntax import access, listing, literal, record

# With this, tsc takes the helpers whatever its target is.
_LIBRARY = '/// <reference lib="es2019" />'
_RESTORE = """\
/** The value that a parsed answer stands for. It still has to pass your own schema. */
export function restore(answer: unknown): unknown {{
  return {result};
}}"""
_RESTORE_CALL = """\
/** A call's own name and arguments. They may be JSON text, and still have to pass the tool's own schema. */
export function restore(name: string, input: unknown): [string, unknown] {
  const sent = sentTools.get(name);
  if (!sent) throw new Error(`No tool was sent as ${JSON.stringify(name)}.`);
  const [ownName, step] = sent;
  return [ownName, step(parseArguments(input), "")];
}"""


def schema_module(sent_to: str, schema: Json, codec: Wire | None) -> str:
    """`codec` is None where there is nothing to restore."""
    data = f"export const schema: Record<string, unknown> = {literal(schema)};"
    if codec is None:
        return _module(sent_to, schema, data, [_RESTORE.format(result="answer")])
    parts = Parts([codec])
    root = f"const root: Step = {root_step(codec, parts)};"
    return _module(sent_to, schema, data, [*parts.constants(), root, _RESTORE.format(result='root(answer, "")')])


def tools_module(
    sent_to: str, tools: Json, members: Mapping[str, tuple[str, Wire | None]], schemas: Mapping[str, Json]
) -> str:
    """By the name that a tool is sent as, `members` has its own name and codec, and `schemas` its part of `tools`."""
    parts = Parts(codec for _, codec in members.values() if codec)
    rows = []
    for sent_as, (name, codec) in members.items():
        step = root_step(codec, parts) if codec else SAME
        rows.append(listing([literal(sent_as), listing([literal(name), step])]))
    # Each SDK has its own type for a tool, and only `any` fits them all.
    data = f"export const tools: any[] = {literal(tools)};"
    places = {id(value): code for value, code in _places_in(tools, "tools")}
    data += f"\n\nexport const schemas = {record({name: places[id(schema)] for name, schema in schemas.items()})};"
    table = f"const sentTools = new Map<string, [string, Step]>({listing(rows)});"
    return _module(sent_to, tools, data, [*parts.constants(), table, _RESTORE_CALL])


def _places_in(value: Json, code: str) -> Iterator[tuple[Json, str]]:
    """Each object in a value, with the code that reaches it."""
    if isinstance(value, dict):
        yield value, code
    for key, item in members_of(value):
        yield from _places_in(item, access(code, key))


def _module(sent_to: str, sent: Json, data: str, code: list[str]) -> str:
    helpers = helpers_for("\n".join(code))
    heading = [f"// Written by Strictlab for {sent_to}. To change it, adapt your schema again."]
    if rounded := dict.fromkeys(map(to_json, _rounded(sent))):
        heading.append(f"// JavaScript rounds these numbers: {clip(', '.join(rounded), 200)}.")
    if helpers:
        heading.append(_LIBRARY)
    return "\n\n".join(["\n".join(heading), data, *code, *helpers]) + "\n"


def _rounded(value: Json) -> Iterator[Json]:
    for _, item in members_of(value):
        yield from _rounded(item)
    if kind_of(value) == "number":
        nearest = float(Decimal(value))
        if math.isinf(nearest):
            raise InputError(f"The number {show(value)} is too large for JavaScript.", "Take it out of the schema.")
        if exact(nearest) != exact(value):
            yield value
