"""Reading elements or slices at integer positions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Tensors,
    Values,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.common import INPUT_DIM, USUAL, with_size
from conformance.ops.families.indexing.along_axis import numpy_take_along_axis, take_along_axis
from conformance.ops.families.indexing.indices import Indices, axis_length, count_for, in_range, indices
from conformance.ops.families.manipulation.common import BASIC, MOST, moves


def vector_or_scalar(d: Draw, length: int, distinct: bool = False) -> list[int]:
    return [] if length and d.pick("0-d index", (False, False, True)) else [count_for(d, length, distinct)]


def as_vector(index: Array) -> Array:
    """Older Paddle gave indices as a column, and such calls are still common."""
    require(index.ndim < 2 or tuple(index.shape[1:]) == (1,), "index must have at most one axis")
    may_refuse(index.ndim == 2, "index is a column")
    return index[:, 0] if index.ndim == 2 else index


@moves(
    "gather",
    x=Tensor((*MOST, "uint8"), "...+"),
    index=indices(
        lambda d: vector_or_scalar(d, axis_length(d.x, d.axis)),
        bound=lambda a: axis_length(a.x, a.axis if a.dim is None else a.dim),
    ),
    axis=Axis("x", tensor=True),
    overload="x dim index",
)
def gather(x: Array, index: Array, axis: int | None = None, *, dim: int | None = None) -> Array:
    """Selects whole slices; a 0-d index removes the axis. `gather(x, dim, index)` is torch's gather."""
    if dim is not None:
        return take_along_axis(x, index, dim, False)
    require(x.ndim, "x must have an axis")
    index = in_range(as_vector(index), x.shape[axis or 0])
    return x.index_select(axis or 0, index.flatten()).reshape(with_size(x.shape, axis or 0, *index.shape))


@gather.numpy
def _(x: Array, index: Array, axis: int | None, dim: int | None) -> Array:
    return np.take(x, as_vector(index), axis or 0) if dim is None else numpy_take_along_axis(x, index, dim, False)


@moves(
    "index_select",
    x=Tensor((*USUAL, *COMPLEX), "...+"),
    index=indices(lambda d: [count_for(d, d.x.shape[d.axis])]),
    axis=Axis("x"),
    aliases=INPUT_DIM,
    overload="x axis index",
)
def index_select(x: Array, index: Array, axis: int | None = 0) -> Array:
    may_refuse(index.ndim != 1, "index is not a vector")
    return torch.index_select(x, axis or 0, in_range(as_vector(index), axis_length(x, axis)))


index_select.numpy(lambda x, index, axis: np.take(x, as_vector(index).ravel(), axis or 0))


def coordinates(shape_of: Any) -> Indices:
    """An index whose last axis holds a position in the leading axes of a shape."""

    def shape(d: Draw) -> list[int]:
        rank = len(shape_of(d))
        depth = d.pick("depth", (rank, 1, max(rank - 1, 1), 0))
        return [*d.shape_from("k | k j | ", "index"), depth]

    return indices(shape, bound=lambda a: list(shape_of(a))[: depth_of(a)])


def depth_of(a: Any) -> int | None:
    # While the index itself is being drawn, every axis counts.
    if isinstance(a, Draw) and "index" not in a.drawn:
        return None
    return int(a.index.shape[-1]) if a.index.ndim else None


def flat_positions(shape: Sequence[int], index: Array) -> Array:
    """Coordinates in the leading axes, as positions in those axes flattened."""
    require(index.ndim and index.shape[-1] <= len(shape), "the last axis of index is longer than the rank")
    positions = torch.zeros(index.shape[:-1], dtype=torch.int64)
    for axis in range(index.shape[-1]):
        positions = positions * shape[axis] + in_range(index[..., axis], shape[axis])
    return positions


@moves("gather_nd", x=Tensor((*USUAL, "bool"), "...+"), index=coordinates(lambda a: a.x.shape))
def gather_nd(x: Array, index: Array) -> Array:
    positions = flat_positions(x.shape, index)
    return x[None].flatten(0, index.shape[-1])[positions]


@gather_nd.numpy
def _(x: Array, index: Array) -> Array:
    return x[None][(np.zeros(index.shape[:-1], int), *np.moveaxis(index, -1, 0))]


@moves(
    "index_sample",
    x=Tensor((*USUAL, *COMPLEX), "m n"),
    index=indices(lambda d: [d.x.shape[0], count_for(d, d.x.shape[1])], bound=lambda a: axis_length(a.x, 1)),
)
def index_sample(x: Array, index: Array) -> Array:
    require(x.ndim == index.ndim == 2 and len(x) == len(index), "x and index must be matrices with as many rows")
    return torch.gather(x, 1, in_range(index, x.shape[1]))


index_sample.numpy(lambda x, index: np.take_along_axis(x, index, 1))


class _Taken(Indices):
    def make(self, v: Values) -> Any:
        count = v.args.x.size
        return super().make(v) if v.args.mode == "raise" else v.integers(-3 * count, 3 * count)


@moves(
    "take",
    x=Tensor(BASIC),
    index=_Taken(INDEX, "k | k j | ", bound=lambda a: a.x.size, negative=True),
    mode=Choice("raise", "wrap", "clip", invalid=["bounce"]),
)
def take(x: Array, index: Array, mode: str = "raise") -> Array:
    """The mode "clip" sends every negative index to the first element."""
    count = x.numel()
    require(mode in ("raise", "wrap", "clip"), f"{mode} is not a mode")
    require(count or not index.numel(), "an empty tensor has no element to take")
    if mode != "raise" and count:
        index = index % count if mode == "wrap" else index.clamp(0, count - 1)
    return torch.take(x, in_range(index, count, negative=True))


take.numpy(lambda x, index, mode: np.take(x, index, mode=mode))


@moves(
    "multiplex",
    inputs=Tensors((*BASIC, *COMPLEX), "m n | m n k", counts=(2, 3, 4)),
    index=indices("m 1", bound=lambda a: len(a.inputs)),
    method=False,
)
def multiplex(inputs: Sequence[Array], index: Array) -> Array:
    """The result has a row for each row of index."""
    require(len({tensor.shape for tensor in inputs}) == 1 and inputs[0].ndim >= 2, "the inputs must be like matrices")
    require(index.shape[1:] == (1,) and len(index) <= len(inputs[0]), "index must be a column, no longer than an input")
    may_refuse(len(inputs) == 1 or len(index) < len(inputs[0]), "there is one input, or index leaves rows out")
    return torch.stack(inputs)[in_range(index[:, 0], len(inputs)), torch.arange(len(index))]


multiplex.numpy(lambda inputs, index: np.stack(inputs)[index[:, 0], np.arange(len(index))])


@op(
    "shard_index",
    input=indices("...+ 1", name="input", bound=lambda a: a.index_num),
    index_num=[20, 7, 1],
    nshards=Choice(2, 1, 3, 40, invalid=[0]),
    shard_id=Drawn(lambda d: d.pick("shard", (0, d.nshards // 2, d.nshards - 1)), invalid=lambda d: [-1, d.nshards]),
    ignore_value=[0, 16],
)
def shard_index(input: Array, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1) -> Array:
    require(0 <= shard_id < nshards, "shard_id is out of range")
    require(input.shape[-1:] == (1,), "the last axis must have size 1")
    require(((input >= 0) & (input < index_num)).all(), "a value is out of range")
    may_refuse(input.ndim < 2, "input is a vector")
    size = (index_num + nshards - 1) // nshards
    return torch.where(input // size == shard_id, input % size, ignore_value)


@shard_index.numpy
def _(input: Array, index_num: int, nshards: int, shard_id: int, ignore_value: int) -> Array:
    size = -(-index_num // nshards)
    offset = input - shard_id * size
    return np.where((offset >= 0) & (offset < size), offset, ignore_value)
