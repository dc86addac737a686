import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import strictlab as sl
from tests.builders import INTEGER, NULL, NUMBER, STRING, array, closed, doubling, mapping, ref
from tests.strategies import SCHEMAS, value_for

YES, NO = "compatible", "breaking"
A = "/properties/a"


def field(schema):
    return closed(a=schema)


def tree(leaf):
    return field(ref("t")) | {"$defs": {"t": closed(leaf=leaf, more=array(ref("t")))}}


def tagged(*branches):
    return {"oneOf": [closed(kind={"const": kind}, size=size) for kind, size in branches]}


def assert_proved(result, old, new):
    for answer, evidence, source, judge in (
        (result.backward, result.backward_evidence, old, new),
        (result.forward, result.forward_evidence, new, old),
    ):
        if answer == NO:
            assert Draft202012Validator(source).is_valid(evidence.witness)
            assert not Draft202012Validator(judge).is_valid(evidence.witness)


@pytest.mark.parametrize(
    ("old", "new", "backward", "forward", "kind", "pointer"),
    [
        (closed(), closed(a=STRING, optional="a"), YES, NO, "field added", A),
        (closed(), field(STRING), NO, NO, "field added", A),
        ({"properties": {"b": STRING}}, {"properties": {"a": STRING, "b": STRING}}, NO, YES, "field added", A),
        (field(STRING), closed(b=STRING), NO, NO, "field removed", A),
        (closed(a=STRING, optional="a"), field(STRING), NO, YES, "made required", A),
        (field({"enum": ["x"]}), field({"enum": ["x", "y"]}), YES, NO, "enum widened", f"{A}/enum"),
        (field(STRING), field({"enum": ["x"]}), NO, YES, "type narrowed", A),
        (field(NUMBER | {"maximum": 500}), field(NUMBER | {"maximum": 200}), NO, YES, "range narrowed", f"{A}/maximum"),
        (field(STRING | {"minLength": 3}), field(STRING), YES, NO, "range widened", f"{A}/minLength"),
        (
            field(STRING | {"pattern": "^a+$"}),
            field(STRING | {"pattern": "^b+$"}),
            NO,
            NO,
            "pattern changed",
            f"{A}/pattern",
        ),
        (field(array(INTEGER)), field(array(INTEGER, uniqueItems=True)), NO, YES, "range narrowed", f"{A}/uniqueItems"),
        (field(INTEGER), field(NUMBER), YES, NO, "type widened", A),
        (field(STRING), field({"anyOf": [STRING, NULL]}), YES, NO, "type widened", A),
        (field(STRING), field(STRING) | {"additionalProperties": True}, YES, NO, "object opened", ""),
        (field(mapping(INTEGER)), field(mapping(STRING)), NO, NO, "type narrowed", f"{A}/additionalProperties"),
        (mapping(INTEGER), mapping(INTEGER, maxProperties=2), NO, YES, "range narrowed", "/maxProperties"),
        (
            array(False, prefixItems=[STRING]),
            array(False, prefixItems=[STRING, INTEGER]),
            YES,
            NO,
            "items added",
            "/prefixItems/1",
        ),
        (tree(INTEGER), tree(NUMBER), YES, NO, "type widened", "/$defs/t/properties/leaf"),
        (
            tagged(("x", INTEGER), ("y", INTEGER)),
            tagged(("y", NUMBER), ("x", INTEGER)),
            YES,
            NO,
            "type widened",
            "/oneOf/0/properties/size",
        ),
        (INTEGER, INTEGER | {"not": {"const": 77}}, NO, YES, "condition changed", "/not"),
        (field({"description": "in yuan"}), field({"description": "in cents"}), YES, YES, "description changed", A),
        (closed(a=STRING, b=STRING), closed(b=STRING, a=STRING), YES, YES, "keys reordered", ""),
        (False, STRING, YES, NO, "other", ""),
    ],
)
def test_each_kind_of_change_in_both_directions(old, new, backward, forward, kind, pointer):
    result, reverse = sl.compare(old, new), sl.compare(new, old)
    assert (result.backward, result.forward) == (backward, forward) == (reverse.forward, reverse.backward)
    assert (kind, pointer) in [(each.kind, each.pointer) for each in result.changes]
    assert_proved(result, old, new)


def test_a_witness_is_small_and_at_the_edge():
    old, new = (closed(a=INTEGER | {"maximum": most}, note=STRING, optional=["note"]) for most in (500, 200))
    assert sl.compare(old, new).backward_evidence.witness == {"a": 201}


def test_moving_a_schema_into_a_definition_changes_nothing():
    result = sl.compare(field(STRING), field(ref("s")) | {"$defs": {"s": STRING}})
    assert (result.changes, result.backward, result.forward) == ((), YES, YES)


def test_what_cannot_be_shown_is_unknown_and_named():
    result = sl.compare(STRING | {"pattern": r"^(a+)\1$"}, STRING | {"pattern": r"^(aa)+$"})
    assert result.backward == "unknown"
    assert "pattern" in result.backward_evidence.reason


@pytest.mark.parametrize(
    ("old", "new", "steps"),
    [
        (INTEGER, INTEGER, ["Ship"]),
        (INTEGER, NUMBER, ["Expand", "Switch"]),
        (NUMBER, INTEGER, ["Switch", "Contract"]),
        (STRING, INTEGER, ["Expand", "Switch", "Contract"]),
    ],
)
def test_the_order_in_which_to_ship(old, new, steps):
    assert [step.split()[0].rstrip(":") for step in sl.compare(old, new).plan] == steps


@given(SCHEMAS, SCHEMAS, st.booleans(), st.data())
def test_compatible_is_never_said_of_a_change_that_breaks(old, other, widen, data):
    new = {"anyOf": [old, other]} if widen else other
    result = sl.compare(old, new)
    assert_proved(result, old, new)
    for answer, source, judge in ((result.backward, old, new), (result.forward, new, old)):
        for _ in range(5 if answer == YES else 0):
            value = value_for(data.draw, source, source)
            assert Draft202012Validator(judge).is_valid(value) or not Draft202012Validator(source).is_valid(value)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            *({"anyOf": [INTEGER | {"description": unit}, NULL]} for unit in ("yuan", "cents")),
            {("description changed", "wording")},
        ),
        ({"minimum": 1}, {}, {("type widened", "widens")}),
        ({}, {"type": ["string", "null"]}, {("type narrowed", "narrows")}),
        (mapping(STRING), mapping(STRING, properties={"a": INTEGER}), {("field added", "widens and narrows")}),
        ({"anyOf": [INTEGER, NUMBER]}, {"oneOf": [INTEGER, NUMBER]}, {("union changed", "narrows")}),
    ],
)
def test_each_change_has_the_right_effect(old, new, expected):
    assert {(each.kind, each.effect) for each in sl.compare(old, new).changes} == expected


def test_a_change_too_deep_for_any_output_is_listed_and_not_called_compatible():
    old = doubling(900, lambda a, _: closed(n=a, optional="n"))
    result = sl.compare(old, old | {"$defs": old["$defs"] | {"d900": STRING}})
    assert (result.backward, result.changes[0].pointer) == ("unknown", "/$defs/d899/properties/n")
