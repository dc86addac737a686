"""The Vendors page in Chromium."""

import json

from playwright.sync_api import expect

from benchmarks.inputs import schema_of_size
from tests.builders import STRING, closed
from tests.driving import click, editor, holds, shows, type_into, wait_for_workspace


def tools(*names):
    return json.dumps([{"name": name, "description": "Does it.", "inputSchema": closed(q=STRING)} for name in names])


def code(page):
    return page.locator(".listing pre").first


def test_the_first_screen_leads_from_a_verdict_to_its_line_and_its_schema(tab, url):
    page = tab(url)
    shows(page, "Confirmed by a recorded call")
    page.get_by_role("button", name="Fix for Anthropic").press("Enter")
    shows(page, "Send to Anthropic")
    expect(page.get_by_role("button", name="Fix for Anthropic")).to_be_focused()
    for part in (editor(page, "schema"), page.locator(".st-key-verdicts"), page.locator(".findings"), code(page)):
        expect(part).to_be_in_viewport(ratio=0.99)
    click(page, "line 15")
    expect(page.locator("#editor-schema-status")).to_contain_text("Line 15: ✕ Anthropic refuses the keyword maximum")
    with page.expect_download() as download:
        click(page, "Download")
    assert download.value.suggested_filename == "anthropic-schema.json"
    assert "at most 500" in json.loads(download.value.path().read_text())["properties"]["amount"]["description"]


def test_one_tool_list_after_another_and_a_renamed_tool_survive_a_click_and_a_reload(tab, url):
    page = tab(url)
    type_into(page, "schema", tools("alpha", "beta"))
    type_into(page, "schema", tools("gamma", "delta", "omega"))
    click(page, "Which of the 3 schemas", "combobox")
    page.get_by_role("option", name="#2 omega").click()
    wait_for_workspace(page, schema_index=2)
    editor(page, "schema").evaluate(
        "area => { area.focus(); area.selectionStart = area.selectionEnd = area.value.indexOf('omega') }"
    )
    page.keyboard.insert_text("new ")
    page.get_by_role("radio", name="Request").click()
    for _ in range(2):
        expect(code(page)).to_contain_text('"name": "new_omega"')
        shows(page, "Calls come back with other names or shapes")
        shows(page, "3 tools were judged without strict mode")
        holds(page, "schema", tools("gamma", "delta", "new omega"))
        wait_for_workspace(page, schema_index=2, vendors_view="request")
        page.reload()


def test_the_value_editor_keeps_its_focus_through_a_refusal(tab, url):
    page = tab(url)
    click(page, "One value", "radio")
    type_into(page, "value", "[]")
    shows(page, "This value does not fit your schema")
    type_into(page, "value", '{"order_id": "A-1", "action": "ask", "amount": 1}')
    expect(code(page)).to_contain_text('"note": null')
    expect(editor(page, "value")).to_be_focused()


def test_a_large_schema_is_compared_on_request_and_a_model_can_be_chosen(tab, url):
    page = tab(url)
    type_into(page, "schema", json.dumps(schema_of_size(30_000)))
    click(page, "Compare the vendors side by side")
    shows(page, "Changes for Gemini")
    click(page, "Models and APIs")
    page.get_by_text("openai-ft", exact=True).click()
    wait_for_workspace(page, targets=("openai-ft", "anthropic", "gemini"))


def test_a_tool_list_can_be_judged_as_strict_and_a_tool_put_first(tab, url):
    page = tab(url)
    shows(page, "underlined")
    schema = {"type": "object", "properties": {"a": {"type": "string"}}}
    type_into(page, "schema", json.dumps([{"name": f"t{n}", "inputSchema": schema} for n in range(21)]))
    shows(page, "Anthropic takes all 21")
    expect(page.get_by_text("underlined")).to_have_count(0)
    click(page, "Tools for Anthropic")
    shows(page, "in one request. t20")
    click(page, "Make these strict first", "combobox")
    page.keyboard.insert_text("t20")
    page.get_by_role("option", name="t20").click()
    shows(page, "in one request. t19")
    page.keyboard.press("Escape")
    page.get_by_text("In strict mode", exact=True).click()
    shows(page, "Anthropic refuses 21 of 21")
