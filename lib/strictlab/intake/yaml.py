"""YAML 1.2 as JSON data, with exact numbers and the span of each value."""

import re
import warnings
from decimal import Decimal

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span
from strictlab.jsondata.values import Json, clip, show

_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = dict.fromkeys(["true", "yes", "y", "on"], True) | dict.fromkeys(["false", "no", "n", "off"], False)


def read_yaml(text: str) -> tuple[Json, dict[str, Span]]:
    # Text copied from a web page has no-break spaces where YAML needs real ones.
    text = re.sub(r"(?m)^[ \xa0-]+(?:[\w$]+:\xa0)?|^[\w$]+:\xa0", lambda match: match[0].replace("\xa0", " "), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            documents = list(YAML(typ="safe", pure=True).compose_all(text))
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        reason = f"This is not valid YAML: {clip(str(error.problem), 160)}."
        remedy = "Indent with spaces, and put quotes around a value that holds a colon or starts with a quote."
        raise InputError(reason, remedy, line=mark.line + 1, column=mark.column + 1) from None
    except (YAMLError, ValueError, AssertionError) as error:
        raise InputError(f"This is not valid YAML: {clip(str(error).partition(chr(10))[0], 160)}.") from None
    except RecursionError:
        raise InputError(limits.NESTING.breach) from None
    documents = [each for each in documents if not (str(each.tag).endswith(":null") and each.value in _NULLS)]
    if len(documents) > 1:
        raise InputError("A second YAML document starts here.", "Keep one.", line=documents[1].start_mark.line + 1)
    converter = _Converter(text)
    return converter.convert(documents[0], "", 1) if documents else None, converter.spans


class _Converter:
    """Works from the node graph, so that aliases are counted before they can multiply."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans: dict[str, Span] = {}
        self.ends: dict[Node, int] = {}
        self.size = 0

    def convert(self, node: Node, pointer: str, depth: int, key: Node | None = None) -> Json:
        value = self._value(node, pointer, depth)
        start = node.start_mark.index
        self.spans[pointer] = Span(key.start_mark.index if key else start, start, self._end(node))
        return value

    def _end(self, node: Node) -> int:
        """A block runs on to the next token, past blank lines and comments that are no part of its value."""
        if node not in self.ends:
            end = node.end_mark.index
            if isinstance(node, (MappingNode, SequenceNode)) and not node.flow_style:
                before, last = node.value[-1] if isinstance(node, MappingNode) else [node, *node.value][-2:]
                is_alias = last is before or last.start_mark.index < before.start_mark.index
                end = end if is_alias else self._end(last)
            while end > node.start_mark.index and self.text[end - 1].isspace():
                end -= 1
            self.ends[node] = end
        return self.ends[node]

    def _value(self, node: Node, pointer: str, depth: int) -> Json:
        self.size += 1 + (len(node.value) // 100 if isinstance(node, ScalarNode) else 0)
        limits.YAML_VALUES.enforce(self.size)
        if re.match("![^!]", self.text[node.start_mark.index : node.start_mark.index + 2]):
            reason = "YAML takes a leading ! for a tag, and drops it."
            raise InputError(reason, "In a rule, write not.", line=node.start_mark.line + 1)
        if isinstance(node, ScalarNode):
            return _scalar(node)
        limits.NESTING.enforce(depth)
        if not isinstance(node, MappingNode):
            return [self.convert(item, f"{pointer}/{index}", depth + 1) for index, item in enumerate(node.value)]
        inherited: dict[str, Json] = {}
        own: dict[str, Json] = {}
        # Merges go first, so that a key which overrides one keeps its own span.
        for key, member in sorted(node.value, key=lambda pair: not _is_merge(pair[0])):
            line = key.start_mark.line + 1
            if not isinstance(key, ScalarNode):
                raise InputError("A key must be plain text.", line=line)
            if key.value in own:
                raise InputError(f"The key {show(key.value)} appears twice.", "Keep one.", line=line)
            if _is_merge(key):
                sources = member.value if isinstance(member, SequenceNode) else [member]
                # The first source wins, so its spans are written last.
                merged = [self.convert(source, pointer, depth + 1) for source in reversed(sources)]
                for each in reversed(merged):
                    if not isinstance(each, dict):
                        raise InputError("Only a mapping can be merged with <<.", line=line)
                    inherited = each | inherited
            else:
                own[key.value] = self.convert(member, pointers.child(pointer, key.value), depth + 1, key)
        return inherited | own


def _is_merge(key: Node) -> bool:
    return str(key.tag).endswith(":merge")


def _scalar(node: ScalarNode) -> Json:
    text: str = node.value
    try:
        match str(node.tag).removeprefix("tag:yaml.org,2002:"):
            case "null" if text in _NULLS:
                return None
            case "bool" if text.lower() in _BOOLEANS:
                return _BOOLEANS[text.lower()]
            case "int":
                return int(text, 0 if text.lstrip("+-")[:2] in ("0x", "0o", "0b") else 10)
            case "float" if Decimal(text).is_finite():
                return Decimal(text)
            case "str" | "timestamp" | "value" | "merge":
                return text
    except (ValueError, ArithmeticError):
        pass
    reason = f"YAML reads {show(text)} here as something that JSON does not have."
    raise InputError(reason, "Put the whole value in quotes.", line=node.start_mark.line + 1)
