"""Drive the pages under AppTest, which runs no JavaScript. Edits go in where the bridge would put them."""

import html
import json
import re

from streamlit.testing.v1 import AppTest

from strictlab.paths import APP_ROOT
from tests.driving import PATIENCE

SCRIPT = """
import streamlit as st
from strictlab.ui import editors, shell

for name, text in st.session_state.pop("pasted", {}).items():
    editors.write(name, text, replaces=True)
shell.main()
"""


def opened(page="vendors", **query):
    app = AppTest.from_string(SCRIPT, default_timeout=PATIENCE)
    app.query_params.update(query)
    return go(app.run(), page)


def go(app, page):
    return app.switch_page(str(APP_ROOT / "pages" / f"{page}.py")).run()


def text_of(app):
    assert not app.exception
    bodies = [each.proto.body for each in app.get("html") if not each.proto.body.startswith(("<style>", "<script>"))]
    return html.unescape(re.sub(r"<[^>]+>", "", "\n".join(bodies)))


def listed(app):
    """The text of the files that are on show."""
    components = [each.proto for each in app.get("bidi_component")]
    return "".join(json.loads(each.json)["text"] for each in components if each.component_name == "listing")


def widget(app, kind, name):
    return next(each for each in getattr(app, kind) if (each.key or "").startswith(f"{name}-"))


def change(app, kind, name, value):
    return widget(app, kind, name).set_value(value).run()


def click(app, label):
    return next(each for each in app.button if each.label == label).click().run()


def paste(app, name, text):
    app.session_state["pasted"] = {name: text}
    return app.run()


def workspace_of(app):
    return app.session_state["session"].workspace


def marks_of(app, name):
    return app.session_state["session"].frame.marks.get(name, [])


def upload(app, name, data):
    uploader = next(each for each in app.file_uploader if each.key.startswith(f"file_{name}_"))
    return uploader.set_value((name, data, "text/plain")).run()
