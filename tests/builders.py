"""Short ways to write the schemas that tests need."""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import strictlab as sl
from strictlab.lint.findings import Severity
from strictlab.workshop.samples import samples

STRING, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
REPORTS = [json.loads(line) for line in (Path(__file__).parent / "data/bug_reports.jsonl").read_text().splitlines()]


def closed(properties=None, /, optional=(), **more):
    properties = (properties or {}) | more
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def mapping(values, **keywords):
    return {"type": "object", "additionalProperties": values, **keywords}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def doubling(levels, combine):
    """Each definition refers to the next one twice."""
    definitions = {f"d{n}": combine(ref(f"d{n + 1}"), ref(f"d{n + 1}")) for n in range(levels)}
    return closed(top=ref("d0")) | {"$defs": definitions | {f"d{levels}": INTEGER}}


def sample_schema(name):
    return sl.read_schemas(samples()[name].workspace.schema)[-1].schema


def with_constructed_log(name):
    """A sample with the log that meets every gate, where it would open on a recorded one."""
    sample = samples()[name]
    log = (sample.folder / "outputs.jsonl").read_text(encoding="utf-8")
    return replace(sample.workspace, outputs=log, group_by="", example_for_log=True)


def sample_contract(name):
    return sl.Contract(sample_schema(name), samples()[name].workspace.rules)


def run_sample(name, output, **options):
    contract = sample_contract(name)
    text = output if isinstance(output, str) else json.dumps(output)
    return contract.run(text, **(contract.rules.example | options))


def codes(report):
    return [problem.code for problem in report.problems]


class OverBudget(BaseException):
    """Not an Exception, so that nothing under test can swallow it."""


@contextmanager
def step_budget(calls):
    """Fail when the code inside makes more than this many calls: a limit on work that no clock decides."""
    left = calls

    def count(frame, event, argument):
        nonlocal left
        left -= event in ("call", "c_call")
        if left < 0:
            raise OverBudget(f"over {calls:,} calls")

    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(None)


def refused_by(result, target):
    """How many schemas of a checked set the target refuses."""
    return sum(bool(each.fault or each.count(target, Severity.ERROR)) for each in result.schemas)
