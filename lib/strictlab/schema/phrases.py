"""Constraints in words, for descriptions that a model reads and for errors that a person reads."""

from strictlab.jsondata.values import Json, clip, count, show, to_json

_COUNTED = {"Length": "character", "Items": "item", "Properties": "key"}
_COMPARED = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "greater than",
    "exclusiveMaximum": "less than",
    "multipleOf": "a multiple of",
}


def requirement(keyword: str, value: Json, width: int = 300) -> str:
    """What follows "must", as in "be at least 5"."""
    if keyword in _COMPARED:
        return f"be {_COMPARED[keyword]} {show(value)}"
    if keyword[3:] in _COUNTED:
        side = "least" if keyword.startswith("min") else "most"
        return f"have at {side} {count(int(value), _COUNTED[keyword[3:]])}"
    match keyword:
        case "pattern":
            return f"match the pattern {value}"
        case "format":
            return f"be in the format {value}"
        case "uniqueItems":
            return "have no repeated items"
        case "const":
            return f"be {show(value, width)}"
        case "enum":
            return f"be one of {listed(value, width)}"
    return f"satisfy {show({keyword: value}, width)}"


def listed(values: list[Json], width: int = 80) -> str:
    return clip(", ".join(map(to_json, values[:width])), width)


def a_type(name: str) -> str:
    return name if name == "null" else f"{'an' if name[0] in 'aiou' else 'a'} {name}"
