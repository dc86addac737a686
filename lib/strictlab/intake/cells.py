"""Numbers and times as people and spreadsheets write them. What cannot be read for certain is None."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from strictlab.jsondata.syntax import parse_or
from strictlab.jsondata.values import Json, iso_moment

_PLAIN = re.compile(r"(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_UNIT = re.compile(r"^[$€£¥]\s*|\s*(?:[$€£¥]|ms)$")
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(?:\d{1,2}|\d{4,})")
_THOUSANDS = re.compile(r"\d{1,3}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,})")
_COUNT = re.compile(r"\d{5,19}(?:\.\d+)?(?:[eE]\+?\d{1,2})?|\d\.\d+[eE]\+?\d{1,2}", re.ASCII)
_GAP = re.compile(r"|-|n/?a|nan|null|none|#[A-Z/0]+[!?]?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)")
_LOCAL_TIMES = ("%m/%d/%Y %I:%M:%S %p", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S", "%d.%m.%Y %H:%M", "%d.%m.%Y")
"""AM and PM go with the month first, and dots with the day first. With slashes alone, either could come first."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS = (30_000, 80_000)
_EPOCH_SECONDS = (1e8, 1e10)


def read_number(value: Json) -> Decimal | None:
    """1,234 is not read, since it is a thousand times more in some countries than in others."""
    text = str(value).strip()
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    text = _UNIT.sub("", text)
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    elif _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    return Decimal(text) if _PLAIN.fullmatch(text) else None


def read_typed(cell: str, fallback: Json) -> Json:
    """The number, boolean, list or object that a cell spells. With a leading zero, digits are an id."""
    if cell.lower() in ("true", "false"):
        return cell.lower() == "true"
    if re.match(r"0\d", cell):
        return fallback
    number = read_number(cell.removeprefix("-").removeprefix("−"))
    if number is None:
        return parse_or(cell, fallback)
    return number.copy_negate() if cell.startswith(("-", "−")) else number


def is_gap(cell: str) -> bool:
    """Whether a cell is empty, or holds what a spreadsheet or pandas writes for no value."""
    return _GAP.fullmatch(cell) is not None


def read_time(value: Json) -> datetime | None:
    """A time that names no zone is taken as UTC."""
    text = str(value).strip()
    if _COUNT.fullmatch(text) and (moment := _counted_time(float(text))):
        return moment
    if date := _YEAR_FIRST.match(text):
        text = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{text[date.end() :]}"
    if not text[:4].isdigit():
        text = _in_iso_form(text)
    moment = iso_moment(text.removesuffix(" UTC"))
    # Programs write the years 1 and 9999 for a time that was never set.
    return moment if moment and 1970 < moment.year < 2300 else None


def _in_iso_form(text: str) -> str:
    for written in _LOCAL_TIMES:
        with suppress(ValueError):
            return datetime.strptime(text, written).isoformat()
    return text


def _counted_time(number: float) -> datetime | None:
    """Only one unit puts a number in our own age."""
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] <= number / per_second < _EPOCH_SECONDS[1]:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None
