"""A tool call that was cut out of its reply, or that an MCP server received. It is never the arguments themselves."""

from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Call, Reply
from strictlab.vendors.vendor import Format


def _call_in(body: dict[str, Json]) -> Call | None:
    kind = body.get("type")
    if body.get("method") == "tools/call" and "jsonrpc" in body:
        holder, key = body.get("params"), "arguments"
    elif kind == "function" and "id" in body:
        holder, key = body.get("function"), "arguments"
    elif kind in ("function_call", "tool_use"):
        holder, key = body, "input" if kind == "tool_use" else "arguments"
    else:
        holder, key = body.get("functionCall"), "args"
    if not isinstance(holder, dict) or not isinstance(holder.get("name"), str):
        return None
    arguments = holder.get(key)
    call_id = holder.get("call_id") or holder.get("id") or body.get("id")
    return Call(holder["name"], {} if arguments in (None, "") else arguments, call_id, holder.get("namespace"))


def _read(body: dict[str, Json]) -> list[Reply]:
    # Only an item of the Responses API says whether it was finished.
    return Reply(stop_reason=body.get("status")).holding("", filter(None, [_call_in(body)]))


LONE_CALL = Format(
    label="tool call",
    is_body=lambda body: _call_in(body) is not None,
    keys="type id call_id index status name namespace arguments input function functionCall jsonrpc method params",
    read=_read,
)
