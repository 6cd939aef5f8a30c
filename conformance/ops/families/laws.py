"""What the laws of the random layers share: the rounding that they allow, and tests that a right sampler passes."""

import math
from typing import Any

import numpy as np

from conformance.declare import Array, dtype_of, special
from conformance.model.arrays import limits, numpy_dtype

UNLIKELY = 1e-9  # how often a right sampler fails one check
DEVIATIONS = 6.2  # the same, for a normal statistic


def limits_of(x: Array) -> tuple[float, float, float]:
    """The unit roundoff, and the least and the largest normal number, of the dtype that x had in the call."""
    return limits(numpy_dtype(dtype_of(x)))


def rounding(x: Array, size: Array) -> Array:
    """What a few operations may lose on numbers of this size. Random results are judged no finer than float32."""
    roundoff, smallest, _ = limits_of(x)
    return 32 * max(roundoff / 4, 2.0**-24) * np.abs(size) + smallest


def is_plausible(hits: Any, trials: Any, rate: float, unsure: Any = 0) -> bool:
    """Whether the count may lie in neither far tail of the binomial law. `unsure` further trials may be hits."""
    if not trials:
        return True
    at_most = special.bdtr(hits + unsure, trials, rate)
    at_least = special.bdtr(trials - hits, trials, 1 - rate)
    return bool(min(at_most, at_least) > UNLIKELY)


def is_within(found: Array, centre: Array, radius: Array) -> Array:
    """An element whose centre or radius is not finite has no law, and counts as within."""
    return (np.abs(found - centre) <= radius) | ~np.isfinite(centre + radius)


def hoeffding_bound(squared_ranges: Array, sums: int = 1) -> Array:
    """How far any of several sums of independent terms may lie from its mean, given the terms' squared ranges."""
    underflow = 1e-300  # what squaring may have lost
    return np.sqrt((squared_ranges + underflow) / 2 * math.log(2 * max(sums, 1) / UNLIKELY))


def summed_to(x: Array, shape: tuple[int, ...]) -> Array:
    """Undoes broadcasting."""
    x = x.sum(tuple(range(x.ndim - len(shape))))
    return x.sum(tuple(axis for axis, size in enumerate(shape) if size == 1), keepdims=True)
