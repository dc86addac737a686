"""Each command as a whole process."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import strictlab as sl
from benchmarks import inputs
from benchmarks.timing import median_seconds, report

STRICTLAB = str(Path(sys.executable).with_name("strictlab"))
EXPORT = "import runpy, sys; print(runpy.run_path(sys.argv[1])['Booking'].model_json_schema())"
BY_HAND = """
import json, sys, jsonschema
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for line in open(sys.argv[2]):
    try:
        list(validator.iter_errors(json.loads(json.loads(line)["output"])))
    except ValueError:
        pass
"""
WITH_THE_LIBRARY = """
import json, sys, strictlab
contract = strictlab.Contract(json.load(open(sys.argv[1])), open(sys.argv[3]).read())
facts, principal = contract.rules.example["facts"], contract.rules.example["principal"]
for line in open(sys.argv[2]):
    contract.run(json.loads(line)["output"], None, facts, principal)
"""


def seconds(*words, runs=7):
    return median_seconds(partial(subprocess.run, list(map(str, words)), capture_output=True, check=False), runs)


def library_seconds(outputs):
    """The gates alone: the outputs are in memory, and nothing is loaded, counted or printed."""
    schema = json.loads((inputs.REFUND / "schema.json").read_text())
    contract = sl.Contract(schema, (inputs.REFUND / "rules.yaml").read_text())
    facts, principal = contract.rules.example["facts"], contract.rules.example["principal"]

    def judge():
        for text in outputs:
            contract.run(text, None, facts, principal)

    return median_seconds(judge, 3)


def main(folder):
    small, large, log = inputs.REFUND / "schema.json", folder / "large.json", folder / "log.jsonl"
    large.write_text(json.dumps(inputs.schema_of_size(70_000), indent=2))
    log.write_text(inputs.refund_log(100_000))
    baseline = "importing the OpenAI SDK", seconds(sys.executable, "-c", "import openai.lib._pydantic", runs=3)
    for label, path in (("a small schema", small), ("70 KB", large)):
        report(f"strictlab check, {label}", seconds(STRICTLAB, "check", path), baseline)
        report(f"strictlab adapt, {label}", seconds(STRICTLAB, "adapt", path, "--target", "openai"), baseline)
    report("strictlab diff, a small schema", seconds(STRICTLAB, "diff", small, inputs.REFUND / "schema.v2.json"))
    classes = inputs.SAMPLES / "booking-pydantic" / "schema.py"
    export = "running it to export its schema", seconds(sys.executable, "-c", EXPORT, classes)
    report("strictlab check, Pydantic source", seconds(STRICTLAB, "check", classes), export)
    report("strictlab check, Zod source", seconds(STRICTLAB, "check", inputs.SAMPLES / "recipe-zod" / "schema.ts"))
    report("strictlab explain", seconds(STRICTLAB, "explain", inputs.SAMPLES.parent / "docs" / "error.txt", small))
    by_hand = "a json + jsonschema script", seconds(sys.executable, "-c", BY_HAND, small, log, runs=3)
    gate = (STRICTLAB, "gate", small, log, "--as", "records")
    report("strictlab gate, 100,000 records", seconds(*gate, runs=3), by_hand)
    rules = inputs.REFUND / "rules.yaml"
    with_rules = seconds(*gate, "--rules", rules, "--example", runs=3)
    script = (
        "a script that calls the library",
        seconds(sys.executable, "-c", WITH_THE_LIBRARY, small, log, rules, runs=3),
    )
    for rival in (by_hand, script, ("the library alone", library_seconds(list(inputs.refund_outputs(100_000))))):
        report("strictlab gate with rules, 100,000 records", with_rules, rival)
    # These name no model, so no groups are compared and SciPy is not loaded.
    for number in (100_000, 1_000_000):
        outputs = [text for text in inputs.refund_outputs(number) if "\n" not in text]
        log.write_text("\n".join(outputs))
        bare = seconds(STRICTLAB, "gate", small, log, "--as", "outputs", "--rules", rules, "--example", runs=3)
        report(f"strictlab gate with rules, {len(outputs):,} outputs", bare, ("the library", library_seconds(outputs)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
