"""Rules about the root of a schema."""

from collections.abc import Container

from strictlab.lint.rules.common import AFTERWARDS, Sighting, Sightings, Wording
from strictlab.schema.keywords import DEFINITIONS, MEMBERS, UNIONS
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

_WRAP = "Wrap it in an object with one property."
_WRAP_MODELS = ("Put it in a field of a BaseModel, not in a RootModel.", "Wrap it: z.object({ value: ... }).")

RULES: dict[str, Wording] = {
    Construct.ROOT_NOT_OBJECT: Wording("a root that is not a plain object", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_UNION: Wording("a union at the root", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_UNION_BESIDE_DEFS: Wording("a union at the root beside definitions", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_ALL_OF: Wording("allOf at the root", "Merge the members into one object."),
    Construct.ROOT_ENUM_OR_NOT: Wording("{} at the root", AFTERWARDS),
    Construct.ROOT_WITHOUT_PROPERTIES: Wording("a tool whose schema leaves out properties", 'Add "properties": {}.'),
    Construct.NO_PARAMETERS: Wording("a tool whose parameters have no properties", "Send no schema."),
    Construct.BOTH_DEFS: Wording("$defs and definitions together", "Move all the definitions into $defs."),
}


def at_root(root: Node, minded: Container[Construct]) -> Sightings:
    written = root.written
    unions = [keyword for keyword in UNIONS if keyword in written]
    if unions and Construct.ROOT_UNION in minded:
        yield Sighting(Construct.ROOT_UNION, root.at(unions[0]))
    elif unions and not written.keys().isdisjoint(DEFINITIONS) and Construct.ROOT_UNION_BESIDE_DEFS in minded:
        yield Sighting(Construct.ROOT_UNION_BESIDE_DEFS, root.at(unions[0]))
    elif root.keywords.get("type") != "object":
        yield Sighting(Construct.ROOT_NOT_OBJECT, "")
    if "allOf" in written:
        yield Sighting(Construct.ROOT_ALL_OF, root.at("allOf"))
    for keyword in ("enum", "not"):
        if keyword in written:
            yield Sighting(Construct.ROOT_ENUM_OR_NOT, root.at(keyword), keyword)
    if root.keywords.get("type") == "object" and "properties" not in written and not unions:
        yield Sighting(Construct.ROOT_WITHOUT_PROPERTIES, "")
    if all(keyword in written for keyword in DEFINITIONS):
        yield Sighting(Construct.BOTH_DEFS, root.at("definitions"))


def as_parameters(root: Node, sightings: Sightings) -> Sightings:
    """A tool whose schema names nothing takes no arguments. It is no map."""
    for seen in sightings:
        if seen.construct is Construct.EMPTY_OBJECT:
            yield seen._replace(construct=Construct.NO_PARAMETERS)
        elif seen.construct is Construct.MAP and root.keywords.keys().isdisjoint(MEMBERS["object"]):
            yield seen._replace(construct=Construct.OPEN_OBJECT)
        else:
            yield seen
