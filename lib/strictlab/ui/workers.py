"""Run the work on visitors' input in the server's workers, and remember each visitor's latest results."""

import threading
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Any, TypeVar, TypeVarTuple, cast

import streamlit as st

from strictlab.errors import CannotAdapt, InputError, StrictlabError
from strictlab.ui.session import session
from strictlab.workers.pool import OverLimit, Pool, Unfinished

REMEMBERED_RESULTS = 8
_Arguments = TypeVarTuple("_Arguments")
_T = TypeVar("_T")
_POOL = Pool()
execute = _POOL.execute


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=_POOL.start, daemon=True).start()
    try:
        yield
    finally:
        _POOL.stop()


def remembered(key: Hashable, compute: Callable[[], _T]) -> _T:
    """Results are kept per visitor, never shared. A visitor runs one job at a time, however fast they type."""
    with session().job_lock:
        result = _result(key, compute)
    if isinstance(result, StrictlabError):
        raise result.with_traceback(None)
    return cast(_T, result)


def _result(key: Hashable, compute: Callable[[], object]) -> object:
    results, overruns = session().job_results, session().job_overruns
    if key in overruns:
        raise overruns[key].with_traceback(None)
    if key not in results:
        try:
            results[key] = compute()
        except OverLimit as error:
            overruns[key] = error
            _keep_latest(overruns)
            raise
        except Unfinished:
            raise
        except (InputError, CannotAdapt) as error:
            results[key] = error.with_traceback(None)
        overruns.clear()
        _keep_latest(results)
    results.move_to_end(key)
    return results[key]


def _keep_latest(entries: dict[Hashable, Any]) -> None:
    for key in list(entries)[:-REMEMBERED_RESULTS]:
        del entries[key]


def run(job: Callable[[*_Arguments], _T], *arguments: *_Arguments) -> _T:
    return remembered((job, arguments), lambda: execute(job, *arguments))


def run_with_progress(job: Callable[..., _T], *arguments: Any) -> _T:
    """The job's last argument is a function that it calls with the share that is done."""
    slot = st.empty()

    def show_progress(done: float) -> None:
        slot.progress(min(done, 1.0), f"Running the gates: {done:.0%}")

    try:
        return remembered((job, arguments), lambda: execute(job, *arguments, on_progress=show_progress))
    finally:
        slot.empty()
