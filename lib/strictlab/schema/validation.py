"""The one place where validators are built. None of them fetches anything."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import jsonschema_rs
from jsonschema_rs import ValidationError

from strictlab.jsondata.values import Json, is_whole
from strictlab.schema.drafts import Draft
from strictlab.schema.nodes import Schema

_CLASSES: dict[Draft, type[jsonschema_rs.Validator]] = {
    Draft.V2020: jsonschema_rs.Draft202012Validator,
    Draft.V2019: jsonschema_rs.Draft201909Validator,
    Draft.V7: jsonschema_rs.Draft7Validator,
    Draft.V6: jsonschema_rs.Draft6Validator,
    Draft.V4: jsonschema_rs.Draft4Validator,
}
KNOWN_FORMATS = frozenset(jsonschema_rs.known_formats(jsonschema_rs.Draft202012))
_NEWER_FORMATS = KNOWN_FORMATS - set(jsonschema_rs.known_formats(jsonschema_rs.Draft4))


class Validator:
    def __init__(self, schema: Schema, draft: Draft = Draft.V2020, *, formats: bool = True) -> None:
        # Zod writes `format: uuid` under draft-07, which would otherwise go unchecked.
        newer = _newer_formats() if formats and draft.ignores_ref_siblings else None
        self._schema = schema
        self._options: dict[str, Any] = {"offline": True, "validate_formats": formats, "formats": newer}
        try:
            self._engine = _CLASSES[draft](schema, **self._options)
        except ValidationError:
            if newer is None:
                raise
            # Asserting formats makes these drafts refuse patterns that JavaScript takes, such as a lone brace.
            self._options = {"offline": True, "validate_formats": False, "keywords": {"format": _FormatKeyword}}
            self._engine = _CLASSES[draft](schema, **self._options)
        self._is_draft_4 = draft is Draft.V4
        self.is_valid: Callable[[Json], bool] = (
            (lambda value: self._engine.is_valid(_whole_as_int(value))) if self._is_draft_4 else self._engine.is_valid
        )

    @cached_property
    def text_test(self) -> Callable[[str], bool] | None:
        """The same judgement on strict JSON text, which spares turning each decimal back into digits."""
        if self._is_draft_4:
            return None
        draft = getattr(jsonschema_rs, type(self._engine).__name__.removesuffix("Validator"))
        return jsonschema_rs.JsonTextValidator(self._schema, draft, **self._options).is_valid

    def errors(self, value: Json) -> Iterator[ValidationError]:
        return self._engine.iter_errors(_whole_as_int(value) if self._is_draft_4 else value)


class _FormatKeyword:
    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        self.name = value
        self.fits = Validator({"format": value}).is_valid

    def validate(self, instance: Json) -> None:
        if not self.fits(instance):
            raise ValueError(self.name)


def _whole_as_int(value: Json) -> Json:
    """Draft-04 alone says that 750.0 is no integer."""
    if isinstance(value, dict):
        return {key: _whole_as_int(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_as_int(item) for item in value]
    if isinstance(value, (Decimal, float)) and is_whole(value) and -1e300 < value < 1e300:
        return int(value)
    return value


@lru_cache(maxsize=1)
def _newer_formats() -> dict[str, Callable[..., bool]]:
    return {name: Validator({"format": name}).is_valid for name in _NEWER_FORMATS}


def canonical_form(schema: Schema, draft: Draft) -> jsonschema_rs.CanonicalSchema:
    """The schema in a normal form that can be compared with another, and subtracted from it."""
    formats = _newer_formats() if draft.ignores_ref_siblings else None
    declared = {"$schema": draft.uri, **schema} if isinstance(schema, dict) else schema
    return jsonschema_rs.canonicalize(declared, offline=True, validate_formats=True, formats=formats)


@lru_cache(maxsize=512)
def _pattern_validator(pattern: str) -> Validator:
    return Validator({"pattern": pattern})


def search(pattern: str, text: str) -> bool | None:
    """Search by ECMA-262 rules, which Python's `re` does not follow. None when the engine gave up."""
    error = next(_pattern_validator(pattern).errors(text), None)
    if error is None:
        return True
    return False if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Pattern) else None
