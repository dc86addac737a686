"""The worker's side of a job."""

import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing.connection import Connection, deliver_challenge
from typing import Any

from strictlab import limits
from strictlab.errors import InputError, StrictlabError
from strictlab.workers.warm import warm_up


@dataclass(frozen=True)
class Job:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    memory: int
    reports_progress: bool


class MessageKind(Enum):
    """A worker sends one of these, paired with a value."""

    PROGRESS = auto()
    RESULT = auto()
    ERROR = auto()
    OUT_OF_MEMORY = auto()


def serve(connection: Connection, key: bytes) -> None:
    warm_up()
    with suppress(EOFError, OSError):
        deliver_challenge(connection, key)
        while True:
            connection.send_bytes(_answer(connection.recv(), connection))


def _answer(job: Job, connection: Connection) -> bytes:
    def report(share: float) -> None:
        connection.send((MessageKind.PROGRESS, share))

    arguments = (*job.arguments, report) if job.reports_progress else job.arguments
    try:
        with _memory_capped(job.memory):
            return pickle.dumps((MessageKind.RESULT, job.function(*arguments)))
    except MemoryError:
        return pickle.dumps((MessageKind.OUT_OF_MEMORY, None))
    except Exception as error:
        return pickle.dumps((MessageKind.ERROR, for_the_visitor(error)))


def for_the_visitor(error: Exception) -> StrictlabError:
    if isinstance(error, StrictlabError):
        return error
    if isinstance(error, RecursionError):
        return InputError(limits.NESTING.breach)
    logging.error("A job failed", exc_info=error)
    reason = f"Strictlab failed on this input ({type(error).__name__}), which is a fault in Strictlab."
    return InputError(reason, "What you typed is unchanged.")


@contextmanager
def _memory_capped(memory: int) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    usual, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (memory if ceiling < 0 else min(memory, ceiling), ceiling))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (usual, ceiling))
