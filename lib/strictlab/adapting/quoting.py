"""Quote a condition in a description, for a model that has only the wire schema to read."""

from strictlab.jsondata.values import Json, clip, to_json
from strictlab.schema.document import Document
from strictlab.schema.keywords import HOLD_NAMED, REFERENCES, WORDS

MAX_LENGTH = 600
MAX_REFERENCES = 20
_DATA = ("const", "enum", "required", "dependentRequired")


class Quoter:
    """Gives the logic alone: no words, and each reference written out, since its definition is not sent."""

    def __init__(self, document: Document) -> None:
        self._room = MAX_REFERENCES
        self.definitions = {
            node.keywords[key]: node.ref.keywords or node.ref.boolean is not False
            for node in document.nodes.values()
            for key in REFERENCES
            if node.ref and isinstance(node.keywords.get(key), str)
        }

    def quote(self, keyword: str, value: Json) -> str:
        self._room = MAX_REFERENCES
        return clip(to_json(self._member(keyword, value, ())), MAX_LENGTH)

    def _member(self, keyword: str, value: Json, entered: tuple[str, ...]) -> Json:
        if keyword in _DATA:
            return value
        if keyword in HOLD_NAMED and isinstance(value, dict):
            return {name: self._schema(member, entered) for name, member in value.items()}
        return self._schema(value, entered)

    def _schema(self, value: Json, entered: tuple[str, ...]) -> Json:
        if isinstance(value, list):
            return [self._schema(item, entered) for item in value]
        if not isinstance(value, dict):
            return value
        own = {k: self._member(k, item, entered) for k, item in value.items() if k not in WORDS and k[:1] != "$"}
        referred = [self._definition(value[key], entered) for key in REFERENCES if isinstance(value.get(key), str)]
        if not referred:
            return own
        return {"allOf": [*referred, own]} if own else referred[0]

    def _definition(self, address: str, entered: tuple[str, ...]) -> Json:
        self._room -= 1
        if address in entered or address not in self.definitions or self._room < 0:
            return "(and so on)"
        return self._schema(self.definitions[address], (*entered, address))
