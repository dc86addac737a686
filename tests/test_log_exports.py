import csv
import gzip
import json
import shlex
import tracemalloc
from datetime import UTC, datetime
from io import BytesIO, StringIO

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

import strictlab as sl
from strictlab import limits
from strictlab.cli import main
from strictlab.intake.cells import read_time
from strictlab.intake.columns import column_names, columns_text
from strictlab.intake.files import log_file, read_upload
from strictlab.intake.logs import Layout
from strictlab.logs.batch import LogOptions, open_log
from strictlab.logs.misreading import Misread, check_reading
from tests import export_fixtures as exports
from tests import test_log_fields
from tests.app_testing import click, opened, paste, text_of, upload, workspace_of
from tests.export_fixtures import BAD, EXPORTS, GOOD, SCHEMA, VERDICTS, as_lines
from tests.vendor_fixtures import chat

CONTRACT = sl.Contract(SCHEMA)
SPANS = "records=resourceSpans.*.scopeSpans.*.spans, output=attributes.gen_ai.output.messages"


def read(text, columns="", **options):
    return test_log_fields.read(text, columns, contract=CONTRACT, **options)


def verdicts(text, columns=""):
    return [row.report.verdict if row.report else "unreadable" for row in read(text, columns)[1]]


def misread(text, layout="auto", contract=CONTRACT):
    try:
        check_reading(contract, StringIO(text, newline=""), LogOptions(Layout(layout)))
    except Misread as error:
        return error
    return None


def as_csv(*rows):
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def gate(tmp_path, capsys):
    def run(data, *flags, schema=None):
        (tmp_path / "schema").write_bytes(schema or json.dumps(SCHEMA).encode())
        (tmp_path / "log").write_bytes(data.encode() if isinstance(data, str) else data)
        status = main(["gate", str(tmp_path / "schema"), str(tmp_path / "log"), "--json", *flags])
        return status, json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("export", EXPORTS)
class TestExports:
    @pytest.mark.parametrize("layout", ["auto", "records"])
    def test_the_suggested_reading_judges_each_call_truly(self, export, layout):
        rows = read(export(), columns_text(misread(export(), layout).columns))[1]
        assert [row.report.verdict for row in rows] == VERDICTS
        assert [(row.record.id, row.record.model) for row in rows] == [(f"c{n}", "m") for n in range(20)]
        if export is not exports.promptfoo:
            assert {row.record.time for row in rows} == {datetime.fromtimestamp(exports.START, UTC)}

    def test_the_command_prints_flags_that_work(self, export, gate):
        status, refusal = gate(export())
        flags = shlex.split(refusal["error"]["remedy"].partition("read it with: ")[2])
        assert (status, "summary" in refusal) == (2, False)
        assert [row["verdict"] for row in gate(export(), *flags)[1]["results"]] == VERDICTS


def test_the_list_is_found_by_its_outputs_and_each_record_keeps_its_line():
    text = exports.promptfoo()
    log, rows = read(text, "output=response.output")
    assert log.reading == "records, in the list at results.results"
    assert [text.splitlines()[row.record.line].strip() for row in rows] == [f'"id": "c{n}",' for n in range(20)]


@pytest.mark.parametrize("lost", [3, 40, 400])
def test_a_batch_that_is_cut_off_is_counted_and_the_next_is_read(lost):
    first, second = exports.opentelemetry().splitlines()
    found = verdicts(f"{first[:-lost]}\n{second}", f"{SPANS}, only=attributes.gen_ai.request.model")
    assert (found[:6], found[-13:]) == (VERDICTS[:6], VERDICTS[7:])
    assert "unreadable" in found


def test_a_path_into_a_reply_sees_how_the_reply_ended():
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": BAD}}
    bodies = [chat(content=GOOD), chat("length", content=GOOD), chat(refusal="No"), chat(tool_calls=[call])]
    expected = ["pass", "incomplete", "refused", "field_error"]
    assert verdicts(as_lines(bodies), "output=choices.0.message.content") == expected
    in_text = as_csv(["raw"], *([json.dumps(body)] for body in bodies))
    assert verdicts(in_text, "output=raw.choices.0.message.content") == verdicts(in_text, "output=raw") == expected


@pytest.mark.parametrize(
    "message",
    [
        lambda *texts: {
            "role": "assistant",
            "tool_calls": [{"function": {"name": "f", "arguments": t}} for t in texts],
        },
        lambda *texts: {"type": "ai", "tool_calls": [{"name": "f", "args": json.loads(t)} for t in texts]},
        lambda *texts: [
            {
                "role": "assistant",
                "parts": [{"type": "tool_call", "name": "f", "arguments": json.loads(t)} for t in texts],
                "finish_reason": "tool_call",
            }
        ],
        lambda *texts: {
            "role": "assistant",
            "content": [{"type": "text", "text": GOOD}]
            + [{"type": "tool_use", "name": "f", "input": json.loads(t)} for t in texts],
        },
    ],
)
def test_each_tool_call_of_a_message_is_judged(message):
    assert verdicts(as_lines([{"said": message(BAD, GOOD)}]), "output=said") == ["field_error", "pass"]


def test_an_output_cannot_pass_by_imitating_a_message():
    fake = json.dumps({"role": "assistant", "content": GOOD})
    assert verdicts(as_lines([{"output": fake}] * 2)) == ["field_error"] * 2
    assert verdicts(as_lines({"text": each} for each in (GOOD, fake, GOOD)), "output=text") == [
        "pass",
        "field_error",
        "pass",
    ]


def test_an_error_overrules_an_output_only_when_it_is_mapped_and_may_come_late():
    text = as_lines([{"output": GOOD}] * 300 + [{"output": GOOD, "error": "Timed out"}])
    log, rows = read(text)
    assert (rows[-1].stage, "1 record (line 301)" in log.notices[0]) == ("passed", True)
    assert verdicts(text, "error=error")[-2:] == ["pass", "provider_error"]


def test_records_that_are_left_out_are_counted():
    log, rows = read(exports.langfuse_api(), "output=output, only=type=GENERATION")
    assert (len(rows), log.notices[-1]) == (20, "Left out by only=type=GENERATION: 1 record (line 1).")


def test_only_an_output_is_suggested_and_never_a_reference_or_a_principal():
    record = {"gold": GOOD, "text": BAD, "user": {"limit": 1}}
    assert misread(as_lines([record] * 5)).columns == (("output", "text"), ("expected", "gold"))
    assert misread(as_lines([record | {"text": "No"}] * 5)).columns is None


def test_an_open_schema_does_not_pass_an_export_unread():
    contract = sl.Contract({"type": "object", "properties": SCHEMA["properties"]})
    assert dict(misread(exports.langsmith(), contract=contract).columns)["output"].startswith("outputs.")


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (f"{BAD}\n" * 9, "auto"),
        (f"```json\n{GOOD}\n```\n" * 9, "auto"),
        (f'{{"result": {GOOD}}}\n' * 9, "auto"),
        (f'{{"result": {GOOD}, "note": 1}}', "auto"),
        (as_lines([{"output": "Sorry", "model": "m"}] * 9), "records"),
        (exports.langfuse(), "outputs"),
    ],
)
def test_bad_outputs_are_not_taken_for_a_misreading(text, layout):
    assert misread(text, layout) is None


def test_a_csv_with_its_own_names_a_title_and_totals():
    text = as_csv(["March"], [], ["Ref", "Text", "Cost"], ["1", GOOD, "$1"], ["2", "", "1"], ["Total", "", "2"])
    assert misread(text).columns == (("output", "Text"),)
    log, rows = read(text, "output=Text")
    assert [row.stage for row in rows] == ["passed", "syntax"]
    assert log.notices == ["Line 6 is a row of totals, so it was not judged."]
    assert verdicts(text + as_csv(["3", GOOD, "1"]), "output=Text") == ["pass", "reject", "reject", "pass"]


@pytest.mark.parametrize(
    ("city", "encoding", "assumed"),
    [
        ("Zürich 北京", "utf-16", "utf-16"),
        ("Zürich 北京", "utf-16-le", "utf-16-le"),
        ("São Paulo, €5", "cp1252", "cp1252"),
        ("北京市", "gbk", "gb18030"),
        ("Привет мир", "cp1251", "cp1251"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_survives_as_windows_saves_it(city, encoding, assumed, pack):
    text = as_csv(["id", "output"], *[["1", BAD]] * 3_000, ["2", city])
    assert read_upload(pack(text.encode(encoding))) == (
        text,
        (f"The text is not UTF-8, so it was read as {assumed}.",),
        False,
    )


def test_the_encoding_can_be_given_and_a_schema_may_have_any(gate):
    log = '{"city": "Łódź", "floor": 1}'.encode("cp1250")
    for schema in (json.dumps(SCHEMA).encode("utf-16"), f"# Café\n{json.dumps(SCHEMA)}".encode("cp1252")):
        assert gate(log, "--encoding", "cp1250", schema=schema)[1]["results"][0]["value"]["city"] == "Łódź"
    assert "not an encoding" in gate(log, "--encoding", "zip")[1]["error"]["reason"]


@pytest.mark.parametrize("city", ["Oslo", "Zürich"])
@pytest.mark.parametrize("flags", [[], ["--as", "records"]])
def test_a_bad_byte_costs_one_row(gate, city, flags):
    value = {"city": city, "floor": 1}
    line = as_lines([{"output": value} if flags else value]).encode()
    status, found = gate(line * 3_000 + line.replace(b'",', b'\xe9",') + line, *flags)
    stages = found["summary"]["stages"]
    assert (status, stages["passed"], stages["unreadable"]) == (1, 3_001, 1)


def workbook():
    book, data = openpyxl.Workbook(), BytesIO()
    book.active.title = "Notes"
    book.active.append(["Written in March"])
    sheet = book.create_sheet("Calls")
    for row in [["id", "time", "output"], ["0012345678901234567890", datetime(2025, 3, 1), GOOD], [7, None, BAD]]:
        sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(data)
    return data.getvalue()


def parquet():
    data = BytesIO()
    columns = {"id": [2**62 + 1, None], "time": [datetime(2025, 3, 1), None], "output": [json.loads(GOOD), None]}
    pyarrow.parquet.write_table(pyarrow.table(columns | {"error": [None, "Timed out"]}), data)
    return data.getvalue()


def test_a_workbook_keeps_its_ids_and_names_its_sheets(gate):
    found = gate(workbook())[1]
    assert [(row["id"], row["verdict"]) for row in found["results"]] == [
        ("0012345678901234567890", "pass"),
        ("007", "field_error"),
    ]
    assert found["notices"] == ['The sheet "Calls" was converted to CSV.', 'Sheets not read: "Notes".']
    assert '"Notes" was converted' in gate(workbook(), "--sheet", "notes")[1]["error"]["remedy"]


def test_parquet_keeps_its_ids_and_nested_values():
    rows = read(read_upload(parquet()).text)[1]
    assert [(row.record.id, row.report.verdict) for row in rows] == [(str(2**62 + 1), "pass"), (None, "provider_error")]
    assert rows[0].record.time == datetime(2025, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("make", "words"), [(workbook, "xlsx"), (parquet, "Parquet"), (lambda: gzip.compress(GOOD.encode()), "gzip")]
)
def test_a_damaged_file_is_refused(gate, make, words):
    status, found = gate(make()[:-30])
    assert (status, words in found["error"]["reason"]) == (2, True)


@pytest.mark.parametrize("make", [workbook, parquet, lambda: gzip.compress(b" " * 1_000)])
def test_the_page_limits_a_file_by_its_unpacked_size(make, monkeypatch):
    monkeypatch.setattr(limits, "LOG_SIZE", limits.Limit("A log", 50, "bytes"))
    with pytest.raises(sl.InputError, match="over the limit"):
        read_upload(make())


def test_a_compressed_wrapper_is_read_in_constant_memory():
    text = exports.opentelemetry(exports.CALLS * 600).encode()
    data = BytesIO(gzip.compress(text))
    tracemalloc.start()
    with log_file(data) as file:
        log = open_log(CONTRACT, file.text, LogOptions(Layout.RECORDS, column_names(SPANS)))
        number = sum(1 for _ in log.records)
    highest = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (number, highest < len(text) / 3) == (12_002, True)


def gates_page():
    return paste(opened("gates"), "schema", json.dumps(SCHEMA))


@pytest.mark.parametrize(
    ("log", "passed"),
    [
        (exports.opentelemetry(), "8 of 20"),
        (as_lines([{"attempt": 1, "request_id": "r", "finish_reason": "stop", "output": GOOD}]), "1 of 1"),
    ],
)
def test_one_click_takes_the_suggestion(log, passed):
    app = upload(gates_page(), "outputs", gzip.compress(log.encode()))
    assert ("probably misread" in text_of(app), " pass." in text_of(app).partition("per layer")[2]) == (True, False)
    assert f"{passed} pass." in text_of(click(app, "Use this reading"))


def test_fields_are_picked_from_menus():
    def menu(label):
        return next(each for each in app.selectbox if each.label == label)

    app = paste(gates_page(), "outputs", as_lines([{"ref": "r1", "text": GOOD}] * 2))
    assert menu("Or choose the output field").options[1].startswith('Suggested: text, as in {"city"')
    app = menu("Or choose the output field").set_value("text").run()
    app = menu("Another field").set_value("model").run()
    app = menu("Read it from").set_value("ref").run()
    assert (workspace_of(app).columns, "2 of 2 pass." in text_of(app)) == ("output=text, model=ref", True)


def test_the_page_keeps_saying_what_was_assumed_of_an_upload():
    app = upload(gates_page(), "outputs", workbook()).run()
    assert ("1 of 2 pass." in text_of(app), 'Sheets not read: "Notes"' in text_of(app)) == (True, True)
    app = upload(app, "outputs", parquet())
    assert ("The Parquet file" in text_of(app), "Sheets" in text_of(app)) == (True, False)


@pytest.mark.parametrize("key", ["correct_answer", "approved_answer"])
def test_the_answer_key_is_never_suggested_as_the_output(key):
    columns = dict(misread(as_lines([{"answer": BAD if n % 2 else GOOD, key: GOOD} for n in range(12)])).columns)
    assert (columns["output"], columns.get("expected", key)) == ("answer", key)


def test_the_steps_that_called_a_model_are_suggested_with_their_failures_and_finish_reasons():
    calls = [{"run_type": "llm", "answer": GOOD, "meta": {"finish_reason": "length"}}] * 8
    steps = [{"run_type": "llm", "error": "down"}, {"run_type": "chain", "answer": "{}"}]
    columns = misread(as_lines(calls + steps)).columns
    assert verdicts(as_lines(calls + steps), columns_text(columns)) == ["incomplete"] * 8 + ["provider_error"]


@pytest.mark.parametrize(
    ("record", "columns", "words"),
    [
        ({"output": GOOD, "meta": {"finish_reason": "length"}}, "", "finish_reason=meta.finish_reason"),
        ({"answers": [GOOD, "No."]}, "output=answers.0", "Only the first item of answers"),
    ],
)
def test_what_could_change_a_verdict_is_not_left_unread_in_silence(record, columns, words):
    assert words in " ".join(read(as_lines([record] * 2), columns)[0].notices)


@pytest.mark.parametrize(
    ("text", "day"), [("3/4/2027 1:00:00 PM", 4), ("04.03.2027 13:00", 4), ("3/4/2027 13:00", None)]
)
def test_a_local_time_is_read_only_where_its_order_is_sure(text, day):
    assert read_time(text) == (day and datetime(2027, 3, day, 13, tzinfo=UTC))
