"""Functions of two or more tensors, other than arithmetic and logic."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance.declare import (
    BOOL,
    COMPLEX,
    FLOAT,
    INDEX,
    REAL,
    WIDE,
    Array,
    Tensor,
    Tensors,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    require_broadcast,
    special,
    torch,
    typed,
)
from conformance.model.dtypes import ITEM_SIZE, is_float
from conformance.ops.families.common import USUAL
from conformance.ops.families.elementwise.forms import (
    binary,
    floating,
    is_whole,
    keeps_dtype_in_place,
    promoted_dtype,
    with_value,
)


def _dtype_of_wider_0d_float(a: Any) -> list[str]:
    scalar, other = sorted((a.x, a.y), key=np.ndim)
    if not isinstance(scalar, np.ndarray) or scalar.ndim or not np.ndim(other):
        return []
    own, others = dtype_of(scalar), dtype_of(other)
    return [own] if is_float(own) and is_float(others) and ITEM_SIZE[own] > ITEM_SIZE[others] else []


_MAY_WIDEN = because(
    "the documentation does not say whether a 0-d tensor yields, as in torch, or widens the result, as in NumPy",
    _dtype_of_wider_0d_float,
)
for _name in ("maximum", "minimum", "fmax", "fmin"):
    binary(_name, getattr(np, _name), USUAL, exact=True, also_dtypes=_MAY_WIDEN)


def _numpy_hypot(x: Array, y: Array) -> Array:
    """As by the documented formula, a NaN always gives NaN."""
    return np.where(np.isnan(x) | np.isnan(y), np.nan, np.hypot(floating(x), floating(y)))


hypot = binary(
    "hypot",
    _numpy_hypot,
    (*WIDE, *INDEX),
    lambda x, y: torch.hypot(floating(x), floating(y)),
    doc="Integers give float32.",
    promotes=False,
    either=because(
        "an infinity beside a NaN gives NaN by the documented formula, and inf in C",
        lambda a: (np.isinf(a.x) & np.isnan(a.y)) | (np.isnan(a.x) & np.isinf(a.y)),
    ),
)
keeps_dtype_in_place(hypot, FLOAT)
binary(
    "logaddexp",
    lambda x, y: np.logaddexp(floating(x), floating(y)),
    USUAL,
    lambda x, y: torch.logaddexp(floating(x), floating(y)),
    gradient_scale=because(
        "the derivative is exp(x - result), and the result is rounded",
        lambda a: np.maximum(np.abs(np.logaddexp(a.x, a.y)), 4),
    ),
    doc="Integers give float32.",
    promotes=False,
)


def _magnitude(x: Any) -> Array:
    """As uint64, which also holds that of the lowest integer."""
    return np.abs(np.asarray(x, np.int64)).astype(np.uint64)


def _largest_integer(a: Any) -> Any:
    return np.uint64(np.iinfo(np.result_type(a.x, a.y)).max)


def _gcd_overflows(a: Any) -> Array:
    return np.gcd(_magnitude(a.x), _magnitude(a.y)) > _largest_integer(a)


def _lcm_overflows(a: Any) -> Array:
    x, y = _magnitude(a.x), _magnitude(a.y)
    return (y > 0) & (x // np.maximum(np.gcd(x, y), 1) > _largest_integer(a) // np.maximum(y, 1))


def _without_lowest(x: Array, other: Array) -> Array:
    """The lowest integer kills torch's gcd when it meets -1. Adding the other's magnitude changes no common divisor."""
    if not x.dtype.is_signed:
        return x
    return torch.where(x == torch.iinfo(x.dtype).min, x + other.abs(), x)


def _gcd(x: Array, y: Array) -> Array:
    x = _without_lowest(x, y)
    return torch.gcd(x, _without_lowest(y, x))


def _lcm(x: Array, y: Array) -> Array:
    return (x // _gcd(x, y).clamp(min=1) * y).abs()


binary(
    "gcd",
    np.gcd,
    INDEX,
    _gcd,
    promotes=False,
    undefined=because("the magnitude of the lowest integer does not fit the dtype", _gcd_overflows),
)
binary(
    "lcm",
    np.lcm,
    INDEX,
    _lcm,
    promotes=False,
    undefined=because("the multiple does not fit the dtype, and libraries wrap it in different ways", _lcm_overflows),
)


def _angle(x: Array, y: Array) -> Array:
    if is_whole(x):
        return torch.atan2(x.double(), y.double())
    if not (x.requires_grad or y.requires_grad):
        return torch.atan2(x, y)
    # torch's gradient is zero where the squares overflow or underflow. The angle does not change with the scale.
    scale = torch.maximum(x.abs(), y.abs()).detach()
    scale = torch.where((scale > 0) & scale.isfinite(), scale, 1)
    return with_value(torch.atan2(x / scale, y / scale).clone(), torch.atan2(x, y))


atan2 = binary(
    "atan2",
    np.arctan2,
    (*WIDE, "float16", *INDEX),
    _angle,
    doc="The angle of x over y, undefined where both are zero. Integers give float64.",
    promotes=False,
    undefined=because("the documentation gives the origin no angle", lambda a: (a.x == 0) & (a.y == 0)),
)


@atan2.numpy
def _(x: Array, y: Array) -> Any:
    dtype = promoted_dtype(x, y)
    return typed(np.arctan2(floating(x), floating(y)), dtype if "float" in dtype else "float64")


def _step(x: Array, y: Array) -> Array:
    # The product with zero lets x have a gradient, which torch.heaviside lacks.
    return torch.where(x == 0, y, (x > 0).to(x.dtype) + 0 * x.sign().nan_to_num())


binary(
    "heaviside",
    lambda x, y: np.where(x == 0, y, np.heaviside(x, 0).astype(x.dtype)),
    USUAL,
    _step,
    doc="NaN may give 0, as in torch, or NaN, as in NumPy.",
    exact=True,
    promotes=False,
    either=because("the documented cases leave out NaN", lambda a: np.isnan(a.x + np.zeros_like(a.y))),
)


@op(
    "nextafter",
    x=Tensor(WIDE, "*"),
    y=Tensor(WIDE, "*"),
    elementwise=True,
    exact=True,
    grad=because("it steps between floats, and is no function of real numbers", False),
    numpy_native=True,
)
def nextafter(x: Array, y: Array) -> Array:
    require_broadcast(x.shape, y.shape)
    may_refuse(x.dtype != y.dtype, "the dtypes differ")
    return torch.nextafter(x, y)


nextafter.numpy(lambda x, y: np.nextafter(x, y))

SIGNED_BY_ANOTHER = (*REAL, *BOOL)


@op(
    "copysign",
    x=Tensor(SIGNED_BY_ANOTHER, "*"),
    y=Tensor(SIGNED_BY_ANOTHER, "*", scalars=(2.0, -1.5, -0.0)),
    elementwise=True,
    exact=True,
    signed_zeros=True,
    inplace=True,
)
def copysign(x: Array, y: Array) -> Array:
    """The result keeps the dtype of x, even an integer one."""
    y = torch.as_tensor(y, dtype=torch.float64) if isinstance(y, int | float) else y
    require_broadcast(x.shape, y.shape)
    may_refuse(y.ndim and x.dtype != y.dtype, "the dtypes differ")
    if not is_whole(x):
        return torch.copysign(x, y.to(x.dtype))
    magnitude = x.abs() if x.dtype.is_signed else x
    return torch.where(y.signbit(), magnitude if x.dtype == torch.bool else -magnitude, magnitude)


@copysign.numpy
def _(x: Array, y: Array) -> Any:
    magnitude = np.abs(x)
    return typed(np.where(np.signbit(y), magnitude if x.dtype == bool else -magnitude, magnitude), dtype_of(x))


GAMMA_ARGUMENT = Tensor(WIDE, "*", domain=(0.1, 6.0))
GAMMA_ITERATIONS = 64  # of the series or continued fraction, each of which adds its rounding to the result


def _exponent_terms(a: Any) -> list[Array]:
    """Of the gamma density, which is the derivative and a factor of the series."""
    return [(a.x - 1) * np.log(a.y), -a.y, -special.gammaln(a.x)]


def _exponent_size(a: Any) -> Array:
    """An exponential's relative error is the absolute one of its exponent. That of x - 1 counts too."""
    size = np.abs(np.log(a.y)) + sum(map(np.abs, _exponent_terms(a)))
    return np.minimum(np.nan_to_num(size, posinf=0.0), 2.0**14)


def _outside_gamma_domain(a: Any) -> Array:
    """On the edges of the domain the function has a limit, except in the two corners."""
    return (a.x < 0) | (a.y < 0) | ((a.x == a.y) & ((a.x == 0) | np.isinf(a.x)))


def _declare_incomplete_gamma(name: str) -> None:
    def by_torch(x: Array, y: Array) -> Array:
        may_refuse(not ((x >= 0).all() and (y >= 0).all()), "an argument is outside the domain")
        may_refuse(x.shape != y.shape, "broadcasting is not promised")
        result = getattr(torch.special, name)(x.detach(), y)
        # For a small shape torch rounds 1 + x. For a large one its coefficients have only float32's digits.
        imprecise = (x < 0.1) | (x > 20)
        if not imprecise.any():
            return result
        precise = torch.as_tensor(by_scipy(x.detach().double().numpy(), y.detach().double().numpy()))
        return with_value(result.clone(), torch.where(imprecise, precise, result))

    def by_scipy(x: Array, y: Array) -> Array:
        return getattr(special, name)(x, y)

    def summed(x: Array, y: Array) -> Array:
        """For small y the upper function is one minus a series."""
        return np.where((name == "gammaincc") & (y < np.maximum(x, 1.1)), 1, by_scipy(x, y))

    binary(
        name,
        by_scipy,
        replace(GAMMA_ARGUMENT, grad=because("the derivative by the shape has no closed form", False)),
        by_torch,
        y=GAMMA_ARGUMENT,
        doc="x is the shape parameter. Neither x nor y is negative.",
        promotes=False,
        undefined=because("an argument is negative, or both are 0 or both infinite", _outside_gamma_domain),
        either=because(
            "on an edge of the domain the other argument does not matter, even if it is NaN",
            lambda a: np.isnan(a.x) | np.isnan(a.y),
        ),
        formula_scale=because(
            "it is a long series, times an exponential of terms that cancel",
            lambda a: summed(a.x, a.y) * (GAMMA_ITERATIONS + _exponent_size(a)),
        ),
        gradient_scale=because(
            "the derivative is an exponential of terms that cancel",
            lambda a: np.exp(sum(_exponent_terms(a))) * _exponent_size(a),
        ),
    )


_declare_incomplete_gamma("gammainc")
_declare_incomplete_gamma("gammaincc")

LONGEST_SHIFT = 2200  # takes any finite float64 to zero or infinity


@op(
    "ldexp",
    x=Tensor((*WIDE, *INDEX), "*"),
    y=Tensor(("int32", "int64", *WIDE), "*"),
    elementwise=True,
    promotes=True,
    inplace=True,
    undefined=because(
        "zero times infinity has no value",
        lambda a: ((a.x == 0) & (a.y == np.inf)) | (np.isinf(a.x) & (a.y == -np.inf)),
    ),
)
def ldexp(x: Array, y: Array) -> Array:
    """The result is float64 if either operand is, and otherwise float32. Exponents need not be whole."""
    require_broadcast(x.shape, y.shape)
    dtype = torch.float64 if torch.float64 in (x.dtype, y.dtype) else torch.get_default_dtype()
    # In three steps, since the power alone may overflow where the product does not.
    exponent = y.double().clamp(-LONGEST_SHIFT, LONGEST_SHIFT)
    third = (exponent.detach() / 3).trunc()
    return (x.double() * third.exp2() * third.exp2() * (exponent - 2 * third).exp2()).to(dtype)


keeps_dtype_in_place(ldexp, WIDE)


@ldexp.numpy
def _(x: Array, y: Array) -> Any:
    fraction, whole = np.modf(np.clip(floating(y), -LONGEST_SHIFT, LONGEST_SHIFT))
    result = np.ldexp(floating(x), np.nan_to_num(whole).astype(np.int32)) * np.exp2(fraction)
    return typed(result, "float64" if "float64" in (dtype_of(x), dtype_of(y)) else "float32")


def _documented_lerp(x: Any, y: Any, weight: Any) -> Any:
    return x + weight * (y - x)


def _infinities_cancel(a: Any) -> Array:
    has_nan = np.isnan(a.x) | np.isnan(a.y) | np.isnan(a.weight)
    has_infinity = np.isinf(a.x) | np.isinf(a.y) | np.isinf(a.weight)
    return has_infinity & ~has_nan & np.isnan(_documented_lerp(a.x, a.y, a.weight))


@op(
    "lerp",
    x=Tensor(FLOAT, "*"),
    y=Tensor(FLOAT, "*"),
    weight=Tensor(FLOAT, "*", domain=(-0.25, 1.25), scalars=(0.3, 0.0, 1.0, 2.5)),
    elementwise=True,
    inplace=True,
    formula_scale=because(
        "the terms of x + weight * (y - x) cancel",
        lambda a: np.abs(a.x) + np.abs(a.weight) * (np.abs(a.x) + np.abs(a.y)),
    ),
    undefined=because("the formula has inf - inf or 0 * inf, where an equal formula may not", _infinities_cancel),
)
def lerp(x: Array, y: Array, weight: Array) -> Array:
    """x + weight * (y - x)."""
    weight = torch.tensor(weight, dtype=x.dtype) if isinstance(weight, int | float) else weight
    require_broadcast(x.shape, y.shape, weight.shape)
    may_refuse(not x.dtype == y.dtype == weight.dtype, "the dtypes differ")
    y, weight = y.to(x.dtype), weight.to(x.dtype)
    result = torch.lerp(x, y, weight)
    if result.isfinite().all():
        return result
    return with_value(result.clone(), torch.where(result.isfinite(), result, _halved_lerp(x, y, weight)))


def _halved_lerp(x: Array, y: Array, weight: Array) -> Array:
    """The difference of two finite numbers may overflow, but not that of their halves."""
    return 2 * _documented_lerp(x / 2, y / 2, weight)


@lerp.numpy
def _(x: Array, y: Array, weight: Array) -> Any:
    # From the nearer end, or a small y would be lost beside a large x.
    from_y = _halved_lerp(y, x, 1 - weight)
    return typed(np.where((weight > 0.5) & np.isfinite(from_y), from_y, _halved_lerp(x, y, weight)), dtype_of(x))


@op(
    "add_n",
    inputs=Tensors((*USUAL, *COMPLEX), counts=(2, 1, 3, 9)),
    elementwise=True,
    terms=lambda a: len(a.inputs) if isinstance(a.inputs, list | tuple) else 1,
)
def add_n(inputs: Any) -> Array:
    """The shapes must be equal: nothing is broadcast, except that a 0-d tensor may stand for one of one element."""
    items = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    require(items, "there is nothing to add")
    if len({item.shape for item in items}) > 1:
        require(all(item.shape in ((), (1,)) for item in items), "the shapes differ")
        may_refuse(True, "the shapes differ")
    may_refuse(len({item.dtype for item in items}) > 1, "the dtypes differ")
    return sum(items[1:], items[0].clone())


add_n.numpy(lambda inputs: sum(inputs[1:], inputs[0]) if isinstance(inputs, list | tuple) else inputs)
