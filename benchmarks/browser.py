"""The time to a first answer, and from an edit to its result, in Chromium beside an empty Streamlit page.

Ctrl+Enter ends the pause after typing at once, so the clock starts where that pause would end.
"""

import json
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import report
from strictlab.workshop.links import link_to
from strictlab.workshop.samples import samples
from tests.driving import chromium, editor, server, settle, shows, type_into, upload, visit

EMPTY_PAGE = 'import streamlit as st\nst.html(f\'<p class="sl">{st.text_area("Text")}</p>\')\n'
VIEWPORT = {"width": 1280, "height": 900}
# What a page shows under its question.
ANSWER = ".st-key-pane_answer .sl:not(:has(h1), :empty)"
# The controls come last.
WHOLE_PAGE = "[data-test-script-state=notRunning]:has(textarea):has(.st-key-share):not(:has([data-testid=stSkeleton]))"
# For each selector, the time since the visit began at which the browser had painted a frame that shows it.
WATCH_ARRIVAL = """selectors => window.shown = Promise.all(selectors.map(selector => new Promise(resolve => {
  const look = () => document.querySelector(selector)?.checkVisibility({opacityProperty: true})
    ? setTimeout(() => resolve(performance.now() / 1000)) : requestAnimationFrame(look);
  look();
})))"""
# The clock runs in the page: from the key press to the first frame that shows the marker.
WATCH = """marker => {
  window.elapsed = new Promise((resolve, reject) => document.addEventListener("keydown", function start(event) {
    if (event.key !== "Enter") return;
    document.removeEventListener("keydown", start, true);
    const began = performance.now();
    const answers = () => [...document.querySelectorAll(".sl:not(.editor)")];
    const look = () => answers().some(each => each.textContent.includes(marker))
      ? resolve(performance.now() - began) : requestAnimationFrame(look);
    setTimeout(() => reject(new Error(`${marker} was never shown`)), 20000);
    look();
  }, true));
}"""


# Typed so that the editor's own pause, which would send the text first, never begins.
TYPE = """(area, text) => {
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(area, text);
  area.dispatchEvent(new InputEvent("input", {bubbles: true, isComposing: true}));
}"""


def edit_seconds(area, text_with, runs=15):
    page, times = area.page, []
    for number in range(runs):
        marker = f"marker{number}x"
        area.focus()
        area.evaluate(TYPE, text_with(marker))
        page.wait_for_timeout(300)
        page.evaluate(WATCH, marker)
        area.press("Control+Enter")
        times.append(page.evaluate("window.elapsed") / 1000)
        settle(page)
    return statistics.median(times)


@contextmanager
def empty_page():
    """On Streamlit's default settings."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "empty.py").write_text(EMPTY_PAGE)
        with server([sys.executable, "-m", "streamlit", "run", "empty.py"], cwd=folder) as (url, _):
            yield url


def seconds_until_shown(browser, url, *selectors):
    """For a visitor with nothing in the browser's cache."""
    with browser.new_context(viewport=VIEWPORT) as context:
        page = context.new_page()
        page.add_init_script(f"({WATCH_ARRIVAL})({json.dumps(selectors)})")
        page.goto(url, wait_until="commit")
        return page.evaluate("window.shown")


def first_answers(browser, url, empty_url, runs=7):
    """They take turns, so that a slow spell of the machine falls on them all."""
    paths = {"Vendors": "", "Decode": "decode", "Gates": "gates", "Versions": "versions"}
    empty, times = [], {label: [] for label in paths}
    for _ in range(runs):
        for label, path in paths.items():
            empty += seconds_until_shown(browser, empty_url, "textarea")
            times[label].append(seconds_until_shown(browser, f"{url}/{path}", ANSWER, WHOLE_PAGE))
    baseline = "an empty page", statistics.median(empty)
    for label, pairs in times.items():
        answer, whole_page = map(statistics.median, zip(*pairs, strict=True))
        report(f"{label}: a new visitor's first answer", answer, baseline)
        report(f"{label}: the whole page", whole_page, baseline)


def edits(browser, url, empty_url):
    with browser.new_page() as page:
        page.goto(empty_url)
        baseline = "an empty page", edit_seconds(page.locator("textarea"), str)
    refund = (inputs.REFUND / "schema.json").read_text()
    large = inputs.schema_of_size(70_000)

    def opened(path):
        return visit(browser.new_page(viewport=VIEWPORT), f"{url}/{path}")

    def large_with(marker):
        properties = {marker: {"type": "string", "minLength": 1}} | large["properties"]
        return json.dumps({**large, "properties": properties})

    def log_with(marker):
        """The sample's log, with one more record in a group of its own."""
        sample = samples()["refund"].workspace
        first = json.loads(sample.outputs.splitlines()[0])
        return sample.outputs + json.dumps(first | {sample.group_by: marker})

    def output_with(marker):
        return f'{{"order_id": "A-17", "action": "{marker}", "amount": 40}}'

    for label, path, name, text_with in (
        ("Vendors", "", "schema", lambda marker: refund.replace('"note"', f'"{marker}"')),
        ("Decode", "decode", "intent", output_with),
        ("Gates", "gates", "output", output_with),
        ("Gates, a log", "gates", "outputs", log_with),
        ("Versions", "versions", "next_schema", lambda marker: refund.replace('"ask"', f'"{marker}"')),
    ):
        page = opened(path)
        report(f"{label}: edit to result", edit_seconds(editor(page, name), text_with), baseline)
        page.close()
    for label, path, name, text_with in (
        ("Vendors", "", "schema", large_with),
        ("Decode", "decode", "intent", output_with),
        ("Gates", "gates", "output", lambda marker: f'{{"part_0": "{marker}"}}'),
        ("Versions", "versions", "next_schema", large_with),
    ):
        page = opened(path)
        type_into(page, "schema", json.dumps(large))
        report(f"{label}: edit to result, 70 KB schema", edit_seconds(editor(page, name), text_with, 9), baseline)
        page.close()


def nested_log(number):
    """Records as a tracing tool exports them, with the output and the model deep inside."""
    for index, text in enumerate(inputs.refund_outputs(number)):
        request = {"model": f"model-{index % 3}", "temperature": 0}
        yield json.dumps({"request": request, "response": {"choices": [{"message": {"content": text}}]}}) + "\n"


def large_log(browser, url, number=100_000):
    columns = "output=response.choices.0.message.content, model=request.model"
    workspace = replace(samples()["refund"].workspace, page="gates", layout="records", columns=columns, group_by="")
    page = visit(browser.new_page(viewport=VIEWPORT), link_to(replace(workspace, outputs="".join(nested_log(3))), url))
    shows(page, "of 3 pass")
    settle(page)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "log.jsonl"
        size = file.write_text("".join(nested_log(number)))
        started = time.perf_counter()
        upload(page, "outputs", file)
        page.get_by_text(f"of {number:,} pass").wait_for()
        settle(page)
        page.locator(".st-key-by_group svg.marks").wait_for()
        page.locator(".st-key-by_cause svg.marks").wait_for()
        report(f"{number:,} nested records ({size / 1e6:.0f} MB): upload to charts", time.perf_counter() - started)


if __name__ == "__main__":
    with chromium() as opened_browser, server() as (address, _), empty_page() as empty_address:
        first_answers(opened_browser, address, empty_address)
        edits(opened_browser, address, empty_address)
        large_log(opened_browser, address)
