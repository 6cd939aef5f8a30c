"""Running a failed case again with one thing changed, and all else as it was."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from conformance.cases.identity import revise
from conformance.checks.evidence import Effort
from conformance.execute.admission import admit, give_inputs
from conformance.execute.assignment import Assignment
from conformance.execute.progress import Progress
from conformance.execute.runner import Runner
from conformance.execute.trial import Declined, Trial
from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, rounded
from conformance.model.case import Case

_INVALID_CALL_SECONDS = 1.0  # a kernel that answers one invalid call may hang on another


@dataclass
class Prober:
    assignment: Assignment
    progress: Progress
    runner: Runner

    def prepare(self, case: Case, like: Trial) -> Call | None:
        """The case with inputs and cotangents from the trial's seed. Its own id would draw others."""
        call = admit(case, self.assignment, self.progress)
        if isinstance(call, Declined):
            return None
        call.seed = like.call.seed
        if give_inputs(call, self.progress):
            return None
        return call

    def run(self, case: Case, like: Trial, arrays: Sequence[Array] = ()) -> Trial | None:
        """`arrays` replace the values of the case's inputs. None if the case cannot run."""
        faults = like.judgement.faults
        is_wrong_forward = like.judgement.verdict == "mismatch" and faults[0].finding.phase == "forward"
        if is_wrong_forward and case.program.is_single_call:
            case = revise(case, grad=False, order=1, infer=False)  # later phases are slow to judge
        call = self.prepare(case, like)
        if call is None:
            return None
        for own, given in zip(call.arrays, arrays):
            with np.errstate(all="ignore"):
                own[...] = rounded(given, dtype_name(own.dtype)).reshape(own.shape)
        hurry = _INVALID_CALL_SECONDS if like.judgement.verdict == "missing_error" else None
        (trial,) = self.runner.run([call], self.runner.spare, hurry, Effort.SYMPTOM)
        if trial.judgement.verdict == "missing_error" and all(array.size for array in call.arrays):
            self.runner.spare.restart()  # it may have written out of bounds
        return trial


def fails_alike(one: Trial, other: Trial | None) -> bool:
    return other is not None and _symptom(one) == _symptom(other)


def passes(trial: Trial | None) -> bool:
    return trial is not None and trial.judgement.verdict == "pass"


def _symptom(trial: Trial) -> Hashable:
    judgement, error = trial.judgement, trial.judgement.error
    if error is not None and judgement.verdict == "target_error":
        return judgement.verdict, error.phase, error.type, error.site
    if error is not None:
        return judgement.verdict, error.phase
    if judgement.verdict == "missing_error":
        return judgement.verdict, judgement.broken_rule
    return judgement.verdict, tuple((fault.finding.kind, fault.finding.phase) for fault in judgement.faults[:1])
