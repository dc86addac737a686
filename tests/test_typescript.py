"""The TypeScript module, held to Python's `restore` in Node."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strictlab as sl
from benchmarks.typescript import as_doubles, compared, damaged
from strictlab.cli import main
from strictlab.typescript.helpers import _declarations
from strictlab.vendors import TARGETS
from tests.builders import INTEGER, NULL, STRING, array, closed, doubling, mapping, ref
from tests.running_node import STRICTEST, need_node, tsc
from tests.strategies import HARD_SCHEMAS, SCHEMAS, value_for

TEXT = 'a "b" \\ `${c}` */ </script>\n\u2028\u202e😀'
KEYS = ["__proto__", "constructor", "toString", "10", "2", "", "a/b~", "object", TEXT]
NOTED = closed(id=INTEGER, note=STRING, optional=["note"])
BOUNDED = {
    "n": {"type": "number", "minimum": 0, "multipleOf": 0.1},
    "i": {"type": "integer", "maximum": 3},
    "s": {"type": "string", "pattern": "^a\\-"},
    "l": array({"enum": [1, "x", True]}, minItems=1),
}
FILLED = {"n": 0.3, "i": 2, "s": "a-", "l": [1, True]}
PAIR = {"type": "array", "prefixItems": [STRING, NOTED], "items": INTEGER, "minItems": 1}
RESHAPED = {"m": mapping(NOTED), "t": PAIR, "j": {}, "u": {"anyOf": [NOTED, array(NOTED), NULL]}}
RESHAPED_VALUE = {"m": {"k": {"id": 1}}, "t": ["a", {"id": 1}, 2], "j": [1], "u": {"id": 2}}


def either(*branches):
    return closed(v={"anyOf": list(branches)})


def variant(kind, **more):
    return closed(kind={"const": kind}, note=STRING, optional=["note"], **more)


# Each schema with values that fit it. Between them they use every helper.
EXAMPLES = [
    (closed(a=STRING), [{"a": "x"}]),
    (NOTED, [{"id": 1}, {"id": 1, "note": "n"}]),
    (closed({key: {**STRING, "description": TEXT} for key in KEYS}, optional=KEYS), [{}, dict.fromkeys(KEYS, TEXT)]),
    (closed(dict.fromkeys(KEYS, NOTED)), [{key: {"id": 1} for key in KEYS}]),
    (mapping(NOTED), [{key: {"id": 1} for key in KEYS}]),
    (NOTED | {"additionalProperties": NOTED}, [{"id": 1, "__proto__": {"id": 2}}]),
    (closed(e={"enum": [{"__proto__": 1}, "__proto__", TEXT, [1]]}), [{"e": {"__proto__": 1}}, {"e": TEXT}]),
    (closed(v=variant("a"), w={"anyOf": [NOTED, NULL]}, optional="vw"), [{"v": {"kind": "a"}, "w": None}]),
    (closed(RESHAPED, empty=closed()), [RESHAPED_VALUE | {"empty": {}}]),
    (closed({name: {"type": ["string", "null"]} for name in "abcdefghijkl"}), [dict.fromkeys("abcdefghijkl")]),
    (either(variant("a", x=INTEGER), variant("b", y=NOTED)), [{"v": {"kind": "b", "y": {"id": 1}}}]),
    (either(closed(BOUNDED, note=STRING, optional=["note"]), NOTED), [{"v": FILLED}, {"v": {"id": 1}}]),
    (either(closed(RESHAPED, note=STRING, optional=["note"]), NOTED), [{"v": RESHAPED_VALUE}]),
    (either(NOTED, closed(id=INTEGER, note={"type": ["string", "null"]})), [{"v": {"id": 1, "note": None}}]),
    (closed(next={"$ref": "#"}, note=STRING, optional=["next", "note"]), [{"next": {"next": {"note": "n"}}}]),
]


def in_javascripts_order(value):
    """JavaScript puts integer keys first, so of two faults it can meet the other one first."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: int(key) if key.isdecimal() else float("inf"))
        return {key: in_javascripts_order(value[key]) for key in keys}
    return list(map(in_javascripts_order, value)) if isinstance(value, list) else value


def cases_of(schema, values, targets, damages):
    chance = random.Random(0)
    for target in targets:
        for keep_shape in (False, True):
            with suppress(sl.InputError, sl.CannotAdapt):
                wire = sl.adapt(schema, target, keep_shape=keep_shape)
                answers = [wire.encode(value, strict=False) for value in values]
                answers += [damaged(answer, chance) for answer in answers for _ in range(damages)]
                answers += [damaged(answer, chance) for answer in answers]
                yield wire, [[in_javascripts_order(answer)] for answer in answers]


def agreed(cases):
    """The outcomes, once Python and Node are seen to share them."""
    need_node()
    rows = list(compared(cases))
    assert [(adapted.to_typescript(), *rest) for adapted, *rest in rows if as_doubles(rest[1]) != as_doubles(rest[2])][
        :1
    ] == []
    return [outcome for *_, outcome in rows]


@pytest.fixture(scope="module")
def examples():
    return [case for schema, values in EXAMPLES for case in cases_of(schema, values, TARGETS, damages=40)]


@pytest.fixture(scope="module")
def generated():
    """They are gathered first, since Node is slow to start."""
    cases = []

    @settings(max_examples=2 * settings.default.max_examples)
    @given(SCHEMAS | HARD_SCHEMAS, st.sampled_from(list(TARGETS)), st.data())
    def gather(schema, target, data):
        cases.extend(cases_of(schema, [value_for(data.draw, schema, schema) for _ in range(2)], [target], damages=6))

    gather()
    return cases


def test_python_and_node_agree_on_every_kind_of_wire(examples):
    assert {key for outcome in agreed(examples) for key in outcome} == {"value", "pointer"}


def test_python_and_node_agree_on_generated_schemas(generated):
    assert {key for outcome in agreed(generated) for key in outcome} == {"value", "pointer"}


def test_every_module_passes_the_strictest_tsc_and_every_helper_is_in_one(examples, generated, tmp_path):
    need_node()
    modules = {wire.to_typescript() for wire, _ in examples + generated}
    modules.add(sl.adapt_tools([{"name": "a", "inputSchema": NOTED}], "openai").to_typescript())
    for number, module in enumerate(modules):
        (tmp_path / f"{number}.ts").write_text(module, "utf-8")
    tsc(*STRICTEST, "--noEmit", *tmp_path.iterdir())
    assert [name for name, text in _declarations().items() if not any(text in each for each in modules)] == []


def test_json_text_is_read_as_strictly_as_in_python():
    good = ['{"a": {"a": 1}, "b": [{"a": 2}, "a"]}', '{"__proto__": 1}', '"\\ud83d\\ude00"', " 1e2\n", '["[", "\\\\"]']
    good += ["[" * 100 + "]" * 100, json.dumps("[" * 200), json.dumps([[]] * 200)]
    bad = ['{"a": 1, "\\u0061" : 2}', '[{"a": {}, "a": 1}]', "[" * 101 + "]" * 101, "[" * 9999 + "]" * 9999]
    bad += ['"\\ud800"', '{"\\udc00": 1}', '"\ud83d\\ude00"', "", "NaN", "[1,]", "01", "\ufeff1", '"\n"', "1 2"]
    outcomes = agreed([(sl.adapt(closed(v={}), "openai"), [[{"v": text}] for text in good + bad])])
    assert [each.get("pointer") for each in outcomes] == [None] * len(good) + ["/v"] * len(bad)


def test_numbers_that_javascript_cannot_hold_are_named_or_refused():
    need_node()
    [(*_, outcome)] = compared([(sl.adapt(closed(v={}), "openai"), [[{"v": "[1e999]"}]])])
    assert outcome == {"pointer": "/v"}
    assert f"rounds these numbers: {2**63 - 1}." in sl.adapt(closed(n={"const": 2**63 - 1}), "openai").to_typescript()
    assert "rounds" not in sl.adapt(closed(n={"enum": [0.1, 2**53]}), "openai").to_typescript()
    with pytest.raises(sl.InputError, match="too large for JavaScript"):
        sl.adapt(closed(n={"const": 10**400}), "openai").to_typescript()


def test_a_tool_set_restores_names_and_arguments():
    names = ["web.fetch", "web.fetch", "__proto__", "1", TEXT]
    tools = [{"name": name, "description": TEXT, "inputSchema": closed(RESHAPED)} for name in names]
    inside = {"type": "function", "name": "find", "parameters": NOTED}
    cases = [(sl.adapt_tools([{"type": "namespace", "name": "crm", "tools": [inside]}], "openai"), [["crm.find", ""]])]
    for toolset in (sl.adapt_tools(tools, target) for target in TARGETS):
        answer = toolset.members[0].wire.encode(RESHAPED_VALUE)
        inputs = [answer, json.dumps(answer), "", "{", '{"a": 1, "a": 2}', {"m": 1}]
        sent = [*(each.sent_as for each in toolset.members), "constructor"]
        cases.append((toolset, [[name, each] for name in sent for each in inputs]))
    outcomes = agreed(cases)
    assert outcomes[:2] == [{"value": ["find", {}]}, {"value": ["web.fetch", RESHAPED_VALUE]}]
    assert {"pointer": "/m"} in outcomes


def test_branches_that_look_alike_can_nest_deeply():
    """Each level is read by both branches, which is 2**60 readings unless outcomes are kept."""
    level = {"anyOf": [closed(next=ref("N"), n=kind, optional=["next"]) for kind in (STRING, INTEGER)]}
    wire = sl.adapt(closed(top=ref("N")) | {"$defs": {"N": level}}, "openai", keep_shape=True)
    answer = None
    for _ in range(60):
        answer = {"next": answer, "n": 1}
    assert "value" in agreed([(wire, [[{"top": answer}]])])[0]


def test_a_shared_part_is_written_once():
    wire = sl.adapt(doubling(30, lambda one, other: closed(a=one, b=other, optional="a")), "openai")
    assert wire.to_typescript().count("object({") == 31


@pytest.mark.parametrize(("schema", "most"), [(closed(a=STRING), 4), (NOTED, 18)])
def test_the_common_cases_are_a_few_lines(schema, most):
    module = sl.adapt(schema, "openai").to_typescript()
    assert len([line for line in module.partition(";\n\n")[2].splitlines() if line]) <= most
    assert "import" not in module


def test_the_command_prints_the_module(tmp_path, capsys):
    def run(data, *options):
        (tmp_path / "in.json").write_text(json.dumps(data))
        status = main(["adapt", str(tmp_path / "in.json"), "--target", "openai", "--emit", "typescript", *options])
        return status, capsys.readouterr().out

    tools = [{"name": "a.b", "inputSchema": NOTED}]
    several = {"openapi": "3.1.0", "components": {"schemas": {"A": NOTED, "B": closed(b=STRING)}}}
    assert run(NOTED) == run(several, "--name", "A") == (0, sl.adapt(NOTED, "openai").to_typescript())
    assert run(tools) == (0, sl.adapt_tools(tools, "openai").to_typescript())
    assert run(several) == (2, "")
    assert run(NOTED, "--json")[0] == 2
