"""What a schema says that no validator reads. A change to it breaks nothing here, but may for another reader."""

from collections import Counter
from collections.abc import Iterator

from strictlab.jsondata import pointers
from strictlab.jsondata.values import identity, kind_of_type
from strictlab.schema.document import Document
from strictlab.schema.keywords import APPLIES_TO, CONSTRAINING, DEFINITIONS, REFERENCES, SAME_VALUE
from strictlab.schema.nodes import Node
from strictlab.schema.shapes import Words, merge_words
from strictlab.versions.changes import Effect, SchemaChange, change_at
from strictlab.versions.wording import changed_words

_READ = CONSTRAINING | SAME_VALUE | {*DEFINITIONS, *REFERENCES, "$schema"}


class Annotations:
    def __init__(self, document: Document) -> None:
        # A reference can make a schema of what is under any key, such as OpenAPI's `components`.
        holders = {each for node in document.nodes.values() if node.ref for each in pointers.lineage(node.ref.pointer)}
        self.by_pointer = {
            pointer: {
                key: value
                for key, value in node.keywords.items()
                if _is_unread(node, key) and node.at(key) not in holders
            }
            for pointer, node in document.nodes.items()
        }

    def words_of(self, nodes: list[Node]) -> Words:
        words: Words = {}
        for node in nodes:
            words = merge_words(words, self.by_pointer.get(node.pointer, {}))
        return words

    def tally(self) -> Counter[tuple[str, object]]:
        return Counter((key, identity(value)) for notes in self.by_pointer.values() for key, value in notes.items())


def _is_unread(node: Node, keyword: str) -> bool:
    if keyword in APPLIES_TO:
        kinds = set(map(kind_of_type, node.types))
        return bool(kinds) and APPLIES_TO[keyword] not in kinds
    return keyword not in _READ


def changes_beyond_shapes(old: Annotations, new: Annotations, listed: list[SchemaChange]) -> Iterator[SchemaChange]:
    """Shapes leave some places out, such as a definition that nothing uses. These are paired by their pointers."""
    before, after = old.tally(), new.tally()
    changed = {keyword for keyword, _ in (before - after) + (after - before)}
    kinds = {change.kind for change in listed}
    for pointer, notes in new.by_pointer.items():
        for keyword, message in changed_words(old.by_pointer.get(pointer, notes), notes):
            if keyword in changed and f"{keyword} changed" not in kinds:
                yield change_at((pointer, pointer), f"{keyword} changed", Effect.WORDING, "", message)
