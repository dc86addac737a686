"""Compare the groups of a log, such as its models or its prompts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from strictlab.jsondata.values import clip, count
from strictlab.logs.stages import OTHERS, PASSED, STAGES
from strictlab.logs.statistics import LEVEL, Rate, p_text, p_value, percent, rate

MAX_GROUPS = 12
NO_VALUE = "(no value)"


@dataclass(frozen=True)
class Group:
    label: str
    records: int
    rates: dict[str, Rate]
    """The share of its records that ends at each stage which the log has."""


@dataclass(frozen=True)
class Grouping:
    by: str
    groups: list[Group]
    """The largest first. Past MAX_GROUPS, the last holds all the rest."""
    findings: list[str]


def _groups_of(counts: Mapping[str, Counter[str]]) -> list[Group]:
    stages = [stage for stage in STAGES if stage == PASSED or any(each[stage] for each in counts.values())]
    return [
        Group(label, own.total(), {stage: rate(own[stage], own.total()) for stage in stages})
        for label, own in counts.items()
    ]


def largest(counts: Mapping[str, Counter[str]]) -> dict[str, Counter[str]]:
    ranked = sorted((label for label in counts if label != OTHERS), key=lambda label: -counts[label].total())
    kept = {label: counts[label] for label in ranked[:MAX_GROUPS]}
    rest = sum((own for label, own in counts.items() if label not in kept), Counter[str]())
    return kept | {OTHERS: rest} if rest else kept


def grouping_of(by: str, counts: Mapping[str, Counter[str]], as_expected: Mapping[str, Counter[bool]]) -> Grouping:
    """`as_expected` counts, for each group, the records that did and did not give what was expected."""
    groups = _groups_of(largest(counts))
    compared = [each for each in groups if each.label not in (OTHERS, NO_VALUE)]
    if len(compared) < 2:
        return Grouping(by, groups, [f"There is nothing to compare, since {clip(by)} has fewer than two values."])
    findings = [_about_passing(compared, "passes more often than", "pass equally often")]
    graded = [_graded(each.label, as_expected[each.label]) for each in compared if each.label in as_expected]
    if len(graded) > 1:
        findings.append(_about_passing(graded, "is as expected more often than", "are as expected equally often"))
    layers = [stage for stage in groups[0].rates if stage != PASSED]
    # With one layer, its failures are the pass rate said again.
    if len(layers) == 1:
        layers = []
    for stage in layers:
        p, more, fewer = _clearest_gap(compared, stage)
        if (p := p * len(layers)) < LEVEL:
            gap = _gap(more, fewer, stage, f"stops at {stage} more often than")
            findings.append(f"{gap}, which is unlikely to be chance ({p_text(p)}).")
    if NO_VALUE in counts:
        findings.append(f"The comparison leaves out {count(counts[NO_VALUE].total(), 'record')} with no {clip(by)}.")
    return Grouping(by, groups, findings)


def _graded(label: str, agreed: Counter[bool]) -> Group:
    """The group's records that have an expected value, where to pass is to agree with it."""
    return Group(label, agreed.total(), {PASSED: rate(agreed[True], agreed.total())})


def _about_passing(groups: list[Group], more: str, equally: str) -> str:
    p, better, worse = _clearest_gap(groups, PASSED)
    if len({each.rates[PASSED].share for each in groups}) == 1:
        return f"The groups {equally}: {percent(better.rates[PASSED].share)}."
    gap = _gap(better, worse, PASSED, more)
    if p < LEVEL:
        return f"{gap}. That is unlikely to be chance ({p_text(p)})."
    others = ", as could every other such gap" if len(groups) > 2 else ""
    return f"{gap}, but with this many records that could be chance ({p_text(p)}){others}."


def _clearest_gap(groups: list[Group], stage: str) -> tuple[float, Group, Group]:
    """The p-value, and the pair with the higher rate first. More pairs give chance more tries, which is allowed for."""
    pairs = list(combinations(sorted(groups, key=lambda each: -each.rates[stage].share), 2))
    tested = [(p_value(one.rates[stage], other.rates[stage]), one, other) for one, other in pairs]
    p, higher, lower = min(tested, key=lambda each: (each[0], each[2].rates[stage].share - each[1].rates[stage].share))
    return min(p * len(pairs), 1), higher, lower


def _gap(higher: Group, lower: Group, stage: str, verb: str) -> str:
    shares = f"{percent(higher.rates[stage].share)} against {percent(lower.rates[stage].share)}"
    return f"{clip(higher.label, 60)} {verb} {clip(lower.label, 60)}: {shares}"
