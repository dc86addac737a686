"""Strict JSON (RFC 8259, with no duplicate keys), and the cause when a text is not that."""

import json
import re
from decimal import InvalidOperation

from jiter import from_json

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata.spans import STRING, line_and_column
from strictlab.jsondata.values import Json, depth_of

WHITESPACE = " \t\n\r"
CAUSES = {
    "empty": "There is no text.",
    "too_large": limits.OUTPUT_SIZE.breach,
    "too_deep": limits.NESTING.breach,
    "code_fence": "A Markdown code fence is not JSON.",
    "think_block": "A think block comes before the JSON.",
    "prose": "There is prose around the JSON value.",
    "not_json": "This is prose, with no JSON value in it.",
    "two_values": "A second JSON value follows the first.",
    "cut_off": "The text ends before the JSON value does.",
    "trailing_comma": "A comma comes straight before a closing bracket.",
    "comment": "JSON has no comments.",
    "single_quotes": "JSON strings need double quotes, not single ones.",
    "curly_quotes": "JSON strings need straight double quotes, not curly ones.",
    "full_width_punctuation": "JSON needs ASCII punctuation, not full-width.",
    "invisible_character": "An invisible character, such as a byte order mark, is not JSON whitespace.",
    "python_literal": "True, False and None are Python. JSON has true, false and null.",
    "nan": "NaN and Infinity are not JSON numbers.",
    "bad_number": "This number is malformed or far too large.",
    "bad_escape": "This backslash does not start a JSON escape. A literal backslash is written twice.",
    "bad_unicode": "This is half of a surrogate pair, which is not a character.",
    "control_character": "A raw line break or control character in a string must be escaped.",
    "duplicate_key": "This key appears twice in one object, and parsers disagree on which one counts.",
    "unquoted_key": "A key must be in double quotes.",
    "extra_bracket": "This bracket closes nothing that is open.",
    "missing_separator": "A comma or colon is missing here, or a quote inside a string is not escaped.",
    "unexpected_character": "JSON does not allow this here.",
}

THINK_NAMES = "think|thinking|thought|reasoning"
# A chat template can put the opening tag in the prompt. But in text that starts as a value, a closing tag is data.
THINK_BLOCK = re.compile(
    rf"""\s*+(?:<({THINK_NAMES})>.*?</\1>|(?![{{\["`~]|<(?:{THINK_NAMES})>).*?</(?:{THINK_NAMES})>)""",
    re.DOTALL | re.IGNORECASE,
)
_THINK_TAG = re.compile(rf"</?(?:{THINK_NAMES})>", re.IGNORECASE)
# What follows a fence names a language only if it cannot be a value, or the start of one.
_LANGUAGE = r"json[5c]?(?![\w.+-])|(?!true|false|null)[a-z][\w+-]*+(?=[ \t]*+\r?\n)"
_FENCE_OPENING = re.compile(rf"\s*(`{{3,}}+|~{{3,}}+)[ \t]*+(?:{_LANGUAGE})?", re.IGNORECASE)
_POSITION = re.compile(r"(.*) at line (\d+) column (\d+)", re.DOTALL)
_SIGNS = [
    (re.compile(pattern), code)
    for pattern, code in [
        (r"```|~~~", "code_fence"),
        (r"//|/\*|#(?![# ]*[A-Z])", "comment"),
        (r"'", "single_quotes"),
        (r"[“”‘’„]", "curly_quotes"),
        (r"[，：；｛｝［］＂、「」【】]", "full_width_punctuation"),
        (r"[\ufeff\u00a0\u200b-\u200f\u2028\u2029\u202f\u2060\u3000]", "invisible_character"),
        (r"(?:True|False|None)(?=\s*(?:[,\]}]|$))", "python_literal"),
        (r"(?:NaN|Infinity|nan|inf)(?=\s*(?:[,\]}]|$))", "nan"),
    ]
]
_PARSER_WORDS = {
    "EOF": "cut_off",
    "trailing comma": "trailing_comma",
    "control character": "control_character",
    "hex escape": "bad_unicode",
    "surrogate": "bad_unicode",
    "unicode": "bad_unicode",
    "escape": "bad_escape",
    "recursion": "too_deep",
}
_DEEPEST = limits.NESTING.maximum
_SCANNER = json.JSONDecoder(parse_float=len, parse_int=len)


class NotJson(InputError):
    """`code` is a key of CAUSES, and `offset` counts characters."""

    code = "unexpected_character"
    offset = 0

    @classmethod
    def at(cls, text: str, offset: int, code: str) -> "NotJson":
        line, column = line_and_column(text, offset)
        error = cls(CAUSES[code], line=line, column=column)
        error.code, error.offset = code, offset
        return error


def parse(text: str) -> Json:
    """The value of strict JSON, with fractions as decimals. Raises NotJson."""
    try:
        data = text.encode()
        value = from_json(data, allow_inf_nan=False, catch_duplicate_keys=True, float_mode="decimal")
    except UnicodeEncodeError as error:
        raise NotJson.at(text, error.start, "bad_unicode") from None
    except (ValueError, InvalidOperation) as error:
        raise NotJson.at(text, *_diagnose(text, data, str(error))) from None
    if len(data) > 2 * _DEEPEST and data.count(b"[") + data.count(b"{") > _DEEPEST and depth_of(value) > _DEEPEST:
        raise NotJson.at(text, 0, "too_deep")
    return value


def parse_or(text: str, fallback: Json) -> Json:
    try:
        return parse(text)
    except NotJson:
        return fallback


def value_end(text: str, start: int) -> int | None:
    """Where the JSON value that starts at `start` ends, if there is one."""
    try:
        return _SCANNER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None


def embedded_value(text: str) -> tuple[int, int] | None:
    """The offsets of the first object or array in prose, after any think block."""
    thought = THINK_BLOCK.match(text)
    openings = re.compile(r"[{\[]").finditer(text, thought.end() if thought else 0)
    for _, opening in zip(range(20), openings, strict=False):
        if end := value_end(text, opening.start()):
            return opening.start(), end
    return None


def fenced(text: str) -> tuple[int, int] | None:
    """The offsets of the content, when the whole text is one Markdown code block."""
    opening = _FENCE_OPENING.match(text)
    end = len(text.rstrip())
    if opening and text.endswith(opening[1], opening.end(), end):
        return opening.end(), end - len(opening[1])
    return None


def _diagnose(text: str, data: bytes, message: str) -> tuple[int, str]:
    start = len(text) - len(text.lstrip(WHITESPACE))
    if start == len(text):
        return 0, "empty"
    if _THINK_TAG.match(text, start):
        return (start, "think_block") if "</" in text else (len(text.rstrip(WHITESPACE)), "cut_off")
    if THINK_BLOCK.match(text):
        return start, "think_block"
    if text.startswith("```", start):
        return (len(text.rstrip(WHITESPACE)), "cut_off") if _is_cut_inside_fence(text) else (start, "code_fence")
    complaint, offset = _locate(data, message)
    if complaint.startswith("Detected duplicate key"):
        key = list(re.finditer(STRING, text[: offset + 1]))[-1]
        return key.start(), "duplicate_key"
    for words, code in _PARSER_WORDS.items():
        if words in complaint:
            return _refine(text, offset, code)
    # The parser can stop inside a word, as in `nan`, which starts like `null`.
    word = len(text[:offset].rstrip("abcdefghijklmnopqrstuvwxyz"))
    for sign, code in _SIGNS:
        if sign.match(text, offset) or sign.match(text, word):
            return (offset if sign.match(text, offset) else word), code
    if complaint == "trailing characters":
        if text[offset] in "]}":
            return offset, "extra_bracket"
        if text[start] in '{["' or text[offset] in "{[":
            following = len(text) - len(text[offset:].lstrip(WHITESPACE + ","))
            if following == len(text):
                return offset, "trailing_comma"
            return offset, "two_values" if text[following] in "{[" or value_end(text, following) else "prose"
    if text[start] not in '{["' and not re.fullmatch(r"[-+.\deE\s]+", text):
        return start, "prose" if embedded_value(text) else "not_json"
    if "number" in complaint or "InvalidOperation" in complaint:
        return offset, "bad_number"
    if text[offset : offset + 1] in "]}":
        return offset, "extra_bracket" if "`,`" in complaint else "unexpected_character"
    if complaint == "key must be a string":
        return offset, "unquoted_key" if text[offset].isidentifier() else "unexpected_character"
    return offset, "missing_separator" if "expected `" in complaint else "unexpected_character"


def _is_cut_inside_fence(text: str) -> bool:
    opening = _FENCE_OPENING.match(text)
    if opening is None or "```" in text[opening.end() :]:
        return False
    return value_end(text[opening.end() :].lstrip(), 0) is None


def _refine(text: str, offset: int, code: str) -> tuple[int, str]:
    if code == "cut_off" and (curly := re.search(r"”(?=\s*[,}\]])[\s}\]]+\Z", text[-200:])):
        return len(text) - len(curly[0]), "curly_quotes"
    if code == "cut_off":
        return len(text.rstrip(WHITESPACE)), code
    if code == "control_character" and not text[offset:].strip(WHITESPACE):
        return offset, "cut_off"
    sign = {"trailing_comma": ",", "bad_escape": "\\", "bad_unicode": "\\"}.get(code)
    return (max(text.rfind(sign, 0, offset + 1), 0) if sign else offset), code


def _locate(data: bytes, message: str) -> tuple[str, int]:
    """The parser's complaint and its offset in characters. The parser counts columns in bytes."""
    position = _POSITION.fullmatch(message)
    if position is None:
        return message, 0
    line, column = int(position[2]), int(position[3])
    line_start = len(data) - len(data.split(b"\n", line - 1)[-1])
    return position[1], len(data[: max(line_start + column - 1, 0)].decode(errors="ignore"))
