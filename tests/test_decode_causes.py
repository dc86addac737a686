"""Every change that a mask makes has a step, and that step gives its true cause."""

import json
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import strictlab as sl
from strictlab.decoding.causes import PICKED, RESHAPED
from strictlab.decoding.grammar import Whitespace, grammar_for
from strictlab.decoding.lanes import run_lane
from strictlab.decoding.modes import Decoder
from strictlab.decoding.reasons import NARROWER
from strictlab.decoding.sampler import Sampling, sample
from strictlab.decoding.vocabulary import Vocabulary, embedded
from strictlab.schema.document import load
from strictlab.views.decode import prefix_view
from strictlab.views.source import Source
from strictlab.workshop import links
from strictlab.workshop.samples import from_query
from tests.app_testing import change, opened, paste, text_of
from tests.builders import INTEGER, NUMBER, STRING, array, closed, mapping

RATING = INTEGER | {"minimum": 1, "maximum": 5}
REVIEW = closed(rating=RATING, sentiment={"enum": ["good", "bad"]})
# A schema, a value that fits, a value with one fault, and the words for that fault.
FAULTS = [
    (RATING, 4, 9, "at most 5"),
    (RATING, 4, 42, "at most 5"),
    (RATING, 4, -2, "at least 1"),
    (RATING, 4, 2.5, "an integer"),
    (RATING, 4, "4", "an integer"),
    (RATING, 4, None, "an integer"),
    (INTEGER | {"minimum": 100}, 100, 7, "at least 100"),
    (INTEGER | {"multipleOf": 5}, 10, 12, "multiple of 5"),
    (NUMBER | {"maximum": 0.99}, 0.9, 1.5, "at most 0.99"),
    (NUMBER | {"exclusiveMinimum": 0}, 0.5, 0, "greater than 0"),
    ({"enum": ["good", "bad"]}, "bad", "Bad", 'one of "good", "bad"'),
    ({"enum": ["good", "bad"]}, "bad", "goodish", 'one of "good", "bad"'),
    ({"type": "boolean"}, True, "yes", "a boolean"),
    (STRING, "北京", 7, "a string"),
    (STRING | {"pattern": "^[a-z]+$"}, "ab", "a b", "pattern"),
    (STRING | {"format": "date"}, "2026-03-04", "2026/03/04", "format date"),
    (array(INTEGER, maxItems=2), [1], [1, 2, 3], "at most 2 items"),
    (array(INTEGER, minItems=1), [1], [], "at least 1 item"),
    (array(STRING | {"minLength": 2}, minItems=1), ["ab"], [], "at least 1 item"),
    (array(INTEGER), [1], 1, "an array"),
    (closed(x=INTEGER, y=INTEGER), {"x": 1, "y": 2}, {"x": 1}, 'must have the key "y"'),
    (closed(x=INTEGER, y=INTEGER), {"x": 1, "y": 2}, {"y": 2}, 'must have the key "x"'),
    (closed(x=INTEGER), {"x": 1}, {}, 'must have the key "x"'),
    (closed(x=INTEGER), {"x": 1}, {"x": 1, "extra": 2}, "takes only these keys"),
    (closed(x=INTEGER, y=STRING, optional="y"), {"x": 1}, {"x": 1, "extra": "2"}, "takes only these keys"),
]


def lane_of(schema, intent, target=None, whitespace="compact", **sampling):
    contract = sl.Contract(schema)
    wire = contract.adapted(target) if target else None
    decoder = Decoder(contract.document, wire=wire, whitespace=Whitespace(whitespace))
    return run_lane(contract, decoder, intent, Sampling(**sampling), {})


@st.composite
def one_fault(draw):
    """The faulty value, buried among valid ones."""
    schema, _, value, words = draw(st.sampled_from(FAULTS))
    pointer = ""
    for holder in draw(st.lists(st.sampled_from(["object", "array", "map", "union"]), max_size=3)):
        other_schema, other, *_ = draw(st.sampled_from(FAULTS))
        if holder == "array":
            schema, value, key = array(schema), [value], 0
        elif holder == "map":
            schema, value, key = mapping(schema), {"k": value}, "k"
        elif holder == "union":
            branches = [closed(kind={"const": "a"}, it=other_schema), closed(kind={"const": "b"}, it=schema)]
            schema, value, key = {"anyOf": branches}, {"kind": "b", "it": value}, "it"
        else:
            fields = dict(draw(st.permutations([("it", schema), ("other", other_schema)])))
            schema, value, key = closed(fields), {"it": value, "other": other}, "it"
        pointer = f"/{key}{pointer}"
    return schema, value, pointer, words


@given(one_fault(), st.sampled_from([None, "openai"]), st.sampled_from(Whitespace), st.sampled_from([None, 2]))
def test_one_known_fault_is_given_as_the_cause_of_every_change(case, target, whitespace, indent):
    schema, value, pointer, words = case
    lane = lane_of(schema, json.dumps(value, indent=indent), target, whitespace)
    assert lane.differences
    for each in lane.differences:
        assert each.pointer.startswith(pointer)
        assert words in each.cause
        assert lane.trace.steps[each.step].refusal == each.cause


def test_each_of_several_changes_has_its_own_cause():
    schema = closed(name=STRING, age=RATING, email=STRING, tags=array(STRING))
    found = lane_of(schema, '{"name": "Ann", "age": 9, "nickname": "A"}').differences
    words = {"/age": "at most 5", "/nickname": "only these keys", "/email": 'key "email"', "/tags": 'key "tags"'}
    assert {each.pointer: words[each.pointer] in each.cause for each in found} == dict.fromkeys(words, True)


def test_a_change_that_comes_from_the_vendors_shape_is_not_blamed_on_the_mask():
    [change] = lane_of(closed(a={"type": "object"}), '{"a": true}', "openai").differences
    assert (change.step, change.cause) == (None, RESHAPED)
    [change] = lane_of({"anyOf": [STRING, {"const": 0}]}, '[{"a": null}]', "gemini-openapi").differences
    assert change.cause


@pytest.mark.parametrize("intent", ['{"x": 2}', '{"y": 1}', "[3]"])
def test_a_change_inside_an_enums_value_is_blamed_on_the_enum(intent):
    found = lane_of({"enum": [{"x": 1}, [2]]}, intent).differences
    assert {each.cause for each in found} == {'The output must be one of {"x":1}, [2].'}


def test_a_forced_token_is_not_blamed_on_the_schema():
    [change] = lane_of(closed(a={"enum": ["yes", "no"]}), '{"a": "no"}', forced=embedded()(b'{"a":"y')).differences
    assert change.cause == PICKED


def test_whitespace_in_a_token_does_not_hide_the_cause_from_another_vocabulary():
    class Model:
        def __init__(self, *logits):
            self.logits = np.array(logits, float)

        def scores(self, tokens):
            return self.logits

    grammar = grammar_for(load(RATING), Whitespace.COMPACT)
    vocabulary = Vocabulary([b" 9", b" 4", b"4", b" ", b"9"])
    models = Model(3, 2, 1, 0, 0, 0), Model(2, 3, 1, 0, 0, 0)
    codes = [sample(model, vocabulary, grammar, Sampling(1)).steps[0].refusal_code for model in models]
    assert codes == ["value", "whitespace"]


DECIMALS = st.sampled_from([1, 2, 3]).flatmap(lambda places: st.decimals(-2, 2, places=places))


@given(st.lists(DECIMALS, min_size=3, max_size=3).map(sorted), st.sampled_from([None, "openai"]))
def test_a_number_in_range_keeps_its_value_or_the_grammar_is_called_narrower(numbers, target):
    low, number, high = numbers
    schema = closed(a=RATING, b=NUMBER | {"minimum": float(low), "maximum": float(high)})
    found = lane_of(schema, f'{{"a": 9, "b": {number}}}', target).differences
    assert all(NARROWER in each.cause for each in found if each.pointer == "/b")


@pytest.mark.parametrize(
    ("bounds", "intent", "text"),
    [
        ({"maximum": 0.99}, "0.9", "0.90"),
        ({"maximum": 0.99}, "0.90", "0.90"),
        ({"maximum": 0.99}, "0.5", "0.5"),
        ({"minimum": -0.99, "maximum": 0.999}, "-0.9", "-0.90"),
        ({"minimum": -0.99, "maximum": 0.999}, "0.99", "0.990"),
        ({"minimum": -0.99, "maximum": 0.999}, "-0.0", "0"),
    ],
)
def test_a_valid_number_is_spelt_as_the_engine_wants(bounds, intent, text):
    assert Decimal(intent) == Decimal(text)
    assert sl.decode(NUMBER | bounds, intent).text == text
    assert sl.decode(closed(a=NUMBER | bounds), f'Sure: {{"a": {intent}}}').text == f'{{"a":{text}}}'


def test_a_valid_value_with_no_spelling_is_not_blamed_on_the_schema():
    [change] = lane_of(closed(a=STRING | {"format": "email"}), json.dumps({"a": '"a b"@example.com'})).differences
    assert change.cause == NARROWER
    [change] = lane_of({"type": "object", "properties": {"a": INTEGER}}, '{"a": 1, "b": 2}', "anthropic").differences
    assert change.cause.startswith(NARROWER)


@pytest.mark.parametrize(
    ("schema", "text", "words"),
    [
        (REVIEW, '{"rating": 4}', 'must have the key "sentiment"'),
        (REVIEW, '{"rating" 4', "A colon must follow a key."),
        (REVIEW, '{"rating": 4 "', "A comma or } must follow"),
        (REVIEW, '{"rating": 4"', "A comma or } must follow"),
        (REVIEW, '{"rating": 4]', "A comma or } must follow"),
        (REVIEW, "{rating", "double quote"),
        (REVIEW, '{"rating": 44', "at most 5"),
        (REVIEW, '{"rating": 4, "sentiment": "bad",', "takes only these keys"),
        (array(INTEGER), "[1,]", "An item must follow a comma."),
        (array(NUMBER | {"maximum": 0.99}), "[0.9]", NARROWER),
        (array(INTEGER | {"minimum": 10}), "[1 ", "at least 10"),
    ],
)
def test_a_refused_prefix_gives_its_true_cause(schema, text, words):
    assert words in sl.check_prefix(schema, text).message


@pytest.mark.parametrize(
    ("text", "status", "schema_allows"),
    [
        ('{"rating": 9, "sentiment": "bad"}', "complete", False),
        ('{"rating": 4, "sentiment": "bad"}', "complete", True),
        ('{"rating": 9, "sen', "prefix", False),
        ('{"rating": 4, "sen', "prefix", None),
    ],
)
def test_a_vendors_grammar_does_not_speak_for_the_schema(text, status, schema_allows):
    check = prefix_view(Source(json.dumps(REVIEW)), "anthropic", text)
    assert (check.status, check.schema_allows) == (status, schema_allows)
    assert ("at most 5" in check.message) == (schema_allows is False)


def test_the_page_warns_of_a_complete_value_that_the_schema_refuses():
    app = change(paste(opened("decode"), "schema", json.dumps(REVIEW)), "selectbox", "decode_target", "anthropic")
    assert "Complete, but not valid" in text_of(paste(app, "prefix", '{"rating": 9, "sentiment": "bad"}'))


@pytest.mark.parametrize("step", ["1", "2"])
def test_the_lessons_on_choices_hold_for_any_other_word(step):
    app = opened("decode", sample="ticket", step=step)
    assert ("kept the value" in text_of(app)) == (step == "2")
    for word in ("unsure", "not sure", "maybe", "correct", "undoubtedly"):
        text = text_of(paste(app, "intent", json.dumps({"answer": word})))
        assert all(words in text for words in ("changed 1 field", "by spelling, not by meaning", "must be one of"))


def test_the_strip_opens_on_a_cause_and_shows_split_characters(tab, url):
    fields = {"schema": json.dumps(closed(city=STRING, a=RATING, b=RATING)), "rules": ""}
    workspace = from_query("ticket", "1").with_fields(fields | {"intent": '{"city": "龘", "a": 9, "b": "2"}'})
    page = tab(links.link_to(workspace, url))
    summary = page.locator(".player [aria-live]")
    expect(summary).to_contain_text("at most 5. /a was changed.")
    page.locator("button.to-step").last.click()
    expect(summary).to_contain_text("/b was changed.")
    expect(page.locator(".strip")).to_contain_text("龘(1/3)龘(2/3)龘(3/3)")


@pytest.mark.parametrize(("intent", "words"), [('{"a":1,"a":2}', "appears twice"), ('{"a":007}', "malformed")])
def test_a_text_with_no_clear_value_is_blamed_and_not_the_schema(intent, words):
    schema = closed(a=INTEGER)
    schema["properties"]["d"] = STRING | {"format": "date"}
    found = lane_of(schema, intent).differences
    assert {words in each.cause for each in found} == {True}


@pytest.mark.parametrize(
    ("text", "words"), [('{"a":4e1}', "no exponent"), ('{"a":007}', "leading zero"), ('{"a":1,}', "follow a comma")]
)
def test_a_fault_of_spelling_is_not_blamed_on_the_value(text, words):
    schema = closed(a=NUMBER | {"minimum": 0, "maximum": 500})
    assert words in prefix_view(Source(json.dumps(schema)), None, text).message


def test_the_page_says_when_the_grammar_is_wider_than_the_schema():
    app = opened("decode")
    paste(app, "rules", "")
    paste(app, "schema", json.dumps(closed(d=STRING | {"format": "date"})))
    paste(app, "intent", '{"d": "2023-02-29"}')
    assert "wider than the schema" in text_of(app)
