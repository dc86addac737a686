"""Several schemas at once, such as an MCP server's tools: which ones each target refuses, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from strictlab.errors import InputError
from strictlab.intake.relaxed import Parsed
from strictlab.intake.schemas import NamedSchema, load_found
from strictlab.lint.checker import check, check_tool_name
from strictlab.lint.findings import Finding, Severity
from strictlab.lint.toolsets import SharedUsage, shared_usage
from strictlab.vendors import target_named


@dataclass(frozen=True)
class Checked:
    name: str
    index: int | None
    pointer: str
    fault: str
    """Why the schema could not be read, if it could not."""
    findings: dict[str, list[Finding]]

    def count(self, target: str, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings.get(target, ()))


@dataclass(frozen=True)
class Toolset:
    recognised: str
    schemas: list[Checked]
    budgets: dict[str, list[SharedUsage]]

    def refused_by(self, target: str) -> int:
        return sum(bool(each.fault or each.count(target, Severity.ERROR)) for each in self.schemas)

    def breaches(self, target: str) -> list[Finding]:
        return [shared.finding for shared in self.budgets.get(target, ()) if shared.finding]


def check_all(
    parsed: Parsed, schemas: list[NamedSchema], targets: Sequence[str], *, tool: bool, advice: bool
) -> Toolset:
    tables, rows, in_request = [target_named(target) for target in targets], [], []
    for named in schemas:
        try:
            document = load_found(named, parsed)
        except InputError as error:
            if len(schemas) == 1:
                raise
            rows.append(Checked(named.name, named.index, named.pointer, str(error), {}))
            continue
        in_request.append((named.name, document))
        findings = {
            table.name: (check_tool_name(named.name, table) if named.is_tool else [])
            + check(document, table.name, tool or named.is_tool, advice=advice)
            for table in tables
        }
        rows.append(Checked(named.name, named.index, named.pointer, "", findings))
    tools = sum(named.is_tool for named in schemas)
    is_one_request = tools and len(schemas) > 1
    budgets = {table.name: shared_usage(in_request, tools, table) for table in tables if is_one_request}
    return Toolset(f"Read as {schemas[0].recognised}.", rows, budgets)
