import base64
import json
import random
import tracemalloc
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

import strictlab as sl
from strictlab.logs.metrics import Tally
from strictlab.views.decode import Settings, decode_view, three_modes
from strictlab.views.gates import output_view
from strictlab.views.log import judged_rows
from strictlab.views.source import Source, starter
from strictlab.views.vendors import VendorOptions, vendors_view
from strictlab.workshop import links
from strictlab.workshop.samples import for_new_log, for_new_schema, from_query, samples
from strictlab.workshop.workspace import Workspace, target_or_none
from tests.builders import STRING, closed, sample_contract, with_constructed_log

DATA = Path(__file__).parent / "data"
REFUND = samples()["refund"].workspace


def rows_of(workspace):
    return list(
        judged_rows(Source(workspace.schema).contract(workspace.rules), workspace.outputs, workspace.log_options)[0]
    )


@pytest.mark.parametrize("name", samples())
def test_each_sample_stops_where_it_says_and_at_every_gate_that_it_sets_up(name):
    rows, contract = rows_of(with_constructed_log(name)), sample_contract(name)
    assert [row.record.line for row in rows if not row.agrees] == []
    assert {row.stage for row in rows} >= {"syntax", "schema", "passed", *contract.rules.gates}
    assert contract.warnings == []


def result_of(workspace):
    source, target = Source(workspace.schema), target_or_none(workspace.decode_target)
    if workspace.error:
        first = sl.explain(workspace.error, workspace.schema)[0]
        return {"explained_at": None if first.is_disputed else first.line}
    if workspace.page == "vendors":
        view = vendors_view(source, VendorOptions(workspace.targets, workspace.targets[0]))
        return {"refused_by": [verdict.target for verdict in view.verdicts if verdict.errors]}
    if workspace.page == "versions":
        return vars(sl.compare(source.document(), Source(workspace.next_schema).document()))
    if workspace.gates_view == "log":
        tally = Tally()
        for row in rows_of(workspace):
            tally.add(row)
        return {"worst_field": tally.summary.fields[0][1]}
    if workspace.page == "gates":
        view = output_view(source, workspace.rules, workspace.output, "auto", None, False, workspace.example_for_output)
        report, more = view.walks[0].report, {}
    else:
        settings = Settings(three_modes(target), workspace.whitespace, workspace.max_tokens, 0, 0)
        lane = decode_view(source, workspace.rules, workspace.intent, settings, settings.setups[-1]).columns[-1].lane
        report, more = (
            lane.report,
            {"text": lane.trace.text, "changed": next((each.pointer for each in lane.differences), None)},
        )
    return vars(report) | more | {"code": next((each.code for each in report.problems), None)}


@pytest.mark.parametrize(
    "step", [step for sample in samples().values() for step in sample.steps], ids=lambda step: step.title
)
def test_each_lesson_step_gives_the_result_that_it_promises(step):
    result = result_of(step.workspace)
    assert step.expect
    assert {key: result[key] for key in step.expect} == step.expect


def test_a_format_1_link_and_file_open_whole():
    """These two files are what users have stored. Never regenerate them."""
    text = (DATA / "format_1_workspace.json").read_text(encoding="utf-8")
    for workspace in (links.from_fragment((DATA / "format_1_link.txt").read_text()), links.from_file(text)):
        opened = json.loads(sl.to_json(workspace.stored()))
        assert json.loads(text)["workspace"].items() <= opened.items()


@pytest.mark.parametrize(("log", "is_on"), [(REFUND.outputs, True), ("{}", False)], ids=["sample", "own"])
def test_a_stored_workspace_without_the_switch_has_the_example_on_only_for_a_samples_log(log, is_on):
    assert links.from_file(json.dumps({"strictlab": 1, "workspace": {"outputs": log}})).example_for_log == is_on
    chosen = Workspace(outputs=log, example_for_log=not is_on)
    assert links.from_file(links.to_file(chosen)) == chosen


def test_trust_in_a_log_outlives_an_edit_but_not_a_replacement():
    def after(workspace, log):
        changed = for_new_log(replace(workspace, outputs=log), workspace.outputs)
        return changed.layout, changed.example_for_log

    invoice = samples()["invoice"].workspace
    assert after(invoice, invoice.outputs + '{"output": "{}"}') == ("records", True)
    assert after(REFUND, REFUND.outputs.splitlines()[0] + "\n{}\n{}") == ("auto", False)
    assert after(replace(REFUND, outputs="output\n1"), "output\n2") == ("records", False)


def test_a_link_holds_the_state_in_its_fragment_and_samples_have_short_ones():
    edited = replace(REFUND, page="gates", output="北京 `x`")
    address, fragment = links.link_to(edited, "https://lab.example/base/").split("#")
    assert (address, links.from_fragment(fragment + ").")) == ("https://lab.example/base/gates", edited)
    assert links.link_to(REFUND, "http://h") == "http://h/?sample=refund"
    assert links.link_to(from_query("contact", "3"), "http://h") == "http://h/decode?sample=contact&step=3"


def test_state_too_big_for_a_link_still_fits_a_file():
    large = replace(REFUND, outputs=random.Random(0).randbytes(200_000).hex())
    assert (links.link_to(large, "http://h"), links.from_file(links.to_file(large))) == (None, large)


def packed(data):
    return base64.urlsafe_b64encode(
        zlib.compress(data if isinstance(data, bytes) else json.dumps(data).encode())
    ).decode()


@pytest.mark.parametrize(
    ("fragment", "words"),
    [
        (links.to_token(REFUND)[:-20], "cut short"),
        (links.to_token(REFUND).replace("A", "B"), "damaged"),
        ("é", "damaged"),
        ("A" * 100_001, "100,000 characters"),
        (packed([]), "not a Strictlab workspace"),
        (packed({"strictlab": 2, "workspace": {}}), "newer Strictlab"),
        *[
            (packed({"strictlab": 1, "workspace": {name: value}}), name)
            for name, value in {"page": "x", "seed": -1, "schema": 1, "tool": 1, "forced": [1], "zzz": ""}.items()
        ],
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_link_says_what_is_wrong(fragment, words):
    with pytest.raises(sl.InputError, match=words):
        links.from_fragment(fragment)


def test_a_link_is_never_inflated_past_its_limit():
    bomb = packed(b" " * 70_000_000)
    tracemalloc.start()
    with pytest.raises(sl.InputError, match="10 MB"):
        links.from_fragment(bomb)
    assert tracemalloc.get_traced_memory()[1] < 30_000_000
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("url", "is_local"),
    [("http://localhost:1", True), ("http://[::1]", True), ("http://127.0.0.1", True), ("https://lab.example", False)],
)
def test_local_links_are_recognised(url, is_local):
    assert links.is_local(url) == is_local


@pytest.mark.parametrize(("name", "step"), [("nope", None), ("refund", "99")])
def test_a_short_link_to_nothing_says_so(name, step):
    with pytest.raises(sl.InputError, match=step or name):
        from_query(name, step)


def test_a_new_schema_sets_aside_only_what_was_untouched():
    assert starter(Source(REFUND.schema.replace("500", "400")), REFUND.schema) is None
    example = starter(Source(json.dumps(closed(city=STRING))), REFUND.schema)
    moved = for_new_schema(replace(REFUND, intent="mine"), example)
    assert json.loads(example) == {"city": "text"}
    assert moved == Workspace(schema=REFUND.schema, intent="mine", offered=example, output=example, outputs=example)
    assert for_new_schema(moved, "1").output == "1"
