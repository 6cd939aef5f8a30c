"""Giving a failure its cause, in the judge, while its arrays and its oracle are at hand."""

import numpy as np

from conformance.cases.identity import revise
from conformance.execute.causes import set_cause
from conformance.execute.circumstances import circumstance_of
from conformance.execute.probing import Prober, passes
from conformance.execute.processes import ForkserverGone
from conformance.execute.recovery import Stage
from conformance.execute.signatures import signature_of
from conformance.execute.trial import Trial
from conformance.model.cause import SHARED_SIGNATURES, SPARSE, Circumstance, Signature
from conformance.model.program import CALLED
from conformance.model.records import Result
from conformance.wire.steps import Action

_MOST_BYTES = 1 << 24  # a larger case is not run again for its cause
_LOADS = "set_state_dict"
_NO_SWITCHES = ("data_format", "dtype", "keepdim", "name", "reduction")
_PROBED_VERDICTS = ("mismatch", "target_error", "missing_error", "crash")
# These say how the fault works, so the input adds nothing.
_MECHANISMS: dict[Signature | None, Circumstance] = {
    **dict.fromkeys(SHARED_SIGNATURES, Circumstance.ORDINARY),
    Signature.FLOAT32_DIGITS: Circumstance.ORDINARY,
    Signature.MISSING_CONJUGATE: Circumstance.COMPLEX,
    Signature.NARROW_ACCUMULATOR: Circumstance.NARROW_FLOAT,
}


def diagnosed(trial: Trial, prober: Prober) -> Result:
    result = trial.result()
    if not result.failed:
        return result
    signature = circumstance = None
    member = _member(trial)
    if _can_be_probed(trial):
        prober.progress.turn_to(trial.case)
        prober.progress.enter(Stage.COMPARISON)
        try:
            with np.errstate(all="ignore"):
                signature = signature_of(trial, prober)
                circumstance = _MECHANISMS.get(signature)
                if circumstance is None:
                    circumstance, plainest = circumstance_of(trial, prober)
                    if not member and circumstance is Circumstance.ORDINARY:
                        member = _branch(plainest, prober)
        except ForkserverGone:
            raise
        except Exception as error:  # a declaration's hook may fail on the changed call, and the verdict still stands
            result.notes = [*result.notes, f"its cause was not tested: {type(error).__name__}"]
        prober.progress.waiting()
    set_cause(result, signature, circumstance, member)
    return result


def _member(trial: Trial) -> str:
    """Each method of a class has its own code, and so have sparse gradients and the loading of a state."""
    program = trial.call.program
    if program is None:
        return ""
    operations = [operation for operation in program.operations if operation.number <= trial.last_step]
    if any(operation.kwargs.get("sparse") is True for operation in operations):
        return SPARSE
    is_forward = all(fault.finding.phase == "forward" for fault in trial.judgement.faults[:1])
    if is_forward and any(operation.api == _LOADS for operation in operations):
        return _LOADS
    last = operations[-1]
    is_named_member = last.action in (Action.METHOD, Action.ATTRIBUTE) and last.api != CALLED
    return last.api if is_named_member else ""


def _branch(trial: Trial, prober: Prober) -> str:
    """What tells wrong values apart on ordinary input, so that one fault of an API does not hide another."""
    faults = trial.judgement.faults
    if not faults or faults[0].wrong is None or faults[0].finding.phase != "forward":
        return ""
    if np.isnan(faults[0].wrong.actual).any():
        return "NaN"
    # Only a switch chooses other code. Without a size or a layout, a call may pass by chance.
    for keyword, value in sorted(trial.case.program.keywords().items()):
        if isinstance(value, bool | str) and keyword not in _NO_SWITCHES:
            without = revise(trial.case, program=trial.case.program.without_keyword(keyword))
            if passes(prober.run(without, trial)):
                return keyword
    return ""


def _can_be_probed(trial: Trial) -> bool:
    # A pin holds for one call only.
    is_pinned = trial.case.expect is not None
    return not is_pinned and trial.judgement.verdict in _PROBED_VERDICTS and trial.call.nbytes <= _MOST_BYTES
