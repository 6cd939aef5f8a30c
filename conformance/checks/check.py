"""What a check is: it turns the two sides' outcomes into findings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conformance.checks.dependence import Dependence
from conformance.checks.evidence import Effort, Evidence
from conformance.checks.wrong import Wrong, value_finding
from conformance.generate.call import Call
from conformance.generate.ordinary import has_typical_values
from conformance.model.arrays import Array, inexact
from conformance.model.case import Tolerance
from conformance.model.outcome import Outcome, Part, Subject
from conformance.model.reason import Reason
from conformance.model.records import Finding
from conformance.oracles.oracle import Answer


@dataclass
class Fault:
    """A finding, with what a repro script needs to check it."""

    finding: Finding
    subject: Subject | None = None
    actual: Array = None
    expected: Array = None
    wrong: Wrong | None = None


class Doubt(NamedTuple):
    """Why something could not be judged."""

    reason: Reason
    text: str


@dataclass(slots=True)
class Coverage:
    """How many elements of one phase were judged."""

    elements: int = 0
    unjudged: int = 0
    differs: bool = False  # at some unjudged element, the target does not even agree with the oracle

    @property
    def proves_nothing(self) -> bool:
        return self.differs and self.unjudged == self.elements


@dataclass(slots=True)
class Report:
    """What the checks have found so far."""

    faults: list[Fault] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was judged, where that is unusual
    second_opinion: str = ""
    coverage: dict[str, Coverage] = field(default_factory=dict)  # by phase

    def count(self, subject: Subject, elements: int, unjudged: int = 0, differs: bool = False) -> None:
        coverage = self.coverage.get(subject.phase)
        if coverage is None:
            coverage = self.coverage[subject.phase] = Coverage()
        coverage.elements += elements
        coverage.unjudged += unjudged
        coverage.differs |= differs and unjudged > 0

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def add(self, kind: str, subject: Subject, text: str, actual: Array = None, expected: Array = None) -> None:
        """A finding about a subject as a whole. The only output of a call needs no name."""
        if subject.label != "output":
            text = f"{subject.label}: {text}"
        self.faults.append(Fault(Finding(kind, subject.phase, text, subject.label), subject, actual, expected))

    def add_elements(self, kind: str, subject: Subject, wrong: Wrong, actual: Array, expected: Array) -> None:
        self.faults.append(Fault(value_finding(kind, subject, wrong, expected), subject, actual, expected, wrong))


@dataclass
class Sides:
    """One call, and what each side made of it."""

    call: Call
    actual: Outcome
    oracle_answer: Answer | None
    tolerance: Tolerance | None = None  # the user's, in place of the computed allowance
    memory: int = 1 << 30  # that further evaluations may use
    target_is_reference: bool = False
    effort: Effort = Effort.VERDICT

    @property
    def answer(self) -> Answer:
        """For the checks that need the oracle."""
        assert self.oracle_answer is not None
        return self.oracle_answer

    @property
    def expected(self) -> Outcome:
        return self.answer.outcome

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.call, self.answer, self.effort)

    @cached_property
    def trusts_oracle(self) -> bool:
        """Whether to agree with the oracle is enough, as it is on typical values that give finite results."""
        if not has_typical_values(self.call):
            return False
        # A declaration's own values may hold a NaN, as those of nansum do.
        made = [tensor.array for tensor in self.call.inputs if tensor.param.values and inexact(tensor.array)]
        return all(np.isfinite(array).all() for array in made)

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.evidence)

    @property
    def room_for_evidence(self) -> bool:
        return self.evidence.bytes_needed <= self.memory

    def output(self, index: int) -> Subject:
        if len(self.actual.outputs) == 1:
            return Subject(Part.OUTPUT, index, "output")
        return Subject(Part.OUTPUT, index, f"output {index}")

    def gradient(self, position: int) -> Subject:
        return Subject(Part.GRADIENT, position, f"gradient of {self.call.label(position)}")

    def input(self, position: int) -> Subject:
        return Subject(Part.INPUT, position, self.call.label(position))


class Check(NamedTuple):
    """`checks.verdict.CHECKS` lists them all, in order."""

    run: Callable[[Sides, Report], None]
    # Whether the case asks for this check, and the target gave what it looks at.
    applies: Callable[[Sides], bool]
    needs_oracle: bool
