"""Keep the garbage collector from searching a large schema's objects over and over."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_PER_COLLECTION = 500_000
"""Work on a schema makes many objects and keeps nearly all. At Python's default, a third of the time finds nothing."""


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Raise the collector's first threshold for one call. The collector is never switched on or off.

    A call that finds the threshold raised leaves it alone. So calls that overlap in threads need no lock: none of them
    can take the raised value for the program's own, or keep it in place beyond the call that set it.
    """
    own = gc.get_threshold()[0]
    if own == 0 or own >= OBJECTS_PER_COLLECTION:
        yield
        return
    try:
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        yield
    finally:
        # If the program has set another value meanwhile, that one stays.
        if gc.get_threshold()[0] == OBJECTS_PER_COLLECTION:
            gc.set_threshold(own)
