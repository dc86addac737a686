"""Bytes to text."""

from strictlab.errors import InputError

ENCODING = "utf-8-sig"


def not_utf8(error: UnicodeDecodeError) -> InputError:
    byte = error.object[error.start]
    return InputError(f"The file is not UTF-8 text: it holds the byte 0x{byte:02X}.", "Save it as UTF-8.")


def decode(data: bytes) -> str:
    try:
        return data.decode(ENCODING)
    except UnicodeDecodeError as error:
        raise not_utf8(error) from None
