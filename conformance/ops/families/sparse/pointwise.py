"""Element by element."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    WIDE,
    Array,
    DType,
    Tensor,
    Values,
    functional,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.dependent import EVERY_FILL, MILD_FILLS, require_shape
from conformance.ops.families.elementwise.forms import expm1
from conformance.ops.families.sparse.stored import ONLY_ITS_PATTERN, coo, stored, thinned

ANALYTIC = (*WIDE, *COMPLEX)
ARITHMETIC = (*ANALYTIC, *INDEX)


def _unary(name: str, by_numpy: Callable[[Any], Any], dtypes: Sequence[str] = ANALYTIC, **options: Any) -> None:
    @op(f"sparse.{name}", x=coo(dtypes, **{"fills": EVERY_FILL, **options}), elementwise=True)
    def answer(x: Array) -> Array:
        last = name.rpartition(".")[2]
        return getattr(functional if last == "relu6" else torch, last)(stored(x))

    answer.numpy(by_numpy)


_unary("abs", np.abs)
_unary("asin", np.arcsin, domain=(-0.95, 0.95))
_unary("asinh", np.arcsinh)
_unary("atan", np.arctan)
_unary("atanh", np.arctanh, domain=(-0.95, 0.95))
_unary("log1p", np.log1p, domain=(-0.9, 3))
_unary("sin", np.sin)
_unary("sinh", np.sinh)
_unary("square", np.square)
_unary("tan", np.tan, domain=(-1.4, 1.4))
_unary("tanh", np.tanh)
op("sparse.expm1", x=coo(ANALYTIC, fills=EVERY_FILL), elementwise=True)(lambda x: expm1(stored(x))).numpy(expm1)
_unary("sqrt", np.sqrt, WIDE, domain=(0.05, 9))
_unary("neg", np.negative, WIDE)
_unary("deg2rad", lambda x: x * (np.pi / 180), (*WIDE, *INDEX))
_unary("rad2deg", lambda x: x * (180 / np.pi), (*WIDE, *INDEX))
_unary("isnan", np.isnan, (*WIDE, "float16", *INDEX))
_unary("nn.functional.relu", lambda x: np.maximum(x, 0), WIDE)
_unary("nn.functional.relu6", lambda x: np.clip(x, 0, 6), WIDE, domain=(-3, 9))


@op("sparse.nn.functional.leaky_relu", x=coo(WIDE, fills=EVERY_FILL), negative_slope=[0.25, 2.0], elementwise=True)
def leaky_relu(x: Array, negative_slope: float = 0.01) -> Array:
    return functional.leaky_relu(stored(x), negative_slope)


@leaky_relu.numpy
def _(x: Array, negative_slope: float) -> Array:
    return np.where(x < 0, negative_slope * x, x)


@op("sparse.pow", x=coo(WIDE, domain=(0.1, 3), fills=EVERY_FILL), factor=[2, 3, 0.5, -1], elementwise=True)
def power(x: Array, factor: float) -> Array:
    """Only stored elements are raised to the power."""
    return torch.where(x != 0, stored(x) ** factor, 0)


@power.numpy
def _(x: Array, factor: float) -> Array:
    return np.power(x, factor, out=np.zeros_like(x), where=x != 0)


@op(
    "sparse.cast",
    x=coo(WIDE, domain=(0, 100), fills=MILD_FILLS),
    index_dtype=DType(INDEX),
    value_dtype=DType((*WIDE, *INDEX, "float16", "int8", "uint8", "bool")),
    elementwise=True,
)
def cast(x: Array, index_dtype: Any = None, value_dtype: Any = None) -> Array:
    """The indices' dtype does not show in a dense result."""
    return stored(x).to(value_dtype or x.dtype)


@cast.numpy
def _(x: Array, index_dtype: Any, value_dtype: Any) -> Array:
    return x.astype(value_dtype or x.dtype)


def _divisor(v: Values) -> Any:
    """Stored everywhere, unless the fill asks for round values."""
    if v.spec.fill == "ties":
        return thinned(v)
    values = v.filled()
    return np.where(values == 0, 1, values)


def _binary(name: str, function: Callable[[Any, Any], Any], **y_options: Any) -> None:
    @op(f"sparse.{name}", x=coo(ARITHMETIC), y=coo(ARITHMETIC, **y_options), elementwise=True)
    def answer(x: Array, y: Any) -> Array:
        """Elements that are not stored take part as zeros, and have no gradient. Integers divide to float32."""
        if not torch.is_tensor(y):
            may_refuse(True, "y is documented as a tensor")
            return function(stored(x), y)
        require_shape(y, "y", x.shape)
        return function(stored(x), stored(y))

    answer.numpy(function)


_binary("add", operator.add)
_binary("subtract", operator.sub)
_binary("multiply", operator.mul)
_binary("divide", operator.truediv, values=_divisor, fills=MILD_FILLS)

MASKED = (*ARITHMETIC, "int8", "int16", "float16")


@op("sparse.mask_as", x=Tensor(MASKED, "...+"), mask=coo(MASKED, fills=(), grad=ONLY_ITS_PATTERN), exact=True)
def mask_as(x: Array, mask: Array) -> Array:
    require(x.shape == mask.shape, "x and mask must have one shape")
    return torch.where(stored(mask) != 0, x, 0)


@mask_as.numpy
def _(x: Array, mask: Array) -> Array:
    return np.where(mask != 0, x, 0)
