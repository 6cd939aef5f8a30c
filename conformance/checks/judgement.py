"""A verdict, with its grounds."""

from dataclasses import dataclass, field

from conformance.checks.check import Fault
from conformance.model.case import Case
from conformance.model.outcome import Outcome
from conformance.model.reason import Reason
from conformance.model.records import Error


@dataclass(slots=True)
class Judgement:
    verdict: str
    reason: str = ""  # for people
    reason_code: Reason | None = None
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: Error | None = None
    second_opinion: str = ""
    actual: Outcome | None = None  # what the target answered
    severity: str = ""
    compared: dict[str, tuple[int, int]] = field(default_factory=dict)  # as in a result
    broken_rule: str = ""  # of a `missing_error`
    culprit: Case | None = None  # of a `flaky` case: the earlier one after which it fails

    @property
    def signature(self) -> tuple[str, frozenset[tuple[str, str]]]:
        """Equal for two runs that fail the same way."""
        return self.verdict, frozenset((fault.finding.kind, fault.finding.phase) for fault in self.faults)


def inconclusive(reason_code: Reason, reason: str) -> Judgement:
    return Judgement("inconclusive", reason, reason_code)
