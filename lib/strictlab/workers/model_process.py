"""The process that holds a real model. It ends when the server does, since its input is then closed."""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from strictlab.decoding.real import RealModel
from strictlab.workers.worker import MessageKind, for_the_visitor

_NICENESS = 10


class _Cancelled(Exception):
    pass


def serve(name: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    # A library that prints must not write into the replies.
    os.dup2(2, 1)

    def send(kind: MessageKind, value: Any) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    def on_token() -> None:
        send(MessageKind.PROGRESS, None)
        if not pickle.load(sys.stdin.buffer):
            raise _Cancelled

    try:
        model = RealModel(name)
    except Exception as error:
        send(MessageKind.ERROR, for_the_visitor(error))
        return
    send(MessageKind.RESULT, None)
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            send(MessageKind.RESULT, function(model, *arguments, on_token))
        except _Cancelled:
            send(MessageKind.RESULT, None)
        except Exception as error:
            send(MessageKind.ERROR, for_the_visitor(error))


if __name__ == "__main__":
    # The pages come first: the model gets half of the cores, and gives way on those.
    os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 2) // 2, 1)))
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        serve(sys.argv[1])
