"""What reductions and scans share."""

import math
from typing import Any

import numpy as np

from conformance.declare import Array, may_refuse, torch

Axes = int | list[int] | tuple[int, ...] | None

INPUT_DIM = {"input": "x", "dim": "axis"}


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
    moved = x.transpose(order) if isinstance(x, np.ndarray | np.generic) else x.permute(order)
    return moved.reshape([*reduced_shape(x, axis, keepdim), count_of(x, axis)])


def terms_reduced(a: Any) -> int:
    return count_of(a.x, a.axis)


def cast(x: Array, dtype: Any) -> Array:
    """A torch input in the dtype that a `dtype` argument asks for."""
    if dtype is None:
        return x
    may_refuse(x.is_complex() and not dtype.is_complex, "the cast drops the imaginary part")
    return (x.real if x.is_complex() and not dtype.is_complex and dtype != torch.bool else x).to(dtype)


def cast_is_undefined(a: Any) -> bool:
    """Whether `dtype` asks for integers, and x holds floats that none of them stands for."""
    name = str(getattr(a.dtype, "name", a.dtype))
    if "int" not in name or a.x.dtype.kind not in "fc":
        return False
    limits = np.iinfo(name)
    return not ((a.x.real > limits.min - 1) & (a.x.real < limits.max)).all()
