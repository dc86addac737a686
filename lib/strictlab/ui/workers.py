"""Run the work on visitors' input in warm processes, each job with a deadline and a memory cap."""

import multiprocessing
import sys
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st
from pebble import ProcessExpired, ProcessPool

from strictlab import limits
from strictlab.errors import CannotAdapt, InputError, StrictlabError
from strictlab.views import sandbox

WORKERS = 4
REMEMBERED_RESULTS = 8
CHARACTERS_A_SECOND = 100_000
MEMORY_FACTOR = 12
_P = ParamSpec("_P")
_T = TypeVar("_T")
_STARTING = threading.Lock()


@cache
def _pool() -> ProcessPool:
    # Forking the server itself would copy its threads' locks, and every visitor's input.
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(["strictlab.views.warm"])
    return ProcessPool(WORKERS, context=cast(Any, context))


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=execute, args=[int], daemon=True).start()
    yield
    _pool().stop()  # type: ignore[no-untyped-call]
    _pool.cache_clear()


def _schedule(job: Callable[..., Any], arguments: tuple[Any, ...], seconds: int, memory: int) -> Any:
    with _STARTING:
        if not _pool().active:
            # A pool whose worker was killed from outside at the wrong moment takes no more jobs.
            _pool.cache_clear()
        return _pool().schedule(sandbox.run_capped, [job, arguments, memory], timeout=seconds)


def _characters(argument: object) -> int:
    if isinstance(argument, tuple):
        return sum(map(_characters, argument))
    return len(argument) if isinstance(argument, str) else 0


def execute(job: Callable[..., _T], *arguments: Any, while_waiting: Callable[[], None] | None = None) -> _T:
    """Raises InputError when a limit ends the job. The limits grow in step with the text that it is given."""
    size = _characters(arguments)
    seconds = min(limits.JOB_TIME.maximum + size // CHARACTERS_A_SECOND, limits.LARGE_JOB_TIME.maximum)
    deadline = replace(limits.JOB_TIME, maximum=seconds)
    memory = replace(limits.JOB_MEMORY, maximum=limits.JOB_MEMORY.maximum + MEMORY_FACTOR * (size - size % limits.MB))
    future = _schedule(job, arguments, deadline.maximum, memory.maximum)
    remedy = "The job was ended. Simplify the input, or use the command line, which has no such limit."
    try:
        while while_waiting and not wait([future], timeout=0.2).done:
            while_waiting()
        return cast(_T, future.result())
    except TimeoutError:
        raise InputError(deadline.breach, remedy) from None
    except (ProcessExpired, MemoryError):
        raise InputError(memory.breach, remedy) from None
    except BrokenProcessPool:
        raise StrictlabError("The server's workers are restarting.", "Try again.") from None
    finally:
        future.cancel()


def remembered(key: Hashable, compute: Callable[[], _T]) -> _T:
    """Results are kept per visitor, never shared. A visitor runs one job at a time, however fast they type."""
    with st.session_state.setdefault("job_lock", threading.Lock()):
        # Reading the session state ends a script run that a newer one has replaced.
        results: OrderedDict[Hashable, Any] = st.session_state.setdefault("job_results", OrderedDict())
        if key not in results:
            try:
                results[key] = compute()
            except (InputError, CannotAdapt) as error:
                results[key] = error.with_traceback(None)
            while len(results) > REMEMBERED_RESULTS:
                results.popitem(last=False)
        results.move_to_end(key)
        result = results[key]
    if isinstance(result, StrictlabError):
        raise result.with_traceback(None)
    return cast(_T, result)


def run(job: Callable[_P, _T], *arguments: _P.args, **_: _P.kwargs) -> _T:
    return remembered((job, arguments), lambda: execute(job, *arguments))


def run_with_progress(job: Callable[..., _T], *arguments: Any) -> _T:
    """The job's last argument is a function that it calls with the share that is done."""
    slot = st.empty()

    def compute() -> _T:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        done = 0.0

        def show_progress() -> None:
            nonlocal done
            while receiver.poll():
                done = receiver.recv()
            slot.progress(min(done, 1.0), f"Running the gates: {done:.0%}")

        with receiver, sender:
            return cast(_T, execute(sandbox.reporting, job, arguments, sender, while_waiting=show_progress))

    try:
        return remembered((job, arguments), compute)
    finally:
        slot.empty()
