"""A truth above float64 for elementwise functions, from mpmath. torch in float64 shares some faults of the targets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.generate.hooks import ask
from conformance.model.arrays import Array, inexact
from conformance.model.outcome import Part, Subject
from conformance.spec.lazy import mpmath

MOST_ELEMENTS = 24  # of one call, since each takes up to a millisecond
_BITS = 160
_MOST_BITS = 1400  # enough to see a slope of 1e-308 beside a value of 1
_STEP_BITS = 50

Function = Callable[[Any], Any]


def precise_truth(call: Call, subject: Subject, truth: Array, cotangent: Array | None) -> Array:
    """The float64 truth, with mpmath's at the most unusual elements."""
    declaration = call.declaration
    precise = declaration.rounding.precise
    is_gradient = subject.part is Part.GRADIENT
    if precise is None or not call.bound or not (is_gradient or subject[:2] == (Part.OUTPUT, 0)):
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
        here = args | {name: mpmath.mpf(tensor.flat[at].item()) for name, tensor in tensors.items()}
        evaluate = partial(declaration.apply, precise)
        if cotangent is not None and is_gradient:
            value = _derivative(evaluate, here, call.inputs[subject.key].name) * cotangent.flat[at]
        else:
            value = _value(evaluate, here)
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


def _real(evaluate: Function, args: dict[str, Any]) -> Any:
    """NaN outside the domain and at a pole."""
    try:
        value = evaluate(args)
    except (ValueError, ZeroDivisionError, OverflowError, MemoryError):
        return mpmath.nan
    return mpmath.nan if isinstance(value, mpmath.mpc) else mpmath.mpf(value)


def _value(evaluate: Function, args: dict[str, Any]) -> float:
    """A formula may cancel at any precision, so a value counts only if more bits leave it alone."""
    with mpmath.workprec(_BITS):
        value = _real(evaluate, args)
    with mpmath.workprec(2 * _BITS):
        finer = _real(evaluate, args)
    if finer == 0 or float(value) != float(finer):
        with mpmath.workprec(_MOST_BITS):
            finer = _real(evaluate, args)
    return float(finer)


def _derivative(evaluate: Function, args: dict[str, Any], name: str) -> float:
    """By differences. NaN where the two sides have different slopes."""
    x = args[name]
    step = mpmath.ldexp(min(abs(x), 1), -_STEP_BITS)
    for bits in (2 * _BITS, _MOST_BITS):
        with mpmath.workprec(bits):
            below, middle, above = (_real(evaluate, args | {name: x + move}) for move in (-step, 0, step))
            left, right = (middle - below) / step, (above - middle) / step
            if not mpmath.isfinite(left + right):
                return np.nan
            if right != 0 and abs(right - left) <= abs(right) * 2.0**-30:
                return float((left + right) / 2)
    return np.nan
