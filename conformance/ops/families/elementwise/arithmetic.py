"""Sums, products, quotients and powers."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    BOOL,
    COMPLEX,
    FLOAT,
    Array,
    Choice,
    Draw,
    Tensor,
    Values,
    as_tensor,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.dtypes import is_inexact
from conformance.model.values import TensorSpec
from conformance.ops.families.common import USUAL
from conformance.ops.families.elementwise.forms import (
    INPUT_OTHER,
    adjusted,
    binary,
    floating,
    is_plain,
    is_whole,
    keeps_dtype_in_place,
    operands,
    promoting,
)
from conformance.spec.values import TYPICAL_INTEGERS

SUBTRACTED = (*USUAL, "int16", *COMPLEX)
MULTIPLIED = (*USUAL, *BOOL, *COMPLEX)
FLOORED = (*USUAL, "int8", "uint8")
RAISED = (*USUAL, *COMPLEX)
BINARY: dict[str, Any] = {"elementwise": True, "promotes": True, "inplace": True}


def _scaled(y: Array, alpha: Any) -> Array:
    may_refuse(y.dtype == torch.bool, "booleans are scaled")
    require(isinstance(alpha, int) or not is_whole(y) or alpha == int(alpha), "alpha is a fraction, for integers")
    return (y * alpha).to(y.dtype)


def _numpy_scaled(y: Array, alpha: Any) -> Array:
    return y if alpha == 1 else y * np.asarray(alpha).astype(y.dtype)


@op("add", x=Tensor(ALL, "*"), y=Tensor(ALL, "*"), alpha=[2, -3], aliases=INPUT_OTHER, **BINARY)
def add(x: Array, y: Array, *, alpha: Any = 1) -> Array:
    """x + alpha * y. Tensors of different dtypes need only mix if both are floats or one is complex."""
    x, y = operands(x, y)
    return x + (y if alpha == 1 else _scaled(y, alpha))


@add.numpy
def _(x: Array, y: Array, alpha: Any = 1) -> Array:
    return promoting(lambda x, y: x + _numpy_scaled(y, alpha))(x, y)


@op("subtract sub", x=Tensor(SUBTRACTED, "*"), y=Tensor(SUBTRACTED, "*"), alpha=[2, -3], **BINARY)
def subtract(x: Array, y: Array, *, alpha: Any = 1) -> Array:
    """x - alpha * y. Tensors of different dtypes need only mix if both are floats or one is complex."""
    x, y = operands(x, y)
    return x - (y if alpha == 1 else _scaled(y, alpha))


@subtract.numpy
def _(x: Array, y: Array, alpha: Any = 1) -> Array:
    return promoting(lambda x, y: x - _numpy_scaled(y, alpha))(x, y)


multiply = binary("multiply mul", np.multiply, MULTIPLIED)


def without_integer_zeros(v: Values, values: Any) -> Any:
    return values if is_inexact(v.dtype) else np.where(values == 0, np.ones_like(values), values)


def zero_divisor(d: Draw) -> list[Any]:
    return [as_tensor(0, d.x.dtype)] if isinstance(d.x, TensorSpec) and not is_inexact(d.x.dtype) else []


def divisor(dtypes: tuple[str, ...], **more: Any) -> Tensor:
    return adjusted(dtypes, without_integer_zeros, "*", invalid=zero_divisor, **more)


def _safe_divisor(y: Array) -> Array:
    """Integer divisors with -1 as 1, since the lowest integer over -1 kills the process."""
    require(y.all(), "an integer is divided by zero")
    return torch.where(y == -1, 1, y) if y.dtype.is_signed else y


def rounded_quotient(x: Array, y: Array, mode: str) -> Array:
    if not is_whole(x):
        return torch.div(x.detach(), y.detach(), rounding_mode=mode)
    if not x.numel():
        return x * y
    quotient = torch.div(x, _safe_divisor(y), rounding_mode=mode)
    return torch.where(y == -1, -quotient, quotient) if y.dtype.is_signed else quotient


def numpy_quotient(x: Array, y: Array, mode: str | None) -> Array:
    if mode is None:
        return floating(x) / floating(y)
    if mode == "floor":
        return x // y
    return np.trunc(x / y) if x.dtype.kind == "f" else (x - np.fmod(x, y)) // y


def overflowing_quotient(x: Any, y: Any) -> Any:
    x = np.asarray(x)
    return (x == np.iinfo(x.dtype).min) & (np.asarray(y) == -1) if x.dtype.kind == "i" else False


QUOTIENT_DOES_NOT_FIT = "the lowest integer over -1 does not fit the dtype"


def _for_division(x: Any, y: Any, rounding_mode: str | None) -> list[Any]:
    """A true quotient is a float, so a number need not fit the tensor's integer dtype."""
    return [float(operand) if type(operand) is int and not rounding_mode else operand for operand in (x, y)]


@op(
    "divide div",
    x=Tensor(ALL, "*"),
    y=divisor(ALL),
    rounding_mode=Choice("trunc", "floor", invalid=["nearest"]),
    aliases=INPUT_OTHER,
    undefined=because(QUOTIENT_DOES_NOT_FIT, lambda a: a.rounding_mode is not None and overflowing_quotient(a.x, a.y)),
    **BINARY,
)
def divide(x: Array, y: Array, *, rounding_mode: str | None = None) -> Array:
    """Integers give float32 unless the quotient is rounded."""
    x, y = operands(*_for_division(x, y, rounding_mode))
    if rounding_mode is None:
        return x / y
    require(rounding_mode in ("trunc", "floor"), "the rounding mode is unknown")
    require(not x.is_complex(), "complex quotients cannot be rounded")
    if x.dtype == torch.bool:
        may_refuse(True, "booleans have no rounded quotient")
        return rounded_quotient(x.byte(), y.byte(), rounding_mode).bool()
    return rounded_quotient(x, y, rounding_mode)


@divide.numpy
def numpy_divide(x: Array, y: Array, rounding_mode: str | None = None) -> Array:
    return promoting(lambda x, y: x & y if rounding_mode and x.dtype == bool else numpy_quotient(x, y, rounding_mode))(
        *_for_division(x, y, rounding_mode)
    )


floor_divide = binary(
    "floor_divide",
    np.floor_divide,
    FLOORED,
    lambda x, y: rounded_quotient(x, y, "floor"),
    y=divisor(FLOORED, scalars=(2, 3)),
    doc="Rounds toward negative infinity.",
    aliases=INPUT_OTHER,
    undefined=because(QUOTIENT_DOES_NOT_FIT, lambda a: overflowing_quotient(a.x, a.y)),
)


def _remainder(x: Array, y: Array) -> Array:
    return torch.remainder(x, _safe_divisor(y) if is_whole(x) and x.numel() else y)


remainder = binary(
    "remainder mod floor_mod",
    np.remainder,
    USUAL,
    _remainder,
    y=divisor(USUAL),
    doc="The result has the divisor's sign.",
    aliases=INPUT_OTHER,
)


def base(exponent: str) -> Any:
    """Keeps typical bases positive where the exponent is fractional, or the results would be mostly NaN."""

    def adjust(v: Values, values: Any) -> Any:
        power = getattr(v.args, exponent)
        fractional = (
            is_inexact(power.dtype) if isinstance(power, TensorSpec) else isinstance(power, float) and power % 1
        )
        return np.abs(values) if fractional and is_plain(v) and values.dtype.kind != "c" else values

    return adjust


def natural_if_integer(v: Values, values: Any) -> Any:
    """Integer exponents are not negative, and typical ones take a typical base as far as the dtype goes."""
    if is_inexact(v.dtype) or v.spec.range:
        return values
    if is_plain(v) and v.dtype != "bool":
        return v.integers(0, int(math.log(np.iinfo(v.dtype).max, TYPICAL_INTEGERS[1])))
    return np.where(values < 0, ~values, values)


def _has_two_readings(a: Any) -> Any:
    root_of_minus_infinity = np.logical_and(a.x == -np.inf, a.y == 0.5)
    if not (np.iscomplexobj(a.x) or np.iscomplexobj(a.y)):
        return root_of_minus_infinity
    has_no_logarithm = np.logical_or(a.x == 0, ~np.isfinite(a.x))
    return root_of_minus_infinity | (has_no_logarithm & (a.y == 0))


OPEN_POWERS = because(
    "-inf to the power 0.5 is NaN as a root and inf as a power, and C leaves a complex 0**0 or inf**0 open",
    _has_two_readings,
)


def _power_is_open(a: Any) -> Any:
    if not isinstance(a.y, float) or a.x.dtype.kind != "i":
        return OPEN_POWERS(a)
    return ~(np.abs(a.x.astype(float) ** a.y) < np.iinfo(a.x.dtype).max + 1)


def power(x: Array, y: Array) -> Array:
    if is_whole(x) and is_whole(y):
        negative = y < 0 if isinstance(y, int) else (y < 0).any()
        require(not (negative and isinstance(y, int) and x.numel()), "an integer is raised to a negative integer")
        may_refuse(negative, "an integer is raised to a negative integer")
    return torch.pow(*operands(x, y))


def numpy_power(x: Array, y: Array) -> Array:
    if x.dtype.kind in "fc":
        return np.power(x, y)
    return np.where(y < 0, np.where(np.abs(x) == 1, x ** (y % 2), 0), x ** np.maximum(y, 0)).astype(x.dtype)


@op(
    "pow",
    x=adjusted(RAISED, base("y"), "*"),
    y=adjusted(RAISED, natural_if_integer, "*", domain=(-3, 3), scalars=(2, 3, 0, 1, 0.5, 2.5, -2)),
    aliases={"input": "x", "exponent": "y"},
    undefined=because(f"{OPEN_POWERS.reason}, and no integer stands for a float power out of range", _power_is_open),
    **BINARY,
)
def pow_(x: Array, y: Array) -> Array:
    """A number as exponent leaves the dtype as it is. Integer powers wrap, as products do."""
    if isinstance(y, float) and is_whole(x):
        may_refuse(True, "an integer tensor has a float exponent")
        return power(x, int(y)) if y.is_integer() else power(x.double(), y).to(x.dtype)
    return power(x, y)


@pow_.numpy
def _(x: Array, y: Array) -> Array:
    if isinstance(y, float) and x.dtype.kind in "iu":
        return np.power(x, int(y) if y.is_integer() else y).astype(x.dtype)
    return promoting(numpy_power)(x, y)


for _declaration in (add, subtract, pow_):
    keeps_dtype_in_place(_declaration)
keeps_dtype_in_place(divide, (*FLOAT, *COMPLEX))
