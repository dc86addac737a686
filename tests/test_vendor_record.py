"""A fourth vendor is one package and one line."""

import json
import os
import shutil
import subprocess
import sys

from strictlab.paths import APP_ROOT

ACME = """
from dataclasses import replace

from strictlab.vendors.openai.targets import OPENAI
from strictlab.vendors.replies import Ending, Reply, endings
from strictlab.vendors.tables import Support, each
from strictlab.vendors.requests import Api, Sdk, ToolForm
from strictlab.vendors.vendor import Format, Vendor

ENDINGS = endings({Ending.FINISHED: "done", Ending.TOKEN_LIMIT: "ran_dry"})
SOURCE = OPENAI.keywords["type"].source
KEYWORDS = {**OPENAI.keywords, **each("maximum", Support.REFUSED, SOURCE)}
ACME = replace(OPENAI, name="acme", label="Acme", vendor="Acme", keywords=KEYWORDS)
TOOLS = ToolForm(lambda tool: {"takes": tool.schema}, lambda entry: "takes" in entry)
API = Api("Say", "https://acme.example/say", lambda request: {"like": request.output.schema}, ("acme",), TOOLS, "say")
SDK = Sdk("say", "import acme", "acme.Client()", {"acme": "anvil"}, lambda client, model: "acme")
SAID = Format(
    label="Say",
    is_body=lambda body: "acme_said" in body,
    keys="acme_said why",
    read=lambda body: [Reply(body["acme_said"], ENDINGS[body["why"]], body["why"])],
)
VENDOR = Vendor((ACME,), (API,), (SAID,), ENDINGS, SDK)
"""
USE = """
import json
from streamlit.testing.v1 import AppTest
import strictlab as sl
from strictlab.workshop import links
from strictlab.workshop.workspace import Workspace

if __name__ == "__main__":
    schema = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}}
    wire = sl.adapt(schema, "acme")
    replies = [sl.read_replies(json.dumps({"acme_said": '{"n": null}', "why": why}))[0] for why in ("done", "ran_dry")]
    app = AppTest.from_string("from strictlab.ui.shell import main\\nmain()", default_timeout=60).run()
    print(json.dumps({
        "request": sl.request_body(wire, "hi")["like"]["properties"]["n"],
        "verdicts": [sl.Contract(schema).run(reply, sent_to="acme").verdict for reply in replies],
        "stored": json.loads(links.to_file(Workspace()))["workspace"]["acme_target"],
        "page": "Acme refuses this" in "".join(each.proto.body for each in app.get("html")),
    }))
"""


def test_a_made_up_vendor_reaches_the_library_the_links_and_the_page(tmp_path):
    for name in ("lib", "pages", "sample_schemas"):
        shutil.copytree(APP_ROOT / name, tmp_path / name)
    vendors = tmp_path / "lib/strictlab/vendors"
    (vendors / "acme").mkdir()
    (vendors / "acme/__init__.py").write_text(ACME)
    registry = vendors / "__init__.py"
    registry.write_text(registry.read_text().replace('"gemini")', '"gemini", "acme")'))
    (tmp_path / "use.py").write_text(USE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
    assert json.loads(subprocess.check_output([sys.executable, "use.py"], cwd=tmp_path, env=environment)) == {
        "request": {"type": ["integer", "null"], "description": "Must be at most 5."},
        "verdicts": ["pass", "incomplete"],
        "stored": "acme",
        "page": True,
    }
