"""The Gates page: the fields that a log has, to choose from."""

from dataclasses import dataclass
from io import StringIO

from strictlab.errors import InputError
from strictlab.gates.expressions.values import GIVEN
from strictlab.intake.fields import FoundField, fields_in
from strictlab.logs.batch import LogOptions
from strictlab.logs.fitting import Fit
from strictlab.logs.misreading import lists_of, sample_of
from strictlab.views.source import Source


@dataclass(frozen=True)
class FieldsView:
    fields: tuple[FoundField, ...]
    lists: list[str]
    """The paths at which the records could be."""
    output: str | None
    """The field whose values fit the schema best."""
    parts: list[str]
    """What a column could hold: each field of an expected value, and each fact that a rule reads."""


def fields_view(source: Source, rules: str, head: str, options: LogOptions) -> FieldsView:
    stream = StringIO(head, newline="")
    try:
        sample = sample_of(stream, options.columns)
    except InputError:
        sample = []
    fit = Fit(source.whole_contract(""), options)
    parts = [*(f"expected.{name}" for name in sorted(fit.form.fields)), *_read_by_rules(source, rules)]
    return FieldsView(fields_in(sample), lists_of(stream), fit.output_in(sample), list(dict.fromkeys(parts)))


def _read_by_rules(source: Source, rules: str) -> list[str]:
    try:
        listed = source.whole_contract(rules).rules.gates.values()
    except InputError:
        return []
    paths = [path for gate in listed for rule in gate for each in rule.expressions for path in each.paths]
    return [".".join(path) for path in paths if path[0] in GIVEN and len(path) > 1]
