"""Judging a call that autocast computed in a narrow dtype at that dtype's precision."""

from dataclasses import replace

from conformance.inputs.arrays import dtype_name, rounded
from conformance.judge.outcome import Outcome


def at_precision(narrow: str, actual: Outcome, expected: Outcome) -> tuple[Outcome, Outcome]:
    """Round both sides' float32 outputs to the narrow dtype. The allowance, also of gradients, follows from theirs.

    Autocast chooses between these two dtypes, so either is right. Any other dtype is still a finding.
    """

    def narrowed(outcome: Outcome) -> Outcome:
        outputs = [rounded(item, narrow) if dtype_name(item.dtype) == "float32" else item for item in outcome.outputs]
        return replace(outcome, outputs=outputs)

    return narrowed(actual), narrowed(expected)
