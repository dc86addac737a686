"""One run of the compiler: what the target allows, what is left of its budgets, and what has changed."""

from collections.abc import Iterable
from functools import cached_property

from strictlab.adapting.changes import Change, ChangeKind
from strictlab.adapting.quoting import Quoter
from strictlab.codec.wires import Wire
from strictlab.errors import CannotAdapt
from strictlab.jsondata.values import clip
from strictlab.lint.rules.bounds import features_of
from strictlab.schema.bounds import whole_bound
from strictlab.schema.document import Document
from strictlab.schema.keywords import INCLUSIVE
from strictlab.schema.phrases import requirement
from strictlab.schema.shapes import Constraint
from strictlab.vendors.constructs import Budget, Construct
from strictlab.vendors.tables import Target


class Ledger:
    def __init__(self, document: Document, target: Target, tool: bool, keep_shape: bool) -> None:
        self.target = target
        self.tool = tool
        self.keep_shape = keep_shape
        self._document = document
        self.has_references = self.takes("$ref") and self.takes("$defs")
        self._minded = set(target.faults(tool))
        if not self.has_references:
            self._minded.add(Construct.RECURSION)
        self.left = {budget: ceiling.maximum for budget, ceiling in target.budgets.items()}
        self.changes: dict[Change, None] = {}
        self.mentioned: set[str] = set()
        self.left_out: set[str] = set()
        self.only_adds_nulls = True

    @cached_property
    def _quoter(self) -> Quoter:
        return Quoter(self._document)

    def takes(self, keyword: str) -> bool:
        return keyword in self.target.safe_keywords

    def minds(self, construct: Construct | None) -> bool:
        return construct in self._minded

    def spend(self, *costs: tuple[Budget, float]) -> bool:
        """Take all of the costs from their budgets, or none if one does not fit."""
        limited = [(budget, cost) for budget, cost in costs if budget in self.left]
        if any(cost > self.left[budget] for budget, cost in limited):
            return False
        for budget, cost in limited:
            self.left[budget] -= int(cost)
        return True

    def note(self, kind: ChangeKind, pointer: str, message: str) -> None:
        self.changes[Change(kind, pointer, message)] = None
        self.mentioned.add(pointer)
        if kind is ChangeKind.RESHAPED:
            self.only_adds_nulls = False

    def note_null_for_absent(self, pointer: str) -> None:
        """The one reshaping that is easy to undo by hand."""
        message = "Optional becomes required and nullable; null restores to absent."
        self.changes[Change(ChangeKind.RESHAPED, pointer, message)] = None
        self.mentioned.add(pointer)

    def reshape(self, pointer: str, message: str, otherwise: str) -> None:
        """Record a reshaping. `otherwise` says what keep_shape makes impossible."""
        if self.keep_shape:
            raise CannotAdapt(
                f"{self.target.label} cannot take {otherwise} in its own shape.",
                "Turn keep_shape off and restore the answer, or change this part of the schema.",
                pointer=pointer,
            )
        self.note(ChangeKind.RESHAPED, pointer, message)

    def describe(self, wire: Wire, pointer: str, sentence: str) -> None:
        """A constraint that the target cannot enforce is at least told to the model."""
        wire.say(sentence)
        self.note(ChangeKind.UNENFORCED, pointer, f"Said in the description: {clip(sentence, 160)}")

    def apply_bounds(self, wire: Wire, bounds: Iterable[Constraint], *, whole: bool = False) -> None:
        for bound in bounds:
            wire.bounds.append(bound)
            if self._enforces(bound) and bound.keyword not in wire.keywords:
                wire.keywords[bound.keyword] = bound.value
                self.mentioned.add(bound.pointer)
            elif bound.keyword in INCLUSIVE and self.takes(INCLUSIVE[bound.keyword]):
                self._apply_as_inclusive(wire, bound, whole=whole)
            else:
                if bound.keyword == "minItems" and self.takes("minItems"):
                    wire.keywords.setdefault("minItems", 1)
                self.describe_bound(wire, bound)

    def _apply_as_inclusive(self, wire: Wire, bound: Constraint, *, whole: bool) -> None:
        keyword = INCLUSIVE[bound.keyword]
        is_exact = whole and abs(bound.value) < 1e300
        value = whole_bound(bound).value if is_exact else bound.value
        tighter = max if keyword == "minimum" else min
        wire.keywords[keyword] = tighter(value, wire.keywords[keyword]) if keyword in wire.keywords else value
        if is_exact:
            self.note(ChangeKind.KEPT, bound.pointer, f"Written as {keyword} {value}.")
        else:
            self.describe_bound(wire, bound)

    def describe_bound(self, wire: Wire, bound: Constraint) -> None:
        self.describe(wire, bound.pointer, f"Must {requirement(bound.keyword, bound.value)}.")

    def _enforces(self, bound: Constraint) -> bool:
        if not self.takes(bound.keyword):
            return False
        match bound.keyword:
            case "format":
                return bound.value in self.target.formats
            case "pattern":
                return not any(map(self.minds, features_of(bound.value)))
            case "minItems":
                return bound.value <= 1 or not self.minds(Construct.MIN_ITEMS_ABOVE_ONE)
            case "maxItems":
                return self.spend((Budget.MAX_ITEMS, bound.value))
        return True

    def apply_conditions(self, wire: Wire, conditions: Iterable[Constraint]) -> None:
        for keyword, value, pointer in conditions:
            text = self._quoter.quote(keyword, value)
            if keyword == "keyPattern":
                self.describe(wire, pointer, f"Keys can match the pattern {value}.")
            elif keyword in ("if", "then", "else"):
                self.describe(wire, pointer, f"{keyword.capitalize()}: {text}.")
            else:
                self.describe(wire, pointer, f"Must satisfy {keyword}: {text}.")
