import json
import random
import tracemalloc
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import (
    AfterValidator,
    AliasPath,
    Field,
    FiniteFloat,
    NaiveDatetime,
    StrictInt,
    StringConstraints,
    WithJsonSchema,
    create_model,
)

import strictlab as sl
from strictlab import limits
from strictlab.cli import main
from strictlab.logs.batch import LogOptions
from strictlab.schema.document import load
from strictlab.schema.drafts import Draft
from strictlab.ui.panels import versions as panel
from strictlab.versions import direction, proving
from strictlab.versions.cost import proof_cost
from strictlab.versions.meaning import Alterations
from strictlab.views.source import Source
from strictlab.views.versions import versions_view
from tests.app_testing import opened, paste, text_of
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
    assert (result.backward, result.changes[0].pointer) == ("unknown", "/$defs/d900")


def tool(name, most=9, **more):
    return {"name": name, "input_schema": closed(n=INTEGER | {"maximum": most}), **more}


def chat_request(tools):
    functions = [{"name": each["name"], "parameters": each["input_schema"]} for each in tools]
    return {"model": "m", "tools": [{"type": "function", "function": each} for each in functions]}


def openapi(tools, **more):
    return {"openapi": "3.1.0", "components": {"schemas": {t["name"]: t["input_schema"] for t in tools}}, **more}


FORMS = [list, chat_request, openapi]


@pytest.fixture
def diff(tmp_path, capsys):
    def call(old, new, *flags):
        for name, value in (("old", old), ("new", new)):
            (tmp_path / name).write_text(json.dumps(value))
        status = main(["diff", str(tmp_path / "old"), str(tmp_path / "new"), *flags])
        out = capsys.readouterr().out
        return status, json.loads(out) if "--json" in flags else out

    return call


def statuses(result):
    return {member["name"]: member["status"] for member in result["members"]}


@pytest.mark.parametrize("form", FORMS)
def test_members_are_paired_by_name_and_all_compared(diff, form):
    old, new = form([tool("a", 5), tool("b")]), form([tool("b", 1), tool("a", 5)])
    status, result = diff(old, new, "--json")
    assert (status, result["backward"], result["forward"]) == (1, NO, YES)
    assert statuses(result) == {"a": "unchanged", "b": "changed"}
    assert result["members"][1]["comparison"]["backward_evidence"]["witness"] == {"n": 2}
    assert "b: changed.\n    range narrowed: /properties/n/maximum" in diff(old, new)[1]
    assert [diff(old, new, "--name", name)[0] for name in "abc"] == [0, 1, 2]
    assert diff(old, form([tool("b"), tool("a", 5)])) == (0, f"2 of 2 unchanged.\nbackward: {YES}\nforward: {YES}\n")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("flags", [(), ("--name", "b")])
def test_added_and_removed_members_count_in_the_verdict(diff, form, flags):
    few, more = form([tool("a")]), form([tool("b"), tool("a")])
    for old, new, expected in ((few, more, ("added", YES, NO)), (more, few, ("removed", NO, YES))):
        status, result = diff(old, new, "--json", *flags)
        assert (status, statuses(result)["b"], result["backward"], result["forward"]) == (1, *expected)
    assert diff(few, more, "--require", "backward", *flags)[0] == 0


def test_a_renamed_tool_breaks_but_a_renamed_format_does_not(diff):
    assert statuses(diff(tool("a"), tool("b"), "--json")[1]) == {"a": "removed", "b": "added"}
    status, result = diff(*({"name": name, "schema": closed()} for name in "ab"), "--json")
    assert (status, [each["kind"] for each in result["changes"]]) == (0, ["format name changed"])


@pytest.mark.parametrize(
    ("extra", "words"),
    [(tool("b"), "2 schemas of this name"), ({"name": "c", "input_schema": {"type": "strng"}}, "cannot be read")],
)
def test_a_duplicate_or_broken_member_is_named_and_never_passes(diff, extra, words):
    sound = [tool("a"), tool("b")]
    for old, new in ((sound, [*sound, extra]), ([*sound, extra], sound), ([*sound, extra], [*sound, extra])):
        status, result = diff(old, new, "--json", "--require", "backward")
        member = result["members"][-1]
        assert (status, result["backward"], result["forward"]) == (2, "unknown", "unknown")
        assert (member["name"], member["status"], words in member["reason"]) == (extra["name"], "unreadable", True)


@pytest.mark.parametrize("make", [tool, lambda name, **more: {"name": name, **more}])
def test_a_tools_description_is_listed_as_wording(diff, make):
    status, result = diff(*([tool("a"), make("b", description=unit)] for unit in ("yuan", "cents")), "--json")
    [found] = result["members"][1]["comparison"]["changes"]
    assert (status, found["kind"], found["effect"]) == (0, "tool description changed", "wording")


@pytest.mark.parametrize(
    ("make", "place"),
    [
        (lambda schema: openapi([tool("a")], paths={"/x": {"get": {"parameters": [{"schema": schema}]}}}), "/paths"),
        (lambda schema: [tool("a", outputSchema=schema), tool("b")], "/a/outputSchema"),
        (lambda schema: {"tools": [tool("a"), {"type": "hosted", "name": "b", "settings": schema}]}, "/tools/b"),
    ],
)
def test_a_change_outside_the_named_schemas_is_no_all_clear(diff, make, place):
    status, result = diff(make(STRING), make(INTEGER), "--json")
    assert (status, result["backward"], statuses(result)[place]) == (1, "unknown", "not compared")
    assert diff(make(STRING), make(STRING | {"description": "Reworded."}))[0] == 0


def test_two_lone_schemas_are_reported_as_one_comparison(diff):
    result = diff(INTEGER | {"title": "A"}, NUMBER | {"title": "B"}, "--json")[1]
    assert list(result) == [
        "changes",
        "backward",
        "forward",
        "backward_evidence",
        "forward_evidence",
        "plan",
        "warnings",
    ]


def test_a_lone_schema_is_compared_with_the_member_that_is_named(diff):
    old, new = [tool("a", 1), tool("b")], tool("b")["input_schema"]
    assert [diff(old, new, *flags)[0] for flags in ((), ("--name", "a"), ("--name", "b"))] == [2, 1, 0]
    assert diff(old, new | {"title": "b"})[0] == 0


def view_of(old, new, position=0, log="", as_tool=False):
    source = Source(json.dumps(old), position, as_tool)
    return versions_view(source, json.dumps(new), ("anthropic",), "", log, LogOptions())


def test_the_log_is_replayed_under_the_member_of_the_same_name():
    old, log = [tool("a", 1), tool("b")], '{"n": 5}\n{"n": 0}'
    assert view_of(old, old[::-1], 1, log).moved_rows == []
    for new in ([tool("b", 2), tool("a")], tool("b", 2)["input_schema"]):
        assert [row[:3] for row in view_of(old, new, 1, log).moved_rows] == [(1, "pass", "field error at schema")]
    assert "named b" in view_of(old, [tool("a"), tool("c")], 1, log).replay_fault


def test_findings_concern_the_member_of_the_same_name_and_treat_it_as_a_tool():
    spaced = closed({"a b": STRING})
    old, new = [tool("a"), {"name": "b", "input_schema": closed()}], [{"name": "b", "input_schema": spaced}, tool("a")]
    assert [(verb, name, each.rule) for verb, name, each in view_of(old, new).findings] == [
        ("added", "b", "bad-tool-parameter-name")
    ]
    assert [len(view_of(closed(), spaced, as_tool=flag).findings) for flag in (False, True)] == [0, 1]


def test_the_page_says_that_nothing_has_changed_only_when_nothing_has():
    app = opened("versions")

    def page(old, new):
        paste(app, "schema", json.dumps(old))
        return text_of(paste(app, "next_schema", json.dumps(new)))

    old = [tool("a"), tool("b")]
    text = page(old, [tool("c"), tool("b", 1), tool("a")])
    assert all(words in text for words in ("breaks stored outputs", "1 of 3 unchanged", "c added", '{"n":2}'))
    assert "None of the 2 schemas has changed" in page(old, old[::-1])
    assert "may break" in page(old, [*old, tool("a")])
    assert "Nothing has changed" in page(INTEGER, INTEGER)
    assert "breaks nobody" in page(INTEGER, INTEGER | {"deprecated": True})


def has(name, schema=STRING):
    return {"properties": {name: schema}, "required": [name]}


def choices(count):
    return {"allOf": [{"anyOf": [has(f"a{n}"), has(f"b{n}")]} for n in range(count)]}


def ring(length, make):
    definitions = {f"d{n}": make(ref(f"d{(n + 1) % length}"), n) for n in range(length)}
    return ref("d0") | {"$defs": definitions}


def nested_one_of(depth):
    return {"oneOf": [has("a", nested_one_of(depth - 1)), has("b")]} if depth else INTEGER


@pytest.mark.parametrize(
    "make",
    [
        choices,
        nested_one_of,
        lambda count: {"allOf": [{"if": has(f"a{n}"), "then": has(f"b{n}")} for n in range(count)]},
        lambda count: {"allOf": [{"not": {"required": [f"a{n}", f"b{n}"]}} for n in range(count)]},
        lambda count: {"allOf": [has("inner", each) for each in choices(count)["allOf"]]},
        lambda count: {"dependentRequired": {f"a{n}": [f"b{n}"] for n in range(count)}},
    ],
)
def test_choices_that_multiply_never_reach_the_prover(make, monkeypatch):
    assert proof_cost(load(make(3))) < limits.PROOF_COST.maximum
    monkeypatch.delattr(direction, "canonical_form")
    monkeypatch.delattr(proving, "canonical_form")
    old, new = make(20), make(19)
    result = sl.compare(old, new)
    for answer, evidence in ((result.backward, result.backward_evidence), (result.forward, result.forward_evidence)):
        assert answer == NO or limits.PROOF_COST.breach in evidence.reason
    reworded = sl.compare(old, old | {"description": "Reworded."})
    assert (reworded.backward, reworded.forward) == (YES, YES)


@pytest.mark.parametrize(
    "make",
    [
        lambda extra: array(STRING | {"minLength": 100_000 + extra}, minItems=1_500),
        lambda extra: mapping(STRING | {"minLength": 100_000}, minProperties=1_500 + extra),
        lambda extra: array({"const": "x" * 10_000}, minItems=1_500 + extra),
    ],
)
def test_no_huge_witness_is_made(make):
    tracemalloc.start()
    result = sl.compare(make(0), make(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.backward, result.forward, peak < 10 * limits.MB) == ("unknown", YES, True)


def test_a_schema_that_would_take_exponential_work_to_validate_is_refused():
    def doubled(last):
        return ring(40, lambda onward, n: {"properties": {"n": {"allOf": [onward, onward]}, "v": last[n == 39]}})

    with pytest.raises(sl.InputError, match="subschemas"):
        sl.compare(doubled([INTEGER, NUMBER]), doubled([INTEGER, INTEGER]))


def test_a_bound_of_any_size_can_be_compared():
    old, new = (INTEGER | {"maximum": Decimal(most)} for most in ("1e9999999", "5"))
    assert sl.compare(old, new).backward_evidence.witness == 6


def test_new_words_on_a_recursive_reference_are_listed_once():
    result = sl.compare(*({"properties": {"parent": {"$ref": "#", "description": words}}} for words in "ab"))
    assert (result.backward, result.forward) == (YES, YES)
    assert [(each.kind, each.path) for each in result.changes] == [("description changed", "/parent")]


def test_a_list_of_changes_that_is_cut_short_says_so():
    old = ring(101, lambda onward, _: closed(n=onward, v=INTEGER, optional="n"))
    new = ring(103, lambda onward, _: closed(n=onward, v=NUMBER, optional="n"))
    result = sl.compare(old, new)
    assert (result.forward, len(result.changes) < 1_000) == (NO, True)
    assert "more may differ" in result.changes[-1].message


@pytest.mark.parametrize("keyword", ["not", "contains"])
def test_a_condition_changes_with_what_it_refers_to(keyword):
    old, new = (field({keyword: ref("x")}) | {"$defs": {"x": {"const": n}}} for n in (1, 2))
    result = sl.compare(old, new)
    assert YES not in (result.backward, result.forward)
    assert {(each.kind, each.pointer) for each in result.changes} == {("condition changed", f"{A}/{keyword}")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (STRING, STRING | {"format": "uuid"}),
        (STRING | {"$schema": Draft.V7.uri}, STRING | {"$schema": Draft.V7.uri, "format": "uuid"}),
        tuple({"$schema": draft.uri, "prefixItems": [STRING]} for draft in (Draft.V7, Draft.V2020)),
        ({"const": 1}, {"const": True}),
        (closed(description=STRING), closed(description=INTEGER)),
        tuple({"$ref": "#/default", "default": target} for target in (True, False)),
        tuple({"$ref": "#/default", "default": target} for target in (NUMBER, INTEGER)),
    ],
)
def test_a_break_that_looks_like_wording_is_found(old, new):
    assert sl.compare(old, new).backward == NO


def test_a_default_of_another_type_is_a_change():
    assert [each.kind for each in sl.compare({"default": 1}, {"default": True}).changes] == ["default changed"]


def model(annotation, name="n"):
    return create_model("Model", **{name: (annotation, ...)})


def at_most_five(number):
    if number > 5:
        raise ValueError("too large")
    return number


@pytest.mark.parametrize("name", ["n", "metadata", "type"])
@pytest.mark.parametrize(
    ("old", "new", "unseen"),
    [
        (int, Annotated[int, AfterValidator(at_most_five)], "a validator"),
        (int, Annotated[int, Field(le=5), WithJsonSchema(INTEGER)], "a schema written by hand"),
        (int, StrictInt, "strict"),
        (date, Annotated[date, Field(gt=date(2027, 1, 1))], "date"),
        (dict[str, int], dict[float, int], "typed keys"),
        (float, FiniteFloat, "allow_inf_nan=False"),
        (str, Annotated[str, StringConstraints(ascii_only=True)], "ascii_only"),
        (int, Annotated[int, Field(validation_alias=AliasPath("a", "b"))], "an alias with a path or a choice"),
    ],
)
def test_a_check_that_the_schema_does_not_show_is_never_called_compatible(old, new, unseen, name):
    old, new = model(old, name), model(new, name)
    result = sl.compare(old, new)
    assert (result.backward, result.forward) == ("unknown", YES)
    assert result.backward_evidence.reason.endswith(f": {unseen}.")
    assert [each.kind for each in result.changes] == ["other"]
    assert sl.compare(new, new).backward == YES


def test_the_class_is_the_judge_of_its_formats():
    assert sl.compare(model(str), model(datetime)).backward == NO
    assert sl.compare(model(datetime), model(NaiveDatetime)).backward == NO
    assert sl.compare(model(NaiveDatetime), model(datetime)).backward != NO
    result = sl.compare(model(datetime), model(datetime).model_json_schema())
    assert (result.backward, result.forward) == ("unknown", YES)


def test_a_tag_that_only_the_class_requires_is_never_called_compatible():
    cat, dog = (create_model(name, kind=(Literal[name], name)) for name in ("cat", "dog"))
    tagged = model(Annotated[cat | dog, Field(discriminator="kind")])
    assert "tag with a default" in sl.compare(tagged.model_json_schema(), tagged).backward_evidence.reason


def pets(last):
    names = {f"kind{number}": "#/$defs/cat" for number in range(9)} | {last: "#/$defs/cat"}
    union = {"oneOf": [ref("cat"), NULL], "discriminator": {"propertyName": "k", "mapping": names}}
    return field(union) | {"$defs": {"cat": closed(k=STRING)}}


@pytest.mark.parametrize(
    ("old", "new", "keyword", "said"),
    [
        (pets("cat"), pets("kitty"), "discriminator", '{"mapping":{"kitty":'),
        (field(INTEGER | {"format": "int64"}), field(INTEGER | {"format": "int32"}), "format", '"int64" to "int32"'),
        (field(INTEGER | {"readOnly": True}), field(INTEGER), "readOnly", "true to nothing"),
        (field(INTEGER), field(INTEGER | {"maximun": 5}), "maximun", "nothing to 5"),
        (field(STRING), field(STRING | {"maximum": 5}), "maximum", "nothing to 5"),
        (
            field(INTEGER | {"x-unit": "g"}),
            field(ref("n")) | {"$defs": {"n": INTEGER | {"x-unit": "kg"}}},
            "x-unit",
            "kg",
        ),
        ({"$defs": {"unused": {}}}, {"$defs": {"unused": {"deprecated": True}}}, "deprecated", "true"),
    ],
)
def test_a_change_to_what_is_not_validated_is_listed(old, new, keyword, said):
    result = sl.compare(old, new)
    [found] = result.changes
    assert (found.kind, found.effect, result.backward) == (f"{keyword} changed", "wording", YES)
    assert said in found.message


def test_diff_names_the_new_schemas_ignored_keywords(tmp_path, capsys):
    for name, schema in (("old", INTEGER), ("new", INTEGER | {"maximun": 5})):
        (tmp_path / name).write_text(json.dumps(field(schema)))
    main(["diff", str(tmp_path / "old"), str(tmp_path / "new")])
    assert "warning: The schema's /properties/a/maximun is not enforced" in capsys.readouterr().out


def test_a_class_that_no_contract_takes_can_still_be_compared():
    assert sl.compare(model(Iterable[int]), model(Iterable[str])).backward == NO


def test_the_page_names_the_new_schemas_ignored_keywords():
    result = versions_view(
        Source(json.dumps(INTEGER)), json.dumps(INTEGER | {"maximun": 5}), (), "", "", LogOptions()
    ).result
    assert "/maximun is not enforced" in panel._ignored(result)


def test_plain_classes_get_definite_answers():
    old, new = (model(list[model(Literal["a"] | date | number | None)]) for number in (int, float))
    result = sl.compare(old, new)
    assert (result.backward, result.forward) == (YES, NO)


def test_a_witness_is_a_value_that_the_class_accepts():
    old, new = model(Annotated[int, AfterValidator(at_most_five)]), model(Annotated[int, Field(le=9)])
    assert sl.compare(old, new).backward == "unknown"


KEYS = "abc"
ATOMS = [None, True, 0, 1, 2, 2.5, "", "a", "ab", "2027-01-02", "123e4567-e89b-42d3-a456-426614174000"]
PLAIN_KEYWORDS = [
    *({"type": name} for name in ("string", "integer", "number", "object", "array")),
    *({"format": name} for name in ("date", "uuid")),
    *({"$ref": target} for target in ("#", "#/definitions/d")),
    *({keyword: n} for keyword in ("minimum", "maxLength", "minItems", "maxProperties", "const") for n in (1, 2)),
    *({"required": [key]} for key in KEYS),
    *({keyword: {"a": ["b"]}} for keyword in ("dependencies", "dependentRequired")),
    {"pattern": "^a"},
    {"uniqueItems": True},
    {"description": "Words."},
]


def random_value(rng, depth=2):
    if not depth or rng.random() < 0.3:
        return rng.choice(ATOMS)
    members = {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randint(0, 3))}
    return rng.choice([members, list(members.values())])


def random_schema(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice(PLAIN_KEYWORDS) | rng.choice(PLAIN_KEYWORDS)
    first, second = random_schema(rng, depth - 1), random_schema(rng, depth - 1)
    holders = ("not", "items", "contains", "additionalProperties", "unevaluatedProperties")
    return rng.choice(
        [
            *({keyword: first} | second for keyword in holders),
            *({keyword: [first, second]} for keyword in ("allOf", "anyOf", "oneOf", "prefixItems")),
            *({keyword: {"a": first, "b": second}} for keyword in ("properties", "patternProperties")),
            {"if": first, "then": second},
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_value_contradicts_compatible_after_one_edit(seed):
    """Neighbouring versions are often compatible, and so test the claim far more often than unrelated ones."""
    rng, claims = random.Random(seed), 0
    values = [*ATOMS, *(random_value(rng) for _ in range(200))]

    def edits():
        draft, definition = rng.choice(list(Draft)), random_schema(rng, 1)
        return [random_schema(rng, 2), {"$schema": draft.uri}, {"definitions": {"d": definition}}]

    for _ in range(200):
        schema = {keyword: value for edit in edits() for keyword, value in edit.items()}
        try:
            old, new = load(schema), load(schema | rng.choice(edits()))
        except sl.InputError:
            continue
        result = sl.compare(old, new)
        for answer, source, judge in ((result.backward, old, new), (result.forward, new, old)):
            if answer == YES:
                claims += 1
                assert all(map(judge.validator.is_valid, filter(source.validator.is_valid, values))), schema
    assert claims > 100


@pytest.mark.parametrize("seed", range(3))
def test_no_value_contradicts_a_proof_by_members(seed):
    """Here no search for a witness comes first, which could hide a wrong proof."""
    rng, claims = random.Random(seed), 0
    values = [*ATOMS, *(random_value(rng, 3) for _ in range(300))]
    for _ in range(400):
        schema = random_schema(rng, 3) | {"$schema": rng.choice(list(Draft)).uri}
        schema["definitions"] = {"d": random_schema(rng, 2)}
        try:
            old, edited = load(schema), load(schema)
            rng.choice(list(edited.reach.edges)).keywords.update(random_schema(rng, 1))
            new = load(edited.standard)
        except sl.InputError:
            continue
        for source, judge in ((old, new), (new, old)):
            if proving.MemberProof(source, judge, Alterations(old, new)).holds():
                claims += 1
                assert all(map(judge.validator.is_valid, filter(source.validator.is_valid, values))), schema
    assert claims > 100


def wide(size, most):
    return closed({f"f{n}": STRING | {"maxLength": most if n == 3 else 9} for n in range(size)})


def defined(size, most):
    definitions = {f"d{n}": field(STRING | {"maxLength": most}) for n in range(size)}
    return closed({name: ref(name) for name in definitions}) | {"$defs": definitions}


@pytest.mark.parametrize("make", [wide, defined])
def test_the_prover_is_given_only_the_members_that_changed(make, monkeypatch):
    given, canonical_form = [], proving.canonical_form
    monkeypatch.delattr(direction, "canonical_form")
    monkeypatch.setattr(proving, "canonical_form", lambda *asked: given.append(asked[0]) or canonical_form(*asked))
    result = sl.compare(make(30, 9), make(30, 8))
    assert (result.backward, result.forward) == (NO, YES)
    assert given == [STRING | {"maxLength": 9}, STRING | {"maxLength": 8}]


def test_a_wide_object_that_cannot_be_split_is_unknown():
    old = wide(limits.PROOF_WIDTH.maximum + 1, 9)
    result = sl.compare(old, {"anyOf": [old, NULL]})
    assert (result.backward, limits.PROOF_WIDTH.breach in result.backward_evidence.reason) == ("unknown", True)
