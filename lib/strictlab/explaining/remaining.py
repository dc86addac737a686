"""The faults that an error does not mention, since a vendor stops at the first."""

from dataclasses import replace

from strictlab.explaining.diagnosis import Diagnosis
from strictlab.explaining.suspects import Suspect, of_finding
from strictlab.lint.findings import Finding, Severity
from strictlab.toolsets.checking import usage_in
from strictlab.vendors.constructs import Budget


def refused_next(diagnoses: list[Diagnosis], suspects: list[Suspect]) -> list[Diagnosis]:
    """The other faults for which the first diagnosis's target would refuse the schemas, as they are sent."""
    first, *_ = diagnoses
    if first.target is None:
        return []
    blank = Diagnosis(first.vendor, None, None, None, "", "", first.target)
    all_strict = _shows_strict_mode(first, first.target, suspects)
    others = []
    for suspect in suspects:
        as_tool = suspect.subject.is_tool or (first.as_tool and suspect.position == first.position)
        for finding in suspect.findings(first.target, as_tool=as_tool, strict=all_strict or suspect.subject.is_strict):
            if finding.severity is Severity.ERROR:
                others.append(suspect.located(of_finding(replace(blank, as_tool=as_tool), finding)))
    known = {(each.position, each.pointer, each.rule) for each in diagnoses}
    others = [each for each in others if (each.position, each.pointer, each.rule) not in known]
    rules = {each.rule for each in diagnoses + others}
    shared = _of_the_request(suspects, suspects[first.position or 0], first.target, all_strict=all_strict)
    return others + [replace(of_finding(blank, each), pointer=None) for each in shared if each.rule not in rules]


def _shows_strict_mode(diagnosis: Diagnosis, target: str, suspects: list[Suspect]) -> bool:
    """An error that only strict mode gives, about a tool that does not ask for it, means that a client set the flag."""
    suspect = suspects[diagnosis.position or 0]
    if suspect.subject.is_strict or diagnosis.rule in (None, Budget.TOOLS) or diagnosis.is_disputed:
        return False
    return all(each.rule != diagnosis.rule for each in suspect.findings(target, as_tool=True, strict=False))


def _of_the_request(suspects: list[Suspect], member: Suspect, target: str, *, all_strict: bool) -> list[Finding]:
    """The budgets that the tools sent with `member` pass together."""
    tools = [each for each in suspects if each.subject.is_tool and each.subject.request == member.subject.request]
    request = [replace(each.subject, as_strict=all_strict, made=each.document) for each in tools]
    return [each.finding for each in usage_in(request, target) if each.finding]
