"""Add up Gemini's stream events to a body."""

from collections.abc import Iterator
from itertools import pairwise

from strictlab.jsondata.values import Json
from strictlab.vendors.gemini.fields import field, is_content
from strictlab.vendors.replies import listed
from strictlab.vendors.vendor import Events, Stream, opening_with


def _join_interaction_events(events: Events) -> dict[str, Json]:
    body: dict[str, Json] = {}
    steps: dict[int, dict[str, Json]] = {}
    for event in events:
        match event.get("event_type"):
            case "interaction.created" | "interaction.completed":
                body |= event["interaction"]
            case "interaction.status_update":
                body["status"] = event["status"]
            case "step.start":
                steps[event["index"]] = {**event["step"], "content": listed(event["step"], "content")}
            case "step.delta":
                step = steps.setdefault(event["index"], {"type": "model_output", "content": []})
                delta = event["delta"]
                if delta["type"] == "text":
                    step["content"].append(delta)
                elif delta["type"] == "arguments_delta":
                    step["arguments"] = (step.get("arguments") or "") + delta["arguments"]
    return {**body, "steps": list(steps.values())}


def _says_something(piece: dict[str, Json]) -> bool:
    parts = listed(piece.get("content"), "parts")
    return any(field(part, kind) for part in parts for kind in ("text", "functionCall", "executableCode"))


def _join_content_pieces(events: Events) -> dict[str, Json]:
    candidates: dict[int, dict[str, Json]] = {}
    for piece in (piece for event in events for piece in listed(event, "candidates")):
        joined = candidates.setdefault(piece.get("index") or 0, {"content": {"parts": []}, "finishReason": None})
        joined["content"]["parts"] += listed(piece.get("content"), "parts")
        reason = field(piece, "finishReason")
        # A reply can go on after STOP, and then needs another. Any other reason is final.
        if joined["finishReason"] in (None, "STOP") and (reason or _says_something(piece)):
            joined |= {"finishReason": reason, "finishMessage": field(piece, "finishMessage")}
    first = next(event for event in events if is_content(event))
    return {**first, "candidates": list(candidates.values())}


def _content_starts(events: Events) -> Iterator[int]:
    pieces = [(position, event) for position, event in enumerate(events) if is_content(event)]
    return (position for (_, last), (position, event) in pairwise(pieces) if _is_another_reply(last, event))


def _is_another_reply(last: dict[str, Json], event: dict[str, Json]) -> bool:
    if any(field(field(each, "promptFeedback"), "blockReason") for each in (last, event)):
        return True
    last_id, event_id = field(last, "responseId"), field(event, "responseId")
    if last_id and event_id:
        return bool(last_id != event_id)
    finished = {each.get("index") or 0 for each in listed(last, "candidates") if field(each, "finishReason")}
    return any((each.get("index") or 0) in finished and _says_something(each) for each in listed(event, "candidates"))


INTERACTIONS = Stream(
    is_event=lambda event: str(event.get("event_type")).startswith(("interaction.", "step.")),
    join=_join_interaction_events,
    starts=opening_with(lambda event: event.get("event_type") == "interaction.created"),
    other_keys="event_type",
)
CONTENT = Stream(is_content, _join_content_pieces, _content_starts)
