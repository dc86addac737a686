"""Ask a model through the caller's own client, and give back a value that has passed the gates."""

import asyncio
import inspect
from collections.abc import Sequence
from typing import Any, overload

from strictlab.asking.conversation import Conversation
from strictlab.errors import InputError
from strictlab.gates.recovery import Extraction, Parsed

Messages = str | Sequence[Any]


@overload
def ask(client: Any, schema: type[Parsed], *, model: str, messages: Messages, **options: Any) -> Extraction[Parsed]: ...
@overload
def ask(client: Any, schema: Any, *, model: str, messages: Messages, **options: Any) -> Extraction[Any]: ...
def ask(client: Any, schema: Any, *, model: str, messages: Messages, **options: Any) -> Extraction[Any]:
    """`schema` is a schema, a Python type, a list of tools or a Contract.

    Strictlab's own options are max_attempts (3 by default), log, log_also, system, input, facts, principal, repair,
    target, api, keep_shape, name and description. Any other goes to the SDK.
    """
    talk = Conversation(client, schema, model=model, messages=messages, **options)
    while talk.recovery.goes_on:
        with talk.attempt() as arguments:
            response = talk.method(**arguments)
            if inspect.iscoroutine(response):
                response.close()
                raise InputError("This client is asynchronous.", "Use await ask_async(...).")
            talk.hear(response)
    return talk.recovery.result()


@overload
async def ask_async(
    client: Any, schema: type[Parsed], *, model: str, messages: Messages, **options: Any
) -> Extraction[Parsed]: ...
@overload
async def ask_async(client: Any, schema: Any, *, model: str, messages: Messages, **options: Any) -> Extraction[Any]: ...
async def ask_async(client: Any, schema: Any, *, model: str, messages: Messages, **options: Any) -> Extraction[Any]:
    """As `ask`. A client that is not asynchronous is called in a thread."""
    client = getattr(client, "aio", client)
    talk = Conversation(client, schema, model=model, messages=messages, **options)
    is_async = inspect.iscoroutinefunction(inspect.unwrap(talk.method))
    while talk.recovery.goes_on:
        with talk.attempt() as arguments:
            response = talk.method(**arguments) if is_async else await asyncio.to_thread(talk.method, **arguments)
            if inspect.isawaitable(response):
                response = await response
            talk.hear([event async for event in response] if hasattr(response, "__aiter__") else response)
    return talk.recovery.result()
