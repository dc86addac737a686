"""The Versions page: a comparison, with what it means for stored outputs and for the vendors."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from strictlab.errors import InputError
from strictlab.gates.batch import LogOptions
from strictlab.gates.contract import Contract
from strictlab.jsondata.values import clip
from strictlab.lint.checker import check
from strictlab.lint.findings import Finding
from strictlab.vendors import TARGETS
from strictlab.versions.comparison import Comparison, compare
from strictlab.views.gates import judged_rows
from strictlab.views.source import Source, blamed_on

MAX_REPLAYED = 20_000
MAX_ROWS = 200


class NewSchemaError(InputError):
    """A fault in the new schema, as opposed to the old one."""


@dataclass(frozen=True)
class VersionsView:
    comparison: Comparison
    findings: list[tuple[str, str, Finding]]
    """Whether it is added or removed, the target's label, and the finding."""
    replayed: int
    moved: int
    moved_rows: list[tuple[int, str, str, str, str]]
    """The line, the old and new verdicts, the cause and the output."""
    replay_fault: str


def versions_view(
    source: Source, new_text: str, targets: tuple[str, ...], rules: str, log: str, options: LogOptions
) -> VersionsView:
    _, old_named, old = source.read()
    with blamed_on(NewSchemaError):
        _, new_named, new = Source(new_text, source.position).read()
    findings = []
    for target in targets:
        before, after = (Counter(check(each, target, advice=False)) for each in (old, new))
        findings += [("added", TARGETS[target].label, each) for each in after - before]
        findings += [("removed", TARGETS[target].label, each) for each in before - after]
    replayed, moved, fault = 0, [], ""
    try:
        contracts = (
            Contract(each, rules, tool=named.tool_name) for each, named in ((old, old_named), (new, new_named))
        )
        sides = [judged_rows(contract, log, options)[0] for contract in contracts] if log.strip() else []
        for was, now in islice(zip(*sides, strict=False), MAX_REPLAYED):
            replayed += 1
            if was.report and now.report and (was.report.verdict, was.stage) != (now.report.verdict, now.stage):
                problem = (now.report.problems or was.report.problems)[0]
                verdicts = [
                    f"{each.verdict} at {each.stopped_at}" if each.stopped_at else "pass"
                    for each in (was.report, now.report)
                ]
                cause = f"{problem.pointer} {problem.message}".strip()
                moved.append((was.record.line, verdicts[0], verdicts[1], cause, clip(was.record.text, 200)))
    except InputError as error:
        fault = str(error)
    return VersionsView(compare(old, new), findings[:MAX_ROWS], replayed, len(moved), moved[:MAX_ROWS], fault)
