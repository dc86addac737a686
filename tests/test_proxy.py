"""The nginx example of docs/hosting.md, as it stands there."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.driving import (
    PATIENCE,
    ROOT,
    click,
    free_port,
    go_to,
    holds,
    is_healthy,
    server,
    shows,
    type_into,
    upload,
    wait_until,
)

DOC = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MINE = '{"order_id": "A-17", "action": "refund", "amount": 70}'
# One process in the foreground, which writes only to its own folder.
SURROUNDINGS = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log access.log;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {
        listen 127.0.0.1:%s;
        %s
    }
}
"""

pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")


def documented(pattern):
    [found] = re.findall(pattern, DOC, re.DOTALL)
    return found


@contextmanager
def nginx(folder, port, upstream):
    assert NGINX, "CI must have nginx"
    example = documented(r"```nginx\n(.*?)```")
    assert re.findall(r"proxy_pass (.*);", example) == ["http://127.0.0.1:8501"]
    (folder / "nginx.conf").write_text(SURROUNDINGS % (port, example.replace("http://127.0.0.1:8501", upstream)))
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def public(folder):
    port, path = free_port(), documented(r"STREAMLIT_SERVER_BASE_URL_PATH=(\S+)")
    address = f"http://127.0.0.1:{port}" + documented(r"STRICTLAB_PUBLIC_URL=https://example\.org(\S+)")
    with (
        server(STREAMLIT_SERVER_BASE_URL_PATH=path, STRICTLAB_PUBLIC_URL=address) as (direct, _),
        nginx(folder, port, direct.removesuffix(f"/{path}")) as process,
    ):
        wait_until(lambda: is_healthy(address, process))
        yield address


def test_a_shared_link_opens_through_the_proxy_and_stays_out_of_its_log(tab, public, folder):
    page = tab(public)
    go_to(page, "Gates")
    type_into(page, "output", MINE)
    click(page, "Share")
    link = page.get_by_test_id("stPopoverBody").locator("pre code").inner_text()
    assert link.startswith(f"{public}/gates#w=")
    other = tab(link)
    holds(other, "output", MINE)
    shows(other, "70 <= 50")
    log = (folder / "access.log").read_text()
    assert ("/gates " in log, link.partition("#w=")[2] in log) == (True, False)


def test_the_first_page_is_found_by_its_name(tab, public):
    shows(tab(f"{public}/vendors?sample=ticket"), "Sample: ticket")


def test_a_log_past_the_default_body_size_of_nginx_can_be_uploaded(tab, public, tmp_path):
    (tmp_path / "log.jsonl").write_text(f"{MINE}{' ' * 2000}\n" * 1000)
    page = tab(f"{public}/gates")
    upload(page, "outputs", tmp_path / "log.jsonl")
    shows(page, "of 1,000 pass")
