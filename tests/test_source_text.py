"""Zod and Pydantic source, wherever a schema's text is taken."""

import json
import subprocess
import sys

import pytest

import strictlab as sl
from strictlab import limits
from strictlab.cli import main
from strictlab.views.source import Source
from strictlab.views.vendors import VendorOptions, vendors_view
from tests.app_testing import marks_of, opened, paste, text_of
from tests.builders import STRING, closed

CLASS = "class Stop(BaseModel):\n    city: str\n    rooms: dict[str, int]\n"
CONSTANT = "const Stop = z.object({\n  city: z.string(),\n  rooms: z.record(z.string(), z.number()),\n});\n"
VALIDATED = """class Stop(BaseModel):
    city: str

    @field_validator("city")
    def is_known(cls, value):
        return CITIES[value]
"""
REFINED = "const Stop = z.object({\n  city: z.string().refine((city) => city in CITIES),\n});\n"
both = pytest.mark.parametrize("source", [CLASS, CONSTANT], ids=["Pydantic", "Zod"])
both_unchecked = pytest.mark.parametrize("source", [VALIDATED, REFINED], ids=["Pydantic", "Zod"])


@both
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f"Here is mine:\n\n```\n{text}```\n\nWhy is it refused?",
        lambda text: f"Mine:\n~~~\n{text}~~~\nWhy?",
        lambda text: f"Mine:\n````code\n{text}````\nWhy?",
        lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
        lambda text: text.replace("  ", "\u00a0\u00a0"),
    ],
    ids=["Windows", "fenced", "tildes", "long fence", "indented", "from a web page"],
)
def test_source_as_people_save_it_gives_the_same_schema(source, saved):
    [clean], [found] = sl.read_schemas(source), sl.read_schemas(saved(source))
    assert (found.name, found.schema) == ("Stop", clean.schema)


@both
@pytest.mark.parametrize("as_yaml", [False, True])
def test_a_schema_that_quotes_code_is_still_data(source, as_yaml):
    text = json.dumps({"type": "string", "description": source})
    if as_yaml:
        text = "type: string\ndescription: |\n" + "".join(f"  {line}\n" for line in source.splitlines())
    assert sl.read_schemas(text)[0].schema == {"type": "string", "description": source}


@both
def test_code_in_a_fence_that_is_never_closed_is_not_dropped(source):
    with pytest.raises(sl.InputError, match="never closed") as raised:
        sl.read_schemas(f"```\n{source}```\nAnd:\n```\n{source.replace('Stop', 'Trip')}")
    assert raised.value.line == source.count("\n") + 4


@both
def test_source_has_a_size_limit(source):
    with pytest.raises(sl.InputError, match="Zod or Pydantic source"):
        sl.read_schemas(source + "\n" * limits.SOURCE_SIZE.maximum)


def test_what_cannot_be_known_costs_only_the_schemas_that_need_it():
    [found] = sl.read_schemas(f"{CLASS}\nclass Trip(BaseModel):\n    owner: User\n")
    assert (found.name, "Trip is left out. At line 6" in found.recognised) == ("Stop", True)


@both
def test_a_finding_is_marked_on_its_line_with_the_fix_in_that_language(source, tmp_path, capsys):
    found = sl.check(sl.read_schemas(source)[0].schema, "openai")
    finding = next(each for each in found if each.pointer.startswith("/properties/rooms") and each.zod)
    fix = finding.pydantic if source == CLASS else finding.zod
    app = paste(opened(), "schema", source)
    assert (fix in text_of(app), 3 in {mark.line for mark in marks_of(app, "schema")}) == (True, True)
    (tmp_path / "stop").write_text(source)
    assert main(["check", str(tmp_path / "stop"), "--target", "openai"]) == 1
    printed = capsys.readouterr().out
    assert ("stop:3:" in printed, fix in printed) == (True, True)


@both_unchecked
def test_a_pass_says_what_was_not_checked(source):
    app = paste(paste(opened("gates"), "schema", source), "output", '{"city": "Atlantis"}')
    assert text_of(app).count("Not checked here, since source is never run") == 2


@both_unchecked
def test_a_check_that_no_schema_shows_leaves_compatibility_unknown(source):
    old, new = Source(json.dumps(closed(city=STRING))).document(), Source(source).document()
    assert (sl.compare(old, new).backward, sl.compare(new, new).backward) == ("unknown", "compatible")


def test_reading_json_loads_neither_reader():
    program = (
        "import sys, strictlab; strictlab.read_schemas('{}'); print({'pydantic', 'tree_sitter'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "source",
    [
        'ROLES = ["a"]\nCHANGE\nclass User(BaseModel):\n    role: str = Field(examples=ROLES)\n',
        'const ROLES = ["a"];\nCHANGE;\nconst User = z.object({ role: z.enum(ROLES) });\n',
    ],
    ids=["Pydantic", "Zod"],
)
def test_a_list_that_may_change_under_another_name_is_not_guessed_at(source):
    aliased = 'const same = ROLES; same.push("b")' if "const" in source else 'same = ROLES; same.append("b")'
    assert sl.read_schemas(source.replace("CHANGE", "console.log(ROLES)"))[0].name == "User"
    for change in (aliased, "fill(ROLES)"):
        with pytest.raises(sl.InputError, match="ROLES"):
            sl.read_schemas(source.replace("CHANGE", change))


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ("x: Decimal", "Decimal"),
        ("x: dict[int, str]", "the keys of dict[int, str]"),
        ("x: Mapping[PositiveInt, str]", "the keys of Mapping[PositiveInt, str]"),
        ("x: constr(strip_whitespace=True, min_length=1)", "strip_whitespace"),
        ("model_config = ConfigDict(str_strip_whitespace=True)", "str_strip_whitespace"),
        ("x: Json[list[int]]", "Json"),
        ("x: SkipJsonSchema[int]", "SkipJsonSchema"),
        ("x: dict[str, dict[Any, int]]", None),
    ],
)
def test_what_pydantic_checks_beyond_its_export_is_listed(body, label):
    [found] = sl.read_schemas(f"class A(BaseModel):\n    {body}\n")
    assert found.unchecked == ((f"{label}, at line 2",) if label else ())


@pytest.mark.parametrize(("flags", "is_lost"), [("s", True), ("m", True), ("iu", True), ("i", False), ("g", False)])
def test_a_regex_flag_that_the_schema_cannot_hold_is_listed(flags, is_lost):
    assert bool(sl.read_schemas(f"z.object({{x: z.string().regex(/^a.b$/{flags})}})")[0].unchecked) == is_lost


def test_a_tool_made_from_a_function_is_named_as_not_read():
    model = 'class Out(BaseModel, extra="forbid"):\n    t: float\n'
    tool = "@mcp.tool()\ndef weather(city: str) -> Out: ...\n"
    text = text_of(paste(opened(), "schema", model + tool))
    assert ("OpenAI takes 1 of 2" in text, "Cannot be read. `weather` is a tool" in text) == (True, True)
    with pytest.raises(sl.InputError, match="`weather` is a tool"):
        sl.read_schemas(tool)


@pytest.mark.parametrize(
    "source",
    [
        ">>> class Stop(BaseModel):\n...     city: str\n...\n>>> Stop(city='a')\nStop(city='a') <done>\n",
        "from instructor import OpenAISchema\nclass Stop(OpenAISchema):\n    city: str\n",
        'Stop = create_model("Stop", city=(str, ...))\n',
    ],
)
def test_other_ways_to_write_a_model(source):
    assert sl.read_schemas(source)[0].schema["required"] == ["city"]


def test_fields_without_their_class_are_named_as_pydantic():
    with pytest.raises(sl.InputError, match="looks like Pydantic source"):
        sl.read_schemas('name: str = Field(description="x")')


def test_schemas_of_one_name_can_be_told_apart():
    source = "".join(f"function {name}() {{ const schema = z.object({{ {name}: z.string() }}); }}\n" for name in "ab")
    source += "const schema_2 = z.object({ c: z.string() });"
    assert [(each.name, each.schema["required"]) for each in sl.read_schemas(source)] == [
        ("schema", ["a"]),
        ("schema_2", ["b"]),
        ("schema_2_2", ["c"]),
    ]


@both_unchecked
@pytest.mark.parametrize("page", ["vendors", "decode"])
def test_the_other_pages_say_what_was_not_checked(source, page):
    assert "Not checked here" in text_of(paste(opened(page), "schema", source))


@both_unchecked
def test_the_program_says_what_it_does_not_check(source):
    [file] = vendors_view(Source(source), VendorOptions(("openai",), "openai", view="python")).sending.files
    assert file.text.splitlines()[-1].startswith('print("Not checked here')


@pytest.mark.parametrize(
    "text",
    [
        "---\noutput:\n  schema: SCHEMA\n---\nReview this:\n\nclass A(B):\n    x: int\n",
        "```json\nSCHEMA\n```\nI call it so:\n```python\ndef ask(prompt):\n    pass\n```\n",
    ],
)
def test_code_beside_a_schema_does_not_hide_it(text):
    assert sl.read_schemas(text.replace("SCHEMA", json.dumps(closed(a=STRING))))[0].schema == closed(a=STRING)
