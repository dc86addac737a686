"""HTML in which every string is escaped. Users' text is shown only through this, never as Markdown."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

import streamlit as st
from markupsafe import Markup, escape

Tone: TypeAlias = Literal["good", "warn", "bad", "info", "plain"]
Content: TypeAlias = "str | Iterable[Content] | None"
SYMBOLS: dict[Tone, str] = {"good": "✓", "warn": "!", "bad": "✕", "info": "i", "plain": "–"}


@cache
def assets(*names: str) -> str:
    """The text of these files, one after the other."""
    return "".join((Path(__file__).with_name("assets") / name).read_text(encoding="utf-8") for name in names)


def _joined(content: Content) -> str:
    if content is None:
        return ""
    return escape(content) if isinstance(content, str) else "".join(map(_joined, content))


def tag(selector: str, *content: Content, **attributes: str) -> Markup:
    """`selector` is a name with its classes, as in "div.card.bad". An attribute's `_` is written as `-`."""
    name, *classes = selector.split(".")
    pairs = {"class": " ".join(classes), **attributes}
    written = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in pairs.items() if value)
    return Markup(f"<{name}{written}>{_joined(content)}</{name}>")


def show(*content: Content) -> None:
    st.html(str(tag("div.sl", *content)))


def plain_label(text: str) -> str:
    """For a label that Streamlit reads as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda match: f"\\{match[0]}", text)


def symbol(tone: Tone) -> Markup:
    """Colour never carries meaning alone."""
    return tag(f"span.symbol.{tone}", SYMBOLS[tone], aria_hidden="true")


def banner(tone: Tone, title: str, *detail: Content) -> Markup:
    body = tag("div", tag("strong", title), tag("div.detail", *detail) if any(detail) else None)
    return tag(f"div.banner.{tone}", symbol(tone), body, role="status")


def note(*content: Content) -> Markup:
    return tag("p.note", *content)


def caveat(text: str) -> Markup | None:
    return note(symbol("warn"), text) if text else None


def more(total: int, shown: int, remedy: str = "") -> Markup | None:
    """What a list that was cut short says at its end."""
    return note(f"And {total - shown:,} more. {remedy}".strip()) if total > shown else None


def toned(tone: Tone, words: str, **attributes: str) -> Markup:
    return tag(f"span.toned.{tone}", f"{SYMBOLS[tone]} {words}", **attributes)


def code_block(*content: Content, **attributes: str) -> Markup:
    """It can scroll, so the keyboard must be able to reach it."""
    return tag("div.code", *content, tabindex="0", **attributes)


def heading(text: str, *aside: Content) -> Markup:
    return tag("h3", text, tag("span.note", *aside) if any(aside) else None)


def pointer(text: str) -> Markup:
    return tag("code", text or "(root)")


def jump(editor: str, line: int | None, *label: Content) -> Markup | None:
    """A button that puts the caret on a line of an editor."""
    if line is None:
        return None
    return tag("button.jump", *(label or [f"line {line:,}"]), data_editor=editor, data_line=str(line))


def details(summary: Content, *content: Content, is_open: bool = False) -> Markup:
    return tag("details", tag("summary", summary), tag("div.inside", *content), open="open" if is_open else "")


def table(headers: Sequence[str], rows: Iterable[Sequence[Content]]) -> Markup:
    head = tag("thead", tag("tr", (tag("th", header) for header in headers)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag("div.scroll", tag("table", head, body), tabindex="0")


def meter(label: str, used: int, maximum: int) -> Markup:
    is_over = used > maximum
    bar = tag("div.track", tag("div.fill", style=f"width:{min(100 * used / maximum, 100):.1f}%"))
    amount = tag("span", f"{used:,} of {maximum:,}", " ✕ over" if is_over else None)
    return tag("div.meter.bad" if is_over else "div.meter", tag("div.row", tag("span", label), amount), bar)
