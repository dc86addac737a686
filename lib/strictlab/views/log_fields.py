"""The Gates page: the fields that a log has, to choose from."""

from dataclasses import dataclass
from io import StringIO

from strictlab.errors import InputError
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


def fields_view(source: Source, head: str, options: LogOptions) -> FieldsView:
    stream = StringIO(head, newline="")
    try:
        sample = sample_of(stream, options.columns)
    except InputError:
        sample = []
    output = Fit(source.whole_contract(""), options).output_in(sample)
    return FieldsView(fields_in(sample), lists_of(stream), output)
