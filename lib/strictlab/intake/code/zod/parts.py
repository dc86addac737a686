"""JSON Schema whose keywords remember the code that gave them, and the last steps of Zod's export."""

from collections.abc import Mapping
from typing import Any

from strictlab.intake.code.zod.primitives import as_text, is_number
from strictlab.intake.code.zod.values import Keyword
from strictlab.jsondata.spans import Span

_FOLDABLE = {"type", "properties", "required", "additionalProperties"}
_NUMBER_KEYWORDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "format"}


class Part(dict[str, Any]):
    def __init__(self, span: Span, keywords: Mapping[str, Keyword] | None = None) -> None:
        super().__init__()
        self.span = span
        self.origins: dict[str, Span] = {}
        for name, keyword in (keywords or {}).items():
            self.put(name, *keyword)

    @classmethod
    def of(cls, span: Span, values: Mapping[str, Any]) -> "Part":
        """With keywords that all come from one place."""
        return cls(span, {name: Keyword(value, span) for name, value in values.items()})

    def put(self, name: str, value: Any, span: Span) -> None:
        self[name] = value
        self.origins[name] = span

    def clone(self) -> "Part":
        copy = Part(self.span)
        copy.update(self)
        copy.origins.update(self.origins)
        return copy


def drop_weaker_bounds(part: Part) -> None:
    for inclusive, exclusive, sign in (("minimum", "exclusiveMinimum", 1), ("maximum", "exclusiveMaximum", -1)):
        if inclusive in part and exclusive in part:
            del part[inclusive if sign * part[exclusive] >= sign * part[inclusive] else exclusive]


def union(keyword: str, options: list[Part], span: Span) -> Part:
    """Options that are only types become a list of types."""
    if keyword == "oneOf" or not options or any(option.keys() != {"type"} for option in options):
        return Part.of(span, {keyword: options})
    names: list[Any] = []
    for option in options:
        listed = option["type"] if isinstance(option["type"], list) else [option["type"]]
        names += [name for name in listed if name not in names]
    return Part.of(span, {"type": names[0] if len(names) == 1 else names})


def intersection(sides: list[Part], span: Span) -> Part:
    """Two closed objects would refuse each other's properties, so Zod makes them one."""
    members = [each for side in sides for each in (side["allOf"] if side.keys() == {"allOf"} else [side])]
    plain = Part.of(span, {"allOf": members})
    unions = [member for member in members if "oneOf" in member or "anyOf" in member]
    if not unions:
        return _fold(members, span) or plain
    if len(unions[0]) != 1:
        return plain
    [(keyword, options)] = unions[0].items()
    if not isinstance(options, list):
        return plain
    others = [member for member in members if member is not unions[0]]
    branches = [_fold([*others, option], span) for option in options]
    return Part.of(span, {keyword: branches}) if all(branches) else plain


def _is_foldable(member: Any) -> bool:
    if not isinstance(member, Part) or member.get("type") != "object":
        return False
    is_whole = isinstance(member.get("properties"), Part) and isinstance(member.get("required", []), list)
    return is_whole and member.keys() <= _FOLDABLE


def _fold(members: list[Any], span: Span) -> Part | None:
    if not all(map(_is_foldable, members)):
        return None
    properties = Part(span)
    for member in members:
        for key in member["properties"]:
            given = _distinct(
                [each["properties"].get(key, each.get("additionalProperties") or None) for each in members]
            )
            merged = given[0] if len(given) == 1 else _fold(given, span) or {"allOf": given}
            properties.put(key, merged, member["properties"].origins[key])
    folded = Part.of(span, {"type": "object", "properties": properties})
    required = _distinct([key for member in members for key in member.get("required", [])])
    if required:
        folded["required"] = required
    others = _distinct([member.get("additionalProperties") or None for member in members])
    if all(member.get("additionalProperties") is False for member in members):
        folded["additionalProperties"] = False
    elif others:
        folded["additionalProperties"] = others[0] if len(others) == 1 else {"allOf": others}
    return folded


def _distinct(values: list[Any]) -> list[Any]:
    return list({repr(value): value for value in values if value is not None}.values())


def as_key(part: Part) -> Part:
    """Property names are strings, so a schema for numbers is rewritten as one for their digits."""
    key = part.clone()
    for keyword in ("anyOf", "oneOf"):
        if isinstance(key.get(keyword), list):
            key[keyword] = [as_key(each) if isinstance(each, Part) else each for each in key[keyword]]
    if isinstance(key.get("enum"), list):
        key["enum"] = [as_text(each) if is_number(each) else each for each in key["enum"]]
    if is_number(key.get("const")):
        key["const"] = as_text(key["const"])
    if key.get("type") in ("number", "integer"):
        if "enum" not in key and "const" not in key:
            key["pattern"] = r"^-?\d+$" if key["type"] == "integer" else r"^-?\d+(?:\.\d+)?$"
        key["type"] = "string"
        for keyword in _NUMBER_KEYWORDS:
            key.pop(keyword, None)
    return key
