import json

import numpy as np
import pytest
import regex
from hypothesis import assume, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import strictlab as sl
from strictlab.decoding.grammar import Masker, Whitespace, grammar_for
from strictlab.decoding.lanes import CHANGED, differences, replay
from strictlab.decoding.modes import DecodeMode, Decoder
from strictlab.decoding.sampler import Sampling, apply_mask, sample
from strictlab.decoding.scripted import ScriptedModel
from strictlab.decoding.vocabulary import Vocabulary, embedded
from strictlab.intake.records import Record
from strictlab.jsondata.values import identity
from strictlab.schema.document import load
from tests.builders import INTEGER, NUMBER, STRING, array, closed, mapping, sample_contract, sample_schema
from tests.strategies import SCHEMAS, value_for

CONTACT = sample_schema("contact")
ANN = '{"name": "Ann", "age": "30", "role": "Admin", "nickname": "A"}'
PAIR = closed(a=STRING | {"maxLength": 1}, b=INTEGER)


def test_the_vocabulary_has_tokens_that_cross_json_structure():
    assert 3_000 < len(embedded()) < 5_000
    assert {b'",', b'":"', b'{"', b'"}'} <= embedded().ids.keys()


def test_a_mask_zeroes_and_renormalises():
    after = apply_mask(np.log([0.5, 0.2, 0.2, 0.1]), np.array([True, True, False, False]))
    assert after.tolist() == [pytest.approx(5 / 7), pytest.approx(2 / 7), 0, 0]


def test_masks_equal_an_independent_brute_force():
    schema = closed(
        name=STRING | {"pattern": "^[a-z]{1,6}$"},
        role={"enum": ["admin", "user"]},
        tags=array({"type": "boolean"}),
        optional=["role"],
    )
    language = regex.compile(
        rb'\{"name":"[a-z]{1,6}"(,"role":"(admin|user)")?,"tags":\[((true|false)(,(true|false))*)?\]\}'
    )
    vocabulary, text = embedded(), b""
    masker = Masker(grammar_for(load(schema), Whitespace.COMPACT), vocabulary)
    for byte in b'{"name":"ann","role":"admin","tags":[true,false]}':
        expected = [bool(language.fullmatch(text + token, partial=True)) for token in vocabulary.tokens[:-1]]
        assert masker.mask().tolist() == [*expected, False]
        masker.consume(byte)
        text += bytes([byte])
    assert np.flatnonzero(masker.mask()).tolist() == [vocabulary.eos_token_id]


@pytest.mark.parametrize(
    ("schema", "intent", "text"),
    [
        (CONTACT, ANN, '{"name":"Ann","age":30,"role":"admin","email":null,"tags":[]}'),
        ({"enum": ["yes", "no"]}, "unsure", '"no"'),
        ({"enum": ["yes", "no", "unknown"]}, "unsure", '"unknown"'),
        (closed(title=STRING | {"maxLength": 5}), '{"title": "北京住宿每晚上限"}', '{"title":"北京住宿每"}'),
        (STRING | {"format": "date"}, '"2026/03/04"', '"2026-03-04"'),
        (
            closed(first_name=STRING, ok={"type": "boolean"}),
            "{'firstName': 'A', 'ok': 'yes',}",
            '{"first_name":"A","ok":true}',
        ),
        (array(STRING), "one", '["one"]'),
        (closed(a=STRING, b=INTEGER), '<think>{"a": "no"}</think>```\n{"a": 1, "b": [2', '{"a":"1","b":2}'),
        (NUMBER | {"maximum": 1}, "1e-06", "0.000001"),
        (closed(a=INTEGER, b=INTEGER, optional="a"), '{"b": 2, "a": 1}', '{"a":1,"b":2}'),
    ],
)
def test_the_scripted_model_finds_its_way_back(schema, intent, text):
    trace = sl.decode(schema, intent)
    assert (trace.text, trace.finish) == (text, "stop")


@given(st.text(max_size=40))
def test_with_no_mask_the_model_says_exactly_its_text(text):
    assert sl.decode(CONTACT, text, mode="prompt only").text == text


@given(SCHEMAS, st.sampled_from(["openai", "anthropic", "gemini-openapi"]), st.data())
def test_valid_text_keeps_its_value_under_any_targets_mask(schema, target, data):
    value = value_for(data.draw, schema, schema)
    assume(Draft202012Validator(schema).is_valid(value))
    trace = sl.decode(schema, json.dumps(value), target, max_tokens=5_000)
    assert identity(sl.Contract(schema).run(trace.reply, sent_to=target).value) == identity(value)


def test_each_vendors_grammar_enforces_only_what_that_vendor_does():
    schema = closed(age=INTEGER | {"minimum": 0})
    assert [sl.decode(schema, '{"age": -5}', target).text for target in ("anthropic", "openai")] == [
        '{"age":-5}',
        '{"age":5}',
    ]
    assert sl.decode(closed(m=mapping(INTEGER)), '{"m": {"k": 1}}', "openai").text == '{"m":[{"key":"k","value":1}]}'


def test_what_the_engine_cannot_enforce_is_listed():
    schema = array(STRING | {"pattern": "(?=a)", "format": "phone"}, uniqueItems=True)
    trace = sl.decode(schema, '["b", "b"]')
    assert (trace.text, set(trace.unenforced)) == ('["b","b"]', {"/uniqueItems", "/items/pattern", "/items/format"})


def test_the_token_limit_leaves_a_live_prefix_that_does_not_parse():
    trace = sl.decode(CONTACT, ANN, max_tokens=15)
    assert (trace.finish, len(trace.steps), sl.prefix_status(CONTACT, trace.text)) == ("length", 15, "prefix")
    assert sl.Contract(CONTACT).run(trace.text).stopped_at == "syntax"


def test_a_dead_end_and_an_engine_error_are_never_a_success():
    no_digits = Vocabulary([bytes([byte]) for byte in b'{}":abc'])
    grammar = grammar_for(load(closed(a=INTEGER)), Whitespace.COMPACT)
    trace = sample(ScriptedModel('{"a":1}', no_digits), no_digits, grammar, Sampling())
    assert (trace.text, trace.finish) == ('{"a":', "dead_end")
    assert sl.decode(False, "1").finish == "dead_end"
    wide = sl.decode({"type": "object", "properties": {f"k{n}": STRING for n in range(3_000)}}, '{"k1": "", "k2": ""}')
    assert (wide.finish, sl.Contract({}).run(wide.reply).verdict) == ("error", "provider_error")


def test_a_step_shows_both_sides_of_the_mask_and_why_the_favourite_was_refused():
    step = next(each for each in sl.decode(CONTACT, ANN).steps if each.text.startswith("a") and "/role" in each.refusal)
    favourite = step.candidates[0]
    assert (favourite.text[0], favourite.after, favourite.allowed) == ("A", 0, False)
    assert step.after == pytest.approx(step.before / (1 - step.removed))
    assert step.refusal == '/role must be one of "admin", "user".'


def test_forcing_a_token_goes_on_from_there():
    forced = embedded()(b'"y')
    assert sl.decode({"enum": ["yes", "no"]}, '"no"', forced=forced).text == '"yes"'
    with pytest.raises(sl.InputError, match="does not allow"):
        sl.decode(INTEGER, "1", forced=forced)


def test_sampling_follows_the_seed_and_stays_in_the_grammar():
    texts = [sl.decode(PAIR, '{"a": "x", "b": 1}', temperature=3, seed=seed).text for seed in (0, 0, *range(1, 9))]
    assert texts[0] == texts[1]
    assert len(set(texts)) > 2
    assert {sl.prefix_status(PAIR, text) for text in texts} == {"complete"}


@pytest.mark.parametrize(
    ("whitespace", "text"), [("spaced", '{"a": "x", "b": 1}'), ("flexible", '{ "a":"x",\n"b": 1}')]
)
def test_whitespace_settings(whitespace, text):
    assert sl.decode(PAIR, '{ "a":"x",\n"b": 1}', whitespace=whitespace).text == text


def test_any_model_can_fill_the_interface():
    class LovesSevens:
        def scores(self, tokens):
            return np.where(np.arange(len(embedded())) == ord("7"), 0.0, -9.0)

    assert sl.decode(INTEGER | {"maximum": 999, "minimum": 0}, "", model=LovesSevens()).text == "777"


@pytest.mark.parametrize(
    "options", [{"max_tokens": 0}, {"max_tokens": 10**9}, {"temperature": -1}, {"intent": "x" * 100_001}]
)
def test_settings_out_of_range_are_refused(options):
    with pytest.raises(sl.InputError):
        sl.decode(PAIR, **{"intent": "", **options})


@pytest.mark.parametrize(
    ("text", "status", "offset", "schema_allows"),
    [
        ("", "prefix", None, None),
        (' {"a": "\\u00e9", "b": 1', "prefix", None, None),
        ('{"a": "\\u00', "prefix", None, None),
        ('{"a": "\\ud83d\\ude00", "b": 1}\n', "complete", None, True),
        ('{"a": "x\\u00', "invalid", 8, None),
        ('{"a": "\\u00e9x", "b": 1}', "invalid", 13, False),
        ('{"b": 1, "a": "x"}', "invalid", 2, True),
        ('{"b": 1, "a', "invalid", 2, True),
        ('{"z', "invalid", 2, None),
        ('{"a": "", "b": 1} x', "invalid", 18, None),
    ],
)
def test_prefix_checks(text, status, offset, schema_allows):
    result = sl.check_prefix(PAIR, text)
    assert (result.status, result.offset, result.schema_allows) == (status, offset, schema_allows)


def test_a_complete_value_can_still_break_the_schema():
    assert sl.check_prefix(array(INTEGER, uniqueItems=True), "[1, 1]").schema_allows is False


def test_differences_name_what_was_changed_dropped_and_invented():
    found = differences({"a": [1, 2], "b": True}, {"a": [1.0], "b": 1, "c": None})
    assert [(each.kind, each.pointer) for each in found] == [("dropped", "/a/1"), ("changed", "/b"), ("invented", "/c")]


def test_in_a_replay_format_failures_vanish_and_the_others_stay():
    contract = sample_contract("refund")
    intents = [
        f'{lead}{{"order_id": "A-17", "action": "refund", "amount": {amount}}}'
        for lead, amount in (("Sure: ", 40), ("", '"40"'), ("", 120))
    ]
    decoders = [Decoder(contract.document, mode, contract.adapted("openai")) for mode in DecodeMode]
    records = [Record(1, text, **contract.rules.example) for text in intents]
    assert [sorted(replay(contract, decoder, records, Sampling())) for decoder in decoders] == [
        ["business", "schema", "syntax"],
        ["business", "passed", "schema"],
        ["business", "passed", CHANGED],
    ]


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (
            {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "definitions": {"s": STRING},
                **array({"$ref": "#/definitions/s", "maxLength": 1}),
            },
            '["abc"]',
        ),
        ({"const": 2**53 + 1}, str(2**53 + 1)),
    ],
)
def test_the_engine_is_not_given_what_it_would_misread(schema, text):
    assert sl.decode(schema, text).text == text


def test_a_schema_that_no_value_fits_is_a_dead_end_in_plain_words():
    trace = sl.decode({"type": "integer", "enum": ["a"]}, "1")
    assert (trace.finish, trace.message) == ("dead_end", "No value fits this schema.")
