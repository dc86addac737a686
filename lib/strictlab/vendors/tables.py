"""The types of a vendor's table. The checker, the compiler and the docs all read these tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from strictlab.schema.keywords import STANDARD
from strictlab.vendors.constructs import Budget, Construct

_Key = TypeVar("_Key")
EDITION = 2
"""The number of today's tables. See editions.py."""


class Evidence(StrEnum):
    """From the strongest to the weakest."""

    RECORDED = "recorded from the API"
    DOCUMENTED = "documented"
    SDK = "SDK source"
    REPORTED = "reported by users"
    UNLINKED = "reported, with no link"
    INFERRED = "inferred"


@dataclass(frozen=True)
class Citation:
    url: str
    date: str
    evidence: Evidence

    def weakened(self, evidence: Evidence) -> "Citation":
        """For a fact that this page is about but does not itself state."""
        return Citation(self.url, self.date, evidence)


class Support(StrEnum):
    ENFORCED = "enforced"
    ACCEPTED = "accepted"
    """Harmless: it has nothing to enforce."""
    IGNORED = "not enforced"
    RISKY = "risky"
    UNKNOWN = "undocumented"
    SDK_REFUSED = "refused by the SDK"
    REFUSED = "refused"


@dataclass(frozen=True)
class Fact:
    support: Support
    source: Citation
    note: str = ""

    @property
    def is_safe(self) -> bool:
        return self.support in (Support.ENFORCED, Support.ACCEPTED)


@dataclass(frozen=True)
class Ceiling:
    maximum: int
    fact: Fact


@dataclass(frozen=True)
class NameRule:
    pattern: str
    source: Citation

    def allows(self, name: str) -> bool:
        return re.fullmatch(self.pattern, name) is not None


@dataclass(frozen=True, eq=False)
class Target:
    """One dialect of one vendor. A construct that is not listed is fine."""

    name: str
    label: str
    vendor: str
    covers: str
    keywords: Mapping[str, Fact]
    other_standard_keywords: Fact
    other_keywords: Fact
    formats: frozenset[str]
    other_formats: Fact
    constructs: Mapping[Construct, Fact]
    tool_name: NameRule
    tool_constructs: Mapping[Construct, Fact] = field(default_factory=dict)
    """What differs for a strict tool."""
    loose_constructs: Mapping[Construct, Fact] | None = None
    """All that it minds in a tool without strict mode, names aside. None where tools have no such flag."""
    tool_key: NameRule | None = None
    budgets: Mapping[Budget, Ceiling] = field(default_factory=dict)
    is_openapi: bool = False
    """Whether it is written with upper-case types and `nullable`, and also takes keywords in snake case."""
    number_formats: Fact | None = None
    """What holds for any format on a number, where that differs from a string."""
    format_name: NameRule | None = None
    caching: str = ""
    edition: int = EDITION

    @cached_property
    def safe_keywords(self) -> frozenset[str]:
        return frozenset(keyword for keyword, fact in self.keywords.items() if fact.is_safe)

    def keyword_fact(self, keyword: str) -> Fact:
        return self.keywords.get(keyword, self.other_standard_keywords if keyword in STANDARD else self.other_keywords)

    def faults(self, tool: bool) -> Mapping[Construct, Fact]:
        return {**self.constructs, **self.tool_constructs} if tool else self.constructs


def each(keywords: str, support: Support, source: Citation, note: str = "") -> dict[str, Fact]:
    return dict.fromkeys(keywords.split(), Fact(support, source, note))


def github(path: str, date: str = "2026") -> Citation:
    return Citation(f"https://github.com/{path}", date, Evidence.REPORTED)


def recorded(repository: str) -> Citation:
    """An exchange with the vendor that a project recorded for its own tests."""
    return Citation(f"https://github.com/{repository}", "2026-08", Evidence.RECORDED)


def unrecorded(facts: Mapping[_Key, Fact]) -> dict[_Key, Fact]:
    """The same facts, for models that no recording covers."""
    return {
        key: replace(fact, source=fact.source.weakened(Evidence.INFERRED))
        if fact.source.evidence is Evidence.RECORDED
        else fact
        for key, fact in facts.items()
    }


# Not a vendor, but its source records live tests against all three.
PYDANTIC_AI = Citation("https://github.com/pydantic/pydantic-ai", "2027-01", Evidence.SDK)  # 2.85.0
RECORDED_EXCHANGES = recorded("pydantic/pydantic-ai")
RIG = recorded("0xPlaygrounds/rig")
