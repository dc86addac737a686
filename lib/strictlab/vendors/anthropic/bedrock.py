"""Amazon Bedrock: Converse, and the wrappers in which InvokeModel and batch jobs give a model's own format."""

from base64 import b64decode

from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Call, Ending, Reply, endings, failure, final_text, listed
from strictlab.vendors.vendor import Envelope, Events, Format, Stream, opening_with

# The other stop reasons of Converse are Anthropic's.
ENDINGS = endings(
    {
        Ending.FILTERED: "guardrail_intervened content_filtered",
        Ending.BAD_OUTPUT: "malformed_model_output malformed_tool_use",
    }
)
_EVENTS = ("messageStart", "contentBlockStart", "contentBlockDelta", "messageStop")
_EXCEPTIONS = frozenset(
    f"{kind}Exception"
    for kind in "internalServer modelStreamError modelTimeout serviceUnavailable throttling validation".split()
)


def _is_converse(body: dict[str, Json]) -> bool:
    return "stopReason" in body and isinstance(body.get("output"), dict) and "message" in body["output"]


def _read_converse(body: dict[str, Json]) -> list[Reply]:
    blocks = [block for block in listed(body["output"]["message"], "content") if "reasoningContent" not in block]
    uses = [block["toolUse"] for block in blocks if "toolUse" in block]
    calls = [
        Call(use["name"], use["input"], use.get("toolUseId")) for use in uses if use.get("type") != "server_tool_use"
    ]
    reason = body["stopReason"]
    reply = Reply(stop_reason=reason) if reason else Reply(ending=Ending.UNFINISHED)
    return reply.holding(final_text(map(_text_in, blocks)), calls)


def _text_in(block: dict[str, Json]) -> Json:
    if "citationsContent" in block:
        return "".join(part["text"] for part in listed(block["citationsContent"], "content"))
    return block.get("text")


def _join(events: Events) -> dict[str, Json]:
    reason = None
    blocks: dict[int, dict[str, Json]] = {}
    for event in events:
        if piece := event.get("contentBlockStart"):
            start = piece["start"]
            blocks[piece["contentBlockIndex"]] = (
                {"toolUse": {**start["toolUse"], "input": {}}} if "toolUse" in start else dict(start)
            )
        elif piece := event.get("contentBlockDelta"):
            index, delta = piece["contentBlockIndex"], piece["delta"]
            if "text" in delta:
                block = blocks.setdefault(index, {})
                block["text"] = block.get("text", "") + delta["text"]
            elif "toolUse" in delta and delta["toolUse"]["input"]:
                use = blocks[index]["toolUse"]
                use["input"] = (use["input"] or "") + delta["toolUse"]["input"]
        elif piece := event.get("messageStop"):
            reason = piece["stopReason"]
    return {"output": {"message": {"content": list(blocks.values())}}, "stopReason": reason}


def _unwrap(event: dict[str, Json]) -> dict[str, Json]:
    """InvokeModel streams the model's own events, which boto3 gives as bytes and the wire has in base64."""
    if event.keys() != {"chunk"} or not isinstance(event["chunk"], dict) or "bytes" not in event["chunk"]:
        return event
    data = event["chunk"]["bytes"]
    return dict(syntax.parse((data if isinstance(data, bytes) else b64decode(data, validate=True)).decode()))


def failure_in(part: dict[str, Json]) -> Reply | None:
    """Under InvokeModel a guardrail swaps the answer for its own text, and the stop reason can stay as it was."""
    if part.get("amazon-bedrock-guardrailAction") == "INTERVENED":
        return Reply(stop_reason="guardrail_intervened")
    for name in part.keys() & _EXCEPTIONS:
        return failure({"code": name, "message": part[name].get("message")}, ENDINGS)
    return None


def _open_batch_line(line: dict[str, Json]) -> Json | Reply:
    error = line.get("error")
    if isinstance(error, dict) and "errorMessage" in error:
        error = {"code": error.get("errorCode"), "message": error["errorMessage"]}
    return failure(error, ENDINGS) if error else line["modelOutput"]


CONVERSE = Format(
    label="Converse",
    is_body=_is_converse,
    keys=(
        "output stopReason usage metrics trace additionalModelResponseFields performanceConfig serviceTier "
        "ResponseMetadata $metadata amazon-bedrock-guardrailAction amazon-bedrock-trace"
    ),
    read=_read_converse,
    stream=Stream(
        is_event=lambda event: any(isinstance(event.get(name), dict) for name in _EVENTS),
        join=_join,
        starts=opening_with(lambda event: "messageStart" in event),
        other_keys=" ".join(
            ["contentBlockStop metadata chunk amazon-bedrock-invocationMetrics", *_EVENTS, *_EXCEPTIONS]
        ),
        unwrap=_unwrap,
    ),
)
BATCH_LINE = Envelope(
    is_line=lambda line: "modelInput" in line and ("modelOutput" in line or "error" in line),
    keys="recordId modelInput modelOutput error",
    id_keys=("recordId",),
    open=_open_batch_line,
)
