"""The same calls, in the shapes that tracing and evaluation tools document for their exports."""

import json

from tests.builders import INTEGER, STRING, closed
from tests.vendor_fixtures import chat

SCHEMA = closed(city=STRING, floor=INTEGER)
GOOD, BAD = '{"city": "Zürich 北京", "floor": 1}', '{"city": "Oslo", "floor": "x"}'
PROMPT = [{"role": "user", "content": GOOD}]
CALLS = [(GOOD, "stop"), (BAD, "stop"), (GOOD, "length"), (None, None), (GOOD, "stop")] * 4
"""Each call's text and finish reason. One with no text failed."""
VERDICTS = ["pass", "field_error", "incomplete", "provider_error", "pass"] * 4
START = 1740830400


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def observation(number, text, reason):
    message = text and json.dumps({"role": "assistant", "content": text, "finish_reason": reason})
    return {
        "id": f"c{number}",
        "trace_id": "t",
        "type": "GENERATION",
        "start_time": "2025-03-01 12:00:00.000000",
        "level": "DEFAULT" if text else "ERROR",
        "status_message": "" if text else "Rate limit",
        "provided_model_name": "m",
        "input": json.dumps(PROMPT),
        "output": message,
        "total_cost": 0.002,
    }


def langfuse(calls=CALLS):
    return as_lines(observation(number, *call) for number, call in enumerate(calls))


def langfuse_api(calls=CALLS):
    step = {"id": "s", "type": "SPAN", "provided_model_name": None, "output": "3 documents"}
    return json.dumps({"data": [step, *(observation(n, *call) for n, call in enumerate(calls))], "meta": {"page": 1}})


def run(number, outputs):
    return {
        "id": f"c{number}",
        "run_type": "llm",
        "start_time": "2025-03-01T12:00:00.000000",
        "status": "success" if outputs else "error",
        "error": None if outputs else "RateLimitError()",
        "inputs": {"messages": PROMPT},
        "outputs": outputs,
        "extra": {"metadata": {"ls_model_name": "m"}},
    }


def langsmith(calls=CALLS):
    def outputs(text, reason):
        fields = {"content": text, "type": "ai", "tool_calls": [], "response_metadata": {"finish_reason": reason}}
        message = {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", "AIMessage"]}
        generation = {"text": text, "generation_info": {"finish_reason": reason}}
        return text and {"generations": [[generation | {"message": message | {"kwargs": fields}}]]}

    return as_lines(run(number, outputs(*call)) for number, call in enumerate(calls))


def langsmith_with_bodies(calls=CALLS):
    return as_lines(run(number, text and chat(reason, content=text)) for number, (text, reason) in enumerate(calls))


def span(number, text, reason):
    attributes = {"gen_ai.request.model": "m", "gen_ai.input.messages": json.dumps(PROMPT)}
    if text:
        message = {"role": "assistant", "parts": [{"type": "text", "content": text}], "finish_reason": reason}
        attributes["gen_ai.output.messages"] = json.dumps([message])
    return {
        "traceId": "t",
        "spanId": f"c{number}",
        "startTimeUnixNano": f"{START}000000000",
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
        "status": {} if text else {"code": 2, "message": "Rate limit"},
    }


def opentelemetry(calls=CALLS):
    """A collector writes a batch on each line."""
    spans = [span(number, *call) for number, call in enumerate(calls)]
    request = {"spanId": "s", "attributes": [{"key": "http.route", "value": {"stringValue": "/"}}], "status": {}}
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "app"}}]}
    return as_lines(
        {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [request]}, {"spans": batch}]}]}
        for batch in (spans[:7], spans[7:])
    )


def promptfoo(calls=CALLS):
    def result(number, text, reason):
        return {
            "id": f"c{number}",
            "provider": {"id": "m", "label": ""},
            "vars": {"expected": GOOD},
            "response": {"output": text, "finishReason": reason} if text else {"error": "Rate limit"},
            "error": {None: "Rate limit", BAD: "Expected output to be valid JSON"}.get(text),
            "latencyMs": 5,
        }

    results = [result(number, *call) for number, call in enumerate(calls)]
    summary = {"version": 3, "prompts": [{"raw": "a"}, {"raw": "b"}], "results": results, "stats": {}}
    return json.dumps({"evalId": "e", "results": summary, "config": {"tests": [{"vars": {}}]}}, indent=2)


EXPORTS = [langfuse, langfuse_api, langsmith, langsmith_with_bodies, opentelemetry, promptfoo]
