"""Altair charts. Each specification is built once, and only aggregates are sent as data."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from strictlab.decoding.lanes import CHANGED

MAX_BARS = 12
_LONGEST_LABEL = 40
_BAR_HEIGHT = 25
_ORDER = {"field": "position", "op": "min"}
COLOURS = {
    "unreadable": "#8b93a5",
    "response": "#9a72d8",
    "syntax": "#de5f5f",
    "schema": "#e5953a",
    "business": "#4c82e0",
    "authorization": "#27a3a8",
    CHANGED: "#b8a52c",
    "expected": "#d173b0",
    "passed": "#45a868",
}


@cache
def _bars(text_colour: str) -> dict[str, Any]:
    """A bar of `count` after a grey one of `onward`, so that one form serves the funnel too."""
    # Imported late, so that whatever a page shows before its charts does not wait for Altair.
    import altair as alt

    names = alt.Axis(labelLimit=260, ticks=False, labelFlush=False, labelBaseline="middle", labelColor=text_colour)
    base = alt.Chart().encode(y=alt.Y("label:N", sort=_ORDER, title=None, axis=names))
    x = alt.X("onward:Q", axis=None)
    tooltip = [alt.Tooltip("label:N", title="What"), alt.Tooltip("count:Q", title="Records", format=",")]
    bars = base.mark_bar(cursor="pointer", cornerRadiusEnd=2).encode(x=x, x2="end:Q", tooltip=tooltip)
    onward = base.mark_bar(color="#8b93a5", opacity=0.25).encode(x=x)
    text = base.mark_text(align="left", dx=4, color=text_colour).encode(x=alt.X("end:Q", axis=None), text="text:N")
    room = base.mark_point(opacity=0).encode(x=alt.X("room:Q", axis=None))
    return alt.layer(room, onward, _by_stage(bars), text, data=alt.NamedData("bars")).to_dict()


def _by_stage(bars: Any) -> Any:
    """Each bar gets its stage's colour, and can be selected."""
    import altair as alt

    pick = alt.selection_point(name="bar", fields=["stage", "key"], toggle=False)
    colour = alt.Color("stage:N", scale=alt.Scale(domain=list(COLOURS), range=list(COLOURS.values())), legend=None)
    return bars.encode(color=colour, opacity=alt.when(pick).then(alt.value(1)).otherwise(alt.value(0.4))).add_params(
        pick
    )


def bars(
    rows: Sequence[tuple[str, str, str, int]],
    key: str,
    alt_text: str,
    *,
    onward: Sequence[int] | None = None,
    longest: int = 0,
    on_click: Callable[[], None] | None = None,
) -> None:
    """Each row holds a stage, a key, a label and a count."""
    labels = apart([row[2] for row in rows])
    starts = onward or [0] * len(rows)
    ends = [start + row[3] for start, row in zip(starts, rows, strict=True)]
    room = 1.14 * max(longest, *ends, 1)
    values = [
        {"stage": stage, "key": name, "label": label, "count": number, "text": f"{number:,}"}
        | {"onward": starts[position], "end": ends[position], "position": position, "room": room}
        for position, ((stage, name, _, number), label) in enumerate(zip(rows, labels, strict=True))
    ]
    _draw(_bars(_text_colour()), values, _BAR_HEIGHT * len(rows) + 16, key, alt_text, on_click)


@cache
def _shares(text_colour: str, *, over_time: bool) -> dict[str, Any]:
    """One bar for each group or period, divided among the stages."""
    import altair as alt

    names = alt.Axis(
        labelLimit=260, ticks=False, labelColor=text_colour, labelAngle=0, labelOverlap=over_time, labelSeparation=12
    )
    shares = alt.Axis(format="%", labelColor=text_colour, tickCount=5, grid=over_time)
    tooltip = [
        alt.Tooltip("key:N", title="In"),
        alt.Tooltip("name:N", title="Stage"),
        alt.Tooltip("text:N", title="Records"),
    ]
    bars = alt.Chart().mark_bar(cursor="pointer").encode(tooltip=tooltip)
    if over_time:
        x = alt.X("label:N", sort=_ORDER, title=None, axis=names)
        bars = bars.encode(x=x, y=alt.Y("start:Q", title=None, axis=shares), y2="end:Q")
    else:
        x = alt.X("start:Q", title=None, axis=shares, scale=alt.Scale(domain=[0, 1]))
        bars = bars.encode(x=x, y=alt.Y("label:N", sort=_ORDER, title=None, axis=names), x2="end:Q")
    return alt.layer(_by_stage(bars), data=alt.NamedData("bars")).to_dict()


def shares(
    counts: Mapping[str, Mapping[str, int]],
    names: Mapping[str, str],
    key: str,
    alt_text: str,
    on_click: Callable[[], None],
    *,
    over_time: bool = False,
) -> None:
    """`counts` has each bar's records by stage. Only the stages in `names` are drawn, in that order."""
    values = []
    for position, (label, (own, stages)) in enumerate(zip(apart(list(counts)), counts.items(), strict=True)):
        total, start = sum(stages.values()), 0
        for stage, name in names.items():
            number = stages.get(stage, 0)
            part = {"stage": stage, "key": own, "label": label, "name": name, "text": f"{number:,} of {total:,}"}
            values.append(part | {"start": start / total, "end": (start + number) / total, "position": position})
            start += number
    height = 190 if over_time else (_BAR_HEIGHT + 5) * len(counts) + 44
    _draw(_shares(_text_colour(), over_time=over_time), values, height, key, alt_text, on_click)


def apart(labels: Sequence[str]) -> list[str]:
    """Short enough for an axis, and no two alike. Long names tend to differ at their ends, so the middle goes."""
    half, seen, shortened = _LONGEST_LABEL // 2, Counter[str](), []
    for label in labels:
        short = label if len(label) <= _LONGEST_LABEL else f"{label[: half - 6]}…{label[-half - 5 :]}"
        seen[short] += 1
        shortened.append(short if seen[short] == 1 else f"{short} ({seen[short]})")
    return shortened


def _text_colour() -> str:
    return "#c9cfdc" if st.context.theme.type == "dark" else "#3a4254"


def _draw(
    spec: dict[str, Any],
    values: Sequence[object],
    height: int,
    key: str,
    alt_text: str,
    on_click: Callable[[], None] | None,
) -> None:
    # Data at the top of a chart gets Streamlit's table view, whose CSV export does not guard against formulas.
    spec = spec | {"layer": [{"data": {"values": values}, "layer": spec["layer"]}]}
    del spec["data"]
    st.vega_lite_chart(spec=spec, height=height, key=key, on_select=on_click or "ignore", alt=alt_text)


def selected(key: str) -> tuple[str, str] | None:
    """The stage and the key of the bar that is selected in a chart, if one is."""
    picked = st.session_state[key].selection.get("bar") if key in st.session_state else None
    return (picked[0]["stage"], picked[0]["key"]) if picked else None
