import itertools
import json
import random
import re
import subprocess
from dataclasses import replace
from importlib.resources import files

import pytest

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code.zod import read, syntax
from strictlab.jsondata import pointers
from tests.running_node import FOLDER, need_node

FORMATS = json.loads(files("strictlab.intake.code.zod").joinpath("formats.json").read_text())
LINES = (FOLDER / "cases.txt").read_text("utf-8").splitlines()
LINES += [f"z.string().{name}()" if name in ("date", "duration") else f"z.{name}()" for name in FORMATS]
CASES = [f"const S = {line}" if line.startswith("z.") else line for line in LINES]


def named(text, name="S"):
    [found] = [each for each in read(text) if each.name == name]
    return found


@pytest.fixture(scope="module")
def exported():
    need_node()
    done = subprocess.run(["node", FOLDER / "export.js"], input=json.dumps(CASES).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(CASES, json.loads(done.stdout), strict=True))


def property_order(value):
    if isinstance(value, list):
        return [property_order(each) for each in value]
    if isinstance(value, dict):
        return list(value.get("properties", ())), {key: property_order(each) for key, each in value.items()}
    return None


@pytest.mark.parametrize("case", CASES)
def test_the_schema_is_the_one_that_zod_exports(case, exported):
    found = named(case)
    assert found.schema == exported[case]
    assert property_order(found.schema) == property_order(exported[case])
    for pointer in found.spans:
        pointers.resolve(found.schema, pointer)


@pytest.mark.parametrize(
    "text",
    [
        "z.object({ a: z.string() })",
        "z.object({ a: z.string() }),",
        "{ a: z.string() }",
        "\ufeffexport default z.object({ a: z.string() });",
        "parameters: z.object({ a: z.string() }),\nexecute: async () => 1,",
        "import * as v from 'zod/v4'; const S = v.object({ a: v.string() })",
        "import { z as v } from 'npm:zod@4'; const S = v.object({ a: v.string() })",
        "import v from 'zod'; const S = v.z.object({ a: v.string() })",
        "import { object, string as text } from 'zod'; const S = object({ a: text() })",
        "import { z } from 'genkit'; const S = z.object({ a: z.string() })",
        "const { z: v } = require('zod'); const S = v.object({ a: v.string() })",
        "const S = z.object({ a: z.string() }); const page = () => <p>{S.parse(x).a}</p>;",
        "model.withStructuredOutput(z.object({ a: z.string() }))",
        "const S = lazySchema(() => zodSchema(z.object({ a: z.string() })))",
        "const S = z.object({ a: z.string() }); await generateObject({ model, schema: S })",
        "const data = z.object({ a: z.string() }).parse(x)",
        "const shape = { a: z.string() }; const S = z.object(shape)",
        "const shape = { a: z.string() }",
        "class C { static S = z.object({ a: z.string() }) }",
    ],
)
def test_a_schema_is_found_however_it_is_pasted(text):
    [found] = read(text)
    assert found.schema["properties"] == {"a": {"type": "string"}}
    assert not found.is_used


@pytest.mark.parametrize(
    "text",
    [
        "const get = tool({ description: 'Gets', inputSchema: OBJECT, outputSchema: z.int(), execute: run })",
        "streamText({ tools: { get: { description: 'Gets', parameters: OBJECT } } })",
        "tool({ name: 'get', description: 'Ge' + 'ts', parameters: OBJECT, async execute() {} })",
        "createTool({ id: 'get', description: 'Gets', inputSchema: zodSchema(OBJECT) })",
        "tool(async () => 1, { name: 'get', description: 'Gets', schema: OBJECT })",
        "new DynamicStructuredTool({ name: 'get', description: 'Gets', schema: OBJECT })",
        "server.tool('get', 'Gets', { a: z.string() }, async () => 1)",
        "const shape = { a: z.string() }; server.tool('get', `Gets`, shape, { readOnlyHint: true }, run)",
        "server.registerTool('get', { title: 'T', description: 'Gets', inputSchema: { a: z.string() } }, run)",
        "const A = OBJECT; server.registerTool('get', { description: 'Gets', inputSchema: A.shape }, run)",
        "const A = OBJECT; const all = [{ name: 'get', description: 'Gets', inputSchema: zodToJsonSchema(A) }]",
    ],
)
def test_a_tool_has_its_name_and_description(text):
    [tool] = [each for each in read(text.replace("OBJECT", "z.object({ a: z.string() })")) if not each.is_used]
    assert (tool.name, tool.description, tool.is_tool) == ("get", "Gets", True)
    assert tool.schema["properties"] == {"a": {"type": "string"}}


def test_outputs_have_the_name_and_the_wrapper_that_the_sdk_gives():
    constant, event = read("const E = z.object({}); parse({ response_format: zodResponseFormat(E, 'event') })")
    assert (constant.is_used, event.name, event.is_tool) == (True, "event", False)
    [found] = read("generateObject({ output: 'array', schemaName: 'n', schema: z.string() })")
    assert found.schema["properties"] == {"elements": {"type": "array", "items": {"type": "string"}}}


def test_a_description_that_cannot_be_known_is_noted():
    tool = named("tool({ name: 'S', description: load(), inputSchema: z.object({}) })")
    assert tool.schema["type"] == "object"
    assert tool.unchecked == (("the description", 1),)


@pytest.mark.parametrize(
    ("before", "code", "at", "reason"),
    [
        ("import { B } from './b'", "z.object({ b: B })", "B }", "not given"),
        ("import { B } from './b'", "B.extend({ b: z.int() })", "B.", "not given"),
        ("import { B } from './b'", "tool({ inputSchema: B })", "B }", "not given"),
        ("import { withId } from './b'", "withId(z.object({}))", "withId", "not given"),
        ("function page(item) { return z.array(item) }", "page(B)", "B", "not given"),
        ("const v = require('zod')", "v.array(B)", "B", "not given"),
        ("", "flag ? z.object({}) : z.strictObject({})", "flag", "not given"),
        ("", "z.string().openapi({})", ".openapi", "not a method"),
        ("", "z.number().email()", ".email", "not a method"),
        ("", "z.text()", "z.text", "not a Zod function"),
        ("", "z.object({ d: z.date().min(0) })", "z.date", "JSON has no date"),
        ("", "z.string().default(() => Date.now())", "Date", "not given"),
        ("", "z.object({ a: z.string })", "z.string", "not a Zod schema"),
        ("", "z.object({}).pick({ a: true })", "true", "no property"),
        ("const L = ['a']; L.push('b')", "z.enum(L)", "L)", "cannot be known"),
        ("const L = ['a']", "z.literal(L[1])", "L[", "cannot be known"),
        ("const L = ['a']", "z.literal(L[-1])", "L[", "cannot be known"),
        ("let n = 1; n += 1", "z.string().max(n)", "n)", "cannot be known"),
        ("const o = {}; o.a = z.int()", "z.object(o)", "o)", "cannot be known"),
        ("const n = 1", "n => z.object({ a: z.string().max(n) })", "n)", "not given"),
        ("", "z.object({ a: z.string() b: z.int() })", None, "not valid TypeScript"),
        ("", "z.object({ a: z.string(),", None, "not valid TypeScript"),
    ],
)
def test_what_cannot_be_known_is_an_error_at_its_place_for_that_schema_only(before, code, at, reason):
    line = f"const S = {code}"
    text = f"const Good = z.string(); {before};\n{line}"
    error = named(text).schema
    assert reason in error.reason
    assert error.line == 2
    assert at is None or error.column == line.index(at) + 1
    assert named(text, "Good").schema["type"] == "string"


def test_an_item_and_the_length_of_an_array_are_known():
    assert named("const L = ['a', 'b']; const S = z.literal(L[L.length - 1])").schema["const"] == "b"


def test_a_part_that_is_left_out_need_not_be_known():
    text = "const A = z.object({ a: Other, b: z.int().refine(f) }); const S = A.omit({ a: true })"
    assert isinstance(named(text, "A").schema, InputError)
    assert named(text).schema["required"] == ["b"]


def test_refinements_and_transforms_are_listed_with_their_lines():
    text = "const A = z.string()\n.refine(f);\nconst S = z.object({ a: A.transform(g) })\n.superRefine(h)"
    assert named(text).unchecked == ((".refine()", 2), (".transform()", 3), (".superRefine()", 4))


def test_spans_count_characters():
    text = "// é😀\r\nconst S = z.object({\r\n  'ü': z.string().describe(`é\r\nb`).min(1).optional(),\r\n})"
    found = named(text)
    member, least = found.spans["/properties/ü"], found.spans["/properties/ü/minLength"]
    assert text[member.key : member.start] == "'ü': "
    assert text[member.start : member.end].endswith(".optional()")
    assert text[least.start : least.end] == ".min(1)"
    assert found.schema["properties"]["ü"]["description"] == "é\nb"


@pytest.mark.parametrize(
    ("first", "step", "last"),
    [
        ("z.string()", "z.object({ a: X, b: X })", "X"),
        ("z.string()", "z.union([X, X])", "z.object({ a: X })"),
        ("'ab'", "X + X", "z.literal(X)"),
        ("['a']", "[...X, ...X]", "z.enum(X)"),
        ("['a']", "[X, X]", "z.any().default(X)"),
        ("() => 1", "() => X() + X()", "z.literal(X())"),
    ],
)
def test_constants_that_double_are_refused(first, step, last, monkeypatch):
    monkeypatch.setattr(limits, "ZOD_WORK", replace(limits.ZOD_WORK, maximum=50_000))
    lines = [f"const c0 = {first}", *(f"const c{at + 1} = {step.replace('X', f'c{at}')}" for at in range(40))]
    assert "over the limit" in named("\n".join([*lines, f"const S = {last.replace('X', 'c40')}"])).schema.reason


@pytest.mark.parametrize(
    "code",
    [
        "z.array(" * 3000 + "z.int()" + ")" * 3000,
        "z.int()" + ".optional()" * 3000,
        "z.lazy(() => z.array(S.unwrap().x))",
    ],
    ids=["nested", "chained", "circular"],
)
def test_deep_nesting_is_refused(code):
    assert isinstance(named(f"const S = {code}").schema, InputError)


def test_parsing_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(syntax, "thread_time", itertools.count().__next__)
    with pytest.raises(InputError, match="time for parsing"):
        read("z.int();" * 1000)


def test_schemas_that_only_use_each_other_are_outermost():
    text = "const N = z.int(); const A = z.object({ get b() { return B } }); const B = z.object({ a: A });"
    assert [each.is_used for each in read(text)] == [False, False, False]
    assert [each.is_used for each in read(text + "const C = z.array(A)")] == [False, True, True, False]


def test_wide_characters_are_read_whole_in_a_long_text():
    assert named(f"const S = z.literal('{'é😀' * 500}')").schema["const"] == "é😀" * 500


def test_a_long_description_is_not_nesting():
    pieces = ["'a'"] * limits.NESTING.maximum * 3
    assert named(f"const S = z.any().describe({' + '.join(pieces)})").schema["description"] == "a" * len(pieces)


def mutated(chance):
    tokens = re.findall(r"\w+|\W", chance.choice(CASES))
    others = re.findall(r"\w+|\W", chance.choice(CASES))
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens))
        alike = [each for each in others if each.isalnum() == tokens[at].isalnum()]
        tokens[at] = chance.choice([*alike, "", "\ud800", "1e999", "undefined"])
    return "".join(tokens)


def test_fuzzed_source_gives_json_or_an_error_with_a_line():
    chance = random.Random(0)
    for _ in range(3000):
        text = mutated(chance)
        for each in read(text):
            if isinstance(each.schema, InputError):
                assert each.schema.line == 1, text
            else:
                assert json.dumps(each.schema, allow_nan=False), text
