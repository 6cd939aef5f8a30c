"""Smooth functions of one tensor: trigonometry, exponentials and special functions."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    INDEX,
    INT,
    NUMERIC,
    REAL,
    WIDE,
    Array,
    Choice,
    Tensor,
    because,
    may_refuse,
    mpmath,
    op,
    require,
    special,
    torch,
)
from conformance.ops.families.common import INPUT
from conformance.ops.families.elementwise.derivatives import with_derivative
from conformance.ops.families.elementwise.forms import (
    adjusted,
    analytic,
    expm1,
    floating,
    from_torch,
    is_plain,
    keeps_dtype_in_place,
    unary,
    via_float32,
)

POSITIVE = (0.05, 6.0)
UNIT = (-0.98, 0.98)
NO_NARROW_INTEGERS = (*FLOAT, *INDEX, *COMPLEX)
NO_HALVES = (*WIDE, *INT)


# Just below the largest result, torch's vector loop overflows with exp(x). Halving the argument avoids that.
def _sinh(x: Array) -> Array:
    if x.is_complex():
        return x.sinh()
    return with_derivative(x, lambda x: _unless_infinite(x.sinh(), 2 * (x / 2).sinh() * (x / 2).cosh()), _cosh)


def _cosh(x: Array) -> Array:
    if x.is_complex():
        return x.cosh()
    return with_derivative(x, lambda x: _unless_infinite(x.cosh(), 2 * (x / 2).cosh() ** 2), _sinh)


def _unless_infinite(usual: Array, otherwise: Array) -> Array:
    return torch.where(usual.isinf(), otherwise, usual)


# A function has `precise` where torch in float64 loses digits of its value or its derivative.
analytic("sin", np.sin, NUMERIC, aliases=INPUT)
analytic("cos", np.cos, NUMERIC, aliases=INPUT)
analytic("tan", np.tan, NUMERIC)
analytic("asin", np.arcsin, NUMERIC, domain=UNIT, precise=lambda x: mpmath.asin(x))
analytic("acos", np.arccos, NUMERIC, domain=UNIT, precise=lambda x: mpmath.acos(x))
analytic("atan", np.arctan, NUMERIC)
analytic("sinh", np.sinh, NUMERIC, _sinh)
analytic("cosh", np.cosh, NUMERIC, _cosh)
analytic("tanh", np.tanh, REAL, aliases=INPUT, precise=lambda x: mpmath.tanh(x))
analytic("asinh", np.arcsinh, NUMERIC, precise=lambda x: mpmath.asinh(x))
analytic("acosh", np.arccosh, NUMERIC, domain=(1.02, 6.0), precise=lambda x: mpmath.acosh(x))
analytic("atanh", np.arctanh, NUMERIC, domain=UNIT, precise=lambda x: mpmath.atanh(x))
analytic(
    "sinc",
    np.sinc,
    FLOAT,
    precise=lambda x: mpmath.sincpi(x),
    gradient_scale=because("the derivative is (cos(pi x) - sinc(x)) / x, which cancels", lambda a: 1 + 1 / np.abs(a.x)),
)
analytic("deg2rad", np.deg2rad, (*WIDE, *INDEX), domain=(-360, 360))
analytic("rad2deg", np.rad2deg, (*WIDE, *INDEX))

analytic("exp", np.exp, NO_NARROW_INTEGERS, aliases=INPUT)
analytic("expm1", expm1, NO_NARROW_INTEGERS, expm1, aliases=INPUT, precise=lambda x: mpmath.expm1(x))
analytic("log", np.log, NO_NARROW_INTEGERS, domain=POSITIVE, aliases=INPUT)
analytic("log2", np.log2, NO_NARROW_INTEGERS, domain=POSITIVE)
analytic("log10", np.log10, NO_NARROW_INTEGERS, domain=POSITIVE)
analytic("log1p", lambda x: special.log1p(x), NO_NARROW_INTEGERS, domain=(-0.95, 4.0))
analytic("sqrt", np.sqrt, REAL, domain=POSITIVE)
analytic("rsqrt", lambda x: 1 / np.sqrt(x), REAL, domain=POSITIVE, aliases=INPUT)
analytic("reciprocal", lambda x: 1 / x, REAL)
analytic(
    "sigmoid",
    lambda x: 1 / (1 + np.exp(-x)),
    NUMERIC,
    aliases=INPUT,
    precise=lambda x: mpmath.sigmoid(x),
    undefined=because(
        "no standard says whether a complex infinity with a NaN part gives the limit or NaN",
        lambda a: np.isinf(a.x) & np.isnan(a.x),
    ),
)
unary("square", np.square, (*WIDE, "float16", *INDEX, *COMPLEX))

analytic("erf", lambda x: special.erf(x), NO_HALVES)
analytic("erfinv", lambda x: special.erfinv(x), REAL, domain=UNIT)


def _scaled_bessel(order: int, x: Any) -> Any:
    size = abs(x)
    if size < 1000:
        return mpmath.besseli(order, x) * mpmath.exp(-size)
    # The asymptotic series has thousands of right bits here, and spares two huge exponentials.
    series = mpmath.hyp2f0(0.5 + order, 0.5 - order, 1 / (2 * size))
    return mpmath.sign(x) ** order * series / mpmath.sqrt(2 * mpmath.pi * size)


analytic("i0", lambda x: special.i0(x), NO_HALVES, precise=lambda x: mpmath.besseli(0, x))
analytic("i0e", lambda x: special.i0e(x), NO_HALVES, from_torch("special.i0e"), precise=lambda x: _scaled_bessel(0, x))
analytic("i1", lambda x: special.i1(x), NO_HALVES, from_torch("special.i1"), precise=lambda x: mpmath.besseli(1, x))
analytic(
    "i1e",
    lambda x: special.i1e(x),
    NO_HALVES,
    from_torch("special.i1e"),
    precise=lambda x: _scaled_bessel(1, x),
    gradient_scale=because("the derivative is i0e less terms of its size", lambda a: 2 * special.i0e(a.x)),
)


def log_gamma(x: Array) -> Array:
    return np.where(np.isinf(x), np.inf, special.gammaln(x))


def _has_no_limit(a: Any) -> Array:
    """At a pole, a derivative of odd order goes to +inf from both sides, and one of even order does not."""
    at_pole = (a.x <= 0) & (a.x == np.floor(a.x))
    return at_pole & (a.n > 0) & ((a.n % 2 == 0) | np.isinf(a.x))


def _polygamma(x: Array, n: int) -> Array:
    """From zeta, since torch's trigamma keeps only ten digits. Far out, where zeta underflows, from its series."""
    far = x > 1e8
    near, large = torch.where(far, 1, x), torch.where(far, x, 1)
    zeta = torch.where(far, large**-n * (1 / n + 0.5 / large), torch.special.zeta(n + 1.0, near))
    return (-1) ** (n + 1) * float(math.factorial(n)) * zeta


def digamma(x: Array) -> Array:
    return with_derivative(x, torch.digamma, lambda x: _polygamma(x, 1))


def _precise_log_gamma(x: Any) -> Any:
    return mpmath.loggamma(x).real


LOG_OF_ROUNDED: dict[str, Any] = {
    "formula_scale": because("a relative error in gamma is an absolute one in its logarithm", lambda a: 1),
    "precise": _precise_log_gamma,
}
analytic("lgamma", log_gamma, REAL, **LOG_OF_ROUNDED)
analytic("gammaln", log_gamma, FLOAT, from_torch("lgamma"), **LOG_OF_ROUNDED)
analytic("digamma", lambda x: special.digamma(x), REAL, digamma, domain=(-3, 6), precise=lambda x: mpmath.digamma(x))


@op(
    "polygamma",
    x=Tensor(NO_HALVES, domain=POSITIVE),
    n=Choice(1, 0, 2, 3, 6, invalid=[-1]),
    elementwise=True,
    inplace=True,
    undefined=because("the two sides of a pole go to opposite infinities", _has_no_limit),
)
def polygamma(x: Array, n: int) -> Array:
    """The n-th derivative of digamma. Integers give float32."""
    require(n >= 0, "n is negative")
    x = via_float32(x)
    return digamma(x) if n == 0 else _polygamma(x.double(), n).to(x.dtype)


polygamma.numpy(lambda x, n: special.polygamma(n, via_float32(x)))


@op(
    "multigammaln",
    x=adjusted(FLOAT, lambda v, x: x + (v.args.p - 1) / 2 if is_plain(v) else x, domain=POSITIVE),
    p=Choice(2, 1, 3, 5, invalid=[0]),
    elementwise=True,
    inplace=True,
    undefined=because("the defining integral diverges unless x exceeds (p - 1) / 2", lambda a: a.x <= (a.p - 1) / 2),
    formula_scale=because(
        "it is a sum of log-gammas of either sign",
        lambda a: sum(1 + np.abs(log_gamma(a.x - step / 2)) for step in range(a.p)),
    ),
)
def multigammaln(x: Array, p: int) -> Array:
    """Defined where x exceeds (p - 1) / 2."""
    require(p >= 1, "p is not positive")
    return torch.mvlgamma(x, p)


@multigammaln.numpy
def _(x: Array, p: int) -> Array:
    return p * (p - 1) / 4 * np.log(np.pi) + sum(log_gamma(x - step / 2) for step in range(p))


def _precise_logit(x: Any, eps: float | None) -> Any:
    if eps:
        x = min(max(x, mpmath.mpf(eps)), 1 - mpmath.mpf(eps))
    return mpmath.log(x / (1 - x))


@op(
    "logit",
    x=Tensor(REAL, domain=(0.01, 0.99)),
    eps=[1e-6, 0.2, 0.0],
    elementwise=True,
    precise=_precise_logit,
    inplace=True,
)
def logit(x: Array, eps: float | None = None) -> Array:
    """An eps of zero clamps nothing. Integers give float32."""
    may_refuse(eps is not None and not 0 <= eps <= 0.5, "eps leaves no interval to clamp to")
    return torch.logit(floating(x), eps or None)


@logit.numpy
def _(x: Array, eps: float | None) -> Array:
    return special.logit(np.clip(floating(x), eps, 1 - eps) if eps else floating(x))


@op(
    "stanh",
    x=Tensor(REAL),
    scale_a=[2.0, -0.5],
    scale_b=[0.25, -3.0],
    elementwise=True,
    precise=lambda x, scale_a, scale_b: scale_b * mpmath.tanh(scale_a * x),
    gradient_scale=because(
        "the derivative has the factor 1 - tanh**2, which cancels", lambda a: 2 * a.scale_a * a.scale_b
    ),
)
def stanh(x: Array, scale_a: float = 0.67, scale_b: float = 1.7159) -> Array:
    """Integers give float32."""
    return scale_b * torch.tanh(scale_a * floating(x))


stanh.numpy(lambda x, scale_a, scale_b: scale_b * np.tanh(scale_a * floating(x)))

keeps_dtype_in_place(polygamma, FLOAT)
keeps_dtype_in_place(logit, FLOAT)
