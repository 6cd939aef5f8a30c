"""Where the target and torch agree with each other and not with the documentation, the findings say just that."""

from dataclasses import replace

from conformance.checks.check import Check, Report, Sides
from conformance.checks.gradients import GRADIENTS
from conformance.checks.outputs import OUTPUTS
from conformance.checks.severity import MINOR
from conformance.checks.steps import STEPS
from conformance.generate.call import Call
from conformance.oracles.oracle import Refusal
from conformance.spec.options import TorchVariant


def as_torch_does(call: Call, variant: TorchVariant) -> Call:
    """The same call, which the oracle answers as torch does and not as the documentation says."""
    declaration = call.declaration.copy(call.declaration.name)
    declaration.torch_answer = variant.answer
    declaration.follows_torch = True
    return replace(call, declaration=declaration)


def compare_with_torch_variant(sides: Sides, report: Report) -> None:
    variant = sides.call.declaration.torch_variant
    if variant is None or not report.faults:
        return
    call = as_torch_does(sides.call, variant)
    try:
        other = replace(sides, call=call, oracle_answer=sides.answer.oracle.evaluate(call))
    except Refusal:
        return
    against_torch = Report()
    for check in (OUTPUTS, STEPS, GRADIENTS):
        if check.applies(other):
            check.run(other, against_torch)
    still_wrong = {(fault.finding.phase, fault.finding.subject) for fault in against_torch.faults}
    if not still_wrong:
        report.second_opinion = "torch agrees with the target"
    for fault in report.faults:
        finding = fault.finding
        if (finding.phase, finding.subject) in still_wrong or (finding.phase, "") in still_wrong:
            continue
        finding.severity = MINOR
        finding.message = (
            f"the target and torch agree with each other, and not with the documentation: {variant.documented}"
            f" ({finding.message})"
        )
    # The search through a program's steps ended at this difference, which must not hide a fault of a later step.
    last_step = max(fault.finding.step or 0 for fault in report.faults)
    if all(fault.finding.severity == MINOR for fault in report.faults):
        report.faults += [fault for fault in against_torch.faults if (fault.finding.step or 0) > last_step]


def _applies(sides: Sides) -> bool:
    """Another build as the oracle follows no documentation."""
    return sides.call.declaration.torch_variant is not None and sides.answer.oracle.name == "torch"


DOCUMENTATION = Check(compare_with_torch_variant, _applies, needs_oracle=True)
