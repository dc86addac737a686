"""A real model under the masks. Set STRICTLAB_TEST_MODEL to a small one; without it, nothing is downloaded."""

import json
import os
import sys
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import strictlab as sl
from strictlab import limits
from strictlab.decoding.guide import guide_to
from strictlab.decoding.modes import DecodeMode
from strictlab.decoding.real import RealModel, load_model
from strictlab.decoding.sampler import Sampling
from strictlab.schema.document import load
from strictlab.views.decode import Setup
from strictlab.views.real import plans_for, run_model
from strictlab.views.source import Source
from strictlab.workers.model_queue import ModelQueue
from tests.builders import INTEGER, STRING, array, closed, mapping, ref
from tests.driving import click, go_to, server, shows, type_into, wait_until

NAME = os.environ.get("STRICTLAB_TEST_MODEL")
needs_a_model = pytest.mark.skipif(not NAME, reason="STRICTLAB_TEST_MODEL is not set")
SCHEMA = closed(name=STRING | {"maxLength": 12}, age=INTEGER | {"minimum": 18, "maximum": 30})
PROMPT = "Ann is 42 years old."
STRICT = Setup(DecodeMode.STRICT)


def test_the_guide_says_in_words_what_the_schema_asks_for():
    schema = closed(
        kind={"enum": ["a", "b"], "description": "Which."}, rows=array(SCHEMA), m=mapping(INTEGER), optional="m"
    )
    assert guide_to(load(schema)).splitlines()[1:] == [
        '- "kind": "a" or "b". Which.',
        '- "rows": a list, each item an object with these keys.',
        '    - "name": a string that must have at most 12 characters.',
        '    - "age": an integer that must be at least 18 and be at most 30.',
        '- "m" (optional): an object.',
        "  - each key: an integer.",
    ]


def test_the_guide_to_an_endless_schema_is_short():
    tree = closed(dict.fromkeys("abcdefgh", array(ref("tree"))))
    assert len(guide_to(load(tree | {"$defs": {"tree": tree}})).splitlines()) == 61


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(sl.InputError, match=r"pip install '\.\[model\]'"):
        sl.decode(SCHEMA, PROMPT, model="any")


def test_a_server_does_not_start_with_a_model_that_cannot_be_loaded(tmp_path):
    with pytest.raises(sl.InputError, match=r"cannot be loaded|needs torch"):
        ModelQueue(str(tmp_path)).start()


@needs_a_model
def test_a_real_model_is_held_to_the_schema_with_its_own_tokens_and_odds():
    trace = sl.decode(SCHEMA, PROMPT, model=NAME, whitespace="spaced")
    assert sl.Contract(SCHEMA).run(trace.reply).verdict == "pass"
    assert max(step.allowed for step in trace.steps) > 10_000
    assert all(0 < step.before <= step.after + 1e-9 for step in trace.steps)
    assert "".join(step.text for step in trace.steps[:-1]) == trace.text


@needs_a_model
def test_winding_the_cache_back_changes_no_score():
    model = load_model(NAME)
    model.logits((5, 6, 7, 8, 9))
    wound_back = model.logits((5, 6, 70, 80))
    assert np.allclose(wound_back, RealModel(NAME).logits((5, 6, 70, 80)), atol=1e-3)


@needs_a_model
def test_a_prompt_that_the_model_has_no_room_for_is_refused():
    with pytest.raises(sl.InputError, match="Shorten the prompt"):
        sl.decode(SCHEMA, PROMPT, model=NAME, max_tokens=limits.DECODE_TOKENS.maximum)


@needs_a_model
def test_the_queue_serves_in_order_skips_what_is_cancelled_and_outlives_its_process(monkeypatch):
    queue, plans = ModelQueue(NAME), plans_for(Source(json.dumps(SCHEMA)), (STRICT,))
    queue.start()
    try:
        long, cancelled = (queue.submit(run_model, plans, PROMPT, Sampling(200, 5), {}) for _ in range(2))
        cancelled.is_cancelled = True
        forced = queue.submit(run_model, plans, PROMPT, Sampling(3), {STRICT: ["{", '"']})
        long.is_cancelled = True
        forced.done.wait()
        assert (cancelled.tokens, cancelled.result, forced.tokens, forced.result.answers[0].forced) == (0, None, 3, 2)
        queue._process.kill()
        queue._process.wait()
        again = queue.submit(run_model, plans, PROMPT, Sampling(2), {})
        again.done.wait()
        assert again.result.answers[0].finish == "length"
        monkeypatch.setattr(limits, "REAL_QUEUE", replace(limits.REAL_QUEUE, maximum=0))
        with pytest.raises(sl.InputError, match="queue"):
            queue.submit(run_model)
    finally:
        queue.stop()


@needs_a_model
def test_a_visitor_asks_the_servers_model_and_forces_a_token(tab):
    with server(STRICTLAB_MODEL=NAME) as (url, _):
        page = tab(f"{url}/decode")
        type_into(page, "schema", json.dumps(closed(answer={"enum": ["yes", "no"]})))
        type_into(page, "prompt", "Is the sky blue?")
        click(page, "Ask the model")
        go_to(page, "Vendors")
        shows(page, "OpenAI refuses")
        go_to(page, "Decode")
        real = page.locator(".st-key-real")
        expect(real).to_contain_text("Prompt: Is the sky blue?")
        strip = real.locator(".strip")
        before = strip.inner_text()
        strip.locator(".token").first.click()
        real.get_by_role("button", name="Force").first.click()
        expect(real.get_by_role("button", name="Stop forcing")).to_be_visible()
        wait_until(lambda: strip.inner_text() != before)
