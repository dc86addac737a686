"""From a validator's error tree to the errors of the branch that was meant."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from jsonschema_rs import ValidationError, ValidationErrorKind

from strictlab.jsondata.values import Json, identity

Path = tuple[str | int, ...]


class Violation(NamedTuple):
    keyword: str
    detail: Json
    """The limit, the allowed types or values, or the key in question."""
    path: Path
    instance: Json
    schema_path: list[str | int]
    rivals: tuple[Json, ...] = ()
    """The enum values that other branches allow at the same place."""


def violations(errors: Iterable[ValidationError], most: int | None = None) -> list[Violation]:
    found: list[Violation] = []
    for error in islice(errors, most):
        kind = error.kind
        keyword, path = kind.name, tuple(error.instance_path)
        if keyword in ("anyOf", "oneOf"):
            branches = [violations(branch, most) for branch in getattr(kind, "context", ())]
            if all(branches):
                found += _meant(branches, path)
            else:
                found.append(Violation("oneOf", None, path, error.instance, error.schema_path))
        elif isinstance(kind, ValidationErrorKind.Custom):
            found.append(Violation(kind.keyword, kind.message, path, error.instance, error.schema_path))
        elif keyword == "const":
            found.append(Violation("enum", [kind.value], path, error.instance, error.schema_path))
        elif keyword in ("additionalProperties", "unevaluatedProperties"):
            found += [Violation("unknown", key, path, None, error.schema_path) for key in kind.value]
        elif keyword == "propertyNames":
            key = getattr(kind, "error", error).instance
            found.append(Violation(keyword, key, path, None, error.schema_path))
        else:
            found.append(Violation(keyword, kind.value, path, error.instance, error.schema_path))
    return found[:most]


def _meant(branches: list[list[Violation]], path: Path) -> list[Violation]:
    """Rule out branches of another type, then those with another tag, and take the nearest of the rest."""
    if len(branches) == 1:
        return branches[0]
    typed = [branch for branch in branches if not _at(branch, "type", path)]
    if not typed:
        return [_pooled([_at(branch, "type", path)[0] for branch in branches])]
    tags = [{each.path: each for each in branch if _is_tag(each, path)} for branch in typed]
    shared = [place for place in tags[0] if all(place in each for each in tags)]
    if shared and len(typed) > 1:
        return [_pooled([each[shared[0]] for each in tags])]
    nearest = min(zip(typed, tags, strict=True), key=lambda pair: (len(pair[1]), len(pair[0])))[0]
    allowed: dict[Path, list[Json]] = {}
    for each in (each for branch in typed for each in branch if each.keyword == "enum"):
        allowed.setdefault(each.path, []).extend([*each.detail, *each.rivals])
    return [each._replace(rivals=(*allowed[each.path],)) if each.keyword == "enum" else each for each in nearest]


def _at(branch: list[Violation], keyword: str, path: Path) -> list[Violation]:
    return [each for each in branch if each.keyword == keyword and each.path == path]


def _is_tag(violation: Violation, path: Path) -> bool:
    depth = len(violation.path) - len(path)
    return violation.keyword == "enum" and (depth == 0 or (depth == 1 and len(violation.detail) == 1))


def _pooled(alike: list[Violation]) -> Violation:
    allowed = {identity(value): value for each in alike for value in each.detail}
    return alike[0]._replace(detail=list(allowed.values()))
