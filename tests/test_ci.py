"""`strictlab check` as it is used in CI."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from strictlab.cli import main
from tests.builders import INTEGER, STRING, closed, mapping

ROOT = Path(__file__).parents[1]
GOOD = closed(a=STRING | {"description": "A"})
OPTIONAL = closed(a=STRING, optional="a")
OPEN = {"type": "object", "properties": {"a": STRING}, "required": ["a"]}


@pytest.fixture
def check(capfd, tmp_path, monkeypatch):
    """Runs in an empty folder, after writing the files."""
    monkeypatch.chdir(tmp_path)

    def call(words, files=None):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return main(["check", *(words.split() if isinstance(words, str) else words)]), *capfd.readouterr()

    return call


def test_an_unreadable_file_hides_no_other_and_its_status_wins(check):
    files = {"good": GOOD, "bad": OPTIONAL, "broken": '{\n"type": "strng"}'}
    assert [check(words, files)[0] for words in ("good good", "good bad", "bad broken")] == [0, 1, 2]
    _, out, err = check("broken missing bad good")
    assert "    bad:4: /properties/a\n" in out
    assert "openai: 0 warnings, 1 error, in 1 of 2 schemas\n" in out
    assert out.endswith("2 of 4 files could not be read.\n")
    assert ("broken: At line 2" in err, "missing: No such file" in err) == (True, True)
    broken, bad = json.loads(check("broken bad --format json")[1])["files"]
    [finding] = bad["schemas"][0]["findings"]["openai"]
    assert (broken["file"], broken["error"]["line"], finding["file"], finding["line"]) == ("broken", 2, "bad", 4)


def test_json_for_one_file_has_its_keys_at_the_top(check):
    out = check("a --json", {"a": OPEN})[1]
    assert {"recognised", "schemas", "budgets"} <= json.loads(out).keys()
    assert check("a --format json")[1] == out
    assert check("a --json --format github")[0] == 2
    assert "no rule" in json.loads(check("a --format json --ignore x")[1])["error"]["reason"]


def test_vendors_that_agree_share_a_message_and_a_fix(check):
    out = check("a b --target openai --target anthropic", {"a": OPEN, "b": OPEN})[1]
    assert out.splitlines()[:5] == [
        "error [open-object] in 2 places",
        "  OpenAI and Anthropic refuse an object without additionalProperties: false.",
        '  Fix: Add "additionalProperties": false.',
        "    a:1: (root)",
        "    b:1: (root)",
    ]
    assert "--all" not in out


def test_what_holds_for_only_one_vendor_is_said_of_that_one(check):
    schema = closed(m=mapping(INTEGER), n=INTEGER | {"minimum": 1}, o={"oneOf": [STRING, INTEGER]})
    out = check("a --target openai --target anthropic", {"a": schema})[1]
    assert "not named in advance. Anthropic: The SDK closes it instead" in out
    assert ("/n/minimum (Anthropic)\n" in out, "/o/oneOf\n" in out) == (True, True)


def test_a_rule_that_is_an_error_and_a_warning_gives_its_fix_once(check):
    out = check("a", {"a": closed(a={})})[1]
    assert (out.count("[untyped-schema]"), out.count("Give it a type")) == (2, 1)


def awkward_server():
    members = [
        mapping(INTEGER),
        {},
        {"type": "array"},
        {"enum": [1, "a"]},
        {"oneOf": [STRING, INTEGER]},
        STRING | {"pattern": "(?=a)\\b", "format": "phone"},
        {"type": "array", "prefixItems": [STRING], "minItems": 2},
        {"$ref": "#"},
    ]
    return [
        {
            "name": f"a_tool_with_a_long_name.{n}",
            "inputSchema": {"type": "object", "properties": {"a": members[n % 8], "b": STRING | {f"x{n}": 1}}},
        }
        for n in range(30)
    ]


@pytest.mark.parametrize("flags", ["", "--strict", "--strict --advice"])
def test_thirty_tools_fit_on_one_screen_and_every_rule_is_named(check, flags):
    status, out, _ = check(f"tools {flags}", {"tools": awkward_server()})
    whole = check(f"tools {flags} --all")[1]
    assert sum(-(-len(line) // 120) or 1 for line in out.splitlines()) <= 40
    assert (status, out.startswith("error ["), "Use --all" in out, "Use --all" in whole) == (1, True, True, False)
    rules = re.compile(r"(error|warning|advice) \[([a-z-]+)\]")
    assert rules.findall(out) == rules.findall(whole)
    severities = [severity for severity, _ in rules.findall(out)]
    assert severities == sorted(severities, key=["error", "warning", "advice"].index)
    assert sum(map(int, re.findall(r"\] in (\d+) place", whole))) == whole.count("\n    tools")


def test_strict_mode_is_mentioned_until_it_is_asked_for(check):
    tools = [{"name": f"t{n}", "inputSchema": OPEN} for n in range(21)]
    status, out, _ = check("tools", {"tools": tools})
    assert (status, "Use --strict" in out) == (0, True)
    for flag in ("--strict", "--tool"):
        status, out, _ = check(f"tools {flag}")
        assert (status, "Use --strict" in out, out.startswith("error [too-many-strict-tools]")) == (1, False, True)
    status, out, _ = check("tools --strict --target anthropic --ignore too-many-strict-tools,open-object")
    assert (status, out.endswith("anthropic: 0 warnings, 0 errors, 22 ignored\n")) == (0, True)


def test_advice_is_given_only_on_request(check):
    files = {"a": closed(a=INTEGER, b=INTEGER)}
    assert ["missing-descriptions" in check(words, files)[1] for words in ("a", "a --json")] == [False, False]
    files = {"b": closed(a=INTEGER, b=INTEGER, optional="a")}
    assert ["optional-before-required" in check(words, files)[1] for words in ("b", "b --advice")] == [False, True]
    status, out, _ = check("a --advice")
    assert (status, out.count("advice [missing-descriptions] in 1 place")) == (0, 1)


def test_ignored_rules_are_counted_and_do_not_fail(check):
    files = {"a": {"type": "object", "properties": {"a": STRING}}}
    assert check("a --target openai --ignore open-object", files)[0] == 1
    words = "a --target anthropic --ignore open-object --ignore map,optional-property"
    status, out, _ = check(words)
    assert (status, "open-object" in out, "0 errors, 1 ignored" in out) == (0, False, True)
    data = json.loads(check(f"{words} --json")[1])
    assert (data["ignored"], data["schemas"][0]["findings"]) == (1, {"anthropic": []})


@pytest.mark.parametrize(
    ("rule", "words"),
    [("open-objects", "Did you mean open-object?"), ("map,", 'named ""'), ("unreadable-schema", "cannot be ignored")],
)
def test_a_rule_that_cannot_be_ignored_is_refused(check, rule, words):
    status, out, err = check(f"a --ignore {rule}", {"a": GOOD})
    assert (status, out, words in err) == (2, "", True)


def test_github_commands_have_true_lines_and_keep_text_as_text(check):
    name = "50%\r\n::error::x"
    files = {"a,b%.json": closed({name: STRING}, optional=[name]), "::broken": '{\n"type": "strng"}'}
    status, out, err = check(["./a,b%.json", "::broken", "--format", "github", "--target", "openai"], files)
    broken, *found, read_as, _, _ = out.splitlines()
    assert (status, err) == (2, "")
    assert broken.startswith("::error title=strictlab (unreadable-file),file=%3A%3Abroken,line=2::")
    assert (
        "::error title=strictlab (optional-property),file=a%2Cb%25.json,line=4::/properties/50%25%0D%0A::error::x: "
        "OpenAI refuses a property that required leaves out. Fix: Make it required and nullable, and read null as "
        "absent."
    ) in found
    assert read_as.startswith("::notice title=strictlab::Read as")


BASE = """\
from pydantic import BaseModel, Field

class Base(BaseModel):
    inherited: int = 1

class Item(BaseModel):
    first: str
    own_name: int = Field(1, alias="wire/name")
"""
MODELS = """\
import atexit, dataclasses, os, sys
from typing import Generic, TypeVar
from pydantic import BaseModel, create_model
from . import base
print("noise", sys.stdout.isatty()); os.write(1, b"more"); atexit.register(print, "late"); os.chdir("/")
T = TypeVar("T")
class Page(BaseModel, Generic[T]):
    page: T | None = None
@dataclasses.dataclass
class Item:
    namesake: int = 1
class Order(base.Base):
    items: Page[base.Item]
    other: Item
    again: "Order | None"
Made = create_model("Made", a=(int, 1))
VALUE = {}
"""
PROJECT = {"app/__init__.py": "", "app/base.py": BASE, "app/models.py": MODELS}


def places_of(out, rule):
    findings = json.loads(out)["schemas"][0]["findings"]["openai"]
    return {each["pointer"].split("/")[-1]: (each["file"], each["line"]) for each in findings if each["rule"] == rule}


@pytest.mark.parametrize("reference", ["app.models:Order", "app/models.py:Order"])
def test_an_imported_class_has_its_true_places_and_cannot_spoil_json(check, reference):
    status, out, err = check(f"{reference} --json", PROJECT)
    assert (status, "noise" in err, "more" in err) == (1, True, True)
    assert places_of(out, "optional-property") == {
        "inherited": ("app/base.py", 4),
        "wire~1name": ("app/base.py", 8),
        "page": ("app/models.py", 8),
        "namesake": ("app/models.py", 11),
    }
    assert places_of(out, "open-object")["Order"] == ("app/models.py", 12)


def test_a_class_without_source_has_its_module_and_a_pydantic_fix(check):
    out = check("app.models:Made", PROJECT)[1]
    assert "  Fix: Write `field: T | None` with no default.\n    app/models.py: /properties/a\n" in out


def test_files_of_one_name_are_not_taken_for_each_other(check):
    model = "from pydantic import BaseModel\nclass M(BaseModel):\n    {}: int = 1\n"
    out = check("a/types.py:M b/types.py:M", {f"{each}/types.py": model.format(each) for each in "ab"})[1]
    assert "    a/types.py:3: /properties/a\n    b/types.py:3: /properties/b\n" in out


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("nothing:M", "No module named 'nothing'. Run strictlab from"),
        ("nothing.py:M", "No such file"),
        ("app.models:Ordre", "Page"),
        ("app.models:VALUE", "not a class"),
        ("app.models:os", "Pydantic cannot make a schema"),
        ("exits:M", "SystemExit: 0"),
        ("dies:M", "stopped with status 0"),
    ],
)
def test_a_class_that_cannot_be_imported_exits_2(check, reference, words):
    status, _, err = check(reference, PROJECT | {"exits.py": "raise SystemExit(0)", "dies.py": "import os;os._exit(0)"})
    assert (status, f"strictlab: {reference}: " in err, words in err) == (2, True, True)


def test_nothing_is_run_when_a_file_has_the_name(check):
    files = {"m.py": f"open('ran', 'w')\n{BASE}", "m:Base": GOOD, "m.json": GOOD}
    assert [check(words, files)[0] for words in ("m.py", "m:Base", "m.json:Base")] == [1, 0, 2]
    assert not Path("ran").exists()
    assert (check("m:Item")[0], Path("ran").exists()) == (1, True)


def test_the_version_is_the_projects(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert capsys.readouterr().out == f"strictlab {project['version']}\n"


def test_the_hook_picks_schemas_and_runs_on_them(check):
    [hook] = YAML().load(ROOT / ".pre-commit-hooks.yaml")
    names = ["a/schema.json", "order.schema.yml", "mcp_tools.json", "package.json", "devtools.json"]
    picked = [name for name in names if re.search(hook["files"], name)]
    assert (picked, hook["entry"]) == (names[:3], "strictlab check")
    assert check(picked, dict.fromkeys(picked, GOOD))[0] == 0


def test_a_check_of_json_loads_only_what_it_needs():
    heavy = {"pydantic", "numpy", "jsonschema", "strictlab.adapting", "strictlab.gates"}
    code = f"import sys; from strictlab.cli import main; main(sys.argv[1:]); print({heavy} & sys.modules.keys())"
    command = [sys.executable, "-c", code, "check", ROOT / "sample_schemas" / "refund" / "schema.json"]
    assert subprocess.check_output(command, text=True).endswith("set()\n")
