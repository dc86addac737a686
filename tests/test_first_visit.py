"""What a visitor sees before the bridge has started."""

import pytest
from playwright.sync_api import expect

from tests.driving import shows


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
