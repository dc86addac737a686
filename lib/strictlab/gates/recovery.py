"""The retry loop."""

from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass
from typing import Any, Generic, TypeVar

from strictlab.errors import InputError
from strictlab.gates.contract import Contract
from strictlab.gates.report import Report
from strictlab.jsondata.values import Json
from strictlab.vendors.replies import Reply

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Attempt:
    """A response can hold several tool calls. `reply` and `report` are for the one that decides what comes next."""

    feedback: str | None
    reply: str | Reply
    report: Report
    replies: tuple[str | Reply, ...]
    reports: tuple[Report, ...]
    sdk_response: InitVar[Any] = None

    def __post_init__(self, sdk_response: Any) -> None:
        # What the SDK gave, with its usage. It is no field, since it is not JSON.
        self.response: Any
        vars(self)["response"] = sdk_response


@dataclass(frozen=True)
class Extraction(Generic[Parsed]):
    attempts: tuple[Attempt, ...]

    @property
    def report(self) -> Report:
        return self.attempts[-1].report

    @property
    def reports(self) -> tuple[Report, ...]:
        """One for each tool call of the last attempt."""
        return self.attempts[-1].reports

    @property
    def value(self) -> Json:
        return self.report.value

    @property
    def parsed(self) -> Parsed | None:
        parsed: Parsed | None = self.report.parsed
        return parsed


class Recovery:
    """The state of one loop. Nothing is retried after a refusal, a cut-off, an escalation or a denial."""

    def __init__(self, contract: Contract, max_attempts: int, run_options: dict[str, Any]) -> None:
        if not isinstance(max_attempts, int) or max_attempts < 1:
            raise InputError("max_attempts must be a whole number, at least 1.")
        self._contract = contract
        self._max_attempts = max_attempts
        self._run_options = run_options
        self.attempts: list[Attempt] = []

    @property
    def feedback(self) -> str | None:
        return self.attempts[-1].report.feedback if self.attempts else None

    @property
    def goes_on(self) -> bool:
        return len(self.attempts) < self._max_attempts and self.feedback != ""

    def judge(self, replies: Sequence[str | Reply], response: Any = None) -> None:
        reports = [self._contract.run(reply, **self._run_options) for reply in replies]
        # A failure that no retry can mend outranks one that a retry could.
        worst = min(range(len(reports)), key=lambda at: (reports[at].stopped_at is None, bool(reports[at].feedback)))
        attempt = Attempt(self.feedback, replies[worst], reports[worst], tuple(replies), tuple(reports), response)
        self.attempts.append(attempt)

    def result(self) -> Extraction[Any]:
        return Extraction(tuple(self.attempts))


def extract(
    contract: Contract,
    generate: Callable[[str | None], str | Reply],
    max_attempts: int = 3,
    **run_options: Json,
) -> Extraction[Any]:
    """Call `generate` with None, and then with feedback for as long as another attempt could help."""
    recovery = Recovery(contract, max_attempts, run_options)
    while recovery.goes_on:
        recovery.judge([generate(recovery.feedback)])
    return recovery.result()
