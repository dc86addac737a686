"""Put a log's records together as attempts at requests.

The attempts of one request can be anywhere in a log. They wait in a temporary database, so that memory stays flat.
"""

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from operator import itemgetter

from strictlab.intake.records import Record

_BATCH = 5_000
_SCHEMA = "CREATE TABLE attempts (request BLOB, number REAL, turn INTEGER, is_valid, is_clean, latency REAL)"
# The calls of one attempt may stand in several records, and are valid only together.
_IN_ORDER = """
    SELECT request, MIN(is_valid), MIN(is_clean), MAX(latency) FROM attempts
    GROUP BY request, number, turn ORDER BY request, number, turn
"""


@dataclass
class Outcomes:
    requests: int = 0
    attempts: int = 0
    valid_at_first: int = 0
    valid: int = 0
    delays: Counter[int] = field(default_factory=Counter)
    """Requests by the whole milliseconds that their retries took."""

    def add(self, are_valid: Sequence[bool], are_clean: Sequence[bool], latencies: Sequence[float]) -> None:
        """The attempts of one request, in order. A clean one is valid with no repair."""
        self.requests += 1
        self.attempts += len(are_valid)
        self.valid_at_first += are_clean[0]
        self.valid += any(are_valid)
        self.delays[round(sum(latencies[1:]))] += 1

    def delay_at(self, share: float) -> int:
        delays = sorted(self.delays)
        totals = accumulate(self.delays[each] for each in delays)
        return next(delay for delay, total in zip(delays, totals, strict=True) if total >= share * self.requests - 1e-9)


class Requests:
    def __init__(self) -> None:
        self._lone = defaultdict[tuple[bool, bool], int](int)
        self._last_lone: tuple[bool, bool] | None = None
        self._waiting: list[tuple[bytes, float, int, bool, bool, float]] = []
        self._database: sqlite3.Connection | None = None
        self._turn = 0
        self.has_latency = False

    def add(self, record: Record, is_valid: bool, is_clean: bool) -> None:
        self._turn += not record.continues
        if record.request_id is None:
            if record.continues and self._last_lone:
                self._lone[self._last_lone] -= 1
                is_valid, is_clean = is_valid and self._last_lone[0], is_clean and self._last_lone[1]
            self._last_lone = (is_valid, is_clean)
            self._lone[self._last_lone] += 1
            return
        self.has_latency |= record.latency_ms is not None
        number = math.inf if record.attempt is None else float(record.attempt)
        is_a_call = record.tool is not None or (not isinstance(record.reply, str) and record.reply.tool is not None)
        turn = 0 if is_a_call and record.attempt is not None else self._turn
        request = record.request_id.encode(errors="surrogatepass")
        self._waiting.append((request, number, turn, is_valid, is_clean, float(record.latency_ms or 0)))
        if len(self._waiting) == _BATCH:
            self._store()

    def _store(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect("")
            self._database.execute(_SCHEMA)
        self._database.executemany("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?)", self._waiting)
        self._waiting.clear()
        return self._database

    def outcomes(self) -> Outcomes:
        """Ends the counting."""
        total = sum(self._lone.values())
        valid = self._lone[True, True] + self._lone[True, False]
        outcomes = Outcomes(total, total, self._lone[True, True], valid, Counter({0: total}))
        with closing(self._store()) as database:
            for _, rows in groupby(database.execute(_IN_ORDER), itemgetter(0)):
                _, are_valid, are_clean, latencies = zip(*rows, strict=True)
                outcomes.add(are_valid, are_clean, latencies)
        return outcomes


class UsedKeys:
    """The idempotency keys that have passed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE used (key BLOB PRIMARY KEY) WITHOUT ROWID")

    def is_new(self, key: str) -> bool:
        added = self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key.encode(errors="surrogatepass")])
        return added.rowcount == 1

    def close(self) -> None:
        self._database.close()
