"""The caller's own functions, and a rule's words for the model."""

import itertools
import json
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from pydantic import BaseModel

import strictlab as sl
from strictlab.cli import main
from strictlab.gates.rules_file import read_rules
from strictlab.workshop.samples import samples
from tests.builders import INTEGER, closed


def rules(require, gate="business", **more):
    return json.dumps({gate: [{"code": "r", "require": require, **more}]})


def is_even(number):
    return number % 2 == 0


class Count(BaseModel):
    n: int


@pytest.mark.parametrize("schema", [closed(n=INTEGER), Count, [{"name": "count", "inputSchema": closed(n=INTEGER)}]])
def test_rules_call_the_callers_functions(schema):
    contract = sl.Contract(schema, rules("is_even(output.n)"), functions={"is_even": is_even})
    good, bad = (contract.run(sl.Reply(json.dumps({"n": n}), tool="count")) for n in (2, 3))
    assert (good.verdict, bad.next_action, bad.problems[0].working) == ("pass", "regenerate", "is_even(3)")


def test_a_function_changes_neither_the_output_nor_the_facts():
    def spoil(*values):
        for value in values:
            value["a"][0].clear()
        return True

    facts = {"a": [[1]]}
    contract = sl.Contract({}, rules("spoil(output, facts) and output == facts"), functions={"spoil": spoil})
    assert contract.run('{"a": [[1]]}', facts=facts).value == facts == {"a": [[1]]}


def test_values_cross_exactly():
    seen = []

    def note(*values):
        seen.extend(values)
        return {"pair": (0.1, None)}

    rule = rules("note(output, facts, 1 / 3, date('2027-01-01')).pair == [0.1, null]")
    assert sl.Contract({}, rule, functions={"note": note}).run("1.10", facts={7: (0.2,)}).verdict == "pass"
    assert seen == [Decimal("1.10"), {"7": [Decimal("0.2")]}, Fraction(1, 3), datetime(2027, 1, 1, tzinfo=UTC)]


async def later(_):
    return True


def circular(_):
    items = []
    items.append(items)
    return items


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda _: {}["secret"], "function f raised KeyError('secret')"),
        (later, "function f is async"),
        (lambda value: later(value), "function f is async"),
        (lambda _: object(), "function f gave cannot be used"),
        (lambda _: [float("nan")], "function f gave cannot be used"),
        (lambda _: (itertools.count(),), "may never end"),
        (circular, "nests too deeply"),
    ],
)
def test_a_function_that_goes_wrong_rejects_with_no_retry(function, words):
    rule = rules("f(output) != false", feedback="Try again.")
    report = sl.Contract({}, rule, functions={"f": function}).run("1")
    assert (report.verdict, report.next_action, report.feedback) == ("reject", "stop", "")
    assert words in report.problems[0].message


@pytest.mark.parametrize("result", [None, 1, "yes", []])
def test_only_true_is_true(result):
    for require in ("f()", "not f()"):
        report = sl.Contract({}, rules(require), functions={"f": lambda: result}).run("1")
        assert "Expected true or false" in report.problems[0].message


def test_copies_count_towards_the_steps():
    contract = sl.Contract({}, rules("all(f(output) for x in output)"), functions={"f": bool})
    assert "1,000,000 steps" in contract.run(json.dumps([0] * 1_100)).problems[0].message


@pytest.mark.parametrize("schema", [{}, [{"name": "t", "inputSchema": closed()}]])
@pytest.mark.parametrize(
    ("functions", "words"),
    [
        *(({name: is_even}, f"already have the name {name}") for name in ("len", "zip", "output", "facts", "null")),
        *(({name: is_even}, "cannot call") for name in ("is-even", "if", 1)),
        ({"f": 1}, "must be a function"),
        ([is_even], "must map names"),
    ],
)
def test_functions_that_cannot_be_used_are_an_error(schema, functions, words):
    with pytest.raises(sl.InputError, match=words):
        sl.Contract(schema, functions=functions)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (rules("is_evn(1)"), "Did you mean is_even"),
        (rules("is_even(1, 2)"), "Wrong arguments"),
        (rules("is_even(number=1)"), "by position"),
        (read_rules(rules("true")), "read already"),
    ],
)
def test_a_wrong_call_is_an_error_before_any_output(given, words):
    with pytest.raises(sl.InputError, match=words):
        sl.Contract({}, given, functions={"is_even": is_even})


def test_slips_are_found_in_a_functions_arguments():
    contract = sl.Contract(closed(num=INTEGER), rules("is_even(output.nmu)"), functions={"is_even": is_even})
    assert contract.warnings == ["Line 1, rule r: The schema has no field output.nmu. Did you mean num?"]


def test_the_command_says_where_an_unknown_function_can_be_given(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"schema.json": '{"type": "integer"}', "log.jsonl": "1", "rules": rules("luhn(output)")}.items():
        (tmp_path / name).write_text(text)
    assert main(["gate", "schema.json", "log.jsonl", "--rules", "rules"]) == 2
    assert "in Python, where it needs functions=" in capsys.readouterr().err


def test_the_model_hears_a_rules_feedback_as_written_and_nothing_else():
    rule = rules("output.n == facts.n", message="For a person.", feedback="Count again.\nNot {facts.n}.\n")
    replies = iter(['{"n": 41}', '{"n": 977}'])
    first, second = sl.extract(sl.Contract({}, rule), lambda _: next(replies), facts={"n": 977}).attempts
    assert second.feedback.splitlines()[1:] == ["- /n: r: Count again. Not {facts.n}."]
    assert first.report.problems[0].message == "For a person. Not true: 41 == 977"


@pytest.mark.parametrize(
    ("gate", "otherwise"), [("authorization", "reject"), ("business", "escalate"), ("business", "needs_info")]
)
def test_feedback_that_no_retry_would_use_gets_a_warning(gate, otherwise):
    contract = sl.Contract({}, rules("output == 1", gate, otherwise=otherwise, feedback="Say 1."))
    [warning] = contract.warnings
    assert "never sent" in warning
    assert (contract.run("1").verdict, contract.run("2").feedback) == ("pass", "")


def test_the_samples_have_feedback_exactly_where_a_retry_follows():
    files = [read_rules(sample.workspace.rules) for sample in samples().values()]
    business = [rule for file in files for rule in file.gates.get("business", [])]
    assert business
    assert [rule.code for rule in business if bool(rule.feedback) != (rule.otherwise == "reject")] == []
