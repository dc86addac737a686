"""The faults of schemas that need not be valid, and where each is in the text."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property, partial

from strictlab.errors import InputError
from strictlab.explaining.diagnosis import Diagnosis
from strictlab.intake.schemas import parse_schemas
from strictlab.intake.subjects import NAME_RULES, Subject
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json
from strictlab.lint.checker import check
from strictlab.lint.findings import Finding, Severity
from strictlab.schema.document import Document, load
from strictlab.toolsets.checking import repeats_in
from strictlab.vendors.constructs import Construct, TableRule

_INVALID_FIX = "Correct it, so that it is valid JSON Schema."
_MOST_INVALID_PARTS = 10


class Suspect:
    """One of a text's schemas. Its invalid parts are set aside, so that the rest can still be checked."""

    def __init__(self, subject: Subject, position: int, repeats: Callable[[str], dict[Subject, list[Finding]]]) -> None:
        self.subject = subject
        self.position = position
        self._repeats = repeats
        self._findings: dict[tuple[str, bool, bool], list[Finding]] = {}

    @property
    def schema(self) -> Json:
        return self.subject.named.schema

    @property
    def document(self) -> Document | None:
        return self._salvaged[0]

    @cached_property
    def _salvaged(self) -> tuple[Document | None, list[Finding]]:
        try:
            return self.subject.document, []
        except InputError as error:
            fault = error
        schema, invalid = deepcopy(self.schema), []
        for _ in range(_MOST_INVALID_PARTS):
            pointer = pointers.nearest(schema, fault.pointer or "")
            fix = fault.remedy or _INVALID_FIX
            invalid.append(Finding(TableRule.INVALID_SCHEMA.value, Severity.ERROR, pointer, fault.reason, fix=fix))
            if not _remove(schema, pointer):
                break
            try:
                return load(schema), invalid
            except InputError as error:
                fault = error
        return None, invalid

    def findings(self, target: str, *, as_tool: bool, strict: bool) -> list[Finding]:
        key = (target, as_tool, strict)
        if key not in self._findings:
            of_name = self.subject.name_findings(target) + self._repeats(target).get(self.subject, [])
            self._findings[key] = of_name + self._of_schema(*key)
        return self._findings[key]

    def possible_findings(self, target: str, *, as_tool: bool) -> list[Finding]:
        """With strict mode or without, since a client may set the flag on its way."""
        found = self.findings(target, as_tool=as_tool, strict=True)
        known = {(each.rule, each.pointer) for each in found}
        loose = self.findings(target, as_tool=True, strict=False) if as_tool else []
        return found + [each for each in loose if (each.rule, each.pointer) not in known]

    def _of_schema(self, target: str, as_tool: bool, strict: bool) -> list[Finding]:
        document, invalid = self._salvaged
        invalid = sorted(invalid, key=lambda each: self.subject.span_of(each.pointer).key)
        if document is None:
            return invalid
        # Setting a part aside leaves a gap, which is not the user's fault.
        gaps = {each.pointer.rpartition("/")[0] for each in invalid}
        found = check(document, target, as_tool, strict, advice=False)
        untyped = (Construct.UNTYPED, Construct.EMPTY_ITEMS, Construct.ARRAY_WITHOUT_ITEMS)
        return invalid + [each for each in found if not (each.rule in untyped and each.pointer in gaps)]

    def located(self, diagnosis: Diagnosis) -> Diagnosis:
        """The diagnosis, with this schema's name and the place in the text."""
        subject = self.subject
        is_of_name = diagnosis.rule in NAME_RULES or diagnosis.pointer is None
        span = subject.span_of_name() if is_of_name else subject.span_of(diagnosis.pointer or "")
        if subject.language:
            diagnosis = diagnosis.fixed_in(subject.language)
        return replace(
            diagnosis,
            tool=subject.name if subject.named.is_tool else diagnosis.tool,
            pointer=None if is_of_name else diagnosis.pointer,
            span=span,
            line=subject.parsed.lines.number_at(span.key),
            position=self.position,
            as_tool=diagnosis.as_tool or subject.is_tool,
        )


def of_finding(diagnosis: Diagnosis, finding: Finding) -> Diagnosis:
    return replace(
        diagnosis,
        pointer=finding.pointer,
        rule=finding.rule,
        message=finding.claim,
        fix=finding.fix,
        pydantic=finding.pydantic,
        zod=finding.zod,
    )


def suspects_in(text: str) -> list[Suspect]:
    subjects = parse_schemas(text)
    repeats = cache(partial(repeats_in, subjects))
    return [Suspect(subject, position, repeats) for position, subject in enumerate(subjects)]


def _remove(schema: Json, pointer: str) -> bool:
    """Take out a part, and say whether that could be done. Every other pointer stays good."""
    for part in pointers.lineage(pointer):
        holder = pointers.resolve(schema, part.rpartition("/")[0])
        if part and isinstance(holder, dict):
            key = pointers.split(part)[-1]
            del holder[key]
            return True
    return False
