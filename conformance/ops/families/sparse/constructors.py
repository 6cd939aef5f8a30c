"""Sparse tensors from their stored elements. The results are compared as dense tensors."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Draw,
    DType,
    Param,
    Tensor,
    Unspecified,
    Values,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.dependent import FINITE_FILLS, require_indices, require_rank, size_of
from conformance.ops.families.sparse.stored import coo
from conformance.ops.families.sparse.structure import STORABLE

_INFERRED_SIZE = 5  # of an axis, where the call gives no shape

_MADE: dict[str, Any] = {"dtype": DType(WIDE), "exact": True}


def _cast(values: Array, dtype: Any) -> Array:
    if dtype is not None and values.is_complex() and not dtype.is_complex:
        raise Unspecified("the documentation does not say how a complex number becomes real")
    return values.to(dtype or values.dtype)


def _coordinates(v: Values) -> Any:
    sizes = [*(v.args.shape or ()), *[_INFERRED_SIZE] * size_of(v, 0)][: size_of(v, 0)]
    sizes = [max(size, 1) for size in sizes] if v.args.shape else [max(_INFERRED_SIZE, size_of(v, 1)), *sizes[1:]]
    places = np.resize(v.rng.permutation(math.prod(sizes)), size_of(v, 1))
    return np.resize(np.unravel_index(places, sizes), v.shape)


def _coo_shape(d: Draw) -> Any:
    if d.pick("shape inferred", (False, True)):
        return OMIT
    rank, count = d.indices.shape
    return [count + 1, *(d.dim(f"size{axis}") + 1 for axis in range(1, rank)), *d.values.shape[1:]]


def _dense_shape(indices: Array, values: Array, shape: Any) -> list[int]:
    if shape is not None:
        return list(shape)
    if not indices.shape[1]:
        raise Unspecified("no stored element gives the shape")
    return [*(int(row.max()) + 1 for row in indices), *values.shape[1:]]


@op(
    "sparse.sparse_coo_tensor",
    indices=Tensor(INDEX, "1 n | 2 n | 3 n", values=_coordinates),
    values=Tensor(STORABLE, "n | n k", fills=("ties", "tiny", "constant")),
    shape=_coo_shape,
    stop_gradient=lambda d: d.pick("stop_gradient", (OMIT, False)) if "float" in d.values.dtype else OMIT,
    differentiable=because("stop_gradient cuts the result off from the values", lambda a: not a.stop_gradient),
    **_MADE,
)
def sparse_coo_tensor(
    indices: Array, values: Array, shape: Any = None, dtype: Any = None, place: Any = None, stop_gradient: bool = True
) -> Array:
    indices, values = torch.as_tensor(indices), torch.as_tensor(values)
    require_rank(indices, "indices", 2)
    require(values.shape[:1] == indices.shape[1:], "each column of indices needs a value")
    sizes = _dense_shape(indices, values, shape)
    require(len(sizes) >= len(indices) and sizes[len(indices) :] == list(values.shape[1:]), "the shape does not fit")
    flat = torch.zeros(len(values), dtype=torch.int64)
    for row, size in zip(indices, sizes):
        require_indices(row, size, "indices")
        flat = flat * size + row
    if len(flat.unique()) < len(flat):
        raise Unspecified("the documentation does not say what two values at one place mean")
    values = _cast(values, dtype)
    return values.new_zeros(math.prod(sizes[: len(indices)]), *values.shape[1:]).index_copy(0, flat, values).view(sizes)


@sparse_coo_tensor.numpy
def _numpy_dense(indices: Any, values: Any, shape: Any, dtype: Any, *placement: Any) -> Array:
    indices, values = np.asarray(indices), np.asarray(values, dtype)
    dense = np.zeros(_dense_shape(indices, values, shape), values.dtype)
    dense[tuple(indices)] = values
    return dense


def _row_starts(v: Values) -> Any:
    """Rows of nearly equal length."""
    return np.arange(v.size) * size_of(v.args.cols, 0) // max(v.size - 1, 1)


def _columns(v: Values) -> Any:
    lengths = np.diff(np.ravel(v.array("crows")))
    width = v.args.shape[-1] if v.args.shape else max(v.size, _INFERRED_SIZE)
    rows = [np.sort(v.rng.choice(max(width, length), length, replace=False)) for length in lengths.clip(0)]
    return np.resize(np.concatenate([[], *rows]), v.shape)


def _csr_shape(d: Draw) -> Any:
    rows = d.crows.size - 1
    return d.pick("shape", (OMIT, [rows, d.cols.size // rows + 3]))


@op(
    "sparse.sparse_csr_tensor",
    crows=Tensor(INDEX, "r+2", values=_row_starts),
    cols=Tensor(INDEX, "n", values=_columns),
    values=Tensor(STORABLE, "n", fills=FINITE_FILLS),
    shape=_csr_shape,
    stop_gradient=Param(),
    grad=because("a gradient would pass through to_dense, which has none for this format", False),
    **_MADE,
)
def sparse_csr_tensor(
    crows: Array,
    cols: Array,
    values: Array,
    shape: Any = None,
    dtype: Any = None,
    place: Any = None,
    stop_gradient: bool = True,
) -> Array:
    """Without a shape, the last column is the last that holds an element."""
    crows, cols, values = map(torch.as_tensor, (crows, cols, values))
    for name, tensor in (("crows", crows), ("cols", cols), ("values", values)):
        require_rank(tensor, name, 1)
    if shape is not None and len(shape) == 3:
        raise Unspecified("the declaration does not model a batch of matrices")
    require(len(crows) and crows[0] == 0 and crows[-1] == len(cols), "crows must lead from 0 to the number of elements")
    require((crows.diff() >= 0).all(), "crows must not decrease")
    require(shape is None or shape[0] == len(crows) - 1, "crows needs a start for each row")
    may_refuse(shape is None and not len(cols), "no stored element gives the shape")
    rows = torch.arange(len(crows) - 1).repeat_interleave(crows.diff().long())
    return sparse_coo_tensor(torch.stack([rows, cols.long()]), values, _matrix_shape(crows, cols, shape), dtype)


def _matrix_shape(crows: Array, cols: Array, shape: Any) -> Any:
    return shape or [len(crows) - 1, max(cols.tolist(), default=-1) + 1]


@sparse_csr_tensor.numpy
def _(crows: Any, cols: Any, values: Any, shape: Any, dtype: Any, *placement: Any) -> Array:
    rows = np.searchsorted(crows, np.arange(len(cols)), "right") - 1
    return _numpy_dense([rows, cols], values, _matrix_shape(crows, np.asarray(cols), shape), dtype)


def _like_x(d: Draw) -> list[int]:
    shape = list(d.x.shape)
    return [shape, [*shape, 1], [*shape[:-1], shape[-1] + 1]][d.pick("shape of y", range(3))]


@op(
    "sparse.is_same_shape",
    x=coo(WIDE, fills=()),
    y=Tensor(WIDE, _like_x, fills=()),
    grad=because("the result does not depend on the values", False),
)
def is_same_shape(x: Array, y: Array) -> bool:
    return bool(x.shape == y.shape)


is_same_shape.numpy(lambda x, y: x.shape == y.shape)
