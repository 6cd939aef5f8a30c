"""The smooth activations in mpmath, for the tails where float64 loses the digits of a value or of its derivative."""

from typing import Any

from conformance.declare import mpmath

Real = Any  # an mpmath.mpf; the library has no type annotations

# Past this size the normal distribution's tail is far below the least float64, and mpmath is slow to tell.
_GELU_IS_RELU = 100


def sigmoid(x: Real) -> Real:
    return 1 / (1 + mpmath.exp(-x))


def log_sigmoid(x: Real) -> Real:
    return -_log1p_exp(-x)


def _log1p_exp(x: Real) -> Real:
    return mpmath.log1p(mpmath.exp(x))


def softplus(x: Real, beta: float, threshold: float) -> Real:
    if beta * x > threshold:
        return x
    return _log1p_exp(beta * x) / beta


def tanh(x: Real) -> Real:
    return mpmath.tanh(x)


def tanhshrink(x: Real) -> Real:
    # The result is near x**3 / 3, so the subtraction loses twice as many bits as x lies below 1.
    lost_bits = 0
    if 0 < abs(x) < 1:
        lost_bits = -2 * mpmath.mag(x)
    with mpmath.extraprec(lost_bits):
        return x - mpmath.tanh(x)


def softsign(x: Real) -> Real:
    return x / (1 + abs(x))


def elu(x: Real, alpha: float) -> Real:
    if x > 0:
        return x
    return alpha * mpmath.expm1(x)


def celu(x: Real, alpha: float) -> Real:
    if x > 0:
        return x
    return alpha * mpmath.expm1(x / alpha)


def selu(x: Real, scale: float, alpha: float) -> Real:
    return scale * elu(x, alpha)


def silu(x: Real, inplace: bool = False) -> Real:
    return x * sigmoid(x)


def mish(x: Real) -> Real:
    return x * mpmath.tanh(_log1p_exp(x))


def gelu(x: Real, approximate: bool | str) -> Real:
    if abs(x) > _GELU_IS_RELU:
        return max(x, mpmath.mpf(0))
    if approximate in (True, "tanh"):
        return x * sigmoid(2 * mpmath.sqrt(2 / mpmath.pi) * (x + 0.044715 * x**3))
    return x * mpmath.ncdf(x)
