import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strictlab.cli import main
from strictlab.intake import relaxed
from strictlab.intake.schemas import read_subjects
from tests.builders import STRING, closed

SCHEMA = {"title": "é😀 # // }", "properties": {"a/b": {"enum": ["x", "y"], "minLength": 12}}}
JSON = json.dumps(SCHEMA, indent=1, ensure_ascii=False)
JAVASCRIPT = """// it's {
export const s = {
  /* "properties": [ */ title: 'it\\'s',
  properties: {'a/b': {enum: ['x', "y",], // don't
    minLength: 12,},},
} as const;"""
PYTHON = """s = {  # it's {
  'title': ('one, '  # "
            r"two" '''th'ree'''),
  'uniqueItems': True,
  u'properties': ({'a/b': {'enum': ('x', 'y'),
    'minLength': 12}}),
}"""
YAML = "# 😀\nproperties:\n  a/b:\n    enum:\n    - x\n    - 'y'\n    minLength: 12 # short\n\n# more\ntitle: t\n"
LINE = json.dumps({"body": {"response_format": {"json_schema": {"name": "n", "schema": SCHEMA}}}})
TEXTS = {
    "json": JSON,
    "javascript": JAVASCRIPT,
    "python": PYTHON,
    "yaml": YAML,
    "fenced": f"Here:\n\n```js\n{JAVASCRIPT}\n```\nThanks",
    "fenced twice": f"Here:\n````md\nSee\n```yaml\n{YAML}```\n````",
    "members": JSON[1:-1],
    "json lines": f'{{"body": {{"model": "m"}}}}\n\n{LINE}\n',
    "front matter": "---\noutput:\n  schema:\n    " + YAML.replace("\n", "\n    ") + "\n---\nHello {{name}}",
}


def written(text, pointer):
    span = read_subjects(text)[0].span_of(pointer)
    return text[span.key : span.start], text[span.start : span.end]


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize("syntax", TEXTS)
def test_a_pointer_leads_to_its_text_in_every_syntax(syntax, mark, newline):
    text = mark + TEXTS[syntax].replace("\n", newline)
    key, value = written(text, "/properties/a~1b/minLength")
    assert (key.strip("\"': "), value) == ("minLength", "12")
    assert written(text, "/properties/a~1b/enum/1") in (("", '"y"'), ("", "'y'"))
    assert written(text, "/properties/a~1b/absent")[1].rstrip(",} \r\n").endswith("12")
    line = TEXTS[syntax].partition("minLength")[0].count("\n") + 1
    assert read_subjects(text)[0].line_of("/properties/a~1b/minLength") == line


WORDS = st.text("ab é😀\n\\\"'#/*~,:(){}[]")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(WORDS, VALUES, max_size=3), st.sampled_from([json.dumps, repr]))
def test_the_span_of_each_member_reads_as_that_member(value, write):
    text = write(value)
    parsed = relaxed.read_data(text)
    for key, member in value.items():
        span = parsed.span_of("/" + key.replace("~", "~0").replace("/", "~1"))
        assert text[span.key : span.end] == f"{write(key)}: {write(member)}"


def test_a_borrowed_definition_leads_to_the_components_own_text():
    components = {"Pet": closed(tag={"$ref": "#/components/schemas/Tag"}), "Tag": {"maxLength": 7}}
    text = json.dumps({"openapi": "3.1.0", "components": {"schemas": components}})
    assert written(text, "/$defs/Tag") == ('"Tag": ', '{"maxLength": 7}')
    assert written(text, "/$defs/Tag/maxLength")[1] == "7"


def test_a_respelt_keyword_leads_to_where_it_was_written():
    text = json.dumps({"type": "OBJECT", "defs": {"a_b": {"any_of": [{"type": "ARRAY", "min_items": "3"}]}}})
    assert written(text, "/$defs/a_b/anyOf/0/minItems") == ('"min_items": ', '"3"')


def test_cut_out_properties_lead_to_themselves():
    assert written('"a": {"type": "string"},\n"b": {"minimum": 3},', "/properties/b/minimum")[1] == "3"


def test_json_text_leads_to_its_string():
    inner = json.dumps(closed(a=STRING))
    assert written(json.dumps({"step": {"schema": inner}}), "/properties/a") == ('"schema": ', json.dumps(inner))


def test_merged_yaml_leads_to_the_value_that_counts():
    text = "$defs:\n  a: &a {minimum: 1, maximum: 2}\n  b: &b {minimum: 3}\nitems:\n  maximum: 4\n  <<: [*a, *b]\n"
    assert [written(text, f"/items/{key}")[1] for key in ("minimum", "maximum")] == ["1", "4"]


def test_the_text_is_scanned_once_and_only_when_asked(monkeypatch):
    scans, spans = [], relaxed.spans
    monkeypatch.setattr(relaxed, "spans", lambda text: scans.append(text) or spans(text))
    subjects = read_subjects(json.dumps([{"name": name, "parameters": closed()} for name in "abc"], indent=0))
    assert scans == []
    assert len({subject.line_of("/type") for subject in subjects}) == 3
    assert len(scans) == 1


@pytest.mark.parametrize("syntax", TEXTS)
def test_check_prints_the_true_line(syntax, tmp_path, capsys):
    path = tmp_path / "schema"
    path.write_bytes(("\ufeff" + TEXTS[syntax].replace("\n", "\r\n")).encode())
    main(["check", str(path), "--target", "anthropic"])
    line = TEXTS[syntax].partition("minLength")[0].count("\n") + 1
    [finding] = [row for row in capsys.readouterr().out.splitlines() if row.endswith("/minLength")]
    assert finding.startswith(f"    {path}:{line}:")
