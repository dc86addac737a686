"""What the gates say about one output."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from strictlab.jsondata.values import Json


class Gate(StrEnum):
    RESPONSE = "response"
    SYNTAX = "syntax"
    SCHEMA = "schema"
    BUSINESS = "business"
    AUTHORIZATION = "authorization"


class GateStatus(StrEnum):
    PASSED = "passed"
    STOPPED = "stopped"
    NOT_REACHED = "not reached"
    NOT_SET_UP = "not set up"


class Verdict(StrEnum):
    PASS = "pass"
    FIELD_ERROR = "field_error"
    NEEDS_INFO = "needs_info"
    REJECT = "reject"
    ESCALATE = "escalate"
    REFUSED = "refused"
    INCOMPLETE = "incomplete"
    PROVIDER_ERROR = "provider_error"


class Action(StrEnum):
    PROCEED = "proceed"
    REGENERATE = "regenerate"
    REPAIR_FIELD = "repair_field"
    ASK_USER = "ask_user"
    RAISE_TOKEN_LIMIT = "raise_token_limit"
    FETCH_FACTS = "fetch_facts"
    STOP = "stop"
    ESCALATE = "escalate"


_INDEX = re.compile(r"/\d+(?=/|$)")


@dataclass(frozen=True)
class Problem:
    """`message` is for a person and may quote the output. `path` and `expected` never do."""

    code: str
    pointer: str
    message: str
    path: str = ""
    """The pointer, with `*` for each key that the schema does not name."""
    expected: str = ""
    """What the model is told of it: what the schema asks for, or a rule's own feedback."""
    working: str = ""
    """A failed rule with its values filled in."""
    line: int | None = None
    column: int | None = None
    is_unevaluated: bool = False
    """A rule could not be worked out, which may be no fault of the output."""

    @property
    def field(self) -> str:
        """The path with `*` for array indices too, for counting failures."""
        return _INDEX.sub("/*", self.path)


class Failure(NamedTuple):
    """Why one gate stopped an output."""

    verdict: Verdict
    action: Action
    problems: tuple[Problem, ...]


@dataclass(frozen=True, init=False)
class Report:
    verdict: Verdict
    stopped_at: Gate | None
    problems: tuple[Problem, ...]
    value: Json
    """Set only on `pass`. Fractions are decimals."""
    repairs: tuple[str, ...]
    gates: Mapping[Gate, GateStatus]
    next_action: Action
    feedback: str
    """What to tell the model. It holds paths, codes, allowed values and rules' feedback, and none of its own text."""
    tool: str | None
    """The tool that the output is for, under the name that you gave it. It is never a name that the model made up."""

    def __init__(
        self,
        verdict: Verdict,
        stopped_at: Gate | None = None,
        problems: tuple[Problem, ...] = (),
        value: Json = None,
        repairs: tuple[str, ...] = (),
        gates: Mapping[Gate, GateStatus] | None = None,
        next_action: Action = Action.PROCEED,
        feedback: str = "",
        tool: str | None = None,
        parsed: Any = None,
    ) -> None:
        # A frozen dataclass's own constructor makes a slow call for each field, which would cost as much as gate 2.
        own = self.__dict__
        own["verdict"], own["stopped_at"], own["problems"] = verdict, stopped_at, problems
        own["value"], own["repairs"], own["gates"] = value, repairs, {} if gates is None else gates
        own["next_action"], own["feedback"], own["tool"] = next_action, feedback, tool
        if parsed is not None:
            own["_parsed"] = parsed

    @property
    def parsed(self) -> Any:
        """On `pass`, the instance of the type that the contract was made from. It is no field, since it is not JSON."""
        return vars(self).get("_parsed")


def feedback_for(problems: tuple[Problem, ...]) -> str:
    lines = ["The output was not accepted. Correct these and send the whole JSON value again."]
    for problem in problems[:20]:
        line = f"- {problem.path or '(root)'}: {problem.code}{': ' if problem.expected else ''}{problem.expected}"
        if line not in lines:
            lines.append(line)
    return "\n".join(lines)
