"""What a visitor sees before the bridge has started."""

import re

import pytest
import streamlit as st
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from benchmarks.browser import ANSWER
from strictlab.ui import editors
from tests.app_testing import SCRIPT
from tests.driving import PATIENCE, shows, wait_for_workspace


@pytest.mark.parametrize(
    ("path", "drafts", "opacity"),
    [("", "", "1"), ("#w=abc", "", "0"), ("?sample=ticket", "", "0"), ("", '["abc"]', "0")],
    ids=["new", "link", "sample", "draft"],
)
def test_the_answer_waits_for_the_bridge_only_if_it_may_be_replaced(browser, url, path, drafts, opacity):
    with browser.new_context() as context:
        page, held_back = context.new_page(), []
        page.route("**/BidiComponent*", lambda route: held_back.append(route))
        if drafts:
            page.add_init_script(f"sessionStorage.setItem('strictlab.drafts', '{drafts}')")
        page.goto(f"{url}/{path}", wait_until="commit")
        shows(page, "Will each vendor take this schema")
        page.locator(".st-key-unseen script").wait_for(state="attached")
        expect(page.get_by_test_id("stMainBlockContainer")).to_have_css("opacity", opacity)
        assert (bool(held_back), page.evaluate("'strictlab' in window")) == (True, False)
        page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("path", ["", "decode", "gates", "versions"])
def test_the_first_answer_waits_for_no_heavy_script_and_stays_where_it_is(browser, url, path):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, held_back, asked = context.new_page(), [], []
        page.route("**/BidiComponent*", lambda route: held_back.append(route))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{url}/{path}", wait_until="commit")
        answer = page.locator(ANSWER).first
        expect(answer).to_be_visible()
        expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(page.get_by_test_id("stMainBlockContainer")).to_have_css("opacity", "1")
        top = answer.bounding_box()["y"]
        assert re.findall("SyntaxHighlighter|VegaLite|FileUploader|Selectbox|MenuButton", " ".join(asked)) == []
        held_back[0].continue_()
        wait_for_workspace(page)
        shows(page, "Share")
        assert answer.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_the_run_that_cuts_the_first_one_short_draws_the_controls(monkeypatch):
    def cut_short():
        monkeypatch.undo()
        st.rerun()

    monkeypatch.setattr(editors, "send_marks", cut_short)
    app = AppTest.from_string(SCRIPT, default_timeout=PATIENCE).run()
    assert "Undo" in [each.label for each in app.button]
