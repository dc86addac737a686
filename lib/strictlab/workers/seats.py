"""Which jobs may run now.

Every job starts in a quick seat. One that runs long must move to a long seat, or else wait for one. So long jobs
delay only each other, whoever sent them, and no visitor has to be told from another.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

PROGRESS_SECONDS = 0.2
OnProgress = Callable[[float], None]


@dataclass
class Seat:
    is_long: bool


class Seats:
    def __init__(self, size: int) -> None:
        """There are `size` long seats."""
        # Long jobs that end together are often sent again together, and must not take every quick seat as they start.
        self._quick = threading.Semaphore(2 * size)
        self._long = threading.Semaphore(size)

    @contextmanager
    def held(self, show: OnProgress, *, is_long: bool) -> Iterator[Seat]:
        seat = Seat(is_long)
        while not self._like(seat).acquire(timeout=PROGRESS_SECONDS):
            show(0.0)
        try:
            yield seat
        finally:
            self._like(seat).release()

    def move_to_long(self, seat: Seat) -> bool:
        """Returns False if every long seat is taken."""
        if not seat.is_long and self._long.acquire(blocking=False):
            seat.is_long = True
            self._quick.release()
        return seat.is_long

    def _like(self, seat: Seat) -> threading.Semaphore:
        return self._long if seat.is_long else self._quick
