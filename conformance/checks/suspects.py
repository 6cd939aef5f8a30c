"""The quick comparison, which clears the elements that are plainly right."""

from typing import Any, NamedTuple

import numpy as np

from conformance.checks.wrong import Wrong
from conformance.model.arrays import Array, inexact, limits, widen
from conformance.model.case import Tolerance

QUICK_ULPS = 4
MOST_LISTED = 1 << 24  # past this many the elements are counted but not listed
_CHUNK = 1 << 20  # elements compared at a time, so that a huge array needs no huge temporaries


class Suspects(NamedTuple):
    at: Array  # flat indices
    unlisted: int = 0


def same(one: Array, other: Array) -> Array:
    """Equal, or both NaN."""
    return (one == other) | ((one != one) & (other != other))


def identical(actual: Array, expected: Array) -> bool:
    """The quickest test, for small arrays."""
    return bool(actual.nbytes < _CHUNK and actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes())


def quick_bound(dtype: Any) -> float:
    """The relative difference that needs no explanation."""
    roundoff = limits(dtype)[0]
    if roundoff > 0.01:  # float8 has few digits to spare
        return 2 * roundoff
    return QUICK_ULPS * roundoff


def suspects(
    actual: Array, expected: Array, relative: float, tolerance: Tolerance | None = None, signed_zeros: bool = False
) -> Suspects:
    """The elements that differ by more than `relative`, or than the user's tolerance if there is one."""
    if actual.size <= _CHUNK:
        return Suspects(np.flatnonzero(_differs(actual, expected, relative, tolerance, signed_zeros)))
    actual, expected = actual.reshape(-1), expected.reshape(-1)
    found, count = [], 0
    for start in range(0, actual.size, _CHUNK):
        part = slice(start, start + _CHUNK)
        here = np.flatnonzero(_differs(actual[part], expected[part], relative, tolerance, signed_zeros))
        if count < MOST_LISTED:
            found.append(here + start)
        count += here.size
    listed = np.concatenate(found)
    return Suspects(listed, count - listed.size)


def _differs(actual: Array, expected: Array, relative: float, tolerance: Tolerance | None, signed_zeros: bool) -> Array:
    if actual.dtype.kind == "b" and expected.dtype.kind == "b":
        return actual.view(np.uint8) != expected.view(np.uint8)  # a kernel can leave other bytes than 0 and 1
    if not inexact(actual) and not inexact(expected):
        return actual != expected
    if actual.dtype != expected.dtype or actual.dtype.kind not in "fc" or actual.itemsize < 4:
        actual, expected = widen(actual), widen(expected)
    if tolerance is None:
        bound = relative * np.abs(expected)
    elif tolerance.bitwise:
        bound, signed_zeros = 0.0, True
    else:
        bound = tolerance.atol + tolerance.rtol * np.abs(widen(expected))
    # Subtracting the bound keeps an infinite one from excusing anything: the result is NaN.
    differs = ~(np.abs(actual - expected) - bound <= 0)
    if differs.any():
        differs &= ~same(actual, expected)
    if signed_zeros and actual.dtype.kind == "f":
        differs |= (actual == 0) & (expected == 0) & (np.signbit(actual) != np.signbit(expected))
    return differs


def all_wrong(actual: Array, expected: Array, found: Suspects, tolerance: Tolerance | None = None) -> Wrong:
    """Where no further allowance is computed, every suspect is wrong."""
    got, want = widen(actual.take(found.at)), widen(expected.take(found.at))
    allowed = np.zeros(found.at.shape)
    if tolerance is not None and not tolerance.bitwise and inexact(want):
        allowed = tolerance.atol + tolerance.rtol * np.abs(want)
    return Wrong(found.at, got, want, allowed, None, found.unlisted)
