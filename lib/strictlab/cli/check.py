"""`strictlab check`."""

from argparse import Namespace
from collections import Counter

from strictlab.cli.terminal import FAILED, FINE, UNREADABLE, say, subjects_in
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import count, to_json
from strictlab.lint.findings import Finding, Severity
from strictlab.toolsets.checking import Checked, SetCheck, check_all, line_at, span_of
from strictlab.vendors import MAIN_TARGETS


def run(arguments: Namespace) -> int:
    targets = list(dict.fromkeys(arguments.target or MAIN_TARGETS))
    subjects = subjects_in(arguments.file, arguments.name, as_tool=arguments.tool)
    toolset = check_all(subjects, targets, advice=True)
    if arguments.json:
        print(to_json(toolset))
    else:
        say(toolset.recognised)
        for subject, checked in zip(subjects, toolset.schemas, strict=True):
            _print_findings(arguments.file, subject, checked, is_one_of_many=len(subjects) > 1)
        _print_totals(toolset, targets)
    if any(checked.fault for checked in toolset.schemas):
        return UNREADABLE
    return FAILED if any(toolset.refused_by(target) or toolset.breaches(target) for target in targets) else FINE


def _print_findings(path: str, subject: Subject, checked: Checked, *, is_one_of_many: bool) -> None:
    which = f" {'' if checked.index is None else f'#{checked.index} '}{checked.name}" if is_one_of_many else ""
    if is_one_of_many and not subject.named.is_tool and not subject.language:
        say(f"{path}:{subject.line_of('')}:{which} was found at {checked.pointer}")
    for label in subject.named.unchecked:
        say(f"{path}:{which} not checked here: {label}")
    if checked.fault:
        say(f"{path}:{which} cannot be read. {checked.fault}")
    by_finding: dict[Finding, list[str]] = {}
    for target, findings in checked.findings.items():
        for finding in findings:
            by_finding.setdefault(finding, []).append(target)
    for finding, targets in sorted(by_finding.items(), key=lambda item: item[0].severity is Severity.ADVICE):
        line = line_at(subject, span_of(subject, finding))
        scope = "" if finding.severity is Severity.ADVICE else f" {','.join(targets)}"
        say(f"{path}:{line}:{which} {finding.severity}{scope} [{finding.rule}] {finding.pointer or '(root)'}")
        say(f"    {finding.message} {finding.fix}")


def _print_totals(toolset: SetCheck, targets: list[str]) -> None:
    for target in targets:
        totals = Counter(each.severity for checked in toolset.schemas for each in checked.findings.get(target, ()))
        errors = totals[Severity.ERROR] + len(toolset.breaches(target))
        refused = f", in {toolset.refused_by(target)} of {len(toolset.schemas)} schemas" * (len(toolset.schemas) > 1)
        say(f"{target}: {count(totals[Severity.WARNING], 'warning')}, {count(errors, 'error')}{refused}")
        for shared in toolset.budgets.get(target, ()):
            if shared.finding:
                most = ", ".join(f"{name} {amount}" for name, amount in shared.spenders)
                say(f"    {shared.finding.message}{f' Most of it: {most}.' if most else ''}")
