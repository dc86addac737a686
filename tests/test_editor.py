"""The editor, undo, drafts and lessons in Chromium, over sequences of actions."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.inputs import refund_log, schema_of_size
from tests.builders import STRING, closed
from tests.driving import (
    click,
    draft,
    editor,
    go_to,
    holds,
    settle,
    shows,
    type_into,
    upload,
    wait_for_workspace,
    wait_until,
)

FIRST, SECOND = (json.dumps(closed({name: STRING}), indent=2) for name in ("city", "river"))
PLACE = "area => [area.selectionStart, area.closest('.scroller').scrollTop, area === document.activeElement]"


def layer_of(page, name):
    return page.locator(f".st-key-editor_{name} .layer")


def test_results_follow_typing_and_the_caret_the_scroll_and_undo_stay(tab, url):
    page, text = tab(url), json.dumps(schema_of_size(20_000), indent=2)
    type_into(page, "schema", text)
    area, at = editor(page, "schema"), text.rindex('"type"')
    area.evaluate("(area, at) => { area.focus(); area.setSelectionRange(at, at) }", at)
    page.keyboard.type('"x-a": 1, ')
    place = area.evaluate(PLACE)
    wait_for_workspace(page, schema=f'{text[:at]}"x-a": 1, {text[at:]}')
    assert (area.evaluate(PLACE), place[0], place[1] > 0) == (place, at + 10, True)
    while area.input_value() != text:
        page.keyboard.press("Control+Z")
    wait_for_workspace(page, schema=text)


def test_the_coloured_text_is_the_typed_text_and_as_tall(tab, url):
    page = tab(url)
    area = editor(page, "schema")
    area.fill('{"a": "北京 😀 ' + "long words " * 40 + '",\n\n\t"b": <img src=x>}')
    for keys in ("Control+Home", "Enter", "ArrowDown", "End", "Backspace", "Delete", "Control+End", "Enter"):
        area.press(keys)
        lines = layer_of(page, "schema").locator("> div").all_text_contents()
        assert [line.rstrip(" ") for line in lines] == [line.rstrip(" ") for line in area.input_value().split("\n")]
    area.fill("word " * 3_000)
    assert area.evaluate("area => area.scrollHeight - area.previousSibling.offsetHeight") in (-1, 0, 1)


def test_a_keystroke_in_a_long_text_draws_only_its_line(tab, url):
    page = tab(url)
    editor(page, "schema").fill("\n".join(f"# line {number}" for number in range(2_000)))
    layer_of(page, "schema").evaluate("layer => [...layer.children].forEach(row => { row.isOld = true })")
    page.keyboard.type("x")
    assert layer_of(page, "schema").evaluate("layer => [...layer.children].filter(row => !row.isOld).length") == 1


def test_a_fault_is_underlined_and_reached_by_click_and_by_key(tab, url):
    page = tab(url)
    type_into(page, "schema", '{\n  "😀": 1,\n  "😀😀": oops\n}')
    expect(layer_of(page, "schema").locator(".fault")).to_have_text("oops")
    expect(editor(page, "schema")).to_have_attribute("aria-invalid", "true")
    for reach in (lambda: click(page, "line 3"), lambda: page.keyboard.press("F8")):
        editor(page, "schema").press("Control+Home")
        reach()
        expect(page.locator("#editor-schema-status")).to_contain_text("Line 3: ✕ This is broken JSON")
        assert editor(page, "schema").evaluate("area => area.value.slice(area.selectionStart)") == "oops\n}"
    page.keyboard.press("Tab")
    expect(editor(page, "schema")).not_to_be_focused()


def test_nothing_is_sent_in_the_middle_of_a_composition(tab, url):
    page = tab(f"{url}/gates")
    page.clock.install()
    type_into(page, "output", '"')
    devtools = page.context.new_cdp_session(page)
    devtools.send("Input.imeSetComposition", {"text": "bei", "selectionStart": 3, "selectionEnd": 3})
    expect(layer_of(page, "output")).to_have_text('"bei')
    page.clock.run_for(2_000)
    assert page.evaluate("strictlab.sent < strictlab.number")
    devtools.send("Input.insertText", {"text": "北"})
    wait_for_workspace(page, output='"北')


@pytest.mark.parametrize("waits", [True, False])
def test_undo_brings_back_the_schema_that_was_pasted_over(tab, url, waits):
    page = tab(url)
    sample = editor(page, "schema").input_value()
    editor(page, "schema").fill(FIRST)
    if waits:
        wait_for_workspace(page, schema=FIRST)
    type_into(page, "schema", SECOND)
    go_to(page, "Gates")
    page.reload()
    holds(page, "schema", SECOND)
    for expected in (FIRST, sample):
        click(page, "Undo")
        holds(page, "schema", expected)
    expect(page.locator(".st-key-undo button").first).to_be_disabled()
    for expected in (FIRST, SECOND):
        click(page, "Redo")
        holds(page, "schema", expected)


def test_the_keyboard_follows_into_a_menu_and_past_a_button_that_is_gone(tab, url):
    page = tab(f"{url}/decode?sample=contact&step=4")
    focused = page.locator(":focus")

    def press(name):
        settle(page)
        page.get_by_role("button", name=name).first.press("Enter")

    press("Next")
    wait_for_workspace(page, step=5, page="gates")
    press("Next")
    expect(focused).to_have_text("Back")
    page.go_back()
    shows(page, "This step is on Gates")
    press("Send to Gates")
    expect(focused).to_have_text("Is this output safe to act on, and if not, which layer stopped it?")
    press("Lessons")
    expect(focused).to_contain_text("One schema rarely fits all three")


def test_an_edit_outlasts_a_whole_lesson_and_a_reload(tab, url):
    page = tab(f"{url}/gates?sample=refund&step=1")
    type_into(page, "output", "mine")
    shows(page, "JSON mode would be content")
    for number in range(2, 7):
        click(page, "Next")
        shows(page, f"Step {number} of 6")
        wait_for_workspace(page, step=number)
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_disabled()
    page.reload()
    shows(page, "Step 6 of 6")
    click(page, "Undo")
    go_to(page, "Gates")
    holds(page, "output", "mine")


def test_text_typed_just_before_leaving_the_page_arrives(tab, url):
    page = tab(url)
    go_to(page, "Gates")
    editor(page, "output").fill("typed last")
    page.go_back()
    wait_for_workspace(page, page="vendors", output="typed last")
    page.go_forward()
    holds(page, "output", "typed last")


def test_a_large_log_survives_a_reload(tab, url, tmp_path):
    (tmp_path / "log").write_text(refund_log(15_000))
    page = tab(f"{url}/gates?sample=refund&step=3")
    upload(page, "outputs", tmp_path / "log")
    shows(page, "MB is loaded")
    wait_until(lambda: draft(page).outputs == "")
    page.reload()
    click(page, "Use this reading")
    shows(page, "of 15,000 pass")


def test_the_sample_is_never_shown_in_place_of_a_draft(tab, url):
    page = tab(url)
    type_into(page, "schema", FIRST)
    page.add_init_script("""(function look() {
      const area = document.querySelector("#editor-schema");
      if (area?.checkVisibility({opacityProperty: true}) && area.value.includes("Refund")) window.flashed = true;
      requestAnimationFrame(look);
    })()""")
    page.reload()
    holds(page, "schema", FIRST)
    assert not page.evaluate("window.flashed")


@pytest.mark.parametrize(("link", "page_name"), [("?sample=ticket&step=1", "decode"), ("vendors?sample=ticket", "")])
def test_a_link_is_one_step_of_the_browsers_history(tab, url, link, page_name):
    page = tab(f"{url}/{link}")
    wait_for_workspace(page, sample="ticket", page=page_name or "vendors")
    page.wait_for_url(f"{url}/{page_name}")
    assert page.evaluate("history.length") == 2


def test_an_error_pasted_over_the_schema_is_explained_and_the_schema_comes_back(tab, url):
    page, error = tab(f"{url}/gates"), "400 Invalid schema for response_format 'a': 'oneOf' is not permitted."
    type_into(page, "schema", FIRST)
    editor(page, "schema").fill(error)
    wait_for_workspace(page, page="vendors", error=error)
    holds(page, "schema", FIRST)
    shows(page, "OpenAI refused something that Strictlab's check does not")
    click(page, "Undo")
    holds(page, "error", "")
    holds(page, "schema", FIRST)
