"""The output elements for which the mathematics or the documentation gives no single answer."""

import numpy as np

from conformance.checks.check import Sides
from conformance.checks.suspects import quick_bound, same
from conformance.generate.hooks import declared_mask
from conformance.model.arrays import Array, inexact, widen
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.oracle import Refusal


def gives_numpys_answer(sides: Sides, output: int, got: Array, at: Array) -> Array:
    """Where torch and NumPy disagree and both are right: which of the elements at `at` are NumPy's."""
    either = declared_mask(sides.call, sides.call.declaration.leeway.either, output, got.shape)
    if either is None:
        return np.zeros(at.shape, bool)
    try:
        other = NUMPY.evaluate(sides.call).outcome.outputs[output]
    except Refusal:
        return np.zeros(at.shape, bool)
    found, second = widen(got.take(at)), widen(other.take(at))
    equal = same(found, second)
    if inexact(other):
        equal |= np.isclose(found, second, quick_bound(other.dtype), 0)
    return either.take(at) & equal
