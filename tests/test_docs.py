import re
import shlex

import anthropic
import openai
import pytest

from scripts.write_reference import DOCS, regenerated
from strictlab.cli import main
from tests.sdk_clients import client_of
from tests.vendor_fixtures import answer

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
TEXTS = {path.name: path.read_text(encoding="utf-8") for path in PAGES}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if blocks("python", text)])
def test_python_examples_run(name, monkeypatch):
    said = '{"crates": [{"key": "pears", "value": 3}], "pickers": 2}'
    monkeypatch.setattr(openai, "OpenAI", lambda: client_of("openai", answer("chat", said)))
    monkeypatch.setattr(anthropic, "Anthropic", lambda: client_of("anthropic", answer("anthropic", said)))
    source = "\n".join(blocks("python", TEXTS[name]))
    assert "assert " in source
    exec(compile(source, name, "exec"), {"__name__": "example"})


@pytest.mark.parametrize(
    "session", [each for text in TEXTS.values() for block in blocks("console", text) for each in block.split("$ ")[1:]]
)
def test_console_examples_print_what_they_show(session, capsys, monkeypatch):
    command, *expected = session.splitlines()
    monkeypatch.chdir(DOCS.parent)
    main(shlex.split(command)[1:])
    assert set(expected) <= set(capsys.readouterr().out.splitlines())


def test_generated_tables_are_current():
    assert [name for name, text in TEXTS.items() if regenerated(text) != text] == [], "run make reference"


def test_links_between_pages_lead_somewhere():
    links = [(path, link) for path in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", TEXTS[path.name])]
    assert [link for path, link in links if not (path.parent / link).exists()] == []
