import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from strictlab.cli import main
from tests.builders import INTEGER, NUMBER, STRING, closed, mapping

REFUND = Path(__file__).parents[1] / "sample_schemas" / "refund"
SCHEMA, RULES, LOG = (str(REFUND / name) for name in ("schema.json", "rules.yaml", "outputs.jsonl"))
COMMAND = str(Path(sys.executable).with_name("strictlab"))
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="this needs POSIX pipes and signals")


@pytest.fixture
def run(capsys, tmp_path):
    """Arguments that are not strings are written to files."""

    def call(*arguments):
        words = []
        for number, each in enumerate(arguments):
            if not isinstance(each, str):
                (tmp_path / str(number)).write_bytes(each if isinstance(each, bytes) else json.dumps(each).encode())
            words.append(each if isinstance(each, str) else str(tmp_path / str(number)))
        return main(words), *capsys.readouterr()

    return call


def test_check_gives_lines_and_fails_only_on_errors(run):
    status, out, _ = run("check", SCHEMA)
    assert (status, f"{SCHEMA}:14: /properties/amount/minimum" in out) == (
        1,
        True,
    )
    status, out, _ = run("check", SCHEMA, "--target", "gemini", "--json")
    assert (status, json.loads(out)["schemas"][0]["findings"]["gemini"][0]["severity"]) == (0, "warning")


def test_check_covers_every_tool_and_their_shared_budgets(run):
    tools = [
        {"name": f"t{n}", "strict": True, "input_schema": closed(a=STRING, b=STRING, optional="ab")} for n in range(13)
    ]
    status, out, _ = run("check", tools, "--target", "anthropic")
    assert (status, "26 optional properties, over the limit of 24 for one request" in out) == (1, True)
    status, out, _ = run("check", [*tools, {"name": "bad", "input_schema": {"type": "x"}}], "--target", "openai")
    assert (status, out.startswith("error [unreadable-schema]"), "#13 bad /type" in out) == (2, True, True)


def test_adapt_prints_the_schema_and_lists_changes_apart(run):
    status, out, err = run("adapt", closed(m=mapping(INTEGER)), "--target", "openai")
    assert (status, json.loads(out)["properties"]["m"]["type"], err.startswith("reshaped: /properties/m")) == (
        0,
        "array",
        True,
    )
    assert run("adapt", closed(m=mapping(INTEGER)), "--target", "openai", "--keep-shape")[0] == 1
    tools = [{"name": name, "parameters": closed()} for name in "ab"]
    assert [each["name"] for each in json.loads(run("adapt", tools, "--target", "openai", "--json")[1])["tools"]] == [
        "a",
        "b",
    ]


def test_gate_reports_each_failure_and_a_summary(run):
    status, out, _ = run("gate", SCHEMA, LOG, "--rules", RULES, "--example", "--as", "records")
    assert status == 1
    assert f"{LOG}:2: reject at business [amount_exceeds_remaining] /amount: Not true: 120 <= min(100 - 20, 200)" in out
    assert "6 of 20 records passed." in out
    data = json.loads(
        run("gate", SCHEMA, LOG, "--rules", RULES, "--example", "--as", "records", "--repair", "--json")[1]
    )
    assert (len(data["results"]), data["summary"]["repaired"], data["results"][0]["value"]["amount"]) == (20, 2, 40)


def test_gate_uses_the_example_and_records_only_when_told(run):
    good = {"order_id": "A-17", "action": "refund", "amount": 1}
    assert [run("gate", SCHEMA, good, "--rules", RULES, *flag)[0] for flag in ([], ["--example"])] == [1, 0]
    assert "--as records" in run("gate", SCHEMA, LOG)[2]
    assert run("gate", INTEGER, b"text\n1\n", "--as", "records", "--column", "output=text")[0] == 0
    assert run("gate", INTEGER, b"output\n", "--as", "records")[0] == 1


@pytest.mark.parametrize(
    ("flags", "status"), [((), 1), (("--require", "backward"), 0), (("--require", "forward", "--json"), 1)]
)
def test_diff_guards_the_directions_that_are_required(run, flags, status):
    assert run("diff", INTEGER, NUMBER, *flags)[0] == status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("check", "missing.json"), "missing.json: No such file"),
        (("check", b'{\n"type": "strng"}'), "line 2, column 1, /type"),
        (("check", b"{\n\xff}"), "At line 2: The file is not UTF-8"),
        (("check", SCHEMA, "--name", "x"), "The names are: Refund"),
        (("gate", SCHEMA, LOG, "--rules", b"business: 1"), "list of rules"),
        (("gate", SCHEMA, LOG, "--column", "text"), "field=column"),
        (("gate", SCHEMA, LOG, "--rules", b""), "has no rules"),
        (("gate", "-", "-"), "Only one file"),
        (("diff", [{"name": "a"}, {"name": "b"}], SCHEMA), "--name"),
    ],
)
def test_input_that_cannot_be_read_exits_2_with_the_cause(run, arguments, words):
    status, _, err = run(*arguments)
    assert (status, words in err) == (2, True)
    assert json.loads(run(*arguments, "--json")[1])["error"]["reason"]


def test_users_text_cannot_drive_the_terminal(run):
    out = run("gate", closed(), {"\x1b[2J\n": 1})[1]
    assert ("\x1b" in out, "/\\x1b[2J\\n" in out) == (False, True)


def test_standard_input_as_a_whole_process():
    command = [COMMAND, "gate", SCHEMA, "-"]
    done = subprocess.run(command, input=b'{"order_id": "A-1", "action": "ask", "amount": 0}', capture_output=True)
    assert (done.returncode, b"1 of 1 record passed" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("check", SCHEMA, "--name", ""), "name"),
        (("check", ""), "file"),
        (("diff", SCHEMA, SCHEMA, "--name="), "name"),
        (("gate", SCHEMA, LOG, "--rules", ""), "rules"),
        (("gate", SCHEMA, LOG, "--as", "records", "--column", "output=output", "--column", " "), "column"),
        (("serve", "--host", ""), "host"),
    ],
)
def test_an_empty_value_is_not_taken_as_left_out(run, monkeypatch, arguments, name):
    monkeypatch.setattr("strictlab.cli.serve.run", lambda arguments: 0)
    status, _, err = run(*arguments)
    assert (status, f'"{name}" is empty' in err) == (2, True)


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "utf-8"])
def test_any_character_can_be_printed_in_any_encoding(tmp_path, encoding):
    name, path = "é名😀", tmp_path / "schema.json"
    path.write_text(json.dumps(closed({name: STRING | {"minLength": 1}})))

    def printed(*words):
        done = subprocess.run([COMMAND, *words], capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding})
        assert b"Traceback" not in done.stderr
        return done.stdout

    assert list(json.loads(printed("adapt", path, "--target", "gemini").decode())["properties"]) == [name]
    assert name in str(json.loads(printed("check", path, "--json").decode()))
    shown = {"cp1252": r"é\u540d\ud83d\ude00", "gbk": r"é名\ud83d\ude00", "utf-8": name}
    assert f"/properties/{shown[encoding]}/minLength" in printed("check", path).decode(encoding)


@pytest.fixture(params=["No space left on device", "Broken pipe"])
def broken_output(request):
    if request.param == "Broken pipe":
        reader, writer = os.pipe()
        os.close(reader)
    elif Path("/dev/full").exists():
        writer = os.open("/dev/full", os.O_WRONLY)
    else:
        pytest.skip("there is no /dev/full")
    yield writer, request.param
    os.close(writer)


@posix_only
@pytest.mark.parametrize(
    "words", [("--help",), ("diff", SCHEMA, SCHEMA), ("gate", SCHEMA, "-"), ("gate", SCHEMA, "-", "--json")]
)
def test_output_that_cannot_be_written_exits_2_and_is_not_blamed_on_the_input(broken_output, words):
    stream, cause = broken_output
    done = subprocess.run([COMMAND, *words], input="{}\n" * 2_000, stdout=stream, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, f"strictlab: The output could not be written in full: {cause}.\n")
    assert subprocess.run([COMMAND, *words], input=b"{}", stdout=stream, stderr=stream).returncode == 2


@posix_only
@pytest.mark.parametrize(
    ("closing", "words"), [(">&-", "could not be written"), ("<&-", "standard input: It is closed")]
)
def test_a_closed_stream_exits_2(closing, words):
    command = ["sh", "-c", f'"$0" check - {closing}', COMMAND]
    done = subprocess.run(command, input="{}", capture_output=True, text=True)
    assert (done.returncode, words in done.stderr) == (2, True)


@posix_only
def test_ctrl_c_exits_130_with_one_line(tmp_path):
    os.mkfifo(tmp_path / "log")
    process = subprocess.Popen(
        [COMMAND, "gate", SCHEMA, tmp_path / "log"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening a named pipe returns only once the command has opened it too.
    with (tmp_path / "log").open("w"):
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (
        "strictlab: Interrupted, so the output is not complete.\n",
        130,
    )


def test_a_repeated_option_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["gate", "schema.json", "log", "--rules", "a", "--rules", "b"])
    assert "--rules can be given only once" in capsys.readouterr().err
