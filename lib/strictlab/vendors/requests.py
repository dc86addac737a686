"""How a vendor is asked: the types that its requests and its SDK are described with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from strictlab.errors import InputError
from strictlab.jsondata.values import Json
from strictlab.vendors.tables import Citation


@dataclass(frozen=True)
class Declaration:
    """A tool or an output format, as it is to be sent."""

    target: str
    name: str
    description: str | None
    schema: Json
    is_strict: bool = True

    @property
    def heading(self) -> dict[str, Json]:
        """The fields that name and describe it, which every vendor spells alike."""
        return {"name": self.name, "description": self.description} if self.description else {"name": self.name}


@dataclass(frozen=True)
class ToolForm:
    """How an API writes its tools."""

    entry: Callable[[Declaration], dict[str, Json]]
    is_entry: Callable[[dict[str, Json]], bool]
    """Whether an entry of a list is written in this form."""
    array: Callable[[list[dict[str, Json]]], list[dict[str, Json]]] = list
    """From the entries, what goes under `tools`."""
    has_namespaces: bool = False
    tries_strict: Citation | None = None
    """The evidence that it tries strict mode for a tool with no flag, if it does."""


@dataclass(frozen=True)
class Request:
    """What a request body must carry: an output format, or else tools."""

    target: str
    messages: str | Sequence[Json]
    """A prompt, or a conversation. A message has a role and a content, or is in the API's own form."""
    output: Declaration | None = None
    tools: Sequence[dict[str, Json]] = ()
    """The array, in the API's own form."""
    must_call: str | None = None
    """The tool that is the whole point of the request, if one is."""
    model: str | None = None
    system: str | None = None

    @property
    def turns(self) -> list[Json]:
        return [{"role": "user", "content": self.messages}] if isinstance(self.messages, str) else list(self.messages)

    def apart(self) -> tuple[list[Json], list[Json]]:
        """The system prompts, and the other messages, for an API that has no role for the first."""
        prompts: list[Json] = [self.system] if self.system else []
        others = []
        for turn in self.turns:
            if isinstance(turn, dict) and turn.get("role") in ("system", "developer"):
                prompts.append(turn.get("content"))
            else:
                others.append(turn)
        return prompts, others


Options = dict[str, Any]


def with_options(body: Options, options: Options) -> Options:
    """The caller's options join ours, and may replace any of ours but the schema."""
    merged = body | options
    for key in body.keys() & options.keys():
        ours, theirs = body[key], options[key]
        if key == "tools":
            merged[key] = [*ours, *theirs]
        elif key in ("text", "output_config", "generation_config") and isinstance(theirs, dict):
            merged[key] = with_options(ours, theirs)
        elif key not in ("max_tokens", "tool_choice", "parallel_tool_calls", "tool_config"):
            raise InputError(f"The option {key} is set already, from the schema or the messages.", "Leave it out.")
    return merged


@dataclass(frozen=True)
class Api:
    """One endpoint, and how to ask it."""

    label: str
    url: str
    request: Callable[[Request], dict[str, Json]]
    targets: tuple[str, ...]
    tools: ToolForm
    method: str
    """Where the vendor's SDK has it, from the client on."""
    arguments: Callable[[Options, Options], Options] = with_options
    """What that method takes, from a body and the caller's options."""


@dataclass(frozen=True)
class Sdk:
    """The vendor's Python package, which Strictlab never imports."""

    sign: str
    """An attribute that only its clients have."""
    imports: str
    client: str
    """Python that imports it, and that makes a client."""
    models: Mapping[str, str]
    """An example for each target."""
    target_for: Callable[[Any, str], str]
    """From a client and a model's name."""
    api_for: Callable[[Any, Sequence[Json], Options], str | None] = lambda client, messages, options: None
    """From a client, messages and options. None is the newest."""
