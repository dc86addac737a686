"""The server's side of a job."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import answer_challenge
from typing import Any, TypeVar, cast

import psutil

from strictlab import limits
from strictlab.errors import InputError
from strictlab.workers.keeper import START_METHOD, Keeper
from strictlab.workers.seats import PROGRESS_SECONDS, OnProgress, Seat, Seats
from strictlab.workers.worker import Job, MessageKind

WORKERS = 4
CHARACTERS_A_SECOND = 100_000
MEMORY_FACTOR = 12
UNPACKING_FACTOR = 20
QUICK_SECONDS = 0.4
QUICK_PROCESSOR_SECONDS = 0.12
"""A job is long once it has passed both. By the clock alone, a busy machine would make every job a long one."""
LOW_PRIORITY = 10
_T = TypeVar("_T")


class Unfinished(InputError):
    """A job gave no answer, and might give one if it ran again."""


class OverLimit(Unfinished):
    """A job used up its time or its memory."""


class _GaveWay(Exception):
    """A job ran long while every long seat was taken."""


class Pool:
    def __init__(self, size: int = WORKERS, start_method: str = START_METHOD) -> None:
        self._size = size
        self._start_method = start_method
        self._seats = Seats(size)
        self._lock = threading.Lock()
        self._keeper: Keeper | None = None
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_stopped = False

    def start(self) -> None:
        """Start the workers now, so that the first job need not wait for them."""
        with suppress(Unfinished):
            self.execute(int)

    def stop(self) -> None:
        """End every process, busy or not, and take no more jobs."""
        with self._lock:
            self._is_stopped = True
            for worker in self._busy:
                worker.end()
            self._dismiss_keeper()

    def execute(self, function: Callable[..., _T], *arguments: Any, on_progress: OnProgress | None = None) -> _T:
        """With `on_progress`, the function gets one more argument, which it calls with the share that is done.

        The latest share is passed on a few times a second. If `on_progress` raises, the job is ended.
        The function must be safe to run twice, since a job that gives way to others starts again.
        """
        deadline, memory = limits_for(arguments)
        job = Job(function, arguments, memory.maximum, reports_progress=on_progress is not None)
        show = on_progress or (lambda share: None)
        try:
            with self._seats.held(show, is_long=False) as seat:
                kind, value = self._run(job, deadline, show, seat)
        except _GaveWay:
            with self._seats.held(show, is_long=True) as seat:
                kind, value = self._run(job, deadline, show, seat)
        if kind is MessageKind.OUT_OF_MEMORY:
            raise _over(memory)
        if kind is MessageKind.ERROR:
            raise value
        return cast(_T, value)

    def _run(self, job: Job, deadline: limits.Limit, show: OnProgress, seat: Seat) -> tuple[MessageKind, Any]:
        worker, is_reusable = self._ready_worker(), False
        try:
            kind, value = worker.run(job, deadline, show, lambda: self._make_way(worker, seat))
            # A priority cannot be raised again.
            is_reusable = kind is not MessageKind.OUT_OF_MEMORY and not worker.has_low_priority
            return kind, value
        except (EOFError, OSError):
            # Native code aborts when the cap refuses it memory. A kill from outside comes with another signal.
            if worker.exit_code() == -signal.SIGABRT and sys.platform == "linux":
                return MessageKind.OUT_OF_MEMORY, None
            reason = "The process that ran this job stopped before it had an answer."
            raise Unfinished(reason, "What you typed is unchanged, so try again.") from None
        finally:
            self._release(worker, is_reusable)

    def _make_way(self, worker: "_Worker", seat: Seat) -> None:
        """A long job that runs alone keeps its priority, so that other programs do not use up its time."""
        if not seat.is_long and not worker.has_run_long():
            return
        if not self._seats.move_to_long(seat):
            raise _GaveWay
        with self._lock:
            if len(self._busy) > 1:
                worker.lower_priority()

    def _ready_worker(self) -> "_Worker":
        """Pass over the workers that died while they were idle, which may be all of them and the keeper too."""
        for _ in range(self._size + 2):
            with suppress(EOFError, OSError):
                worker = self._take()
                if worker.is_ready():
                    return worker
                self._release(worker, is_reusable=False)
        raise Unfinished("The server could not start a process for this job.", "Try again.")

    def _take(self) -> "_Worker":
        with self._lock:
            if self._is_stopped:
                raise Unfinished("The server is stopping.")
            if self._keeper is None or not self._keeper.is_alive:
                self._dismiss_keeper()
                self._keeper = Keeper(self._start_method)
            try:
                while not self._idle or len(self._idle) + len(self._busy) < self._size:
                    self._idle.insert(0, _Worker(self._keeper))
            except (EOFError, OSError):
                self._dismiss_keeper()
                raise
            # The worker that was used last has the warmest caches.
            worker = self._idle.pop()
            self._busy.add(worker)
            return worker

    def _release(self, worker: "_Worker", is_reusable: bool) -> None:
        with self._lock:
            self._busy.remove(worker)
            if is_reusable and worker.keeper is self._keeper and len(self._idle) < self._size:
                self._idle.append(worker)
            else:
                worker.close()

    def _dismiss_keeper(self) -> None:
        while self._idle:
            self._idle.pop().close()
        if self._keeper:
            self._keeper.stop()
        self._keeper = None


class _Worker:
    def __init__(self, keeper: Keeper) -> None:
        self.keeper = keeper
        self._pid, self._connection = keeper.start_worker()
        self.has_low_priority = False
        self._started = self._used_before = 0.0
        self._has_greeted = False
        self._is_working = False
        self._is_ended = False
        self._ending = threading.Lock()

    def is_ready(self) -> bool:
        """Waits for a new worker to warm up, so that this does not count against a job's time."""
        try:
            if not self._has_greeted:
                answer_challenge(self._connection, self.keeper.key)
                self._has_greeted = True
            # An idle worker sends nothing, so anything to read is the end of its connection.
            return not self._connection.poll()
        except (EOFError, OSError):
            return False

    def run(
        self, job: Job, deadline: limits.Limit, show: OnProgress, make_way: Callable[[], None]
    ) -> tuple[MessageKind, Any]:
        self._used_before = self._processor_seconds()
        self._is_working = True
        self._connection.send(job)
        self._started = shown = time.monotonic()
        share = 0.0
        while True:
            make_way()
            if self._connection.poll(PROGRESS_SECONDS):
                self._is_working = False
                kind, value = self._connection.recv()
                if kind is not MessageKind.PROGRESS:
                    return kind, value
                self._is_working, share = True, value
            now = time.monotonic()
            if now - self._started >= deadline.maximum:
                raise _over(deadline)
            if now - shown >= PROGRESS_SECONDS:
                show(share)
                shown = now

    def has_run_long(self) -> bool:
        if time.monotonic() - self._started < QUICK_SECONDS:
            return False
        return self._processor_seconds() - self._used_before >= QUICK_PROCESSOR_SECONDS

    def _processor_seconds(self) -> float:
        try:
            times = psutil.Process(self._pid).cpu_times()
        except psutil.NoSuchProcess:
            raise EOFError from None
        return float(times.user + times.system)

    def lower_priority(self) -> None:
        if sys.platform != "win32":
            self.has_low_priority = True
            # This is refused if the priority is lower already, or if the worker has just died.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._pid, LOW_PRIORITY)

    def exit_code(self) -> int | None:
        """It is None if the keeper is not there to tell it, or if the server ended the worker."""
        with self._ending, suppress(EOFError, OSError):
            if not self._is_ended:
                return self.keeper.exit_code_of(self._pid)
        return None

    def end(self) -> None:
        with self._ending:
            if self._is_ended:
                return
            self._is_ended = True
        try:
            self.keeper.end_worker(self._pid)
        except (EOFError, OSError):
            # With no keeper, an idle worker still exits when its connection closes, but a working one would not.
            if self._is_working:
                with suppress(OSError):
                    os.kill(self._pid, signal.SIGTERM)

    def close(self) -> None:
        self.end()
        self._connection.close()


def limits_for(arguments: tuple[Any, ...]) -> tuple[limits.Limit, limits.Limit]:
    """A job's time and memory, which grow in step with the text that it is given."""
    size = _characters(arguments)
    seconds = min(limits.JOB_TIME.maximum + size // CHARACTERS_A_SECOND, limits.LARGE_JOB_TIME.maximum)
    memory = limits.JOB_MEMORY.maximum + MEMORY_FACTOR * (size - size % limits.MB)
    return replace(limits.JOB_TIME, maximum=seconds), replace(limits.JOB_MEMORY, maximum=memory)


def _characters(argument: object) -> int:
    if isinstance(argument, tuple):
        return sum(map(_characters, argument))
    if isinstance(argument, bytes):
        # An uploaded file is often compressed.
        return min(UNPACKING_FACTOR * len(argument), limits.LOG_SIZE.maximum)
    return len(argument) if isinstance(argument, str) else 0


def _over(limit: limits.Limit) -> OverLimit:
    remedy = "The job was ended. Simplify the input, or use the command line, which has no such limit."
    return OverLimit(limit.breach, remedy)
