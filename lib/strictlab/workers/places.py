"""Which jobs may run now.

Every job starts in a quick place. One that runs long must move to a long place, or else wait for one. So long jobs
delay only each other, whoever sent them, and no visitor has to be told from another.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

PROGRESS_SECONDS = 0.2
OnProgress = Callable[[float], None]


@dataclass
class Place:
    is_long: bool


class Places:
    def __init__(self, size: int) -> None:
        """There are `size` places of each kind."""
        self._quick = threading.Semaphore(size)
        self._long = threading.Semaphore(size)

    @contextmanager
    def held(self, show: OnProgress, *, is_long: bool) -> Iterator[Place]:
        place = Place(is_long)
        while not self._like(place).acquire(timeout=PROGRESS_SECONDS):
            show(0.0)
        try:
            yield place
        finally:
            self._like(place).release()

    def move_to_long(self, place: Place) -> bool:
        """Returns False if every long place is taken."""
        if not place.is_long and self._long.acquire(blocking=False):
            place.is_long = True
            self._quick.release()
        return place.is_long

    def _like(self, place: Place) -> threading.Semaphore:
        return self._long if place.is_long else self._quick
