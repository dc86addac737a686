import json
from datetime import UTC, datetime
from decimal import Decimal
from io import StringIO

import pytest

import strictlab as sl
from strictlab.intake.columns import column_names
from strictlab.intake.logs import Layout
from strictlab.logs.batch import LogOptions, judge, open_log
from tests.builders import INTEGER, closed
from tests.test_logs import GOOD, as_log, lines, rows
from tests.vendor_fixtures import chat

CONTRACT = sl.Contract(closed(a=INTEGER))
NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)


def read(text, columns="", layout="records", contract=CONTRACT, **options):
    settings = LogOptions(Layout(layout), column_names(columns), **options)
    log = open_log(contract, StringIO(text, newline=""), settings)
    return log, list(judge(contract, log.records, settings))


@pytest.mark.parametrize("kind", ["json", "csv"])
class TestJsonAndCsvAlike:
    @pytest.mark.parametrize(
        "written",
        [
            *("2025-03-01T12:00:00Z", "2025-03-01T13:00:00+01:00", "2025-03-01 12:00:00.000000", "2025/3/1 12:00"),
            *(1740830400, 1740830400_000, 1740830400_000_000, "1740830400000000000", 45717.5),
        ],
    )
    def test_a_time_is_read_in_any_unit(self, kind, written):
        assert read(as_log(kind, {"output": GOOD, "createdAt": written}))[1][0].record.time == NOON

    @pytest.mark.parametrize(
        ("written", "number"),
        [("0,002", "0.002"), ("$0.01", "0.01"), ("1,234.5", "1234.5"), ("1,234", None), ("N/A", None), (-1, None)],
    )
    def test_a_cosmetic_cell_never_changes_a_verdict(self, kind, written, number):
        log, [row] = read(as_log(kind, {"output": GOOD, "cost": written}))
        assert (row.stage, row.record.cost) == ("passed", number and Decimal(number))
        assert len(log.notices) == (number is None)

    def test_times_that_cannot_be_read_are_counted(self, kind):
        log, found = read(as_log(kind, *({"output": GOOD, "time": each} for each in ("soon", "", "3/1/2025"))))
        assert {(row.stage, row.record.time) for row in found} == {("passed", None)}
        assert log.notices[0].startswith("The time of 2 records")

    def test_ids_stay_exact_and_an_empty_one_is_none(self, kind):
        ids = [12345678901234567890, "007", ""]
        found = read(as_log(kind, *({"output": GOOD, "trace_id": each, "request_id": each} for each in ids)))[1]
        assert [row.record.id for row in found] == ["12345678901234567890", "007", None]
        assert [row.record.request_id for row in found] == ["12345678901234567890", "007", None]

    @pytest.mark.parametrize(("by", "groups"), [("Model", ["m", None]), ("meta.v", ["1", "2"]), ("team", [None, "t"])])
    def test_any_field_can_group(self, kind, by, groups):
        first, second = {"model": "m", "meta": {"v": 1}}, {"meta": {"v": 2}, "team": "t"}
        found = read(as_log(kind, {"output": GOOD} | first, {"output": GOOD} | second), by=by)[1]
        assert [row.record.group for row in found] == groups
        assert found[0].record.model == "m"
        assert by.split(".")[0] not in found[1].record.names.unread

    def test_a_group_that_no_record_has_is_an_error(self, kind):
        with pytest.raises(sl.InputError, match="Its fields are: team"):
            read(as_log(kind, {"output": GOOD, "team": "t"}), by="tean")

    def test_grouping_by_a_principals_column_still_withholds_the_example(self, kind):
        [row] = rows(as_log(kind, {"output": GOOD, "user_limit": 0}), "records", by="user_limit")
        assert row.record.principal is None


def test_replies_group_by_their_model():
    reply = chat(content=GOOD) | {"model": "m", "id": "c1", "created": 1740830400}
    record = read(lines(reply, reply), layout="auto", by="model")[1][0].record
    assert (record.group, record.id, record.time) == ("m", "c1", NOON)


def test_fields_are_found_through_json_text():
    log, _ = read(lines({"output": GOOD, "meta": json.dumps({"v": "two"}), "note": "x" * 200}))
    assert {each.path: each.example for each in log.fields if each.is_short} == {"output.a": "1", "meta.v": "two"}


def test_nan_is_an_empty_cell_but_no_part_of_an_output():
    nan = float("nan")
    found = read(lines({"output": GOOD, "cost": nan}, {"output": {"a": nan}}, {"output": nan}))[1]
    assert [row.stage for row in found] == ["passed", "unreadable", "unreadable"]
