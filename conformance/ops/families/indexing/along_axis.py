"""Reading and writing with one index for each element, along one axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    Array,
    Axis,
    Choice,
    Draw,
    Tensor,
    Values,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.common import USUAL, with_size
from conformance.ops.families.indexing.assignments import OVERWRITTEN, Assignment, any_value_may_land, assign, numbered
from conformance.ops.families.indexing.indices import Indices, axis_length, count_for, in_range
from conformance.ops.families.indexing.integer_means import floored_means, truncated_quotients
from conformance.ops.families.manipulation.common import moves, numpy_scalar, require_fits, smaller, torch_scalar

_DTYPES = (*USUAL, "uint8")
_TORCH_NAMES = {"add": "sum", "mul": "prod", "multiply": "prod", "mean": "mean", "amin": "amin", "amax": "amax"}


def _index_shape(d: Draw, distinct: bool) -> list[int]:
    shape = list(d.arr.shape)
    if d.pick("other axes", ("whole", "shorter")) == "shorter":
        shape = [min(size, 1) if d.broadcast else size - (size > 1) for size in shape]
    return with_size(shape, d.axis, count_for(d, d.arr.shape[d.axis], distinct))


def _check_ranks(arr: Array, indices: Array) -> None:
    require(arr.ndim and arr.ndim == indices.ndim, "arr and indices must have one rank, and an axis")


def _require_within(shape: Sequence[int], outer: Sequence[int]) -> None:
    require(len(shape) == len(outer) and all(a <= b for a, b in zip(shape, outer)), "indices is too long on an axis")


def _key(indices: Array, axis: int) -> tuple[Array, ...]:
    """The NumPy index of the elements that `indices` names."""
    key = list(np.indices(indices.shape, sparse=True))
    key[axis] = indices
    return tuple(key)


@moves(
    "take_along_axis",
    arr=Tensor(_DTYPES, "...+"),
    indices=Indices(
        INDEX,
        lambda d: _index_shape(d, False),
        name="indices",
        bound=lambda a: axis_length(a.arr, a.axis),
    ),
    axis=Axis("arr"),
    aliases={"input": "arr", "dim": "axis"},
)
def take_along_axis(arr: Array, indices: Array, axis: int, broadcast: bool = True) -> Array:
    """With broadcast, arr and indices broadcast on the other axes. Without, indices may be shorter on them."""
    _check_ranks(arr, indices)
    if broadcast:
        others = require_broadcast(with_size(arr.shape, axis, 1), with_size(indices.shape, axis, 1))
        arr, indices = arr.expand(with_size(others, axis, -1)), indices.expand(with_size(others, axis, -1))
    _require_within(with_size(indices.shape, axis), with_size(arr.shape, axis))
    return torch.gather(arr, axis, in_range(indices, arr.shape[axis]))


@take_along_axis.numpy
def numpy_take_along_axis(arr: Array, indices: Array, axis: int, broadcast: bool) -> Array:
    return np.take_along_axis(arr, indices, axis) if broadcast else arr[_key(indices, axis)]


class _Targets(Indices):
    def make(self, v: Values) -> Any:
        if v.args.reduce != "assign" or not -len(v.shape) <= v.args.axis < len(v.shape):
            return super().make(v)
        return v.distinct(self.bound(v.args), v.args.axis)


def _written_shape(arr: Any, indices: Any, axis: int, broadcast: bool) -> list[int]:
    return with_size(arr.shape, axis, indices.shape[axis]) if broadcast else list(indices.shape)


def _values_shape(d: Draw) -> list[int]:
    shape = _written_shape(d.arr, d.indices, d.axis, d.broadcast)
    if d.broadcast:
        return smaller(d, shape, "values") if d.pick("values broadcast", (False, True)) else shape
    return [size + d.pick("spare values", (0, 1)) for size in shape]


def _values_written(values: Array, shape: Sequence[int], broadcast: bool) -> Array:
    """Without broadcasting, the values beyond the indices' shape are spare."""
    if not broadcast and values.ndim:
        values = values[tuple(map(slice, shape))]
    return np.broadcast_to(values, shape)


def assignment_along_axis(arr: Array, indices: Array, values: Any, axis: int, broadcast: bool) -> Assignment:
    shape = _written_shape(arr, indices, axis, broadcast)
    targets = numbered(arr)[_key(np.broadcast_to(indices, shape), axis)]
    return Assignment(arr, targets, values, _values_written(numbered(values), shape, broadcast))


def _assignment(a: Any) -> Assignment | None:
    if a.reduce != "assign":
        return None
    return assignment_along_axis(a.arr, a.indices, a.values, a.axis, a.broadcast)


def _indices_and_values(arr: Array, indices: Array, values: Any, axis: int, broadcast: bool) -> tuple[Array, Array]:
    """Checked, and brought to one shape."""
    _check_ranks(arr, indices)
    shape = _written_shape(arr, indices, axis, broadcast)
    source = torch_scalar(values, arr.dtype)
    if broadcast:
        require_fits(indices.shape, shape, "indices")
        require_fits(source.shape, shape, "values")
    else:
        _require_within(with_size(shape, axis), with_size(arr.shape, axis))
        may_refuse(source is values and not source.ndim, "values is 0-d and is not to be broadcast")
        _require_within(shape, source.shape if source.ndim else shape)
        source = source[tuple(map(slice, shape))] if source.ndim else source
    return in_range(indices, arr.shape[axis]).expand(shape), source.expand(shape)


def _integer_mean(arr: Array, targets: Array, source: Array, include_self: bool) -> Array:
    groups, members = targets.flatten(), source.flatten()
    # An element that nothing is written to keeps its value, with or without include_self.
    counted = torch.full((arr.numel(),), True).index_fill(0, groups, include_self)
    groups, members = torch.cat([groups, counted.nonzero()[:, 0]]), torch.cat([members, arr.flatten()[counted]])
    means, _ = floored_means(members, groups, arr.numel())
    return means.to(arr.dtype).view(arr.shape)


@op(
    "put_along_axis",
    arr=Tensor(_DTYPES, "...+"),
    indices=_Targets(
        INDEX,
        lambda d: _index_shape(d, d.reduce == "assign"),
        name="indices",
        bound=lambda a: axis_length(a.arr, a.axis),
    ),
    values=Tensor(_DTYPES, _values_shape, scalars=(2, 3.0)),
    axis=Axis("arr"),
    reduce=Choice(*_TORCH_NAMES, "assign", invalid=["median"]),
    **any_value_may_land(_assignment, "values"),
    either=because(
        "the docstring does not say whether an integer mean is floored or truncated",
        lambda a: a.reduce == "mean" and a.arr.dtype.kind == "i",
    ),
    terms=lambda a: a.indices.shape[a.axis] + 1,
    inplace=True,
)
def put_along_axis(
    arr: Array,
    indices: Array,
    values: Any,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
    broadcast: bool = True,
) -> Array:
    """With broadcast, indices and values broadcast to arr on the other axes. An integer mean may floor or truncate."""
    require(reduce == "assign" or reduce in _TORCH_NAMES, f"{reduce} is not a reduction")
    indices, source = _indices_and_values(arr, indices, values, axis, broadcast)
    is_integer_mean = reduce == "mean" and not (arr.is_floating_point() or arr.is_complex())
    if reduce != "assign" and not is_integer_mean:
        return arr.scatter_reduce(axis, indices, source, _TORCH_NAMES[reduce], include_self=include_self)
    targets = torch.arange(arr.numel()).view(arr.shape).gather(axis, indices)
    if is_integer_mean:
        return _integer_mean(arr, targets, source, include_self)
    return assign(arr, targets, source)


@put_along_axis.as_torch_does(OVERWRITTEN)
def torch_put_along_axis(
    arr: Array, indices: Array, values: Any, axis: int, reduce: str, include_self: bool, broadcast: bool
) -> Array:
    if reduce != "assign":
        return put_along_axis(arr, indices, values, axis, reduce, include_self, broadcast)
    return arr.scatter(axis, *_indices_and_values(arr, indices, values, axis, broadcast))


@put_along_axis.numpy
def numpy_put_along_axis(
    arr: Array, indices: Array, values: Any, axis: int, reduce: str, include_self: bool, broadcast: bool
) -> Array:
    shape = _written_shape(arr, indices, axis, broadcast)
    key, source = _key(np.broadcast_to(indices, shape), axis), numpy_scalar(values, arr.dtype)
    source = _values_written(source, shape, broadcast)
    result = arr.copy()
    if reduce == "assign":
        result[key] = source
        return result
    if reduce == "mean" and arr.dtype.kind in "iu":
        result, source = result.astype(object), source.astype(object)
    combine = {"mul": np.multiply, "multiply": np.multiply, "amin": np.minimum, "amax": np.maximum}.get(reduce, np.add)
    if not include_self:
        result[key] = source if combine.identity is None else combine.identity
    combine.at(result, key, source)
    if reduce != "mean":
        return result
    counts = np.full(arr.shape, int(include_self))
    np.add.at(counts, key, 1)
    counts = np.maximum(counts, 1)
    if arr.dtype.kind in "iu":
        return truncated_quotients(result, counts).astype(arr.dtype)
    return result / counts
