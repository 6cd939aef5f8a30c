"""Several tensors made into one, or given one shape."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    COMPLEX,
    Array,
    Axis,
    Draw,
    Tensor,
    Tensors,
    Values,
    may_refuse,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.common import USUAL, with_size
from conformance.ops.families.dependent import capped
from conformance.ops.families.manipulation.common import MOST, AxisBy, moves, require_one_dtype, smaller, some_axis

_TENSORS_DIM = {"tensors": "x", "dim": "axis"}


def _piece(d: Draw) -> list[int]:
    shape, axis = d.leading(at_least=1), some_axis(d)
    return with_size(shape, axis, d.dim(f"length {d.item}")) if d.item else shape


def _joinable_axis(v: Values) -> int:
    sizes = zip(*(tensor.shape for tensor in v.args.x))
    return next((axis for axis, lengths in enumerate(sizes) if len(set(lengths)) > 1), 0)


def _pieces(x: Sequence[Array]) -> Sequence[Array]:
    require_one_dtype(x)
    require(all(tensor.ndim for tensor in x), "a 0-d tensor has no axis to join along")
    if len({tensor.ndim for tensor in x}) == 1:
        return x
    may_refuse(True, "the tensors differ in rank")
    return [tensor for tensor in x if tuple(tensor.shape) != (0,)]


class _JoinedAxis(AxisBy):
    def rank(self, tensor: Any) -> int | None:
        return max((item.ndim for item in tensor), default=None) if isinstance(tensor, list | tuple) else None


@moves(
    "concat cat concatenate",
    x=Tensors(ALL, _piece, counts=(2, 1, 3, 5)),
    axis=_JoinedAxis(tensor=True, values=_joinable_axis),
    aliases=_TENSORS_DIM,
    method=False,
)
def concat(x: Sequence[Array], axis: Any = 0) -> Array:
    """An empty vector among tensors of a higher rank is left out, unless the call is refused."""
    return torch.cat(_pieces(x), axis)


concat.numpy(lambda x, axis: np.concatenate(_pieces(x), axis))


def _stacking(name: str, function: str, shape: str) -> None:
    @moves(name, x=Tensors((*USUAL, "int8"), shape), method=False)
    def stacked(x: Sequence[Array]) -> Array:
        require_one_dtype(x)
        return getattr(torch, function)(x)

    stacked.numpy(getattr(np, function))


_stacking("vstack row_stack", "vstack", "n? m | n? m k | m | ")
_stacking("hstack", "hstack", "m n? | m n? k | n? | ")
_stacking("dstack", "dstack", "m k n? | m k n? j | m k | m | ")
_stacking("column_stack", "column_stack", "m n? | m n? k | m | ")


@moves("stack", x=Tensors(MOST, counts=(2, 1, 3, 5)), axis=Axis("x", extra=1), aliases=_TENSORS_DIM, method=False)
def stack(x: Sequence[Array], axis: int = 0) -> Array:
    require_one_dtype(x)
    return torch.stack(x, axis)


stack.numpy(np.stack)


@moves(
    "broadcast_tensors",
    input=Tensors(MOST, lambda d: smaller(d, d.leading(), f"input {d.item}")),
    outputs=lambda a: len(a.input),
    method=False,
)
def broadcast_tensors(input: Sequence[Array]) -> Any:
    require_one_dtype(input)
    may_refuse(len(require_broadcast(*(tensor.shape for tensor in input))) > 5, "the rank is above 5")
    return list(torch.broadcast_tensors(*input))


broadcast_tensors.numpy(lambda input: list(np.broadcast_arrays(*input)))


def _vectors(args: Sequence[Any]) -> Sequence[Array]:
    vectors = args[0] if len(args) == 1 and isinstance(args[0], list | tuple) else args
    require_one_dtype(vectors)
    require(all(vector.ndim <= 1 for vector in vectors), "every tensor must be a vector")
    may_refuse(any(not vector.ndim for vector in vectors), "a tensor is 0-d")
    return vectors


@moves("meshgrid", args=Tensors((*USUAL, *COMPLEX), "n?", counts=(2, 3, 1)), indexing=["ij", "xy"], outputs=2)
def meshgrid(*args: Any, indexing: str | None = "ij") -> Any:
    """The vectors come one by one or as a list, and the default indexing is "ij"."""
    return list(torch.meshgrid(*_vectors(args), indexing=indexing or "ij"))


meshgrid.numpy(lambda *args, indexing: list(np.meshgrid(*_vectors(args), indexing=indexing or "ij")))


@moves("cartesian_prod", x=Tensors((*USUAL, *COMPLEX), "n?"), method=False)
def cartesian_prod(x: Sequence[Array]) -> Array:
    """A single vector is returned as it is."""
    return torch.cartesian_prod(*(vector.flatten() for vector in _vectors([x])))


@cartesian_prod.numpy
def _(x: Sequence[Array]) -> Array:
    columns = [grid.ravel() for grid in np.meshgrid(*_vectors([x]), indexing="ij")]
    return np.stack(columns, 1) if len(columns) > 1 else columns[0]


@moves("combinations", x=Tensor(USUAL, capped("n", 33)), r=[0, 1, 3, 4])
def combinations(x: Array, r: int = 2, with_replacement: bool = False) -> Array:
    """With r of 0 the result is an empty vector."""
    return torch.combinations(x, r, with_replacement)


@combinations.numpy
def _(x: Array, r: int, with_replacement: bool) -> Array:
    require(x.ndim == 1, "x must be a vector")
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    return x[np.array(list(choose(range(x.size), r)), int).reshape(-1, r)] if r else x[:0]
