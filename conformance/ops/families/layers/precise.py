"""The smooth activations in mpmath, for the tails where float64 loses the digits of a value or of its derivative."""

from typing import TYPE_CHECKING

from conformance.declare import mpmath

if TYPE_CHECKING:
    from mpmath import mpf

# Past this size the normal distribution's tail is far below the least float64, and mpmath is slow to tell.
_GELU_IS_RELU = 100


def sigmoid(x: "mpf") -> "mpf":
    return 1 / (1 + mpmath.exp(-x))


def log_sigmoid(x: "mpf") -> "mpf":
    return -_log1p_exp(-x)


def _log1p_exp(x: "mpf") -> "mpf":
    return mpmath.log1p(mpmath.exp(x))


def softplus(x: "mpf", beta: float, threshold: float) -> "mpf":
    if beta * x > threshold:
        return x
    return _log1p_exp(beta * x) / beta


def tanh(x: "mpf") -> "mpf":
    return mpmath.tanh(x)


def tanhshrink(x: "mpf") -> "mpf":
    # The result is near x**3 / 3, so the subtraction loses twice as many bits as x lies below 1.
    lost_bits = 0
    if 0 < abs(x) < 1:
        lost_bits = -2 * mpmath.mag(x)
    with mpmath.extraprec(lost_bits):
        return x - mpmath.tanh(x)


def softsign(x: "mpf") -> "mpf":
    return x / (1 + abs(x))


def elu(x: "mpf", alpha: float) -> "mpf":
    if x > 0:
        return x
    return alpha * mpmath.expm1(x)


def celu(x: "mpf", alpha: float) -> "mpf":
    if x > 0:
        return x
    return alpha * mpmath.expm1(x / alpha)


def selu(x: "mpf", scale: float, alpha: float) -> "mpf":
    return scale * elu(x, alpha)


def silu(x: "mpf", inplace: bool = False) -> "mpf":
    return x * sigmoid(x)


def mish(x: "mpf") -> "mpf":
    return x * mpmath.tanh(_log1p_exp(x))


def gelu(x: "mpf", approximate: bool | str) -> "mpf":
    if abs(x) > _GELU_IS_RELU:
        return max(x, mpmath.mpf(0))
    if approximate in (True, "tanh"):
        return x * sigmoid(2 * mpmath.sqrt(2 / mpmath.pi) * (x + 0.044715 * x**3))
    return x * mpmath.ncdf(x)
