import contextlib
import csv
import json
import tracemalloc
from decimal import Decimal
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strictlab as sl
from strictlab.intake.logs import Layout
from strictlab.logs import export
from strictlab.logs.batch import LogOptions, judge, open_log
from strictlab.logs.metrics import Tally, figures, notices
from tests.builders import INTEGER, array, closed
from tests.vendor_fixtures import chat, chunk, stream

RULES = "authorization: [{code: too_high, require: output.a <= principal.limit}]\nexample: {principal: {limit: 5}}"
CONTRACT = sl.Contract(closed(a=INTEGER), RULES)
GOOD, BAD, HIGH = '{"a": 1}', '{"a": "x"}', '{"a": 9}'
PRETTY = '{\n  "a": 1\n}'


def rows(text, layout="auto", contract=CONTRACT, **options):
    settings = LogOptions(Layout(layout), use_example=True, **options)
    return list(judge(contract, open_log(contract, StringIO(text, newline=""), settings).records, settings))


def stages(*arguments, **options):
    return [(row.record.line, row.stage) for row in rows(*arguments, **options)]


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOOD, [(1, "passed")]),
        (PRETTY, [(1, "passed")]),
        (PRETTY[:-1], [(1, "syntax")]),
        (f"```json\n{GOOD}\n```", [(1, "syntax")]),
        (f"{GOOD}\nHope that helps!", [(1, "syntax")]),
        (f"[{GOOD}]", [(1, "schema")]),
        (
            f"\ufeff{GOOD}\r\n\r\n{BAD}\r\nnot JSON\r\n{HIGH}",
            [(1, "passed"), (3, "schema"), (4, "syntax"), (5, "authorization")],
        ),
        (f'{{"a": \n{GOOD}\n{BAD}\n', [(1, "syntax"), (2, "passed"), (3, "schema")]),
        (f"{PRETTY}\n{PRETTY}", [(1, "passed"), (4, "passed")]),
        (f'[{GOOD}, {{"a": 1, "a": 1}}]', [(1, "passed"), (1, "syntax")]),
        (json.dumps([GOOD, "oops"], indent=1), [(2, "passed"), (3, "syntax")]),
        (f"[\n {GOOD},\n {{broken}},\n {BAD}\n]", [(2, "passed"), (3, "syntax"), (4, "schema")]),
        (f"[{GOOD},\n{GOOD},", [(1, "passed"), (2, "passed"), (2, "syntax")]),
        (
            f'[{{"a": 1,}}, {GOOD}, {{"a": [1 2]}}, {GOOD}]',
            [(1, "syntax"), (1, "passed"), (1, "syntax"), (1, "passed")],
        ),
        (f'[\n {GOOD},\n {{"a": 1,\n {GOOD}\n]', [(2, "passed"), (3, "syntax"), (4, "passed")]),
        ("Sorry\rno\r", [(1, "syntax")]),
        (lines(GOOD, BAD), [(1, "passed"), (2, "schema")]),
        (
            lines(chat(content=GOOD), chat("length", content=GOOD)) + "\n{cut",
            [(1, "passed"), (2, "response"), (3, "unreadable")],
        ),
        (stream(chunk(content=GOOD), chunk("stop")), [(1, "passed")]),
        (lines(chunk(content=GOOD), chunk("stop")), [(1, "passed")]),
    ],
)
def test_a_log_is_cut_into_outputs_and_no_line_is_skipped(text, expected):
    assert stages(text) == expected


def test_the_reading_can_be_changed():
    assert stages("a\nb") == [(1, "syntax")]
    assert stages("a\nb", "lines") == [(1, "syntax"), (2, "syntax")]
    assert stages(f"{GOOD}\n{GOOD}", "one") == [(1, "syntax")]
    assert stages(lines(chat(content=GOOD)), "outputs") == [(1, "schema")]
    assert stages(GOOD, "replies") == [(1, "unreadable")]


def test_an_array_is_one_output_when_the_schema_wants_an_array():
    assert stages("[1, 2]", contract=sl.Contract(array(INTEGER))) == [(1, "passed")]


def test_records_are_suggested_but_never_assumed():
    text = lines(*[{"output": HIGH, "principal": {"limit": 99}}] * 2)
    assert open_log(CONTRACT, StringIO(text), LogOptions()).may_be_records
    assert {stage for _, stage in stages(text)} == {"unreadable"}
    assert {stage for _, stage in stages(text, "outputs")} == {"schema"}
    assert {stage for _, stage in stages(text, "records")} == {"passed"}


RECORDS = [
    {"output": GOOD, "finish_reason": "stop", "principal": '{"limit": 1}'},
    {"output": GOOD, "finish_reason": "length"},
    {"output": HIGH, "principal": '{"limit": 9}'},
    {"response": json.dumps(chat(content=BAD))},
    {"output": GOOD, "cost": "1,5"},
    {"output": GOOD, "sent_to": "claude"},
    {"output": GOOD, "principal": "{oops"},
]


@pytest.mark.parametrize(("delimiter", "title"), [(",", ""), (";", "Export of March\r\n\r\n"), ("\t", "\ufeff")])
def test_csv_as_spreadsheets_save_it(delimiter, title):
    buffer = StringIO()
    writer = csv.DictWriter(
        buffer, ["output", "response", "finish_reason", "principal", "cost", "sent_to"], delimiter=delimiter
    )
    writer.writerow(
        dict(
            zip(
                writer.fieldnames,
                ["Completion", "response", "Finish Reason", "principal", "cost", "sent_to"],
                strict=True,
            )
        )
    )
    writer.writerows([*RECORDS, {}])
    found = stages(title + buffer.getvalue(), "records", columns=(("output", "completion"),))
    assert [stage for _, stage in found] == [
        "passed",
        "response",
        "passed",
        "schema",
        "authorization",
        "unreadable",
        "unreadable",
    ]
    assert found[0][0] == 2 + title.count("\n")


@pytest.mark.parametrize(
    ("text", "words"), [("a,b\n1,2", "no header row"), ("output,output\n1,2", "Two columns"), (" \n", "empty")]
)
def test_a_log_that_cannot_be_read_says_why(text, words):
    with pytest.raises(sl.InputError, match=words):
        rows(text, "records")


def test_bad_records_are_counted():
    text = lines({"output": {"a": 1}}, {"other": 1}, [1]) + "\n{cut"
    assert [stage for _, stage in stages(text, "records")] == ["passed", "unreadable", "unreadable", "unreadable"]
    assert [stage for _, stage in stages('output\n1,2\n"open', "records")] == ["unreadable", "unreadable"]


@pytest.mark.parametrize(
    "text", ["```csv\noutput,expected\n1, Schema\n```\n", '```\n\n{"output": "1", "expected": "schema"}\n```']
)
def test_records_may_be_pasted_in_a_fence(text):
    assert [(row.record.line, row.agrees) for row in rows(text, "records")] == [(3, True)]


def test_a_stray_quote_costs_one_row():
    assert stages('output\n"oops\n1\n"{""a"": 1}"\n', "records") == [(2, "unreadable"), (3, "schema"), (4, "passed")]


@pytest.mark.parametrize("text", ["output\n1", '{"output": "1"}'])
def test_a_mapped_column_must_exist(text):
    with pytest.raises(sl.InputError, match="no column named"):
        rows(text, "records", columns=(("idempotency_key", "idem"),))


def test_a_batch_line_keeps_its_id_and_a_csv_input_can_be_data():
    [row] = rows(lines({"custom_id": "job-7", "response": {"status_code": 200, "body": chat(content=GOOD)}}))
    assert export.as_data(row)["request_id"] == "job-7"
    assert rows('output,input\n1,"{""a"": 1}"', "records")[0].record.input == {"a": 1}


def test_unreadable_lines_count_against_the_rates():
    assert summary_of({"output": GOOD}, {"other": 1}).first_pass_rate == 0.5


def summary_of(*records, **options):
    tally = Tally()
    for row in rows(lines(*records), "records", **options):
        tally.add(row)
    return tally.summary


def test_the_figures():
    summary = summary_of(
        {"output": GOOD, "request_id": "a", "attempt": 2, "latency_ms": 700, "cost": 0.1, "idempotency_key": "k"},
        {"output": BAD, "request_id": "a", "attempt": 1, "latency_ms": 100, "cost": 0.2, "idempotency_key": "k"},
        {"output": f"```\n{GOOD}\n```", "model": "m", "expected": {"a": 1}},
        {"output": HIGH, "model": "m", "expected": "pass"},
        {"output": BAD, "expected": "schema"},
        {"output": GOOD, "idempotency_key": "k"},
        repair=True,
    )
    assert (summary.requests, summary.first_pass_rate, summary.final_rate, summary.dead_ends) == (5, 2 / 5, 4 / 5, 1)
    assert (summary.mean_attempts, summary.p95_added_latency_ms, summary.cost) == (6 / 5, 700, Decimal("0.3"))
    assert (summary.stopped_at_authorization, summary.duplicates, summary.repaired, summary.agreement) == (
        2,
        1,
        1,
        2 / 3,
    )
    assert summary.causes[0] == ("schema", "wrong_type", 2)
    assert summary.fields == [("schema", "/a", 2), ("authorization", "/a", 1)]
    assert summary.models == [("authorization", "m", 1), ("passed", "m", 1)]


def test_a_rate_is_never_rounded_up_to_perfect():
    assert figures(summary_of(*[{"output": GOOD}] * 4_999, {"output": BAD}))["Valid at first try"] == "99.9%"


@pytest.mark.parametrize(("opening", "separator"), [("", "\n"), ("[", ",")])
def test_a_log_streams_in_constant_memory(tmp_path, opening, separator):
    def peak(size):
        (tmp_path / "log").write_text(
            opening + separator.join([GOOD[:-1] + " " * 200 + "}", BAD] * size) + "]" * len(opening)
        )
        tally, options = Tally(), LogOptions(use_example=True)
        tracemalloc.start()
        with (tmp_path / "log").open(newline="") as file:
            for row in judge(CONTRACT, open_log(CONTRACT, file, options).records, options):
                tally.add(row)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (tally.summary.passed, tally.summary.records) == (size, 2 * size)
        return highest

    assert peak(10_000) < 1.5 * peak(1_000)


FENCED = f"```json\n{GOOD}\n```"


@pytest.mark.parametrize("place", [0, 1, 5, 9])
@pytest.mark.parametrize(
    ("plain", "long", "code"),
    [
        (GOOD, FENCED, "code_fence"),
        (GOOD, f"```\n{PRETTY}\n```", "code_fence"),
        (GOOD, f"<think>\n{GOOD}\n</think>\n{GOOD}", "think_block"),
        (GOOD, f"<think>Hm</think>\n{FENCED}", "think_block"),
    ],
)
def test_a_wrapped_output_among_others_is_one_record(plain, long, code, place):
    text = "\n".join([plain] * place + [long] + [plain] * (9 - place))
    codes = [[problem.code for problem in row.report.problems] for row in rows(text)]
    assert codes == [[]] * place + [[code]] + [[]] * (9 - place)
    assert [row.stage for row in rows(text, repair=True)] == ["passed"] * 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PRETTY}\n{PRETTY}\n{FENCED}", [(1, "passed"), (4, "passed"), (7, "syntax")]),
        (f"{GOOD}\n{GOOD}\n[\n  {GOOD}\n]\n{PRETTY}", [(1, "passed"), (2, "passed"), (3, "schema"), (6, "passed")]),
        (
            f"{GOOD}\n{GOOD}\n```json\n{GOOD}\n{BAD}\n{FENCED}",
            [(1, "passed"), (2, "passed"), (3, "syntax"), (5, "schema"), (6, "syntax")],
        ),
        (f"{GOOD}\n{GOOD}\n{{\n{BAD}", [(1, "passed"), (2, "passed"), (3, "syntax"), (4, "schema")]),
        (f"{FENCED}\nHope that helps!", [(1, "syntax")]),
    ],
)
def test_no_inner_line_is_an_output_and_an_open_wrapper_swallows_no_others(text, expected):
    assert stages(text) == expected


def as_log(kind, *found):
    if kind == "json":
        return lines(*found)
    buffer = StringIO()
    writer = csv.DictWriter(buffer, list({name: None for record in found for name in record}))
    writer.writeheader()
    for record in found:
        writer.writerow({name: json.dumps(cell) if isinstance(cell, dict) else cell for name, cell in record.items()})
    return buffer.getvalue()


@pytest.mark.parametrize("kind", ["json", "csv"])
class TestJsonAndCsvAlike:
    @pytest.mark.parametrize("name", ["Finish_Reason", "finishReason", "FINISH-REASON", "finish reason", "stop_reason"])
    def test_a_field_is_read_in_any_spelling(self, kind, name):
        [row] = rows(as_log(kind, {"Output": GOOD, name: "Length"}), "records")
        assert row.report.verdict == "incomplete"

    def test_a_mapped_name_is_read_in_any_spelling_and_can_fill_two_fields(self, kind):
        columns = (("output", "raw_text"), ("request_id", "id"), ("idempotency_key", "id"))
        text = as_log(kind, *[{"rawText": GOOD, "_id": "x", "id": "7"}] * 2)
        found = [(row.record.request_id, row.stage) for row in rows(text, "records", columns=columns)]
        assert found == [("7", "passed"), ("7", "authorization")]

    @pytest.mark.parametrize(
        ("more", "words"),
        [
            ({"finsh_reason": "length"}, "nearly finish_reason"),
            ({"idempotence_key": "k"}, "nearly idempotency_key"),
            ({"finish_reason": "stop", "finishReason": "length"}, "Two columns"),
            ({"response": chat(content='{"a": 2}')}, "differs"),
        ],
    )
    def test_a_record_is_not_judged_when_a_guess_could_pass_it(self, kind, more, words):
        try:
            fault = rows(as_log(kind, {"output": GOOD, **more}), "records")[0].record.fault
        except sl.InputError as error:
            fault = error.reason
        assert words in fault

    def test_a_finish_reason_counts_beside_a_response(self, kind):
        record = {"output": '{"a":1}', "response": chat(content=GOOD)}
        text = as_log(kind, record | {"finish_reason": "stop"}, record | {"finish_reason": "length"})
        assert [row.report.verdict for row in rows(text, "records")] == ["pass", "incomplete"]

    @pytest.mark.parametrize(
        "other",
        [
            {"principal": {"limit": 0}},
            {"principal": None},
            {"principle": {"role": "guest"}},
            {"user": {"limit": 0}},
            {"facts": {"b": 1}},
            {"principal": {"limit": 0}, "cost": "much"},
        ],
    )
    def test_the_example_is_nobodys_stand_in_once_any_record_has_trusted_data(self, kind, other):
        found = rows(as_log(kind, *[{"output": GOOD}] * 4_000, {"output": GOOD, **other}), "records")
        assert {row.report.problems[0].code for row in found[:-1]} == {"missing_principal"}
        assert (len(found), found[-1].stage != "passed") == (4_001, True)

    @pytest.mark.parametrize(
        ("name", "is_withheld"),
        [
            *((name, True) for name in ("principal.limit", "principal_limit", "Limit", "userLimit", "principal.team")),
            ("limited", False),
        ],
    )
    def test_a_flattened_principal_withholds_the_example(self, kind, name, is_withheld):
        [row] = rows(as_log(kind, {"output": GOOD, name: 10}), "records")
        assert (row.stage, row.record.principal is None) == ("authorization" if is_withheld else "passed", is_withheld)

    def test_what_was_assumed_and_what_was_not_read_is_said(self, kind):
        tally = Tally()
        for row in rows(as_log(kind, {"output": GOOD, "modle": "m", "team": "9"}, {"team": "9"}), "records"):
            tally.add(row)
        used, slip, others = notices(tally.summary, False)
        assert used.startswith("The rules' example stood in for ")
        assert (slip, others) == ('"modle" was not read. If it is model, map it with model=modle.', 'Not read: "team".')


def test_no_row_is_taken_for_a_header_in_silence():
    text = "# March\n" + lines({"output": GOOD}, {"output": "", "model": "m"})
    assert stages(text, "records") == [(1, "unreadable"), (2, "passed"), (3, "syntax")]
    log = open_log(CONTRACT, StringIO("March\n\noutput\n1"), LogOptions(Layout.RECORDS))
    assert log.reading == "records, as CSV with its header on line 3"


def test_a_mapped_name_must_be_at_the_top_of_a_record():
    with pytest.raises(sl.InputError, match="no column named"):
        rows(lines({"output": GOOD, "meta": {"why": "length"}}), "records", columns=(("finish_reason", "why"),))


def test_stray_quotes_cost_a_bounded_number_of_reads_for_each_line(monkeypatch):
    reads, reader = [], csv.reader

    def counting(source, **options):
        return reader((reads.append(line) or line for line in source), **options)

    monkeypatch.setattr(csv, "reader", counting)
    found = stages("output,model\n" + 'x","y\n' * 1_000 + "1,m\n", "records")
    assert found == [*((line, "unreadable") for line in range(2, 1_002)), (1_002, "schema")]
    assert len(reads) < 8 * len(found)


PIECES = [*'{}[],;:"\n\r \0', GOOD, "output", '"output"', '"response"', "data: ", "1", '"candidates"', "```", "<think>"]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(list(Layout)))
def test_any_text_gives_rows_or_an_input_error(pieces, layout):
    with contextlib.suppress(sl.InputError):
        assert all(json.loads(sl.to_json(export.as_data(row)))["line"] >= 1 for row in rows("".join(pieces), layout))
