"""A torch answer's gradient against central differences of its own value, in float64."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, widen
from conformance.oracles.oracle import Cotangents, Oracle, Query, Refusal

STEP = 1e-6
AGREEMENT = 1e-5  # relative to the size of the terms in a slope
_ROUNDING = 1e-14  # of an output, relative to its size
_SMOOTHNESS = 1e-3  # one-sided slopes that differ by more have a kink or a jump between them


class Slopes(NamedTuple):
    """Of the outputs' weighted sum, as one input moves in a random direction."""

    input: str
    by_gradient: float
    by_difference: float
    allowed: float

    @property
    def agree(self) -> bool:
        return abs(self.by_gradient - self.by_difference) <= self.allowed


def slopes_of(oracle: Oracle, call: Call, random: np.random.Generator) -> Iterator[Slopes]:
    """One for each differentiated input at which the value is finite and smooth. Raises Refusal."""
    arrays = [np.array(widen(array)) for array in call.arrays]
    answer = oracle.evaluate(call, Query(arrays, wide=True))
    middle = _terms(call, answer.outcome.outputs, answer.cotangents)
    if not middle.size:
        return
    for position, gradient in (answer.outcome.gradients or {}).items():
        direction = _direction(arrays[position], random)
        sides = []
        for step in (-STEP, STEP):
            moved = [*arrays[:position], np.asarray(arrays[position] + step * direction), *arrays[position + 1 :]]
            try:
                outputs = oracle.evaluate(call, Query(moved, wide=True, gradients=False)).outcome.outputs
            except Refusal:  # the input lay on the edge of its domain
                break
            if [output.shape for output in outputs] == [output.shape for output in answer.outcome.outputs]:
                sides.append(_terms(call, outputs, answer.cotangents))
        if len(sides) < 2 or not np.isfinite([middle, *sides]).all():
            continue
        left, right = (middle - sides[0]) / STEP, (sides[1] - middle) / STEP
        size = np.abs(left + right).sum() / 2
        noise = _ROUNDING * max(np.abs(middle).sum(), 1) / STEP
        curvature = np.abs(right - left).sum()
        if curvature > _SMOOTHNESS * size + noise:
            continue
        by_gradient = 0.0
        if gradient is not None:
            by_gradient = float(np.vdot(gradient, direction).real)
        by_difference = float((left + right).sum() / 2)
        yield Slopes(call.inputs[position].name, by_gradient, by_difference, float(AGREEMENT * size + noise))


def _terms(call: Call, outputs: list[Array], cotangents: Cotangents) -> Array:
    """The terms of the sum that the oracle differentiates."""
    terms = [np.zeros(0)]
    for output, cotangent in zip(outputs, cotangents):
        if cotangent is None:
            continue
        if call.declaration.gradients.gauge:
            terms.append(np.ravel(cotangent.real * np.abs(output) ** 2 / 2))
        else:
            terms.append(np.ravel((np.conj(cotangent) * output).real))
    return np.concatenate(terms)


def _direction(array: Array, random: np.random.Generator) -> Array:
    """It keeps the structure that an API may demand: zeros stay zeros, and a Hermitian matrix stays Hermitian."""
    direction = random.normal(size=array.shape)
    if np.iscomplexobj(array):
        direction = direction + 1j * random.normal(size=array.shape)
    if array.ndim >= 2 and np.array_equal(array, _adjoint(array)):
        direction = direction + _adjoint(direction)
    return np.where(np.isfinite(array) & (array != 0), direction, 0)


def _adjoint(array: Array) -> Array:
    return np.conj(np.swapaxes(array, -1, -2))
