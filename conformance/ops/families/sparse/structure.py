"""Rearranging and summing stored elements."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    WIDE,
    Array,
    Axis,
    Draw,
    Drawn,
    DType,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.dependent import EVERY_FILL, MILD_FILLS
from conformance.ops.families.sparse.stored import coo, stored

STORABLE = (*WIDE, *INDEX, *COMPLEX, "float16", "int16", "uint8")
PLAIN = (*WIDE, *INDEX)


@op("sparse.coalesce Tensor.coalesce", x=coo(STORABLE, fills=EVERY_FILL, form="coo unsorted"), exact=True)
def coalesce(x: Array) -> Array:
    """Sorting and merging the stored elements leaves the dense tensor as it was."""
    return stored(x)


coalesce.numpy(np.copy)


@op(
    "Tensor.is_coalesced",
    x=coo(STORABLE, fills=(), form="coo unsorted"),
    grad=because("the result is a Python value", False),
    undefined=because(
        "a tensor that stores nothing is in order, though nothing has sorted it", lambda a: not a.x.any()
    ),
)
def is_coalesced(x: Array) -> bool:
    """A case's tensor is newly made, from indices in descending order, so it is not coalesced."""
    return False


def _new_shape(d: Draw) -> list[int]:
    shape = list(d.x.shape)
    forms = ([math.prod(shape)], [-1], shape[::-1], [0, -1], [1, *shape[:-1], -1])
    return forms[d.pick("shape", range(len(forms)))]


def _resolved(x: Array, shape: Any) -> list[int]:
    require(0 not in shape[x.ndim :], "a 0 lies beyond the rank of x")
    return [size or x.shape[axis] for axis, size in enumerate(shape)]


@op(
    "sparse.reshape",
    x=coo((*PLAIN, "bool"), fills=EVERY_FILL),
    shape=Drawn(_new_shape, invalid=lambda d: [[d.x.size + 1], [-1, -1]]),
    aliases={"input": "x"},
    exact=True,
)
def reshape(x: Array, shape: Any) -> Array:
    """A 0 copies that dimension of x."""
    may_refuse(not x.numel() and {0, -1} <= set(shape), "beside an empty tensor, a 0 might be a size")
    return stored(x).reshape(_resolved(x, shape))


@reshape.numpy
def _(x: Array, shape: Any) -> Array:
    return x.reshape(_resolved(x, shape))


@op(
    "sparse.transpose",
    x=coo(WIDE, fills=EVERY_FILL),
    perm=Drawn(lambda d: d.rng.sample(range(d.x.ndim), d.x.ndim), invalid=lambda d: [[0] * (d.x.ndim + 1)]),
    exact=True,
)
def transpose(x: Array, perm: Any) -> Array:
    may_refuse(min(perm, default=0) < 0, "perm is documented without negative axes")
    return stored(x).permute(list(perm))


transpose.numpy(np.transpose)


def _window(x: Array, axes: Any, starts: Any, ends: Any) -> tuple[slice, ...]:
    axes, starts, ends = (np.ravel(values).tolist() for values in (axes, starts, ends))
    require(len(axes) == len(starts) == len(ends), "axes, starts and ends differ in length")
    require(all(-x.ndim <= axis < x.ndim for axis in axes), "an axis is out of range")
    slices = {axis % x.ndim: slice(start, end) for axis, start, end in zip(axes, starts, ends)}
    return tuple(slices.get(axis, slice(None)) for axis in range(x.ndim))


@op(
    "sparse.slice",
    x=coo((*PLAIN, "float16"), fills=EVERY_FILL),
    axes=Drawn(
        lambda d: d.pick("axes", ([0], [-1], list(range(d.x.ndim)))), tensor=True, values=lambda v: range(v.size)
    ),
    starts=Drawn(lambda d: [d.pick("start", (0, 1, -2))] * len(d.axes), tensor=True, values=lambda v: v.integers(0, 1)),
    ends=Drawn(lambda d: [d.pick("end", (2, -1, 2**31 - 1))] * len(d.axes), tensor=True, values=lambda v: 2),
    exact=True,
)
def sliced(x: Array, axes: Any, starts: Any, ends: Any) -> Array:
    return stored(x)[_window(x, axes, starts, ends)]


@sliced.numpy
def _(x: Array, axes: Any, starts: Any, ends: Any) -> Array:
    return x[_window(x, axes, starts, ends)]


def _summed_axes(x: Array, axis: Any) -> tuple[int, ...]:
    return (axis,) if isinstance(axis, int) else tuple(axis or range(x.ndim))


def _terms_before_the_cast(a: Any) -> Any:
    """In roundoffs of float64, what a float32 sum may lose. Its partial sums are about as large as the terms' norm."""
    if dtype_of(a.x) != "float32" or a.dtype != "float64":
        return None
    axes = _summed_axes(a.x, a.axis)
    count = np.count_nonzero(a.x, axes, keepdims=a.keepdim)
    squares = np.square(a.x, dtype=float).sum(axes, keepdims=a.keepdim)
    return np.sqrt(count * squares) * np.finfo("float32").eps / np.finfo("float64").eps


@op(
    "sparse.sum",
    x=coo((*PLAIN, "bool", "float16"), fills=("special", "huge", *MILD_FILLS)),
    axis=Axis("x", many=True),
    dtype=DType(WIDE),
    formula_scale=because("dtype is only that of the output, so the sum may be in x's", _terms_before_the_cast),
)
def total(x: Array, axis: Any = None, dtype: Any = None, keepdim: bool = False) -> Array:
    """A sparse tensor is never 0-d, so the sum of everything has shape [1]. The sum may precede the cast."""
    out = stored(x).sum(_summed_axes(x, axis), keepdim)
    return torch.atleast_1d(out.to(dtype or out.dtype))


@total.numpy
def _(x: Array, axis: Any, dtype: Any, keepdim: bool) -> Array:
    return np.atleast_1d(x.sum(_summed_axes(x, axis), dtype, keepdims=keepdim))


def _shares(x: Array, axis: int) -> Array:
    powers = np.where(x != 0, np.exp(x - x.max(axis, keepdims=True, where=x != 0, initial=-np.inf)), 0)
    return np.where(x != 0, powers / powers.sum(axis, keepdims=True), 0)


@op(
    "sparse.nn.functional.softmax",
    x=coo(WIDE),
    axis=Axis("x"),
    gradient_scale=because("the two terms of y * (g - sum(g * y)) cancel", lambda a: _shares(a.x, a.axis)),
)
def softmax(x: Array, axis: int = -1) -> Array:
    """Only stored elements take part."""
    absent = x == 0
    return stored(x).masked_fill(absent & ~absent.all(axis, keepdim=True), -torch.inf).softmax(axis) * ~absent


softmax.numpy(_shares)
