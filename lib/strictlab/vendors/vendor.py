"""All that Strictlab knows of one vendor."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Ending, Reply
from strictlab.vendors.requests import Api, Sdk
from strictlab.vendors.tables import Target

if TYPE_CHECKING:
    from strictlab.vendors.messages import Phrasebook

Events = list[dict[str, Json]]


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
    sdk: Sdk
    envelopes: tuple[Envelope, ...] = ()
    failure_in: Callable[[dict[str, Json]], Reply | None] = lambda part: None
    """The failure that one of its hosts reports in a body or an event, other than by `error` or a stop reason."""
    spelling: Spelling | None = None
    phrasebook: "Callable[[], Phrasebook] | None" = None
    """Gives its error messages."""

    @property
    def name(self) -> str:
        return self.targets[0].vendor
