"""A real model on the Decode page: the server's own if it has one, and else the sample's recording."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from strictlab import limits
from strictlab.errors import StrictlabError
from strictlab.jsondata.values import clip, count
from strictlab.ui import editors, players, state, workers
from strictlab.ui.markup import banner, code_block, details, heading, note, show, tag
from strictlab.ui.panels.decode import MODES, chosen_setup, setups
from strictlab.ui.panels.walks import outcome_markup
from strictlab.ui.session import Asked, session
from strictlab.vendors import TARGETS
from strictlab.views.decode import Setup
from strictlab.views.real import RealAnswer, RealRun, plans_for, recorded_run, reports_for, run_model, sampling_for
from strictlab.views.source import RulesError, SchemaError
from strictlab.workers.model_queue import ModelQueue, model_queue
from strictlab.workshop.samples import samples

_POLL_SECONDS = 0.5
_OWN = "To ask one yourself, start the playground with strictlab serve --model NAME."


def prompt_box() -> None:
    queue = model_queue()
    if queue is None:
        return
    hint = "The model also gets a short description of the schema."
    editors.editor("prompt", f"A prompt for {clip(_short(queue.name), 40)}", height=90, hint=hint)
    st.button("Ask the model", on_click=_ask, args=[queue], type="primary")
    asked = session().asked
    if asked and asked.source != state.source():
        asked.ticket.is_cancelled = True
        session().asked = None
        show(note("The schema has changed, so ask the model again."))
    elif asked and not asked.ticket.done.is_set():
        _progress(queue, asked)
    elif asked:
        show(note("Its answer comes after the scripted model's."))


def _short(name: str) -> str:
    """A folder's path is the host's own business."""
    return name.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _ask(queue: ModelQueue, forced: dict[Setup, Sequence[str]] | None = None) -> None:
    """A visitor has one place in the queue. Forcing a token asks the last question again."""
    now, last = state.current(), session().asked
    if last:
        last.ticket.is_cancelled = True
    try:
        if last and forced is not None:
            plans, prompt, sampling, _ = last.ticket.arguments
            session().asked = Asked(queue.submit(run_model, plans, prompt, sampling, forced), last.source)
        elif now.prompt.strip():
            limits.PROMPT_SIZE.enforce(len(now.prompt))
            plans = workers.run(plans_for, state.source(), tuple(setups().values()))
            session().asked = Asked(queue.submit(run_model, plans, now.prompt, sampling_for(now), {}), state.source())
        else:
            state.tell("info", "Write a prompt first")
    except StrictlabError as error:
        session().asked = None
        state.tell("bad", "The model cannot be asked", str(error))


def results() -> None:
    queue, now, asked = model_queue(), state.current(), session().asked
    if asked and not asked.ticket.done.is_set():
        show(note("The real model is at work."))
    elif asked and asked.ticket.error:
        show(banner("bad", "The model gave no answer", str(asked.ticket.error)))
    elif asked and asked.ticket.result:
        _show(asked.ticket.result, queue)
    elif (sample := samples().get(now.sample)) and (run := recorded_run(sample, now)):
        _show(run, queue)
    elif queue is None:
        show(note("Some samples also have a real model's recorded answer. ", _OWN))


@st.fragment(run_every=_POLL_SECONDS)
def _progress(queue: ModelQueue, asked: Asked) -> None:
    ticket = asked.ticket
    if ticket.done.is_set():
        st.rerun()
    plans, _, sampling, _ = ticket.arguments
    ahead = queue.ahead_of(ticket)
    words = f"The model has written {count(ticket.tokens, 'token')}, over {count(len(plans), 'column')}"
    if ahead:
        words = f"Waiting behind {count(ahead, 'question')}"
    st.progress(min(ticket.tokens / (len(plans) * sampling.max_tokens), 1.0), words)


def _title(setup: Setup) -> str:
    return MODES[setup.mode][0] + (f", as {TARGETS[setup.target].label}" if setup.target else "")


def _show(run: RealRun, queue: ModelQueue | None) -> None:
    origin = f"{_short(run.model)}, recorded on {run.date}" if run.date else _short(run.model)
    told = details("What it was told of the schema", code_block(run.guide), note(run.command) if run.command else None)
    show(heading("A real model", origin), tag("p", tag("b", "Prompt: "), clip(run.prompt, 600)), told)
    chosen = _chosen_among(run.answers)
    # The scripted model's results say what is wrong with the schema or the rules.
    with suppress(SchemaError, RulesError), st.container(key="real_columns"):
        replies = tuple((each.setup.target, each.reply) for each in run.answers)
        reports = workers.run(reports_for, state.source(), state.current().rules, replies)
        for position, (each, report) in enumerate(zip(run.answers, reports, strict=True)):
            with st.container(key=f"result_real{position}{'_chosen' if each is chosen else ''}"):
                show(heading(_title(each.setup)), code_block(each.text or " "), outcome_markup(report))
    can_force = queue is not None and not run.date
    data = {"steps": chosen.steps, "forced": chosen.forced, "is_fixed": not can_force}
    players.mount("strip", data, key="real_strip", on_forced_change=partial(_force, queue, chosen.setup))
    show(note(f"Its own tokens and probabilities under {_title(chosen.setup)}. ", None if queue else _OWN))


def _force(queue: ModelQueue | None, setup: Setup) -> None:
    if queue:
        _ask(queue, {setup: tuple(map(str, st.session_state.real_strip.forced))})


def _chosen_among(answers: list[RealAnswer]) -> RealAnswer:
    """The same column as for the scripted model, or the nearest."""
    wanted = chosen_setup()
    return max(answers, key=lambda each: (each.setup == wanted, each.setup.mode is wanted.mode))
