"""Does a model fill a reshaped form as well as the plain one? Each task is asked in both, under strict masks."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import strictlab as sl
from scripts.recording.common import ROOT, Recorder, resumed
from strictlab.jsondata.values import Json

RESULTS = ROOT / "benchmarks" / "recorded" / "shapes.jsonl"
TASKS = 40
_TASK = "Extract what this text says: "
_FRUITS = "pears plums apples figs lemons peaches cherries melons mangoes limes".split()
_NAMES = "Ana Bo Chen Dara Emil Farah Goran Hana Ivo Jun".split()
_SETTINGS: dict[str, list[Json]] = {
    "theme": ["dark", "light"],
    "volume": [3, 20, 75],
    "language": ["French", "Hindi"],
    "retries": [0, 2, 5],
    "font": ["serif", "mono"],
}

Task = tuple[str, Json]
"""A text, and the value that it holds."""


def _crates(chance: random.Random) -> Task:
    crates = {fruit: chance.randint(1, 60) for fruit in chance.sample(_FRUITS, chance.randint(1, 4))}
    return f"We packed {', '.join(f'{n} crates of {fruit}' for fruit, n in crates.items())}.", {"crates": crates}


def _person(chance: random.Random) -> Task:
    name, age = chance.choice(_NAMES), chance.randint(18, 80)
    if chance.random() < 0.5:
        return chance.choice([f"{name} joined us today.", f"Please welcome {name} to the team."]), {"name": name}
    return chance.choice([f"{name}, {age}, joined us today.", f"{name} is {age} years old."]), {
        "name": name,
        "age": age,
    }


def _settings(chance: random.Random) -> Task:
    chosen = {key: chance.choice(_SETTINGS[key]) for key in chance.sample(list(_SETTINGS), chance.randint(1, 3))}
    return f"Set {' and '.join(f'{key} to {value}' for key, value in chosen.items())}.", {"settings": chosen}


def _object(required: list[str], **properties: Json) -> dict[str, Json]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


class Form(NamedTuple):
    """Adapted for OpenAI, `schema` takes the reshaped form that this is named for."""

    schema: Json
    make: Callable[[random.Random], Task]
    examples: list[Task]


FORMS = {
    "entries for a map": Form(
        _object(["crates"], crates={"type": "object", "additionalProperties": {"type": "integer"}}),
        _crates,
        [
            ("We packed 7 crates of kiwis, 31 crates of dates.", {"crates": {"kiwis": 7, "dates": 31}}),
            ("We packed 9 crates of grapes.", {"crates": {"grapes": 9}}),
        ],
    ),
    "a list of zero or one": Form(
        _object(["name"], name={"type": "string"}, age={"type": ["integer", "null"]}),
        _person,
        [("Kim turned 34 last week.", {"name": "Kim", "age": 34}), ("Lev called this morning.", {"name": "Lev"})],
    ),
    "JSON text": Form(
        _object(["settings"], settings={"type": "object"}),
        _settings,
        [
            ("Set width to 80 and colour to red.", {"settings": {"width": 80, "colour": "red"}}),
            ("Set speed to 4.", {"settings": {"speed": 4}}),
        ],
    ),
}


def record_shapes(recorder: Recorder) -> None:
    RESULTS.parent.mkdir(exist_ok=True)
    resumed(RESULTS, _jobs(), lambda job: job | _answer(recorder, job))
    recorder.label(RESULTS.with_name("recorded.json"), "shapes", {})
    for (form, shape), right in scores().items():
        print(f"{form}, {shape}: {right} of {TASKS}")


def _jobs() -> Iterator[dict[str, Json]]:
    for name, form in FORMS.items():
        chance, tasks = random.Random(name), dict[str, Json]()
        while len(tasks) < TASKS:
            tasks.update([form.make(chance)])
        for shape in ("plain", "reshaped"):
            for number, (text, value) in enumerate(tasks.items(), 1):
                yield {
                    "id": f"{name}, {shape}, {number}",
                    "form": name,
                    "shape": shape,
                    "input": text,
                    "expected": value,
                }


def _answer(recorder: Recorder, job: dict[str, Json]) -> dict[str, Json]:
    """Both shapes get the same two examples, each written in that shape."""
    form, target = FORMS[job["form"]], "openai" if job["shape"] == "reshaped" else None
    wire = sl.adapt(form.schema, "openai")
    examples = [(_TASK + text, json.dumps(wire.encode(value) if target else value)) for text, value in form.examples]
    trace = recorder.decode(form.schema, _TASK + job["input"], target=target, examples=examples)
    return {"output": trace.text, "finish_reason": trace.finish}


def scores() -> Counter[tuple[str, str]]:
    """The answers that are exactly right once restored. A null counts as an absent value."""
    right = Counter[tuple[str, str]]()
    for row in map(json.loads, RESULTS.read_bytes().splitlines()):
        reply = sl.Reply(row["output"], stop_reason=row["finish_reason"])
        report = sl.Contract(FORMS[row["form"]].schema).run(
            reply, sent_to="openai" if row["shape"] == "reshaped" else None
        )
        given = {key: value for key, value in (report.value or {}).items() if value is not None}
        right[row["form"], row["shape"]] += given == row["expected"]
    return right
