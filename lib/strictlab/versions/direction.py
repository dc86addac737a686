"""One direction of a comparison: does one schema accept all that the other does, and if not, which changes do it?"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from jsonschema_rs.canonical import CanonicalizationError, Containment

from strictlab import limits
from strictlab.gates.report import Problem
from strictlab.gates.schema_gate import SchemaGate
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, depth_of, plain
from strictlab.schema.document import Document, load
from strictlab.schema.examples import Allowance, NoExample
from strictlab.schema.keywords import ALL_CONDITIONS
from strictlab.schema.reader import read_shapes
from strictlab.schema.validation import canonical_form
from strictlab.versions import classes
from strictlab.versions.blame import Blame, place_of
from strictlab.versions.changes import Compatibility, Grounds, ShapePair
from strictlab.versions.cost import is_too_wide, proof_cost, validation_steps
from strictlab.versions.meaning import Alterations
from strictlab.versions.proving import MemberProof
from strictlab.versions.witnesses import candidates, edge_values

MAX_CANDIDATES = 3_000
_HARD_KEYWORDS = ALL_CONDITIONS | set("oneOf pattern format patternProperties propertyNames multipleOf $ref".split())


class Answer(NamedTuple):
    verdict: Compatibility
    grounds: Grounds


def _unknown(reason: str) -> Answer:
    return Answer(Compatibility.UNKNOWN, Grounds(reason))


class Side(NamedTuple):
    name: str
    document: Document


@dataclass(frozen=True)
class Direction:
    """Asks whether `judge` accepts all that `source` does."""

    source: Side
    judge: Side
    alterations: Alterations
    allowance: Allowance

    def given_a_proof(self) -> Answer:
        """The answer once the schemas are known to be compatible. A class can refuse more than its schema does."""
        own, other = self.source.document.adapter, self.judge.document.adapter
        is_same_class = own and other and own.core_schema == other.core_schema
        unseen = classes.unseen_checks(other) if other and not is_same_class else []
        if self.judge.document.code != self.source.document.code:
            unseen += self.judge.document.unchecked
        if unseen:
            reason = f"The schemas are compatible, but the {self.judge.name} code has checks that no schema shows"
            return _unknown(f"{reason}: {', '.join(unseen)}.")
        if formats := classes.stricter_formats(*self.documents):
            reason = f"The schemas are compatible, but the {self.source.name} class takes more than its formats allow"
            return _unknown(f"{reason}: {', '.join(formats)}.")
        reason = f"The {self.judge.name} schema accepts every value that the {self.source.name} one does."
        return Answer(Compatibility.COMPATIBLE, Grounds(reason))

    @property
    def documents(self) -> tuple[Document, Document]:
        return self.source.document, self.judge.document

    @cached_property
    def _gate(self) -> SchemaGate:
        return SchemaGate(self.judge.document)

    def _candidates(self, sites: Iterable[ShapePair]) -> Iterator[Json]:
        for site in sites:
            yield from candidates(site, self.allowance, from_old=self.source.name == "old")

    def answer(self, sites: list[ShapePair]) -> Answer:
        if refuted := self._refuted_by(self._candidates(sites), self.allowance):
            return refuted
        if max(each.once(proof_cost) for each in self.documents) > limits.PROOF_COST.maximum:
            return _unknown(f"No counterexample was found. {limits.PROOF_COST.breach}")
        if MemberProof(*self.documents, self.alterations).holds():
            return self.given_a_proof()
        if any(is_too_wide(each.reach.edges) for each in self.documents):
            return _unknown(f"No counterexample was found. {limits.PROOF_WIDTH.breach}")
        if answer := self._ask_the_prover(len(sites)):
            return answer
        used = {keyword for each in self.documents for node in each.nodes.values() for keyword in node.keywords}
        beyond = ", ".join(sorted(used & _HARD_KEYWORDS)) or "the bounds involved"
        return _unknown(f"No proof and no counterexample was found. Beyond the analysis: {beyond}.")

    def proof_for(self, sites: list[ShapePair], blame: Blame, known: Json) -> Answer:
        """A witness that is refused for the change at these sites. `known` is a witness for the whole direction."""
        with suppress(NoExample):
            for value in islice(chain(self._candidates(sites), [known]), MAX_CANDIDATES):
                if not self._witnessed(value, self.allowance):
                    continue
                for violation in self._gate.violations(value):
                    if blame.falls_on(sites, violation):
                        place = pointers.join(place_of(violation))
                        problems = self._gate.problems(value)
                        return self._refusal(value, [each for each in problems if each.pointer == place] or [*problems])
        if self.allowance.steps < 0:
            return _unknown("The search for an example reached its limit before this change.")
        return _unknown("No value was found that is refused for this change.")

    def _refusal(self, value: Json, problems: list[Problem]) -> Answer:
        place, messages = problems[0].pointer or "the root", " ".join(each.message for each in problems[:3])
        reason = f"The {self.judge.name} schema refuses this at {place}: {messages}"
        return Answer(Compatibility.BREAKING, Grounds(reason, plain(value)))

    def _ask_the_prover(self, changes: int) -> Answer | None:
        with suppress(CanonicalizationError, ValueError):
            own, other = (canonical_form(each.standard, each.draft) for each in self.documents)
            if other.covers(own) == Containment.YES:
                return self.given_a_proof()
            # What is left after subtracting can hold a copy of the schema for each change.
            if changes * len(self.source.document.text) > limits.SCHEMA_SIZE.maximum:
                return None
            remainder: Json = own.subtract(other).to_json_schema()
            shape, allowance = read_shapes(load(remainder)).shape, Allowance()
            if shape.rank is not None:
                return self._refuted_by(edge_values(shape, None, allowance), allowance)
        return None

    def _refuted_by(self, values: Iterator[Json], allowance: Allowance) -> Answer | None:
        with suppress(NoExample):
            for value in islice(values, MAX_CANDIDATES):
                if problem := self._witnessed(value, allowance):
                    return self._refusal(value, [problem])
        return None

    def _witnessed(self, value: Json, allowance: Allowance) -> Problem | None:
        """Why the judge refuses the value, if it does and the source does not."""
        if depth_of(value) > limits.NESTING.maximum:
            return None
        allowance.pay_for(value)
        for document in self.documents:
            if document.reach.back_edges:
                allowance.spend(validation_steps(document, value, allowance.steps))
        source, judge = self.documents
        if not source.validator.is_valid(value):
            return None
        is_valid = judge.validator.is_valid(value)
        problem = classes.refusal(judge, value) if is_valid else self._gate.problems(value)[0]
        return problem if problem and not classes.refusal(source, value) else None
