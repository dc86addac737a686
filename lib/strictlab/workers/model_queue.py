"""A queue for the server's one real model, which runs in a process of its own and never holds up a worker."""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from strictlab import limits
from strictlab.errors import InputError, StrictlabError
from strictlab.workers.worker import MessageKind

MODEL_VARIABLE = "STRICTLAB_MODEL"


@dataclass(eq=False)
class Ticket:
    """The function gets the model, the arguments, and a function to call before each token."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    tokens: int = 0
    result: Any = None
    error: StrictlabError | None = None
    is_cancelled: bool = False
    done: threading.Event = field(default_factory=threading.Event)


class ModelQueue:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_loaded = False
        self._tickets = deque[Ticket]()
        self._changed = threading.Condition()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def start(self) -> None:
        """Returns once the model is loaded, and raises InputError if it cannot be."""
        self._load()
        threading.Thread(target=self._serve, daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()
        self._end_process()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Ticket:
        with self._changed:
            if sum(not each.is_cancelled for each in self._tickets) >= limits.REAL_QUEUE.maximum:
                raise InputError(limits.REAL_QUEUE.breach, "Try again in a minute.")
            self._tickets.append(Ticket(function, arguments))
            self._changed.notify()
            return self._tickets[-1]

    def ahead_of(self, ticket: Ticket) -> int:
        with self._changed:
            live = [each for each in self._tickets if not each.is_cancelled]
        return live.index(ticket) if ticket in live else 0

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tickets or self._is_stopped)
                if self._is_stopped:
                    return
                ticket = self._tickets[0]
            try:
                if not ticket.is_cancelled:
                    ticket.result = self._run(ticket)
            except StrictlabError as error:
                ticket.error = error
            with self._changed:
                self._tickets.popleft()
            ticket.done.set()

    def _run(self, ticket: Ticket) -> Any:
        if not self.is_loaded or (self._process and self._process.poll() is not None):
            self._load()
        kind, value = self._exchange((ticket.function, ticket.arguments))
        while kind is MessageKind.PROGRESS:
            ticket.tokens += 1
            kind, value = self._exchange(not ticket.is_cancelled)
        if kind is MessageKind.ERROR:
            raise value
        return value

    def _load(self) -> None:
        self._end_process()
        command = [sys.executable, "-m", "strictlab.workers.model_process", self.name]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # The first time includes a download, so it has no deadline.
        kind, value = self._exchange(None)
        if kind is MessageKind.ERROR:
            self._end_process()
            raise value
        self.is_loaded = True

    def _exchange(self, said: object) -> tuple[MessageKind, Any]:
        """None says nothing, and only waits."""
        process = self._process
        assert process
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(limits.REAL_SILENCE.maximum, process.kill)
        try:
            if said is not None:
                watchdog.start()
                pickle.dump(said, process.stdin)
                process.stdin.flush()
            answer: tuple[MessageKind, Any] = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._end_process()
            raise InputError("The model's process stopped before it had an answer.", "Ask again.") from None
        finally:
            watchdog.cancel()
        return answer

    def _end_process(self) -> None:
        self.is_loaded = False
        if self._process:
            self._process.kill()
            self._process.wait()


_QUEUES: dict[str, ModelQueue] = {}
_STARTING = threading.Lock()


def model_queue() -> ModelQueue | None:
    """The queue for the model that the environment names, started on first use."""
    name = os.environ.get(MODEL_VARIABLE)
    if not name:
        return None
    with _STARTING:
        if name not in _QUEUES:
            queue = ModelQueue(name)
            queue.start()
            _QUEUES[name] = queue
    return _QUEUES[name]
