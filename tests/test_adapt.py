import json
from decimal import Decimal
from typing import Any, Literal

import pydantic
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import strictlab as sl
from strictlab.jsondata.values import identity
from strictlab.lint.rules.budgets import usage_of
from strictlab.schema.document import load
from strictlab.vendors import TARGETS
from tests.builders import INTEGER, NULL, STRING, array, closed, doubling, mapping, ref
from tests.strategies import SCHEMAS, value_for

NULLABLE = {"type": ["string", "null"]}
TUPLE = {"type": "array", "prefixItems": [STRING, INTEGER], "minItems": 1, "items": False}
TREE = closed(name=STRING, children=array({"$ref": "#"}))
ALL_TARGETS = pytest.mark.parametrize("target", TARGETS)


def assert_round_trip(schema, target, *values, **options):
    wire = sl.adapt(schema, target, **options)
    assert [each.message for each in sl.check(wire.schema, target, wire.tool) if each.severity == "error"] == []
    for value in values:
        sent = json.loads(json.dumps(wire.encode(value)))
        assert Draft202012Validator(load(wire.schema).standard).is_valid(sent)
        assert identity(wire.restore(sent)) == identity(value)
    return wire


def kinds(wire):
    return {(change.pointer, change.kind) for change in wire.changes}


@pytest.mark.parametrize(
    ("target", "schema", "value", "sent"),
    [
        ("openai", closed(a=STRING, optional="a"), {}, {"a": None}),
        ("openai", closed(a=NULLABLE, optional="a"), {}, {"a": []}),
        ("openai", closed(a=NULLABLE, optional="a"), {"a": None}, {"a": [None]}),
        ("openai", closed(a=NULLABLE | {"default": None}, optional="a"), {"a": None}, {"a": None}),
        ("openai", closed(a=mapping(INTEGER)), {"a": {"x": 1}}, {"a": [{"key": "x", "value": 1}]}),
        (
            "openai",
            closed(a=STRING) | mapping(INTEGER),
            {"a": "", "x": 1},
            {"a": "", "other_keys": [{"key": "x", "value": 1}]},
        ),
        ("openai", closed(a=TUPLE), {"a": ["x"]}, {"a": {"item_1": "x", "item_2": None}}),
        (
            "anthropic",
            closed(a=TUPLE | {"items": INTEGER}),
            {"a": ["x", 1, 2]},
            {"a": {"item_1": "x", "item_2": 1, "more_items": [2]}},
        ),
        ("anthropic", closed(a={}), {"a": [1]}, {"a": "[1]"}),
        ("anthropic", array(STRING), ["x"], {"value": ["x"]}),
        ("openai", closed(a={"anyOf": [STRING, {"type": "object"}]}), {"a": {}}, {"a": {"as_json": "{}"}}),
        ("openai", closed(a={"enum": ['"', "”"]}), {"a": '"'}, {"a": "”_2"}),
        ("openai", closed({'a"': STRING}), {'a"': ""}, {"a”": ""}),
        ("gemini-openapi", closed(a={"enum": [1, "1", ""]}), {"a": 1}, {"a": "1_2"}),
        ("gemini-openapi", closed(), {}, {"properties": "none"}),
        (
            "gemini",
            closed(a={}, b=mapping(INTEGER), c=TUPLE),
            {"a": [{}], "b": {"x": 1}, "c": ["x"]},
            {"a": [{}], "b": {"x": 1}, "c": ["x"]},
        ),
    ],
)
def test_each_reshaping(target, schema, value, sent):
    wire = assert_round_trip(schema, target, value)
    assert wire.encode(value) == sent
    assert wire.needs_restore or value == sent


@ALL_TARGETS
@pytest.mark.parametrize(
    ("schema", "values"),
    [
        (
            {"allOf": [{"properties": {"a": STRING}, "required": ["a"]}, {"properties": {"b": INTEGER}}]},
            [{"a": "", "b": 1}],
        ),
        (
            {
                "properties": {"a": STRING},
                "if": {"required": ["a"]},
                "then": {"properties": {"b": mapping(INTEGER)}},
                "else": {"properties": {"b": TUPLE}},
            },
            [{"a": "", "b": {"x": 1}}, {"b": ["x"]}],
        ),
        ({"properties": {"a": STRING}, "dependentRequired": {"a": ["b"]}}, [{"a": "", "b": [1]}]),
        ({"properties": {"a": STRING, "b": STRING}, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, [{"b": ""}]),
        ({"patternProperties": {"^x": INTEGER}, "additionalProperties": False}, [{"x1": 1}]),
        ({"patternProperties": {"^x": INTEGER}}, [{"x1": 1, "y": ""}]),
        (mapping(INTEGER, propertyNames={"enum": ["a", "b"]}, minProperties=1), [{"b": 1}]),
        (closed(a={"properties": {"b": STRING}}), [{"a": {"b": ""}}, {"a": "not an object"}]),
        (closed(a=False, b=array(False), optional="a"), [{"b": []}]),
        (closed(a={"anyOf": [closed(x=NULLABLE), closed(x=STRING, optional="x")]}), [{"a": {}}, {"a": {"x": None}}]),
        (
            {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "definitions": {"d": {"properties": {"a": STRING}}},
                **closed(x={"$ref": "#/definitions/d", "properties": {"b": INTEGER}}),
            },
            [{"x": {"a": "", "b": 1}}],
        ),
        (
            {"allOf": [{"anyOf": [{"properties": {f"{n}{m}": INTEGER}} for m in range(3)]} for n in "abcdef"]},
            [{"a0": 1, "f2": 1}],
        ),
    ],
)
def test_hard_schemas_keep_their_values(schema, values, target):
    assert_round_trip(schema, target, *values)


@ALL_TARGETS
def test_recursion_works_past_any_unrolling(target):
    value = {"name": "leaf", "children": []}
    for _ in range(20):
        value = {"name": "branch", "children": [value]}
    assert_round_trip(TREE, target, value)


class Order(pydantic.BaseModel):
    status: Literal["open", "done"]
    counts: dict[str, int]
    point: tuple[int, int]
    note: str | None = None
    extra: Any = 5


@ALL_TARGETS
def test_a_pydantic_class_is_taken_wherever_a_schema_is(target):
    value = {"status": "open", "counts": {"a": 1}, "point": [1, 2], "note": None}
    wire = assert_round_trip(Order, target, value)
    assert sl.Contract(Order).run(json.dumps(wire.encode(value)), sent_to=target).value == value
    assert list(wire.schema["properties"]) == list(Order.model_fields)


@pytest.mark.parametrize(
    ("target", "schema"),
    [
        ("openai", closed(a=INTEGER | {"minimum": 0}, b=array({"$ref": "#"}))),
        ("anthropic", closed(a=STRING | {"pattern": "^a"}, b=NULLABLE, optional="a")),
        ("gemini", {"type": "object", "properties": {"a": mapping(INTEGER)}}),
        ("gemini-openapi", {"type": "OBJECT", "properties": {"a": {"type": "STRING", "nullable": True}}}),
    ],
)
def test_a_schema_that_is_taken_and_enforced_comes_back_unchanged(target, schema):
    wire = sl.adapt(schema, target)
    assert (json.dumps(wire.schema), wire.changes, wire.needs_restore) == (json.dumps(schema), (), False)


def test_every_change_is_listed_and_unenforced_constraints_are_described():
    age = INTEGER | {"description": "Years.", "minimum": 0, "minLength": 1, "x-ui": 1, "examples": [3]}
    schema = {"type": "object", "properties": {"age": age, "m": mapping(STRING)}, "$defs": {"unused": STRING}}
    wire = sl.adapt(schema, "anthropic")
    assert wire.schema["properties"]["age"] == INTEGER | {"description": "Years.\nMust be at least 0.\nExamples: [3]."}
    assert kinds(wire) == {
        ("", "closed"),
        ("/properties/age/minimum", "checked only by you"),
        ("/properties/age/minLength", "removed"),
        ("/properties/age/x-ui", "removed"),
        ("/properties/age/examples", "kept in another form"),
        ("/properties/m", "reshaped"),
        ("/$defs/unused", "removed"),
    }


def test_bounds_are_kept_in_the_nearest_form_that_is_enforced():
    schema = closed(a=INTEGER | {"exclusiveMinimum": 0}, b={"type": "number", "exclusiveMaximum": 1})
    assert sl.adapt(schema, "gemini").schema["properties"] == {
        "a": INTEGER | {"minimum": 1},
        "b": {"type": "number", "maximum": 1, "description": "Must be less than 1."},
    }
    assert sl.adapt(closed(a=array(STRING, minItems=3)), "anthropic").schema["properties"]["a"]["minItems"] == 1
    tightest = closed(a={"allOf": [INTEGER | {"maximum": 9}, {"type": "number", "maximum": 5}]})
    assert sl.adapt(tightest, "openai").schema["properties"]["a"] == INTEGER | {"maximum": 5}


def test_one_of_is_only_called_enforced_when_its_branches_cannot_overlap():
    tagged = {"oneOf": [closed(kind={"const": name}, size=INTEGER) for name in "ab"]}
    assert ("/properties/a/oneOf", "kept in another form") in kinds(sl.adapt(closed(a=tagged), "gemini"))
    loose = {"oneOf": [INTEGER, {"type": "number"}]}
    assert ("/properties/a/oneOf", "checked only by you") in kinds(sl.adapt(closed(a=loose), "gemini"))


@pytest.mark.parametrize("member", [STRING, NULLABLE, NULLABLE | {"default": None}, {"type": ["string", "integer"]}])
def test_anthropics_two_budgets_are_both_spent_and_neither_is_broken(member):
    optional = {f"o{n}": member for n in range(9)}
    groups = {f"g{n}": closed(optional, optional=optional) for n in range(5)}
    schema = closed(groups | {f"u{n}": NULLABLE for n in range(10)})
    least = {f"u{n}": None for n in range(10)}
    fillings = [dict.fromkeys(optional, "x")] + [{}] * ("default" not in member)
    wire = assert_round_trip(schema, "anthropic", *(least | dict.fromkeys(groups, each) for each in fillings))
    assert usage_of(load(wire.schema), TARGETS["anthropic"])[1].used == 16
    assert all(wire.schema["properties"][name] == NULLABLE for name in least)


def test_openais_limits_are_met_by_hoisting_and_by_describing():
    schema, value = STRING | {"enum": [f"v{n}" for n in range(1_200)]}, "v1100"
    for _ in range(15):
        schema, value = closed(a=schema), {"a": value}
    assert "v1100" in json.dumps(assert_round_trip(schema, "openai", value).schema)


@ALL_TARGETS
def test_references_that_double_at_each_level_stay_small(target):
    wire = assert_round_trip(
        doubling(60, lambda a, b: closed(a=a, b=b, optional="ab")), target, {"top": {"a": {"b": {}}}}
    )
    assert wire.size < (150_000 if target == "gemini-openapi" else 30_000)


@ALL_TARGETS
def test_a_long_chain_of_definitions_needs_no_deep_recursion(target):
    assert_round_trip(doubling(1_500, lambda a, _: closed(next=a, optional=["next"])), target, {"top": {"next": {}}})


def test_tools_get_legal_names_and_a_tool_with_no_arguments_stays_empty():
    wire = assert_round_trip(closed({"a[]": STRING, "a__": STRING}), "anthropic", {"a[]": "1", "a__": "2"}, tool=True)
    assert list(wire.schema["properties"]) == ["a___2", "a__"]
    assert sl.adapt({"type": "object", "properties": {}}, "openai", tool=True).schema == closed()


@pytest.mark.parametrize(
    ("member", "sent", "pointer"),
    [
        (mapping(INTEGER), [{"key": "k", "value": 1}, {"key": "k", "value": 2}], "/a/1/key"),
        (mapping(INTEGER), [{"key": "k"}], "/a/0"),
        (mapping(INTEGER), {"k": 1}, "/a"),
        ({}, "{broken", "/a"),
        ({}, '{"k": 1, "k": 2}', "/a"),
        ({}, 5, "/a"),
        ({"type": "object"}, "[]", "/a"),
        (TUPLE | {"minItems": 0}, {"item_1": None, "item_2": 1}, "/a/item_1"),
        (TUPLE, {"item_1": "x", "other": 1}, "/a"),
        (closed(b=NULLABLE, optional="b"), {"b": ["x", "y"]}, "/a/b"),
        (closed(b=STRING) | mapping(STRING), {"b": "", "other_keys": [{"key": "b", "value": ""}]}, "/a/other_keys"),
        ({"enum": ['"']}, "x", "/a"),
        ({"anyOf": [mapping(INTEGER), NULL]}, 5, "/a"),
    ],
)
def test_a_wire_value_with_no_meaning_is_an_error_with_a_pointer(member, sent, pointer):
    with pytest.raises(sl.InputError) as caught:
        sl.adapt(closed(a=member), "openai").restore({"a": sent})
    assert caught.value.pointer == pointer


def test_restore_neither_clamps_nor_drops():
    wire = sl.adapt(closed(a=INTEGER | {"maximum": 5}, b=STRING, optional="b"), "openai")
    assert wire.restore({"a": 9, "b": None, "extra": 1}) == {"a": 9, "extra": 1}


@pytest.mark.parametrize(
    ("value", "pointer"),
    [
        ({"m": {"k": "x"}}, "/m/k"),
        ({"m": {}, "z": 1}, "/z"),
        ({}, ""),
        ({"m": {}, "t": [1]}, "/t/0"),
        ({"m": {}, "t": None}, "/t"),
    ],
)
def test_encode_refuses_a_value_that_does_not_fit(value, pointer):
    with pytest.raises(sl.InputError) as caught:
        sl.adapt(closed(m=mapping(INTEGER), t=TUPLE, optional="t"), "openai").encode(value)
    assert caught.value.pointer == pointer


@pytest.mark.parametrize(
    ("schema", "pointer"),
    [
        (False, ""),
        (closed(a=closed(b=INTEGER | {"minimum": 2, "maximum": 1})), "/properties/a/properties/b"),
        (closed(a={"allOf": [STRING, INTEGER]}), "/properties/a"),
        (closed({f"p{n}": STRING for n in range(5_001)}), ""),
    ],
)
def test_where_no_honest_adaptation_exists_the_place_and_remedy_are_given(schema, pointer):
    with pytest.raises(sl.CannotAdapt) as caught:
        sl.adapt(schema, "openai")
    assert (caught.value.pointer, bool(caught.value.remedy)) == (pointer, True)


@pytest.mark.parametrize(
    ("member", "value"), [(NULLABLE, None), (TUPLE, ["x", 1]), ({}, 5), (closed(b=STRING) | mapping(STRING), {"b": ""})]
)
def test_keep_shape_sends_values_as_they_are_and_states_each_loss(member, value):
    wire = assert_round_trip(closed(a=member, optional="a"), "openai", {"a": value}, keep_shape=True)
    assert wire.encode({"a": value}) == {"a": value}
    assert any(change.kind == "lost" and change.pointer.startswith("/properties/a") for change in wire.changes)


@pytest.mark.parametrize("schema", [closed(a=mapping(STRING)), closed(a={"type": "object"}), array(STRING), TREE])
def test_keep_shape_refuses_what_it_could_only_empty(schema):
    with pytest.raises(sl.CannotAdapt, match="keep_shape"):
        sl.adapt(schema, "anthropic", keep_shape=True)


def test_shared_definitions_keep_their_names_and_descriptions():
    schema = closed(a=ref("Pet") | {"description": "Mine."}, b=ref("Pet")) | {"$defs": {"Pet": closed(name=STRING)}}
    assert sl.adapt(schema, "openai").schema["properties"] == {
        "a": {"description": "Mine.", "anyOf": [ref("Pet")]},
        "b": ref("Pet"),
    }


def adapted(schema, target, tool):
    try:
        return sl.adapt(schema, target, tool)
    except sl.CannotAdapt:
        return assume(False)


@example({"oneOf": [{"const": 0}, {"anyOf": [{"const": 0}, STRING]}, {"const": 1}]}, "gemini", False)
@given(SCHEMAS, st.sampled_from(list(TARGETS)), st.booleans())
def test_an_adapted_schema_checks_clean_and_adapts_to_itself(schema, target, tool):
    wire = adapted(schema, target, tool)
    assert [each for each in sl.check(wire.schema, target, tool, advice=False) if each.severity == "error"] == []
    assert sl.adapt(wire.schema, target, tool).schema == wire.schema


@given(SCHEMAS, st.sampled_from(list(TARGETS)), st.data())
def test_encode_then_restore_is_the_identity(schema, target, data):
    value = value_for(data.draw, schema, schema)
    assume(Draft202012Validator(schema).is_valid(value))
    assert_round_trip(schema, target, value)


@given(SCHEMAS, st.sampled_from(list(TARGETS)), st.data())
def test_every_wire_value_restores_or_gives_a_located_error(schema, target, data):
    wire = adapted(schema, target, False)
    standard = load(wire.schema).standard
    sent = value_for(data.draw, standard, standard)
    assume(Draft202012Validator(standard).is_valid(sent))
    try:
        outcome = wire.restore(sent)
    except sl.InputError as error:
        outcome = error
    if isinstance(outcome, sl.InputError):
        assert outcome.pointer is not None
        assert "branch" not in outcome.reason
    elif Draft202012Validator(schema).is_valid(json.loads(sl.to_json(outcome))):
        assert identity(wire.restore(wire.encode(outcome))) == identity(outcome)


def test_gemini_still_enforces_a_schema_that_has_no_type():
    wire = sl.adapt(closed(a={"properties": {"b": INTEGER}, "required": ["b"]}), "gemini")
    assert [Draft202012Validator(wire.schema).is_valid({"a": each}) for each in ({"b": 1}, 5, {"b": ""})] == [
        True,
        True,
        False,
    ]


def test_a_property_that_no_value_fits_is_listed_as_lost():
    assert kinds(sl.adapt(closed(a=INTEGER | {"minimum": 5, "maximum": 1}, optional="a"), "anthropic")) == {
        ("/properties/a", "lost")
    }


def test_a_value_takes_the_branch_whose_unenforced_bounds_it_meets():
    assert sl.adapt(closed(a={"anyOf": [STRING | {"format": "date"}, {}]}), "openai").encode({"a": "x"}) == {
        "a": {"as_json": '"x"'}
    }
    short = closed(x=NULLABLE | {"default": None}, k=STRING | {"maxLength": 1}, optional="xk")
    assert_round_trip(closed(a={"anyOf": [short, closed(k=STRING)]}), "openai-ft", {"a": {"k": "long"}})


def test_with_keep_shape_one_branch_that_fails_does_not_stop_the_others():
    schema = closed(a={"anyOf": [array(closed(x=INTEGER, optional="x")), array(STRING)]})
    assert_round_trip(schema, "openai", {"a": ["x"]}, {"a": [{}]}, keep_shape=True)


def test_keep_shape_sees_recursion_through_a_tuple():
    with pytest.raises(sl.CannotAdapt, match="recursion"):
        sl.adapt(
            closed(a=ref("d")) | {"$defs": {"d": array(False, prefixItems=[STRING, ref("d")])}},
            "anthropic",
            keep_shape=True,
        )


def test_nested_unions_encode_without_trying_every_path():
    branches = [closed(left=ref("e"), op={"const": op}) for op in ("add", "mul")]
    wire, value = sl.adapt(ref("e") | {"$defs": {"e": {"anyOf": [*branches, INTEGER]}}}, "openai"), 1
    for _ in range(60):
        value = {"left": value, "op": "mul"}
    assert wire.restore(wire.encode(value)) == value


@pytest.mark.parametrize(
    "shared",
    [{"enum": [f"v{n}" for n in range(2_000)]}, {"enum": list(range(2_000))}, STRING | {"description": "x" * 20_000}],
)
def test_copies_of_a_large_definition_are_bounded(shared):
    schema = closed({f"p{n}": ref("d") for n in range(500)}) | {"$defs": {"d": shared}}
    value = dict.fromkeys(schema["properties"], shared.get("enum", ["x"])[0])
    assert assert_round_trip(schema, "gemini-openapi", value).size < 300_000


def test_a_constant_that_no_float_holds_is_adapted_and_checked():
    schema = {"type": "object", "properties": {"n": {"const": Decimal("1e999")}}}
    assert "1e+999" in sl.to_json(sl.adapt(schema, "openai").schema)


def test_a_record_that_requires_all_of_its_keys_is_a_plain_object():
    record = mapping(INTEGER, propertyNames={"type": "string", "enum": ["x", "y"]}, required=["x", "y"])
    wire = sl.adapt(record, "openai")
    assert (wire.schema, wire.needs_restore) == (closed(x=INTEGER, y=INTEGER), False)
