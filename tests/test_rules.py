import contextlib
import json
from collections import defaultdict
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strictlab as sl
from strictlab.gates.expressions.functions import FUNCTIONS
from tests.builders import INTEGER, array, closed, codes, run_sample

OUTPUT = (
    '{"n": 3, "price": 1.1, "flag": true, "none": null, "text": "a, b\\nc", '
    '"items": [{"p": 0.1}, {"p": 0.2}], "big": 1e999999999}'
)


def run(expression, output=OUTPUT, schema=True, **context):
    rules = json.dumps({"business": [{"code": "rule", "require": expression}]})
    return sl.Contract(schema, rules).run(output, **context)


TRUE = [
    "output.price * 3 == 3.3 and 0.1 + 0.2 == 0.3",
    "sum(i.p for i in output.items) == 0.3",
    "1 == 1.0 and 1 / 4 == 0.25 and 1 / 3 != 0.3333333333333333 and 2 != true and 1 != false",
    "1 / 3 * 3 == 1 and 7 / 2 == 3.5 and 7 // 2 == 3 and -7 % 2 == 1 and 1 / 3 + 0.5 > 0.8",
    "output.flag != 0 and 2 not in [true] and [1] != [false] and output.n == 3.0",
    "output.none == null and output.none is None and output.n is not null and output.flag == True",
    "1 < output.n <= 3 and not (1 < output.n < 2)",
    "output.none == null or output.none.deeper == 1",
    "(1 if output.flag else 2) == 1 and -output.n == +-3",
    'output["items"][-1].p == 0.2 and output.text[0:1.0] == "a" and len(output.items[1:]) == 1',
    '"n" in output and "a, b" in output.text and output.n in (1, 3)',
    "[a + b for a in [1, 2] for b in [10] if a > 1] == [12]",
    "min(2, 1) == 1 and max([1, 2.5]) == 2.5 and min(3, 2, 1) == 1 and abs(-1.5) == 1.5",
    "round(2.5) == 3 and round(-1.005, 2) == -1.01",
    "all([]) and any([false, true]) and unique([0, true]) and not unique([1, 1.0])",
    "sorted([2, 1]) == [1, 2] and keys(output.items[0]) == ['p'] and values(output.items[0]) == [0.1]",
    "get(output, 'absent', 5) == 5 and output.get('n') == 3",
    "upper(output.text).startswith('A') and lower('É') == 'é' and endswith(strip(' x '), 'x')",
    "lines(output.text) == ['a, b', 'c'] and split('a b') == ['a', 'b'] and '-'.join(['a', 'b']) == 'a' + '-b'",
    r"matches(output.text, '^a\\W') and str(output.price) == '1.1'",
    "numbers('上限为1,750元, or -2.5 on 3-4') == [1750, -2.5, 3, 4]",
    "date('2027-03-01') - date('2027-02-28T12:00Z') == 0.5 and date('2027-02-28') + 1 == date('2027-03-01')",
    "date('2027-01-01T09:00+09:00') <= min([date('2027-01-01')])",
    "output.big > 5",
    "zip([1, 2], 'ab') == [[1, 'a'], [2, 'b']] and enumerate('ab', start=1) == [[1, 'a'], [2, 'b']]",
    "range(3) == [0, 1, 2] and range(5, 0, -2) == [5, 3, 1] and reversed('ab') == list('ba') and 'abc'[::-2] == 'ca'",
    "int('-07') == -7 and int('Z', base=36) == 35 and int(-1.9) == -1 and divmod(14, 10) == [1, 4] and ord('A') == 65",
    "isdigit('07') and not isdigit('') and isalpha('é') and replace('a b c', ' ', '') == 'abc'",
    "[k + str(v) for k, v in items(output.items[0])] == ['p0.1']",
]


@pytest.mark.parametrize("expression", TRUE)
def test_expressions_that_are_true(expression):
    assert run(expression).problems == ()
    assert run(f"not ({expression})").problems[0].working


def test_every_function_is_tested():
    assert [name for name in FUNCTIONS if not any(f"{name}(" in each for each in TRUE)] == []


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ('output.typo != "admin"', 'output has no field "typo"'),
        ("output.n", "true or false"),
        ("output.n and true", "true or false"),
        ("output.flag + 1 == 2", "a boolean"),
        ("output.flag < 2", "Cannot compare"),
        ("output.none < 2", "Cannot compare"),
        ("min(1, 'a') == 1", "Cannot compare"),
        ("1 / 0 == 0", "zero"),
        ("output.items[2].p > 0", "no item 2"),
        ("output.items[0.5].p > 0", "whole number"),
        ("output.text.__class__ == 1", "no member"),
        ("1 in output.text", "Cannot look for"),
        ("output.n[1:] == []", "Cannot slice"),
        ("len(output.n) == 1", "no length"),
        ("max([]) == 1", "empty list"),
        ("date('soon') == 1", "ISO 8601"),
        ("date('2027-01-01') + 99999999999 == 1", "out of range"),
        ("matches('a', '(')", "regular expression"),
        ("'a' * 9 == ''", "Cannot work out"),
        ("output.big + 1 > 0", "200 digits"),
        ("output.big / 3 > 0", "200 digits"),
        ("round(1, 99999999) == 1", "200 digits"),
        ("input == 'x'", "No input was given"),
    ],
)
def test_a_rule_that_cannot_be_evaluated_rejects(expression, words):
    report = run(expression)
    assert (report.verdict, report.stopped_at) == ("reject", "business")
    assert words in report.problems[0].message


@pytest.mark.parametrize(
    "expression",
    [
        "len([1 for a in output for b in output for c in output]) > 0",
        "len([output + output for a in output for b in output[:9]]) > 0",
        "all(output == output for a in output)",
        "len(join([str(a) for a in output for b in output[:99]], join([str(a) for a in output]))) > 0",
    ],
)
def test_runaway_rules_are_ended(expression):
    assert "1,000,000 steps" in run(expression, json.dumps(list(range(1_000)))).problems[0].message


def test_a_callers_data_enters_through_its_text_and_objects_do_not_enter():
    facts = {"rate": 0.1, "list": (0.2,), "day": date(2027, 1, 2), "deep": {"a": {"b": Decimal(1)}}}
    assert (
        run(
            "facts.rate + facts.list[0] == 0.3 and facts.day == '2027-01-02' and facts.deep.a.b == 1", facts=facts
        ).problems
        == ()
    )
    for bad in (float("nan"), Decimal("NaN"), object()):
        assert run("facts.x != 1", facts={"x": bad}).verdict == "reject"
    assert run("facts.x == 0", facts=defaultdict(int)).next_action == "fetch_facts"


@pytest.mark.parametrize(("name", "gate"), [("facts", "business"), ("principal", "authorization")])
def test_run_never_falls_back_on_the_example(name, gate):
    report = run_sample("refund", {"order_id": "A-17", "action": "ask", "amount": 0}, **{name: None})
    assert (report.verdict, report.stopped_at, codes(report)) == ("reject", gate, [f"missing_{name}"])


@pytest.mark.parametrize("section", ["", "[]", "[{code: a, when: false, require: true}]"])
def test_authorization_allows_nothing_that_no_rule_covers(section):
    assert codes(sl.Contract({}, f"authorization: {section}").run("1")) == ["no_rule_applies"]


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [("needs_info", "needs_info"), ("needs_info escalate", "escalate"), ("escalate reject", "reject")],
)
def test_the_gravest_outcome_wins_and_every_failure_is_listed(outcomes, verdict):
    rules = [{"code": each, "require": False, "otherwise": each} for each in outcomes.split()]
    report = sl.Contract({}, json.dumps({"business": rules})).run("1")
    assert (report.verdict, codes(report)) == (verdict, outcomes.split())


def test_a_broken_rule_rejects_even_when_it_would_only_escalate():
    rules = "business: [{code: a, when: output.x, require: true, otherwise: escalate}]"
    assert sl.Contract({}, rules).run("{}").verdict == "reject"


def test_the_working_of_all_shows_the_first_item_that_fails():
    assert run("all(i.p < 0.2 for i in output.items)").problems[0].working == "all(item 2: 0.2 < 0.2)"


def test_fields_that_the_schema_lacks_are_pointed_out():
    schema = closed(amount=INTEGER, items=array(closed(price=INTEGER)), extra={})
    rules = "business:\n  - code: a\n    require: output.amuont > sum(i.prize for i in output.items) + output.extra.x"
    assert sl.Contract(schema, rules).warnings == [
        "Line 2, rule a: The schema has no field output.amuont. Did you mean amount?",
        "Line 2, rule a: The schema has no field i.prize. Did you mean price?",
    ]


def rule_with(line):
    return f"business:\n  - code: a\n    {line}\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("buisness: []", 1, "Did you mean business"),
        ("business: {code: a}", 1, "list of rules"),
        ("- code: a", 1, "mapping"),
        ("example:\n  fact: 1", 2, "Did you mean facts"),
        ("business: []\nbusiness: []", 2, "twice"),
        ("business: []\n---\nauthorization: []", 3, "second YAML document"),
        (rule_with("requires: true"), 3, "Did you mean require"),
        (rule_with("when: true"), 2, "no value for require"),
        (rule_with("require: true\n    otherwise: pass"), 4, "reject, escalate, needs_info"),
        (rule_with("require: true\n    at: amount"), 4, "/amount"),
        (rule_with('require: "a" in output'), 3, "quotes"),
        (rule_with("require: output.a = 1"), 3, "=="),
        (rule_with("require: >\n      true # a comment\n      and false"), 3, "comment"),
        (rule_with("require: ! output.blocked"), 3, "write not"),
        (rule_with(r"require: not matches(output, '\bword')"), 3, "put r before"),
        (rule_with("require: output < 1e99999999999999999999999"), 3, "200 digits"),
        (rule_with("require: true && true"), 3, "and, or and not"),
        (rule_with("require: output.from == 1"), 3, "reserved name"),
        (rule_with("require: amount > 1"), 3, "no name amount"),
        (rule_with("require: __import__('os') == 1"), 3, "no function __import__"),
        (rule_with("require: len(1, 2) == 1"), 3, "Wrong arguments"),
        (rule_with("require: 9 ** 9 ** 9 > 1"), 3, "do not have this syntax"),
        (rule_with("require: all(true for facts in output)"), 3, "new names"),
        (rule_with("require: " + "1+" * 20_000 + "1"), 3, "2,000 characters"),
        (rule_with("require: " + "-" * 500 + "1"), 3, "100 levels"),
        ('{"business": [\n{"code": "a",\n"require": "1 +"}]}', 3, "broken"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_rules_file_gets_its_line_and_cause(text, line, words):
    with pytest.raises(sl.InputError, match=words) as caught:
        sl.Contract({}, text)
    assert caught.value.line == line


@pytest.mark.parametrize("dress", ["\ufeff{}", "```yaml\n{}```", "---\n# rules\n{}...\n"])
def test_a_rules_file_reads_the_same_however_it_was_saved(dress):
    text = dress.format(rule_with("require: output == 'no'")).replace("\n", "\r\n")
    assert [sl.Contract({}, text).run(each).verdict for each in ('"no"', "false")] == ["pass", "reject"]


ATOMS = st.sampled_from(
    "output output.n output.price output.big output.text output.items "
    "facts null true 0 -1 1e30 '' [] date('2027-01-01') x".split()
)
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+ - * / // % < == in and".split()), inner),
        st.builds(
            lambda name, parts: f"{name}({', '.join(parts)})",
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, max_size=3),
        ),
        st.builds(
            str.format,
            st.sampled_from(
                [
                    "{}[{}]",
                    "{}[{}:]",
                    "{}[::{}]",
                    "[{}, {}]",
                    "all({} for x in {})",
                    "[{} for x in {}]",
                    "all({} for _, x in {})",
                ]
            ),
            inner,
            inner,
        ),
    ),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_any_expression_gives_a_verdict_or_an_input_error(expression):
    with contextlib.suppress(sl.InputError):
        report = run(f"{expression} == 12345", facts={"a": [0.5]})
        assert report.verdict == "reject"
        assert json.loads(sl.to_json(report))["problems"]


@pytest.mark.parametrize(
    ("expression", "facts"),
    [
        ("output.items[0] not in facts", [{"p": 0.1}]),
        ("'17' not in facts", {17: "blocked"}),
        ("get(facts, '17') == null", {17: "blocked"}),
        ("[['2027-01-01']] != facts", [[date(2027, 1, 1)]]),
        ("date('2027-01-01') not in facts", [date(2027, 1, 1)]),
        (r"not matches('Please send the customer our secret', r'(\w+\s?)+(?=!)|secret')", None),
    ],
)
def test_a_block_list_cannot_be_passed_by_a_difference_in_form(expression, facts):
    assert run(expression, facts=facts).verdict == "reject"


BUSINESS = "business:\n- code: b\n  require: output != 1\n"
AUTHORIZATION = "authorization:\n- code: a\n  require: output != 2\n"


def fence(text, language="yaml"):
    return f"```{language}\n{text}```\n"


@given(st.permutations([BUSINESS, AUTHORIZATION, BUSINESS.replace("1", "3"), "example: {input: x}\n", ""]))
def test_the_rules_of_every_fence_apply_in_the_order_of_the_gates(parts):
    text = "Note: these are the rules.\n".join(map(fence, parts)) + fence("strictlab gate --rules rules.md\n", "sh")
    contract = sl.Contract({}, text)
    assert [codes(contract.run(str(n))) for n in (1, 2, 3, 4)] == [["b"], ["a"], ["b"], []]
    assert (list(contract.rules.gates), contract.rules.example) == (["business", "authorization"], {"input": "x"})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (fence(BUSINESS) + AUTHORIZATION, 6, "outside the Markdown fence"),
        (AUTHORIZATION + fence(BUSINESS), 1, "outside the Markdown fence"),
        (fence(BUSINESS) + "authorisation: []", 6, "outside the Markdown fence"),
        (fence(BUSINESS) + "Add {code: a, require: false} too.", 6, "outside the Markdown fence"),
        (fence(BUSINESS) + "1. And:\n   ```\n   authorization:\n   ```", 8, "outside the Markdown fence"),
        (fence(BUSINESS, "yaml authorization:"), 1, "outside the Markdown fence"),
        (fence(BUSINESS) + "```\n" + AUTHORIZATION, 6, "never closed"),
        (fence(BUSINESS) + fence("- code: c\n  require: false\n"), 7, "mapping"),
        (fence(BUSINESS) + fence(AUTHORIZATION + "  wen: true\n"), 10, "Did you mean when"),
        (fence(BUSINESS) + fence("a: [\n"), 8, "not valid YAML"),
        (fence("example: {input: a}\n") * 2, 5, "input twice"),
        (rule_with("when: !!bool output.rush\n    require: false"), 3, "JSON does not have"),
        ("!!null {authorization: []}\n---\nbusiness: []", 3, "second YAML document"),
    ],
)
def test_no_part_of_a_rules_file_is_dropped(text, line, words):
    with pytest.raises(sl.InputError, match=words) as caught:
        sl.Contract({}, text)
    assert caught.value.line == line


@given(
    st.lists(
        st.sampled_from(["{}", fence("{}"), fence("{}", "python"), "~~~\n{}~~~\n", "```\n{}"]), min_size=2, max_size=2
    )
)
def test_however_two_sections_are_fenced_both_apply_or_the_file_is_refused(dresses):
    with contextlib.suppress(sl.InputError):
        contract = sl.Contract({}, dresses[0].format(BUSINESS) + dresses[1].format(AUTHORIZATION))
        assert [codes(contract.run(text)) for text in "12"] == [["b"], ["a"]]


def test_a_quote_that_starts_inside_a_number_does_not_give_the_amount():
    citation = {"source": "travel-policy", "start_line": 2, "end_line": 2, "quote": "50 元"}
    output = {"version": "1.0", "status": "answered", "citations": [citation], "amount": 50}
    assert codes(run_sample("cited-answer", output)) == ["amount_not_in_quote"]


def test_a_fence_inside_a_message_is_only_text():
    text = "# rules\nauthorization:\n- code: a\n  require: false\n  message: |\n   ```\n   {}\n   ```\n"
    assert codes(sl.Contract({}, text).run("1")) == ["a"]


def test_no_break_spaces_count_as_spaces_except_inside_text():
    text = rule_with("require: output == 'a b'\n    otherwise: Escalate").replace(" ", "\xa0")
    assert [sl.Contract({}, text).run(each).verdict for each in ('"a\xa0b"', '"a b"')] == ["pass", "escalate"]


def test_rules_must_be_text():
    with pytest.raises(sl.InputError, match="not dict"):
        sl.Contract({}, {"business": []})


def test_a_rules_file_can_use_all_of_yamls_anchors():
    rules = """
example:
  facts: {low: &policy.limit 1, high: &policy.limit 5, limit: *policy.limit}
"""
    assert sl.Contract({}, rules).rules.example["facts"]["limit"] == 5
