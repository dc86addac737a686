"""Which subschemas demand something else than they did, apart from their wording."""

from collections.abc import Hashable

from strictlab.jsondata.values import Json, identity
from strictlab.schema.document import Document
from strictlab.schema.keywords import WORDS
from strictlab.schema.nodes import Node


class Alterations:
    """Subschemas are paired by their pointers."""

    def __init__(self, old: Document, new: Document) -> None:
        self._reach = new.reach
        self.altered: list[Node] = []
        """The subschemas of `new` whose own keywords have changed."""
        if old.text != new.text:
            self.altered = [node for node in new.nodes.values() if _differs(node, old.nodes.get(node.pointer))]
        self._affected = new.reach.leading_to(self.altered)
        self._unchanged = {node.pointer for node in new.reach.edges if node not in self._affected}

    def is_unchanged(self, one: Node, other: Node) -> bool:
        """Whether these are the two versions of a subschema, and all that they lead to is the same."""
        return one.pointer == other.pointer and one.pointer in self._unchanged and one.boolean == other.boolean

    def redirected_keywords(self) -> set[str]:
        """The pointers of the keywords that may read as they did, but hold a reference to something altered."""
        referring = self._reach.leading_to(node for node in self._reach.edges if node.ref in self._affected)
        return {node.at(keyword) for node in referring for keyword, child in node.children() if child in referring}


def _differs(node: Node, was: Node | None) -> bool:
    return was is None or _demands(node) != _demands(was)


def _demands(node: Node) -> Hashable:
    own = {keyword: own_part(node, keyword) for keyword in node.keywords if keyword not in WORDS}
    # A boolean target has no node in the document.
    target = [node.ref.pointer, node.ref.boolean] if node.ref else None
    return identity([node.boolean, target, own])


def own_part(node: Node, keyword: str) -> Json:
    """A keyword's value, with blanks for its subschemas, which speak for themselves."""
    value = node.keywords[keyword]
    if keyword in node.one:
        return {}
    if keyword in node.many:
        return [{} if isinstance(part, (dict, bool)) else part for part in value]
    if keyword in node.named:
        return {name: {} if name in node.named[keyword] else part for name, part in value.items()}
    return value
