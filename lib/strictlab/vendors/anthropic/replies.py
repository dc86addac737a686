"""Anthropic's response bodies and batch lines."""

from dataclasses import replace

from strictlab.jsondata.values import Json
from strictlab.vendors.anthropic import streams
from strictlab.vendors.replies import Call, Ending, Reply, endings, failure, final_text, listed
from strictlab.vendors.vendor import Envelope, Format

ENDINGS = endings(
    {
        Ending.FINISHED: "end_turn tool_use",
        Ending.REFUSAL: "refusal",
        Ending.TOKEN_LIMIT: "max_tokens model_context_window_exceeded",
        Ending.UNFINISHED: "stop_sequence pause_turn compaction server_timeout",
        Ending.BAD_OUTPUT: "schema_enforcement_failed",
    }
)


def _read_message(body: dict[str, Json]) -> list[Reply]:
    blocks = listed(body, "content")
    reason, details = body.get("stop_reason"), body.get("stop_details") or {}
    detail = ": ".join(filter(None, [details.get("category"), details.get("explanation")]))
    reply = Reply("", ENDINGS.get(reason, Ending.UNKNOWN), reason, detail)
    said = [block for block in blocks if block["type"] not in ("thinking", "redacted_thinking")]
    # Citations split one answer over several blocks.
    text = final_text(block["text"] if block["type"] == "text" else None for block in said)
    calls = [Call(block["name"], block["input"], block.get("id")) for block in blocks if block["type"] == "tool_use"]
    return replace(reply, model=body.get("model"), id=body.get("id")).holding(text, calls)


def _open_batch_line(line: dict[str, Json]) -> Json | Reply:
    result = line["result"]
    if result["type"] == "succeeded":
        return result["message"]
    error = result.get("error") or {"type": result["type"]}
    return failure(error.get("error", error), ENDINGS)


MESSAGES = Format(
    label="Messages",
    is_body=lambda body: body.get("type") == "message" and "content" in body and "stop_reason" in body,
    keys="id type role model content stop_reason stop_sequence stop_details usage container error",
    read=_read_message,
    stream=streams.MESSAGES,
)
BATCH_LINE = Envelope(
    is_line=lambda line: "custom_id" in line and "result" in line,
    keys="custom_id result",
    id_keys=("custom_id",),
    open=_open_batch_line,
)
