"""The request that carries an adapted schema, or a set of tools."""

from collections.abc import Sequence
from dataclasses import replace

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.jsondata.values import Json
from strictlab.toolsets.adapting import Toolset
from strictlab.toolsets.naming import name_for
from strictlab.vendors import api_for
from strictlab.vendors.requests import Api, Declaration, Request


def request_body(
    wire: Adaptation | Toolset,
    prompt: str,
    *,
    name: str = "output",
    description: str | None = None,
    api: str | None = None,
    model: str | None = None,
    system: str | None = None,
    history: Sequence[Json] = (),
) -> dict[str, Json]:
    """The JSON body for one of the target's APIs, by default its newest. `history` holds the messages so far."""
    if not all(isinstance(each, str | None) for each in (model, system)) or isinstance(history, str | dict):
        raise InputError("A model and a system prompt must be text, and a history a list of messages.")
    chosen, request = request_for(wire, name, description, api)
    messages = [*history, {"role": "user", "content": prompt}] if history else prompt
    return chosen.request(replace(request, messages=messages, model=model, system=system))


def request_for(wire: Adaptation | Toolset, name: str, description: str | None, api: str | None) -> tuple[Api, Request]:
    """All of a request but its model and its messages."""
    if not isinstance(name, str) or not isinstance(description, str | None):
        raise InputError("A name and a description must be text.")
    if isinstance(wire, Toolset):
        if api not in (None, wire.api) or description or name != "output":
            raise InputError("A set of tools has its own names, descriptions and API.", "Give api to adapt_tools.")
        return api_for(wire.target, wire.api), Request(wire.target, (), tools=wire.tools)
    if description and not wire.tool:
        remedy = "Adapt with tool=True, give ask a Contract with a tool's name, or put the description in the schema."
        raise InputError("Only a tool has a description of its own.", remedy)
    chosen = api_for(wire.target, api)
    declaration = Declaration(wire.target, name_for(wire.target, name), description, wire.schema)
    if not wire.tool:
        return chosen, Request(wire.target, (), declaration)
    tools = chosen.tools.array([chosen.tools.entry(declaration)])
    return chosen, Request(wire.target, (), tools=tools, must_call=declaration.name)
