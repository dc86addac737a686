"""Add up Chat Completions chunks to a body. Hosts that copy the format keep to it loosely."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from strictlab.jsondata.syntax import value_end
from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Reply, Status, listed, text_of
from strictlab.vendors.vendor import Events, Stream


def content_parts(message: dict[str, Json]) -> list[dict[str, Json]]:
    """The content of a message or a delta, which is text or a list of parts."""
    content = message.get("content") or []
    parts = content if isinstance(content, list) else [content]
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]


@dataclass
class _Call:
    id: str | None
    kind: str
    name: str = ""
    arguments: str = ""

    def gives_way_to(self, call_id: str | None, name: str, arguments: str) -> bool:
        """Some hosts give every call one index, and others repeat the name in every piece of one call."""
        if not name or not self.name:
            return False
        if call_id and self.id and call_id != self.id:
            return True
        starts_over = name != self.name or arguments.lstrip().startswith("{")
        return starts_over and value_end(self.arguments.lstrip(), 0) is not None


@dataclass
class _Choice:
    content: list[Json] = field(default_factory=list)
    refusal: str = ""
    calls: list[_Call] = field(default_factory=list)
    latest: dict[tuple[int | None, str | None], _Call] = field(default_factory=dict)
    """The last call to have had each index, each id, and each pair of them."""
    ending: dict[str, Json] = field(default_factory=dict)

    def add(self, piece: dict[str, Json]) -> None:
        delta = piece.get("delta") or {}
        self.content += content_parts(delta)
        self.refusal += delta.get("refusal") or ""
        for call in listed(delta, "tool_calls") or [{"function": delta.get("function_call")}]:
            self._add_to_call(call)
        for key in ("finish_reason", "native_finish_reason", "error"):
            if piece.get(key) and not self._has_failed(key):
                self.ending[key] = piece[key]

    def _has_failed(self, key: str) -> bool:
        """A later "stop" must not cover up a cut-off."""
        return key in self.ending and Reply(stop_reason=str(self.ending[key])).status is not Status.OK

    def _add_to_call(self, piece: dict[str, Json]) -> None:
        kind = "custom" if any((piece.get("custom") or {}).values()) else "function"
        fields, index, call_id = piece.get(kind) or {}, piece.get("index"), piece.get("id") or None
        name, arguments = fields.get("name") or "", text_of(fields.get("arguments", fields.get("input")))
        if not (name or arguments or call_id):
            return
        call = self._continued_by(index, call_id, is_named=bool(name))
        if call is None or call.gives_way_to(call_id, name, arguments):
            call = _Call(call_id, kind)
            self.calls.append(call)
        if name != call.name:
            call.name += name
        call.arguments += arguments
        self.latest |= dict.fromkeys([(index, call_id), (index, None), (None, call_id), (None, None)], call)

    def _continued_by(self, index: int | None, call_id: str | None, *, is_named: bool) -> _Call | None:
        known = self.latest.get((index, call_id)) or self.latest.get((index, None))
        if known is None and not is_named:
            # A piece with no name belongs to an earlier call, even under a new index.
            return self.latest.get((None, call_id))
        return known

    def whole(self) -> dict[str, Json]:
        calls = [
            {"id": call.id, call.kind: {"name": call.name, "arguments": call.arguments, "input": call.arguments}}
            for call in self.calls
        ]
        return {**self.ending, "message": {"content": self.content, "refusal": self.refusal, "tool_calls": calls}}


def _is_chunk(event: dict[str, Json]) -> bool:
    if event.get("object") == "chat.completion.chunk":
        return True
    choices = event.get("choices")
    if not isinstance(choices, list):
        return False
    if not choices:
        # A chunk that holds only the usage, or what a filter made of the prompt.
        return "created" in event
    return any(isinstance(choice, dict) and isinstance(choice.get("delta"), dict) for choice in choices)


def _join(events: Events) -> dict[str, Json]:
    body: dict[str, Json] = {}
    choices: dict[int, _Choice] = {}
    for event in events:
        # Azure opens with a chunk whose id and model are empty.
        body |= {key: body.get(key) or event.get(key) for key in ("id", "model")}
        for piece in listed(event, "choices"):
            choices.setdefault(piece.get("index") or 0, _Choice()).add(piece)
    return {**body, "choices": [choice.whole() for choice in choices.values()]}


def _starts(events: Events) -> Iterator[int]:
    """Some hosts change the id on every chunk and some repeat the role, so neither alone starts a reply."""
    last_id, is_id_steady, had_role, finished = None, False, False, set[int]()
    for position, event in enumerate(events):
        if not event.get("choices"):
            continue
        piece, event_id = event["choices"][0], event.get("id") or None
        index, delta = piece.get("index") or 0, piece.get("delta") or {}
        says_something = any(delta.get(key) for key in ("content", "refusal", "tool_calls"))
        opens = bool(delta.get("role")) and (says_something or not (piece.get("finish_reason") or event.get("usage")))
        is_same_id = event_id is not None and event_id == last_id
        follows_a_finish = index in finished and (opens or says_something)
        follows_a_cut = opens and index == 0 and event_id and last_id and (is_id_steady or not had_role)
        if not is_same_id and (follows_a_finish or follows_a_cut):
            finished.clear()
            yield position
        if piece.get("finish_reason"):
            finished.add(index)
        last_id, is_id_steady, had_role = event_id or last_id, is_same_id, bool(delta.get("role"))


def _unwrap(event: dict[str, Json]) -> dict[str, Json]:
    """The SDK's stream helper gives each chunk inside an event of its own."""
    return event["chunk"] if event.get("type") == "chunk" and "chunk" in event else event


CHAT = Stream(_is_chunk, _join, _starts, unwrap=_unwrap)
