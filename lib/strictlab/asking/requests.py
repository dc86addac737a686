"""The request that carries an adapted schema, or a set of tools."""

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.jsondata.values import Json
from strictlab.toolsets.adapting import Toolset
from strictlab.toolsets.naming import name_for
from strictlab.vendors import api_for
from strictlab.vendors.vendor import Declaration, Request


def request_body(
    wire: Adaptation | Toolset,
    prompt: str,
    *,
    name: str = "output",
    description: str | None = None,
    api: str | None = None,
) -> dict[str, Json]:
    """The JSON body for one of the target's APIs, by default its newest. Change the model to suit."""
    if not isinstance(name, str) or not isinstance(description, str | None):
        raise InputError("A name and a description must be text.")
    if isinstance(wire, Toolset):
        if api not in (None, wire.api) or description or name != "output":
            raise InputError("A set of tools has its own names, descriptions and API.", "Give api to adapt_tools.")
        return api_for(wire.target, wire.api).request(Request(wire.target, prompt, tools=wire.tools))
    if description and not wire.tool:
        remedy = "Adapt with tool=True, or put the description in the schema."
        raise InputError("Only a tool has a description of its own.", remedy)
    chosen = api_for(wire.target, api)
    declaration = Declaration(wire.target, name_for(wire.target, name), description, wire.schema)
    if not wire.tool:
        return chosen.request(Request(wire.target, prompt, declaration))
    tools = chosen.tools.array([chosen.tools.entry(declaration)])
    return chosen.request(Request(wire.target, prompt, tools=tools, must_call=declaration.name))
