"""Activations that work along an axis."""

from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    WIDE,
    Array,
    Axis,
    Draw,
    DType,
    Tensor,
    because,
    functional,
    may_refuse,
    op,
    require,
    special,
    torch,
)
from conformance.model.arrays import rounded, widen
from conformance.ops.families.common import INPUT_DIM, LOG_NEAR_ONE, NO_BFLOAT
from conformance.ops.families.layers.common import (
    EVERY_FORMAT,
    Checked,
    drawn_batch,
    drawn_in_format,
    drawn_sizes,
    forked,
    is_last,
    is_numpy,
    layer,
    per_channel,
    positive,
)


def _shifted(x: Array, axis: int) -> Array:
    return x - np.max(x, axis if x.ndim else None, keepdims=True, initial=-np.inf)


def numpy_softmax(x: Array, axis: int, dtype: Any = None) -> Array:
    powers = np.exp(_shifted(x, axis))
    return powers / np.sum(powers, axis if x.ndim else None, keepdims=True)


def _overflowing_rows(x: Array, axis: int, dtype: str | None) -> Array:
    if dtype is None or not x.size:
        return False
    largest = np.max(x, axis if x.ndim else None, keepdims=True)
    return np.isfinite(largest) & np.isinf(widen(rounded(largest, dtype)))


CAST_OVERFLOWS = "the documented cast to dtype makes the row's largest element infinite"
OVERFLOWING_ROWS = because(CAST_OVERFLOWS, lambda a: _overflowing_rows(a.x, a.axis, a.dtype))


@layer("softmax", x=Tensor(FLOAT), axis=Axis("x"), dtype=DType(FLOAT), undefined=OVERFLOWING_ROWS, aliases=INPUT_DIM)
def softmax(x: Array, axis: int = -1, dtype: Any = None) -> Array:
    """The input is cast to dtype first."""
    return torch.softmax(x, axis, dtype=dtype)


softmax.numpy(numpy_softmax)


def _usual_dim(rank: int, dim: int | None) -> int:
    may_refuse(dim is None, "the default axis is documented only as PyTorch's")
    return int(rank not in (0, 1, 3)) if dim is None else dim


@op(
    "softmax special.softmax compat.nn.functional.softmax",
    input=Tensor(FLOAT),
    dim=Axis("input"),
    dtype=DType(FLOAT),
    undefined=because(CAST_OVERFLOWS, lambda a: _overflowing_rows(a.input, _usual_dim(a.input.ndim, a.dim), a.dtype)),
)
def torch_style_softmax(input: Array, dim: int | None = None, dtype: Any = None) -> Array:
    """As in PyTorch, the default axis is 0 at ranks 0, 1 and 3, and otherwise 1."""
    return softmax(input, _usual_dim(input.ndim, dim), dtype)


torch_style_softmax.numpy(lambda input, dim, dtype: numpy_softmax(input, _usual_dim(input.ndim, dim)))
layer("softmax_", x=Tensor(FLOAT), axis=Axis("x"), writes="x")(softmax.torch_answer).numpy(numpy_softmax)


@layer(
    "log_softmax",
    x=Tensor(WIDE),
    axis=Axis("x"),
    dtype=DType(WIDE),
    undefined=OVERFLOWING_ROWS,
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
)
def log_softmax(x: Array, axis: int = -1, dtype: Any = None) -> Array:
    """The input is cast to dtype first."""
    return torch.log_softmax(x, axis, dtype=dtype)


@log_softmax.numpy
def _(x: Array, axis: int, dtype: Any) -> Array:
    shifted = _shifted(x, axis)
    return shifted - np.log(np.sum(np.exp(shifted), axis if x.ndim else None, keepdims=True))


class _EvenAxis(Axis):
    def draw(self, d: Draw, name: str) -> Any:
        return d.pick(name, (OMIT, 0, 1, -2))


def _glu_shape(d: Draw) -> list[int]:
    rank = d.pick("rank", (1, 2, 3, 4) if d.axis in (0, -1) else (2, 3, 4))
    return [d.dim(f"size {axis}") * (2 if axis == d.axis % rank else 1) for axis in range(rank)]


@forked("glu", x=Tensor(WIDE, _glu_shape), axis=_EvenAxis("x"), aliases=INPUT_DIM)
def glu(x: Array, axis: int = -1) -> Array:
    """The second half along the axis gates the first."""
    require(x.ndim and x.shape[axis] % 2 == 0, "the axis must have an even length")
    if is_numpy(x):
        value, gate = np.split(x, 2, axis)
        return value * special.expit(gate)
    return functional.glu(x, axis)


@forked(
    "maxout",
    x=Tensor(NO_BFLOAT, lambda d: drawn_batch(d, drawn_sizes(d, 2), "NCHW" if d.axis == 1 else "NHWC", d.groups)),
    groups=positive(2, 3),
    axis=Checked(3, -1, valid=(1, 3, -1).__contains__, rule="1, 3 or -1", invalid=[0, 2]),
    exact=True,
    selects=True,
)
def maxout(x: Array, groups: int, axis: int = 1) -> Array:
    """The largest of each run of `groups` channels."""
    require(x.ndim == 4, "x must have 4 dimensions")
    axis %= 4
    require(x.shape[axis] % groups == 0, "groups must divide the channels")
    runs = x.reshape((*x.shape[:axis], x.shape[axis] // groups, groups, *x.shape[axis + 1 :]))
    return runs.max(axis + 1) if is_numpy(x) else runs.amax(axis + 1)


def _slopes_shape(d: Draw) -> list[int]:
    channels = d.x.shape[-1 if is_last(d.data_format) else 1]
    return {"channels": [channels], "one": [1], "0-d": []}[d.pick("slopes", ("channels", "one", "0-d"))]


@forked(
    "prelu",
    x=Tensor(WIDE, drawn_in_format),
    weight=Tensor(WIDE, _slopes_shape, fills=("huge", "tiny", "ties")),
    data_format=EVERY_FORMAT,
)
def prelu(x: Array, weight: Array, data_format: str = "NCHW") -> Array:
    """One slope for all, or one for each channel."""
    require(weight.ndim <= 1, "weight must have at most one dimension")
    if tuple(weight.shape) in ((), (1,)):
        weight = weight.reshape(())
    else:
        last = is_last(data_format)
        require(x.ndim > 1 and x.shape[-1 if last else 1] == len(weight), "weight must have one slope a channel")
        weight = weight if last else per_channel(weight, x.ndim)
    if is_numpy(x):
        return np.maximum(x, 0) + weight * np.minimum(x, 0)
    return torch.where(x > 0, x, weight * x)
