"""Comparing the values of one array with the oracle's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.checks.allowance import same
from conformance.model.arrays import Array, inexact, limits, widen
from conformance.model.case import Tolerance
from conformance.model.records import Element, ErrorMap, Finding

QUICK_ULPS = 4
MOST_SUSPECTS = 1 << 24  # past this many the elements are counted but not listed
_CHUNK = 1 << 20
_WORST_SHOWN = 5
_MAP_SIDE = 32


@dataclass
class Wrong:
    """The wrong elements of an array, by flat index."""

    at: Array
    actual: Array
    expected: Array
    allowed: Array
    truth: Array | None = None
    unlisted: int = 0

    @property
    def excess(self) -> Array:
        """How many times its allowance each element is off. Inf where it had to be exact, or is not a number."""
        if not inexact(self.actual):
            return np.full(self.at.shape, np.inf)
        ratio = np.abs(self.actual - (self.expected if self.truth is None else self.truth)) / self.allowed
        return np.where(np.isnan(ratio), np.inf, ratio)

    @property
    def worst_first(self) -> Array:
        return np.argsort(-self.excess, kind="stable")


def suspects(
    actual: Array, expected: Array, relative: float, tolerance: Tolerance | None = None, signed_zeros: bool = False
) -> tuple[Array, int]:
    """The flat indices of the elements that are not plainly right, and how many more there are."""
    if actual.size <= _CHUNK:
        return np.flatnonzero(_differs(actual, expected, relative, tolerance, signed_zeros)), 0
    actual, expected = actual.reshape(-1), expected.reshape(-1)
    found, count = [np.zeros(0, np.intp)], 0
    for start in range(0, actual.size, _CHUNK):
        part = slice(start, start + _CHUNK)
        here = np.flatnonzero(_differs(actual[part], expected[part], relative, tolerance, signed_zeros))
        if count < MOST_SUSPECTS:
            found.append(here + start)
        count += here.size
    listed = np.concatenate(found)
    return listed, count - listed.size


def _differs(actual: Array, expected: Array, relative: float, tolerance: Tolerance | None, signed_zeros: bool) -> Array:
    if actual.dtype.kind == "b" and expected.dtype.kind == "b":
        return actual.view(np.uint8) != expected.view(np.uint8)  # a kernel can leave other bytes than 0 and 1
    if not inexact(actual) and not inexact(expected):
        return actual != expected
    if actual.dtype != expected.dtype or actual.dtype.kind not in "fc" or actual.itemsize < 4:
        actual, expected = widen(actual), widen(expected)
    bound = relative * np.abs(expected)
    if tolerance is not None:
        bound = 0.0 if tolerance.bitwise else tolerance.atol + tolerance.rtol * np.abs(widen(expected))
    # Subtracting the bound keeps an infinite one from excusing anything: the result is NaN.
    differs = ~(np.abs(actual - expected) - bound <= 0)
    if differs.any():
        differs &= ~same(actual, expected)
    if (signed_zeros or (tolerance is not None and tolerance.bitwise)) and actual.dtype.kind == "f":
        differs |= (actual == 0) & (expected == 0) & (np.signbit(actual) != np.signbit(expected))
    return differs


def quick_bound(dtype: Any) -> float:
    roundoff = limits(dtype)[0]
    return min(QUICK_ULPS * roundoff, 2 * roundoff if roundoff > 0.01 else 1.0)  # float8 has few digits to spare


def plainly_wrong(actual: Array, expected: Array, at: Array, unlisted: int, tolerance: Tolerance | None) -> Wrong:
    got, want = widen(actual.take(at)), widen(expected.take(at))
    loosened = tolerance is not None and not tolerance.bitwise and inexact(want)
    allowed = tolerance.atol + tolerance.rtol * np.abs(want) if tolerance and loosened else np.zeros(at.shape)
    return Wrong(at, got, want, allowed, None, unlisted)


def number(value: Any, dtype: Any = None) -> str:
    """The shortest text that tells a value from its neighbours in its dtype."""
    if dtype is not None and np.dtype(dtype).kind in "fc":
        value = np.asarray(value).astype(
            dtype if np.iscomplexobj(value) == (np.dtype(dtype).kind == "c") else value.dtype
        )[()]
    return str(value)


def value_finding(wrong: Wrong, like: Array, subject: str, phase: str, kind: str = "value") -> Finding:
    elements, shown = [], wrong.worst_first[:_WORST_SHOWN]
    for position in shown:
        allowed = float(wrong.allowed[position])
        elements.append(
            Element(
                [int(axis) for axis in np.unravel_index(wrong.at[position], like.shape)],
                number(wrong.actual[position], like.dtype),
                number(wrong.expected[position], like.dtype),
                f"{allowed:.2g}" if allowed and np.isfinite(wrong.expected[position]) else "exact",
                "" if wrong.truth is None else number(wrong.truth[position]),
            )
        )
    count, worst = wrong.at.size + wrong.unlisted, elements[0]
    allowed_text = "exactly" if worst.allowed == "exact" else f"within {worst.allowed}"
    # The allowance lies around the truth, which is far from the oracle's own value where that overflows.
    right = worst.expected
    if wrong.truth is not None and worst.allowed != "exact":
        right = number(wrong.truth[shown[0]], like.dtype)
    message = (
        f"{subject}: {count} of {like.size} elements wrong; at {worst.index} "
        f"{worst.actual}, expected {right} {allowed_text}"
    )
    return Finding(kind, phase, message, subject, list(like.shape), count, elements, _error_map(wrong, like.shape))


def _error_map(wrong: Wrong, shape: tuple[int, ...]) -> ErrorMap:
    width = shape[-1] if shape else 1
    height = int(np.prod(shape[:-1], dtype=np.int64))
    rows, columns = min(height, _MAP_SIDE), min(width, _MAP_SIDE)
    excess = wrong.excess
    digits = np.where(np.isfinite(excess), np.clip(np.ceil(np.log10(np.maximum(excess, 1))), 1, 8), 9).astype(np.uint8)
    cells = np.zeros((rows, columns), np.uint8)
    np.maximum.at(cells, (wrong.at // width * rows // height, wrong.at % width * columns // width), digits)
    return ErrorMap(rows, columns, (cells + ord("0")).tobytes().decode())


def identical(actual: Array, expected: Array) -> bool:
    return bool(actual.nbytes < _CHUNK and actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes())
