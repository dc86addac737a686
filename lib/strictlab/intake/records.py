"""A log's record: an output with its context."""

from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from strictlab.errors import InputError
from strictlab.intake.columns import ColumnNames
from strictlab.intake.text import BAD_BYTE
from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Reply

_NO_NAMES = ColumnNames({}, {}, {})

NamedRow = tuple[ColumnNames, dict[str, Json]]
"""A record as the log has it, with what its names stand for."""


@dataclass(slots=True)
class Record:
    """With `fault` set, the line could not be read, and `reply` is its raw text."""

    line: int
    reply: str | Reply
    fault: str | None = None
    sent_to: str | None = None
    request_id: str | None = None
    model: str | None = None
    tool: str | None = None
    idempotency_key: str | None = None
    attempt: Decimal | None = None
    latency_ms: Decimal | None = None
    cost: Decimal | None = None
    input: Json = None
    facts: Json = None
    principal: Json = None
    expected: Json = None
    names: ColumnNames = _NO_NAMES
    uses_example: bool = False
    id: str | None = None
    time: datetime | None = None
    group: str | None = None
    """Its value in the field that the log is grouped by."""
    continues: bool = False
    """Whether it is a further tool call of the response that the record before it came from."""

    @property
    def text(self) -> str:
        return self.reply if isinstance(self.reply, str) else self.reply.text


def bad_byte() -> InputError:
    remedy = "If the file is not damaged, save it as UTF-8 or name its encoding with --encoding."
    return InputError("This holds a byte that is not text in the log's encoding.", remedy)


def unreadable(record: Record, text: str, error: InputError) -> Record:
    """It keeps what says where it belongs, so that it counts against its own group and day."""
    broken = Record(record.line, text.replace(BAD_BYTE, "\ufffd"), f"{error.reason} {error.remedy}".strip())
    broken.names, broken.id, broken.time, broken.group = record.names, record.id, record.time, record.group
    return broken


def spread(record: Record, replies: list[Reply]) -> list[Record]:
    """One record for each tool call. The request was paid for once, so only the first has its cost."""
    records = [record, *(replace(record, cost=None, latency_ms=None, continues=True) for _ in replies[1:])]
    for each, reply in zip(records, replies, strict=True):
        each.reply, each.model = reply, each.model or reply.model
    return records
