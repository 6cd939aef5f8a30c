"""A case that has been run and judged, and its result."""

from dataclasses import dataclass
from typing import NamedTuple

from conformance.cases.stored import options_of, result_for
from conformance.checks.judgement import Judgement
from conformance.execute.client import Response
from conformance.execute.limits import Job
from conformance.generate.call import Call
from conformance.generate.ordinary import SPECIAL_FILLS
from conformance.generate.tensors import Input
from conformance.model.case import TRACED, Case
from conformance.model.records import Error, Result
from conformance.oracles.opinion import Opinion


@dataclass(slots=True)
class Trial:
    """A case that reached the target."""

    call: Call
    job: Job
    opinion: Opinion
    response: Response
    judgement: Judgement

    @property
    def case(self) -> Case:
        return self.call.case

    @property
    def last_step(self) -> int:
        """The one that a failure shows at, or else the case's last."""
        error = self.judgement.error
        steps = [fault.finding.step for fault in self.judgement.faults] + [error.step if error else 0]
        return min(filter(None, steps), default=len(self.case.program.steps))

    def result(self) -> Result:
        result = _result(self.case, self.judgement, self.call)
        failure = self.response.reply.failure
        if failure is not None and result.error is None and result.verdict != "pass" and not result.failed:
            # An error that is no fault is still worth seeing, in brief.
            result.error = Error(failure.type, failure.first_line[:200], failure.phase.label)
        return result


class Declined(NamedTuple):
    """A case that got its verdict without running."""

    case: Case
    judgement: Judgement
    call: Call | None = None

    def result(self) -> Result:
        return _result(self.case, self.judgement, self.call)


def _result(case: Case, judgement: Judgement, call: Call | None) -> Result:
    result = result_for(case, judgement.verdict, judgement.reason)
    result.notes = judgement.notes
    result.compared = judgement.compared
    if judgement.verdict != "pass":
        result.severity = judgement.severity
        result.reason_code = judgement.reason_code
        result.findings = [fault.finding for fault in judgement.faults]
        result.error = judgement.error
        result.second_opinion = judgement.second_opinion
    if judgement.culprit is not None:
        result.culprit = judgement.culprit.call
        result.culprit_options = options_of(judgement.culprit)
    if call is not None and TRACED in case.tags:
        result.conventions = _conventions(call)
    if call is not None and call.inputs:
        result.dtype = call.inputs[0].spec.dtype
        result.aspects = _aspects(call.inputs, judgement)
    return result


def _conventions(call: Call) -> str:
    """Someone who ports a model must hear of them, since a pass does not say that torch's namesake agrees."""
    kinds = [operation.kind for operation in call.program.operations if operation.kind] if call.program else []
    texts = [*(kind.conventions for kind in kinds), call.declaration.conventions]
    return " ".join(dict.fromkeys(filter(None, texts)))


def _aspects(inputs: list[Input], judgement: Judgement) -> list[str]:
    found = set()
    for tensor in inputs:
        spec = tensor.spec
        if 0 in spec.shape:
            found.add("0-size")
        if not spec.shape:
            found.add("0-d")
        non_finite = spec.values is not None and any(value * 0 != 0 for value in spec.values)
        if non_finite or spec.fill in SPECIAL_FILLS:
            found.add("special values")
        if tensor.strides:
            found.add("strided")
    differentiated = judgement.actual is not None and judgement.actual.gradients is not None
    if differentiated or (judgement.error is not None and judgement.error.phase == "backward"):
        found.add("gradient")
    return sorted(found)
