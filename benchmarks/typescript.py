"""Hold the TypeScript `restore` to Python's, on real schemas: `python -m benchmarks.typescript FOLDER`.

FOLDER holds MaskBench files. It needs Node, and the packages that `make test` installs.
"""

import copy
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median

import strictlab as sl
from benchmarks.cases import read_rows
from strictlab.vendors import TARGETS

FLOOR = 0.999
RUNNER = Path(__file__).parent.parent / "tests" / "node" / "restore.js"
JUNK = [None, True, 0, 1.5, "", "x", "null", "[1]", '{"a": 1, "a": 2}', [], [None], [1, 2], {}, {"key": "k"}]
STRAY_KEYS = ["stray", "__proto__", "constructor", "a/b~", "more_items", "value"]


def places(holder):
    for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(item, dict | list):
            yield from places(item)


def damaged(answer, chance):
    """A copy in which one part is replaced, dropped, repeated or given a stray key."""
    box = [copy.deepcopy(answer)]
    holder, key = chance.choice(list(places(box)))
    item, way = holder[key], chance.choice(["replace", "drop", "add"])
    if way == "drop" and holder is not box:
        del holder[key]
    elif way == "add" and isinstance(item, dict):
        item[chance.choice(STRAY_KEYS)] = chance.choice(JUNK)
    elif way == "add" and isinstance(item, list):
        item.append(chance.choice(item or JUNK))
    else:
        holder[key] = chance.choice(JUNK)
    return copy.deepcopy(box[0])


def as_doubles(value):
    """A key that is equal for two values exactly when JavaScript holds them alike, the order of keys aside."""
    return json.dumps(
        json.loads(json.dumps(value, default=float), parse_int=_double, parse_float=_double), sort_keys=True
    )


def _double(text):
    return float(text) + 0.0  # JSON.stringify writes -0 as 0.


def in_python(adapted, call):
    try:
        return {"value": adapted.restore(*call)}
    except sl.InputError as error:
        return {"pointer": error.pointer}


def compared(cases):
    """Each case is an adaptation or a tool set, with calls. Gives each call with Python's outcome and Node's."""
    jobs = [{"source": adapted.to_typescript(), "calls": calls} for adapted, calls in cases]
    printed = subprocess.check_output(["node", RUNNER], input=json.dumps(jobs, default=float).encode())
    for (adapted, calls), result in zip(cases, json.loads(printed), strict=True):
        sent = adapted.tools if isinstance(adapted, sl.Toolset) else adapted.schema
        assert as_doubles(result["sent"]) == as_doubles(sent), sent
        for call, outcome in zip(calls, result["outcomes"], strict=True):
            yield adapted, call, in_python(adapted, call), outcome


def corpus_cases(rows, target, keep_shape):
    chance = random.Random(0)
    for row in rows:
        try:
            wire = sl.adapt(row["schema"], target, keep_shape=keep_shape)
        except (sl.InputError, sl.CannotAdapt):
            continue
        answers = [wire.encode(test["data"], strict=False) for test in row.get("tests", [])]
        answers += [damaged(answer, chance) for answer in answers for _ in range(3)]
        yield wire, [[answer] for answer in answers]


def measure(rows, target, keep_shape):
    cases, counts = list(corpus_cases(rows, target, keep_shape)), Counter()
    for wire, call, expected, outcome in compared(cases):
        counts["answers"] += 1
        counts["for a module that restores"] += wire.needs_restore
        counts["refused"] += "pointer" in expected
        if as_doubles(expected) != as_doubles(outcome):
            counts["differ"] += 1
            print(f"  {call!s:.200}\n    Python: {expected!s:.200}\n    Node: {outcome!s:.200}")
    lines = median(wire.to_typescript().partition(";\n\n")[2].count("\n") for wire, _ in cases)
    share = 1 - counts["differ"] / counts["answers"]
    name = f"{target}{' keeping the shape' if keep_shape else ''}"
    print(f"{name}: {share:.3%} agree. {len(cases):,} schemas, {dict(counts)}, median {lines:.0f} lines of code")
    return share


if __name__ == "__main__":
    corpus = list(read_rows(Path(sys.argv[1])))
    shares = [measure(corpus, target, keep_shape) for target in sys.argv[2:] or TARGETS for keep_shape in (False, True)]
    sys.exit(min(shares) < FLOOR)
