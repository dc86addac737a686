"""Start a server on loopback and drive it in Chromium. The browser tests and the benchmarks share this."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect, sync_playwright

from strictlab.workshop import links

ROOT = Path(__file__).resolve().parents[1]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
# Seconds before a wait gives up. It only keeps a broken test from hanging, and no passing test comes near it.
PATIENCE = 60
expect.set_options(timeout=1000 * PATIENCE)


def wait_until(condition):
    """Returns the first true value of the condition."""
    give_up = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.02)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@contextmanager
def server(command=(sys.executable, "-m", "streamlit", "run", "app.py"), cwd=ROOT, stderr=None, **environment):
    """Yields the URL and the process. The port goes in place of PORT, or else in the environment."""
    port = free_port()
    settings = {"SERVER_ADDRESS": "127.0.0.1", "SERVER_PORT": port, "SERVER_HEADLESS": "true"}
    settings["BROWSER_GATHER_USAGE_STATS"] = "false"
    environment = os.environ | {f"STREAMLIT_{name}": value for name, value in settings.items()} | environment
    words = [port if word == "PORT" else str(word) for word in command]
    process = subprocess.Popen(words, cwd=cwd, env=environment, stdout=subprocess.DEVNULL, stderr=stderr)
    url = f"http://127.0.0.1:{port}/{environment.get('STREAMLIT_SERVER_BASE_URL_PATH', '')}".rstrip("/")
    try:
        wait_until(lambda: is_healthy(url, process))
        yield url, process
    finally:
        process.terminate()
        process.wait(PATIENCE)


def is_healthy(url, process):
    assert process.poll() is None, "the server did not start"
    try:
        build_opener(ProxyHandler({})).open(f"{url}/_stcore/health").close()
    except OSError:
        return False
    return True


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
        yield browser
        browser.close()


def settle(page):
    """Wait for the run that is under way to be drawn. To know that an action's run has begun, wait for its effect."""
    page.wait_for_selector(".stApp[data-test-script-state=notRunning]:not(:has([data-testid=stSkeleton]))")


def draft(page):
    """The workspace that the server last sent for the tab to keep, if any."""
    tokens = json.loads(page.evaluate("sessionStorage.getItem('strictlab.drafts')") or "[]")
    return links.from_token(tokens[-1].partition(".")[0]) if tokens else None


def wait_for_workspace(page, /, **fields):
    """Wait until the server has these values and has drawn the page for them."""
    wait_until(lambda: draft(page))
    wait_until(lambda: {name: getattr(draft(page), name) for name in fields} == fields)
    settle(page)


def visit(page, url):
    page.goto(url)
    wait_for_workspace(page)
    return page


def editor(page, name):
    return page.locator(f"#editor-{name}")


def type_into(page, name, text):
    editor(page, name).first.wait_for()
    settle(page)
    editor(page, name).fill(text)
    wait_for_workspace(page, **{name: text})


def upload(page, name, path):
    page.locator(f'[class*="st-key-file_{name}_"] input').set_input_files(path)


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def holds(page, name, text):
    expect(editor(page, name)).to_have_value(text)


def click_on(locator):
    """A run that is still under way could replace the element under the click."""
    locator.first.wait_for()
    settle(locator.page)
    locator.click()


def click(page, name, role="button"):
    click_on(page.get_by_role(role, name=name).first)


def go_to(page, name):
    click(page, name, "link")
    wait_for_workspace(page, page=name.lower())
