"""The app in Chromium."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders import STRING, closed
from tests.driving import (
    ROOT,
    click,
    click_on,
    draft,
    editor,
    go_to,
    holds,
    server,
    settle,
    shows,
    type_into,
    upload,
    wait_for_workspace,
    wait_until,
)

HOSTILE = '=1+1 **b** ![i](http://127.0.0.1:9/i.png) <img src=x onerror="window.ran=1"> $x$ :red[r] <= \'"'
MINE = '{"order_id": "A-17", "action": "refund", "amount": 70}'
PLAYER_STEP_MS = 450
HOLD_MESSAGES = """() => {
  const send = WebSocket.prototype.send;
  window.held = [];
  WebSocket.prototype.send = function (data) { window.held.push([this, data.slice()]) };
  window.release = () => {
    WebSocket.prototype.send = send;
    for (const [socket, data] of window.held) socket.send(data);
  };
}"""


def test_a_cold_deep_link_to_an_installed_wheel(tab, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "zipfile", "-e", next(tmp_path.glob("*.whl")), site], check=True)
    launch = "import strictlab.cli as cli; assert 'site' in cli.__file__; cli.main()"
    command = [sys.executable, "-c", launch, "--host", "127.0.0.1", "--port", "PORT"]
    with server(command, cwd=tmp_path, PYTHONPATH=str(site)) as (address, _):
        page = tab(f"{address}/gates?sample=invoice")
        shows(page, "3.51 == sum([3.3, 0.2])")
        expect(page.get_by_test_id("stSidebar")).to_have_count(0)
        expect(page.locator("html")).to_have_css("font-size", "15px")


def test_a_pasted_schema_works_on_every_page(tab, url):
    page = tab(url)
    type_into(page, "schema", json.dumps(closed(city=STRING | {"minLength": 2})))
    shows(page, "Anthropic refuses this")
    expect(page.locator(".editor .fault").first).to_have_text('"minLength"')
    for name, words in (
        ("Decode", "kept the value"),
        ("Gates", "Passes every gate"),
        ("Versions", "Nothing has changed"),
    ):
        go_to(page, name)
        shows(page, words)
    type_into(page, "next_schema", json.dumps(closed(city=STRING)))
    shows(page, "This change breaks old consumers")


def test_the_wire_schema_can_be_copied(tab, url):
    page = tab(url)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(page, "Copy")
    shows(page, "Copied")
    copied = wait_until(lambda: page.evaluate("navigator.clipboard.readText()"))
    assert json.loads(copied)["properties"]["note"]["type"] == ["string", "null"]


def test_stepping_needs_no_server_and_a_token_can_be_forced(tab, url):
    page = tab(f"{url}/?sample=ticket&step=1")
    shows(page, '/answer must be one of "yes", "no"')
    player = page.locator(".player").first
    step = player.locator("b").inner_text()
    page.evaluate(HOLD_MESSAGES)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    player.locator(".strip").press("Home")
    player.locator(".strip").press("ArrowRight")
    shows(page, "Step 2 of")
    player.locator(".strip").press(" ")
    page.clock.run_for(PLAYER_STEP_MS)
    shows(page, "Step 3 of")
    player.locator(".strip").press(" ")
    page.clock.run_for(10 * PLAYER_STEP_MS)
    shows(page, "Step 3 of")
    player.locator(".token").nth(int(step.split()[1]) - 1).click()
    assert page.evaluate("window.held.length") == 0
    page.evaluate("window.release()")
    page.clock.resume()
    click(page, "Force y")
    shows(page, '{"answer":"yes"}')
    click(page, "Stop forcing")
    shows(page, '{"answer":"no"}')


def test_the_scrubber_shows_which_fields_are_final(tab, url):
    page = tab(f"{url}/gates")
    page.get_by_text("Replay it as a stream").click()
    page.get_by_label("Characters received").fill("53")
    expect(page.locator(".fields > div")).to_have_text(
        ["✓ final /order_id", "✓ final /action", "… may still change /amount", "… may still change (root)"]
    )


def test_a_click_on_a_chart_leads_to_its_rows_and_the_pipeline(tab, url):
    page = tab(f"{url}/gates")
    click_on(page.locator('.st-key-by_stage [aria-roledescription=bar][aria-label*="stage: authorization"]'))
    shows(page, "Rows: 4 Authorization")
    click_on(page.locator(".rows summary").first)
    shows(page, "Stopped at gate 4, authorization: escalated")
    for name, words in (("Vendors", "OpenAI refuses"), ("Gates", "Rows that fail")):
        go_to(page, name)
        shows(page, words)


def share_link(page):
    click(page, "Share")
    return page.get_by_test_id("stPopoverBody").locator("pre code").inner_text()


def test_a_link_restores_the_state_in_a_fresh_browser_and_nobody_else_sees_it(tab, url):
    page = tab(f"{url}/gates")
    type_into(page, "output", f"```json\n{MINE}\n```")
    page.get_by_text("Safe repairs").click()
    shows(page, "70 <= 50")
    link = share_link(page)
    shows(page, "points at your own computer")
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    shows(tab(link), "70 <= 50")
    shows(tab(f"{url}/gates"), "120 <= min")
    damaged = tab(link[:-30])
    shows(damaged, "damaged or was cut short")
    shows(damaged, "120 <= min")


def test_a_saved_file_opens_like_a_link(tab, url):
    page = tab(f"{url}/gates")
    type_into(page, "output", MINE)
    click(page, "Share")
    with page.expect_download() as download:
        click(page, "Save as a file")
    other = tab(url)
    click(other, "Share")
    upload(other, "workspace", download.value.path())
    shows(other, "70 <= 50")


def test_nothing_typed_is_lost_to_a_reload_a_sample_or_a_link(tab, url):
    page = tab(f"{url}/gates")
    type_into(page, "output", MINE)
    editor(page, "rules").fill("# not applied yet")
    page.reload()
    holds(page, "output", MINE)
    holds(page, "rules", "# not applied yet")
    fragment = (Path(__file__).parent / "data/format_1_link.txt").read_text().strip()
    for leave in (
        lambda: (click(page, "Sample: refund"), click(page, "ticket", "menuitem")),
        lambda: (click(page, "Lessons"), click(page, "JSON is not schema-valid JSON")),
        lambda: page.goto(f"{url}/gates?sample=invoice"),
        lambda: page.goto(f"{url}/gates#{fragment}"),
    ):
        wait_for_workspace(page, output=MINE)
        leave()
        wait_until(lambda: draft(page).output != MINE)
        holds(page, "output", draft(page).output)
        page.reload()
        click(page, "Undo")
        holds(page, "output", MINE)


@pytest.mark.parametrize("is_applied_first", [False, True])
def test_text_typed_in_the_next_editor_survives_the_schema_being_applied(tab, url, is_applied_first):
    page, new = tab(f"{url}/versions"), json.dumps(closed(city=STRING, zip=STRING))
    old = json.dumps(closed(city=STRING))
    page.evaluate(HOLD_MESSAGES)
    editor(page, "schema").fill(old)
    editor(page, "next_schema").click()
    page.wait_for_function("window.held.length")
    if is_applied_first:
        page.evaluate("window.release()")
        holds(page, "next_schema", old)
        expect(editor(page, "next_schema")).to_be_focused()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(new)
    if not is_applied_first:
        page.evaluate("window.release()")
        wait_for_workspace(page, schema=old, next_schema=new)
    page.keyboard.press("Control+Enter")
    shows(page, "Required field added")
    holds(page, "next_schema", new)


def test_back_loses_nothing(tab, url):
    page = tab(f"{url}/?sample=refund")
    go_to(page, "Gates")
    shows(page, "120 <= min")
    editor(page, "output").fill(MINE)
    page.go_back()
    shows(page, "OpenAI refuses")
    wait_for_workspace(page, page="vendors", output=MINE)
    expect(page).to_have_url(f"{url}/")
    go_to(page, "Gates")
    shows(page, "70 <= 50")


def test_users_text_stays_text_everywhere(tab, url, tmp_path):
    member = {"description": HOSTILE, "enum": [HOSTILE, "b"], HOSTILE: 1}
    tools = [{"name": HOSTILE, "inputSchema": closed({HOSTILE: member})}, {"name": "other", "inputSchema": closed()}]
    record = {"output": json.dumps({HOSTILE: 1}), "model": HOSTILE}
    (tmp_path / "log").write_text(json.dumps(record))
    page = tab(url)

    def assert_literal(locator):
        expect(locator.filter(has_text=HOSTILE[:12]).first).to_be_visible()
        settle(page)
        assert page.locator(".stMain :is(img, .katex, strong:text-is('b'))").count() == 0
        assert not page.evaluate("window.ran")

    type_into(page, "schema", json.dumps(tools))
    assert_literal(page.locator(".findings"))
    go_to(page, "Decode")
    assert_literal(page.locator(".sl .code"))
    go_to(page, "Gates")
    type_into(page, "rules", json.dumps({"business": [{"code": HOSTILE, "message": HOSTILE, "require": False}]}))
    expect(page.locator(".banner.bad").first).to_contain_text(HOSTILE)
    upload(page, "outputs", tmp_path / "log")
    shows(page, "The log was probably misread")
    # A scroll closes a menu, so it comes before the click.
    page.get_by_role("combobox", name="Read the log as").scroll_into_view_if_needed()
    click(page, "Read the log as", "combobox")
    page.get_by_role("option", name="records").click()
    assert_literal(page.locator(".st-key-by_tool svg text"))
    assert_literal(page.locator(".rows summary"))
    # Streamlit's tables, a chart's among them, export cells that a spreadsheet would run.
    expect(page.locator('[data-testid=stDataFrame], button[aria-label="Show data"]')).to_have_count(0)
    with page.expect_download() as download:
        click(page, "All as CSV")
    [row] = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert (row["model"], row["output"]) == (f"'{HOSTILE}", record["output"])
    go_to(page, "Versions")
    type_into(page, "next_schema", json.dumps(closed({HOSTILE: STRING})))
    assert_literal(page.locator(".change"))


@pytest.mark.parametrize("path", ["", "decode", "gates", "versions"])
def test_no_page_scrolls_sideways_on_a_phone(tab, url, path):
    page = tab(f"{url}/{path}?sample=org-chart", width=390)
    expect(page.locator(".banner, .verdict").first).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
