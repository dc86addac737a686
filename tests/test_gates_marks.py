"""Where the Gates page puts each fault, what it restores, and what it offers."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import strictlab as sl
from strictlab.intake.logs import Layout
from strictlab.logs.batch import LogOptions
from strictlab.ui import workers
from strictlab.views.gates import output_view, shape_view
from strictlab.views.log import log_view, rows_view
from strictlab.views.source import Source
from strictlab.workshop.workspace import Workspace
from tests.app_testing import change, click, marks_of, opened, paste, text_of, workspace_of
from tests.builders import INTEGER, STRING, closed, mapping
from tests.driving import click_on, editor, settle, shows, type_into
from tests.vendor_fixtures import chat

SMALL = INTEGER | {"maximum": 5}
STOCK = closed(stock=mapping(SMALL))
LISTED = '{"stock": [{"key": "fig", "value": 1}, {"key": "pear", "value": 9}]}'
GOOD_LIST, GOOD_MAP = LISTED.replace("9", "2"), '{"stock": {"fig": 1}}'


def view_of(schema, text, sent_to=None, rules=""):
    return output_view(Source(json.dumps(schema)), rules, text, "auto", sent_to, False, True)


def underlined(text, marks):
    return [text.splitlines()[mark.line - 1][mark.start : mark.end] for mark in marks]


@pytest.mark.parametrize("target", ["openai", "anthropic", "gemini", "gemini-openapi"])
@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (STOCK, {"stock": {"fig": 1, "a/b": 9}}),
        (mapping(mapping(SMALL)), {"value": {"key": 1, "0": 9}}),
        ({"type": "array", "items": mapping(SMALL)}, [{"a": 1}, {"a": 9}]),
        (SMALL, 9),
        (closed(pair={"type": "array", "prefixItems": [STRING, SMALL], "items": False}), {"pair": ["a", 9]}),
        (closed(row={"type": "array", "prefixItems": [STRING], "items": SMALL}), {"row": ["a", 1, 9]}),
        (closed(a=INTEGER) | {"additionalProperties": SMALL}, {"a": 1, "b": 2, "c": 9}),
        (closed(u={"anyOf": [mapping(SMALL), {"type": "array", "items": STRING}]}), {"u": {"a": 1, "b": 9}}),
        (closed(m=mapping(SMALL), n=STRING, optional="mn"), {"m": {"a": 9}}),
    ],
)
def test_a_fault_is_underlined_where_the_vendors_shape_has_it(schema, value, target):
    text = json.dumps(sl.adapt(schema, target).encode(value, strict=False), indent=1)
    [walk] = view_of(schema, text, target).walks
    [marked] = underlined(text, walk.output_marks.values())
    assert "9" in marked
    assert json.loads(walk.restored or text) == value


@pytest.mark.parametrize(
    ("schema", "text", "marked"),
    [
        (
            closed(stock=mapping(INTEGER) | {"propertyNames": {"maxLength": 3}}),
            LISTED,
            '"key": "pear"',
        ),
        (STOCK, LISTED.replace("pear", "fig"), '"key": "fig"'),
        (closed(stock=mapping(INTEGER), name=STRING), LISTED, "}"),
    ],
)
def test_a_fault_in_a_key_or_a_missing_one_has_its_place(schema, text, marked):
    [walk] = view_of(schema, text, "openai").walks
    assert underlined(text, walk.output_marks.values()) == [marked]


def test_the_text_is_listed_only_where_the_editor_does_not_show_it():
    assert view_of(STOCK, LISTED, "openai").walks[0].pieces == []
    [walk] = view_of(STOCK, json.dumps(chat(content=LISTED)), "openai").walks
    assert ([piece for piece, is_marked in walk.pieces if is_marked], walk.output_marks) == (['"value": 9'], {})


def test_a_logs_row_is_marked_in_the_shape_that_its_record_names():
    source, options = Source(json.dumps(STOCK)), LogOptions(Layout.RECORDS)
    view = log_view(source, "", json.dumps({"output": LISTED, "sent_to": "openai"}), options, print)
    [walk] = rows_view(source, list(view.kept.values()), options)
    assert [piece for piece, is_marked in walk.pieces if is_marked] == ['"value": 9']
    assert json.loads(walk.restored) == {"stock": {"fig": 1, "pear": 9}}


def test_of_rules_that_share_a_code_the_one_that_failed_is_marked():
    rules = "business:\n- {code: a, require: output.stock.fig > 0}\n- {code: a, require: output.stock.pear > 3}"
    [walk] = view_of(STOCK, GOOD_LIST, "openai", rules).walks
    assert [mark.line for mark in walk.rule_marks.values()] == [3]
    assert underlined(GOOD_LIST, walk.output_marks.values()) == ['"value": 2']


def test_slips_are_underlined_even_with_no_output():
    schema = "type: object\nadditionalProperties: false\nproperties:\n  name: {type: string, maxLenght: 3}"
    app = paste(opened("gates"), "schema", schema)
    paste(paste(app, "rules", "business:\n- code: a\n  require: output.nmae == 'x'"), "output", " ")
    assert underlined(schema, marks_of(app, "schema")) == ["maxLenght: 3"]
    assert [mark.line for mark in marks_of(app, "rules")] == [3]
    assert "2 likely mistakes in the schema and the rules" in text_of(app)


def test_empty_texts_get_hints_and_no_error():
    app = paste(paste(opened("gates"), "output", ""), "outputs", "\n")
    assert ("Paste an output" in text_of(app), "Paste or upload a log" in text_of(app)) == (True, True)
    assert not any("banner bad" in each.proto.body for each in app.get("html"))


@pytest.mark.parametrize(
    ("text", "sent_to", "offered"),
    [
        (GOOD_LIST, None, ["openai"]),
        (LISTED, None, ["openai"]),
        (GOOD_MAP, "openai", [None]),
        ('{"stock": 3}', None, []),
        ("{}", "openai", []),
        (LISTED.replace("pear", "fig"), "openai", []),
    ],
)
def test_another_shape_is_offered_only_if_it_fits_better(text, sent_to, offered):
    better = shape_view(Source(json.dumps(STOCK)), view_of(STOCK, text, sent_to).misread, sent_to, False)
    assert ([better.target] if better else []) == offered


@pytest.mark.parametrize(
    ("lines", "better"),
    [
        ([GOOD_LIST] * 3 + ["{}", "oops"], ("openai", 3, 4)),
        ([GOOD_LIST] + [GOOD_MAP] * 3, None),
        ([GOOD_LIST] + ["{}"] * 3, None),
    ],
)
def test_a_log_is_offered_the_shape_that_helps_most_of_its_failures(lines, better):
    assert log_view(Source(json.dumps(STOCK)), "", "\n".join(lines), LogOptions(), print).better_shape == better


@pytest.mark.parametrize(("name", "words"), [("output", '{"stock":{"fig":1,"pear":2}}'), ("outputs", "1 of 1 pass")])
def test_one_click_switches_the_shape(name, words):
    app = paste(paste(opened("gates"), "schema", json.dumps(STOCK)), name, GOOD_LIST)
    assert words not in text_of(app)
    assert words in text_of(click(app, "Switch to OpenAI"))
    shapes = {"output": workspace_of(app).sent_to, "outputs": workspace_of(app).log_options.sent_to or "none"}
    assert (shapes.pop(name), *shapes.values()) == ("openai", "none")


def test_a_workspace_with_one_target_has_it_for_its_log_too():
    assert Workspace().with_fields({"gates_view": "log", "sent_to": "openai"}).log_options.sent_to == "openai"


def test_a_tool_list_has_a_picker():
    tools = [{"name": name, "inputSchema": closed({name: STRING})} for name in "ab"]
    app = paste(paste(opened("gates"), "schema", json.dumps(tools)), "output", '{"b": "x"}')
    assert "Stopped at gate 2" in text_of(app)
    assert "Passes every gate" in text_of(change(app, "selectbox", "schema_index", 1))


def test_a_fault_in_the_rules_is_said_once():
    assert text_of(paste(opened("gates"), "rules", "oops: 1")).count("The rules cannot be read") == 1


def test_an_edit_to_the_output_runs_no_job_for_the_log(monkeypatch):
    app, jobs, execute = opened("gates"), [], workers.execute
    monkeypatch.setattr(workers, "execute", lambda job, *rest, **more: jobs.append(job) or execute(job, *rest, **more))
    for amount in range(10):
        paste(app, "output", json.dumps({"order_id": "A-17", "action": "refund", "amount": amount + 1}))
    assert jobs == [output_view] * 10


def test_the_panels_load_without_altair():
    code = "import sys, strictlab.ui.panels.log; print('altair' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_first_screen_has_both_answers_and_an_edit_leaves_the_charts(tab, url):
    page = tab(f"{url}/gates?sample=refund&step=2")
    page.set_viewport_size({"width": 1280, "height": 800})
    chart = page.locator(".st-key-by_stage svg.marks")
    for part in (page.locator(".st-key-editor_rules"), page.locator(".pipeline").first, chart):
        expect(part).to_be_in_viewport(ratio=1)
    settle(page)
    chart.evaluate("svg => svg.dataset.kept = 'yes'")
    type_into(page, "output", '{"order_id": "A-17", "action": "refund", "amount": 70}')
    click_on(page.get_by_role("button", name="rules line 17"))
    expect(editor(page, "rules")).to_be_focused()
    shows(page, "Line 17: ! Not true: 70 <= 50")
    expect(chart).to_have_attribute("data-kept", "yes")


def test_rows_come_a_page_at_a_time(tab, url):
    page = tab(f"{url}/gates")
    expect(page.locator(".rows > details")).to_have_count(10)
    first = page.locator(".rows summary").first.inner_text()
    click_on(page.get_by_role("button", name="Next page"))
    expect(page.locator(".rows summary").first).not_to_have_text(first, use_inner_text=True)
    expect(page.locator(".rows > details")).to_have_count(10)


def test_on_a_phone_the_gates_are_one_column_under_the_output(tab, url):
    page = tab(f"{url}/gates", width=390)
    gates = page.locator(".st-key-one_output .gate")
    expect(gates).to_have_count(5)
    assert len({gate.bounding_box()["x"] for gate in gates.all()}) == 1
    assert gates.first.evaluate("gate => getComputedStyle(gate, '::after').content") == "none"
    tops = [part.bounding_box()["y"] for part in (editor(page, "output"), gates.first, editor(page, "rules"))]
    assert tops == sorted(tops)


def test_feedback_that_no_retry_would_send_is_underlined():
    rules = "authorization:\n  - code: mine\n    require: principal.admin\n    feedback: Try again.\n"
    view = output_view(Source('{"type": "object"}'), rules, "", "auto", None, False, False)
    assert [mark.line for mark in view.slips["rules"]] == [2]
