"""What reductions and scans share."""

import math
from typing import Any

import numpy as np

from conformance.declare import Array, Tensor, Values, may_refuse, torch
from conformance.ops.families.elementwise.forms import adjusted, is_plain

Axes = int | list[int] | tuple[int, ...] | None


def axes_of(x: Array, axis: Axes) -> tuple[int, ...]:
    """The axes to reduce, counted from the front. None and an empty list both mean all of them."""
    if isinstance(axis, int) and x.ndim:
        return (axis % x.ndim,)
    if not axis or not x.ndim:
        return tuple(range(x.ndim))
    return tuple(int(item) % x.ndim for item in np.ravel(axis))


def count_of(x: Array, axis: Axes) -> int:
    """How many elements go into each result."""
    return math.prod(x.shape[item] for item in axes_of(x, axis))


def reduced_shape(x: Array, axis: Axes, keepdim: bool) -> list[int]:
    axes = axes_of(x, axis)
    return [1 if item in axes else size for item, size in enumerate(x.shape) if keepdim or item not in axes]


def rows_of(x: Array, axis: Axes, keepdim: bool = False) -> Array:
    """In either library: x in the shape of the result, with a last axis that holds what each result is made from."""
    axes = axes_of(x, axis)
    order = [*(item for item in range(x.ndim) if item not in axes), *axes]
    moved = x.transpose(order) if isinstance(x, np.ndarray) else x.permute(order)
    return moved.reshape([*reduced_shape(x, axis, keepdim), count_of(x, axis)])


def with_nans_detached(x: Array) -> Array:
    """For the APIs that skip a NaN. It has a gradient of zero, even where there is nothing else to reduce."""
    return torch.where(x.isnan(), x.detach(), x) if x.requires_grad else x


def terms_reduced(a: Any) -> int:
    return count_of(a.x, a.axis)


def cast(x: Array, dtype: Any) -> Array:
    """A torch input in the dtype that a `dtype` argument asks for."""
    if dtype is None:
        return x
    may_refuse(x.is_complex() and not dtype.is_complex, "the cast drops the imaginary part")
    return (x.real if x.is_complex() and not dtype.is_complex and dtype != torch.bool else x).to(dtype)


NO_SUCH_INTEGER = "a float that is cast to an integer dtype is NaN or out of its range"
PRODUCTS_LEAVE_FLOAT64 = "partial products leave the range of float64, so no oracle has their gradient"


def lost_in_cast(x: Array, dtype: Any) -> Array:
    """Where `dtype` asks for integers, and x holds a float that none of them stands for."""
    name = str(getattr(dtype, "name", dtype))
    if "int" not in name or x.dtype.kind not in "fc":
        return np.zeros(x.shape, bool)
    whole = np.iinfo(name)
    return ~((np.trunc(x.real) >= whole.min) & (x.real < whole.max + 1))


def results_with(marked: Array, axis: Axes, keepdim: bool) -> Array:
    """The results of a reduction into which a marked element goes."""
    return marked.any() and rows_of(marked, axis, keepdim).any(-1)


def count_in(v: Values, axis: str) -> int:
    """In a maker: how many of the tensor's elements go into each result, if the call gives its axes plainly."""
    axes = getattr(v.args, axis)
    items = axes if isinstance(axes, list | tuple) else [axes]
    return count_of(v.spec, axes) if all(isinstance(item, int) for item in items) else v.spec.size


def factors(dtypes: tuple[str, ...], axis: str) -> Tensor:
    """A tensor to multiply out. The more factors, the nearer to 1 their sizes, so that products stay in range."""

    def adjust(v: Values, values: Any) -> Any:
        count = count_in(v, axis)
        if not is_plain(v) or count <= 16 or values.dtype.kind not in "fc":
            return values
        return values / np.abs(values) * np.exp2(v.rng.uniform(-1, 1, v.shape) * min(1, 32 / count))

    return adjusted(dtypes, adjust)
