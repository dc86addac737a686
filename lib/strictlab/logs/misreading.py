"""Tell a log that was read wrongly from a log of bad outputs, and find the reading that fits the schema."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.intake.answers import NO_ANSWER
from strictlab.intake.columns import ANSWERS, SELECTORS, Columns
from strictlab.intake.entries import WRAPPER_HEAD, first_entries, has_column, read_entries
from strictlab.intake.fields import FoundField, fields_in
from strictlab.intake.logs import Layout, read_log
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder
from strictlab.intake.records import Record
from strictlab.intake.replies import is_reply
from strictlab.intake.wrappers import first_value, lists_in
from strictlab.jsondata.values import Json
from strictlab.logs.batch import LogOptions
from strictlab.logs.fitting import USUAL_ENDINGS, Fit, keys_in, other_columns
from strictlab.vendors.replies import Reply, Status

_ENOUGH_ROWS = 5
_MAX_ROWS = 2_000
_TRIED_ROWS = 40
_ROWS_FOR_EACH_FIT = 10
"""A log is misread only if fewer than one row in this many resembles the schema."""
_MISSES = "Nearly every row misses nearly every field of the schema."


class Misread(InputError):
    """Rates would blame the model for a fault in the reading."""

    columns: Columns | None = None
    """With these, reading the log as records fits the schema. None if no reading was found that does."""
    example = ""
    """An output as that reading finds it."""
    fields: tuple[FoundField, ...] = ()


def sample_of(stream: TextIO, columns: Columns) -> list[Json]:
    """The first records of a log, whether or not it has an output that we know by name."""
    stream.seek(0)
    return [entry.data for entry in first_entries(read_entries(stream, columns, Notes()).entries) if entry.data]


def lists_of(stream: TextIO) -> list[str]:
    stream.seek(0)
    return list(lists_in(first_value(stream.read(WRAPPER_HEAD).lstrip("\ufeff"))))


def check_reading(contract: Contract, stream: TextIO, options: LogOptions) -> None:
    """Raises Misread. A user who has said that the log holds outputs or replies is believed."""
    if options.layout in (Layout.AUTO, Layout.RECORDS):
        _Search(contract, stream, options).check()
        stream.seek(0)


class _Search:
    def __init__(self, contract: Contract, stream: TextIO, options: LogOptions) -> None:
        self.stream, self.options = stream, options
        self.fit = Fit(contract, options)
        self.form = self.fit.form

    def check(self) -> None:
        layout, columns = self.options.layout, self.options.columns
        try:
            misfits, reason = self._misfits(layout, columns), _MISSES
        except InputError as error:
            misfits, reason = [], error.reason
        if misfits is None:
            return
        misread = Misread(reason)
        for suggested, sample in self._readings():
            if (layout, columns) != (Layout.RECORDS, suggested) and (example := self._example(suggested)):
                misread.columns, misread.example, misread.fields = suggested, example, fields_in(sample)
                raise misread
        if len(misfits) >= _ENOUGH_ROWS and all(map(self._is_foreign, misfits[:_TRIED_ROWS])):
            misread.fields = fields_in(sample_of(self.stream, columns))
            raise misread

    def _records(self, layout: Layout, columns: Columns) -> Iterator[Record]:
        self.stream.seek(0)
        return islice(read_log(self.stream, layout, columns, self.form).records, _MAX_ROWS)

    def _misfits(self, layout: Layout, columns: Columns) -> list[Record] | None:
        """The rows that are nothing like the schema, or None as soon as enough others have been met."""
        misfits, fits = list[Record](), 0
        for record in self._records(layout, columns):
            if self._is_like(record):
                fits += 1
            elif record.fault or not _has_ended_badly(record.reply):
                misfits.append(record)
            if fits >= _ENOUGH_ROWS and fits * _ROWS_FOR_EACH_FIT > fits + len(misfits):
                return None
        return misfits if fits * _ROWS_FOR_EACH_FIT < fits + len(misfits) else None

    def _is_like(self, record: Record) -> bool:
        if record.fault:
            return False
        is_call = record.tool or (isinstance(record.reply, Reply) and record.reply.tool)
        return bool(is_call) or self.fit.resembles(record.text, record.sent_to)

    def _is_foreign(self, record: Record) -> bool:
        """An object of another kind, as opposed to prose or a broken line, which are the model's own failures."""
        if self.options.layout is Layout.RECORDS:
            return record.fault == NO_ANSWER
        keys = keys_in(record.text)
        is_stranger = len(keys) > 1 and 5 * len(keys & self.form.fields) <= len(self.form.fields)
        return is_stranger and bool(self.form.fields) and not self.fit.is_valid(record.text, None)

    def _example(self, columns: Columns) -> str | None:
        """An output under this reading, if the reading fits."""
        with suppress(InputError):
            if self._misfits(Layout.RECORDS, columns) is None:
                alike = list(islice(filter(self._is_like, self._records(Layout.RECORDS, columns)), _TRIED_ROWS))
                best = max(alike, key=lambda each: self.fit.is_valid(each.text, each.sent_to), default=None)
                return best.text if best else None
        return None

    def _readings(self) -> Iterator[tuple[Columns, list[Json]]]:
        """Likeliest first. What the user has mapped stays, apart from where the outputs are."""
        mapped = [pair for pair in self.options.columns if pair[0] not in (*ANSWERS, *SELECTORS)]
        for path in (None, *lists_of(self.stream)):
            place: Columns = (("records", path),) if path else ()
            try:
                sample = sample_of(self.stream, place)
            except InputError:
                continue
            # A model or a cost that was suggested for an earlier log need not be in this one.
            kept = tuple(
                (ours, theirs)
                for ours, theirs in mapped
                if ours not in (*USUAL_ENDINGS, "expected") or any(has_column(data, theirs) for data in sample)
            )
            if path is None and self.options.layout is Layout.AUTO and sample and all(map(is_reply, sample)):
                # Its rows say for themselves why they are in doubt.
                return
            if path is None:
                yield kept, sample
            output = self.fit.output_in(sample)
            if output and self._is_a_log(sample, output):
                found = dict((*place, ("output", output), *other_columns(sample, output)))
                if expected := self.fit.expected_in(sample):
                    found["expected"] = expected
                yield tuple((found | dict(kept)).items()), sample

    def _is_a_log(self, sample: list[Json], output: str) -> bool:
        """One object, or an object with one key, is more likely an answer that the model has wrapped."""
        if any(isinstance(Finder(data).get(output), str) for data in sample):
            return len(sample) > 1 or self.options.layout is Layout.RECORDS or len(sample[0]) > 1
        return self.options.layout is Layout.RECORDS or (len(sample) > 1 and any(len(data) > 1 for data in sample))


def _has_ended_badly(reply: str | Reply) -> bool:
    return isinstance(reply, Reply) and reply.status is not Status.OK
