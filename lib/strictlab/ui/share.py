"""The Share button."""

import os
from dataclasses import replace

import segno
import streamlit as st

from strictlab import limits
from strictlab.ui import editors, markup, state
from strictlab.workshop import links
from strictlab.workshop.workspace import CHOICES

MAX_QR_CHARACTERS = 2_900
FILE_SIZE = replace(limits.LOG_SIZE, subject="A workspace file", maximum=2 * limits.LOG_SIZE.maximum)


def base_url() -> str:
    if public := os.environ.get("STRICTLAB_PUBLIC_URL"):
        return public
    url = (st.context.url or "http://localhost:8501").rstrip("/")
    head, _, last = url.rpartition("/")
    return head if last in CHOICES["page"] and not head.endswith("/") else url


def button() -> None:
    popover = st.popover("Share", icon=":material/share:", key="share", on_change="rerun")
    if popover.open:
        with popover, st.container(width=420):
            _link()
            _files()


def _link() -> None:
    workspace = state.current()
    link = links.link_to(workspace, base_url())
    if link is None:
        markup.show(markup.banner("warn", "This is too large for a link", "Send it as a file, which opens below."))
    else:
        st.code(link, language=None)
        if links.is_local(link):
            detail = "Nobody else can open it as it is. The part after the port works on any server with these samples."
            markup.show(markup.banner("warn", "This link points at your own computer", detail))
        if "#" in link:
            markup.show(
                markup.note("The link holds all that you pasted, for anyone who has it to read. No server stores it.")
            )
        if len(link) <= MAX_QR_CHARACTERS:
            code = segno.make(link, error="l", micro=False)
            width = max(code.symbol_size()[0] * 2, 180)
            markup.show(markup.tag("img", src=code.png_data_uri(scale=6), alt="QR code of the link", width=str(width)))


def _files() -> None:
    workspace = state.current()
    st.download_button(
        "Save as a file",
        lambda: links.to_file(workspace),
        "strictlab-workspace.json",
        "application/json",
        on_click="ignore",
        icon=":material/download:",
    )
    markup.show(markup.tag("strong", "Open a saved file"))
    editors.file_input("workspace", "Open a saved file", FILE_SIZE, _open)


def _open(text: str) -> None:
    state.swap(links.from_file(text), go_to_page=True)
    st.session_state.share = False
