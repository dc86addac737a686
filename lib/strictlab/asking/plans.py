"""What to send for a contract. It is worked out once, since a program asks for the same few again and again."""

from functools import lru_cache
from typing import Any, NamedTuple

from strictlab.adapting.adaptation import Adaptation, adapt
from strictlab.asking.requests import request_for
from strictlab.errors import CannotAdapt, InputError
from strictlab.gates.contract import Contract
from strictlab.gates.tool_contract import ToolListContract
from strictlab.jsondata import syntax
from strictlab.jsondata.values import plain, to_json
from strictlab.toolsets.adapting import Toolset, adapt_tools
from strictlab.vendors.requests import Api, Request

_KEPT = 128


class Plan(NamedTuple):
    api: Api
    request: Request
    wire: Adaptation | Toolset


class Wishes(NamedTuple):
    """How the caller wants the schema sent."""

    target: str
    api: str | None
    keep_shape: bool
    name: str | None
    description: str | None


def contract_of(given: Any) -> Contract:
    if isinstance(given, Contract):
        return given
    if isinstance(given, Adaptation):
        raise InputError("ask adapts the schema itself.", "Give it the original schema, or a Contract.")
    try:
        return _contract_in(to_json(given)) if isinstance(given, dict) else _contract_for(given)
    except InputError:
        raise
    except (TypeError, ValueError):
        # What cannot be a key is not kept. Whatever is wrong with it is for Contract to say.
        return Contract(given)


@lru_cache(_KEPT)
def _contract_in(text: str) -> Contract:
    return Contract(plain(syntax.parse(text)))


@lru_cache(_KEPT)
def _contract_for(given: Any) -> Contract:
    return Contract(given)


@lru_cache(_KEPT)
def plan_for(contract: Contract, wishes: Wishes) -> Plan:
    if isinstance(contract, ToolListContract) and not isinstance(contract.tool, str):
        toolset = contract.own_set or _whole_set(contract, wishes)
        return Plan(*request_for(toolset, wishes.name or "output", wishes.description, None), toolset)
    document, description = (contract.text_contract() or contract).document, wishes.description
    if isinstance(contract, ToolListContract) and contract.text_tool:
        description = description or contract.text_tool.words.get("description")
    wire = adapt(document, wishes.target, bool(contract.tool), wishes.keep_shape)
    own_name = contract.tool if isinstance(contract.tool, str) else document.root.keywords.get("title")
    return Plan(*request_for(wire, wishes.name or own_name or "output", description, wishes.api), wire)


def _whole_set(contract: ToolListContract, wishes: Wishes) -> Toolset:
    toolset = adapt_tools(contract.subjects, wishes.target, api=wishes.api, keep_shape=wishes.keep_shape)
    if toolset.left_out:
        name, reason = next(iter(toolset.left_out.items()))
        remedy = "To go on without it, give ask what adapt_tools gives."
        raise CannotAdapt(f"The tool {name} cannot be sent. {reason}", remedy)
    return toolset
