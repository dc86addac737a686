"""All that Strictlab knows of one vendor."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Ending, Reply
from strictlab.vendors.tables import Citation, Target

if TYPE_CHECKING:
    from strictlab.vendors.messages import Phrasebook

Events = list[dict[str, Json]]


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
    prompt: str
    output: Declaration | None = None
    tools: Sequence[dict[str, Json]] = ()
    """The array, in the API's own form."""
    must_call: str | None = None
    """The tool that is the whole point of the request, if one is."""


@dataclass(frozen=True)
class Api:
    """One endpoint, and how to ask it."""

    label: str
    url: str
    request: Callable[[Request], dict[str, Json]]
    targets: tuple[str, ...]
    tools: ToolForm


@dataclass(frozen=True)
class Stream:
    """How a body is sent in pieces."""

    is_event: Callable[[dict[str, Json]], bool]
    join: Callable[[Events], dict[str, Json]]
    """The body that one reply's events add up to."""
    starts: Callable[[Events], Iterable[int]]
    """The positions at which another reply starts, in a recording that holds several."""
    other_keys: str = "type"
    """One of these keys, or of the body's, marks an event that `is_event` need not know, such as a ping."""
    unwrap: Callable[[dict[str, Json]], dict[str, Json]] = lambda event: event
    """Takes off what an SDK or a host puts around an event, and leaves any other as it is."""


def opening_with(is_first: Callable[[dict[str, Json]], bool]) -> Callable[[Events], Iterable[int]]:
    """The `starts` of a stream that has an opening event."""
    return lambda events: [position for position, event in enumerate(events) if is_first(event)]


@dataclass(frozen=True)
class Format:
    """One kind of response body, whoever sends it."""

    label: str
    is_body: Callable[[dict[str, Json]], bool]
    keys: str
    """The top-level keys of a body, between spaces. Any other key could be a model's own."""
    read: Callable[[dict[str, Json]], list[Reply]]
    stream: Stream | None = None

    def is_event(self, event: dict[str, Json]) -> bool:
        return self.stream is not None and self.stream.is_event(event)


@dataclass(frozen=True)
class Envelope:
    """One line of a batch result."""

    is_line: Callable[[dict[str, Json]], bool]
    keys: str
    id_keys: tuple[str, ...]
    """Where the caller's own name for the request can be."""
    open: Callable[[dict[str, Json]], Json | Reply]
    """The body inside, in any format, or else the failure that the line reports."""


@dataclass(frozen=True)
class Spelling:
    """A way of writing schemas that is the vendor's own."""

    label: str
    is_used_by: Callable[[Json], bool]
    standardise: Callable[[Json], Json]


def phrasebook_of(package: str) -> "Callable[[], Phrasebook]":
    """Loads a package's messages.py on first use, so that a check does not wait for it."""
    return lambda: import_module(f"{package}.messages").PHRASEBOOK


@dataclass(frozen=True)
class Vendor:
    targets: tuple[Target, ...]
    """The first is the main one, which has the vendor's column unless the user picks another."""
    apis: tuple[Api, ...]
    """Newest first."""
    formats: tuple[Format, ...]
    endings: Mapping[str | None, Ending]
    """What each of its stop reasons means."""
    example: str
    """Python that makes a call and names its result `response`. asking/python.py fills in the braces."""
    envelopes: tuple[Envelope, ...] = ()
    failure_in: Callable[[dict[str, Json]], Reply | None] = lambda part: None
    """The failure that one of its hosts reports in a body or an event, other than by `error` or a stop reason."""
    spelling: Spelling | None = None
    phrasebook: "Callable[[], Phrasebook] | None" = None
    """Gives its error messages."""

    @property
    def name(self) -> str:
        return self.targets[0].vendor
