"""Bytes to text.

A detector is asked only about the words beyond ASCII. Given a whole log, it misses a late accent, and takes UTF-8 with
one damaged byte for a code page.
"""

import codecs
import json
import re
from io import BytesIO
from typing import IO

from strictlab.errors import InputError
from strictlab.jsondata.values import show

UTF8 = "utf-8-sig"
BAD_BYTE = "\ufdd0"
"""Stands for a byte that could not be decoded. Unicode keeps this code point out of real text."""
MARK_BAD_BYTES = "strictlab.mark"
_CODE_PAGES = ("cp1252", "gb18030", "cp932", "cp949", "cp950", "cp1251", "cp1250")
"""What Excel and PowerShell save in. Where several fit, the first is taken."""
_WORD = re.compile(rb"[0-9\x40-\xff]+")
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}|^[\x80-\xff]{2}$")
_ASCII = bytes(range(128))
_CHUNK = 1 << 16
_MAX_WORDS = 2_000
_A_FEW_BYTES = 3

codecs.register_error(MARK_BAD_BYTES, lambda error: (BAD_BYTE, getattr(error, "end", 0)))


def checked_encoding(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name, MARK_BAD_BYTES)
    except (LookupError, ValueError):
        raise InputError(f"{show(name)} is not an encoding.", "Use a name such as utf-8, cp1252 or gbk.") from None
    return name


def encoding_of(file: IO[bytes], *, is_log: bool = False) -> str:
    """Reads the whole file, since its first accent can be on its last line. A damaged UTF-8 file is still UTF-8."""
    start = file.read(4)
    file.seek(0)
    if (unicode := json.detect_encoding(start)) != "utf-8":
        return unicode
    words = _words_beyond_ascii(file)
    file.seek(0)
    sample = b" ".join(words)
    text = sample.decode("utf-8", MARK_BAD_BYTES)
    bad = text.count(BAD_BYTE)
    if 2 * bad <= sum(not sign.isascii() for sign in text):
        return UTF8
    # JSON is meant to be UTF-8, so in a log one odd word is more likely damage than a sign of another encoding.
    is_stray = is_log and start.lstrip().startswith((b"{", b"[")) and len(words) == 1 and bad <= _A_FEW_BYTES
    if is_stray or not sample.translate(None, _ASCII + b"\xfe\xff"):
        return UTF8
    return _CODE_PAGES[0] if _is_western(words) and not _bad_bytes(sample, _CODE_PAGES[0]) else _code_page(sample)


def _bad_bytes(sample: bytes, encoding: str) -> int:
    return sample.decode(encoding, MARK_BAD_BYTES).count(BAD_BYTE)


def _is_western(words: list[bytes]) -> bool:
    """A few accents and currency signs are too little for charset-normalizer to go by."""
    return 4 * sum(_OTHER_SCRIPT.search(word) is not None for word in words) <= len(words)


def _words_beyond_ascii(file: IO[bytes]) -> list[bytes]:
    words: list[bytes] = []
    while chunk := file.read(_CHUNK) + file.readline(_CHUNK):
        if len(words) < _MAX_WORDS and not chunk.isascii():
            words += [word for word in _WORD.findall(chunk) if not word.isascii()]
    return words[:_MAX_WORDS]


def _code_page(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(_CODE_PAGES), threshold=0.5)
    fits = [(round(match.chaos, 1), name) for match in matches for name in match.could_be_from_charset]
    ranked = [(chaos, _CODE_PAGES.index(name), name) for chaos, name in fits if name in _CODE_PAGES]
    return min(ranked)[-1] if ranked else UTF8


def assumption(encoding: str) -> list[str]:
    """What to tell the user of an encoding that was not given."""
    return [] if encoding == UTF8 else [f"The text is not UTF-8, so it was read as {encoding}."]


def decode(data: bytes, encoding: str | None = None) -> str:
    """A whole file, in which one bad byte is an error."""
    encoding = encoding or encoding_of(BytesIO(data))
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        name = "UTF-8" if encoding == UTF8 else encoding
        reason = f"The file is not {name} text: it holds the byte 0x{error.object[error.start]:02X}."
        raise InputError(reason, "Save it as UTF-8.", line=line) from None
