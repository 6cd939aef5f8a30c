"""Whether a sample can have come from a distribution.

Each draw is mapped through its own distribution function, which makes a right sample uniform on [0, 1] whatever the
parameters of each element are. Four statistics of that are held to bounds that need no large-sample approximation, so
a right generator fails with a chance of at most 4 * FALSE_ALARM for each sample, at every size.
"""

import math
import zlib
from collections.abc import Callable

import numpy as np

from conformance.declare import Array
from conformance.model.arrays import limits, numpy_dtype

FALSE_ALARM = 5e-11
_EXPONENT = math.log(2 / FALSE_ALARM)

Facts = dict[str, bool]


def resolution(dtype: str) -> float:
    """Generators commonly draw float32 variates even for a wider result."""
    return max(2 * limits(numpy_dtype(dtype))[0] if "float" in dtype else 0.0, 2.0**-23)


def _mean_is_near(terms: Array, mean: float, variance: float, slack: float) -> bool:
    """Bernstein's inequality, for independent terms within 1 of their mean."""
    if not terms.size:
        return True
    reach = _EXPONENT / (3 * terms.size)
    return bool(abs(terms.mean() - mean) <= reach + math.sqrt(reach**2 + 2 * variance * _EXPONENT / terms.size) + slack)


def uniform_between(low: Array, high: Array) -> Facts:
    """That independent uniform variates can lie between these bounds, which are as far apart as rounding blurs them."""
    low, high = np.ravel(low), np.ravel(high)
    count = low.size
    if not count:
        return {}
    centred, blur = low + high - 1, float(np.mean(high - low))
    # The Dvoretzky-Kiefer-Wolfowitz inequality bounds the whole empirical distribution function.
    steps, band = np.arange(count + 1) / count, math.sqrt(_EXPONENT / (2 * count))
    fits = (steps[1:] - np.sort(high) <= band).all() and (np.sort(low) - steps[:-1] <= band).all()
    return {
        "the sample follows the distribution function": bool(fits),
        "the sample is centred as it should be": _mean_is_near(centred, 0, 1 / 3, blur),
        "the sample is spread as it should be": _mean_is_near(centred**2, 1 / 3, 4 / 45, 2 * blur),
        "neighbours are independent": _mean_is_near(centred[:-1:2] * centred[1::2], 0, 1 / 9, 3 * blur),
    }


def continuous(sample: Array, cdf: Callable[[Array], Array], dtype: str, origin: Array = 0.0) -> Facts:
    """`origin` is what was added to the variates, whose rounding a value near 0 still carries."""
    step = resolution(dtype)
    smallest = limits(numpy_dtype(dtype))[1]
    with np.errstate(all="ignore"):
        error = np.where(np.isfinite(sample), step * (np.abs(sample) + np.abs(origin)), 0) + smallest
        low, high = cdf(sample - error), cdf(sample + error)
    known = ~np.isnan(low + high)  # a scale of 0 leaves nothing to chance
    return uniform_between(np.clip(low[known] - step, 0, 1), np.clip(high[known] + step, 0, 1))


def within_steps(below: Array, through: Array, step: float = 2.0**-23) -> Facts:
    """For discrete draws, from the chances of a smaller one and of one no larger. A random point between is uniform."""
    below, through = np.ravel(below), np.ravel(through)
    rng = np.random.default_rng(zlib.crc32(through.tobytes()))
    point = below + rng.random(below.size) * (through - below)
    return uniform_between(np.clip(point - step, 0, 1), np.clip(point + step, 0, 1))


def counts(sample: Array, cdf: Callable[[Array], Array], least: Array, most: Array, step: float = 2.0**-23) -> Facts:
    """For whole numbers from `least` to `most`."""
    if not (np.isfinite(sample) & (sample == np.floor(sample)) & (sample >= least) & (sample <= most)).all():
        return {"every value is a whole number that can occur": False}
    with np.errstate(all="ignore"):
        return within_steps(np.where(sample > least, cdf(sample - 1), 0), np.where(sample < most, cdf(sample), 1), step)
