"""What adapting a schema changed."""

from dataclasses import dataclass
from enum import StrEnum

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, count, kind_of_type, to_json
from strictlab.schema.document import Document
from strictlab.schema.keywords import ALL_CONDITIONS, APPLIES_TO, BOUNDS, DEFINITIONS, STANDARD, WORDS
from strictlab.schema.nodes import Node
from strictlab.schema.references import applied
from strictlab.vendors.tables import Target


class ChangeKind(StrEnum):
    """From the most serious to the least."""

    LOST = "lost"
    AT_RISK = "may be refused"
    UNENFORCED = "checked only by you"
    RESHAPED = "reshaped"
    CLOSED = "closed"
    KEPT = "kept in another form"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    pointer: str
    message: str


MAX_EXAMPLES_TEXT = 200
_BOUNDS = {keyword for keywords in BOUNDS.values() for keyword in keywords}
_ALWAYS_KEPT = frozenset("type properties required items enum anyOf".split())
_REWRITTEN = {
    "allOf": "The members of allOf are merged.",
    "const": "const is written as an enum with one value.",
    "nullable": "nullable is written as the type null.",
    "$ref": "The definition is written out in place.",
    "$dynamicRef": "The reference is resolved in advance.",
    "$recursiveRef": "The reference is resolved in advance.",
    "unevaluatedProperties": "The object is closed with additionalProperties.",
    "unevaluatedItems": "The array has no items beyond those described.",
    "additionalItems": "The items after the listed positions are described by items.",
    "additionalProperties": "The target writes only the properties that are named.",
    "propertyNames": "Only keys that fit propertyNames can be sent.",
}


def applied_nodes(document: Document) -> list[Node]:
    """The subschemas that describe values outright, in order, leaving out those inside conditions."""
    return applied(document.root, ALL_CONDITIONS)


def unmentioned_changes(document: Document, target: Target, mentioned: set[str], lost: set[str]) -> list[Change]:
    """The keywords that are gone from the wire schema without a word so far, so that none goes in silence."""
    changes = []
    for node in applied_nodes(document):
        if lost and not lost.isdisjoint(pointers.lineage(node.pointer)):
            continue
        is_muted = document.draft.mutes(node.keywords)
        for keyword in node.written:
            if keyword in _ALWAYS_KEPT and not is_muted:
                continue
            if node.at(keyword) not in mentioned and (change := _fate(node, keyword, target, is_muted)):
                changes.append(Change(change[0], node.at(keyword), change[1]))
    for keyword in DEFINITIONS:
        for member in document.root.named.get(keyword, {}).values():
            if member not in document.reach.edges:
                changes.append(Change(ChangeKind.REMOVED, member.pointer, "Nothing refers to this definition."))
    return changes


def short_examples(examples: list[Json]) -> list[Json]:
    """As many as a description has room for."""
    kept, room = [], MAX_EXAMPLES_TEXT
    for example in examples:
        length = len(to_json(example)) + 1
        if length < room:
            kept.append(example)
            room -= length
    return kept


def _fate_of_examples(examples: list[Json]) -> tuple[ChangeKind, str]:
    kept = len(short_examples(examples))
    if kept == len(examples):
        return ChangeKind.KEPT, "The examples are moved to the description."
    return ChangeKind.REMOVED, f"The description has room for {kept} of {count(len(examples), 'example')}."


def _fate(node: Node, keyword: str, target: Target, is_muted: bool) -> tuple[ChangeKind, str] | None:
    if keyword in DEFINITIONS or (keyword in WORDS and keyword in target.safe_keywords):
        return None
    if keyword == "default":
        return ChangeKind.KEPT, "The default is told in the description."
    if keyword == "examples":
        return _fate_of_examples(node.keywords.get("examples", []))
    if is_muted and (keyword in APPLIES_TO or keyword in ("type", "enum", "const")):
        return ChangeKind.REMOVED, f"This draft ignores {keyword} beside $ref."
    is_taken = keyword in target.safe_keywords
    if keyword in _REWRITTEN:
        return None if is_taken and keyword != "allOf" else (ChangeKind.KEPT, _REWRITTEN[keyword])
    if keyword in _BOUNDS:
        kinds = set(map(kind_of_type, node.types))
        if (kinds and APPLIES_TO[keyword] not in kinds) or node.written[keyword] is False:
            return ChangeKind.REMOVED, f"{keyword} has no effect here."
        return None if is_taken else (ChangeKind.KEPT, f"{keyword} follows from the other keywords here.")
    if keyword in APPLIES_TO or keyword == "oneOf" or (keyword == "propertyOrdering" and is_taken):
        return None
    kind = "keyword" if keyword in STANDARD else "non-standard keyword"
    return ChangeKind.REMOVED, f"The {kind} {keyword} constrains nothing."
