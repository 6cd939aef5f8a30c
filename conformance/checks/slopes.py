"""One-sided finite differences of a call's outputs, weighted by the cotangents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.checks.evidence import Evidence
from conformance.model.arrays import Array

STEP = 1e-6
SLACK = 1e-4  # the relative accuracy that a one-sided difference can be trusted to

Direction = dict[int, Array]  # by input, how far each element moves


class Interval(NamedTuple):
    """Of slopes. The ends are numbers, or arrays of one shape."""

    low: Array
    high: Array

    def is_known(self) -> bool:
        return not np.isnan(self.low)

    def is_wide(self) -> Array:
        """Whether the ends differ by more than they can be trusted to, so that there is no one derivative."""
        return self.high - self.low > 10 * SLACK * self._size() + 1e-5

    def is_jump(self) -> Array:
        """Whether a value changes by 0.01 or more within one step."""
        return self.high - self.low > 0.01 / STEP

    def holds(self, value: Array, allowed: Array) -> Array:
        margin = allowed + SLACK * self._size() + 1e-7
        return (value >= self.low - margin) & (value <= self.high + margin)

    def _size(self) -> Array:
        return np.maximum(np.abs(self.low), np.abs(self.high))


class Slopes:
    def __init__(self, evidence: Evidence, outputs: Sequence[Array]) -> None:
        self._evidence = evidence
        self._outputs = outputs  # in float64, before any move
        self.total_weight = sum(float(np.abs(item).sum()) for item in evidence.cotangents if item is not None)

    def along(self, direction: Direction, value: float) -> Interval:
        """The least and the greatest slope, for elements of about this value. Each output may take either side."""
        right, left = self.one_side(direction, value), self.one_side(direction, value, sign=-1)
        if right is None or left is None:
            return Interval(np.nan, np.nan)
        # Outside the domain, or where an output is not finite, one side has no slope.
        return Interval(np.nansum(np.fmin(right, left)), np.nansum(np.fmax(right, left)))

    def one_side(self, direction: Direction, value: float, sign: int = 1) -> Array | None:
        """The slope of each element of each output, or None if they cannot be measured."""
        evidence = self._evidence
        step = sign * STEP * (abs(value) or 1.0)
        arrays = list(evidence.wide)
        for position, moves in direction.items():
            arrays[position] = np.asarray(arrays[position] + step * moves.reshape(arrays[position].shape))
        moved = evidence.in_float64(arrays, gradients=False)
        if moved is None or [item.shape for item in moved.outputs] != [item.shape for item in self._outputs]:
            return None
        slopes = [np.zeros(0)]
        for before, after, cotangent in zip(self._outputs, moved.outputs, evidence.cotangents):
            if cotangent is None:
                continue
            if evidence.call.declaration.gradients.gauge:
                slope = cotangent.real * (np.abs(after) ** 2 - np.abs(before) ** 2) / (2 * step)
            else:
                slope = (np.conj(cotangent) * (after - before)).real / step
                # A step that is lost in the rounding of a large output measures nothing.
                blur = np.abs(before) * 2.0**-52 / abs(step)
                if np.any((after != before) & (blur > SLACK * np.abs(slope))) or np.all(blur > SLACK):
                    return None
            slopes.append(np.ravel(slope))
        return np.concatenate(slopes)
