"""A schema together with its name, its description and its use, so that no caller can drop one of them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from strictlab.errors import InputError
from strictlab.intake.code.declarations import ZodConstant
from strictlab.intake.finding.places import Found, Place
from strictlab.intake.finding.tools import group_around
from strictlab.intake.relaxed import Parsed
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import Json, show
from strictlab.lint.checker import check, check_name
from strictlab.lint.findings import Finding
from strictlab.lint.toolsets import without_a_flag
from strictlab.schema.document import Document, load
from strictlab.schema.nodes import Schema
from strictlab.schema.shapes import Words
from strictlab.vendors import apis_for, target_named
from strictlab.vendors.constructs import Construct, TableRule
from strictlab.vendors.requests import Api

if TYPE_CHECKING:
    from strictlab.adapting.adaptation import Adaptation

NAME_RULES = (TableRule.TOOL_NAME, TableRule.FORMAT_NAME, Construct.REPEATED_TOOL_NAME)
_TOOL_LIST = re.compile(r"/(?:tools|functions)/\d+(?:/|$)")
_WRAPPER_WORDS = ("description", "title", "strict", "annotations")


@dataclass(frozen=True)
class NamedSchema:
    name: str
    schema: Schema
    is_tool: bool
    recognised: str = ""
    """What the text was taken for, and where in it this schema was found."""
    pointer: str = ""
    """Where the schema sits in the text's data. It goes on through a string that holds JSON text."""
    index: int | None = None
    """A tool's place in its list, which is often all that a vendor's error names."""
    unchecked: tuple[str, ...] = ()
    """The validators and refinements in its source code, which Strictlab does not run."""


@dataclass(frozen=True, eq=False)
class Subject:
    named: NamedSchema
    found: Found
    parsed: Parsed
    overview: str
    """What the whole text was taken for. Among several schemas, `named.recognised` adds this one's place."""
    language: str = ""
    """Pydantic or Zod, for source code."""
    code_fault: InputError | None = None
    """Why its source cannot be known without running it."""
    constant: ZodConstant | None = None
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
        return self.made or self.load()

    def load(self) -> Document:
        """The schema alone, whatever its wrapper says."""
        if self.code_fault:
            raise self.code_fault
        if self.found.fault:
            raise InputError(self.found.fault, pointer=self.named.pointer, line=self.line_of(""))
        try:
            document = load(self.named.schema)
        except InputError as error:
            if error.pointer is not None:
                error.line = self.line_of(error.pointer)
                error.column = self.parsed.lines.column_at(self.span_of(error.pointer).key)
            raise
        if self.named.unchecked:
            return replace(document, unchecked=self.named.unchecked, code=self.parsed.lines.tidy)
        return document

    @property
    def wrapper(self) -> dict[str, Json]:
        """The tool or the format that gives the schema its name."""
        return self.found.wrapper.members if self.found.wrapper else {}

    @property
    def entry(self) -> Place | None:
        """A tool's entry in its list."""
        return self.found.entry

    @property
    def name(self) -> str:
        return self.named.name

    @property
    def is_tool(self) -> bool:
        return self.named.is_tool or self.as_tool

    @property
    def flag(self) -> Json:
        """What it says under `strict`, if anything."""
        return self.wrapper.get("strict")

    @property
    def is_strict(self) -> bool:
        """A tool's own flag decides. Any other schema is here to be enforced."""
        return self.as_strict or not self.named.is_tool or self.flag is True

    def is_written_for(self, api: Api) -> bool:
        return self.named.is_tool and api.tools.is_entry(self.entry.members if self.entry else self.wrapper)

    @property
    def listing(self) -> Place | None:
        """The outermost list of tools that it stands in, perhaps inside a group."""
        entry = self.entry
        while entry and (group := group_around(entry)):
            entry = group
        return entry and entry.parent

    @property
    def namespace(self) -> str:
        if self.entry is None:
            return ""
        return next((each.text("name") for each in self.entry.lineage() if each.text("type") == "namespace"), "")

    @property
    def tool(self) -> str | bool:
        """As a Contract takes it: the tool's name, or whether it is a tool that has none."""
        return self.name if self.named.is_tool else self.as_tool

    @property
    def words(self) -> Words:
        """What a tool or an output format says of itself, beside its schema."""
        return {key: value for key, value in self.wrapper.items() if key in _WRAPPER_WORDS and value is not None}

    @property
    def request(self) -> str:
        """The pointer of the request that a tool is sent in. A workflow or a batch has several."""
        tool_list = _TOOL_LIST.search(self.named.pointer)
        return self.named.pointer[: tool_list.start()] if tool_list else ""

    def span_of(self, pointer: str) -> Span:
        """Where a part of the schema, or else the nearest part around it, is in the text as it was given."""
        if self.named.schema is not self.found.schema:
            pointer = _as_spelt(self.found.schema, pointer)
        return self.parsed.span_of(self.found.in_file(pointer))

    def span_of_name(self) -> Span:
        for holder in pointers.lineage(self.named.pointer):
            with suppress(LookupError):
                if pointers.resolve(self.parsed.value, f"{holder}/name") == self.name:
                    return self.parsed.span_of(f"{holder}/name")
        return self.span_of("")

    def line_of(self, pointer: str) -> int:
        return self.parsed.lines.number_at(self.span_of(pointer).key)

    @cached_property
    def _findings(self) -> dict[tuple[str, bool], list[Finding]]:
        return {}

    def findings(self, target: str, *, advice: bool = False) -> list[Finding]:
        if (target, advice) not in self._findings:
            self._findings[target, advice] = self._check(target, advice=advice)
        return list(self._findings[target, advice])

    def name_findings(self, target: str) -> list[Finding]:
        # A name that was made up here for a bare schema is not one that the user sends.
        is_own_name = self.named.is_tool or self.wrapper.get("name") == self.name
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


def _as_spelt(value: Json, pointer: str) -> str:
    """The pointer with each keyword as it was written: any_of for anyOf, and defs for $defs."""
    steps = []
    for step in pointers.split(pointer):
        if isinstance(value, dict) and step not in value:
            step = next((key for key in value if _letters(key) == _letters(step)), step)
        steps.append(step)
        try:
            value = pointers.resolve(value, pointers.child("", step))
        except LookupError:
            break
    return pointers.join(steps)


def _letters(keyword: str) -> str:
    return keyword.replace("_", "").lstrip("$").lower()
