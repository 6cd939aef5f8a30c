"""Cumulative operations."""

from typing import Any

import numpy as np

from conformance.declare import NUMERIC, Array, Axis, DType, Tensor, op, torch


@op("cumsum", x=Tensor(NUMERIC), axis=Axis("x"), dtype=DType(), inplace=True)
def cumsum(x: Array, axis: int | None = None, dtype: Any = None) -> Array:
    """Without an axis the input is flattened. Integers widen to int64 unless dtype is given."""
    return torch.cumsum(x.flatten() if axis is None else x, axis or 0, dtype=dtype)


@cumsum.numpy
def _(x: Array, axis: int | None, dtype: Any) -> Array:
    total = np.cumsum(x, axis, dtype)
    total = total.astype(np.int64) if dtype is None and x.dtype.kind == "u" else total
    return total if axis is None else total.reshape(x.shape)
