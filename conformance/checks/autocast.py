"""Judging a call that autocast computed in a narrow dtype at that dtype's precision."""

from dataclasses import replace

from conformance.checks.check import Sides
from conformance.model.arrays import dtype_name, largest_finite, rounded, widen
from conformance.model.outcome import Outcome

_ELIGIBLE = ("float32", "float16", "bfloat16")


def at_precision(narrow: str, sides: Sides) -> Sides:
    """Round both sides' outputs to the narrow dtype. The allowance, also of gradients, follows from theirs.

    Autocast chooses among the eligible dtypes, so any of them is right. Another dtype is still a finding.
    """
    call, expected = sides.call, sides.expected
    if any(dtype_name(output.dtype) == "bfloat16" for output in expected.outputs):
        narrow = "bfloat16"  # coarser than float16

    def narrowed(outcome: Outcome) -> Outcome:
        outputs = [rounded(item, narrow) if dtype_name(item.dtype) in _ELIGIBLE else item for item in outcome.outputs]
        return replace(outcome, outputs=outputs)

    if call.declaration.rounding.gradient_scale is None:
        # The backward pass works from rounded intermediates, which the oracle in float32 does not show.
        gradients = [item for item in (expected.gradients or {}).values() if item is not None]
        largest = max((largest_finite(widen(gradient)) for gradient in gradients), default=0.0)
        call = replace(call, declaration=call.declaration.copy(call.declaration.name, gradient_scale=lambda a: largest))
    answer = replace(sides.answer, outcome=narrowed(expected))
    return replace(sides, call=call, actual=narrowed(sides.actual), oracle_answer=answer)
