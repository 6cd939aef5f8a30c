"""Judging a call that autocast computed in a narrow dtype at that dtype's precision."""

from dataclasses import replace

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import dtype_name, rounded, widen
from conformance.oracles.oracle import Outcome

_ELIGIBLE = ("float32", "float16", "bfloat16")


def at_precision(narrow: str, call: Call, actual: Outcome, expected: Outcome) -> tuple[Outcome, Outcome]:
    """Round both sides' outputs to the narrow dtype. The allowance, also of gradients, follows from theirs.

    Autocast chooses among the eligible dtypes, so any of them is right. Another dtype is still a finding.
    """
    if any(dtype_name(output.dtype) == "bfloat16" for output in expected.outputs):
        narrow = "bfloat16"  # coarser than float16

    def narrowed(outcome: Outcome) -> Outcome:
        outputs = [rounded(item, narrow) if dtype_name(item.dtype) in _ELIGIBLE else item for item in outcome.outputs]
        return replace(outcome, outputs=outputs)

    if call.comparison.gradient_scale is None:
        # The backward pass works from rounded intermediates, which the oracle in float32 does not show.
        sizes = [np.abs(widen(item)) for item in (expected.gradients or {}).values() if item is not None]
        largest = max((size[np.isfinite(size)].max(initial=0) for size in sizes), default=0)
        call.comparison = call.comparison.copy("", gradient_scale=lambda a: largest)
    return narrowed(actual), narrowed(expected)
