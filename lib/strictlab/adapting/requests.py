"""The request that carries an adapted schema."""

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.jsondata.values import Json
from strictlab.vendors import api_for, target_named
from strictlab.vendors.vendor import Request


def request_body(
    wire: Adaptation, prompt: str, *, name: str = "output", description: str | None = None, api: str | None = None
) -> dict[str, Json]:
    """The JSON body for one of the target's APIs, by default its newest. Change the model to suit."""
    if not isinstance(name, str) or not isinstance(description, str | None):
        raise InputError("A name and a description must be text.")
    if description and not wire.tool:
        remedy = "Adapt with tool=True, or put the description in the schema."
        raise InputError("Only a tool has a description of its own.", remedy)
    request = Request(wire.target, prompt, wire.schema, wire.tool, name_for(wire.target, name), description)
    return api_for(wire.target, api).request(request)


def name_for(target: str, name: str) -> str:
    """The name with underscores where the target's rule objects, and cut to the length that it allows."""
    rule, cleaned = target_named(target).tool_name, ""
    for character in name:
        spellings = [character, "_"] if cleaned else [character, f"_{character}", "_"]
        allowed = [each for each in spellings if rule.allows(cleaned + each)]
        if not allowed:
            break
        cleaned += allowed[0]
    return cleaned or "output"
