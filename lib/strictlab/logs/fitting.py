"""Find the field of a log whose values fit the schema."""

import re
from collections.abc import Iterator
from contextlib import suppress

from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate
from strictlab.intake.answers import has_failed, holds_replies
from strictlab.intake.columns import plain_name
from strictlab.intake.fields import as_text, fields_in
from strictlab.intake.filling import is_selected
from strictlab.intake.messages import replies_at
from strictlab.intake.paths import Finder
from strictlab.intake.wrappers import first_value
from strictlab.jsondata.syntax import embedded_value, parse_or
from strictlab.jsondata.values import Json
from strictlab.logs.batch import LogOptions, output_form

_TRIED_ROWS = 40
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ANSWER_WORDS = frozenset(
    "output outputs response completion completions answer reply generation generations prediction choices".split()
)
_KEY_WORDS = frozenset("expected reference gold golden truth ideal correct right true desired solution".split())
_OTHER_WORDS = _KEY_WORDS | frozenset(
    "input inputs prompt prompts request vars example examples target label labels assert assertion facts "
    "principal".split()
)
"""What is under these can fit the schema, but the model did not write it."""
USUAL_ENDINGS = {
    "model": ("model", "modelname", "modelid", "provider.id"),
    "cost": ("totalcost", "costusd"),
    "finish_reason": ("finishreason", "stopreason"),
}
_KINDS_OF_CALL = ("generation", "llm")
"""What tracing tools call the step in which a model answers."""


class Fit:
    def __init__(self, contract: Contract, options: LogOptions) -> None:
        self.contract, self.options = contract, options
        self.form = output_form(contract, options.sent_to)

    def resembles(self, text: str, sent_to: str | None = None) -> bool:
        """Half of its keys are the schema's, or it is valid and has one of them. An open schema takes any object."""
        keys = keys_in(text)
        known = len(keys & self.form.fields)
        if known and 2 * known >= len(keys):
            return True
        if keys and self.form.fields and not known and not self.form.is_map and not sent_to:
            return False
        return self.is_valid(text, sent_to)

    def is_valid(self, text: str, sent_to: str | None) -> bool:
        try:
            report = self.contract.run(text, sent_to=sent_to or self.options.sent_to, repair=True)
        except CannotAdapt:
            return True
        return report.stopped_at in (None, Gate.BUSINESS, Gate.AUTHORIZATION)

    def output_in(self, sample: list[Json]) -> str | None:
        finders = [Finder(data) for data in sample[:: len(sample) // _TRIED_ROWS + 1]]
        ranked = []
        for field in fields_in(sample):
            words = [word.lower() for word in _WORDS.findall(field.path)]
            is_hopeless = field.is_short and "{" not in field.example and self.form.kinds <= {"object", "array"}
            if is_hopeless or not _OTHER_WORDS.isdisjoint(words) or _is_in_a_list_of_records(field.path, sample):
                continue
            values = [finder.get(field.path) for finder in finders]
            are_replies = holds_replies(values, self.form)
            if fits := self._fits(values, are_replies):
                # A whole message is better than its text, since a later one may be a tool call or a refusal.
                own = {word.lower() for word in _WORDS.findall(field.path.rpartition(".")[2])}
                # Beside `answer`, a column such as `approved_answer` fits better, and is not the model's.
                is_qualified = bool(own & _ANSWER_WORDS and own - _ANSWER_WORDS)
                rank = (_ANSWER_WORDS.isdisjoint(words), is_qualified, -fits, not are_replies, field.path.count("."))
                ranked.append((rank, field.path))
        return min(ranked)[-1] if ranked else None

    def expected_in(self, sample: list[Json]) -> str | None:
        """The answer key, if the log has one under another name than ours."""
        for field in fields_in(sample):
            words = {word.lower() for word in _WORDS.findall(field.path)}
            if field.path.lower() == "expected":
                return None
            if words & _KEY_WORDS and self._fits(
                [Finder(data).get(field.path) for data in sample[:_TRIED_ROWS]], False
            ):
                return field.path
        return None

    def _fits(self, values: list[Json], are_replies: bool) -> int:
        fits = 0
        for value in values:
            with suppress(InputError):
                replies = replies_at(value) if are_replies else None
                if replies:
                    fits += any(each.tool or self.resembles(each.text) for each in replies)
                elif value is not None:
                    fits += self.resembles(as_text(value))
        return fits


def _is_in_a_list_of_records(path: str, sample: list[Json]) -> bool:
    """With results.0.output, one record of each wrapper would be judged and the others lost."""
    steps = path.split(".")
    lists = [".".join(steps[:place]) for place, step in enumerate(steps) if step.isdecimal()]
    inner = [Finder(data).get(each) for each in lists for data in sample[:_TRIED_ROWS]]
    is_long = any(isinstance(each, list) and len(each) > 1 for each in inner)
    before = {word.lower() for word in _WORDS.findall(lists[0])} if lists else set()
    return is_long and (len(sample) == 1 or _ANSWER_WORDS.isdisjoint(before))


def keys_in(text: str) -> set[str]:
    """Those of the object in a text, even if it is in prose, in a list or cut off."""
    value = parse_or(text, None)
    if value is None:
        is_bare = text.lstrip().startswith(("{", "[", "```"))
        span = embedded_value(text) if not is_bare and "\n" not in text[:1_000].strip() else None
        value = first_value(text[slice(*span)] if span else text[max(text.find("{"), 0) :] if is_bare else "")
    if isinstance(value, list) and value:
        value = value[0]
    return set(value) if isinstance(value, dict) else set()


def other_columns(sample: list[Json], output: str) -> Iterator[tuple[str, str]]:
    """The model, cost and finish reason, under other names. A trace also has steps that called no model."""
    finders = [Finder(data) for data in sample]
    paths = [each.path for each in fields_in(sample) if each.is_short and not each.path.startswith(f"{output}.")]
    kind = _kind_of_the_calls(paths, finders)
    if kind:
        yield "only", kind
    for ours, endings in USUAL_ENDINGS.items():
        named = [path for path in paths if plain_name(path) == ours or plain_name(path).endswith(endings)]
        if not named:
            continue
        path = max(named, key=lambda each: (sum(is_selected(finder, each) for finder in finders), -len(each)))
        if plain_name(path) != plain_name(ours):
            yield ours, path
        if ours == "model" and not kind and _marks_the_calls(path, finders):
            yield "only", path


def _kind_of_the_calls(paths: list[str], finders: list[Finder]) -> str | None:
    """As in type=GENERATION, where the log also has steps of other kinds."""
    for path in paths:
        if plain_name(path).endswith(("type", "kind")):
            kinds = {as_text(finder.get(path)) for finder in finders}
            calls = [kind for kind in kinds if kind.lower() in _KINDS_OF_CALL]
            if len(calls) == 1 and len(kinds) > 1:
                return f"{path}={calls[0]}"
    return None


def _marks_the_calls(model: str, finders: list[Finder]) -> bool:
    """If failed calls name no model, keeping only the records that do would raise the pass rate."""
    failed = [each for each in finders if has_failed(each) or each.get("error")]
    keeps_failures = not failed or any(is_selected(each, model) for each in failed)
    return keeps_failures and not all(is_selected(each, model) for each in finders)
