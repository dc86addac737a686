"""A schema together with its name, its description and its use, so that no caller can drop one of them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from strictlab.errors import InputError
from strictlab.intake.finding.places import Place
from strictlab.intake.finding.tools import group_around
from strictlab.intake.relaxed import Parsed
from strictlab.intake.schemas import Located, NamedSchema, parse_schemas
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import Json, show
from strictlab.lint.checker import check, check_name
from strictlab.lint.findings import Finding
from strictlab.lint.toolsets import without_a_flag
from strictlab.schema.document import Document
from strictlab.schema.shapes import Words
from strictlab.vendors import apis_for, target_named
from strictlab.vendors.constructs import Construct, TableRule
from strictlab.vendors.requests import Api

if TYPE_CHECKING:
    from strictlab.adapting.adaptation import Adaptation

NAME_RULES = (TableRule.TOOL_NAME, TableRule.FORMAT_NAME, Construct.REPEATED_TOOL_NAME)
_TOOL_LIST = re.compile(r"/(?:tools|functions)/\d+(?:/|$)")
_WRAPPER_WORDS = ("description", "title", "strict", "annotations")


@dataclass(frozen=True, eq=False)
class Subject:
    located: Located
    as_tool: bool = False
    """Whether the user asked for a bare schema to be taken as a tool."""
    as_strict: bool = False
    """Whether the user asked for every tool to be taken as strict, whatever it says."""
    made: Document | None = None
    """The document of a Python type, which knows more than its schema does."""

    @cached_property
    def document(self) -> Document:
        """Raises InputError, with the line in the text, for a schema that is not valid."""
        if self.named.is_tool and not isinstance(self.flag, bool | None):
            reason = f"The strict flag of {show(self.name)} is {show(self.flag)}."
            line = self.parsed.lines.number_at(self.span_of_name().key)
            raise InputError(reason, "Write true or false, with no quotes.", line=line)
        return self.made or self.located.load()

    @property
    def named(self) -> NamedSchema:
        return self.located.named

    @property
    def parsed(self) -> Parsed:
        return self.located.parsed

    @property
    def overview(self) -> str:
        """What the whole text was taken for. Among several schemas, `named.recognised` adds this one's place."""
        return self.located.overview

    @property
    def language(self) -> str:
        return self.located.language

    @property
    def name(self) -> str:
        return self.named.name

    @property
    def is_tool(self) -> bool:
        return self.named.is_tool or self.as_tool

    @property
    def flag(self) -> Json:
        """What it says under `strict`, if anything."""
        return self.located.wrapper.get("strict")

    @property
    def is_strict(self) -> bool:
        """A tool's own flag decides. Any other schema is here to be enforced."""
        return self.as_strict or not self.named.is_tool or self.flag is True

    def is_written_for(self, api: Api) -> bool:
        entry = self.located.entry
        return self.named.is_tool and api.tools.is_entry(entry.members if entry else self.located.wrapper)

    @property
    def listing(self) -> Place | None:
        """The outermost list of tools that it stands in, perhaps inside a group."""
        entry = self.located.entry
        while entry and (group := group_around(entry)):
            entry = group
        return entry and entry.parent

    @property
    def namespace(self) -> str:
        entry = self.located.entry
        groups = [each for each in entry.lineage() if each.text("type") == "namespace"] if entry else []
        return groups[0].text("name") if groups else ""

    @property
    def tool(self) -> str | bool:
        """As a Contract takes it: the tool's name, or whether it is a tool that has none."""
        return self.name if self.named.is_tool else self.as_tool

    @property
    def words(self) -> Words:
        """What a tool or an output format says of itself, beside its schema."""
        return {
            key: value for key, value in self.located.wrapper.items() if key in _WRAPPER_WORDS and value is not None
        }

    @property
    def request(self) -> str:
        """The pointer of the request that a tool is sent in. A workflow or a batch has several."""
        tool_list = _TOOL_LIST.search(self.named.pointer)
        return self.named.pointer[: tool_list.start()] if tool_list else ""

    def span_of(self, pointer: str) -> Span:
        """Where a part of the schema, or else the nearest part around it, is in the text as it was given."""
        return self.located.span_of(pointer)

    def span_of_name(self) -> Span:
        for holder in pointers.lineage(self.named.pointer):
            with suppress(LookupError):
                if pointers.resolve(self.parsed.value, f"{holder}/name") == self.name:
                    return self.parsed.span_of(f"{holder}/name")
        return self.span_of("")

    def line_of(self, pointer: str) -> int:
        return self.located.line_of(pointer)

    @cached_property
    def _found(self) -> dict[tuple[str, bool], list[Finding]]:
        return {}

    def findings(self, target: str, *, advice: bool = False) -> list[Finding]:
        if (target, advice) not in self._found:
            self._found[target, advice] = self._check(target, advice=advice)
        return list(self._found[target, advice])

    def name_findings(self, target: str) -> list[Finding]:
        # A name that was made up here for a bare schema is not one that the user sends.
        is_own_name = self.named.is_tool or self.located.wrapper.get("name") == self.name
        return check_name(self.name, target_named(target), is_tool=self.is_tool) if is_own_name else []

    def _check(self, target: str, *, advice: bool) -> list[Finding]:
        findings = self.name_findings(target)
        findings += check(self.document, target, self.is_tool, self.is_strict, advice=advice)
        if not self.is_strict and self.flag is None:
            for api in filter(self.is_written_for, apis_for(target).values()):
                findings += without_a_flag(self.document, target_named(target), api.tools)
        return [each.fixed_in(self.language) for each in findings] if self.language else findings

    def adapted(self, target: str, *, keep_shape: bool = False) -> "Adaptation":
        # Imported late, so that a check does not wait for it.
        from strictlab.adapting.adaptation import adapt

        return adapt(self.document, target, self.is_tool, keep_shape)


def read_subjects(
    text: str, *, as_tool: bool = False, as_strict: bool = False, with_parts: bool = False
) -> list[Subject]:
    """A lone schema must be valid. Among several, a faulty one raises only when it is used."""
    subjects = [Subject(located, as_tool, as_strict) for located in parse_schemas(text, with_parts=with_parts)]
    if len(subjects) == 1:
        _ = subjects[0].document
    return subjects
