"""Activations that act on each element alone."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    INEXACT,
    NUMERIC,
    REAL,
    WIDE,
    Array,
    Declaration,
    Tensor,
    because,
    functional,
    may_refuse,
    special,
    torch,
)
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.layers import precise
from conformance.ops.families.layers.common import ON_REQUEST, Checked, Declare, layer, one_of

SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772
PAST_THE_KINKS = (-8.0, 8.0)
SHRINK_ALIASES = {"input": "x", "lambd": "threshold"}


def activation(
    names: str,
    numpy_answer: Callable[..., Any],
    dtypes: Sequence[str] = WIDE,
    domain: tuple[float, float] | None = None,
    **described: Any,
) -> Declare:
    def declare(answer: Callable[..., Any]) -> Declaration:
        declaration = layer(names, x=Tensor(dtypes, domain=domain), elementwise=True, **described)(answer)
        declaration.numpy(numpy_answer)
        return declaration

    return declare


# The NumPy answers follow the formula there, and the torch answers give the limit.
AT_MINUS_INFINITY = because("at -inf the formula gives NaN, and its limit is 0", lambda a: a.x.real == -np.inf)
AT_NAN = because("NaN may stay, or fall under the formula's 'otherwise'", lambda a: np.isnan(a.x))
EXP_MINUS_ONE = "the documented exp(x) - 1 cancels near 0"
ONE_PLUS_EXP = "the documented 1 + exp() rounds its small term"


def _negative_part(a: Any) -> Array:
    return np.where(a.x < 0, -a.x, 0)


def _zero_at_minus_infinity(function: Callable[[Array], Array], x: Array) -> Array:
    """For a function that is 0 at 0."""
    return function(x.masked_fill(x.real == -np.inf, 0))


def _expit(x: Array) -> Array:
    return 1 / (1 + np.exp(-x)) if np.iscomplexobj(x) else special.expit(x.astype(np.float64))


def _log1p_exp(x: Array) -> Array:
    # SciPy's complex log1p keeps the digits of a small argument, and NumPy's does not.
    return special.log1p(np.exp(x)) if np.iscomplexobj(x) else np.logaddexp(0, x)


def _x_cosh_minus_sinh(x: Array) -> Array:
    """For torch and NumPy alike, and |x| up to 1. The terms of this series have one sign, so nothing cancels."""
    return sum(2 * k / math.factorial(2 * k + 1) * x ** (2 * k + 1) for k in range(10, 0, -1))


@activation("relu", lambda x: np.maximum(x, 0), exact=True, inplace=True)
def relu(x: Array) -> Array:
    return torch.relu(x)


@activation("relu6", lambda x: np.clip(x, 0, 6), domain=PAST_THE_KINKS, exact=True)
def relu6(x: Array) -> Array:
    return functional.relu6(x)


@activation(
    "leaky_relu", lambda x, slope: np.where(x >= 0, x, slope * x), negative_slope=[0.25, 2.0, -0.5], inplace=True
)
def leaky_relu(x: Array, negative_slope: float = 0.01) -> Array:
    return functional.leaky_relu(x, negative_slope)


@activation(
    "elu",
    lambda x, alpha: np.where(x > 0, x, alpha * np.expm1(x)),
    alpha=[0.5, 2.0, 0.2],
    formula_scale=because(EXP_MINUS_ONE, lambda a: abs(a.alpha) * (a.x <= 0)),
    precise=precise.elu,
    inplace=True,
)
def elu(x: Array, alpha: float = 1.0) -> Array:
    return functional.elu(x, alpha)


@activation(
    "celu",
    lambda x, alpha: np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x / alpha)),
    NO_BFLOAT,
    alpha=Checked(0.5, 2.0, 0.2, valid=bool, rule="other than 0", invalid=[0.0]),
    formula_scale=because(EXP_MINUS_ONE, lambda a: abs(a.alpha) * (a.x <= 0)),
    precise=precise.celu,
)
def celu(x: Array, alpha: float = 1.0) -> Array:
    return torch.where(x > 0, x, alpha * torch.expm1(x.clamp(max=0) / alpha))


@activation(
    "selu",
    lambda x, scale, alpha: scale * np.where(x > 0, x, alpha * np.expm1(x)),
    scale=Checked(1.5, valid=lambda scale: scale > 1, rule="above 1", invalid=[0.5]),
    alpha=Checked(2.0, 0.0, valid=lambda alpha: alpha >= 0, rule="at least 0", invalid=[-1.0]),
    formula_scale=because(EXP_MINUS_ONE, lambda a: a.scale * a.alpha * (a.x <= 0)),
    precise=precise.selu,
)
def selu(x: Array, scale: float = SELU_SCALE, alpha: float = SELU_ALPHA) -> Array:
    return scale * functional.elu(x, alpha)


def _numpy_gelu(x: Array, approximate: bool | str) -> Array:
    if approximate in (True, "tanh"):
        return x * special.expit(2 * np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))
    return x * special.ndtr(x)


@activation(
    "gelu",
    _numpy_gelu,
    approximate=one_of(True, False, "tanh", "none"),
    formula_scale=because("the documented 1 + erf(x), or 1 + tanh(), cancels below 0", _negative_part),
    either=AT_MINUS_INFINITY,
    precise=precise.gelu,
    aliases=INPUT,
)
def gelu(x: Array, approximate: bool | str = False) -> Array:
    """`approximate` is True or "tanh" for the tanh form."""
    # Far out the formula gives NaN at infinity, and its gradient does once the cube overflows.
    far = x.abs() > 100
    near = x.masked_fill(far, 0).to(torch.promote_types(x.dtype, torch.float32))
    # Neither form adds 1 to a number near -1, which would lose the lower tail.
    if approximate in (True, "tanh"):
        share = torch.sigmoid(2 * math.sqrt(2 / math.pi) * (near + 0.044715 * near**3))
    else:
        share = torch.erfc(-near / math.sqrt(2)) / 2
    return torch.where(far, torch.relu(x), (near * share).to(torch.result_type(x, 1.0)))


@activation("sigmoid", _expit, NUMERIC, precise=precise.sigmoid, aliases=INPUT)
def sigmoid(x: Array) -> Array:
    """Integers give float32."""
    return torch.sigmoid(x)


@activation(
    "tanh",
    lambda x: np.tanh(x * 1.0 if x.dtype.kind in "fc" else x.astype(float)),
    REAL,
    precise=precise.tanh,
    aliases=INPUT,
)
def tanh(x: Array) -> Array:
    """Integers give float32."""
    return torch.tanh(x)


@activation("tanh_", np.tanh, FLOAT, precise=precise.tanh, writes="x")
def tanh_(x: Array) -> Array:
    return torch.tanh(x)


@activation(
    "silu",
    lambda x, inplace: x * _expit(x),
    INEXACT,
    either=AT_MINUS_INFINITY,
    precise=precise.silu,
    aliases=INPUT,
    **ON_REQUEST,
)
def silu(x: Array, inplace: bool = False) -> Array:
    if x.is_complex():  # torch's own function has no gradient for these
        return _zero_at_minus_infinity(lambda z: z * torch.sigmoid(z), x)
    return _zero_at_minus_infinity(functional.silu, x)


@activation("swish", lambda x: x * _expit(x), either=AT_MINUS_INFINITY, precise=precise.silu)
def swish(x: Array) -> Array:
    return _zero_at_minus_infinity(functional.silu, x)


@activation(
    "mish",
    lambda x: x * np.tanh(np.logaddexp(0, x)),
    formula_scale=because(ONE_PLUS_EXP, _negative_part),
    either=AT_MINUS_INFINITY,
    precise=precise.mish,
)
def mish(x: Array) -> Array:
    return _zero_at_minus_infinity(functional.mish, x)


@activation(
    "hardsigmoid",
    lambda x, slope, offset: np.select([x <= -3, x >= 3], [0, 1], slope * x + offset),
    domain=PAST_THE_KINKS,
    slope=[0.25, 0.2],
    offset=[0.25],
    formula_scale=because("slope * x and the offset cancel", lambda a: abs(a.offset) * (np.abs(a.x) < 3)),
)
def hardsigmoid(x: Array, slope: float = 0.1666667, offset: float = 0.5) -> Array:
    """As documented, the corners lie at -3 and 3 whatever the slope and the offset are."""
    return (slope * x + offset).masked_fill(x <= -3, 0).masked_fill(x >= 3, 1)


@activation(
    "hardswish",
    lambda x: np.where(x <= -3, 0, np.where(x >= 3, x, x * (x + 3) / 6)),
    domain=PAST_THE_KINKS,
)
def hardswish(x: Array) -> Array:
    return torch.where(x >= 3, x, functional.hardswish(x.masked_fill(x <= -3, 0)))


@hardswish.as_torch_does("the result is 0 for every x up to -3, and so for -inf")
def _(x: Array) -> Array:
    return functional.hardswish(x)


@activation(
    "hardtanh",
    lambda x, low, high: np.where(x < low, low, np.where(x > high, high, x)),
    min=[-2.5, 0.0],
    max=[0.0, 2.0, 1.3],
    either=because("where the bounds cross, two documented cases apply", lambda a: (a.x < a.min) & (a.x > a.max)),
    exact=True,
    inplace=True,
)
def hardtanh(x: Array, min: float = -1.0, max: float = 1.0) -> Array:
    """Where the bounds cross, an element beyond both may take either."""
    may_refuse(min > max, "min is above max")
    return x.masked_fill(x < min, min).masked_fill(x > max, max)


@activation(
    "hardshrink",
    lambda x, threshold: np.where(np.abs(x) > threshold, x, 0),
    threshold=[0.0, 1.5],
    either=AT_NAN,
    exact=True,
    aliases=SHRINK_ALIASES,
)
def hardshrink(x: Array, threshold: float = 0.5) -> Array:
    """NaN may stay, or become 0 as the documented cases have it."""
    return functional.hardshrink(x, threshold)


@activation(
    "softshrink",
    lambda x, threshold: np.where(np.abs(x) > threshold, x - np.sign(x) * threshold, 0),
    threshold=Checked(0.0, 1.5, 0.3, valid=lambda threshold: threshold >= 0, rule="at least 0", invalid=[-1.0]),
    either=AT_NAN,
    aliases=SHRINK_ALIASES,
)
def softshrink(x: Array, threshold: float = 0.5) -> Array:
    """NaN may stay, or become 0 as the documented cases have it."""
    return functional.softshrink(x, threshold)


@activation(
    "thresholded_relu",
    lambda x, threshold, value: np.where(x > threshold, x, value),
    threshold=[0.0, -1.5],
    value=[2.5, -0.1],
    either=AT_NAN,
    exact=True,
    inplace=True,
)
def thresholded_relu(x: Array, threshold: float = 1.0, value: float = 0.0) -> Array:
    """NaN may stay, or become `value` as the documented cases have it."""
    return functional.threshold(x, threshold, value)


@activation(
    "tanhshrink",
    lambda x: np.where(np.abs(x) < 1, _x_cosh_minus_sinh(x) / np.cosh(x), x - np.tanh(x)),
    formula_scale=because("x and tanh(x) cancel near 0, and tanh may be 8 roundoffs off", lambda a: 2 * np.abs(a.x)),
    gradient_scale=because("the derivatives of x and tanh(x) cancel near 0", lambda a: 4.0),
    precise=precise.tanhshrink,
)
def tanhshrink(x: Array) -> Array:
    is_small = x.abs() < 1
    small = x.masked_fill(~is_small, 0).to(torch.promote_types(x.dtype, torch.float32))
    return torch.where(
        is_small, (_x_cosh_minus_sinh(small) / small.cosh()).to(torch.result_type(x, 1.0)), functional.tanhshrink(x)
    )


@activation(
    "softsign",
    lambda x: x / (1 + np.abs(x)),
    (*WIDE, *COMPLEX),
    either=because("at an infinity the formula gives NaN, and its limit is the sign", lambda a: np.isinf(a.x)),
    precise=precise.softsign,
)
def softsign(x: Array) -> Array:
    if x.is_complex():
        return functional.softsign(x)
    # Far out, the two terms of the quotient's derivative cancel. This form has one term, and the limit at infinity.
    far = x.abs() > 1
    return torch.where(far, x.sign() * (1 - 1 / (1 + x.abs())), functional.softsign(x.masked_fill(far, 0)))


@activation(
    "softplus",
    lambda x, beta, threshold: np.where((beta * x).real > threshold, x, _log1p_exp(beta * x) / beta),
    (*WIDE, *COMPLEX),
    beta=[2.0, 0.5, 0.3],
    threshold=[1.25, 15],
    formula_scale=because(ONE_PLUS_EXP, lambda a: 1 / abs(a.beta)),
    precise=precise.softplus,
)
def softplus(x: Array, beta: float = 1, threshold: float = 20) -> Array:
    """Linear where beta * x, or its real part, exceeds the threshold."""
    if x.is_complex():
        return torch.where((beta * x).real > threshold, x, torch.log1p(torch.exp(beta * x)) / beta)
    return functional.softplus(x, beta, threshold)


@activation(
    "log_sigmoid logsigmoid",
    lambda x: -_log1p_exp(-x),
    (*WIDE, *COMPLEX),
    formula_scale=because(ONE_PLUS_EXP, lambda a: 1.0),
    precise=precise.log_sigmoid,
    aliases=INPUT,
)
def log_sigmoid(x: Array) -> Array:
    return -torch.log1p(torch.exp(-x)) if x.is_complex() else functional.logsigmoid(x)
