"""JSON with comments and JavaScript literals (JSON5), respelt as strict JSON for the one parser."""

import re

from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json

_ODD_SPACE = r"[\v\f\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
_COMMENT = r"//[^\n\r\u2028\u2029]*+|/\*.*?\*/"
_GAP = rf"(?:[ \t\n\r]|{_ODD_SPACE}|{_COMMENT})*+"
_WORD = rf"(?:[\w$.+\\-]|(?!{_ODD_SPACE})[^\x00-\x7f])++"
# One match takes all the JSON up to the next piece that needs work, so most of a text never reaches Python.
_ALREADY_JSON = "|".join(
    [
        r"[]}: \t\n\r]++",
        r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrtu])*+"',
        rf",(?!{_GAP}[]}}])",
        rf"[\[{{](?!{_GAP},)",
        r"(?:true|false|null|-?\d++(?:\.\d++)?)(?=[]},]|\s++[]}])",
    ]
)
_PIECE = re.compile(
    rf"""(?P<json>(?:{_ALREADY_JSON})*+)(?:
        (?P<blank>{_COMMENT}|{_ODD_SPACE}++|,)
        |(?P<string>(?P<quote>["'])(?P<body>(?:[^"'\\\n\r]++|\\.|(?!(?P=quote))["'])*+)(?P<closed>(?P=quote))?)
        |(?P<key>{_WORD})(?={_GAP}:)
        |(?P<word>{_WORD})
        |(?P<lone_comma>[\[{{]{_GAP},)
        |(?P<rest>.*)
    )""",
    re.DOTALL | re.VERBOSE,
)
_BARE_KEY = re.compile(rf"({_WORD}){_GAP}", re.DOTALL)
_IN_STRING = re.compile(r'\\x[0-9a-fA-F]{2}|\\0\d|\\.|["\x00-\x1f]', re.DOTALL)
_RESPELT_IN_STRING = {
    '"': '\\"',
    "\\'": "'",
    "\\v": "\\u000b",
    "\\0": "\\u0000",
    "\\\n": "",
    **{chr(code): f"\\u{code:04x}" for code in range(0x20)},
}
_KNOWN_ESCAPES = "\"'\\/bfnrtuvx0\n"
_UNICODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_HEXADECIMAL = re.compile(r"[-+]?0[xX][0-9a-fA-F]{1,1000}")
_DECIMAL = re.compile(r"(?:\+|(-))?(?=\.?\d)(\d*+)(?:(\.\d++)|\.)?([eE][-+]?\d++)?")


def parse(text: str) -> Json:
    """The value, with exact numbers. Raises NotJson, with a place in the text as it was given."""
    try:
        return syntax.parse(_PIECE.sub(_respelt, text))
    except syntax.NotJson as error:
        raise _in_javascripts_terms(text, _offset_as_given(text, error.offset), error.code) from None


def unknown_escape(text: str) -> int | None:
    """The offset of the first backslash that JavaScript would drop, as `parse` does."""
    if "\\" not in text:
        return None
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "string" and "\\" in piece["body"]:
            for found in _IN_STRING.finditer(text, *piece.span("body")):
                if _is_unknown_escape(found[0]):
                    return found.start()
    return None


def _respelt(piece: re.Match[str]) -> str:
    """What cannot be made JSON stays as it is, for the parser to refuse."""
    match piece.lastgroup:
        case "key" if _is_name(piece["key"]):
            return f'{piece["json"]}"{piece["key"]}"'
        case "string":
            closing = '"' if piece["closed"] else ""
            return f'{piece["json"]}"{_IN_STRING.sub(_respelt_in_string, piece["body"])}{closing}'
        case "blank":
            return piece["json"] + " "
        case "word":
            return piece["json"] + _respelt_number(piece["word"])
        case "lone_comma":
            return piece["json"] + piece["lone_comma"][0].ljust(len(piece["lone_comma"]) - 1) + ","
    return piece[0]


def _is_name(word: str) -> bool:
    if word.isidentifier():
        return True
    spelt_out = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), word)
    # JavaScript also allows the dollar sign and the two joiners.
    return re.sub("[$\u200c\u200d]", "_", spelt_out).isidentifier()


def _respelt_in_string(found: re.Match[str]) -> str:
    written = found[0]
    if written.startswith("\\x") and len(written) == 4:
        return "\\u00" + written[2:]
    if _is_unknown_escape(written):
        written = written[1]
    return _RESPELT_IN_STRING.get(written, written)


def _is_unknown_escape(written: str) -> bool:
    return written[0] == "\\" and written[1] not in _KNOWN_ESCAPES


def _respelt_number(word: str) -> str:
    if _HEXADECIMAL.fullmatch(word):
        return str(int(word, 16))
    if number := _DECIMAL.fullmatch(word):
        sign, whole, fraction, exponent = number.groups("")
        return sign + (whole or "0") + fraction + exponent
    return word


def _offset_as_given(text: str, offset: int) -> int:
    """From an offset in the respelt text. A place inside a piece that changed its length becomes that piece's start."""
    for piece in _PIECE.finditer(text):
        length = len(_respelt(piece))
        if offset < length:
            is_in_step = length == len(piece[0])
            return piece.start() + (offset if is_in_step else min(offset, len(piece["json"])))
        offset -= length
    return len(text)


def _in_javascripts_terms(text: str, offset: int, code: str) -> syntax.NotJson:
    """Comments and bare keys are allowed here. One that reached the parser lacks its end or its colon."""
    if code == "comment" and text.startswith("/*", offset):
        return syntax.NotJson.at(text, offset, "cut_off")
    key = _BARE_KEY.match(text, offset)
    if code == "unquoted_key" and key and _is_name(key[1]):
        return syntax.NotJson.at(text, key.end(), "cut_off" if key.end() == len(text) else "missing_separator")
    return syntax.NotJson.at(text, offset, code)
