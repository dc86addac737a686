"""The worker's side of a job."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from strictlab import limits
from strictlab.errors import InputError, StrictlabError


def run_capped(job: Callable[..., Any], arguments: tuple[Any, ...], memory: int) -> Any:
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory if ceiling < 0 else min(memory, ceiling), ceiling))
    try:
        return job(*arguments)
    except (StrictlabError, MemoryError):
        raise
    except RecursionError:
        raise InputError(limits.NESTING.breach) from None
    except Exception as error:
        logging.exception("A job failed")
        reason = f"Strictlab failed on this input ({type(error).__name__}), which is a fault in Strictlab."
        raise InputError(reason, "What you typed is unchanged.") from None


def reporting(job: Callable[..., Any], arguments: tuple[Any, ...], connection: Any) -> Any:
    with connection:
        return job(*arguments, connection.send)
