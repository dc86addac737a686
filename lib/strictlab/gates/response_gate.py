"""Before gate 1: a reply that was refused, cut off or failed is not judged as JSON, even if it parses."""

from strictlab.errors import InputError
from strictlab.gates.report import Action, Failure, Problem, Verdict
from strictlab.jsondata.values import clip
from strictlab.vendors.replies import Ending, Reply

_ENDINGS = {
    Ending.REFUSAL: ("The model refused.", Action.STOP),
    Ending.FILTERED: ("A content filter stopped the reply.", Action.STOP),
    Ending.TOKEN_LIMIT: ("The reply was cut off at the token limit.", Action.RAISE_TOKEN_LIMIT),
    Ending.UNFINISHED: ("The reply stopped before it had finished.", Action.STOP),
    Ending.BAD_OUTPUT: ("The vendor could not produce a well-formed output.", Action.REGENERATE),
    Ending.NO_ANSWER: ("The reply finished, but no answer was found in it.", Action.REGENERATE),
    Ending.OTHER_CALL: ("The model called another tool, and has not answered yet.", Action.STOP),
    Ending.ERROR: ("The vendor returned an error.", Action.STOP),
    Ending.UNKNOWN: ("The stop reason is unknown, so it does not count as a success.", Action.STOP),
}


def stop(code: str, message: str) -> Failure:
    """A rejection of the whole output, which another attempt will not help."""
    return Failure(Verdict.REJECT, Action.STOP, (Problem(code, "", message),))


def judge_reply(reply: Reply) -> Failure | None:
    if not isinstance(reply, Reply):
        raise InputError(f"run takes text or a Reply, not {type(reply).__name__}.", "See read_replies.")
    if reply.ending is Ending.FINISHED:
        return None
    message, action = _ENDINGS[reply.ending]
    details = ": ".join(clip(str(part), 300) for part in (reply.stop_reason, reply.detail) if part)
    problem = Problem(reply.ending.value, "", f"{message} ({details})" if details else message)
    return Failure(Verdict(reply.status), action, (problem,))
