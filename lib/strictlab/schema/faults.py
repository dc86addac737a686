"""Say why a schema is not valid JSON Schema."""

from collections.abc import Iterable
from difflib import get_close_matches

from jsonschema import ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry

from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, clip, show
from strictlab.schema.drafts import Draft
from strictlab.schema.ignored import Ignored
from strictlab.schema.keywords import TYPES
from strictlab.schema.nodes import Node, Schema
from strictlab.schema.validation import search

_OTHER_LANGUAGES = {
    "str": "string",
    "text": "string",
    "int": "integer",
    "float": "number",
    "double": "number",
    "bool": "boolean",
    "dict": "object",
    "list": "array",
    "none": "null",
}


Faults = list[tuple[Draft, Exception]]


def why_invalid(schema: Schema, nodes: Iterable[Node], faults: Faults, clash: Ignored | None) -> InputError:
    """`clash` is the part that a draft would have had to ignore in order to accept the schema."""
    if clash is None:
        return _nearest(schema, nodes, faults)
    reason = f"This schema mixes drafts: {clash.reason}, so {clash.pointer} would not be enforced."
    remedy = "Use one draft's spellings throughout."
    if needed := [fault for fault in faults if fault[0].has(pointers.split(clash.pointer)[-1])]:
        obstacle = _nearest(schema, nodes, needed[:1])
        return InputError(f"{reason} {obstacle.reason}", remedy, pointer=obstacle.pointer)
    return InputError(reason, remedy, pointer=clash.pointer)


def _nearest(schema: Schema, nodes: Iterable[Node], faults: Faults) -> InputError:
    """Explain under the draft that the schema comes closest to."""
    attempts = [(_metaschema_errors(schema, draft), draft, error) for draft, error in faults]
    errors, draft, engine_error = min(attempts, key=lambda attempt: len(_places(attempt[0])))
    if errors:
        return _from_metaschema(best_match(errors), draft)
    if isinstance(engine_error, InputError):
        return engine_error
    for node in nodes:
        for pattern, pointer in node.patterns.items():
            try:
                search(pattern, "")
            except ValueError:
                reason = f"{show(pattern)} is not a valid ECMA-262 regular expression."
                return InputError(reason, "Check its brackets and escapes.", pointer=pointer)
    pointer = pointers.join(getattr(engine_error, "instance_path", ()))
    message = clip(str(getattr(engine_error, "message", engine_error)), 200)
    return InputError(f"The schema cannot be compiled: {message}.", pointer=pointer)


def _metaschema_errors(schema: Schema, draft: Draft) -> list[ValidationError]:
    checker = validator_for({"$schema": draft.uri})
    return list(checker(checker.META_SCHEMA, registry=Registry()).iter_errors(schema))


def _places(errors: list[ValidationError]) -> set[str]:
    return {pointers.join(error.absolute_path) for error in errors}


def _from_metaschema(error: ValidationError, draft: Draft) -> InputError:
    path = list(error.absolute_path)
    pointer = pointers.join(path)
    keyword = next((key for key in reversed(path) if isinstance(key, str)), "")
    is_property = len(path) > 1 and path[-2] == "properties"
    value: Json = error.instance
    if keyword == "type" and not is_property and isinstance(value, str):
        guesses = [_OTHER_LANGUAGES.get(value.lower()), *get_close_matches(value.lower(), TYPES)]
        guess = next(filter(None, guesses), None)
        remedy = f'Did you mean "{guess}"?' if guess else f"Use one of: {', '.join(TYPES)}."
        if value.lower() == "enum":
            remedy = 'Write "type": "string", and list the values under "enum".'
        return InputError(f"{show(value)} is not a JSON Schema type.", remedy, pointer=pointer)
    remedy = ""
    if is_property:
        remedy = 'Each entry of properties must be a schema, such as {"type": "string"}.'
    elif keyword == "required" and isinstance(value, bool):
        remedy = "List the property's name in the required array of the object that holds it."
    elif keyword.startswith("exclusiveM") and isinstance(value, bool):
        remedy = "Give the bound itself: true and false belong to draft-04."
    complaint = clip(error.message.replace(repr(value), show(value), 1), 200)
    return InputError(f"This is not valid JSON Schema ({draft}): {complaint}.", remedy, pointer=pointer)
