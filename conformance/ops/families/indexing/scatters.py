"""Writing or adding slices at integer positions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Axis, Draw, Tensor, may_refuse, op, require, torch
from conformance.ops.families.common import USUAL, with_size
from conformance.ops.families.indexing.along_axis import (
    assignment_along_axis,
    numpy_put_along_axis,
    put_along_axis,
    torch_put_along_axis,
)
from conformance.ops.families.indexing.assignments import OVERWRITTEN, Assignment, any_value_may_land, assign, numbered
from conformance.ops.families.indexing.gathers import as_vector, coordinates, flat_positions, vector_or_scalar
from conformance.ops.families.indexing.indices import axis_length, count_for, in_range, indices
from conformance.ops.families.manipulation.common import BASIC, Sizes, integers, moves, numpy_scalar, torch_scalar


def _rows(d: Draw) -> list[int]:
    spare = d.pick("spare updates", (0, 0, 1))
    return [*(count + spare for count in d.index.shape), *d.x.shape[1:]]


def _assignment(a: Any) -> Assignment | None:
    if a.dim is not None and a.reduce is None:
        return assignment_along_axis(a.x, a.index, a.updates, a.dim, False)
    if a.dim is not None or not a.overwrite:
        return None
    sources = numbered(a.updates)
    if a.index.ndim:
        sources = sources[: a.index.size]
    return Assignment(a.x, numbered(a.x)[a.index.ravel()], a.updates, sources)


def _rows_and_updates(x: Array, index: Array, updates: Array) -> tuple[Array, Array]:
    """Checked, and with one update for each row."""
    require(x.ndim, "x must have an axis")
    rows, updates = in_range(as_vector(index), len(x)).flatten(), updates if index.ndim else updates[None]
    require(updates.shape[1:] == x.shape[1:] and updates.ndim, "a row of updates must have the shape of a row of x")
    require(len(rows) <= len(updates), "there are more indices than updates")
    return rows, updates[: len(rows)].to(x.dtype)


@op(
    "scatter",
    x=Tensor(BASIC, "...+"),
    index=indices(
        lambda d: vector_or_scalar(d, d.x.shape[0], d.overwrite),
        bound=lambda a: axis_length(a.x, a.dim),
        distinct=lambda a: a.overwrite,
    ),
    updates=Tensor(BASIC, _rows),
    aliases={"src": "updates", "value": "updates"},
    overload="x dim index updates",
    **any_value_may_land(_assignment, "updates"),
    terms=lambda a: a.index.size,
    inplace=True,
)
def scatter(
    x: Array, index: Array, updates: Any, overwrite: bool = True, *, dim: int | None = None, reduce: str | None = None
) -> Array:
    """Replaces rows: without overwrite, by the sum of their updates. `scatter(x, dim, index, src)` is torch's."""
    if dim is not None:
        return put_along_axis(x, index, updates, dim, reduce or "assign", True, False)
    rows, updates = _rows_and_updates(x, index, updates)
    if overwrite:
        return assign(x, torch.arange(x.numel()).view(x.shape)[rows], updates)
    return x.index_fill(0, rows, 0).index_add(0, rows, updates)


@scatter.as_torch_does(OVERWRITTEN)
def _(x: Array, index: Array, updates: Any, overwrite: bool, dim: int | None, reduce: str | None) -> Array:
    if dim is not None:
        return torch_put_along_axis(x, index, updates, dim, reduce or "assign", True, False)
    if overwrite:
        return x.index_copy(0, *_rows_and_updates(x, index, updates))
    return scatter(x, index, updates, overwrite)


@scatter.numpy
def _(x: Array, index: Array, updates: Any, overwrite: bool, dim: int | None, reduce: str | None) -> Array:
    if dim is not None:
        return numpy_put_along_axis(x, index, updates, dim, reduce or "assign", True, False)
    result, rows, updates = x.copy(), index.ravel(), updates[: index.size] if index.ndim else updates[None]
    result[rows] = updates if overwrite else 0
    if not overwrite:
        np.add.at(result, rows, updates)
    return result


def _updates_shape(index: Any, shape: Sequence[int]) -> list[int]:
    return [*index.shape[:-1], *shape[index.shape[-1] :]]


def _coordinate_count(a: Any) -> int:
    return int(math.prod(a.index.shape[:-1])) + 1


@op(
    "scatter_nd_add",
    x=Tensor(BASIC, "...+"),
    index=coordinates(lambda a: a.x.shape),
    updates=Tensor(BASIC, lambda d: _updates_shape(d.index, d.x.shape)),
    terms=_coordinate_count,
)
def scatter_nd_add(x: Array, index: Array, updates: Array) -> Array:
    positions = flat_positions(x.shape, index)
    require(list(updates.shape) == _updates_shape(index, x.shape), "updates does not have the shape that index selects")
    may_refuse(index.ndim < 2, "index is a vector")
    slices = updates[None].flatten(0, positions.ndim).to(x.dtype)
    return x[None].flatten(0, index.shape[-1]).index_add(0, positions.flatten(), slices).reshape(x.shape)


@scatter_nd_add.numpy
def numpy_scatter_nd_add(x: Array, index: Array, updates: Array) -> Array:
    result = x[None].copy()
    np.add.at(result, (np.zeros(index.shape[:-1], int), *np.moveaxis(index, -1, 0)), updates)
    return result[0]


def _output_shape(a: Any) -> Sequence[int]:
    if isinstance(a, Draw):
        return a.leading(at_least=1)
    return [size if isinstance(size, int) else 1 for size in a.shape] if isinstance(a.shape, list | tuple) else [1] * 9


@op(
    "scatter_nd",
    index=coordinates(_output_shape),
    updates=Tensor(WIDE, lambda d: _updates_shape(d.index, _output_shape(d))),
    shape=Sizes(
        _output_shape,
        tensor=True,
        values=lambda v: ([3] * v.args.index.shape[-1] + list(v.args.updates.shape[v.args.index.ndim - 1 :]))[
            v.item : v.item + v.size
        ],
    ),
    terms=_coordinate_count,
    method=False,
)
def scatter_nd(index: Array, updates: Array, shape: Any) -> Array:
    return scatter_nd_add(updates.new_zeros(integers(shape)), index, updates)


scatter_nd.numpy(
    lambda index, updates, shape: numpy_scatter_nd_add(np.zeros(integers(shape), updates.dtype), index, updates)
)

_ALONG_AXIS = indices(lambda d: [count_for(d, d.x.shape[d.axis])])


@op(
    "index_add",
    x=Tensor(USUAL, "...+"),
    index=_ALONG_AXIS,
    axis=Axis("x"),
    value=Tensor(USUAL, lambda d: with_size(d.x.shape, d.axis, *d.index.shape)),
    alpha=[2, -1, 0],
    aliases={"input": "x", "dim": "axis", "source": "value"},
    overload="x axis index value",
    terms=lambda a: a.index.size + 1,
    inplace=True,
)
def index_add(x: Array, index: Array, axis: int, value: Array, alpha: Any = 1) -> Array:
    require(x.ndim and index.ndim <= 1, "x must have an axis, and index at most one")
    may_refuse(not index.ndim, "index is 0-d")
    require(list(value.shape) == with_size(x.shape, axis, index.numel()), "value must have a slice for each index")
    return torch.index_add(x, axis, in_range(index, x.shape[axis]).flatten(), value.to(x.dtype) * alpha)


@index_add.numpy
def _(x: Array, index: Array, axis: int, value: Array, alpha: Any) -> Array:
    result = x.copy()
    np.add.at(np.moveaxis(result, axis, 0), index.ravel(), np.moveaxis(value, axis, 0) * alpha)
    return result


@moves(
    "index_fill",
    x=Tensor(USUAL, "...+"),
    index=_ALONG_AXIS,
    axis=Axis("x"),
    value=Tensor(USUAL, "", scalars=(2, -1.5, 0)),
    inplace=True,
)
def index_fill(x: Array, index: Array, axis: int, value: Any) -> Array:
    """The gradient of a tensor value counts each filled element once, however often its index repeats."""
    require(x.ndim and index.ndim <= 1, "x must have an axis, and index at most one")
    require(not getattr(value, "ndim", 0), "value must be a number or a 0-d tensor")
    may_refuse(not index.ndim, "index is 0-d")
    return torch.index_fill(x, axis, in_range(index, x.shape[axis]).unique(), torch_scalar(value, x.dtype))


@index_fill.numpy
def _(x: Array, index: Array, axis: int, value: Any) -> Array:
    result = x.copy()
    np.moveaxis(result, axis, 0)[index] = numpy_scalar(value, x.dtype)
    return result
