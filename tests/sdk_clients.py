"""The vendors' real SDK clients, on a transport that answers in the test itself."""

import json

import anthropic
import httpx2
import openai
from google import genai

_CLIENTS = {"openai": openai.OpenAI, "anthropic": anthropic.Anthropic, "gemini": genai.Client}
_ASYNC_CLIENTS = {"openai": openai.AsyncOpenAI, "anthropic": anthropic.AsyncAnthropic}
_NOWHERE = "http://127.0.0.1:9"


def client_of(vendor, answer, sent=None, *, is_async=False, address=_NOWHERE):
    """`answer` is a body, the text of a stream, a status with a body, or a list of these to give in turn.

    Each request's path and body is added to `sent`. Nothing leaves the process, whatever the address.
    """
    answers = iter(answer) if isinstance(answer, list) else None

    def respond(request):
        if sent is not None:
            sent.append((request.url.path, json.loads(request.content)))
        given = next(answers) if answers else answer
        if isinstance(given, str):
            return httpx2.Response(200, text=given, headers={"content-type": "text/event-stream"})
        status, body = given if isinstance(given, tuple) else (200, given)
        return httpx2.Response(status, content=json.dumps(body), headers={"content-type": "application/json"})

    transport = httpx2.MockTransport(respond)
    http, async_http = httpx2.Client(transport=transport), httpx2.AsyncClient(transport=transport)
    if vendor == "gemini":
        options = {"base_url": address, "httpx_client": http, "httpx_async_client": async_http}
        return _CLIENTS[vendor](api_key="none", vertexai=False, http_options=options)
    kind, own_http = (_ASYNC_CLIENTS[vendor], async_http) if is_async else (_CLIENTS[vendor], http)
    return kind(
        api_key="none", base_url=f"{address}/v1" if vendor == "openai" else address, http_client=own_http, max_retries=0
    )
