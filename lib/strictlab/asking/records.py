"""Append each attempt to a log, as records that the gates can judge again."""

import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, TextIO, TypeAlias
from uuid import uuid4

from strictlab.errors import InputError
from strictlab.jsondata.values import Json, to_json
from strictlab.vendors.replies import Ending, Reply

LogLike: TypeAlias = str | os.PathLike[str] | TextIO


class Recorder:
    """All that can go wrong with the log goes wrong here, before a call is paid for."""

    def __init__(self, log: LogLike, also: Sequence[str], private: dict[str, Any], common: dict[str, Json]) -> None:
        also = [also] if isinstance(also, str) else also
        for name in also:
            if name not in private:
                raise InputError(f"log_also cannot hold {name!r}.", f"Use any of: {', '.join(private)}.")
        self._log = log
        self._common = {"request_id": uuid4().hex, **common}
        self._also = "".join(f',"{name}":{_as_json(name, private[name])}' for name in also if private[name] is not None)
        self._append("")

    def add(self, attempt: int, seconds: float, replies: Sequence[Reply]) -> None:
        fields = {"attempt": attempt, "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds")}
        fields |= {"latency_ms": round(1000 * seconds), **self._common}
        lines = []
        for reply in replies:
            record = fields | ({"tool": reply.tool} if reply.tool else {})
            record |= {"finish_reason": _reason(reply), "output": reply.text}
            # Unlike to_json, this can write a lone surrogate, which a model can.
            lines.append(f"{json.dumps(record, separators=(',', ':'))[:-1]}{self._also}}}\n")
        self._append("".join(lines))

    def _append(self, text: str) -> None:
        if not isinstance(self._log, str | os.PathLike):
            self._log.write(text)
            return
        # One unbuffered write, so that the lines of several threads or processes do not mix.
        with open(self._log, "ab", buffering=0) as file:
            file.write(text.encode())


def _reason(reply: Reply) -> str:
    """The vendor's own word, where that is enough to tell how the reply ended."""
    if reply.stop_reason and Reply(stop_reason=reply.stop_reason).ending is reply.ending:
        return reply.stop_reason
    return "stop" if reply.ending is Ending.FINISHED else reply.ending.value


def _as_json(name: str, value: Any) -> str:
    from pydantic_core import to_jsonable_python

    try:
        return to_json(value, fallback=to_jsonable_python)
    except (TypeError, ValueError) as error:
        remedy = "Give plain data, or leave it out of log_also."
        raise InputError(f"The log cannot hold the {name}: {error}.", remedy) from None
