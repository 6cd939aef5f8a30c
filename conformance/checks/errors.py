"""The verdict where the target raised, died or hung: is it to blame?"""

import re

from conformance.checks.check import Fault
from conformance.checks.judgement import Judgement, inconclusive
from conformance.generate.call import Call
from conformance.generate.usage import mixes_dtypes, why_refusable
from conformance.model.reason import Reason
from conformance.model.records import Error, Finding
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.opinion import Opinion
from conformance.oracles.oracle import Refusal
from conformance.wire.messages import Failure, Phase, Trouble

_TERABYTES = re.compile(r"\d{13}")  # in a framework's message about an allocation
_MOST_BYTES_FOR_NUMPY = 1 << 28
_IN_PHASE = {
    Phase.BACKWARD: " in the backward pass",
    Phase.SECOND_ORDER: " in the second-order gradient",
    Phase.INFERRED: " while inferring shapes",
}


def judge_failure(call: Call, opinion: Opinion, failure: Failure, ask_numpy: bool) -> Judgement:
    judgement = _verdict(call, opinion, failure, ask_numpy)
    if judgement.error is not None and failure.phase > Phase.BACKWARD:
        judgement.faults.append(Fault(Finding("error", failure.phase.label, judgement.reason)))
    return judgement


def _verdict(call: Call, opinion: Opinion, failure: Failure, ask_numpy: bool) -> Judgement:
    trouble, said = failure.trouble, _describe(failure)
    if trouble in (Trouble.CRASH, Trouble.TIMEOUT):
        return Judgement(trouble.value, said, error=_record(failure))
    if trouble == Trouble.TRAP and opinion.refusal is not None and _both_refuse(opinion, failure):
        if call.case.expect is not None and call.case.expect.error:
            return Judgement("pass")
        return Judgement("rejected", opinion.refusal.why, Reason.INVALID_CALL)  # a device's only way to refuse
    if trouble in (Trouble.STICKY, Trouble.TRAP):
        return Judgement("crash", f"a device error left the process unusable: {said}", error=_record(failure))
    if excused := _excuse(call, opinion, failure, said):
        return excused
    judgement = Judgement("target_error", said, error=_record(failure))
    if ask_numpy and call.nbytes <= _MOST_BYTES_FOR_NUMPY:
        judgement.second_opinion = _numpy_on_validity(call)
    return judgement


def _excuse(call: Call, opinion: Opinion, failure: Failure, said: str) -> Judgement | None:
    """The verdict where an exception is no fault of the target's, or cannot be shown to be one."""
    answer, refusal = opinion
    trouble, forward = failure.trouble, failure.phase <= Phase.FORWARD
    both_refuse = _both_refuse(opinion, failure)
    # Asking for terabytes on a call that the oracle answered is a wrong size in the kernel, and no shortage.
    absurd_size = answer is not None and _TERABYTES.search(said) is not None
    if trouble == Trouble.MEMORY and not both_refuse and not absurd_size:
        return inconclusive(Reason.TARGET_OUT_OF_MEMORY, f"out of memory: {said}")
    if trouble == Trouble.SET_UP:
        return inconclusive(Reason.NO_INPUTS, f"the target could not make the inputs: {said}")

    lacks = trouble == Trouble.UNSUPPORTED or (trouble == Trouble.MIXED_DTYPES and mixes_dtypes(call))
    expects_error = call.case.expect is not None and call.case.expect.error
    if expects_error and forward and not failure.declined and (both_refuse or not lacks):
        return Judgement("pass")
    if refusal is not None and both_refuse and not failure.declined:
        return Judgement("rejected", refusal.why, Reason.INVALID_CALL)
    if lacks:
        return Judgement("unsupported", said, Reason.TARGET_LACKS)

    # What another build or mode answers is a regression here, whether or not it is documented.
    if answer is None or answer.reply is None:
        why = why_refusable(call) or (answer and answer.refusable)
        if why:
            return Judgement("rejected", f"{why}; {said}", Reason.UNDOCUMENTED_USE)
    if answer is None:
        assert refusal is not None
        return inconclusive(refusal.reason, f"{refusal.why}; the target raised {said}")
    if failure.phase in (Phase.BACKWARD, Phase.SECOND_ORDER) and answer.outcome.gradients is None and not call.random:
        why = answer.backward_error or "NumPy has no gradients"
        return inconclusive(Reason.NO_ORACLE_GRADIENT, f"the gradients have no oracle: {why}; the target raised {said}")
    return None


def _both_refuse(opinion: Opinion, failure: Failure) -> bool:
    ruled_out = opinion.refusal is not None and opinion.refusal.reason in (Reason.INVALID_CALL, Reason.ORACLE_REFUSED)
    return ruled_out and failure.phase <= Phase.FORWARD


def _describe(failure: Failure) -> str:
    said = failure.first_line[:300]
    if failure.trouble not in (Trouble.CRASH, Trouble.TIMEOUT, Trouble.MEMORY):
        said = f"{failure.type}: {said}"
    if failure.inside:
        said += f" (in {failure.inside})"
    return said + _IN_PHASE.get(failure.phase, "")


def _record(failure: Failure) -> Error:
    error = Error(failure.type, failure.message, failure.phase.label, failure.site, failure.inside, failure.traceback)
    error.died = failure.trouble == Trouble.CRASH
    return error


def _numpy_on_validity(call: Call) -> str:
    try:
        NUMPY.evaluate(call)
    except Refusal as refusal:
        return f"NumPy has no answer: {refusal.why}"
    return "NumPy has an answer too"
