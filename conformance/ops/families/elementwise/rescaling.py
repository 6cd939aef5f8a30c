"""Moving, scaling and limiting a tensor's values by given numbers."""

from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    INDEX,
    NUMERIC,
    OMIT,
    WIDE,
    Array,
    Choice,
    Drawn,
    Tensor,
    Unspecified,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    special,
    torch,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.model.values import TensorSpec
from conformance.ops.families.common import INPUT
from conformance.ops.families.elementwise.forms import floating, in_place_forms, is_whole, with_nans


def _bound(label: str, options: list[Any]) -> Choice:
    low, high = (-2, 0) if label == "min" else (1, 3)
    return Choice(
        *options, tensor=True, values=lambda v: v.uniform(low, high) if "float" in v.dtype else v.integers(low, high)
    )


def _single(bound: Any) -> Any:
    if isinstance(bound, list | tuple):
        if np.size(bound) != 1:
            raise Unspecified("the documentation allows only single bounds")
        return np.ravel(bound)[0].item()
    return bound


@op(
    "clip clamp",
    x=Tensor((*FLOAT, *INDEX)),
    min=_bound("min", [-1, 0, -0.5]),
    max=_bound("max", [2, 0, 1.5]),
    aliases=INPUT,
    elementwise=True,
    exact=True,
    inplace=True,
)
def clip(x: Array, min: Any = None, max: Any = None) -> Array:
    """An integer tensor with a float bound gives float32. Where the bounds cross, the upper one wins."""
    low, high = _single(min), _single(max)
    may_refuse(low is not None and high is not None and low > high, "the bounds cross")
    if isinstance(low, float) or isinstance(high, float):
        x = floating(x)
    if x.is_floating_point():  # torch refuses a number beyond the dtype's range
        low, high = (None if bound is None else torch.tensor(bound, dtype=x.dtype) for bound in (low, high))
    return x.clone() if low is None and high is None else torch.clamp(x, low, high)


for _form in in_place_forms(clip):  # a float bound would ask an integer tensor to become a float one
    _form.described |= {"min": _bound("min", [-1, 0]), "max": _bound("max", [2, 0])}


@clip.numpy
def _(x: Array, min: Any, max: Any) -> Array:
    low, high = _single(min), _single(max)
    x = floating(x) if isinstance(low, float) or isinstance(high, float) else x
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


@op(
    "nan_to_num",
    x=with_nans(WIDE),
    nan=[1.5, -2.0],
    posinf=[100.0, 0.0],
    neginf=[-7.0, 0.0],
    elementwise=True,
    exact=True,
    inplace=True,
)
def nan_to_num(x: Array, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None) -> Array:
    """By default infinities become the dtype's largest and lowest numbers."""
    return torch.nan_to_num(x, nan, posinf, neginf)


@nan_to_num.numpy
def _(x: Array, nan: float, posinf: float | None, neginf: float | None) -> Array:
    if x.dtype.kind != "f":
        return x
    largest = limits(numpy_dtype(dtype_of(x)))[2]
    return np.nan_to_num(x, True, nan, largest if posinf is None else posinf, -largest if neginf is None else neginf)


ACTIVATIONS: dict[str | None, Any] = {
    None: lambda x: x,
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "relu": lambda x: np.maximum(x, 0),
    "softmax": lambda x: special.softmax(x, -1 if x.ndim else None) if x.size else x,
}


def _factor(name: str, options: list[float], **more: Any) -> Drawn:
    """Fractions are drawn for floats only, since the documentation does not say how integers take them."""

    def draw(d: Any) -> Any:
        allowed = [option for option in options if option % 1 == 0 or "int" not in d.x.dtype]
        return d.pick(name, [OMIT, *allowed])

    return Drawn(draw, **more)


def _has_fraction(a: Any, *numbers: Any) -> bool:
    return a.x.dtype.kind in "iu" and any(_single(number) % 1 for number in numbers)


def _affine(x: Array, scale: Any, bias: Any, bias_after_scale: bool) -> Array:
    return x * scale + bias if bias_after_scale else (x + bias) * scale


def _scaled_is_no_integer(a: Any) -> Any:
    if not _has_fraction(a, a.scale, a.bias):
        return False
    result = _affine(a.x.astype(float), _single(a.scale), a.bias, a.bias_after_scale)
    whole = np.iinfo(a.x.dtype)
    held_exactly = (result >= whole.min) & (result <= whole.max) & (np.abs(a.x.astype(float)) < 2**24)
    return (result % 1 != 0) | ~held_exactly


NO_ROUNDING_DOCUMENTED = "the result must be rounded to an integer, and the documentation does not say how"


@op(
    "scale",
    x=Tensor(NUMERIC),
    scale=_factor("scale", [2.0, 0.0, 0.3, -1.5], tensor=True),
    bias=_factor("bias", [3.0, -0.1]),
    act=lambda d: (
        d.pick("act", [OMIT, "tanh", "sigmoid", "relu"]) if "float" in d.x.dtype and d.aspect == "arguments" else OMIT
    ),
    inplace=True,
    undefined=because(NO_ROUNDING_DOCUMENTED, _scaled_is_no_integer),
    gradient_scale=because(
        "the derivative of an activation cancels, as in 1 - tanh**2", lambda a: a.scale if a.act else 0
    ),
)
def scale(x: Array, scale: Any = 1.0, bias: Any = 0.0, bias_after_scale: bool = True, act: str | None = None) -> Array:
    """The dtype is kept."""
    require(act in ACTIVATIONS, "the activation is unknown")
    scale = _single(scale)
    if not is_whole(x):
        result = _affine(x, scale, bias, bias_after_scale)
    elif scale % 1 or bias % 1:
        result = _affine(x.double(), scale, bias, bias_after_scale)
    else:
        result = _affine(x, int(scale), int(bias), bias_after_scale)
    result = result.to(x.dtype)
    if act is None:
        return result
    return result.softmax(-1) if act == "softmax" else getattr(torch, act)(result)


@scale.numpy
def _(x: Array, scale: Any, bias: Any, bias_after_scale: bool, act: str | None) -> Array:
    scale = _single(scale)
    if not (scale % 1 or bias % 1):
        scale, bias = (np.asarray(number).astype(x.dtype) for number in (scale, bias))
    return ACTIVATIONS[act](np.asarray(_affine(x, scale, bias, bias_after_scale)).astype(x.dtype))


@op(
    "increment",
    x=Tensor((*WIDE, *INDEX), "|1|1 1", invalid=lambda d: [TensorSpec((2,), d.x.dtype)]),
    value=_factor("value", [2.0, -3.0, 0.1]),
    writes="x",
    undefined=because(NO_ROUNDING_DOCUMENTED, lambda a: _has_fraction(a, a.value)),
)
def increment(x: Array, value: float = 1.0) -> Array:
    """Changes x, which must have one element."""
    require(x.numel() == 1, "x does not have exactly one element")
    return x + (int(value) if is_whole(x) else value)


increment.numpy(lambda x, value: x + np.asarray(value).astype(x.dtype))
