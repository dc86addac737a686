"""Rules about $ref and $id."""

import re

from strictlab.lint.rules.common import (
    Sighting,
    Sightings,
    Wording,
)
from strictlab.schema.keywords import DEFINITIONS
from strictlab.schema.nodes import Node
from strictlab.vendors.constructs import Construct

_IN_DEFS = re.compile(r"#(/(\$defs|definitions)/[^/]+)?")

RULES: dict[str, Wording] = {
    Construct.REF_WITH_DESCRIPTION: Wording(
        "{} beside $ref",
        "Write the definition out here, or wrap the $ref in an anyOf with one branch.",
        "Move the description from Field(...) to the nested model's docstring.",
        "Call .describe() where the shared schema is defined, not where it is used.",
    ),
    Construct.REF_WITH_SIBLINGS: Wording("{} beside $ref", "Write the definition out here."),
    Construct.REF_OUTSIDE_DEFS: Wording("a $ref that is not # or #/$defs/name", "Move its target into $defs."),
    Construct.EXTERNAL_REF: Wording("a $ref to another document", "Copy that schema into $defs."),
    Construct.NESTED_ID: Wording("$id below the root", "Remove it."),
    Construct.MALFORMED_ID: Wording("an $id that is not a URI", "Remove it, or its spaces."),
}


def in_reference(node: Node) -> Sightings:
    at, address = node.at("$ref"), node.written["$ref"]
    if not address.startswith("#"):
        yield Sighting(Construct.EXTERNAL_REF, at)
    elif not _IN_DEFS.fullmatch(address):
        yield Sighting(Construct.REF_OUTSIDE_DEFS, at)
    exempt = ("$ref",) if node.pointer else ("$ref", "$schema", "$id", "title", *DEFINITIONS)
    siblings = [keyword for keyword in node.written if keyword not in exempt]
    if siblings:
        only_words = set(siblings) <= {"description", "title", "default"}
        construct = Construct.REF_WITH_DESCRIPTION if only_words else Construct.REF_WITH_SIBLINGS
        yield Sighting(construct, node.at(siblings[0]), ", ".join(siblings))


def in_id(node: Node) -> Sightings:
    if node.written["$id"] != node.keywords.get("$id"):
        yield Sighting(Construct.MALFORMED_ID, node.at("$id"))
    if node.pointer:
        yield Sighting(Construct.NESTED_ID, node.at("$id"))
