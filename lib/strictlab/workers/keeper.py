"""The process that starts and ends the workers, and the server's handle on it.

A worker that is busy in native code cannot notice that the server has gone. The keeper runs no jobs, so it always can:
when its input closes, for whatever reason, it ends every worker and exits.

It is a program of its own because a child of `multiprocessing` runs its parent's `__main__` again, and Streamlit puts
a page's script there.
"""

import multiprocessing
import os
import pickle
import secrets
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Client, Listener
from multiprocessing.process import BaseProcess
from typing import IO, Any, cast

from strictlab.workers.warm import warm_up
from strictlab.workers.worker import serve

# Forked workers start at once and share memory, but forking is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_SETTINGS = {
    # Each BLAS thread reserves memory that would count against a job's cap.
    "OPENBLAS_NUM_THREADS": "1",
    # Native code that runs out of memory can hang while it builds a backtrace.
    "RUST_BACKTRACE": "0",
}


class Keeper:
    """Its methods raise EOFError or OSError if the process has gone."""

    def __init__(self, start_method: str) -> None:
        environment = os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, start_method],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # These keep Ctrl-C away from it, on POSIX and on Windows. The server decides when it stops.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._lock = threading.RLock()
        self.key = secrets.token_bytes()
        self._address = ""

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def start_worker(self) -> tuple[int, Any]:
        """Returns the new worker's process id, and a connection to it."""
        with self._lock:
            self._address = self._address or self._ask("listen", self.key)
            # Connecting first means that the keeper never waits for a server that has gone.
            connection = Client(self._address)
            return self._ask("start", None), connection

    def end_worker(self, pid: int) -> None:
        """Does not wait, since a worker with a low priority can be slow to die, and no job could start meanwhile."""
        self._ask("end", pid)

    def exit_code_of(self, pid: int) -> int:
        """For a worker whose connection has closed."""
        return int(self._ask("wait", pid))

    def stop(self) -> None:
        with self._lock:
            if self._process.stdin and not self._process.stdin.closed:
                self._process.communicate()

    def _ask(self, request: str, argument: object) -> Any:
        requests, replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        with self._lock:
            if requests.closed:
                raise EOFError
            _send(requests, (request, argument))
            return pickle.load(replies)


def _send(stream: IO[bytes], message: object) -> None:
    """Unbuffered, so that closing a broken pipe has nothing left to fail on."""
    os.write(stream.fileno(), pickle.dumps(message))


def _keep(start_method: str) -> None:
    requests, replies = _take_standard_streams()
    if start_method == "fork" and sys.platform != "win32":
        warm_up()
        # While a worker held this open, the server could not tell that the keeper had gone.
        os.register_at_fork(after_in_child=replies.close)
    context: Any = multiprocessing.get_context(start_method)
    workers: dict[int, BaseProcess] = {}
    with suppress(EOFError, BrokenPipeError), Listener() as listener:
        _, key = pickle.load(requests)
        _send(replies, listener.address)
        try:
            while True:
                request, pid = pickle.load(requests)
                if request == "start":
                    with listener.accept() as connection:
                        worker = context.Process(target=serve, args=(connection, key))
                        worker.start()
                    workers[worker.pid] = worker
                    _send(replies, worker.pid)
                elif request == "wait":
                    _send(replies, _end(workers[pid]))
                else:
                    # `multiprocessing` collects what is left of it at the next start.
                    workers.pop(pid).kill()
                    _send(replies, None)
        finally:
            for worker in workers.values():
                _end(worker)


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Move the server's pipes to where no worker reads from them and no stray `print` writes to them."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    return streams


def _end(worker: BaseProcess) -> int | None:
    worker.kill()
    worker.join()
    return worker.exitcode


if __name__ == "__main__":
    _keep(sys.argv[1])
