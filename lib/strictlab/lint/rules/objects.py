"""Rules about objects and their properties."""

from strictlab.jsondata.values import show
from strictlab.lint.rules.common import ALIAS, MAP, QUOTE_OR_BREAK, Sighting, Sightings, Wording
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

RULES: dict[str, Wording] = {
    Construct.OPTIONAL_PROPERTY: Wording(
        "a property that required leaves out",
        "Make it required and nullable, and read null as absent.",
        "Write `field: T | None` with no default.",
        "Use .nullable(), with no .optional() or .default().",
    ),
    Construct.OPEN_OBJECT: Wording(
        "an object without additionalProperties: false",
        'Add "additionalProperties": false.',
        'Set model_config = ConfigDict(extra="forbid").',
        "Use z.strictObject.",
    ),
    Construct.MAP: Wording("an object whose keys are not named in advance", *MAP),
    Construct.EMPTY_OBJECT: Wording("an object with no properties", "Name its properties."),
    Construct.MISSING_OBJECT_KEYWORD: Wording("an object without {}", "Add it, even if it is empty."),
    Construct.UNDECLARED_REQUIRED: Wording("the required name {}, which properties lacks", "Declare it or remove it."),
    Construct.QUOTE_IN_KEY: Wording("a quote or line break in a property name", ALIAS),
    Construct.KEYS_REORDERED: Wording(
        "this key order: it writes required keys first, and sorts them", "List the keys in propertyOrdering."
    ),
    Construct.OPTIONAL_BEFORE_REQUIRED: Wording(
        "an optional property that comes before a required one",
        "List optional properties last.",
        is_advice=True,
        outlasts_adapt=True,
    ),
}


def in_object(node: Node) -> Sightings:
    written, names = node.written, node.properties
    required, others = written.get("required", []), written.get("additionalProperties", True)
    if (isinstance(others, dict) and others) or "patternProperties" in written:
        yield Sighting(Construct.MAP, node.pointer)
    elif others is not False:
        is_free_form = "properties" not in written and not node.many and not node.ref
        yield Sighting(Construct.MAP if is_free_form else Construct.OPEN_OBJECT, node.pointer)
    if not names:
        yield Sighting(Construct.EMPTY_OBJECT, node.pointer)
        if others is False and (missing := [key for key in ("properties", "required") if key not in written]):
            yield Sighting(Construct.MISSING_OBJECT_KEYWORD, node.pointer, " and ".join(missing))
    for index, name in enumerate(required):
        if name not in names:
            yield Sighting(Construct.UNDECLARED_REQUIRED, f"{node.pointer}/required/{index}", show(name))
    is_required = set(required).__contains__
    optional = [member for name, member in names.items() if not is_required(name)]
    for member in optional:
        yield Sighting(Construct.OPTIONAL_PROPERTY, member.pointer)
    if optional and any(map(is_required, list(names)[-len(optional) :])):
        yield Sighting(Construct.OPTIONAL_BEFORE_REQUIRED, optional[0].pointer)
    for name in filter(QUOTE_OR_BREAK.search, names):
        yield Sighting(Construct.QUOTE_IN_KEY, names[name].pointer)
    if "propertyOrdering" not in written and list(names) != sorted(names, key=lambda n: (not is_required(n), n)):
        yield Sighting(Construct.KEYS_REORDERED, node.at("properties"))
