"""YAML 1.2 as JSON data, with exact numbers and the span of each value."""

import re
from decimal import Decimal

from yaml import MappingNode, MarkedYAMLError, Node, ScalarNode, SequenceNode, YAMLError, compose_all
from yaml.composer import Composer
from yaml.cyaml import CBaseLoader

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import pointers
from strictlab.jsondata.spans import Span, line_and_column
from strictlab.jsondata.values import Json, clip, show

_TAG = "tag:yaml.org,2002:"
_OWN_TAG = re.compile("![^!]")
_PLAIN_SCALARS = {
    "null": re.compile(r"(?:~|null|Null|NULL|)\Z"),
    "bool": re.compile(r"(?:true|True|TRUE|false|False|FALSE)\Z"),
    "int": re.compile(r"[-+]?(?:[0-9][0-9_]*|0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+)\Z"),
    "float": re.compile(
        r"(?:[-+]?(?:[0-9][0-9_]*+\.?|\.[0-9])[0-9_]*+(?:[eE][-+]?[0-9]+)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))\Z"
    ),
    "merge": re.compile(r"<<\Z"),
}
"""What text without quotes stands for. PyYAML's own table is that of YAML 1.1, which reads `no` as false."""


class _Loader(Composer, CBaseLoader):
    """Parses with libyaml but builds the nodes in Python, since deep nesting would overflow the stack in C."""

    def __init__(self, text: str) -> None:
        CBaseLoader.__init__(self, text)
        Composer.__init__(self)


for _name, _pattern in _PLAIN_SCALARS.items():
    _Loader.add_implicit_resolver(_TAG + _name, _pattern, None)


def read_yaml(text: str) -> tuple[Json, dict[str, Span]]:
    # Text copied from a web page has no-break spaces where YAML needs real ones.
    text = re.sub(r"(?m)^[ \xa0-]+(?:[\w$]+:\xa0)?|^[\w$]+:\xa0", lambda match: match[0].replace("\xa0", " "), text)
    try:
        documents = list(compose_all(text, _Loader))
    except MarkedYAMLError as error:
        raise _invalid(text, error) from None
    except (YAMLError, ValueError) as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"This is not valid YAML: {clip(problem, 160)}.") from None
    except RecursionError:
        raise InputError(limits.NESTING.breach) from None
    documents = [each for each in documents if not _is_null(each)]
    if len(documents) > 1:
        raise InputError("A second YAML document starts here.", "Keep one.", line=documents[1].start_mark.line + 1)
    converter = _Converter(text)
    return converter.convert(documents[0], "", 1) if documents else None, converter.spans


def _invalid(text: str, error: MarkedYAMLError) -> InputError:
    problem = ", ".join(filter(None, [error.context, error.problem]))
    remedy = "Indent with spaces, and put quotes around a value that holds a colon or starts with a quote."
    # libyaml's own line for the end of a text is one past the last.
    line, column = line_and_column(text, error.problem_mark.index if error.problem_mark else 0)
    return InputError(f"This is not valid YAML: {clip(problem, 160)}.", remedy, line=line, column=column)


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
        if _OWN_TAG.match(self.text, node.start_mark.index):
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
    return key.tag == _TAG + "merge"


def _is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag == _TAG + "null" and bool(_PLAIN_SCALARS["null"].match(node.value))


def _scalar(node: ScalarNode) -> Json:
    text: str = node.value
    try:
        match node.tag.removeprefix(_TAG):
            case "null" if _is_null(node):
                return None
            case "bool" if _PLAIN_SCALARS["bool"].match(text):
                return text.lower() == "true"
            case "int":
                return int(text, 0 if text.lstrip("+-")[:2] in ("0x", "0o", "0b") else 10)
            case "float" if Decimal(text).is_finite():
                return Decimal(text)
            case "str" | "timestamp" | "merge":
                return text
    except (ValueError, ArithmeticError):
        pass
    reason = f"YAML reads {show(text)} here as something that JSON does not have."
    raise InputError(reason, "Put the whole value in quotes.", line=node.start_mark.line + 1)
