"""Adapt a set of tools for one request."""

from collections.abc import Iterator, Sequence
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import NamedTuple

from strictlab.adapting.adaptation import Adaptation
from strictlab.adapting.changes import ChangeKind
from strictlab.errors import CannotAdapt, InputError, StrictlabError
from strictlab.intake.subjects import Subject
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, clip, count, plain, show
from strictlab.lint.toolsets import shared_usage
from strictlab.toolsets.entries import ToolEntries
from strictlab.toolsets.naming import names_to_send
from strictlab.toolsets.reading import ToolsLike, is_partial, taken_names, tools_of
from strictlab.toolsets.sharing import RequestBudget
from strictlab.typescript.modules import tools_module
from strictlab.vendors import api_for, apis_for, target_named
from strictlab.vendors.requests import Api, Declaration
from strictlab.vendors.tables import Target


class SentTool(NamedTuple):
    """One tool, as it is sent."""

    name: str
    sent_as: str
    wire: Adaptation
    is_strict: bool
    position: int
    """Its place among the schemas that were read."""


@dataclass(frozen=True, slots=True)
class ToolChange:
    """`tool` is empty for a change that concerns the whole set."""

    tool: str
    kind: ChangeKind
    pointer: str
    message: str


@dataclass(frozen=True, eq=False)
class Toolset:
    """`tools` is what to send."""

    tools: list[dict[str, Json]]
    changes: tuple[ToolChange, ...]
    loose: dict[str, str]
    """The tools that are sent without strict mode, each with the reason."""
    left_out: dict[str, str]
    """The tools that cannot be sent at all, each with the reason."""
    refusal: str
    """Why the vendor would still refuse the request, if it would."""
    target: str
    api: str
    parts: InitVar[tuple[Sequence[Subject], Sequence[SentTool]]]

    def __post_init__(self, parts: tuple[Sequence[Subject], Sequence[SentTool]]) -> None:
        # They are no fields, since they are not JSON.
        self.subjects: Sequence[Subject]
        self.members: Sequence[SentTool]
        vars(self).update(subjects=tuple(parts[0]), members=tuple(parts[1]))

    @cached_property
    def _by_sent_name(self) -> dict[str, SentTool]:
        named = {each.sent_as: each for each in self.members}
        spaces = {each.sent_as: self.subjects[each.position].namespace for each in self.members}
        return {f"{space}.{name}": named[name] for name, space in spaces.items() if space} | named

    @property
    def sent_to(self) -> str:
        """As a log record should give it."""
        return self.members[0].wire.sent_to if self.members else self.target

    @property
    def needs_restore(self) -> bool:
        return any(each.wire.needs_restore or each.name != each.sent_as for each in self.members)

    @property
    def summary(self) -> str:
        tools = f"{count(len(self.members), 'tool')}, adapted for the {self.api} API"
        if target_named(self.target).loose_constructs is None:
            return f"{tools}, which holds calls to their schemas only in the modes any and validated."
        return f"{tools}. Strict mode is on for {len(self.members) - len(self.loose):,} of them."

    def member(self, sent_name: str) -> SentTool:
        if not isinstance(sent_name, str) or sent_name not in self._by_sent_name:
            raise InputError(f"No tool was sent as {show(sent_name)}.")
        return self._by_sent_name[sent_name]

    def restore(self, name: str, arguments: Json) -> tuple[str, Json]:
        """A call's own name and arguments. They may be JSON text, and still have to pass the original schema."""
        member = self.member(name)
        if isinstance(arguments, str):
            try:
                arguments = plain(syntax.parse(arguments or "{}"))
            except syntax.NotJson as error:
                reason = f"The arguments are not JSON. {error.reason}"
                raise InputError(reason, line=error.line, column=error.column) from None
        return member.name, member.wire.restore(arguments)

    def to_typescript(self) -> str:
        """A module with no imports, which exports `tools` and `restore`."""
        members = {sent_as: (each.name, each.wire.restoring_codec) for sent_as, each in self._by_sent_name.items()}
        return tools_module(
            f"{self.target}, {self.api}", self.tools, members, {each.sent_as: each.wire.schema for each in self.members}
        )


def adapt_tools(
    tools: ToolsLike, target: str, *, first: Sequence[str] = (), api: str | None = None, keep_shape: bool = False
) -> Toolset:
    """`first` names the tools that most need strict mode. `api` is by default the one that the list is written for."""
    table, subjects = target_named(target), tools_of(tools)
    first = _checked_names(first, subjects)
    chosen = api_for(target, api) if api is not None else _own_api(subjects, target)
    plan = _Plan(
        subjects, RequestBudget(table, keep_shape=keep_shape), first, has_flag=table.loose_constructs is not None
    )
    sent = [(position, each) for position, each in enumerate(subjects) if each in plan.wires]
    aliases = names_to_send([each.name for _, each in sent], table, taken_names(subjects))
    members = [
        SentTool(each.name, alias, plan.wires[each], each not in plan.loose, position)
        for (position, each), alias in zip(sent, aliases, strict=True)
    ]
    entries = ToolEntries(subjects, chosen)
    for member in members:
        subject = subjects[member.position]
        description = description_of(subject, member.sent_as)
        declaration = Declaration(table.name, member.sent_as, description, member.wire.schema, member.is_strict)
        entries.add(subject, declaration, member.wire)
    array = entries.finished()
    changes = [
        *_changes(members, table),
        *(ToolChange(name, ChangeKind.REMOVED, "", why) for name, why in entries.dropped),
    ]
    if is_partial(subjects):
        changes.append(ToolChange("", ChangeKind.LOST, "", "The list has a nextCursor, so the server has more tools."))
    over = [each.finding for each in shared_usage([], len(array), 0, table) if each.finding]
    refusal = "".join(f"{each.message} {each.fix}" for each in over)
    reasons = _by_name(plan.loose, subjects), _by_name(plan.left_out, subjects)
    return Toolset(array, tuple(changes), *reasons, refusal, table.name, chosen.label, (subjects, members))


class _Plan:
    """What becomes of each tool."""

    def __init__(
        self, subjects: list[Subject], allowance: RequestBudget, first: Sequence[str], *, has_flag: bool
    ) -> None:
        self.wires: dict[Subject, Adaptation] = {}
        self.loose: dict[Subject, str] = {}
        self.left_out: dict[Subject, str] = {}
        readable = []
        for subject in subjects:
            try:
                _ = subject.document
                if subject.is_tool:
                    readable.append(subject)
                else:
                    # An output format is sent with the tools, and spends the same budgets.
                    allowance.strict(subject)
            except StrictlabError as error:
                if subject.is_tool:
                    self.left_out[subject] = str(error)
        for tool in allowance.in_order(readable, first):
            is_opted_out = has_flag and tool.flag is False and not tool.as_strict and tool.name not in first
            try:
                self.wires[tool] = self._wire(tool, allowance, is_opted_out=is_opted_out)
            except CannotAdapt as error:
                self.loose.pop(tool)
                self.left_out[tool] = str(error)

    def _wire(self, tool: Subject, allowance: RequestBudget, *, is_opted_out: bool) -> Adaptation:
        if is_opted_out:
            self.loose[tool] = "It says strict: false."
        else:
            try:
                return allowance.strict(tool)
            except CannotAdapt as error:
                self.loose[tool] = str(error)
        return allowance.loose(tool)


def _checked_names(first: Sequence[str], subjects: list[Subject]) -> Sequence[str]:
    first = [first] if isinstance(first, str) else list(first)
    names = dict.fromkeys(each.name for each in subjects if each.is_tool)
    for name in first:
        if name not in names:
            raise InputError(f"No tool is named {show(name)}.", f"The names are: {clip(', '.join(names), 300)}")
    return first


def _own_api(subjects: list[Subject], target: str) -> Api:
    tool = next(each for each in subjects if each.is_tool)
    return next(filter(tool.is_written_for, apis_for(target).values()), api_for(target))


def description_of(tool: Subject, sent_as: str) -> str | None:
    """An alias can lose all that a name said."""
    description = tool.words.get("description")
    if description and isinstance(description, str):
        return description
    return None if sent_as == tool.name else tool.name


def _changes(members: list[SentTool], target: Target) -> Iterator[ToolChange]:
    for member in members:
        if member.sent_as != member.name:
            why = "another tool has its name" if target.tool_name.allows(member.name) else "its name is refused"
            yield ToolChange(member.name, ChangeKind.RESHAPED, "", f"Sent as {member.sent_as}, since {why}.")
        yield from (ToolChange(member.name, each.kind, each.pointer, each.message) for each in member.wire.changes)


def _by_name(reasons: dict[Subject, str], subjects: list[Subject]) -> dict[str, str]:
    """In the order of the list. Two tools of one name are told apart by their places."""
    named: dict[str, str] = {}
    for position, subject in enumerate(subjects):
        if subject in reasons:
            named[f"{subject.name} (#{position})" if subject.name in named else subject.name] = reasons[subject]
    return named
