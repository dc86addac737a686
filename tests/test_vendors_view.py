"""What the Vendors page shows, as data."""

import json

import pytest

from benchmarks.inputs import schema_of_size
from strictlab.cli import main
from strictlab.intake.subjects import Subject
from strictlab.jsondata.layout import pretty
from strictlab.lint import checker
from strictlab.vendors import MAIN_TARGETS
from strictlab.views.diffs import diff
from strictlab.views.source import Source, labels_in
from strictlab.views.vendors import VendorOptions, vendors_view
from tests.builders import INTEGER, STRING, closed, mapping, sample_schema

BOUNDED = closed(n=INTEGER | {"minimum": 1})


def view_of(given, chosen="openai", **options):
    text = given if isinstance(given, str) else json.dumps(given)
    return vendors_view(Source(text), VendorOptions(MAIN_TARGETS, chosen, **options))


def tool(name, schema, **more):
    return {"name": name, "strict": True, "inputSchema": schema, **more}


def as_yaml(tools):
    schema = "\n".join(f"    {key}: {json.dumps(value)}" for key, value in BOUNDED.items())
    return "".join(f"# A tool\n- name: {each['name']}\n  strict: true\n  inputSchema:\n{schema}\n" for each in tools)


def underlined(text, view):
    return [text.splitlines()[mark.line - 1][mark.start : mark.end] for mark in view.marks]


def test_the_pickers_labels_differ_even_when_names_and_indices_do_not():
    tools, others = ([tool(name, schema) for name in "ab"] for schema in (closed(), BOUNDED))
    assert labels_in(json.dumps(tools)) == ["#0 a", "#1 b"]
    assert len(set(labels_in(json.dumps([{"model": "m", "tools": each} for each in (tools, others)])))) == 4
    assert labels_in("{") == []


@pytest.mark.parametrize("write", [json.dumps, lambda data: json.dumps(data, indent=4), as_yaml, repr])
@pytest.mark.parametrize("times", [1, 3])
def test_every_tools_faults_are_marked_in_the_text_as_it_was_pasted(write, times):
    text = "\n\n" + write([tool(f"t{n}", BOUNDED) for n in range(times)])
    view = view_of(text, "anthropic")
    assert [piece.replace('"', "").replace("'", "") for piece in underlined(text, view)] == ["minimum: 1"] * times
    [objection] = view.objections
    assert [place.line for place in objection.places] == [mark.line for mark in view.marks]


def test_a_name_is_marked_at_the_name_and_an_invalid_tool_leaves_the_others_checked():
    tools = [tool("a b", closed()), tool("c", closed(x=STRING)), tool("c", BOUNDED), tool("d", {"type": "objet"})]
    text = json.dumps(tools, indent=1)
    view = view_of(text, "anthropic")
    assert {'"name": "a b"', '"name": "c"', '"type": "objet"'} <= set(underlined(text, view))
    assert [each.finding.rule for each in view.objections] == [
        "bad-tool-name",
        "repeated-tool-name",
        "unsupported-keyword",
    ]
    assert (view.verdicts[1].headline, view.verdicts[1].tally) == ("Anthropic refuses 3 of 4", "4 errors")
    assert [member.is_valid for member in view.members] == [True, True, True, False]
    opened = vendors_view(Source(text, 3), VendorOptions(MAIN_TARGETS, "openai"))
    assert (list(opened.sending.of_set.left_out), len(opened.members), len(opened.faults)) == (["d"], 4, 1)


def test_the_command_gives_a_repeated_name_its_line_and_rule(tmp_path, capsys):
    (tmp_path / "tools").write_text("".join(f"{json.dumps(tool('a', closed({n: STRING})))}\n" for n in "xy"))
    assert main(["check", str(tmp_path / "tools"), "--target", "anthropic"]) == 1
    printed = capsys.readouterr().out
    assert ("tools:2: #1 a" in printed, "error [repeated-tool-name]" in printed) == (True, True)
    assert (printed.count("two tools named"), "0 warnings, 1 error" in printed) == (1, True)


def test_request_wide_budgets_name_the_tools_that_spend_most():
    tools = [tool(f"t{size}", closed({f"p{n}": STRING for n in range(size)}) | {"required": []}) for size in range(21)]
    view = view_of([*tools, tool("last", closed())], "anthropic")
    count, optional, unions = view.budgets["anthropic"]
    assert (count.usage.used, optional.usage.used, optional.spenders[0], unions.finding) == (22, 210, ("t20", 20), None)
    assert [each.finding for each in view.objections[:2]] == [count.finding, optional.finding]


def test_the_matrix_says_what_each_vendor_does_with_each_constraint():
    schema = closed(n=INTEGER | {"minimum": 1}, m=mapping(STRING), o=STRING, optional="o")
    rows = view_of(schema | {"not": {"required": ["x"]}}).comparison.matrix
    assert {(row.place, row.constraint): [cell for cell, _ in row.cells] for row in rows} == {
        ("n", "minimum 1"): ["enforced", "checked only by you", "enforced"],
        ("m", "map"): ["reshaped", "reshaped", "enforced"],
        ("o", "optional"): ["reshaped", "enforced", "enforced"],
        ("(root)", "not"): ["checked only by you"] * 3,
    }


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_requests_carry_a_tools_description_and_the_name_that_the_page_gives(target):
    sending = view_of(tool("a b", BOUNDED, description="Counts."), target, view="request").sending
    assert sending.new_name == "a_b"
    assert {('"name": "a_b"' in each.text, '"description": "Counts."' in each.text) for each in sending.files} == {
        (True, True)
    }


def test_a_value_is_shown_in_the_vendors_shape_and_one_vendor_can_fail_alone():
    schema = closed(m=mapping(INTEGER))
    [file] = view_of(schema, view="value", value='{"m": {"k": 1}}').sending.files
    assert json.loads(file.text) == {"m": [{"key": "k", "value": 1}]}
    assert [bool(each.refusal) for each in view_of(schema, keep_shape=True).comparison.columns] == [True, True, False]


@pytest.mark.parametrize("target", MAIN_TARGETS)
@pytest.mark.parametrize("value", ['{"n": 0}', "[]", '{"n": '])
def test_a_value_that_does_not_fit_is_refused_for_every_vendor(target, value):
    sending = view_of(BOUNDED, target, view="value", value=value).sending
    assert (sending.files, bool(sending.fault), len(sending.value_marks)) == ([], True, 1)


@pytest.mark.parametrize(
    ("schema", "only_adds_nulls", "is_offered"),
    [
        (closed(o=STRING, optional="o"), True, False),
        (closed(v={}), False, True),
        (closed(m=mapping(STRING)), False, False),
    ],
)
def test_keeping_the_shape_is_offered_only_where_it_works(schema, only_adds_nulls, is_offered):
    sending = view_of(schema).sending
    assert (sending.only_adds_nulls, sending.can_keep_shape) == (only_adds_nulls, is_offered)


def test_a_diff_reaches_a_change_at_the_end_of_a_long_schema():
    schema = closed({f"p{n}": STRING for n in range(900)} | {"last": INTEGER | {"minimum": 1}})
    [file] = view_of(schema, "anthropic", view="diff").sending.files
    assert [line.split() for line in file.text.splitlines() if line.startswith("-")] == [["-", '"minimum":', "1"]]


def test_listings():
    schema = sample_schema("org-chart") | {"enum": list(range(99))}
    assert json.loads(pretty(schema)) == schema
    assert diff({"a": 1}, {"a": 1, "b": 2}) == [(" ", "{"), (" ", '  "a": 1,'), ("+", '  "b": 2'), (" ", "}")]
    assert [sign for sign, _ in diff(dict.fromkeys("abc"), dict.fromkeys("bca"))] == list(" -  + ")
    assert diff(schema, schema) == []


def test_a_large_schema_is_searched_once_and_adapted_for_one_vendor_until_more_is_asked(monkeypatch):
    searched, adapted, in_node, adapt = [], [], checker.in_node, Subject.adapted
    monkeypatch.setattr(checker, "in_node", lambda node: searched.append(node) or in_node(node))
    monkeypatch.setattr(Subject, "adapted", lambda *given, **more: adapted.append(given[1]) or adapt(*given, **more))
    schema = schema_of_size(30_000)
    view = view_of(schema, "gemini")
    assert (adapted, len(searched), view.is_comparison_put_off) == (["gemini"], len(set(searched)), True)
    assert len(view_of(schema, compares_large=True).comparison.columns) == 3
