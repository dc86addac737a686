"""The second half of gate 2, for a contract made from a Python type: the type itself has the last word."""

import re
from collections.abc import Container
from decimal import Decimal
from functools import cached_property
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, PydanticKnownError
from pydantic_core.core_schema import ErrorType

from strictlab.errors import InputError
from strictlab.gates.instances import CorePlace, as_data
from strictlab.gates.made import shapes_made_by
from strictlab.gates.overflow import HUGE_NUMBER, may_be_beyond_a_float, overflow_in
from strictlab.gates.report import Action, Failure, Problem, Verdict
from strictlab.gates.respelling import Speller
from strictlab.gates.rule_gate import Readings
from strictlab.gates.schema_gate import MAX_PROBLEMS, SchemaGate
from strictlab.gates.violations import Path
from strictlab.jsondata.values import Json, clip, plain, to_json
from strictlab.schema.core import Core
from strictlab.schema.navigation import step
from strictlab.schema.shapes import Shape

_PYDANTICS_OWN = frozenset(get_args(ErrorType))
# What a message of Pydantic's can hold that comes from the class, and so is safe to tell the model.
_FROM_THE_CLASS = frozenset(
    "gt ge lt le multiple_of max_digits decimal_places whole_digits min_length max_length actual_length field_type "
    "pattern expected expected_schemes expected_version discriminator".split()
)
_ABOUT_FORM = re.compile(r"missing|extra_forbidden|literal_error|enum|none_required|\w+_type")


class ClassGate:
    def __init__(self, adapter: TypeAdapter[Any], schema_gate: SchemaGate, *, quotes_validators: bool) -> None:
        self.adapter = adapter
        self.schema_gate = schema_gate
        self.decimal_texts = schema_gate.document.decimal_texts
        self.quotes_validators = quotes_validators
        core = Core(adapter.core_schema)
        if any(part["type"] == "generator" for part in core.parts):
            reason = "Pydantic checks the items of an Iterable only when they are read, which is after the gates."
            raise InputError(reason, "Use a list.")
        self._place = CorePlace(core, [core.root], {})

    @cached_property
    def root(self) -> list[Shape]:
        return shapes_made_by(self.adapter)

    def as_data(self, parsed: Any, sent: Json = None, quoted: Container[str] = ()) -> Json | Readings:
        """What rules see of an instance. `quoted` holds the texts that they spell out."""
        speller = Speller(quoted)
        data = as_data(parsed, sent, self._place, speller)
        if not speller.met_a_choice:
            return data
        return Readings(data, as_data(parsed, sent, self._place, Speller(quoted, prefers_sent=True)))

    def run(self, value: Json) -> tuple[Any, Failure | None]:
        """The instance for a value that fits the type's schema, or why the type refuses it."""
        text = to_json(value)
        is_beyond_a_float = may_be_beyond_a_float(text)
        if is_beyond_a_float and self.decimal_texts:
            text = to_json(self._with_every_digit(value, self.schema_gate.root))
        try:
            parsed = self.adapter.validate_json(text)
        except ValidationError as refusal:
            problems = (self._problem(error, value) for error in _telling(refusal.errors(include_url=False)))
            return None, Failure(Verdict.FIELD_ERROR, Action.REPAIR_FIELD, tuple(dict.fromkeys(problems)))
        except Exception as error:
            # Pydantic lets a validator's other errors through. They are the class's fault, so no retry helps.
            message = f"A validator raised {type(error).__name__}: {clip(str(error), 300)}"
            return None, Failure(Verdict.REJECT, Action.STOP, (Problem("validator_failed", "", message),))
        if is_beyond_a_float and HUGE_NUMBER.search(text) and (failure := self._overflow(value, parsed)):
            return None, failure
        return parsed, None

    def _overflow(self, value: Json, parsed: Any) -> Failure | None:
        path = overflow_in(value, as_data(parsed, value, self._place, Speller()))
        if path is None:
            return None
        pointer, safe_pointer, _ = self.schema_gate.locate(path)
        message = "This number is too large for a float, and would become an infinity."
        problem = Problem("finite_number", pointer, message, safe_pointer, "must be small enough for a float")
        return Failure(Verdict.FIELD_ERROR, Action.REPAIR_FIELD, (problem,))

    def _with_every_digit(self, value: Json, shapes: list[Shape]) -> Json:
        """Pydantic reads a JSON number through a float, and a string exactly."""
        if isinstance(value, dict):
            return {key: self._with_every_digit(item, step(shapes, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._with_every_digit(item, step(shapes, index)) for index, item in enumerate(value)]
        is_a_decimal_field = any(shape.node.pointer in self.decimal_texts for shape in shapes)
        return str(value) if is_a_decimal_field and isinstance(plain(value), Decimal) else value

    def _problem(self, error: ErrorDetails, value: Json) -> Problem:
        code, place = error["type"], error["loc"]
        path = (*_path_in(value, place[:-1]), place[-1]) if code == "missing" and place else _path_in(value, place)
        pointer, safe_pointer, _ = self.schema_gate.locate(path)
        message = error["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ")
        expected = message if self.quotes_validators or _quotes_nothing(error) else "must pass a check in the class"
        return Problem(code, pointer, message, safe_pointer, expected)


def _telling(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """The value fits the schema, so a complaint about its form is from a branch of a union that was not meant."""
    return ([error for error in errors if not _ABOUT_FORM.fullmatch(error["type"])] or errors)[:MAX_PROBLEMS]


def _quotes_nothing(error: ErrorDetails) -> bool:
    context = error.get("ctx", {})
    if error["type"] not in _PYDANTICS_OWN or not context.keys() <= _FROM_THE_CLASS:
        return False
    # A validator can borrow one of Pydantic's codes for words of its own.
    try:
        return PydanticKnownError(error["type"], context or None).message() == error["msg"]  # type: ignore[arg-type]
    except TypeError:
        return False


def _path_in(value: Json, place: Path) -> Path:
    """Pydantic's place also names each branch of a union. The path is the most of it that leads into the value."""
    reached: dict[Path, Json] = {(): value}
    latest: list[Path] = [()]
    for key in place:
        found = {(*path, key): holder[key] for path, holder in reached.items() if _holds(holder, key)}
        reached |= found
        latest = list(found) or latest
    return max(latest, key=len)


def _holds(holder: Json, key: str | int) -> bool:
    if isinstance(holder, list):
        return isinstance(key, int) and 0 <= key < len(holder)
    return isinstance(holder, dict) and key in holder
