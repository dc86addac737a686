"""Whether answers were written for another version of the schema than the one that they are judged by."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from strictlab.errors import CannotAdapt
from strictlab.gates.contract import Contract
from strictlab.gates.report import Gate, Report
from strictlab.vendors import MAIN_TARGETS
from strictlab.vendors.replies import Reply

_OF_SHAPE = frozenset(
    "wire_shape wrong_type missing_field unknown_field misspelt_key null_for_optional json_as_string".split()
)
# An enum's value may travel under another name, and a number in an enum as a string.
_MAY_BE_OF_SHAPE = _OF_SHAPE | {"not_allowed", "number_as_string"}
# So may a tool.
_OF_NAME = ("unknown_tool", "wrong_tool")


class BetterShape(NamedTuple):
    target: str | None
    """None for the schema's own shape."""
    fitting: int
    misfits: int
    """How many answers do not fit now. `fitting` of them do better under the target."""


class _Fit(IntEnum):
    WRONG_SHAPE = 0
    WRONG_VALUES = 1
    NOT_STOPPED = 2


def _has_another_name(report: Report) -> bool:
    return report.stopped_at is Gate.RESPONSE and report.tool is None and report.problems[0].code in _OF_NAME


def may_be_misread(report: Report) -> bool:
    if _has_another_name(report):
        return True
    return report.stopped_at is Gate.SCHEMA and any(problem.code in _MAY_BE_OF_SHAPE for problem in report.problems)


def better_shape(
    contract: Contract, replies: Sequence[str | Reply], sent_to: str | None, repair: bool
) -> BetterShape | None:
    """The shape that helps the most, if it helps most of the answers that fail, after counting those it harms."""

    def fits(target: str | None) -> list[_Fit]:
        return [_fit(contract.run(reply, sent_to=target, repair=repair)) for reply in replies]

    now = fits(sent_to)
    misfits = len(now) - now.count(_Fit.NOT_STOPPED)
    best, best_gain = None, misfits // 2
    for target in (None, *MAIN_TARGETS):
        if target == sent_to or best_gain == misfits:
            continue
        try:
            pairs = list(zip(now, fits(target), strict=True))
        except CannotAdapt:
            continue
        helped = sum(after > before for before, after in pairs)
        gain = helped - sum(after < before for before, after in pairs)
        if gain > best_gain:
            best, best_gain = BetterShape(target, helped, misfits), gain
    return best


def _fit(report: Report) -> _Fit:
    if _has_another_name(report):
        return _Fit.WRONG_SHAPE
    if report.stopped_at is not Gate.SCHEMA:
        return _Fit.NOT_STOPPED
    return _Fit.WRONG_SHAPE if any(problem.code in _OF_SHAPE for problem in report.problems) else _Fit.WRONG_VALUES
