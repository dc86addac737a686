"""Loops over pairs, ranges and characters, written as they are in Python."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strictlab as sl
from strictlab.views.slips import slips_in
from strictlab.views.source import Source
from tests.builders import STRING, array, closed
from tests.test_rule_slips import contract_with
from tests.test_rules import run

LEGS = closed(legs=array(closed(start=STRING, end=STRING)))
JOINED = "all(a.end == b.start for a, b in zip(output.legs, output.legs[1:]))"
LUHN = [
    "sum(int(c) if i % 2 == 0 else sum(divmod(2 * int(c), 10)) for i, c in enumerate(reversed(output))) % 10 == 0",
    "(sum(int(c) for c in output[::-2]) + sum(int(d) for c in output[-2::-2] for d in str(2 * int(c)))) % 10 == 0",
    "sum(d if i % 2 == 1 else [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][d] "
    "for i, d in enumerate([int(c) for c in output if c.isdigit()][::-1], 1)) % 10 == 0",
]
IBAN = [
    "int(''.join(str(int(c, 36)) for c in (output[4:] + output[:4]).replace(' ', ''))) % 97 == 1",
    "int(''.join(str(ord(c) - 55) if c.isalpha() else c for c in output[4:] + output[:4] if c != ' ')) % 97 == 1",
]


def trip(*legs):
    return json.dumps({"legs": [{"start": start, "end": end} for start, end in legs]})


@pytest.mark.parametrize(
    "rule",
    [
        JOINED,
        "all(a.end == b.start for a, b in zip(output.legs[:-1], output.legs[1:]))",
        "all(output.legs[i].end == output.legs[i + 1].start for i in range(len(output.legs) - 1))",
        "all(output.legs[i - 1].end == leg.start for i, leg in enumerate(output.legs) if i > 0)",
        "all(a.end == b.start for i, (a, b) in enumerate(zip(output.legs, output.legs[1:])))",
    ],
)
def test_each_leg_starts_where_the_last_ended(rule):
    for legs in ([], ["AB"], ["AB", "BC", "CD"]):
        assert run(rule, trip(*legs), LEGS).verdict == "pass"
    [problem] = run(rule, trip("AB", "BC", "XD"), LEGS).problems
    assert (problem.pointer, problem.working) == ("/legs", 'all(item 2: "C" == "X")')


@pytest.mark.parametrize("rule", LUHN)
def test_luhn_takes_exactly_one_check_digit(rule):
    assert [n for n in range(10) if run(rule, f'"7992739871{n}"', STRING).verdict == "pass"] == [3]


@pytest.mark.parametrize("rule", IBAN)
def test_iban(rule):
    assert run(rule, '"GB82 WEST 1234 5698 7654 32"', STRING).verdict == "pass"
    assert run(rule, '"GB82 WEST 1234 5698 7654 23"', STRING).next_action == "regenerate"


@given(
    st.lists(st.integers(-9, 9), max_size=6), st.integers(-7, 7), st.integers(-7, 7), st.integers(-3, 3).filter(bool)
)
def test_slices_and_ranges_agree_with_python(items, start, stop, step):
    rule = f"output[{start}:{stop}:{step}] == input[0] and range({start}, {stop}, {step}) == input[1]"
    assert run(rule, json.dumps(items), input=[items[start:stop:step], list(range(start, stop, step))]).problems == ()


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("zip([1, 2], [1]) != []", "lengths of 2 and 1"),
        ("zip(output.items, output.text[1:]) != []", "lengths of 2 and 5"),
        ("zip(output.items, output.items[1:], strict=True) != []", "lengths of 2 and 1"),
        ("zip('abc'[::2], 'abc'[1::2]) != []", "strict=False"),
        ("all(true for a, b in output.items)", '(a, b) needs a list of 2, not {"p":0.1}'),
        ("all(true for a, b in [[1, 2], [3]])", "needs a list of 2, not [3]"),
        ("range(1, output.none) == []", "whole number"),
        ("range(1, 2, 0) == []", "cannot be 0"),
        ("range() == []", "one, two or three"),
        ("output.text[::0] == ''", "cannot be 0"),
        ("reversed(output) == []", "Expected a list"),
        ("int('1_0') == 10", "not a whole number"),
        ("int('٣') == 3", "not a whole number"),
        ("int('0x1', 16) == 1", "not a whole number"),
        ("int('') == 0", "not a whole number"),
        ("int('1', 99) == 1", "from 2 to 36"),
        ("int(10, 2) == 2", "only with text"),
        ("int(true) == 1", "a boolean"),
        ("int(output.big) > 0", "200 digits"),
        (f"int('{'9' * 201}') > 0", "200 digits"),
        ("ord('ab') == 1", "one character"),
    ],
)
def test_what_has_no_clear_answer_rejects(expression, words):
    report = run(expression)
    assert (report.verdict, report.next_action) == ("reject", "stop")
    assert words in report.problems[0].message


def test_zip_stops_at_the_shortest_when_asked_to():
    assert run("zip([1, 2], [3], strict=False) == [[1, 3]]").problems == ()


@pytest.mark.parametrize("schema", [True, {"type": ["array", "string"]}])
def test_text_in_place_of_a_list_is_not_taken_for_its_letters(schema):
    assert "wrap it in list()" in run("all(r != 'admin' for r in output)", '"admin"', schema).problems[0].message
    assert run("all(c != 'x' for c in list(output))", '"admin"', schema).verdict == "pass"


def test_each_tool_has_its_own_say_on_whether_a_loop_is_over_text():
    tools = [{"name": "text", "inputSchema": closed(x=STRING)}, {"name": "free", "inputSchema": closed(x={})}]
    contract = sl.Contract(tools, "business: [{code: r, require: all(c.isdigit() for c in output.x)}]")
    assert [contract.run(sl.Reply('{"x": "12"}', tool=name)).verdict for name in ("text", "free")] == ["pass", "reject"]


def test_an_inner_loop_gives_the_outer_names_back():
    assert run("[[[a for a, b in [[3, 4]]], a, b] for a, b in [[1, 2]]] == [[[3], 1, 2]]").problems == ()


@pytest.mark.parametrize(
    "expression",
    [
        "range(1000000000000)",
        "range(1e150)",
        "range(1e150, 1e150 + 900000)",
        "list(output)",
        "enumerate(output)",
        "zip(output, output)",
        "replace(output, 'a', output)",
    ],
)
def test_a_vast_value_is_refused_before_it_is_built(expression):
    output = json.dumps("a" * 1_100_000)
    tracemalloc.start()
    try:
        report = run(f"len({expression}) > 0", output)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "1,000,000 steps" in report.problems[0].message
    assert peak < 8_000_000


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("range(10**12) == []", "do not have this syntax"),
        ("all(true for a, *b in output)", r"new names, not \*b"),
        ("all(true for a, facts in output)", "new names, not facts"),
        ("all(true for () in output)", "new names"),
        ("sorted(output, reverse=true) == []", "does not take reverse=true"),
        ("zip(output) == []", "Wrong arguments"),
        ("sum(map(int, output)) == 1", "Write a loop"),
        ("int('1', base=" + "-" * 500 + "1)", "100 levels"),
    ],
)
def test_what_rules_lack_is_refused_when_they_are_read(expression, words):
    with pytest.raises(sl.InputError, match=words):
        run(expression)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("all(a.unit == b.unti for a, b in zip(output.lines, output.lines[1:]))", "Did you mean unit?"),
        ('any(tag == "kg" for tag, line in zip(output.tags, output.lines))', '"kg" is not'),
        ('any(i == "air" for i, tag in enumerate(output.tags))', "not an integer"),
        ('any(b == "Air" for i, (a, b) in enumerate(zip(output.lines, output.tags)))', '"Air" is not'),
        ('any(pair[0] == "air" for pair in enumerate(output.tags))', "not an integer"),
        ('any(output.lines[i].unit == "KG" for i in range(2))', "Did you mean kg?"),
        ('"Air" in reversed(output.tags[::2])', '"Air" is not'),
        ('any(k == "sea" for k, v in output.rates.items())', '"sea" is not'),
        ('any(b == "air" for a, b in [output.pair])', "not an integer"),
        ('any(output.ship == s for s, n in [("air", 1), ("sae", 2)])', '"sae" is not'),
        ('all(c != "admin" for c in output.note)', "not one character"),
        ('int(output.note) == "7"', "not an integer"),
        ("output.tags[::output.qyt] == []", "Did you mean qty?"),
        ("enumerate(output.tags, start=output.qyt) == []", "Did you mean qty?"),
        ("all(true for a, b, c in zip(output.tags, output.tags))", "never a list of 3"),
        ("all(true for i, line in output.lines)", "never a list of 2"),
    ],
)
def test_slips_are_found_through_loops(expression, words):
    [warning] = contract_with(expression).warnings
    assert words in warning


@pytest.mark.parametrize(
    "expression",
    [
        'all(a == "x" and b.c == 1 for a, b in output.free) and all(a == b for a, b in [])',
        'all(c == "a" and c in "abc" and upper(c) == "A" for c in output.ship)',
        'all(a == "long" and b == "air" for a, b in zip(output.free, output.tags))',
        'all(output[k] == v for k, v in [("ship", "air"), ("qty", 3)]) and output.qty in range(5)',
    ],
)
def test_what_can_hold_in_a_loop_is_no_slip(expression):
    assert contract_with(expression).warnings == []


def test_the_working_fills_in_characters_and_named_arguments():
    assert run("all(c.isdigit() for c in output)", '"1x"', STRING).problems[0].working == 'all(item 2: "x".isdigit())'
    assert run("int('11', base=output.n) == 3").problems[0].working == "int('11', base=3) == 3"


def test_the_editor_marks_a_slip_inside_a_loop_over_pairs():
    rules = f"business:\n- code: r\n  require: {JOINED.replace('b.start', 'b.strat')}\n"
    [mark] = slips_in(Source(json.dumps(LEGS)), sl.Contract(LEGS, rules), rules, ())["rules"]
    assert (mark.line, mark.message) == (3, "Rule r: The schema has no field b.strat. Did you mean start?")
