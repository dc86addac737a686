"""What a log says about its groups, fields and times, against arithmetic that shares no code with the product."""

import csv
import json
import math
import os
import random
import shutil
import subprocess
import sys
import tracemalloc
from collections import Counter
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from playwright.sync_api import expect

import strictlab as sl
from strictlab.cli import main
from strictlab.intake.columns import column_names
from strictlab.intake.logs import Layout
from strictlab.intake.records import Record
from strictlab.logs.batch import LogOptions, Row
from strictlab.logs.groups import grouping_of
from strictlab.logs.metrics import Tally
from strictlab.logs.statistics import p_value, percent, rate
from strictlab.ui.charts import apart
from strictlab.views.log import FAILING, export_view, log_view, rows_at
from strictlab.views.log_fields import fields_view
from strictlab.views.source import Source
from strictlab.workshop import links
from strictlab.workshop.workspace import Workspace
from tests.builders import INTEGER, STRING, array, closed
from tests.driving import click, click_on, shows
from tests.vendor_fixtures import calls

SCHEMA = json.dumps(closed(n=INTEGER, kind=STRING | {"enum": ["a", "b", "c"]}))
RULES = "business:\n  - code: small\n    require: output.n < 100\n"
OUTPUTS = {
    "passed": '{"n": 1, "kind": "a"}',
    "syntax": '{"n": 1,',
    "schema": '{"n": "1", "kind": "a"}',
    "business": '{"n": 100, "kind": "a"}',
}
START = datetime(2027, 1, 4, tzinfo=UTC)


def job_of(records, by=None, schema=SCHEMA, rules=RULES):
    return Source(schema), rules, "\n".join(map(json.dumps, records)), LogOptions(Layout.RECORDS, by=by)


def view_of(records, **options):
    return log_view(*job_of(records, **options), print)


@pytest.fixture
def gate(tmp_path, capsys):
    def run(records, *options):
        for name, text in (("schema", SCHEMA), ("rules", RULES), ("log", job_of(records)[2])):
            (tmp_path / name).write_text(text)
        files = [str(tmp_path / "schema"), str(tmp_path / "log"), "--rules", str(tmp_path / "rules")]
        return main(["gate", *files, "--as", "records", *options]), capsys.readouterr().out

    return run


def at_least(count, total, share):
    return sum(math.comb(total, k) * share**k * (1 - share) ** (total - k) for k in range(count, total + 1))


def mix(seed):
    chance, records = random.Random(seed), []
    for request in range(150):
        prompt, day = chance.choice(["v1", "v2", "v3"]), chance.randrange(10)
        for attempt in range(1, 4):
            stage = chance.choice([*OUTPUTS, "passed"])
            time = (START + timedelta(days=day, minutes=chance.randrange(1_440))).isoformat()
            record = {"request_id": request, "attempt": attempt, "latency_ms": chance.randrange(900), "time": time}
            records.append(record | {"meta": {"prompt": prompt}, "output": OUTPUTS[stage], "stage": stage})
            if stage == "passed":
                break
    chance.shuffle(records)
    return records


@pytest.mark.parametrize("seed", range(4))
def test_the_page_and_the_command_give_the_figures_of_a_generated_mix(gate, seed):
    records = mix(seed)
    view = view_of(records, by="meta.prompt")
    summary = view.summary
    assert json.loads(gate(records, "--by", "meta.prompt", "--json")[1])["summary"] == json.loads(sl.to_json(summary))
    assert {stage: n for stage, n in summary.stages.items() if n} == Counter(each["stage"] for each in records)
    assert summary.first_pass_rate == sum(each["stage"] == "passed" for each in records if each["attempt"] == 1) / 150
    delays = sorted(
        sum(each["latency_ms"] for each in records if each["request_id"] == n and each["attempt"] > 1)
        for n in range(150)
    )
    assert (summary.p95_added_latency_ms, summary.mean_attempts) == (delays[142], len(records) / 150)
    for group in summary.grouping.groups:
        own = [(number, each["stage"]) for number, each in enumerate(records) if each["meta"]["prompt"] == group.label]
        for stage, found in group.rates.items():
            numbers = [number for number, at in own if at == stage]
            assert (found.count, found.total) == (len(numbers), len(own))
            assert at_least(found.count, found.total, found.low) == pytest.approx(0.025)
            assert at_least(found.count + 1, found.total, found.high) == pytest.approx(0.975)
            assert list(view.rows_behind(("group", stage, group.label))) == numbers
    for period in summary.trend.periods:
        assert period.stages == Counter(each["stage"] for each in records if each["time"].startswith(period.label))
        assert len(view.rows_behind(("time", "passed", period.label))) == period.stages["passed"]


def test_the_test_for_chance_is_fishers():
    chances = [math.comb(12, k) * math.comb(14, 13 - k) / math.comb(26, 13) for k in range(13)]
    assert p_value(rate(9, 12), rate(4, 14)) == pytest.approx(
        sum(each for each in chances if each <= chances[9] * 1.0001)
    )


@pytest.mark.parametrize(
    ("passed", "words"),
    [
        (
            [(9, 10), (6, 10)],
            "v0 passes more often than v1: 90% against 60%, but with this many records that could be chance",
        ),
        (
            [(60, 100), (90, 100)],
            "v1 passes more often than v0: 90% against 60%. That is unlikely to be chance (p < 0.001).",
        ),
        ([(1, 1), (0, 1), (900, 1000), (800, 1000)], "v2 passes more often than v3"),
        ([(5, 10), (50, 100)], "The groups pass equally often: 50%."),
        ([(5, 10)], "nothing to compare"),
    ],
)
def test_a_plain_sentence_says_whether_a_gap_could_be_chance(passed, words):
    counts = {f"v{n}": Counter(passed=good, schema=total - good) for n, (good, total) in enumerate(passed)}
    assert words in grouping_of("prompt", counts, {}).findings[0]


def test_groups_that_differ_only_by_chance_are_seldom_called_different():
    chance, alarms = random.Random(1), 0
    for _ in range(100):
        counts = {name: Counter(chance.choices(["passed", "schema"], [4, 1], k=60)) for name in "abcd"}
        alarms += "unlikely" in grouping_of("prompt", counts, {}).findings[0]
    assert alarms <= 5


def test_every_model_is_shown_largest_first_and_the_smallest_share_a_bar():
    records = [{"model": f"m{size}", "output": OUTPUTS[stage]} for size in range(1, 15) for stage in [*OUTPUTS] * size]
    view = view_of(records)
    labels = [each.label for each in view.summary.grouping.groups]
    assert labels == [*(f"m{size}" for size in range(14, 2, -1)), "(others)"]
    assert view.rows_behind(("group", "passed", "(others)"), labels) == [0, 4, 8]
    assert len(set(apart([f"{'x' * 30}{n}{'y' * 30}" for n in range(3)]))) == 3


@pytest.mark.parametrize("numbered", [True, False])
def test_the_calls_of_one_response_are_one_attempt_and_valid_only_together(numbered):
    good, bad = json.loads(OUTPUTS["passed"]), json.loads(OUTPUTS["schema"])
    attempts = [{"response": calls("chat", "t", each), "latency_ms": 50} for each in ([good, bad], [good, good])]
    records = [each | {"request_id": "r"} | ({"attempt": n} if numbered else {}) for n, each in enumerate(attempts, 1)]
    summary = view_of(records).summary
    assert (summary.records, summary.requests, summary.mean_attempts, summary.p95_added_latency_ms) == (4, 1, 2, 50)
    assert (summary.first_pass_rate, summary.dead_ends) == (0, 0)
    assert (view_of(attempts).summary.requests, view_of(attempts).summary.dead_ends) == (2, 1)


def test_calls_that_are_logged_apart_under_one_attempt_are_one_attempt():
    records = [
        {"request_id": "r", "attempt": 1, "tool": "t", "output": OUTPUTS[stage]} for stage in ("passed", "schema")
    ]
    assert (view_of(records).summary.mean_attempts, view_of(records).summary.dead_ends) == (1, 1)


def test_each_field_has_its_accuracy_and_an_enum_its_confusions():
    pairs = [("passed", "a")] * 3 + [("passed", "b")] * 4 + [("schema", "a"), ("business", "c"), ("syntax", "a")]
    summary = view_of([{"output": OUTPUTS[stage], "expected": {"n": 1, "kind": kind}} for stage, kind in pairs]).summary
    assert [(each.field, each.right, each.total) for each in summary.accuracy] == [("/kind", 4, 10), ("/n", 7, 10)]
    assert [each.confusions for each in summary.accuracy] == [[('"b"', '"a"', 4), ('"c"', '"a"', 1)], []]
    assert (summary.fields[0], summary.agreement) == (("expected", "/kind", 6), 0.3)


def test_a_list_of_objects_is_graded_item_by_item():
    schema = json.dumps(closed(lines=array(closed(a=INTEGER, b=INTEGER))))
    records = [
        {"output": {"lines": [{"a": 1, "b": 2}] * size}, "expected": {"lines": [{"a": 1, "b": 3}]}} for size in (1, 2)
    ]
    summary = view_of(records, schema=schema, rules="").summary
    assert {each.field: each.right for each in summary.accuracy} == {
        "/lines/*/b": 0,
        "/lines (length)": 1,
        "/lines/*/a": 2,
    }


@pytest.mark.parametrize(("gap", "unit"), [(0.1, "second"), (3, "minute"), (600, "day"), (50_000, "month")])
def test_a_trend_has_a_unit_to_suit_its_span_and_says_which_way_it_goes(gap, unit):
    tally, contract = Tally(), sl.Contract(json.loads(SCHEMA))
    reports = [contract.run(OUTPUTS[stage]) for stage in ("passed", "schema")]
    size = 300 if unit in ("second", "minute") else 2_000
    for n in range(size):
        tally.add(Row(Record(n, "", time=START + timedelta(seconds=n * gap)), reports[n > size / 2 and n % 2]))
    trend = tally.summary.trend
    assert (trend.unit, sum(sum(each.stages.values()) for each in trend.periods)) == (unit, size)
    assert trend.finding.startswith("It is getting worse")


@pytest.mark.parametrize(
    ("share", "text"), [(1970 / 3000, "65.7%"), (0.99999, "99.9%"), (1, "100%"), (1e-5, "<0.1%"), (0, "0%")]
)
def test_a_share_is_rounded_to_the_nearest_but_never_to_all_or_none(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(("least", "status"), [("0.95", 0), ("95%", 0), ("0.951", 1), ("0", 0), ("1", 1)])
def test_the_least_pass_rate_sets_the_exit_status(gate, least, status):
    records = [{"output": OUTPUTS[stage]} for stage in ["passed"] * 19 + ["schema"]]
    assert gate(records, "--min-pass-rate", least)[0] == status


@pytest.mark.parametrize("least", ["95", "-1", "nan", "1e-1"])
def test_a_rate_that_could_be_a_slip_is_refused(gate, least):
    with pytest.raises(SystemExit):
        gate([], f"--min-pass-rate={least}")


def test_any_row_of_a_bar_can_be_read_again_with_its_verdict():
    job = job_of([{"id": n, "output": OUTPUTS["passed"], "idempotency_key": n // 2} for n in range(400)])
    view = log_view(*job, print)
    numbers = tuple(view.rows_behind(FAILING)[-2:])
    rows = rows_at(*job, numbers, view.duplicates_among(numbers))
    assert [(row.record.id, row.stage) for row in rows] == [("397", "authorization"), ("399", "authorization")]


def test_memory_does_not_grow_with_requests_or_times():
    report = sl.Contract(True).run("1")

    def peak(size):
        tracemalloc.start()
        tally = Tally()
        for n in range(size):
            tally.add(Row(Record(n, "1", request_id=f"r{n}", time=START + timedelta(seconds=n)), report))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert tally.summary.requests == size
        return highest

    assert peak(40_000) < 1.3 * peak(10_000)


IDS = ["007", "1e5", "12345678901234567890", "-5", "2027-01-04", "SEPT1", "北京", "=1+1"]
TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "007", '=HYPERLINK("x")', "é"]


def exported(kind):
    return export_view(*job_of([{"id": key, "output": text} for key, text in zip(IDS, TEXTS, strict=True)]), kind)


def test_a_programs_exports_keep_the_ids_and_the_text_of_what_failed():
    assert [(row["id"], row["output"]) for row in json.loads(exported("json"))] == list(zip(IDS, TEXTS, strict=True))
    assert [row["id"] for row in csv.DictReader(StringIO(exported("csv").decode("utf-8-sig")))] == [*IDS[:-1], "'=1+1"]


@pytest.mark.skipif(not shutil.which("soffice") and not os.environ.get("CI"), reason="LibreOffice is not installed")
def test_libreoffice_shows_the_exports_as_text(tmp_path):
    for kind in ("xlsx", "csv"):
        (tmp_path / f"from_{kind}.{kind}").write_bytes(exported(kind))
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    command += ["csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "shown"]
    # With no dialog to ask in, it takes a CSV for Latin-1 whatever its first bytes say.
    for given in (["from_xlsx.xlsx"], ["--infilter=CSV:44,34,76", "from_csv.csv"]):
        subprocess.run([*command, *given], cwd=tmp_path, check=True, capture_output=True)
    of_xlsx, of_csv = (
        list(csv.DictReader(StringIO((tmp_path / f"shown/from_{kind}.csv").read_text(encoding="utf-8-sig"))))
        for kind in ("xlsx", "csv")
    )
    assert [(row["id"], row["output"]) for row in of_xlsx] == list(zip(IDS, TEXTS, strict=True))
    assert [row["output"].removeprefix("'") for row in of_csv] == TEXTS


def test_a_bar_can_be_chosen_again_after_another_charts_and_lists_its_last_row(tab, url):
    records = [{"id": f"row-{n}", "output": OUTPUTS["schema" if n % 3 else "syntax"]} for n in range(300)]
    workspace = Workspace(page="gates", schema=SCHEMA, outputs=job_of(records)[2], layout="records")
    page = tab(links.link_to(workspace, url))
    for chart, stage, title in [("stage", "schema", "Rows: 2 Schema"), ("cause", "syntax", "· 1 Syntax")] * 2:
        click_on(page.locator(f'[class*=st-key-by_{chart}] [aria-roledescription=bar][aria-label*="stage: {stage}"]'))
        expect(page.get_by_role("heading", name="Rows:")).to_contain_text(title)
    page.get_by_role("button", name="Page 10", exact=True).click()
    shows(page, "row-297")


def test_the_page_compares_by_any_short_field_and_can_leave_one_that_is_gone(tab, url):
    workspace = Workspace(page="gates", schema=SCHEMA, outputs=job_of(mix(0))[2], layout="records", group_by="gone")
    page = tab(links.link_to(workspace, url))
    shows(page, "Its fields are")
    click(page, "Compare by", "combobox")
    page.get_by_role("option", name="The model, if there are several").click()
    shows(page, "Failures over time")
    click(page, "Compare by", "combobox")
    page.get_by_role("option", name="meta.prompt").click()
    shows(page, "could be chance")


def test_a_logs_own_ids_do_not_keep_the_example_from_it():
    rules = "example: {facts: {id: 1, paid: 5}}\nbusiness: [{code: paid, require: output.n <= facts.paid}]"
    *job, options = job_of([{"id": 7, "trace_id": "t", "output": OUTPUTS["passed"]}], rules=rules)
    assert log_view(*job, LogOptions(options.layout, use_example=True), print).summary.passed == 1


def test_records_with_no_model_are_shown_and_a_stray_space_makes_no_group():
    records = [{"model": model, "output": OUTPUTS["passed"]} for model in ("a", "a ", "b", None)]
    grouping = view_of(records).summary.grouping
    assert {each.label: each.records for each in grouping.groups} == {"a": 2, "b": 1, "(no value)": 1}
    assert grouping.findings[-1] == "The comparison leaves out 1 record with no model."


def test_groups_are_also_compared_on_what_was_expected(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    answers = [("careful", "spam")] * 50 + [("careful", "junk")] * 10 + [("bold", "spam")] * 30 + [("bold", "ham")] * 30
    records = [{"v": v, "output": json.dumps({"label": label}), "expected": {"label": "spam"}} for v, label in answers]
    (tmp_path / "log").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "s.json").write_text(json.dumps(closed(label={"enum": ["spam", "ham"]})))
    main(["gate", "s.json", "log", "--as", "records", "--by", "v"])
    out = " ".join(capsys.readouterr().out.split())
    assert "bold passes more often than careful: 100% against 83.3%" in out
    assert "careful is as expected more often than bold: 83.3% against 50%" in out


def test_a_table_with_fenced_cells_and_names_of_its_own_gets_the_flags(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with open("log.csv", "w", newline="") as file:
        csv.writer(file).writerows([["Key", "Model Answer"], *[["spam", '```json\n{"label": "spam"}\n```']] * 9])
    (tmp_path / "s.json").write_text(json.dumps(closed(label=STRING)))
    assert main(["gate", "s.json", "log.csv", "--as", "records"]) == 2
    assert "'output=Model Answer'" in capsys.readouterr().err
    flags = ["--column", "output=Model Answer", "--column", "expected=Key", "--repair"]
    main(["gate", "s.json", "log.csv", "--as", "records", *flags])
    assert "stands for the whole output" in "".join(capsys.readouterr())


def test_gate_runs_an_imported_class_with_its_validators(tmp_path):
    (tmp_path / "shop.py").write_text(
        "from pydantic import BaseModel, field_validator\nprint('noise')\n"
        "class Order(BaseModel):\n    n: int\n"
        "    @field_validator('n')\n    def even(cls, n):\n        assert n % 2 == 0\n        return n\n"
    )
    (tmp_path / "log").write_text('{"n": 2}\n{"n": 3}\n')
    code = "from strictlab.cli import main; main('gate shop:Order log --min-pass-rate 0.5'.split())"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ("1 of 2" in done.stderr, "noise" in done.stdout) == (True, False)


def test_groups_are_compared_on_expected_fields_whether_or_not_the_output_passes(gate):
    right_but_stopped = [{"prompt": "A", "output": '{"n": 100, "kind": "a"}', "expected": {"kind": "a"}}] * 20
    half_right = [{"prompt": "B", "output": OUTPUTS["passed"], "expected": {"kind": kind}} for kind in "ab" * 10]
    _, out = gate(right_but_stopped + half_right, "--by", "prompt")
    assert "A is as expected more often than B: 100% against 50%" in out
    assert "Passed, and as expected: 25%" in out


def test_columns_can_hold_single_parts_of_the_expected_value_and_of_the_facts():
    log = "Answer,Gold,Size,Most\n" + "".join(
        f'"{{""n"": 5, ""kind"": ""a""}}",{cells}\n' for cells in ("a,5,9", "b,5.0,9", "a,6,4", ",,")
    )
    rules = (
        "business:\n  - code: small\n    require: output.n <= facts.limits.most\nexample: {facts: {limits: {most: 9}}}"
    )
    columns = column_names("output=Answer, expected.kind=Gold, Expected.n=size, facts.limits.most=Most")
    options = LogOptions(Layout.RECORDS, columns, use_example=True)
    summary = log_view(Source(SCHEMA), rules, log, options, print).summary
    assert [(each.field, each.right, each.total) for each in summary.accuracy] == [("/kind", 2, 3), ("/n", 2, 3)]
    assert summary.causes == [("business", "missing_facts", 1), ("business", "small", 1)]
    assert (summary.passed, summary.unread_fields) == (2, {})


@pytest.mark.parametrize(
    "text", ["facts=a, facts.paid=b", "facts.order.id=a, facts.order=b", "model.name=a", "facts.=a"]
)
def test_a_part_must_be_of_data_and_mapped_once(text):
    with pytest.raises(sl.InputError, match=r"mapped twice|has no field"):
        column_names(text)


def test_a_mapped_part_joins_the_records_own_facts_and_never_overrules_them():
    rules = "business:\n  - code: within\n    require: facts.least <= output.n <= facts.most"
    records = [{"output": OUTPUTS["passed"], "top": 9, "facts": facts} for facts in ({"least": 0}, {"most": 0}, [])]
    options = LogOptions(Layout.RECORDS, column_names("facts.most=top"))
    summary = log_view(*job_of(records, rules=rules)[:3], options, print).summary
    assert (summary.passed, summary.stages["unreadable"]) == (1, 2)


def test_a_column_of_facts_has_one_type_and_rules_that_cannot_run_are_counted():
    rows = [("A-4", "49,90"), ("002", "-5,5"), ("10001", "1,234.50"), ("7", "#N/A")]
    log = "output;id no;paid\n" + "".join(f'"{{""id"": ""{each}""}}";{each};{paid}\n' for each, paid in rows)
    rules = "business:\n  - code: right\n    require: output.id == facts.id and abs(facts.paid) in [49.9, 5.5, 1234.5]"
    options = LogOptions(Layout.RECORDS, column_names("facts.id=id no, facts.paid=paid"))
    source = Source(json.dumps(closed(id=STRING)))
    view = log_view(source, rules, log, options, print)
    assert (view.summary.passed, view.summary.unevaluated) == (3, {"right": 1})
    assert view.notices[0] == 'The column "id no" is read as text, since it holds "A-4".'
    assert view.notices[-1].startswith("The rule right could not be evaluated for 1 record.")
    assert fields_view(source, rules, log, options).parts == ["expected.id", "facts.id", "facts.paid"]
