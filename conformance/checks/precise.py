"""A truth above float64 for elementwise functions, from mpmath. torch in float64 shares some faults of the targets."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.generate.hooks import ask
from conformance.model.arrays import Array, inexact
from conformance.model.outcome import Part, Subject
from conformance.spec.declaration import Declaration
from conformance.spec.lazy import mpmath

MOST_ELEMENTS = 24  # of one call, since each takes up to a millisecond
_BITS = 160
_MOST_BITS = 1400  # enough to see a slope of 1e-308 beside a value of 1
_STEP_BITS = 50
_FIRST_STEP_BITS = 72  # a one-sided difference needs a shorter step
_AGREEMENT = 2.0**-46

Real = Any  # an mpmath number


def precise_truth(call: Call, subject: Subject, truth: Array, cotangent: Array | None) -> Array:
    """The float64 truth, with mpmath's at the most unusual elements."""
    declaration = call.declaration
    is_gradient = subject.part is Part.GRADIENT
    has_precise_form = declaration.rounding.precise is not None and bool(call.bound)
    if not has_precise_form or not (is_gradient or subject[:2] == (Part.OUTPUT, 0)):
        return truth
    if truth.dtype.kind != "f" or any(array.dtype.kind == "c" for array in call.arrays):
        return truth
    # The gradient of a broadcast input is a sum, and no longer one element's derivative.
    if is_gradient and (cotangent is None or cotangent.shape != truth.shape):
        return truth
    args = vars(ask(call, lambda a: a))
    try:
        tensors = {name: np.broadcast_to(arg, truth.shape) for name, arg in args.items() if isinstance(arg, np.ndarray)}
    except ValueError:
        return truth
    result = np.array(truth)
    for at in _most_unusual(list(tensors.values())):
        here = args | {name: tensor.flat[at].item() for name, tensor in tensors.items()}
        point = _point(declaration, tuple(here.items()), tuple(tensors))
        if cotangent is not None and is_gradient:
            weight = cotangent.flat[at]
            value = point.derivative(call.inputs[subject.key].name, truth.flat[at] / weight) * weight
        else:
            value = point.value(truth.flat[at])
        if np.isfinite(value):
            result.flat[at] = value
    return result


def _most_unusual(tensors: list[Array]) -> Array:
    """Flat indices, spread evenly over the elements as ordered by their distance from 1 in magnitude."""
    floats = [tensor.reshape(-1) for tensor in tensors if inexact(tensor)]
    if not floats:
        return np.zeros(0, int)
    distance = np.max([np.abs(np.log(np.abs(tensor))) for tensor in floats], axis=0)
    usable = np.flatnonzero(np.isfinite(distance))  # zeros and non-finite values have conventions of their own
    if usable.size <= MOST_ELEMENTS:
        return usable
    ordered = usable[np.argsort(-distance[usable], kind="stable")]
    return ordered[np.linspace(0, usable.size - 1, MOST_ELEMENTS).astype(int)]


@lru_cache(maxsize=4096)  # special values come again in many cases, and shrinking repeats the others
def _point(declaration: Declaration, args: tuple[tuple[str, Any], ...], tensors: tuple[str, ...]) -> "_Point":
    numbers = {name: mpmath.mpf(value) if name in tensors else value for name, value in args}
    return _Point(declaration, numbers)


class _Point:
    """The function at one element's arguments.

    A first try has few bits. It is enough where it agrees with `guess`, which the oracle computed in another way.
    """

    def __init__(self, declaration: Declaration, args: dict[str, Any]) -> None:
        self._declaration = declaration
        self._args = args
        self._evaluate = cache(self._evaluate_afresh)

    def value(self, guess: float) -> float:
        """A formula may cancel at any precision, so a value counts only if more bits leave it alone."""
        value = self._evaluate(_BITS)
        if _agrees(value, guess):
            return float(value)
        finer = self._evaluate(2 * _BITS)
        if finer == 0 or float(value) != float(finer):
            finer = self._evaluate(_MOST_BITS)
        return float(finer)

    def derivative(self, name: str, guess: float) -> float:
        """By differences. NaN where the two sides have different slopes."""
        size = min(abs(self._args[name]), 1)
        slope = self._slope(_BITS, name, mpmath.ldexp(size, -_FIRST_STEP_BITS))
        if _agrees(slope, guess):
            return float(slope)
        step = mpmath.ldexp(size, -_STEP_BITS)
        for bits in (2 * _BITS, _MOST_BITS):
            left, right = self._slope(bits, name, -step), self._slope(bits, name, step)
            with mpmath.workprec(bits):
                if not mpmath.isfinite(left + right):
                    return np.nan
                if right != 0 and abs(right - left) <= abs(right) * 2.0**-30:
                    return float((left + right) / 2)
        return np.nan

    def _slope(self, bits: int, name: str, step: Real) -> Real:
        here, moved = self._evaluate(bits), self._evaluate(bits, name, step)
        with mpmath.workprec(bits):
            return (moved - here) / step

    def _evaluate_afresh(self, bits: int, moved: str = "", step: Real = 0) -> Real:
        """With one argument moved by a step. NaN outside the domain and at a pole."""
        precise = self._declaration.rounding.precise
        assert precise is not None
        with mpmath.workprec(bits):
            args = self._args
            if moved:
                args = args | {moved: args[moved] + step}
            try:
                value = self._declaration.apply(precise, args)
            except (ValueError, ZeroDivisionError, OverflowError, MemoryError):
                return mpmath.nan
            return mpmath.nan if isinstance(value, mpmath.mpc) else mpmath.mpf(value)


def _agrees(value: Real, guess: float) -> bool:
    """An exact zero does not count, since both ways of computing it may have cancelled."""
    return value != 0 and math.isclose(float(value), guess, rel_tol=_AGREEMENT)
