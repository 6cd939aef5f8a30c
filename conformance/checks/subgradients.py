"""Settling a disputed gradient in float64: any valid subgradient passes, and only those."""

from collections.abc import Sequence

import numpy as np

from conformance.checks.allowance import Assessment
from conformance.checks.evidence import Evidence
from conformance.generate.tensors import reseed
from conformance.model.arrays import Array, widen

STEP = 1e-6
SLACK = 1e-4  # the relative accuracy that a one-sided difference can be trusted to
SAMPLES = 24
MOST_DIFFERENCES = 96


def settle(index: int, at: Array, found: Assessment, gradients: dict[int, Array | None], evidence: Evidence) -> str:
    """Clear `found.wrong` for the elements of input `index` that are right after all. Returns a note if any are."""
    disputed = np.flatnonzero(found.wrong & np.isfinite(found.actual))
    base = evidence.evaluate(evidence.wide, gradients=False)
    if not disputed.size or base is None or found.actual.dtype.kind == "c":
        return ""
    slopes = _Slopes(evidence, base.outputs)
    got, truth, allowed = found.actual[disputed], found.truth[disputed], found.allowed[disputed]
    values = evidence.wide[index].reshape(-1)[at[disputed]]

    low, high = _nearby_gradients(index, at[disputed], truth, evidence)
    valid = _is_kink(low, high) & _between(got, low, high, allowed)
    if evidence.call.comparison.selects:
        everything = np.sort(evidence.wide[index], axis=None)
        tied = np.searchsorted(everything, values, "right") - np.searchsorted(everything, values, "left") > 1
        valid |= tied & (np.abs(got) <= slopes.total_weight + allowed)
    overruled = False
    unexplained = np.flatnonzero(~valid)
    for count, position in enumerate(unexplained[:MOST_DIFFERENCES]):
        direction = np.zeros(evidence.wide[index].size, bool)
        direction[at[disputed[position]]] = True
        one_low, one_high = slopes.along({index: direction}, values[position])
        near_oracle = _between(truth[position], one_low, one_high, 10 * SLACK * abs(truth[position]) + 1e-6)
        oracle_wrong = not near_oracle and not np.isnan(one_low)
        if _is_kink(one_low, one_high) or oracle_wrong:
            valid[position] = _between(got[position], one_low, one_high, allowed[position])
            overruled |= bool(valid[position] and oracle_wrong)
        elif values[position] == 0:
            near = _nearby_gradients(index, at[disputed[[position]]], truth[[position]], evidence, stillest=True)
            valid[position] = (_is_kink(*near) & _between(got[position], *near, allowed[position])).item()
        if count >= 7 and not valid[unexplained[: count + 1]].any():
            break  # a plain fault: more differences would only lengthen the list
    if unexplained.size > MOST_DIFFERENCES and valid[unexplained[:MOST_DIFFERENCES]].all():
        valid[:] = True  # the sums below still cover every element

    for value in np.unique(values[valid])[:MOST_DIFFERENCES]:
        members = values == value
        if not _shares_add_up(value, gradients, float(allowed[members].sum()), slopes, evidence):
            valid &= ~members
    found.wrong[disputed[valid]] = False
    if not valid.any():
        return ""
    return "finite differences overruled the oracle's gradient" if overruled else "a valid subgradient at a kink"


def _is_kink(low: Array, high: Array) -> Array:
    return high - low > 10 * SLACK * np.maximum(np.abs(low), np.abs(high)) + 1e-5


def _between(value: Array, low: Array, high: Array, allowed: Array) -> Array:
    margin = allowed + SLACK * np.maximum(np.abs(low), np.abs(high)) + 1e-7
    return (value >= low - margin) & (value <= high + margin)


def _nearby_gradients(
    index: int, at: Array, truth: Array, evidence: Evidence, stillest: bool = False
) -> tuple[Array, Array]:
    """The range of the gradient at points close by, which is what the subgradients span.

    With `stillest`, the zeros at `at` move least. Among many, chance would seldom make one the least in magnitude.
    """
    low, high = truth.copy(), truth.copy()
    for trial in range(SAMPLES):
        rng = reseed(evidence.call.seed + 100 + trial)
        arrays = list(evidence.wide)
        for moved in evidence.movable:
            array = arrays[moved]
            arrays[moved] = np.asarray(array + 1e-10 * _unit(array) * rng.uniform(-1, 1, array.shape))
        if stillest:
            arrays[index] = arrays[index].copy()
            arrays[index].put(at, 1e-18 * (-1) ** trial)
        outcome = evidence.evaluate(arrays, gradients=True)
        gradient = (outcome.gradients or {}).get(index) if outcome else None
        if gradient is not None:
            low, high = np.fmin(low, gradient.take(at)), np.fmax(high, gradient.take(at))
        if trial == 3 and not _is_kink(low, high).any():
            break
    return low, high


def _unit(values: Array) -> Array:
    return np.where(values == 0, 1.0, np.abs(values))


def _shares_add_up(
    value: float, gradients: dict[int, Array | None], allowed: float, slopes: "_Slopes", evidence: Evidence
) -> bool:
    """Tied elements may share a gradient in any way, but moving them together must give the sum of their shares."""
    directions = {index: (evidence.wide[index] == value).reshape(-1) for index in gradients}
    shares = [
        widen(gradient).reshape(-1)[directions[index]].real
        for index, gradient in gradients.items()
        if gradient is not None and gradient.size == directions[index].size
    ]
    together = np.concatenate(shares)
    low, high = slopes.along(directions, value)
    rounding = 8 * evidence.coarsest_roundoff * np.abs(together).sum()
    return bool(np.isnan(low) or _between(together.sum(), low, high, allowed + rounding))


class _Slopes:
    """One-sided finite differences of the outputs, weighted by the cotangents."""

    def __init__(self, evidence: Evidence, outputs: Sequence[Array]) -> None:
        self._evidence, self._outputs = evidence, outputs
        self.total_weight = sum(float(np.abs(item).sum()) for item in evidence.cotangents if item is not None)

    def along(self, directions: dict[int, Array], value: float) -> tuple[float, float]:
        """The least and the greatest slope. Each output may take either side of its own kink."""
        step = STEP * (abs(value) or 1.0)
        right, left = self._side(directions, step), self._side(directions, -step)
        if right is None or left is None:
            return np.nan, np.nan
        # Outside the domain, or where an output is not finite, one side has no slope.
        return float(np.nansum(np.fmin(right, left))), float(np.nansum(np.fmax(right, left)))

    def _side(self, directions: dict[int, Array], step: float) -> Array | None:
        evidence = self._evidence
        arrays = list(evidence.wide)
        for index, direction in directions.items():
            arrays[index] = np.asarray(arrays[index] + step * direction.reshape(arrays[index].shape))
        moved = evidence.evaluate(arrays, gradients=False)
        if moved is None or [item.shape for item in moved.outputs] != [item.shape for item in self._outputs]:
            return None
        slopes = [np.zeros(0)]
        for before, after, cotangent in zip(self._outputs, moved.outputs, evidence.cotangents):
            if cotangent is not None and evidence.call.comparison.gauge:
                slopes.append(np.ravel(cotangent.real * (np.abs(after) ** 2 - np.abs(before) ** 2) / (2 * step)))
            elif cotangent is not None:
                # A step lost in the rounding of a large output measures nothing.
                blur = np.abs(before) * 2.0**-52 / abs(step)
                slope = (np.conj(cotangent) * (after - before)).real / step
                if np.any((after != before) & (blur > SLACK * np.abs(slope))) or np.all(blur > SLACK):
                    return None
                slopes.append(np.ravel(slope))
        return np.concatenate(slopes)
