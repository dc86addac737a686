"""The Decode page's panels."""

from collections import Counter
from contextlib import suppress

import streamlit as st
from markupsafe import Markup

from strictlab.decoding.lanes import CHANGED, Difference, Lane
from strictlab.decoding.modes import DecodeMode
from strictlab.decoding.prefix import PrefixStatus
from strictlab.decoding.sampler import Finish
from strictlab.gates.report import Gate
from strictlab.jsondata.values import clip, count
from strictlab.logs.stages import UNREADABLE
from strictlab.ui import charts, editors, panes, players, state, widgets, workers
from strictlab.ui.markup import (
    Content,
    Tone,
    banner,
    caveat,
    code_block,
    details,
    heading,
    jump,
    more,
    note,
    pointer,
    show,
    symbol,
    tag,
)
from strictlab.ui.panels.walks import outcome_markup
from strictlab.vendors import TARGETS
from strictlab.views.decode import (
    MAX_STEPS_SHOWN,
    Column,
    DecodeView,
    Settings,
    Setup,
    decode_view,
    for_gates,
    prefix_view,
    replay_view,
    three_modes,
)
from strictlab.views.source import RulesError, SchemaError
from strictlab.workshop.workspace import CHOICES, RANGES, Workspace, target_or_none

MAX_DIFFERENCES = 12
MODES = {
    DecodeMode.PROMPT: ("Prompt only", "any text"),
    DecodeMode.JSON: ("JSON mode", "any JSON"),
    DecodeMode.STRICT: ("Strict mode", "the schema"),
}
_FINISHES = {
    Finish.LENGTH: "ran out of tokens before it had finished",
    Finish.DEAD_END: "got stuck: the schema allows no next token",
    Finish.ERROR: "could not be simulated for this schema",
}
_PREFIXES: dict[PrefixStatus, tuple[Tone, str]] = {
    PrefixStatus.INVALID: ("bad", "Invalid"),
    PrefixStatus.PREFIX: ("info", "Valid so far"),
    PrefixStatus.COMPLETE: ("good", "Complete"),
}
_LEGEND = (
    "A mask removes the tokens that would break the format. The more orange a token, the more it removed there, and "
    "an underline means that the model's first choice was refused. A non-strict tool call or a prefilled { masks "
    "nothing, so it counts as prompt only."
)
_SIMULATION = (
    "The masks are real, and follow the vendors' documented rules. The model is a script with invented odds. It "
    "imitates how a model is pushed off course and finds its way back. It cannot imitate understanding: it knows "
    "spellings, not meanings, so a real model may put something else in place of a refused value."
)


def setups() -> dict[str, Setup]:
    """The columns, by the names that `decode_column` takes."""
    now = state.current()
    if now.decode_compare == "vendors":
        return {target: Setup(DecodeMode.STRICT, target) for target in now.targets}
    return {str(setup.mode): setup for setup in three_modes(target_or_none(now.decode_target))}


def chosen_setup() -> Setup:
    columns = setups()
    return columns.get(state.current().decode_column) or list(columns.values())[-1]


def _title(setup: Setup) -> str:
    if setup.target and state.current().decode_compare == "vendors":
        return TARGETS[setup.target].label
    return MODES[setup.mode][0]


def _settings() -> Settings:
    now = state.current()
    return Settings(tuple(setups().values()), now.whitespace, now.max_tokens, now.temperature, now.seed)


def _stop_forcing(before: Workspace) -> None:
    state.update(forced=())


def _choose_a_column(before: Workspace) -> None:
    names = list(setups())
    wanted = before.decode_target if state.current().decode_compare == "vendors" else str(DecodeMode.STRICT)
    state.update(decode_column=wanted if wanted in names else names[0], forced=())


def controls() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="decode_controls"):
        if panes.is_first_run():
            st.empty()
            return
        ways = {"modes": "Compare modes", "vendors": "Compare vendors"}
        widgets.choice("tabs", "decode_compare", "What to compare", ways, _choose_a_column)
        if state.current().decode_compare == "modes":
            grammars = {"none": "Strict: the whole schema"}
            grammars |= {name: f"Strict: as {each.label}" for name, each in TARGETS.items()}
            label = "What strict mode enforces"
            widgets.choice(
                "menu", "decode_target", label, grammars, _stop_forcing, label_visibility="collapsed", width=240
            )
        with st.popover("Sampling", icon=":material/tune:", type="tertiary"):
            for name, label, step in (
                ("max_tokens", "Token limit", 1),
                ("temperature", "Temperature", 0.1),
                ("seed", "Seed", 1),
            ):
                low, high = map(type(step), RANGES[name])
                widgets.entry(st.number_input, name, label, min_value=low, max_value=high, step=step)
            spacings = {name: name for name in CHOICES["whitespace"]}
            widgets.choice("radio", "whitespace", "Whitespace", spacings, _stop_forcing, horizontal=True)


def results() -> None:
    now, chosen = state.current(), chosen_setup()
    if not now.intent.strip() and now.schema.strip():
        show(banner("info", "Type what the model means to say", jump("intent", 1, "Go to the text")))
        return
    view = workers.run(decode_view, state.source(), now.rules, now.intent, _settings(), chosen, now.forced)
    editors.mark("intent", view.marks)
    column = next(each for each in view.columns if each.setup == chosen)
    show(_headline(column), caveat(view.caveat))
    with st.container(key="decode_columns"):
        for position, each in enumerate(view.columns):
            with st.container(key=f"result_{position}{'_chosen' if each is column else ''}"):
                _column(each, position, is_chosen=each is column)
    if not panes.is_first_run():
        _token_strip(view, column)


def _headline(column: Column) -> Markup:
    lane, name = column.lane, _title(column.setup)
    if lane is None:
        return banner("bad", f"{name} cannot use this schema")
    if lane.trace.finish is not Finish.STOP:
        return banner("bad", f"{name} {_FINISHES[lane.trace.finish]}", lane.trace.message)
    kinds = Counter(each.kind for each in lane.differences)
    effect = ", ".join(f"{kind} {count(number, 'field')}" for kind, number in kinds.items())
    if any(not each.pointer for each in lane.differences):
        effect = "replaced the whole value"
    stop = lane.report.stopped_at
    ending = f"The {stop} gate stops it." if stop else "The result passes the gates."
    forced = "The model was forced to pick, and the output hides that. This script goes by spelling, not by meaning."
    title = f"{name} {effect or 'kept the value as it was meant'}. {ending}"
    if stop is Gate.SCHEMA and column.setup.mode is DecodeMode.STRICT:
        return banner("warn", title, "The mask let this through: its grammar is wider than the schema.")
    return banner("warn" if kinds or stop else "good", title, forced if kinds.keys() - {"dropped"} else None)


def _column(column: Column, position: int, *, is_chosen: bool) -> None:
    setup, lane = column.setup, column.lane
    title = heading(_title(setup), _allows(setup) if state.current().decode_compare == "modes" else None)
    if lane is None:
        show(title, tag("div.outcome", symbol("bad"), column.fault, tabindex="0"))
        return
    show(title, code_block(clip(lane.trace.text, 5_000) or " "), _outcome(lane, is_chosen))
    st.button(
        f"Send to Gates: {_title(setup)}",
        f"to_gates_{position}",
        on_click=_send_to_gates,
        args=[lane, setup.target],
        type="tertiary",
    )


def _allows(setup: Setup) -> str:
    return f"as {TARGETS[setup.target].label}" if setup.target else f"allows {MODES[setup.mode][1]}"


def _send_to_gates(lane: Lane, target: str | None) -> None:
    output, output_is = for_gates(lane.trace)
    state.remember()
    state.update(output=output, output_is=output_is)
    state.switch_output(target or "none")
    state.go_to("gates")


def _outcome(lane: Lane, is_chosen: bool) -> Markup:
    parts: list[Content] = [_difference(each, is_chosen) for each in lane.differences[:MAX_DIFFERENCES]]
    parts.append(more(len(lane.differences), MAX_DIFFERENCES))
    if unenforced := lane.trace.unenforced:
        places = [tag("div", pointer(each)) for each in unenforced[:100]]
        parts.append(details(f"{count(len(unenforced), 'constraint')} not simulated", places))
    return outcome_markup(lane.report, parts)


def _difference(difference: Difference, is_in_strip: bool) -> Markup:
    values = " → ".join(filter(None, [difference.wanted, difference.got]))
    kind = tag("span.toned.warn", f"{difference.kind} ")
    step, link = difference.step, None
    if is_in_strip and step is not None and step < MAX_STEPS_SHOWN:
        link = tag("button.to-step", f"Step {step + 1}", data_step=str(step))
    cause = tag("div.cause", difference.cause, " ", link)
    return tag("div", kind, pointer(difference.pointer), ": ", tag("code", values), cause)


def _token_strip(view: DecodeView, column: Column) -> None:
    def force() -> None:
        state.update(forced=tuple(map(str, st.session_state.strip.forced)))

    with st.container(horizontal=True, vertical_alignment="center", key="decode_strip_bar"):
        show(heading("Token by token", f"the first {MAX_STEPS_SHOWN:,}" if column.tokens > MAX_STEPS_SHOWN else ""))
        titles = {name: _title(setup) for name, setup in setups().items()}
        widgets.choice("tabs", "decode_column", "Whose tokens to show", titles, _stop_forcing)
    differences = column.lane.differences[:MAX_DIFFERENCES] if column.lane else ()
    changes = [(each.step, f"{each.summary}.", each.cause) for each in differences]
    players.mount("strip", {"steps": view.steps, "forced": view.forced, "changes": changes}, on_forced_change=force)
    example = " The gates used the rules' example for input, facts and user." if view.uses_example else ""
    show(note(_SIMULATION), note(_LEGEND, example))


def experiments() -> None:
    views = {"prefix": "Check the start of an output", "replay": "Replay the log"}
    widgets.choice("tabs", "decode_view", "Experiment", views)
    slot = st.container()
    with slot, panes.faults_shown_in(slot):
        if state.current().decode_view == "prefix":
            _prefix_box()
        else:
            _replay()


def _prefix_box() -> None:
    now, chosen = state.current(), chosen_setup()
    strict = chosen if chosen.mode is DecodeMode.STRICT else _settings().setups[-1]
    box, answer = st.columns([5, 7], gap="medium", vertical_alignment="center")
    with box:
        editors.editor("prefix", f"A start for {_title(strict)}", height=58)
    text = now.prefix
    # The answer's pane already says what is wrong with the schema.
    with suppress(SchemaError), answer:
        result = workers.run(prefix_view, state.source(), strict.target, text)
        at, marked = result.offset, None
        if at is not None:
            marked = tag("code", text[max(at - 40, 0) : at], tag("mark", text[at : at + 1]), text[at + 1 : at + 20])
        tone, title = _PREFIXES[result.status]
        if result.schema_allows is False and result.status is not PrefixStatus.INVALID:
            tone, title = "warn", "Complete, but not valid" if result.status is PrefixStatus.COMPLETE else "Not valid"
        show(banner(tone, title, result.message, tag("div", marked)))


def _replay() -> None:
    now, settings = state.current(), _settings()
    try:
        view = workers.run(replay_view, state.source(), now.rules, now.outputs, now.log_options, settings)
    except (SchemaError, RulesError):
        # The answer's pane already says what is wrong.
        return
    outcomes = [*map(str, Gate), CHANGED, "passed"]
    if any(counts[UNREADABLE] for counts in view.counts):
        outcomes.insert(0, UNREADABLE)
    what = f"The first {count(view.records, 'output')} of the Gates page's log, each as what the model means to say. "
    example = f"The rules' example stood in for {view.with_example:,} of them." if view.with_example else None
    show(note(what, "A mask removes format failures, and the others stay. ", example))
    longest = max(counts[outcome] for counts in view.counts for outcome in outcomes)
    slots = st.columns(len(settings.setups), gap="medium")
    for position, (setup, counts) in enumerate(zip(settings.setups, view.counts, strict=True)):
        with slots[position]:
            show(heading(_title(setup), None if counts else "no results"))
            rows = [(outcome, "", outcome, counts[outcome]) for outcome in outcomes]
            charts.bars(rows, f"replay_{position}", f"Outcomes under {_title(setup)}", longest=longest)
