"""How rules compare values, read numbers and look things up."""

import json
from collections import defaultdict
from dataclasses import make_dataclass
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, create_model

import strictlab as sl
from strictlab.gates.expressions import access, values
from strictlab.gates.expressions.numerals import numbers_in
from tests.test_rules import run

LOOKALIKES = [("17", 17), ("17.0", 17), ("017", 17), (" 0.1", 0.1), ("true", True), ("False", False), (1, True)]
COMPARISONS = [
    "output != facts.x",
    "not output == facts.x",
    "output is not facts.x",
    "output not in [null, 'z', facts.x]",
    "not facts.x in [output]",
    "unique([output, 'z', facts.x])",
]


@pytest.mark.parametrize("expression", COMPARISONS)
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [5, x], lambda x: {"a": {"id": x}, "b": None}])
def test_values_that_differ_only_by_type_are_an_error(expression, wrap):
    for first, second in [*LOOKALIKES, *map(reversed, LOOKALIKES)]:
        report = run(expression, json.dumps(wrap(first)), facts={"x": wrap(second)})
        assert report.verdict == "reject"
        assert "differ only by type" in report.problems[0].message


@pytest.mark.parametrize("expression", COMPARISONS)
@pytest.mark.parametrize(
    ("first", "second"), [("18", 17), ("17", "17.0"), ("null", None), (0, None), (["17", "a"], [17, "b"]), ("a", [])]
)
def test_values_that_differ_in_more_than_type_are_just_unequal(expression, first, second):
    assert run(expression, json.dumps(first), facts={"x": second}).verdict == "pass"


@pytest.mark.parametrize("listed", [["17", 17], [17, "17"]])
def test_an_exact_match_counts_wherever_it_is_in_a_list(listed):
    assert run("output in facts", "17", facts=listed).verdict == "pass"


def test_a_nested_date_differs_from_its_text_only_by_type():
    report = run("output != facts", '{"at": "2027-01-01"}', facts={"at": datetime(2027, 1, 1, tzinfo=UTC)})
    assert "differ only by type" in report.problems[0].message


@pytest.mark.parametrize("expression", ["'1000' <= '500'", "max(['1', '9', '10']) == '9'", "min('10', '9') == '10'"])
def test_numbers_sent_as_text_are_not_put_in_alphabetical_order(expression):
    assert "another order as numbers" in run(expression).problems[0].message


@pytest.mark.parametrize(
    ("number", "text"),
    [("750.0", "750"), ("7.5e2", "750"), ("1.50", "1.5"), ("-0.0", "0"), ("1e-7", "0.0000001"), ("true", "true")],
)
def test_equal_numbers_give_equal_text(number, text):
    assert run("str(output) == facts", number, facts=text).verdict == "pass"


def test_a_number_too_long_to_write_is_not_cut_short():
    assert "200 digits" in run("str(output.big) != ''").problems[0].message


@given(st.integers(), st.sampled_from(["{}", "{}.0", "{}e0", '"{}"', '"{}.00"']), st.sampled_from([int, Decimal]))
def test_no_spelling_of_a_number_gets_past_a_block_list(number, spelling, kind):
    assert run("output not in facts", spelling.format(number), facts=[kind(number)]).verdict == "reject"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(f"1{mark}750 €", "1750") for mark in ",， \xa0\u202f'’_"],
        ("１，７５０．５元", "1750.5"),
        ("1.750,50 or 1 750,50 or 1,750.50", "1750.5 1750.5 1750.5"),
        ("1.750.000 and 1,75,000", "1750000 175000"),
        ("3,50 and 0,750 and 1.750", "3.5 0.75 1.75"),
        (".50, $.50 and -.5", "0.5 0.5 -0.5"),
        ("No.50 and then...50", "50 50"),
        ("-$50, $-50, −50, -€ 50, -USD 50, -US$50, 余额为-50元", "-50 -50 -50 -50 -50 -50 -50"),
        ("A-17, 3-4, $3-$4, 5%-10%, 5元-10元\n- 50", "17 3 4 3 4 5 10 5 10 50"),
        ("1e3 2.5E-2 50k $5M 1.5 Million 750万元 5千万", "1000 0.025 50000 5000000 1500000 7500000 50000000"),
        ("5kg, 5m, 5MB and 5 m²", "5 5 5 5"),
        ("in 2024 750 came, 1, 750 and 1,2,3", "2024 750 1 750 1 2 3"),
        ("version 1.2.3 costs 750.", "750"),
    ],
)
def test_numbers_are_read_whole(text, expected):
    assert list(numbers_in(text)) == [Decimal(each) for each in expected.split()]


@pytest.mark.parametrize("text", ["1,750,2,000", "3万5000", "1½", "10³"])
def test_a_number_that_is_not_clear_is_not_skipped(text):
    report = run("all(n < 0 for n in numbers(output))", json.dumps(text))
    assert "Cannot tell which number" in report.problems[0].message


@given(
    st.decimals(-(10**12), 10**12, places=2),
    st.sampled_from([",.", ".,", " ,", " .", "'.", "，.", "\u202f,"]),
    st.sampled_from(["Pay {sign}{digits}.", "({sign}${digits})", "共{sign}{digits}元", "{sign}{digits} €"]),
)
def test_a_formatted_amount_reads_as_itself_and_nothing_else(amount, marks, sentence):
    digits = f"{abs(amount):,}".translate(str.maketrans(",.", marks))
    assert list(numbers_in(sentence.format(sign="-" if amount < 0 else "", digits=digits))) == [amount]


@given(st.text("0123456789.,- eEk万$½'"))
def test_any_text_gives_numbers_or_a_verdict(text):
    report = run("len(numbers(output)) >= 0", json.dumps(text))
    assert report.verdict == "pass" or "Cannot tell" in report.problems[0].message


@pytest.mark.parametrize("make", [dict, lambda pairs: defaultdict(int, pairs)])
@pytest.mark.parametrize("key", [int, float, lambda n: UUID(int=n)])
def test_large_facts_are_gone_through_once_however_many_look_ups(monkeypatch, make, key):
    stock = make((key(n), n) for n in range(5_000))
    names = [values.as_key(each) for each in list(stock)[:500]]
    if make is not dict:
        stock = make(zip(map(values.as_key, stock), stock.values(), strict=True))
    passes = []
    for module, name in [(access, "_under_other_keys"), (values, "_as_data")]:
        work = getattr(module, name)
        monkeypatch.setattr(module, name, lambda data, work=work: passes.append(isinstance(data, dict)) or work(data))
    rule = (
        "all(k in facts.stock and k + 'x' not in facts.stock and facts.stock[k] == get(facts.stock, k) for k in output)"
    )
    assert run(rule, json.dumps(names), facts={"stock": stock}).problems == ()
    assert 1 <= sum(passes) <= 2


def test_facts_that_change_between_runs_are_read_afresh():
    blocked = {1.5: True}
    assert run("output not in facts", '"2.5"', facts=blocked).verdict == "pass"
    blocked[2.5] = True
    assert run("output not in facts", '"2.5"', facts=blocked).verdict == "reject"


@pytest.mark.parametrize(
    "expression",
    ["output <= facts.x", "facts.x > output", "max(output, facts.x) != ''", "sorted([output, facts.x]) != []"],
)
@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("2025-03-01T23:00:00-05:00", "2025-03-02T00:00:00Z"),
        ("2025-03-01T10:00:00.5Z", "2025-03-01T10:00:00Z"),
        ("2025-03-01T10:00:00+00:00", "2025-03-01T10:00:00Z"),
        ("2025-03-01 23:00:00", "2025-03-01T10:00:00"),
        ("2024-12-31T23:00:00-05:00", "2025"),
        ("2025-03-01", "2025-1-15"),
        ("03/01/2026", "04/01/2024"),
        ("Apr 1, 2025", "Jan 1, 2025"),
        ("10:00", "9:00"),
        ("10:00:00-05:00", "11:00:00Z"),
        ("P10D", "P9D"),
    ],
)
def test_times_are_not_ordered_as_text_where_that_could_be_wrong(expression, text, other):
    advice = "Ask for a number" if text.startswith("P") else "date()"
    assert advice in run(expression, json.dumps(text), facts={"x": other}).problems[0].message


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2025-01-15", "2025-03-01"),
        ("2025", "2025-01-01"),
        ("", "2025-01-01"),
        ("2025-03-01", "2025-03-01T10:00:00Z"),
        ("2025-03-01T10:00:00Z", "2025-03-02T10:00:00+01:00"),
        ("09:00", "17:30"),
        ("P1", "P2"),
        ("2025-0001", "2025-0002"),
    ],
)
def test_texts_whose_order_is_right_can_be_ordered(earlier, later):
    assert run("output < facts.x and not output >= facts.x", json.dumps(earlier), facts={"x": later}).verdict == "pass"


def test_a_pydantic_model_can_be_given_as_trusted_data():
    class Limits(BaseModel):
        refund: Decimal

    class User(BaseModel):
        limits: Limits

    contract = sl.Contract({}, "authorization:\n  - code: over\n    require: output <= principal.limits.refund")
    user = User(limits=Limits(refund=Decimal("10.10")))
    assert [contract.run(text, principal=user).verdict for text in ("10.10", "10.11")] == ["pass", "reject"]


@pytest.mark.parametrize(
    "rule", ["output != facts.at", "output not in [facts.at]", "unique([output, facts.at])", "[output] != [facts.at]"]
)
@pytest.mark.parametrize("at", [datetime(2027, 1, 10, 9, tzinfo=UTC), "2027-01-10 09:00:00.000Z"])
def test_two_spellings_of_one_moment_never_count_as_different(rule, at):
    contract = sl.Contract({}, f"business:\n  - code: booked\n    require: '{rule}'")
    [problem] = contract.run('"2027-01-10T10:00:00+01:00"', facts={"at": at}).problems
    assert "spell the same time in two ways" in problem.message
    assert contract.run('"2027-01-10T10:00:00Z"', facts={"at": at}).verdict == "pass"


@pytest.mark.parametrize("holder", [dict, make_dataclass("Held", ["n", "raw"]), create_model("Held", n=int, raw=bytes)])
def test_only_the_fields_that_a_rule_reads_must_be_json(holder):
    def run(rule):
        return sl.Contract({}, f"business: [{{code: c, require: {rule}}}]").run("1", facts=holder(n=1, raw=b"\xff"))

    assert run("facts.n == output").verdict == "pass"
    assert "type bytes" in run("facts.raw == output").problems[0].message
