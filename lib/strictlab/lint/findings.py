"""A finding, and how a vendor's fact becomes one."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from strictlab.lint.rules import RULES, fixes_for
from strictlab.vendors.tables import Evidence, Fact, Support, Target

_CONFIRMED = "A recorded call confirms this."
# For one vendor, and for several.
_VERDICTS = {
    Support.REFUSED: ("{} refuses {}.", "{} refuse {}."),
    Support.SDK_REFUSED: ("The SDK for {} refuses {}; the API's own answer has not been seen.",) * 2,
    Support.IGNORED: ("{} accepts {} but does not enforce it.", "{} accept {} but do not enforce it."),
    Support.UNKNOWN: ("{} does not document {}.", "{} do not document {}."),
    Support.RISKY: ("{} may mishandle {}.",) * 2,
}


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    ADVICE = "advice"


class Fixable:
    """A dataclass with a fix for the schema, and with the same fix in the words of Pydantic and Zod if it has those."""

    fix: str
    pydantic: str
    zod: str

    def fixed_in(self, language: str) -> Self:
        """With only the fix for source code in that language."""
        fix = self.zod if language == "Zod" else self.pydantic
        return replace(self, fix=fix or self.fix, pydantic="", zod="")  # type: ignore[type-var]


@dataclass(frozen=True)
class Finding(Fixable):
    """`source`, `date` and `evidence` are empty for advice that rests on no vendor's word."""

    rule: str
    severity: Severity
    pointer: str
    message: str
    source: str = ""
    date: str = ""
    evidence: Evidence | None = None
    fix: str = ""
    pydantic: str = ""
    zod: str = ""
    support: Support | None = None
    about: str = ""
    note: str = ""
    """The parts of a vendor's finding: what it does, with what, and what else is known. Advice on design has none."""

    @property
    def claim(self) -> str:
        """The message, for a place that shows the evidence beside it."""
        return self.message.removesuffix(_CONFIRMED).rstrip()


def severity_of(fact: Fact) -> Severity:
    return Severity.ERROR if fact.support in (Support.REFUSED, Support.SDK_REFUSED) else Severity.WARNING


def verdict(vendors: str, support: Support, about: str, *, are_several: bool = False) -> str:
    of_one, of_several = _VERDICTS[support]
    return (of_several if are_several else of_one).format(vendors, about)


def from_fact(rule: str, pointer: str, detail: str, fact: Fact, target: Target) -> Finding:
    about = RULES[rule].about.format(detail)
    sentences = [verdict(target.label, fact.support, about), fact.note]
    if fact.source.evidence is Evidence.RECORDED:
        sentences.append(_CONFIRMED)
    return Finding(
        str(rule),
        Severity.ADVICE if RULES[rule].is_advice else severity_of(fact),
        pointer,
        " ".join(filter(None, sentences)),
        fact.source.url,
        fact.source.date,
        fact.source.evidence,
        *fixes_for(rule, detail),
        fact.support,
        about,
        fact.note,
    )
