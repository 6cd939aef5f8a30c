"""Whether a sample can have come from a distribution.

Each draw is mapped through its own distribution function, which makes a right sample uniform on [0, 1] whatever the
parameters of each element are. Four statistics judge the bulk of that, and four its tails. No bound needs a
large-sample approximation, so a right generator fails with a chance of at most 8 * FALSE_ALARM, at every size.
A law with two heavy tails has two more statistics.
"""

import math
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from conformance.declare import Array, special
from conformance.model.arrays import limits, numpy_dtype
from conformance.spec.options import UNDECIDED

FALSE_ALARM = 5e-11
_EXPONENT = math.log(2 / FALSE_ALARM)
# For a law with heavy tails. Fewer than the first say nothing, and fewer than the second can only raise a doubt.
_LEAST_DRAWS, _FEW_DRAWS = 4, 32
_DOUBTFUL = 0.05

Facts = dict[str, bool]


class Law(NamedTuple):
    """A distribution for each element. Both sides are given, since 1 - cdf has no digits left in the upper tail."""

    cdf: Callable[[Array], Array]  # the chance of a draw that is no larger
    survival: Callable[[Array], Array]  # the chance of a larger draw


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


def _together(chances: Array) -> float:
    """The chance of a sample as extreme, by Fisher's method: for a right one, this sum is at most a gamma variate."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(special.gammaincc(chances.size, -np.log(chances).sum()))


def heavy_tails(chances: Array) -> Facts:
    """From each draw's chance of one as far out, in a law under which ten times a usual value is a possible draw.

    A small sample may then be wrong and still not be refuted. It is neither a fault nor a pass.
    """
    too_few = chances.size < _LEAST_DRAWS
    if chances.size and (too_few or (chances.size < _FEW_DRAWS and _together(chances) < _DOUBTFUL)):
        return {"the draws have the right scale": UNDECIDED}
    return {}


def both_heavy_tails(sample: Array, law: Law) -> Facts:
    """Values that are too large on both sides weaken the test of each tail alone."""
    finite = sample[np.isfinite(sample)]
    chances = 2 * np.minimum(law.cdf(finite), law.survival(finite))
    return heavy_tails(chances) | _tail_facts(chances, "far out")


def _tail_facts(chances: Array, extreme: str) -> Facts:
    """From each draw's chance of one as extreme. These are what a small sample is judged by."""
    chances = np.minimum(np.ravel(chances), 1)
    if not chances.size:
        return {}
    return {
        f"no value is too {extreme} for its distribution": bool(chances.min() >= FALSE_ALARM / chances.size),
        f"the values together are not too {extreme}": bool(_together(chances) >= FALSE_ALARM),
    }


def _tails(no_larger: Array, no_smaller: Array) -> Facts:
    return _tail_facts(no_larger, "small") | _tail_facts(no_smaller, "large")


def continuous(sample: Array, law: Law, dtype: str, scale: Array = 0.0) -> Facts:
    """`scale` is the size of the numbers that a value is computed from. A value near 0 still carries their rounding."""
    step = resolution(dtype)
    _, smallest, largest = limits(numpy_dtype(dtype))
    with np.errstate(all="ignore"):
        # An infinity stands for any value that overflows.
        finite = np.clip(sample, -largest, largest)
        error = step * np.abs(finite) + step * np.abs(scale) + smallest
        least, most = np.minimum(sample, finite) - error, np.maximum(sample, finite) + error
        low, high, no_smaller = law.cdf(least), law.cdf(most), law.survival(least)
    telling = high - low < 1  # a deviation of 0 leaves nothing to chance
    bulk = uniform_between(np.clip(low[telling] - step, 0, 1), np.clip(high[telling] + step, 0, 1))
    return _tails(high, no_smaller) | bulk


def within_steps(below: Array, through: Array, step: float = 2.0**-23) -> Facts:
    """For discrete draws, from the chances of a smaller one and of one no larger. A random point between is uniform."""
    below, through = np.ravel(below), np.ravel(through)
    rng = np.random.default_rng(zlib.crc32(through.tobytes()))
    point = below + rng.random(below.size) * (through - below)
    return uniform_between(np.clip(point - step, 0, 1), np.clip(point + step, 0, 1))


def counts(sample: Array, law: Law, least: Array, most: Array, step: float = 2.0**-23) -> Facts:
    """For whole numbers from `least` to `most`."""
    if not (np.isfinite(sample) & (sample == np.floor(sample)) & (sample >= least) & (sample <= most)).all():
        return {"every value is a whole number that can occur": False}
    with np.errstate(all="ignore"):
        below = np.where(sample > least, law.cdf(sample - 1), 0)
        through = np.where(sample < most, law.cdf(sample), 1)
        no_smaller = np.where(sample > least, law.survival(sample - 1), 1)
    return _tails(through, no_smaller) | within_steps(below, through, step)
