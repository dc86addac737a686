"""The page's TypeScript, compiled and run as it is shown, with the real AI SDK and a mock fetch."""

import json
from functools import reduce
from operator import getitem

import pytest
from playwright.sync_api import expect

import strictlab as sl
from strictlab.views.source import Source
from strictlab.views.vendors import VendorOptions, vendors_view
from tests.builders import INTEGER, STRING, array, closed, mapping
from tests.driving import click
from tests.running_node import FOLDER, STRICTEST, need_node, node, tsc

TARGETS = ["openai", "openai-ft", "anthropic", "anthropic-5.6", "gemini"]
ZOD = """import { z } from "zod";
export const schema = z.object({ stock: z.record(z.string(), z.int()), note: z.string().optional() })
  .refine((value) => value.note !== "bad", "The note is bad");
"""
ZOD_TOOLS = """import { z } from "zod";
export const Fetch = z.object({ stock: z.record(z.string(), z.int()), note: z.string().trim().optional() });
export const shape = { q: z.string().optional() };
export const all = [
  { name: "web.fetch", description: "Fetches.", inputSchema: Fetch },
  { name: "search", description: "Searches.", inputSchema: shape },
  { name: "ping", description: "Pings.", inputSchema: z.object({ n: z.int() }) },
];
"""
STOCK = closed(stock=mapping(INTEGER), note=STRING, optional=["note"])
OPTIONALS = closed(dict.fromkeys("abcdef", STRING), optional="abcdef")
TOOLS = [
    {"name": "web.fetch", "description": 'Says "hi" `${1}` */\n\u2028', "inputSchema": STOCK},
    {"name": "loose", "description": "As it is.", "strict": False, "inputSchema": closed(n=INTEGER, optional="n")},
]
VALUE = {"stock": {"pear": 3}}
# Each paste, with what the model means: an answer, or calls by the tools' own names.
PASTES = {
    "json": (json.dumps({"$schema": "http://json-schema.org/draft-06/schema#", **STOCK}), VALUE),
    "optionals": (json.dumps(closed(x=OPTIONALS, y=OPTIONALS)), {"x": {"a": "1"}, "y": {}}),
    "bounds": (json.dumps(closed(ids=array({**STRING, "pattern": "^a"}, minItems=1))), {"ids": ["a"]}),
    "zod": (ZOD, VALUE),
    "refused": (ZOD, {**VALUE, "note": "bad"}),
    "tool": (json.dumps(TOOLS[0]), [("web.fetch", VALUE)]),
    "tools": (json.dumps(TOOLS), [("web.fetch", VALUE), ("loose", {"n": 1})]),
    "zod_tools": (ZOD_TOOLS, [("web.fetch", {**VALUE, "note": " a "}), ("search", {}), ("ping", {"n": 1})]),
}
OUTPUT_AT = {
    "openai": ("text", "format", "schema"),
    "anthropic": ("output_config", "format", "schema"),
    "gemini": ("generationConfig", "responseJsonSchema"),
}


def shown(text, target):
    return vendors_view(Source(text), VendorOptions((target,), target, view="typescript")).sending


def adapted(name, target):
    text = PASTES[name][0]
    return sl.adapt_tools(text, target) if "tool" in name else sl.adapt(sl.read_schemas(text)[0].schema, target)


def reply_for(name, target):
    wire, meant = adapted(name, target), PASTES[name][1]
    if "tool" not in name:
        return {"answer": wire.encode(meant)}
    members = {each.name: each for each in wire.members}
    return {"calls": [[members[tool].sent_as, members[tool].wire.encode(value)] for tool, value in meant]}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    need_node()
    root, jobs = tmp_path_factory.mktemp("programs"), {}
    (root / "node_modules").symlink_to(FOLDER / "node_modules")
    (root / "package.json").write_text('{"type": "module"}')
    for name, (text, _) in PASTES.items():
        for target in TARGETS:
            folder = root / f"{name}-{target}"
            folder.mkdir()
            for file in shown(text, target).files:
                (folder / file.name).write_text(file.text, "utf-8")
            if text.startswith("import"):
                (folder / "own.ts").write_text(text)
            jobs[name, target] = {"file": str(folder / "ask.js"), **reply_for(name, target)}
    tsc(*STRICTEST, "--module", "nodenext", "--target", "es2022", *root.glob("*/ask.ts"))
    return dict(zip(jobs, json.loads(node("mock.js", given=list(jobs.values()))), strict=True))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["json", "optionals", "zod"])
def test_the_adapted_schema_is_sent_and_the_value_comes_back_as_it_was_meant(ran, name, target):
    result = ran[name, target]
    assert (result.get("error"), result["warnings"], result["logged"]) == (None, [], [[PASTES[name][1]]])
    assert reduce(getitem, OUTPUT_AT[target.split("-")[0]], result["body"]) == adapted(name, target).schema
    assert "openai" not in target or result["body"]["text"]["format"]["strict"] is True


@pytest.mark.parametrize("target", TARGETS)
def test_the_visitors_own_constant_judges(ran, target):
    assert "The note is bad" in ran["refused", target]["error"]
    assert ran["zod_tools", target]["logged"] == [
        ["web.fetch", {**VALUE, "note": "a"}],
        ["search", {}],
        ["ping", {"n": 1}],
    ]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["tool", "tools"])
def test_tools_are_sent_as_they_were_adapted_and_calls_come_back(ran, name, target):
    result, toolset = ran[name, target], adapted(name, target)
    assert (result.get("error"), result["warnings"]) == (None, [])
    assert [value for _, value in result["logged"]] == [value for _, value in PASTES[name][1]]
    if target == "gemini":
        assert result["body"]["tools"] == sl.adapt_tools(PASTES[name][0], target, api="generateContent").tools
        assert result["body"]["toolConfig"] == {"functionCallingConfig": {"mode": "VALIDATED"}}
    else:
        assert result["body"]["tools"] == toolset.tools
    assert result["body"].get("parallel_tool_calls") is (False if target == "openai-ft" else None)


def test_the_page_says_what_anthropics_provider_takes_out(ran):
    sent = reduce(getitem, OUTPUT_AT["anthropic"], ran["bounds", "anthropic"]["body"])["properties"]["ids"]
    assert sent == array({**STRING, "description": "pattern: ^a."}, description="min items: 1.")
    assert "pattern and minItems" in shown(PASTES["bounds"][0], "anthropic").files[1].caption


def test_a_target_with_no_provider_gets_the_module_and_the_reason():
    [file] = shown(json.dumps(STOCK), "gemini-openapi").files
    assert file.text == sl.adapt(STOCK, "gemini-openapi").to_typescript()
    assert "no provider" in file.caption


def test_a_constant_is_used_even_when_its_source_is_in_a_fence():
    assert shown(f"Mine:\n```ts\n{ZOD}```\n", "openai").files == shown(ZOD, "openai").files


def test_refinements_that_the_program_cannot_reach_are_mentioned():
    program = shown("z.object({ a: z.string().refine(f) })", "openai").files[1]
    assert "z.fromJSONSchema" in program.text
    assert "refinements in your source are not in this program" in program.caption


def test_a_number_that_javascript_cannot_hold_is_a_fault_on_the_page():
    text = json.dumps([{"name": "a", "inputSchema": closed(n={**INTEGER, "maximum": 10**400})}])
    assert "too large for JavaScript" in shown(text, "openai").fault


@pytest.mark.parametrize("width", [1280, 390])
def test_the_view_can_be_reached_and_its_tabs_fit(tab, url, width):
    page = tab(f"{url}/?sample=recipe-zod")
    page.set_viewport_size({"width": width, "height": 800})
    click(page, "TypeScript", "radio")
    expect(page.locator(".listing pre").first).to_contain_text("export function restore")
    click(page, "With Zod and the AI SDK", "tab")
    expect(page.locator(".listing pre").last).to_contain_text("import { Recipe }")
    page.locator(".st-key-send_bar").scroll_into_view_if_needed()
    for button in page.locator(".st-key-send_bar").get_by_role("radio").all():
        expect(button).to_be_in_viewport(ratio=0.99)


def test_a_copy_of_a_type_says_that_it_lacks_the_refinements():
    source = "t = {a: tool({inputSchema: z.object({b: z.string().refine(f)})}), c: tool({inputSchema: z.object({})})}"
    sending = shown(source, "openai")
    assert (sending.files[1].text.count("Put your own type here"), "refinements of a are" in sending.caveat) == (
        1,
        True,
    )
