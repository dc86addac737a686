"""Prove that one schema accepts all that another does, member by member.

The prover's time can grow with the square of an object's width, and of the number of definitions. So two subschemas
that are built alike are split into pairs of members. The unchanged ones are skipped, and the prover gets the rest.
"""

from collections.abc import Hashable

from jsonschema_rs.canonical import CanonicalizationError, Containment

from strictlab.jsondata.values import Json, identity
from strictlab.schema.document import Document
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import CONSTRAINING, DEFINITIONS, HOLDERS, REFERENCES
from strictlab.schema.nodes import Node, Schema
from strictlab.schema.references import successors
from strictlab.schema.validation import canonical_form
from strictlab.versions.cost import is_too_wide
from strictlab.versions.meaning import Alterations, own_part

_BY_KEY = frozenset(["properties", "additionalProperties"])
_FRAME = (HOLDERS - _BY_KEY - set(DEFINITIONS)) | {"minContains", "maxContains"}
# Old drafts assert the content keywords.
_FLAT = (CONSTRAINING - HOLDERS - _FRAME - {"required"}) | {"contentEncoding", "contentMediaType"}
_CAN_BACKFIRE = frozenset(["oneOf", "not", "if", "contains"])
"""Allowing more inside these can refuse more outside."""
_UNEVALUATED = frozenset(["unevaluatedItems", "unevaluatedProperties"])
_ANYTHING = Node(True, "", {})

Claim = tuple[Node, Node]
"""That the second subschema accepts all that the first does."""


class MemberProof:
    def __init__(self, source: Document, judge: Document, alterations: Alterations) -> None:
        self._documents = source, judge
        self._draft = source.draft
        self._alterations = alterations
        self._answers: dict[Hashable, bool] = {}

    def holds(self) -> bool:
        """False proves nothing: a look at the whole may still find the schemas compatible."""
        source, judge = self._documents
        if source.draft is not judge.draft or not all(map(_has_plain_references, self._documents)):
            return False
        # A claim that comes up again can be taken as true, since each loop steps into a smaller part of the value.
        pending = [(source.root, judge.root)]
        seen = set(pending)
        while pending:
            own, other = pending.pop()
            claims = self._split(own, other)
            if claims is None and not self._holds_whole(own, other):
                return False
            fresh = [claim for claim in claims or () if claim not in seen]
            seen.update(fresh)
            pending += fresh
        return True

    def _split(self, own: Node, other: Node) -> list[Claim] | None:
        """Smaller claims from which this one follows, or None if the two are not built alike."""
        if own.boolean is False or other.boolean is True or self._alterations.is_unchanged(own, other):
            return []
        if own.ref and other.ref and self._draft.ignores_ref_siblings:
            return [(own.ref, other.ref)]
        if other.boolean is False or _frame(own) != _frame(other) or not _UNEVALUATED.isdisjoint(other.keywords):
            return None
        if not _required(other) <= _required(own) or not self._prover_agrees(_flat(own), _flat(other)):
            return None
        claims = [(_under_key(own, name), _under_key(other, name)) for name in own.properties | other.properties]
        claims.append((_under_key(own, None), _under_key(other, None)))
        for keyword in _FRAME & own.keywords.keys():
            pairs = _members(own, other, keyword)
            if keyword in _CAN_BACKFIRE and not all(self._alterations.is_unchanged(*pair) for pair in pairs):
                return None
            claims += pairs
        if own.ref and other.ref:
            claims.append((own.ref, other.ref))
        return claims

    def _holds_whole(self, own: Node, other: Node) -> bool:
        """A subschema with a reference in it means nothing apart from its document."""
        nodes = DepthFirst([own, other], successors).edges
        if any("$ref" in node.keywords for node in nodes) or is_too_wide(nodes):
            return False
        return self._prover_agrees(_as_schema(own), _as_schema(other))

    def _prover_agrees(self, own: Schema, other: Schema) -> bool:
        question = identity(own), identity(other)
        if question[0] == question[1]:
            return True
        if question not in self._answers:
            try:
                answer = canonical_form(other, self._draft).covers(canonical_form(own, self._draft))
            except (CanonicalizationError, ValueError):
                answer = Containment.NO
            self._answers[question] = answer == Containment.YES
        return self._answers[question]


def _has_plain_references(document: Document) -> bool:
    """Whether each reference is a `$ref` to a place in the document, and so means the same however it is reached."""
    used = ((node, keyword) for node in document.reach.edges for keyword in REFERENCES if keyword in node.keywords)
    return all(keyword == "$ref" and node.ref for node, keyword in used)


def _frame(node: Node) -> Hashable:
    """What must be the same in two subschemas for their members to be paired."""
    frame = {keyword: own_part(node, keyword) for keyword in _FRAME & node.keywords.keys()}
    if "patternProperties" in frame:
        frame["properties"] = sorted(node.properties)
    return node.ref is None, identity(frame)


def _required(node: Node) -> set[str]:
    return set(node.keywords.get("required", ()))


def _flat(node: Node) -> dict[str, Json]:
    return {keyword: value for keyword, value in node.keywords.items() if keyword in _FLAT}


def _under_key(node: Node, name: str | None) -> Node:
    """None stands for a key that neither version names."""
    if name is not None and name in node.properties:
        return node.properties[name]
    return node.one.get("additionalProperties", _ANYTHING)


def _members(own: Node, other: Node, keyword: str) -> list[Claim]:
    if keyword in own.named:
        return [(member, other.named[keyword][name]) for name, member in own.named[keyword].items()]
    return list(zip(own.under([keyword]), other.under([keyword]), strict=True))


def _as_schema(node: Node) -> Schema:
    return node.keywords if node.boolean is None else node.boolean
