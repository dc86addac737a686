"""What a record says that the model answered, and how the call ended."""

from dataclasses import replace

from strictlab.errors import InputError
from strictlab.intake.columns import Columns, spelt
from strictlab.intake.fields import as_text
from strictlab.intake.guessing import OutputForm
from strictlab.intake.messages import REASON_PATHS, replies_at, stop_reason, stopped_by
from strictlab.intake.notes import Notes
from strictlab.intake.paths import Finder, opened, prefixes
from strictlab.intake.records import Record, spread
from strictlab.intake.replies import read_replies, replies_in
from strictlab.jsondata import syntax
from strictlab.jsondata.values import Json, clip, identity
from strictlab.vendors import ENDINGS
from strictlab.vendors.replies import Ending, Reply, Status, failure

NO_ANSWER = "The record has neither an output nor a response."
_FAILED = ("error", "failed", "status_code_error")
_NO_ERROR = ("", "false", "null", "none", "0", "{}", "[]", "n/a", "-")
_REPLY_KEYS = frozenset(["role", "choices", "candidates", "tool_calls", "function", "stop_reason", "arguments"])
_BOTH = "The output of {} was judged, although an error is noted beside it. To fail those, map the field error."


def holds_replies(values: list[Json], form: OutputForm) -> bool:
    """Decided for the whole log, so that one output cannot pass by imitating a message."""
    present = [value for value in values if value is not None and value != ""]
    structured = [value for value in present if not isinstance(value, str)]
    return any(2 * sum(_is_a_reply(each, form) for each in group) > len(group) for group in (present, structured))


def _is_a_reply(value: Json, form: OutputForm) -> bool:
    value = opened(value)
    last = value[-1] if isinstance(value, list) and value else value
    if not isinstance(last, dict) or last.keys() <= form.fields or last.keys() & form.fields & _REPLY_KEYS:
        return False
    try:
        return replies_at(value) is not None
    except InputError:
        return False


def has_failed(finder: Finder) -> bool:
    """Whether the record's status says so. OpenTelemetry's code for an error is 2."""
    data = finder.data
    if "status" not in data and "level" not in data and "status.code" not in data:
        return False
    code = finder.get("status.code") or finder.get("status.status_code")
    words = (data.get("level"), data.get("status"), code)
    return code in (2, "2") or any(isinstance(word, str) and word.lower() in _FAILED for word in words)


def is_error(value: Json) -> bool:
    return bool(value) and as_text(value).strip().lower() not in _NO_ERROR


class Answers:
    """Only an output that the user has mapped is looked into, or looked around. Any other is the model's own."""

    def __init__(self, columns: Columns, sample: list[Json], form: OutputForm, notes: Notes) -> None:
        self._notes, path = notes, dict(columns).get("output", "")
        self._is_error_mapped = "error" in dict(columns)
        finders = [Finder(data) for data in sample] if path else []
        is_nested = "." in path
        self._holders = prefixes(path)
        self._holds_replies = holds_replies([each.get(spelt(path, list(each.data))) for each in finders], form)
        self._is_export = is_nested or self._holds_replies
        self._reason_paths = [
            f"{holder}.{reason}"
            for holder in reversed(self._holders)
            for reason in REASON_PATHS
            if any(_may_have(each, holder, reason) for each in finders)
        ]
        if is_nested:
            self._reason_paths += [
                reason for reason in REASON_PATHS[2:] if any(_may_have(each, "", reason) for each in finders)
            ]
        if self._holds_replies:
            notes.say(f"{clip(path)} holds whole replies or messages, so the answers in them were judged.")

    def records(self, record: Record, fields: dict[str, Json], finder: Finder) -> list[Record]:
        output, response, reason = fields.get("output"), fields.get("response"), fields.get("finish_reason")
        record.reply = text = "" if output is None else as_text(output)
        is_blank = response is None and not text.strip()
        may_have_failed = is_blank or self._is_export or "error" in fields
        if may_have_failed and (failed := self._failure(record, fields.get("error"), finder, is_blank=is_blank)):
            return spread(record, [replace(failed, text=text)])
        if response is not None:
            return spread(record, _in_response(response, text, reason))
        replies = None
        if is_blank and self._holders:
            replies = self._around(finder)
        elif self._holds_replies:
            replies = replies_at(output)
        reasons = [] if reason is None else [reason]
        for path in self._reason_paths:
            if (found := finder.get(path)) is not None:
                reasons.append(found)
        if replies is None and not reasons:
            if output is None:
                raise InputError(NO_ANSWER)
            return [record]
        if replies is None:
            replies = [Reply(text, stop_reason=stop_reason(reasons.pop(0)))]
        for each in reasons:
            replies = [stopped_by(reply, each) for reply in replies]
        return spread(record, replies)

    def _failure(self, record: Record, error: Json, finder: Finder, *, is_blank: bool) -> Reply | None:
        """An evaluation tool also calls a failed assertion an error, so an error alone does not overrule an output."""
        if is_blank and not is_error(error):
            error = next(filter(is_error, (finder.get(f"{holder}.error") for holder in self._holders)), None)
        if is_error(error):
            if is_blank or self._is_error_mapped or (self._is_export and has_failed(finder)):
                return failure(opened(error), ENDINGS)
            self._notes.tally(_BOTH, record.line)
        elif (is_blank or self._is_export) and has_failed(finder):
            detail = finder.get("status.message") or finder.get("status.description") or "The call failed."
            return Reply(ending=Ending.ERROR, detail=as_text(detail))
        return None

    def _around(self, finder: Finder) -> list[Reply] | None:
        """A path into a reply finds nothing when that reply is a refusal or a tool call."""
        holders = (finder.data, *map(finder.get, self._holders))
        return next(filter(None, map(replies_at, holders)), None)


def _may_have(finder: Finder, holder: str, reason: str) -> bool:
    """A path's first step is enough, since a reason can be there only when something went wrong."""
    start = f"{holder}." if holder else ""
    return finder.has(start + reason) or (reason.startswith("incomplete") and finder.has(start + prefixes(reason)[0]))


def _in_response(response: Json, output: str, reason: Json) -> list[Reply]:
    """An output or a finish reason beside a response must not be overruled by it."""
    try:
        replies = read_replies(response) if isinstance(response, str) else replies_in(response)
    except InputError:
        replies = replies_at(response) or []
        if not replies:
            raise
    replies = [stopped_by(each, reason) for each in replies]
    if output.strip() and all(reply.status is Status.OK for reply in replies):
        answers = {identity(syntax.parse_or(reply.text, reply.text)) for reply in replies}
        if identity(syntax.parse_or(output, output)) not in answers:
            raise InputError("The record's output differs from the one in its response.", "Keep one of the two.")
    return replies
