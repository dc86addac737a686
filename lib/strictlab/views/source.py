"""The schema that a page works on, picked from the editor's text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.tool_contract import ToolListContract, contract_for_one, rules_among
from strictlab.intake.schemas import parse_schemas, read_subjects
from strictlab.intake.subjects import Subject
from strictlab.jsondata.values import clip, to_json
from strictlab.schema.document import Document
from strictlab.schema.examples import NoExample, example_for
from strictlab.schema.navigation import fields_of
from strictlab.schema.reader import read_shapes
from strictlab.schema.shapes import alternatives


class SchemaError(InputError):
    """A page has several editors, so its errors say which one they are about."""


class RulesError(InputError):
    pass


@contextmanager
def blamed_on(kind: type[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise kind(error.reason, error.remedy, pointer=error.pointer, line=error.line, column=error.column) from None


class Source(NamedTuple):
    text: str
    position: int = 0
    as_tool: bool = False
    as_strict: bool = False

    def subjects(self) -> list[Subject]:
        with blamed_on(SchemaError):
            return read_subjects(self.text, as_tool=self.as_tool, as_strict=self.as_strict)

    def subject(self) -> Subject:
        return _loaded(self._picked(self.subjects()))

    def _picked(self, subjects: list[Subject]) -> Subject:
        return subjects[min(self.position, len(subjects) - 1)]

    def document(self) -> Document:
        return self.subject().document

    def contract(self, rules: str) -> Contract:
        """For the picked schema alone."""
        subjects = self.subjects()
        picked = _loaded(self._picked(subjects))
        with blamed_on(RulesError):
            return Contract(picked.document, rules_among(rules, subjects), tool=picked.tool)

    def whole_contract(self, rules: str) -> Contract:
        """Among several tools, a call is judged by its own, and a bare text by the picked one."""
        subjects = self.subjects()
        picked, tools = self._picked(subjects), [each for each in subjects if each.named.is_tool]
        if picked not in tools or len(tools) == 1:
            _loaded(picked)
            with blamed_on(RulesError):
                return contract_for_one(picked, subjects, rules)
        with blamed_on(RulesError):
            contract = ToolListContract(subjects, rules)
        contract.text_tool = picked
        return contract


def _loaded(subject: Subject) -> Subject:
    with blamed_on(SchemaError):
        _ = subject.document
    return subject


def labels_of(subjects: Sequence[Subject]) -> list[str]:
    """A label for each schema. No two are alike, because a menu knows its options by their labels."""
    labels = [
        clip(each.name) if each.named.index is None else f"#{each.named.index} {clip(each.name)}" for each in subjects
    ]
    if len(set(labels)) == len(labels):
        return labels
    return [f"{label} ({place} of {len(labels)})" for place, label in enumerate(labels, 1)]


def labels_in(text: str) -> list[str]:
    """Loads no schema, and so is quick. A text that cannot be read has none."""
    try:
        return labels_of(parse_schemas(text))
    except InputError:
        return []


def example_text(document: Document) -> str:
    try:
        return to_json(example_for(document), indent=2)
    except NoExample:
        return ""


def starter(source: Source, *earlier_schemas: str) -> str | None:
    """An example value for a new schema, or None when it is only an edit of an earlier one."""
    document = source.document()
    for earlier_schema in earlier_schemas:
        now, before = _names(document), _names(Source(earlier_schema).document())
        if 2 * len(now & before) >= max(len(before), len(now), 1):
            return None
    return example_text(document)


def _names(document: Document) -> set[str]:
    return set(fields_of(alternatives(read_shapes(document).shape)))
