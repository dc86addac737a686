"""Find the fields of a generateContent reply, which is the same whole or in pieces."""

from strictlab.jsondata.values import Json
from strictlab.schema.spellings import snake_case


def field(holder: Json, camel_case: str) -> Json:
    """The wire has camelCase keys, and a dump from the SDK has snake_case ones."""
    if not holder:
        return None
    return holder.get(camel_case, holder.get(snake_case(camel_case)))


def is_content(body: dict[str, Json]) -> bool:
    candidates = body.get("candidates")
    if isinstance(candidates, list) and candidates and isinstance(first := candidates[0], dict):
        return isinstance(first.get("content"), dict) or bool(field(first, "finishReason"))
    return isinstance(field(body, "promptFeedback"), dict)
